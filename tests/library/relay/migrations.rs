//! No change of schema, from anywhere, alters a result.

use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};

use super::*;

/// The set-up, a statement, and a migration that changes what the statement does.
const MIGRATIONS: &[(&str, &str, &str)] = &[
    (
        "CREATE TABLE t (c date)",
        "INSERT INTO t VALUES ('2024-01-{n} 12:34') RETURNING c::text",
        "ALTER TABLE t ALTER c TYPE timestamp",
    ),
    ("CREATE TABLE t (c int)", "INSERT INTO t VALUES ('00{n}')", "ALTER TABLE t ALTER c TYPE text"),
    (
        "CREATE TABLE t AS SELECT 1 AS c",
        "SELECT * FROM t WHERE c < {n}",
        "ALTER TABLE t ADD d int DEFAULT 7",
    ),
    (
        "CREATE TABLE t AS SELECT 1 AS c",
        "SELECT c FROM t WHERE c < {n}",
        "ALTER TABLE t RENAME TO old; CREATE TABLE t AS SELECT 0 AS c",
    ),
    (
        "CREATE TABLE t (c int CONSTRAINT key PRIMARY KEY)",
        "INSERT INTO t VALUES ({n}) ON CONFLICT ON CONSTRAINT key DO NOTHING",
        "ALTER INDEX key RENAME TO other",
    ),
    // A new object shadows a name.
    (
        "CREATE TABLE t AS SELECT 1 AS c",
        "SELECT c FROM t WHERE c < {n}",
        "CREATE TABLE first.t AS SELECT 0 AS c",
    ),
    (
        "CREATE TABLE t AS SELECT 1 AS c",
        "SELECT c FROM t WHERE c < {n}",
        "CREATE SCHEMA postgres; CREATE TABLE postgres.t AS SELECT 0 AS c",
    ),
    (
        "CREATE TABLE t (c int); CREATE SEQUENCE s",
        "INSERT INTO t VALUES (nextval('s') + {n})",
        "CREATE SEQUENCE first.s START 500",
    ),
    (
        "CREATE TABLE t (); CREATE DOMAIN d AS numeric(9, 1)",
        "SELECT {n}.25::d::text",
        "CREATE DOMAIN first.d AS int",
    ),
    (
        "CREATE TABLE t (); CREATE FUNCTION f(numeric) RETURNS int STABLE LANGUAGE plpgsql AS 'BEGIN RETURN 1; END'",
        "SELECT f({n})",
        "CREATE FUNCTION f(int) RETURNS int LANGUAGE sql RETURN 2",
    ),
    (
        "CREATE TABLE t AS SELECT 'A'::varchar AS c",
        "SELECT lower(c) FROM t WHERE length(c) < {n}",
        "CREATE FUNCTION lower(varchar) RETURNS text LANGUAGE sql RETURN 'mine'",
    ),
    (
        "CREATE TABLE t AS SELECT 'A'::varchar AS c",
        "SELECT lower(c) FROM t WHERE length(c) < {n}",
        "CREATE FUNCTION lower(varchar) RETURNS text LANGUAGE sql RETURN 'mine';
         CREATE FUNCTION lower(int) RETURNS text LANGUAGE sql RETURN 'another'",
    ),
    // The argument of a function changes its type.
    (
        "CREATE TABLE t (); CREATE FUNCTION f(date) RETURNS text STABLE LANGUAGE sql RETURN $1::text",
        "SELECT f('2024-01-{n} 12:34')",
        "DROP FUNCTION f; CREATE FUNCTION f(timestamp) RETURNS text LANGUAGE sql RETURN $1::text",
    ),
    (
        "CREATE TABLE t (); CREATE SCHEMA api; CREATE SCHEMA next;
         CREATE FUNCTION api.f(date) RETURNS text LANGUAGE plpgsql AS 'BEGIN RETURN $1; END';
         CREATE FUNCTION next.f(timestamp) RETURNS text LANGUAGE sql RETURN $1::text",
        "SELECT api.f('2024-01-{n} 12:34')",
        "ALTER SCHEMA api RENAME TO old; ALTER SCHEMA next RENAME TO api",
    ),
    // A column becomes too small for a value that no row needs.
    (
        "CREATE TABLE t (n int, c varchar(9))",
        "UPDATE t SET c = 'a{n}' WHERE n = {n}",
        "ALTER TABLE t ALTER c TYPE varchar(2)",
    ),
    // Enum labels, inline, in an inlined function, and bound.
    (
        "CREATE TYPE e AS ENUM ('a', 'b'); CREATE TABLE t AS SELECT 1 AS n, 'a'::e AS c;
         CREATE FUNCTION is_a(e) RETURNS bool STABLE LANGUAGE sql AS $$SELECT $1 = 'a'$$",
        "SELECT is_a(c) FROM t WHERE n < {n}",
        "ALTER TYPE e RENAME VALUE 'a' TO 'x'; ALTER TYPE e RENAME VALUE 'b' TO 'a'",
    ),
    (
        "CREATE TYPE e AS ENUM (); CREATE TABLE t (c e); DO $$BEGIN FOR n IN 1..30 LOOP
         EXECUTE format('ALTER TYPE e ADD VALUE %L', 'e' || n); END LOOP; END$$",
        "INSERT INTO t VALUES ('e{n}') RETURNING enum_range(c, NULL)",
        "ALTER TYPE e RENAME VALUE 'e21' TO 'x'; ALTER TYPE e RENAME VALUE 'e30' TO 'e21'",
    ),
    (
        "CREATE TYPE e AS ENUM (); CREATE TABLE t (c e); DO $$BEGIN FOR n IN 1..30 LOOP
         EXECUTE format('ALTER TYPE e ADD VALUE %L', 'e' || n); END LOOP; END$$",
        "INSERT INTO t VALUES ('e{n}') RETURNING c, c > 'e25'",
        "ALTER TYPE e RENAME VALUE 'e21' TO 'x'; ALTER TYPE e RENAME VALUE 'e30' TO 'e21'",
    ),
    (
        "CREATE TYPE e AS ENUM ('a', 'b'); CREATE TABLE t AS SELECT 1 AS n, 'a'::e AS c",
        "SELECT n FROM t WHERE c = 'a' AND n < {n}",
        "ALTER TYPE e RENAME VALUE 'a' TO 'x'; ALTER TYPE e RENAME VALUE 'b' TO 'a'",
    ),
    (
        "CREATE TYPE e AS ENUM ('a', 'b'); CREATE TABLE t AS SELECT 1 AS n, 'a'::e AS c",
        "SELECT n FROM t WHERE c = ANY ('{a,b}') AND n < {n}",
        "ALTER TYPE e RENAME VALUE 'a' TO 'x'",
    ),
    (
        "CREATE TYPE e AS ENUM ('a'); CREATE TABLE t (n int, c e)",
        "INSERT INTO t VALUES ({n}, 'a'::e)",
        "ALTER TYPE e RENAME TO old; CREATE TYPE e AS ENUM ('b'); ALTER TABLE t ALTER c TYPE e USING 'b'",
    ),
    // A new operator suits a string better.
    (
        "CREATE TABLE t AS SELECT '1.0'::varchar AS c",
        "SELECT c || '{n}' FROM t",
        "CREATE FUNCTION mine(varchar, varchar) RETURNS text LANGUAGE sql RETURN 'mine';
         CREATE OPERATOR || (FUNCTION = mine, LEFTARG = varchar, RIGHTARG = varchar)",
    ),
    // Casts come and go.
    (
        "CREATE TYPE e AS ENUM ('a'); CREATE TABLE t (n int, c e DEFAULT 'a', d text);
         INSERT INTO t VALUES (1)",
        "UPDATE t SET d = c WHERE n < {n} RETURNING d",
        "CREATE FUNCTION mine(e) RETURNS text LANGUAGE sql RETURN 'mine';
         CREATE CAST (e AS text) WITH FUNCTION mine AS ASSIGNMENT",
    ),
    (
        "CREATE TABLE t AS SELECT 1 AS c;
         CREATE FUNCTION mine(t) RETURNS text LANGUAGE sql RETURN 'mine';
         CREATE CAST (t AS text) WITH FUNCTION mine",
        "SELECT t::text FROM t WHERE c < {n}",
        "DROP CAST (t AS text)",
    ),
    // A name in the body of an inlined function is shadowed.
    (
        "CREATE TABLE t AS SELECT 1.25 AS c; CREATE DOMAIN d AS numeric(9, 1);
         CREATE FUNCTION f(numeric) RETURNS text STABLE LANGUAGE sql AS 'SELECT $1::d::text'",
        "SELECT f(c) FROM t WHERE c < {n}",
        "CREATE TABLE first.d ()",
    ),
    (
        "CREATE TABLE t AS SELECT 'é' AS c; CREATE COLLATION k FROM \"C\";
         CREATE FUNCTION f(text) RETURNS text STABLE LANGUAGE sql AS 'SELECT upper($1 COLLATE k)'",
        "SELECT f(c) FROM t WHERE length(c) < {n}",
        "CREATE COLLATION first.k (LOCALE = 'C.UTF-8')",
    ),
    // The server does not notice these at all.
    (
        "CREATE DOMAIN d AS int CHECK (VALUE > 0); CREATE TABLE t (n int, c d)",
        "INSERT INTO t (n) VALUES ({n})",
        "ALTER DOMAIN d SET DEFAULT 9",
    ),
    (
        "CREATE TABLE t (c int)",
        "INSERT INTO t VALUES ({n})",
        "CREATE RULE r AS ON INSERT TO t DO INSTEAD SELECT 'rule'",
    ),
    (
        "CREATE TABLE t (c int)",
        "UPDATE t SET c = {n}",
        "CREATE RULE r AS ON UPDATE TO t DO ALSO SELECT 'rule'",
    ),
    (
        "CREATE TABLE t (c text)",
        "INSERT INTO t VALUES ('abc{n}')",
        "CREATE DOMAIN d AS varchar(9) CHECK (VALUE > 'b'); TRUNCATE t; ALTER TABLE t ALTER c TYPE d",
    ),
    (
        "CREATE TABLE t (c int)",
        "INSERT INTO t VALUES ('{n}')",
        "ALTER TABLE t ALTER c TYPE interval day USING NULL",
    ),
];

fn prepared_for(setup: &str, sql: &str) -> Pair {
    let mut pair = Pair::new();
    pair.behind_its_back(&format!("CREATE SCHEMA first; {setup}"));
    pair.run("SET search_path = \"$user\", first, public");
    assert!(pair.warm(sql), "{sql}");
    pair
}

/// What a statement answers and stores, which is then undone.
fn effects_of(pair: &mut Pair, sql: &str) -> Transcript {
    pair.run("SAVEPOINT probe");
    let mut effects = pair.both(&numbered(sql, 21));
    effects.extend(pair.both("TABLE public.t"));
    pair.run("ROLLBACK TO probe");
    effects
}

#[test]
fn a_migration_between_runs_changes_nothing_for_the_client() {
    for (index, &(setup, sql, migration)) in MIGRATIONS.iter().enumerate() {
        let mut pair = prepared_for(setup, sql);
        pair.run("BEGIN");
        let before = effects_of(&mut pair, sql);
        // The migration comes between two transactions, during one, or inside one.
        // A query with no relation would not notice one during its transaction.
        let moment = if setup.contains("t ()") { index % 2 * 2 } else { index % 3 };
        match moment {
            0 => pair.run("COMMIT"),
            1 => pair.run("COMMIT; BEGIN; SELECT 1"),
            _ => pair.run(migration),
        }
        if moment < 2 {
            pair.behind_its_back(migration);
            pair.both("BEGIN");
        }
        assert_ne!(effects_of(&mut pair, sql), before, "{migration}");
        (22..29).for_each(|n| drop(pair.both(&numbered(sql, n))));
        pair.both("COMMIT");
        pair.both("TABLE public.t");
    }
}

#[test]
fn a_change_that_needs_no_lock_is_seen_by_a_transaction_that_has_run_the_statement() {
    Client::connect(SERVER.port, "postgres").run("CREATE ROLE clerk");
    for (setup, sql, change) in [
        ("GRANT ALL ON users TO clerk", "SELECT name FROM users WHERE id = {n}", "REVOKE ALL ON users FROM clerk"),
        (
            "CREATE TABLE p (k int) PARTITION BY RANGE (k); GRANT ALL ON p TO clerk;
             CREATE TABLE p1 PARTITION OF p FOR VALUES FROM (0) TO (21); CREATE TABLE p2 (k int)",
            "INSERT INTO p VALUES ({n})",
            "ALTER TABLE p ATTACH PARTITION p2 FOR VALUES FROM (21) TO (99)",
        ),
        (
            "CREATE DOMAIN inner_d AS int; CREATE DOMAIN outer_d AS inner_d; CREATE TABLE p (k outer_d);
             GRANT ALL ON p TO clerk",
            "INSERT INTO p VALUES ({n})",
            "ALTER DOMAIN inner_d ADD CHECK (VALUE < 21) NOT VALID",
        ),
        (
            "CREATE TABLE p (k int, note text); GRANT ALL ON p TO clerk;
             CREATE FUNCTION note() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RETURN NEW; END';
             CREATE TRIGGER note BEFORE INSERT ON p FOR EACH ROW EXECUTE FUNCTION note()",
            "INSERT INTO p VALUES ({n}) RETURNING note",
            "CREATE OR REPLACE FUNCTION note() RETURNS trigger LANGUAGE plpgsql
             AS 'BEGIN NEW.note = current_query(); RETURN NEW; END'",
        ),
    ] {
        let mut pair = Pair::new();
        pair.behind_its_back(setup);
        pair.run("SET ROLE clerk");
        pair.run("BEGIN");
        assert!(pair.warm(sql) || setup.contains("DOMAIN"), "{sql}");
        pair.behind_its_back(change);
        let reply = pair.both(&numbered(sql, 21));
        assert_eq!(has_error(&reply), change.contains("REVOKE") || change.contains("CHECK"), "{change}");
    }
}

#[test]
fn what_only_analysis_looks_up_is_looked_up_for_each_query() {
    for (setup, sql, change) in [
        (
            "CREATE DOMAIN d AS int",
            "SELECT coalesce('{1}'::d[], NULL) FROM users WHERE id = {n}",
            "ALTER DOMAIN d ADD CHECK (VALUE > 5)",
        ),
        (
            "CREATE OPERATOR CLASS k FOR TYPE int USING btree AS OPERATOR 3 =, FUNCTION 1 btint4cmp(int, int);
             CREATE TABLE t (c int); CREATE UNIQUE INDEX ON t (c k)",
            "INSERT INTO t VALUES ({n}) ON CONFLICT (c k) DO NOTHING",
            "ALTER OPERATOR CLASS k USING btree RENAME TO j",
        ),
    ] {
        let mut pair = Pair::new();
        pair.behind_its_back(setup);
        pair.warm(sql);
        pair.behind_its_back(change);
        assert!(has_error(&pair.both(&numbered(sql, 21))), "{change}");
    }
    // Both databases have the same roles.
    let mut admin = Client::connect(SERVER.port, "postgres");
    let sql = "SELECT coalesce('leaver=r/postgres'::aclitem, NULL) FROM users WHERE id = {n}";
    let mut pair = Pair::new();
    admin.run("CREATE ROLE leaver");
    pair.warm(sql);
    admin.run("DROP ROLE leaver");
    assert!(has_error(&pair.both(&numbered(sql, 21))));
}

#[test]
fn a_trigger_gets_the_clients_text_however_it_comes_by_it() {
    for (setup, value) in [
        ("SELECT", "query_to_xml('SELECT current_query()', true, true, '')"),
        ("CREATE EXTENSION dblink", "dblink_current_query()"),
        (
            "CREATE FUNCTION tell(int, int) RETURNS text LANGUAGE plpgsql AS 'BEGIN RETURN current_query(); END';
             CREATE OPERATOR ### (leftarg = int, rightarg = int, function = tell)",
            "1 ### 2",
        ),
        ("CREATE DOMAIN told AS text DEFAULT current_query(); ALTER TABLE audit ALTER query TYPE told", "DEFAULT"),
    ] {
        let mut pair = Pair::new();
        pair.behind_its_back(&format!(
            "CREATE TABLE audit (query text); {setup};
             CREATE FUNCTION audit() RETURNS trigger LANGUAGE plpgsql AS $$BEGIN INSERT INTO audit VALUES ({value}); RETURN NEW; END$$;
             CREATE TRIGGER audit AFTER INSERT ON edges FOR EACH ROW EXECUTE FUNCTION audit()"
        ));
        assert!(!pair.warm("INSERT INTO edges VALUES ({n}000, 1)"), "{value}");
        pair.run("SELECT * FROM audit");
    }
}

#[test]
fn a_stable_function_has_its_effects_as_often_as_it_would_have() {
    let mut pair = Pair::new();
    pair.run(
        "CREATE SEQUENCE calls; CREATE FUNCTION counted(n int) RETURNS int STABLE LANGUAGE plpgsql
        AS $$BEGIN PERFORM nextval('calls'); RETURN n; END$$",
    );
    pair.warm("SELECT age FROM users WHERE id = counted({n})");
    pair.run("SELECT last_value FROM calls");
}

#[test]
fn a_migration_that_locks_in_the_order_of_the_text_meets_no_deadlock() {
    let sql =
        "SELECT (SELECT count(*) FROM orders) FROM adults JOIN edges ON src = id WHERE id = {n}";
    let mut pair = Pair::new();
    assert!(pair.warm(sql));
    let mut migrator = Client::connect(SERVER.port, &pair.databases[1]);
    migrator.run("BEGIN; LOCK edges");
    pair.relayed.send(&query(&numbered(sql, 1)));
    let waiter = std::thread::spawn(move || pair.relayed.reply());
    let mut observer = Client::connect(SERVER.port, &pair.databases[1]);
    observer.await_waiter("relation");
    // The prepared statement gives up its wait at once, and the client's own text takes its place.
    let waiting = format!(
        "SELECT count(*) FROM pg_stat_activity WHERE wait_event = 'relation' AND query = '{}'",
        numbered(sql, 1)
    );
    assert!((0..5_000).any(|_| observer.value(&waiting) == "1"));
    migrator.run("LOCK orders NOWAIT; LOCK users NOWAIT; COMMIT");
    assert_eq!(waiter.join().unwrap().error, None);
}

#[test]
fn nor_does_one_that_the_query_has_to_wait_for() {
    for &(setup, sql, migration) in MIGRATIONS.iter().filter(|(setup, ..)| !setup.contains("t ()"))
    {
        let mut pair = prepared_for(setup, sql);
        let clients = [&mut pair.direct, &mut pair.relayed].into_iter().zip(&pair.databases);
        let replies = Vec::from_iter(clients.map(|(client, database)| {
            let mut migrator = Client::connect(SERVER.port, database);
            migrator.run("BEGIN; LOCK t");
            client.send(&query(&numbered(sql, 21)));
            Client::connect(SERVER.port, database).await_waiter("relation");
            migrator.run(&format!("{migration}; COMMIT"));
            transcript(client)
        }));
        assert_eq!(replies[0], replies[1], "{migration}");
        pair.both("TABLE public.t");
    }
}

#[test]
fn a_new_connection_does_not_trust_a_verdict_from_before_a_migration() {
    for &(setup, sql, migration) in MIGRATIONS {
        let pair = prepared_for(setup, sql);
        pair.behind_its_back(migration);
        let mut later = pair.another();
        later.run("SET search_path = \"$user\", first, public");
        (21..29).for_each(|n| drop(later.both(&numbered(sql, n))));
        later.both("TABLE public.t");
    }
}

#[test]
fn a_statement_is_prepared_again_after_a_migration_with_one_fallback() {
    let (setup, sql, migration) = MIGRATIONS[0];
    let mut pair = prepared_for(setup, sql);
    pair.behind_its_back(migration);
    assert_eq!(pair.reason_for(&numbered(sql, 1)), Some(Reason::Fallback));
    assert!(pair.is_prepared(&numbered(sql, 2)));
    assert_eq!(pair.group.stats().fallbacks(), 1);
}

#[test]
fn a_statement_is_not_refused_for_the_time_when_its_table_was_missing() {
    let (setup, sql) = ("CREATE TABLE t (c int)", "SELECT c FROM t WHERE c = {n}");
    let mut pair = prepared_for(setup, sql);
    pair.behind_its_back("DROP TABLE t");
    (0..5).for_each(|n| assert!(has_error(&pair.both(&numbered(sql, n)))));
    pair.behind_its_back(setup);
    assert!(pair.warm(sql));
}

#[test]
fn a_new_operator_is_seen_in_the_transaction_that_prepared_the_statement() {
    let &(setup, sql, migration) =
        MIGRATIONS.iter().find(|(.., migration)| migration.contains("CREATE OPERATOR")).unwrap();
    let mut pair = Pair::new();
    pair.behind_its_back(&format!("{setup}; CREATE TABLE other ()"));
    pair.run("BEGIN");
    assert!(pair.warm(sql));
    pair.behind_its_back(migration);
    // A new lock makes the server notice DDL.
    pair.run("TABLE other");
    assert!(pair.both(&numbered(sql, 21)).iter().any(|line| line.contains("mine")));
}

#[test]
fn a_plain_query_needs_no_guard_whatever_else_the_catalog_holds() {
    let mut pair = Pair::new();
    pair.run("CREATE EXTENSION citext; CREATE EXTENSION hstore; CREATE EXTENSION pg_trgm");
    pair.run("BEGIN");
    assert!(pair.warm("SELECT count(*), now() > now() FROM users WHERE name = 'a{n}'"));
    assert_eq!(pair.statements_like("%is out of date%"), 0);
    assert!(pair.warm("SELECT bump({n})"));
    assert_eq!(pair.statements_like("%is out of date%"), 1);
}

#[test]
fn no_plan_keeps_the_result_of_a_text_search_configuration() {
    let mut pair = Pair::new();
    pair.behind_its_back(
        "CREATE TEXT SEARCH CONFIGURATION mine (COPY = english);
         CREATE TABLE t AS SELECT 1 AS n, 'cats' AS c;
         CREATE VIEW v AS SELECT n, to_tsvector('mine', 'cats') FROM t;
         CREATE FUNCTION f() RETURNS tsquery STABLE LANGUAGE sql
             AS $$SELECT to_tsquery('mine', 'cats')$$",
    );
    let of_a_column = "SELECT to_tsvector('mine', c) FROM t WHERE n < {n}";
    let all = [
        of_a_column,
        "SELECT plainto_tsquery('mine', 'cats') FROM t WHERE n < {n}",
        "SELECT * FROM v WHERE n < {n}",
        "SELECT f() FROM t WHERE n < {n}",
    ];
    let before = all.map(|sql| {
        pair.warm(sql);
        pair.both(&numbered(sql, 21))
    });
    pair.behind_its_back(
        "ALTER TEXT SEARCH CONFIGURATION mine ALTER MAPPING FOR asciiword WITH simple",
    );
    for (sql, before) in all.iter().zip(before) {
        assert_ne!(pair.both(&numbered(sql, 21)), before, "{sql}");
    }
    assert!(pair.is_prepared(&numbered(of_a_column, 21)));
}

#[test]
fn a_temporary_table_shadows_a_name_for_its_own_session_only() {
    let sql = "SELECT c FROM t WHERE c < {n}";
    let mut pair = prepared_for("CREATE TABLE t AS SELECT 1 AS c", sql);
    let mut neighbour = pair.another();
    pair.run("CREATE TEMP TABLE other ()");
    assert!(pair.warm(sql) && neighbour.warm(sql));
    pair.run("CREATE TEMP TABLE t AS SELECT 0 AS c");
    assert!(!pair.warm(sql));
    assert_eq!(pair.reason_for(&numbered(sql, 9)), Some(Reason::TemporaryTable));
    assert!(neighbour.is_prepared(&numbered(sql, 9)));
}

#[test]
fn eight_writers_store_no_wrong_row_during_60_migrations() {
    const MIGRATIONS: usize = 60;
    let pair = Pair::eager(Literals::All);
    let connect = || Client::relayed(SERVER.port, &pair.databases[1], &pair.group, &pair.rewriter);
    let mut migrators = [connect(), Client::connect(SERVER.port, &pair.databases[1])];
    // A row is wrong if it was stored in the text column but read as an integer first.
    migrators[1].run("CREATE TABLE t (c int, was_text bool DEFAULT false)");
    let (round, is_done) = (AtomicUsize::new(0), AtomicBool::new(false));
    let write = |mut client: Client, is_in_block: bool| {
        while !is_done.load(Ordering::Relaxed) {
            // Each round has a new statement, since the relay is slow to retry one that has failed.
            let round = round.load(Ordering::Relaxed);
            let insert = &format!("INSERT INTO t AS round_{round} VALUES ('007')");
            let steps: &[&str] = if is_in_block { &["BEGIN", insert, "COMMIT"] } else { &[insert] };
            steps.iter().for_each(|sql| drop(client.run(sql)));
        }
    };
    let (mut wrong, mut raced) = (0, 0);
    std::thread::scope(|scope| {
        for number in 0..8 {
            let client = connect();
            scope.spawn(move || write(client, number % 2 == 0));
        }
        for step in 0..MIGRATIONS {
            round.store(step, Ordering::Relaxed);
            let before = pair.group.stats();
            let migrator = &mut migrators[step % 2];
            let is_prepared = (0..30_000).any(|_| {
                std::thread::sleep(std::time::Duration::from_millis(1));
                pair.group.stats().prepared_runs() > before.prepared_runs() + 40
            });
            if !is_prepared {
                break;
            }
            migrator.run("ALTER TABLE t ALTER c TYPE text, ALTER was_text SET DEFAULT true");

            migrator.run("BEGIN; LOCK t");
            wrong += usize::from(
                migrator.value("SELECT count(*) FROM t WHERE was_text AND c <> '007'") != "0",
            );
            migrator.run("TRUNCATE t; ALTER TABLE t ALTER c TYPE int USING 0, ALTER was_text SET DEFAULT false; COMMIT");
            raced += usize::from(pair.group.stats().fallbacks() > before.fallbacks());
        }
        is_done.store(true, Ordering::Relaxed);
    });
    assert_eq!(wrong, 0);
    assert!(raced > MIGRATIONS / 2, "only {raced} migrations met a prepared statement");
}
