//! The built command.

#[path = "../support/mod.rs"]
mod support;

mod clients;
mod control;
mod files;
mod harness;
mod overload;
mod pages;
mod pgbouncer;
mod proxy;
mod scripts;
mod sockets;
mod tls;

const COMMAND: &str = env!("CARGO_BIN_EXE_pg-parameterize");
