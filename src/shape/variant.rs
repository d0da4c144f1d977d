//! A variant is a template with a pattern: the bytes that a statement must have around the holes.

use crate::Dialect;
use crate::lex::{Class, byte_at, comment_end, is_word_byte};
use crate::param::forms::Forms;
use crate::param::template::{Filling, Fillings, Pattern, Template};

pub(super) fn add_pattern(template: &mut Template, exemplar: &str, dialect: Dialect, forms: Forms) {
    let text = exemplar.as_bytes();
    let in_holes: u32 = template.holes.iter().map(|hole| hole.end - hole.start).sum();
    let mut bytes = Vec::with_capacity(text.len() - in_holes as usize + template.holes.len());
    let mut copied = 0;
    for hole in &template.holes {
        bytes.extend_from_slice(&text[copied..hole.start as usize]);
        copied = hole.end as usize;
    }
    let tail = bytes.len();
    bytes.extend_from_slice(&text[copied..]);
    bytes.extend(template.holes.iter().map(|hole| {
        // A different start could join the token before: `LIKE'a'` against `LIKEe'a'`, or `u&` and
        // a quote.
        let before = byte_at(text, (hole.start as usize).wrapping_sub(1));
        let may_join = match hole.reading.map(|reading| reading.class) {
            None => true,
            Some(Class::String) if before == b'&' => true,
            Some(_) => is_word_byte(before) || matches!(before, b'.' | b'\''),
        };
        if may_join { text[hole.start as usize] } else { 0 }
    }));
    template.pattern = Some(Pattern { dialect, forms, bytes: bytes.into(), tail });
}

/// Whether `sql` is the exemplar but for the holes, each of which has a token that it accepts.
#[inline]
pub(super) fn matches(
    variant: &Template,
    sql: &str,
    dialect: Dialect,
    forms: Forms,
    out: &mut Fillings,
) -> bool {
    read(variant, sql, dialect, forms, out).is_some()
}

#[inline]
fn read(
    variant: &Template,
    sql: &str,
    dialect: Dialect,
    forms: Forms,
    out: &mut Fillings,
) -> Option<()> {
    let pattern = variant
        .pattern
        .as_ref()
        .filter(|pattern| pattern.dialect == dialect && pattern.forms == forms)?;
    let (text, holes) = (sql.as_bytes(), variant.holes.as_slice());
    let (mut fixed, first_bytes) = pattern.bytes.split_at(pattern.bytes.len() - holes.len());
    // Other shapes often start the same way, so the end is compared first.
    let tail = &fixed[pattern.tail..];
    let body =
        text.len().checked_sub(tail.len()).filter(|&body| same_bytes(&text[body..], tail))?;
    out.buffer.clear();
    out.holes.resize(holes.len(), Filling { start: 0, end: 0, value: None });
    let (mut at, mut exemplar_at) = (0, 0);
    for ((hole, &first), filling) in holes.iter().zip(first_bytes).zip(out.holes.as_mut_slice()) {
        let expected = fixed.split_off(..(hole.start - exemplar_at) as usize)?;
        let start = at + expected.len();
        if !same_bytes(text.get(at..start)?, expected)
            || first != 0 && first != byte_at(text, start)
        {
            return None;
        }
        let (end, value) = match hole.reading {
            Some(reading) => reading
                .read(sql, start, dialect, &mut out.buffer)
                .map(|(end, value)| (end, Some(value)))?,
            None => (plain_comment_end(text, start)?, None),
        };
        *filling = Filling { start: start as u32, end: end as u32, value };
        (at, exemplar_at) = (end, hole.end);
    }
    (at == body).then_some(())
}

/// Hints are not dropped. A nested comment or a NUL has to go through the checks that come before
/// parsing.
fn plain_comment_end(text: &[u8], start: usize) -> Option<usize> {
    let end = comment_end(text, start)?.ok()?;
    let is_plain = match &text[start..end] {
        [b'/', b'*', b'+', ..] => false,
        [b'/', b'*', body @ ..] => memchr::memmem::find(body, b"/*").is_none(),
        _ => true,
    };
    (is_plain && !text[start..end].contains(&0)).then_some(end)
}

/// Compares slices of equal length. Most gaps between literals are too short to be worth a call to
/// `memcmp`.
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
