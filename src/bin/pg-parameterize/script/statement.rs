//! One statement of a script, from its first characters until it is whole.

use std::borrow::Cow;
use std::ops::Range;

use encoding_rs::Encoding;
use pg_parameterize::ast::Node;
use pg_parameterize::{Dialect, NormalizeOptions, Parser, Token, Tree};

use crate::input;

pub const VARIABLE: &str = "psql variables are not substituted; write the value in its place";
const BLENDED: &str =
    "psql conditionals (\\if) are not evaluated, and one chooses a part of this statement";

/// Text from a script, with the lines that it was on.
#[derive(Clone, Default)]
pub struct Passage {
    pub text: String,
    /// The offset at which each line starts, and its number. The numbers may have gaps, because
    /// COPY data can interrupt a statement.
    lines: Vec<(usize, usize)>,
}

impl Passage {
    pub fn new(text: &str, line: usize) -> Passage {
        Passage { text: text.to_owned(), lines: vec![(0, line)] }
    }

    pub fn push(&mut self, text: &str, line: usize) {
        if self.lines.last().is_none_or(|&(_, last)| last != line) {
            self.lines.push((self.text.len(), line));
        }
        self.text.push_str(text);
    }

    pub fn line_at(&self, offset: usize) -> usize {
        let started = self.lines.partition_point(|&(start, _)| start <= offset);
        self.lines[..started].last().map_or(1, |&(_, line)| line)
    }

    pub fn has_line_break(&self) -> bool {
        self.line_at(0) != self.line_at(self.text.len())
    }

    fn narrow(&mut self, span: Range<usize>) {
        self.text.truncate(span.end);
        self.text.drain(..span.start);
        self.lines.retain(|&(start, _)| start < span.end);
        for (start, _) in &mut self.lines {
            *start = start.saturating_sub(span.start);
        }
    }
}

/// Something wrong with a passage.
#[derive(Clone)]
pub struct Flaw {
    pub message: String,
    /// The byte at fault, if there is one to point at.
    pub offset: Option<usize>,
}

#[derive(Clone)]
pub struct Statement {
    pub passage: Passage,
    pub dialect: Dialect,
    /// In lower case.
    pub first_word: String,
    /// Why it cannot be answered.
    pub flaw: Option<Flaw>,
    /// The offset of a quote or comment that is never closed, and that takes in what look like
    /// further statements.
    pub runs_on_from: Option<usize>,
    /// Backslashes in plain strings are escapes, and draw no warning.
    pub has_quiet_escapes: bool,
}

/// Why a character keeps its statement from being answered.
#[derive(Clone, Copy)]
pub enum Cause {
    InvalidIn(&'static Encoding),
    Nul,
    Variable,
}

impl Cause {
    fn message(self) -> String {
        match self {
            Cause::InvalidIn(encoding) => input::invalid_text(encoding),
            Cause::Nul => input::NUL_IN_TEXT.to_owned(),
            Cause::Variable => VARIABLE.to_owned(),
        }
    }
}

/// What a semicolon does in the statement being gathered.
#[derive(Clone, Copy, Default)]
enum Semicolons {
    #[default]
    NoneSeen,
    /// They separate the actions of a rule, until its parentheses close.
    InParentheses,
    /// They separate the statements of a `BEGIN ATOMIC` body, until END.
    InBody,
}

/// The text since the last statement ended, without psql's commands.
#[derive(Default)]
pub struct Draft {
    pub passage: Passage,
    /// Where the last quote or block comment opened.
    pub last_opening: usize,
    /// A branch of a psql conditional starts or ends inside the statement.
    pub is_blended: bool,
    /// Those in the comments before or after the statement do not count.
    flaws: Vec<(usize, Cause)>,
    semicolons: Semicolons,
    first_word: Option<String>,
}

impl Draft {
    pub fn add_flaw(&mut self, offset: usize, cause: Cause) {
        self.flaws.push((offset, cause));
    }

    /// Whether the text so far holds a semicolon that did not end it.
    pub fn is_in_block(&self) -> bool {
        !matches!(self.semicolons, Semicolons::NoneSeen)
    }

    /// Whether a semicolon after the text so far ends the statement. `word` is the first since the
    /// semicolon before. Only the first semicolon needs the whole text, which keeps this linear.
    pub fn ends_at_semicolon(
        &mut self,
        word: String,
        in_parentheses: bool,
        dialect: Dialect,
    ) -> bool {
        match self.semicolons {
            Semicolons::InParentheses => !in_parentheses || word == "end",
            Semicolons::InBody => word == "end",
            Semicolons::NoneSeen => {
                if self.first_word.insert(word) != "create" {
                    return true;
                }
                self.semicolons =
                    if in_parentheses { Semicolons::InParentheses } else { Semicolons::InBody };
                let closed = format!("{};", self.passage.text);
                let mut pieces = Parser::new().dialect(dialect).split(&closed);
                pieces.next().is_none() || pieces.terminator_end().is_some()
            }
        }
    }

    /// The statement, unless there are only comments. `word` is the first since any semicolon.
    pub fn finish(
        mut self,
        word: String,
        is_unclosed: bool,
        dialect: Dialect,
    ) -> Option<Statement> {
        let span = span_of(&self.passage.text, Parser::new().dialect(dialect))?;
        let within = self.flaws.into_iter().filter(|(offset, _)| span.contains(offset));
        let flaw = match within.min_by_key(|(offset, _)| *offset) {
            _ if self.is_blended => Some(Flaw { message: BLENDED.to_owned(), offset: None }),
            Some((offset, cause)) => {
                Some(Flaw { message: cause.message(), offset: Some(offset - span.start) })
            }
            None => None,
        };
        let runs_on =
            is_unclosed && has_more_after_semicolon(&self.passage.text[self.last_opening..]);
        let runs_on_from = runs_on.then(|| self.last_opening.saturating_sub(span.start));
        self.passage.narrow(span);
        Some(Statement {
            passage: self.passage,
            dialect,
            first_word: self.first_word.unwrap_or(word),
            flaw,
            runs_on_from,
            has_quiet_escapes: false,
        })
    }
}

fn has_more_after_semicolon(text: &str) -> bool {
    text.split_once(';').is_some_and(|(_, after)| !after.trim().is_empty())
}

/// The statement in `text`, with the block comments that start its first line or that follow it.
fn span_of(text: &str, parser: Parser) -> Option<Range<usize>> {
    let span = parser.split(text).reduce(|first, last| first.start..last.end)?;
    let length_if_block_comments = |text: &str| {
        let is_block = |token: &Token| text[token.span()].starts_with("/*");
        let are_comments =
            !text.is_empty() && parser.scan(text).is_ok_and(|tokens| tokens.iter().all(is_block));
        if are_comments { text.len() } else { 0 }
    };
    let before = text[..span.start].rsplit('\n').next().unwrap_or_default().trim_start();
    let after = text[span.end..].trim_end();
    Some(span.start - length_if_block_comments(before)..span.end + length_if_block_comments(after))
}

impl Statement {
    /// The same statement with `E` before each plain string that holds an escape. The library
    /// leaves such strings inline for the sake of their warning, which the script has turned off.
    pub fn with_explicit_escapes(&self) -> Cow<'_, str> {
        let sql = self.passage.text.as_str();
        let parser = Parser::new().dialect(self.dialect);
        let is_rewritten = || parser.parameterize(sql).is_ok_and(|it| it.skipped().is_none());
        if !self.has_quiet_escapes || !sql.contains('\\') || !is_rewritten() {
            return Cow::Borrowed(sql);
        }
        let mut respelled = String::new();
        let mut copied = 0;
        for token in parser.scan(sql).unwrap_or_default() {
            let start = token.span().start;
            let spelling = &sql[token.span()];
            // After a word or a number, the `E` would become a part of it.
            let stands_apart = sql[..start].ends_with(|c: char| {
                c.is_ascii() && !c.is_ascii_alphanumeric() && !matches!(c, '_' | '$' | '.')
            });
            if spelling.starts_with('\'') && spelling.contains('\\') && stands_apart {
                respelled.push_str(&sql[copied..start]);
                respelled.push('E');
                copied = start;
            }
        }
        Cow::Owned(respelled + &sql[copied..])
    }

    /// The names of the result's columns, as far as the text gives them.
    pub fn column_names(&self) -> Vec<String> {
        let tree = Parser::new().dialect(self.dialect).parse(&self.passage.text);
        let names = tree.iter().flat_map(Tree::walk).filter_map(|node| {
            let Node::ResTarget(target) = node else { return None };
            let implied = match target.val() {
                Some(Node::ColumnRef(column)) => column.fields().iter().next_back(),
                Some(Node::FuncCall(call)) => call.funcname().iter().next_back(),
                _ => None,
            };
            match (target.name(), implied) {
                (Some(name), _) | (None, Some(Node::String(name))) => Some(name.to_owned()),
                _ => None,
            }
        });
        names.collect()
    }
}

/// Whether a COPY or `\copy` takes its data from the script. It need not parse.
pub fn reads_script(copy: &str, dialect: Dialect) -> bool {
    // With its values and comments gone, the text scans even if one of them is malformed.
    let parser = Parser::new().dialect(dialect);
    let bare = parser.redact(copy, NormalizeOptions::default().strip_comments(true));
    let bare = bare.to_ascii_lowercase();
    let tokens = parser.scan(&bare).unwrap_or_default();
    let words = Vec::from_iter(tokens.iter().map(|token| &bare[token.span()]));
    let from = words.windows(2).position(|pair| pair[0] != "." && pair[1] == "from");
    match (&words[..], from.map(|before| &words[before + 2..])) {
        // `COPY (query) TO` reads nothing, and `\copy` takes a file's name as in `stdin.csv`.
        ([_, "(", ..], _) | (_, Some([_, "." | "-" | "/", ..])) => false,
        (_, source) => matches!(source, Some(["stdin" | "stdout", ..])),
    }
}
