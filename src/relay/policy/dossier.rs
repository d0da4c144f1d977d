//! The verdict on one statement, for all the sessions that read it alike and would get the same plan.

use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::{Approval, Pins, lock};
use crate::Reason;

/// A refusal stands for this many runs, and for twice as many each time that it is repeated. Nothing
/// would tell a statement that is not prepared that its cause has gone.
const REFUSED_RUNS: u64 = 2_000;

#[derive(Clone)]
pub(crate) enum Standing {
    Unjudged,
    Approved(Arc<Approval>),
    Refused(Refusal),
}

#[derive(Clone)]
pub(crate) struct Refusal {
    pub reason: Reason,
    /// It may be prepared with the values of some of these written into its text.
    pub pins: Option<Arc<Pins>>,
}

impl From<Reason> for Refusal {
    fn from(reason: Reason) -> Refusal {
        Refusal { reason, pins: None }
    }
}

pub(crate) struct Dossier {
    record: Mutex<Record>,
    is_claimed: AtomicBool,
}

struct Record {
    standing: Standing,
    runs_left: u64,
    /// The time of the first run under the refusal.
    refused_at: Option<Instant>,
    refusals: u32,
    /// An approval has been given up because its runs had fallen far behind simple ones.
    has_fallen_behind: bool,
}

impl Default for Dossier {
    fn default() -> Dossier {
        let record = Record {
            standing: Standing::Unjudged,
            runs_left: 0,
            refused_at: None,
            refusals: 0,
            has_fallen_behind: false,
        };
        Dossier { record: Mutex::new(record), is_claimed: AtomicBool::new(false) }
    }
}

impl Dossier {
    pub fn standing(&self) -> Standing {
        match &lock(&self.record).standing {
            Standing::Approved(approval) if approval.is_stale() => Standing::Unjudged,
            standing => standing.clone(),
        }
    }

    /// Counts a run against a refusal, and gives the refusal if one stands.
    pub fn count_run(&self, now: Instant, max_age: Option<Duration>) -> Option<Refusal> {
        let mut record = lock(&self.record);
        let Standing::Refused(refusal) = record.standing.clone() else { return None };
        record.runs_left = record.runs_left.saturating_sub(1);
        let age = now.saturating_duration_since(*record.refused_at.get_or_insert(now));
        if record.runs_left == 0 || max_age.is_some_and(|most| age > most) {
            record.standing = Standing::Unjudged;
        }
        Some(refusal)
    }

    pub fn approve(&self, approval: Arc<Approval>) {
        lock(&self.record).replace(Standing::Approved(approval));
    }

    pub fn reopen(&self) {
        lock(&self.record).replace(Standing::Unjudged);
    }

    /// Has every connection drop the statement.
    pub fn refuse(&self, refusal: Refusal) {
        let mut record = lock(&self.record);
        record.runs_left = REFUSED_RUNS << record.refusals.min(20);
        record.refusals += 1;
        record.refused_at = None;
        record.replace(Standing::Refused(refusal));
    }

    /// Has the statement judged afresh, since a new plan may cure it. If it is far behind simple runs
    /// again under that plan, it is refused.
    pub fn fall_behind(&self) {
        let mut record = lock(&self.record);
        record.has_fallen_behind = !record.has_fallen_behind;
        let is_the_first_time = record.has_fallen_behind;
        drop(record);
        if is_the_first_time { self.reopen() } else { self.refuse(Reason::SlowRun.into()) }
    }

    /// Keeps other connections from asking the same questions, until the claim is dropped.
    pub fn claim(self: &Arc<Dossier>) -> Option<Claim> {
        (!self.is_claimed.swap(true, Acquire)).then(|| Claim(self.clone()))
    }
}

impl Record {
    fn replace(&mut self, standing: Standing) {
        if let Standing::Approved(earlier) = std::mem::replace(&mut self.standing, standing) {
            earlier.make_stale();
        }
    }
}

pub(crate) struct Claim(Arc<Dossier>);

impl Drop for Claim {
    fn drop(&mut self) {
        self.0.is_claimed.store(false, Release);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_refusal_lapses_and_lasts_twice_as_long_the_next_time() {
        let dossier = Dossier::default();
        let runs = [(); 3].map(|()| {
            dossier.refuse(Reason::RiskyPlan.into());
            std::iter::from_fn(|| dossier.count_run(Instant::now(), None)).count()
        });
        assert_eq!(runs, [2_000, 4_000, 8_000]);
    }

    #[test]
    fn only_falling_far_behind_twice_is_a_refusal() {
        let dossier = Dossier::default();
        let is_refused = [(); 2].map(|()| {
            dossier.fall_behind();
            dossier.count_run(Instant::now(), None).is_some()
        });
        assert_eq!(is_refused, [false, true]);
    }

    #[test]
    fn one_connection_at_a_time_has_the_claim() {
        let dossier = Arc::new(Dossier::default());
        let claim = dossier.claim();
        assert!(claim.is_some() && dossier.claim().is_none());
        drop(claim);
        assert!(dossier.claim().is_some());
    }
}
