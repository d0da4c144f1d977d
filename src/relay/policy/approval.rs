//! All that a connection needs in order to prepare a statement that has been found safe.

use std::sync::Arc;
use std::sync::atomic::Ordering::{Relaxed, SeqCst};
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::time::{Duration, Instant};

use super::ledger::{FALLBACK, Saving, check};
use super::{Doubts, Scope};
use crate::footprint::Footprint;
use crate::relay::catalog::{Findings, Limit, is_looked_up};
use crate::relay::plan::Shape;

pub(crate) struct Approval {
    pub scope: Scope,
    pub findings: Findings,
    /// The types that the server gave its parameters.
    pub types: Vec<u32>,
    pub returns_rows: bool,
    pub modifies: bool,
    /// The index of each parameter that may not fit its column, with that column's limit.
    pub limits: Vec<(usize, Limit)>,
    pub preflight: Option<Preflight>,
    pub shape: Shape,
    /// The indices of the parameters that could be pinned if some value gets another plan.
    pub tested_params: Vec<usize>,
    /// The indices of the parameters that it computes with.
    pub computed_params: Vec<usize>,
    pub doubts: Doubts,
    pub saving: Saving,
    /// The estimate of its memory in the server.
    pub server_bytes: usize,
    pub made_at: Instant,
    pub record: Record,
}

/// A statement that evaluates the expressions which the planner would have, so that they fail as early.
pub(crate) struct Preflight {
    pub sql: String,
    /// For each of its parameters, the index of the statement's that it takes its value from.
    pub params: Vec<usize>,
}

/// What has become of an approval on all connections.
///
/// A new connection's tripwire shows the changes from its own Parse on, but not those since the
/// survey. If an older tripwire still holds after that Parse, there have been none. So a connection
/// takes a ticket, and each run that passes vouches for all the tickets taken before it was sent.
#[derive(Default)]
pub(crate) struct Record {
    is_stale: AtomicBool,
    tickets: AtomicU64,
    vouched: AtomicU64,
    /// Each connection whose tripwire goes back to the survey holds a clone.
    holders: Arc<()>,
    /// Rises with each fallback, and falls with the prepared runs that make up for it.
    fallbacks: AtomicU32,
}

impl Approval {
    pub fn is_stale(&self) -> bool {
        self.record.is_stale.load(Relaxed)
    }

    /// Has every connection drop the statement.
    pub fn make_stale(&self) {
        self.record.is_stale.store(true, Relaxed);
    }

    pub fn take_ticket(&self) -> u64 {
        self.record.tickets.fetch_add(1, SeqCst) + 1
    }

    pub fn latest_ticket(&self) -> u64 {
        self.record.tickets.load(SeqCst)
    }

    pub fn vouch_for(&self, ticket: u64) {
        if !self.is_vouched_for(ticket) {
            self.record.vouched.fetch_max(ticket, SeqCst);
        }
    }

    pub fn is_vouched_for(&self, ticket: u64) -> bool {
        self.record.vouched.load(SeqCst) >= ticket
    }

    pub fn hold(&self) -> Arc<()> {
        self.record.holders.clone()
    }

    pub fn has_holders(&self) -> bool {
        Arc::strong_count(&self.record.holders) > 1
    }

    /// Counts a fallback for which the client's values were to blame. Returns whether such fallbacks
    /// now cost more than the prepared runs between them save.
    pub fn count_fallback(&self) -> bool {
        const FORGIVEN: u32 = 32;
        let runs_to_repay =
            FALLBACK.div_duration_f32(self.saving.total()).ceil().min(1_000.0) as u32;
        self.record.fallbacks.fetch_add(runs_to_repay, Relaxed) > FORGIVEN * runs_to_repay
    }

    pub fn count_run(&self) {
        let _ = self.record.fallbacks.fetch_update(Relaxed, Relaxed, |debt| debt.checked_sub(1));
    }

    /// A Bind locks relations in another order than parsing does. It cannot deadlock if it never
    /// waits, and leaves any waiting to the client's own text.
    pub fn has_several_locks(&self) -> bool {
        self.findings.tables.len() > 1
    }

    /// A Bind reads its values first and waits for its locks second, and a migration could rename an
    /// enum's label meanwhile.
    pub fn looks_values_up(&self) -> bool {
        self.types.iter().copied().any(is_looked_up)
    }

    /// What the checks of a run cost, wherever in a transaction it stands.
    pub fn cost_of_checks(&self) -> Duration {
        let Findings { guard, facts, catalog_reads, .. } = &self.findings;
        let statements = [guard.is_some(), *catalog_reads > 0, self.preflight.is_some()];
        check::TRIPWIRE
            + check::STATEMENT * statements.into_iter().map(u32::from).sum()
            + check::FACT * *facts as u32
            + check::CATALOG_READ * *catalog_reads as u32
            + check::IMPATIENCE * self.has_several_locks().into()
            + check::SECOND_BIND * self.looks_values_up().into()
    }

    /// Estimates the memory that a statement and its checks take in the server, which only a
    /// privileged role could measure. The server keeps the raw tree, the analysed tree and the plan,
    /// each in blocks that double in size. The factors were fitted to `pg_backend_memory_contexts`,
    /// and then raised by about half.
    pub fn estimate_bytes(
        footprint: &Footprint,
        findings: &Findings,
        nodes: usize,
        text: usize,
    ) -> usize {
        let size = &footprint.size;
        // Every column's name is copied, again for each join, and a star makes an expression of each.
        let per_column = if size.has_star { 1_200 } else { 256 } + 256 * size.joins;
        let repeats = size.mentions.saturating_sub(footprint.relations.len()).min(4);
        let columns: usize = findings.tables.iter().map(|table| table.columns.len()).sum();
        let trees = 2 * text + 448 * size.nodes + per_column * columns * (1 + repeats);
        let tripwire = (10 << 10) + 1_024 * findings.relations.len();
        let guard = findings.guard.as_ref().map_or(0, |sql| (16 << 10) + 96 * sql.len());
        (12 << 10) + trees + 4 * findings.definitions + (4 << 10) * nodes + tripwire + guard
    }
}
