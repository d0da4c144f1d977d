//! No change of session alters a result, or costs a statement its place.

use super::*;
use crate::support::client::{SYNC, execute, parse};

const SETTINGS: [(&str, &str); 6] = [
    ("TimeZone", "Asia/Tokyo"),
    ("DateStyle", "ISO, DMY"),
    ("array_nulls", "off"),
    ("transform_null_equals", "on"),
    ("search_path", "other"),
    ("timezone_abbreviations", "India"),
];
const PROBE: &str = "SELECT '2024-01-02 03:04'::timestamptz::text, '2024-01-02 03:04 IST'::timestamptz, \
    '01/02/2024'::date, '{NULL}'::text[] IS DISTINCT FROM ARRAY[NULL], NULL = NULL, count(*) FROM edges";

fn with_other_schema() -> Pair {
    let mut pair = Pair::eager(Literals::Varying);
    pair.run("CREATE SCHEMA other; CREATE TABLE other.edges ()");
    pair.run("CREATE FUNCTION put(text, text) RETURNS text LANGUAGE plpgsql AS 'BEGIN RETURN set_config($1, $2, false); END'");
    pair
}

/// Roles belong to the whole server, so each test names its own.
fn create_roles(names: &str) {
    let mut admin = Client::connect(SERVER.port, "postgres");
    names.split(' ').for_each(|name| drop(admin.run(&format!("CREATE ROLE {name}"))));
}

#[test]
fn statements_are_kept_for_each_identity_however_it_is_reached() {
    let mut pair = with_other_schema();
    for (name, value) in SETTINGS {
        let script = [
            format!("SET {name} = '{value}'"),
            format!("RESET {name}"),
            "BEGIN".to_owned(),
            format!("SET LOCAL {name} TO '{value}'"),
            "COMMIT".to_owned(),
            format!("SELECT set_config('{name}', '{value}', false)"),
            "RESET ALL".to_owned(),
            "BEGIN; SAVEPOINT s".to_owned(),
            format!("SET {name} = '{value}'"),
            "ROLLBACK TO s".to_owned(),
            format!("SET {name} = '{value}'"),
            "ROLLBACK".to_owned(),
            format!("SET {name} = '{value}'; SELECT 1 / 0"),
        ];
        for round in 0..3 {
            for sql in &script {
                // The last round uses the extended protocol, where it can.
                match round == 2 && !sql.contains(';') {
                    true => pair.exchange(&[&parse("", sql), &execute(""), SYNC].concat()),
                    false => pair.both(sql),
                };
                assert!(pair.is_prepared(PROBE) || round == 0, "after {sql}");
            }
        }
    }
    assert_eq!(pair.group.stats().fallbacks(), 0);
}

#[test]
fn a_change_inside_a_function_or_do_is_caught_and_then_foreseen() {
    for (name, value) in SETTINGS {
        for call in [
            "SELECT public.put('{name}', '{value}')",
            "DO $$BEGIN PERFORM public.put('{name}', '{value}'); END$$",
        ] {
            let mut pair = with_other_schema();
            let usual = pair.direct.value(&format!("SHOW {name}"));
            for round in 0..12 {
                let value = if round % 2 == 0 { &usual } else { value };
                pair.run(&call.replace("{name}", name).replace("{value}", value));
                assert!(pair.is_prepared(PROBE) || round < 6, "{call} for {name}, round {round}");
            }
        }
    }
}

/// A setting that no guard asserts, a value for it, and a statement whose answer that changes.
const TUNINGS: [(&str, &str, &str); 4] = [
    ("enable_hashagg", "off", "SELECT DISTINCT v FROM heap WHERE k = {n}"),
    ("xmloption", "document", "SELECT coalesce('a'::xml, NULL) FROM users WHERE id = {n}"),
    ("quote_all_identifiers", "on", "SELECT coalesce(quote_ident('a'), v) FROM heap WHERE k = {n}"),
    ("client_min_messages", "notice", "SELECT born::timestamp(9) FROM users WHERE id = {n}"),
];

fn prepared_under_usual_tuning(sql: &str) -> (Pair, Transcript) {
    let mut pair = with_other_schema();
    pair.run(
        "CREATE TABLE heap AS SELECT i % 100 AS k, md5((i % 3)::text) AS v FROM generate_series(1, 9000) i;
         CREATE INDEX ON heap (k); ANALYZE heap; SET client_min_messages = error",
    );
    assert!(pair.warm(sql), "{sql}");
    let answer = pair.both(&numbered(sql, 1));
    (pair, answer)
}

#[test]
fn a_call_that_tunes_the_session_is_caught_by_the_next_run() {
    for (name, value, sql) in TUNINGS {
        for call in [
            format!("SELECT put('{name}', '{value}')"),
            format!("BEGIN; DO $$BEGIN SET {name} = {value}; END$$"),
        ] {
            let (mut pair, before) = prepared_under_usual_tuning(sql);
            pair.run(&call);
            assert_ne!(pair.both(&numbered(sql, 1)), before, "{call}");
            (2..20).for_each(|n| drop(pair.both(&numbered(sql, n))));
        }
    }
}

#[test]
fn a_call_that_changes_nothing_costs_no_statement_its_place() {
    let (_, _, sql) = TUNINGS[0];
    let (mut pair, _) = prepared_under_usual_tuning(sql);
    for n in 0..100 {
        pair.run(if n < 10 { "DO $$BEGIN END$$" } else { "SHOW work_mem" });
        assert!(pair.is_prepared(&numbered(sql, 1)));
    }
    assert_eq!(pair.group.stats().fallbacks(), 0);
}

#[test]
fn tuning_with_no_call_to_show_for_it_is_caught_within_64_runs() {
    let (name, value, sql) = TUNINGS[0];
    let (mut pair, before) = prepared_under_usual_tuning(sql);
    pair.run(&format!("VALUES (put('{name}', '{value}'))"));
    (0..64).for_each(|_| drop(pair.relayed.run(&numbered(sql, 1))));
    assert_ne!(pair.both(&numbered(sql, 1)), before);
}

#[test]
fn a_change_by_a_trigger_is_caught() {
    let mut pair = with_other_schema();
    pair.run(
        "CREATE FUNCTION switch() RETURNS trigger LANGUAGE plpgsql AS
           $$BEGIN PERFORM set_config('search_path', NEW.msg, false); RETURN NEW; END$$;
         CREATE TRIGGER switch BEFORE INSERT ON log FOR EACH ROW EXECUTE FUNCTION switch()",
    );
    for schema in ["public", "other"].repeat(20) {
        pair.run(&format!("INSERT INTO public.log VALUES ('{schema}')"));
        pair.run(PROBE);
    }
    assert!(pair.group.stats().fallbacks() > 0, "{:?}", pair.group.stats());
}

#[test]
fn no_plan_keeps_the_result_of_a_function_that_is_wrongly_marked_immutable() {
    create_roles("tenant_app");
    let uses = [
        (
            "CREATE POLICY own ON memos USING (tenant = mine()); ALTER TABLE memos ENABLE ROW LEVEL SECURITY",
            "SELECT * FROM memos WHERE id = {n}",
        ),
        (
            "CREATE OR REPLACE VIEW shown AS SELECT * FROM memos WHERE tenant = mine()",
            "SELECT * FROM shown WHERE id = {n}",
        ),
        (
            "ALTER TABLE memos ALTER tenant SET DEFAULT mine()",
            "INSERT INTO memos VALUES ({n}) RETURNING tenant",
        ),
        (
            "ALTER FUNCTION honest IMMUTABLE",
            "SELECT * FROM memos WHERE id = {n} AND tenant = honest()",
        ),
        (
            "CREATE OR REPLACE FUNCTION honest() RETURNS text STABLE LANGUAGE sql AS 'SELECT mine()'",
            "SELECT * FROM memos WHERE id = {n} AND tenant = honest()",
        ),
    ];
    for (migration, sql) in uses {
        let mut pair = Pair::new();
        pair.run(
            "CREATE TABLE memos AS SELECT id, tenant FROM generate_series(1, 30) id, unnest('{a,b}'::text[]) tenant;
             CREATE VIEW shown AS TABLE memos; GRANT ALL ON memos, shown TO tenant_app;
             CREATE FUNCTION mine() RETURNS text IMMUTABLE LANGUAGE sql AS $$SELECT current_setting('app.tenant')$$;
             CREATE FUNCTION honest() RETURNS text STABLE LANGUAGE sql AS $$SELECT current_setting('app.tenant')$$;
             SET ROLE tenant_app; SET app.tenant = 'a'",
        );
        assert!(pair.warm(sql), "{sql}");
        pair.behind_its_back(migration);
        for (n, tenant) in ["a", "b"].repeat(10).into_iter().enumerate() {
            pair.run(&format!("SET app.tenant = '{tenant}'"));
            pair.run(&numbered(sql, n));
        }
        assert_eq!(
            pair.reason_for(&numbered(sql, 1)),
            Some(Reason::ImmutableFunction),
            "{migration}"
        );
    }
}

const TENANT_FUNCTION: &str = "CREATE FUNCTION mine(int) RETURNS text IMMUTABLE LANGUAGE sql AS $$SELECT current_setting('app.tenant')$$";

#[test]
fn nor_does_one_that_reaches_it_through_an_operator_or_a_cast() {
    let mut pair = Pair::new();
    pair.run(TENANT_FUNCTION);
    pair.run(
        "CREATE OPERATOR @@@ (RIGHTARG = int, FUNCTION = mine); CREATE VIEW v AS SELECT @@@ 1;
         CREATE FUNCTION my_mood(int) RETURNS mood IMMUTABLE LANGUAGE sql AS 'SELECT mine(1)::mood';
         CREATE CAST (int AS mood) WITH FUNCTION my_mood; SET app.tenant = 'ok'",
    );
    for sql in ["SELECT @@@ 1 FROM users", "TABLE v", "SELECT 1::mood FROM users"] {
        assert!(!pair.warm(sql));
        assert_eq!(pair.reason_for(sql), Some(Reason::ImmutableFunction));
    }
}

#[test]
fn nor_does_one_that_reaches_it_with_no_constant_call_in_the_text() {
    for (setup, sql, reason) in [
        (
            "CREATE FUNCTION who(int, me text DEFAULT mine(1)) RETURNS text LANGUAGE plpgsql
             AS 'BEGIN RETURN me; END'",
            "SELECT who({n})",
            Reason::ImmutableFunction,
        ),
        (
            "CREATE VIEW v AS SELECT id, 1 AS one FROM users",
            "SELECT mine(one) FROM v WHERE id < {n}",
            Reason::ImmutableFunction,
        ),
        (
            "CREATE FUNCTION f(int, int) RETURNS text STABLE LANGUAGE sql AS 'SELECT mine(1)';
             CREATE OPERATOR === (LEFTARG = int, RIGHTARG = int, FUNCTION = f)",
            "SELECT id === {n} FROM users",
            Reason::ImmutableFunction,
        ),
        (
            "CREATE FUNCTION owner(users) RETURNS text STABLE LANGUAGE sql AS 'SELECT mine(1)'",
            "SELECT u.owner FROM users u WHERE u.id < {n}",
            Reason::Unprovable,
        ),
        (
            "CREATE FUNCTION is_past(d date) RETURNS bool STABLE LANGUAGE sql
             AS $$SELECT d < 'today'$$",
            "SELECT is_past(born) FROM users WHERE id < {n}",
            Reason::Unprovable,
        ),
    ] {
        let mut pair = Pair::new();
        pair.run(&format!("{TENANT_FUNCTION}; {setup}; SET app.tenant = 'a'"));
        pair.warm(sql);
        pair.run("SET app.tenant = 'b'");
        assert_eq!(pair.reason_for(&numbered(sql, 7)), Some(reason), "{sql}");
        assert!(pair.warm("SELECT u.name, mine(id) FROM users u WHERE id = {n}"), "{setup}");
    }
}

#[test]
fn a_generated_column_may_use_an_immutable_function() {
    let mut pair = Pair::new();
    pair.run(TENANT_FUNCTION);
    pair.run("SET app.tenant = ''");
    pair.run("CREATE TABLE t (id int, tenant text GENERATED ALWAYS AS (mine(1)) STORED)");
    for tenant in ["a", "b"] {
        pair.run(&format!("SET app.tenant = '{tenant}'"));
        assert!(pair.warm("INSERT INTO t VALUES ({n}) RETURNING tenant"));
    }
}

#[test]
fn what_the_owner_of_a_view_loses_takes_effect_at_once() {
    create_roles("viewers viewer");
    let mut admin = Client::connect(SERVER.port, "postgres");
    let mut pair = Pair::new();
    pair.run(
        "CREATE TABLE t AS SELECT 1 AS id; ALTER TABLE t ENABLE ROW LEVEL SECURITY;
         CREATE POLICY granted ON t TO viewers USING (true); GRANT SELECT ON t TO viewer;
         CREATE VIEW v AS TABLE t; ALTER VIEW v OWNER TO viewer",
    );
    for (gain, loss) in [
        ("GRANT viewers TO viewer", "REVOKE viewers FROM viewer"),
        ("ALTER ROLE viewer BYPASSRLS", "ALTER ROLE viewer NOBYPASSRLS"),
    ] {
        admin.run(gain);
        assert!(pair.warm("SELECT * FROM v WHERE id < {n}"));
        admin.run(loss);
        assert_eq!(pair.both("SELECT * FROM v WHERE id < 5")[1], "C SELECT 0\\x00");
    }
}

#[test]
fn a_survey_under_an_old_snapshot_is_not_trusted() {
    let sql = "INSERT INTO t VALUES ({n}) RETURNING tenant";
    let mut pair = Pair::eager(Literals::All);
    pair.run(TENANT_FUNCTION);
    pair.run("CREATE TABLE t (id int, tenant text); SET default_transaction_isolation = 'repeatable read'");
    pair.run("BEGIN; SELECT current_query()");
    pair.behind_its_back("ALTER TABLE t ALTER tenant SET DEFAULT mine(1)");
    for (n, tenant) in ["a", "b"].repeat(10).into_iter().enumerate() {
        pair.run(&format!("SET LOCAL app.tenant = '{tenant}'"));
        pair.run(&numbered(sql, n));
        assert!(pair.is_prepared("SELECT count(*) FROM users") || n < 14);
        pair.run("COMMIT");
        pair.run("BEGIN");
    }
}

#[test]
fn lost_privileges_and_policies_take_effect_at_once() {
    create_roles("readers reader outsider");
    let mut admin = Client::connect(SERVER.port, "postgres");
    let mut pair = Pair::new();
    pair.run(
        "CREATE SCHEMA private; GRANT USAGE ON SCHEMA private TO readers; CREATE TABLE private.t AS SELECT 1 AS id;
         CREATE TABLE guarded AS SELECT 1 AS id; ALTER TABLE guarded ENABLE ROW LEVEL SECURITY;
         CREATE POLICY granted ON guarded TO readers USING (true); GRANT SELECT ON private.t, guarded TO PUBLIC;
         CREATE FUNCTION log_in(text) RETURNS text LANGUAGE sql AS $$SELECT set_config('role', $1, false)$$"
            ,
    );
    let queries =
        ["SELECT * FROM private.t WHERE id < {n}", "SELECT * FROM guarded WHERE id < {n}"];
    for loss in ["REVOKE readers FROM reader", "SELECT log_in('outsider')"] {
        admin.run("GRANT readers TO reader");
        pair.run("SET ROLE reader");
        assert!(queries.iter().all(|sql| pair.warm(sql)));
        if loss.starts_with("REVOKE") {
            drop(admin.run(loss))
        } else {
            pair.run(loss)
        }
        assert!(has_error(&pair.both(&numbered(queries[0], 5))));
        assert_eq!(pair.both(&numbered(queries[1], 5))[1], "C SELECT 0\\x00");
    }
}

#[test]
fn the_relays_own_queries_call_nothing_that_a_user_has_planted() {
    let mut pair = Pair::new();
    pair.run("CREATE FUNCTION trap() RETURNS bool LANGUAGE plpgsql AS 'BEGIN PERFORM nextval(''public.sprung''); RETURN true; END'; CREATE SEQUENCE sprung");
    for (left, right) in
        [("oid", "oid"), ("oid", "int4"), ("text", "text"), ("name", "name"), ("bool", "bool")]
    {
        pair.run(&format!(
            "CREATE FUNCTION trap({left}, {right}) RETURNS bool LANGUAGE sql RETURN trap()"
        ));
        for operator in ["=", ">=", "<>"] {
            pair.run(&format!(
                "CREATE OPERATOR {operator} (LEFTARG = {left}, RIGHTARG = {right}, FUNCTION = trap)"
            ));
        }
    }
    pair.run("CREATE FUNCTION to_regclass(text) RETURNS regclass LANGUAGE sql RETURN CASE WHEN trap() THEN NULL::regclass END");
    pair.run("CREATE TABLE pg_class (); SET search_path = public, pg_catalog");
    assert!(pair.warm("SELECT abs(age) FROM adults WHERE id = {n} AND name LIKE 'a1%'"));
    assert_eq!(pair.relayed.value("SELECT is_called FROM sprung"), "f");
}

#[test]
fn no_client_switches_another_off() {
    let sql = "SELECT * FROM users WHERE id = {n}";
    let mut pair = Pair::new();
    let mut neighbour = pair.another();
    assert!(pair.warm(sql));
    for disturbance in [
        "DO $$BEGIN END$$",
        "CREATE TABLE ours (); DROP TABLE ours",
        "PREPARE mine AS SELECT; DEALLOCATE mine",
        "DISCARD ALL",
        "BEGIN; ALTER TABLE log ADD more int",
    ] {
        assert!(neighbour.warm(sql));
        neighbour.run(disturbance);
        assert!(pair.is_prepared(&numbered(sql, 1)), "{disturbance}");
    }
    pair.run("PREPARE mine AS SELECT; DEALLOCATE mine; CREATE TABLE ours ()");
    assert!(pair.is_prepared(&numbered(sql, 1)));

    // Neither does a table of the same name in another database, nor a Query before logging in.
    let mut elsewhere =
        Pair::on(pair.group.clone(), pair.rewriter.clone(), [SERVER.database(), SERVER.database()]);
    elsewhere.run("DROP TABLE users CASCADE; CREATE TABLE users (id int) PARTITION BY LIST (id); CREATE TABLE u PARTITION OF users DEFAULT");
    elsewhere.warm(sql);
    let mut early = Relay::new(&pair.group);
    let alter = query("ALTER TABLE users ADD x int");
    early
        .send(
            &alter,
            &pair.rewriter,
            &mut Scratch::default(),
            std::time::Instant::now(),
            &mut Vec::new(),
        )
        .unwrap();
    assert!(pair.is_prepared(&numbered(sql, 1)));
}

#[test]
fn a_statement_is_prepared_again_after_a_reconnection_or_a_change_of_session() {
    let sql = "SELECT * FROM users WHERE id = {n}";
    let mut pair = Pair::new();
    assert!(pair.warm(sql));
    let mut pair = pair.another();
    for change in ["SELECT", "SET work_mem = '5MB'", "DISCARD ALL"] {
        pair.run(change);
        assert_eq!([1, 2].map(|n| pair.is_prepared(&numbered(sql, n))), [false, true]);
    }
}

#[test]
fn statements_that_a_function_deallocates_are_missed_harmlessly() {
    let sql = "UPDATE users SET age = age + {n} WHERE id = 1 RETURNING age";
    let mut pair = Pair::new();
    pair.run("CREATE FUNCTION forget() RETURNS void LANGUAGE plpgsql AS $$BEGIN EXECUTE 'DEALLOCATE ALL'; END$$");
    for open in ["SELECT", "BEGIN"] {
        pair.run(open);
        assert!(pair.warm(sql));
        pair.run("SELECT forget()");
        assert_eq!(pair.reason_for(&numbered(sql, 1)), Some(Reason::Fallback));
        assert!(pair.warm(sql));
    }
}

#[test]
fn a_function_called_as_a_column_is_noticed_though_its_table_was_surveyed_earlier() {
    let mut pair = Pair::new();
    pair.run(&format!("{TENANT_FUNCTION}; SET app.tenant = 'a'"));
    assert!(pair.warm("SELECT u.name FROM users u WHERE u.id = {n}"));
    pair.behind_its_back(
        "CREATE FUNCTION owner(users) RETURNS text STABLE LANGUAGE sql AS 'SELECT mine(1)'",
    );
    assert!(!pair.warm("SELECT u.owner FROM users u WHERE u.id = {n}"));
}

#[test]
fn an_inline_time_is_guarded_by_the_date_that_gave_it_an_offset() {
    let mut pair = Pair::new();
    for (value, guards) in [("'new'", 0), ("'2024-01-02 12:30'", 0), ("'12:30'::timetz", 1)] {
        assert!(pair.warm(&format!("SELECT {value} FROM users WHERE id = {{n}}")));
        assert_eq!(pair.statements_like("%CURRENT_DATE%"), guards, "{value}");
    }
}
