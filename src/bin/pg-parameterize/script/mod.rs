//! Reads a psql script one statement at a time, passing over backslash commands and COPY data.

use std::collections::VecDeque;
use std::io::{self, BufRead, BufReader, Read};
use std::ops::Range;

use pg_parameterize::{Parser, Token, TokenKind};

use crate::report::Failure;

pub struct Statement<'a> {
    pub sql: &'a str,
    /// Of its first character, from 1.
    pub line: usize,
    /// Why its bytes cannot be read as text.
    pub flaw: Option<Failure>,
}

pub struct Script<R> {
    input: BufReader<R>,
    parser: Parser,
    /// Whole lines, with LF line ends. What is before `at` has been dealt with.
    text: String,
    at: usize,
    /// The line that `at` is on.
    line: usize,
    /// Where `text` has a replacement for bytes that were not UTF-8.
    invalid: VecDeque<usize>,
    is_at_end: bool,
    /// COPY data starts on the next line.
    has_data_next: bool,
}

impl<R: Read> Script<R> {
    pub fn new(input: R, parser: Parser) -> Script<R> {
        let (input, text, invalid) =
            (BufReader::with_capacity(64 << 10, input), String::new(), VecDeque::new());
        Script {
            input,
            parser,
            text,
            at: 0,
            line: 1,
            invalid,
            is_at_end: false,
            has_data_next: false,
        }
    }

    /// Calls `before_waiting` before each read that may block.
    pub fn next(
        &mut self,
        mut before_waiting: impl FnMut() -> io::Result<()>,
    ) -> io::Result<Option<Statement<'_>>> {
        if std::mem::take(&mut self.has_data_next) {
            before_waiting()?;
            self.skip_copy_data()?;
        }
        let (span, end) = loop {
            let mut pieces = self.parser.split(&self.text[self.at..]);
            let absolute = |span: Range<usize>| self.at + span.start..self.at + span.end;
            let (piece, terminator) = (pieces.next().map(absolute), pieces.terminator_end());
            // Without a semicolon, only a backslash command or the end of the text ends a piece.
            let is_command = |span: &Range<usize>| self.text[span.clone()].starts_with('\\');
            match (piece, terminator) {
                (Some(span), Some(end)) => break (span, self.at + end),
                (Some(command), _) if is_command(&command) => {
                    self.advance(command.end);
                    if reads_standard_input(&self.text[command.start + 1..command.end]) {
                        self.skip_copy_data()?;
                    }
                }
                (piece, _) => match (piece, pieces.next().map(absolute)) {
                    (Some(span), Some(command)) if sends_query(&self.text[command.clone()]) => {
                        break (span, command.end);
                    }
                    (Some(span), Some(command))
                        if self.text[command.clone()].starts_with("\\;") =>
                    {
                        break (span, command.start + 2);
                    }
                    (_, Some(command)) => {
                        self.text.replace_range(command.clone(), &" ".repeat(command.len()))
                    }
                    (Some(span), _) if self.is_at_end => break (span, self.text.len()),
                    (None, _) if self.is_at_end => return Ok(None),
                    _ => {
                        before_waiting()?;
                        self.read_more()?;
                    }
                },
            }
        };
        self.has_data_next = self.copies_from_script(&self.text[span.clone()]);
        let span = self.with_block_comments(span, end);
        self.advance(span.start);
        let (line, invalid) =
            (self.line, self.invalid.front().copied().filter(|&at| at < span.end));
        self.advance(end);
        let sql = &self.text[span.clone()];

        let flaw = invalid.map(|at| Failure {
            message: "the text is not valid UTF-8; save the file as UTF-8 or UTF-16".to_owned(),
            position: Some(self.text[span.start..at].chars().count() + 1),
        });
        Ok(Some(Statement { sql, line, flaw }))
    }

    /// Takes in the block comments that start a statement's first line or come before its
    /// semicolon.
    fn with_block_comments(&self, span: Range<usize>, end: usize) -> Range<usize> {
        let are_comments = |text: &str| {
            let is_block = |token: &Token| text[token.span()].starts_with("/*");
            self.parser.scan(text).is_ok_and(|tokens| tokens.iter().all(is_block))
        };
        let before =
            self.text[self.at..span.start].rsplit('\n').next().unwrap_or_default().trim_start();
        let after = self.text[span.end..end].trim_end_matches(';').trim_end();
        let [before, after] = [before, after]
            .map(|text| if !text.is_empty() && are_comments(text) { text.len() } else { 0 });
        span.start - before..span.end + after
    }

    fn advance(&mut self, to: usize) {
        self.line += self.text[self.at..to].matches('\n').count();
        self.at = to;
        self.invalid.drain(..self.invalid.partition_point(|&at| at < to));
    }

    /// Reads at least one line. While a statement is long, it reads as much again, so that time
    /// stays linear.
    fn read_more(&mut self) -> io::Result<()> {
        self.text.drain(..self.at);
        self.invalid.iter_mut().for_each(|at| *at -= self.at);
        self.at = 0;
        let wanted = if self.text.len() > 4096 { 2 * self.text.len() } else { 0 };
        let mut line = Vec::new();
        loop {
            line.clear();
            self.is_at_end = self.input.read_until(b'\n', &mut line)? == 0;
            if line.ends_with(b"\r\n") {
                line.remove(line.len() - 2);
            }
            for chunk in line.utf8_chunks() {
                self.text.push_str(chunk.valid());
                if !chunk.invalid().is_empty() {
                    self.invalid.push_back(self.text.len());
                    self.text.push(char::REPLACEMENT_CHARACTER);
                }
            }
            if self.is_at_end || self.text.len() >= wanted && !self.input.buffer().contains(&b'\n')
            {
                return Ok(());
            }
        }
    }

    fn copies_from_script(&self, sql: &str) -> bool {
        if !sql.get(..4).is_some_and(|start| start.eq_ignore_ascii_case("copy")) {
            return false;
        }
        let tokens = self
            .parser
            .scan(sql)
            .unwrap_or_default()
            .into_iter()
            .filter(|token| token.kind() != TokenKind::Comment);
        let words = Vec::from_iter(tokens.map(|token| &sql[token.span()]));
        words.get(1) != Some(&"(") && words.windows(2).any(|pair| is_from_stdin(pair[0], pair[1]))
    }

    /// Passes the rest of this line, and then the lines up to `\.`.
    fn skip_copy_data(&mut self) -> io::Result<()> {
        let mut is_first = true;
        loop {
            if self.at == self.text.len() && !self.is_at_end {
                self.read_more()?;
            }
            let Some(line) = self.text[self.at..].split_inclusive('\n').next() else {
                return Ok(());
            };
            let is_last = !std::mem::take(&mut is_first) && line.trim_end() == "\\.";
            self.advance(self.at + line.len());
            if is_last {
                return Ok(());
            }
        }
    }
}

fn is_from_stdin(first: &str, second: &str) -> bool {
    first.eq_ignore_ascii_case("from") && second.trim_end_matches(';').eq_ignore_ascii_case("stdin")
}

/// Whether a backslash command, given without its backslash, is `\copy … from stdin`.
fn reads_standard_input(command: &str) -> bool {
    let words = Vec::from_iter(command.split_whitespace());
    words.first().is_some_and(|word| word.eq_ignore_ascii_case("copy"))
        && words.windows(2).any(|w| is_from_stdin(w[0], w[1]))
}

/// Whether a backslash command ends the statement before it, as a semicolon does.
fn sends_query(command: &str) -> bool {
    let name = command[1..].split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
    matches!(name, "g" | "gx" | "gset" | "gexec" | "gdesc" | "crosstabview" | "watch")
}
