//! What one backend has prepared, and what may be prepared on it next. No I/O.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::time::{Duration, Instant};

use ahash::{AHashMap, RandomState};
use lru::LruCache;

use super::job::{self, Job};
use crate::footprint::{Dependencies, Footprint};
use crate::relay::policy::{
    Approval, PAYBACK_RUNS, Pace, Standing, Statement, Text, Trial, Verdict,
};
use crate::relay::proof::{Checks, Findings, Limit};
use crate::relay::protocol::Target;
use crate::relay::protocol::write::Writer;
use crate::{Reason, RelayConfig};

/// A statement that has run this often before it fails was not prepared in vain.
const PROVEN_RUNS: u32 = 32;
/// A relay that only observes supposes that a statement would be prepared after this many runs.
const UNCOUNTED_RUNS: u32 = 8;

/// The keys of a statement and of the session that it was prepared in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Slot {
    pub statement: u64,
    pub session: u64,
}

/// A witness and a guard, which the statements with the same dependencies share.
pub(super) struct Proof {
    pub session: u64,
    pub dependencies: Dependencies,
    /// Only the labels among these are guarded.
    pub inline_strings: Vec<String>,
    pub findings: Findings,
    /// The names of the two statements.
    pub witness: Option<String>,
    pub guard: Option<String>,
    pub checks: Checks,
    /// The transaction in which it was surveyed, if that read an old snapshot and so may have
    /// missed a change. No statement uses such a proof. It only shows a survey in a later
    /// transaction that nothing has changed since before that one's snapshot.
    pub tentative_in: Option<u64>,
    /// The row that the guard returns while nothing has changed.
    pub stamp: Vec<u8>,
    /// No statement has been prepared with it yet.
    pub is_new: AtomicBool,
    pub server_bytes: usize,
}

pub(super) struct Prepared {
    pub name: String,
    pub statement: Arc<Statement>,
    pub standing: Arc<Standing>,
    pub approval: Arc<Approval>,
    pub proof: Arc<Proof>,
    /// The standing's count of recalls when this was prepared.
    pub recalls: u32,
    pub returns_rows: bool,
    /// It was the first to use its proof.
    pub took_a_survey: bool,
    /// The index of each parameter that may not fit its column, with that column's limit.
    pub limits: Vec<(usize, Limit)>,
    /// The session's `client_connection_check_interval`.
    pub check_interval: Duration,
    pub prepared_at: Instant,
    pub lifetime: Duration,
    /// When its proof last held.
    pub proven_at: Instant,
    pub runs: u32,
    pub pace: Pace,
    pub trial: Trial,
}

impl Prepared {
    /// Has every connection drop the statement, for how its runs went.
    pub fn back_out(&self, verdict: Verdict, now: Instant, config: &RelayConfig) {
        self.statement.record_outcome(verdict.outcome());
        self.standing.back_out(verdict, now, config.max_age);
    }
}

impl Drop for Prepared {
    fn drop(&mut self) {
        self.statement.record_return(self.runs, self.took_a_survey);
    }
}

/// A hot statement that is not prepared on this connection.
#[derive(Clone, Copy, Default)]
struct Waiting {
    runs: u32,
    /// Attempts in a row that soon failed. Each after the first makes the wait eight times as long.
    failures: u8,
    /// It cannot be prepared in this session, for now.
    block: Option<Reason>,
}

pub(super) struct Statements {
    /// Only those that the server has confirmed.
    prepared: LruCache<Slot, Prepared, RandomState>,
    proofs: Vec<Arc<Proof>>,
    text_bytes: usize,
    server_bytes: usize,
    waiting: AHashMap<Slot, Waiting>,
    waiting_since: Option<Instant>,
    /// The names that are no longer used, and not yet closed.
    unused: Vec<String>,
    /// Random, so that no name of the client's can clash. On its own it names our portal, and the
    /// statement that releases our savepoint.
    pub prefix: String,
    pub has_release: bool,
    names_issued: u64,
}

impl Statements {
    pub fn new(random: u64) -> Statements {
        Statements {
            prepared: LruCache::unbounded_with_hasher(RandomState::new()),
            proofs: Vec::new(),
            text_bytes: 0,
            server_bytes: 0,
            waiting: AHashMap::new(),
            waiting_since: None,
            unused: Vec::new(),
            prefix: format!("pgp_{:010x}", random >> 24),
            has_release: false,
            names_issued: 0,
        }
    }

    pub fn len(&self) -> usize {
        self.prepared.len()
    }

    pub fn new_name(&mut self) -> String {
        self.names_issued += 1;
        format!("{}_{}", self.prefix, self.names_issued)
    }

    pub fn get(&self, slot: Slot) -> Option<&Prepared> {
        self.prepared.peek(&slot)
    }

    pub fn get_mut(&mut self, slot: Slot) -> Option<&mut Prepared> {
        self.prepared.peek_mut(&slot)
    }

    /// Whether the slot has this very statement, fit to run. One that is not fit is dropped.
    pub fn is_usable(&mut self, slot: Slot, text: Text<'_>, now: Instant) -> bool {
        let Some(prepared) = self.prepared.get(&slot) else { return false };
        let is_current = prepared.recalls == prepared.standing.recalls()
            && now.saturating_duration_since(prepared.prepared_at) < prepared.lifetime;
        if is_current {
            return prepared.statement.text() == text;
        }
        self.remove(slot);
        false
    }

    /// Counts a run of a hot statement that is not prepared here, and says why not to prepare it
    /// now.
    pub fn count_run(
        &mut self,
        slot: Slot,
        statement: &Statement,
        now: Instant,
        config: &RelayConfig,
    ) -> Result<(), Reason> {
        self.forget_old_runs(now, config);
        let waiting = self.waiting.entry(slot).or_default();
        waiting.runs = waiting.runs.saturating_add(1);
        if config.observe {
            let would_pay = waiting.runs > UNCOUNTED_RUNS;
            return Err(if would_pay { Reason::Observing } else { Reason::NewConnection });
        }
        match waiting.block {
            Some(reason) => Err(reason),
            None if waiting.failures > 1 && waiting.runs < 1 << (3 * (waiting.failures - 1)) => {
                Err(Reason::Unprovable)
            }
            None if waiting.runs < statement.patience() => Err(Reason::NewConnection),
            None => Ok(()),
        }
    }

    /// Runs count for one maximum age, since that is how long a statement has to pay for itself.
    fn forget_old_runs(&mut self, now: Instant, config: &RelayConfig) {
        let since = *self.waiting_since.get_or_insert(now);
        if now.saturating_duration_since(since) >= config.max_age {
            self.waiting_since = Some(now);
            self.waiting.retain(|_, waiting| waiting.runs >= PAYBACK_RUNS);
            for waiting in self.waiting.values_mut() {
                *waiting = Waiting { runs: u32::MAX, failures: waiting.failures, block: None };
            }
        }
        if self.waiting.len() >= config.capacity.saturating_mul(3).max(256) {
            self.waiting.clear();
        }
    }

    /// Keeps the statement simple in this session, for up to one maximum age.
    pub fn block(&mut self, slot: Slot, reason: Reason) {
        self.remove(slot);
        self.waiting.entry(slot).or_default().block = Some(reason);
    }

    /// Drops a statement that has failed, or records that it could not be prepared.
    pub fn strike(&mut self, slot: Slot) {
        const MOST_FAILURES: u8 = 5;
        let had_proven_itself = self.get(slot).is_some_and(|prepared| prepared.runs >= PROVEN_RUNS);
        self.remove(slot);
        let waiting = self.waiting.entry(slot).or_default();
        if had_proven_itself {
            waiting.failures = 0;
        } else {
            *waiting =
                Waiting { runs: 0, failures: MOST_FAILURES.min(waiting.failures + 1), block: None };
        }
    }

    /// Forgets which statements have failed or been blocked.
    pub fn forgive(&mut self) {
        self.waiting.clear();
    }

    pub fn find_proof(
        &self,
        session: u64,
        footprint: &Footprint,
        checks: Checks,
    ) -> Option<Arc<Proof>> {
        let covers = |proof: &&Arc<Proof>| {
            let guards_labels =
                !proof.findings.has_labels() || proof.inline_strings == footprint.inline_strings;
            (proof.session, proof.checks) == (session, checks)
                && proof.dependencies == footprint.dependencies
                && guards_labels
        };
        self.proofs.iter().find(covers).cloned()
    }

    /// The server has confirmed the witness and the guard.
    pub fn add_proof(&mut self, proof: Arc<Proof>, config: &RelayConfig) {
        self.server_bytes += proof.server_bytes;
        self.proofs.push(proof);
        self.keep_within_bounds(config);
    }

    /// The server has confirmed the statement.
    pub fn insert(&mut self, slot: Slot, prepared: Prepared, config: &RelayConfig) {
        self.remove(slot);
        if let Some(waiting) = self.waiting.get_mut(&slot) {
            waiting.runs = 0;
        }
        self.text_bytes += prepared.statement.text().sql.len();
        self.server_bytes += prepared.approval.server_bytes;
        self.prepared.put(slot, prepared);

        self.keep_within_bounds(config);
    }

    /// Drops what new settings do not allow.
    pub fn conform(&mut self, config: &RelayConfig) {
        self.remove_where(|prepared| config.observe || prepared.statement.is_forbidden(config));
        while self.drop_an_unused_proof() {}
        self.keep_within_bounds(config);
    }

    /// A proof that no statement uses is kept while there is room, since a statement may be waiting
    /// for its next run to be prepared with it.
    fn keep_within_bounds(&mut self, config: &RelayConfig) {
        loop {
            let lacks_room = self.server_bytes > config.max_server_bytes;
            if (lacks_room || self.proofs.len() > config.capacity) && self.drop_an_unused_proof() {
                continue;
            }
            let is_too_much = lacks_room
                || self.prepared.len() > config.capacity
                || self.text_bytes > config.max_bytes;
            match self.prepared.peek_lru() {
                Some((&oldest, _)) if is_too_much => self.remove(oldest),
                _ => return,
            }
        }
    }

    pub fn remove(&mut self, slot: Slot) {
        let Some(mut prepared) = self.prepared.pop(&slot) else { return };
        self.text_bytes -= prepared.statement.text().sql.len();
        self.server_bytes -= prepared.approval.server_bytes;
        self.unused.push(std::mem::take(&mut prepared.name));
        if prepared.runs >= PAYBACK_RUNS {
            // It has paid for itself here, so it need not wait again.
            self.waiting.entry(slot).or_default().runs = u32::MAX;
        }
    }

    fn remove_where(&mut self, is_unwanted: impl Fn(&Prepared) -> bool) {
        let unwanted = self.prepared.iter().filter(|(_, prepared)| is_unwanted(prepared));
        for slot in Vec::from_iter(unwanted.map(|(&slot, _)| slot)) {
            self.remove(slot);
        }
    }

    /// Drops a proof that no longer holds, and every statement that relied on it. The verdicts on
    /// their plans may be out of date too.
    pub fn remove_proof(&mut self, proof: &Arc<Proof>) {
        let relies_on_it = |prepared: &Prepared| Arc::ptr_eq(&prepared.proof, proof);
        for (_, prepared) in self.prepared.iter().filter(|(_, prepared)| relies_on_it(prepared)) {
            prepared.standing.outdate(prepared.proven_at);
        }
        self.remove_where(relies_on_it);
        if let Some(index) = self.proofs.iter().position(|known| Arc::ptr_eq(known, proof)) {
            self.drop_proof(index);
        }
    }

    /// Drops the oldest proof that no statement or study uses. Returns whether there was one.
    fn drop_an_unused_proof(&mut self) -> bool {
        let oldest = self.proofs.iter().position(|proof| Arc::strong_count(proof) == 1);
        oldest.inspect(|&index| self.drop_proof(index)).is_some()
    }

    fn drop_proof(&mut self, index: usize) {
        let proof = self.proofs.remove(index);
        self.server_bytes -= proof.server_bytes;
        self.unused.extend(proof.witness.iter().chain(&proof.guard).cloned());
    }

    /// Has a statement closed that may or may not exist.
    pub fn discard_name(&mut self, name: String) {
        self.unused.push(name);
    }

    pub fn clear(&mut self) {
        self.remove_where(|_| true);
        while !self.proofs.is_empty() {
            self.drop_proof(self.proofs.len() - 1);
        }
        if std::mem::take(&mut self.has_release) {
            self.unused.push(self.prefix.clone());
        }
    }

    /// Closes what is no longer used, unless an error in an earlier message could have that
    /// skipped.
    pub fn close_unused(&mut self, writer: &mut Writer<'_, Job>) {
        if writer.queue.is_settled() {
            for name in self.unused.drain(..) {
                writer.close(Target::Statement, &name, job::TIDY);
            }
        }
    }
}
