//! What a tree tells `normalize` about tokens: which numbers are structure, and which keywords and
//! signs are values.

use smallvec::SmallVec;

use super::words::find_values;
use crate::Tree;
use crate::ast::{Constant, Node, SelectStmt, VariableSetKind};

/// What the tree says about the token at some offset. Of two roles for one token the earlier here
/// counts, as where the grammar reads the value of an option as a type.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Role {
    /// A column number or type modifier.
    Structure,
    /// A constant, or the minus sign of one.
    Value,
    /// A type or keyword that `(precision)` may follow.
    TakesPrecision,
}

pub(super) type Roles = SmallVec<[(usize, Role); 16]>;

/// The server allows no larger column number, so a larger number can only be a value.
const MOST_COLUMNS: i32 = 1664;
/// The same for a type modifier.
const LONGEST_TYPE: i32 = 83_886_080;

/// The roles in a tree, by offset.
pub(super) fn roles(tree: &Tree, sql: &str) -> Roles {
    let mut roles = Roles::new();
    let mut walk = tree.walk();
    while let Some(node) = walk.next() {
        match node {
            Node::AConst(literal) => {
                add(&mut roles, literal.location(), Role::Value);
                walk.skip_children();
            }
            Node::ColumnRef(_) | Node::RangeVar(_) => walk.skip_children(),
            Node::SqlValueFunction(function) => {
                add(&mut roles, function.location(), Role::TakesPrecision);
            }
            Node::TypeName(name) => {
                add(&mut roles, name.location(), Role::TakesPrecision);
                for modifier in name.typmods() {
                    add(&mut roles, integer_location(modifier, LONGEST_TYPE), Role::Structure);
                }
                walk.skip_children();
            }
            // The grammar makes constants of the keywords in transaction modes.
            Node::TransactionStmt(_) => walk.skip_children(),
            Node::VariableSetStmt(set) if set.kind() == VariableSetKind::SetMulti => {
                walk.skip_children();
            }
            Node::SelectStmt(select) => add_column_numbers(&mut roles, select),
            Node::AExpr(_) | Node::ResTarget(_) | Node::BoolExpr(_) => {}
            _ => find_values(node, sql, tree.dialect, |offset| roles.push((offset, Role::Value))),
        }
    }
    roles.sort_unstable();
    roles
}

fn add(roles: &mut Roles, location: Option<usize>, role: Role) {
    if let Some(location) = location {
        roles.push((location, role));
    }
}

/// A bare integer in ORDER BY, GROUP BY or DISTINCT ON is the number of a column.
fn add_column_numbers(roles: &mut Roles, select: SelectStmt<'_>) {
    let mut keys = Vec::from_iter(select.sort_clause());
    keys.extend(select.group_clause());
    keys.extend(select.distinct_clause());
    while let Some(key) = keys.pop() {
        match key {
            Node::SortBy(sort) => keys.extend(sort.node()),
            Node::GroupingSet(set) => keys.extend(set.content()),
            _ => add(roles, integer_location(key, MOST_COLUMNS), Role::Structure),
        }
    }
}

/// Where the node is, if it is an integer from 0 to `most`.
fn integer_location(node: Node<'_>, most: i32) -> Option<usize> {
    let Node::AConst(literal) = node else { return None };
    match literal.value() {
        Constant::Integer(number) if (0..=most).contains(&number) => literal.location(),
        _ => None,
    }
}
