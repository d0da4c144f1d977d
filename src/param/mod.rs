//! From a parse tree to `$n` text and values: `walker` applies `rules` to each literal, `site`
//! finds its bytes, and `template` splices the result.

pub(crate) mod builtins;
pub(crate) mod forms;
mod parameterized;
mod params;
mod positions;
mod reason;
pub(crate) mod rules;
pub(crate) mod site;
pub(crate) mod template;
#[cfg(feature = "postgres-types")]
mod to_sql;
pub(crate) mod walker;

pub(crate) use parameterized::unsupported;
pub use parameterized::{InlineLiteral, Parameterized};

pub use params::{Param, Params};
pub(crate) use positions::PositionMap;
pub use reason::Reason;
