//! The three routes from a statement to its template.

use std::fmt;
use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;

use super::cache::Cache;
use super::learn::{self, Shape};
use super::scratch::shrink;
use super::sightings::Sightings;
use super::stats::Counters;
use super::variant;
use super::{Literals, RewriterConfig, RewriterStats, Scratch};
use crate::lex::{self, Lexeme, Token};
use crate::param::forms::Forms;
use crate::param::template::{Fillings, Template};
use crate::param::{unsupported, walker};
use crate::{Dialect, Error, Parameterized, Reason, Tree};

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
    pub fn rewrite<'a>(
        &self,
        sql: &'a str,
        dialect: Dialect,
        scratch: &'a mut Scratch,
    ) -> Result<Parameterized<'a>, Error> {
        self.rewrite_as(Forms::Public, sql, dialect, scratch)
    }

    pub(crate) fn rewrite_as<'a>(
        &self,
        forms: Forms,
        sql: &'a str,
        dialect: Dialect,
        scratch: &'a mut Scratch,
    ) -> Result<Parameterized<'a>, Error> {
        let shared = &*self.0;
        if scratch.owner.as_ptr() != shared {
            *scratch = Scratch {
                owner: Arc::downgrade(&self.0),
                stripe: shared.counters.assign_stripe(),
                ..Scratch::default()
            };
        }
        shared.config.limits.check_size(sql)?;
        scratch.recent.refresh(shared.cache.generation());
        let counters = shared.counters.stripe(scratch.stripe);
        let Scratch { recent, fillings, pieces, .. } = scratch;
        let result = if let Some(index) = recent.find(sql, dialect, forms, fillings) {
            counters.hits.fetch_add(1, Relaxed);
            Parameterized::borrowing(sql, dialect, &recent.variants[index], fillings)
        } else {
            shrink(pieces, fillings, sql);
            let hash = shared.shape_hash(sql, dialect, pieces).map(|hash| hash ^ forms as u64);
            if let Some(variant) =
                hash.and_then(|hash| shared.find(hash, sql, dialect, forms, fillings))
            {
                counters.hits.fetch_add(1, Relaxed);
                match recent.remember(variant) {
                    Ok(variant) => Parameterized::borrowing(sql, dialect, variant, fillings),
                    Err(variant) => Parameterized::sharing(sql, dialect, variant, fillings),
                }
            } else if let Some(reason) = shared.reason_not_to_parse(hash, sql, dialect, forms) {
                shared.config.limits.check_text(sql, dialect)?;
                fillings.holes.clear();
                Parameterized::sharing(sql, dialect, Arc::new(Template::skipping(reason)), fillings)
            } else {
                counters.misses.fetch_add(1, Relaxed);
                let variant = shared.parse(hash, sql, dialect, forms, pieces, fillings)?;
                Parameterized::sharing(sql, dialect, variant, fillings)
            }
        };
        if let Some(reason) = result.skipped() {
            counters.skips[reason as usize].fetch_add(1, Relaxed);
        }
        Ok(result)
    }

    /// The counters so far, for all clones together.
    pub fn stats(&self) -> RewriterStats {
        self.0.counters.read(&self.0.cache)
    }
}

impl Shared {
    /// `None` if the lexer gives up.
    fn shape_hash(&self, sql: &str, dialect: Dialect, pieces: &mut Vec<Token>) -> Option<u64> {
        let text = sql.as_bytes();
        lex::pieces(text, dialect, pieces)
            .then(|| self.cache.shape_hash(text, dialect, pieces, self.config.drop_comments))
    }

    fn find(
        &self,
        hash: u64,
        sql: &str,
        dialect: Dialect,
        forms: Forms,
        fillings: &mut Fillings,
    ) -> Option<Arc<Template>> {
        self.cache
            .get(hash)?
            .variants
            .iter()
            .find(|variant| variant::matches(variant, sql, dialect, forms, fillings))
            .cloned()
    }

    fn reason_not_to_parse(
        &self,
        hash: Option<u64>,
        sql: &str,
        dialect: Dialect,
        forms: Forms,
    ) -> Option<Reason> {
        let is_new = |(hash, seen): (u64, &Sightings)| {
            let sighting =
                || if forms == Forms::Public { hash } else { super::family_hash(sql, dialect) };
            self.cache.peek(hash).is_none() && seen.is_first(sighting())
        };
        unsupported(dialect).or_else(|| {
            hash.zip(self.sightings.as_ref()).is_some_and(is_new).then_some(Reason::FirstSight)
        })
    }

    /// Under the relay's forms the values seen are recorded for the whole family, so that a new
    /// length of list does not start from nothing.
    fn keep_steady_in_family(&self, analysis: &mut walker::Analysis, sql: &str, dialect: Dialect) {
        let hash = super::family_hash(sql, dialect);
        let _writing = self.cache.lock(hash);
        let mut family =
            self.cache.peek(hash).map_or_else(Shape::default, |known| Shape::clone(&known));
        if family.keep_steady_slots(analysis, sql, |literal| self.cache.value_hash(literal)) {
            self.cache.put(hash, family, false);
        }
    }

    /// Parses the statement, and adds it to its shape if it has one.
    fn parse(
        &self,
        hash: Option<u64>,
        sql: &str,
        dialect: Dialect,
        forms: Forms,
        pieces: &[Token],
        fillings: &mut Fillings,
    ) -> Result<Arc<Template>, Error> {
        let Shared { config, cache, .. } = self;
        let tree = Tree::parse(sql, dialect, config.limits)?;
        let mut analysis = walker::analyze(&tree, sql, dialect, forms);
        let is_dropped =
            |piece: &&Token| piece.kind == Lexeme::Comment && !piece.is_hint(sql.as_bytes());
        let comments = Vec::from_iter(
            pieces.iter().take_while(|_| config.drop_comments).filter(is_dropped).copied(),
        );
        let agree = learn::lexers_agree(&analysis, pieces)
            && (comments.is_empty() || learn::comments_agree(sql, dialect, &comments));
        let Some(hash) = hash.filter(|_| agree) else {
            return Ok(Arc::new(Template::build(sql, dialect, &analysis, &[], fillings)));
        };

        let is_varying = config.literals == Literals::Varying && analysis.skipped.is_none();
        if is_varying && forms != Forms::Public {
            self.keep_steady_in_family(&mut analysis, sql, dialect);
        }
        let _writing = cache.lock(hash);
        let mut shape = cache.peek(hash).map_or_else(Shape::default, |shape| Shape::clone(&shape));
        let variants_before = shape.variants.len();
        if is_varying && forms == Forms::Public {
            shape.keep_steady(&mut analysis, sql, |literal| cache.value_hash(literal));
        }
        let mut template = Template::build(sql, dialect, &analysis, &comments, fillings);
        if template.skipped.is_some() {
            learn::widen_skip(
                &mut template,
                &tree,
                &analysis,
                sql,
                dialect,
                pieces,
                config.drop_comments,
            );
        }
        variant::add_pattern(&mut template, sql, dialect, forms);
        let variant = Arc::new(template);
        shape.add(variant.clone(), cache.most_shape_bytes);
        let dropped_some = shape.variants.len() <= variants_before;
        cache.put(hash, shape, dropped_some);
        Ok(variant)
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
