//! Finds the parameters that are a whole inserted or assigned value, and their columns.

use super::relation_name;
use super::tracer::{bare, param_index};
use crate::ast::scope::target_of;
use crate::ast::{List, Node};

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
    pub params: Vec<usize>,
}

/// The stores of one INSERT, UPDATE or MERGE, without those of its CTEs.
pub(super) fn of(statement: Node<'_>) -> Vec<Store> {
    let Some(table) = target_of(statement) else { return Vec::new() };
    let mut finder = Finder { table: relation_name(table), stores: Vec::new() };
    match statement {
        Node::InsertStmt(insert) => {
            if let Some(Node::SelectStmt(source)) = insert.select_stmt() {
                let rows = Vec::from_iter(source.values_lists().iter().map(Node::as_list));
                let selected = [source.target_list()];
                finder.insert(insert.cols(), if rows.is_empty() { &selected } else { &rows });
            }
            if let Some(conflict) = insert.on_conflict_clause() {
                finder.assign(conflict.target_list());
            }
        }
        Node::UpdateStmt(update) => finder.assign(update.target_list()),
        Node::MergeStmt(merge) => {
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
}

impl Finder {
    fn insert(&mut self, columns: List<'_>, rows: &[List<'_>]) {
        for position in 0..rows[0].len() {
            let column = match columns.get(position) {
                Some(target) => named(target),
                None => Some(Column::Position(position)),
            };
            self.add(column, rows.iter().filter_map(|row| row.get(position)));
        }
    }

    fn assign(&mut self, targets: List<'_>) {
        for target in targets {
            self.add(named(target), [target].into_iter());
        }
    }

    fn add<'t>(&mut self, column: Option<Column>, values: impl Iterator<Item = Node<'t>>) {
        let params = Vec::from_iter(values.filter_map(whole_param));
        if let Some(column) = column.filter(|_| !params.is_empty()) {
            self.stores.push(Store { table: self.table.clone(), column, params });
        }
    }
}

/// `None` for a field or an element of a column.
fn named(target: Node<'_>) -> Option<Column> {
    let Node::ResTarget(target) = target else { return None };
    let name = target.name().filter(|_| target.indirection().is_empty())?;
    Some(Column::Named(name.to_owned()))
}

fn whole_param(value: Node<'_>) -> Option<usize> {
    let value = if let Node::ResTarget(target) = value { target.val()? } else { value };
    let Node::MultiAssignRef(field) = value else { return param_index(bare(value)) };
    let Node::RowExpr(row) = field.source()? else { return None };
    param_index(bare(row.args().get(usize::try_from(field.colno() - 1).ok()?)?))
}
