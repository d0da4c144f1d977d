//! The commonest literals, read a word at a time: a short integer, and a string with nothing to
//! decode. Anything else is left to `literal_at` and `decode`, which are the slow twins of these.

use super::{byte_at, is_word_byte};

const ONES: u64 = u64::from_le_bytes([1; 8]);

/// The eight bytes from `at`, with zeros past the end of the text.
#[inline(always)]
fn word_at(text: &[u8], at: usize) -> u64 {
    match (text.get(at..).and_then(<[u8]>::first_chunk), text.last_chunk()) {
        (Some(&word), _) => u64::from_le_bytes(word),
        (None, Some(&last)) => {
            u64::from_le_bytes(last).unbounded_shr(8 * (at + 8 - text.len()).min(8) as u32)
        }
        (None, None) => {
            (0..8).fold(0, |word, index| word | u64::from(byte_at(text, at + index)) << (8 * index))
        }
    }
}

/// The end of an integer of up to eight digits that starts at `at`, with no leading zero and
/// nothing joined to it.
#[inline(always)]
pub(crate) fn integer_end(text: &[u8], at: usize) -> Option<usize> {
    let digits = word_at(text, at) ^ (ONES * u64::from(b'0'));
    // A carry only spoils the bytes after the first that is not a digit.
    let others = (digits.wrapping_add(ONES * (0x80 - 10)) | digits) & (ONES * 0x80);
    let length = (others.trailing_zeros() / 8) as usize;
    let next = byte_at(text, at + length);
    let is_canonical = length == 1 || length > 1 && digits as u8 != 0;
    (is_canonical && next != b'.' && !is_word_byte(next)).then_some(at + length)
}

/// The end of a string in plain quotes that starts at `at`, holds no quote, backslash or NUL, and
/// is not continued.
#[inline(always)]
pub(crate) fn plain_string_end(text: &[u8], at: usize) -> Option<usize> {
    let zero_bytes = |word: u64| word.wrapping_sub(ONES) & !word & (ONES * 0x80);
    if byte_at(text, at) != b'\'' {
        return None;
    }
    let mut stop = at + 1;
    loop {
        let word = word_at(text, stop);
        let stops =
            zero_bytes(word) | zero_bytes(word ^ (ONES * 0x27)) | zero_bytes(word ^ (ONES * 0x5c));
        stop += (stops.trailing_zeros() / 8) as usize;
        if stops != 0 {
            break;
        }
    }
    let is_closed = byte_at(text, stop) == b'\'' && byte_at(text, stop + 1) != b'\'';
    (is_closed && super::literal::continuation(text, stop + 1).is_none()).then_some(stop + 1)
}
