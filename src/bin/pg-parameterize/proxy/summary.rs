//! How much of the traffic is prepared, what that saves, and why the rest is not.

use std::cmp::Reverse;

use pg_parameterize::{Reason, RelayStats};
use tracing::info;

use super::Shared;
use super::remedy::{Connections, remedy};
use super::savings::{self, Savings};

/// How many reasons the status page and the log on exit give.
const MAIN_REASONS: usize = 5;
/// How many statements the log on exit gives.
const MAIN_STATEMENTS: usize = 20;

/// BEGIN, COMMIT and their like can never be prepared, so they are not counted as queries.
pub struct Summary {
    pub queries: u64,
    /// The queries that ran as prepared statements, or would have been tried when observing.
    pub prepared: u64,
    pub transaction_control: u64,
    /// Why the other queries were sent as they came, with the most frequent first.
    pub reasons: Vec<(Reason, u64)>,
    pub savings: Savings,
    connections: Connections,
}

impl Summary {
    pub fn of(stats: &RelayStats, shared: &Shared) -> Summary {
        let mut prepared = stats.prepared_runs();
        let mut transaction_control = 0;
        let mut reasons = Vec::new();
        for (reason, runs) in stats.reasons() {
            match reason {
                Reason::Observing if shared.settings().options.observe => prepared += runs,
                Reason::TransactionControl => transaction_control += runs,
                _ => reasons.push((reason, runs)),
            }
        }
        reasons.sort_by_key(|&(_, runs)| Reverse(runs));
        let queries = prepared + reasons.iter().map(|(_, runs)| runs).sum::<u64>();
        let savings = Savings { saved: stats.saved_time(), spent: stats.spent_time() };
        let connections = Connections::of(&shared.admission.counts(), queries);
        Summary { queries, prepared, transaction_control, reasons, savings, connections }
    }

    pub fn remedy(&self, reason: Reason) -> &'static str {
        remedy(reason, self.connections)
    }

    /// From 0 to 1, and 0 if there have been no queries.
    pub fn share(&self, runs: u64) -> f64 {
        runs as f64 / self.queries.max(1) as f64
    }

    pub fn main_reasons(&self) -> impl Iterator<Item = &(Reason, u64)> {
        self.reasons.iter().take(MAIN_REASONS)
    }

    fn log_observations(&self) {
        if self.queries == 0 {
            info!("observed no queries; a client's own named statements are not counted");
            return;
        }
        info!(
            "observed {} queries, besides {} of transaction control: \
             about {:.1}% would have been prepared",
            self.queries,
            self.transaction_control,
            100.0 * self.share(self.prepared)
        );
        for &(reason, runs) in self.main_reasons() {
            let percent = 100.0 * self.share(runs);
            info!("{percent:5.1}% {}: {reason}. {}", reason.name(), self.remedy(reason));
        }
    }
}

/// The report on exit.
pub fn log(shared: &Shared) {
    let (rewrites, runs) = (shared.rewriter.stats(), shared.group.stats());
    info!(
        "{} hits, {} misses, {} prepared runs, {} simple runs, {} prepares, {} fallbacks",
        rewrites.hits(),
        rewrites.misses(),
        runs.prepared_runs(),
        runs.simple_runs(),
        runs.prepares(),
        runs.fallbacks()
    );
    let summary = Summary::of(&runs, shared);
    let is_observing = shared.settings().options.observe;
    if is_observing {
        summary.log_observations();
    }
    let verb = if is_observing { "would have gained" } else { "gained" };
    let statements = savings::by_fingerprint(&shared.group.statements(), MAIN_STATEMENTS);
    let each = statements.iter().map(|(name, savings)| (Some(name.as_str()), *savings));
    for (fingerprint, savings) in [(None, summary.savings)].into_iter().chain(each) {
        let scope = if fingerprint.is_some() { "on these queries" } else { "in all" };
        info!(
            fingerprint,
            saved_seconds = savings.saved.as_secs_f64(),
            spent_seconds = savings.spent.as_secs_f64(),
            "the server {verb} about {savings} {scope}"
        );
    }
}
