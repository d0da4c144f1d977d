//! A group's counters.

use std::sync::atomic::AtomicU64;
use std::sync::atomic::Ordering::Relaxed;
use std::time::Duration;

use super::ledger::Account;
use crate::Reason;

pub(crate) struct Counters {
    prepared_runs: AtomicU64,
    prepares: AtomicU64,
    simple_runs: [AtomicU64; Reason::ALL.len()],
}

impl Counters {
    pub fn new() -> Counters {
        Counters {
            prepared_runs: AtomicU64::new(0),
            prepares: AtomicU64::new(0),
            simple_runs: std::array::from_fn(|_| AtomicU64::new(0)),
        }
    }

    /// Counts a query that ran as a prepared statement, or was sent as it came for some reason.
    pub fn count_run(&self, outcome: Result<(), Reason>) {
        let count = outcome
            .map_or_else(|reason| &self.simple_runs[reason as usize], |()| &self.prepared_runs);
        count.fetch_add(1, Relaxed);
    }

    pub fn count_prepare(&self) {
        self.prepares.fetch_add(1, Relaxed);
    }

    pub fn read(&self, account: &Account) -> RelayStats {
        let counts = self.simple_runs.iter().map(|count| count.load(Relaxed));
        RelayStats {
            prepared_runs: self.prepared_runs.load(Relaxed),
            prepares: self.prepares.load(Relaxed),
            saved_time: account.saved(),
            spent_time: account.spent(),
            reasons: Reason::ALL
                .iter()
                .copied()
                .zip(counts)
                .filter(|&(_, runs)| runs > 0)
                .collect(),
        }
    }
}

/// A snapshot of a [`RelayGroup`](crate::RelayGroup)'s counters. A query here is a Query message, a
/// Bind of the unnamed statement, or the Bind that follows the Parse of a named one. Later runs of
/// the client's own named statements are not counted.
#[derive(Clone, Debug)]
pub struct RelayStats {
    prepared_runs: u64,
    prepares: u64,
    saved_time: Duration,
    spent_time: Duration,
    reasons: Vec<(Reason, u64)>,
}

impl RelayStats {
    /// Queries that ran as prepared statements.
    pub fn prepared_runs(&self) -> u64 {
        self.prepared_runs
    }

    /// Queries sent as they came, fallbacks included.
    pub fn simple_runs(&self) -> u64 {
        self.reasons().map(|(_, runs)| runs).sum()
    }

    /// Statements that the server has prepared.
    pub fn prepares(&self) -> u64 {
        self.prepares
    }

    /// Queries sent as they came after an attempt to bind them.
    pub fn fallbacks(&self) -> u64 {
        self.reasons().find(|&(reason, _)| reason == Reason::Fallback).map_or(0, |(_, runs)| runs)
    }

    /// An estimate of the server's time that prepared runs have saved, after their checks. For a
    /// group that only observes, it is what they would have saved.
    pub fn saved_time(&self) -> Duration {
        self.saved_time
    }

    /// The server's time that has gone on preparing statements and on fallbacks, or would have. The
    /// gain is [`saved_time`](Self::saved_time) less this.
    pub fn spent_time(&self) -> Duration {
        self.spent_time
    }

    /// The number of queries sent as they came, for each reason that has occurred.
    pub fn reasons(&self) -> impl Iterator<Item = (Reason, u64)> {
        self.reasons.iter().copied()
    }
}
