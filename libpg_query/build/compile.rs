//! Compiles the shim and the files of libpg_query that it needs, with a prefix on every symbol.

use std::path::{Path, PathBuf};
use std::{env, fs};

/// The files that are compiled one by one, relative to libpg_query's `src`.
const FILES: &str = include_str!("../files.txt");
/// The same for the feature `plpgsql`.
const PLPGSQL_FILES: &str = include_str!("../plpgsql/files.txt");
/// Every global symbol that those files and the shim define.
const SYMBOLS: &str = include_str!("../symbols.txt");

pub fn compile(source: &Path) -> Result<(), String> {
    let prefix = symbol_prefix();
    println!("cargo:rustc-env=LIBPG_QUERY_PREFIX={prefix}");
    // The generator in tests/codegen reads the same headers.
    println!("cargo:rustc-env=LIBPG_QUERY_SOURCE={}", source.display());

    let mut build = cc::Build::new();
    let ours = ["arena.c", "deparser.c", "grammar.c", "scanner.c", "shim.c"];
    build.files(ours.map(|file| Path::new("libpg_query").join(file)));
    if env::var_os("CARGO_FEATURE_PLPGSQL").is_some() {
        let ours = ["compiler.c", "grammar.c", "guess.c"];
        build.files(ours.map(|file| Path::new("libpg_query/plpgsql").join(file)));
        build.files(entries(PLPGSQL_FILES).map(|file| source.join("src").join(file)));
    }
    build.files(entries(FILES).map(|file| source.join("src").join(file)));
    for folder in [".", "src", "src/include", "src/postgres", "src/postgres/include"] {
        build.include(source.join(folder));
    }
    if env::var_os("CARGO_CFG_WINDOWS").is_some() {
        build.include(source.join("src/postgres/include/port/win32"));
    }
    build.flag("-include").flag(write_renames(&prefix)?);
    // PostgreSQL's code is only correct with these two.
    build.flag("-fno-strict-aliasing").flag("-fwrapv");
    // A shared library then calls these functions directly, and the compiler may inline them.
    build.flag("-fvisibility=hidden");
    build.std("gnu11").warnings(false);
    if env::var("PROFILE").is_ok_and(|profile| profile == "debug") {
        build.define("USE_ASSERT_CHECKING", None);
    }
    build.try_compile("pg_parameterize").map_err(|error| error.to_string())
}

/// The prefix holds our version, so that two releases of this crate can share a program too.
fn symbol_prefix() -> String {
    let version = env!("CARGO_PKG_VERSION").replace(['.', '-', '+'], "_");
    format!("pg_parameterize_{version}_")
}

/// Writes a header of macros that rename the symbols, and returns its path.
fn write_renames(prefix: &str) -> Result<PathBuf, String> {
    let folder = env::var_os("OUT_DIR").ok_or("OUT_DIR is not set")?;
    let header = Path::new(&folder).join("renames.h");
    let macros: String =
        entries(SYMBOLS).map(|symbol| format!("#define {symbol} {prefix}{symbol}\n")).collect();
    fs::write(&header, macros).map_err(|error| format!("cannot write {header:?}: {error}"))?;
    Ok(header)
}

/// The lines of a list, without its comments and blank lines.
fn entries(list: &str) -> impl Iterator<Item = &str> {
    list.lines().filter(|line| !line.is_empty() && !line.starts_with('#'))
}
