//! Reads a psql script one statement at a time.
//!
//! It gives the statements that psql would send. Where only running psql could tell what those
//! are, it gives a problem instead, so that no statement goes missing unreported.

mod command;
mod scanner;
mod session;
mod statement;

use std::collections::{HashSet, VecDeque};
use std::{io, mem};

use command::Command;
use pg_parameterize::Dialect;
pub use scanner::variable_name;
use scanner::{Mark, Scanner};
pub use session::Session;
use statement::{Cause, Draft};
pub use statement::{Flaw, Passage, Statement, VARIABLE, reads_script};

use crate::input::{self, BeforeWaiting, Chunk, Ending, Source, Until};

const CONDITIONAL: &str =
    "psql conditionals (\\if) are not evaluated; the statements of every branch are read";
const AFTER_QUIT: &str = "psql stops at \\q, so this statement and those after it are not read";
const INCLUDES: &str = "includes another file, which is not read; pass that file separately";
const EDITS: &str = "takes SQL from an editor, which is not run";
pub const ENDLESS_COPY: &str =
    "the data of this COPY does not end with a line \\. so the rest of the input was taken as data";
const UNKNOWN_ENCODING: &str =
    "this client encoding cannot be read; name the file's encoding with --encoding, or convert it";
const UNICODE_LINE_END: &str = "PostgreSQL does not end a line at U+0085, U+2028 or U+2029, \
    so what follows is passed over; save the file with LF or CRLF line ends";

pub enum Item {
    Statement(Statement),
    /// Something to report that is not the fault of one statement's text.
    Problem(Passage, Flaw),
}

/// The first line end outside quotes shows whether a lone CR inside quotes is one too.
#[derive(Clone, Copy, PartialEq)]
enum LineEnds {
    Unknown,
    CarriageReturns,
    LineFeeds,
}

pub struct Script {
    source: Source,
    /// psql would have stopped at `\q`. We read on, to report a statement that it never reaches.
    has_quit: bool,
    is_finished: bool,
    /// The number of the line being read, from 1.
    line: usize,
    line_ends: LineEnds,
    scanner: Scanner,
    session: Session,
    draft: Draft,
    /// Statements that `\;` ended. psql sends them with the next.
    unsent: Vec<Statement>,
    /// What `\g` sends again when there is nothing new.
    last_sent: Vec<Statement>,
    ready: VecDeque<Item>,
    /// The line of each COPY whose data comes after the line being read.
    copies: Vec<usize>,
    variables: HashSet<String>,
    open_conditionals: usize,
}

impl Script {
    pub fn new(source: Source, dialect: Dialect, standard_strings: bool) -> Script {
        Script {
            source,
            has_quit: false,
            is_finished: false,
            line: 1,
            line_ends: LineEnds::Unknown,
            scanner: Scanner::default(),
            session: Session::new(dialect, standard_strings),
            draft: Draft::default(),
            unsent: Vec::new(),
            last_sent: Vec::new(),
            ready: VecDeque::new(),
            copies: Vec::new(),
            variables: HashSet::new(),
            open_conditionals: 0,
        }
    }

    pub fn next(&mut self, before_waiting: BeforeWaiting<'_>) -> io::Result<Option<Item>> {
        while !self.is_finished && !self.has_item() {
            self.read_chunk(before_waiting)?;
        }
        let mut item = self.ready.pop_front();
        if let Some(Item::Statement(statement)) = &mut item
            && self.line_ends == LineEnds::CarriageReturns
        {
            statement.passage.text = statement.passage.text.replace('\r', "\n");
        }
        Ok(item)
    }

    /// A statement with a lone CR in quotes waits until we know what that is.
    fn has_item(&self) -> bool {
        match self.ready.front() {
            Some(Item::Statement(statement)) if self.line_ends == LineEnds::Unknown => {
                !statement.passage.has_line_break()
            }
            front => front.is_some(),
        }
    }

    fn read(&mut self, until: Until, before_waiting: BeforeWaiting<'_>) -> io::Result<Chunk> {
        self.source.read(until, self.session.settings().client_encoding, before_waiting)
    }

    fn read_chunk(&mut self, before_waiting: BeforeWaiting<'_>) -> io::Result<()> {
        let mut chunk = self.read(Until::SemicolonOrLineEnd, before_waiting)?;
        // Joining files leaves their byte order marks at the starts of lines.
        if chunk.text.starts_with('\u{feff}') && !self.scanner.is_enclosed() {
            chunk.text.remove(0);
        }
        // The text before `kept` is in the draft, or has been dealt with.
        let mut kept = 0;
        let mut at = 0;
        while !self.is_finished {
            let standard_strings = self.session.settings().standard_strings;
            let mark = self.scanner.next_mark(&chunk.text, &mut at, standard_strings);
            let end = match mark {
                Some(Mark::Semicolon(end) | Mark::Backslash(end)) => end,
                Some(Mark::Variable { colon, .. }) => colon,
                None => chunk.text.len(),
            };
            self.keep(&chunk, kept, end);
            kept = match mark {
                Some(Mark::Semicolon(_)) => {
                    if self.end_at_semicolon() {
                        self.send();
                    }
                    at
                }
                Some(Mark::Backslash(_)) => {
                    at += self.backslash(&mut chunk, at, before_waiting)?;
                    at
                }
                Some(Mark::Variable { colon, name }) => {
                    if self.variables.contains(&chunk.text[name]) {
                        self.draft.add_flaw(self.draft.passage.text.len(), Cause::Variable);
                    }
                    colon
                }
                None => {
                    if let Some(start) = self.scanner.take_line_comment_start() {
                        self.check_passed_over(&chunk.text[start..]);
                    }
                    return self.end_chunk(chunk.ending, before_waiting);
                }
            };
        }
        Ok(())
    }

    /// Adds a part of the chunk to the statement being gathered.
    fn keep(&mut self, chunk: &Chunk, start: usize, end: usize) {
        let text = &chunk.text[start..end];
        let base = self.draft.passage.text.len();
        if let Some(opening) = self.scanner.take_opening() {
            self.draft.last_opening = base + opening - start;
        }
        if let Some(encoding) = chunk.invalid_in {
            for (offset, _) in text.match_indices(char::REPLACEMENT_CHARACTER) {
                self.draft.add_flaw(base + offset, Cause::InvalidIn(encoding));
            }
        }
        for (offset, _) in text.match_indices('\0') {
            self.draft.add_flaw(base + offset, Cause::Nul);
        }
        self.draft.passage.push(text, self.line);
    }

    fn end_chunk(&mut self, ending: Ending, before_waiting: BeforeWaiting<'_>) -> io::Result<()> {
        match ending {
            Ending::Semicolon => return Ok(()),
            Ending::EndOfInput => {
                self.end_statement();
                self.send();
                self.is_finished = true;
                return Ok(());
            }
            Ending::CarriageReturn if self.scanner.is_in_quotes() => {
                self.draft.passage.push("\r", self.line);
                if self.line_ends == LineEnds::LineFeeds {
                    return Ok(());
                }
            }
            Ending::CarriageReturn => {
                self.draft.passage.push("\n", self.line);
                if self.line_ends == LineEnds::Unknown {
                    self.line_ends = LineEnds::CarriageReturns;
                }
            }
            Ending::LineFeed | Ending::CrLf => {
                self.draft.passage.push("\n", self.line);
                self.line_ends = LineEnds::LineFeeds;
            }
        }
        self.scanner.end_line();
        self.line += 1;
        for line in mem::take(&mut self.copies) {
            self.skip_copy_data(line, before_waiting)?;
        }
        Ok(())
    }

    /// Passes the lines up to `\.`, for the COPY on `copy_line`.
    fn skip_copy_data(
        &mut self,
        copy_line: usize,
        before_waiting: BeforeWaiting<'_>,
    ) -> io::Result<()> {
        let mut has_data = false;
        loop {
            let data = self.read(Until::LineEnd, before_waiting)?;
            self.line += 1;
            match data.text.trim_end() {
                "\\." => return Ok(()),
                "" => {}
                _ => has_data = true,
            }
            if data.ending == Ending::EndOfInput {
                if has_data {
                    self.report_line(copy_line, ENDLESS_COPY);
                }
                return Ok(());
            }
        }
    }

    /// Returns whether the semicolon ended a statement, and was not a part of one.
    fn end_at_semicolon(&mut self) -> bool {
        let word = self.scanner.take_first_word();
        let in_parentheses = self.scanner.is_in_parentheses();
        let ends = self.draft.ends_at_semicolon(word, in_parentheses, self.session.dialect());
        if ends {
            self.end_statement();
        } else {
            self.draft.passage.push(";", self.line);
        }
        ends
    }

    fn end_statement(&mut self) {
        let mut scanner = mem::take(&mut self.scanner);
        let draft = mem::take(&mut self.draft);
        let dialect = self.session.dialect();
        let finished = draft.finish(scanner.take_first_word(), scanner.is_enclosed(), dialect);
        if let Some(mut statement) = finished {
            let settings = self.session.settings();
            statement.has_quiet_escapes =
                !settings.standard_strings && !settings.escape_string_warning;
            self.unsent.push(statement);
        }
    }

    /// Hands on the statements that psql would send now, and follows what they do.
    fn send(&mut self) {
        self.last_sent = mem::take(&mut self.unsent);
        for statement in self.last_sent.clone() {
            let sql = &statement.passage.text;
            let line = statement.passage.line_at(0);
            if self.has_quit {
                self.is_finished = true;
                return self.report_line(line, AFTER_QUIT);
            }
            if statement.first_word == "copy" {
                self.expect_data(sql, line);
            }
            self.session.follow(sql, &statement.first_word);
            self.ready.push_back(Item::Statement(statement));
            self.check_encoding(line);
        }
    }

    fn expect_data(&mut self, copy: &str, line: usize) {
        if reads_script(copy, self.session.dialect()) {
            self.copies.push(line);
        }
    }

    fn check_encoding(&mut self, line: usize) {
        if self.session.take_unknown_encoding() && self.source.stated_encoding().is_none() {
            self.report_line(line, UNKNOWN_ENCODING);
        }
    }

    /// Deals with what follows a backslash, from `at`, and returns its length.
    fn backslash(
        &mut self,
        chunk: &mut Chunk,
        at: usize,
        before_waiting: BeforeWaiting<'_>,
    ) -> io::Result<usize> {
        if chunk.text[at..].starts_with(';') {
            self.end_at_semicolon();
            return Ok(1);
        }
        if chunk.text[at..].starts_with(':') {
            self.draft.passage.push(":", self.line);
            return Ok(1);
        }
        if chunk.ending == Ending::Semicolon {
            let rest = self.read(Until::LineEnd, before_waiting)?;
            chunk.text.push_str(&rest.text);
            chunk.ending = rest.ending;
            chunk.invalid_in = chunk.invalid_in.or(rest.invalid_in);
        }
        let command = command::read(&chunk.text[at..]);
        let length = command.as_ref().map_or(chunk.text.len() - at, |command| command.length);
        let written = &chunk.text[at - 1..at + length];
        if written.contains('\0') {
            self.report_line(self.line, input::NUL_IN_TEXT);
            return Ok(length);
        }
        self.check_passed_over(written);
        match command {
            Ok(command) => self.act(&command, written),
            Err(why) => self.report_command(written, why),
        }
        Ok(length)
    }

    /// Follows a command, as far as it changes which statements run or how they are read.
    fn act(&mut self, command: &Command<'_>, written: &str) {
        match (command.name, &command.arguments[..]) {
            ("g" | "gx" | "gexec" | "gdesc" | "crosstabview" | "watch", _)
            | ("parse" | "sendpipeline", _) => self.send_or_repeat(),
            ("gset", arguments) => {
                self.send_or_repeat();
                let prefix = arguments.first().unwrap_or(&"");
                let columns = self.last_sent.last().into_iter().flat_map(Statement::column_names);
                self.variables.extend(columns.map(|column| format!("{prefix}{column}")));
            }
            ("r" | "reset", _) => {
                self.end_statement();
                self.unsent.clear();
            }
            // We cannot tell whether psql would take a branch, and have said so.
            ("q" | "quit", _) if self.open_conditionals == 0 && !self.has_quit => {
                self.end_statement();
                self.send();
                self.last_sent.clear();
                self.has_quit = true;
            }
            ("c" | "connect", _) => self.session.reconnect(),
            ("copy", _) => self.expect_data(&written[1..], self.line),
            ("encoding", [name, ..]) => {
                self.session.set_encoding(name);
                self.check_encoding(self.line);
            }
            ("set" | "getenv", &[name, ..]) | ("prompt", &[.., name]) => {
                self.variables.insert(name.to_owned());
            }
            ("unset", &[name, ..]) => _ = self.variables.remove(name),
            ("if", _) => {
                self.open_conditionals += 1;
                self.report_command(written, CONDITIONAL);
                self.cross_branch();
            }
            ("elif" | "else" | "endif", _) if self.open_conditionals == 0 => {
                self.report_command(written, "this part of a psql conditional has no \\if");
            }
            (name @ ("elif" | "else" | "endif"), _) => {
                self.open_conditionals -= usize::from(name == "endif");
                self.cross_branch();
            }
            (name @ ("i" | "ir" | "include" | "include_relative"), _) => {
                self.report_command(written, &format!("psql's \\{name} {INCLUDES}"));
            }
            (name @ ("e" | "edit" | "ef" | "ev"), _) => {
                self.report_command(written, &format!("psql's \\{name} {EDITS}"));
            }
            _ => {}
        }
    }

    fn send_or_repeat(&mut self) {
        self.end_statement();
        if self.unsent.is_empty() {
            self.unsent = mem::take(&mut self.last_sent);
        }
        self.send();
    }

    /// A statement that has begun would be a blend of branches, which psql never sends.
    fn cross_branch(&mut self) {
        if self.scanner.has_seen_word() || self.draft.is_in_block() {
            self.draft.is_blended = true;
        }
    }

    /// A line end that PostgreSQL does not know would turn statements into a comment or command.
    fn check_passed_over(&mut self, text: &str) {
        let Some((_, after)) = text.split_once(['\u{85}', '\u{2028}', '\u{2029}']) else { return };
        let may_be_only_line = self.line_ends == LineEnds::Unknown && !after.trim().is_empty();
        if after.contains(';') || may_be_only_line {
            self.report_line(self.line, UNICODE_LINE_END);
        }
    }

    fn report_line(&mut self, line: usize, message: &str) {
        let flaw = Flaw { message: message.to_owned(), offset: None };
        self.ready.push_back(Item::Problem(Passage::new("", line), flaw));
    }

    fn report_command(&mut self, written: &str, message: &str) {
        let flaw = Flaw { message: message.to_owned(), offset: Some(0) };
        self.ready.push_back(Item::Problem(Passage::new(written, self.line), flaw));
    }
}
