//! `ColumnUse::Equals` promises that a statement can run on a shard that holds only the rows with
//! those values. A real server judges that promise.

use std::cell::{Cell, RefCell};
use std::collections::{BTreeMap, BTreeSet};

use pg_parameterize::ast::Constant;
use pg_parameterize::{ColumnUse, KeyValue, parameterize, parse};
use proptest::prelude::*;
use proptest::sample::select;
use proptest::test_runner::TestRunner;

use crate::support::client::Client;
use crate::support::seeded;
use crate::support::server::SERVER;

/// The numbers of the parameters whose usage is `Equals`.
fn keys(sql: &str) -> Vec<usize> {
    let summary = parse(sql).unwrap().summary();
    let keys = summary.param_columns().iter().filter(|found| found.usage() == ColumnUse::Equals);
    keys.map(|found| found.param()).collect()
}

#[test]
fn a_condition_that_lets_other_rows_count_is_no_key() {
    for sql in [
        "DELETE FROM t WHERE NOT EXISTS (SELECT FROM u WHERE t.k = $1)",
        "DELETE FROM t WHERE NOT EXISTS (SELECT FROM u WHERE k = $1)",
        "SELECT * FROM t WHERE k = $1 UNION ALL SELECT * FROM t",
        "SELECT * FROM t WHERE k = $1 UNION ALL SELECT * FROM t WHERE k = $2",
        "SELECT FROM t a, public.t b WHERE a.k = $1",
        "SELECT FROM s.t, r.t WHERE s.t.k = $1",
        "SELECT (SELECT count(*) FROM t) FROM t WHERE k = $1",
        "SELECT FROM t, u WHERE k = $1 AND EXISTS (TABLE u)",
        "SELECT FROM (TABLE t LIMIT 1) s WHERE k = $1",
        "SELECT FROM u, (TABLE t LIMIT 1) s WHERE k = $1",
        "SELECT FROM t LEFT JOIN LATERAL (SELECT FROM u WHERE t.k = $1) s ON true",
        "SELECT (SELECT FROM t, u JOIN v ON t.k = $1) FROM w t",
        "SELECT (SELECT FROM (t JOIN u ON true) j WHERE t.k = $1) FROM w t",
        "SELECT (SELECT FROM u t WHERE public.t.k = $1) FROM t",
        "INSERT INTO t SELECT * FROM t WHERE k = $1",
        "UPDATE t SET k = k + 1 WHERE k = $1",
        "UPDATE t SET (a, k) = (SELECT 1, 2) FROM u WHERE k = $1",
        "SELECT FROM t WHERE k = $1; DELETE FROM t",
        "SELECT FROM t WHERE k = $1; DROP TABLE t",
        "SELECT FROM t WHERE k = $1::varchar(2) AND a = $2::int::text AND b = $3::\"char\"",
        "SELECT FROM t WHERE k = ANY (ARRAY[$1::int[]])",
        "SELECT FROM t, u WHERE ROW(u.*, t.k) = ROW($1, $2, $3)",
    ] {
        assert_eq!(keys(sql), [0; 0], "{sql}");
    }
}

#[test]
fn a_condition_on_every_row_of_its_table_is_a_key() {
    for (sql, expected) in [
        ("SELECT FROM t WHERE k = $1 AND EXISTS (SELECT FROM u WHERE u.k = $2)", &[1, 2][..]),
        ("SELECT FROM t WHERE k = $1 UNION SELECT FROM u WHERE k = $2", &[1, 2]),
        ("SELECT FROM t a JOIN t b ON a.k = $1 WHERE b.k = $1 AND b.id = $2", &[1, 1]),
        ("SELECT FROM u, (SELECT FROM t WHERE k = $1::uuid) s", &[1]),
        ("WITH c AS (SELECT FROM t WHERE k IN ($1, $2)) SELECT FROM c, c d", &[1, 2]),
        ("SELECT FROM u LEFT JOIN t USING (id) WHERE k = $1 FOR UPDATE OF u", &[1]),
        ("INSERT INTO u SELECT * FROM t WHERE k = $1", &[1]),
        ("UPDATE u SET k = t.k FROM t WHERE t.k = $1", &[1]),
    ] {
        assert_eq!(keys(sql), expected, "{sql}");
    }
}

#[test]
fn keys_can_be_literals_and_belong_to_one_statement() {
    for (sql, expected) in [
        ("SELECT FROM t WHERE id = 5 AND v = $1", "0 t.id = 5; 0 t.v = $1"),
        (
            "SELECT FROM t WHERE k = 1; BEGIN; DELETE FROM t WHERE k IN ($1, '2'::uuid)",
            "0 t.k = 1; 2 t.k = $1 '2'",
        ),
        (
            "SELECT FROM t a, t b WHERE a.k = 1 AND b.k = 1::int8 AND a.j = 2 AND b.j = 2",
            "0 t.j = 2; 0 t.j = 2",
        ),
        ("SELECT FROM t WHERE a = 1.5::int AND b = 'xyz'::char(1) AND c IN (1, d) OR e = 1", ""),
        ("SELECT FROM t WHERE a = 1.5::int AND b = 'xyz'::char(1) AND c IN (1, d)", ""),
        (
            "INSERT INTO t (a, b, c) VALUES (1, DEFAULT, $1), (2, 3, $2)",
            "0 t.a = 1 2; 0 t.c = $1 $2",
        ),
        ("INSERT INTO t (a, b) VALUES ((f()).*, 1)", ""),
    ] {
        let tree = parse(sql).unwrap();
        let show_value = |value: &KeyValue<'_>| match (value.param(), value.constant()) {
            (Some(number), _) => format!("${number}"),
            (_, Some(Constant::String(text))) => format!("'{text}'"),
            (_, constant) => constant.unwrap().as_i64().unwrap().to_string(),
        };
        let found = tree.keys().into_iter().map(|key| {
            let values = Vec::from_iter(key.values().iter().map(show_value)).join(" ");
            format!(
                "{} {}.{} = {values}",
                key.statement(),
                key.table().unwrap().name(),
                key.column()
            )
        });
        assert_eq!(Vec::from_iter(found).join("; "), expected);
    }
}

/// `t` and `u` have the key `k`. `v` has none, so that a bare `k` beside it means an outer query's.
const FIXTURE: &str = "
    CREATE TABLE t AS SELECT id, id % 3 AS k, id % 2 AS n FROM generate_series(1, 7) id;
    CREATE TABLE u AS SELECT id, (id + 1) % 3 AS k, id % 4 AS n FROM generate_series(3, 8) id;
    CREATE TABLE v AS SELECT id FROM generate_series(2, 5) id";

/// Every statement has an item called `a`. The server refuses some that name `b` or a bare `k`.
fn equality() -> impl Strategy<Value = String> {
    let columns = select(&["a.k", "a.k", "a.k", "b.k", "k"][..]);
    let forms = ["@ = 1", "@ = 1", "2 = @", "@ IN (0, 1)", "@ = ANY (ARRAY[2])", "(@, 1) = (1, 1)"];
    (columns, select(forms.to_vec())).prop_map(|(column, form)| form.replace('@', column))
}

/// Fills `{1}` and `{2}` in one of the forms.
fn fill(
    forms: &'static [&'static str],
    first: impl Strategy<Value = String>,
    second: impl Strategy<Value = String>,
) -> impl Strategy<Value = String> {
    (select(forms), first, second)
        .prop_map(|(form, first, second)| form.replace("{1}", &first).replace("{2}", &second))
}

fn condition() -> impl Strategy<Value = String> {
    const FORMS: &[&str] = &[
        "{1} AND {2}",
        "{1} AND a.id > 2",
        "({1} OR {2})",
        "NOT ({1})",
        "EXISTS (SELECT FROM u b WHERE b.id = a.id AND {1})",
        "NOT EXISTS (SELECT FROM u b WHERE b.id = a.id AND {1})",
        "NOT EXISTS (SELECT FROM v WHERE {1})",
        "a.id NOT IN (SELECT b.id + 1 FROM t b WHERE {1})",
        "{1} AND a.id < (SELECT max(id) FROM t)",
    ];
    equality().prop_recursive(2, 4, 2, |inner| fill(FORMS, inner.clone(), inner))
}

/// A query with the one column `id`.
fn query() -> impl Strategy<Value = String> {
    const FORMS: &[&str] = &[
        "SELECT a.id FROM t a WHERE {1}",
        "SELECT a.id FROM u a WHERE {1}",
        "SELECT a.id FROM t a JOIN v USING (id) WHERE {1}",
        "SELECT a.id FROM t a JOIN u b ON a.n = b.n AND {1} WHERE {2}",
        "SELECT b.id FROM t a JOIN public.t b ON a.n = b.n WHERE {1}",
        "SELECT a.id FROM t a LEFT JOIN u b ON a.id = b.id AND {1}",
        "SELECT b.id FROM t a FULL JOIN u b USING (k) WHERE {1}",
        "SELECT v.id FROM v LEFT JOIN (t a JOIN u b ON {1}) ON v.id = a.id",
        "SELECT a.id FROM t a LEFT JOIN LATERAL (SELECT FROM u b WHERE {1}) s ON true",
        "SELECT a.id FROM (SELECT * FROM t ORDER BY id LIMIT 3) a WHERE {1}",
        "SELECT a.id FROM t a (k, id) WHERE {1}",
        "SELECT (SELECT count(*)::int FROM u b WHERE {1}) AS id FROM t a",
    ];
    fill(FORMS, condition(), condition())
}

fn statement() -> impl Strategy<Value = String> {
    const AROUND_QUERIES: &[&str] = &[
        "{1}",
        "{1} UNION ALL {2}",
        "{1} EXCEPT SELECT id + 1 FROM t",
        "WITH c AS ({1}) SELECT c.id FROM c, c d",
        "INSERT INTO t SELECT id, 0, 9 FROM ({1}) s RETURNING *",
        "MERGE INTO v USING (SELECT DISTINCT id FROM ({1}) q) s ON v.id = s.id \
         WHEN MATCHED THEN DELETE",
    ];
    const AROUND_CONDITIONS: &[&str] = &[
        "DELETE FROM t a WHERE {1} RETURNING a.*",
        "DELETE FROM t a USING u b WHERE a.n = b.n AND {1} RETURNING a.*",
        "UPDATE t a SET n = n + 1 WHERE {1} RETURNING a.*",
        "UPDATE t a SET k = k + 5 WHERE {1} RETURNING a.*",
        "WITH d AS (DELETE FROM t a WHERE {1}) SELECT a.id FROM t a WHERE {2}",
    ];
    prop_oneof![
        2 => fill(AROUND_QUERIES, query(), query()),
        1 => fill(AROUND_CONDITIONS, condition(), condition()),
    ]
}

/// For each table and column with the usage `Equals`, a condition that picks the other rows.
fn foreign_rows(sql: &str) -> Vec<(String, String)> {
    let statement = parameterize(sql).unwrap();
    let values = Vec::from_iter(statement.params().map(|param| param.value()));
    let summary = statement.summary().unwrap();
    let mut keys = BTreeMap::<_, Vec<&str>>::new();
    for found in summary.param_columns().iter().filter(|found| found.usage() == ColumnUse::Equals) {
        let tables = match found.table() {
            Some(table) => vec![table.name()],
            None => tables_that_could_hold_a_bare_key(sql, found.param()),
        };
        for table in tables {
            keys.entry((table, found.column())).or_default().push(values[found.param() - 1]);
        }
    }
    let condition = |((table, column), values): ((&str, &str), Vec<&str>)| {
        (table.to_owned(), format!("{column} NOT IN ({})", values.join(", ")))
    };
    keys.into_iter().map(condition).collect()
}

/// A bare `k` beside several tables is valid in only two of the forms in `query`. The last such
/// form before the parameter is the one that holds it.
fn tables_that_could_hold_a_bare_key(sql: &str, param: usize) -> Vec<&'static str> {
    let start = parameterize(sql).unwrap().params().nth(param - 1).unwrap().span().start;
    let before = &sql[..start];
    let is_merged = before.rfind("USING (k)") > before.rfind("USING (id)");
    if is_merged { vec!["t", "u"] } else { vec!["t"] }
}

/// The statement's rows and tags, and then the rows of the table that `kept` picks.
fn outcome(client: &mut Client, setup: &str, sql: &str, kept: &str) -> Vec<String> {
    client.run(&format!("BEGIN; {setup}"));
    let reply = client.run(sql);
    let mut lines = Vec::from_iter(reply.rows.iter().map(|row| format!("{row:?}")));
    lines.extend(reply.tags);
    let after = client.run(&format!("{kept}; ROLLBACK"));
    lines.extend(after.rows.iter().map(|row| format!("left {row:?}")));
    lines.sort();
    lines
}

/// For each key, a condition that picks the other rows, from the literals of the text itself.
fn rows_foreign_to_literals(sql: &str) -> Vec<(String, String)> {
    let tree = parse(sql).unwrap();
    let conditions = tree.keys().into_iter().filter_map(|key| {
        let values = key.values().iter().map(|value| value.constant().unwrap().as_i64().unwrap());
        let values = Vec::from_iter(values.map(|value| value.to_string())).join(", ");
        Some((key.table()?.name().to_owned(), format!("{} NOT IN ({values})", key.column())))
    });
    conditions.collect()
}

#[test]
fn a_statement_gives_the_same_on_the_shard_that_its_keys_choose() {
    Client::connect(SERVER.port, "postgres").run("CREATE DATABASE shard_keys");
    let client = RefCell::new(Client::connect(SERVER.port, "shard_keys"));
    client.borrow_mut().run(FIXTURE);
    let judged = Cell::new(0);
    let check = |sql: String| {
        let client = &mut *client.borrow_mut();
        let foreign =
            BTreeSet::from_iter([foreign_rows(&sql), rows_foreign_to_literals(&sql)].concat());
        if foreign.is_empty() || client.query(&format!("EXPLAIN {sql}")).error.is_some() {
            return Ok(());
        }
        for (table, is_foreign) in foreign {
            // The shard holds the same as the whole does for those values, and nothing else.
            let own_rows = format!("SELECT * FROM {table} WHERE NOT ({is_foreign})");
            let whole = outcome(client, "", &sql, &own_rows);
            let setup = format!("DELETE FROM {table} WHERE {is_foreign}");
            let shard = outcome(client, &setup, &sql, &format!("TABLE {table}"));
            prop_assert_eq!(shard, whole, "without the rows of {} where {}", table, is_foreign);
            judged.set(judged.get() + 1);
        }
        Ok(())
    };
    TestRunner::new(seeded(2000)).run(&statement(), check).unwrap();
    assert!(judged.get() > 200, "only {} keys were judged", judged.get());
}
