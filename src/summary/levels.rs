//! Finds which item of FROM a column belongs to, and which conditions filter that item's rows.

use std::ops::Range;

use ahash::AHashMap;

use super::Name;
use crate::ast::raw::Raw;
use crate::ast::scope::{Ctes, target_of};
use crate::ast::{Alias, BoolExprType, JoinExpr, JoinType, List, Node};
use crate::stack;

/// A table, subquery or function in FROM, or the table that a statement writes to.
struct Item<'a> {
    /// `None` if it is not a table, or if an alias renames its columns.
    table: Option<Name>,
    /// The table's own name, if a condition on the item is sure to be one on that table.
    filtered_table: Option<&'a str>,
    has_alias: bool,
}

/// One SELECT, INSERT, UPDATE, DELETE or MERGE, without the queries inside it.
#[derive(Default)]
struct Level<'a> {
    /// No other level of the tree has this number.
    number: usize,
    /// From left to right, so that the items of a join are adjacent.
    items: Vec<Item<'a>>,
    /// The index of each item by its alias or name, or `None` if the name is not one item's.
    names: AHashMap<&'a str, Option<usize>>,
    target: Option<Name>,
    /// The conditions under nothing but AND in the WHERE or in an inner join's ON, each with the
    /// items that it can see.
    filters: AHashMap<Option<Raw<'a>>, Range<usize>>,
    /// Whether a column without a qualifier could belong to an enclosing query.
    sees_outer_columns: bool,
    /// Whether the queries inside it can see its items, or those of an enclosing query.
    shows_columns: bool,
}

/// What a condition filters.
#[derive(Clone, Copy)]
pub(super) enum Filtered<'a> {
    /// One mention of this table. Its level and its index there tell it from other mentions.
    Table { name: &'a str, level: usize, index: usize },
    /// One of the tables of this level. Only the catalog could tell which.
    SomeTableOf { level: usize },
}

/// The queries that the walk is inside, outermost first.
#[derive(Default)]
pub(super) struct Levels<'a> {
    open: Vec<Level<'a>>,
    count: usize,
}

impl<'a> Levels<'a> {
    pub fn open(&mut self, query: Node<'a>, parent: Option<Node<'a>>, ctes: &Ctes<'a>) {
        let is_apart_from_parent = match parent {
            Some(Node::RangeSubselect(subquery)) => !subquery.lateral(),
            Some(Node::InsertStmt(_)) => true,
            _ => false,
        };
        let sees_outer_columns = self.open.last().is_some_and(|outer| {
            if is_apart_from_parent { outer.sees_outer_columns } else { outer.shows_columns }
        });
        let mut level = Level { number: self.count, sees_outer_columns, ..Level::default() };
        if let Some(target) = target_of(query) {
            let name = Name::of(target);
            level.target = Some(name.clone());
            level.add(target.into(), target.relname(), Some(name));
        }
        let (from, condition) = match query {
            Node::SelectStmt(select) => (Some(select.from_clause()), select.where_clause()),
            Node::UpdateStmt(update) => (Some(update.from_clause()), update.where_clause()),
            Node::DeleteStmt(delete) => (Some(delete.using_clause()), delete.where_clause()),
            _ => (None, None),
        };
        for item in from.into_iter().flatten() {
            level.add_from_item(item, false, ctes);
        }
        if let Node::MergeStmt(merge) = query
            && let Some(source) = merge.source_relation()
        {
            level.add_from_item(source, false, ctes);
        }
        level.add_filters(condition, 0);
        level.shows_columns = sees_outer_columns || !level.items.is_empty();
        self.open.push(level);
        self.count += 1;
    }

    pub fn close(&mut self) {
        self.open.pop();
    }

    /// The table that the innermost query writes to.
    pub fn target(&self) -> Option<&Name> {
        self.open.last()?.target.as_ref()
    }

    /// The names of the innermost query's items, if they are all plain tables.
    pub fn plain_tables(&self) -> Option<Vec<&'a str>> {
        self.open.last()?.items.iter().map(|item| item.filtered_table).collect()
    }

    /// An unqualified column is taken to be of its level's table if there is only one.
    pub fn table_of(&self, column: List<'a>) -> Option<Name> {
        let item = match qualifier_of(column) {
            Some(name) => {
                let level = self.open.iter().rev().find(|level| level.names.contains_key(name))?;
                &level.items[level.names[name]?]
            }
            None => match &self.open.last()?.items[..] {
                [only] => only,
                _ => return None,
            },
        };
        item.table.clone()
    }

    /// The table whose rows count only if they meet `condition`, which is about `column`.
    ///
    /// A condition in a subquery does not filter the rows of an enclosing query: under NOT EXISTS
    /// it keeps the very rows that fail it.
    pub fn filtered_by(&self, condition: Node<'a>, column: List<'a>) -> Option<Filtered<'a>> {
        let level = self.open.last()?;
        let visible = level.filters.get(&condition.raw())?;
        let index = match qualifier_of(column) {
            Some(name) => (*level.names.get(name)?)?,
            None if level.sees_outer_columns => return None,
            None if level.items.len() == 1 => 0,
            None => return Some(Filtered::SomeTableOf { level: level.number }),
        };
        let item = &level.items[index];
        // `schema.table.column` never means an alias.
        let is_meant = visible.contains(&index) && !(column.len() > 2 && item.has_alias);
        let name = item.filtered_table.filter(|_| is_meant)?;
        Some(Filtered::Table { name, level: level.number, index })
    }
}

impl<'a> Level<'a> {
    /// `is_hidden` says that the item is in a join with an alias, which hides the names inside it.
    fn add_from_item(&mut self, item: Node<'a>, is_hidden: bool, ctes: &Ctes<'a>) {
        match item {
            Node::JoinExpr(join) => stack::recurse(|| self.add_join(join, is_hidden, ctes)),
            Node::RangeTableSample(sample) => {
                if let Some(table) = sample.relation() {
                    self.add_from_item(table, is_hidden, ctes);
                }
            }
            Node::RangeVar(table) if !ctes.hides(table) => {
                let added = self.add(item, table.relname(), Some(Name::of(table)));
                if is_hidden {
                    added.filtered_table = None;
                }
            }
            Node::RangeVar(cte) => _ = self.add(item, cte.relname(), None),
            _ => _ = self.add(item, None, None),
        }
    }

    fn add_join(&mut self, join: JoinExpr<'a>, is_hidden: bool, ctes: &Ctes<'a>) {
        let first = self.items.len();
        for side in [join.larg(), join.rarg()].into_iter().flatten() {
            self.add_from_item(side, is_hidden || join.alias().is_some(), ctes);
        }
        for alias in [join.alias(), join.join_using_alias()].into_iter().flatten() {
            self.names.insert(alias.aliasname().unwrap_or_default(), None);
        }
        if join.jointype() == JoinType::Inner {
            self.add_filters(join.quals(), first);
        }
    }

    fn add(
        &mut self,
        item: Node<'a>,
        own_name: Option<&'a str>,
        table: Option<Name>,
    ) -> &mut Item<'a> {
        let alias = alias_of(item);
        let index = self.items.len();
        if let Some(name) = alias.and_then(|alias| alias.aliasname()).or(own_name) {
            // Tables of two schemas can have one name.
            self.names.entry(name).and_modify(|known| *known = None).or_insert(Some(index));
        }
        // An alias that renames columns hides which column is which.
        let table = table.filter(|_| alias.is_none_or(|alias| alias.colnames().is_empty()));
        let filtered_table = if table.is_some() { own_name } else { None };
        self.items.push(Item { table, filtered_table, has_alias: alias.is_some() });
        &mut self.items[index]
    }

    /// The condition can see the items from `first_visible` to the last that has been added.
    fn add_filters(&mut self, condition: Option<Node<'a>>, first_visible: usize) {
        let mut pending = Vec::from_iter(condition);
        while let Some(node) = pending.pop() {
            match node {
                Node::BoolExpr(and) if and.boolop() == BoolExprType::And => {
                    pending.extend(and.args());
                }
                Node::AExpr(_) => {
                    _ = self.filters.insert(node.raw(), first_visible..self.items.len())
                }
                _ => {}
            }
        }
    }
}

fn alias_of(item: Node<'_>) -> Option<Alias<'_>> {
    item.children().find_map(|child| match child {
        Node::Alias(alias) => Some(alias),
        _ => None,
    })
}

fn qualifier_of(column: List<'_>) -> Option<&str> {
    column.iter().nth_back(1)?.as_str()
}
