//! The settings of a rewriter.

use crate::Limits;

/// Which of the literals that are safe to lift become parameters.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Literals {
    /// Those whose position has shown more than three different values. The planner still sees the
    /// rest, so it can fold them and use partial and expression indexes.
    #[default]
    Varying,
    /// All of them, exactly as [`parameterize`](crate::parameterize) does.
    All,
}

/// The settings of a [`Rewriter`](crate::Rewriter).
///
/// ```
/// use pg_parameterize::{Literals, Rewriter, RewriterConfig};
///
/// let config = RewriterConfig::default().literals(Literals::All).max_bytes(8 << 20);
/// let rewriter = Rewriter::new(config);
/// ```
#[derive(Clone, Debug)]
pub struct RewriterConfig {
    pub(super) literals: Literals,
    pub(super) drop_comments: bool,
    pub(super) skip_first_sight: bool,
    pub(super) max_shapes: usize,
    pub(super) max_bytes: usize,
    pub(super) limits: Limits,
}

impl Default for RewriterConfig {
    fn default() -> RewriterConfig {
        RewriterConfig {
            literals: Literals::default(),
            drop_comments: false,
            skip_first_sight: false,
            max_shapes: 16_384,
            max_bytes: 32 << 20,
            limits: Limits::default(),
        }
    }
}

impl RewriterConfig {
    /// Which literals become parameters. The default is [`Literals::Varying`].
    #[must_use]
    pub fn literals(self, literals: Literals) -> RewriterConfig {
        RewriterConfig { literals, ..self }
    }

    /// Drops comments, so that statements which differ only in a trace ID share one prepared
    /// statement. Planner hints (`/*+ … */`) stay. Off by default.
    #[must_use]
    pub fn drop_comments(self, drop_comments: bool) -> RewriterConfig {
        RewriterConfig { drop_comments, ..self }
    }

    /// Skips a shape the first time it is met, unparsed, with
    /// [`Reason::FirstSight`](crate::Reason::FirstSight). Traffic that never repeats then costs
    /// only a pass of the lexer, which suits a proxy. Off by default.
    #[must_use]
    pub fn skip_first_sight(self, skip_first_sight: bool) -> RewriterConfig {
        RewriterConfig { skip_first_sight, ..self }
    }

    /// The most shapes to keep. The default is 16,384.
    #[must_use]
    pub fn max_shapes(self, max_shapes: usize) -> RewriterConfig {
        RewriterConfig { max_shapes, ..self }
    }

    /// The most memory for the cache. The default is 32 MiB.
    #[must_use]
    pub fn max_bytes(self, max_bytes: usize) -> RewriterConfig {
        RewriterConfig { max_bytes, ..self }
    }

    /// Bounds on the statements that are read.
    #[must_use]
    pub fn limits(self, limits: Limits) -> RewriterConfig {
        RewriterConfig { limits, ..self }
    }
}
