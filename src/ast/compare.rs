//! Structural equality.

use super::place::Spot;
use super::raw::{Raw, Value};
use super::schema::FieldKind;

/// Whether two trees are the same but for locations.
pub(crate) fn same(left: Option<Raw<'_>>, right: Option<Raw<'_>>) -> bool {
    let mut pending = vec![(left, right)];
    while let Some(pair) = pending.pop() {
        let (left, right) = match pair {
            (None, None) => continue,
            (Some(left), Some(right)) if left.tag() == right.tag() => (left, right),
            _ => return false,
        };
        if left.items().len() != right.items().len() {
            return false;
        }
        pending.extend(left.items().iter().copied().zip(right.items().iter().copied()));
        for ((field, ours), (_, theirs)) in left.fields().zip(right.fields()) {
            match (ours, theirs) {
                _ if matches!(field.kind, FieldKind::Location) => {}
                (Value::Child(_), _) if left.repeats_source() => {}
                (Value::Child(ours), Value::Child(theirs))
                | (Value::Constant(ours), Value::Constant(theirs)) => {
                    pending.push((ours, theirs));
                }
                (Value::Text(ours), Value::Text(theirs)) if ours == theirs => {}
                (Value::Number(ours), Value::Number(theirs)) if ours == theirs => {}
                _ => return false,
            }
        }
    }
    true
}

/// Whether two trees are the same but for locations, and for what is at the end of `path`, which
/// holds the indices of fields and items.
pub(crate) fn same_except(
    mut left: Option<Raw<'_>>,
    mut right: Option<Raw<'_>>,
    path: &[usize],
) -> bool {
    for &step in path {
        let (Some(ours), Some(theirs)) = (left, right) else { return false };
        if ours.tag() != theirs.tag() || ours.items().len() != theirs.items().len() {
            return false;
        }
        (left, right) = (None, None);
        for (ours, theirs) in Spot::all_in(ours).zip(Spot::all_in(theirs)) {
            match (ours.value(), theirs.value()) {
                _ if ours.index == step => (left, right) = (ours.child(), theirs.child()),
                _ if ours.field().is_some_and(|it| matches!(it.kind, FieldKind::Location)) => {}
                (Value::Child(ours), Value::Child(theirs))
                | (Value::Constant(ours), Value::Constant(theirs))
                    if same(ours, theirs) => {}
                (Value::Text(ours), Value::Text(theirs)) if ours == theirs => {}
                (Value::Number(ours), Value::Number(theirs)) if ours == theirs => {}
                _ => return false,
            }
        }
    }
    true
}
