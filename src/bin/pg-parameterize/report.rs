//! Output for people. Everything but SQL is written as a comment.

use std::io::{self, Write};

use pg_parameterize::{Error, Parameterized};

use crate::script::Statement;
use crate::task::Answer;

#[derive(Clone)]
pub struct Failure {
    pub message: String,
    /// In characters, from 1.
    pub position: Option<usize>,
}

impl From<Error> for Failure {
    fn from(error: Error) -> Failure {
        Failure { message: error.message().to_owned(), position: error.position() }
    }
}

pub fn answer(answer: &Answer<'_>, out: &mut impl Write) -> io::Result<()> {
    match answer {
        Answer::Rewritten { statement, explain } => rewritten(statement, *explain, out),
        Answer::Normalized(text) => writeln!(out, "{text};"),
        Answer::Fingerprint(fingerprint) => writeln!(out, "{fingerprint}"),
        Answer::Tree(tree) => writeln!(out, "{tree:?}"),
    }
}

fn rewritten(statement: &Parameterized<'_>, explain: bool, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{};", statement.sql())?;
    if let Some(reason) = statement.skipped() {
        writeln!(out, "-- skipped ({}): {reason}", reason.name())?;
    }
    let width = statement.params().len().to_string().len();
    for (param, number) in statement.params().zip(1..) {
        let (type_name, quote) = match param.type_oid() {
            16 => ("bool", ""),
            20 => ("int8", ""),
            23 => ("int4", ""),
            1560 => ("bit", ""),
            1700 => ("numeric", ""),
            _ => ("unspecified", "'"),
        };
        writeln!(
            out,
            "-- ${number:<width$}  {type_name:<11}  {quote}{}{quote}",
            on_one_line(param.value())
        )?;
    }
    for literal in statement.inline_literals().take_while(|_| explain) {
        let (text, reason) = (on_one_line(&statement.original()[literal.span()]), literal.reason());
        writeln!(out, "-- {text} stays ({}): {reason}", reason.name())?;
    }
    writeln!(out)
}

fn on_one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    text.chars()
        .for_each(|c| if c.is_control() { line.extend(c.escape_default()) } else { line.push(c) });
    line
}

/// `name:line: error: message`, and the part of the line at fault with a caret under it.
pub fn failure(
    name: &str,
    statement: &Statement<'_>,
    failure: &Failure,
    out: &mut impl Write,
) -> io::Result<()> {
    const CONTEXT: usize = 60;
    let (sql, skip) = (statement.sql, failure.position.unwrap_or(1).saturating_sub(1));
    let (before, after) =
        sql.split_at(sql.char_indices().nth(skip).map_or(sql.len(), |(at, _)| at));
    let line = statement.line + before.matches('\n').count();
    let message: String = failure.message.chars().take(4 * CONTEXT).collect();
    let mut text = format!("{name}:{line}: error: {}\n", on_one_line(&message));
    if failure.position.is_some() {
        let printable = |c: char| if c.is_control() { ' ' } else { c };
        let left = Vec::from_iter(
            before.chars().rev().take_while(|&c| c != '\n').take(CONTEXT).map(printable),
        );
        let right = after.chars().take_while(|&c| c != '\n').take(CONTEXT).map(printable);
        text += &format!("  {}\n", String::from_iter(left.iter().rev().copied().chain(right)));
        text += &format!("  {}^\n", " ".repeat(left.len()));
    }
    out.write_all(text.as_bytes())
}
