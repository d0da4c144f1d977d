//! Structural equality.

use super::raw::{Raw, Value};
use super::schema::FieldKind;

/// Whether two trees are the same but for locations.
pub(super) fn same(left: Option<Raw<'_>>, right: Option<Raw<'_>>) -> bool {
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
