//! Where another plan could change the rows, the errors or the effects, the server's own is used.

use super::*;

const FIELDS: &str = "CREATE TABLE fields AS SELECT n AS id, n % 20 AS field, n % 11 AS score,
        CASE WHEN n % 20 < 10 THEN n::text ELSE 'word' END AS value FROM generate_series(1, 1000) n;
    ALTER TABLE fields ADD PRIMARY KEY (id); ANALYZE fields";

#[test]
fn a_condition_that_guards_a_cast_stays_ahead_of_it() {
    let mut pair = Pair::new();
    pair.run(FIELDS);
    for n in 0..60 {
        let fields = Vec::from_iter((0..5).map(|item| ((n + item) % 10).to_string())).join(", ");
        pair.run(&format!(
            "SELECT count(*) FROM fields WHERE field IN ({fields}) AND value::int > {n}"
        ));
    }
    assert!(pair.warm("SELECT count(*) FROM fields WHERE field = 3 AND value::int > {n}"));
}

#[test]
fn a_volatile_call_is_made_for_the_same_rows() {
    let mut pair = Pair::new();
    pair.run(FIELDS);
    pair.run("CREATE SEQUENCE calls");
    for n in 0..60 {
        let score = n % 10;
        pair.run(&format!(
            "SELECT id FROM fields WHERE score > {score}::int8 AND nextval('calls') > 0 LIMIT 1"
        ));
        pair.run("SELECT last_value FROM calls");
    }
}

#[test]
fn a_call_that_the_planner_would_have_made_fails_though_no_row_reaches_it() {
    let sql = "SELECT id FROM users WHERE id = 0 AND age < checked({n})";
    let mut pair = Pair::new();
    pair.run("CREATE FUNCTION checked(n int) RETURNS int STABLE LANGUAGE plpgsql AS 'BEGIN RETURN 1 / (n - 99); END'");
    assert!(pair.warm(sql));
    assert!(has_error(&pair.both(&numbered(sql, 99))));
    assert!(pair.is_prepared(&numbered(sql, 9)));
}

#[test]
fn so_does_a_list_that_is_split_from_a_string() {
    let ids = "id = ANY (string_to_array('1,{n}', ',')::int[])";
    for sql in [
        format!("SELECT id FROM users WHERE age < 0 AND {ids} ORDER BY id"),
        format!("SELECT {ids} FROM users WHERE age < 0"),
    ] {
        let mut pair = Pair::new();
        assert!(pair.warm(&sql), "{sql}");
        assert!(has_error(&pair.both(&sql.replace("{n}", "x"))));
    }
}

#[test]
fn a_query_that_an_extensions_index_could_serve_stays_simple_even_if_that_comes_later() {
    let sql = "SELECT id FROM fields WHERE id = {n} ORDER BY abs(score - {n}), id LIMIT 3";
    let mut pair = Pair::new();
    pair.run(FIELDS);
    assert!(pair.warm(sql));
    pair.behind_its_back("CREATE EXTENSION bloom; CREATE INDEX ON fields USING bloom (score)");
    assert!(!pair.warm(sql));
    assert_eq!(pair.reason_for(&numbered(sql, 5)), Some(Reason::ApproximateIndex));
    assert!(pair.warm("SELECT score FROM fields WHERE id = {n}"));
}
