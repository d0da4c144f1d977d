//! The command `format`.
//!
//! The other commands want only a script's statements. This one must give back all of it, so it has
//! a reader of its own, which copies whatever is not a statement that parses.

use std::io::{self, BufWriter, IsTerminal, Write};
use std::ops::Range;

use encoding_rs::Encoding;
use pg_parameterize::{Dialect, Error, FormatOptions, Parser};

use crate::args::Input;
use crate::input::{self, Chunk, Ending, Source, Until};
use crate::script::{ENDLESS_COPY, Flaw, Passage, Session, reads_script};
use crate::task::Task;
use crate::{jsonl, report};

#[derive(clap::Args)]
pub struct Options {
    #[command(flatten)]
    input: Input,
    /// The most characters in a line
    #[arg(long, value_name = "N", default_value_t = 80)]
    #[arg(value_parser = clap::value_parser!(u32).range(1..))]
    width: u32,
    /// Print no SQL, and exit with status 1 if formatting would change the input
    #[arg(long, conflicts_with = "jsonl")]
    check: bool,
}

/// Returns whether every statement could be formatted, and under `--check` already was.
pub fn run(options: &Options) -> io::Result<bool> {
    let input = &options.input;
    if input.sql.is_none() && input.file.is_none() && !input.jsonl && io::stdin().is_terminal() {
        return Err(io::Error::other("give some SQL or a file, or pipe one in; see --help"));
    }
    let mut source = Source::open(input)?;
    let layout = FormatOptions::default().width(options.width as usize);
    let mut out = BufWriter::new(io::stdout().lock());
    if input.jsonl {
        let mut task = Task::Format(layout);
        return jsonl::run(source, input.dialect(), &mut task, &mut out).map(|()| true);
    }
    let (passage, encoding) = match read_all(&mut source)? {
        Ok(read) => read,
        Err((line, message)) => {
            complain(&source, &Passage::new("", line), &Flaw { message, offset: None });
            return Ok(false);
        }
    };
    let mut script = Script::new(&passage.text, input, layout);
    script.format();
    if !options.check {
        // A script may declare its encoding, and must still be in it afterwards.
        let (bytes, encoding, has_lost) = encoding.encode(&script.out);
        if has_lost {
            let name = encoding.name();
            return Err(io::Error::other(format!("the text cannot be written back as {name}")));
        }
        out.write_all(&bytes)?;
        out.flush()?;
    } else if let Some(offset) = first_difference(&passage.text, &script.out) {
        let message = "the text is not formatted, from here on".to_owned();
        script.flaws.push(Flaw { message, offset: Some(offset) });
    }
    script.flaws.iter().for_each(|flaw| complain(&source, &passage, flaw));
    Ok(script.flaws.is_empty())
}

fn complain(source: &Source, passage: &Passage, flaw: &Flaw) {
    // The exit status still tells of the failure if standard error is closed.
    let _ = io::stderr().write_all(report::flaw(&source.name, passage, flaw, false).as_bytes());
}

/// The number of a line that cannot be read, and the reason.
type Unreadable = (usize, String);

fn why_unreadable(line: &Chunk) -> Option<String> {
    let holds_nul = || line.text.contains('\0').then(|| input::NUL_IN_TEXT.to_owned());
    line.invalid_in.map(input::invalid_text).or_else(holds_nul)
}

/// The whole input, and the one encoding that it is in.
fn read_all(source: &mut Source) -> io::Result<Result<(Passage, &'static Encoding), Unreadable>> {
    let (mut lines, mut is_ascii) = (Vec::<Chunk>::new(), true);
    let mut session = Session::new(Dialect::default(), true);
    while lines.last().is_none_or(|last| last.ending != Ending::EndOfInput) {
        let line =
            source.read(Until::LineEnd, session.settings().client_encoding, &mut || Ok(()))?;
        if let Some(message) = why_unreadable(&line) {
            return Ok(Err((lines.len() + 1, message)));
        }
        // The script can choose the encoding for as long as that changes nothing already read.
        is_ascii &= line.text.is_ascii();
        if is_ascii && line.text.to_ascii_lowercase().contains("client_encoding") {
            session.follow(&line.text, "set");
        }
        lines.push(line);
    }
    // The plainest line end in the file is its own, and becomes LF. Any other may be a part of a
    // string, and so it stays.
    let is_used = |ending: &Ending| lines.iter().any(|line| line.ending == *ending);
    let own = [Ending::LineFeed, Ending::CrLf, Ending::CarriageReturn].into_iter().find(is_used);
    let mut passage = Passage::default();
    for (line, number) in lines.iter().zip(1..) {
        let ending = match line.ending {
            ending if Some(ending) == own => "\n",
            Ending::CrLf => "\r\n",
            Ending::CarriageReturn => "\r",
            _ => "",
        };
        passage.push(&line.text, number);
        passage.push(ending, number);
    }
    Ok(Ok((passage, source.stated_encoding().unwrap_or(session.settings().client_encoding))))
}

/// A missing line break at the end does not count, since an argument has none.
fn first_difference(input: &str, formatted: &str) -> Option<usize> {
    if input == formatted || Some(input) == formatted.strip_suffix('\n') {
        return None;
    }
    let same = input.chars().zip(formatted.chars()).take_while(|(a, b)| a == b);
    Some(same.map(|(character, _)| character.len_utf8()).sum())
}

/// Formats each run of statements and comments, and copies what is between the runs.
struct Script<'a> {
    text: &'a str,
    layout: FormatOptions,
    session: Session,
    /// It has the dialect in which the text after `done` starts.
    parser: Parser,
    /// The text before this offset has been written.
    done: usize,
    out: String,
    flaws: Vec<Flaw>,
}

impl<'a> Script<'a> {
    fn new(text: &'a str, input: &Input, layout: FormatOptions) -> Script<'a> {
        let parser = Parser::new().dialect(input.dialect());
        let session = Session::new(input.dialect(), input.standard_conforming_strings);
        Script { text, layout, session, parser, done: 0, out: String::new(), flaws: Vec::new() }
    }

    fn format(&mut self) {
        let mut at = 0;
        loop {
            let mut pieces = self.parser.split(&self.text[at..]);
            let Some(piece) = pieces.next() else { break };
            let end = pieces.terminator_end().unwrap_or(piece.end);
            at = self.take(at + piece.start..at + end);
        }
        self.format_up_to(self.text.len());
        // After a flaw, the space at the end may be a part of a string or of COPY data.
        if self.flaws.is_empty() {
            self.out.truncate(self.out.trim_ascii_end().len());
        }
        if !self.out.is_empty() && !self.out.ends_with('\n') {
            self.out.push('\n');
        }
    }

    /// Deals with a statement or a psql command, and returns the offset of what comes next.
    fn take(&mut self, piece: Range<usize>) -> usize {
        let written = &self.text[piece.clone()];
        let (sql, dialect) = (written.trim_start_matches('\\'), self.session.dialect());
        let first_word = sql.split(|c: char| !c.is_ascii_alphabetic()).next().unwrap_or_default();
        let first_word = first_word.to_ascii_lowercase();
        if written.starts_with('\\') {
            self.copy(piece.clone());
            if matches!(&*first_word, "c" | "connect") {
                self.session.reconnect();
            }
        } else if let Err(error) = self.parser.parse(sql) {
            self.copy(piece.clone());
            self.report(piece.clone(), &error);
        } else {
            // The whole input has been decoded, so an unknown encoding does no harm.
            self.session.follow(sql, &first_word);
        }
        if self.session.dialect() != dialect {
            self.format_up_to(piece.end);
            self.parser = Parser::new().dialect(self.session.dialect());
        }
        let has_data = first_word == "copy" && reads_script(sql, dialect);
        if has_data { self.copy_data(piece.end) } else { piece.end }
    }

    /// Copies the rest of the line and the rows of a COPY, and returns the offset after them.
    fn copy_data(&mut self, start: usize) -> usize {
        let mut end = start;
        let is_closed = self.text[start..].split_inclusive('\n').any(|line| {
            end += line.len();
            line.trim_end() == "\\."
        });
        if !is_closed && self.text[start..].trim().is_empty() {
            return start;
        }
        self.copy(start..end);
        if !is_closed {
            self.flaws.push(Flaw { message: ENDLESS_COPY.to_owned(), offset: Some(start) });
        }
        end
    }

    fn copy(&mut self, span: Range<usize>) {
        self.format_up_to(span.start);
        self.out.push_str(&self.text[span.clone()]);
        self.done = span.end;
    }

    /// The space around a run stays as it is, since a psql command ends with its line.
    fn format_up_to(&mut self, end: usize) {
        let rest = self.text[self.done..end].trim_ascii_start();
        let start = end - rest.len();
        let run = start..start + rest.trim_ascii_end().len();
        if self.done > 0 {
            self.out.push_str(&self.text[self.done..start]);
        }
        match self.parser.format(&self.text[run.clone()], self.layout) {
            Ok(formatted) => self.out.push_str(&formatted),
            Err(error) => {
                self.out.push_str(&self.text[run.clone()]);
                self.report(run.clone(), &error);
            }
        }
        self.out.push_str(&self.text[run.end..end]);
        self.done = end;
    }

    fn report(&mut self, span: Range<usize>, error: &Error) {
        let mut characters = self.text[span.clone()].char_indices();
        let at = characters.nth(error.position().unwrap_or(1).saturating_sub(1));
        let offset = at.map_or(span.end, |(at, _)| span.start + at);
        self.flaws.push(Flaw { message: error.message().to_owned(), offset: Some(offset) });
    }
}
