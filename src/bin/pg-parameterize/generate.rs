//! Shell completions and manual pages, made from the definitions that also give `--help`.

use std::fs;
use std::io::{self, Write};
use std::path::PathBuf;

use clap::{CommandFactory, Subcommand};
use clap_complete::Shell;

use crate::args::Args;

#[derive(Subcommand)]
pub enum Target {
    /// Print the completion script for a shell
    Completions { shell: Shell },
    /// Write a manual page for the command and each subcommand into a folder
    Man { folder: PathBuf },
}

pub fn run(target: Target) -> io::Result<()> {
    let mut command = Args::command();
    match target {
        Target::Completions { shell } => {
            // The generator would panic if its own write failed.
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut command, "pg-parameterize", &mut script);
            // For bash, clap_complete 4.6 spells the hyphen in our name in two ways that must match.
            let script = String::from_utf8_lossy(&script)
                .replace("pg__subcmd__parameterize", "pg__parameterize");
            io::stdout().write_all(script.as_bytes())
        }
        Target::Man { folder } => fs::create_dir_all(&folder)
            .and_then(|()| clap_mangen::generate_to(command, &folder))
            .map_err(|error| io::Error::other(format!("{}: {error}", folder.display()))),
    }
}
