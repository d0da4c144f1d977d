//! The `pg-parameterize` command. It uses only the library's public API.

mod args;
mod jsonl;
mod proxy;
mod report;
mod script;
mod task;

use std::io::{self, BufWriter, IsTerminal, Write};
use std::process::ExitCode;

use args::{Args, Command, Input};
use clap::{CommandFactory, Parser};
use script::Script;
use task::Task;

fn main() -> ExitCode {
    let args = Args::parse();
    let outcome = match args.command {
        Some(Command::Proxy(options)) => proxy::run(&options).map(|()| true),
        Some(Command::Normalize { input, options }) => {
            run(&input, Task::normalize(&input, &options))
        }
        Some(Command::Fingerprint(input)) => run(&input, Task::Fingerprint(input.parser())),
        Some(Command::Tree(input)) => run(&input, Task::Tree(input.parser())),
        None => run(&args.input, Task::rewrite(&args.input, args.cached, args.explain)),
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
    let (name, reader) = input.open()?;
    let mut out = BufWriter::new(io::stdout().lock());
    if input.jsonl {
        return jsonl::run(reader, &mut task, &mut out).map(|()| true);
    }
    let (mut script, mut all_succeeded) = (Script::new(reader, input.parser()), true);
    while let Some(statement) = script.next(|| out.flush())? {
        let answer = match statement.flaw.clone() {
            Some(flaw) => Err(flaw),
            None => task.run(statement.sql).map_err(report::Failure::from),
        };
        match answer {
            Ok(answer) => report::answer(&answer, &mut out)?,
            Err(failure) => {
                all_succeeded = false;
                out.flush()?;
                let _ = report::failure(&name, &statement, &failure, &mut io::stderr().lock());
            }
        }
    }
    out.flush().map(|()| all_succeeded)
}
