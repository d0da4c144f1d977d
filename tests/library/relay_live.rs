//! The relay against a real server, beside a client that talks to one directly.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Mutex, mpsc};
use std::time::{Duration, Instant};

use pg_parameterize::*;

use crate::support::client::{Client, Reply, SYNC, execute, parse, query};
use crate::support::server::SERVER;
use crate::support::{cases, reports};

struct Pair {
    group: RelayGroup,
    rewriter: Rewriter,
    databases: [String; 2],
    direct: Client,
    relayed: Client,
}

impl Pair {
    fn new(literals: Literals, config: RelayConfig) -> Pair {
        let (group, rewriter) =
            (RelayGroup::new(config), Rewriter::new(RewriterConfig::default().literals(literals)));
        let databases = [SERVER.database(), SERVER.database()];
        let (direct, relayed) = (
            Client::connect(SERVER.port, &databases[0]),
            Client::relayed(SERVER.port, &databases[1], &group, &rewriter),
        );
        Pair { group, rewriter, databases, direct, relayed }
    }

    fn eager(literals: Literals) -> Pair {
        Pair::new(literals, RelayConfig::default().hot_after(1))
    }

    fn another(&self) -> Client {
        Client::relayed(SERVER.port, &self.databases[1], &self.group, &self.rewriter)
    }

    #[track_caller]
    fn both(&mut self, sql: &str) -> Reply {
        let reply = self.relayed.query(sql);
        assert_eq!(reply, self.direct.query(sql), "{sql}");
        reply
    }

    /// Runs it on both databases, where no relay sees it.
    fn behind_its_back(&mut self, sql: &str) {
        self.databases
            .iter()
            .for_each(|database| drop(Client::connect(SERVER.port, database).run(sql)));
    }

    /// Whether one more run is a prepared one.
    #[track_caller]
    fn is_prepared(&mut self, sql: &str) -> bool {
        let before = self.group.stats().prepared_runs();
        self.both(sql);
        self.group.stats().prepared_runs() > before
    }
}

#[test]
fn the_cases_look_the_same_residual_ones_included() {
    for literals in [Literals::All, Literals::Varying] {
        let mut pair = Pair::eager(literals);
        pair.both("SET plan_cache_mode = force_custom_plan");
        for case in cases().iter().filter(|case| case.kind != "residual-query-text") {
            for sql in ["BEGIN", &case.sql, "ROLLBACK"].repeat(2) {
                pair.both(sql);
            }
        }
        assert!(pair.group.stats().prepared_runs() > 400);
    }
}

#[test]
fn the_reports_look_the_same() {
    for (name, queries) in reports() {
        let mut pair = Pair::eager(Literals::All);
        queries.iter().for_each(|sql| drop(pair.both(sql)));
        if name == "pipelined-deallocate" {
            let [direct, relayed] = [&mut pair.direct, &mut pair.relayed].map(|client| {
                client.send(&Vec::from_iter(queries.iter().flat_map(|sql| query(sql))));
                Vec::from_iter(queries.iter().map(|_| client.reply()))
            });
            assert_eq!(relayed, direct);
        }
        assert_eq!(
            pair.group.stats().prepared_runs() == 0,
            name == "unicode-escapes" || name == "notify-payload",
            "{name}"
        );
    }
}

#[test]
fn a_statement_is_simple_until_it_is_hot() {
    let mut pair = Pair::new(Literals::All, RelayConfig::default());
    let runs = Vec::from_iter((0..6).map(|n| pair.is_prepared(&format!("SELECT {n}"))));
    assert_eq!(runs, [false, false, false, false, true, true]);
}

#[test]
fn the_server_holds_no_more_than_the_bounds() {
    for config in [RelayConfig::default().capacity(4), RelayConfig::default().max_bytes(130)] {
        let mut pair = Pair::new(Literals::All, config.hot_after(1));
        (0..30).for_each(|n| assert!(pair.is_prepared(&format!("SELECT 1 AS column_no_{n:02}"))));
        assert_eq!(pair.relayed.value("SELECT count(*) FROM pg_prepared_statements"), "4");
    }
}

#[test]
fn unseen_changes_fall_back_in_and_out_of_transactions() {
    for (open, close) in [("SELECT", "SELECT"), ("BEGIN", "COMMIT")] {
        let mut pair = Pair::eager(Literals::All);
        pair.both(
            "CREATE FUNCTION forget() RETURNS void LANGUAGE plpgsql AS $$ BEGIN EXECUTE 'DEALLOCATE ALL'; END $$",
        );
        for (sql, is_unseen) in [
            ("SELECT * FROM notes WHERE id = 1", true),
            ("UPDATE users SET age = age + 1 RETURNING age", false),
        ] {
            assert!(pair.is_prepared(sql));
            if is_unseen {
                pair.behind_its_back("ALTER TABLE notes ADD extra int")
            } else {
                drop(pair.both("SELECT forget()"))
            }
            let before = pair.group.stats().fallbacks();
            for sql in [open, "INSERT INTO log VALUES ('kept')", sql, close, "TABLE log"] {
                assert_eq!(pair.both(sql).error, None);
            }
            assert!(pair.group.stats().fallbacks() > before);
        }
    }
}

#[test]
fn a_statement_that_keeps_failing_stops_being_tried() {
    let mut pair = Pair::eager(Literals::All);
    (0..1_000).for_each(|_| assert_eq!(pair.both("SELECT 'é', nosuch").error.unwrap()[2], "13"));
    assert_eq!(pair.group.stats().fallbacks(), 3);
}

#[test]
fn a_change_of_setting_is_never_frozen() {
    let probe = "SELECT '2024-01-02 03:04'::timestamptz::text, '01/02/2024'::date, '{NULL}'::text[], NULL = NULL, count(*) FROM notes";
    let mut pair = Pair::eager(Literals::Varying);
    pair.both("CREATE SCHEMA other; CREATE TABLE other.notes ()");
    for (name, value) in [
        ("TimeZone", "Asia/Tokyo"),
        ("DateStyle", "ISO, DMY"),
        ("array_nulls", "off"),
        ("transform_null_equals", "on"),
        ("search_path", "other"),
    ] {
        let (set, reset) = (format!("SET {name} = '{value}'"), format!("RESET {name}"));
        let (local, call) = (
            format!("SET LOCAL {name} = '{value}'"),
            format!("SELECT set_config('{name}', '{value}', false)"),
        );
        let steps = [
            &set,
            &reset,
            "BEGIN",
            &local,
            "COMMIT",
            &call,
            "RESET ALL",
            "BEGIN",
            "SAVEPOINT s",
            &set,
            "ROLLBACK TO s",
            "ROLLBACK",
        ];
        for sql in steps {
            pair.both(probe);
            pair.both(sql);
        }
        assert!(pair.is_prepared(probe));
        // And through a statement that the client prepared long before.
        for bytes in [parse(name, &call), execute(name)] {
            for client in [&mut pair.direct, &mut pair.relayed] {
                client.send(&[&bytes, SYNC].concat());
                client.reply();
            }
            assert!(pair.is_prepared(probe));
        }
        pair.both("RESET ALL");
    }
}

#[test]
fn only_what_matters_invalidates() {
    let mut pair = Pair::new(Literals::All, RelayConfig::default().hot_after(2));
    let mut other = pair.another();
    for (sql, own, others) in [
        ("SET application_name = 'x'; SET app.tenant = 7", false, false),
        ("SELECT set_config('app.tenant', '8', true)", false, false),
        ("DISCARD ALL", true, false),
        ("SET ROLE postgres", true, false),
        ("CREATE TEMP TABLE mine (a int); CREATE INDEX ON mine (a); DROP TABLE mine", true, false),
        ("SELECT 1 INTO TEMP mine; DROP TABLE pg_temp.mine", true, false),
        ("BEGIN; CREATE TABLE ours (); ROLLBACK", true, true),
        ("SELECT 1 INTO ours; DROP TABLE ours", true, true),
        ("DO $$ BEGIN END $$", true, true),
    ] {
        for (is_own, expected) in [(false, others), (true, own)] {
            (0..2).for_each(|_| drop(pair.both("SELECT 1")));
            if is_own { &mut pair.relayed } else { &mut other }.run(sql);
            assert_eq!(!pair.is_prepared("SELECT 1"), expected, "{sql}");
        }
    }
}

#[test]
fn a_maximum_age_or_a_call_covers_ddl_that_bypasses_the_relay() {
    for by_age in [true, false] {
        let mut pair = Pair::eager(Literals::All);
        let insert = "UPDATE kinds SET d = '2024-01-01 10:30' RETURNING d::text";
        assert!(pair.is_prepared(insert));
        pair.behind_its_back("ALTER TABLE kinds ALTER d TYPE timestamp");
        if by_age {
            pair.relayed.clock_skew = Duration::from_secs(61)
        } else {
            pair.group.invalidate()
        }
        assert!(pair.is_prepared(insert));
    }
}

#[test]
fn a_query_that_waits_for_a_migration_sees_the_new_type() {
    let mut pair = Pair::eager(Literals::All);
    let (mut migrator, update) =
        (pair.another(), "UPDATE kinds SET d = '2024-01-01 10:30' RETURNING d::text");
    assert!(pair.is_prepared(update));
    migrator.run("BEGIN; ALTER TABLE kinds ALTER d TYPE timestamp");
    pair.relayed.send(&query(update));
    pair.another().await_waiter("relation");
    migrator.run("COMMIT");
    assert_eq!(pair.relayed.reply().rows[0][0].as_deref(), Some("2024-01-01 10:30:00"));
}

#[test]
fn migrations_under_load_cause_no_errors_and_nothing_runs_twice() {
    let (pair, is_done) = (Pair::eager(Literals::All), AtomicBool::new(false));
    let work = |mut client: Client, in_block: bool| {
        let mut count = 0;
        while !is_done.load(Ordering::Relaxed) {
            _ = in_block.then(|| client.run("BEGIN"));
            client.run(&format!("INSERT INTO edges (src, dst) VALUES (99, {count}) RETURNING *"));
            _ = in_block.then(|| client.run("COMMIT"));
            count += 1;
        }
        count
    };
    let inserted: usize = std::thread::scope(|scope| {
        let workers = [false, true, true]
            .map(|in_block| (pair.another(), in_block))
            .map(|(c, b)| scope.spawn(move || work(c, b)));
        let mut migrators = [pair.another(), Client::connect(SERVER.port, &pair.databases[1])];
        for step in 0..20 {
            migrators[step % 2].run(&format!("ALTER TABLE edges ADD c{step} int"));
            std::thread::sleep(Duration::from_millis(20));
        }
        is_done.store(true, Ordering::Relaxed);
        workers.into_iter().map(|worker| worker.join().unwrap()).sum()
    });
    assert_eq!(
        pair.another().value("SELECT count(*) FROM edges WHERE src = 99"),
        inserted.to_string()
    );
    assert!(pair.group.stats().prepared_runs() > 0);
}

#[test]
fn the_small_differences_of_the_extended_protocol_are_hidden() {
    let mut pair = Pair::new(Literals::All, RelayConfig::default().hot_after(2));
    pair.both("CREATE RULE echo AS ON DELETE TO edges DO INSTEAD SELECT 'rule'");
    let long_name = format!("SELECT 1 AS {}", "n".repeat(70));
    for sql in [
        "INSERT INTO late VALUES (1, 99)",
        "DELETE FROM edges WHERE src = 1",
        &long_name,
        "SELECT pg_notify('c', 'x')",
    ] {
        pair.both("LISTEN c");
        (0..4).for_each(|_| drop(pair.both(sql)));
    }
    for sql in [
        "BEGIN",
        "SELECT 1 / 0",
        "SELECT 1 / 0",
        "ROLLBACK",
        "SET client_encoding = LATIN1",
        "SELECT length('é')",
        "SELECT length('é')",
    ] {
        pair.both(sql);
    }
}

#[test]
fn a_pooler_shares_a_few_connections_among_many_clients() {
    let pair = Pair::eager(Literals::Varying);
    let (give_back, idle) = mpsc::channel();
    (0..3).for_each(|_| give_back.send(pair.another()).unwrap());
    let (idle, dialect) =
        (Mutex::new(idle), pair.relayed.embedded.as_ref().unwrap().relay.dialect());
    let client = |id: usize| {
        let mut scratch = Scratch::default();
        for round in 0..30 {
            let mut server = None;
            let insert =
                format!("INSERT INTO edges VALUES ({id}, {round}) RETURNING src * 100 + dst");
            for sql in if round % 2 == 0 {
                vec![insert.as_str()]
            } else {
                vec!["BEGIN", &insert, "COMMIT"]
            } {
                let statement = pair.rewriter.rewrite(sql, dialect, &mut scratch).unwrap();
                let connection: &mut Client =
                    server.get_or_insert_with(|| idle.lock().unwrap().recv().unwrap());
                let mut out = Vec::new();
                connection
                    .embedded
                    .as_mut()
                    .unwrap()
                    .relay
                    .send_query(&statement, Instant::now(), &mut out)
                    .unwrap();
                std::io::Write::write_all(&mut connection.socket, &out).unwrap();
                let reply = connection.reply();
                assert!(
                    reply.error.is_none()
                        && (sql != insert
                            || reply.rows == [[Some((id * 100 + round).to_string())]])
                );
                server
                    .take_if(|server| server.embedded.as_ref().unwrap().relay.is_idle())
                    .into_iter()
                    .for_each(|server| give_back.send(server).unwrap());
            }
        }
    };
    std::thread::scope(|scope| (10..30).for_each(|id| drop(scope.spawn(move || client(id)))));
    assert_eq!(pair.another().value("SELECT count(*) FROM edges WHERE src >= 10"), "600");
    assert!(pair.group.stats().prepared_runs() > 550);
}
