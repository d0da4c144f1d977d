//! What the JSON of each part of a tree is. Nothing is built: a value only points into the tree.
//!
//! The format follows protobuf's, so a field is left out if it is zero, false, empty or NULL.

use crate::ast::raw::{Raw, Value};
use crate::ast::schema::{Field, FieldKind};
use crate::ffi::sys;
use crate::{Error, ErrorKind};

#[derive(Clone, Copy)]
pub(super) enum Json<'a> {
    Bool(bool),
    Number(i64),
    Char(char),
    /// The name of an enum's constant, which needs no escapes.
    Name(&'static str),
    Text(&'a str),
    /// A list's items, and the function that makes an object of each.
    Array(&'a [Option<Raw<'a>>], fn(Raw<'a>) -> Object<'a>),
    Object(Object<'a>),
}

#[derive(Clone, Copy)]
pub(super) enum Object<'a> {
    /// The whole tree, which is a list of `RawStmt`.
    Root(Option<Raw<'a>>),
    /// Its one key is the node's type, and holds the node's fields.
    Tagged(Raw<'a>),
    /// A node's fields.
    Fields(Raw<'a>),
    /// The fields of the `CreateStmt` that a `CreateForeignTableStmt` starts with.
    Base(Raw<'a>),
    Empty,
}

/// A `CreateForeignTableStmt` has this many fields after those of its base.
const FIELDS_AFTER_BASE: usize = 2;

impl<'a> Object<'a> {
    /// Calls `entry` with each key and its value, in order.
    #[inline(always)]
    pub fn for_each<E>(
        self,
        mut entry: impl FnMut(&'static str, Json<'a>) -> Result<(), E>,
    ) -> Result<(), E> {
        let (node, indices) = match self {
            Object::Root(list) => {
                entry("version", Json::Number(sys::PG_VERSION_NUM.into()))?;
                return entry("stmts", Json::Array(list.map_or(&[], Raw::items), Object::Fields));
            }
            Object::Tagged(node) => {
                return entry(node.schema().name, Json::Object(Object::Fields(node)));
            }
            Object::Empty => return Ok(()),
            Object::Base(node) => (node, 0..node.schema().fields.len() - FIELDS_AFTER_BASE),
            Object::Fields(node) => {
                let count = node.schema().fields.len();
                match node.tag() {
                    sys::T_List => {
                        return entry("items", Json::Array(node.items(), Object::Tagged));
                    }
                    sys::T_CreateForeignTableStmt => {
                        entry("base", Json::Object(Object::Base(node)))?;
                        (node, count - FIELDS_AFTER_BASE..count)
                    }
                    _ => (node, 0..count),
                }
            }
        };
        for index in indices {
            let (field, value) = node.get(index);
            if let Some((key, json)) = entry_for(node.tag(), field, value) {
                entry(key, json)?;
            }
        }
        Ok(())
    }
}

/// The key and value for a field of a node with that tag, or `None` if the field is left out.
#[inline(always)]
pub(super) fn entry_for<'a>(
    tag: sys::NodeTag,
    field: &'static Field,
    value: Value<'a, 'a>,
) -> Option<(&'static str, Json<'a>)> {
    // These nodes are written by hand in libpg_query, and keep a field that is zero or empty.
    let keeps_all = matches!(tag, sys::T_String | sys::T_Float | sys::T_Boolean | sys::T_BitString);
    let json = match (value, field.kind) {
        (Value::Child(child), FieldKind::List) => Json::Array(child?.items(), Object::Tagged),
        (Value::Child(child), FieldKind::Typed) => Json::Object(Object::Fields(child?)),
        (Value::Child(child), _) => Json::Object(Object::Tagged(child?)),
        (Value::Constant(constant), _) => return constant.map(constant_entry),
        (Value::Text(text), _) => Json::Text(text.filter(|text| !text.is_empty() || keeps_all)?),
        (Value::Number(number), FieldKind::Enum(names)) => {
            Json::Name(names.iter().find(|(value, _)| i64::from(*value) == number)?.1)
        }
        (Value::Number(0), FieldKind::Location) if tag == sys::T_A_Const => Json::Number(0),
        (Value::Number(0), _) if !keeps_all => return None,
        (Value::Number(number), FieldKind::Bool) => Json::Bool(number != 0),
        (Value::Number(number), FieldKind::Char) => Json::Char(char::from(number as u8)),
        (Value::Number(number), FieldKind::Oid) => Json::Number((number as u32).into()),
        (Value::Number(number), _) => Json::Number(number),
    };
    Some((field.name, json))
}

/// An `A_Const` names its value after the one field of that value's node.
#[inline(always)]
fn constant_entry(constant: Raw<'_>) -> (&'static str, Json<'_>) {
    if constant.tag() == sys::T_Integer {
        return ("ival", Json::Object(Object::Fields(constant)));
    }
    let (field, value) = constant.get(0);
    let is_false = matches!(value, Value::Number(0));
    (field.name, Json::Object(if is_false { Object::Empty } else { Object::Fields(constant) }))
}

/// The columns of `SET (a, b) = source` share their source, but the JSON repeats it for each. Such
/// statements can nest, so a short text could otherwise take exponential time and memory.
pub(super) fn check_repeats(root: Option<Raw<'_>>) -> Result<(), Error> {
    const MOST_REPEATED_BYTES: usize = 256 << 20;
    const BYTES_PER_NODE: usize = 64;
    let mut repeated_bytes = 0_usize;
    // Each node is visited once, with the number of times that it is written.
    let mut pending = Vec::with_capacity(32);
    pending.extend(root.map(|root| (root, 1_usize)));
    while let Some((node, mut copies)) = pending.pop() {
        if copies > 1 {
            let bytes = (BYTES_PER_NODE + text_bytes(node)).saturating_mul(copies - 1);
            repeated_bytes = repeated_bytes.saturating_add(bytes);
        }
        if let crate::ast::Node::MultiAssignRef(part) = node.node() {
            copies = copies.saturating_mul(part.ncolumns() as usize);
        }
        pending.extend(node.children().map(|child| (child, copies)));
    }
    if repeated_bytes > MOST_REPEATED_BYTES {
        let message = "the JSON would repeat the source of SET (a, b, …) = … too often";
        return Err(Error::new(ErrorKind::Limit, message));
    }
    Ok(())
}

/// The length of the strings in the node's own fields.
fn text_bytes(node: Raw<'_>) -> usize {
    let bytes = |(_, value)| match value {
        Value::Text(text) => text.map_or(0, str::len),
        Value::Constant(constant) => constant.map_or(0, text_bytes),
        _ => 0,
    };
    node.fields().map(bytes).sum()
}
