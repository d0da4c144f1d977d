//! libpg_query's own JSON of a tree, which the `pg_query` crate links but does not wrap.

use std::ffi::{CStr, CString, c_char, c_int, c_void};

use pg_query::ParserOptions;

#[repr(C)]
struct ParseResult {
    json: *mut c_char,
    standard_error: *mut c_char,
    error: *mut c_void,
}

unsafe extern "C" {
    fn pg_query_parse_opts(sql: *const c_char, options: c_int) -> ParseResult;
    fn pg_query_free_parse_result(result: ParseResult);
}

/// `None` if it rejects the text.
pub fn json(sql: &str, options: ParserOptions) -> Option<String> {
    let sql = CString::new(sql).ok()?;
    // SAFETY: the text is NUL-terminated, and so is the JSON if there is no error. The result is
    // freed once, after it has been copied.
    unsafe {
        let result = pg_query_parse_opts(sql.as_ptr(), options.bits());
        let json = result.error.is_null().then(|| CStr::from_ptr(result.json).to_str().unwrap());
        let json = json.map(str::to_owned);
        pg_query_free_parse_result(result);
        json
    }
}
