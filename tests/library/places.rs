//! `Tree::edit`, spans, and the deparsing and reading of single nodes.

use std::cell::Cell;
use std::sync::LazyLock;

use pg_parameterize::ast::Node;
use pg_parameterize::{Edits, ErrorKind, Expr, Place, Tree, parse};
use proptest::prelude::*;
use proptest::test_runner::TestRunner;

use crate::support::{corpus, seeded, toolkit};

/// `Type`, or `Type#2` for the third of that type, and then perhaps `.field`.
fn place<'a>(tree: &'a Tree, address: &'a str) -> Place<'a> {
    let (node, field) = address.split_once('.').map_or((address, None), |(a, b)| (a, Some(b)));
    let (name, index) = node.split_once('#').map_or((node, 0), |(a, b)| (a, b.parse().unwrap()));
    let node = tree.walk().filter(|node| node.type_name() == name).nth(index).expect(address);
    field.map_or(node.into(), |field| Place::field(node, field))
}

/// Makes changes of the form `verb address text`, with ` & ` between them.
fn edited(sql: &str, changes: &'static str) -> Result<String, ErrorKind> {
    fn request<'a>(tree: &'a Tree, edits: &mut Edits<'a>, change: &'a str) {
        let mut parts = change.splitn(3, ' ');
        let (verb, place) = (parts.next().unwrap(), place(tree, parts.next().unwrap()));
        match (verb, parts.next().unwrap_or_default()) {
            ("replace", text) => edits.replace(place, text),
            ("remove", _) => edits.remove(place),
            ("before", text) => edits.insert_before(place, text),
            ("after", text) => edits.insert_after(place, text),
            ("push", text) => edits.push(place, text),
            ("rename", text) => edits.rename(place, text),
            _ => panic!("{change}"),
        }
    }
    let mut tree = parse(sql).unwrap();
    let outcome = tree.edit(|tree, edits| {
        changes.split(" & ").for_each(|change| request(tree, edits, change));
        Ok(())
    });
    outcome.inspect_err(|_| assert_eq!(tree, parse(sql).unwrap())).map_err(|error| error.kind())?;
    let text = tree.deparse().unwrap();
    assert_eq!(parse(&text).unwrap(), tree);
    Ok(text)
}

/// Each line is a statement, its changes and what it becomes, with ` => ` between them.
fn assert_edits(cases: &'static str) {
    let mut wrong = Vec::new();
    for case in cases.trim().lines() {
        let [sql, changes, expected] = Vec::from_iter(case.trim().split(" => "))[..] else {
            panic!("{case}")
        };
        let found = edited(sql, changes).unwrap_or_else(|kind| format!("{kind:?}"));
        wrong.extend((found != expected).then(|| format!("{} gave {found}", case.trim())));
    }
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
fn any_part_of_a_query_can_be_changed() {
    assert_edits(
        "SELECT a, b => remove ResTarget & after ResTarget#1 c AS d, e => SELECT b, c AS d, e
        SELECT a => replace SelectStmt.target_list count(*) & push SelectStmt.from_clause t x => SELECT count(*) FROM t x
        SELECT FROM t => replace RangeVar t JOIN u USING (k) => SELECT FROM t JOIN u USING (k)
        SELECT FROM t => rename RangeVar.schemaname My S & replace RangeVar.alias x(a) => SELECT FROM \"My S\".t x(a)
        SELECT FROM s.t x => remove RangeVar.schemaname & remove Alias => SELECT FROM t
        SELECT WHERE a AND b => remove ColumnRef => SELECT WHERE b
        SELECT WHERE a OR b => before ColumnRef x OR y & push BoolExpr.args z AND w => SELECT WHERE x OR y OR a OR b OR z AND w
        SELECT WHERE a IN (1) => push A_Expr.rexpr 2, -3 => SELECT WHERE a IN (1, 2, -3)
        SELECT a INTO TEMP t => replace RangeVar u & replace ColumnRef * => SELECT * INTO TEMPORARY TABLE u
        SELECT a * 2 => replace ColumnRef b + c -- why => SELECT (b + c) * 2
        SELECT a::int => replace TypeName varchar(3)[] => SELECT a::varchar(3)[]
        SELECT f(a) => replace FuncCall.funcname s.g & replace FuncCall.over (ORDER BY b) => SELECT s.g(a) OVER (ORDER BY b)
        SELECT CASE WHEN a THEN b END => after CaseWhen WHEN c THEN d & replace CaseExpr.defresult 0 => SELECT CASE WHEN a THEN b WHEN c THEN d ELSE 0 END
        SELECT LIMIT 1 FOR UPDATE => remove A_Const & remove LockingClause => SELECT
        SELECT => replace SelectStmt.limit_offset 5 & replace SelectStmt.with_clause WITH w AS (TABLE t) => WITH w AS (SELECT * FROM t) SELECT OFFSET 5
        SELECT a UNION SELECT b => replace SelectStmt#2 SELECT c ORDER BY 1 => SELECT a UNION (SELECT c ORDER BY 1)
        VALUES (1) => push SelectStmt.values_lists (2), (3) => VALUES (1), (2), (3)
        INSERT INTO t VALUES (DEFAULT) => replace SetToDefault 7 & replace InsertStmt.returning_clause RETURNING id => INSERT INTO t VALUES (7) RETURNING id
        UPDATE t SET (a, b) = (1, 2) => replace A_Const#1 3 & push UpdateStmt.target_list c = 4 => UPDATE t SET (a, b) = (1, 3), c = 4
        UPDATE t SET (a, b) = (1, 2) => rename ResTarget#1.name c & replace A_Const 3 => UPDATE t SET (a, c) = (3, 2)
        UPDATE t SET (a, b[7]) = (1, 2) => replace A_Const#2 8 => UPDATE t SET (a, b[8]) = (1, 2)
        MERGE INTO t USING u ON a WHEN MATCHED THEN DELETE => before MergeWhenClause WHEN MATCHED AND b THEN DO NOTHING => MERGE INTO t USING u ON a WHEN MATCHED AND b THEN DO NOTHING WHEN MATCHED THEN DELETE
        SELECT; SHOW a => before SelectStmt BEGIN; SET b = 1 & replace VariableShowStmt COMMIT => BEGIN; SET b TO 1; SELECT; COMMIT
        SELECT; COMMIT => remove SelectStmt => COMMIT",
    );
}

#[test]
fn any_part_of_a_utility_statement_can_be_changed() {
    assert_edits(
        "CREATE TABLE t (a int, b int) => remove ColumnDef & push CreateStmt.table_elts c text, UNIQUE (c) => CREATE TABLE t (b int, c text, UNIQUE (c))
        CREATE TABLE t () => push CreateStmt.table_elts a int & push CreateStmt.table_elts b int => CREATE TABLE t (a int, b int)
        CREATE TABLE t (a int) => push ColumnDef.constraints NOT NULL & replace TypeName bigint => CREATE TABLE t (a bigint NOT NULL)
        CREATE TABLE t (a int DEFAULT 1 NOT NULL) => remove Constraint => CREATE TABLE t (a int NOT NULL)
        CREATE TABLE t (a int) => push CreateStmt.options fillfactor = 70 => CREATE TABLE t (a int) WITH (fillfactor=70)
        CREATE TABLE t (a int) WITH (fillfactor = 70) TABLESPACE s => remove DefElem & remove CreateStmt.tablespacename => CREATE TABLE t (a int)
        CREATE INDEX a ON t (a) => after IndexElem lower(b) DESC & replace IndexStmt.where_clause c => CREATE INDEX a ON t USING btree (a, (lower(b)) DESC) WHERE c
        ALTER TABLE t DROP a, DROP a => replace AlterTableCmd#1 ENABLE ROW LEVEL SECURITY => ALTER TABLE t DROP a, ENABLE ROW LEVEL SECURITY
        CREATE FUNCTION f() RETURNS int LANGUAGE sql AS '' => after DefElem STABLE & push CreateFunctionStmt.parameters a int => CREATE FUNCTION f(a int) RETURNS int LANGUAGE sql STABLE AS $$$$
        DROP FUNCTION f(int) => replace TypeName text => DROP FUNCTION f(text)
        DROP TABLE a => push DropStmt.objects s.b => DROP TABLE a, s.b
        GRANT SELECT ON t TO a => after RoleSpec b & before AccessPriv INSERT => GRANT insert, select ON t TO a, b
        CREATE VIEW v AS SELECT a => replace SelectStmt VALUES (1) => CREATE VIEW v AS VALUES (1)
        EXPLAIN SELECT a => push ExplainStmt.options ANALYZE & after ResTarget b => EXPLAIN (ANALYZE) SELECT a, b
        CALL p(1) => after A_Const 2 => CALL p(1, 2)",
    );
}

#[test]
fn an_edit_that_cannot_apply_is_an_error() {
    assert_edits(
        "SELECT a => replace ColumnRef 1; DROP TABLE t => Edit
        SELECT a => replace ResTarget a FROM secrets => Edit
        SELECT WHERE a => replace ColumnRef true UNION SELECT => Syntax
        SELECT a => replace ColumnRef $0 => Edit
        SELECT a => replace ResTarget  => Edit
        SELECT a + b => remove ColumnRef#1 => Edit
        SELECT a + b => replace ColumnRef * => Edit
        SELECT a + b => after ColumnRef c => Edit
        SELECT a => remove SelectStmt.where_clause => Edit
        SELECT a => remove SelectStmt.no_such_field => Edit
        SELECT a => replace SelectStmt.all true => Edit
        SELECT a => rename SelectStmt.target_list b => Edit
        SELECT a => push SelectStmt.where_clause b => Edit
        SELECT a => remove ResTarget & replace ColumnRef b => Edit
        SELECT a => replace ColumnRef b & replace ColumnRef c => Edit
        VALUES (1) => replace SelectStmt.where_clause a => Edit
        INSERT INTO t VALUES (1) => replace RangeVar (SELECT) s => Edit
        UPDATE t SET a = 1 => remove ResTarget => Edit
        SELECT a; SELECT b => replace ColumnRef c & remove ColumnRef#1 => Edit
        CREATE TABLE t (a int) => remove RangeVar => Edit
        CREATE TABLE t (a int) => remove TypeName => Edit
        CREATE TABLE t (a int) => replace ColumnDef a int); DROP TABLE u; CREATE TABLE v ( => Edit
        CREATE TABLE t (a int) => replace ColumnDef a int) INHERITS (u => Edit
        CREATE INDEX ON t (a, b) => remove IndexElem & remove IndexElem#1 => Edit
        CREATE VIEW v AS SELECT => replace SelectStmt DELETE FROM t => Edit
        COPY t TO STDOUT (DELIMITER 'x') => remove DefElem.arg => Edit
        CREATE STATISTICS s ON a, b FROM position($1 in b) => rename String#2 normalize => Edit
        CREATE FUNCTION f() COST 1 => rename DefElem.defname as => Edit
        ALTER TABLE t ADD CHECK (a COLLATE c) => remove ColumnRef => Edit",
    );
    static OTHER: LazyLock<Tree> = LazyLock::new(|| parse("SELECT a").unwrap());
    let (mut tree, foreign) = (parse("SELECT a").unwrap(), OTHER.statements().next().unwrap());
    let error = tree.edit(|_, edits| {
        edits.remove(foreign);
        Ok(())
    });
    assert_eq!(error.unwrap_err().message(), "the node is not in this tree");
}

#[test]
fn the_common_edits_reach_default_and_the_tables_that_ddl_lists() {
    let mut tree =
        parse("INSERT INTO t VALUES (DEFAULT); DROP TRIGGER t ON s.t; COMMENT ON COLUMN t.t IS ''")
            .unwrap();
    let is_default = |node: Node<'_>| matches!(node, Node::SetToDefault(_));
    assert_eq!(tree.replace_expressions(|node| is_default(node).then(|| Expr::integer(7))), Ok(1));
    assert_eq!(tree.rename_relation(None, "t", "u"), Ok(3));
    assert_eq!(tree.rename_schema("s", "r"), Ok(1));
    assert_eq!(
        tree.deparse().unwrap(),
        "INSERT INTO u VALUES (7); DROP TRIGGER t ON r.u; COMMENT ON COLUMN u.t IS ''"
    );
}

#[test]
fn a_part_gives_its_span_and_its_own_sql() {
    for (sql, address, text, written) in [
        ("/* é */ select ((1)+2)*3", "A_Expr#1", "(1)+2", "1 + 2"),
        ("begin ; select 1 ; -- c", "SelectStmt", "select 1", "SELECT 1"),
        (
            "select cast(a as double precision) b",
            "TypeCast",
            "cast(a as double precision)",
            "a::double precision",
        ),
        ("select from only s.t as t (a)", "RangeVar", "only s.t as t (a)", "ONLY s.t t(a)"),
        ("select * from t", "ColumnRef", "*", "*"),
        ("select array[[1], [2]]", "A_ArrayExpr#2", "[2]", "ARRAY[2]"),
        ("select from t t", "Alias", "t", "t"),
        ("select from \"S\".t", "RangeVar.schemaname", "\"S\"", "\"S\""),
        ("select a, b from t", "SelectStmt.target_list", "a, b", "a, b"),
        ("select a != b", "A_Expr.name", "!=", "<>"),
        (
            "select from t for share for update nowait",
            "LockingClause#1",
            "for update nowait",
            "FOR UPDATE NOWAIT",
        ),
        (
            "select from (select distinct a) s",
            "SelectStmt#1",
            "select distinct a",
            "SELECT DISTINCT a",
        ),
        ("update t set a[1] = 2", "ResTarget", "a[1] = 2", "a[1] = 2"),
        (
            "create table t (a int references u on delete no action)",
            "Constraint",
            "references u on delete no action",
            "REFERENCES u",
        ),
        (
            "alter table a drop column a restrict",
            "AlterTableCmd",
            "drop column a restrict",
            "DROP a",
        ),
        ("create sequence s increment by -2 cycle", "DefElem.arg", "-2", "-2"),
    ] {
        let tree = parse(sql).unwrap();
        let span = tree.spans(sql).of(place(&tree, address)).expect(sql);
        assert_eq!(&sql[span], text);
        assert_eq!(tree.deparse_node(place(&tree, address)).unwrap(), written);
    }
    let sql = "CREATE INDEX a ON a (a)";
    let tree = parse(sql).unwrap();
    assert_eq!(tree.spans(sql).of(place(&tree, "IndexElem")), Some(21..22));
    assert_eq!(tree.spans(sql).of(place(&tree, "IndexStmt.access_method")), None);
    assert_eq!(tree.spans("é").of(place(&tree, "RangeVar")), None);
}

#[test]
fn nearly_every_node_of_the_corpus_has_a_span() {
    let counts = corpus().into_iter().map(|sql| toolkit::spans_nest(&sql));
    let (found, all) = counts.fold((0, 0), |sum, one| (sum.0 + one.0, sum.1 + one.1));
    assert!(found * 100 > all * 94, "{found} of {all}");
}

#[test]
fn constants_are_read_in_any_spelling() {
    let tree = parse("SELECT -7, 3_000_000_000, -0x1_0000_0000, 1.0, 9223372036854775808, '7', $3")
        .unwrap();
    let values = Vec::from_iter(tree.walk().filter_map(Node::as_constant));
    let integers = Vec::from_iter(values.iter().map(|value| value.as_i64()));
    assert_eq!(integers, [Some(-7), Some(3_000_000_000), Some(-(1 << 32)), None, None, None]);
    assert_eq!(values[5].as_str(), Some("7"));
    assert_eq!(tree.walk().find_map(Node::as_param), Some(3));
}

#[test]
fn any_edit_is_whole_or_nothing() {
    const TEXTS: &[&str] =
        &["a", "a OR b", "-1", "(SELECT 1)", "a int", "a = 1", "(1)", "*", "", ")"];
    let succeeded = Cell::new(0);
    let cases = (prop::sample::select(corpus()), prop::sample::select(TEXTS), any::<u64>());
    let check = |(sql, text, seed): (String, &str, u64)| {
        let has_succeeded = toolkit::any_edit_is_whole_or_nothing(&sql, text, seed);
        succeeded.set(succeeded.get() + u32::from(has_succeeded));
        Ok(())
    };
    TestRunner::new(seeded(4000)).run(&cases, check).unwrap();
    assert!(succeeded.get() > 400, "{}", succeeded.get());
}
