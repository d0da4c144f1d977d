//! Enums, lists and NULLs share a few statements, with the same results.

use super::*;

/// Runs a query for each number. Returns the share that ran prepared, and the statements it took.
fn share(pair: &mut Pair, runs: usize, sql: impl Fn(usize) -> String) -> (f64, u64) {
    let before = pair.group.stats();
    (0..runs).for_each(|n| pair.run(&sql(n)));
    let after = pair.group.stats();
    (
        (after.prepared_runs() - before.prepared_runs()) as f64 / runs as f64,
        after.prepares() - before.prepares(),
    )
}

fn list(length: usize, item: impl Fn(usize) -> String) -> String {
    Vec::from_iter((0..length).map(item)).join(", ")
}

#[test]
fn strings_for_enums_extension_types_and_functions_are_bound() {
    let mut pair = Pair::new();
    pair.run("CREATE EXTENSION citext; CREATE EXTENSION ltree; CREATE TABLE t (c citext, l ltree); INSERT INTO t VALUES ('A7', 'a.b7')");
    pair.run(
        "CREATE TYPE e AS ENUM ('e0', 'e1', 'e2', 'e3', 'e4'); ALTER TABLE t ADD e e; ANALYZE t",
    );
    for sql in [
        "UPDATE t SET e = 'e{m}' RETURNING e",
        "SELECT * FROM t WHERE e = 'e{m}'::e",
        "SELECT * FROM t WHERE e = ANY ('{e{m},e1}'::e[])",
        "SELECT * FROM t WHERE c = 'a{n}' OR l <@ 'a.b{n}'::ltree",
        "SELECT greet('n{n}') FROM t",
        "SELECT concat(c, 'a{n}'), format('%s %L', c, 'b{n}'), json_build_object('k{n}', c, 'v', 'w{n}') FROM t",
    ] {
        let (prepared, _) =
            share(&mut pair, 60, |n| numbered(sql, n).replace("{m}", &(n % 5).to_string()));
        assert!(prepared > 0.8, "{prepared} of {sql}");
    }
    assert!(has_error(&pair.both("UPDATE t SET e = 'nosuch' RETURNING e")));
}

#[test]
fn a_string_that_must_stay_inline_is_prepared_if_it_has_few_values() {
    for sql in [
        "UPDATE kinds SET iv_day = '{m}' WHERE id = {n} RETURNING iv_day",
        "UPDATE kinds SET dom_code = 'a{m}' WHERE id = {n} RETURNING dom_code",
        "SELECT 'abc{m}'::code3 FROM users WHERE id = {n}",
        "SELECT glue('a{m}', name) FROM users WHERE id = {n}",
    ] {
        let mut pair = Pair::new();
        pair.run("ALTER TABLE kinds DROP pr, DROP sp");
        let (few, _) =
            share(&mut pair, 120, |n| numbered(sql, n % 7).replace("{m}", &(n % 5).to_string()));
        assert!(few > 0.7, "{few} of {sql}: {:?}", pair.group.stats());
        share(&mut pair, 30, |n| numbered(sql, 1).replace("{m}", &n.to_string()));
        assert_eq!(
            pair.reason_for(&numbered(sql, 1).replace("{m}", "77")),
            Some(Reason::InexactType)
        );
    }
}

#[test]
fn lists_of_any_length_share_a_few_statements() {
    for (sql, item) in [
        ("SELECT id FROM users WHERE id IN ({}) ORDER BY id", "{n}"),
        ("SELECT id FROM users WHERE age NOT IN ({}) ORDER BY id", "-{n}"),
        ("SELECT id FROM kinds WHERE f4 IN ({}) ORDER BY id", "0.{n}"),
        ("SELECT id FROM users WHERE born IN ({}) ORDER BY id", "'{n}994-03-01'::date"),
        ("SELECT id FROM users WHERE born IN ({}) ORDER BY id", "'{n}994-03-01'::date::DATE"),
        ("SELECT id FROM users WHERE name = ANY (ARRAY[{}]) ORDER BY id", "'ann{n}'"),
        ("SELECT id FROM users WHERE id <> ALL (ARRAY[{}]::int8[]) ORDER BY id", "'{n}'"),
    ] {
        let mut pair = Pair::new();
        pair.run("ANALYZE users, kinds");
        let item = |n: usize, index: usize| numbered(item, 1 + (n + index) % 9);
        let (prepared, statements) = share(&mut pair, 240, |n| {
            sql.replace("{}", &list(1 + n * 7 % 30, |index| item(n, index)))
        });
        assert!(prepared > 0.8 && statements <= 6, "{prepared} of {sql} in {statements}");
    }
}

#[test]
fn small_and_large_integers_in_a_list_share_a_statement() {
    let mut pair = Pair::new();
    let item = |n: usize, index: usize| (index + (n >> index & 1) * n * 3_000_000_000).to_string();
    let sql = |n| format!("SELECT {n}, id FROM users WHERE id IN ({})", list(8, |at| item(n, at)));
    let (prepared, statements) = share(&mut pair, 30, |n| sql(n + 1));
    assert!(prepared > 0.6 && statements == 1, "{prepared} in {statements}");
}

#[test]
fn a_list_that_never_changes_stays_inline() {
    let mut pair = Pair::new();
    assert!(pair.warm("SELECT * FROM users WHERE id = {n} AND age IN (25, 30, 41)"));
    assert_eq!(pair.statements_like("%id = $1 AND age IN (25, 30, 41)"), 1);
}

#[test]
fn a_position_after_a_padded_list_maps_back() {
    let sql = "SELECT 'é' FROM users WHERE id IN ({n}, {n}, {n}) AND EXISTS (SELECT FROM edges)";
    let mut pair = Pair::new();
    assert!(pair.warm(sql));
    assert!(has_error(&pair.both(&numbered(sql, 1).replace("(1,", "('x',"))));
    pair.behind_its_back("DROP TABLE edges");
    assert!(pair.both(&numbered(sql, 12345))[0].contains("|P"));
}

#[test]
fn nulls_booleans_signs_and_sizes_of_numbers_do_not_multiply_statements() {
    let mut pair = Pair::new();
    pair.run("CREATE TABLE t (a int8, b numeric, c text, d date, e bool, f text, g float4)");
    let values =
        |n: usize| {
            let some = [
                format!("{}", n as i64 - 99),
                format!("{n}{}", [".5", "", "0000000000"][n % 3]),
                format!("'c{n}'"),
                format!("'2024-01-{}'::date", 1 + n % 28),
                (n % 11 < 5).to_string(),
                n.to_string(),
                format!("{n}.1"),
            ];
            Vec::from_iter(some.into_iter().enumerate().map(|(bit, value)| {
                if (n * 37) >> bit & 1 == 1 { "NULL".to_owned() } else { value }
            }))
        };
    let (prepared, statements) =
        share(&mut pair, 300, |n| format!("INSERT INTO t VALUES ({})", values(n).join(", ")));
    assert!(prepared > 0.9 && statements <= 3, "{prepared} in {statements}");
    pair.run("TABLE t");
    pair.run("TRUNCATE t; INSERT INTO t DEFAULT VALUES; ANALYZE t");
    let assignments = |n| {
        Vec::from_iter(
            "abcdefg".chars().zip(values(n)).map(|(name, value)| format!("{name} = {value}")),
        )
        .join(", ")
    };
    let (prepared, statements) =
        share(&mut pair, 300, |n| format!("UPDATE t SET {} RETURNING *", assignments(n)));
    assert!(prepared > 0.9 && statements <= 3, "{prepared} in {statements}");
}

#[test]
fn a_new_number_of_rows_does_not_warm_up_from_nothing() {
    let mut pair = Pair::new();
    let insert = |rows: usize, n: usize| {
        format!("INSERT INTO edges VALUES {}", list(rows, |row| format!("({n}, {row})")))
    };
    (0..10).for_each(|n| pair.run(&insert(1, n)));
    for rows in 2..20 {
        let runs = [0, 1, 2].map(|n| pair.is_prepared(&insert(rows, n)));
        assert!(runs[2] || rows == 2, "{rows} rows");
    }
    pair.run("TABLE edges");
}
