//! The values that can choose a shard, as callers see them.

use super::{ColumnUse, Name, gather};
use crate::Tree;
use crate::ast::{Constant, Node, TypeName};

/// A column of which a statement touches only rows with certain values. See [`Tree::keys`].
#[derive(Clone, Debug)]
pub struct Key<'a> {
    pub(super) statement: usize,
    pub(super) table: Option<Name>,
    pub(super) column: &'a str,
    pub(super) usage: ColumnUse,
    pub(super) values: Vec<KeyValue<'a>>,
}

/// A parameter or a literal, perhaps with a cast that gives it a type.
#[derive(Clone, Copy, Debug)]
pub struct KeyValue<'a> {
    operand: Node<'a>,
    cast: Option<TypeName<'a>>,
}

impl Tree {
    /// The keys of each statement, whether their values are parameters, literals or both.
    ///
    /// ```
    /// let tree = pg_parameterize::parse("BEGIN; DELETE FROM t WHERE id IN (5, $1) AND n > 0")?;
    /// let [key] = &tree.keys()[..] else { unreachable!() };
    /// assert_eq!((key.statement(), key.table().unwrap().name(), key.column()), (1, "t", "id"));
    /// assert_eq!(key.values()[0].constant().unwrap().as_i64(), Some(5));
    /// assert_eq!(key.values()[1].param(), Some(1));
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn keys(&self) -> Vec<Key<'_>> {
        let keys_of = |(statement, node)| {
            gather::keys_of(node).into_iter().map(move |key| Key { statement, ..key })
        };
        self.statements().enumerate().flat_map(keys_of).collect()
    }
}

impl<'a> Key<'a> {
    /// The index of the statement. A key says nothing of the text's other statements.
    pub fn statement(&self) -> usize {
        self.statement
    }

    /// The column's table, or `None` if only the catalog could tell which of the query's it is.
    pub fn table(&self) -> Option<&Name> {
        self.table.as_ref()
    }

    /// The column's name.
    pub fn column(&self) -> &'a str {
        self.column
    }

    /// [`ColumnUse::Equals`], with the promise made there, or [`ColumnUse::Inserted`].
    pub fn usage(&self) -> ColumnUse {
        self.usage
    }

    /// The values that a row can have. For an INSERT, that of each row of its VALUES, in order.
    pub fn values(&self) -> &[KeyValue<'a>] {
        &self.values
    }
}

impl<'a> KeyValue<'a> {
    /// `None` unless the node is a parameter or literal that keeps its whole value. A modifier, the
    /// type `"char"`, a second cast or the cast of a number can cut or round it, and an array is
    /// many values.
    pub(super) fn of(node: Node<'a>) -> Option<KeyValue<'a>> {
        let (operand, cast) = match node {
            Node::TypeCast(cast) => (cast.arg()?, Some(cast.type_name()?)),
            _ => (node, None),
        };
        let is_whole = cast.is_none_or(|name| {
            name.typmods().is_empty()
                && name.array_bounds().is_empty()
                && name.names().last_name() != Some("char")
        });
        let is_value = match (operand.as_constant(), cast.and_then(|it| it.names().catalog_name()))
        {
            (None, _) => operand.as_param().is_some(),
            (Some(Constant::String(_) | Constant::Null), _) => true,
            (Some(number), Some("int2" | "int4" | "int8")) => number.as_i64().is_some(),
            _ => cast.is_none(),
        };
        (is_whole && is_value).then_some(KeyValue { operand, cast })
    }

    /// The `n`, if it is the parameter `$n`.
    pub fn param(self) -> Option<usize> {
        self.operand.as_param()
    }

    /// The value, if it is a literal.
    pub fn constant(self) -> Option<Constant<'a>> {
        self.operand.as_constant()
    }

    /// The type to read the value as, if it is cast.
    pub fn cast(self) -> Option<TypeName<'a>> {
        self.cast
    }

    /// Two values with the same identity are equal.
    pub(super) fn identity(self) -> impl Eq + std::hash::Hash + use<'a> {
        let cast = self.cast.map(Node::from);
        (self.param(), self.constant(), cast.map(|name| (name.qualifier(), name.name())))
    }
}
