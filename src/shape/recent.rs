//! The variants that one `Scratch` has used. A hit on one of them writes no memory that another
//! thread uses.

use std::mem;
use std::sync::Arc;

use super::cache::Cache;
use super::record::MOST_VARIANTS;
use super::variant::{Input, Keys, Variant};
use crate::param::hole::Fillings;
use crate::param::template::Template;

const LEAST_SLOTS: usize = 16;
/// They take 32 KiB, and three quarters of them can be filled.
const MOST_SLOTS: usize = 2048;
/// A larger variant is not held on to.
const MOST_VARIANT_BYTES: usize = 256 << 10;
/// How many variants can be held however many retired ones other scratches are holding.
const ALWAYS_ALLOWED: usize = 8;
/// Each time this many variants have found no room, the retired ones are let go.
const REFUSALS_PER_SWEEP: usize = 512;
/// After this many, the table starts afresh.
const MOST_REFUSALS: usize = 4096;

#[derive(Clone, Default)]
enum Slot {
    #[default]
    Empty,
    Held {
        key: u32,
        /// The low bits of the cache's count of evictions, when it last heard of a use.
        evictions: u16,
        variant: Arc<Variant>,
    },
    /// Too many variants have this sketch to try them all, so they go by the hash of their shape.
    Crowded { sketch: u32 },
}

/// A hash table with linear probing, in which several variants can have the same key. The key is a
/// variant's sketch where that works, and otherwise the hash of its shape.
#[derive(Default)]
pub(super) struct Recent {
    /// Their number is a power of two, or zero. Some are always empty.
    slots: Box<[Slot]>,
    filled: usize,
    refusals: usize,
    last_hit: usize,
    /// The last two hits were on the same slot.
    is_repeating: bool,
}

impl Recent {
    /// The slot of the last hit, if hits have been repeating and this statement is another. That
    /// needs no key at all.
    #[inline]
    pub fn find_repeat(&mut self, input: Input<'_>, out: &mut Fillings) -> Option<usize> {
        if self.is_repeating
            && let Some(Slot::Held { variant, .. }) = self.slots.get(self.last_hit)
            && variant.matches(input, out)
        {
            return Some(self.last_hit);
        }
        self.is_repeating = false;
        None
    }

    /// The slot of a variant with that key which matches the statement.
    #[inline(always)]
    pub fn find(&mut self, wanted: u32, input: Input<'_>, out: &mut Fillings) -> Option<usize> {
        let mut index = wanted as usize;
        loop {
            index &= self.slots.len().wrapping_sub(1);
            match self.slots.get(index)? {
                Slot::Held { key, variant, .. }
                    if *key == wanted && variant.matches(input, out) =>
                {
                    self.is_repeating = index == self.last_hit;
                    self.last_hit = index;
                    return Some(index);
                }
                Slot::Empty => return None,
                _ => index += 1,
            }
        }
    }

    /// The template in a slot that has just been found. While shapes are being evicted, the cache
    /// is told that this one is in use.
    #[inline]
    pub fn use_slot(&mut self, index: usize, cache: &Cache) -> &Arc<Template> {
        let Slot::Held { evictions, variant, .. } = &mut self.slots[index] else {
            unreachable!("only a slot with a variant can be found")
        };
        let evictions_now = cache.evictions() as u16;
        if *evictions != evictions_now {
            *evictions = evictions_now;
            cache.touch(variant.keys.shape_hash);
        }
        &variant.template
    }

    /// Holds on to a variant that a statement with these keys has matched, if there is room.
    pub fn remember(&mut self, variant: Arc<Variant>, keys: Keys, cache: &Cache) {
        if variant.size() > MOST_VARIANT_BYTES || !self.make_room(cache) {
            return;
        }
        // A sketch that differs from the exemplar's depends on the values, and may never recur.
        let key = if keys.sketch == variant.keys.sketch && self.admit_sketch(keys.sketch) {
            keys.sketch
        } else {
            keys.shape_key()
        };
        self.insert(key, Slot::Held { key, evictions: cache.evictions() as u16, variant });
    }

    /// Returns whether another slot can be filled.
    fn make_room(&mut self, cache: &Cache) -> bool {
        let is_allowed = self.filled < ALWAYS_ALLOWED || !cache.is_much_retired();
        if is_allowed && self.filled < self.slots.len() / 4 * 3 && !self.should_grow() {
            return true;
        }
        if is_allowed && self.slots.len() < MOST_SLOTS {
            self.rebuild(|_| true);
            return true;
        }
        self.refusals += 1;
        if self.refusals == MOST_REFUSALS {
            *self = Recent::default();
        } else if self.refusals.is_multiple_of(REFUSALS_PER_SWEEP) {
            self.rebuild(|_| true);
        }
        false
    }

    /// A sparse table is quicker, since a variant is then mostly in the first slot that is tried.
    fn should_grow(&self) -> bool {
        self.slots.len() < MOST_SLOTS && self.filled >= self.slots.len() / 4
    }

    /// Returns whether another variant can go by this sketch, and marks it as crowded if not.
    fn admit_sketch(&mut self, wanted: u32) -> bool {
        let mut sharers = 0;
        for index in self.probe(wanted) {
            match &self.slots[index] {
                Slot::Empty => break,
                Slot::Crowded { sketch } if *sketch == wanted => return false,
                Slot::Held { key, variant, .. } if *key == wanted && !variant.is_retired() => {
                    sharers += 1;
                }
                _ => {}
            }
        }
        if sharers < MOST_VARIANTS {
            return true;
        }
        self.rebuild(|key| key != wanted);
        self.insert(wanted, Slot::Crowded { sketch: wanted });
        false
    }

    /// The indices of all the slots, in the order in which they are tried for that key.
    fn probe(&self, key: u32) -> impl Iterator<Item = usize> + use<> {
        let count = self.slots.len();
        (0..count).map(move |step| (key as usize).wrapping_add(step) & (count - 1))
    }

    /// Takes the first slot that is empty or holds a retired variant.
    fn insert(&mut self, key: u32, slot: Slot) {
        for index in self.probe(key) {
            match &self.slots[index] {
                Slot::Empty => self.filled += 1,
                Slot::Held { variant, .. } if variant.is_retired() => {}
                _ => continue,
            }
            self.slots[index] = slot;
            return;
        }
    }

    /// Lets go of retired variants and of keys that fail the test, and resizes the table.
    fn rebuild(&mut self, keeps_key: impl Fn(u32) -> bool) {
        let mut kept = Vec::with_capacity(self.filled);
        for slot in mem::take(&mut self.slots) {
            let key = match &slot {
                Slot::Held { key, variant, .. } if !variant.is_retired() => *key,
                Slot::Crowded { sketch } => *sketch,
                _ => continue,
            };
            if keeps_key(key) {
                kept.push((key, slot));
            }
        }
        let count = (6 * kept.len()).next_power_of_two().clamp(LEAST_SLOTS, MOST_SLOTS);
        self.slots = vec![Slot::Empty; count].into();
        self.filled = 0;
        for (key, slot) in kept {
            self.insert(key, slot);
        }
    }
}
