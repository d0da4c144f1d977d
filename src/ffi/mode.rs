//! The start symbols of PostgreSQL's grammar.

use super::sys;

/// What [`Parser::parse_as`](crate::Parser::parse_as) takes a text to be. These are PostgreSQL's
/// raw parse modes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ParseMode {
    /// Any number of statements, as for [`parse`](crate::parse).
    #[default]
    Statements,
    /// A type, such as `numeric(10, 2)[]`. The tree's one statement is a `TypeName`.
    TypeName,
    /// An expression of PL/pgSQL, which is a query without the word SELECT. The tree's one
    /// statement is a `SelectStmt`.
    PlpgsqlExpression,
    /// An assignment of PL/pgSQL to a variable with a plain name, as in `total := 1`. The tree's
    /// one statement is a `PLAssignStmt`.
    PlpgsqlAssignment1,
    /// The same, where the first two names are those of the variable, as in `item.total := 1`.
    PlpgsqlAssignment2,
    /// The same, with three names, as in `block.item.total := 1`.
    PlpgsqlAssignment3,
}

impl ParseMode {
    pub(super) fn as_raw(self) -> sys::RawParseMode {
        match self {
            ParseMode::Statements => sys::RAW_PARSE_DEFAULT,
            ParseMode::TypeName => sys::RAW_PARSE_TYPE_NAME,
            ParseMode::PlpgsqlExpression => sys::RAW_PARSE_PLPGSQL_EXPR,
            ParseMode::PlpgsqlAssignment1 => sys::RAW_PARSE_PLPGSQL_ASSIGN1,
            ParseMode::PlpgsqlAssignment2 => sys::RAW_PARSE_PLPGSQL_ASSIGN2,
            ParseMode::PlpgsqlAssignment3 => sys::RAW_PARSE_PLPGSQL_ASSIGN3,
        }
    }

    #[cfg(feature = "plpgsql")]
    pub(super) fn from_raw(mode: sys::RawParseMode) -> ParseMode {
        match mode {
            sys::RAW_PARSE_TYPE_NAME => ParseMode::TypeName,
            sys::RAW_PARSE_PLPGSQL_EXPR => ParseMode::PlpgsqlExpression,
            sys::RAW_PARSE_PLPGSQL_ASSIGN1 => ParseMode::PlpgsqlAssignment1,
            sys::RAW_PARSE_PLPGSQL_ASSIGN2 => ParseMode::PlpgsqlAssignment2,
            sys::RAW_PARSE_PLPGSQL_ASSIGN3 => ParseMode::PlpgsqlAssignment3,
            _ => ParseMode::Statements,
        }
    }
}
