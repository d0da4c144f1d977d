//! Runs PL/pgSQL's compiler on one body, and checks the SQL that it finds there.

use std::cell::OnceCell;
use std::collections::HashSet;

use super::EmbeddedSql;
use super::body::Body;
use crate::ffi::plpgsql::{self, Host, UnknownTypes};
use crate::lex::{Lexeme, Tokens, byte_at};
use crate::{Dialect, Error, ErrorKind, Limits, ParseMode, Parser};

/// The compiler takes quadratic time to join the conditions of one exception handler.
const MOST_CONDITIONS: usize = 1_000;

/// Returns the body's JSON, and adds its SQL to `embedded_sql`.
pub(super) fn compile(
    body: &Body<'_>,
    dialect: Dialect,
    limits: Limits,
    embedded_sql: &mut Vec<EmbeddedSql>,
) -> Result<String, Error> {
    let in_body = |error| body.locate(error, body.text, 0);
    // To the outer statement the body was only a string, so its own limits are still unchecked.
    limits.check_text(body.text, dialect).map_err(in_body)?;
    check_conditions(body.text.as_bytes(), dialect)?;

    let mut reader = Reader::new(body.text, dialect);
    let mut attempt = |unknown_types| {
        reader.pieces.clear();
        plpgsql::compile(body.statement, dialect, unknown_types, &mut reader)
    };
    let outcome = match attempt(UnknownTypes::AsLibpgQuery) {
        Err(error) if error.kind() == ErrorKind::Syntax => attempt(UnknownTypes::Guessed),
        outcome => outcome,
    };

    // These come before whatever stopped the compiler, so an error in one is reported first.
    let parser = Parser::new().dialect(dialect).limits(limits);
    for Piece { sql, mode, offset } in reader.pieces {
        parser.parse_as(&sql, mode).map_err(|error| body.locate(error, &sql, offset))?;
        let span = body.span_in_text(offset..offset + sql.len());
        embedded_sql.push(EmbeddedSql { sql, mode, span, parser });
    }
    outcome.map_err(in_body)
}

/// A condition is a name or `SQLSTATE '…'`, so one follows another's OR within three tokens.
fn check_conditions(body: &[u8], dialect: Dialect) -> Result<(), Error> {
    let (mut conditions, mut since_or) = (0, 0);
    for token in Tokens::new(body, dialect).without_comments() {
        since_or += 1;
        if token.is(body, "or") {
            conditions = if since_or <= 3 { conditions + 1 } else { 1 };
            since_or = 0;
        }
        if conditions >= MOST_CONDITIONS {
            let message = format!("over {MOST_CONDITIONS} conditions are joined by OR");
            return Err(Error::new(ErrorKind::Limit, message));
        }
    }
    Ok(())
}

/// A piece of SQL, and its offset in the body.
struct Piece {
    sql: String,
    mode: ParseMode,
    offset: usize,
}

/// Answers the compiler's questions about a body, and collects its SQL.
struct Reader<'a> {
    body: &'a str,
    dialect: Dialect,
    line_feeds: Vec<usize>,
    /// Every name that a dot follows somewhere.
    qualifiers: OnceCell<HashSet<String>>,
    pieces: Vec<Piece>,
}

impl<'a> Reader<'a> {
    fn new(body: &'a str, dialect: Dialect) -> Reader<'a> {
        let line_feeds = memchr::memchr_iter(b'\n', body.as_bytes()).collect();
        Reader { body, dialect, line_feeds, qualifiers: OnceCell::new(), pieces: Vec::new() }
    }

    fn find_qualifiers(&self) -> HashSet<String> {
        let text = self.body.as_bytes();
        let tokens = Tokens::new(text, self.dialect).without_comments();
        let pairs = tokens.clone().zip(tokens.skip(1));
        let names = pairs.filter(|(_, next)| next.is(text, ".")).map(|(name, _)| {
            let spelling = &self.body[name.span()];
            match name.kind {
                Lexeme::QuotedName => spelling.trim_matches('"').replace("\"\"", "\""),
                _ => spelling.to_ascii_lowercase(),
            }
        });
        names.collect()
    }
}

impl Host for Reader<'_> {
    fn found_sql(&mut self, sql: &str, mode: ParseMode, offset: usize) {
        let first_byte = byte_at(self.body.as_bytes(), offset);
        // The compiler writes SELECT over the last six letters of PERFORM.
        let is_perform = sql.starts_with("SELECT") && matches!(first_byte, b'e' | b'E');
        self.pieces.push(if is_perform {
            Piece { sql: format!(" {sql}"), mode, offset: offset - 1 }
        } else {
            Piece { sql: sql.to_owned(), mode, offset }
        });
    }

    fn line_at(&self, offset: usize) -> usize {
        1 + self.line_feeds.partition_point(|&line_feed| line_feed < offset)
    }

    fn has_fields(&self, variable: &str) -> bool {
        self.qualifiers.get_or_init(|| self.find_qualifiers()).contains(variable)
    }
}
