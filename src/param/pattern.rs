//! Decides whether a text is the exemplar but for its holes, and reads what it has in them.

use std::num::NonZeroU8;

use super::hole::{Filling, Fillings, Hole, HoleKind};
use super::reading::{Demand, Reading};
use crate::Dialect;
use crate::lex::{Class, Decoded, byte_at, comment_end, is_word_byte, oid, quick};

/// The bytes that a text must have around the holes, and what each hole accepts.
pub(crate) struct Pattern {
    dialect: Dialect,
    steps: Box<[Step]>,
    /// The exemplar without its holes, so no lifted value is kept.
    fixed: Box<[u8]>,
    /// Where the part after the last hole starts in `fixed`.
    tail_start: usize,
}

/// One hole, and the gap of fixed bytes before it.
#[derive(Clone, Copy)]
struct Step {
    /// Where the gap is in the pattern's fixed bytes.
    gap_start: u32,
    gap_length: u32,
    kind: HoleKind,
    /// The byte that the token must start with, or 0 if any will do.
    first_byte: u8,
    shortcut: Option<ListItem>,
}

/// A lifted number after a short gap, as in a list or a row. Most literals are of this kind, so it
/// is read with one check of bounds and no calls.
#[derive(Clone, Copy)]
struct ListItem {
    /// The gap, padded with zeros.
    gap: [u8; 8],
    /// The exemplar's byte after the number, which cannot be part of one.
    follower: NonZeroU8,
}

impl Pattern {
    /// The holes must be in text order.
    pub fn new(exemplar: &str, dialect: Dialect, holes: &[Hole]) -> Pattern {
        let text = exemplar.as_bytes();
        let in_holes: usize = holes.iter().map(|hole| hole.span().len()).sum();
        let mut fixed = Vec::with_capacity(text.len() - in_holes);
        let mut steps = Vec::with_capacity(holes.len());
        let mut copied = 0;
        for hole in holes {
            let gap = &text[copied..hole.start as usize];
            let first_byte = required_first_byte(text, hole);
            let follower = byte_at(text, hole.end as usize);
            steps.push(Step {
                gap_start: fixed.len() as u32,
                gap_length: gap.len() as u32,
                kind: hole.kind,
                first_byte,
                shortcut: ListItem::new(gap, hole.kind, follower).filter(|_| first_byte == 0),
            });
            fixed.extend_from_slice(gap);
            copied = hole.end as usize;
        }
        let tail_start = fixed.len();
        fixed.extend_from_slice(&text[copied..]);
        Pattern { dialect, steps: steps.into(), fixed: fixed.into(), tail_start }
    }

    /// Whether `sql` is the exemplar but for the holes, each of which has a token that it accepts.
    /// If so, `out` has those tokens.
    #[inline]
    pub fn matches(&self, sql: &str, dialect: Dialect, out: &mut Fillings) -> bool {
        self.dialect == dialect && self.read(sql, out).is_some()
    }

    #[inline]
    fn read(&self, sql: &str, out: &mut Fillings) -> Option<()> {
        let text = sql.as_bytes();
        // Other shapes often start the same way, so the end is compared first.
        let tail = &self.fixed[self.tail_start..];
        let body_length = text.len().checked_sub(tail.len())?;
        if !same_bytes(&text[body_length..], tail) {
            return None;
        }
        out.buffer.clear();
        if out.holes.len() < self.steps.len() {
            out.holes.resize(self.steps.len(), Filling::default());
        }
        let mut at = 0;
        for (step, filling) in self.steps.iter().zip(out.holes.as_mut_slice()) {
            let start = at + step.gap_length as usize;
            if let Some(item) = &step.shortcut
                && let Some(digits) = item.digits(text, at, step.gap_length as usize)
            {
                at = start + digits;
                *filling = Filling::new(start..at, Some(Decoded::as_written(oid::INT4, start..at)));
                continue;
            }
            let gap = &self.fixed[step.gap_start as usize..][..step.gap_length as usize];
            if !same_bytes(text.get(at..start)?, gap) {
                return None;
            }
            if step.first_byte != 0 && step.first_byte != byte_at(text, start) {
                return None;
            }
            if let HoleKind::Lifted(reading) = step.kind
                && let Some((end, value)) = reading.read_quickly(text, start)
            {
                *filling = Filling::new(start..end, Some(value));
                at = end;
            } else {
                *filling = self.read_any_token(step.kind, sql, start, &mut out.buffer)?;
                at = filling.end as usize;
            }
        }
        (at == body_length).then_some(())
    }

    #[inline(never)]
    fn read_any_token(
        &self,
        kind: HoleKind,
        sql: &str,
        start: usize,
        buffer: &mut String,
    ) -> Option<Filling> {
        let (end, value) = match kind {
            HoleKind::Lifted(reading) => {
                let (end, value) = reading.read_in_full(sql, start, self.dialect, buffer)?;
                (end, Some(value))
            }
            HoleKind::Inline(reading) => (reading.read(sql, start, self.dialect, buffer)?.0, None),
            HoleKind::Comment => (plain_comment_end(sql.as_bytes(), start)?, None),
        };
        Some(Filling::new(start..end, value))
    }

    /// The memory that this holds.
    pub fn size(&self) -> usize {
        Pattern::size_for(self.fixed.len(), self.steps.len())
    }

    pub(super) fn size_for(fixed_bytes: usize, holes: usize) -> usize {
        // The allocator's header and rounding, for each of the two blocks.
        const OVERHEAD: usize = 2 * 24;
        fixed_bytes + holes * size_of::<Step>() + OVERHEAD
    }
}

impl ListItem {
    fn new(gap: &[u8], kind: HoleKind, follower: u8) -> Option<ListItem> {
        let takes_any_int4 = matches!(
            kind,
            HoleKind::Lifted(Reading {
                class: Class::Number,
                negate: false,
                demand: Demand::Nothing | Demand::Int4,
                ..
            })
        );
        if !takes_any_int4 || gap.len() >= 8 || follower == b'.' || is_word_byte(follower) {
            return None;
        }
        let mut padded = [0; 8];
        padded[..gap.len()].copy_from_slice(gap);
        Some(ListItem { gap: padded, follower: follower.try_into().ok()? })
    }

    /// The length of the number, if the gap starts at `at` and a short integer comes between it and
    /// the follower. `None` decides nothing.
    #[inline(always)]
    fn digits(&self, text: &[u8], at: usize, gap_length: usize) -> Option<usize> {
        let window: &[u8; 16] = text.get(at..)?.first_chunk()?;
        // The remainder changes nothing, but shows the compiler that every index is in the window.
        let gap_length = gap_length % 8;
        let gap = u64::from_le_bytes(*window.first_chunk()?) & !(u64::MAX << (8 * gap_length));
        let word = u64::from_le_bytes(*window[gap_length..].first_chunk()?);
        let digits = quick::canonical_digits(word)?;
        let follower = window[(gap_length + digits) % 16];
        (gap == u64::from_le_bytes(self.gap) && follower == self.follower.get()).then_some(digits)
    }
}

/// A token that starts differently could join the one before it: compare `LIKE'a'` with
/// `LIKEe'a'`, or `u&` and a quote. Where that cannot happen, this gives 0.
fn required_first_byte(text: &[u8], hole: &Hole) -> u8 {
    let start = hole.start as usize;
    let before = byte_at(text, start.wrapping_sub(1));
    let may_join = match hole.kind {
        HoleKind::Comment => true,
        HoleKind::Lifted(reading) | HoleKind::Inline(reading) => {
            is_word_byte(before)
                || matches!(before, b'.' | b'\'')
                || (before == b'&' && reading.class == Class::String)
        }
    };
    if may_join { text[start] } else { 0 }
}

/// Hints are not dropped. A nested comment or a NUL has to go through the checks that come before
/// parsing.
fn plain_comment_end(text: &[u8], start: usize) -> Option<usize> {
    let end = comment_end(text, start)?.ok()?;
    let comment = &text[start..end];
    let is_plain = match comment {
        [b'/', b'*', b'+', ..] => false,
        [b'/', b'*', body @ ..] => {
            memchr::memchr_iter(b'/', body).all(|slash| byte_at(body, slash + 1) != b'*')
        }
        _ => true,
    };
    (is_plain && memchr::memchr(0, comment).is_none()).then_some(end)
}

/// Compares slices of equal length. Most gaps are too short to be worth a call to `memcmp`.
#[inline(always)]
fn same_bytes(left: &[u8], right: &[u8]) -> bool {
    fn same_ends<const N: usize>(left: &[u8], right: &[u8]) -> bool {
        left.first_chunk::<N>() == right.first_chunk()
            && left.last_chunk::<N>() == right.last_chunk()
    }
    match left.len() {
        0 => true,
        1 => same_ends::<1>(left, right),
        2..4 => same_ends::<2>(left, right),
        4..8 => same_ends::<4>(left, right),
        8..16 => same_ends::<8>(left, right),
        16..=32 => same_ends::<16>(left, right),
        _ => left == right,
    }
}
