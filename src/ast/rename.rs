//! Edits that rename a relation or a schema.

use ahash::{AHashMap, AHashSet};

use super::build::{Builder, Mapper, Slot};
use super::edit::refuse;
use super::raw::{Raw, Value};
use super::scope::{Ctes, ScopedVisitor, is_target, walk_scoped};
use super::tree::Tree;
use super::{List, Node, ObjectType};
use crate::Error;
use crate::ffi::sys;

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
        let mut count = 0;
        self.replace(|builder, root| {
            let (tables, names_in_use) = Default::default();
            let mut rename = Relation {
                builder,
                schema,
                from,
                to,
                tables,
                names_in_use,
                captured: false,
                count: 0,
            };
            root.node().children().for_each(|statement| walk_scoped(statement, &mut rename));
            if rename.captured {
                return Err(refuse(format!("a CTE called {to} would hide the renamed relation")));
            }
            rename.names_in_use.extend(root.node().walk().flat_map(names_used_by).flatten());
            builder.map_statements(root, &mut rename).inspect(|_| count = rename.count)
        })?;
        Ok(count)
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
        let mut count = 0;
        self.replace(|builder, root| {
            let mut rename = Schema { builder, from, to, count: 0 };
            builder.map_statements(root, &mut rename).inspect(|_| count = rename.count)
        })?;
        Ok(count)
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

fn with_part<'a>(
    builder: Builder<'a>,
    name: List<'a>,
    distance: usize,
    to: &str,
) -> Result<Option<Raw<'a>>, Error> {
    let mut parts = name.raw().map_or(&[][..], Raw::items).to_vec();
    parts[name.len() - 1 - distance] = Some(builder.string(to)?);
    builder.list(&parts)
}

/// DROP names its objects by lists of strings. Returns the statement with the part `distance`
/// before the last set to `to`, in each name that `matches`.
fn rename_dropped<'a>(
    builder: Builder<'a>,
    raw: Raw<'a>,
    (distance, to): (usize, &str),
    mut matches: impl FnMut(List<'a>) -> bool,
) -> Result<Raw<'a>, Error> {
    use ObjectType::{ForeignTable, Index, Matview, Sequence, Table, View};
    let Node::DropStmt(drop) = raw.node() else { return Ok(raw) };
    if !matches!(drop.remove_type(), Table | View | Matview | ForeignTable | Index | Sequence) {
        return Ok(raw);
    }
    let names = drop.objects().iter().map(Node::as_list);
    let names = names.map(|name| {
        if matches(name) { with_part(builder, name, distance, to) } else { Ok(name.raw()) }
    });
    builder.with(
        raw,
        &[("objects", Value::Child(builder.list(&names.collect::<Result<Vec<_>, Error>>()?)?))],
    )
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

struct Relation<'a, 'n> {
    builder: Builder<'a>,
    schema: Option<&'n str>,
    from: &'n str,
    to: &'n str,
    /// The references to rename, and whether each can take an alias.
    tables: AHashMap<Option<Raw<'a>>, bool>,
    names_in_use: AHashSet<&'a str>,
    captured: bool,
    count: usize,
}

impl Relation<'_, '_> {
    fn matches(&self, schema: Option<&str>, name: Option<&str>) -> bool {
        name == Some(self.from) && (self.schema.is_none() || self.schema == schema)
    }

    fn keeps_old_name(&self) -> bool {
        self.names_in_use.contains(self.from) || self.names_in_use.contains(self.to)
    }
}

impl<'a> ScopedVisitor<'a> for Relation<'a, '_> {
    fn enter(&mut self, node: Node<'a>, parent: Option<Node<'a>>, ctes: &Ctes<'a>) {
        let Node::RangeVar(table) = node else { return };
        if !self.matches(table.schemaname(), table.relname()) {
            return self.names_in_use.extend(table.relname().filter(|&name| name == self.to));
        }
        let in_query = parent.is_some_and(|p| {
            p.is_query() || matches!(p, Node::JoinExpr(_) | Node::RangeTableSample(_))
        });
        self.tables.insert(node.raw(), in_query && table.alias().is_none());
        self.captured |=
            table.schemaname().is_none() && !is_target(table, parent) && ctes.has(self.to);
    }
}

impl<'a> Mapper<'a> for Relation<'a, '_> {
    fn leave(&mut self, old: Raw<'a>, new: Raw<'a>, _: Slot<'a>) -> Result<Raw<'a>, Error> {
        let builder = self.builder;
        if let Some(&takes_alias) = self.tables.get(&Some(old)) {
            self.count += 1;
            let mut changes = vec![("relname", Value::Text(Some(self.to)))];
            if takes_alias && self.keeps_old_name() {
                let alias =
                    builder.node(sys::T_Alias, &[("aliasname", Value::Text(Some(self.from)))])?;
                changes.push(("alias", Value::Child(Some(alias))));
            }
            return builder.with(new, &changes);
        }
        // An alias cannot be qualified, so `schema.table.column` becomes `table.column`.
        if let Node::ColumnRef(column) = new.node()
            && let parts @ [_, _, _, ..] = column.fields().raw().map_or(&[][..], Raw::items)
            && self.matches(part_from_end(column.fields(), 2), part_from_end(column.fields(), 1))
        {
            return builder
                .with(new, &[("fields", Value::Child(builder.list(&parts[parts.len() - 2..])?))]);
        }
        rename_dropped(builder, new, (0, self.to), |name| {
            let matches = self.matches(part_from_end(name, 1), name.last_name());
            self.count += usize::from(matches);
            matches
        })
    }
}

struct Schema<'a, 'n> {
    builder: Builder<'a>,
    from: &'n str,
    to: &'n str,
    count: usize,
}

impl<'a> Mapper<'a> for Schema<'a, '_> {
    fn leave(&mut self, _: Raw<'a>, new: Raw<'a>, _: Slot<'a>) -> Result<Raw<'a>, Error> {
        let (builder, to) = (self.builder, self.to);
        let mut matches = |schema: Option<&str>| {
            self.count += usize::from(schema == Some(self.from));
            schema == Some(self.from)
        };
        let (field, name, distance) = match new.node() {
            Node::RangeVar(table) if matches(table.schemaname()) => {
                return builder.with(new, &[("schemaname", Value::Text(Some(to)))]);
            }
            Node::ColumnRef(column) => ("fields", column.fields(), 2),
            Node::FuncCall(call) => ("funcname", call.funcname(), 1),
            Node::ObjectWithArgs(function) => ("objname", function.objname(), 1),
            Node::TypeName(name) => ("names", name.names(), 1 + usize::from(name.pct_type())),
            _ => {
                return rename_dropped(builder, new, (1, to), |name| {
                    matches(part_from_end(name, 1))
                });
            }
        };
        if !matches(part_from_end(name, distance)) {
            return Ok(new);
        }
        builder.with(new, &[(field, Value::Child(with_part(builder, name, distance, to)?))])
    }
}
