//! Output for people. Everything but SQL is written as a comment.

use std::io::{self, Write};

use pg_parameterize::{Error, ErrorKind, NormalizeOptions, Parameterized, Parser};

use crate::script::{Flaw, Passage, Statement, VARIABLE, variable_name};
use crate::task::Answer;

pub fn answer(answer: &Answer<'_>, out: &mut impl Write) -> io::Result<()> {
    match answer {
        Answer::Rewritten { statement, explain } => rewritten(statement, *explain, out),
        Answer::Normalized(text) => writeln!(out, "{text};"),
        Answer::Fingerprint(fingerprint) => writeln!(out, "{fingerprint}"),
        Answer::Tree(tree) => writeln!(out, "{tree:?}"),
        Answer::Parse(text) | Answer::Formatted(text) => writeln!(out, "{text}"),
        Answer::Plpgsql(parsed) => writeln!(out, "{}", parsed.json()),
    }
}

fn rewritten(statement: &Parameterized<'_>, explain: bool, out: &mut impl Write) -> io::Result<()> {
    writeln!(out, "{};", statement.sql())?;
    if let Some(reason) = statement.skipped() {
        writeln!(out, "-- skipped ({}): {reason}", reason.name())?;
    }
    let width = statement.params().len().to_string().len();
    for (param, number) in statement.params().zip(1..) {
        let type_name = match param.type_oid() {
            16 => Some("bool"),
            20 => Some("int8"),
            23 => Some("int4"),
            1560 => Some("bit"),
            1700 => Some("numeric"),
            _ => None,
        };
        let (type_name, value) = match type_name {
            Some(type_name) => (type_name, param.value().to_owned()),
            None => ("unspecified", string_literal(param.value())),
        };
        writeln!(out, "-- ${number:<width$}  {type_name:<11}  {value}")?;
    }
    for literal in statement.inline_literals().take_while(|_| explain) {
        let (text, reason) = (on_one_line(&statement.original()[literal.span()]), literal.reason());
        writeln!(out, "-- {text} stays ({}): {reason}", reason.name())?;
    }
    writeln!(out)
}

/// The value as an SQL string on one line.
fn string_literal(value: &str) -> String {
    let quoted = value.replace('\'', "''");
    if value.contains(char::is_control) {
        format!("E'{}'", on_one_line(&quoted.replace('\\', "\\\\")))
    } else {
        format!("'{quoted}'")
    }
}

/// Writes control characters as the escapes of an `E'…'` string.
fn on_one_line(text: &str) -> String {
    let mut line = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '\n' | '\r' | '\t' => line.extend(character.escape_default()),
            _ if character.is_control() => line += &format!("\\u{:04x}", u32::from(character)),
            _ => line.push(character),
        }
    }
    line
}

/// With `hides_values`, the message repeats nothing from the statement. Even a bare word may be a
/// value, if a quote before it is missing.
pub fn message_of(error: &Error, hides_values: bool) -> String {
    let message = error.message();
    if !hides_values {
        return message.to_owned();
    }
    // PostgreSQL puts the text that it repeats in double quotes, or after a colon.
    let message = message.split(" at or near ").next().unwrap_or_default();
    match message.find(['"', ':']) {
        Some(at) => format!("{} …", message[..at].trim_end()),
        None => message.to_owned(),
    }
}

/// What the error says about a statement of a script.
pub fn flaw_of(error: &Error, statement: &Statement, hides_values: bool) -> Flaw {
    let sql = &statement.passage.text;
    let offset = error.position().map(|position| {
        let character = sql.char_indices().nth(position.saturating_sub(1));
        character.map_or(sql.len(), |(offset, _)| offset)
    });
    // The script has not set this variable, but psql's command line may.
    let is_at_variable = offset.is_some_and(|at| {
        let rest = &sql[at..];
        rest.starts_with(":{?") || rest.starts_with(':') && variable_name(rest, 1).is_some()
    });
    // A cause goes first, because a long message is cut short.
    let mut message = message_of(error, hides_values);
    if is_at_variable {
        message = format!("{VARIABLE} ({message})");
    } else if error.kind() == ErrorKind::Syntax
        && let Some(space) = false_space(statement)
    {
        let code = u32::from(space);
        message = format!("U+{code:04X} is not a space to PostgreSQL; replace it ({message})");
    }
    Flaw { message, offset }
}

/// A character outside strings and comments that looks like a space, or like nothing, but that
/// PostgreSQL takes for a letter. Text copied from a web page often has them.
fn false_space(statement: &Statement) -> Option<char> {
    let options = NormalizeOptions::default().strip_comments(true);
    let bare = Parser::new().dialect(statement.dialect).redact(&statement.passage.text, options);
    let is_blank = |c: char| c.is_whitespace() || matches!(c, '\u{200b}' | '\u{feff}');
    bare.chars().find(|&c| !c.is_ascii() && is_blank(c))
}

/// `name:line: error: message`, and the part of the line at fault with a caret under it. With
/// `hides_values`, a count of characters stands for that part.
pub fn flaw(name: &str, passage: &Passage, flaw: &Flaw, hides_values: bool) -> String {
    const CONTEXT: usize = 60;
    let line = passage.line_at(flaw.offset.unwrap_or(0));
    let message: String = flaw.message.chars().take(4 * CONTEXT).collect();
    let heading = format!("{name}:{line}: error: {}", on_one_line(&message));
    let Some(offset) = flaw.offset else { return heading + "\n" };
    let (before, after) = passage.text.split_at(offset);
    if hides_values {
        let position = before.chars().count() + 1;
        return format!("{heading} (at character {position} of the statement)\n");
    }
    let is_on_line = |&c: &char| c != '\n';
    let printable = |c: char| if c.is_control() { ' ' } else { c };
    let left = Vec::from_iter(before.chars().rev().take_while(is_on_line).take(CONTEXT));
    let right = after.chars().take_while(is_on_line).take(CONTEXT);
    let excerpt = String::from_iter(left.iter().rev().copied().chain(right).map(printable));
    format!("{heading}\n  {excerpt}\n  {}^\n", " ".repeat(left.len()))
}
