//! Bounds on input, and the checks that run before the parser sees it.

use crate::lex::{Lexeme, Tokens, is_operator_byte};
use crate::{Dialect, Error, ErrorKind};

/// Bounds on the text that is read. Past one, a call fails quickly with [`ErrorKind::Limit`].
///
/// ```
/// use pg_parameterize::{ErrorKind, Limits, Parser};
///
/// let parser = Parser::new().limits(Limits::default().max_bytes(10));
/// assert_eq!(parser.parse("SELECT 1 + 2 + 3").unwrap_err().kind(), ErrorKind::Limit);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Limits {
    pub(crate) bytes: usize,
    pub(crate) depth: usize,
    operator_run: usize,
}

impl Default for Limits {
    fn default() -> Limits {
        Limits { bytes: 128 << 20, depth: 5_000, operator_run: 256 }
    }
}

impl Limits {
    /// The length of the text. The default is 128 MiB, and the most is 512 MiB.
    #[must_use]
    pub fn max_bytes(self, bytes: usize) -> Limits {
        Limits { bytes: bytes.min(512 << 20), ..self }
    }

    /// The nesting of the parse tree, in which each chained operator, cast, JOIN or UNION is one
    /// level. The default is 5,000.
    #[must_use]
    pub fn max_depth(self, depth: usize) -> Limits {
        Limits { depth, ..self }
    }

    /// The length of an unbroken run of operator characters, such as `+++…` or `/*/*/*…`, which
    /// takes PostgreSQL's scanner quadratic time. The default is 256, and the least is 64.
    #[must_use]
    pub fn max_operator_run(self, length: usize) -> Limits {
        Limits { operator_run: length.max(64), ..self }
    }

    #[inline]
    pub(crate) fn check_size(&self, sql: &str) -> Result<(), Error> {
        if sql.len() <= self.bytes { Ok(()) } else { Err(self.too_long(sql)) }
    }

    #[cold]
    fn too_long(&self, sql: &str) -> Error {
        Error::new(
            ErrorKind::Limit,
            format!("the text is {} bytes long; the limit is {}", sql.len(), self.bytes),
        )
    }

    pub(crate) fn too_deep(&self) -> Error {
        Error::new(
            ErrorKind::Limit,
            format!("the statement nests deeper than the limit of {} levels", self.depth),
        )
    }

    /// Everything that can be checked without parsing.
    pub(crate) fn check_text(&self, sql: &str, dialect: Dialect) -> Result<(), Error> {
        self.check_size(sql)?;
        if let Some(offset) = memchr::memchr(0, sql.as_bytes()) {
            return Err(
                Error::new(ErrorKind::NulByte, "the text holds a NUL byte").at_offset(sql, offset)
            );
        }
        if self.may_hold_long_run(sql.as_bytes())
            && let Some(offset) = self.find_long_run(sql.as_bytes(), dialect)
        {
            let message = format!(
                "a run of operator characters is longer than the limit of {}",
                self.operator_run
            );
            return Err(Error::new(ErrorKind::Limit, message).at_offset(sql, offset));
        }
        Ok(())
    }

    /// Any run over the limit covers a whole chunk of half that length, and most chunks fail at
    /// their first byte.
    fn may_hold_long_run(&self, text: &[u8]) -> bool {
        text.chunks_exact(self.operator_run / 2)
            .any(|chunk| chunk.iter().copied().all(is_operator_byte))
    }

    /// The scanner reads to the end of the run once for each operator or comment opener in it. So
    /// runs cost nothing in strings, names and line comments, and a banner of stars in a block
    /// comment is read once.
    fn find_long_run(&self, text: &[u8], dialect: Dialect) -> Option<usize> {
        let is_long = |from: usize| {
            let ahead = text[from..].get(..=self.operator_run);
            ahead.is_some_and(|bytes| bytes.iter().copied().all(is_operator_byte))
        };
        let mut previous_end = None;
        Tokens::new(text, dialect).find_map(|token| {
            let follows_comment = previous_end == Some(token.start);
            match token.kind {
                Lexeme::Symbol if !text[token.end..].starts_with(b"--") => {
                    is_long(token.start).then_some(token.start)
                }
                Lexeme::Comment if text[token.start] == b'/' => {
                    previous_end = Some(token.end);
                    let openers = memchr::memmem::find_iter(&text[token.span()], b"/*")
                        .map(|at| token.start + at);
                    openers.skip(usize::from(!follows_comment)).find(|&at| is_long(at))
                }
                _ => None,
            }
        })
    }
}
