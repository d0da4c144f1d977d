//! Our lexer against PostgreSQL's scanner.
#![no_main]

use pg_parameterize::twins;
use pg_parameterize_fuzz::dialect_for;

libfuzzer_sys::fuzz_target!(|sql: &str| {
    twins::lexer_agrees_with_scanner(sql, dialect_for(sql.as_bytes()));
    twins::grammar_gets_the_scanners_tokens(sql, dialect_for(sql.as_bytes()));
    twins::grammar_builds_the_scanners_tree(sql, dialect_for(sql.as_bytes()));
    twins::quick_site_agrees_with_full(sql, dialect_for(sql.as_bytes()));
    twins::quick_reading_agrees_with_full(sql, dialect_for(sql.as_bytes()));
});
