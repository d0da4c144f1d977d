//! What the relays of a group have in common.

use std::fmt;
use std::hash::Hash;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use ahash::RandomState;
use lru::LruCache;

use super::ledger::Ledger;
use super::stats::Counters;
use super::{
    Approval, Dossier, RelayConfig, RelayStats, Standing, Statement, StatementReport, Text, lock,
};
use crate::relay::catalog::{Answer, Question};

const MOST_COUNTED: usize = 16_384;
const MOST_STATEMENT_BYTES: usize = 16 << 20;
const MOST_DOSSIERS: usize = 16_384;
const MOST_ANSWER_BYTES: usize = 16 << 20;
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
    ledger: Arc<Ledger>,
    random: RandomState,
    draws: AtomicU64,
}

struct Tables {
    /// The runs of statements that are not hot yet, by their keys.
    heat: Bounded<u64, u32>,
    statements: Bounded<u64, Arc<Statement>>,
    /// By the key of the statement and the scope of the session.
    dossiers: Bounded<(u64, u64), Arc<Dossier>>,
    /// What the catalog last said, by scope. No statement is prepared or refused on these alone.
    answers: Bounded<(u64, Question), Arc<Answer>>,
    /// The hashes of the names of functions that have been caught changing a session's identity,
    /// and when.
    setters: Bounded<u64, Instant>,
}

/// An LRU cache with a bound on the total weight of its entries. It takes memory only as it fills.
struct Bounded<K, V> {
    entries: LruCache<K, (V, usize), RandomState>,
    weight: usize,
    most: usize,
}

impl<K: Hash + Eq, V: Clone> Bounded<K, V> {
    fn new(most: usize) -> Bounded<K, V> {
        Bounded { entries: LruCache::unbounded_with_hasher(RandomState::new()), weight: 0, most }
    }

    fn get(&mut self, key: &K) -> Option<V> {
        self.entries.get(key).map(|(value, _)| value.clone())
    }

    fn values(&self) -> Vec<V> {
        self.entries.iter().map(|(_, (value, _))| value.clone()).collect()
    }

    fn put(&mut self, key: K, value: V, weight: usize) {
        self.remove(&key);
        while self.weight + weight > self.most
            && let Some((_, (_, evicted))) = self.entries.pop_lru()
        {
            self.weight -= evicted;
        }
        self.weight += weight;
        self.entries.put(key, (value, weight));
    }

    fn remove(&mut self, key: &K) {
        self.weight -= self.entries.pop(key).map_or(0, |(_, weight)| weight);
    }
}

/// Hashes of what sessions must have in common to share what they learn.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Scope {
    /// The server and the database, which is enough for a question about the catalog alone.
    pub database: u64,
    /// Those, the role and the settings.
    pub session: u64,
}

impl Scope {
    fn key(self, question: &Question) -> (u64, Question) {
        (
            if question.needs_the_clients_path() { self.session } else { self.database },
            question.clone(),
        )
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
            statements: Bounded::new(MOST_STATEMENT_BYTES),
            dossiers: Bounded::new(MOST_DOSSIERS),
            answers: Bounded::new(MOST_ANSWER_BYTES),
            setters: Bounded::new(MOST_SETTERS),
        };
        RelayGroup(Arc::new(Shared {
            config: Mutex::new(Arc::new(config)),
            configurations: AtomicU64::new(0),
            invalidations: AtomicU64::new(0),
            counters: Counters::new(),
            tables: Mutex::new(tables),
            has_setters: AtomicBool::new(false),
            ledger: Ledger::new(),
            random: RandomState::new(),
            draws: AtomicU64::new(0),
        }))
    }

    /// Replaces the settings. Each relay follows them from its next query on, and drops the
    /// statements that they no longer allow. If [`observe`](RelayConfig::observe) changes, the times
    /// saved and spent start again from zero, so that supposed ones are never mixed with real ones.
    pub fn reconfigure(&self, config: RelayConfig) {
        let is_observing = config.observe;
        let earlier = std::mem::replace(&mut *lock(&self.0.config), Arc::new(config));
        if earlier.observe != is_observing {
            self.0.ledger.reopen();
            for statement in lock(&self.0.tables).statements.values() {
                statement.account.clear();
            }
        }
        self.0.configurations.fetch_add(1, SeqCst);
    }

    /// Makes every relay drop its statements before its next query, and has every plan judged
    /// again. No migration needs this: each run proves that its statement is still exact.
    pub fn invalidate(&self) {
        let mut tables = lock(&self.0.tables);
        tables.dossiers = Bounded::new(MOST_DOSSIERS);
        tables.answers = Bounded::new(MOST_ANSWER_BYTES);
        self.0.invalidations.fetch_add(1, SeqCst);
    }

    /// The counters so far, for all its relays together.
    pub fn stats(&self) -> RelayStats {
        self.0.counters.read(&self.0.ledger.total)
    }

    /// The statements that have become hot, with the most runs first. The first listing of each
    /// parses it, so call this away from the threads that relay queries.
    pub fn statements(&self) -> Vec<StatementReport> {
        let statements = lock(&self.0.tables).statements.values();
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

    pub(crate) fn ledger(&self) -> &Arc<Ledger> {
        &self.0.ledger
    }

    /// A number that no one outside can predict.
    pub(crate) fn random(&self) -> u64 {
        self.0.random.hash_one(self.0.draws.fetch_add(1, Relaxed))
    }

    /// Counts a run, and gives the statement if it is now hot.
    pub(crate) fn warm(&self, text: Text<'_>, config: &RelayConfig) -> Option<Arc<Statement>> {
        let mut tables = lock(&self.0.tables);
        if let Some(known) = tables.statements.get(&text.key) {
            // A statement whose key collides with another's is never prepared.
            return (known.text() == text).then_some(known);
        }
        let earlier_runs = tables.heat.get(&text.key).unwrap_or(0);
        // The run before the first prepared one must show that the statement succeeds.
        if !config.eager && earlier_runs.saturating_add(2) < config.hot_after {
            tables.heat.put(text.key, earlier_runs + 1, 1);
            return None;
        }
        let statement = Arc::new(Statement::new(text, earlier_runs));
        tables.heat.remove(&text.key);
        tables.statements.put(text.key, statement.clone(), statement.bytes());
        Some(statement)
    }

    pub(crate) fn dossier(&self, statement: &Statement, scope: Scope) -> Arc<Dossier> {
        let key = (statement.text().key, scope.session);
        let dossiers = &mut lock(&self.0.tables).dossiers;
        dossiers.get(&key).unwrap_or_else(|| {
            let dossier = Arc::<Dossier>::default();
            dossiers.put(key, dossier.clone(), 1);
            dossier
        })
    }

    pub(crate) fn answer(&self, scope: Scope, question: &Question) -> Option<Arc<Answer>> {
        lock(&self.0.tables).answers.get(&scope.key(question))
    }

    pub(crate) fn learn(&self, scope: Scope, question: &Question, answer: Arc<Answer>) {
        let bytes = question.bytes_with(&answer);
        lock(&self.0.tables).answers.put(scope.key(question), answer, bytes);
    }

    /// Has every connection drop a statement whose relations have changed, along with the others that
    /// reach all of those. That spares each of them a failed run, and the server's log an error.
    pub(crate) fn outdate(&self, approval: &Approval) {
        approval.make_stale();
        let mut tables = lock(&self.0.tables);
        for (question, _) in &approval.findings.evidence {
            tables.answers.remove(&approval.scope.key(question));
        }
        let dossiers = tables.dossiers.values();
        drop(tables);
        let changed = &approval.findings.relations;
        for dossier in dossiers.into_iter().filter(|_| !changed.is_empty()) {
            if let Standing::Approved(other) = dossier.standing()
                && other.scope.database == approval.scope.database
                && other.findings.relations.is_superset(changed)
            {
                other.make_stale();
            }
        }
    }

    /// Records that calls of a function change the identity of the session.
    pub(crate) fn add_setter(&self, name: u64, now: Instant) {
        lock(&self.0.tables).setters.put(name, now, 1);
        self.0.has_setters.store(true, Relaxed);
    }

    /// The blame may have been wrong, so it lapses. A function that deserved it is soon caught
    /// again.
    pub(crate) fn is_setter(&self, name: u64, now: Instant) -> bool {
        const LAPSE: Duration = Duration::from_secs(3_600);
        let is_recent = |caught: Instant| now.saturating_duration_since(caught) < LAPSE;
        self.0.has_setters.load(Relaxed)
            && lock(&self.0.tables).setters.get(&name).is_some_and(is_recent)
    }
}

impl fmt::Debug for RelayGroup {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("RelayGroup");
        out.field("config", &self.config()).field("stats", &self.stats()).finish_non_exhaustive()
    }
}
