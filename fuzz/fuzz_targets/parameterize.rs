//! Any text gets an error or a well-formed rewrite.
#![no_main]

use pg_parameterize_fuzz::{checks, dialect_for};

libfuzzer_sys::fuzz_target!(|sql: &str| checks::rewrite_is_well_formed(
    sql,
    dialect_for(sql.as_bytes())
));
