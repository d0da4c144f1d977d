//! The crate's one error type.

use std::fmt;

/// Why a call failed.
///
/// ```
/// use pg_parameterize::{ErrorKind, parse};
///
/// let error = parse("SELECT * FORM t").unwrap_err();
/// assert_eq!(error.kind(), ErrorKind::Syntax);
/// assert_eq!(error.message(), r#"syntax error at or near "FORM""#);
/// assert_eq!(error.position(), Some(10));
/// ```
#[derive(Clone, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    position: Option<usize>,
}

/// The cause of an [`Error`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// PostgreSQL's scanner or grammar rejects the text.
    Syntax,
    /// The text holds a NUL byte, which no PostgreSQL statement can.
    NulByte,
    /// The text is past one of the [`Limits`](crate::Limits).
    Limit,
    /// libpg_query could not allocate memory.
    OutOfMemory,
    /// The tree cannot be written as SQL that means the same.
    Deparse,
    /// The edit does not fit the tree, which is unchanged.
    Edit,
    /// A peer sent bytes that are not the PostgreSQL protocol. Close the connection.
    Protocol,
    /// The [`Relay`](crate::Relay) cannot take a query yet.
    Busy,
    /// Never returned: this crate's libpg_query is private, so no other can be mixed up with it.
    WrongLibrary,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Error {
        Error(Box::new(Details { kind, message: message.into(), position: None }))
    }

    pub(crate) fn at(mut self, position: Option<usize>) -> Error {
        self.0.position = position;
        self
    }

    pub(crate) fn at_offset(self, sql: &str, offset: usize) -> Error {
        self.at(Some(position_of(sql, offset)))
    }

    pub(crate) fn out_of_memory() -> Error {
        Error::new(ErrorKind::OutOfMemory, "out of memory")
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// What went wrong. A syntax error has PostgreSQL's own message, which may quote the offending
    /// token.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// Where in the text, as PostgreSQL counts: in characters, from 1.
    pub fn position(&self) -> Option<usize> {
        self.0.position
    }
}

/// Converts a byte offset to a position as PostgreSQL reports it.
pub(crate) fn position_of(sql: &str, offset: usize) -> usize {
    sql.char_indices().take_while(|&(at, _)| at < offset).count() + 1
}

/// Converts a position as PostgreSQL reports it to a byte offset.
pub(crate) fn offset_of(sql: &str, position: usize) -> usize {
    sql.char_indices().nth(position.saturating_sub(1)).map_or(sql.len(), |(at, _)| at)
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.message())?;
        self.position().map_or(Ok(()), |position| write!(f, " at character {position}"))
    }
}

/// Leaves out the token that a syntax error quotes, since it may be a value.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let message = self.message().split(" at or near ").next().unwrap_or_default();
        let mut out = f.debug_struct("Error");
        out.field("kind", &self.kind())
            .field("message", &message)
            .field("position", &self.position())
            .finish()
    }
}

impl std::error::Error for Error {}
