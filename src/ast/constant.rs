//! The view of a literal, whose value is a C union.

use std::ffi::c_char;
use std::fmt;

use super::Node;
use super::raw::{FromField, Raw};
use crate::ffi::sys;

/// PostgreSQL's `A_Const` node: a literal.
#[derive(Clone, Copy)]
pub struct AConst<'a>(pub(super) Raw<'a>);

/// The value of a literal. The grammar folds a leading minus sign into a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
#[repr(usize)]
pub enum Constant<'a> {
    /// `NULL`
    Null,
    /// An integer whose digits fit 32 bits.
    Integer(i32),
    /// Any other number, as written.
    Float(&'a str),
    /// `true` or `false`
    Boolean(bool),
    /// A string, with its escapes decoded.
    String(&'a str),
    /// `b` or `x`, and then the digits.
    BitString(&'a str),
}

impl<'a> AConst<'a> {
    /// The value.
    #[inline]
    pub fn value(self) -> Constant<'a> {
        // SAFETY: this view is only made from an `A_Const`. Unless it is NULL, its union holds a
        // value node, whose tag says which member to read.
        unsafe {
            let literal = &*self.0.as_ptr::<sys::A_Const>();
            let text =
                |pointer: *mut c_char| <Option<&'a str>>::from_field(pointer).unwrap_or_default();
            match literal.val.node.type_ {
                _ if literal.isnull => Constant::Null,
                sys::T_Integer => Constant::Integer(literal.val.ival.ival),
                sys::T_Boolean => Constant::Boolean(literal.val.boolval.boolval),
                sys::T_Float => Constant::Float(text(literal.val.fval.fval)),
                sys::T_String => Constant::String(text(literal.val.sval.sval)),
                sys::T_BitString => Constant::BitString(text(literal.val.bsval.bsval)),
                _ => Constant::Null,
            }
        }
    }

    /// Where the literal, or its folded minus sign, starts. `None` if the grammar supplied it.
    #[inline]
    pub fn location(self) -> Option<usize> {
        // SAFETY: this view is only made from a node that has the tag of an `A_Const`.
        usize::try_from(unsafe { (*self.0.as_ptr::<sys::A_Const>()).location }).ok()
    }
}

impl<'a> Node<'a> {
    pub(crate) fn as_constant(self) -> Option<Constant<'a>> {
        if let Node::AConst(literal) = self { Some(literal.value()) } else { None }
    }
}

impl<'a> From<AConst<'a>> for Node<'a> {
    fn from(view: AConst<'a>) -> Node<'a> {
        Node::AConst(view)
    }
}

impl fmt::Debug for AConst<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        super::print::outline(self.0, f)
    }
}
