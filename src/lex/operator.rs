//! Where an operator ends.

use super::{byte_at, is_operator_byte};

/// The length of the operator at the start of the text, or `None` if it is in a run of 64 operator
/// characters or more, which may be too long for PostgreSQL.
///
/// An operator stops before a comment. One made only of SQL's own characters does not end in a
/// sign, so that `a*-b` is a product.
pub(crate) fn operator_length(text: &[u8]) -> Option<usize> {
    let length = (1..64).find(|&at| {
        !is_operator_byte(byte_at(text, at))
            || matches!(text[at..], [b'-', b'-', ..] | [b'/', b'*', ..])
    })?;
    if length == 1 || text[..length].iter().any(|byte| !b"+-*/<>=".contains(byte)) {
        return Some(length);
    }
    let last_unsigned = text[..length].iter().rposition(|byte| !matches!(byte, b'+' | b'-'));
    Some(last_unsigned.map_or(1, |last| last + 1))
}
