//! No value survives, and splitting takes any text.
#![no_main]

use pg_parameterize_fuzz::checks;

libfuzzer_sys::fuzz_target!(|sql: &str| {
    checks::no_value_survives(sql);
    assert!(pg_parameterize::split(sql).all(|span| !sql[span].is_empty()));
});
