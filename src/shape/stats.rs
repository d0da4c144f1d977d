//! A rewriter's counters.

use std::sync::atomic::{AtomicU64, AtomicUsize, Ordering::Relaxed};

use super::cache::Cache;
use crate::Reason;

const STRIPES: usize = 32;

/// Scratches count in different stripes, so that threads do not share a cache line.
#[repr(align(128))]
pub(super) struct Stripe {
    pub hits: AtomicU64,
    pub misses: AtomicU64,
    pub skips: [AtomicU64; Reason::ALL.len()],
}

pub(super) struct Counters {
    stripes: Box<[Stripe; STRIPES]>,
    next: AtomicUsize,
}

impl Counters {
    pub fn new() -> Counters {
        let stripe = |_| Stripe {
            hits: 0.into(),
            misses: 0.into(),
            skips: std::array::from_fn(|_| 0.into()),
        };
        Counters { stripes: Box::new(std::array::from_fn(stripe)), next: 0.into() }
    }

    pub fn assign_stripe(&self) -> usize {
        self.next.fetch_add(1, Relaxed) % STRIPES
    }

    #[inline]
    pub fn stripe(&self, index: usize) -> &Stripe {
        &self.stripes[index % STRIPES]
    }

    pub fn read(&self, cache: &Cache) -> RewriterStats {
        let total = |pick: &dyn Fn(&Stripe) -> &AtomicU64| {
            self.stripes.iter().map(|stripe| pick(stripe).load(Relaxed)).sum()
        };
        let skips = Reason::ALL
            .iter()
            .map(|&reason| (reason, total(&|stripe| &stripe.skips[reason as usize])));
        let (shapes, bytes) = cache.size();
        RewriterStats {
            hits: total(&|stripe| &stripe.hits),
            misses: total(&|stripe| &stripe.misses),
            evictions: cache.evictions(),
            shapes,
            bytes,
            skips: skips.filter(|&(_, count)| count > 0).collect(),
        }
    }
}

/// A snapshot of a [`Rewriter`](crate::Rewriter)'s counters.
#[derive(Clone, Debug)]
pub struct RewriterStats {
    hits: u64,
    misses: u64,
    evictions: u64,
    shapes: usize,
    bytes: usize,
    skips: Vec<(Reason, u64)>,
}

impl RewriterStats {
    /// Statements answered from the cache.
    pub fn hits(&self) -> u64 {
        self.hits
    }

    /// Statements that went to the parser.
    pub fn misses(&self) -> u64 {
        self.misses
    }

    /// Shapes dropped to make room.
    pub fn evictions(&self) -> u64 {
        self.evictions
    }

    /// Shapes in the cache now.
    pub fn shapes(&self) -> usize {
        self.shapes
    }

    /// The bytes that they count as against the bound, which is no less than they take.
    pub fn bytes(&self) -> usize {
        self.bytes
    }

    /// The number of statements skipped, for each reason that has occurred.
    pub fn skips(&self) -> impl Iterator<Item = (Reason, u64)> {
        self.skips.iter().copied()
    }
}
