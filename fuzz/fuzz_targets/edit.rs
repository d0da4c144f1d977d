//! Parse, edit, deparse and parse again. The second line is the expression to put in.
#![no_main]

use pg_parameterize_fuzz::checks;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (sql, replacement) = input.split_once('\n').unwrap_or((input, "a OR -b"));
    checks::edits_leave_a_writable_tree(
        sql,
        replacement,
        (input.len() as u64).wrapping_mul(0x9E37_79B9_7F4A_7C15),
    );
});
