//! Parses a part of a statement, by writing it into a small statement that has a place for it.

use super::Node;
use super::build::{Builder, Slot};
use super::compare::same_except;
use super::place::{Spot, Trail};
use super::raw::Raw;
use crate::ffi::Arena;
use crate::{Dialect, Error, ErrorKind, Limits, ParseMode};

/// A statement with a place for a part.
#[derive(Clone, Copy)]
pub(crate) struct Frame {
    /// The types of node that the part can be.
    types: &'static str,
    /// The fields of a query that take such parts, each alone or after its node's type.
    fields: &'static str,
    /// The statement, with a sample of the part in braces. Where words that change nothing could
    /// follow the part, as RESTRICT can, the statement has others there, which keep them out of it.
    text: &'static str,
    /// The fields and indices that lead from the statement to the part, or to a list of parts.
    path: &'static str,
}

const fn frame(
    types: &'static str,
    fields: &'static str,
    text: &'static str,
    path: &'static str,
) -> Frame {
    Frame { types, fields, text, path }
}

pub(crate) const STATEMENT: Frame = frame("", "", "{SELECT}", "");
pub(crate) const EXPRESSION: Frame =
    frame("", "", "CREATE FUNCTION f() RETURN {a}", "sql_body returnval");
pub(crate) const QUERY: Frame = frame(
    "",
    "query subquery subselect selectStmt ctequery SelectStmt.larg SelectStmt.rarg",
    "WITH w AS ({SELECT}) SELECT",
    "withClause ctes 0 ctequery",
);
pub(crate) const TYPE: Frame =
    frame("TypeName", "typeName", "CREATE FUNCTION f() RETURNS {a}", "returnType");
const STAR: Frame = frame("", "", "SELECT {*}", "targetList 0 val");
const INNER_ARRAY: Frame = frame("", "", "SELECT ARRAY[{[a]}]", "targetList 0 val elements");
const ARGUMENTS: Frame = frame("NamedArgExpr", "", "CALL f({a})", "funccall args");

/// Where several frames are for one field, the first that takes a text decides what it is.
#[rustfmt::skip]
const FRAMES: &[Frame] = &[
    QUERY,
    TYPE,
    ARGUMENTS,
    frame("ResTarget", "SelectStmt.targetList ReturningClause.exprs named_args namespaces", "SELECT {a}", "targetList"),
    frame("ResTarget", "UpdateStmt.targetList OnConflictClause.targetList MergeWhenClause.targetList", "UPDATE t SET {a = 1}", "targetList"),
    frame("ResTarget", "cols MergeWhenClause.targetList", "INSERT INTO t ({a}) VALUES (1)", "cols"),
    frame("List", "valuesLists", "VALUES {(1)}", "valuesLists"),
    frame("List", "functions", "SELECT FROM ROWS FROM ({f()})", "fromClause 0 functions"),
    frame(
        "RangeVar JoinExpr RangeSubselect RangeFunction RangeTableSample RangeTableFunc JsonTable",
        "fromClause DeleteStmt.usingClause JoinExpr.larg JoinExpr.rarg relation sourceRelation lockedRels rel",
        "SELECT FROM {t}", "fromClause",
    ),
    frame("Alias", "alias join_using_alias", "SELECT FROM t AS {a}", "fromClause 0 alias"),
    frame(
        "A_Star",
        "fields funcname names colnames aliascolnames JoinExpr.usingClause collname collation opclass method search_col_list cycle_col_list",
        "SELECT {a}", "targetList 0 val fields",
    ),
    frame("A_Indices", "indirection", "SELECT (a){[1]}", "targetList 0 val indirection"),
    frame("SortBy", "sortClause orderClause agg_order", "SELECT ORDER BY {a}", "sortClause"),
    frame("GroupingSet", "groupClause content", "SELECT GROUP BY {a}", "groupClause"),
    frame("WindowDef", "windowClause", "SELECT WINDOW {w AS ()}", "windowClause"),
    frame("WindowDef", "over", "SELECT f() OVER {w}", "targetList 0 val over"),
    frame("LockingClause", "lockingClause", "SELECT {FOR UPDATE}", "lockingClause"),
    frame("WithClause", "withClause", "{WITH w AS (SELECT)} SELECT", "withClause"),
    frame("CommonTableExpr", "ctes", "WITH {w AS (SELECT)} SELECT", "withClause ctes"),
    frame("CTESearchClause", "search_clause", "WITH w AS (SELECT) {SEARCH DEPTH FIRST BY a SET b} SELECT", "withClause ctes 0 search_clause"),
    frame("CTECycleClause", "cycle_clause", "WITH w AS (SELECT) {CYCLE a SET b USING c} SELECT", "withClause ctes 0 cycle_clause"),
    frame("IntoClause", "intoClause", "SELECT {INTO t}", "intoClause"),
    frame("CaseWhen", "CaseExpr.args", "SELECT CASE {WHEN a THEN b} END", "targetList 0 val args"),
    frame("OnConflictClause", "onConflictClause", "INSERT INTO t DEFAULT VALUES {ON CONFLICT DO NOTHING}", "onConflictClause"),
    frame("InferClause", "infer", "INSERT INTO t DEFAULT VALUES ON CONFLICT {(a)} DO NOTHING", "onConflictClause infer"),
    frame("IndexElem", "indexElems", "CREATE INDEX ON t ({a})", "indexParams"),
    frame("ReturningClause", "returningClause", "DELETE FROM t {RETURNING a}", "returningClause"),
    frame("ReturningOption", "ReturningClause.options", "DELETE FROM t RETURNING WITH ({OLD AS o}) a", "returningClause options"),
    frame("MergeWhenClause", "mergeWhenClauses", "MERGE INTO t USING u ON a {WHEN MATCHED THEN DELETE}", "mergeWhenClauses"),
    frame("CurrentOfExpr", "whereClause", "DELETE FROM t WHERE {a}", "whereClause"),
    frame("ColumnDef Constraint TableLikeClause", "coldeflist", "CREATE TABLE t ({a b})", "tableElts"),
    frame("CollateClause", "collClause", "CREATE DOMAIN d a {COLLATE c}", "collClause"),
    frame("DefElem", "opclassopts", "CREATE TABLE t () WITH ({a})", "options"),
    frame("RangeTableFuncCol", "RangeTableFunc.columns", "SELECT FROM XMLTABLE(a PASSING b COLUMNS {c d})", "fromClause 0 columns"),
    frame("JsonValueExpr", "JsonArrayConstructor.exprs context_item JsonArrayAgg.arg JsonKeyValue.value JsonArgument.val JsonParseExpr.expr JsonSerializeExpr.expr", "SELECT JSON_ARRAY({a} NULL ON NULL)", "targetList 0 val exprs"),
    frame("JsonKeyValue", "JsonObjectConstructor.exprs JsonObjectAgg.arg", "SELECT JSON_OBJECT({a: b} NULL ON NULL)", "targetList 0 val exprs"),
    frame("JsonArgument", "passing", "SELECT JSON_QUERY(a, b PASSING {c AS d})", "targetList 0 val passing"),
    frame("JsonOutput", "output", "SELECT JSON_QUERY(a, b {RETURNING c})", "targetList 0 val output"),
    frame("JsonFormat", "format", "SELECT JSON(a {FORMAT JSON} WITH UNIQUE)", "targetList 0 val expr format"),
    frame("JsonBehavior", "on_empty on_error", "SELECT JSON_QUERY(a, b {NULL} ON ERROR)", "targetList 0 val on_error"),
    frame("JsonTableColumn", "JsonTable.columns JsonTableColumn.columns", "SELECT FROM JSON_TABLE(a, '' COLUMNS ({c d}))", "fromClause 0 columns"),
    frame("JsonTablePathSpec", "JsonTable.pathspec JsonTableColumn.pathspec", "SELECT FROM JSON_TABLE(a, {''} COLUMNS (c d))", "fromClause 0 pathspec"),

    // No query has the rest, so they serve only to find spans.
    frame("RangeVar", "", "CREATE TEMP TABLE {t} ()", "relation"),
    frame("RangeVar", "", "CREATE UNLOGGED TABLE {t} ()", "relation"),
    frame("RangeVar", "", "CREATE TYPE {t} AS ()", "typevar"),
    frame("IntoClause", "", "CREATE TABLE {t} AS SELECT", "into"),
    frame("IntoClause", "", "CREATE TEMP TABLE {t} AS SELECT", "into"),
    frame("IntoClause", "", "CREATE MATERIALIZED VIEW {t} AS SELECT", "into"),
    frame("ColumnDef", "", "CREATE TABLE t OF u ({a})", "tableElts"),
    frame("ColumnDef", "", "ALTER TABLE t ALTER a {TYPE b}", "cmds 0 def"),
    frame("Constraint", "", "CREATE TABLE t (a b {NULL})", "tableElts 0 constraints"),
    frame("Constraint", "", "ALTER DOMAIN d ADD {NOT NULL}", "def"),
    frame("Constraint", "", "ALTER TABLE t ALTER a ADD {GENERATED ALWAYS AS IDENTITY}", "cmds 0 def"),
    frame("AlterTableCmd", "", "ALTER TABLE t {DROP a}", "cmds"),
    frame("AlterTableCmd", "", "ALTER INDEX i {ATTACH PARTITION j}", "cmds"),
    frame("AlterTableCmd", "", "ALTER TYPE t {DROP ATTRIBUTE a}", "cmds"),
    frame("ATAlterConstraint", "", "ALTER TABLE t ALTER CONSTRAINT {c}", "cmds 0 def"),
    frame("ReplicaIdentityStmt", "", "ALTER TABLE t REPLICA IDENTITY {FULL}", "cmds 0 def"),
    frame("PartitionCmd", "", "ALTER TABLE t ATTACH PARTITION {u DEFAULT}", "cmds 0 def"),
    frame("PartitionCmd", "", "ALTER TABLE t DETACH PARTITION {u}", "cmds 0 def"),
    frame("PartitionSpec", "", "CREATE TABLE t () {PARTITION BY list (a)} USING m", "partspec"),
    frame("PartitionElem", "", "CREATE TABLE t () PARTITION BY list ({a})", "partspec partParams"),
    frame("PartitionBoundSpec", "", "CREATE TABLE t PARTITION OF u {DEFAULT} USING m", "partbound"),
    frame("FunctionParameter", "", "CREATE FUNCTION f({a})", "parameters"),
    frame("FunctionParameter", "", "CREATE FUNCTION f() RETURNS TABLE (c d, {a b})", "parameters 1"),
    frame("ReturnStmt", "", "CREATE FUNCTION f() {RETURN a}", "sql_body"),
    frame("ObjectWithArgs", "", "DROP FUNCTION {f} CASCADE", "objects"),
    frame("ObjectWithArgs", "", "DROP AGGREGATE {f(*)} CASCADE", "objects"),
    frame("ObjectWithArgs", "", "DROP OPERATOR {+ (a, b)} CASCADE", "objects"),
    frame("CreateOpClassItem", "", "ALTER OPERATOR FAMILY f USING m ADD {STORAGE a}", "items"),
    frame("CreateOpClassItem", "", "ALTER OPERATOR FAMILY f USING m DROP {OPERATOR 1 (a)}", "items"),
    frame("AccessPriv", "", "GRANT {a} ON t TO r", "privileges"),
    frame("RoleSpec", "", "DROP ROLE {r}", "roles"),
    frame("StatsElem", "", "CREATE STATISTICS ON {a} FROM t", "exprs"),
    frame("TriggerTransition", "", "CREATE TRIGGER g AFTER INSERT ON t REFERENCING {NEW TABLE n} EXECUTE FUNCTION f()", "transitionRels"),
    frame("VacuumRelation", "", "VACUUM (a) {t}", "rels"),
    frame("PublicationObjSpec", "", "CREATE PUBLICATION p FOR {TABLE t}", "pubobjects"),
    frame("PublicationObjSpec", "", "CREATE PUBLICATION p FOR TABLE {t}", "pubobjects"),
    frame("PublicationTable", "", "CREATE PUBLICATION p FOR TABLE {t}", "pubobjects 0 pubtable"),
    frame("DefElem", "", "EXPLAIN ({a}) SELECT", "options"),
    frame("DefElem", "", "COPY t TO STDOUT ({a})", "options"),
    frame("DefElem", "", "COPY t TO STDOUT {CSV}", "options"),
    frame("DefElem", "", "BEGIN {READ ONLY}", "options"),
    frame("DefElem", "", "DO {''}", "args"),
    frame("DefElem", "", "CREATE FUNCTION f() {STRICT}", "options"),
    frame("DefElem", "", "CREATE SEQUENCE s {CYCLE}", "options"),
    frame("DefElem", "", "CREATE ROLE r {LOGIN}", "options"),
    frame("DefElem", "", "CREATE DATABASE d {a b}", "options"),
    frame("DefElem", "", "CREATE EXTENSION e {CASCADE}", "options"),
    frame("DefElem", "", "ALTER SERVER s OPTIONS ({a ''})", "options"),
    frame("DefElem", "", "ALTER FOREIGN DATA WRAPPER w {NO HANDLER}", "func_options"),
    frame("DefElem", "", "ALTER TABLE t ALTER a {RESTART}", "cmds 0 def"),
    frame("DefElem", "", "ALTER DEFAULT PRIVILEGES {IN SCHEMA s} GRANT ALL ON TABLES TO r", "options"),
    frame("DefElem", "", "CREATE EVENT TRIGGER g ON e WHEN {a IN ('')} EXECUTE FUNCTION f()", "whenclause"),
];

fn is_among(word: &str, words: &str) -> bool {
    words.split(' ').any(|known| known == word)
}

/// The frames in which a node like this one can be written.
pub(crate) fn for_node(node: Raw<'_>) -> Vec<Frame> {
    let name = node.schema().name;
    let listed = Vec::from_iter(FRAMES.iter().copied().filter(|it| is_among(name, it.types)));
    match node.node() {
        column @ Node::ColumnRef(_) if column.name().is_none() => vec![STAR],
        Node::AArrayExpr(_) => vec![EXPRESSION, INNER_ARRAY],
        other if other.is_expression() => vec![EXPRESSION],
        _ if listed.is_empty() && name.ends_with("Stmt") => vec![STATEMENT],
        _ => listed,
    }
}

/// The frames for what a query takes in `slot`, inside this number of lists.
pub(crate) fn for_slot(slot: Slot<'_>, lists: usize) -> Vec<Frame> {
    let qualified = format!("{}.{}", slot.parent.schema().name, slot.field.name);
    let is_for_slot =
        |it: &Frame| is_among(slot.field.name, it.fields) || is_among(&qualified, it.fields);
    let listed = Vec::from_iter(FRAMES.iter().copied().filter(is_for_slot));
    match lists {
        0 | 1 if !listed.is_empty() => listed,
        0 => vec![EXPRESSION, STAR],
        _ => vec![ARGUMENTS],
    }
}

impl Frame {
    /// The parts that `text` is made of. Only the frame of a list can give several.
    pub fn parse<'a>(
        self,
        builder: Builder<'a>,
        text: &str,
        mut dialect: Dialect,
        limits: Limits,
    ) -> Result<Vec<Raw<'a>>, Error> {
        dialect.mode = ParseMode::Statements;
        let (before, rest) = self.text.split_once('{').unwrap_or_default();
        let (sample, after) = rest.split_once('}').unwrap_or_default();
        // The line break ends a comment that the text may end with.
        let root = builder.parse(&format!("{before}{text}\n{after}"), dialect, limits).map_err(
            |error| {
                let within =
                    |at: usize| at.saturating_sub(before.len()).min(text.chars().count() + 1);
                let position = error.position().map(within);
                error.at(position)
            },
        )?;
        let scratch = Arena::new()?;
        let plain = format!("{before}{sample}{after}");
        let plain = Builder::new(&scratch).parse(&plain, dialect, Limits::default())?;
        let parts =
            self.path_in(plain).filter(|path| same_except(plain, root, path)).and_then(|path| {
                let spot = Trail::along(root, &path)?.last();
                let part = spot.child()?;
                if spot.holds_list() {
                    part.items().iter().copied().collect()
                } else {
                    Some(vec![part])
                }
            });
        parts.ok_or_else(|| {
            Error::new(ErrorKind::Edit, "the text is more or less than the part that it is for")
        })
    }

    fn path_in(self, root: Option<Raw<'_>>) -> Option<Vec<usize>> {
        let (mut path, mut holder) = (Vec::new(), root);
        for step in ["0", "stmt"].into_iter().chain(self.path.split_whitespace()) {
            let spot = match step.parse() {
                Ok(index) => Spot::all_in(holder?).nth(index)?,
                Err(_) => Spot::named(holder?, step)?,
            };
            path.push(spot.index);
            holder = spot.child();
        }
        Some(path)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_frame_takes_its_own_sample() {
        for frame in FRAMES.iter().chain([&STATEMENT, &EXPRESSION, &STAR, &INNER_ARRAY]) {
            let sample = frame.text.split(['{', '}']).nth(1).unwrap();
            let arena = Arena::new().unwrap();
            let parts =
                frame.parse(Builder::new(&arena), sample, Dialect::default(), Limits::default());
            assert!(parts.is_ok_and(|parts| !parts.is_empty()), "{}", frame.text);
        }
    }
}
