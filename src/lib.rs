//! Turns literal PostgreSQL statements into prepared statements and bind values, without changing
//! what they do.
//!
//! ```
//! let statement = pg_parameterize::parameterize("SELECT name FROM users WHERE id = 42")?;
//! assert_eq!(statement.sql(), "SELECT name FROM users WHERE id = $1");
//! for param in statement.params() {
//!     assert_eq!((param.type_oid(), param.value()), (23, "42"));
//! }
//! # Ok::<(), pg_parameterize::Error>(())
//! ```
//!
//! | To | Use |
//! |---|---|
//! | Rewrite one statement | [`parameterize`] |
//! | Rewrite a stream of them, without parsing repeats | [`Rewriter`] |
//! | Run simple queries as prepared statements in a proxy | [`Relay`] |
//! | Route a statement | [`Parameterized::summary`], [`Tree::summary`] |
//! | Log or count statements | [`normalize`], [`redact`], [`fingerprint`] |
//! | Inspect or edit SQL | [`parse`], [`Tree`], [`ast`], [`scan`], [`split`] |
//! | Change the dialect or limits | [`Parser`] |
//!
//! The feature `postgres-types` makes a [`Param`] a `ToSql`. The feature `tokio` adds
//! `RelayStream`, a socket with a [`Relay`] inside. The feature `tokio-postgres` adds
//! `RelayConnector`, which puts one in each connection of that driver.

pub mod ast;
mod deparse;
mod dialect;
mod edit;
mod error;
mod ffi;
mod footprint;
mod format;
mod json;
mod lex;
mod limits;
mod param;
mod parser;
#[cfg(feature = "plpgsql")]
mod plpgsql;
mod relay;
mod shape;
mod stack;
#[cfg(feature = "tokio")]
mod stream;
mod summary;
mod text;
#[cfg(any(test, fuzzing))]
#[doc(hidden)]
pub mod twins;

pub use ast::place::Place;
pub use ast::span::Spans;
pub use ast::tree::Tree;
pub use dialect::Dialect;
pub use edit::{Edits, Expr};
pub use error::{Error, ErrorKind};
pub use ffi::{KeywordCategory, ParseMode, keyword_category};
pub use format::{FormatOptions, format};
pub use limits::Limits;
pub use param::{InlineLiteral, OwnedParameterized, Param, Parameterized, Params, Reason};
pub use parser::{Parser, fingerprint, normalize, parameterize, parse, redact, scan, split};
#[cfg(feature = "plpgsql")]
pub use plpgsql::{EmbeddedSql, Plpgsql, parse_plpgsql};
pub use relay::{
    Relay, RelayConfig, RelayGroup, RelayQuery, RelayStats, StatementReport, StatementState,
    TransactionStatus,
};
pub use shape::{Literals, Rewriter, RewriterConfig, RewriterStats, Scratch};
#[cfg(feature = "tokio-postgres")]
pub use stream::RelayConnector;
#[cfg(feature = "tokio")]
pub use stream::RelayStream;
pub use summary::{ColumnUse, Name, ParamColumn, StatementKind, Summary};
pub use summary::{FilterColumn, IsolationLevel, Key, KeyValue, TransactionMode};
pub use text::fingerprint::{Fingerprint, FingerprintOptions};
pub use text::normalize::NormalizeOptions;
pub use text::scan::{Token, TokenKind};
pub use text::split::Split;
pub use text::truncate::truncate;

#[cfg(doctest)]
#[doc = include_str!("../README.md")]
struct Readme;

#[cfg(doctest)]
#[doc = include_str!("../docs/editing.md")]
struct EditingPage;

#[cfg(doctest)]
#[doc = include_str!("../docs/json.md")]
struct JsonPage;

#[cfg(all(doctest, feature = "plpgsql"))]
#[doc = include_str!("../docs/plpgsql.md")]
struct PlpgsqlPage;
