//! What the relays of a group have in common.

use std::fmt;
use std::num::NonZeroUsize;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ahash::RandomState;
use lru::LruCache;

use super::lifespan::{Lifespan, Shortness};
use super::stats::Counters;
use super::{RelayConfig, RelayStats, Standing, Statement, StatementReport, Text, lock};

const MOST_COUNTED: usize = 16_384;
const MOST_STATEMENTS: usize = 8_192;
const MOST_STATEMENT_BYTES: usize = 16 << 20;
const MOST_STANDINGS: usize = 16_384;
const MOST_SETTERS: usize = 256;

/// The settings, counters and knowledge of statements that some [`Relay`](crate::Relay)s share.
/// Clones are the same group. One for the whole process is always right, whatever servers and
/// databases its connections lead to.
///
/// ```
/// use pg_parameterize::{Relay, RelayConfig, RelayGroup};
///
/// let group = RelayGroup::new(RelayConfig::default().capacity(100));
/// let relays = [Relay::new(&group), Relay::new(&group)];
/// for statement in group.statements() {
///     println!("{:?} {}", statement.state(), statement.text());
/// }
/// ```
#[derive(Clone)]
pub struct RelayGroup(Arc<Shared>);

struct Shared {
    config: Mutex<Arc<RelayConfig>>,
    configurations: AtomicU64,
    invalidations: AtomicU64,
    counters: Counters,
    tables: Mutex<Tables>,
    has_setters: AtomicBool,
    shortness: Shortness,
    random: RandomState,
    draws: AtomicU64,
}

struct Tables {
    /// The runs of statements that are not hot yet, by their keys and by their kin.
    heat: Bounded<u64, u32>,
    statements: LruCache<u64, Arc<Statement>, RandomState>,
    statement_bytes: usize,
    /// By the key of the statement and the scope of the session.
    standings: Bounded<(u64, u64), Arc<Standing>>,
    /// The hashes of the names of functions that have been caught changing a session's identity,
    /// and when.
    setters: Bounded<u64, Instant>,
}

/// An LRU cache that takes memory only as it fills.
struct Bounded<K, V> {
    entries: LruCache<K, V, RandomState>,
    most: NonZeroUsize,
}

impl<K: std::hash::Hash + Eq, V> Bounded<K, V> {
    fn new(most: usize) -> Bounded<K, V> {
        let entries = LruCache::unbounded_with_hasher(RandomState::new());
        Bounded { entries, most: NonZeroUsize::new(most).unwrap_or(NonZeroUsize::MIN) }
    }

    fn entry(&mut self, key: K, new: impl FnOnce() -> V) -> &mut V {
        if self.entries.len() >= self.most.get() && !self.entries.contains(&key) {
            self.entries.pop_lru();
        }
        self.entries.get_or_insert_mut(key, new)
    }
}

/// How often the host has changed the settings, and how often it has invalidated.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Version {
    pub configurations: u64,
    pub invalidations: u64,
}

impl Default for RelayGroup {
    fn default() -> RelayGroup {
        RelayGroup::new(RelayConfig::default())
    }
}

impl RelayGroup {
    /// A group with no relays yet.
    pub fn new(config: RelayConfig) -> RelayGroup {
        let tables = Tables {
            heat: Bounded::new(MOST_COUNTED),
            statements: LruCache::unbounded_with_hasher(RandomState::new()),
            statement_bytes: 0,
            standings: Bounded::new(MOST_STANDINGS),
            setters: Bounded::new(MOST_SETTERS),
        };
        RelayGroup(Arc::new(Shared {
            config: Mutex::new(Arc::new(config)),
            configurations: AtomicU64::new(0),
            invalidations: AtomicU64::new(0),
            counters: Counters::new(),
            tables: Mutex::new(tables),
            has_setters: AtomicBool::new(false),
            shortness: Shortness::default(),
            random: RandomState::new(),
            draws: AtomicU64::new(0),
        }))
    }

    /// Replaces the settings. Each relay follows them from its next query on, and drops the
    /// statements that they no longer allow.
    pub fn reconfigure(&self, config: RelayConfig) {
        *lock(&self.0.config) = Arc::new(config);
        self.0.configurations.fetch_add(1, SeqCst);
    }

    /// Makes every relay drop its statements before its next query, and has every plan judged
    /// again. No migration needs this: each run proves that its statement is still exact.
    pub fn invalidate(&self) {
        lock(&self.0.tables).standings.entries.clear();
        self.0.invalidations.fetch_add(1, SeqCst);
    }

    /// The counters so far, for all its relays together.
    pub fn stats(&self) -> RelayStats {
        self.0.counters.read()
    }

    /// The statements that have become hot, with the most runs first. The first listing of each
    /// parses it, so call this away from the threads that relay queries.
    pub fn statements(&self) -> Vec<StatementReport> {
        let tables = lock(&self.0.tables);
        let statements = Vec::from_iter(tables.statements.iter().map(|(_, known)| known.clone()));
        drop(tables);
        let config = self.config();
        let mut reports = Vec::from_iter(statements.iter().map(|known| known.report(&config)));
        reports
            .sort_by_key(|report| std::cmp::Reverse(report.simple_runs() + report.prepared_runs()));
        reports
    }

    pub(crate) fn config(&self) -> Arc<RelayConfig> {
        lock(&self.0.config).clone()
    }

    pub(crate) fn version(&self) -> Version {
        Version {
            configurations: self.0.configurations.load(SeqCst),
            invalidations: self.0.invalidations.load(SeqCst),
        }
    }

    pub(crate) fn counters(&self) -> &Counters {
        &self.0.counters
    }

    pub(crate) fn new_lifespan(&self) -> Lifespan {
        Lifespan::new(self.0.shortness.clone())
    }

    /// A number that no one outside can predict.
    pub(crate) fn random(&self) -> u64 {
        self.0.random.hash_one(self.0.draws.fetch_add(1, Relaxed))
    }

    /// Between three quarters of `age` and all of it, so that things made together do not expire
    /// together.
    pub(crate) fn jittered(&self, age: Duration) -> Duration {
        age - age / 1024 * (self.random() % 256) as u32
    }

    /// Counts a run, and gives the statement if it is now hot enough to prepare for the next.
    pub(crate) fn warm(&self, text: Text<'_>, config: &RelayConfig) -> Option<Arc<Statement>> {
        let needed = config.hot_after.saturating_sub(1);
        let mut tables = lock(&self.0.tables);
        if let Some(known) = tables.statements.get(&text.key) {
            // A statement whose key collides with another's is never prepared.
            return (known.text() == text).then(|| known.clone());
        }
        let runs = tables.count(text.key);
        if runs < needed {
            drop(tables);
            // Statements that differ only in their number of rows warm up together, but one that
            // never repeats is not worth the pass of the lexer that finds its kin.
            let kin = (runs > 1).then(|| text.kin())?;
            tables = lock(&self.0.tables);
            if tables.count(kin) < needed {
                return None;
            }
        }
        Some(tables.admit(Arc::new(Statement::new(text, runs - 1))))
    }

    /// What is known of the statement's plan in sessions of the given scope.
    pub(crate) fn standing(&self, statement: &Statement, scope: u64) -> Arc<Standing> {
        let key = (statement.text().key, scope);
        lock(&self.0.tables).standings.entry(key, Arc::default).clone()
    }

    /// Records that calls of a function change the identity of the session.
    pub(crate) fn add_setter(&self, name: u64, now: Instant) {
        *lock(&self.0.tables).setters.entry(name, || now) = now;
        self.0.has_setters.store(true, Relaxed);
    }

    /// The blame may have been wrong, so it lapses. A function that deserved it is soon caught
    /// again.
    pub(crate) fn is_setter(&self, name: u64, now: Instant) -> bool {
        const LAPSE: Duration = Duration::from_secs(3_600);
        let is_recent = |&caught: &Instant| now.saturating_duration_since(caught) < LAPSE;
        self.0.has_setters.load(Relaxed)
            && lock(&self.0.tables).setters.entries.get(&name).is_some_and(is_recent)
    }
}

impl Tables {
    fn count(&mut self, key: u64) -> u32 {
        let runs = self.heat.entry(key, || 0);
        *runs = runs.saturating_add(1);
        *runs
    }

    fn admit(&mut self, statement: Arc<Statement>) -> Arc<Statement> {
        let key = statement.text().key;
        self.heat.entries.pop(&key);
        self.statement_bytes += statement.bytes();
        if let Some(replaced) = self.statements.put(key, statement.clone()) {
            self.statement_bytes -= replaced.bytes();
        }
        while (self.statements.len() > MOST_STATEMENTS
            || self.statement_bytes > MOST_STATEMENT_BYTES)
            && let Some((_, evicted)) = self.statements.pop_lru()
        {
            self.statement_bytes -= evicted.bytes();
        }
        statement
    }
}

impl fmt::Debug for RelayGroup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("RelayGroup");
        out.field("config", &self.config()).field("stats", &self.stats()).finish_non_exhaustive()
    }
}
