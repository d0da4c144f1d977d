//! Formatting keeps the tree and the comments and is then stable, and truncation fits.
#![no_main]

use pg_parameterize_fuzz::toolkit;

libfuzzer_sys::fuzz_target!(|sql: &str| {
    toolkit::formats_faithfully(sql, sql.len() % 97);
    toolkit::truncation_fits(sql, sql.len() * 7 % 101);
});
