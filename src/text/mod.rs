//! Tools that read SQL text without running it.

pub(crate) mod fingerprint;
mod lists;
pub(crate) mod normalize;
mod roles;
pub(crate) mod scan;
mod signs;
pub(crate) mod split;
pub(crate) mod truncate;
mod words;
