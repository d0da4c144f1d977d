//! The command line.

use std::path::{Path, PathBuf};

use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::error::{ContextKind, ContextValue, ErrorKind};
use clap::{ArgAction, CommandFactory, Parser, Subcommand};
use encoding_rs::Encoding;
use pg_parameterize::{Dialect, ParseMode};

use crate::input::encoding_named;
use crate::proxy;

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
    /// Print each statement's parse tree as libpg_query's JSON
    Parse {
        #[command(flatten)]
        input: Input,
        /// What each text is
        #[arg(long, default_value = "statements", value_parser = parse_mode())]
        mode: ParseMode,
    },
    /// Print the body of each PL/pgSQL function or DO block as libpg_query's JSON
    Plpgsql(Input),
    /// Lay the SQL out in indented lines, keeping its comments
    Format(crate::format::Options),
    /// Run a proxy that turns simple queries into prepared statements
    Proxy(Box<proxy::Options>),
    /// Write shell completions or manual pages
    #[command(subcommand)]
    Generate(crate::generate::Target),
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
    /// The server's setting of that name, until a script changes it
    #[arg(long, value_name = "on|off", default_value = "on", action = ArgAction::Set)]
    #[arg(hide_possible_values = true, value_parser = clap::builder::BoolishValueParser::new())]
    pub standard_conforming_strings: bool,
    /// The encoding of a file with no byte order mark, such as latin1 or utf-16le [default: utf-8]
    #[arg(long, value_name = "LABEL", value_parser = encoding)]
    pub encoding: Option<&'static Encoding>,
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

impl Input {
    pub fn dialect(&self) -> Dialect {
        let dialect =
            Dialect::default().standard_conforming_strings(self.standard_conforming_strings);
        self.server_version.map_or(dialect, |major| dialect.server_version(major))
    }
}

impl Args {
    /// The process's arguments. On a mistake it prints a message and exits.
    pub fn read() -> Args {
        Args::try_parse().and_then(Args::without_a_misplaced_command).unwrap_or_else(|error| {
            let is_normalize = std::env::args_os().any(|argument| argument == "normalize");
            if is_normalize && quotes_sql(&error) {
                let message = "an argument is neither an option nor the one SQL text or file; \
                    it is not shown, since it may hold a value";
                Args::command().error(error.kind(), message).exit();
            }
            error.exit()
        })
    }

    /// After an option, the name of a command would be taken for the SQL.
    fn without_a_misplaced_command(self) -> Result<Args, clap::Error> {
        let mut command = Args::command();
        let is_a_command =
            |name: &&str| command.find_subcommand(name).is_some() && !Path::new(name).is_file();
        match self.input.sql.as_deref().filter(is_a_command) {
            Some(name) => {
                let message = format!("put the command {name} before its options");
                Err(command.error(ErrorKind::ArgumentConflict, message))
            }
            None => Ok(self),
        }
    }
}

/// Whether the error repeats an argument that may be SQL, or a part of it that the shell split off.
fn quotes_sql(error: &clap::Error) -> bool {
    let quoted = match error.kind() {
        ErrorKind::UnknownArgument => error.get(ContextKind::InvalidArg),
        ErrorKind::InvalidSubcommand | ErrorKind::ArgumentConflict => {
            error.get(ContextKind::InvalidSubcommand)
        }
        _ => error.get(ContextKind::InvalidValue),
    };
    let Some(ContextValue::String(text)) = quoted else { return false };
    let is_about_option = error.kind() != ErrorKind::UnknownArgument || text.starts_with("--");
    let is_one_word = text.chars().all(|c| c.is_ascii_alphanumeric() || matches!(c, '-' | '_'));
    !(is_about_option && is_one_word)
}

/// The name of each mode, for `--mode` and in `--jsonl`'s answers.
pub const MODES: [(&str, ParseMode); 6] = [
    ("statements", ParseMode::Statements),
    ("type-name", ParseMode::TypeName),
    ("plpgsql-expression", ParseMode::PlpgsqlExpression),
    ("plpgsql-assignment1", ParseMode::PlpgsqlAssignment1),
    ("plpgsql-assignment2", ParseMode::PlpgsqlAssignment2),
    ("plpgsql-assignment3", ParseMode::PlpgsqlAssignment3),
];

fn parse_mode() -> impl TypedValueParser<Value = ParseMode> {
    let named = |name: String| MODES.into_iter().find(|(known, _)| *known == name);
    PossibleValuesParser::new(MODES.map(|(name, _)| name))
        .map(move |name| named(name).unwrap_or_default().1)
}

fn encoding(label: &str) -> Result<&'static Encoding, &'static str> {
    encoding_named(label).ok_or("there is no such encoding; try utf-8, utf-16le or windows-1252")
}

/// SQL may start with a `--` comment, but then it has a line break, which no mistyped option has.
fn sql_or_path(text: &str) -> Result<String, &'static str> {
    let is_option = text.starts_with('-') && text != "-" && !text.contains('\n');
    if is_option { Err("there is no such option") } else { Ok(text.to_owned()) }
}
