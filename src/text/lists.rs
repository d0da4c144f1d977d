//! Recognizes the lists of constants that `normalize` can squash.

use crate::lex::{Lexeme, Token, Tokens};

/// The words that can continue a type's name, as in `timestamp with time zone`.
const TYPE_WORDS: [&str; 6] = ["precision", "varying", "with", "without", "time", "zone"];

/// Whether `bracket` opens an IN list or an array.
pub(super) fn opens_list(text: &[u8], before: Token, bracket: Token) -> bool {
    match text[bracket.start] {
        b'(' => before.is(text, "in"),
        b'[' => before.is(text, "array"),
        _ => false,
    }
}

/// The offset of the closing bracket, if `tokens` go on with two or more constants, perhaps signed
/// or cast.
pub(super) fn list_end(text: &[u8], tokens: Tokens<'_>) -> Option<usize> {
    let mut tokens = tokens.without_comments();
    let mut count = 0;
    loop {
        let value = tokens.find(|token| !token.is(text, "-"))?;
        if !is_constant(text, value) {
            return None;
        }
        count += 1;
        let mut next = tokens.next()?;
        while next.is(text, ":") {
            next = token_after_cast(text, &mut tokens)?;
        }
        if !next.is(text, ",") {
            let is_closed = next.is(text, ")") || next.is(text, "]");
            return (count > 1 && is_closed).then_some(next.start);
        }
    }
}

fn is_constant(text: &[u8], token: Token) -> bool {
    matches!(token.kind, Lexeme::Literal(_) | Lexeme::Param)
        || token.is_any(text, &["null", "true", "false"])
}

/// Passes the rest of `::type`, given the tokens after its first colon.
fn token_after_cast(text: &[u8], tokens: &mut impl Iterator<Item = Token>) -> Option<Token> {
    if !tokens.next()?.is(text, ":") {
        return None;
    }
    loop {
        if !matches!(tokens.next()?.kind, Lexeme::Word | Lexeme::QuotedName) {
            return None;
        }
        let after = tokens.find(|word| !word.is_any(text, &TYPE_WORDS))?;
        if !after.is(text, ".") {
            return Some(after);
        }
    }
}
