//! A view for each node type, and the enum over all of them.

use std::fmt;

use super::enums::*;
use super::raw::{FromField, Raw, Value};
use super::{AConst, List};
use crate::ffi::sys;

macro_rules! views {
    ($($name:ident = $c_name:ident, $tag:ident {
        $($method:ident: $returns:ty = $($path:ident).+,)*
    })*) => {
        /// Any node of a parse tree. Its `Debug` form is an outline of the subtree.
        #[derive(Clone, Copy)]
        #[non_exhaustive]
        // A word-sized tag keeps copies aligned, which makes walks measurably faster.
        #[repr(usize)]
        pub enum Node<'a> {
            /// A list within a list, or in place of a node.
            List(List<'a>),
            /// A name, or a string that the grammar takes as it is. Literals in expressions are
            /// [`AConst`].
            String(&'a str),
            /// An integer that the grammar takes as it is.
            Integer(i32),
            /// Any other such number, as written.
            Float(&'a str),
            /// A boolean that the grammar takes as it is.
            Boolean(bool),
            /// A literal.
            AConst(AConst<'a>),
            $(#[doc = concat!("A `", stringify!($c_name), "` node.")] $name($name<'a>),)*
        }

        impl<'a> Node<'a> {
            #[inline]
            pub(super) fn from_raw(raw: Raw<'a>) -> Node<'a> {
                match raw.tag() {
                    $(sys::$tag => Node::$name($name(raw)),)*
                    sys::T_A_Const => Node::AConst(AConst(raw)),
                    sys::T_String | sys::T_Integer | sys::T_Float | sys::T_Boolean => {
                        value_node(raw)
                    }
                    _ => Node::List(List::new(Some(raw))),
                }
            }

            /// `None` for an empty list and for a plain value, which have nothing below them.
            #[inline]
            pub(crate) fn raw(self) -> Option<Raw<'a>> {
                match self {
                    $(Node::$name(view) => Some(view.0),)*
                    Node::AConst(view) => Some(view.0),
                    Node::List(list) => list.raw(),
                    Node::String(_) | Node::Integer(_) | Node::Float(_) | Node::Boolean(_) => None,
                }
            }
        }

        $(
            #[doc = concat!("PostgreSQL's `", stringify!($c_name), "` node.")]
            #[derive(Clone, Copy)]
            pub struct $name<'a>(Raw<'a>);

            impl<'a> $name<'a> {$(
                #[doc = concat!("The `", stringify!($($path).+), "` field.")]
                #[inline]
                pub fn $method(self) -> $returns {
                    // SAFETY: a view is only made from a node that has its tag.
                    unsafe { FromField::from_field((*self.0.as_ptr::<sys::$c_name>()).$($path).+) }
                }
            )*}

            impl<'a> FromField<'a, *mut sys::$c_name> for Option<$name<'a>> {
                #[inline]
                unsafe fn from_field(value: *mut sys::$c_name) -> Self {
                    // SAFETY: the pointer was read from a node.
                    unsafe { Raw::new(value) }.filter(|raw| raw.tag() == sys::$tag).map($name)
                }
            }

            impl<'a> From<$name<'a>> for Node<'a> {
                #[inline]
                fn from(view: $name<'a>) -> Node<'a> {
                    Node::$name(view)
                }
            }

            impl fmt::Debug for $name<'_> {
                fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
                    super::print::outline(self.0, f)
                }
            }
        )*
    };
}

include!("generated/views.rs");

fn value_node(raw: Raw<'_>) -> Node<'_> {
    match (raw.tag(), raw.get(0).1) {
        (sys::T_Integer, Value::Number(number)) => Node::Integer(number as i32),
        (_, Value::Number(number)) => Node::Boolean(number != 0),
        (sys::T_Float, Value::Text(Some(text))) => Node::Float(text),
        (_, Value::Text(Some(text))) => Node::String(text),
        _ => Node::String(""),
    }
}

impl<'a> Node<'a> {
    /// PostgreSQL's name for the node's type, such as `SelectStmt` or `A_Expr`.
    pub fn type_name(self) -> &'static str {
        match self {
            Node::String(_) => "String",
            Node::Integer(_) => "Integer",
            Node::Float(_) => "Float",
            Node::Boolean(_) => "Boolean",
            other => other.raw().map_or("List", |raw| raw.schema().name),
        }
    }

    /// The text, if this is a [`Node::String`].
    pub fn as_str(self) -> Option<&'a str> {
        if let Node::String(text) = self { Some(text) } else { None }
    }

    /// The items if this is a list, and otherwise none.
    pub fn as_list(self) -> List<'a> {
        if let Node::List(list) = self { list } else { List::new(None) }
    }

    /// SELECT, VALUES, INSERT, UPDATE, DELETE or MERGE.
    pub(crate) fn is_query(self) -> bool {
        use Node::{DeleteStmt, InsertStmt, MergeStmt, SelectStmt, UpdateStmt};
        matches!(self, SelectStmt(_) | InsertStmt(_) | UpdateStmt(_) | DeleteStmt(_) | MergeStmt(_))
    }
}
