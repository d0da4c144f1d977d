//! Finds libpg_query's source, which the `pg_query` crate ships.
//!
//! Cargo does not tell a build script where a dependency is, so this looks in the places where
//! Cargo puts one. A folder is accepted for its contents and never for its name, so a wrong guess
//! cannot change what is compiled.

use std::path::{Path, PathBuf};
use std::{env, fs, io};

use xxhash_rust::xxh3::Xxh3;

/// The version of `pg_query` that `Cargo.toml` pins and the bindings describe.
const VERSION: &str = "18.1.0";
const PINNED: Digests = Digests { headers: 0x60ad8f948531a873, code: 0xc43bbd4f1bb4d5c3 };

/// Names the folder, for builds in which the search fails and for patched C files.
const VARIABLE: &str = "PG_PARAMETERIZE_LIBPG_QUERY";

#[derive(Debug, PartialEq)]
struct Digests {
    /// Of the `.h` files, which decide the layout of every struct.
    headers: u64,
    /// Of the `.c` files.
    code: u64,
}

/// Returns the folder that holds `pg_query.h` and `src`.
pub fn find() -> Result<PathBuf, String> {
    println!("cargo:rerun-if-env-changed={VARIABLE}");
    match env::var_os(VARIABLE) {
        Some(folder) => check_named(PathBuf::from(folder)),
        None => search(),
    }
}

/// A folder that the user chose may differ in its C files, but the bindings need these headers.
fn check_named(folder: PathBuf) -> Result<PathBuf, String> {
    let problem = match digests(&folder) {
        _ if folder.is_relative() => "it is not an absolute path".to_owned(),
        Ok(found) if found.headers == PINNED.headers => {
            println!("cargo:rerun-if-changed={}", folder.display());
            return Ok(folder);
        }
        Ok(_) => "its headers are those of another version".to_owned(),
        Err(error) => format!("it cannot be read: {error}"),
    };
    Err(format!(
        "{VARIABLE} must name the folder `libpg_query` of pg_query {VERSION}.\n\
         It names {folder:?}, but {problem}."
    ))
}

fn search() -> Result<PathBuf, String> {
    let mut message = format!(
        "The source of pg_query {VERSION} was not found. Run `cargo fetch` to download it,\n\
         or set {VARIABLE} to the folder `libpg_query` in that crate."
    );
    for folder in [built(), vendored(), downloaded()].concat() {
        match digests(&folder) {
            Ok(found) if found == PINNED => return Ok(folder),
            Ok(found) => message += &format!("\n{folder:?} holds other source: {found:x?}"),
            Err(error) if error.kind() == io::ErrorKind::NotFound => {}
            Err(error) => message += &format!("\n{folder:?} cannot be read: {error}"),
        }
    }
    Err(message)
}

/// The build script of `pg_query` copies the source into its output folder. As that crate is a
/// build dependency, it has done so by now, under the same `build` folder as this program.
fn built() -> Vec<PathBuf> {
    let program = env::current_exe().unwrap_or_default();
    let Some(build) = program.ancestors().find(|folder| folder.ends_with("build")) else {
        return Vec::new();
    };
    // Cargo has two layouts: `build/NAME-HASH/out` and `build/NAME/HASH/out`.
    let mut units = children(build, "pg_query-");
    units.extend(children(&build.join("pg_query"), ""));
    units.iter().map(|unit| unit.join("out")).collect()
}

/// `cargo vendor` puts all crates side by side, with or without versions in their names.
fn vendored() -> Vec<PathBuf> {
    let this_crate = PathBuf::from(env::var_os("CARGO_MANIFEST_DIR").unwrap_or_default());
    let siblings = children(&this_crate.with_file_name(""), "pg_query");
    siblings.iter().map(|sibling| sibling.join("libpg_query")).collect()
}

/// Cargo unpacks what it downloads into one folder for each registry.
fn downloaded() -> Vec<PathBuf> {
    // rustup always sets the variable, but a Cargo that was installed in another way does not.
    let usual = || env::home_dir().unwrap_or_default().join(".cargo");
    let home = env::var_os("CARGO_HOME").map_or_else(usual, PathBuf::from);
    let registries = children(&home.join("registry/src"), "");
    let inside = format!("pg_query-{VERSION}/libpg_query");
    registries.iter().map(|registry| registry.join(&inside)).collect()
}

/// The entries whose names start with `prefix`. A folder that cannot be read has none.
fn children(folder: &Path, prefix: &str) -> Vec<PathBuf> {
    let Ok(entries) = fs::read_dir(folder) else { return Vec::new() };
    entries
        .filter_map(Result::ok)
        .filter(|entry| entry.file_name().to_string_lossy().starts_with(prefix))
        .map(|entry| entry.path())
        .collect()
}

fn digests(folder: &Path) -> io::Result<Digests> {
    let mut files = vec![folder.join("pg_query.h"), folder.join("postgres_deparse.h")];
    list_files(&folder.join("src"), &mut files)?;
    files.sort();
    let digest = |extension: &str| -> io::Result<u64> {
        let mut hasher = Xxh3::new();
        for file in files.iter().filter(|file| file.extension() == Some(extension.as_ref())) {
            hasher.update(&fs::read(file)?);
        }
        Ok(hasher.digest())
    };
    Ok(Digests { headers: digest("h")?, code: digest("c")? })
}

fn list_files(folder: &Path, files: &mut Vec<PathBuf>) -> io::Result<()> {
    for entry in fs::read_dir(folder)? {
        let path = entry?.path();
        if path.is_dir() {
            list_files(&path, files)?;
        } else {
            files.push(path);
        }
    }
    Ok(())
}
