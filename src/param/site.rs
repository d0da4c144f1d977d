//! A literal of the tree, located in the text and checked against what the parser made of it.

use std::ops::Range;

use super::Reason;
use super::rules::names_the_clock;
use crate::Dialect;
use crate::ast::Constant;
use crate::lex::{
    self, Class, Decoded, Lexeme, Tokens, byte_at, is_space, is_word_byte, oid, quick,
};

/// What to read at one place of a statement, and how it becomes a value.
#[derive(Clone, Copy, PartialEq, Eq)]
#[repr(align(4))]
pub(crate) struct Reading {
    pub class: Class,
    /// An odd number of minus signs before it are folded into the value.
    pub negate: bool,
    /// It is cast to an integer type, which cannot fail for an int4.
    pub int4_only: bool,
    /// It is the operand of a cast, so its type is not inferred from a column.
    pub is_cast: bool,
}

impl Reading {
    /// Reads a literal that starts at `at`. Returns its end and value, or `None` if it cannot be a
    /// parameter.
    #[inline(always)]
    pub fn read(
        self,
        sql: &str,
        at: usize,
        dialect: Dialect,
        buffer: &mut String,
    ) -> Option<(usize, Decoded)> {
        self.read_quickly(sql.as_bytes(), at)
            .or_else(|| self.read_in_full(sql, at, dialect, buffer))
    }

    #[inline(always)]
    pub fn read_quickly(self, text: &[u8], at: usize) -> Option<(usize, Decoded)> {
        match self.class {
            Class::Number
                if !self.negate || text[..at].ends_with(b"-") && byte_at(text, at) != b'0' =>
            {
                let end = quick::integer_end(text, at)?;
                Some((end, Decoded::as_written(oid::INT4, at - usize::from(self.negate)..end)))
            }
            Class::String => {
                let end = quick::plain_string_end(text, at)?;
                Some((end, Decoded::as_written(oid::UNSPECIFIED, at + 1..end - 1)))
            }
            _ => None,
        }
    }

    #[inline(never)]
    pub fn read_in_full(
        self,
        sql: &str,
        at: usize,
        dialect: Dialect,
        buffer: &mut String,
    ) -> Option<(usize, Decoded)> {
        let text = sql.as_bytes();
        let end = match self.class {
            Class::Bool => word_end(text, at, "true").or_else(|| word_end(text, at, "false"))?,
            _ => lex::literal_at(text, at, dialect)
                .filter(|(class, _)| *class == self.class)?
                .1
                .ok()?,
        };
        let decoded = lex::decode(sql, at..end, self.class, self.negate, dialect, buffer)?;
        // The walker goes by the tree, in which the least int4 is not an integer.
        let is_int4 = || decoded.oid == oid::INT4 && decoded.text.get(sql, buffer) != "-2147483648";
        (!self.int4_only || is_int4()).then_some((end, decoded))
    }
}

fn word_end(text: &[u8], at: usize, word: &str) -> Option<usize> {
    let end = at + word.len();
    (text.get(at..end)?.eq_ignore_ascii_case(word.as_bytes()) && !is_word_byte(byte_at(text, end)))
        .then_some(end)
}

/// One literal, and the verdict on it.
#[derive(Clone, Copy)]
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
    /// Its value names the clock, and is not spelled out in the token.
    hides_the_clock: bool,
}

impl Site {
    /// `None` if there is no such literal at `location`: the grammar makes constants of some
    /// keywords.
    #[inline]
    pub(super) fn locate(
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
        let (start, negate) = if byte_at(text, location) == b'-' {
            after_signs(text, location, dialect)?
        } else {
            (location, false)
        };
        // The grammar moves any constant's location to a minus before it, but folds the minus only
        // into a number.
        let (location, negate) =
            if class == Class::Number { (location, negate) } else { (start, false) };
        let reading = Reading { class, negate, int4_only: false, is_cast: false };
        let read =
            if value == Constant::Null { None } else { reading.read(sql, start, dialect, buffer) };
        let (end, kept) = match read {
            Some((end, ours)) if agrees(ours.text.get(sql, buffer), value, &sql[start..end]) => {
                (end, None)
            }
            // `LIMIT ALL` is a NULL too.
            _ if value == Constant::Null => (word_end(text, start, "null")?, Some(Reason::Null)),
            _ => {
                let (_, end) =
                    lex::literal_at(text, start, dialect).filter(|(found, _)| *found == class)?;
                (end.ok()?, Some(Reason::Spelling))
            }
        };
        Some(Site {
            lead: location as u32,
            start: start as u32,
            end: end as u32,
            reading,
            value: read.map(|(_, decoded)| decoded),
            kept,
            hides_the_clock: matches!(value, Constant::String(string) if string.len() + 2 != end - start && names_the_clock(string)),
        })
    }

    /// Stands for a parameter of the text's own while the walk lasts.
    pub(super) fn placeholder() -> Site {
        let reading =
            Reading { class: Class::Bool, negate: false, int4_only: false, is_cast: false };
        let kept = Some(Reason::HasParameters);
        Site { lead: 0, start: 0, end: 0, reading, value: None, kept, hides_the_clock: false }
    }

    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }

    pub fn names_the_clock(&self, sql: &str) -> bool {
        self.hides_the_clock
            || self.reading.class == Class::String && names_the_clock(&sql[self.span()])
    }

    /// `type 'string'`.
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
        let is_sign = lead.iter().all(|&byte| byte == b'-' || is_space(byte))
            && !lead.windows(2).any(|w| w == b"--");
        if is_sign { u8::try_from(lead.len()).unwrap_or(0) } else { 0 }
    }
}

/// Passes the minus signs, parentheses and comments that the grammar folded into a number.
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
