//! From a parse tree to `$n` text and values.
//!
//! `walker` applies `rules` to each literal, whose bytes `site` finds. `splice` then writes a
//! `template`, and a `pattern` reads the values of any other text that the template serves.

mod all_lifted;
pub(crate) mod builtins;
pub(crate) mod forms;
pub(crate) mod hole;
mod parameterized;
mod params;
pub(crate) mod pattern;
mod positions;
pub(crate) mod reading;
mod reason;
pub(crate) mod rules;
pub(crate) mod site;
mod splice;
pub(crate) mod template;
#[cfg(feature = "postgres-types")]
mod to_sql;
pub(crate) mod walker;

pub(crate) use parameterized::unsupported;
pub use parameterized::{InlineLiteral, OwnedParameterized, Parameterized};
pub use params::{Param, Params};
pub(crate) use positions::PositionMap;
pub use reason::Reason;
