//! Random queries, settings, savepoints and DDL, interleaved over several connections.

use proptest::prelude::*;

use super::unnamed::batch;
use super::*;
use crate::support::seeded;

const QUERIES: &[&str] = &[
    "INSERT INTO t (id, c) VALUES ({n}, '2024-01-0{n} 12:34:56') RETURNING c::text",
    "SELECT * FROM t WHERE id = {n} ORDER BY c",
    "SELECT id FROM t WHERE c = '2024-01-0{n} 12:34:56' ORDER BY id",
    "SELECT '01/02/2024 03:00'::timestamptz::text, count(*) FROM t WHERE id IN ({n}, 2, 1{n})",
    "UPDATE t SET e = 'a' WHERE id = {n}",
    "SELECT count(*) FROM t WHERE e = 'b' AND id < {n}",
    "DELETE FROM t WHERE id = {n}",
    "SELECT public.f({n}), 10 / (id - {n}) FROM users WHERE id = 5",
    // In these a condition guards a cast or a volatile call.
    "SELECT count(*) FROM public.fields WHERE kind IN (0, 0, 0, 0, {n}0) AND value::int > {n}",
    "SELECT count(*) FROM public.fields WHERE kind = {n} % 1 AND value::int > {n}",
    "SELECT id FROM public.fields WHERE id > {n}0 AND nextval('public.calls') > 0 LIMIT 1",
    "SELECT last_value + {n} FROM public.calls",
];
const CHANGES: &[&str] = &[
    "BEGIN",
    "BEGIN",
    "COMMIT",
    "COMMIT",
    "ROLLBACK",
    "SAVEPOINT s",
    "ROLLBACK TO s",
    "RELEASE s",
    "SET search_path = other, public",
    "SET LOCAL search_path = other, public",
    "RESET search_path",
    "SELECT set_config('TimeZone', 'Asia/Tokyo', true)",
    "SET DateStyle = 'ISO, DMY'",
    "RESET ALL",
    "DO $$BEGIN SET search_path = other, public; END$$",
    "DO $$BEGIN EXECUTE 'DEALLOCATE ALL'; END$$",
    "DISCARD ALL",
];
const DDL: &[&str] = &[
    "ALTER TABLE public.t ALTER c TYPE date USING c::date",
    "ALTER TABLE public.t ALTER c TYPE timestamp USING c::timestamp",
    "ALTER TABLE public.t ADD COLUMN IF NOT EXISTS more int DEFAULT 7",
    "ALTER TABLE public.t DROP COLUMN IF EXISTS more",
    "CREATE TABLE IF NOT EXISTS other.t (id int, c text, e text)",
    "DROP TABLE IF EXISTS other.t",
    "ALTER TYPE e RENAME VALUE 'a' TO 'x'; ALTER TYPE e RENAME VALUE 'b' TO 'a'; ALTER TYPE e RENAME VALUE 'x' TO 'b'",
    "CREATE OR REPLACE FUNCTION public.f(int) RETURNS int LANGUAGE sql RETURN -1",
    "DROP FUNCTION IF EXISTS public.f(int)",
    "ANALYZE public.t",
    "DO $$BEGIN ALTER TABLE public.t ALTER c TYPE text; END$$",
];
/// These take no lock that a reader holds, so they can be made while its transaction is open.
const QUIET_DDL: &[&str] = &[
    "CREATE TABLE IF NOT EXISTS other.t (id int, c text, e text)",
    "ALTER TYPE e RENAME VALUE 'a' TO 'x'; ALTER TYPE e RENAME VALUE 'b' TO 'a'; ALTER TYPE e RENAME VALUE 'x' TO 'b'",
    "CREATE OR REPLACE FUNCTION public.f(int) RETURNS int LANGUAGE sql RETURN -2",
    "DROP FUNCTION IF EXISTS public.f(int)",
];

#[derive(Clone, Debug)]
enum Action {
    /// A few runs of one query, as simple queries or as the unnamed statement.
    Query {
        sql: &'static str,
        first_value: usize,
        is_unnamed: bool,
    },
    Change(&'static str),
    Migrate {
        sql: &'static str,
        is_through_relay: bool,
    },
    MigrateQuietly(&'static str),
}

fn action() -> impl Strategy<Value = Action> {
    use proptest::sample::select;
    prop_oneof![
        12 => (select(QUERIES), 0..9_usize, any::<bool>()).prop_map(|(sql, first_value, is_unnamed)| Action::Query { sql, first_value, is_unnamed }),
        1 => select(QUIET_DDL).prop_map(Action::MigrateQuietly),
        5 => select(CHANGES).prop_map(Action::Change),
        1 => (select(DDL), any::<bool>()).prop_map(|(sql, is_through_relay)| Action::Migrate { sql, is_through_relay }),
    ]
}

proptest! {
    #![proptest_config(ProptestConfig { max_shrink_iters: 0, ..seeded(5) })]

    #[test]
    fn every_reply_is_what_a_direct_connection_gets(script in prop::collection::vec((0..3_usize, action()), 500)) {
        let first = Pair::new();
        first.behind_its_back(
            "CREATE SCHEMA other; CREATE TYPE e AS ENUM ('a', 'b'); CREATE TABLE t (id int, c date, e e);
             CREATE FUNCTION f(numeric) RETURNS int STABLE LANGUAGE sql RETURN $1::int;
             CREATE SEQUENCE calls; CREATE TABLE fields AS SELECT id, id % 2 AS kind,
                 CASE id % 2 WHEN 0 THEN id::text ELSE 'word' END AS value FROM generate_series(1, 200) id;
             ANALYZE fields",
        );
        let mut pairs = [first.another(), first.another(), first];
        for (index, action) in script {
            match action {
                Action::Query { sql, first_value, is_unnamed } => {
                    // One thread plays all the clients, so none may have to wait for another's
                    // rows.
                    if !sql.starts_with("SELECT") {
                        end_transactions(&mut pairs, Some(index));
                    }
                    for n in first_value..first_value + 3 {
                        let sql = numbered(sql, 1 + n % 9);
                        pairs[index].exchange(&if is_unnamed { batch(&sql, &[]) } else { query(&sql) });
                    }
                }
                Action::Change(sql) => drop(pairs[index].both(sql)),
                Action::Migrate { sql, is_through_relay: true } => {
                    end_transactions(&mut pairs, Some(index));
                    pairs[index].both(sql);
                    // Inside a transaction, the session's own queries are the first to meet it.
                    for sql in QUERIES {
                        pairs[index].both(&numbered(sql, 1));
                    }
                    pairs[index].both("COMMIT");
                }
                Action::MigrateQuietly(sql) => pairs[index].behind_its_back(sql),
                Action::Migrate { sql, is_through_relay: false } => {
                    end_transactions(&mut pairs, None);
                    pairs[index].behind_its_back(sql);
                }
            }
        }
        let stats = pairs[0].group.stats();
        prop_assert!(stats.prepared_runs() > 100 && stats.fallbacks() > 0, "{stats:?}");
    }
}

fn end_transactions(pairs: &mut [Pair], except: Option<usize>) {
    for (_, pair) in pairs.iter_mut().enumerate().filter(|(index, _)| Some(*index) != except) {
        if pair.relayed.embedded.as_ref().unwrap().relay.transaction_status()
            != TransactionStatus::Idle
        {
            pair.both("COMMIT");
        }
    }
}
