//! What `pg_raw_parse` must answer.

use std::ffi::{CStr, c_char, c_void};

unsafe extern "C" {
    fn pg_query_nodes_to_json(tree: *const c_void) -> *const c_char;
}

pub fn check() {
    assert!(pg_raw_parse::parse("SELECT +").is_err());

    for sql in ["SELECT a FROM t WHERE b = 42", "NOTIFY jobs, 'ready'"] {
        let tree = pg_raw_parse::parse(sql).unwrap();
        assert_eq!(pg_raw_parse::deparse_stmts(tree.stmts()).unwrap(), sql);
    }
    assert_eq!(pg_raw_parse::normalize::normalize("SELECT 42").unwrap(), "SELECT $1");

    // Its bindings give most answers on our version too, so ask the C library which one it is.
    // SAFETY: the calls above have set up this thread's memory context. NULL is the empty tree,
    // and the result is a NUL-terminated string in that context.
    let empty_tree = unsafe { CStr::from_ptr(pg_query_nodes_to_json(std::ptr::null())) };
    let empty_tree = empty_tree.to_str().unwrap();
    assert!(empty_tree.contains("180004"), "pg_raw_parse runs on another version: {empty_tree}");
}
