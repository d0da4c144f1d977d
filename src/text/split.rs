//! Statement boundaries, found without parsing.

use std::fmt;
use std::ops::Range;

use crate::Dialect;
use crate::lex::{Lexeme, Tokens};

/// An iterator over the byte spans of the statements in a text. See [`split`](crate::split).
#[derive(Clone)]
pub struct Split<'a> {
    text: &'a [u8],
    at: usize,
    dialect: Dialect,
    terminator: Option<usize>,
}

impl<'a> Split<'a> {
    pub(crate) fn new(text: &'a [u8], dialect: Dialect) -> Split<'a> {
        Split { text, at: 0, dialect, terminator: None }
    }

    /// The offset after the semicolon that ended the statement last yielded, if one did. A reader
    /// that has only part of a script uses this to tell a whole statement from the start of one.
    pub fn terminator_end(&self) -> Option<usize> {
        self.terminator
    }
}

/// Only two statements can hold a semicolon.
#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Start,
    Create,
    /// Its actions are in parentheses.
    Rule,
    /// Its body may be `BEGIN ATOMIC … END`.
    Routine,
    Other,
}

impl Iterator for Split<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        let text = self.text;
        let mut span: Option<Range<usize>> = None;
        let (mut kind, mut depth, mut previous) = (Kind::Start, 0_usize, &text[..0]);
        self.terminator = None;
        for token in Tokens::starting_at(text, self.at, self.dialect) {
            let is = |spelling| token.is(text, spelling);
            let follows = |spelling: &str| previous.eq_ignore_ascii_case(spelling.as_bytes());
            if is(";") && depth == 0 {
                if kind != Kind::Start {
                    (self.at, self.terminator) = (token.end, Some(token.end));
                    return span;
                }
                span = None;
                continue;
            }
            if is("\\") {
                let line_end = memchr::memchr(b'\n', &text[token.start..])
                    .map_or(text.len(), |n| token.start + n);
                let statement = span.filter(|_| kind != Kind::Start);
                self.at = if statement.is_some() { token.start } else { line_end };
                return statement.or(Some(token.start..line_end));
            }
            if token.kind == Lexeme::Comment && !token.is_broken {
                // A hint before a statement belongs to it.
                span = span.or(token.is_hint(text).then(|| token.span()));
                continue;
            }
            span = Some(span.map_or(token.start, |span| span.start)..token.end);
            match kind {
                Kind::Start => kind = if is("create") { Kind::Create } else { Kind::Other },
                Kind::Create if is("or") || is("replace") => {}
                Kind::Create if is("rule") => kind = Kind::Rule,
                Kind::Create => {
                    kind =
                        if is("function") || is("procedure") { Kind::Routine } else { Kind::Other }
                }
                Kind::Rule if is("(") => depth += 1,
                Kind::Rule if is(")") => depth = depth.saturating_sub(1),
                Kind::Routine if is("atomic") && follows("begin") => depth = 1,
                // The body's END is the only one that can start a statement in it.
                Kind::Routine if is("end") && (follows(";") || follows("atomic")) => depth = 0,
                _ => {}
            }
            previous = &text[token.span()];
        }
        self.at = text.len();
        span.filter(|_| kind != Kind::Start)
    }
}

impl fmt::Debug for Split<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Split").field("at", &self.at).finish_non_exhaustive()
    }
}
