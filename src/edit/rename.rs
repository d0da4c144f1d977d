//! The common edits that rename a relation or a schema.

use ahash::AHashSet;

use super::refuse;
use crate::ast::kinds::ListedRelation;
use crate::ast::raw::Value;
use crate::ast::scope::{Ctes, ScopedVisitor, is_target, walk_scoped};
use crate::ast::{List, Node, RangeVar};
use crate::ffi::sys;
use crate::{Error, Place, Tree};

impl Tree {
    /// Renames the relation `from` to `to`, in `schema` or, given `None`, however it is qualified.
    /// Returns the number of references changed.
    ///
    /// CTEs of that name are left alone. Where the old name also qualifies a column, it stays as an
    /// alias.
    ///
    /// ```
    /// let mut tree = pg_parameterize::parse("select orders.id from orders")?;
    /// tree.rename_relation(None, "orders", "orders_7")?;
    /// assert_eq!(tree.deparse()?, "SELECT orders.id FROM orders_7 orders");
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn rename_relation(
        &mut self,
        schema: Option<&str>,
        from: &str,
        to: &str,
    ) -> Result<usize, Error> {
        check_name(to)?;
        self.edit(|tree, edits| {
            let mut found = References { schema, from, to, ..References::default() };
            tree.statements().for_each(|statement| walk_scoped(statement, &mut found));
            if found.is_captured {
                return Err(refuse(format!("a CTE called {to} would hide the renamed relation")));
            }
            let is_either = |name: Option<&str>| name == Some(from) || name == Some(to);
            let keeps_old_name =
                found.has_namesake || tree.walk().flat_map(names_used_by).any(is_either);
            let mut count = found.tables.len();
            for &(table, takes_alias) in &found.tables {
                edits.rename(Place::field(table, "relname"), to);
                if takes_alias && keeps_old_name {
                    let name = [("aliasname", Value::Text(Some(from)))];
                    edits.put(
                        Place::field(table, "alias"),
                        edits.builder.node(sys::T_Alias, &name)?,
                    );
                }
            }
            for node in tree.walk() {
                // An alias cannot be qualified, so `schema.table.column` becomes `table.column`.
                if let Node::ColumnRef(column) = node
                    && let parts = column.fields()
                    && found.matches(part_from_end(parts, 2), part_from_end(parts, 1))
                {
                    (0..parts.len() - 2).for_each(|index| edits.remove(Place::item(parts, index)));
                }
                for listed in ListedRelation::all_in(node) {
                    if found.matches(listed.schema(), listed.name()) {
                        edits.rename(Place::item(listed.parts, listed.index), to);
                        count += 1;
                    }
                }
            }
            Ok(count)
        })
    }

    /// Renames the schema `from` to `to` where it qualifies a relation, column, function or type.
    /// Returns the number of names changed.
    ///
    /// ```
    /// let mut tree = pg_parameterize::parse("select app.total(o) from app.orders o")?;
    /// tree.rename_schema("app", "Tenant 7")?;
    /// assert_eq!(tree.deparse()?, r#"SELECT "Tenant 7".total(o) FROM "Tenant 7".orders o"#);
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn rename_schema(&mut self, from: &str, to: &str) -> Result<usize, Error> {
        check_name(to)?;
        if from == "pg_catalog" {
            return Err(refuse("the grammar itself refers to pg_catalog, so it cannot be renamed"));
        }
        self.edit(|tree, edits| {
            // The grammar puts some types in two places, and the walk comes to them twice.
            let (mut seen, mut count) = (AHashSet::new(), 0);
            for node in tree.walk().filter(|node| seen.insert(node.raw())) {
                for (place, _) in schemas_in(node).filter(|&(_, schema)| schema == Some(from)) {
                    edits.rename(place, to);
                    count += 1;
                }
            }
            Ok(count)
        })
    }
}

/// PostgreSQL would cut a longer name short.
fn check_name(name: &str) -> Result<(), Error> {
    let is_valid = (1..64).contains(&name.len()) && !name.contains('\0');
    if is_valid { Ok(()) } else { Err(refuse("a name is 1 to 63 bytes long and holds no NUL")) }
}

/// The part of a qualified name that is `distance` before the last.
fn part_from_end(name: List<'_>, distance: usize) -> Option<&str> {
    name.iter().nth_back(distance)?.as_str()
}

/// The places where the node itself may name a schema, and the names there.
fn schemas_in<'a>(node: Node<'a>) -> impl Iterator<Item = (Place<'a>, Option<&'a str>)> {
    let part = |name: List<'a>, distance: usize| {
        let index = name.len().checked_sub(distance + 1)?;
        Some((Place::item(name, index), part_from_end(name, distance)))
    };
    let own = match node {
        Node::RangeVar(table) => Some((Place::field(table, "schemaname"), table.schemaname())),
        Node::ColumnRef(column) => part(column.fields(), 2),
        Node::FuncCall(call) => part(call.funcname(), 1),
        Node::ObjectWithArgs(function) => part(function.objname(), 1),
        Node::TypeName(name) => part(name.names(), 1 + usize::from(name.pct_type())),
        _ => None,
    };
    let listed = ListedRelation::all_in(node);
    own.into_iter().chain(listed.filter_map(move |it| part(it.parts, it.parts.len() - it.index)))
}

/// The names by which a node refers to an item of FROM.
fn names_used_by(node: Node<'_>) -> Vec<Option<&str>> {
    match node {
        Node::ColumnRef(column) => Vec::from_iter(column.fields().iter().map(Node::as_str)),
        Node::LockingClause(lock) => {
            Vec::from_iter(lock.locked_rels().iter().map(|name| match name {
                Node::RangeVar(name) => name.relname(),
                _ => None,
            }))
        }
        Node::Alias(alias) => vec![alias.aliasname()],
        _ => Vec::new(),
    }
}

/// The references to the relation that is being renamed.
#[derive(Default)]
struct References<'a, 'n> {
    schema: Option<&'n str>,
    from: &'n str,
    to: &'n str,
    /// Each reference, and whether it can take an alias.
    tables: Vec<(RangeVar<'a>, bool)>,
    /// Another relation already has the new name.
    has_namesake: bool,
    /// A CTE with the new name is in scope at one of the references.
    is_captured: bool,
}

impl References<'_, '_> {
    fn matches(&self, schema: Option<&str>, name: Option<&str>) -> bool {
        name == Some(self.from) && (self.schema.is_none() || self.schema == schema)
    }
}

impl<'a> ScopedVisitor<'a> for References<'a, '_> {
    fn enter(&mut self, node: Node<'a>, parent: Option<Node<'a>>, ctes: &Ctes<'a>) {
        let Node::RangeVar(table) = node else { return };
        if !self.matches(table.schemaname(), table.relname()) {
            self.has_namesake |= table.relname() == Some(self.to);
            return;
        }
        let in_query = parent.is_some_and(|p| {
            p.is_query() || matches!(p, Node::JoinExpr(_) | Node::RangeTableSample(_))
        });
        self.tables.push((table, in_query && table.alias().is_none()));
        self.is_captured |=
            table.schemaname().is_none() && !is_target(table, parent) && ctes.has(self.to);
    }
}
