//! Typed, read-only views of PostgreSQL's raw parse tree.
//!
//! Each view is a pointer into a [`Tree`](crate::Tree), named after PostgreSQL's node, with a
//! method for each field. `parsenodes.h` in PostgreSQL's source explains them. Locations are byte
//! offsets into the parsed text.
//!
//! ```
//! use pg_parameterize::ast::Node;
//!
//! let tree = pg_parameterize::parse("SELECT * FROM users JOIN orders USING (id)")?;
//! let tables = tree.walk().filter_map(|node| match node {
//!     Node::RangeVar(table) => table.relname(),
//!     _ => None,
//! });
//! assert_eq!(Vec::from_iter(tables), ["users", "orders"]);
//! # Ok::<(), pg_parameterize::Error>(())
//! ```

pub(crate) mod build;
pub(crate) mod compare;
mod constant;
mod enums;
pub(crate) mod frames;
mod hazards;
pub(crate) mod kinds;
mod list;
mod names;
pub(crate) mod place;
mod print;
pub(crate) mod raw;
pub(crate) mod schema;
pub(crate) mod scope;
pub(crate) mod span;
pub(crate) mod tree;
#[cfg(any(test, fuzzing))]
pub(crate) mod twin;
mod views;
mod walk;

pub use constant::{AConst, Constant};
pub use enums::*;
pub use list::{Items, List};
pub use views::*;
pub use walk::Walk;
