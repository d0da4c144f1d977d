//! A real server is the judge: each rewrite must behave as its original does, under custom and
//! generic plans.

use std::cell::{Cell, RefCell};

use pg_parameterize::{Dialect, Parameterized, Parser, Rewriter, Scratch, parameterize};
use proptest::prelude::*;

use crate::support::client::{Client, Reply};
use crate::support::server::SERVER;
use crate::support::{cases, generate, seeded};

fn trial(
    client: &mut Client,
    plan: &str,
    ordered: bool,
    run: impl FnOnce(&mut Client) -> Reply,
) -> Result<String, String> {
    client.run(&format!("BEGIN; SET LOCAL plan_cache_mode = {plan}"));
    let mut reply = run(client);
    let stored = ["users", "orders", "kinds", "subs", "log", "notes"]
        .map(|table| format!("SELECT t::text FROM {table} t"));
    let stored = client.query(&format!("{} ORDER BY 1", stored.join(" UNION ALL "))).rows;
    client.run("ROLLBACK");
    if !ordered {
        reply.rows.sort();
    }
    reply.error.map_or(
        Ok(format!("{:?}", (reply.columns, reply.rows, reply.tags, stored))),
        |[code, ..]| Err(code),
    )
}

fn assert_same(client: &mut Client, statement: &Parameterized<'_>) {
    let (sql, ordered) = (statement.original(), statement.original().contains("ORDER BY"));
    let expected = trial(client, "auto", ordered, |client| client.query(sql));
    for plan in ["force_custom_plan", "force_generic_plan"]
        .into_iter()
        .filter(|_| statement.skipped().is_none())
    {
        let found = trial(client, plan, ordered, |client| client.prepared(statement));
        assert_eq!(found, expected, "{plan}\n{sql}\n{}", statement.sql());
    }
}

#[test]
fn the_cases_behave_the_same() {
    let mut client = SERVER.client();
    let known = Parser::new().dialect(Dialect::default().server_version(SERVER.version));
    // The residual cases need the catalog. The relay's tests cover them.
    for case in cases()
        .iter()
        .filter(|case| case.min_version <= SERVER.version && !case.kind.starts_with("residual-"))
    {
        for statement in [parameterize(&case.sql), known.parameterize(&case.sql)] {
            match statement {
                Ok(statement) => {
                    assert!(statement.params().len() >= case.min_params, "{}", statement.sql());
                    assert_same(&mut client, &statement);
                }
                Err(error) => {
                    assert_eq!(client.query(&case.sql).error.unwrap()[1], error.message())
                }
            }
        }
    }
}

#[test]
fn generated_statements_behave_the_same() {
    let (client, succeeded) = (RefCell::new(SERVER.client()), Cell::new(0));
    let count = std::env::var("PROPTEST_CASES").map_or(600, |count| count.parse().unwrap());
    proptest!(seeded(count), |(sql in generate::statement())| {
        let (client, statement) = (&mut *client.borrow_mut(), parameterize(&sql).unwrap());
        client.run("BEGIN");
        let fails = client.query(&sql).error.is_some();
        // Which of two errors comes first may differ.
        prop_assert!(!fails || { client.run("ROLLBACK; BEGIN; SET LOCAL plan_cache_mode = force_generic_plan"); client.prepared(&statement).error.is_some() }, "{}", statement.sql());
        client.run("ROLLBACK");
        if !fails {
            assert_same(client, &statement);
            succeeded.set(succeeded.get() + u32::from(!statement.params().is_empty()));
        }
    });
    assert!(succeeded.get() > count / 2, "only {} statements ran with parameters", succeeded.get());
}

#[test]
fn strings_follow_standard_conforming_strings() {
    let mut client = SERVER.client();
    client.run("SET standard_conforming_strings = off");
    let parser = Parser::new().dialect(Dialect::default().standard_conforming_strings(false));
    let statement = parser.parameterize(r"SELECT 'a\', 1 --', 'plain', E'\t', 2").unwrap();
    assert_eq!(statement.sql(), r"SELECT 'a\', 1 --', $1, $2, $3");
    assert_same(&mut client, &statement);
}

#[test]
fn the_most_parameters_that_the_protocol_carries_work() {
    let sql = format!("SELECT count(*) FROM users WHERE id IN (1{})", ", 2".repeat(65_534));
    assert_eq!(
        SERVER.client().prepared(&parameterize(&sql).unwrap()).rows,
        [[Some("2".to_owned())]]
    );
}

#[test]
fn a_steady_literal_keeps_its_partial_index_under_a_generic_plan() {
    let mut client = SERVER.client();
    client.run("CREATE TABLE jobs AS SELECT g AS id, CASE WHEN g > 19990 THEN 'new' ELSE 'done' END AS state FROM generate_series(1, 20000) g");
    client.run(
        "ALTER TABLE jobs ADD PRIMARY KEY (id); CREATE INDEX jobs_new ON jobs (id) WHERE state = 'new'; ANALYZE jobs",
    );
    client.run("SET plan_cache_mode = force_generic_plan");
    let mut plan = |statement: &Parameterized<'_>| {
        let values = Vec::from_iter(statement.params().map(|param| format!("'{}'", param.value())))
            .join(", ");
        client.run(&format!("DEALLOCATE ALL; PREPARE p AS {}", statement.sql()));
        format!("{:?}", client.run(&format!("EXPLAIN EXECUTE p({values})")).rows)
    };
    let (rewriter, mut scratch) = (Rewriter::default(), Scratch::default());
    for id in 0..20 {
        let sql =
            format!("SELECT * FROM jobs WHERE state = 'new' AND id <> {id} ORDER BY id LIMIT 1");
        let statement = rewriter.rewrite(&sql, Dialect::default(), &mut scratch).unwrap();
        if id > 3 {
            assert!(plan(&statement).contains("jobs_new"));
            assert!(!plan(&parameterize(&sql).unwrap()).contains("jobs_new"));
        }
    }
}

#[test]
fn the_table_of_built_ins_is_safe_on_this_server() {
    let ours = include_str!("../../src/param/builtins.txt");
    let rows = SERVER.client().run(include_str!("../../scripts/builtins.sql")).rows;
    let theirs = Vec::from_iter(rows.into_iter().flatten().flatten());
    if SERVER.version == 18 {
        assert_eq!(Vec::from_iter(ours.lines()), theirs);
    }
    // On any version, a listed function that takes "any" or names a type must be marked so.
    for (name, flags) in theirs.iter().filter_map(|line| line.split_once(' ')) {
        let listed = ours
            .lines()
            .map(|line| line.split_once(' ').unwrap_or((line, "")))
            .find(|entry| entry.0 == name);
        assert!(
            listed.is_none_or(|(_, listed)| flags
                .matches(['a', 't'])
                .all(|flag| listed.contains(flag))),
            "{name}"
        );
    }
}
