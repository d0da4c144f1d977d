//! A cheap guess at the shape of a statement, made without the lexer.
//!
//! A sketch hashes the text before the first literal, and counts the bytes after that which are not
//! digits, points or in quotes. Statements of one shape nearly always have the same sketch, and
//! those of different shapes seldom do. Being wrong either way only costs time.

use wide::u8x16;

use crate::lex::{byte_at, comment_end, is_word_byte};

const BLOCK: usize = 32;
type Block = [u8; BLOCK];

/// Odd numbers with well-mixed bits, from the digits of pi.
const SEEDS: [u64; 4] =
    [0x243f_6a88_85a3_08d3, 0x1319_8a2e_0370_7345, 0xa409_3822_299f_31d1, 0x082e_fa98_ec4e_6c89];

#[inline]
pub(super) fn sketch(text: &[u8], drop_comments: bool) -> u32 {
    if let [b'/' | b'-', ..] | [.., b'/'] | [.., b'/', b';'] = text {
        return sketch_with_comments(text, drop_comments);
    }
    sketch_body(text)
}

/// Frameworks put a comment before or after a statement. It is left out if it will be dropped, and
/// is otherwise hashed whole, since it often differs from another only in quotes or digits.
#[cold]
fn sketch_with_comments(text: &[u8], drop_comments: bool) -> u32 {
    let (leading, rest) = match comment_end(text, 0) {
        Some(Ok(end)) => text.split_at(end),
        _ => text.split_at(0),
    };
    let (body, trailing) = rest.split_at(trailing_comment_start(rest).unwrap_or(rest.len()));
    if drop_comments {
        return sketch_body(body);
    }
    let hash = xxhash_rust::xxh3::xxh3_64;
    sketch_body(body) ^ (hash(leading) >> 32) as u32 ^ hash(trailing) as u32
}

fn trailing_comment_start(text: &[u8]) -> Option<usize> {
    let open = text.strip_suffix(b";").unwrap_or(text).strip_suffix(b"*/")?;
    let star = memchr::memrchr(b'*', open)?;
    star.checked_sub(1).filter(|&slash| open[slash] == b'/')
}

#[inline]
fn sketch_body(text: &[u8]) -> u32 {
    let length = text.len();
    let mut padded = [0; BLOCK];
    let text = if length < BLOCK {
        padded[..length].copy_from_slice(text);
        &padded
    } else {
        text
    };
    let (hash, first_literal) = hash_start(text);
    // A string that is never closed takes in the padding.
    let fixed_bytes = length.saturating_sub(count_value_bytes(text, first_literal));
    multiply(hash ^ SEEDS[0], fixed_bytes as u64 ^ SEEDS[1]) as u32
}

/// Returns the hash of the text before the first literal, and where that literal starts.
#[inline(always)]
fn hash_start(text: &[u8]) -> (u64, usize) {
    let mut hash = 0;
    let mut at = 0;
    let end = loop {
        let (block, overlap) = block_at(text, at);
        // The range takes in both kinds of quote that start a string.
        let mut marks = mask(block, |bytes| within(bytes, b'0', b'9') | within(bytes, b'$', b'\''));
        marks >>= overlap;
        if let Some(start) = first_literal(text, at, marks) {
            break start;
        }
        at += BLOCK;
        if at >= text.len() {
            break text.len();
        }
        hash = mix(hash, block, &[0xff; BLOCK]);
    };
    // The last block ends at the literal. Near the start of the text it has to be cut short.
    const KEPT_THEN_CUT: [[u8; BLOCK]; 2] = [[0xff; BLOCK], [0; BLOCK]];
    let (kept, _) = block_at(KEPT_THEN_CUT.as_flattened(), BLOCK.saturating_sub(end));
    let (last, _) = block_at(text, end.saturating_sub(BLOCK));
    (mix(hash, last, kept), end)
}

/// The first of the marked bytes from `at` on that is not part of a name.
#[inline(always)]
fn first_literal(text: &[u8], at: usize, mut marks: u32) -> Option<usize> {
    while marks != 0 {
        let mark = at + marks.trailing_zeros() as usize;
        if !is_word_byte(byte_at(text, mark.wrapping_sub(1))) || byte_at(text, mark) == b'\'' {
            return Some(mark);
        }
        marks &= marks - 1;
    }
    None
}

/// Counts the bytes from `at` on that are digits, points, slashes or in single quotes.
#[inline(always)]
fn count_value_bytes(text: &[u8], mut at: usize) -> usize {
    let mut count = 0;
    // All ones if the block starts inside a string, and otherwise zero.
    let mut in_string = 0_u32;
    while at < text.len() {
        let (block, overlap) = block_at(text, at);
        let mut values = mask(block, |bytes| within(bytes, b'.', b'9')) >> overlap;
        let quotes = mask(block, |bytes| bytes.cmp_eq(u8x16::splat(b'\''))) >> overlap;
        let in_strings = prefix_parity(quotes) ^ in_string;
        values |= (in_strings | quotes) & (u32::MAX >> overlap);
        count += values.count_ones() as usize;
        in_string = 0_u32.wrapping_sub(in_strings >> 31);
        at += BLOCK;
    }
    count
}

/// The block that starts at `at`, or else the last block of the text, with the number of its bytes
/// that come before `at`. The text must be at least a block long.
#[inline(always)]
fn block_at(text: &[u8], at: usize) -> (&Block, usize) {
    let start = at.min(text.len().saturating_sub(BLOCK));
    (text[start..].first_chunk().unwrap_or(&[0; BLOCK]), at - start)
}

/// One bit for each byte of the block, which is set if the byte passes the test.
#[inline(always)]
fn mask(block: &Block, test: impl Fn(u8x16) -> u8x16) -> u32 {
    let (halves, _) = block.as_chunks();
    let bits = |half: [u8; 16]| u32::from(test(u8x16::new(half)).move_mask() as u16);
    bits(halves[0]) | bits(halves[1]) << 16
}

#[inline(always)]
fn within(bytes: u8x16, low: u8, high: u8) -> u8x16 {
    let above_low = bytes - u8x16::splat(low);
    above_low.min(u8x16::splat(high - low)).cmp_eq(above_low)
}

/// Bit `n` of the result is the parity of bits `0..=n`.
#[inline(always)]
fn prefix_parity(bits: u32) -> u32 {
    [1, 2, 4, 8, 16].into_iter().fold(bits, |parity, shift| parity ^ parity << shift)
}

/// Adds to the hash those bytes of the block that are set in `kept`.
#[inline(always)]
fn mix(hash: u64, block: &Block, kept: &Block) -> u64 {
    let word = |index: usize| {
        let read = |bytes: &Block| u64::from_le_bytes(bytes.as_chunks().0[index]);
        (read(block) & read(kept)) ^ SEEDS[index]
    };
    hash.rotate_left(23) ^ multiply(word(0), word(1)) ^ multiply(word(2), word(3))
}

#[inline(always)]
fn multiply(left: u64, right: u64) -> u64 {
    let product = u128::from(left) * u128::from(right);
    (product >> 64) as u64 ^ product as u64
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    fn count_sketches(texts: impl IntoIterator<Item = String>, drop_comments: bool) -> usize {
        let sketches = texts.into_iter().map(|text| sketch(text.as_bytes(), drop_comments));
        sketches.collect::<HashSet<_>>().len()
    }

    #[test]
    fn values_do_not_change_the_sketch_wherever_they_fall_in_a_block() {
        for offset in 0..100 {
            let texts = (0..70).map(|n: usize| {
                let string = "x".repeat(n) + &"''".repeat(n % 3);
                let number = ["7", "1234567", "0.25"][n % 3];
                format!("SELECT {:offset$}t0.a, {number}, '{string}', {n}", "")
            });
            assert_eq!(count_sketches(texts, false), 1, "at offset {offset}");
        }
    }

    #[test]
    fn names_and_lengths_of_lists_change_the_sketch() {
        for offset in 0..100 {
            let tables = (100..200).map(|n| format!("TABLE t{n}{:offset$} LIMIT 1", ""));
            assert_eq!(count_sketches(tables, false), 100, "at offset {offset}");
        }
        let lists = (0..100).map(|n| format!("SELECT a IN (1{})", ", 2".repeat(n)));
        assert_eq!(count_sketches(lists, false), 100);
    }

    #[test]
    fn an_outer_comment_counts_unless_it_is_dropped() {
        for form in ["/* id='@' */ SELECT 1", "SELECT 1 /* id=@ */", "SELECT 1 /*@*/;", "--@\nEND"]
        {
            let texts = || (0..100).map(|n| form.replace('@', &format!("{:x}", n * 99)));
            assert_eq!((count_sketches(texts(), false), count_sketches(texts(), true)), (100, 1));
        }
    }
}
