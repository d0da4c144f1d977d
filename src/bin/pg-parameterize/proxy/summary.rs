//! How much of the traffic is prepared, and what an operator can do about the rest.

use std::cmp::Reverse;

use pg_parameterize::{Reason, RelayStats};

use super::log::log;

/// How many reasons the report on exit gives.
const MAIN_REASONS: usize = 5;

/// BEGIN, COMMIT and their like can never be prepared, so they are not counted as queries.
pub struct Summary {
    pub queries: u64,
    /// The queries that ran as prepared statements, or would have been tried when observing.
    pub prepared: u64,
    pub transaction_control: u64,
    /// Why the other queries were sent as they came, with the most frequent first.
    pub reasons: Vec<(Reason, u64)>,
}

impl Summary {
    pub fn of(stats: &RelayStats) -> Summary {
        let mut prepared = stats.prepared_runs();
        let mut transaction_control = 0;
        let mut reasons = Vec::new();
        for (reason, runs) in stats.reasons() {
            match reason {
                Reason::Observing => prepared += runs,
                Reason::TransactionControl => transaction_control += runs,
                _ => reasons.push((reason, runs)),
            }
        }
        reasons.sort_by_key(|&(_, runs)| Reverse(runs));
        let queries = prepared + reasons.iter().map(|(_, runs)| runs).sum::<u64>();
        Summary { queries, prepared, transaction_control, reasons }
    }

    /// From 0 to 1, and 0 if there have been no queries.
    pub fn share(&self, runs: u64) -> f64 {
        runs as f64 / self.queries.max(1) as f64
    }

    pub fn log_observations(&self) {
        if self.queries == 0 {
            log!("observed no queries; a client's own named statements are not counted");
            return;
        }
        log!(
            "observed {} queries, besides {} of transaction control: \
             about {:.1}% would have been prepared",
            self.queries,
            self.transaction_control,
            100.0 * self.share(self.prepared)
        );
        for &(reason, runs) in self.reasons.iter().take(MAIN_REASONS) {
            let percent = 100.0 * self.share(runs);
            log!("{percent:5.1}% {}: {reason}. {}", reason.name(), remedy(reason));
        }
    }
}

pub fn remedy(reason: Reason) -> &'static str {
    match reason {
        Reason::NewConnection => {
            "Keep connections open for longer, or put a pooler between the clients and the proxy."
        }
        Reason::Comment => "If the comments hold trace IDs, pass --drop-comments.",
        Reason::Warming | Reason::FirstSight => {
            "This share falls with time, unless the queries differ in more than their values."
        }
        Reason::Pooler => "Put the proxy between the pooler and the server.",
        Reason::Pipelined => "Nothing helps, unless the client can wait for each reply.",
        Reason::MultipleStatements => "Send one statement in each query.",
        Reason::TooLong => {
            "Raise --max-query-bytes, and keep --max-statement-bytes at four times that or more."
        }
        Reason::ServerMemory => "Raise --max-server-bytes.",
        Reason::Disabled => "Set --statement-cache-capacity above 0.",
        Reason::Forbidden => "Take its fingerprint out of the --forbid file, and send SIGHUP.",
        Reason::Encoding => "Connect with client_encoding=UTF8.",
        Reason::ServerVersion => "Use a version of PostgreSQL that the proxy supports.",
        Reason::ClockString => "Write now() or CURRENT_DATE in place of the string.",
        Reason::Standby => "On a standby, run reads outside transaction blocks.",
        Reason::Invalid | Reason::FailedTransaction => "Look for errors in the server's log.",
        Reason::Fallback => {
            "A few follow each change of schema. If they go on, --forbid the statement."
        }
        Reason::RiskyPlan | Reason::SlowRun | Reason::Partitions | Reason::NoGain => {
            "Nothing is needed: these are better planned for each run. /statements lists them."
        }
        _ => "Nothing helps: these cannot be prepared, and run as they would without the proxy.",
    }
}
