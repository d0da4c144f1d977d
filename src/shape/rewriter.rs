//! The three routes from a statement to its template.

use std::borrow::Cow;
use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::cache::Cache;
use super::learn::learn;
use super::sightings::Sightings;
use super::sketch::sketch;
use super::stats::Counters;
use super::variant::{Input, Keys};
use super::{RewriterConfig, RewriterStats, Scratch, family_hash};
use crate::param::forms::Forms;
use crate::param::template::Template;
use crate::param::unsupported;
use crate::{Dialect, Error, Parameterized, Reason, lex};

/// [`parameterize`](crate::parameterize) with a cache, so that a repeated shape never reaches the
/// parser. Clones share the cache, across threads too.
///
/// ```
/// use pg_parameterize::{Dialect, Rewriter, Scratch};
///
/// let (rewriter, mut scratch) = (Rewriter::default(), Scratch::default());
/// for id in 1..=10 {
///     let sql = format!("SELECT * FROM jobs WHERE state = 'new' AND id = {id}");
///     let statement = rewriter.rewrite(&sql, Dialect::default(), &mut scratch)?;
///     if id > 3 {
///         assert_eq!(statement.sql(), "SELECT * FROM jobs WHERE state = 'new' AND id = $1");
///     }
/// }
/// assert_eq!(rewriter.stats().misses(), 4);
/// # Ok::<(), pg_parameterize::Error>(())
/// ```
#[derive(Clone)]
pub struct Rewriter(Arc<Shared>);

pub(super) struct Shared {
    config: RewriterConfig,
    cache: Cache,
    counters: Counters,
    sightings: Option<Sightings>,
}

impl Default for Rewriter {
    fn default() -> Rewriter {
        Rewriter::new(RewriterConfig::default())
    }
}

impl Rewriter {
    /// A rewriter with an empty cache.
    pub fn new(config: RewriterConfig) -> Rewriter {
        let sightings = config.skip_first_sight.then(|| Sightings::new(config.max_bytes));
        let max_bytes =
            config.max_bytes.saturating_sub(sightings.as_ref().map_or(0, Sightings::bytes));
        let cache = Cache::new(config.max_shapes, max_bytes);
        Rewriter(Arc::new(Shared { config, cache, counters: Counters::new(), sightings }))
    }

    /// Rewrites one statement. Once `scratch` has grown to fit, a hit allocates nothing.
    #[inline]
    pub fn rewrite<'a>(
        &self,
        sql: &'a str,
        dialect: Dialect,
        scratch: &'a mut Scratch,
    ) -> Result<Parameterized<'a>, Error> {
        self.rewrite_as(Forms::Public, sql, dialect, scratch)
    }

    /// As [`rewrite`](Self::rewrite), with a choice of how much may be lifted.
    #[inline(always)]
    pub(crate) fn rewrite_as<'a>(
        &self,
        forms: Forms,
        sql: &'a str,
        dialect: Dialect,
        scratch: &'a mut Scratch,
    ) -> Result<Parameterized<'a>, Error> {
        let shared = &*self.0;
        if scratch.owner.as_ptr() != shared {
            self.adopt(scratch);
        }
        shared.config.limits.check_size(sql)?;
        let source = shared.find(Input { sql, dialect, forms }, scratch)?;
        let counters = shared.counters.stripe(scratch.stripe);
        let template = match source {
            Source::Recent { slot } => {
                counters.hits.fetch_add(1, Relaxed);
                let template = scratch.recent.use_slot(slot, &shared.cache);
                template.assemble(sql, &mut scratch.fillings);
                Cow::Borrowed(template)
            }
            Source::Elsewhere(template) => Cow::Owned(template),
        };
        let result = Parameterized::new(sql, dialect, template, &scratch.fillings);
        if let Some(reason) = result.skipped() {
            counters.skips[reason as usize].fetch_add(1, Relaxed);
        }
        Ok(result)
    }

    /// Makes a scratch forget what it had from any other rewriter.
    #[cold]
    fn adopt(&self, scratch: &mut Scratch) {
        *scratch = Scratch {
            owner: Arc::downgrade(&self.0),
            stripe: self.0.counters.assign_stripe(),
            ..Scratch::default()
        };
    }

    /// The counters so far, for all clones together.
    pub fn stats(&self) -> RewriterStats {
        self.0.counters.read(&self.0.cache)
    }
}

/// Where the template of a statement is.
enum Source {
    /// The scratch holds it. The hit has not been counted, nor its text assembled.
    Recent {
        slot: usize,
    },
    Elsewhere(Arc<Template>),
}

impl Shared {
    /// Finds or makes the statement's template, and reads the statement into the scratch.
    fn find(&self, input: Input<'_>, scratch: &mut Scratch) -> Result<Source, Error> {
        scratch.shrink_for(input.sql);
        if let Some(slot) = scratch.recent.find_repeat(input, &mut scratch.fillings) {
            return Ok(Source::Recent { slot });
        }
        let sketch = sketch(input.sql.as_bytes(), self.config.drop_comments);
        match scratch.recent.find(sketch, input, &mut scratch.fillings) {
            Some(slot) => Ok(Source::Recent { slot }),
            None => self.find_by_shape(input, sketch, scratch),
        }
    }

    #[inline(never)]
    fn find_by_shape(
        &self,
        input: Input<'_>,
        sketch: u32,
        scratch: &mut Scratch,
    ) -> Result<Source, Error> {
        let Shared { config, cache, .. } = self;
        let Scratch { recent, fillings, pieces, stripe, .. } = scratch;
        let counters = self.counters.stripe(*stripe);
        let is_lexed = lex::pieces(input.sql.as_bytes(), input.dialect, pieces);
        let keys = is_lexed.then(|| Keys {
            sketch,
            shape_hash: cache.shape_hash(input, pieces, config.drop_comments),
        });

        if let Some(keys) = keys {
            if let Some(slot) = recent.find(keys.shape_key(), input, fillings) {
                return Ok(Source::Recent { slot });
            }
            if let Some(variant) = cache.find(keys.shape_hash, input, fillings) {
                counters.hits.fetch_add(1, Relaxed);
                let template = variant.template.clone();
                template.assemble(input.sql, fillings);
                recent.remember(variant, keys, cache);
                return Ok(Source::Elsewhere(template));
            }
        }
        if let Some(reason) = self.reason_not_to_parse(input, keys) {
            config.limits.check_text(input.sql, input.dialect)?;
            return Ok(Source::Elsewhere(Arc::new(Template::skipping(reason))));
        }
        counters.misses.fetch_add(1, Relaxed);
        learn(cache, config, input, keys, pieces, fillings).map(Source::Elsewhere)
    }

    fn reason_not_to_parse(&self, input: Input<'_>, keys: Option<Keys>) -> Option<Reason> {
        if let Some(reason) = unsupported(input.dialect) {
            return Some(reason);
        }
        let sightings = self.sightings.as_ref()?;
        let shape_hash = keys?.shape_hash;
        if self.cache.contains(shape_hash) {
            return None;
        }
        let sighting = match input.forms {
            Forms::Public => shape_hash,
            Forms::Query | Forms::Unnamed => {
                family_hash(input.sql, input.dialect, self.config.drop_comments)
            }
        };
        sightings.is_first(sighting).then_some(Reason::FirstSight)
    }
}

impl fmt::Debug for Rewriter {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Rewriter")
            .field("config", &self.0.config)
            .field("stats", &self.stats())
            .finish()
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Literals;

    #[test]
    fn shapes_whose_hashes_collide_keep_their_own_answers() {
        for literals in [Literals::All, Literals::Varying] {
            let mut rewriter = Rewriter::new(RewriterConfig::default().literals(literals));
            Arc::get_mut(&mut rewriter.0).unwrap().cache.hash_mask = 0;
            for round in 0..200 {
                let column = round % 5;
                let statements = [
                    format!("SELECT {round} AS c{column}"),
                    format!("SELECT 'a{round}', {round}.5 ORDER BY {column}"),
                    format!("SET x = {round}"),
                ];
                for sql in statements {
                    let mut scratch = Scratch::default();
                    let cached = rewriter.rewrite(&sql, Dialect::default(), &mut scratch).unwrap();
                    let mut restored = cached.sql().to_owned();
                    for (index, param) in cached.params().enumerate() {
                        restored = restored.replace(&format!("${}", index + 1), &sql[param.span()]);
                    }
                    assert_eq!(restored, sql);
                    assert_eq!(cached.skipped(), crate::parameterize(&sql).unwrap().skipped());
                }
            }
            assert_eq!(rewriter.stats().shapes(), 1);
            assert!(rewriter.stats().hits() > 100);
        }
    }
}
