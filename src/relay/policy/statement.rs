//! What a group knows about one hot statement, whichever session runs it.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicU32, AtomicU64};
use std::sync::{Mutex, OnceLock};
use std::time::Duration;

use xxhash_rust::xxh3::xxh3_64_with_seed;

use super::{RelayConfig, lock};
use crate::footprint::Footprint;
use crate::lex::{Lexeme, Tokens};
use crate::shape::family_hash;
use crate::{Dialect, Fingerprint, NormalizeOptions, Parser, Reason};

/// Preparing costs about what this many prepared runs of a small query save. The server plans the
/// first five all the same.
pub(crate) const PAYBACK_RUNS: u32 = 16;
/// With a survey of the catalog, it costs this many times as much.
const SURVEY_FACTOR: u32 = 4;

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
    pub dialect: Dialect,
}

impl Text<'_> {
    /// A hash that statements share if they differ only in how many rows or items they have.
    pub(super) fn kin(&self) -> u64 {
        let bytes = self.sql.as_bytes();
        let mut hash = family_hash(self.sql, self.dialect, false);
        for token in Tokens::new(bytes, self.dialect) {
            if matches!(token.kind, Lexeme::Literal(_)) {
                hash = xxh3_64_with_seed(&bytes[token.span()], hash);
            }
        }
        hash
    }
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
    dialect: Dialect,
    footprint: OnceLock<Option<Footprint>>,
    /// Its fingerprint, and its text with no values.
    description: OnceLock<(Fingerprint, String)>,
    pub simple_runs: Runs,
    pub prepared_runs: Runs,
    /// Rises when a connection drops it before preparing has paid, and falls when it has.
    waste: AtomicU32,
    /// How the latest attempt to prepare it ended, on any connection.
    outcome: Mutex<Option<Result<(), Reason>>>,
}

impl Statement {
    pub(super) fn new(text: Text<'_>, earlier_runs: u32) -> Statement {
        Statement {
            key: text.key,
            sql: text.sql.into(),
            types: text.types.into(),
            own_params: text.own_params,
            has_backslash: text.has_backslash,
            dialect: text.dialect,
            footprint: OnceLock::new(),
            description: OnceLock::new(),
            simple_runs: Runs { count: AtomicU64::new(earlier_runs.into()), ..Runs::default() },
            prepared_runs: Runs::default(),
            waste: AtomicU32::new(0),
            outcome: Mutex::new(None),
        }
    }

    pub fn text(&self) -> Text<'_> {
        Text {
            key: self.key,
            sql: &self.sql,
            types: &self.types,
            own_params: self.own_params,
            has_backslash: self.has_backslash,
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
            let mut footprint = Footprint::of(&self.sql, self.dialect).ok()?;
            if self.has_backslash {
                let settings = ["standard_conforming_strings", "backslash_quote"];
                footprint.dependencies.settings.extend(settings);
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

    /// How many runs a connection should see before it prepares the statement. This is 1 unless
    /// preparing has often been wasted: on short connections, in a full cache, or under much DDL.
    pub fn patience(&self) -> u32 {
        const FORGIVEN: u32 = 2;
        1 << self.waste.load(Relaxed).saturating_sub(FORGIVEN)
    }

    /// Records how many prepared runs came of preparing it once.
    pub fn record_return(&self, runs: u32, took_a_survey: bool) {
        const MOST_WASTE: u32 = 11;
        // Each join takes about as long to plan as a small query does.
        let joins = self.footprint().map_or(0, |footprint| footprint.joins as u32);
        let saved = runs.saturating_mul(1 + joins);
        let spent = if took_a_survey { SURVEY_FACTOR * PAYBACK_RUNS } else { PAYBACK_RUNS };
        let _ = self.waste.fetch_update(Relaxed, Relaxed, |waste| match saved < spent {
            true => Some(MOST_WASTE.min(waste + 1)),
            false => Some(waste / 2),
        });
    }

    pub fn record_outcome(&self, outcome: Result<(), Reason>) {
        *lock(&self.outcome) = Some(outcome);
    }

    pub(super) fn report(&self, config: &RelayConfig) -> StatementReport {
        let (fingerprint, text) = self.description().clone();
        let (state, reason) = match *lock(&self.outcome) {
            _ if self.is_forbidden(config) => (StatementState::Simple, Some(Reason::Forbidden)),
            None => (StatementState::Warming, None),
            Some(Ok(())) => (StatementState::Prepared, None),
            Some(Err(reason)) => (StatementState::Simple, Some(reason)),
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
        }
    }
}

/// How the latest attempt to prepare a statement ended, on any connection.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StatementState {
    /// No connection has tried yet.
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

    /// The mean time of a simple run since it became hot, if the host calls
    /// [`receive_at`](crate::Relay::receive_at).
    pub fn mean_simple_time(&self) -> Option<Duration> {
        self.mean_simple_time
    }

    /// The mean time of a prepared run, likewise.
    pub fn mean_prepared_time(&self) -> Option<Duration> {
        self.mean_prepared_time
    }
}
