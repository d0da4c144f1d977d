//! The view of a literal, whose value is a C union.

use std::fmt;

use super::Node;
use super::raw::{Raw, Value};
use crate::ffi::sys;

/// PostgreSQL's `A_Const` node: a literal.
#[derive(Clone, Copy)]
pub struct AConst<'a>(pub(super) Raw<'a>);

/// The value of a literal. The grammar folds a leading minus sign into a number.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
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
        let Value::Constant(Some(value)) = self.0.get(0).1 else { return Constant::Null };
        match (value.tag(), value.get(0).1) {
            (sys::T_Integer, Value::Number(number)) => Constant::Integer(number as i32),
            (sys::T_Boolean, Value::Number(number)) => Constant::Boolean(number != 0),
            (sys::T_Float, Value::Text(Some(text))) => Constant::Float(text),
            (sys::T_String, Value::Text(Some(text))) => Constant::String(text),
            (sys::T_BitString, Value::Text(Some(text))) => Constant::BitString(text),
            _ => Constant::Null,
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
