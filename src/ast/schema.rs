//! The fields of every node, as data, for code that treats all nodes alike.

use std::mem::offset_of;

use super::enums;
use crate::ffi::sys;

pub(crate) struct NodeSchema {
    pub name: &'static str,
    pub size: usize,
    pub fields: &'static [Field],
    /// Indices of the fields that a fingerprint covers, in the order in which it hashes them.
    pub hashed: &'static [usize],
    /// The offsets of the fields that point to a node or list.
    pub(super) children: &'static [usize],
}

pub(crate) struct Field {
    pub name: &'static str,
    pub(super) offset: usize,
    pub kind: FieldKind,
}

#[derive(Clone, Copy)]
pub(crate) enum FieldKind {
    /// A pointer to any node.
    Node,
    /// A pointer to a node of one type.
    Typed,
    List,
    /// The value node embedded in an `A_Const`.
    Constant,
    Text,
    Location,
    Bool,
    Char,
    Short,
    Int,
    Long,
    Oid,
    Enum(&'static [(u32, &'static str)]),
}

macro_rules! schema {
    ($($node:ident = $tag:ident, hashed $hashed:tt, children [$($($child:ident).+),*] {
        $($name:literal at $($path:ident).+: $kind:expr,)*
    })*) => {
        #[inline]
        pub(crate) const fn schema_of(tag: sys::NodeTag) -> &'static NodeSchema {
            use FieldKind::*;
            match tag {
                $(sys::$tag => &NodeSchema {
                    name: stringify!($node),
                    size: size_of::<sys::$node>(),
                    fields: &[$(Field {
                        name: $name,
                        offset: offset_of!(sys::$node, $($path).+),
                        kind: $kind,
                    },)*],
                    hashed: &$hashed,
                    children: &[$(offset_of!(sys::$node, $($child).+)),*],
                },)*
                // A list has items, not fields, and the grammar makes no other node.
                _ => &NodeSchema {
                    name: "List",
                    size: size_of::<sys::List>(),
                    fields: &[],
                    hashed: &[],
                    children: &[],
                },
            }
        }
    };
}

include!("generated/schema.rs");
