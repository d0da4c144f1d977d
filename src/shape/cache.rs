//! The bounded map, shared by all threads, from the hash of a shape or family to its record.

use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use ahash::RandomState;
use quick_cache::{Lifecycle, OptionsBuilder, Weighter};

use super::record::Record;
use super::variant::{Input, Variant};
use crate::lex::{Lexeme, Token};
use crate::param::hole::Fillings;

struct Entry {
    record: Record,
    weight: u64,
    /// `quick_cache` reports the entry that an insertion replaces as evicted. This tells them
    /// apart.
    is_replaced: AtomicBool,
}

#[derive(Clone)]
struct ByWeight;

impl Weighter<u64, Arc<Entry>> for ByWeight {
    fn weight(&self, _: &u64, entry: &Arc<Entry>) -> u64 {
        entry.weight
    }
}

/// It has a cache line of its own, since every hit reads it and only evictions write it.
#[derive(Default)]
#[repr(align(128))]
struct EvictionCount(AtomicU64);

/// Keeps account of what leaves the cache.
#[derive(Clone, Default)]
struct Departures {
    evictions: Arc<EvictionCount>,
    /// The memory of the variants that have left but are still held.
    retired_bytes: Arc<AtomicUsize>,
}

impl Lifecycle<u64, Arc<Entry>> for Departures {
    type RequestState = ();

    fn begin_request(&self) {}

    fn on_evict(&self, (): &mut (), _: u64, entry: Arc<Entry>) {
        if entry.is_replaced.load(Relaxed) {
            return;
        }
        self.evictions.0.fetch_add(1, Relaxed);
        for variant in &entry.record.variants {
            variant.retire(&self.retired_bytes);
        }
    }
}

/// It keeps new entries on probation, so a flood of one-off statements does not evict hot shapes.
type Entries = quick_cache::sync::Cache<u64, Arc<Entry>, ByWeight, RandomState, Departures>;

pub(super) struct Cache {
    /// `None` if there is no room for any.
    entries: Option<Entries>,
    departures: Departures,
    /// These keep two threads from replacing the same record at once.
    writers: [Mutex<()>; 16],
    /// No entry weighs less, which bounds their number.
    least_weight: u64,
    most_retired_bytes: usize,
    pub most_record_bytes: usize,
    pub hash_keys: RandomState,
    /// Tests clear bits of it to force collisions.
    pub hash_mask: u64,
}

impl Cache {
    pub fn new(max_shapes: usize, max_bytes: usize) -> Cache {
        // A record has to fit in half a shard, so more shards would keep large statements out.
        const BYTES_PER_SHARD: usize = 8 << 20;
        const SHAPES_PER_SHARD: usize = 1024;
        let max_bytes = max_bytes.min(1 << 48);
        let most_shards = max_bytes.div_ceil(BYTES_PER_SHARD).min(max_shapes / SHAPES_PER_SHARD);
        let shards = 1 << most_shards.clamp(1, 64).ilog2();
        let shard_bytes = max_bytes / shards;
        let least_weight = max_bytes.div_ceil(max_shapes.max(1)).max(1);
        let options = OptionsBuilder::new()
            .shards(shards)
            .estimated_items_capacity(max_bytes / least_weight.max(1024))
            .weight_capacity((shard_bytes * shards) as u64)
            .hot_allocation(0.8)
            .build();
        let departures = Departures::default();
        let entries = match options {
            Ok(options) if max_shapes > 0 => Some(Entries::with_options(
                options,
                ByWeight,
                RandomState::new(),
                departures.clone(),
            )),
            _ => None,
        };
        Cache {
            entries,
            departures,
            writers: Default::default(),
            least_weight: least_weight as u64,
            most_retired_bytes: max_bytes / 8,
            most_record_bytes: shard_bytes / 2,
            hash_keys: RandomState::new(),
            hash_mask: !0,
        }
    }

    /// Hashes the text with each literal, and each comment that is dropped, reduced to its kind.
    #[inline]
    pub fn shape_hash(&self, input: Input<'_>, pieces: &[Token], drop_comments: bool) -> u64 {
        let text = input.sql.as_bytes();
        let mut hasher = self.hash_keys.build_hasher();
        (input.dialect, input.forms).hash(&mut hasher);
        let mut at = 0;
        for piece in pieces {
            let kind = match piece.kind {
                Lexeme::Literal(class) => class as u8,
                _ if drop_comments && !piece.is_hint(text) => text[piece.start],
                _ => continue,
            };
            hasher.write(&text[at..piece.start]);
            hasher.write_u8(kind);
            at = piece.end;
        }
        hasher.write(&text[at..]);
        hasher.finish() & self.hash_mask
    }

    /// The variant of that shape which matches the statement. This counts as a use of the shape.
    pub fn find(&self, hash: u64, input: Input<'_>, out: &mut Fillings) -> Option<Arc<Variant>> {
        let entry = self.entries.as_ref()?.get(&hash)?;
        entry.record.variants.iter().find(|variant| variant.matches(input, out)).cloned()
    }

    /// Counts a use of the record, which protects it from eviction.
    #[cold]
    pub fn touch(&self, hash: u64) {
        if let Some(entries) = &self.entries {
            entries.get(&hash);
        }
    }

    pub fn contains(&self, hash: u64) -> bool {
        self.peek(hash).is_some()
    }

    fn peek(&self, hash: u64) -> Option<Arc<Entry>> {
        self.entries.as_ref()?.peek(&hash)
    }

    /// Looks at a record, if there is one, without counting a use.
    pub fn inspect<T>(&self, hash: u64, look: impl FnOnce(&Record) -> T) -> Option<T> {
        self.peek(hash).map(|entry| look(&entry.record))
    }

    /// Starts to change a record. A thread must not have two drafts at once, or it may deadlock.
    pub fn draft(&self, hash: u64) -> Draft<'_> {
        let writer = &self.writers[hash as usize % self.writers.len()];
        let writing = writer.lock().unwrap_or_else(PoisonError::into_inner);
        let old = self.peek(hash);
        let mut record = old.as_ref().map_or_else(Record::default, |old| old.record.clone());
        // An eviction that overtook the last draft has left these behind.
        record.variants.retain(|variant| !variant.is_retired());
        Draft { record, cache: self, hash, old, _writing: writing }
    }

    #[inline]
    pub fn evictions(&self) -> u64 {
        self.departures.evictions.0.load(Relaxed)
    }

    /// Whether scratches hold so many retired variants that they must not take on many more.
    pub fn is_much_retired(&self) -> bool {
        self.departures.retired_bytes.load(Relaxed) > self.most_retired_bytes
    }

    /// The number of records, and the bytes that they count as.
    pub fn size(&self) -> (usize, usize) {
        self.entries.as_ref().map_or((0, 0), |entries| (entries.len(), entries.weight() as usize))
    }
}

/// A copy of a record, or a new one, which no other thread is changing.
pub(super) struct Draft<'a> {
    pub record: Record,
    cache: &'a Cache,
    hash: u64,
    old: Option<Arc<Entry>>,
    _writing: MutexGuard<'a, ()>,
}

impl Draft<'_> {
    /// Puts the record in the cache if it fits, and retires the variants that it no longer has.
    pub fn commit(self) {
        let Draft { record, cache, hash, old, _writing } = self;
        let Some(entries) = &cache.entries else { return };
        let size = record.size();
        if size > cache.most_record_bytes {
            return;
        }
        if let Some(old) = old {
            old.is_replaced.store(true, Relaxed);
            for variant in &old.record.variants {
                if !record.variants.iter().any(|kept| Arc::ptr_eq(kept, variant)) {
                    variant.retire(&cache.departures.retired_bytes);
                }
            }
        }
        let weight = cache.least_weight.max(size as u64);
        let entry = Entry { record, weight, is_replaced: AtomicBool::new(false) };
        entries.insert(hash, Arc::new(entry));
    }
}
