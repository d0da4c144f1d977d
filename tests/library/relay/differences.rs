//! The ways in which a prepared statement differs from a simple query are hidden.

use super::*;
use crate::support::{cases, reports};

#[test]
fn the_cases_look_the_same_with_custom_plans() {
    for literals in [Literals::All, Literals::Varying] {
        let mut pair = Pair::eager(literals);
        pair.run("SET plan_cache_mode = force_custom_plan");
        for case in cases().iter() {
            for sql in ["BEGIN", &case.sql, "ROLLBACK"].repeat(3) {
                pair.both(sql);
            }
        }
        assert!(pair.group.stats().prepared_runs() > 400, "{:?}", pair.group.stats());
    }
}

#[test]
fn the_cases_look_the_same_with_generic_plans() {
    let mut pair = Pair::new();
    for case in cases().iter() {
        for sql in ["BEGIN", &case.sql, "ROLLBACK"].repeat(7) {
            pair.both(sql);
        }
    }
    assert!(pair.group.stats().prepared_runs() > 400, "{:?}", pair.group.stats());
}

#[test]
fn the_reports_look_the_same() {
    for (name, queries) in reports() {
        let mut pair = Pair::eager(Literals::All);
        for sql in &queries {
            for _ in 0..if sql.starts_with("SELECT") && !sql.contains("pg_sleep") { 2 } else { 1 } {
                pair.both(sql);
            }
        }
        if name == "pipelined-deallocate" {
            let [direct, relayed] = [&mut pair.direct, &mut pair.relayed].map(|client| {
                client.send(&Vec::from_iter(queries.iter().flat_map(|sql| query(sql))));
                Vec::from_iter(queries.iter().map(|_| transcript(client)))
            });
            assert_eq!(relayed, direct);
        }
    }
}

#[test]
fn errors_in_a_prepared_run_are_those_of_the_simple_query() {
    let failures = [
        (
            "INSERT INTO users (id, name) VALUES (100 + {n}, 'a\n{n}') RETURNING id",
            "INSERT INTO users (id, name) VALUES (100 + 1, 'x\ny') RETURNING id",
        ),
        (
            "WITH w AS (INSERT INTO users (id, name) VALUES ({n}00, 'a') RETURNING id) TABLE w",
            "WITH w AS (INSERT INTO users (id, name) VALUES (1, 'a') RETURNING id) TABLE w",
        ),
        (
            "INSERT INTO late VALUES ({n}, 1) RETURNING id",
            "INSERT INTO late VALUES (0, 99) RETURNING id",
        ),
        (
            "SELECT 6 / (id - {n}0) FROM users ORDER BY id",
            "SELECT 6 / (id - 3) FROM users ORDER BY id",
        ),
        ("SELECT fail_on({n})", "SELECT fail_on(0)"),
        (
            "SELECT 'é', id FROM users WHERE born = '2024-01-{n}'",
            "SELECT 'é', id FROM users WHERE born = '2024-31-31'",
        ),
    ];
    for open in ["SELECT", "BEGIN; SET CONSTRAINTS ALL IMMEDIATE"] {
        for (sql, failure) in failures {
            let mut pair = Pair::new();
            pair.run("SET log_parameter_max_length_on_error = -1");
            pair.run("CREATE FUNCTION fail_on(n int) RETURNS int LANGUAGE plpgsql AS $$BEGIN RAISE NOTICE 'at %', n; RETURN 1 / n; END$$");
            pair.run(open);
            assert!(pair.warm(sql), "{sql}");
            let before = pair.group.stats();
            assert!(has_error(&pair.both(failure)));
            let after = pair.group.stats();
            assert_eq!(
                after.prepared_runs() + after.fallbacks(),
                before.prepared_runs() + before.fallbacks() + 1,
                "{failure}"
            );
            pair.both("COMMIT");
        }
    }
}

#[test]
fn notices_notifications_and_rules_come_as_they_would() {
    let mut pair = Pair::new();
    pair.run("LISTEN c; CREATE RULE echo AS ON DELETE TO edges DO INSTEAD SELECT 'rule'");
    for (sql, reason) in [
        ("SELECT pg_notify('c', 'x{n}')".to_owned(), None),
        ("INSERT INTO late VALUES ({n}, 1)".to_owned(), None),
        ("DELETE FROM edges WHERE src = {n}".to_owned(), Some(Reason::Rule)),
        (format!("SELECT {{n}} AS {}", "n".repeat(70)), Some(Reason::Notice)),
    ] {
        pair.warm(&sql);
        assert_eq!(pair.reason_for(&numbered(&sql, 21)), reason, "{sql}");
    }
    pair.run("SET client_encoding = LATIN1");
    assert!(!pair.warm("SELECT length('é') + {n}"));
}

#[test]
fn a_backslash_is_read_under_the_settings_of_each_run() {
    let sql = r"SELECT E'it\'s {n}'";
    let mut pair = Pair::new();
    assert!(pair.warm(sql));
    pair.run("DO $$BEGIN SET backslash_quote = off; END$$");
    assert!(has_error(&pair.both(&numbered(sql, 1))));
}

#[test]
fn a_study_takes_no_snapshot_ahead_of_the_client_and_leaves_no_trace() {
    let mut pair = Pair::new();
    for n in 0..12 {
        pair.run("BEGIN; SET LOCAL work_mem = '9MB'");
        pair.run(
            ["SET TRANSACTION READ ONLY", "SET TRANSACTION ISOLATION LEVEL REPEATABLE READ"][n % 2],
        );
        pair.run(&numbered("SELECT count(*) FROM adults WHERE id > {n}", n));
        for setting in
            ["search_path", "lock_timeout", "statement_timeout", "plan_cache_mode", "work_mem"]
        {
            pair.run(&format!("SHOW {setting}"));
        }
        pair.run("SELECT count(*), pg_current_xact_id_if_assigned() FROM pg_cursors");
        pair.run("SELECT count(*) FROM pg_locks JOIN pg_class c ON c.oid = relation WHERE pid = pg_backend_pid() AND relation >= 16384 AND relkind <> 'i' AND current_query() > ''");
        pair.run("COMMIT");
    }
    assert!(pair.group.stats().prepared_runs() > 0);
}

#[test]
fn a_timeout_while_binding_fails_the_whole_transaction() {
    let sql = "SELECT * FROM edges WHERE src = {n}";
    let mut pair = Pair::new();
    let mut other = pair.another();
    assert!(pair.warm(sql));
    other.run("BEGIN; LOCK edges");
    pair.run("BEGIN; LOCK log; SET LOCAL statement_timeout = 50");
    assert!(has_error(&pair.both(&numbered(sql, 1))));
    // The failed transaction has let go of its earlier lock.
    other.run("LOCK log NOWAIT; COMMIT");
    pair.both("SELECT");
    pair.run("COMMIT");
    assert!(pair.is_prepared(&numbered(sql, 1)));
}

#[test]
fn the_relays_own_statements_have_fixed_texts() {
    let mut rig = crate::support::mock::Rig::new(eager(), usize::MAX);
    for sql in ["BEGIN", "SELECT a FROM t WHERE a = 1", "SELECT a FROM t WHERE a = 2", "COMMIT"] {
        rig.exchange(&query(sql));
    }
    let parses =
        crate::support::mock::messages(&rig.to_server).filter(|message| message[0] == b'P');
    let texts = Vec::from_iter(parses.map(|parse| {
        String::from_utf8_lossy(parse[5..].split(|&byte| byte == 0).nth(1).unwrap()).into_owned()
    }));
    // Each different text of a utility statement is a row of its own in `pg_stat_statements`.
    assert!(
        texts.iter().any(|text| text.starts_with("RELEASE"))
            && texts.iter().any(|text| text.starts_with("EXPLAIN"))
    );
    assert!(texts.iter().all(|text| !text.contains("pgp_")), "{texts:?}");
}

#[test]
fn a_value_that_does_not_fit_its_column_fails_before_anything_has_run() {
    let mut pair = Pair::new();
    pair.run(
        "CREATE DOMAIN small AS numeric(4, 1); CREATE TABLE t (gone int, id int PRIMARY KEY,
         c varchar(4), d small, i int2, o oid, serial serial); ALTER TABLE t DROP gone",
    );
    for (sql, last_to_fit, too_much) in [
        ("INSERT INTO t VALUES ({n}, '{v}') RETURNING serial", "éééé", "abcde"),
        ("INSERT INTO t (d, id) VALUES ({v}.5, 100 + {n}) RETURNING serial", "999", "1000"),
        ("UPDATE t SET i = {v} WHERE id = -{n}", "32767", "32768"),
        ("UPDATE t SET (c, i) = ('{v}', 1) WHERE id = -{n}", "1234", "12345"),
        (
            "INSERT INTO t VALUES (200 + {n}) ON CONFLICT (id) DO UPDATE SET c = {v}",
            "1234",
            "12345",
        ),
        (
            "MERGE INTO t USING users u ON t.id = -{n} WHEN MATCHED THEN UPDATE SET i = {v}",
            "1",
            "40000",
        ),
    ] {
        assert!(pair.warm(&sql.replace("{v}", "{n}")), "{sql}");
        assert!(has_error(&pair.both(&numbered(sql, 21).replace("{v}", too_much))), "{sql}");
        assert!(pair.is_prepared(&numbered(sql, 22).replace("{v}", last_to_fit)), "{sql}");
    }
    // Only an `int4` may stand for a high `oid`.
    assert!(pair.warm("UPDATE t SET o = 30000000{n} WHERE id = 1 RETURNING o"));
    pair.run("UPDATE t SET o = -1 WHERE id = 1 RETURNING o");
}
