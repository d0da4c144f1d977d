//! What the planner evaluates or drops once it has the values has the same errors and effects.

use super::unnamed::{DESCRIBE_PORTAL, bind_with, execute, parse};
use super::*;
use crate::support::client::SYNC;

const INT4: u32 = 23;
const VARCHAR: u32 = 1043;

const SCHEMA: &str = "CREATE SEQUENCE calls; CREATE TABLE jottings (n int);
    CREATE TABLE t (id serial PRIMARY KEY, n int, short varchar(4), list smallint[], at timestamp, doc jsonb);
    INSERT INTO t (id, n) SELECT -n, n FROM generate_series(1, 50) n; ANALYZE t";
const EFFECTS: &str = "SELECT nextval('calls'), nextval('t_id_seq'), count(*) FROM jottings";

fn unnamed(sql: &str, types: &[u32], values: &[Option<&str>]) -> Vec<u8> {
    let values = Vec::from_iter(values.iter().map(|value| value.map(|it| it.as_bytes().to_vec())));
    [&parse(sql, types), &bind_with(&[], &values, &[]), DESCRIBE_PORTAL, &execute(0), SYNC].concat()
}

#[test]
fn a_null_spares_the_rest_of_its_operation() {
    let mut pair = Pair::new();
    pair.run(SCHEMA);
    for (sql, is_null_prepared) in [
        ("SELECT nextval('calls') * n * $1 FROM t WHERE id = -50", false),
        ("SELECT nextval('calls') + $1", false),
        ("INSERT INTO jottings VALUES (1), ($1 + nextval('calls'))", false),
        ("INSERT INTO jottings VALUES ($1)", true),
        ("SELECT n FROM t WHERE id = $1", true),
    ] {
        (1..20).for_each(|n| _ = pair.exchange(&unnamed(sql, &[], &[Some(&n.to_string())])));
        assert_eq!(pair.runs_prepared(&unnamed(sql, &[], &[None])), is_null_prepared, "{sql}");
        pair.run(EFFECTS);
    }
}

#[test]
fn a_cast_of_a_string_fails_though_no_row_needs_it() {
    let mut pair = Pair::new();
    pair.run(SCHEMA);
    for sql in [
        "SELECT $2::int FROM t WHERE id = $1",
        "SELECT n FROM t WHERE id = $1 AND n = $2::int",
        "UPDATE t SET doc = $2::jsonb WHERE id = $1",
        "INSERT INTO t (n) VALUES ($1) ON CONFLICT (id) DO UPDATE SET doc = $2::jsonb",
    ] {
        let with = |value: &str| unnamed(sql, &[INT4, VARCHAR], &[Some("-999"), Some(value)]);
        (1..20).for_each(|n| _ = pair.exchange(&with(&n.to_string())));
        assert!(pair.runs_prepared(&with("20")), "{sql}");
        assert!(has_error(&pair.exchange(&with("word"))), "{sql}");
        pair.run(EFFECTS);
    }
}

#[test]
fn a_constant_that_cannot_be_computed_or_stored_fails_before_anything_runs() {
    let mut pair = Pair::new();
    pair.run(SCHEMA);
    pair.run("CREATE FUNCTION share(a int, b int) RETURNS int IMMUTABLE LANGUAGE sql RETURN a * (100 / b)");
    for (sql, bad_value) in [
        ("SELECT share(n, {n}) FROM t WHERE id = 0", "0"),
        ("SELECT n FROM t WHERE id = 0 AND at > now() - '{n} years'::interval", "999999"),
        ("UPDATE t SET short = lower('{n}') WHERE id = 0", "too long"),
        ("UPDATE t SET n = 2147483000 + {n} WHERE id = 0", "999"),
        ("UPDATE t SET list[1] = 1 + {n} WHERE id = 0", "99999"),
        ("INSERT INTO t (list[1]) VALUES (1), (1 + {n})", "99999"),
        ("UPDATE t SET list[1] = {n} WHERE id = 0", "99999"),
        ("INSERT INTO t (list) VALUES (ARRAY[{n}, 1])", "99999"),
        ("INSERT INTO t (at) VALUES ('10{n}-01-01'::date)", "00000"),
    ] {
        (10..30).for_each(|n| pair.run(&numbered(sql, n)));
        assert!(has_error(&pair.both(&sql.replace("{n}", bad_value))), "{sql}");
        pair.run(EFFECTS);
    }
    assert!(pair.warm("INSERT INTO t (list) VALUES (ARRAY[{n}, 1])"));
}

#[test]
fn a_function_with_an_effect_runs_as_often_as_it_would_have() {
    let mut pair = Pair::new();
    pair.run(SCHEMA);
    let warns = "(a int) RETURNS int LANGUAGE plpgsql
        AS $$ BEGIN IF a = 999 THEN RAISE WARNING 'odd'; END IF; RETURN a; END $$";
    pair.run(&format!(
        "CREATE FUNCTION steady{warns} STABLE; CREATE FUNCTION fixed{warns} IMMUTABLE;
         CREATE FUNCTION note(a int) RETURNS void LANGUAGE sql AS 'INSERT INTO jottings VALUES (a)';
         CREATE FUNCTION noted(a int) RETURNS int STABLE LANGUAGE plpgsql
             AS 'BEGIN PERFORM note(a); RETURN a; END';
         CREATE FUNCTION next() RETURNS int[] LANGUAGE plpgsql
             AS $$ BEGIN RETURN ARRAY[-nextval('calls')]; END $$;
         CREATE DOMAIN checked AS int CHECK (steady(VALUE) > 0); CREATE TABLE u (n checked)"
    ));
    for sql in [
        "SELECT n FROM t WHERE id = steady({n})",
        "SELECT n + fixed({n}) FROM t WHERE id < -47",
        "SELECT noted({n})",
        "SELECT next() IN ('{{n}}', '{1{n}}', '{2{n}}')",
    ] {
        pair.warm(sql);
        pair.run(&numbered(sql, 999));
        pair.run(EFFECTS);
    }
    for n in (1..20).chain([999]) {
        pair.exchange(&unnamed("INSERT INTO u VALUES ($1)", &[], &[Some(&n.to_string())]));
    }
}

#[test]
fn a_field_of_a_composite_is_looked_up_afresh() {
    let mut pair = Pair::new();
    pair.run(
        "CREATE TYPE duo AS (a int, b int); CREATE TABLE t AS SELECT 1 AS id, (10, 20)::duo AS p;
         CREATE FUNCTION first_of(p duo) RETURNS int STABLE LANGUAGE sql AS 'SELECT (p).a'",
    );
    let queries = ["SELECT a(p) FROM t WHERE id < {n}", "SELECT first_of(p) FROM t WHERE id < {n}"];
    queries.iter().for_each(|sql| _ = pair.warm(sql));
    pair.behind_its_back(
        "ALTER TYPE duo RENAME ATTRIBUTE a TO z; ALTER TYPE duo RENAME ATTRIBUTE b TO a",
    );
    queries.iter().for_each(|sql| pair.run(&numbered(sql, 2)));
    assert!(pair.warm("SELECT p FROM t WHERE id = {n}"));
}

#[test]
fn a_function_that_a_trigger_gains_later_sees_the_clients_text() {
    let mut pair = Pair::new();
    pair.run(
        "CREATE TABLE t (n int); CREATE FUNCTION watch() RETURNS trigger LANGUAGE plpgsql
             AS 'BEGIN IF new.n = 999 THEN PERFORM later(); END IF; RETURN new; END';
         CREATE TRIGGER watch BEFORE INSERT ON t FOR EACH ROW EXECUTE FUNCTION watch()",
    );
    assert!(pair.warm("INSERT INTO t VALUES ({n})"));
    pair.behind_its_back(
        "CREATE FUNCTION later() RETURNS void LANGUAGE plpgsql
         AS $$ BEGIN RAISE NOTICE '%', current_query(); END $$",
    );
    pair.run("INSERT INTO t VALUES (999)");
}

#[test]
fn the_checks_lock_no_table_that_the_query_does_not() {
    let mut pair = Pair::new();
    pair.run(SCHEMA);
    pair.run(
        "CREATE FUNCTION logged() RETURNS bigint LANGUAGE sql BEGIN ATOMIC SELECT count(*) FROM jottings; END;
         CREATE FUNCTION seldom(a int) RETURNS bigint LANGUAGE plpgsql
             AS 'BEGIN IF a < 0 THEN RETURN logged(); END IF; RETURN 0; END'",
    );
    assert!(pair.warm("SELECT seldom({n})"));
    pair.run("BEGIN");
    assert!(pair.is_prepared("SELECT seldom(1)"));
    pair.behind_its_back("BEGIN; LOCK jottings NOWAIT; COMMIT");
}
