use pg_parameterize::{Name, StatementKind, parse};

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
