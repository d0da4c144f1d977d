//! The rewrites that a sharding proxy makes, each as one edit of a statement's tree.
//!
//!     cargo run --example sharding

use std::collections::BTreeMap;

use pg_parameterize::ast::{Node, SelectStmt};
use pg_parameterize::{Error, Expr, KeyValue, Place, Tree, parse};

/// Splits a multi-row INSERT into one for each shard that has rows, by the integer column `key`.
/// It gives `None` if the text does not show every row's key.
pub fn split_insert(
    sql: &str,
    key: &str,
    shards: i64,
) -> Result<Option<BTreeMap<i64, String>>, Error> {
    let whole = parse(sql)?;
    let values = whole.keys().into_iter().find(|found| found.column() == key);
    let shard_of = |value: &KeyValue<'_>| Some(value.constant()?.as_i64()?.rem_euclid(shards));
    let homes =
        values.and_then(|found| found.values().iter().map(shard_of).collect::<Option<Vec<_>>>());
    let Some(homes) = homes.filter(|homes| homes.len() == rows(&whole).len()) else {
        return Ok(None);
    };

    let mut statements = BTreeMap::new();
    for shard in (0..shards).filter(|shard| homes.contains(shard)) {
        let mut tree = parse(sql)?;
        tree.edit(|tree, edits| {
            let foreign = rows(tree).into_iter().zip(&homes).filter(|&(_, &home)| home != shard);
            foreign.for_each(|(row, _)| edits.remove(row));
            Ok(())
        })?;
        statements.insert(shard, tree.deparse()?);
    }
    Ok(Some(statements))
}

/// Gives each row of an INSERT an ID from `generate`, unless it has one of its own. The column is
/// added if it is missing, and otherwise an ID takes the place of DEFAULT. An INSERT with no list
/// of columns, or with no VALUES, is left alone.
pub fn add_ids(
    tree: &mut Tree,
    column: &str,
    mut generate: impl FnMut() -> i64,
) -> Result<(), Error> {
    tree.edit(|tree, edits| {
        let Some(Node::InsertStmt(insert)) = tree.statements().next() else { return Ok(()) };
        if insert.cols().is_empty() || rows(tree).is_empty() {
            return Ok(());
        }
        let position = insert.cols().iter().position(|target| target.name() == Some(column));
        if position.is_none() {
            edits.push(Place::field(insert, "cols"), Expr::column(column));
        }
        for row in rows(tree) {
            match position.map(|position| row.as_list().get(position)) {
                None => edits.push(row, generate()),
                Some(Some(Node::SetToDefault(default))) => edits.replace(default, generate()),
                Some(_) => {}
            }
        }
        Ok(())
    })
}

/// Adds `count(x)` after each `avg(x)` of the select list, so that averages can be weighted.
pub fn add_counts(tree: &mut Tree) -> Result<(), Error> {
    tree.edit(|tree, edits| {
        for target in select(tree).into_iter().flat_map(SelectStmt::target_list) {
            if let Some(average @ Node::FuncCall(_)) = target.children().next()
                && let Some(rest) = tree.deparse_node(average)?.strip_prefix("avg(")
            {
                // The rest holds the argument, and any FILTER.
                edits.insert_after(target, format!("count({rest}"));
            }
        }
        Ok(())
    })
}

/// Adds each sort key that the select list lacks to its end, so that the shards' rows can be merged.
pub fn add_sort_keys(tree: &mut Tree) -> Result<(), Error> {
    tree.edit(|tree, edits| {
        let Some(select) = select(tree) else { return Ok(()) };
        let mut outputs = Vec::from_iter(
            select
                .target_list()
                .iter()
                .filter_map(Node::name)
                .map(|name| Expr::column(name).to_string()),
        );
        for value in select.target_list().iter().flat_map(Node::children) {
            outputs.push(tree.deparse_node(value)?);
        }
        for key in select.sort_clause().iter().filter_map(|key| key.children().next()) {
            // A number is the position of an output.
            let sql = tree.deparse_node(key)?;
            if key.as_constant().is_none() && !outputs.contains(&sql) {
                edits.push(Place::field(select, "target_list"), sql);
            }
        }
        Ok(())
    })
}

/// Turns `LIMIT n OFFSET m` into `LIMIT n + m`, since only the proxy can tell which rows to skip.
pub fn fold_offset(tree: &mut Tree) -> Result<(), Error> {
    tree.edit(|tree, edits| {
        let Some(select) = select(tree) else { return Ok(()) };
        let Some(offset) = select.limit_offset() else { return Ok(()) };
        edits.remove(offset);
        if let Some(count) = select.limit_count() {
            let (n, m) = (tree.deparse_node(count)?, tree.deparse_node(offset)?);
            edits.replace(count, format!("({n})::bigint + ({m})::bigint"));
        }
        Ok(())
    })
}

/// Puts `prefix` before the name in each PREPARE, EXECUTE and DEALLOCATE, so that clients which
/// share a connection to a shard cannot clash.
pub fn rename_prepared(tree: &mut Tree, prefix: &str) -> Result<(), Error> {
    tree.edit(|tree, edits| {
        for node in tree.walk() {
            if let Node::PrepareStmt(_) | Node::ExecuteStmt(_) | Node::DeallocateStmt(_) = node
                && let Some(name) = node.name()
            {
                edits.rename(Place::field(node, "name"), &format!("{prefix}{name}"));
            }
        }
        Ok(())
    })
}

fn select(tree: &Tree) -> Option<SelectStmt<'_>> {
    if let Node::SelectStmt(select) = tree.statements().next()? { Some(select) } else { None }
}

/// The rows of an INSERT's VALUES.
fn rows(tree: &Tree) -> Vec<Node<'_>> {
    let Some(Node::InsertStmt(insert)) = tree.statements().next() else { return Vec::new() };
    let Some(Node::SelectStmt(source)) = insert.select_stmt() else { return Vec::new() };
    source.values_lists().iter().collect()
}

fn show(sql: &str, rewrite: impl FnOnce(&mut Tree) -> Result<(), Error>) -> Result<(), Error> {
    let mut tree = parse(sql)?;
    rewrite(&mut tree)?;
    println!("{sql}\n    {}", tree.deparse()?);
    Ok(())
}

fn main() -> Result<(), Error> {
    let insert = "INSERT INTO orders (tenant, total) VALUES (1, 9.5), (2, 20), (3, 7)";
    println!("{insert}");
    for (shard, sql) in split_insert(insert, "tenant", 2)?.unwrap_or_default() {
        println!("    shard {shard}: {sql}");
    }
    let mut ids = 1000..;
    show(insert, |tree| add_ids(tree, "id", || ids.next().unwrap_or_default()))?;
    show("SELECT avg(total) FROM orders", add_counts)?;
    show("SELECT id FROM orders ORDER BY total DESC", add_sort_keys)?;
    show("SELECT id FROM orders ORDER BY id LIMIT 10 OFFSET $1", fold_offset)?;
    show("PREPARE one AS SELECT 1; EXECUTE one", |tree| rename_prepared(tree, "client7_"))
}
