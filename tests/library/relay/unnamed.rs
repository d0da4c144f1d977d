//! A client's unnamed statement runs as a prepared one, whatever the client does with it.

use super::*;
use crate::support::client::{SYNC, message};

const FLUSH: &[u8] = b"H\0\0\0\x04";
pub(super) const DESCRIBE_STATEMENT: &[u8] = b"D\0\0\0\x06S\0";
pub(super) const DESCRIBE_PORTAL: &[u8] = b"D\0\0\0\x06P\0";

pub(super) fn parse(sql: &str, types: &[u32]) -> Vec<u8> {
    let oids = Vec::from_iter(types.iter().flat_map(|oid| oid.to_be_bytes()));
    message(b'P', &[b"\0", sql.as_bytes(), b"\0", &(types.len() as u16).to_be_bytes(), &oids])
}

pub(super) fn bind_with(formats: &[u8], values: &[Option<Vec<u8>>], results: &[u8]) -> Vec<u8> {
    let codes = |codes: &[u8]| {
        Vec::from_iter(
            [0, codes.len() as u8].into_iter().chain(codes.iter().flat_map(|&code| [0, code])),
        )
    };
    let value = |value: &Option<Vec<u8>>| match value {
        Some(bytes) => [&(bytes.len() as u32).to_be_bytes(), &bytes[..]].concat(),
        None => vec![0xFF; 4],
    };
    let encoded = Vec::from_iter(values.iter().flat_map(value));
    message(
        b'B',
        &[
            b"\0\0",
            &codes(formats),
            &(values.len() as u16).to_be_bytes(),
            &encoded,
            &codes(results),
        ],
    )
}

pub(super) fn bind(values: &[&str]) -> Vec<u8> {
    bind_with(&[], &Vec::from_iter(values.iter().map(|value| Some(value.as_bytes().to_vec()))), &[])
}

pub(super) fn execute(most_rows: u32) -> Vec<u8> {
    message(b'E', &[b"\0", &most_rows.to_be_bytes()])
}

/// What libpq's `PQexecParams` sends.
pub(super) fn batch(sql: &str, values: &[&str]) -> Vec<u8> {
    [&parse(sql, &[]), &bind(values), DESCRIBE_PORTAL, &execute(0), SYNC].concat()
}

#[track_caller]
fn warm(pair: &mut Pair, messages: impl Fn(usize) -> Vec<u8>) -> bool {
    (1..20).for_each(|n| drop(pair.exchange(&messages(n))));
    pair.runs_prepared(&messages(20))
}

#[test]
fn a_binary_value_that_does_not_fit_its_column_fails_at_once() {
    let numeric = |first: u8| vec![0, 1, 0, 1, 0, 0, 0, 0, 0, first];
    let types = [
        (20, 999_999_i64.to_be_bytes().to_vec(), 1_000_000_i64.to_be_bytes().to_vec()),
        (701, (-0.5_f64).to_be_bytes().to_vec(), (-1e6_f64).to_be_bytes().to_vec()),
        (1700, numeric(98), numeric(100)),
    ];
    let mut pair = Pair::new();
    pair.run("CREATE TABLE t (id int, price numeric(8, 2))");
    for (oid, fits, too_much) in types {
        let update = |value: &Vec<u8>| {
            let bind = bind_with(&[1], &[Some(value.clone())], &[]);
            [&parse("UPDATE t SET price = $1", &[oid]), &bind, &execute(0), SYNC].concat()
        };
        assert!(warm(&mut pair, |_| update(&fits)), "{oid}");
        assert!(has_error(&pair.exchange(&update(&too_much))), "{oid}");
    }
}

#[test]
fn text_may_be_joined_and_arrays_built_from_the_clients_parameters() {
    let mut pair = Pair::new();
    for sql in [
        "SELECT id FROM users WHERE name LIKE '%' || $1::varchar || '%'",
        "SELECT id FROM users WHERE name LIKE $1 || '%'",
        "SELECT id FROM users WHERE name LIKE concat('%', $1::text)",
        "SELECT id FROM users WHERE id = ANY (ARRAY[$1]::int8[])",
    ] {
        assert!(warm(&mut pair, |n| batch(sql, &[&n.to_string()])), "{sql}");
    }
}

#[test]
fn formats_and_descriptions_are_the_clients_own() {
    let sql =
        "SELECT id, name, born FROM users WHERE id <= $1 AND age < {n}0 AND name <> $2 ORDER BY id";
    let describes: [(&[u8], &[u8]); 4] = [
        (b"", b""),
        (b"", DESCRIBE_PORTAL),
        (DESCRIBE_STATEMENT, DESCRIBE_PORTAL),
        (b"", DESCRIBE_STATEMENT),
    ];
    for open in ["SELECT", "BEGIN"] {
        let mut pair = Pair::new();
        pair.run("SET plan_cache_mode = force_generic_plan");
        pair.run(open);
        for (before, after) in describes {
            for results in [&[][..], &[1], &[1, 0, 1]] {
                assert!(warm(&mut pair, |n| {
                    let values = [
                        Some((n as i64).to_be_bytes().to_vec()),
                        (n % 7 > 0).then(|| b"bob".to_vec()),
                    ];
                    [
                        &parse(&numbered(sql, n), &[20]),
                        before,
                        &bind_with(&[1, 0], &values, results),
                        after,
                        &execute(0),
                        SYNC,
                    ]
                    .concat()
                }));
            }
        }
        assert_eq!(pair.group.stats().prepares(), 1);
    }
}

#[test]
fn the_unnamed_statement_and_portal_are_left_as_the_client_expects() {
    let sql = "SELECT id FROM users WHERE id < $1 AND age < {n}0 ORDER BY id";
    let again = [&bind(&["4"]), DESCRIBE_PORTAL, &execute(0), SYNC].concat();
    let looks: [&[u8]; 5] = [
        &again,
        &[DESCRIBE_STATEMENT, SYNC].concat(),
        &[DESCRIBE_PORTAL, SYNC].concat(),
        &[&execute(1), SYNC].concat(),
        &[b"C\0\0\0\x06S\0", &again[..]].concat(),
    ];
    for open in ["SELECT", "BEGIN"] {
        let mut pair = Pair::new();
        for round in 0..4 {
            for look in looks {
                for first in [
                    batch(&numbered(sql, round), &["9"]),
                    [&parse(&numbered(sql, round + 9), &[]), &bind(&["9"]), &execute(2), SYNC]
                        .concat(),
                    query(&numbered("SELECT id FROM users WHERE id = {n}", round)),
                ] {
                    pair.run(open);
                    pair.exchange(&first);
                    pair.exchange(look);
                    pair.exchange(look);
                    pair.both("ROLLBACK");
                }
            }
        }
        assert!(pair.group.stats().prepared_runs() > 20, "{:?}", pair.group.stats());
    }
}

#[test]
fn errors_are_the_clients_own_and_skip_to_the_sync() {
    let sql = "INSERT INTO users (id, name, email) VALUES ($1, $2, 'a''{n}\n') RETURNING id";
    for open in ["SELECT", "BEGIN"] {
        let failures = [
            batch(&numbered(sql, 0), &["1", "it's, $3 = 'x'\n"]),
            batch(&numbered(sql, 0), &["one", "a"]),
            batch(&numbered(sql, 0), &["77"]),
            [
                &parse(&numbered(sql, 0), &[]),
                &bind_with(&[1], &[Some(vec![1]), None], &[]),
                &execute(0),
                SYNC,
            ]
            .concat(),
            [
                &parse(&numbered(sql, 0), &[]),
                &bind_with(&[], &[Some(b"78".to_vec()), Some(vec![b'a'])], &[0, 0]),
                &execute(0),
                SYNC,
            ]
            .concat(),
            batch(
                "SELECT 1 / (id - 3) FROM users WHERE id IN ($1, $2, $3) AND age < $4",
                &["1", "3", "3", "99"],
            ),
            batch("SELECT 1 / (id - 3) FROM users", &[]),
        ];
        for failure in failures {
            let mut pair = Pair::new();
            pair.run("SET log_parameter_max_length_on_error = -1");
            pair.run(open);
            assert!(warm(&mut pair, |n| batch(&numbered(sql, n), &[&format!("{n}0"), "a"])));
            assert!(warm(&mut pair, |_| batch(
                "SELECT 1 / (id - 3) FROM users WHERE id IN ($1, $2, $3, $4) AND age < $5",
                &["1", "1", "2", "2", "99"]
            )));
            assert!(warm(&mut pair, |n| batch(
                &numbered("SELECT 1 / (id - {n}07) FROM users", n),
                &[]
            )));
            assert!(has_error(&pair.exchange(&failure)));
            pair.exchange(&[DESCRIBE_STATEMENT, SYNC].concat());
        }
    }
}

#[test]
fn a_migration_changes_the_types_of_the_clients_own_parameters() {
    let insert = |n| {
        [
            &parse("INSERT INTO t VALUES ($1) RETURNING c::text", &[]),
            DESCRIBE_STATEMENT,
            &bind(&[&format!("2024-01-{n} 12:34")]),
            &execute(0),
            SYNC,
        ]
        .concat()
    };
    let mut pair = Pair::new();
    pair.run("CREATE TABLE t (c date)");
    assert!(warm(&mut pair, insert));
    pair.behind_its_back("ALTER TABLE t ALTER c TYPE timestamp");
    assert!(warm(&mut pair, insert));
}

#[test]
fn lists_of_the_clients_parameters_share_a_few_statements() {
    let mut pair = Pair::new();
    pair.run("ANALYZE users");
    for n in 0..200 {
        let length = 1 + n * 7 % 30;
        let params = Vec::from_iter((2..=length + 1).map(|number| format!("${number}"))).join(", ");
        let sql = format!(
            "SELECT id FROM users WHERE age > $1 AND id IN ({params}) AND name <> ${} ORDER BY id",
            length + 2
        );
        let values =
            Vec::from_iter((0..length + 2).map(|index| ((n + index * 3) % 40).to_string()));
        let values = Vec::from_iter(values.iter().map(String::as_str));
        pair.exchange(
            &[&parse(&sql, &[]), DESCRIBE_STATEMENT, &bind(&values), &execute(0), SYNC].concat(),
        );
    }
    let stats = pair.group.stats();
    assert!(stats.prepared_runs() > 170 && stats.prepares() == 6, "{stats:?}");
}

#[test]
fn a_parameter_that_the_planner_would_fold_keeps_its_statement_simple() {
    let mut pair = Pair::new();
    for sql in [
        "SELECT coalesce($1, name) FROM users",
        "SELECT id FROM users WHERE $1 = 'a' OR 1 / (id - id) = 1",
    ] {
        assert!(!warm(&mut pair, |_| batch(sql, &["a"])));
    }
}

#[test]
fn a_risky_parameter_of_the_clients_is_pinned() {
    let mut pair = Pair::new();
    pair.run("CREATE TABLE jobs AS SELECT n AS id, (enum_range(NULL::mood))[1 + n % 3] AS state FROM generate_series(1, 30000) n");
    pair.run("ALTER TABLE jobs ADD PRIMARY KEY (id); ANALYZE jobs");
    let sql = "SELECT id FROM jobs WHERE state = $1 AND id > $2 ORDER BY id LIMIT $3";
    for n in 0..60 {
        let values = [["ok", "sad"][n % 2], &n.to_string(), "3"];
        let messages =
            [&parse(sql, &[]), DESCRIBE_STATEMENT, &bind(&values), &execute(0), SYNC].concat();
        assert!(pair.runs_prepared(&messages) || n < 30);
    }
    assert_eq!(pair.statements_like("%state =  'sad'  AND id > $2 ORDER BY id LIMIT  '3' "), 1);
}

#[test]
fn a_begin_in_the_same_write_does_not_keep_the_query_simple() {
    let sql = "UPDATE users SET age = $1 WHERE id = 1 RETURNING age";
    for begin in ["BEGIN", "BEGIN ISOLATION LEVEL nonsense"] {
        let mut pair = Pair::new();
        assert!(warm(&mut pair, |n| batch(sql, &[&n.to_string()])));
        let before = pair.group.stats().prepared_runs();
        pair.exchange(&[parse(begin, &[]), bind(&[]), execute(0), batch(sql, &["7"])].concat());
        pair.both("ROLLBACK");
        let [direct, relayed] = [&mut pair.direct, &mut pair.relayed].map(|client| {
            client.send(&[query(begin), batch(sql, &["8"])].concat());
            [transcript(client), transcript(client)]
        });
        assert_eq!(relayed, direct);
        pair.both("ROLLBACK");
        pair.run("SELECT age FROM users WHERE id = 1");
        assert_eq!(
            pair.group.stats().prepared_runs() - before,
            if begin == "BEGIN" { 2 } else { 1 }
        );
    }
}

#[test]
fn a_flush_gets_its_replies_at_once() {
    let sql = "SELECT id FROM users WHERE id = $1";
    let mut pair = Pair::new();
    assert!(warm(&mut pair, |_| batch(sql, &["1"])));
    pair.relayed.send(&[&parse(sql, &[]), &bind(&["1"]), FLUSH].concat());
    assert_eq!([(); 2].map(|()| pair.relayed.message().unwrap().0), *b"12");
    pair.relayed.send(&[&execute(0), SYNC].concat());
    assert_eq!(pair.relayed.reply().rows.len(), 1);
}
