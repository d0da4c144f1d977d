//! The `pg-parameterize` command. It uses only the library's public API.

mod args;
mod format;
mod generate;
mod input;
mod jsonl;
mod proxy;
mod report;
mod script;
mod task;

use std::borrow::Cow;
use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;

use args::{Args, Command, Input};
use clap::CommandFactory;
use input::Source;
use script::{Flaw, Item, Script, Statement};
use task::Task;

fn main() -> ExitCode {
    let args = Args::read();
    let outcome = match args.command {
        Some(Command::Proxy(options)) => proxy::run(*options).map(|()| true),
        Some(Command::Generate(target)) => generate::run(target).map(|()| true),
        Some(Command::Normalize { input, options }) => run(&input, Task::normalize(&options)),
        Some(Command::Format(options)) => format::run(&options),
        Some(Command::Fingerprint(input)) => run(&input, Task::Fingerprint),
        Some(Command::Tree(input)) => run(&input, Task::Tree),
        Some(Command::Parse { input, mode }) => run(&input, Task::Parse(mode)),
        Some(Command::Plpgsql(input)) => run(&input, Task::Plpgsql),
        None => run(&args.input, Task::rewrite(args.cached, args.explain)),
    };
    match outcome {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::from(1),
        // The reader has all that it wants, as with `| head`.
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => ExitCode::SUCCESS,
        Err(error) => {
            let _ = writeln!(io::stderr(), "pg-parameterize: {error}");
            ExitCode::from(2)
        }
    }
}

/// Returns whether every statement succeeded.
fn run(input: &Input, mut task: Task) -> io::Result<bool> {
    if input.sql.is_none() && input.file.is_none() && !input.jsonl && io::stdin().is_terminal() {
        return Args::command().print_help().map(|()| true);
    }
    let source = Source::open(input)?;
    let mut out = BufWriter::new(io::stdout().lock());
    if input.jsonl {
        return jsonl::run(source, input.dialect(), &mut task, &mut out).map(|()| true);
    }
    let name = source.name.clone();
    let mut script = Script::new(source, input.dialect(), input.standard_conforming_strings);
    let mut all_succeeded = true;
    while let Some(item) = script.next(&mut || out.flush())? {
        let (passage, flaw) = match item {
            Item::Problem(passage, flaw) => (passage, flaw),
            Item::Statement(statement) => match answer(&statement, &mut task, &mut out)? {
                Some(flaw) => (statement.passage, flaw),
                None => continue,
            },
        };
        all_succeeded = false;
        out.flush()?;
        let text = report::flaw(&name, &passage, &flaw, task.hides_values());
        // The exit status still tells of the failure if standard error is closed.
        let _ = io::stderr().write_all(text.as_bytes());
    }
    out.flush().map(|()| all_succeeded)
}

/// Prints the statement's answer if it has one, and returns what is wrong with it, if anything.
fn answer(
    statement: &Statement,
    task: &mut Task,
    out: &mut impl Write,
) -> io::Result<Option<Flaw>> {
    if statement.flaw.is_some() {
        return Ok(statement.flaw.clone());
    }
    let sql = match task {
        Task::Rewrite { .. } => statement.with_explicit_escapes(),
        _ => Cow::Borrowed(statement.passage.text.as_str()),
    };
    let hides_values = task.hides_values();
    match task.run(&sql, statement.dialect) {
        Ok(answer) => report::answer(&answer, out)?,
        Err(error) => return Ok(Some(report::flaw_of(&error, statement, hides_values))),
    }
    // Only `--lexer-only` has an answer for such a statement.
    Ok(statement.runs_on_from.map(|offset| Flaw {
        message: "a quote or comment is never closed, so it hides the rest of the input".to_owned(),
        offset: Some(offset),
    }))
}
