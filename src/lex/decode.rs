//! The type and text-format value of a literal.

use std::fmt::Write;
use std::ops::Range;

use super::literal::{Quoting, continuation, dollar_tag, radix_of, string_end};
use super::{Class, byte_at};
use crate::Dialect;

/// PostgreSQL's type OIDs.
pub(crate) mod oid {
    pub const UNSPECIFIED: u32 = 0;
    pub const BOOL: u32 = 16;
    pub const INT8: u32 = 20;
    pub const INT2: u32 = 21;
    pub const INT4: u32 = 23;
    pub const TEXT: u32 = 25;
    pub const OID: u32 = 26;
    pub const FLOAT4: u32 = 700;
    pub const FLOAT8: u32 = 701;
    pub const BPCHAR: u32 = 1042;
    pub const VARCHAR: u32 = 1043;
    pub const INTERVAL: u32 = 1186;
    pub const BIT: u32 = 1560;
    pub const NUMERIC: u32 = 1700;
}

/// Where a value's text is. Most need no decoding, and are a slice of the statement.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Text {
    start: u32,
    end: u32,
    home: Home,
}

/// As wide as its neighbours, so that a `Text` is copied in whole words.
#[derive(Clone, Copy, PartialEq)]
#[repr(u32)]
enum Home {
    Statement,
    Buffer,
}

impl Text {
    #[inline]
    fn source(span: Range<usize>) -> Text {
        Text { start: span.start as u32, end: span.end as u32, home: Home::Statement }
    }

    #[inline]
    pub fn get<'a>(self, sql: &'a str, buffer: &'a str) -> &'a str {
        let home = if self.home == Home::Buffer { buffer } else { sql };
        &home[self.start as usize..self.end as usize]
    }
}

#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Decoded {
    pub oid: u32,
    pub text: Text,
}

impl Decoded {
    /// A value that is these bytes of the statement.
    #[inline]
    pub fn as_written(oid: u32, span: Range<usize>) -> Decoded {
        Decoded { oid, text: Text::source(span) }
    }
}

/// Decodes the well-formed literal at `span`, appending to `out` if it must. `None` means that
/// the spelling is invalid, or that some server of this dialect would read it differently, so it
/// has to stay in the text.
pub(crate) fn decode(
    sql: &str,
    span: Range<usize>,
    class: Class,
    negate: bool,
    dialect: Dialect,
    out: &mut String,
) -> Option<Decoded> {
    let token = &sql[span.clone()];
    if token.contains('\0') {
        return None;
    }
    if token.starts_with('$') {
        let tag = dollar_tag(token.as_bytes(), 0)?.len();
        return Some(Decoded::as_written(oid::UNSPECIFIED, span.start + tag..span.end - tag));
    }
    let start = out.len() as u32;
    let oid = match class {
        Class::Number => number(token, negate, dialect, out)?,
        Class::String => {
            string(token, dialect, out)?;
            oid::UNSPECIFIED
        }
        Class::Bits => {
            out.push(char::from(token.as_bytes()[0].to_ascii_lowercase()));
            unquote(&token[1..], None, out)?;
            oid::BIT
        }
        Class::Bool => {
            out.push_str(if token.len() == "true".len() { "true" } else { "false" });
            oid::BOOL
        }
    };
    Some(Decoded { oid, text: Text { start, end: out.len() as u32, home: Home::Buffer } })
}

/// An integer is int4 or int8 if its signed value fits, and anything else is numeric.
fn number(token: &str, negate: bool, dialect: Dialect, out: &mut String) -> Option<u32> {
    let radix = radix_of(token.as_bytes());
    if (radix.is_some() || token.contains('_')) && !dialect.has_modern_numbers() {
        return None;
    }
    let integer = match radix {
        Some(radix) => integer_value(&token["0x".len()..], radix, negate),
        None => integer_value(token, 10, negate),
    };
    if let Some(integer) = integer {
        write!(out, "{integer}").ok()?;
        return Some(if i32::try_from(integer).is_ok() { oid::INT4 } else { oid::INT8 });
    }
    if negate {
        out.push('-');
    }
    out.extend(token.split('_'));
    Some(oid::NUMERIC)
}

/// `None` if the digits are not those of an integer, or if it does not fit.
fn integer_value(digits: &str, radix: u32, negate: bool) -> Option<i64> {
    let mut magnitude = 0_u64;
    for digit in digits.chars().filter(|&c| c != '_') {
        let digit = digit.to_digit(radix)?;
        magnitude = magnitude.checked_mul(radix.into())?.checked_add(digit.into())?;
    }
    let magnitude = i128::from(magnitude);
    i64::try_from(if negate { -magnitude } else { magnitude }).ok()
}

fn string(token: &str, dialect: Dialect, out: &mut String) -> Option<()> {
    let start = out.len();
    match token.as_bytes()[0] {
        b'e' | b'E' => unquote(&token[1..], Some(backslash_escape), out)?,
        b'u' | b'U' if dialect.standard_strings => unicode_string(&token[2..], out)?,
        // Without standard strings, a backslash draws a warning that a bound value would not.
        b'\'' if dialect.standard_strings || !token.contains('\\') => {
            return unquote(token, None, out);
        }
        _ => return None,
    }
    // Only a UTF-8 server is sure to turn an escape into the character that Bind would.
    (dialect.utf8_server || out[start..].is_ascii()).then_some(())
}

/// Takes the text after a backslash, and returns the character that it stands for and the remaining
/// text.
type Escape = fn(&str) -> Option<(char, &str)>;

/// `token` runs from the first quote to the last.
fn unquote(token: &str, escape: Option<Escape>, out: &mut String) -> Option<()> {
    let mut rest = &token[1..];
    loop {
        let bytes = rest.as_bytes();
        let found = if escape.is_some() {
            memchr::memchr2(b'\'', b'\\', bytes)
        } else {
            memchr::memchr(b'\'', bytes)
        }?;
        out.push_str(&rest[..found]);
        rest = &rest[found + 1..];
        if bytes[found] == b'\\' {
            let (character, after) = escape?(rest)?;
            out.push(character);
            rest = after;
        } else if rest.is_empty() {
            return Some(());
        } else if let Some(after) = rest.strip_prefix('\'') {
            out.push('\'');
            rest = after;
        } else {
            let (gap, after) = rest.split_at(continuation(rest.as_bytes(), 0)?);
            // A vertical tab is not white space on every server.
            if gap.contains('\x0b') {
                return None;
            }
            rest = after;
        }
    }
}

fn backslash_escape(text: &str) -> Option<(char, &str)> {
    let first = text.chars().next()?;
    let rest = &text[first.len_utf8()..];
    match first {
        'b' => Some(('\x08', rest)),
        'f' => Some(('\x0c', rest)),
        'n' => Some(('\n', rest)),
        'r' => Some(('\r', rest)),
        't' => Some(('\t', rest)),
        // This is the letter on version 15, and a vertical tab on 18.
        'v' => None,
        '0'..='7' => byte_escape(text, 8, 3),
        'x' if byte_at(rest.as_bytes(), 0).is_ascii_hexdigit() => byte_escape(rest, 16, 2),
        'u' | 'U' => code_point(text, '\\', backslash_unit),
        _ => Some((first, rest)),
    }
}

/// Reads a byte that is written as up to `most` digits.
fn byte_escape(text: &str, radix: u32, most: usize) -> Option<(char, &str)> {
    let length = text.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
    let (digits, rest) = text.split_at(length);
    let value = u8::from_str_radix(digits, radix).ok()?;
    // Bytes over 127 are in the server's encoding, while bound values are in the client's.
    (1..128).contains(&value).then_some((char::from(value), rest))
}

/// The escape character of a `U&` string, given its UESCAPE clause, which may be empty.
fn escape_character(clause: &str) -> Option<char> {
    let Some(quoted) = clause.trim_ascii_start().get("uescape".len()..) else { return Some('\\') };
    let &[b'\'', escape, b'\''] = quoted.trim_ascii_start().as_bytes() else { return None };
    let is_reserved = escape.is_ascii_hexdigit() || matches!(escape, b'+' | b'\'' | b'"');
    (escape.is_ascii_graphic() && !is_reserved).then_some(escape.into())
}

/// `token` runs from the first quote to the end of any UESCAPE clause.
fn unicode_string(token: &str, out: &mut String) -> Option<()> {
    let (quoted, clause) = token.split_at(string_end(token.as_bytes(), 1, Quoting::Plain).ok()?);
    let escape = escape_character(clause)?;
    let mut body = String::new();
    unquote(quoted, None, &mut body)?;
    let mut rest = body.as_str();
    while let Some((plain, after)) = rest.split_once(escape) {
        let (character, after) = match after.strip_prefix(escape) {
            Some(after_doubled) => (escape, after_doubled),
            None => code_point(after, escape, unicode_string_unit)?,
        };
        out.push_str(plain);
        out.push(character);
        rest = after;
    }
    out.push_str(rest);
    Some(())
}

/// Reads the digits of one Unicode escape.
type Unit = fn(&str) -> Option<(u32, &str)>;

/// `uXXXX` or `UXXXXXXXX`, in an `E` string.
fn backslash_unit(text: &str) -> Option<(u32, &str)> {
    match text.split_at_checked(1)? {
        ("u", digits) => hex(digits, 4),
        ("U", digits) => hex(digits, 8),
        _ => None,
    }
}

/// `XXXX` or `+XXXXXX`, in a `U&` string.
fn unicode_string_unit(text: &str) -> Option<(u32, &str)> {
    match text.strip_prefix('+') {
        Some(digits) => hex(digits, 6),
        None => hex(text, 4),
    }
}

const HIGH_SURROGATES: Range<u32> = 0xD800..0xDC00;
const LOW_SURROGATES: Range<u32> = 0xDC00..0xE000;

/// Reads one Unicode escape, or two if they are a surrogate pair.
fn code_point(text: &str, escape: char, unit: Unit) -> Option<(char, &str)> {
    let (mut code, mut rest) = unit(text)?;
    if HIGH_SURROGATES.contains(&code) {
        let (low, after) = unit(rest.strip_prefix(escape)?)?;
        if !LOW_SURROGATES.contains(&low) {
            return None;
        }
        code = 0x10000 + ((code - HIGH_SURROGATES.start) << 10) + (low - LOW_SURROGATES.start);
        rest = after;
    }
    let character = char::from_u32(code)?;
    (character != '\0').then_some((character, rest))
}

/// Reads exactly `length` hexadecimal digits.
fn hex(text: &str, length: usize) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at_checked(length)?;
    let mut value = 0;
    for digit in digits.chars() {
        value = (value << 4) | digit.to_digit(16)?;
    }
    Some((value, rest))
}
