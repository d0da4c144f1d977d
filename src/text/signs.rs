//! Tells the sign of a number from a subtraction, by the tokens around it and with no tree.

use crate::lex::{Lexeme, Token, byte_at, is_operator_byte, is_space};

/// The keywords that an operand follows. A few of them are not reserved, but are not likely names
/// for a column.
#[rustfmt::skip]
const BEFORE_AN_OPERAND: [&str; 26] = [
    "all", "and", "asymmetric", "between", "by", "case", "default", "distinct", "else", "for",
    "from", "having", "limit", "not", "offset", "on", "or", "placing", "return", "returning",
    "select", "symmetric", "then", "to", "when", "where",
];

/// The last two tokens other than comments.
#[derive(Clone, Copy, Default)]
pub(super) struct Recent {
    pub last: Option<Token>,
    pub before_last: Option<Token>,
}

/// Whether this minus is the sign of a number.
pub(super) fn is_sign(text: &[u8], recent: Recent, minus: Token) -> bool {
    let spaces = text[minus.end..].iter().take_while(|&&byte| is_space(byte)).count();
    let number = minus.end + spaces;
    let digit = number + usize::from(byte_at(text, number) == b'.');
    // With a space after it, it may be the end of an operator such as `-|-`.
    let may_end_operator =
        spaces > 0 && is_operator_byte(byte_at(text, minus.start.wrapping_sub(1)));
    byte_at(text, digit).is_ascii_digit() && !may_end_operator && expects_operand(text, recent)
}

fn expects_operand(text: &[u8], recent: Recent) -> bool {
    let Some(last) = recent.last else { return false };
    let follows = |spelling| recent.before_last.is_some_and(|token| token.is(text, spelling));
    match last.kind {
        Lexeme::Symbol => !matches!(text[last.start], b')' | b']'),
        // After a dot, any keyword is the name of a column.
        Lexeme::Word if follows(".") => false,
        Lexeme::Word if last.is(text, "zone") => follows("time"),
        Lexeme::Word => last.is_any(text, &BEFORE_AN_OPERAND),
        _ => false,
    }
}
