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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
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
    #[inline(always)]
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

impl<'a> Constant<'a> {
    /// The value, if it is an integer that fits 64 bits, in any of its spellings.
    pub fn as_i64(self) -> Option<i64> {
        let text = match self {
            Constant::Integer(number) => return Some(number.into()),
            Constant::Float(text) => text.replace('_', "").to_ascii_lowercase(),
            _ => return None,
        };
        let prefixes = [("0x", 16), ("0o", 8), ("0b", 2)];
        match prefixes.into_iter().find(|(it, _)| text.trim_start_matches('-').starts_with(it)) {
            Some((prefix, radix)) => i64::from_str_radix(&text.replacen(prefix, "", 1), radix).ok(),
            None => text.parse().ok(),
        }
    }

    /// The value, if it is a string.
    pub fn as_str(self) -> Option<&'a str> {
        if let Constant::String(text) = self { Some(text) } else { None }
    }
}

impl<'a> Node<'a> {
    /// The `n`, if this is the parameter `$n`.
    pub fn as_param(self) -> Option<usize> {
        if let Node::ParamRef(param) = self { usize::try_from(param.number()).ok() } else { None }
    }

    /// The value, if this is a literal.
    pub fn as_constant(self) -> Option<Constant<'a>> {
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
