//! Our own reading of SQL text, with the token boundaries of PostgreSQL's scanner and no
//! allocation.
//!
//! `tokens` is the scalar lexer, which takes any bytes. `simd` finds the same literals and comments
//! faster.

mod decode;
mod literal;
mod operator;
pub(crate) mod quick;
mod simd;
mod tokens;
pub(crate) mod window;

pub(crate) use decode::{Decoded, decode, oid};
#[cfg(feature = "plpgsql")]
pub(crate) use literal::continuation;
pub(crate) use literal::{comment_end, line_end, literal_at};
pub(crate) use operator::operator_length;
pub(crate) use simd::pieces;
pub(crate) use tokens::{Lexeme, Token, Tokens, scalar_pieces};

/// The kinds of literal. A number's type depends on its value and a string's on the server, so
/// neither is a class.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub(crate) enum Class {
    Number,
    String,
    Bits,
    /// `true` and `false` are keywords: the lexers see them as words.
    Bool,
}

// The bits of `BYTE_CLASSES`.
const SPACE: u8 = 1;
const WORD_START: u8 = 2;
const WORD: u8 = 4;
const OPERATOR: u8 = 8;

static BYTE_CLASSES: [u8; 256] = {
    let mut classes = [0; 256];
    let mut byte = 0;
    while byte < 256 {
        classes[byte] = match byte as u8 {
            b' ' | b'\t'..=b'\r' => SPACE,
            b'a'..=b'z' | b'A'..=b'Z' | b'_' | 0x80.. => WORD_START | WORD,
            b'0'..=b'9' | b'$' => WORD,
            b'~' | b'!' | b'@' | b'#' | b'^' | b'&' | b'|' | b'`' | b'?' => OPERATOR,
            b'+' | b'-' | b'*' | b'/' | b'%' | b'<' | b'>' | b'=' => OPERATOR,
            _ => 0,
        };
        byte += 1;
    }
    classes
};

#[inline]
pub(crate) fn is_space(byte: u8) -> bool {
    BYTE_CLASSES[usize::from(byte)] & SPACE != 0
}

#[inline]
pub(crate) fn is_word_start(byte: u8) -> bool {
    BYTE_CLASSES[usize::from(byte)] & WORD_START != 0
}

/// Whether the byte can continue a name.
#[inline]
pub(crate) fn is_word_byte(byte: u8) -> bool {
    BYTE_CLASSES[usize::from(byte)] & WORD != 0
}

#[inline]
pub(crate) fn is_operator_byte(byte: u8) -> bool {
    BYTE_CLASSES[usize::from(byte)] & OPERATOR != 0
}

/// The byte at `at`, or NUL outside the text.
#[inline]
pub(crate) fn byte_at(text: &[u8], at: usize) -> u8 {
    text.get(at).copied().unwrap_or(0)
}

/// The offset of the first byte from `at` on that `keep` refuses, or the length of the text.
#[inline]
fn skip_while(text: &[u8], mut at: usize, keep: impl Fn(u8) -> bool) -> usize {
    while at < text.len() && keep(text[at]) {
        at += 1;
    }
    at
}
