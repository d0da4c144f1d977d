//! A family is the shapes that differ only in the lengths of lists, the number of rows, and which
//! values are NULL, negative or cast. It decides what is counted together, and never what a
//! statement is rewritten to, so a collision is harmless.

use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::Dialect;
use crate::lex::{Lexeme, Tokens};

/// Hashes the names and operators of a text and the comments that it keeps, and nothing that has to
/// do with its values.
pub(crate) fn family_hash(sql: &str, dialect: Dialect, drop_comments: bool) -> u64 {
    let text = sql.as_bytes();
    let mut hash = 0;
    let mut previous: &[u8] = &[];
    let mut is_type_name = false;
    for token in Tokens::new(text, dialect) {
        let spelling = &text[token.span()];
        let counts = match token.kind {
            Lexeme::Word | Lexeme::QuotedName if is_type_name => false,
            Lexeme::Word => {
                !["null", "true", "false", "default"].iter().any(|word| token.is(text, word))
            }
            Lexeme::QuotedName => true,
            Lexeme::Symbol => !matches!(spelling, b"," | b"(" | b")" | b"-" | b":"),
            Lexeme::Comment => !drop_comments || token.is_hint(text),
            Lexeme::Literal(_) | Lexeme::Param => false,
        };
        is_type_name = spelling == b":";
        // A call such as `now()` comes once in every row.
        if counts && spelling != previous {
            hash = xxh3_64_with_seed(spelling, hash);
            previous = spelling;
        }
    }
    hash
}
