use std::collections::{BTreeSet, HashMap};

use pg_parameterize::{
    Dialect, IsolationLevel, Name, Rewriter, Scratch, StatementKind, TransactionMode, parse,
};

use crate::support::server::SERVER;

fn names(names: &[Name]) -> String {
    Vec::from_iter(
        names
            .iter()
            .map(|name| name.schema().map_or(String::new(), |s| format!("{s}.")) + name.name()),
    )
    .join(" ")
}

#[test]
fn reads_and_writes() {
    use StatementKind::*;
    for (sql, kind, is_write, read, written) in [
        ("SELECT FROM s.a JOIN b ON EXISTS (TABLE c), b", Select, false, "b c s.a", ""),
        (
            "WITH a AS (TABLE a), b AS (TABLE a UNION TABLE c), c AS (SELECT) \
             SELECT FROM b, c, s.b",
            Select,
            false,
            "a c s.b",
            "",
        ),
        ("WITH RECURSIVE a AS (TABLE b), b AS (TABLE a) TABLE a", Select, false, "", ""),
        ("SELECT FROM (WITH a AS (SELECT) TABLE a) x, a", Select, false, "a", ""),
        ("WITH a AS (DELETE FROM b RETURNING *) TABLE a", Select, true, "", "b"),
        ("WITH a AS (SELECT) INSERT INTO a TABLE a", Insert, true, "", "a"),
        ("SELECT FROM a x FOR UPDATE OF x", Select, true, "a", ""),
        ("SELECT * INTO a FROM b", Select, true, "b", "a"),
        ("SELECT nextval('s')", Select, true, "", ""),
        ("MERGE INTO a USING b ON true WHEN MATCHED THEN DELETE", Merge, true, "b", "a"),
        ("EXPLAIN UPDATE a SET x = 1", Explain, false, "a", ""),
        ("EXPLAIN (ANALYZE off) DELETE FROM a", Explain, false, "a", ""),
        ("EXPLAIN ANALYZE DELETE FROM a USING b", Explain, true, "b", "a"),
        ("COPY a TO STDOUT", Copy, false, "a", ""),
        ("COPY a FROM STDIN", Copy, true, "", "a"),
        ("DROP TABLE s.a", Utility, true, "", "s.a"),
        ("CREATE TABLE a AS TABLE b", Utility, true, "b", "a"),
        ("BEGIN; SET x = 1; SHOW x", Multiple, false, "", ""),
        ("", Empty, false, "", ""),
    ] {
        let summary = parse(sql).unwrap().summary();
        let found = (
            summary.kind(),
            summary.is_write(),
            names(summary.tables_read()),
            names(summary.tables_written()),
        );
        assert_eq!(found, (kind, is_write, read.into(), written.into()), "{sql}");
    }
    assert_eq!(
        names(parse("SELECT f(s.g()), f() FROM h()").unwrap().summary().functions()),
        "f h s.g"
    );
}

#[test]
fn parameters_meet_columns() {
    for (sql, expected) in [
        (
            "SELECT FROM t WHERE $1 = a AND b IN ($2, $3::int) AND c > $4",
            "t.a Equals, t.b Equals, t.b Equals, t.c Compared",
        ),
        ("SELECT FROM t WHERE a = $1 OR NOT b = $2", "t.a Compared, t.b Compared"),
        (
            "SELECT FROM t WHERE a IN ($1, 5) AND b NOT IN ($2) AND c::date = $3",
            "t.a Compared, t.b Compared, t.c Compared",
        ),
        (
            "SELECT FROM t x JOIN u ON u.a = $1 LEFT JOIN v ON x.b = $2 WHERE c = $3",
            "u.a Equals, t.b Compared, ?.c Equals",
        ),
        (
            "SELECT FROM t WHERE (a, b) IN (($1, $2)) AND c = ANY (ARRAY[$3])",
            "t.a Equals, t.b Equals, t.c Equals",
        ),
        (
            "WITH t AS (SELECT) SELECT FROM t, u y (a) WHERE t.a = $1 AND y.a = $2",
            "?.a Compared, ?.a Compared",
        ),
        (
            "INSERT INTO t (a, b) VALUES ($1, 2), ($2, $3) ON CONFLICT (a) DO UPDATE SET b = $4",
            "t.a Inserted, t.a Inserted, t.b Inserted, t.b Assigned",
        ),
        ("UPDATE t SET (a, b) = (1, $1) WHERE c = $2 AND d + $3 > 0", "t.b Assigned, t.c Equals"),
    ] {
        let summary = parse(sql).unwrap().summary();
        assert!(
            summary.param_columns().iter().zip(1..).all(|(found, number)| found.param() == number)
        );
        let found = summary.param_columns().iter().map(|p| {
            format!("{}.{} {:?}", p.table().map_or("?", Name::name), p.column(), p.usage())
        });
        assert_eq!(Vec::from_iter(found).join(", "), expected);
    }
}

#[test]
fn ddl_lists_the_relations_that_it_names_by_strings() {
    for (sql, written) in [
        ("DROP TRIGGER g ON s.a; DROP RULE r ON b; DROP POLICY p ON c", "b c s.a"),
        ("COMMENT ON COLUMN s.a.x IS ''; COMMENT ON CONSTRAINT k ON b IS ''", "b s.a"),
        ("SECURITY LABEL ON VIEW a IS ''; ALTER EXTENSION e ADD TABLE b", "a b"),
        ("ALTER SEQUENCE q OWNED BY a.id; ALTER SEQUENCE q OWNED BY NONE; DROP INDEX i", "a i q"),
        ("DROP FUNCTION f; DROP TYPE s.t; COMMENT ON SCHEMA s IS ''", ""),
    ] {
        assert_eq!(names(parse(sql).unwrap().summary().tables_written()), written, "{sql}");
    }
}

/// A mode as the server shows its two settings.
fn shown(mode: TransactionMode) -> [Option<String>; 2] {
    let level = mode.isolation().map(|level| match level {
        IsolationLevel::ReadUncommitted => "read uncommitted",
        IsolationLevel::ReadCommitted => "read committed",
        IsolationLevel::RepeatableRead => "repeatable read",
        _ => "serializable",
    });
    [mode.read_only().map(|is_on| if is_on { "on" } else { "off" }), level]
        .map(|it| it.map(Into::into))
}

#[test]
fn a_summary_says_of_transactions_what_the_server_then_shows() {
    let mut client = SERVER.client();
    for (sql, is_write, facts) in [
        ("BEGIN", false, 0),
        ("BEGIN READ WRITE", true, 1),
        ("START TRANSACTION READ WRITE, ISOLATION LEVEL REPEATABLE READ READ ONLY", false, 2),
        ("BEGIN ISOLATION LEVEL SERIALIZABLE READ ONLY DEFERRABLE", true, 2),
        ("BEGIN READ ONLY; SET TRANSACTION READ WRITE", true, 1),
        ("BEGIN; SET transaction_read_only = off", true, 1),
        ("BEGIN; SET LOCAL \"Transaction_Read_Only\" TO 'N'", true, 1),
        (
            "BEGIN; SET transaction_read_only = 1; SET transaction_isolation = 'READ UNCOMMITTED'",
            false,
            2,
        ),
        (
            "SET SESSION CHARACTERISTICS AS TRANSACTION ISOLATION LEVEL SERIALIZABLE, READ ONLY",
            false,
            2,
        ),
        (
            "SET default_transaction_read_only = tru; SET default_transaction_isolation TO DEFAULT",
            false,
            1,
        ),
        ("SET default_transaction_read_only = on; RESET ALL", false, 0),
    ] {
        let summary = parse(sql).unwrap().summary();
        assert_eq!(summary.is_write(), is_write, "{sql}");
        client.run(sql);
        let said = [shown(summary.transaction()), shown(summary.later_transactions())].concat();
        assert_eq!(said.iter().flatten().count(), facts, "{sql}");
        let settings = ["", "default_"].into_iter().flat_map(|prefix| {
            ["read_only", "isolation"].map(|name| format!("SHOW {prefix}transaction_{name}"))
        });
        for (said, show) in said.into_iter().zip(settings) {
            assert!(said.is_none_or(|said| said == client.value(&show)), "{sql}; {show}");
        }
        client.run("ROLLBACK; RESET ALL");
    }
}

#[test]
fn a_cached_summary_does_not_outlive_the_value_that_it_was_read_from() {
    let (rewriter, mut scratch) = (Rewriter::default(), Scratch::default());
    for value in ["on", "on", "on", "off", "on", "off"] {
        let sql = format!("SET transaction_read_only = '{value}'");
        let statement = rewriter.rewrite(&sql, Dialect::default(), &mut scratch).unwrap();
        assert_eq!(statement.summary().unwrap().is_write(), value == "off");
    }
}

#[test]
fn aliases_ctes_and_filter_columns_are_those_of_pg_query() {
    for sql in [
        "WITH c AS (SELECT FROM a x WHERE x.k = 1) SELECT n FROM c, s.b y WHERE f(y.m) > z",
        "UPDATE a x SET n = m WHERE x.k = (SELECT j FROM b WHERE b.i IS NULL)",
        "DELETE FROM a WHERE NOT (k = 1 OR a.j < 2) RETURNING n",
    ] {
        let (ours, theirs) = (parse(sql).unwrap(), pg_query::parse(sql, 0).unwrap());
        let aliases =
            ours.aliases().into_iter().map(|(alias, table)| (alias.into(), names(&[table])));
        assert_eq!(HashMap::from_iter(aliases), theirs.aliases, "{sql}");
        assert_eq!(ours.cte_names(), theirs.cte_names, "{sql}");
        let columns = ours.filter_columns().into_iter();
        let columns = columns.map(|it| (it.qualifier().map(Into::into), it.column().into()));
        assert_eq!(
            BTreeSet::from_iter(columns),
            BTreeSet::from_iter(theirs.filter_columns),
            "{sql}"
        );
    }
    let tree =
        parse("SELECT FROM a x JOIN b ON x.k = b.j WHERE EXISTS (SELECT n FROM c WHERE m = x.k)")
            .unwrap();
    let columns = tree.filter_columns().into_iter();
    let found = columns.map(|it| format!("{}.{}", it.table().unwrap().name(), it.column()));
    assert_eq!(Vec::from_iter(found), ["c.m", "b.j", "a.k"]);
}
