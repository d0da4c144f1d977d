//! Checks that our lexer read a text as PostgreSQL did. Only then may the text be cached.

use crate::Dialect;
use crate::ffi::sys::{C_COMMENT, SQL_COMMENT};
use crate::lex::{Class, Token};
use crate::param::hole::Hole;
use crate::param::walker::Analysis;

/// Whether each literal that the parser saw is one that our lexer found, with the same extent.
pub(super) fn literals_agree(analysis: &Analysis<'_>, pieces: &[Token]) -> bool {
    let mut pieces = pieces.iter();
    let mut literals = analysis.sites.iter().filter(|site| site.reading.class != Class::Bool);
    literals.all(|site| pieces.any(|piece| piece.span() == site.span()))
}

/// Whether PostgreSQL's scanner finds each of these comments too.
pub(super) fn comments_agree(sql: &str, dialect: Dialect, comments: &[Hole]) -> bool {
    if comments.is_empty() {
        return true;
    }
    let mut ours = comments.iter().peekable();
    let scanned = crate::ffi::scan(sql, dialect, |code, span| {
        ours.next_if(|comment| matches!(code, C_COMMENT | SQL_COMMENT) && comment.span() == span);
    });
    scanned.is_ok() && ours.next().is_none()
}
