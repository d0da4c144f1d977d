//! A simple query that a host looks at before it chooses a connection.

use std::borrow::Cow;
use std::fmt;

use crate::param::forms::Forms;
use crate::{Dialect, Error, Parameterized, Rewriter, Scratch, Summary};

/// A simple query, rewritten once both for routing and for
/// [`Relay::send_query`](crate::Relay::send_query).
///
/// ```
/// use pg_parameterize::{Dialect, RelayQuery, Rewriter, Scratch};
///
/// let (rewriter, mut scratch) = (Rewriter::default(), Scratch::default());
/// let query = RelayQuery::new("DELETE FROM t", Dialect::default(), &rewriter, &mut scratch);
/// assert!(query.summary()?.is_write());
/// # Ok::<(), pg_parameterize::Error>(())
/// ```
pub struct RelayQuery<'a> {
    text: &'a str,
    pub(super) rewritten: Result<Parameterized<'a>, Error>,
}

impl<'a> RelayQuery<'a> {
    /// Rewrites `text`. One that does not parse can still be sent, so that the server gives its own
    /// answer.
    pub fn new(
        text: &'a str,
        dialect: Dialect,
        rewriter: &Rewriter,
        scratch: &'a mut Scratch,
    ) -> RelayQuery<'a> {
        RelayQuery { text, rewritten: rewriter.rewrite_as(Forms::Query, text, dialect, scratch) }
    }

    /// The client's text.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// What the query reads and writes, or why it does not parse. It is cached with the query's
    /// shape, so it has parameters where the text has literals that vary.
    pub fn summary(&self) -> Result<Cow<'_, Summary>, Error> {
        self.rewritten.as_ref().map_err(Error::clone)?.summary()
    }

    /// The value of the `$n` with this number in the [summary](Self::summary). It is `None` for NULL.
    pub fn param(&self, number: usize) -> Option<&str> {
        let (mut count, mut found) = (1, None);
        self.rewritten.as_ref().ok()?.for_each_value(|value| {
            found = if count == number { value.text } else { found };
            count += 1;
        });
        found
    }
}

impl fmt::Debug for RelayQuery<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RelayQuery")
            .field("is_valid", &self.rewritten.is_ok())
            .finish_non_exhaustive()
    }
}
