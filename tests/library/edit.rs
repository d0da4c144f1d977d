use pg_parameterize::ast::Node;
use pg_parameterize::{Error, ErrorKind, Expr, Limits, Parser, Tree, parse};
use proptest::prelude::*;

use crate::support::{checks, corpus, seeded};

/// The edited text, or the kind of error after which the tree was unchanged.
fn edited<T>(
    sql: &str,
    edit: impl FnOnce(&mut Tree) -> Result<T, Error>,
) -> Result<String, ErrorKind> {
    let mut tree = parse(sql).unwrap();
    edit(&mut tree)
        .inspect_err(|_| assert_eq!(tree, parse(sql).unwrap()))
        .map_err(|error| error.kind())?;
    assert!(checks::round_trips(&tree));
    Ok(tree.deparse().unwrap())
}

fn replace_x(sql: &str, new: Expr) -> Result<String, ErrorKind> {
    let is_x = |node: Node<'_>| match node {
        Node::ColumnRef(column) => matches!(column.fields().get(0), Some(Node::String("x"))),
        _ => false,
    };
    edited(sql, |tree| tree.replace_expressions(|node| is_x(node).then(|| new.clone())))
}

#[test]
fn a_replacement_keeps_its_own_meaning() {
    assert_eq!(replace_x("SELECT x * 2", Expr::sql("a + b")).unwrap(), "SELECT (a + b) * 2");
    assert_eq!(replace_x("SELECT -x, x::text", Expr::integer(-3)).unwrap(), "SELECT 3, (-3)::text");
    assert_eq!(replace_x("SELECT x AND c", Expr::sql("a AND b")).unwrap(), "SELECT a AND b AND c");
    assert_eq!(replace_x("SELECT x", Expr::string(r"'); --\")).unwrap(), r"SELECT E'''); --\\'");
    assert_eq!(
        replace_x("UPDATE t SET (a, b) = (x, x)", Expr::param(1)).unwrap(),
        "UPDATE t SET (a, b) = ($1, $1)"
    );
    assert_eq!(
        replace_x("CREATE INDEX ON t (a) WHERE x", Expr::sql("b")).unwrap(),
        "CREATE INDEX ON t USING btree (a) WHERE b"
    );
}

#[test]
fn keywords_that_the_tree_holds_as_constants_are_not_offered() {
    let sql = "SELECT EXTRACT(year FROM a), a IS NFC NORMALIZED, a::char(1), XMLPARSE(CONTENT a)";
    let constants = |node: Node<'_>| matches!(node, Node::AConst(_)).then(|| Expr::param(1));
    assert_eq!(edited(sql, |tree| tree.replace_expressions(constants)).unwrap(), sql);
}

#[test]
fn a_bad_replacement_changes_nothing() {
    assert_eq!(replace_x("SELECT x", Expr::sql("1; DROP TABLE t")), Err(ErrorKind::Edit));
    assert_eq!(replace_x("SELECT x", Expr::sql("1 FROM t")), Err(ErrorKind::Syntax));
    assert_eq!(replace_x("SELECT x", Expr::string("\0")), Err(ErrorKind::NulByte));
    assert_eq!(replace_x("SELECT x", Expr::param(0)), Err(ErrorKind::Edit));
    for sql in ["SELECT a = ANY (x)", "SELECT a IN (x)"] {
        assert_eq!(replace_x(sql, Expr::sql("(SELECT 1)")), Err(ErrorKind::Edit));
    }
}

#[test]
fn conditions_and_limits_go_only_where_they_can() {
    let add = |sql| edited(sql, |tree| tree.add_condition(0, &Expr::sql("p OR q")));
    assert_eq!(add("UPDATE t SET a = 1").unwrap(), "UPDATE t SET a = 1 WHERE p OR q");
    assert_eq!(add("SELECT WHERE a AND b").unwrap(), "SELECT WHERE a AND b AND (p OR q)");
    for sql in [
        "",
        "VALUES (1)",
        "SELECT UNION SELECT",
        "DELETE FROM t WHERE CURRENT OF c",
        "INSERT INTO t DEFAULT VALUES",
    ] {
        assert_eq!(add(sql), Err(ErrorKind::Edit));
    }
    let limit = |sql| edited(sql, |tree| tree.set_limit(1, &Expr::param(2)));
    assert_eq!(
        limit("BEGIN; SELECT a ORDER BY a FETCH FIRST ROW WITH TIES").unwrap(),
        "BEGIN; SELECT a ORDER BY a LIMIT $2"
    );
    assert_eq!(limit("BEGIN; DELETE FROM t"), Err(ErrorKind::Edit));
}

#[test]
fn renaming_a_relation_respects_scope() {
    let rename = |sql, schema| edited(sql, |tree| tree.rename_relation(schema, "t", "u"));
    for (sql, schema, expected) in [
        ("WITH t AS (TABLE t) TABLE t", None, "WITH t AS (SELECT * FROM u) SELECT * FROM t"),
        ("WITH t AS (SELECT) DELETE FROM t", None, "WITH t AS (SELECT) DELETE FROM u"),
        (
            "SELECT s.t.a FROM s.t, r.t x FOR UPDATE OF t",
            Some("s"),
            "SELECT t.a FROM s.u t, r.t x FOR UPDATE OF t",
        ),
        ("SELECT FROM t, u", None, "SELECT FROM u t, u"),
        ("TRUNCATE t; DROP TABLE s.t, v", None, "TRUNCATE u; DROP TABLE s.u, v"),
    ] {
        assert_eq!(rename(sql, schema).unwrap(), expected);
    }
    assert_eq!(rename("WITH u AS (SELECT) TABLE t", None), Err(ErrorKind::Edit));
    assert_eq!(
        edited("TABLE t", |tree| tree.rename_relation(None, "t", &"n".repeat(64))),
        Err(ErrorKind::Edit)
    );
}

#[test]
fn renaming_a_schema_leaves_tables_of_that_name() {
    let renamed =
        edited("SELECT s.t.a, s.b, s.f()::s.ty FROM s.t, s", |tree| tree.rename_schema("s", "r"));
    assert_eq!(renamed.unwrap(), "SELECT r.t.a, s.b, r.f()::r.ty FROM r.t, s");
}

#[test]
fn edits_cannot_pass_the_depth_limit() {
    let mut tree = Parser::new().limits(Limits::default().max_depth(20)).parse("SELECT 1").unwrap();
    let mut deepen = || {
        tree.replace_expressions(|node| matches!(node, Node::AConst(_)).then(|| Expr::sql("f(1)")))
    };
    assert_eq!((0..20).find_map(|_| deepen().err()).unwrap().kind(), ErrorKind::Limit);
}

const REPLACEMENTS: &[&str] =
    &["a OR b", "-1", "(SELECT 1)", "NOT a", "a::int", "'x'", "ROW(1)", "DEFAULT", "@ a"];

proptest! {
    #![proptest_config(seeded(1500))]

    #[test]
    fn any_edits_leave_a_writable_tree(
        sql in prop::sample::select(corpus()),
        new in prop::sample::select(REPLACEMENTS),
        choices: u64,
    ) {
        checks::edits_leave_a_writable_tree(&sql, new, choices);
    }
}
