//! Tokens, as PostgreSQL's own scanner gives them.

use std::ops::Range;

use crate::ffi::{self, sys};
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
    let mut tokens = Vec::with_capacity((sql.len() / 3).min(4096));
    ffi::scan(sql, dialect, |code, span| {
        tokens.push(Token { kind: kind_of(code), start: span.start as u32, end: span.end as u32 });
    })?;
    Ok(tokens)
}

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
        _ if u8::try_from(code).is_ok_and(crate::lex::is_operator_byte) => TokenKind::Operator,
        _ => TokenKind::Punctuation,
    }
}
