//! What the cache knows about one shape or family.

use std::sync::Arc;

use smallvec::SmallVec;

use super::history::{Histories, Room};
use super::variant::Variant;

pub(super) const MOST_VARIANTS: usize = 16;

/// A record in the cache is never changed, only replaced with a changed copy. That of a family has
/// nothing but `liftable`.
#[derive(Clone, Default)]
pub(super) struct Record {
    /// The oldest is first.
    pub variants: SmallVec<[Arc<Variant>; 1]>,
    /// The values of the literals that could be lifted, under the policy `Varying`.
    pub liftable: Histories,
    /// The values of the literals that a rule keeps inline.
    pub inline: Histories,
    /// How many histories varied when `variants` were made.
    varying: usize,
}

impl Record {
    pub fn room(&self) -> Room {
        if self.variants.len() < MOST_VARIANTS { Room::Left } else { Room::Exhausted }
    }

    /// Drops the variants if a history has begun to vary since they were made, because they have
    /// one of its values in their patterns.
    pub fn drop_outdated(&mut self, varying: usize) {
        if varying > self.varying {
            self.variants.clear();
        }
        self.varying = varying;
    }

    /// Makes room by dropping the oldest variants, but never the new one.
    pub fn add(&mut self, variant: Arc<Variant>, most_bytes: usize) {
        self.variants.push(variant);
        while self.variants.len() > MOST_VARIANTS
            || (self.variants.len() > 1 && self.size() > most_bytes)
        {
            self.variants.remove(0);
        }
    }

    /// The memory that this takes, or may come to.
    pub fn size(&self) -> usize {
        // The cache's own bookkeeping for an entry, with room for its growth.
        const OVERHEAD: usize = 256;
        let variants: usize = self.variants.iter().map(|variant| variant.size()).sum();
        size_of::<Record>()
            + self.variants.capacity() * size_of::<Arc<Variant>>()
            + variants
            + self.liftable.size()
            + self.inline.size()
            + OVERHEAD
    }
}
