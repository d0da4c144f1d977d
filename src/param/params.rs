//! Bind values.

use std::ops::Range;
use std::{fmt, iter, slice};

use super::hole::{Filling, Fillings, Hole};
use super::template::Template;
use crate::lex::oid;

/// The bind values of a statement, in order.
#[derive(Clone)]
pub struct Params<'a> {
    holes: iter::Zip<slice::Iter<'a, Hole>, slice::Iter<'a, Filling>>,
    remaining: usize,
    sql: &'a str,
    buffer: &'a str,
}

impl<'a> Params<'a> {
    #[inline]
    pub(super) fn new(sql: &'a str, template: &'a Template, fillings: &'a Fillings) -> Params<'a> {
        let holes = template.holes.iter().zip(&fillings.holes);
        Params { holes, remaining: template.param_count, sql, buffer: &fillings.buffer }
    }

    /// The number of values.
    #[inline]
    pub fn len(&self) -> usize {
        self.remaining
    }

    /// Whether there are none.
    #[inline]
    pub fn is_empty(&self) -> bool {
        self.remaining == 0
    }

    /// The values. `Params` is an iterator itself; this leaves it unconsumed.
    #[inline]
    pub fn iter(&self) -> Params<'a> {
        self.clone()
    }
}

impl<'a> Iterator for Params<'a> {
    type Item = Param<'a>;

    #[inline]
    fn next(&mut self) -> Option<Param<'a>> {
        self.remaining = self.remaining.checked_sub(1)?;
        loop {
            let (hole, filling) = self.holes.next()?;
            let Some(value) = filling.value else { continue };
            return Some(Param {
                expected: Expected { declared: value.oid, is_cast: hole.is_cast() },
                value: value.text.get(self.sql, self.buffer),
                start: filling.start - u32::from(hole.sign_length),
                end: filling.end,
            });
        }
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        (self.remaining, Some(self.remaining))
    }
}

impl ExactSizeIterator for Params<'_> {}

impl fmt::Debug for Params<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.iter()).finish()
    }
}

/// One bind value. Its `Debug` form does not show the value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct Param<'a> {
    pub(crate) expected: Expected,
    value: &'a str,
    start: u32,
    end: u32,
}

impl<'a> Param<'a> {
    /// The type to declare in Parse: int4 (23), int8 (20), numeric (1700), bool (16) or bit (1560).
    /// For a string it is 0, so that the server infers the type as it would for the literal.
    #[inline]
    pub fn type_oid(&self) -> u32 {
        self.expected.declared
    }

    /// The value, to be bound in text format.
    #[inline]
    pub fn value(&self) -> &'a str {
        self.value
    }

    /// The bytes of the literal in the original, with its sign unless a parenthesis or comment
    /// comes between.
    #[inline]
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

impl fmt::Debug for Param<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Param")
            .field("type_oid", &self.type_oid())
            .field("span", &self.span())
            .finish_non_exhaustive()
    }
}

/// What decides whether an inferred type is safe for a parameter.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Expected {
    declared: u32,
    pub(super) is_cast: bool,
}

impl Expected {
    pub fn accepts(self, inferred: u32) -> bool {
        // The domains of `information_schema` start here too.
        const FIRST_ADDED_TYPE: u32 = 10_000;
        match self.declared {
            oid::UNSPECIFIED => {
                inferred < FIRST_ADDED_TYPE && (inferred != oid::INTERVAL || self.is_cast)
            }
            declared => inferred == declared,
        }
    }
}
