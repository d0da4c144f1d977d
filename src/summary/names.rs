//! The aliases, CTE names and filter columns of a tree.

use ahash::AHashSet;

use super::Name;
use super::levels::Levels;
use crate::Tree;
use crate::ast::Node;
use crate::ast::raw::Raw;
use crate::ast::scope::{Ctes, ScopedVisitor, is_target, walk_scoped};

/// A column that a condition on rows reads. See [`Tree::filter_columns`].
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct FilterColumn<'a> {
    qualifier: Option<&'a str>,
    column: &'a str,
    table: Option<Name>,
}

impl<'a> FilterColumn<'a> {
    /// The alias or table name before the column, if the text gives one.
    pub fn qualifier(&self) -> Option<&'a str> {
        self.qualifier
    }

    /// The column's name.
    pub fn column(&self) -> &'a str {
        self.column
    }

    /// The column's table, as [`ParamColumn::table`](crate::ParamColumn::table) gives it.
    pub fn table(&self) -> Option<&Name> {
        self.table.as_ref()
    }
}

impl Tree {
    /// Each alias of a table or view, with what it stands for. They are sorted, each pair once.
    ///
    /// ```
    /// let tree = pg_parameterize::parse("WITH c AS (SELECT) SELECT FROM app.users u, c d")?;
    /// let [(alias, table)] = &tree.aliases()[..] else { unreachable!() };
    /// assert_eq!((*alias, table.schema(), table.name()), ("u", Some("app"), "users"));
    /// assert_eq!(tree.cte_names(), ["c"]);
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn aliases(&self) -> Vec<(&str, Name)> {
        let mut aliases = Aliases(Vec::new());
        self.statements().for_each(|statement| walk_scoped(statement, &mut aliases));
        sorted(aliases.0)
    }

    /// The names that WITH defines, sorted, each once.
    pub fn cte_names(&self) -> Vec<&str> {
        let definitions = self.walk().filter(|node| matches!(node, Node::CommonTableExpr(_)));
        sorted(definitions.filter_map(Node::name).collect())
    }

    /// The columns in any WHERE and in any join's ON, sorted, each once. Of a subquery there, only
    /// its own such conditions count.
    ///
    /// ```
    /// let tree = pg_parameterize::parse("SELECT a FROM users u WHERE lower(u.email) = 'x'")?;
    /// let [found] = &tree.filter_columns()[..] else { unreachable!() };
    /// assert_eq!((found.table().unwrap().name(), found.column()), ("users", "email"));
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn filter_columns(&self) -> Vec<FilterColumn<'_>> {
        let mut filters = Filters::default();
        self.statements().for_each(|statement| walk_scoped(statement, &mut filters));
        sorted(filters.found)
    }
}

fn sorted<T: Ord>(mut items: Vec<T>) -> Vec<T> {
    items.sort_unstable();
    items.dedup();
    items
}

struct Aliases<'a>(Vec<(&'a str, Name)>);

impl<'a> ScopedVisitor<'a> for Aliases<'a> {
    fn enter(&mut self, node: Node<'a>, parent: Option<Node<'a>>, ctes: &Ctes<'a>) {
        if let Node::RangeVar(table) = node
            && let Some(alias) = table.alias().and_then(|alias| alias.aliasname())
            && (!ctes.hides(table) || is_target(table, parent))
        {
            self.0.push((alias, Name::of(table)));
        }
    }
}

#[derive(Default)]
struct Filters<'a> {
    levels: Levels<'a>,
    /// The conditions of the nodes that have been entered.
    conditions: AHashSet<Raw<'a>>,
    /// For each node that the walk is inside, whether it is a part of a condition.
    is_filtering: Vec<bool>,
    found: Vec<FilterColumn<'a>>,
}

impl<'a> ScopedVisitor<'a> for Filters<'a> {
    fn enter(&mut self, node: Node<'a>, parent: Option<Node<'a>>, ctes: &Ctes<'a>) {
        if node.is_query() {
            self.levels.open(node, parent, ctes);
        }
        let is_filtering = !node.is_query()
            && (self.is_filtering.last() == Some(&true)
                || node.raw().is_some_and(|raw| self.conditions.contains(&raw)));
        self.is_filtering.push(is_filtering);
        self.conditions.extend(condition_of(node).and_then(Node::raw));
        if let Node::ColumnRef(reference) = node
            && let Some(column) = node.name().filter(|_| is_filtering)
        {
            let table = self.levels.table_of(reference.fields());
            self.found.push(FilterColumn { qualifier: node.qualifier(), column, table });
        }
    }

    fn leave(&mut self, node: Node<'a>) {
        self.is_filtering.pop();
        if node.is_query() {
            self.levels.close();
        }
    }
}

fn condition_of(node: Node<'_>) -> Option<Node<'_>> {
    match node {
        Node::SelectStmt(select) => select.where_clause(),
        Node::UpdateStmt(update) => update.where_clause(),
        Node::DeleteStmt(delete) => delete.where_clause(),
        Node::MergeStmt(merge) => merge.join_condition(),
        Node::MergeWhenClause(when) => when.condition(),
        Node::JoinExpr(join) => join.quals(),
        Node::OnConflictClause(conflict) => conflict.where_clause(),
        Node::InferClause(infer) => infer.where_clause(),
        Node::IndexStmt(index) => index.where_clause(),
        Node::CopyStmt(copy) => copy.where_clause(),
        Node::RuleStmt(rule) => rule.where_clause(),
        _ => None,
    }
}
