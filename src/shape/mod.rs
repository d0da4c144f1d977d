//! The [`Rewriter`]: a cache from the shape of a statement to its template.
//!
//! A statement takes the first of three routes that works.
//!
//! 1. Its `sketch` leads to a variant that its `Scratch` has used before (`recent`).
//! 2. The lexer finds its shape, whose hash leads to a variant there or in the shared `cache`.
//! 3. It is parsed, and adds a variant to its shape (`learn`).
//!
//! A match always compares bytes. Sketches and hashes only say where to look.

mod agreement;
mod cache;
mod config;
mod family;
#[cfg(test)]
mod forms_tests;
mod history;
mod holes;
mod learn;
mod recent;
mod record;
mod rewriter;
mod scratch;
mod sightings;
mod sketch;
mod stats;
mod variant;

pub(crate) use family::family_hash;

pub use config::{Literals, RewriterConfig};
pub use rewriter::Rewriter;
pub use scratch::Scratch;
pub use stats::RewriterStats;
