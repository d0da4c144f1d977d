//! The built command.

#[path = "../support/mod.rs"]
mod support;

mod certificates;
mod clients;
mod config;
mod control;
mod files;
mod format;
mod generate;
mod harness;
mod log;
mod overload;
mod pages;
mod pgbouncer;
mod proxy;
mod savings;
mod scripts;
mod sockets;
mod tls;

const COMMAND: &str = env!("CARGO_BIN_EXE_pg-parameterize");
