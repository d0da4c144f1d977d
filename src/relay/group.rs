//! What the relays of one database have in common.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicU64, AtomicUsize};
use std::time::Duration;

/// The settings of a [`RelayGroup`]. The bounds apply to each of its relays.
#[derive(Clone, Debug)]
pub struct RelayConfig {
    pub(super) capacity: usize,
    pub(super) max_bytes: usize,
    pub(super) hot_after: u32,
    pub(super) max_age: Duration,
}

impl Default for RelayConfig {
    fn default() -> RelayConfig {
        RelayConfig {
            capacity: 512,
            max_bytes: 4 << 20,
            hot_after: 5,
            max_age: Duration::from_secs(60),
        }
    }
}

impl RelayConfig {
    /// The most statements to keep prepared. The default is 512; 0 turns rewriting off.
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

    /// The run on which a statement is first prepared. The default is the 5th.
    #[must_use]
    pub fn hot_after(self, runs: u32) -> RelayConfig {
        RelayConfig { hot_after: runs, ..self }
    }

    /// The age at which a statement is prepared afresh, which bounds how long DDL that no relay saw
    /// can go unnoticed. The default is 60 seconds.
    #[must_use]
    pub fn max_age(self, max_age: Duration) -> RelayConfig {
        RelayConfig { max_age, ..self }
    }

    pub(super) fn longest_query(&self) -> usize {
        self.max_bytes / 4
    }
}

/// The [`Relay`](crate::Relay)s whose connections lead to the same data: DDL that one of them sees
/// invalidates the statements of all. Clones are the same group. One for the whole process is
/// always right.
///
/// ```
/// use pg_parameterize::{Relay, RelayConfig, RelayGroup};
///
/// let group = RelayGroup::new(RelayConfig::default().capacity(100));
/// let relays = [Relay::new(&group), Relay::new(&group)];
/// group.invalidate(); // after a migration that went straight to the server
/// ```
#[derive(Clone, Debug, Default)]
pub struct RelayGroup(pub(super) Arc<Shared>);

#[derive(Debug, Default)]
pub(super) struct Shared {
    pub config: RelayConfig,
    /// Rises when the schema may have changed.
    pub epoch: AtomicU64,
    /// The connections with an uncommitted statement that may change a type.
    pub altering: AtomicUsize,
    pub prepared_runs: AtomicU64,
    pub simple_runs: AtomicU64,
    pub prepares: AtomicU64,
    pub fallbacks: AtomicU64,
}

impl RelayGroup {
    /// A group with no relays yet.
    pub fn new(config: RelayConfig) -> RelayGroup {
        RelayGroup(Arc::new(Shared { config, ..Shared::default() }))
    }

    /// Makes every relay drop its statements before its next query. Call it after DDL that did not
    /// pass through one.
    pub fn invalidate(&self) {
        self.0.epoch.fetch_add(1, SeqCst);
    }

    /// The counters so far, for all its relays together.
    pub fn stats(&self) -> RelayStats {
        let Shared { prepared_runs, simple_runs, prepares, fallbacks, .. } = &*self.0;
        let [prepared_runs, simple_runs, prepares, fallbacks] =
            [prepared_runs, simple_runs, prepares, fallbacks].map(|counter| counter.load(Relaxed));
        RelayStats { prepared_runs, simple_runs, prepares, fallbacks }
    }
}

pub(super) fn count(counter: &AtomicU64) {
    counter.fetch_add(1, Relaxed);
}

/// A snapshot of a [`RelayGroup`]'s counters.
#[derive(Clone, Debug)]
pub struct RelayStats {
    prepared_runs: u64,
    simple_runs: u64,
    prepares: u64,
    fallbacks: u64,
}

impl RelayStats {
    /// Queries that ran as prepared statements.
    pub fn prepared_runs(&self) -> u64 {
        self.prepared_runs
    }

    /// Queries sent as they came, fallbacks included.
    pub fn simple_runs(&self) -> u64 {
        self.simple_runs
    }

    /// Statements that the server has prepared.
    pub fn prepares(&self) -> u64 {
        self.prepares
    }

    /// Queries sent as they came after an attempt to prepare or bind them.
    pub fn fallbacks(&self) -> u64 {
        self.fallbacks
    }
}
