//! What `pg_query` 6 must answer.

pub fn check() {
    assert!(pg_query::parse("SELECT +").is_err());

    let parsed = pg_query::parse("SELECT a FROM t WHERE b = 42").unwrap();
    assert_eq!(parsed.protobuf.version, 170004, "pg_query runs on another libpg_query");
    assert_eq!(parsed.tables(), ["t"]);
    assert_eq!(parsed.deparse().unwrap(), "SELECT a FROM t WHERE b = 42");

    // PostgreSQL 17's grammar does not have this.
    assert!(pg_query::parse("DELETE FROM t RETURNING WITH (OLD AS o) o.a").is_err());
}
