//! A variant is a template in the cache, with the pattern of the statements that it serves.

use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};
use std::sync::{Arc, OnceLock};

use crate::Dialect;
use crate::param::forms::Forms;
use crate::param::hole::Fillings;
use crate::param::pattern::Pattern;
use crate::param::template::Template;

/// A statement to rewrite, with all that its result depends on.
#[derive(Clone, Copy)]
pub(super) struct Input<'a> {
    pub sql: &'a str,
    pub dialect: Dialect,
    pub forms: Forms,
}

/// What a statement is looked up by.
#[derive(Clone, Copy)]
pub(super) struct Keys {
    pub sketch: u32,
    pub shape_hash: u64,
}

impl Keys {
    /// The hash of the shape, cut to the width of a sketch.
    pub fn shape_key(self) -> u32 {
        (self.shape_hash >> 32) as u32
    }
}

/// The fields that every hit reads come first, so that they share a cache line or two.
#[repr(C)]
pub(super) struct Variant {
    pub template: Arc<Template>,
    pattern: Pattern,
    forms: Forms,
    /// It is set when the variant leaves the cache.
    retirement: OnceLock<Retirement>,
    /// Those of the exemplar.
    pub keys: Keys,
    size: usize,
}

/// Counts a variant's memory from when it leaves the cache until the last `Scratch` lets go of it.
struct Retirement {
    retired_bytes: Arc<AtomicUsize>,
    size: usize,
}

impl Drop for Retirement {
    fn drop(&mut self) {
        self.retired_bytes.fetch_sub(self.size, Relaxed);
    }
}

impl Variant {
    pub fn new(template: Arc<Template>, pattern: Pattern, forms: Forms, keys: Keys) -> Variant {
        // The counts of its `Arc`, and the allocator's header and rounding.
        const OVERHEAD: usize = 40;
        let size = size_of::<Variant>() + OVERHEAD + template.size() + pattern.size();
        Variant { template, keys, pattern, forms, size, retirement: OnceLock::new() }
    }

    /// Whether it is still in the cache and serves the statement. If so, `out` has what the
    /// statement has in the holes.
    #[inline]
    pub fn matches(&self, input: Input<'_>, out: &mut Fillings) -> bool {
        self.pattern.prefetch();
        self.template.prefetch();
        self.forms == input.forms
            && !self.is_retired()
            && self.pattern.matches(input.sql, input.dialect, out)
    }

    /// Stops every `Scratch` from using it, and adds it to `retired_bytes` until it is dropped.
    pub fn retire(&self, retired_bytes: &Arc<AtomicUsize>) {
        self.retirement.get_or_init(|| {
            retired_bytes.fetch_add(self.size, Relaxed);
            Retirement { retired_bytes: retired_bytes.clone(), size: self.size }
        });
    }

    #[inline]
    pub fn is_retired(&self) -> bool {
        self.retirement.get().is_some()
    }

    /// The memory that this takes, or may come to.
    pub fn size(&self) -> usize {
        self.size
    }
}
