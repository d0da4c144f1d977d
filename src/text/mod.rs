//! Tools that read SQL text without running it.

pub(crate) mod fingerprint;
pub(crate) mod normalize;
mod roles;
pub(crate) mod scan;
pub(crate) mod split;
