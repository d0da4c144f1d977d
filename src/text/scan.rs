//! Tokens, as PostgreSQL's own scanner gives them.

use std::ops::Range;

use crate::ffi::{self, sys};
use crate::lex::{Class, Lexeme, Tokens, byte_at, is_operator_byte, operator_length};
use crate::{Dialect, Error, Limits};

/// One token of SQL text.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Token {
    kind: TokenKind,
    start: u32,
    end: u32,
}

/// The kind of a [`Token`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum TokenKind {
    /// A keyword, reserved or not.
    Keyword,
    /// Any other name, quoted or not.
    Identifier,
    /// A string in any spelling.
    String,
    /// `B'…'` or `X'…'`.
    BitString,
    /// A number, without its sign.
    Number,
    /// `$n`.
    Param,
    /// An operator.
    Operator,
    /// A comma, bracket, dot, colon or semicolon, or one of `::`, `..`, `:=` and `=>`.
    Punctuation,
    /// A line or block comment.
    Comment,
}

impl Token {
    /// Its kind.
    pub fn kind(&self) -> TokenKind {
        self.kind
    }

    /// Its bytes in the text.
    pub fn span(&self) -> Range<usize> {
        self.start as usize..self.end as usize
    }
}

pub(crate) fn scan(sql: &str, dialect: Dialect, limits: Limits) -> Result<Vec<Token>, Error> {
    limits.check_text(sql, dialect)?;
    match scan_plain_text(sql, dialect) {
        Some(tokens) => Ok(tokens),
        None => scan_in_c(sql, dialect),
    }
}

/// Our own lexer is about twice as fast. It gives up on any token that PostgreSQL's scanner could
/// reject.
fn scan_plain_text(sql: &str, dialect: Dialect) -> Option<Vec<Token>> {
    let text = sql.as_bytes();
    let mut tokens = Vec::with_capacity((sql.len() / 2).min(4096));
    let mut at = 0;
    while let Some(token) = Tokens::starting_at(text, at, dialect).next() {
        let bytes = &text[token.span()];
        at = token.end;
        let kind = match (token.kind, bytes) {
            _ if token.is_broken => return None,
            // The scanner makes the keyword NCHAR of this prefix.
            (Lexeme::Word, b"n" | b"N") if byte_at(text, at) == b'\'' => return None,
            (Lexeme::Word, _) if ffi::keyword(&sql[token.span()]).is_some() => TokenKind::Keyword,
            // A quoted name must not be empty.
            (Lexeme::Word, _) | (Lexeme::QuotedName, [b'"', _, _, ..]) => TokenKind::Identifier,
            (Lexeme::Literal(Class::Number), _) if byte_at(text, at) != b'$' => TokenKind::Number,
            (Lexeme::Literal(Class::Bits), _) => TokenKind::BitString,
            (Lexeme::Literal(Class::String), [b'\'' | b'$', ..]) if dialect.standard_strings => {
                TokenKind::String
            }
            // A longer number may overflow.
            (Lexeme::Param, _) if bytes.len() < 10 => TokenKind::Param,
            (Lexeme::Comment, _) => TokenKind::Comment,
            (Lexeme::Symbol, &[first]) if is_operator_byte(first) => {
                at = token.start + operator_length(&text[token.start..])?;
                if text[token.start..at] == *b"=>" {
                    TokenKind::Punctuation
                } else {
                    TokenKind::Operator
                }
            }
            (Lexeme::Symbol, _) => {
                if bytes == b":" && matches!(byte_at(text, at), b':' | b'=') {
                    at += 1;
                }
                TokenKind::Punctuation
            }
            _ => return None,
        };
        tokens.push(Token { kind, start: token.start as u32, end: at as u32 });
    }
    Some(tokens)
}

pub(crate) fn scan_in_c(sql: &str, dialect: Dialect) -> Result<Vec<Token>, Error> {
    let mut tokens = Vec::new();
    ffi::scan(sql, dialect, |code, span| {
        tokens.push(Token { kind: kind_of(code), start: span.start as u32, end: span.end as u32 });
    })?;
    Ok(tokens)
}

#[inline]
fn kind_of(code: u32) -> TokenKind {
    match code {
        sys::IDENT | sys::UIDENT => TokenKind::Identifier,
        sys::SCONST | sys::USCONST => TokenKind::String,
        sys::BCONST | sys::XCONST => TokenKind::BitString,
        sys::ICONST | sys::FCONST => TokenKind::Number,
        sys::PARAM => TokenKind::Param,
        sys::Op | sys::LESS_EQUALS | sys::GREATER_EQUALS | sys::NOT_EQUALS => TokenKind::Operator,
        sys::SQL_COMMENT | sys::C_COMMENT => TokenKind::Comment,
        sys::ABORT_P.. => TokenKind::Keyword,
        _ if u8::try_from(code).is_ok_and(is_operator_byte) => TokenKind::Operator,
        _ => TokenKind::Punctuation,
    }
}
