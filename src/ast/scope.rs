//! A walk that knows which names are CTEs where, and so which `RangeVar`s are tables.

use ahash::AHashMap;

use super::{Node, RangeVar, WithClause};
use crate::stack;

pub(crate) trait ScopedVisitor<'a> {
    /// Called for each node before those below it, except for references to CTEs and the names in
    /// `FOR UPDATE OF`.
    fn enter(&mut self, node: Node<'a>, parent: Option<Node<'a>>, ctes: &Ctes<'a>);

    fn leave(&mut self, _node: Node<'a>) {}
}

/// The CTE names in scope, each with the number of definitions that have it.
#[derive(Default)]
pub(crate) struct Ctes<'a>(AHashMap<&'a str, usize>);

impl<'a> Ctes<'a> {
    pub fn has(&self, name: &str) -> bool {
        self.0.get(name).is_some_and(|&count| count > 0)
    }

    pub fn hides(&self, table: RangeVar<'a>) -> bool {
        table.schemaname().is_none() && table.relname().is_some_and(|name| self.has(name))
    }

    fn count(&mut self, definition: Node<'a>) -> Option<&mut usize> {
        let Node::CommonTableExpr(cte) = definition else { return None };
        Some(self.0.entry(cte.ctename()?).or_default())
    }

    fn add(&mut self, definition: Node<'a>) {
        self.count(definition).into_iter().for_each(|count| *count += 1);
    }

    fn remove(&mut self, definition: Node<'a>) {
        self.count(definition).into_iter().for_each(|count| *count -= 1);
    }
}

pub(crate) fn walk_scoped<'a>(statement: Node<'a>, visitor: &mut impl ScopedVisitor<'a>) {
    visit(statement, None, &mut Ctes::default(), visitor);
}

/// The table that a statement writes to. It is never a CTE.
pub(crate) fn target_of(node: Node<'_>) -> Option<RangeVar<'_>> {
    match node {
        Node::InsertStmt(insert) => insert.relation(),
        Node::UpdateStmt(update) => update.relation(),
        Node::DeleteStmt(delete) => delete.relation(),
        Node::MergeStmt(merge) => merge.relation(),
        Node::IntoClause(into) => into.rel(),
        _ => None,
    }
}

pub(crate) fn is_target(table: RangeVar<'_>, parent: Option<Node<'_>>) -> bool {
    parent
        .and_then(target_of)
        .is_some_and(|target| Node::from(target).raw() == Node::from(table).raw())
}

fn with_clause(node: Node<'_>) -> Option<WithClause<'_>> {
    match node {
        Node::SelectStmt(select) => select.with_clause(),
        Node::InsertStmt(insert) => insert.with_clause(),
        Node::UpdateStmt(update) => update.with_clause(),
        Node::DeleteStmt(delete) => delete.with_clause(),
        Node::MergeStmt(merge) => merge.with_clause(),
        _ => None,
    }
}

fn visit<'a>(
    node: Node<'a>,
    parent: Option<Node<'a>>,
    ctes: &mut Ctes<'a>,
    visitor: &mut impl ScopedVisitor<'a>,
) {
    if let Node::RangeVar(table) = node
        && (matches!(parent, Some(Node::LockingClause(_)))
            || ctes.hides(table) && !is_target(table, parent))
    {
        return;
    }
    let with = with_clause(node);
    if let Some(with) = with {
        // Under RECURSIVE each definition sees all of them; otherwise only those before it.
        with.ctes().iter().filter(|_| with.recursive()).for_each(|definition| ctes.add(definition));
        for definition in with.ctes() {
            stack::recurse(|| visit(definition, Some(with.into()), ctes, visitor));
            if !with.recursive() {
                ctes.add(definition);
            }
        }
    }
    visitor.enter(node, parent, ctes);
    for child in node.children().filter(|child| !matches!(child, Node::WithClause(_))) {
        stack::recurse(|| visit(child, Some(node), ctes, visitor));
    }
    visitor.leave(node);
    with.iter().flat_map(|with| with.ctes()).for_each(|definition| ctes.remove(definition));
}
