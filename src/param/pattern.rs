//! Decides whether a text is the exemplar but for its holes, and reads what it has in them.

use std::hint::black_box;

use wide::u8x16;

use super::hole::{Filling, Fillings, Hole, HoleKind};
use super::reading::Demand;
use crate::Dialect;
use crate::lex::{Class, Decoded, byte_at, comment_end, is_word_byte, oid, quick};

/// The bytes that a text must have around the holes, and what each hole accepts.
pub(crate) struct Pattern {
    dialect: Dialect,
    steps: Box<[Step]>,
    /// The exemplar without its holes, so no lifted value is kept.
    fixed: Box<[u8]>,
    /// The part after the last hole.
    tail: Gap,
}

/// One hole, and the gap before it.
#[derive(Clone, Copy)]
struct Step {
    gap: Gap,
    shortcut: Shortcut,
    kind: HoleKind,
    /// The byte that the token must start with, or 0 if any will do.
    first_byte: u8,
}

/// A spelling that a hole lifts as it is written. Most literals are such, so it is tried for first,
/// with no calls.
#[derive(Clone, Copy, PartialEq)]
enum Shortcut {
    None,
    ShortInteger,
    PlainString,
}

/// A run of bytes between holes. Most are short enough to compare in one instruction.
#[derive(Clone, Copy)]
struct Gap {
    /// Its last 16 bytes, after zeros if it is shorter.
    ending: [u8; 16],
    /// Where it starts in the pattern's fixed bytes.
    start: u32,
    length: u32,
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
            let first_byte = required_first_byte(text, hole);
            steps.push(Step {
                gap: Gap::append(&text[copied..hole.start as usize], &mut fixed),
                shortcut: if first_byte == 0 { shortcut_for(hole.kind) } else { Shortcut::None },
                kind: hole.kind,
                first_byte,
            });
            copied = hole.end as usize;
        }
        let tail = Gap::append(&text[copied..], &mut fixed);
        Pattern { dialect, steps: steps.into(), fixed: fixed.into(), tail }
    }

    /// Whether `sql` is the exemplar but for the holes, each of which has a token that it accepts.
    /// If so, `out` has those tokens.
    #[inline]
    pub fn matches(&self, sql: &str, dialect: Dialect, out: &mut Fillings) -> bool {
        let text = sql.as_bytes();
        // Other shapes often start the same way, so the end is compared first.
        self.dialect == dialect
            && self.has_gap(&self.tail, text, text.len())
            && self.read_holes(sql, out) == Some(text.len() - self.tail.length as usize)
    }

    /// Starts to load what a match will need, so that the waits for memory overlap.
    #[inline]
    pub fn prefetch(&self) {
        black_box(self.steps.first().map(|step| step.first_byte));
        black_box(self.fixed.first().copied());
    }

    /// Returns the end of the last hole.
    #[inline(never)]
    fn read_holes(&self, sql: &str, out: &mut Fillings) -> Option<usize> {
        let text = sql.as_bytes();
        out.buffer.clear();
        if out.holes.len() < self.steps.len() {
            out.holes.resize(self.steps.len(), Filling::default());
        }
        let mut at = 0;
        for (step, filling) in self.steps.iter().zip(out.holes.as_mut_slice()) {
            let start = at + step.gap.length as usize;
            if !self.has_gap(&step.gap, text, start) {
                return None;
            }
            if step.shortcut == Shortcut::ShortInteger
                && let Some(end) = quick::integer_end(text, start)
            {
                let value = Decoded::as_written(oid::INT4, start..end);
                *filling = Filling::new(start..end, Some(value));
                at = end;
            } else if step.shortcut == Shortcut::PlainString
                && let Some(end) = quick::plain_string_end(text, start)
            {
                let value = Decoded::as_written(oid::UNSPECIFIED, start + 1..end - 1);
                *filling = Filling::new(start..end, Some(value));
                at = end;
            } else {
                at = self.read_token(step, sql, start, filling, &mut out.buffer)?;
            }
        }
        Some(at)
    }

    /// Whether the text has that gap just before `end`.
    #[inline(always)]
    fn has_gap(&self, gap: &Gap, text: &[u8], end: usize) -> bool {
        let Some(before) = text.get(..end) else { return false };
        if gap.length <= 16
            && let Some(&ending) = before.last_chunk()
        {
            let equal = u8x16::new(ending).cmp_eq(u8x16::new(gap.ending)).move_mask() as u32;
            // The shift drops the bits of the bytes before the gap.
            return (equal ^ 0xffff) << gap.length >> 16 == 0;
        }
        self.ends_with_gap(gap, before)
    }

    #[inline(never)]
    fn ends_with_gap(&self, gap: &Gap, text: &[u8]) -> bool {
        text.ends_with(&self.fixed[gap.start as usize..][..gap.length as usize])
    }

    /// Fills a hole from any token that it accepts, and returns the end of that token.
    #[inline(never)]
    fn read_token(
        &self,
        step: &Step,
        sql: &str,
        start: usize,
        filling: &mut Filling,
        buffer: &mut String,
    ) -> Option<usize> {
        let text = sql.as_bytes();
        if step.first_byte != 0 && step.first_byte != byte_at(text, start) {
            return None;
        }
        let (end, value) = match step.kind {
            HoleKind::Lifted(reading) => {
                let (end, value) = reading.read(sql, start, self.dialect, buffer)?;
                (end, Some(value))
            }
            HoleKind::Inline(reading) => (reading.read(sql, start, self.dialect, buffer)?.0, None),
            HoleKind::Comment => (plain_comment_end(text, start)?, None),
        };
        *filling = Filling::new(start..end, value);
        Some(end)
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

impl Gap {
    /// Adds the bytes to `fixed`, and describes them.
    fn append(bytes: &[u8], fixed: &mut Vec<u8>) -> Gap {
        let start = fixed.len() as u32;
        fixed.extend_from_slice(bytes);
        let zeros = 16_usize.saturating_sub(bytes.len());
        let mut ending = [0; 16];
        ending[zeros..].copy_from_slice(&bytes[bytes.len().saturating_sub(16)..]);
        Gap { ending, start, length: bytes.len() as u32 }
    }
}

fn shortcut_for(kind: HoleKind) -> Shortcut {
    let HoleKind::Lifted(reading) = kind else { return Shortcut::None };
    match (reading.class, reading.demand) {
        (Class::Number, Demand::Nothing | Demand::Int4) if !reading.negate => {
            Shortcut::ShortInteger
        }
        (Class::String, Demand::Nothing) => Shortcut::PlainString,
        _ => Shortcut::None,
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
