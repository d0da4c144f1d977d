//! PL/pgSQL, with the input as whole statements and as the body of a DO block in each kind of string.
#![no_main]

#[path = "../../tests/support/plpgsql_checks.rs"]
mod checks;

use pg_parameterize_fuzz::dialect_for;

libfuzzer_sys::fuzz_target!(|input: &str| {
    let body = input.split("$$").nth(1).unwrap_or(input);
    let quoted = body.replace('\'', "''");
    for sql in [input.to_owned(), format!("DO E'{quoted}'"), format!("DO U&'{quoted}'")] {
        checks::plpgsql_is_consistent(&sql, dialect_for(input.as_bytes()));
    }
});
