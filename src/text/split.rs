//! Statement boundaries, found without parsing.

use std::fmt;
use std::ops::Range;

use crate::Dialect;
use crate::lex::{Lexeme, Token, Tokens, line_end};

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

/// How much is known of the statement being read. Only rules and routines can hold a semicolon.
#[derive(Clone, Copy, PartialEq)]
enum State {
    /// There have been only comments.
    Start,
    /// There has been CREATE, and perhaps OR REPLACE.
    Create,
    /// A rule's actions are in parentheses.
    Rule {
        parentheses: usize,
    },
    /// A function or procedure, before any `BEGIN ATOMIC`.
    Routine {
        parentheses: usize,
    },
    /// The last token was a BEGIN outside parentheses.
    AfterBegin,
    /// In a body, where a statement may start. Only here is END the end of the body.
    BetweenBodyStatements,
    InBodyStatement,
    /// The next semicolon ends the statement.
    Plain,
}

impl State {
    fn ends_at_semicolon(self) -> bool {
        match self {
            State::Rule { parentheses } => parentheses == 0,
            State::BetweenBodyStatements | State::InBodyStatement => false,
            _ => true,
        }
    }

    /// The state after a token that is not a comment and does not end the statement.
    fn after(self, token: Token, text: &[u8]) -> State {
        let is = |spelling| token.is(text, spelling);
        let nested = |open: usize| (open + usize::from(is("("))).saturating_sub(is(")").into());
        match self {
            State::Start if is("create") => State::Create,
            State::Create if is("or") || is("replace") => State::Create,
            State::Create if is("rule") => State::Rule { parentheses: 0 },
            State::Create if is("function") || is("procedure") => State::Routine { parentheses: 0 },
            State::Start | State::Create | State::Plain => State::Plain,
            State::Rule { parentheses } => State::Rule { parentheses: nested(parentheses) },
            State::Routine { parentheses: 0 } | State::AfterBegin if is("begin") => {
                State::AfterBegin
            }
            State::Routine { parentheses } => State::Routine { parentheses: nested(parentheses) },
            State::AfterBegin if is("atomic") => State::BetweenBodyStatements,
            State::AfterBegin => State::Routine { parentheses: nested(0) },
            State::BetweenBodyStatements if is("end") => State::Plain,
            State::BetweenBodyStatements | State::InBodyStatement => {
                if is(";") {
                    State::BetweenBodyStatements
                } else {
                    State::InBodyStatement
                }
            }
        }
    }
}

impl Iterator for Split<'_> {
    type Item = Range<usize>;

    fn next(&mut self) -> Option<Range<usize>> {
        let text = self.text;
        let mut state = State::Start;
        // A hint before a statement belongs to it, so the start may be known in `State::Start`.
        let mut start = None;
        let mut end = self.at;
        self.terminator = None;
        for token in Tokens::starting_at(text, self.at, self.dialect) {
            match token.kind {
                Lexeme::Symbol if token.is(text, ";") && state == State::Start => start = None,
                Lexeme::Symbol if token.is(text, ";") && state.ends_at_semicolon() => {
                    self.at = token.end;
                    self.terminator = Some(token.end);
                    return Some(start?..end);
                }
                // A backslash command is a piece of its own, after any statement that it ends.
                Lexeme::Symbol if token.is(text, "\\") && state == State::Start => {
                    self.at = line_end(text, token.start);
                    return Some(token.start..self.at);
                }
                Lexeme::Symbol if token.is(text, "\\") => {
                    self.at = token.start;
                    return Some(start?..end);
                }
                Lexeme::Comment if !token.is_broken => {
                    if token.is_hint(text) {
                        start.get_or_insert(token.start);
                    }
                }
                _ => {
                    start.get_or_insert(token.start);
                    end = token.end;
                    if state != State::Plain {
                        state = state.after(token, text);
                    }
                }
            }
        }
        self.at = text.len();
        if state == State::Start { None } else { Some(start?..end) }
    }
}

impl fmt::Debug for Split<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Split").field("at", &self.at).finish_non_exhaustive()
    }
}
