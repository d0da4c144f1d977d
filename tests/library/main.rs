//! The library, through its public API. Several modules ask a real server, which they start
//! themselves.

#[path = "../support/mod.rs"]
mod support;

#[cfg(feature = "tokio-postgres")]
mod connector;
mod deparse;
mod differential;
mod edit;
mod examples;
mod format;
mod json;
mod keys;
mod limits;
mod parameterize;
mod places;
#[cfg(feature = "plpgsql")]
mod plpgsql;
mod relay;
mod rewriter;
mod sharding;
#[cfg(feature = "tokio")]
mod stream;
mod summary;
mod text;
mod tree;
