//! Parse, find spans, edit, deparse and parse again. The second line is the text to put in.
#![no_main]

use pg_parameterize_fuzz::{checks, toolkit};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (sql, replacement) = input.split_once('\n').unwrap_or((input, "a OR -b"));
    let seed = input
        .bytes()
        .fold(1_u64, |seed, byte| (seed ^ u64::from(byte)).wrapping_mul(0x9E37_79B9_7F4A_7C15));
    checks::edits_leave_a_writable_tree(sql, replacement, seed);
    toolkit::any_edit_is_whole_or_nothing(sql, replacement, seed);
    toolkit::spans_nest(sql);
});
