//! Checks that the compiled C library shares no name with another libpg_query.

use std::collections::BTreeSet;
use std::process::Command;

const PREFIX: &str = env!("LIBPG_QUERY_PREFIX");
const LIST: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/libpg_query/symbols.txt");

/// libpg_query defines this only where the C library lacks it, so elsewhere a renamed call would
/// find nothing. Any copy will do, and one that is alone in its object file cannot clash.
const FROM_THE_C_LIBRARY: &str = "strlcpy";

/// The global symbols that the build script's archive defines, by their names in C.
fn defined_symbols() -> BTreeSet<String> {
    let archive = concat!(env!("OUT_DIR"), "/libpg_parameterize.a");
    let output = Command::new("nm").args(["-g", "-P", archive]).output().expect("nm is needed");
    assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
    let mut defined = BTreeSet::new();
    for line in String::from_utf8(output.stdout).unwrap().lines() {
        let is_file_name = line.ends_with(':');
        let [name, kind, ..] = Vec::from_iter(line.split(' '))[..] else { continue };
        if is_file_name || kind == "U" {
            continue;
        }
        // Mach-O puts an underscore before each name.
        let name = if cfg!(target_vendor = "apple") { &name[1..] } else { name };
        defined.insert(name.to_owned());
    }
    defined.remove(FROM_THE_C_LIBRARY);
    assert!(defined.len() > 100, "nm listed too little: {defined:?}");
    defined
}

#[test]
fn every_symbol_has_the_prefix() {
    let defined = defined_symbols();
    if std::env::var_os("UPDATE_GENERATED").is_some() {
        let plain = defined.iter().map(|name| name.strip_prefix(PREFIX).unwrap_or(name));
        // Names are only added, because some are defined on other processors alone.
        let listed = std::fs::read_to_string(LIST).unwrap();
        let listed = listed.lines().filter(|line| !line.is_empty() && !line.starts_with('#'));
        let names = Vec::from_iter(BTreeSet::from_iter(plain.chain(listed))).join("\n");
        let heading = "# The symbols that get a prefix. tests/codegen adds any that are missing.";
        std::fs::write(LIST, format!("{heading}\n\n{names}\n")).unwrap();
        return;
    }
    let plain = Vec::from_iter(defined.iter().filter(|name| !name.starts_with(PREFIX)));
    assert!(plain.is_empty(), "run UPDATE_GENERATED=1 cargo test --test codegen to add {plain:?}");
}
