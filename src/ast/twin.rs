//! Checks the tree that the grammar builds from our lexer, when it takes the constants of a list
//! directly, against the one that it builds step by step from PostgreSQL's scanner.

use super::compare::same;
use super::raw::{Raw, Value};
use crate::ffi::{Arena, parse_with_lexer, parse_with_scanner};
use crate::{Dialect, Limits};

/// If the text parses from our lexer, the scanner leads to the same tree, locations included.
/// Returns whether it did parse from our lexer.
pub fn grammar_builds_the_scanners_tree(sql: &str, dialect: Dialect) -> bool {
    let limits = Limits::default();
    if limits.check_text(sql, dialect).and(super::hazards::check_signatures(sql, dialect)).is_err()
    {
        return false;
    }
    let arena = Arena::new().unwrap();
    let Some(fast) = parse_with_lexer(&arena, sql, dialect) else { return false };
    let slow = parse_with_scanner(&arena, sql, dialect).unwrap();
    // SAFETY: the parser has just built both trees in the arena, which outlives them.
    let (fast, slow) = unsafe { (Raw::new(fast), Raw::new(slow)) };
    assert!(same(fast, slow), "{sql:?}");
    assert_eq!(numbers(fast), numbers(slow), "{sql:?}");
    true
}

/// Every numeric field in the tree, and so every location.
fn numbers(root: Option<Raw<'_>>) -> Vec<i64> {
    let (mut pending, mut numbers) = (Vec::from_iter(root), Vec::new());
    while let Some(raw) = pending.pop() {
        for (_, value) in raw.fields() {
            if let Value::Number(number) = value {
                numbers.push(number);
            }
        }
        pending.extend(raw.children());
    }
    numbers
}
