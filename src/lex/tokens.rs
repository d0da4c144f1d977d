//! The scalar lexer. It takes any bytes and never fails.

use std::ops::Range;

use super::literal::{End, quoted_name_end, uescape_end};
use super::{
    Class, byte_at, comment_end, is_space, is_word_byte, is_word_start, literal_at, skip_while,
};
use crate::Dialect;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Lexeme {
    /// A keyword or an unquoted name.
    Word,
    QuotedName,
    Literal(Class),
    Param,
    Comment,
    /// One byte of an operator or of punctuation, or `..`.
    Symbol,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Token {
    pub kind: Lexeme,
    pub start: usize,
    pub end: usize,
    /// Unterminated, or a number with trailing junk.
    pub is_broken: bool,
}

impl Token {
    #[inline]
    pub(super) fn new(kind: Lexeme, start: usize, end: End) -> Token {
        let is_broken = end.is_err();
        let (Ok(end) | Err(end)) = end;
        Token { kind, start, end, is_broken }
    }

    pub fn span(&self) -> Range<usize> {
        self.start..self.end
    }

    /// Whether this is the given keyword or symbol.
    pub fn is(&self, text: &[u8], spelling: &str) -> bool {
        text[self.span()].eq_ignore_ascii_case(spelling.as_bytes())
    }

    /// Whether this is one of the given keywords or symbols.
    pub fn is_any(&self, text: &[u8], spellings: &[&str]) -> bool {
        spellings.iter().any(|spelling| self.is(text, spelling))
    }

    /// Literals and comments are the parts of a statement that can vary within one shape.
    pub(super) fn is_piece(&self) -> bool {
        matches!(self.kind, Lexeme::Literal(_) | Lexeme::Comment)
    }

    /// A comment that planner extensions read.
    pub fn is_hint(&self, text: &[u8]) -> bool {
        text[self.start..].starts_with(b"/*+")
    }
}

#[derive(Clone)]
pub(crate) struct Tokens<'a> {
    text: &'a [u8],
    at: usize,
    dialect: Dialect,
}

impl<'a> Tokens<'a> {
    pub fn new(text: &'a [u8], dialect: Dialect) -> Tokens<'a> {
        Tokens::starting_at(text, 0, dialect)
    }

    /// `at` must not be inside a token.
    pub fn starting_at(text: &'a [u8], at: usize, dialect: Dialect) -> Tokens<'a> {
        Tokens { text, at, dialect }
    }

    pub fn without_comments(self) -> impl Iterator<Item = Token> + Clone {
        self.filter(|token| token.kind != Lexeme::Comment)
    }
}

impl Iterator for Tokens<'_> {
    type Item = Token;

    #[inline]
    fn next(&mut self) -> Option<Token> {
        let text = self.text;
        let start = skip_while(text, self.at, is_space);
        let first = *text.get(start)?;
        let next = byte_at(text, start + 1);
        let (kind, end) = if let Some((class, end)) = literal_at(text, start, self.dialect) {
            (Lexeme::Literal(class), end)
        } else if matches!(first, b'u' | b'U') && text[start + 1..].starts_with(b"&\"") {
            let name_end = quoted_name_end(text, start + 3);
            (Lexeme::QuotedName, name_end.and_then(|end| uescape_end(text, end, self.dialect)))
        } else if is_word_start(first) {
            (Lexeme::Word, Ok(skip_while(text, start, is_word_byte)))
        } else if first == b'"' {
            (Lexeme::QuotedName, quoted_name_end(text, start + 1))
        } else if first == b'$' && next.is_ascii_digit() {
            (Lexeme::Param, Ok(skip_while(text, start + 1, |byte| byte.is_ascii_digit())))
        } else if let Some(end) = comment_end(text, start) {
            (Lexeme::Comment, end)
        } else {
            let length = if first == b'.' && next == b'.' { 2 } else { 1 };
            (Lexeme::Symbol, Ok(start + length))
        };
        let token = Token::new(kind, start, end);
        self.at = token.end;
        Some(token)
    }
}

/// Fills `out` with the literals and comments of `text`. Returns false, giving up, if a token is
/// broken.
pub(crate) fn scalar_pieces(text: &[u8], dialect: Dialect, out: &mut Vec<Token>) -> bool {
    out.clear();
    for token in Tokens::new(text, dialect) {
        if token.is_piece() {
            out.push(token);
        }
        if token.is_broken {
            return false;
        }
    }
    true
}
