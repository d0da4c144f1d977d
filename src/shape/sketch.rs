//! A cheap guess at the shape of a statement, made without the lexer.
//!
//! A sketch hashes the text before the first literal, and counts the bytes after that which are not
//! digits, points or in quotes. Statements of one shape nearly always have the same sketch, and
//! those of different shapes seldom do. Being wrong either way only costs time.

use wide::u8x16;

use crate::lex::comment_end;
use crate::lex::window::within;

const BLOCK: usize = 32;
type Block = [u8; BLOCK];
/// A block and the byte before it.
type Window = [u8; BLOCK + 1];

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
    match text.last_chunk() {
        Some(last_window) => sketch_windows(text, last_window),
        None => sketch_short(text),
    }
}

#[inline(never)]
fn sketch_short(text: &[u8]) -> u32 {
    // The padding looks like a value, so it is not counted.
    let mut window = [b'.'; BLOCK + 1];
    window[..text.len()].copy_from_slice(text);
    sketch_windows(&window, &window)
}

#[inline(always)]
fn sketch_windows(text: &[u8], last_window: &Window) -> u32 {
    let (hash, first_literal) = hash_start(text, last_window);
    let (_, last_block) = blocks(last_window);
    let fixed_bytes = text.len() - count_value_bytes(&text[first_literal..], last_block);
    multiply(hash ^ SEEDS[0], fixed_bytes as u64 ^ SEEDS[1]) as u32
}

/// Returns the hash of the text before the first literal, and where that literal starts. The text
/// must be at least a window long.
#[inline(always)]
fn hash_start(text: &[u8], last_window: &Window) -> (u64, usize) {
    let mut sums = Sums::default();
    // No statement starts with a literal, so the first byte can be the one before the first block.
    let mut at = 1;
    let end = loop {
        let Some(window) = text[at - 1..].first_chunk() else {
            let overlap = BLOCK - (text.len() - at);
            let starts = literal_starts(last_window).unbounded_shr(overlap as u32);
            break text.len().min(at + starts.trailing_zeros() as usize);
        };
        let starts = literal_starts(window);
        if starts != 0 {
            break at + starts.trailing_zeros() as usize;
        }
        sums.add(halves(blocks(window).0));
        at += BLOCK;
    };
    // The last block ends at the literal, unless that is so near the start that it is cut short.
    if let Some(block) = text[..end].last_chunk() {
        sums.add(halves(block));
    } else if let Some(block) = text.first_chunk() {
        sums.add(first_bytes(block, end));
    }
    (sums.hash(), end)
}

/// The block with zeros for all but its first bytes.
#[inline(always)]
fn first_bytes(block: &Block, count: usize) -> [u8x16; 2] {
    let kept = u8x16::splat(count as u8);
    let cut = |bytes: u8x16, first_index: u8| {
        let indices = u8x16::new(std::array::from_fn(|lane| first_index + lane as u8));
        let is_cut = indices.max(kept).cmp_eq(indices);
        bytes & (is_cut ^ u8x16::splat(0xff))
    };
    let [low, high] = halves(block);
    [cut(low, 0), cut(high, 16)]
}

/// Fletcher's checksum in each of 16 lanes.
#[derive(Default)]
struct Sums {
    of_bytes: u8x16,
    of_sums: u8x16,
}

impl Sums {
    #[inline(always)]
    fn add(&mut self, halves: [u8x16; 2]) {
        for half in halves {
            self.of_bytes += half;
            self.of_sums += self.of_bytes;
        }
    }

    #[inline(always)]
    fn hash(&self) -> u64 {
        let fold = |sums: u8x16, seeds: [u64; 2]| {
            let both = u128::from_le_bytes(sums.to_array());
            multiply(both as u64 ^ seeds[0], (both >> 64) as u64 ^ seeds[1])
        };
        fold(self.of_bytes, [SEEDS[0], SEEDS[1]]) ^ fold(self.of_sums, [SEEDS[2], SEEDS[3]])
    }
}

/// A bit for each byte of the window's block at which a literal seems to start.
#[inline(always)]
fn literal_starts(window: &Window) -> u32 {
    let bits = |before: u8x16, here: u8x16| {
        let is_letter = within(before, b'A', 0xff) ^ before.cmp_eq(u8x16::splat(b'['));
        let in_name = is_letter | within(before, b'0', b'9');
        let number = within(here, b'0', b'9') & (in_name ^ u8x16::splat(0xff));
        // This range takes in both the dollar sign and the quote.
        let string = within(here, b'$', b'\'');
        u32::from((number | string).move_mask() as u16)
    };
    let (before, here) = blocks(window);
    let (before, here) = (halves(before), halves(here));
    bits(before[0], here[0]) | bits(before[1], here[1]) << 16
}

/// The window without its last byte, and without its first.
#[inline(always)]
fn blocks(window: &Window) -> (&Block, &Block) {
    let [without_last @ .., _] = window;
    let [_, without_first @ ..] = window;
    (without_last, without_first)
}

/// Counts the bytes that are digits, points, slashes or in single quotes. `rest` is the end of a
/// text, and `last_block` is that text's.
#[inline(always)]
fn count_value_bytes(rest: &[u8], last_block: &Block) -> usize {
    // All ones if the block starts inside a string, and otherwise zero.
    let mut in_string = 0_u32;
    let mut value_bits = |block: &Block, overlap: u32| {
        let digits = mask(block, |bytes| within(bytes, b'.', b'9'));
        let quotes = mask(block, |bytes| bytes.cmp_eq(u8x16::splat(b'\'')));
        let unread = u32::MAX.unbounded_shl(overlap);
        let in_strings = prefix_parity(quotes & unread) ^ in_string;
        in_string = 0_u32.wrapping_sub(in_strings >> 31);
        u64::from((digits | quotes | in_strings) & unread)
    };
    // Counting bits is slow on the baseline x86-64, so two blocks are counted at once.
    let mut count = 0;
    let (blocks, remainder) = rest.as_chunks();
    let (pairs, odd_block) = blocks.as_chunks();
    for [first, second] in pairs {
        count += (value_bits(first, 0) << 32 | value_bits(second, 0)).count_ones();
    }
    let mut bits = odd_block.first().map_or(0, |block| value_bits(block, 0) << 32);
    bits |= value_bits(last_block, (BLOCK - remainder.len()) as u32);
    (count + bits.count_ones()) as usize
}

#[inline(always)]
fn halves(block: &Block) -> [u8x16; 2] {
    let (halves, _) = block.as_chunks();
    [u8x16::new(halves[0]), u8x16::new(halves[1])]
}

/// One bit for each byte of the block, which is set if the byte passes the test.
#[inline(always)]
fn mask(block: &Block, test: impl Fn(u8x16) -> u8x16) -> u32 {
    let bits = |half| u32::from(test(half).move_mask() as u16);
    let [low, high] = halves(block);
    bits(low) | bits(high) << 16
}

/// Bit `n` of the result is the parity of bits `0..=n`.
#[inline(always)]
fn prefix_parity(bits: u32) -> u32 {
    [1, 2, 4, 8, 16].into_iter().fold(bits, |parity, shift| parity ^ parity << shift)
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
