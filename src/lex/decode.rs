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
    pub const INT4: u32 = 23;
    pub const TEXT: u32 = 25;
    pub const INTERVAL: u32 = 1186;
    pub const BIT: u32 = 1560;
    pub const NUMERIC: u32 = 1700;
}

/// Where a value's text is. Most need no decoding, and are a slice of the statement.
#[derive(Clone, Copy)]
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
        &(if self.home == Home::Buffer { buffer } else { sql })
            [self.start as usize..self.end as usize]
    }
}

#[derive(Clone, Copy)]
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

/// Decodes the well-formed literal at `span`, appending to `buffer` if it must. `None` means that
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
    let token = Some(&sql[span.clone()]).filter(|token| !token.contains('\0'))?;
    if token.starts_with('$') {
        let tag = dollar_tag(token.as_bytes(), 0)?.len();
        return Some(Decoded::as_written(oid::UNSPECIFIED, span.start + tag..span.end - tag));
    }
    let start = out.len() as u32;
    let oid = match class {
        Class::Number => number(token, negate, dialect, out)?,
        Class::String => string(token, dialect, out).map(|()| oid::UNSPECIFIED)?,
        Class::Bits => {
            out.push(char::from(token.as_bytes()[0].to_ascii_lowercase()));
            unquote(&token[1..], None, out).map(|()| oid::BIT)?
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
    let (digits, radix) = radix.map_or((token, 10), |radix| (&token[2..], radix));
    let magnitude = digits.chars().filter(|&c| c != '_').try_fold(0_u64, |total, digit| {
        total.checked_mul(radix.into())?.checked_add(digit.to_digit(radix)?.into())
    });
    let signed = magnitude.map(|magnitude| i128::from(magnitude) * if negate { -1 } else { 1 });
    if let Some(integer) = signed.and_then(|signed| i64::try_from(signed).ok()) {
        write!(out, "{integer}").ok()?;
        return Some(if i32::try_from(integer).is_ok() { oid::INT4 } else { oid::INT8 });
    }
    out.extend(negate.then_some('-'));
    out.extend(token.split('_'));
    Some(oid::NUMERIC)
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
            rest = (!gap.contains('\x0b')).then_some(after)?;
        }
    }
}

fn backslash_escape(text: &str) -> Option<(char, &str)> {
    let first = text.chars().next()?;
    let rest = &text[first.len_utf8()..];
    // Bytes over 127 are in the server's encoding, while bound values are in the client's.
    let byte = |digits: &'_ str, radix: u32, most: usize| {
        let length = digits.chars().take(most).take_while(|digit| digit.is_digit(radix)).count();
        let value = u8::from_str_radix(&digits[..length], radix)
            .ok()
            .filter(|value| (1..128).contains(value))?;
        Some((char::from(value), &text[text.len() - digits.len() + length..]))
    };
    match first {
        'b' => Some(('\x08', rest)),
        'f' => Some(('\x0c', rest)),
        'n' => Some(('\n', rest)),
        'r' => Some(('\r', rest)),
        't' => Some(('\t', rest)),
        // The letter on version 15, a vertical tab on 18.
        'v' => None,
        '0'..='7' => byte(text, 8, 3),
        'x' if byte_at(rest.as_bytes(), 0).is_ascii_hexdigit() => byte(rest, 16, 2),
        'u' | 'U' => code_point(text, '\\', |text| match text.split_at_checked(1)? {
            ("u", digits) => hex(digits, 4),
            ("U", digits) => hex(digits, 8),
            _ => None,
        }),
        _ => Some((first, rest)),
    }
}

/// `token` runs from the first quote to the end of any UESCAPE clause.
fn unicode_string(token: &str, out: &mut String) -> Option<()> {
    let (quoted, clause) = token.split_at(string_end(token.as_bytes(), 1, Quoting::Plain).ok()?);
    let escape = match clause
        .trim_ascii_start()
        .get("uescape".len()..)
        .map(|rest| rest.trim_ascii_start().as_bytes())
    {
        None => '\\',
        Some(&[b'\'', escape, b'\''])
            if escape.is_ascii_graphic() && !escape.is_ascii_hexdigit() =>
        {
            escape.into()
        }
        Some(_) => return None,
    };
    if matches!(escape, '+' | '\'' | '"') {
        return None;
    }
    let mut body = String::new();
    unquote(quoted, None, &mut body)?;
    let mut rest = body.as_str();
    while let Some((plain, after)) = rest.split_once(escape) {
        let unit: Unit =
            |text| text.strip_prefix('+').map_or_else(|| hex(text, 4), |digits| hex(digits, 6));
        let doubled = after.strip_prefix(escape).map(|after| (escape, after));
        let (character, after) = doubled.or_else(|| code_point(after, escape, unit))?;
        out.push_str(plain);
        out.push(character);
        rest = after;
    }
    out.push_str(rest);
    Some(())
}

/// Reads the digits of one Unicode escape.
type Unit = fn(&str) -> Option<(u32, &str)>;

/// Reads one Unicode escape, or two if they are a surrogate pair.
fn code_point(text: &str, escape: char, unit: Unit) -> Option<(char, &str)> {
    let (mut code, mut rest) = unit(text)?;
    if (0xD800..0xDC00).contains(&code) {
        let (low, after) =
            unit(rest.strip_prefix(escape)?).filter(|(low, _)| (0xDC00..0xE000).contains(low))?;
        (code, rest) = (0x10000 + ((code & 0x3FF) << 10 | low & 0x3FF), after);
    }
    Some((char::from_u32(code).filter(|&character| character != '\0')?, rest))
}

fn hex(text: &str, length: usize) -> Option<(u32, &str)> {
    let (digits, rest) = text.split_at_checked(length)?;
    Some((digits.chars().try_fold(0, |total, digit| Some(total << 4 | digit.to_digit(16)?))?, rest))
}
