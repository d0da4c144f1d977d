//! The bounded map from the hash of a shape to what is known about it.

use std::hash::{BuildHasher, Hasher};
use std::sync::atomic::{AtomicU64, Ordering::Relaxed};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use quick_cache::{Lifecycle, OptionsBuilder, Weighter};

use super::learn::Shape;
use crate::Dialect;
use crate::lex::{Lexeme, Token};

#[derive(Clone)]
pub(super) struct Entry {
    shape: Arc<Shape>,
    weight: u64,
}

#[derive(Clone)]
struct ByWeight;

impl Weighter<u64, Entry> for ByWeight {
    fn weight(&self, _: &u64, entry: &Entry) -> u64 {
        entry.weight
    }
}

/// On a cache line of its own, since every hit reads it and only changes write it.
#[derive(Default)]
#[repr(align(128))]
struct Changes {
    /// Rises whenever a variant leaves the cache.
    generation: AtomicU64,
    evictions: AtomicU64,
}

#[derive(Clone)]
struct CountEvictions(Arc<Changes>);

impl Lifecycle<u64, Entry> for CountEvictions {
    type RequestState = ();

    fn begin_request(&self) {}

    fn on_evict(&self, (): &mut (), _: u64, _: Entry) {
        self.0.generation.fetch_add(1, Relaxed);
        self.0.evictions.fetch_add(1, Relaxed);
    }
}

/// `quick_cache` keeps new entries on probation, so a flood of one-off statements does not evict
/// hot shapes.
pub(super) struct Cache {
    shapes:
        Option<quick_cache::sync::Cache<u64, Entry, ByWeight, ahash::RandomState, CountEvictions>>,
    changes: Arc<Changes>,
    keys: ahash::RandomState,
    /// Shapes are replaced, not changed. These keep two threads from replacing the same one at
    /// once.
    writers: [Mutex<()>; 16],
    /// No entry weighs less, which bounds their number.
    least_weight: u64,
    pub most_shape_bytes: usize,
    /// Tests clear bits of it to force collisions.
    pub hash_mask: u64,
}

impl Cache {
    pub fn new(max_shapes: usize, max_bytes: usize) -> Cache {
        const BYTES_PER_SHARD: usize = 8 << 20;
        let max_bytes = max_bytes.min(1 << 48);
        let shards = 1 << (max_bytes / BYTES_PER_SHARD).min(max_shapes / 1024).clamp(1, 64).ilog2();
        let least_weight = max_bytes.div_ceil(max_shapes.max(1)).max(1);
        let changes = Arc::<Changes>::default();
        let options = OptionsBuilder::new()
            .shards(shards)
            .estimated_items_capacity(max_bytes / least_weight.max(1024))
            .weight_capacity((max_bytes / shards * shards) as u64)
            .hot_allocation(0.8)
            .build();
        let shapes = options.ok().filter(|_| max_shapes > 0).map(|options| {
            let lifecycle = CountEvictions(changes.clone());
            quick_cache::sync::Cache::with_options(
                options,
                ByWeight,
                ahash::RandomState::new(),
                lifecycle,
            )
        });
        let (keys, writers) = Default::default();
        let most_shape_bytes = max_bytes / shards / 2;
        Cache {
            shapes,
            changes,
            keys,
            writers,
            least_weight: least_weight as u64,
            most_shape_bytes,
            hash_mask: !0,
        }
    }

    /// Hashes the text with each literal, and each comment that is dropped, reduced to its kind.
    #[inline]
    pub fn shape_hash(
        &self,
        text: &[u8],
        dialect: Dialect,
        pieces: &[Token],
        drop_comments: bool,
    ) -> u64 {
        let mut hasher = self.keys.build_hasher();
        std::hash::Hash::hash(&dialect, &mut hasher);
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

    pub fn value_hash(&self, literal: &str) -> u32 {
        self.keys.hash_one(literal) as u32
    }

    /// Counts as a use of the shape.
    #[inline]
    pub fn get(&self, hash: u64) -> Option<Arc<Shape>> {
        Some(self.shapes.as_ref()?.get(&hash)?.shape)
    }

    pub fn peek(&self, hash: u64) -> Option<Arc<Shape>> {
        Some(self.shapes.as_ref()?.peek(&hash)?.shape)
    }

    pub fn lock(&self, hash: u64) -> MutexGuard<'_, ()> {
        self.writers[hash as usize % self.writers.len()]
            .lock()
            .unwrap_or_else(PoisonError::into_inner)
    }

    pub fn put(&self, hash: u64, shape: Shape, replaces: bool) {
        let size = shape.size();
        if let Some(shapes) = self.shapes.as_ref().filter(|_| size <= self.most_shape_bytes) {
            shapes.insert(
                hash,
                Entry { shape: Arc::new(shape), weight: self.least_weight.max(size as u64) },
            );
        }
        if replaces {
            self.changes.generation.fetch_add(1, Relaxed);
        }
    }

    #[inline]
    pub fn generation(&self) -> u64 {
        self.changes.generation.load(Relaxed)
    }

    pub fn evictions(&self) -> u64 {
        self.changes.evictions.load(Relaxed)
    }

    /// The number of shapes, and the bytes that they count as.
    pub fn size(&self) -> (usize, usize) {
        self.shapes.as_ref().map_or((0, 0), |shapes| (shapes.len(), shapes.weight() as usize))
    }
}
