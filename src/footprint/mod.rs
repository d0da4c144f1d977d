//! What a statement's text leaves for the catalog and the session's settings to decide. The relay
//! proves on each run that none of it has changed since the statement was prepared.

mod stores;
mod tracer;

use std::ops::Range;

pub(crate) use stores::{Column, Store};
use tracer::Tracer;

use crate::ast::scope::walk_scoped;
use crate::ast::{Node, RangeVar};
use crate::{Dialect, Error, Limits, Tree};

/// A name that the server looks up while it analyses the statement. Each is written as SQL.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lookup {
    /// A table or view that the statement reads, updates or deletes from.
    Scanned(String),
    /// The target of an INSERT.
    Inserted(String),
    Type(String),
    Collation(String),
    /// The schema of a function or operator, as it is in the catalog.
    Schema(String),
    /// The name of a call with one argument, which is a cast if a type has that name.
    PossibleCast(String),
    /// An inline string that is read as an alias of `oid`, such as `regclass`.
    Alias {
        alias: String,
        text: String,
    },
    /// The date, which decides the offset of an inline `timetz` that has none.
    Today,
}

/// The statement's own change to a table, which a rule could replace.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Write {
    Insert { table: String },
    Update { table: String, column: String },
    Delete { table: String },
}

/// The part of a footprint that statements can have in common, and so share one proof.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Dependencies {
    pub lookups: Vec<Lookup>,
    /// The names of the functions that it calls, as they are in the catalog.
    pub functions: Vec<String>,
    /// Those of them that the planner may find to have only constant arguments.
    pub constant_calls: Vec<String>,
    /// Those that are given a column and no parameter. A view's column may be a constant.
    pub column_calls: Vec<String>,
    /// The operators that it uses, apart from the comparisons, which nearly every statement does.
    pub operators: Vec<String>,
    /// The operators that the planner may find to have only constant operands.
    pub constant_operators: Vec<String>,
    /// It casts a constant to a type that is not built in, which may call a function.
    pub has_constant_cast: bool,
    /// It casts something other than a parameter or a string.
    pub casts_an_expression: bool,
    /// The settings that its inline literals are read under.
    pub settings: Vec<&'static str>,
    pub write: Option<Write>,
    /// It changes rows, perhaps in a CTE.
    pub modifies: bool,
    pub has_inline_strings: bool,
    /// It builds rows or takes them apart, so the fields of a composite type matter to it.
    pub uses_fields: bool,
}

impl Dependencies {
    /// How the text spells a relation that it scans.
    pub fn table_named(&self, name: &str) -> Option<&str> {
        let last_part = quoted([name].into_iter());
        self.lookups.iter().find_map(|lookup| match lookup {
            Lookup::Scanned(table) if table.ends_with(&last_part) => Some(table.as_str()),
            _ => None,
        })
    }
}

pub(crate) const COMPARISONS: [&str; 6] = ["=", "<>", "<", "<=", ">", ">="];

/// One `$n` in the text.
pub(crate) struct ParamUse {
    /// The index of the parameter, from 0.
    pub index: usize,
    pub span: Range<usize>,
    /// A cast in its place could give its name to a column of the result.
    pub may_name_a_column: bool,
}

#[derive(Default)]
pub(crate) struct Footprint {
    pub dependencies: Dependencies,
    pub inline_strings: Vec<String>,
    /// The last part of each name like `t.a`, which is a call of `a(t)` if there is no such column.
    pub fields: Vec<String>,
    /// In text order.
    pub params: Vec<ParamUse>,
    pub stores: Vec<Store>,
    /// The indices of the parameters that are a whole LIMIT or OFFSET.
    pub limits: Vec<usize>,
    /// The indices of those that are a whole argument of a function that might take any type.
    pub loose_arguments: Vec<usize>,
    /// It has an operator, perhaps the `=` that a CASE or a subquery implies.
    pub has_operators: bool,
    /// It creates a table, or gives the server a name in a way that no lookup covers.
    pub is_unprovable: bool,
    /// What its size in the server grows with.
    pub nodes: usize,
    pub joins: usize,
    /// How often it names a relation that it has named before.
    pub repeats: usize,
    pub has_star: bool,
}

impl Footprint {
    pub fn of(sql: &str, dialect: Dialect) -> Result<Footprint, Error> {
        let tree = Tree::parse(sql, dialect, Limits::default())?;
        let has_function_in_from = tree.walk().any(|node| matches!(node, Node::RangeFunction(_)));
        let has_subqueries = has_function_in_from
            || tree
                .walk()
                .any(|node| matches!(node, Node::RangeSubselect(_) | Node::CommonTableExpr(_)));
        let mut tracer = Tracer { sql, has_subqueries, footprint: Footprint::default() };
        for statement in tree.statements() {
            tracer.footprint.dependencies.write = write_of(statement);
            walk_scoped(statement, &mut tracer);
        }
        let mut footprint = tracer.footprint;
        footprint.params.sort_unstable_by_key(|param| param.span.start);
        let dependencies = &mut footprint.dependencies;
        dependencies.has_inline_strings = !footprint.inline_strings.is_empty();
        make_a_set(&mut footprint.fields);
        // The alias of a function in FROM can stand for a value of any type, and not only a row.
        if has_function_in_from {
            dependencies.functions.extend_from_slice(&footprint.fields);
            dependencies.constant_calls.extend_from_slice(&footprint.fields);
        }
        let scans = |lookups: &[Lookup]| {
            lookups.iter().filter(|lookup| matches!(lookup, Lookup::Scanned(_))).count()
        };
        let mentions = scans(&dependencies.lookups);
        make_a_set(&mut dependencies.lookups);
        footprint.repeats = mentions - scans(&dependencies.lookups);
        make_a_set(&mut dependencies.functions);
        make_a_set(&mut dependencies.constant_calls);
        make_a_set(&mut dependencies.column_calls);
        make_a_set(&mut dependencies.operators);
        make_a_set(&mut dependencies.constant_operators);
        make_a_set(&mut dependencies.settings);
        Ok(footprint)
    }
}

fn make_a_set<T: Ord>(items: &mut Vec<T>) {
    items.sort_unstable();
    items.dedup();
}

fn write_of(statement: Node<'_>) -> Option<Write> {
    match statement {
        Node::InsertStmt(insert) => {
            Some(Write::Insert { table: relation_name(insert.relation()?) })
        }
        Node::DeleteStmt(delete) => {
            Some(Write::Delete { table: relation_name(delete.relation()?) })
        }
        Node::UpdateStmt(update) => {
            let Node::ResTarget(first) = update.target_list().get(0)? else { return None };
            let column = quoted(first.name().into_iter());
            Some(Write::Update { table: relation_name(update.relation()?), column })
        }
        _ => None,
    }
}

fn relation_name(table: RangeVar<'_>) -> String {
    quoted([table.catalogname(), table.schemaname(), table.relname()].into_iter().flatten())
}

fn quoted<'a>(parts: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(parts.map(|part| format!("\"{}\"", part.replace('"', "\"\"")))).join(".")
}
