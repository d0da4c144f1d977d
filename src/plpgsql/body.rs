//! Finds the body of a function or DO block, in its tree and in the text.

use std::ops::Range;

use super::offsets::Offsets;
use crate::ast::{DefElem, List, Node, RawStmt};
use crate::error::offset_of;
use crate::lex::{Class, Lexeme, Tokens};
use crate::{Dialect, Error, ErrorKind};

/// A body in PL/pgSQL.
pub(super) struct Body<'a> {
    /// The value of its string.
    pub text: &'a str,
    /// The statement that has it.
    pub statement: &'a str,
    whole_text: &'a str,
    statement_start: usize,
    offsets: Offsets,
}

impl<'a> Body<'a> {
    /// `None` if the statement is in another language.
    pub fn of(
        statement: RawStmt<'a>,
        sql: &'a str,
        dialect: Dialect,
    ) -> Result<Option<Body<'a>>, Error> {
        let start = statement.stmt_location().unwrap_or(0);
        let length = statement.stmt_len().filter(|&length| length > 0);
        let end = length.map_or(sql.len(), |length| start + length);
        let invalid = |message| Error::new(ErrorKind::Syntax, message).at_offset(sql, start);
        let (options, has_sql_body, missing) = match statement.stmt() {
            Some(Node::DoStmt(block)) => (block.args(), false, "no inline code specified"),
            Some(Node::CreateFunctionStmt(function)) => {
                (function.options(), function.sql_body().is_some(), "no function body specified")
            }
            _ => return Ok(None),
        };
        match last_option(options, "language").and_then(DefElem::arg).and_then(Node::as_str) {
            Some("plpgsql") if has_sql_body => {
                return Err(invalid("inline SQL function body only valid for language SQL"));
            }
            Some("plpgsql") => {}
            None if !has_sql_body => {}
            _ => return Ok(None),
        }
        let option = last_option(options, "as").ok_or_else(|| invalid(missing))?;
        // A function may have two strings here. As in libpg_query, the last is the body.
        let strings = match option.arg() {
            Some(Node::List(strings)) => Vec::from_iter(strings),
            other => Vec::from_iter(other),
        };
        let text = strings.last().and_then(|string| string.as_str()).unwrap_or_default();
        let literal = Tokens::starting_at(sql.as_bytes(), option.location().unwrap_or(0), dialect)
            .filter(|token| token.kind == Lexeme::Literal(Class::String))
            .take(strings.len())
            .last()
            .ok_or_else(|| invalid(missing))?;
        Ok(Some(Body {
            text,
            statement: &sql[start..end],
            whole_text: sql,
            statement_start: start,
            offsets: Offsets::of(sql, literal.span(), text, dialect),
        }))
    }

    /// Where these bytes of the body are in the whole text.
    pub fn span_in_text(&self, span: Range<usize>) -> Range<usize> {
        // A `U&` escape that is continued on another line puts the offsets a little out.
        let boundary = |at| (0..=at).rfind(|&at| self.whole_text.is_char_boundary(at)).unwrap_or(0);
        let start = boundary(self.offsets.start_in_text(span.start));
        start..boundary(self.offsets.end_in_text(span.end)).max(start)
    }

    /// Moves an error's position from a part of the body, which starts at `offset`, to the whole
    /// text. An error with no position is put at the start of the statement.
    pub fn locate(&self, error: Error, part: &str, offset: usize) -> Error {
        let in_body = error.position().map(|position| offset + offset_of(part, position));
        let in_text = in_body.map(|offset| self.offsets.start_in_text(offset));
        error.at_offset(self.whole_text, in_text.unwrap_or(self.statement_start))
    }
}

fn last_option<'a>(options: List<'a>, name: &str) -> Option<DefElem<'a>> {
    options.iter().rev().find_map(|option| match option {
        Node::DefElem(option) if option.defname() == Some(name) => Some(option),
        _ => None,
    })
}
