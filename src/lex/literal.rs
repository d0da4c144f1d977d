//! Where a literal, quoted name or comment that starts at a given byte ends.
//!
//! `Err(end)` means that PostgreSQL would reject the token: it is unterminated, or a number with
//! trailing junk.

use memchr::{memchr, memchr2, memmem};

use super::{Class, byte_at, is_space, is_word_byte, is_word_start, skip_while};
use crate::Dialect;

pub(crate) type End = Result<usize, usize>;

/// The class and end of the number, string or bit string that starts at `at`, if one does.
#[inline]
pub(crate) fn literal_at(text: &[u8], at: usize, dialect: Dialect) -> Option<(Class, End)> {
    let next = byte_at(text, at + 1);
    Some(match byte_at(text, at) {
        b'0'..=b'9' => (Class::Number, number_end(text, at)),
        b'\'' if dialect.standard_strings => {
            (Class::String, string_end(text, at + 1, Quoting::Plain))
        }
        b'\'' => (Class::String, string_end(text, at + 1, Quoting::Escapes)),
        b'.' if next.is_ascii_digit() => (Class::Number, number_end(text, at)),
        b'e' | b'E' if next == b'\'' => (Class::String, string_end(text, at + 2, Quoting::Escapes)),
        b'b' | b'B' | b'x' | b'X' if next == b'\'' => {
            (Class::Bits, string_end(text, at + 2, Quoting::Bits))
        }
        b'u' | b'U' if next == b'&' && byte_at(text, at + 2) == b'\'' => (
            Class::String,
            string_end(text, at + 3, Quoting::Plain)
                .and_then(|end| uescape_end(text, end, dialect)),
        ),
        b'$' => (Class::String, dollar_end(text, at, dollar_tag(text, at)?)),
        _ => return None,
    })
}

#[inline]
fn number_end(text: &[u8], start: usize) -> End {
    let plain = skip_while(text, start, |byte| byte.is_ascii_digit());
    match byte_at(text, plain) {
        next if next == b'.' || is_word_start(next) => rare_number_end(text, start),
        _ => Ok(plain),
    }
}

fn rare_number_end(text: &[u8], start: usize) -> End {
    let digits = |mut at: usize, radix: u32| loop {
        let digit = at + usize::from(byte_at(text, at) == b'_');
        if !char::from(byte_at(text, digit)).is_digit(radix) {
            return at;
        }
        at = digit + 1;
    };
    let decimal = |at: usize| byte_at(text, at).is_ascii_digit().then(|| digits(at, 10));
    let mut end = decimal(start).unwrap_or(start);
    if let Some(radix) = radix_of(&text[start..]) {
        end = Some(digits(start + 2, radix)).filter(|&last| last > start + 2).unwrap_or(end);
    } else if !text[end..].starts_with(b"..") {
        if byte_at(text, end) == b'.' {
            end = decimal(end + 1).unwrap_or(end + 1);
        }
        if byte_at(text, end) | 0x20 == b'e' {
            end = decimal(end + 1 + usize::from(matches!(byte_at(text, end + 1), b'+' | b'-')))
                .unwrap_or(end);
        }
    }
    match skip_while(text, end, |byte| is_word_byte(byte) && byte != b'$') {
        junk_end if junk_end > end => Err(junk_end),
        _ => Ok(end),
    }
}

pub(super) fn radix_of(number: &[u8]) -> Option<u32> {
    match number {
        [b'0', b'x' | b'X', ..] => Some(16),
        [b'0', b'o' | b'O', ..] => Some(8),
        [b'0', b'b' | b'B', ..] => Some(2),
        _ => None,
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Quoting {
    Plain,
    Escapes,
    Bits,
}

/// `at` is just past the opening quote.
pub(super) fn string_end(text: &[u8], mut at: usize, quoting: Quoting) -> End {
    loop {
        let rest = text.get(at..).unwrap_or_default();
        let found = if quoting == Quoting::Escapes {
            memchr2(b'\'', b'\\', rest)
        } else {
            memchr(b'\'', rest)
        };
        at += found.ok_or(text.len())? + 1;
        if text[at - 1] == b'\\' || quoting != Quoting::Bits && byte_at(text, at) == b'\'' {
            at += 1;
        } else if let Some(reopened) = continuation(text, at) {
            at = reopened;
        } else {
            return Ok(at);
        }
    }
}

/// A string goes on after its closing quote if white space with a line break, and then a quote,
/// follow. Returns the offset past that quote.
#[inline]
pub(super) fn continuation(text: &[u8], mut at: usize) -> Option<usize> {
    let mut saw_line_break = false;
    loop {
        match byte_at(text, at) {
            b'\n' | b'\r' => (saw_line_break, at) = (true, at + 1),
            b'-' if byte_at(text, at + 1) == b'-' => at = line_end(text, at),
            b'\'' if saw_line_break => return Some(at + 1),
            byte if is_space(byte) => at += 1,
            _ => return None,
        }
    }
}

/// Extends a `U&` token that ends at `end` over its `UESCAPE 'c'` clause, if it has one.
pub(super) fn uescape_end(text: &[u8], end: usize, dialect: Dialect) -> End {
    let word = skip_trivia(text, end);
    let word_end = skip_while(text, word, is_word_byte);
    if !text[word..word_end].eq_ignore_ascii_case(b"uescape") {
        return Ok(end);
    }
    let escape = skip_trivia(text, word_end);
    // Only a simple string may follow, which also keeps this from recursing.
    match (byte_at(text, escape) | 0x20 != b'u')
        .then(|| literal_at(text, escape, dialect))
        .flatten()
    {
        Some((Class::String, end)) => end,
        _ => Ok(end),
    }
}

fn skip_trivia(text: &[u8], mut at: usize) -> usize {
    loop {
        at = skip_while(text, at, is_space);
        match comment_end(text, at) {
            Some(Ok(end) | Err(end)) => at = end,
            None => return at,
        }
    }
}

/// The `$tag$` that starts at `at`.
pub(super) fn dollar_tag(text: &[u8], at: usize) -> Option<&[u8]> {
    let last = skip_while(text, at + 1, |byte| is_word_byte(byte) && byte != b'$');
    (byte_at(text, last) == b'$' && !byte_at(text, at + 1).is_ascii_digit())
        .then(|| &text[at..=last])
}

fn dollar_end(text: &[u8], at: usize, tag: &[u8]) -> End {
    let body = at + tag.len();
    memmem::find(&text[body..], tag).map(|length| body + length + tag.len()).ok_or(text.len())
}

/// `at` is just past the opening quote.
pub(super) fn quoted_name_end(text: &[u8], mut at: usize) -> End {
    loop {
        at = skip_while(text, at, |byte| byte != b'"') + 1;
        if at > text.len() {
            return Err(text.len());
        } else if byte_at(text, at) != b'"' {
            return Ok(at);
        }
        at += 1;
    }
}

fn line_end(text: &[u8], at: usize) -> usize {
    memchr2(b'\n', b'\r', &text[at..]).map_or(text.len(), |length| at + length)
}

/// The end of the comment that starts at `at`, if one does.
#[inline]
pub(crate) fn comment_end(text: &[u8], at: usize) -> Option<End> {
    match [byte_at(text, at), byte_at(text, at + 1)] {
        [b'-', b'-'] => Some(Ok(line_end(text, at))),
        [b'/', b'*'] => Some(block_comment_end(text, at + 2)),
        _ => None,
    }
}

fn block_comment_end(text: &[u8], mut at: usize) -> End {
    let mut depth = 1_usize;
    while depth > 0 {
        at += memchr2(b'*', b'/', &text[at..]).ok_or(text.len())?;
        match [text[at], byte_at(text, at + 1)] {
            [b'*', b'/'] => (depth, at) = (depth - 1, at + 2),
            [b'/', b'*'] => (depth, at) = (depth + 1, at + 2),
            _ => at += 1,
        }
    }
    Ok(at)
}
