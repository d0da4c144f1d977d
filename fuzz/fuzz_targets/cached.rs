//! Cached against uncached. Each line after the first takes the place of each literal and comment
//! of the first.
#![no_main]

use pg_parameterize::{TokenKind, scan};
use pg_parameterize_fuzz::{checks, dialect_for};

libfuzzer_sys::fuzz_target!(|input: &str| {
    let (sql, others) = input.split_once('\n').unwrap_or((input, "0"));
    let mut statements = vec![sql.to_owned()];
    let kinds = [TokenKind::String, TokenKind::BitString, TokenKind::Number, TokenKind::Comment];
    for token in
        scan(sql).unwrap_or_default().iter().filter(|token| kinds.contains(&token.kind())).take(2)
    {
        let (before, after) = (&sql[..token.span().start], &sql[token.span().end..]);
        statements.extend(others.lines().take(2).map(|other| format!("{before}{other}{after}")));
    }
    let statements = Vec::from_iter(statements.iter().map(String::as_str));
    checks::cached_agrees_with_uncached(&statements, dialect_for(input.as_bytes()));
    checks::dropping_comments_changes_nothing_else(&statements);
});
