//! The SIMD lexer against the scalar one.
#![no_main]

use pg_parameterize::twins;
use pg_parameterize_fuzz::dialect_for;

libfuzzer_sys::fuzz_target!(|text: &[u8]| twins::simd_agrees_with_scalar(
    text,
    dialect_for(text),
    0..64
));
