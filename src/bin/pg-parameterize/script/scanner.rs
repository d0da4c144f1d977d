//! Finds the characters that mean something to psql: those outside quotes and comments.
//!
//! It keeps its place between chunks, so each byte is read once however long a statement is. The
//! tests compare its boundaries with those of `split` and of psql itself.

use std::mem;
use std::ops::Range;

/// A place in a chunk where the script's reader has to act.
pub enum Mark {
    Semicolon(usize),
    Backslash(usize),
    /// What would be `:name`, `:'name'` or `:"name"` if psql had a variable of that name.
    Variable {
        colon: usize,
        name: Range<usize>,
    },
}

#[derive(Default, PartialEq)]
enum Within {
    #[default]
    Sql,
    /// `start` is its offset in the chunk being read.
    LineComment {
        start: usize,
    },
    BlockComment {
        depth: usize,
    },
    String(Backslashes),
    QuotedName,
    DollarQuotes {
        tag: String,
    },
}

/// What backslashes are in a string.
#[derive(Clone, Copy, PartialEq)]
enum Backslashes {
    Plain,
    Escapes,
}

#[derive(Default)]
pub struct Scanner {
    within: Within,
    /// The kind of the last token, if it was a string. A quote that comes next continues it.
    closed_string: Option<Backslashes>,
    open_parentheses: usize,
    /// In lower case.
    first_word: Option<String>,
    /// Where in the chunk the last quote or block comment opened, until the reader takes it.
    opened_at: Option<usize>,
}

impl Scanner {
    /// The next mark at or after `*at`, which is moved past it. A chunk must end at a semicolon or
    /// at the end of a line, so that no delimiter is cut in two.
    pub fn next_mark(
        &mut self,
        text: &str,
        at: &mut usize,
        standard_strings: bool,
    ) -> Option<Mark> {
        while *at < text.len() {
            if self.within != Within::Sql {
                *at += self.pass_enclosed(&text.as_bytes()[*at..]);
            } else if let Some(mark) = self.pass_token(text, at, standard_strings) {
                return Some(mark);
            }
        }
        None
    }

    pub fn end_line(&mut self) {
        if let Within::LineComment { .. } = self.within {
            self.within = Within::Sql;
        }
    }

    pub fn is_in_quotes(&self) -> bool {
        matches!(self.within, Within::String(_) | Within::QuotedName | Within::DollarQuotes { .. })
    }

    /// Whether a quote or a block comment is open.
    pub fn is_enclosed(&self) -> bool {
        !matches!(self.within, Within::Sql | Within::LineComment { .. })
    }

    pub fn is_in_parentheses(&self) -> bool {
        self.open_parentheses > 0
    }

    pub fn has_seen_word(&self) -> bool {
        self.first_word.is_some()
    }

    /// Where in this chunk an open line comment starts. Call this once for each chunk.
    pub fn take_line_comment_start(&mut self) -> Option<usize> {
        let Within::LineComment { start } = &mut self.within else { return None };
        Some(mem::take(start))
    }

    /// The first word since the last call, in lower case.
    pub fn take_first_word(&mut self) -> String {
        self.first_word.take().unwrap_or_default()
    }

    /// Where in this chunk a quote or block comment last opened, if one has since the last call.
    pub fn take_opening(&mut self) -> Option<usize> {
        self.opened_at.take()
    }

    /// Passes some of the inside of a quote or comment, and returns the number of bytes.
    fn pass_enclosed(&mut self, rest: &[u8]) -> usize {
        let (length, is_closed) = match (&mut self.within, rest) {
            (Within::LineComment { .. }, _) => (rest.len(), false),
            (Within::BlockComment { depth }, [b'/', b'*', ..]) => {
                *depth += 1;
                (2, false)
            }
            (Within::BlockComment { depth }, [b'*', b'/', ..]) => {
                *depth -= 1;
                (2, *depth == 0)
            }
            (Within::String(Backslashes::Escapes), [b'\\', _, ..]) => (2, false),
            (Within::String(backslashes), [b'\'', ..]) => {
                self.closed_string = Some(*backslashes);
                (1, true)
            }
            (Within::QuotedName, [b'"', ..]) => (1, true),
            (Within::DollarQuotes { tag }, [b'$', ..]) if rest.starts_with(tag.as_bytes()) => {
                (tag.len(), true)
            }
            _ => (1, false),
        };
        if is_closed {
            self.within = Within::Sql;
        }
        length
    }

    /// Passes one token, or the opening of one.
    fn pass_token(&mut self, text: &str, at: &mut usize, standard_strings: bool) -> Option<Mark> {
        let start = *at;
        let rest = &text.as_bytes()[start..];
        *at += 1;
        if matches!(rest[0], b' ' | b'\t'..=b'\r') {
            return None;
        }
        if rest.starts_with(b"--") {
            self.within = Within::LineComment { start };
            return None;
        }
        let usual = if standard_strings { Backslashes::Plain } else { Backslashes::Escapes };
        let unprefixed = self.closed_string.take().unwrap_or(usual);
        if let Some((length, within)) = opening(text, start, unprefixed) {
            *at = start + length;
            self.within = within;
            self.opened_at = Some(start);
            return None;
        }
        match rest {
            [b';', ..] => return Some(Mark::Semicolon(start)),
            [b'\\', ..] => return Some(Mark::Backslash(start)),
            [b':', b':', ..] => *at += 1,
            [b':', ..] => {
                return variable_name(text, start + 1)
                    .map(|name| Mark::Variable { colon: start, name });
            }
            [b'(', ..] => self.open_parentheses += 1,
            [b')', ..] => self.open_parentheses = self.open_parentheses.saturating_sub(1),
            [b'$', ..] => *at += length_of(&rest[1..], |byte| byte.is_ascii_digit()),
            [b'0'..=b'9', ..] => *at = start + length_of(rest, is_name_byte),
            [first, ..] if is_name_byte(*first) => {
                *at = start + length_of(rest, |byte| is_name_byte(byte) || byte == b'$');
                self.first_word.get_or_insert_with(|| text[start..*at].to_ascii_lowercase());
            }
            _ => {}
        }
        None
    }
}

/// The length and kind of the quote or block comment that opens at `start`, if one does.
fn opening(text: &str, start: usize, unprefixed: Backslashes) -> Option<(usize, Within)> {
    let rest = &text.as_bytes()[start..];
    Some(match rest {
        [b'/', b'*', ..] => (2, Within::BlockComment { depth: 1 }),
        [b'"', ..] => (1, Within::QuotedName),
        [b'\'', ..] => (1, Within::String(unprefixed)),
        [b'e' | b'E', b'\'', ..] => (2, Within::String(Backslashes::Escapes)),
        [b'b' | b'B' | b'x' | b'X', b'\'', ..] => (2, Within::String(Backslashes::Plain)),
        [b'u' | b'U', b'&', b'\'', ..] => (3, Within::String(Backslashes::Plain)),
        [b'$', b'0'..=b'9', ..] => return None,
        [b'$', after @ ..] => {
            let name_length = length_of(after, is_name_byte);
            if after.get(name_length) != Some(&b'$') {
                return None;
            }
            let tag = text[start..start + name_length + 2].to_owned();
            (tag.len(), Within::DollarQuotes { tag })
        }
        _ => return None,
    })
}

/// The name in `name`, `'name'` or `"name"`, if one of them starts at `start`.
pub fn variable_name(text: &str, start: usize) -> Option<Range<usize>> {
    let bytes = text.as_bytes();
    let quote = bytes.get(start).filter(|byte| matches!(byte, b'\'' | b'"'));
    let start = start + usize::from(quote.is_some());
    let end = start + length_of(&bytes[start..], is_name_byte);
    let is_closed = quote.is_none() || bytes.get(end) == quote;
    (end > start && is_closed).then_some(start..end)
}

fn is_name_byte(byte: u8) -> bool {
    byte.is_ascii_alphanumeric() || byte == b'_' || !byte.is_ascii()
}

fn length_of(bytes: &[u8], belongs: impl Fn(u8) -> bool) -> usize {
    bytes.iter().take_while(|&&byte| belongs(byte)).count()
}
