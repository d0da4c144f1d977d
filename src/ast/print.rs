//! The `Debug` form of a tree: an outline with one node on each line, and without fields that are
//! empty.

use std::fmt;

use super::Node;
use super::raw::{Raw, Value};
use super::schema::FieldKind;

/// Deeper nodes are indented no further, which keeps the output linear in the size of the tree.
const MOST_INDENT: usize = 100;

pub(super) fn outline(root: Raw<'_>, f: &mut fmt::Formatter<'_>) -> fmt::Result {
    let mut pending = vec![(0, "", Some(root))];
    while let Some((depth, label, raw)) = pending.pop() {
        if depth > 0 {
            write!(f, "\n{:indent$}{label} ", "", indent = 2 * depth.min(MOST_INDENT))?;
        }
        let Some(raw) = raw else {
            f.write_str("NIL")?;
            continue;
        };
        let node = raw.node();
        if node.raw().is_none() {
            write!(f, "{node:?}")?;
            continue;
        }
        f.write_str(node.type_name())?;
        if let Some(value) = node.as_constant() {
            write!(f, " {value:?}")?;
        }
        for (field, value) in raw.fields().filter(|(field, _)| field.name != "isnull") {
            scalar(field.name, field.kind, value, f)?;
        }
        pending.extend(raw.items().iter().rev().map(|&item| (depth + 1, "-", item)));
        pending.extend(raw.fields().rev().filter_map(|(field, value)| match value {
            Value::Child(Some(child)) if !raw.repeats_source() => {
                Some((depth + 1, field.name, Some(child)))
            }
            _ => None,
        }));
    }
    Ok(())
}

fn scalar(
    name: &str,
    kind: FieldKind,
    value: Value<'_, '_>,
    f: &mut fmt::Formatter<'_>,
) -> fmt::Result {
    match (kind, value) {
        (_, Value::Text(Some(text))) => write!(f, " {name}={text:?}"),
        (FieldKind::Enum(names), Value::Number(number)) => {
            let constant = names.iter().find(|(value, _)| i64::from(*value) == number);
            constant.map_or(Ok(()), |(_, constant)| write!(f, " {name}={constant}"))
        }
        (_, Value::Number(0)) | (FieldKind::Location, Value::Number(-1)) => Ok(()),
        (FieldKind::Bool, _) => write!(f, " {name}"),
        (FieldKind::Char, Value::Number(code)) => write!(f, " {name}={:?}", char::from(code as u8)),
        (_, Value::Number(number)) => write!(f, " {name}={number}"),
        _ => Ok(()),
    }
}

impl fmt::Debug for Node<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match *self {
            Node::String(text) => write!(f, "{text:?}"),
            Node::Integer(number) => write!(f, "{number}"),
            Node::Float(text) => f.write_str(text),
            Node::Boolean(value) => write!(f, "{value}"),
            other => match other.raw() {
                Some(raw) => outline(raw, f),
                None => f.write_str("NIL"),
            },
        }
    }
}
