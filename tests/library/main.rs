//! The library, through its public API. Several modules ask a real server, which they start
//! themselves.

#[path = "../support/mod.rs"]
mod support;

mod deparse;
mod differential;
mod edit;
mod examples;
mod keys;
mod limits;
mod parameterize;
mod relay;
mod rewriter;
#[cfg(feature = "tokio")]
mod stream;
mod summary;
mod text;
mod tree;
