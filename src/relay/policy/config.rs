//! The settings of a group of relays.

use std::collections::HashSet;
use std::time::Duration;

use crate::Fingerprint;

/// The settings of a [`RelayGroup`](crate::RelayGroup). The bounds apply to each of its relays.
#[derive(Clone, Debug)]
pub struct RelayConfig {
    pub(crate) capacity: usize,
    pub(crate) max_bytes: usize,
    pub(crate) max_server_bytes: usize,
    max_query_bytes: usize,
    pub(crate) hot_after: u32,
    pub(crate) max_age: Option<Duration>,
    pub(crate) forbidden: HashSet<Fingerprint>,
    pub(crate) observe: bool,
    pub(crate) eager: bool,
}

impl Default for RelayConfig {
    fn default() -> RelayConfig {
        RelayConfig {
            capacity: 512,
            max_bytes: 4 << 20,
            max_server_bytes: 16 << 20,
            max_query_bytes: 24 << 10,
            hot_after: 5,
            max_age: None,
            forbidden: HashSet::new(),
            observe: false,
            eager: false,
        }
    }
}

impl RelayConfig {
    /// The most statements to keep prepared, not counting the small ones that check them. The
    /// default is 512; 0 turns rewriting off.
    #[must_use]
    pub fn capacity(self, statements: usize) -> RelayConfig {
        RelayConfig { capacity: statements, ..self }
    }

    /// The most bytes of SQL in those statements. The default is 4 MiB. A query over a quarter of
    /// it stays simple.
    #[must_use]
    pub fn max_bytes(self, max_bytes: usize) -> RelayConfig {
        RelayConfig { max_bytes, ..self }
    }

    /// The most memory that those statements and their plans may take in the server, by an
    /// estimate that errs on the high side. The default is 16 MiB.
    #[must_use]
    pub fn max_server_bytes(self, max_server_bytes: usize) -> RelayConfig {
        RelayConfig { max_server_bytes, ..self }
    }

    /// The longest message that is read. A longer query stays simple, so this bounds the time that
    /// one call can spend parsing. The default is 24 KiB, which is about 5 ms at the worst.
    #[must_use]
    pub fn max_query_bytes(self, max_query_bytes: usize) -> RelayConfig {
        RelayConfig { max_query_bytes, ..self }
    }

    /// The first run of a statement that may be a prepared one, counted over the whole group. The
    /// default is the 5th. Most statements wait longer, until preparing them is expected to pay. A
    /// statement is prepared after a run that succeeded, so 1 acts as 2.
    #[must_use]
    pub fn hot_after(self, runs: u32) -> RelayConfig {
        RelayConfig { hot_after: runs, ..self }
    }

    /// The age at which a statement is judged and prepared afresh. By default there is none, and
    /// that happens only when something has changed.
    #[must_use]
    pub fn max_age(self, max_age: Duration) -> RelayConfig {
        RelayConfig { max_age: Some(max_age), ..self }
    }

    /// The [fingerprints](crate::fingerprint) of statements that are never to be prepared. They
    /// replace any that were given before.
    #[must_use]
    pub fn forbid(self, fingerprints: impl IntoIterator<Item = Fingerprint>) -> RelayConfig {
        RelayConfig { forbidden: fingerprints.into_iter().collect(), ..self }
    }

    /// Sends the server exactly what the client sent and nothing else, but counts what would have
    /// been tried as a prepared statement under [`Reason::Observing`](crate::Reason::Observing).
    /// Off by default.
    #[must_use]
    pub fn observe(self, observe: bool) -> RelayConfig {
        RelayConfig { observe, ..self }
    }

    /// Prepares whatever is exact and safe as soon as it repeats, whether or not that pays, and keeps
    /// the query waiting meanwhile. It is meant for tests, which could otherwise pass by preparing
    /// nothing. Off by default.
    #[must_use]
    pub fn eager(self, eager: bool) -> RelayConfig {
        RelayConfig { eager, ..self }
    }

    pub(crate) fn longest_message(&self) -> usize {
        self.max_query_bytes.min(self.max_bytes / 4)
    }
}
