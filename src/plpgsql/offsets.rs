//! Maps offsets in a string's value to offsets in the text that spells it.

use std::ops::Range;

use crate::Dialect;
use crate::lex::{Class, Lexeme, Tokens, byte_at, continuation};

/// Each item is an offset in the value and the same place in the text. From one to the next, the
/// two advance together. Both are in order, and the first is at the start of the value.
pub(super) struct Offsets(Vec<(usize, usize)>);

/// How a string in single quotes spells its escapes.
#[derive(Clone, Copy)]
enum Escapes {
    None,
    Backslash,
    /// That of a `U&` string, with its escape character.
    Unicode(u8),
}

impl Offsets {
    /// The string at `literal` must be valid, and have that value.
    pub fn of(sql: &str, literal: Range<usize>, value: &str, dialect: Dialect) -> Offsets {
        let text = sql.as_bytes();
        let (opening, escapes) = match text[literal.start] {
            b'$' => return Offsets(vec![(0, literal.start + (literal.len() - value.len()) / 2)]),
            b'\'' if dialect.standard_strings => (1, Escapes::None),
            b'\'' => (1, Escapes::Backslash),
            b'e' | b'E' => (2, Escapes::Backslash),
            _ => (3, Escapes::Unicode(escape_character(&text[literal.clone()], dialect))),
        };
        let (mut in_value, mut in_text) = (0, literal.start + opening);
        let mut marks = vec![(in_value, in_text)];
        while in_value < value.len() && in_text < literal.end {
            let rest = &text[in_text..literal.end];
            let character = utf8_length(value.as_bytes()[in_value]);
            let (decoded, spelled) = step(rest, escapes, character);
            let is_continuation = decoded == 0 && rest[0] == b'\'';
            if is_continuation {
                marks.push((in_value, in_text));
            }
            in_value += decoded;
            in_text = literal.end.min(in_text + spelled);
            if is_continuation || (decoded > 0 && decoded != spelled) {
                marks.push((in_value, in_text));
            }
        }
        Offsets(marks)
    }

    /// Where the byte at this offset is spelled.
    pub fn start_in_text(&self, offset: usize) -> usize {
        let (in_value, in_text) = self.0[self.0.partition_point(|mark| mark.0 <= offset) - 1];
        in_text + (offset - in_value)
    }

    /// Where the spelling of the bytes before this offset ends. It differs from the above only
    /// where the string is closed and continued.
    pub fn end_in_text(&self, offset: usize) -> usize {
        let next = self.0.partition_point(|mark| mark.0 < offset);
        let mark = self.0.get(next).filter(|mark| mark.0 == offset);
        mark.map_or_else(|| self.start_in_text(offset), |mark| mark.1)
    }
}

/// The lengths in the value and in the text of whatever `rest` starts with. `character` is the
/// length of the value's next character.
fn step(rest: &[u8], escapes: Escapes, character: usize) -> (usize, usize) {
    let digits = |from: usize, radix, most| {
        let is_digit = |byte: &&u8| char::from(**byte).is_digit(radix);
        rest[from..].iter().take(most).take_while(is_digit).count()
    };
    match (escapes, rest) {
        (_, [b'\'', b'\'', ..]) => (1, 2),
        (_, [b'\'', ..]) => (0, continuation(rest, 1).unwrap_or(rest.len())),
        (Escapes::Backslash, [b'\\', b'0'..=b'7', ..]) => (1, 1 + digits(1, 8, 3)),
        (Escapes::Backslash, [b'\\', b'x', ..]) => (1, 2 + digits(2, 16, 2)),
        (Escapes::Backslash, [b'\\', b'u', ..]) => unicode_step(rest, 2..6, character),
        (Escapes::Backslash, [b'\\', b'U', ..]) => unicode_step(rest, 2..10, character),
        (Escapes::Backslash, [b'\\', ..]) => (1, 2),
        (Escapes::Unicode(escape), [first, second, ..]) if *first == escape => match *second {
            b'+' => unicode_step(rest, 2..8, character),
            _ if *second == escape => (1, 2),
            _ => unicode_step(rest, 1..5, character),
        },
        _ => (1, 1),
    }
}

/// The first half of a surrogate pair adds nothing to the value.
fn unicode_step(escape: &[u8], digits: Range<usize>, character: usize) -> (usize, usize) {
    let spelled = digits.end;
    let digits = escape.get(digits).and_then(|digits| str::from_utf8(digits).ok());
    let code = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    (if matches!(code, Some(0xD800..0xDC00)) { 0 } else { character }, spelled)
}

fn utf8_length(first_byte: u8) -> usize {
    (first_byte.leading_ones() as usize).max(1)
}

/// The escape character of a `U&` string, which a UESCAPE clause may give.
fn escape_character(literal: &[u8], dialect: Dialect) -> u8 {
    let strings = Tokens::starting_at(literal, "U&".len(), dialect)
        .filter(|token| token.kind == Lexeme::Literal(Class::String));
    let Some(clause) = strings.skip(1).last() else { return b'\\' };
    // The clause's one character comes just before its closing quote, or its closing `$tag$`.
    let closing = if literal[clause.start] == b'$' { (clause.span().len() - 1) / 2 } else { 1 };
    byte_at(literal, clause.end - closing - 1)
}
