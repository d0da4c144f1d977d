//! The file of `--config`. Each of its keys becomes a flag, so that one parser checks them all.

use std::env;
use std::ffi::OsString;
use std::io;

use clap::parser::ValueSource;
use clap::{Arg, Args, Command, FromArgMatches};
use toml::{Table, Value};

use super::files::{self, error_in};
use super::options::{Options, is_setting};

pub struct Configured {
    pub options: Options,
    /// The file's keys that have no effect, because a flag or a variable sets the same thing.
    pub overridden: Vec<String>,
}

/// Adds the file, as it is now, to the process's arguments and environment.
pub fn read(given: &Options) -> io::Result<Configured> {
    let Some(path) = &given.config else {
        return Ok(Configured { options: given.clone(), overridden: Vec::new() });
    };
    let table = parse_table(&files::text(path)?).map_err(|problem| error_in(path, problem))?;
    // The word "proxy" stands where the parser expects the program's name.
    merge(env::args_os().skip(1).collect(), &table).map_err(|problem| error_in(path, problem))
}

/// The parser's own display is left out, since it quotes the line, which may hold a password.
fn parse_table(text: &str) -> Result<Table, String> {
    text.parse().map_err(|error: toml::de::Error| {
        let before = error.span().and_then(|span| text.get(..span.start)).unwrap_or_default();
        format!("line {} is not TOML: {}", before.matches('\n').count() + 1, error.message())
    })
}

fn merge(mut arguments: Vec<OsString>, table: &Table) -> Result<Configured, String> {
    let command = Options::augment_args(Command::new("proxy"));
    let given = command.clone().try_get_matches_from(&arguments).map_err(message_of)?;
    let mut overridden = Vec::new();
    for (key, value) in table {
        let is_named = |option: &&Arg| option.get_long() == Some(key) && is_setting(option);
        let Some(option) = command.get_arguments().find(is_named) else {
            return Err(format!(
                "there is no setting {key:?}; a key is a flag's name, such as max-clients"
            ));
        };
        let flag = flag_for(option, key, value)?;
        match given.value_source(option.get_id().as_str()) {
            None | Some(ValueSource::DefaultValue) => arguments.extend(flag),
            Some(_) => overridden.push(key.clone()),
        }
    }
    let matches = command.try_get_matches_from(arguments).map_err(message_of)?;
    let options = Options::from_arg_matches(&matches).map_err(message_of)?;
    if options.upstream.is_none() {
        return Err("it has no key \"upstream\", and --upstream is not given".to_owned());
    }
    Ok(Configured { options, overridden })
}

/// `None` for a switch that is off.
fn flag_for(option: &Arg, key: &str, value: &Value) -> Result<Option<OsString>, String> {
    let flag = match (option.get_action().takes_values(), value) {
        (false, Value::Boolean(is_on)) => is_on.then(|| format!("--{key}")),
        (false, _) => return Err(format!("{key} must be true or false, with no quotes")),
        (true, Value::String(text)) => Some(format!("--{key}={text}")),
        (true, Value::Integer(number)) => Some(format!("--{key}={number}")),
        (true, _) => return Err(format!("{key} must be a string or a whole number")),
    };
    Ok(flag.map(OsString::from))
}

/// clap's message with its list of possible values, but without its advice on usage.
fn message_of(error: clap::Error) -> String {
    let text = error.to_string();
    let lines = text.trim_start_matches("error: ").lines().take_while(|line| !line.is_empty());
    Vec::from_iter(lines.map(str::trim)).join(" ")
}
