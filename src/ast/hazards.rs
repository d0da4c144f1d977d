//! Input on which the grammar's own actions would take exponential time.

use crate::lex::Tokens;
use crate::{Dialect, Error, ErrorKind};

/// The grammar copies or compares the types in some function signatures, and a type modifier may
/// hold a query. Doing so visits the source of `SET (a, b) = source` once for each column, and such
/// statements can nest. No server accepts an UPDATE that deep in parentheses, so it is refused
/// outright.
pub(super) fn check_signatures(sql: &str, dialect: Dialect) -> Result<(), Error> {
    const INSIDE_A_MODIFIER: usize = 4;
    let text = sql.trim_ascii_end().as_bytes();
    let start =
        text.trim_ascii_start().first_chunk().map(|word: &[u8; 6]| word.map(|byte| byte | 0x20));
    let is_query = matches!(start.as_ref(), Some(b"select" | b"insert" | b"update" | b"delete"));
    if is_query && memchr::memchr(b';', text).is_none_or(|at| at + 1 == text.len()) {
        return Ok(());
    }
    let mut tokens = Tokens::new(text, dialect).without_comments();
    let (mut depth, mut in_signature, mut in_update) = (0_usize, false, false);
    let nested_update = tokens.find(|token| {
        let is = |spelling| token.is(text, spelling);
        depth = (depth + usize::from(is("("))).saturating_sub(usize::from(is(")")));
        in_signature = !is(";") && (in_signature || is("returns") || is("aggregate"));
        let is_deep = in_signature && depth >= INSIDE_A_MODIFIER;
        in_update = is_deep && (in_update || is("update"));
        in_update && is("set")
    });
    nested_update.map_or(Ok(()), |token| {
        Err(Error::new(ErrorKind::Limit, "an UPDATE is nested too deep inside a definition")
            .at_offset(sql, token.start))
    })
}
