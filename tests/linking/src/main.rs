//! Uses this crate and a peer with a libpg_query of its own on one thread, and checks the answers
//! of both. `scripts/check-linking` chooses the peer and the order with `--cfg`.

// rustc gives crates to the linker in the reverse of the order in which they are named.
#[cfg(not(ours_first))]
extern crate pg_parameterize;

#[cfg(peer = "pg_query")]
extern crate pg_query;
#[cfg(peer = "pg_raw_parse")]
extern crate pg_raw_parse;

#[cfg(ours_first)]
extern crate pg_parameterize;

#[cfg_attr(peer = "pg_query", path = "with_pg_query.rs")]
#[cfg_attr(not(peer = "pg_query"), path = "with_pg_raw_parse.rs")]
mod peer;

fn check_ours() {
    let error = pg_parameterize::parse("SELECT +").unwrap_err();
    assert_eq!(error.kind(), pg_parameterize::ErrorKind::Syntax);

    let statement = pg_parameterize::parameterize("SELECT a FROM t WHERE b = 42").unwrap();
    assert_eq!(statement.sql(), "SELECT a FROM t WHERE b = $1");
    assert_eq!(pg_parameterize::scan("SELECT /* note */ 'a'").unwrap().len(), 3);

    // The first needs PostgreSQL 18's grammar, and the second goes through libpg_query's deparser.
    for sql in ["DELETE FROM t RETURNING WITH (OLD AS o) o.a", "NOTIFY jobs, 'ready'"] {
        assert_eq!(pg_parameterize::parse(sql).unwrap().deparse().unwrap(), sql);
    }

    // The libpg_query of neither peer records where the payload is.
    let tree = pg_parameterize::parse("NOTIFY jobs, 'ready'").unwrap();
    let Some(pg_parameterize::ast::Node::NotifyStmt(notify)) = tree.statements().next() else {
        panic!("not a NOTIFY: {tree:?}");
    };
    assert_eq!(notify.payload_location(), Some(13));
}

fn main() {
    // They take turns, since each keeps state in the thread.
    for _ in 0..3 {
        check_ours();
        peer::check();
    }
}
