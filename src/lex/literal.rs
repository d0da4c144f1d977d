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
        b'u' | b'U' if next == b'&' && byte_at(text, at + 2) == b'\'' => {
            let quoted_end = string_end(text, at + 3, Quoting::Plain);
            (Class::String, quoted_end.and_then(|end| uescape_end(text, end, dialect)))
        }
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

/// The end of a number that is more than a run of decimal digits.
fn rare_number_end(text: &[u8], start: usize) -> End {
    let whole_end = decimal_end(text, start).unwrap_or(start);
    let end = match radix_of(&text[start..]) {
        Some(radix) => {
            let digits = start + "0x".len();
            let end = digits_end(text, digits, radix);
            if end > digits { end } else { whole_end }
        }
        // In `1..2` the dots are a token of their own.
        None if text[whole_end..].starts_with(b"..") => whole_end,
        None => exponent_end(text, fraction_end(text, whole_end)),
    };
    let junk_end = skip_while(text, end, |byte| is_word_byte(byte) && byte != b'$');
    if junk_end > end { Err(junk_end) } else { Ok(end) }
}

/// Passes digits, each of which may have one underscore before it.
fn digits_end(text: &[u8], mut at: usize, radix: u32) -> usize {
    loop {
        let digit = if byte_at(text, at) == b'_' { at + 1 } else { at };
        if !char::from(byte_at(text, digit)).is_digit(radix) {
            return at;
        }
        at = digit + 1;
    }
}

/// The end of the decimal digits that start at `at`, if any do.
fn decimal_end(text: &[u8], at: usize) -> Option<usize> {
    byte_at(text, at).is_ascii_digit().then(|| digits_end(text, at, 10))
}

/// Passes a point and any digits after it.
fn fraction_end(text: &[u8], at: usize) -> usize {
    if byte_at(text, at) == b'.' { decimal_end(text, at + 1).unwrap_or(at + 1) } else { at }
}

/// Passes an exponent, if there is a whole one.
fn exponent_end(text: &[u8], at: usize) -> usize {
    let digits = match [byte_at(text, at), byte_at(text, at + 1)] {
        [b'e' | b'E', b'+' | b'-'] => at + 2,
        [b'e' | b'E', _] => at + 1,
        _ => return at,
    };
    decimal_end(text, digits).unwrap_or(at)
}

/// The base that the number's prefix gives, if it has one.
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
    /// A quote is written twice.
    Plain,
    /// A backslash also escapes the next byte.
    Escapes,
    /// There is no way to write a quote.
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
        let is_escape = text[at - 1] == b'\\';
        if is_escape || (quoting != Quoting::Bits && byte_at(text, at) == b'\'') {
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
pub(crate) fn continuation(text: &[u8], mut at: usize) -> Option<usize> {
    let mut saw_line_break = false;
    loop {
        match byte_at(text, at) {
            b'\n' | b'\r' => {
                saw_line_break = true;
                at += 1;
            }
            b'-' if byte_at(text, at + 1) == b'-' => at = line_end(text, at),
            b'\'' if saw_line_break => return Some(at + 1),
            byte if is_space(byte) => at += 1,
            _ => return None,
        }
    }
}

/// Extends a `U&` token that ends at `end` over its `UESCAPE 'c'` clause, if it has one.
/// The keyword belongs to the token even if no string follows it. Such a token cannot be decoded,
/// and so is never taken for another kind of string with the alias `uescape`.
pub(super) fn uescape_end(text: &[u8], end: usize, dialect: Dialect) -> End {
    let word = skip_trivia(text, end);
    let word_end = skip_while(text, word, is_word_byte);
    if !text[word..word_end].eq_ignore_ascii_case(b"uescape") {
        return Ok(end);
    }
    let escape = skip_trivia(text, word_end);
    // Only a simple string may follow, which also keeps this from recursing.
    if matches!(byte_at(text, escape), b'u' | b'U') {
        return Ok(word_end);
    }
    match literal_at(text, escape, dialect) {
        Some((Class::String, end)) => end,
        _ => Ok(word_end),
    }
}

/// Passes white space and comments.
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
    let is_tag = byte_at(text, last) == b'$' && !byte_at(text, at + 1).is_ascii_digit();
    is_tag.then(|| &text[at..=last])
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

/// The offset of the next CR or LF, or the length of the text.
pub(crate) fn line_end(text: &[u8], at: usize) -> usize {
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

/// `at` is just past the opening `/*`. Block comments nest.
fn block_comment_end(text: &[u8], mut at: usize) -> End {
    let mut depth = 1_usize;
    while depth > 0 {
        at += memchr2(b'*', b'/', &text[at..]).ok_or(text.len())?;
        match [text[at], byte_at(text, at + 1)] {
            [b'*', b'/'] => {
                depth -= 1;
                at += 2;
            }
            [b'/', b'*'] => {
                depth += 1;
                at += 2;
            }
            _ => at += 1,
        }
    }
    Ok(at)
}
