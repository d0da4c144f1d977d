//! The commonest literals, read a word at a time: a short integer, and a string with nothing to
//! decode. Anything else is left to `literal_at` and `decode`, which are the slow twins of these.

use super::{byte_at, is_word_byte};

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

/// The end of an integer of up to eight digits that starts at `at`, with no leading zero and
/// nothing joined to it.
#[inline(always)]
pub(crate) fn integer_end(text: &[u8], at: usize) -> Option<usize> {
    let digits = word_at(text, at) ^ repeated(b'0');
    // A carry only spoils the bytes after the first that is not a digit.
    let non_digits = (digits.wrapping_add(repeated(0x80 - 10)) | digits) & HIGH_BITS;
    let length = first_flagged(non_digits);
    let next = byte_at(text, at + length);
    let first_digit = digits as u8;
    let is_canonical = length == 1 || (length > 1 && first_digit != 0);
    (is_canonical && next != b'.' && !is_word_byte(next)).then_some(at + length)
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
    (is_closed && super::literal::continuation(text, stop + 1).is_none()).then_some(stop + 1)
}
