//! Where another plan could change the rows, the errors or the effects, the server's own is used.

use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::{RngSeed, TestRunner};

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

/// Its rows are stored in no order, so that each plan gives them in another.
const SCATTERED: &str = "CREATE TABLE t (id int PRIMARY KEY, at int, part int, state int, skewed int, word text);
    INSERT INTO t SELECT n, n * 7919 % 5000, n % 50, n % 3, (n * 31 % 1000 / 171.0) ^ 3,
        CASE WHEN n % 97 = 0 THEN 'word' ELSE n::text END FROM generate_series(1, 5000) n ORDER BY md5(n::text);
    CREATE INDEX ON t (at); CREATE INDEX ON t (part); CREATE INDEX ON t (skewed); CREATE INDEX ON t ((at + 1));
    CREATE TABLE parts AS SELECT n AS id, n AS size FROM generate_series(0, 49) n ORDER BY md5(n::text);
    ALTER TABLE parts ADD PRIMARY KEY (id); CREATE SEQUENCE calls; ANALYZE t, parts";

#[test]
fn a_value_that_would_get_another_plan_changes_no_rows_and_no_errors() {
    let mut pair = Pair::new();
    pair.run(SCATTERED);
    pair.run("SET random_page_cost = 1.1");
    let range = "FROM t WHERE at BETWEEN {n} AND 4999";
    let (narrow, wide) = ([4800, 4799, 4798, 4797, 4796], [4998, 4970, 4500, 3000, 1000, 0]);
    let few = [1, 2, 3, 20, 21, 22, 23, 49];
    for (sql, values) in [
        (format!("SELECT id {range} ORDER BY state LIMIT 5"), [&narrow[..], &wide].concat()),
        (format!("SELECT word::int {range} ORDER BY id LIMIT 5"), [&wide[..], &narrow].concat()),
        (
            format!("SELECT array_agg(id) {range} GROUP BY state ORDER BY state"),
            [&narrow[..], &wide].concat(),
        ),
        (
            format!("SELECT id, row_number() OVER () {range} ORDER BY id"),
            [&narrow[..], &wide].concat(),
        ),
        (format!("SELECT nextval('calls') {range} ORDER BY id"), [&narrow[..], &wide].concat()),
        (
            "SELECT id FROM t WHERE at + 1 BETWEEN {n} AND 5000 LIMIT 5".into(),
            [&narrow[..], &wide].concat(),
        ),
        ("SELECT id FROM generate_series(1, {n}) n JOIN parts ON id = n".into(), few.into()),
        ("SELECT t.id FROM t JOIN parts ON parts.id = part WHERE size < {n}".into(), few.into()),
    ] {
        for &value in values.iter().chain(&values) {
            pair.both(&numbered(&sql, value));
        }
    }
    assert!(pair.warm("SELECT id FROM t WHERE id > {n} ORDER BY id LIMIT 5"));
    assert!(pair.warm(
        "SELECT t.id FROM t JOIN parts ON parts.id = part WHERE t.id > {n} ORDER BY t.id LIMIT 5"
    ));
}

#[test]
fn a_wide_range_is_written_and_its_ties_are_broken_as_the_servers_own_plan_would() {
    let mut pair = Pair::new();
    pair.run(
        "CREATE TABLE t (id int PRIMARY KEY, place int UNIQUE, seldom int UNIQUE, part int NOT NULL, price numeric);
         INSERT INTO t SELECT 5001 - n, n, nullif(n % 100 = 0, false)::int * n, n % 10, round(1, n % 3)
             FROM generate_series(1, 5000) n;
         CREATE TABLE totals AS SELECT n AS part, 0 AS latest FROM generate_series(0, 9) n; ANALYZE",
    );
    // This leaves an index that is unique in name only.
    assert!(has_error(&pair.both("CREATE UNIQUE INDEX CONCURRENTLY ON t (part)")));
    let range = "t.id > {n} AND t.id < {end}";
    for sql in [
        format!("SELECT id FROM t WHERE {range} ORDER BY seldom DESC LIMIT 3"),
        format!("SELECT id FROM t WHERE {range} ORDER BY part DESC LIMIT 3"),
        format!("SELECT max(price) FROM t WHERE {range}"),
        format!("UPDATE t SET place = place + 1 WHERE {range}"),
        format!("UPDATE totals SET latest = t.id FROM t WHERE t.part = totals.part AND {range}"),
    ] {
        for (start, end) in (1..20).map(|n| (n, n + 26)).chain([(0, 6_000)]) {
            pair.run("BEGIN");
            pair.both(&numbered(&sql, start).replace("{end}", &end.to_string()));
            pair.both("SELECT * FROM totals ORDER BY part");
            pair.run("ROLLBACK");
        }
    }
    assert!(pair.warm("UPDATE t SET price = {n} WHERE id = {n}"));
}

#[test]
fn a_parameter_does_not_hide_the_index_of_an_expression() {
    let mut pair = Pair::new();
    pair.run(
        "CREATE TABLE t AS SELECT n AS id, jsonb_build_object('k0', (n % 500)::text) AS doc
             FROM generate_series(1, 4000) n;
         CREATE INDEX ON t ((doc ->> 'k0'), id DESC); ANALYZE t",
    );
    for n in (1..40).chain([0]) {
        pair.run(&format!("SELECT id FROM t WHERE doc ->> 'k{n}' = '{}' LIMIT 2", n + 5));
    }
}

#[test]
fn random_queries_give_the_same_rows_in_the_same_order_for_any_values() {
    let conditions = &[
        "at > {n}",
        "t.id < {n}",
        "t.id = {n}",
        "at = {n}",
        "part = {m}",
        "skewed = {m}",
        "state <> {m}",
        "skewed IN (1, {m}, {n})",
        "part IN (SELECT id FROM parts WHERE size < {m})",
    ][..];
    let query = (
        select(&["t.id", "word::int", "nextval('calls'), t.id"][..]),
        select(&["", "", "JOIN parts ON parts.id = part"][..]),
        prop::collection::vec(select(conditions), 1..3),
        select(&["", "ORDER BY t.id", "ORDER BY state", "ORDER BY part DESC"][..]),
        select(&["LIMIT 5", "LIMIT 300", "LIMIT 5 OFFSET {n}"][..]),
    );
    let numbers = prop::collection::vec((prop_oneof![0..50_usize, 0..5_000_usize], 0..50), 12);
    let pair = std::cell::RefCell::new(Pair::new());
    pair.borrow_mut().run(SCATTERED);
    let config = ProptestConfig {
        rng_seed: RngSeed::Fixed(1),
        cases: 150,
        max_shrink_iters: 0,
        failure_persistence: None,
        ..ProptestConfig::default()
    };
    let check = |((output, join, tests, order, limit), numbers): (
        (_, _, Vec<&str>, _, _),
        Vec<(usize, i32)>,
    )| {
        let sql =
            format!("SELECT {output} FROM t {join} WHERE {} {order} {limit}", tests.join(" AND "));
        for (n, m) in numbers {
            pair.borrow_mut().both(&numbered(&sql, n).replace("{m}", &m.to_string()));
        }
        Ok(())
    };
    TestRunner::new(config).run(&(query, numbers), check).unwrap();
    assert!(pair.borrow().group.stats().prepared_runs() > 100);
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
