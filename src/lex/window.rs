//! Sixteen bytes of a text at once, which is enough to read most names in one step.

use wide::u8x16;

pub(crate) const WIDTH: usize = 16;

#[derive(Clone, Copy)]
pub(crate) struct Window(u8x16);

impl Window {
    /// The bytes from `at`, with zeros past the end of the text.
    #[inline(always)]
    pub fn at(text: &[u8], at: usize) -> Window {
        let rest = text.get(at..).unwrap_or_default();
        if let Some(&bytes) = rest.first_chunk() {
            return Window(u8x16::new(bytes));
        }
        let number = match text.last_chunk() {
            Some(&last) => u128::from_le_bytes(last).unbounded_shr(8 * (WIDTH - rest.len()) as u32),
            None => rest.iter().rfold(0, |number, &byte| number << 8 | u128::from(byte)),
        };
        Window(u8x16::new(number.to_le_bytes()))
    }

    #[inline(always)]
    pub fn bytes(self) -> [u8; WIDTH] {
        self.0.to_array()
    }

    /// How many bytes at the start can continue a name.
    #[inline(always)]
    pub fn word_length(self) -> usize {
        let letters = within(self.0 | u8x16::splat(0x20), b'a', b'z');
        // A mask reads the top bit of each lane, so the bytes themselves stand for "not ASCII".
        let word = letters | within(self.0, b'0', b'9') | self.is(b'_') | self.is(b'$') | self.0;
        (word.move_mask() as u32).trailing_ones() as usize
    }

    /// How many bytes come before a double quote or a NUL.
    #[inline(always)]
    pub fn quoted_length(self) -> usize {
        let stops = (self.is(b'"') | self.is(0)).move_mask() as u32;
        (stops | 1 << WIDTH).trailing_zeros() as usize
    }

    /// PostgreSQL folds only ASCII letters in UTF-8.
    #[inline(always)]
    pub fn to_lowercase(self) -> Window {
        Window(self.0 | (within(self.0, b'A', b'Z') & u8x16::splat(0x20)))
    }

    /// The first `length` bytes, and then zeros.
    #[inline(always)]
    pub fn truncate(self, length: usize) -> Window {
        const MASKS: [[u8; WIDTH]; 2] = [[0xff; WIDTH], [0; WIDTH]];
        let mask = Window::at(MASKS.as_flattened(), WIDTH - length.min(WIDTH));
        Window(self.0 & mask.0)
    }

    #[inline(always)]
    fn is(self, byte: u8) -> u8x16 {
        self.0.cmp_eq(u8x16::splat(byte))
    }
}

/// Marks the bytes in `low..=high`.
#[inline(always)]
pub(crate) fn within(bytes: u8x16, low: u8, high: u8) -> u8x16 {
    let above_low = bytes - u8x16::splat(low);
    above_low.min(u8x16::splat(high - low)).cmp_eq(above_low)
}
