//! Finds literals and comments 64 bytes at a time, with SSE2 on x86-64 and NEON on aarch64.
//!
//! Vector compares mark the bytes where one may begin, a running parity of `"` masks those inside
//! quoted names, and the scalar routines read each token from there. Text in which a token's start
//! depends on the token before it, such as `$$a$$1` or `1..2`, goes to the scalar lexer whole.

use wide::u8x16;

use super::{
    Class, Lexeme, Token, Tokens, byte_at, comment_end, is_word_byte, literal_at, quick,
    scalar_pieces,
};
use crate::Dialect;

const BLOCK: usize = 64;

/// Fills `out` with the literals and comments of `text`. Returns false, giving up, if a token is
/// broken.
pub(crate) fn pieces(text: &[u8], dialect: Dialect, out: &mut Vec<Token>) -> bool {
    out.clear();
    find_pieces(text, dialect, out).is_some() || scalar_pieces(text, dialect, out)
}

/// `None` means that the text needs the scalar lexer.
fn find_pieces(text: &[u8], dialect: Dialect, out: &mut Vec<Token>) -> Option<()> {
    // The start of the block.
    let mut base = 0;
    // The end of the last token that was read.
    let mut done = 0;
    // All ones if the block starts inside a quoted name, and otherwise zero.
    let mut in_name = 0_u64;
    'blocks: while base < text.len() {
        let Marks { mut starts, quotes } = classify(text, base);
        let in_names = prefix_parity(quotes) ^ in_name;
        // An opening quote is only marked after `&`, and must be seen although it counts as inside.
        starts &= !in_names | quotes;
        while starts != 0 {
            let at = base + starts.trailing_zeros() as usize;
            starts &= starts - 1;
            if let Some(end) = quick::integer_end(text, at)
                && byte_before(text, at) != b'.'
            {
                // No byte after its first is marked, in this block or the next.
                out.push(Token::new(Lexeme::Literal(Class::Number), at, Ok(end)));
                done = end;
                continue;
            }
            if let Some(end) = quick::plain_string_end(text, at)
                && !may_have_prefix(text, at)
            {
                out.push(Token::new(Lexeme::Literal(Class::String), at, Ok(end)));
                done = end;
            } else {
                match read_token(text, at, done, dialect, out) {
                    Found::Token(end) => done = end,
                    Found::Nothing => continue,
                    Found::NeedsScalarLexer => return None,
                }
            }
            let in_token = bits_between(at - base, (done - base).min(BLOCK));
            starts &= !in_token;
            // Quotes within the token would spoil the parity, so a new block starts after it.
            if done > base + BLOCK || quotes & in_token != 0 {
                base = done;
                in_name = 0;
                continue 'blocks;
            }
        }
        // The last bit is carried into every bit for the next block.
        in_name = 0_u64.wrapping_sub(in_names >> 63);
        base += BLOCK;
    }
    (in_name == 0).then_some(())
}

/// A mask of the bits `start..end`.
#[inline]
fn bits_between(start: usize, end: usize) -> u64 {
    (u64::MAX << start) & !u64::MAX.unbounded_shl(end as u32)
}

/// NUL at the start of the text.
#[inline]
fn byte_before(text: &[u8], at: usize) -> u8 {
    byte_at(text, at.wrapping_sub(1))
}

#[inline]
fn may_have_prefix(text: &[u8], quote: usize) -> bool {
    let before = byte_before(text, quote);
    is_word_byte(before) || before == b'&'
}

/// What a marked byte turns out to belong to.
enum Found<T> {
    Token(T),
    Nothing,
    /// The token is broken, or only the tokens before it can tell where it starts.
    NeedsScalarLexer,
}

/// Reads the token that the marked byte at `at` belongs to, and gives its end.
#[inline(never)]
fn read_token(
    text: &[u8],
    at: usize,
    done: usize,
    dialect: Dialect,
    out: &mut Vec<Token>,
) -> Found<usize> {
    let token = match token_around(text, at, done, dialect) {
        Found::Token(token) => token,
        Found::Nothing => return Found::Nothing,
        Found::NeedsScalarLexer => return Found::NeedsScalarLexer,
    };
    // A token that starts right after a word byte has no mark.
    let hides_next = is_word_byte(byte_at(text, token.end)) && is_word_byte(text[token.end - 1]);
    if token.is_broken || hides_next {
        return Found::NeedsScalarLexer;
    }
    if token.is_piece() {
        out.push(token);
    }
    Found::Token(token.end)
}

/// The mark of a comment is on its second byte, and that of a literal is after any prefix.
#[inline]
fn token_around(text: &[u8], at: usize, done: usize, dialect: Dialect) -> Found<Token> {
    // The bytes of earlier tokens do not count.
    let back = |distance: usize| if at >= done + distance { text[at - distance] } else { 0 };
    let literal_from = |start: usize| {
        let (class, end) = literal_at(text, start, dialect)?;
        Some(Token::new(Lexeme::Literal(class), start, end))
    };
    let token = match text[at] {
        b'"' => return Found::NeedsScalarLexer,
        b'-' | b'*' if at == done => None,
        b'-' | b'*' => {
            comment_end(text, at - 1).map(|end| Token::new(Lexeme::Comment, at - 1, end))
        }
        b'$' => Tokens::starting_at(text, at, dialect).next(),
        b'\'' => literal_from(match back(1) {
            b'b' | b'B' | b'e' | b'E' | b'x' | b'X' if !is_word_byte(back(2)) => at - 1,
            b'&' if matches!(back(2), b'u' | b'U') && !is_word_byte(back(3)) => at - 2,
            _ => at,
        }),
        // Any other mark is on a digit.
        _ if back(1) != b'.' => literal_from(at),
        _ if back(2) != b'.' => literal_from(at - 1),
        _ => return Found::NeedsScalarLexer,
    };
    token.map_or(Found::Nothing, Found::Token)
}

/// Bit `n` of the result is the parity of bits `0..=n`.
#[inline]
fn prefix_parity(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].into_iter().fold(bits, |parity, shift| parity ^ parity << shift)
}

/// One bit for each byte of a block.
struct Marks {
    /// Where a literal or comment may begin.
    starts: u64,
    /// The double quotes.
    quotes: u64,
}

#[inline]
fn classify(text: &[u8], base: usize) -> Marks {
    // The window is the block and the byte before it, with spaces for what is outside the text.
    let mut padded = [b' '; BLOCK + 1];
    let whole_window = base.checked_sub(1).and_then(|before| text[before..].first_chunk());
    let window = whole_window.unwrap_or_else(|| {
        let available = &text[base.saturating_sub(1)..text.len().min(base + BLOCK)];
        padded[usize::from(base == 0)..][..available.len()].copy_from_slice(available);
        &padded
    });
    let load = |at: usize| u8x16::new(window[at..].first_chunk().copied().unwrap_or_default());
    let is = |bytes: u8x16, byte: u8| bytes.cmp_eq(u8x16::splat(byte));
    let within = |bytes: u8x16, low: u8, high: u8| {
        bytes.max(u8x16::splat(low)).min(u8x16::splat(high)).cmp_eq(bytes)
    };
    let bits = |lanes: u8x16| u64::from(lanes.move_mask() as u16);

    let mut marks = Marks { starts: 0, quotes: 0 };
    for offset in [0, 16, 32, 48] {
        let before = load(offset);
        let here = load(offset + 1);
        let letter_before = within(before | u8x16::splat(0x20), b'a', b'z') | is(before, b'_');
        // A mask reads the top bit of each lane, so `before` itself stands for "not ASCII".
        let word_before = letter_before | within(before, b'0', b'9') | is(before, b'$') | before;
        let quote = is(here, b'"');
        let always = is(here, b'\'')
            | is(here, b'-') & is(before, b'-')
            | is(here, b'*') & is(before, b'/')
            | quote & is(before, b'&');
        let outside_words =
            (within(here, b'0', b'9') | is(here, b'$')) & (word_before ^ u8x16::splat(0xff));
        marks.starts |= bits(always | outside_words) << offset;
        marks.quotes |= bits(quote) << offset;
    }
    marks
}
