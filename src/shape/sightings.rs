//! Remembers, approximately, which shapes have been met.

use std::sync::atomic::{AtomicU64, Ordering::Relaxed};

/// Each slot holds the upper halves of the last two hashes that fell on it. A mistake only makes a
/// parse happen sooner or later.
pub(super) struct Sightings(Box<[AtomicU64]>);

impl Sightings {
    /// It takes about 1/256 of the cache's bytes.
    pub fn new(cache_bytes: usize) -> Sightings {
        let slots = (cache_bytes / 2048).clamp(1, 1 << 20);
        Sightings((0..slots).map(|_| AtomicU64::new(0)).collect())
    }

    pub fn bytes(&self) -> usize {
        size_of_val(&*self.0)
    }

    /// Records the hash, and returns whether it was new.
    pub fn is_first(&self, hash: u64) -> bool {
        let slot = &self.0[hash as u32 as usize % self.0.len()];
        let tag = hash >> 32;
        let known = slot.load(Relaxed);
        let is_first = known >> 32 != tag && known & 0xFFFF_FFFF != tag;
        if is_first {
            slot.store(known << 32 | tag, Relaxed);
        }
        is_first
    }
}
