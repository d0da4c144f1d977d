//! Finds the parameters in inserted or assigned values, and their columns.

use super::relation_name;
use super::tracer::{bare, param_index};
use crate::ast::scope::target_of;
use crate::ast::{List, Node};
use crate::param::builtins::builtin;

#[derive(PartialEq)]
pub(crate) enum Column {
    Named(String),
    /// Counted from 0, in an INSERT with no list of columns.
    Position(usize),
}

/// The parameters whose values go into one column.
pub(crate) struct Store {
    /// As it is written in the statement's lookups.
    pub table: String,
    pub column: Column,
    /// Each of these is a whole value.
    pub params: Vec<usize>,
    /// Each of these is an element of an array.
    pub elements: Vec<usize>,
    /// The planner computes a value from these.
    pub operands: Vec<usize>,
    /// EXPLAIN writes the value out, as it does for an UPDATE and for an INSERT of one row.
    pub is_shown: bool,
}

/// The stores of one INSERT, UPDATE or MERGE, without those of its CTEs.
pub(super) fn of(statement: Node<'_>) -> Vec<Store> {
    let Some(table) = target_of(statement) else { return Vec::new() };
    let mut finder = Finder { table: relation_name(table), stores: Vec::new(), is_shown: true };
    match statement {
        Node::InsertStmt(insert) => {
            if let Some(Node::SelectStmt(source)) = insert.select_stmt() {
                let rows = Vec::from_iter(source.values_lists().iter().map(Node::as_list));
                finder.is_shown = rows.len() <= 1;
                let selected = [source.target_list()];
                finder.insert(insert.cols(), if rows.is_empty() { &selected } else { &rows });
            }
            if let Some(conflict) = insert.on_conflict_clause() {
                finder.is_shown = false;
                finder.assign(conflict.target_list());
            }
        }
        Node::UpdateStmt(update) => finder.assign(update.target_list()),
        Node::MergeStmt(merge) => {
            finder.is_shown = false;
            for clause in merge.merge_when_clauses() {
                if let Node::MergeWhenClause(clause) = clause {
                    finder.assign(clause.target_list());
                    finder.insert(clause.target_list(), &[clause.values()]);
                }
            }
        }
        _ => {}
    }
    finder.stores
}

struct Finder {
    table: String,
    stores: Vec<Store>,
    is_shown: bool,
}

impl Finder {
    fn insert(&mut self, columns: List<'_>, rows: &[List<'_>]) {
        for position in 0..rows[0].len() {
            let values = rows.iter().filter_map(|row| row.get(position));
            self.add(columns.get(position), position, values);
        }
    }

    fn assign(&mut self, targets: List<'_>) {
        for target in targets {
            self.add(Some(target), 0, [target].into_iter());
        }
    }

    /// The position counts only where no target names the column.
    fn add<'t>(
        &mut self,
        target: Option<Node<'_>>,
        position: usize,
        values: impl Iterator<Item = Node<'t>>,
    ) {
        let (column, is_whole) = match target {
            Some(Node::ResTarget(target)) => {
                let name = target.name().unwrap_or_default().to_owned();
                (Column::Named(name), target.indirection().is_empty())
            }
            _ => (Column::Position(position), true),
        };
        let (mut params, mut elements, mut operands) = (Vec::new(), Vec::new(), Vec::new());
        let mut pending = Vec::from_iter(values.filter_map(value_of).map(|it| (it, is_whole)));
        while let Some((value, is_whole)) = pending.pop() {
            match bare(value) {
                Node::AArrayExpr(array) => {
                    pending.extend(array.elements().iter().map(|element| (element, false)));
                }
                param @ Node::ParamRef(_) if is_whole => params.extend(param_index(param)),
                param @ Node::ParamRef(_) => elements.extend(param_index(param)),
                value if value.walk().any(waits_for_a_row) => {}
                value => operands.extend(value.walk().filter_map(param_index)),
            }
        }
        if params.len() + elements.len() + operands.len() > 0 {
            let (table, is_shown) = (self.table.clone(), self.is_shown);
            self.stores.push(Store { table, column, params, elements, operands, is_shown });
        }
    }
}

/// Whether the planner leaves it to be evaluated for each row.
fn waits_for_a_row(node: Node<'_>) -> bool {
    match node {
        Node::FuncCall(call) => {
            call.funcname().catalog_name().and_then(builtin).is_some_and(|it| it.never_folds)
        }
        _ => matches!(node, Node::ColumnRef(_) | Node::SubLink(_)),
    }
}

/// The expression that goes into one column.
fn value_of(value: Node<'_>) -> Option<Node<'_>> {
    let value = if let Node::ResTarget(target) = value { target.val()? } else { value };
    let Node::MultiAssignRef(field) = value else { return Some(value) };
    let Node::RowExpr(row) = field.source()? else { return None };
    row.args().get(usize::try_from(field.colno() - 1).ok()?)
}
