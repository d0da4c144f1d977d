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

fn find_pieces(text: &[u8], dialect: Dialect, out: &mut Vec<Token>) -> Option<()> {
    // `done` is the end of the last token read. `in_name` is all ones if `base` is inside a quoted
    // name.
    let (mut base, mut done, mut in_name) = (0, 0, 0_u64);
    'blocks: while base < text.len() {
        let (mut starts, quotes) = classify(text, base);
        let in_names = prefix_parity(quotes) ^ in_name;
        // An opening quote is only marked after `&`, and must be seen although it counts as inside.
        starts &= !in_names | quotes;
        while starts != 0 {
            let at = base + starts.trailing_zeros() as usize;
            starts &= starts - 1;
            if let Some(end) =
                quick::integer_end(text, at).filter(|_| byte_at(text, at.wrapping_sub(1)) != b'.')
            {
                // No byte after its first is marked, in this block or the next.
                out.push(Token::new(Lexeme::Literal(Class::Number), at, Ok(end)));
                done = end;
                continue;
            }
            if let Some(end) =
                quick::plain_string_end(text, at).filter(|_| !may_have_prefix(text, at))
            {
                out.push(Token::new(Lexeme::Literal(Class::String), at, Ok(end)));
                done = end;
            } else {
                let Some(end) = read_token(text, at, done, dialect, out)? else { continue };
                done = end;
            }
            let within = !(u64::MAX.unbounded_shl((done - base).min(BLOCK) as u32))
                & u64::MAX << (at - base);
            starts &= !within;
            // Quotes within the token would spoil the parity.
            if done > base + BLOCK || quotes & within != 0 {
                (base, in_name) = (done, 0);
                continue 'blocks;
            }
        }
        in_name = 0_u64.wrapping_sub(in_names >> 63);
        base += BLOCK;
    }
    (in_name == 0).then_some(())
}

#[inline]
fn may_have_prefix(text: &[u8], quote: usize) -> bool {
    let before = byte_at(text, quote.wrapping_sub(1));
    is_word_byte(before) || before == b'&'
}

/// Reads the token, if any, that the marked byte at `at` belongs to, and returns its end. The outer
/// `None` asks for the scalar lexer.
#[inline(never)]
fn read_token(
    text: &[u8],
    at: usize,
    done: usize,
    dialect: Dialect,
    out: &mut Vec<Token>,
) -> Option<Option<usize>> {
    let Some(token) = token_around(text, at, done, dialect)? else { return Some(None) };
    if token.is_broken
        || is_word_byte(byte_at(text, token.end)) && is_word_byte(text[token.end - 1])
    {
        return None;
    }
    if token.is_piece() {
        out.push(token);
    }
    Some(Some(token.end))
}

#[inline]
fn token_around(text: &[u8], at: usize, done: usize, dialect: Dialect) -> Option<Option<Token>> {
    let back = |distance: usize| if at >= done + distance { text[at - distance] } else { 0 };
    let start = match text[at] {
        b'"' => return None,
        b'-' | b'*' if at == done => return Some(None),
        b'-' | b'*' => {
            return Some(
                comment_end(text, at - 1).map(|end| Token::new(Lexeme::Comment, at - 1, end)),
            );
        }
        b'$' => return Some(Tokens::starting_at(text, at, dialect).next()),
        b'\'' => match back(1) {
            b'b' | b'B' | b'e' | b'E' | b'x' | b'X' if !is_word_byte(back(2)) => at - 1,
            b'&' if back(2) | 0x20 == b'u' && !is_word_byte(back(3)) => at - 2,
            _ => at,
        },
        _ if back(1) != b'.' => at,
        _ if back(2) != b'.' => at - 1,
        _ => return None,
    };
    literal_at(text, start, dialect)
        .map(|(class, end)| Some(Token::new(Lexeme::Literal(class), start, end)))
}

/// Bit `n` of the result is the parity of bits `0..=n`.
#[inline]
fn prefix_parity(bits: u64) -> u64 {
    [1, 2, 4, 8, 16, 32].into_iter().fold(bits, |parity, shift| parity ^ parity << shift)
}

/// Masks of the possible token starts, and of the double quotes, in the block at `base`.
#[inline]
fn classify(text: &[u8], base: usize) -> (u64, u64) {
    // The window is the block and the byte before it.
    let mut padded = [b' '; BLOCK + 1];
    let window =
        base.checked_sub(1).and_then(|before| text[before..].first_chunk()).unwrap_or_else(|| {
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

    let (mut starts, mut quotes) = (0, 0);
    for offset in [0, 16, 32, 48] {
        let (before, here) = (load(offset), load(offset + 1));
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
        starts |= bits(always | outside_words) << offset;
        quotes |= bits(quote) << offset;
    }
    (starts, quotes)
}
