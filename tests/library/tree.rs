use std::collections::BTreeSet;

use pg_parameterize::ast::{Constant, Node, SetOperation};
use pg_parameterize::*;
use serde_json::Value;

use crate::support::corpus;

/// The nodes of our tree that have a location, by that location and their type.
fn our_nodes(tree: &Tree) -> BTreeSet<(u64, String)> {
    let mut nodes = BTreeSet::new();
    for node in tree.walk() {
        let outline = format!("{node:?}");
        let location = outline
            .lines()
            .next()
            .unwrap()
            .rsplit_once(" location=")
            .map(|(_, rest)| rest.split(' ').next().unwrap());
        if let Some(Ok(location)) = location.map(str::parse) {
            nodes.insert((location, node.type_name().replace('_', "").to_lowercase()));
        }
    }
    nodes
}

/// The same from `pg_query`'s tree, which names a node's type only where several can stand.
fn their_nodes(value: &Value, type_name: Option<&str>, out: &mut Vec<(u64, Option<String>)>) {
    match value {
        Value::Array(items) => items.iter().for_each(|item| their_nodes(item, None, out)),
        Value::Object(fields) => {
            let location =
                fields.get("location").and_then(Value::as_u64).filter(|&location| location > 0);
            out.extend(location.map(|location| (location, type_name.map(str::to_lowercase))));
            for (key, child) in fields {
                their_nodes(child, key.starts_with(char::is_uppercase).then_some(key), out);
            }
        }
        _ => {}
    }
}

#[test]
fn our_walk_reaches_the_nodes_of_pg_querys_tree() {
    for sql in corpus() {
        let ours = our_nodes(&parse(&sql).unwrap());
        let mut theirs = Vec::new();
        let tree = pg_query::parse(&sql, pg_query::ParserOptions::default()).unwrap().protobuf;
        their_nodes(&serde_json::to_value(&tree).unwrap(), None, &mut theirs);
        let is_pair = |(at, name): &(u64, String),
                       (their_at, their_name): &(u64, Option<String>)| {
            at == their_at && their_name.as_ref().is_none_or(|their_name| their_name == name)
        };
        assert!(
            theirs.iter().all(|node| ours.iter().any(|our| is_pair(our, node))),
            "{sql}\n{ours:?}\n{theirs:?}"
        );
        assert!(
            ours.iter().all(|our| theirs.iter().any(|node| is_pair(our, node))),
            "{sql}\n{ours:?}\n{theirs:?}"
        );
    }
}

#[test]
fn views_give_typed_fields() {
    let tree = parse("SELECT DISTINCT -1.5 AS x FROM s.t").unwrap();
    let Some(Node::SelectStmt(select)) = tree.statements().next() else { panic!("{tree:?}") };
    let Some(Node::ResTarget(target)) = select.target_list().get(0) else { panic!("{select:?}") };
    let Some(Node::AConst(literal)) = target.val() else { panic!("{target:?}") };
    assert_eq!(
        (select.op(), select.distinct_clause().len(), target.name()),
        (SetOperation::None, 1, Some("x"))
    );
    assert_eq!((literal.value(), literal.location()), (Constant::Float("-1.5"), Some(16)));
    assert_eq!(
        Vec::from_iter(Node::from(select).children().map(Node::type_name)),
        ["ResTarget", "RangeVar"]
    );
}

#[test]
fn trees_are_equal_but_for_locations() {
    assert_eq!(parse("select  a from T").unwrap(), parse("SELECT a FROM t").unwrap());
    for other in [
        "SELECT 2",
        "SELECT '1'",
        "SELECT 1, 1",
        "SELECT DISTINCT 1",
        "SELECT 1 AS a",
        "SELECT NULL",
    ] {
        assert_ne!(parse("SELECT 1").unwrap(), parse(other).unwrap());
    }
}

#[test]
fn a_tree_outlives_its_thread() {
    for _ in 0..5_000 {
        let tree =
            std::thread::spawn(|| (parse("SELECT +").unwrap_err(), parse("SELECT 1").unwrap()))
                .join()
                .unwrap()
                .1;
        assert_eq!(tree.deparse().unwrap(), "SELECT 1");
    }
}

#[test]
fn a_thread_can_also_use_the_pg_query_crate() {
    for _ in 0..3 {
        assert!(pg_query::normalize("SELECT +").is_err() && parse("SELECT +").is_err());
        assert_eq!(pg_query::normalize("SELECT 1").unwrap(), normalize("SELECT 1").unwrap());
    }
}

#[test]
fn the_public_types_cross_threads() {
    fn check<T: Send + Sync>() {}
    check::<(
        Tree,
        Node<'_>,
        ast::Walk<'_>,
        Expr,
        Error,
        Parser,
        Dialect,
        Limits,
        Fingerprint,
        Token,
        Split<'_>,
        Summary,
    )>();
    check::<(
        Parameterized<'_>,
        Params<'_>,
        Param<'_>,
        Rewriter,
        Scratch,
        RewriterStats,
        Relay,
        RelayGroup,
        RelayStats,
    )>();
}
