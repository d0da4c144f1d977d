//! The example's rewrites, on two shards and on one table that holds all their rows. Each shard is
//! a schema of one server.

use pg_parameterize::{Error, ErrorKind, Tree, parse};

use crate::support::client::Client;
use crate::support::server::SERVER;

#[allow(dead_code)]
#[path = "../../examples/sharding.rs"]
mod example;

const SHARDS: [&str; 2] = ["shard0", "shard1"];
const ROWS: &str = "INSERT INTO sales (id, tenant, total) VALUES (1, 1, 10), (2, 2, 40), \
    (3, 3, NULL), (4, 4, 25), (5, -1, 70), (6, 3000000000, 5), (7, 5, 55) RETURNING id";

/// The values of each row, joined by spaces.
fn on(client: &mut Client, schema: &str, sql: &str) -> Vec<String> {
    client.run(&format!("SET search_path = {schema}"));
    let line = |row: Vec<Option<String>>| {
        Vec::from_iter(row.into_iter().map(|value| value.unwrap_or("null".into()))).join(" ")
    };
    client.run(sql).rows.into_iter().map(line).collect()
}

fn on_shards(client: &mut Client, sql: &str) -> Vec<Vec<f64>> {
    let rows = SHARDS.map(|shard| on(client, shard, sql)).concat();
    rows.iter().map(|row| row.split(' ').map(|value| value.parse().unwrap()).collect()).collect()
}

fn rewritten(sql: &str, rewrite: impl FnOnce(&mut Tree) -> Result<(), Error>) -> String {
    let mut tree = parse(sql).unwrap();
    rewrite(&mut tree).unwrap();
    tree.deparse().unwrap()
}

fn loaded() -> Client {
    let mut client = SERVER.client();
    for schema in ["whole", "shard0", "shard1"] {
        client.run(&format!(
            "CREATE SCHEMA {schema} CREATE TABLE sales (id bigint DEFAULT -1, tenant bigint, total int)"
        ));
    }
    on(&mut client, "whole", ROWS);
    for (shard, sql) in example::split_insert(ROWS, "tenant", 2).unwrap().unwrap() {
        on(&mut client, SHARDS[shard as usize], &sql);
    }
    client
}

#[test]
fn a_split_insert_puts_each_row_on_its_own_shard() {
    let mut client = loaded();
    for (parity, shard) in SHARDS.iter().enumerate() {
        let own = format!("SELECT * FROM sales WHERE abs(tenant % 2) = {parity} ORDER BY id");
        assert_eq!(
            on(&mut client, shard, "TABLE sales ORDER BY id"),
            on(&mut client, "whole", &own)
        );
    }
    for sql in ["INSERT INTO t (tenant) VALUES (1), (f())", "DELETE FROM t WHERE tenant = 1"] {
        assert_eq!(example::split_insert(sql, "tenant", 2).unwrap(), None);
    }
}

#[test]
fn generated_ids_are_stored() {
    let (mut client, mut ids) = (loaded(), 100..);
    for (sql, expected) in [
        ("INSERT INTO sales (tenant) VALUES (8), (9) RETURNING id, tenant", ["100 8", "101 9"]),
        (
            "INSERT INTO sales (tenant, id) VALUES (8, 50), (9, DEFAULT) RETURNING id, tenant",
            ["50 8", "102 9"],
        ),
        ("INSERT INTO sales VALUES (60, 8), (61, 9) RETURNING id, tenant", ["60 8", "61 9"]),
    ] {
        let sql = rewritten(sql, |tree| example::add_ids(tree, "id", || ids.next().unwrap()));
        assert_eq!(on(&mut client, "whole", &sql), expected);
    }
}

#[test]
fn counts_let_the_shards_averages_be_merged() {
    let mut client = loaded();
    for sql in
        ["SELECT avg(total) FROM sales", "SELECT avg(id) FILTER (WHERE total > 9) FROM sales"]
    {
        let parts = on_shards(&mut client, &rewritten(sql, example::add_counts));
        let sum: f64 = parts.iter().map(|part| part[0] * part[1]).sum();
        let merged = sum / parts.iter().map(|part| part[1]).sum::<f64>();
        let expected: f64 = on(&mut client, "whole", sql)[0].parse().unwrap();
        assert!((merged - expected).abs() < 1e-9, "{merged} against {expected}");
    }
}

#[test]
fn sort_keys_and_a_folded_offset_let_a_page_be_merged() {
    let mut client = loaded();
    let sql = "SELECT id FROM sales WHERE total > 0 ORDER BY -total, id LIMIT 2 OFFSET 1 + 1";
    let for_shards = rewritten(sql, |tree| {
        example::add_sort_keys(tree)?;
        example::fold_offset(tree)
    });
    let mut rows = on_shards(&mut client, &for_shards);
    assert!(rows.iter().all(|row| row.len() == 2));
    rows.sort_by(|a, b| a[1].total_cmp(&b[1]));
    let page = Vec::from_iter(rows[2..4].iter().map(|row| row[0].to_string()));
    assert_eq!(page, on(&mut client, "whole", sql));
}

#[test]
fn two_clients_can_prepare_one_name_on_one_connection() {
    let mut client = loaded();
    let mut run = |prefix: &str, sql: &str| {
        on(&mut client, "whole", &rewritten(sql, |tree| example::rename_prepared(tree, prefix)))
    };
    run("Ann ", "PREPARE p (int) AS SELECT $1 + 1");
    run("bob_", "PREPARE p (int) AS SELECT $1 * 10");
    assert_eq!(run("Ann ", "EXECUTE p(5)"), ["6"]);
    assert_eq!(run("bob_", "EXECUTE p(5); DEALLOCATE p"), ["50"]);
    assert_eq!(run("", "SELECT name FROM pg_prepared_statements"), ["Ann p"]);

    // The server would cut this name short, and it could then clash.
    let too_long = example::rename_prepared(&mut parse("EXECUTE p").unwrap(), &"n".repeat(63));
    assert_eq!(too_long.unwrap_err().kind(), ErrorKind::Edit);
}
