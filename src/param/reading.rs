//! How the literal at one place of a statement becomes a value.

use super::rules::names_the_clock;
use crate::Dialect;
use crate::lex::{self, Class, Decoded, byte_at, is_word_byte, oid, quick};

/// What to read at one place of a statement, and how it becomes a value.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Reading {
    pub class: Class,
    /// An odd number of minus signs before it are folded into the value.
    pub negate: bool,
    pub demand: Demand,
    /// It is the operand of a cast, so its type is not inferred from a column.
    pub is_cast: bool,
}

/// A fact about a value that a verdict rests on, so that any other value in its place must share
/// it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Demand {
    Nothing,
    /// The number is cast to a type that can hold any int4, and is one.
    Int4,
    /// The number is cast likewise but is no int4, so the cast may fail.
    NotInt4,
    /// The string stays inline and names the clock.
    Clock,
    /// The string stays inline and does not name the clock.
    NotClock,
}

impl Reading {
    /// Reads any literal of the class, as it is written.
    pub fn of(class: Class) -> Reading {
        Reading { class, negate: false, demand: Demand::Nothing, is_cast: false }
    }

    /// Reads a literal that starts at `at`. Returns its end and value, or `None` if it cannot be a
    /// parameter or does not meet the demand.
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

    /// Reads the common spellings, whose value is a slice of the text. `None` decides nothing.
    #[inline(always)]
    pub fn read_quickly(self, text: &[u8], at: usize) -> Option<(usize, Decoded)> {
        match (self.class, self.demand) {
            (Class::Number, Demand::Nothing | Demand::Int4) => self.read_number_quickly(text, at),
            (Class::String, Demand::Nothing) => {
                let end = quick::plain_string_end(text, at)?;
                Some((end, Decoded::as_written(oid::UNSPECIFIED, at + 1..end - 1)))
            }
            (Class::Bool, _) => {
                let end = quick::boolean_end(text, at)?;
                Some((end, Decoded::as_written(oid::BOOL, at..end)))
            }
            _ => None,
        }
    }

    #[inline(always)]
    fn read_number_quickly(self, text: &[u8], at: usize) -> Option<(usize, Decoded)> {
        // The slice has to take in the sign, and the value of `-0` has none.
        if self.negate && (!text[..at].ends_with(b"-") || byte_at(text, at) == b'0') {
            return None;
        }
        let (end, oid) = match quick::integer_end(text, at) {
            Some(end) => (end, oid::INT4),
            None if self.demand == Demand::Nothing => quick::long_number(text, at)?,
            None => return None,
        };
        Some((end, Decoded::as_written(oid, at - usize::from(self.negate)..end)))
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
        let end = if self.class == Class::Bool {
            word_end(text, at, "true").or_else(|| word_end(text, at, "false"))?
        } else {
            literal_end(text, at, self.class, dialect)?
        };
        let decoded = lex::decode(sql, at..end, self.class, self.negate, dialect, buffer)?;
        let value = decoded.text.get(sql, buffer);
        // The walker goes by the tree, in which the least int4 is not an integer.
        let is_int4 = || decoded.oid == oid::INT4 && value != "-2147483648";
        let is_clock = || {
            let token = &sql[at..end];
            names_the_clock(token) || hides_the_clock(value, token.len())
        };
        let meets_demand = match self.demand {
            Demand::Nothing => true,
            Demand::Int4 => is_int4(),
            Demand::NotInt4 => !is_int4(),
            Demand::Clock => is_clock(),
            Demand::NotClock => !is_clock(),
        };
        meets_demand.then_some((end, decoded))
    }
}

/// Whether a string's value names the clock in a way that its token may not spell out.
pub(super) fn hides_the_clock(value: &str, token_length: usize) -> bool {
    value.len() + "''".len() != token_length && names_the_clock(value)
}

/// The end of a well-formed literal of that class, if one starts at `at`.
pub(super) fn literal_end(text: &[u8], at: usize, class: Class, dialect: Dialect) -> Option<usize> {
    let (found, end) = lex::literal_at(text, at, dialect)?;
    if found == class { end.ok() } else { None }
}

/// The end of that keyword, if it starts at `at`.
pub(super) fn word_end(text: &[u8], at: usize, word: &str) -> Option<usize> {
    let end = at + word.len();
    let is_spelled = text.get(at..end)?.eq_ignore_ascii_case(word.as_bytes());
    (is_spelled && !is_word_byte(byte_at(text, end))).then_some(end)
}
