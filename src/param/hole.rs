//! The tokens in which the texts of one template may differ, and what one text has there.

use std::ops::Range;

use super::reading::Reading;
use crate::lex::Decoded;

/// A token of the exemplar that another text may spell differently.
#[derive(Clone, Copy)]
pub(crate) struct Hole {
    pub start: u32,
    pub end: u32,
    pub kind: HoleKind,
    /// The bytes of sign before it that belong to the parameter's span.
    pub sign_length: u8,
}

#[derive(Clone, Copy)]
pub(crate) enum HoleKind {
    /// A literal that becomes a parameter.
    Lifted(Reading),
    /// A literal that stays in the text, as each statement spells it.
    Inline(Reading),
    /// A comment that is dropped.
    Comment,
}

impl Hole {
    pub fn new(span: Range<usize>, kind: HoleKind) -> Hole {
        Hole { start: span.start as u32, end: span.end as u32, kind, sign_length: 0 }
    }

    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    /// Whether it is lifted from the operand of a cast.
    #[inline]
    pub fn is_cast(&self) -> bool {
        matches!(self.kind, HoleKind::Lifted(reading) if reading.is_cast)
    }
}

/// What one text has in a hole.
#[derive(Clone, Copy, Default)]
pub(crate) struct Filling {
    pub start: u32,
    pub end: u32,
    /// Only a lifted literal has a value.
    pub value: Option<Decoded>,
}

impl Filling {
    #[inline]
    pub fn new(span: Range<usize>, value: Option<Decoded>) -> Filling {
        Filling { start: span.start as u32, end: span.end as u32, value }
    }

    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

/// All that a result holds beside its template, because it belongs to one text.
#[derive(Clone, Default)]
pub(crate) struct Fillings {
    /// There is one for each hole of the template, in order. Any after those are left over from
    /// another text.
    pub holes: Vec<Filling>,
    /// The values that needed decoding.
    pub buffer: String,
    /// The rewritten text, if the template has to assemble it for each statement.
    pub(super) sql: String,
}

impl Fillings {
    /// The memory that this holds.
    #[inline]
    pub fn size(&self) -> usize {
        self.holes.capacity() * size_of::<Filling>() + self.buffer.capacity() + self.sql.capacity()
    }
}
