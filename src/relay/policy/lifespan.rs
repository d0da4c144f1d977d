//! Whether connections last long enough to be worth studying.
//!
//! The first study on a new backend costs about 4 ms, which takes some hundreds of prepared runs to
//! win back. So where most connections end sooner, each must first show that it is not one of them.

use std::sync::Arc;
use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

/// A connection is long once it has sent this many queries.
const LONG: u32 = 512;
/// A score from which new connections are expected to be short.
const MOSTLY_SHORT: u32 = 16;

/// A group's score, which rises by one for each short connection and halves for each long one.
#[derive(Clone, Default)]
pub(super) struct Shortness(Arc<AtomicU32>);

impl Shortness {
    fn change(&self, to: impl Fn(u32) -> u32) {
        let _ = self.0.fetch_update(Relaxed, Relaxed, |score| Some(to(score)));
    }
}

/// How long one connection has lasted.
pub(crate) struct Lifespan {
    queries: u32,
    shortness: Shortness,
}

impl Lifespan {
    pub(super) fn new(shortness: Shortness) -> Lifespan {
        Lifespan { queries: 0, shortness }
    }

    pub fn count_query(&mut self) {
        self.queries = self.queries.saturating_add(1);
        if self.queries == LONG {
            self.shortness.change(|score| score / 2);
        }
    }

    pub fn is_likely_short(&self) -> bool {
        self.queries < LONG && self.shortness.0.load(Relaxed) >= MOSTLY_SHORT
    }
}

impl Drop for Lifespan {
    fn drop(&mut self) {
        if (1..LONG).contains(&self.queries) {
            self.shortness.change(|score| (score + 1).min(4 * MOSTLY_SHORT));
        }
    }
}
