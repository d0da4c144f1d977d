//! What a group knows about one hot statement, whichever session runs it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use super::ledger::Account;
use super::{RelayConfig, lock};
use crate::footprint::{Footprint, Lookup};
use crate::{Dialect, Fingerprint, NormalizeOptions, Parser, Reason};

/// A statement that has run this often and is still not prepared is not reported as warming.
const WARMING_RUNS: u64 = 64;

/// All that makes two queries the same statement.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Text<'a> {
    /// A hash of the rest, which only says where to look.
    pub key: u64,
    pub sql: &'a str,
    /// The declared types of the parameters. With 0 the server infers one.
    pub types: &'a [u32],
    /// How many of the parameters, from the first, are the client's own.
    pub own_params: usize,
    /// The client's text has a backslash, so two more settings decide what it means.
    pub has_backslash: bool,
    /// A hash of how long its arrays roughly are, or 0 before they have been measured.
    pub array_lengths: u32,
    pub dialect: Dialect,
}

/// How often a statement has run in one way, and how long the runs that were timed took.
#[derive(Default)]
pub(crate) struct Runs {
    count: AtomicU64,
    timed: AtomicU64,
    nanoseconds: AtomicU64,
}

impl Runs {
    pub fn record(&self, elapsed: Option<Duration>) {
        self.count.fetch_add(1, Relaxed);
        if let Some(elapsed) = elapsed {
            self.timed.fetch_add(1, Relaxed);
            self.nanoseconds.fetch_add(elapsed.as_nanos() as u64, Relaxed);
        }
    }

    pub fn count(&self) -> u64 {
        self.count.load(Relaxed)
    }

    pub fn mean(&self) -> Option<Duration> {
        let mean = self.nanoseconds.load(Relaxed).checked_div(self.timed.load(Relaxed));
        mean.map(Duration::from_nanos)
    }
}

pub(crate) struct Statement {
    key: u64,
    sql: Box<str>,
    types: Box<[u32]>,
    own_params: usize,
    has_backslash: bool,
    array_lengths: u32,
    dialect: Dialect,
    footprint: OnceLock<Option<Footprint>>,
    /// Its fingerprint, and its text with no values.
    description: OnceLock<(Fingerprint, String)>,
    pub simple_runs: Runs,
    pub prepared_runs: Runs,
    pub account: Account,
    /// The time of its quickest simple run, and how much longer that was than the quickest query on
    /// the same connection. The second leaves out the network. Both are in nanoseconds.
    quickest: AtomicU64,
    own_time: AtomicU64,
    /// How many runs it usually has on a connection before it must start afresh.
    usual_life: AtomicU32,
    /// Whether its latest run was a prepared one, and if not why.
    outcome: Mutex<Result<(), Reason>>,
}

impl Statement {
    pub(super) fn new(text: Text<'_>, earlier_runs: u32) -> Statement {
        Statement {
            key: text.key,
            sql: text.sql.into(),
            types: text.types.into(),
            own_params: text.own_params,
            has_backslash: text.has_backslash,
            array_lengths: text.array_lengths,
            dialect: text.dialect,
            footprint: OnceLock::new(),
            description: OnceLock::new(),
            simple_runs: Runs { count: AtomicU64::new(earlier_runs.into()), ..Runs::default() },
            prepared_runs: Runs::default(),
            account: Account::default(),
            quickest: AtomicU64::new(u64::MAX),
            own_time: AtomicU64::new(u64::MAX),
            usual_life: AtomicU32::new(0),
            outcome: Mutex::new(Err(Reason::Warming)),
        }
    }

    pub fn text(&self) -> Text<'_> {
        Text {
            key: self.key,
            sql: &self.sql,
            types: &self.types,
            own_params: self.own_params,
            has_backslash: self.has_backslash,
            array_lengths: self.array_lengths,
            dialect: self.dialect,
        }
    }

    /// Roughly the memory that this takes, with its footprint and description.
    pub(super) fn bytes(&self) -> usize {
        1024 + 3 * self.sql.len() + 32 * self.types.len()
    }

    /// `None` if no guard could cover it.
    pub fn footprint(&self) -> Option<&Footprint> {
        let trace = || {
            let mut footprint = Footprint::of(&self.sql, self.own_params, self.dialect).ok()?;
            if self.has_backslash {
                let settings = ["standard_conforming_strings", "backslash_quote"];
                footprint.lookups.extend(settings.map(Lookup::Setting));
            }
            (!footprint.is_unprovable).then_some(footprint)
        };
        self.footprint.get_or_init(trace).as_ref()
    }

    fn description(&self) -> &(Fingerprint, String) {
        self.description.get_or_init(|| {
            let parser = Parser::new().dialect(self.dialect);
            let options = NormalizeOptions::default().strip_comments(true);
            let text = parser.normalize(&self.sql, options);
            let fingerprint = parser.fingerprint(&self.sql).unwrap_or(Fingerprint::from(0));
            (fingerprint, text.unwrap_or_else(|_| parser.redact(&self.sql, options)))
        })
    }

    pub fn is_forbidden(&self, config: &RelayConfig) -> bool {
        !config.forbidden.is_empty() && config.forbidden.contains(&self.description().0)
    }

    /// Takes the time of a simple run, and that of the quickest query on its connection.
    pub fn record_time(&self, elapsed: Duration, floor: Duration) {
        self.quickest.fetch_min(elapsed.as_nanos() as u64, Relaxed);
        self.own_time.fetch_min(elapsed.saturating_sub(floor).as_nanos() as u64, Relaxed);
    }

    pub fn quickest(&self) -> Duration {
        Duration::from_nanos(self.quickest.load(Relaxed))
    }

    /// The least that the server works on it, beyond what any query takes. A statement that always
    /// takes longer than the cap may only be waiting.
    pub fn own_time(&self) -> Duration {
        const CAP: Duration = Duration::from_millis(1);
        let nanoseconds = Some(self.own_time.load(Relaxed)).filter(|&time| time != u64::MAX);
        Duration::from_nanos(nanoseconds.unwrap_or(0)).min(CAP)
    }

    pub fn usual_life(&self) -> u32 {
        self.usual_life.load(Relaxed)
    }

    pub fn record_life(&self, runs: u32) {
        let mean = |usual: u32| Some(if usual == 0 { runs } else { usual.midpoint(runs) });
        let _ = self.usual_life.fetch_update(Relaxed, Relaxed, mean);
    }

    pub fn runs(&self) -> u64 {
        self.simple_runs.count() + self.prepared_runs.count()
    }

    pub fn record_outcome(&self, outcome: Result<(), Reason>) {
        *lock(&self.outcome) = outcome;
    }

    pub(super) fn report(&self, config: &RelayConfig) -> StatementReport {
        let (fingerprint, text) = self.description().clone();
        let is_mostly_prepared = self.prepared_runs.count() > self.simple_runs.count();
        let (state, reason) =
            match *lock(&self.outcome) {
                _ if self.is_forbidden(config) => (StatementState::Simple, Some(Reason::Forbidden)),
                Ok(()) => (StatementState::Prepared, None),
                // These are about one query or one connection, and not about the statement.
                Err(
                    Reason::NewConnection | Reason::Budget | Reason::HeavyValue | Reason::Fallback,
                ) if is_mostly_prepared => (StatementState::Prepared, None),
                Err(Reason::Warming | Reason::NewConnection) if self.runs() < WARMING_RUNS => {
                    (StatementState::Warming, None)
                }
                Err(reason) => (StatementState::Simple, Some(reason)),
            };
        StatementReport {
            text,
            fingerprint,
            state,
            reason,
            simple_runs: self.simple_runs.count(),
            prepared_runs: self.prepared_runs.count(),
            mean_simple_time: self.simple_runs.mean(),
            mean_prepared_time: self.prepared_runs.mean(),
            saved_time: self.account.saved(),
            spent_time: self.account.spent(),
        }
    }
}

/// How a statement was last sent, on any connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StatementState {
    /// It is new, and has not run often enough to be prepared.
    Warming,
    /// It runs as a prepared statement.
    Prepared,
    /// It is sent as it comes, for the [reason](StatementReport::reason) given.
    Simple,
}

/// One statement of a [`RelayGroup`](crate::RelayGroup::statements). It holds no values.
#[derive(Clone, Debug)]
pub struct StatementReport {
    text: String,
    fingerprint: Fingerprint,
    state: StatementState,
    reason: Option<Reason>,
    simple_runs: u64,
    prepared_runs: u64,
    mean_simple_time: Option<Duration>,
    mean_prepared_time: Option<Duration>,
    saved_time: Duration,
    spent_time: Duration,
}

impl StatementReport {
    /// Its text, with `$n` for every value and no comments. Statements that differ in a literal
    /// that stays inline, or in their parameters' types, are listed apart under the same text.
    pub fn text(&self) -> &str {
        &self.text
    }

    /// Its fingerprint, which [`RelayConfig::forbid`] takes.
    pub fn fingerprint(&self) -> Fingerprint {
        self.fingerprint
    }

    /// Whether it is prepared.
    pub fn state(&self) -> StatementState {
        self.state
    }

    /// Why it stays simple, if it does.
    pub fn reason(&self) -> Option<Reason> {
        self.reason
    }

    /// How often it was sent as it came.
    pub fn simple_runs(&self) -> u64 {
        self.simple_runs
    }

    /// How often it ran as a prepared statement.
    pub fn prepared_runs(&self) -> u64 {
        self.prepared_runs
    }

    /// The mean time of a simple run since it became hot, if one has been timed.
    pub fn mean_simple_time(&self) -> Option<Duration> {
        self.mean_simple_time
    }

    /// The mean time of a prepared run, likewise.
    pub fn mean_prepared_time(&self) -> Option<Duration> {
        self.mean_prepared_time
    }

    /// Its share of [`RelayStats::saved_time`](crate::RelayStats::saved_time).
    pub fn saved_time(&self) -> Duration {
        self.saved_time
    }

    /// Its share of [`RelayStats::spent_time`](crate::RelayStats::spent_time).
    pub fn spent_time(&self) -> Duration {
        self.spent_time
    }
}
