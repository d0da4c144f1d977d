//! The built command.

#[path = "../support/mod.rs"]
mod support;

mod files;
mod harness;
mod proxy;
mod scripts;

const COMMAND: &str = env!("CARGO_BIN_EXE_pg-parameterize");
