//! The memory that one task reuses from statement to statement.

use std::fmt;
use std::sync::{Arc, Weak};

use smallvec::SmallVec;

use super::rewriter::Shared;
use super::variant;
use crate::Dialect;
use crate::lex::Token;
use crate::param::forms::Forms;
use crate::param::template::{Fillings, Template};

const RECENT: usize = 8;
/// Neither a variant nor a buffer that is larger is held on to.
const MOST_KEPT_BYTES: usize = 256 << 10;

/// Reusable memory for [`Rewriter::rewrite`](crate::Rewriter::rewrite). Keep one for each task or
/// thread.
///
/// It remembers the last few shapes that it met, so that they need no lookup in the shared cache.
#[derive(Default)]
pub struct Scratch {
    pub(super) fillings: Fillings,
    pub(super) pieces: Vec<Token>,
    pub(super) recent: Recent,
    /// The rewriter that `recent` came from.
    pub(super) owner: Weak<Shared>,
    /// Which of its counters to use.
    pub(super) stripe: usize,
}

/// Variants that were in the shared cache at `generation`.
#[derive(Default)]
pub(super) struct Recent {
    pub variants: SmallVec<[Arc<Template>; RECENT]>,
    generation: u64,
    last_used: usize,
    oldest: usize,
    /// Statements in a row that were not among them.
    failures: usize,
}

impl Recent {
    /// Any change to the cache makes it forget them. So it is never behind on what has been
    /// learned, and while shapes are being evicted the cache sees every use.
    #[inline]
    pub fn refresh(&mut self, generation: u64) {
        if self.generation != generation {
            self.variants.clear();
            (self.generation, self.last_used, self.oldest) = (generation, 0, 0);
        }
    }

    /// The index of the variant that `sql` matches.
    #[inline]
    pub fn find(
        &mut self,
        sql: &str,
        dialect: Dialect,
        forms: Forms,
        out: &mut Fillings,
    ) -> Option<usize> {
        // With more shapes in turn than fit, trying them is wasted time.
        if self.failures == RECENT {
            return None;
        }
        let variants = self.variants.as_slice();
        for step in 0..variants.len() {
            let index = self.last_used + step;
            let index = if index < variants.len() { index } else { index - variants.len() };
            if variant::matches(&variants[index], sql, dialect, forms, out) {
                (self.last_used, self.failures) = (index, 0);
                return Some(index);
            }
        }
        self.failures += 1;
        None
    }

    /// Gives the variant back if it is too large to hold.
    pub fn remember(&mut self, variant: Arc<Template>) -> Result<&Template, Arc<Template>> {
        if variant.size() > MOST_KEPT_BYTES {
            return Err(variant);
        }
        if let Some(index) = self.variants.iter().position(|known| Arc::ptr_eq(known, &variant)) {
            (self.last_used, self.failures) = (index, 0);
        } else if self.variants.len() < RECENT {
            self.last_used = self.variants.len();
            self.variants.push(variant);
        } else {
            (self.last_used, self.oldest) = (self.oldest, (self.oldest + 1) % RECENT);
            self.variants[self.last_used] = variant;
        }
        Ok(&self.variants[self.last_used])
    }
}

/// Lets go of what a huge statement left behind, once a small one comes.
pub(super) fn shrink(pieces: &mut Vec<Token>, fillings: &mut Fillings, sql: &str) {
    let held = pieces.capacity() * size_of::<Token>() + fillings.buffer.capacity();
    if held > MOST_KEPT_BYTES.max(64 * sql.len()) {
        (*pieces, *fillings) = Default::default();
    }
}

impl fmt::Debug for Scratch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Scratch").finish_non_exhaustive()
    }
}
