//! Compiles a private copy of libpg_query, from the source in the `pg_query` crate, with our shim.

#[path = "libpg_query/build/compile.rs"]
mod compile;
#[path = "libpg_query/build/source.rs"]
mod source;

use std::process::ExitCode;

fn main() -> ExitCode {
    println!("cargo:rerun-if-changed=libpg_query");
    match source::find().and_then(|source| compile::compile(&source)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(message) => {
            eprintln!("{message}");
            ExitCode::FAILURE
        }
    }
}
