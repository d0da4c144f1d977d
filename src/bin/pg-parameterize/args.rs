//! The command line.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::{Path, PathBuf};

use clap::{ArgAction, Subcommand, ValueEnum};
use encoding_rs_io::DecodeReaderBytesBuilder;
use pg_parameterize::{Dialect, Parser};

/// Turns literal PostgreSQL statements into $n text and bind values.
///
/// Exit status: 0 on success, 1 if a statement failed, 2 for any other error.
#[derive(clap::Parser)]
#[command(name = "pg-parameterize", version, args_conflicts_with_subcommands = true)]
pub struct Args {
    #[command(subcommand)]
    pub command: Option<Command>,
    #[command(flatten)]
    pub input: Input,
    /// Say why each remaining literal stayed
    #[arg(long)]
    pub explain: bool,
    /// Send the input through one shape cache; the output is the same
    #[arg(long)]
    pub cached: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Replace every value with $n, for logs: the result is for reading, not for running
    Normalize {
        #[command(flatten)]
        input: Input,
        #[command(flatten)]
        options: NormalizeFlags,
    },
    /// Print each statement's libpg_query fingerprint
    Fingerprint(Input),
    /// Print each statement's parse tree
    Tree(Input),
    /// Run a proxy that turns simple queries into prepared statements
    Proxy(Proxy),
}

#[derive(clap::Args)]
pub struct Input {
    /// SQL text, or the path of a file; standard input by default
    #[arg(value_name = "SQL|FILE")]
    #[arg(allow_hyphen_values = true, value_parser = sql_or_path)]
    pub sql: Option<String>,
    /// Read this file, or standard input for -
    #[arg(short, long, conflicts_with = "sql")]
    pub file: Option<PathBuf>,
    /// Read one JSON string per line, and write one JSON object per line
    #[arg(long)]
    pub jsonl: bool,
    /// The server's major version; by default the result is right for 15 to 18
    #[arg(long, value_name = "MAJOR")]
    server_version: Option<u32>,
    /// The server's setting of that name
    #[arg(long, value_name = "on|off", default_value = "on", action = ArgAction::Set, hide_possible_values = true)]
    #[arg(value_parser = clap::builder::BoolishValueParser::new())]
    standard_conforming_strings: bool,
}

#[derive(clap::Args)]
pub struct NormalizeFlags {
    /// Remove comments
    #[arg(long)]
    pub strip_comments: bool,
    /// Write a list of constants as one $n
    #[arg(long)]
    pub squash_lists: bool,
    /// Do not parse, so that invalid or truncated text is redacted too
    #[arg(long)]
    pub lexer_only: bool,
}

#[derive(clap::Args)]
pub struct Proxy {
    /// Where to listen; a bare port means loopback
    #[arg(long, value_name = "ADDR", default_value = "127.0.0.1:6432")]
    pub listen: String,
    /// The PostgreSQL server, as host:port
    #[arg(long, value_name = "ADDR")]
    pub upstream: String,
    /// The most prepared statements on each connection; 0 turns rewriting off
    #[arg(long, value_name = "N", default_value_t = 512)]
    pub statement_cache_capacity: usize,
    /// Which literals become parameters
    #[arg(long, value_enum, default_value = "varying")]
    pub literals: Literals,
    /// Drop comments other than planner hints from prepared statements
    #[arg(long)]
    pub drop_comments: bool,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Literals {
    /// Those that have shown several values
    Varying,
    /// All that are safe to lift
    All,
}

impl Input {
    pub fn dialect(&self) -> Dialect {
        let dialect =
            Dialect::default().standard_conforming_strings(self.standard_conforming_strings);
        self.server_version.map_or(dialect, |major| dialect.server_version(major))
    }

    pub fn parser(&self) -> Parser {
        Parser::new().dialect(self.dialect())
    }

    /// The input's name for messages, and its bytes. A byte order mark is dropped, and UTF-16 is
    /// converted.
    pub fn open(&self) -> io::Result<(String, Box<dyn Read>)> {
        let is_path = |text: &&str| {
            let looks_like_one = text.ends_with(".sql") && !text.contains(char::is_whitespace);
            *text == "-" || looks_like_one || Path::new(text).exists()
        };
        let path = self.file.as_deref().or(self.sql.as_deref().filter(is_path).map(Path::new));
        let (name, mut reader): (String, Box<dyn Read>) = match (path, &self.sql) {
            (Some(path), _) if path != Path::new("-") => {
                let file = if path.is_dir() {
                    Err(io::ErrorKind::IsADirectory.into())
                } else {
                    File::open(path)
                };
                let named = |error: io::Error| {
                    io::Error::new(error.kind(), format!("{}: {error}", path.display()))
                };
                (path.display().to_string(), Box::new(file.map_err(named)?))
            }
            (None, Some(sql)) => {
                return Ok(("<argument>".to_owned(), Box::new(Cursor::new(sql.clone()))));
            }
            _ => ("<stdin>".to_owned(), Box::new(io::stdin())),
        };
        // SQL starts with an ASCII character, so UTF-16 with no mark shows in where the zero byte
        // is.
        let mut start = Vec::new();
        reader.by_ref().take(2).read_to_end(&mut start)?;
        let mark: &[u8] = match start[..] {
            _ if self.jsonl => &[],
            [1..0x80, 0] => &[0xFF, 0xFE],
            [0, 1..0x80] => &[0xFE, 0xFF],
            _ => &[],
        };
        let marked = mark.chain(Cursor::new(start)).chain(reader);
        Ok((
            name,
            Box::new(
                DecodeReaderBytesBuilder::new().utf8_passthru(true).strip_bom(true).build(marked),
            ),
        ))
    }
}

/// SQL may start with a `--` comment, but then it has a line break, which no mistyped option has.
fn sql_or_path(text: &str) -> Result<String, &'static str> {
    let is_option = text.starts_with('-') && text != "-" && !text.contains('\n');
    if is_option { Err("there is no such option") } else { Ok(text.to_owned()) }
}
