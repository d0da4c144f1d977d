//! What a tree tells `normalize` about tokens: which numbers are structure, and which keywords and
//! signs are values.

use smallvec::SmallVec;

use crate::Tree;
use crate::ast::{Constant, Node, VariableSetKind};

/// What the tree says about the token at some offset.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// A column number or type modifier.
    Structure,
    /// A type or keyword that `(precision)` may follow.
    TakesPrecision,
    /// A constant, or the minus sign of one.
    Value,
}

pub(super) type Roles = SmallVec<[(usize, Role); 16]>;

/// By offset.
pub(super) fn roles(tree: &Tree) -> Roles {
    let mut roles = Roles::new();
    let mut add = |location: Option<usize>, role| {
        location.into_iter().for_each(|location| roles.push((location, role)))
    };
    // A larger number than the server allows there can only be a value.
    let (most_columns, longest_type) = (1664, 83_886_080);
    let integer_at = |node: Node<'_>, most: i32| match node {
        Node::AConst(number) if matches!(number.value(), Constant::Integer(n) if (0..=most).contains(&n)) => {
            number.location()
        }
        _ => None,
    };
    let mut walk = tree.walk();
    while let Some(node) = walk.next() {
        match node {
            Node::AConst(literal) => {
                add(literal.location(), Role::Value);
                walk.skip_children();
            }
            Node::ColumnRef(_) | Node::RangeVar(_) => walk.skip_children(),
            Node::SqlValueFunction(function) => add(function.location(), Role::TakesPrecision),
            Node::TypeName(name) => {
                add(name.location(), Role::TakesPrecision);
                name.typmods()
                    .iter()
                    .for_each(|modifier| add(integer_at(modifier, longest_type), Role::Structure));
                walk.skip_children();
            }
            // The grammar makes constants of the keywords in transaction modes.
            Node::TransactionStmt(_) => walk.skip_children(),
            Node::VariableSetStmt(set) if set.kind() == VariableSetKind::SetMulti => {
                walk.skip_children()
            }
            Node::SelectStmt(select) => {
                let mut keys = Vec::from_iter(
                    select
                        .sort_clause()
                        .iter()
                        .chain(select.group_clause())
                        .chain(select.distinct_clause()),
                );
                while let Some(key) = keys.pop() {
                    match key {
                        Node::SortBy(sort) => keys.extend(sort.node()),
                        Node::GroupingSet(set) => keys.extend(set.content()),
                        _ => add(integer_at(key, most_columns), Role::Structure),
                    }
                }
            }
            _ => {}
        }
    }
    roles.sort_unstable();
    roles
}
