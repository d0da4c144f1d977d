//! Finds the column that each parameter is compared with or stored in.

use std::sync::Arc;

use ahash::{AHashMap, AHashSet};

use super::{ColumnUse, Name, ParamColumn};
use crate::ast::raw::Raw;
use crate::ast::scope::{Ctes, target_of};
use crate::ast::{AExpr, AExprKind, BoolExprType, JoinType, List, Node, RangeVar, SetOperation};

/// The FROM items of one query level.
#[derive(Default)]
struct Level<'a> {
    /// By alias or name; `None` for one that is not a table.
    items: AHashMap<&'a str, Option<Name>>,
    count: usize,
    target: Option<Name>,
}

#[derive(Default)]
pub(super) struct Columns<'a> {
    levels: Vec<Level<'a>>,
    /// The conditions that every row must meet.
    required: AHashSet<Option<Raw<'a>>>,
    found: Vec<ParamColumn>,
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
    if let Node::ParamRef(param) = without_casts(node) {
        usize::try_from(param.number()).ok()
    } else {
        None
    }
}

fn name_of(table: RangeVar<'_>) -> Name {
    Name::new(table.schemaname(), table.relname())
}

impl<'a> Columns<'a> {
    pub fn enter(&mut self, node: Node<'a>, ctes: &Ctes<'a>) {
        if node.is_query() {
            self.open_level(node, ctes);
        }
        match node {
            Node::SelectStmt(select) => self.require(select.where_clause()),
            Node::DeleteStmt(delete) => self.require(delete.where_clause()),
            Node::JoinExpr(join) if join.jointype() == JoinType::Inner => {
                self.require(join.quals())
            }
            Node::UpdateStmt(update) => {
                self.require(update.where_clause());
                self.assignments(update.target_list());
            }
            Node::OnConflictClause(conflict) => self.assignments(conflict.target_list()),
            Node::MergeWhenClause(when) if when.values().is_empty() => {
                self.assignments(when.target_list())
            }
            Node::MergeWhenClause(when) => {
                self.insertions(when.target_list(), when.values().iter())
            }
            Node::InsertStmt(insert) => {
                let Some(Node::SelectStmt(source)) = insert.select_stmt() else { return };
                source
                    .values_lists()
                    .iter()
                    .for_each(|row| self.insertions(insert.cols(), row.as_list().iter()));
                // Past a star, positions are unknown.
                let values = source.target_list().iter().map_while(|target| {
                    match target.children().next()? {
                        Node::ColumnRef(column) if column.fields().last_name().is_none() => None,
                        Node::AIndirection(_) => None,
                        value => Some(value),
                    }
                });
                self.insertions(
                    insert.cols(),
                    values.filter(|_| source.op() == SetOperation::None),
                );
            }
            Node::AExpr(comparison) => self.comparison(comparison),
            _ => {}
        }
    }

    pub fn leave(&mut self, node: Node<'a>) {
        if node.is_query() {
            self.levels.pop();
        }
    }

    pub fn finish(mut self) -> Vec<ParamColumn> {
        self.found.sort_by_key(|found| found.param);
        self.found.shrink_to_fit();
        self.found
    }

    fn open_level(&mut self, statement: Node<'a>, ctes: &Ctes<'a>) {
        let target = target_of(statement);
        let mut level = Level { target: target.map(name_of), ..Level::default() };
        let mut pending: Vec<Node<'a>> = match statement {
            Node::SelectStmt(select) => select.from_clause().iter().collect(),
            Node::UpdateStmt(update) => update.from_clause().iter().collect(),
            Node::DeleteStmt(delete) => delete.using_clause().iter().collect(),
            Node::MergeStmt(merge) => merge.source_relation().into_iter().collect(),
            _ => Vec::new(),
        };
        let mut add = |item: Node<'a>, own_name: Option<&'a str>, table: Option<Name>| {
            let alias = item
                .children()
                .find_map(|child| if let Node::Alias(a) = child { Some(a) } else { None });
            // An alias that renames columns hides which column is which.
            let table = table.filter(|_| alias.is_none_or(|alias| alias.colnames().is_empty()));
            level.items.insert(
                alias.and_then(|alias| alias.aliasname()).or(own_name).unwrap_or_default(),
                table,
            );
            level.count += 1;
        };
        if let Some(target) = target {
            add(target.into(), target.relname(), Some(name_of(target)));
        }
        while let Some(item) = pending.pop() {
            match item {
                Node::JoinExpr(join) => pending.extend(join.larg().into_iter().chain(join.rarg())),
                Node::RangeTableSample(sample) => pending.extend(sample.relation()),
                Node::RangeVar(table) => {
                    add(item, table.relname(), (!ctes.hides(table)).then(|| name_of(table)))
                }
                _ => add(item, None, None),
            }
        }
        self.levels.push(level);
    }

    fn require(&mut self, condition: Option<Node<'a>>) {
        let mut pending = Vec::from_iter(condition);
        while let Some(node) = pending.pop() {
            match node {
                Node::BoolExpr(and) if and.boolop() == BoolExprType::And => {
                    pending.extend(and.args())
                }
                _ => drop(self.required.insert(node.raw())),
            }
        }
    }

    fn store(&mut self, target: Node<'a>, value: Node<'a>, usage: ColumnUse) {
        if let (Node::ResTarget(target), Some(param)) = (target, param_number(value))
            && let Some(column) = target.name().filter(|_| target.indirection().is_empty())
        {
            let table = self.levels.last().and_then(|level| level.target.clone());
            self.found.push(ParamColumn { param, table, column: column.into(), usage });
        }
    }

    fn insertions(&mut self, columns: List<'a>, values: impl Iterator<Item = Node<'a>>) {
        columns
            .iter()
            .zip(values)
            .for_each(|(column, value)| self.store(column, value, ColumnUse::Inserted));
    }

    fn assignments(&mut self, targets: List<'a>) {
        for node in targets {
            let Node::ResTarget(target) = node else { continue };
            let value = match target.val() {
                Some(Node::MultiAssignRef(part)) => match part.source() {
                    Some(Node::RowExpr(row)) => {
                        row.args().get(part.colno().unsigned_abs() as usize - 1)
                    }
                    _ => None,
                },
                value => value,
            };
            value.into_iter().for_each(|value| self.store(node, value, ColumnUse::Assigned));
        }
    }

    fn comparison(&mut self, comparison: AExpr<'a>) {
        let (Some(left), Some(right)) = (comparison.lexpr(), comparison.rexpr()) else { return };
        let operator = comparison.name().catalog_name().unwrap_or_default();
        let is_comparison =
            matches!(operator, "=" | "<>" | "<" | "<=" | ">" | ">=" | "@>" | "<@" | "&&");
        if comparison.kind() == AExprKind::Nullif
            || comparison.kind() == AExprKind::Op && !is_comparison
        {
            return;
        }
        let alternatives = match right {
            Node::List(items) => Vec::from_iter(items),
            Node::AArrayExpr(array) if comparison.kind() == AExprKind::OpAny => {
                Vec::from_iter(array.elements())
            }
            _ => vec![right],
        };
        let is_equality = operator == "="
            && (matches!(comparison.kind(), AExprKind::Op | AExprKind::In)
                || comparison.kind() == AExprKind::OpAny && matches!(right, Node::AArrayExpr(_)))
            && self.required.contains(&Node::from(comparison).raw());
        if let Node::RowExpr(row) = left {
            for (index, field) in
                row.args().iter().enumerate().filter(|(_, f)| matches!(f, Node::ColumnRef(_)))
            {
                let values = alternatives.iter().map_while(|&alternative| match alternative {
                    Node::RowExpr(other) => other.args().get(index),
                    _ => None,
                });
                let values = Vec::from_iter(values);
                self.compare(field, &values, is_equality && values.len() == alternatives.len());
            }
        }
        self.compare(left, &alternatives, is_equality);
        self.compare(right, &[left], is_equality);
    }

    fn compare(&mut self, operand: Node<'a>, values: &[Node<'a>], is_equality: bool) {
        let Node::ColumnRef(reference) = without_casts(operand) else { return };
        let Some(column) = reference.fields().last_name() else { return };
        let params = Vec::from_iter(values.iter().filter_map(|&value| param_number(value)));
        if params.is_empty() {
            return;
        }
        // A cast can make different values of the column equal.
        let is_key =
            is_equality && params.len() == values.len() && matches!(operand, Node::ColumnRef(_));
        let usage = if is_key { ColumnUse::Equals } else { ColumnUse::Compared };
        let (table, column) = (self.table_of(reference.fields()), Arc::<str>::from(column));
        let found = params.into_iter().map(|param| ParamColumn {
            param,
            table: table.clone(),
            column: column.clone(),
            usage,
        });
        self.found.extend(found);
    }

    /// An unqualified column is taken to be of its level's table if there is only one.
    fn table_of(&self, column: List<'a>) -> Option<Name> {
        match column.iter().nth_back(1).and_then(Node::as_str) {
            Some(qualifier) => {
                self.levels.iter().rev().find_map(|level| level.items.get(qualifier))?.clone()
            }
            None => {
                self.levels.last().filter(|level| level.count == 1)?.items.values().next()?.clone()
            }
        }
    }
}
