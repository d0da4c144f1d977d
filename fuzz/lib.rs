//! What the targets share. Inputs are plain SQL, so that one set of seeds and one dictionary serve
//! them all.

#[path = "../tests/support/checks.rs"]
pub mod checks;
#[path = "../tests/support/toolkit.rs"]
pub mod toolkit;

use pg_parameterize::Dialect;

/// The length picks the dialect, which any mutation can change.
pub fn dialect_for(input: &[u8]) -> Dialect {
    Dialect::default()
        .standard_conforming_strings(input.len() % 4 != 3)
        .server_version(15 + input.len() as u32 % 3)
}
