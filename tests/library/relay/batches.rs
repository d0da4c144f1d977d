//! Batches, and statements that are parsed and bound in two steps.

use super::unnamed::{DESCRIBE_PORTAL, batch, bind, execute, parse};
use super::*;
use crate::support::client::{self, SYNC, message};

const UPDATE: &str = "UPDATE users SET age = $1 WHERE id = $2 RETURNING age";

fn member(sql: &str, values: &[&str]) -> Vec<u8> {
    [&parse(sql, &[]), &bind(values), DESCRIBE_PORTAL, &execute(0)].concat()
}

/// Five members, of which the third is never prepared. `odd_one` replaces the one at its index.
fn batch_of(n: usize, odd_one: Option<(usize, Vec<u8>)>) -> Vec<u8> {
    let mut members = [
        member(UPDATE, &[&(20 + n).to_string(), "1"]),
        member("INSERT INTO late VALUES ($1, $2)", &[&n.to_string(), "1"]),
        member("DELETE FROM notes WHERE id = $1", &["0"]),
        member("SELECT * FROM edges WHERE src = $1", &["1"]),
        member(UPDATE, &[&(30 + n).to_string(), "2"]),
    ];
    if let Some((index, other)) = odd_one {
        members[index] = other;
    }
    [&members.concat(), SYNC].concat()
}

fn warmed(open: &str) -> Pair {
    let mut pair = Pair::new();
    pair.run("CREATE RULE quiet AS ON DELETE TO notes DO ALSO NOTHING");
    (0..4).for_each(|n| drop(pair.exchange(&batch_of(n, None))));
    pair.run(open);
    let before = pair.group.stats().prepared_runs();
    pair.exchange(&batch_of(4, None));
    assert_eq!(pair.group.stats().prepared_runs() - before, 4);
    pair
}

fn compare_effects(pair: &mut Pair) {
    pair.exchange(&[&bind(&["44", "3"]), &execute(0), SYNC].concat());
    pair.both("COMMIT");
    pair.run("SELECT id, age FROM users ORDER BY id");
    pair.run("SELECT * FROM late ORDER BY id");
}

#[test]
fn an_error_in_a_batch_comes_in_its_place_and_undoes_as_much() {
    let failures = [
        member(UPDATE, &["old", "1"]),
        member("INSERT INTO late VALUES ($1, $2)", &["1", "1"]),
        // This one fails only at the commit.
        member("INSERT INTO late VALUES ($1, $2)", &["900", "900"]),
    ];
    for open in ["SELECT", "BEGIN"] {
        let mut pair = warmed(open);
        for (n, (index, failure)) in
            (10..).zip((0..5).flat_map(|index| failures.clone().map(|it| (index, it))))
        {
            pair.both(open);
            let reply = pair.exchange(&batch_of(n, Some((index, failure))));
            assert!(has_error(&reply) || open == "BEGIN");
            compare_effects(&mut pair);
        }
    }
}

#[test]
fn a_member_that_is_out_of_date_is_sent_again_and_nothing_runs_twice() {
    for open in ["SELECT", "BEGIN"] {
        for migration in ["ALTER TABLE edges ADD more int", "ALTER TABLE users ADD more int"] {
            let mut pair = warmed("SELECT");
            pair.behind_its_back(migration);
            pair.run(open);
            assert!(!has_error(&pair.exchange(&batch_of(9, None))));
            assert!(pair.group.stats().fallbacks() > 0);
            compare_effects(&mut pair);
        }
    }
}

#[test]
fn the_first_statement_of_a_block_falls_back_with_the_blocks_modes() {
    let begin = "BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY, DEFERRABLE";
    let sql = "SELECT * FROM edges WHERE src = $1";
    let mut pair = warmed("SELECT");
    pair.behind_its_back("ALTER TABLE edges ADD more int");
    pair.run(begin);
    pair.exchange(&batch(sql, &["1"]));
    assert_eq!(pair.group.stats().fallbacks(), 1);
    for mode in ["isolation", "read_only", "deferrable"] {
        pair.run(&format!("SHOW transaction_{mode}"));
    }
}

#[test]
fn a_statement_that_is_parsed_and_then_bound_runs_prepared_and_stays_the_clients_own() {
    let sql = "SELECT * FROM edges WHERE src = $1";
    for (open, is_named) in [("SELECT", false), ("SELECT", true), ("BEGIN", false), ("BEGIN", true)]
    {
        let mut pair = Pair::new();
        pair.run(open);
        for n in 0..12 {
            let name = if is_named { format!("s{n}") } else { String::new() };
            let describe = message(b'D', &[b"S", name.as_bytes(), b"\0"]);
            let bind = message(b'B', &[b"\0", name.as_bytes(), b"\0\0\0\0\x01\0\0\0\x011\0\0"]);
            let run = [&bind, &execute(0), SYNC].concat();
            pair.exchange(&[&client::parse(&name, sql), &describe, SYNC].concat());
            // The client's own statement then fails, since its columns have changed.
            let is_changed = n == 11 && open == "SELECT";
            if is_changed {
                pair.behind_its_back("ALTER TABLE edges ADD more int");
            }
            assert_eq!(pair.runs_prepared(&run), n >= 3 && !is_changed, "run {n}");
            assert!(!pair.runs_prepared(&run));
        }
    }
}
