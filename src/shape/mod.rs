//! The [`Rewriter`]: a cache from the shape of a statement to its template.
//!
//! A statement takes the first of three routes that works. It matches a variant that its `Scratch`
//! used lately. Or the lexer finds its shape, and it matches one of that shape's variants in the
//! shared cache. Or it is parsed. A match always compares bytes; the hash of a shape only says
//! where to look.

mod cache;
mod config;
mod family;
mod learn;
mod rewriter;
mod scratch;
mod sightings;
mod stats;
mod variant;

pub(crate) use family::family_hash;

pub use config::{Literals, RewriterConfig};
pub use rewriter::Rewriter;
pub use scratch::Scratch;
pub use stats::RewriterStats;
