//! The commonest literals, read a word at a time: a plain number or boolean, and a string with
//! nothing to decode. Anything else is left to `literal_at` and `decode`, which are the slow twins
//! of these.

use super::{byte_at, is_space, is_word_byte, oid};

/// A word with this value in each of its bytes.
const fn repeated(byte: u8) -> u64 {
    u64::from_le_bytes([byte; 8])
}

const HIGH_BITS: u64 = repeated(0x80);

/// The eight bytes from `at`, with zeros past the end of the text.
#[inline(always)]
fn word_at(text: &[u8], at: usize) -> u64 {
    if let Some(&word) = text.get(at..).and_then(<[u8]>::first_chunk) {
        return u64::from_le_bytes(word);
    }
    if let Some(&last) = text.last_chunk() {
        let bytes_past_end = (at + 8 - text.len()).min(8) as u32;
        return u64::from_le_bytes(last).unbounded_shr(8 * bytes_past_end);
    }
    (0..8).fold(0, |word, index| word | u64::from(byte_at(text, at + index)) << (8 * index))
}

/// Sets the high bit of the first byte that is equal to `byte`, and of none before it.
#[inline(always)]
fn flag_equal(word: u64, byte: u8) -> u64 {
    let differences = word ^ repeated(byte);
    differences.wrapping_sub(repeated(1)) & !differences & HIGH_BITS
}

/// The index of the first byte whose high bit is set, or 8.
#[inline(always)]
fn first_flagged(flags: u64) -> usize {
    (flags.trailing_zeros() / 8) as usize
}

/// How many bytes at the start of the word are digits.
#[inline(always)]
fn leading_digits(word: u64) -> usize {
    let digits = word ^ repeated(b'0');
    // A carry only spoils the bytes after the first that is not a digit.
    first_flagged((digits.wrapping_add(repeated(0x80 - 10)) | digits) & HIGH_BITS)
}

/// How many digits the word starts with, if it has any and no leading zero.
#[inline(always)]
fn canonical_digits(word: u64) -> Option<usize> {
    let length = leading_digits(word);
    // The length is as good as random, so this is one comparison and not a branch on it.
    let most = if word as u8 == b'0' { 1 } else { 8 };
    (length.wrapping_sub(1) < most).then_some(length)
}

#[inline(always)]
fn ends_a_number(byte: u8) -> bool {
    // The first test passes a comma or a parenthesis without a lookup.
    matches!(byte, b'%'..=b'-') || (byte != b'.' && !is_word_byte(byte))
}

/// The end of an integer of up to eight digits that starts at `at`, with no leading zero and
/// nothing joined to it.
#[inline(always)]
pub(crate) fn integer_end(text: &[u8], at: usize) -> Option<usize> {
    let end = at + canonical_digits(word_at(text, at))?;
    ends_a_number(byte_at(text, end)).then_some(end)
}

#[inline(always)]
fn digits_end(text: &[u8], mut at: usize) -> usize {
    loop {
        let digits = leading_digits(word_at(text, at));
        at += digits;
        if digits < 8 {
            return at;
        }
    }
}

/// The end and type of a number that starts at `at` and is a plain decimal fraction, or an integer
/// of up to 18 digits whose type does not depend on its sign.
#[inline(never)]
pub(crate) fn long_number(text: &[u8], at: usize) -> Option<(usize, u32)> {
    /// An int4 if it is negative, and otherwise an int8.
    const BORDER: &[u8] = b"2147483648";
    let mut end = digits_end(text, at);
    let whole_part = text.get(at..end)?;
    let oid = match whole_part.len() {
        0 => return None,
        _ if byte_at(text, end) == b'.' => {
            end = digits_end(text, end + 1);
            oid::NUMERIC
        }
        _ if whole_part[0] == b'0' || whole_part == BORDER => return None,
        1..=9 => oid::INT4,
        10 if whole_part < BORDER => oid::INT4,
        10..=18 => oid::INT8,
        _ => return None,
    };
    ends_a_number(byte_at(text, end)).then_some((end, oid))
}

/// The end of `true` or `false` in lower case, if it starts at `at`.
#[inline(always)]
pub(crate) fn boolean_end(text: &[u8], at: usize) -> Option<usize> {
    let end = match text.get(at..)? {
        [b't', b'r', b'u', b'e', ..] => at + 4,
        [b'f', b'a', b'l', b's', b'e', ..] => at + 5,
        _ => return None,
    };
    (!is_word_byte(byte_at(text, end))).then_some(end)
}

/// The end of a string in plain quotes that starts at `at`, holds no quote, backslash or NUL, and
/// is not continued.
#[inline(always)]
pub(crate) fn plain_string_end(text: &[u8], at: usize) -> Option<usize> {
    if byte_at(text, at) != b'\'' {
        return None;
    }
    let mut stop = at + 1;
    loop {
        let word = word_at(text, stop);
        let stops = flag_equal(word, 0) | flag_equal(word, b'\'') | flag_equal(word, b'\\');
        stop += first_flagged(stops);
        if stops != 0 {
            break;
        }
    }
    let is_closed = byte_at(text, stop) == b'\'' && byte_at(text, stop + 1) != b'\'';
    (is_closed && !is_continued(text, stop + 1)).then_some(stop + 1)
}

/// Whether the string that ends at `end` goes on after a line break.
#[inline(always)]
fn is_continued(text: &[u8], end: usize) -> bool {
    // Only white space and line comments can come between, which the next two bytes mostly rule out.
    let next = byte_at(text, end + usize::from(byte_at(text, end) == b' '));
    (is_space(next) || next == b'-') && super::literal::continuation(text, end).is_some()
}

/// The value of the `length` digits from `at`. There must be between one and eight.
#[inline(always)]
pub(crate) fn integer_value(text: &[u8], at: usize, length: usize) -> u32 {
    // The shift gives the number leading zeros. Each step then joins neighbouring groups of digits.
    let digits = (word_at(text, at) & repeated(0x0f)) << (64 - 8 * length);
    let pairs = (digits.wrapping_mul(10 << 8 | 1) >> 8) & 0x00ff_00ff_00ff_00ff;
    let fours = (pairs.wrapping_mul(100 << 16 | 1) >> 16) & 0x0000_ffff_0000_ffff;
    (fours.wrapping_mul(10_000 << 32 | 1) >> 32) as u32
}
