//! A literal of the tree, located in the text and checked against what the parser made of it.

use std::ops::Range;

use super::Reason;
use super::reading::{Demand, Reading, hides_the_clock, literal_end, word_end};
use super::rules::names_the_clock;
use crate::Dialect;
use crate::ast::Constant;
use crate::lex::{Class, Decoded, Lexeme, Tokens, byte_at, is_space, oid, quick};

/// One literal, and the verdict on it.
#[derive(Clone, Copy, PartialEq)]
pub(crate) struct Site {
    /// Where the expression starts: at a folded minus sign, the type of `type 'string'`, or the
    /// token.
    pub lead: u32,
    pub start: u32,
    pub end: u32,
    pub reading: Reading,
    /// Any text that it needed decoding to is in the analysis's buffer.
    pub value: Option<Decoded>,
    /// `None` if it can be a parameter.
    pub kept: Option<Reason>,
    /// The verdict on another literal, or the validity of the text, depends on its exact value.
    pub(super) is_decisive: bool,
    /// Its value names the clock, and is not spelled out in the token.
    hides_the_clock: bool,
}

impl Site {
    /// Locates a short integer with no sign, or a string with nothing to decode. `None` decides
    /// nothing.
    #[inline(always)]
    pub fn locate_quickly(text: &[u8], start: usize, value: Constant<'_>) -> Option<Site> {
        let (class, end, decoded) = match value {
            Constant::Integer(number) => {
                let end = quick::integer_end(text, start).filter(|end| {
                    quick::integer_value(text, start, end - start) == number as u32
                })?;
                (Class::Number, end, Decoded::as_written(oid::INT4, start..end))
            }
            Constant::String(string) => {
                let end = quick::plain_string_end(text, start)
                    .filter(|end| text[start + 1..end - 1] == *string.as_bytes())?;
                (Class::String, end, Decoded::as_written(oid::UNSPECIFIED, start + 1..end - 1))
            }
            _ => return None,
        };
        Some(Site {
            lead: start as u32,
            start: start as u32,
            end: end as u32,
            reading: Reading::of(class),
            value: Some(decoded),
            kept: None,
            is_decisive: false,
            hides_the_clock: false,
        })
    }

    /// `None` if there is no such literal at `location`: the grammar makes constants of some
    /// keywords.
    #[inline(never)]
    pub fn locate_in_full(
        sql: &str,
        location: usize,
        value: Constant<'_>,
        dialect: Dialect,
        buffer: &mut String,
    ) -> Option<Site> {
        let text = sql.as_bytes();
        let class = match value {
            Constant::Integer(_) | Constant::Float(_) => Class::Number,
            Constant::String(_) => Class::String,
            Constant::BitString(_) => Class::Bits,
            Constant::Boolean(_) | Constant::Null => Class::Bool,
        };
        let mut lead = location;
        let mut start = location;
        let mut reading = Reading::of(class);
        if byte_at(text, location) == b'-' {
            let (token_start, is_negated) = after_signs(text, location, dialect)?;
            start = token_start;
            // The grammar moves any constant's location to a minus before it, but folds the minus
            // only into a number.
            if class == Class::Number {
                reading.negate = is_negated;
            } else {
                lead = start;
            }
        }

        let is_null = value == Constant::Null;
        let read = if is_null { None } else { reading.read(sql, start, dialect, buffer) };
        let (end, kept) = match read {
            Some((end, ours)) if agrees(ours.text.get(sql, buffer), value, &sql[start..end]) => {
                (end, None)
            }
            // `LIMIT ALL` is a NULL too, but has no site.
            _ if is_null => (word_end(text, start, "null")?, Some(Reason::Null)),
            _ => (literal_end(text, start, class, dialect)?, Some(Reason::Spelling)),
        };
        let hides_the_clock =
            matches!(value, Constant::String(string) if hides_the_clock(string, end - start));
        Some(Site {
            lead: lead as u32,
            start: start as u32,
            end: end as u32,
            reading,
            value: read.map(|(_, decoded)| decoded),
            kept,
            is_decisive: false,
            hides_the_clock,
        })
    }

    /// Stands for a parameter of the text's own while the walk lasts.
    pub(super) fn placeholder() -> Site {
        Site {
            lead: 0,
            start: 0,
            end: 0,
            reading: Reading::of(Class::Bool),
            value: None,
            kept: Some(Reason::HasParameters),
            is_decisive: true,
            hides_the_clock: false,
        }
    }

    /// What another text can have in place of this literal, which a rule keeps inline, with every
    /// verdict staying the same. `None` if only this very token will do.
    pub fn inline_reading(&self, sql: &str) -> Option<Reading> {
        let is_kept_by_a_rule =
            !matches!(self.kept, None | Some(Reason::Null | Reason::Spelling | Reason::Steady));
        if !is_kept_by_a_rule || self.is_decisive {
            return None;
        }
        let demand = match self.reading.class {
            Class::String if self.names_the_clock(sql) => Demand::Clock,
            Class::String => Demand::NotClock,
            _ => self.reading.demand,
        };
        Some(Reading { demand, ..self.reading })
    }

    /// Whether the text is valid with any other literal of this class in its place.
    pub fn is_replaceable(&self) -> bool {
        !self.is_decisive
    }

    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn names_the_clock(&self, sql: &str) -> bool {
        self.hides_the_clock
            || (self.reading.class == Class::String && names_the_clock(&sql[self.span()]))
    }

    /// Whether it is written as `type 'string'`.
    pub fn is_typed_literal(&self) -> bool {
        self.reading.class == Class::String && self.lead < self.start
    }

    /// The length of the sign before the token, if nothing else comes between.
    #[inline]
    pub fn sign_length(&self, text: &[u8]) -> u8 {
        if self.lead == self.start {
            return 0;
        }
        let lead = &text[self.lead as usize..self.start as usize];
        let has_comment = lead.windows(2).any(|pair| pair == b"--");
        let is_sign = !has_comment && lead.iter().all(|&byte| byte == b'-' || is_space(byte));
        if is_sign { u8::try_from(lead.len()).unwrap_or(0) } else { 0 }
    }
}

/// Passes the minus signs, parentheses and comments that the grammar folded into a number.
/// Returns the start of the token after them, and whether the signs negate it.
fn after_signs(text: &[u8], location: usize, dialect: Dialect) -> Option<(usize, bool)> {
    let mut negate = false;
    for token in Tokens::starting_at(text, location, dialect).without_comments() {
        match (token.kind, text[token.start]) {
            (Lexeme::Symbol, b'-') => negate = !negate,
            (Lexeme::Symbol, b'(') => {}
            _ => return Some((token.start, negate)),
        }
    }
    None
}

/// Whether our lexer and PostgreSQL's read the same value, which also shows that they saw the same
/// token.
fn agrees(ours: &str, theirs: Constant<'_>, token: &str) -> bool {
    match theirs {
        Constant::Integer(number) => {
            let digits = ours.strip_prefix('-').unwrap_or(ours);
            let magnitude = digits.bytes().fold(0_u32, |total, digit| {
                total.wrapping_mul(10).wrapping_add(u32::from(digit & 0xF))
            });
            magnitude == number.unsigned_abs() && (digits.len() < ours.len()) == (number < 0)
        }
        Constant::Float(written) => written.trim_start_matches('-') == token,
        Constant::String(text) | Constant::BitString(text) => ours == text,
        Constant::Boolean(value) => ours.parse() == Ok(value),
        Constant::Null => false,
    }
}
