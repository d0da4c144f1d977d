//! The memory that one task reuses from statement to statement.

use std::fmt;
use std::sync::Weak;

use super::recent::Recent;
use super::rewriter::Shared;
use crate::lex::Token;
use crate::param::hole::Fillings;

/// Reusable memory for [`Rewriter::rewrite`](crate::Rewriter::rewrite). Keep one for each task or
/// thread.
///
/// It remembers the shapes that it has met, so that they need no lookup in the shared cache. That
/// takes about 100 bytes for each, and never more than 32 KiB.
#[derive(Default)]
pub struct Scratch {
    pub(super) fillings: Fillings,
    pub(super) pieces: Vec<Token>,
    pub(super) recent: Recent,
    /// The rewriter that `recent` came from.
    pub(super) owner: Weak<Shared>,
    /// Which stripe of its counters to use.
    pub(super) stripe: usize,
}

impl Scratch {
    /// Lets go of the buffers that a huge statement left behind, once a small one comes.
    #[inline]
    pub(super) fn shrink_for(&mut self, sql: &str) {
        const ALWAYS_KEPT_BYTES: usize = 24 << 10;
        let held = self.pieces.capacity() * size_of::<Token>() + self.fillings.size();
        if held > ALWAYS_KEPT_BYTES && held / 64 > sql.len() {
            self.pieces = Vec::new();
            self.fillings = Fillings::default();
        }
    }
}

impl fmt::Debug for Scratch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scratch").finish_non_exhaustive()
    }
}
