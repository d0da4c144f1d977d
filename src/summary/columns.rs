//! Finds the column that each parameter or literal is compared with or stored in.

use std::sync::Arc;

use super::keys::{Equality, Keys};
use super::levels::Levels;
use super::{ColumnUse, Key, KeyValue, ParamColumn};
use crate::ast::scope::Ctes;
use crate::ast::{AExpr, AExprKind, InsertStmt, List, Node, RowExpr, SetOperation};

/// What counts as the value of a key.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Values {
    /// A summary serves every text of a shape, so it must not depend on literals.
    Params,
    ParamsAndLiterals,
}

pub(super) struct Columns<'a> {
    values: Values,
    levels: Levels<'a>,
    keys: Keys<'a>,
    found: Vec<ParamColumn>,
    inserted: Vec<Key<'a>>,
}

fn without_casts(mut node: Node<'_>) -> Node<'_> {
    while let Node::TypeCast(cast) = node
        && let Some(operand) = cast.arg()
    {
        node = operand;
    }
    node
}

fn param_number(node: Node<'_>) -> Option<usize> {
    without_casts(node).as_param()
}

/// Whether the node may stand for several columns, as `t.*` does.
fn may_expand(node: Node<'_>) -> bool {
    match node {
        Node::ColumnRef(column) => column.fields().last_name().is_none(),
        Node::AIndirection(access) => {
            matches!(access.indirection().iter().next_back(), Some(Node::AStar(_)))
        }
        _ => false,
    }
}

impl<'a> Columns<'a> {
    pub fn new(values: Values) -> Columns<'a> {
        let (levels, keys, found, inserted) = Default::default();
        Columns { values, levels, keys, found, inserted }
    }

    pub fn enter(&mut self, node: Node<'a>, parent: Option<Node<'a>>, ctes: &Ctes<'a>) {
        if node.is_query() {
            self.levels.open(node, parent, ctes);
        }
        match node {
            Node::UpdateStmt(update) => self.assignments(update.target_list()),
            Node::OnConflictClause(conflict) => self.assignments(conflict.target_list()),
            Node::MergeWhenClause(when) if when.values().is_empty() => {
                self.assignments(when.target_list());
            }
            Node::MergeWhenClause(when) => {
                self.insertions(when.target_list(), when.values().iter())
            }
            Node::InsertStmt(insert) => self.insert(insert),
            Node::AExpr(comparison) => self.comparison(comparison),
            _ => {}
        }
    }

    pub fn leave(&mut self, node: Node<'a>) {
        if node.is_query() {
            self.levels.close();
        }
    }

    /// Call this for each place where the tree names a table.
    pub fn mention(&mut self, table: Option<&'a str>) {
        self.keys.mention(table.unwrap_or_default());
    }

    pub fn into_param_columns(self) -> Vec<ParamColumn> {
        let mut found = self.found;
        self.keys.finish(|equality| {
            for entry in &mut found[equality.entries.clone()] {
                entry.usage = ColumnUse::Equals;
            }
        });
        found.sort_by_key(|found| found.param);
        found.shrink_to_fit();
        found
    }

    pub fn into_keys(self) -> Vec<Key<'a>> {
        let mut keys = self.inserted;
        self.keys.finish(|Equality { table, column, values, .. }| {
            let (table, values) = (table.clone(), values.clone());
            keys.push(Key { statement: 0, table, column, usage: ColumnUse::Equals, values });
        });
        keys
    }

    /// Finds the columns for which every row of a VALUES has a plain value.
    fn inserted_keys(&mut self, columns: List<'a>, rows: List<'a>) {
        let rows = Vec::from_iter(rows.iter().map(Node::as_list));
        if rows.is_empty() || rows.iter().any(|row| row.iter().any(may_expand)) {
            return;
        }
        for (index, target) in columns.iter().enumerate() {
            let values = rows.iter().map(|row| KeyValue::of(row.get(index)?));
            if let Node::ResTarget(target) = target
                && target.indirection().is_empty()
                && let (Some(column), Some(values)) = (target.name(), values.collect())
            {
                let (table, usage) = (self.levels.target().cloned(), ColumnUse::Inserted);
                self.inserted.push(Key { statement: 0, table, column, usage, values });
            }
        }
    }

    fn store(&mut self, target: Node<'a>, value: Node<'a>, usage: ColumnUse) {
        if let (Node::ResTarget(target), Some(param)) = (target, param_number(value))
            && let Some(column) = target.name()
            && target.indirection().is_empty()
        {
            let table = self.levels.target().cloned();
            self.found.push(ParamColumn { param, table, column: column.into(), usage });
        }
    }

    fn insert(&mut self, insert: InsertStmt<'a>) {
        let Some(Node::SelectStmt(source)) = insert.select_stmt() else { return };
        if self.values == Values::ParamsAndLiterals {
            self.inserted_keys(insert.cols(), source.values_lists());
        }
        for row in source.values_lists() {
            self.insertions(insert.cols(), row.as_list().iter());
        }
        if source.op() == SetOperation::None {
            let values = source.target_list().iter().map_while(|target| target.children().next());
            self.insertions(insert.cols(), values);
        }
    }

    fn insertions(&mut self, columns: List<'a>, values: impl Iterator<Item = Node<'a>>) {
        // Past a star, positions are unknown.
        for (column, value) in columns.iter().zip(values.take_while(|&value| !may_expand(value))) {
            self.store(column, value, ColumnUse::Inserted);
        }
    }

    fn assignments(&mut self, targets: List<'a>) {
        for node in targets {
            let Node::ResTarget(target) = node else { continue };
            if let (Some(table), Some(column)) = (self.levels.target(), target.name()) {
                self.keys.assign(table.name(), column);
            }
            let value = match target.val() {
                Some(Node::MultiAssignRef(part)) => match part.source() {
                    Some(Node::RowExpr(row)) => {
                        row.args().get(part.colno().unsigned_abs() as usize - 1)
                    }
                    _ => None,
                },
                value => value,
            };
            if let Some(value) = value {
                self.store(node, value, ColumnUse::Assigned);
            }
        }
    }

    fn comparison(&mut self, comparison: AExpr<'a>) {
        let (Some(left), Some(right)) = (comparison.lexpr(), comparison.rexpr()) else { return };
        let kind = comparison.kind();
        let operator = comparison.name().catalog_name().unwrap_or_default();
        let is_comparison =
            matches!(operator, "=" | "<>" | "<" | "<=" | ">" | ">=" | "@>" | "<@" | "&&");
        if kind == AExprKind::Nullif || (kind == AExprKind::Op && !is_comparison) {
            return;
        }
        let (alternatives, picks_one) = match (kind, right) {
            (_, Node::List(items)) => (Vec::from_iter(items), kind == AExprKind::In),
            (AExprKind::OpAny, Node::AArrayExpr(array)) => (Vec::from_iter(array.elements()), true),
            _ => (vec![right], kind == AExprKind::Op),
        };
        let equality = (operator == "=" && picks_one).then_some(Node::from(comparison));
        if let Node::RowExpr(row) = left {
            self.compare_rows(row, &alternatives, equality);
        }
        self.compare(left, &alternatives, equality);
        self.compare(right, &[left], equality);
    }

    fn compare_rows(&mut self, row: RowExpr<'a>, others: &[Node<'a>], equality: Option<Node<'a>>) {
        let fields_of = |other: &Node<'a>| match other {
            Node::RowExpr(other) => Some(other.args()),
            _ => None,
        };
        let rows = Vec::from_iter(others.iter().map_while(fields_of));
        let is_aligned =
            |fields: &List<'a>| fields.len() == row.args().len() && !fields.iter().any(may_expand);
        let are_aligned =
            rows.len() == others.len() && is_aligned(&row.args()) && rows.iter().all(is_aligned);
        for (index, field) in row.args().iter().enumerate() {
            if matches!(field, Node::ColumnRef(_)) {
                let values = Vec::from_iter(rows.iter().map_while(|other| other.get(index)));
                self.compare(field, &values, equality.filter(|_| are_aligned));
            }
        }
    }

    /// `equality` is the whole condition, if it says that `operand` equals one of `values`.
    fn compare(&mut self, operand: Node<'a>, values: &[Node<'a>], equality: Option<Node<'a>>) {
        let Node::ColumnRef(reference) = without_casts(operand) else { return };
        let Some(column) = reference.fields().last_name() else { return };
        let params = Vec::from_iter(values.iter().filter_map(|&value| param_number(value)));
        if params.is_empty() && self.values == Values::Params {
            return;
        }
        let first = self.found.len();
        let table = self.levels.table_of(reference.fields());
        let shared_name = Arc::<str>::from(column);
        self.found.extend(params.iter().map(|&param| ParamColumn {
            param,
            table: table.clone(),
            column: shared_name.clone(),
            usage: ColumnUse::Compared,
        }));
        // A cast can make different values of the column equal.
        let is_bare_column = matches!(operand, Node::ColumnRef(_));
        if let Some(condition) = equality
            && is_bare_column
            && (params.len() == values.len() || self.values == Values::ParamsAndLiterals)
            && !values.is_empty()
            && let Some(values) = values.iter().copied().map(KeyValue::of).collect()
            && let Some(filtered) = self.levels.filtered_by(condition, reference.fields())
        {
            let entries = first..self.found.len();
            self.keys.add(Equality { filtered, column, table, values, entries }, &self.levels);
        }
    }
}
