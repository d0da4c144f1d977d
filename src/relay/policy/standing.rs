//! The verdict on one statement's generic plan, for all the sessions that would get the same plan.

use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU32, AtomicU64};
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use super::{Pins, Plan, lock};
use crate::Reason;
use crate::relay::proof::Cautions;

#[derive(Clone)]
pub(crate) enum Verdict {
    Prepare(Arc<Approval>),
    /// It stays simple as it is, but may be prepared with some values written into its text.
    Pin(Arc<Pins>),
    Simple(Reason),
}

impl Verdict {
    /// Pins the suspects if that is worth trying, and otherwise stays simple.
    pub fn pinning(reason: Reason, suspects: Vec<usize>, types: Vec<u32>) -> Verdict {
        match Pins::new(reason, suspects, types) {
            Some(pins) => Verdict::Pin(Arc::new(pins)),
            None => Verdict::Simple(reason),
        }
    }

    /// Why the statement stays simple as it is, if it does.
    pub fn outcome(&self) -> Result<(), Reason> {
        match self {
            Verdict::Prepare(_) => Ok(()),
            Verdict::Pin(pins) => Err(pins.reason),
            Verdict::Simple(reason) => Err(*reason),
        }
    }
}

/// What was seen of a statement that is safe to prepare.
pub(crate) struct Approval {
    /// The types that the server gave its parameters.
    pub types: Vec<u32>,
    pub plan: Plan,
    pub cautions: Cautions,
    /// The estimate of its memory in the server.
    pub server_bytes: usize,
    /// Some connection has asked whether the server really uses the generic plan.
    is_audited: AtomicBool,
}

impl Approval {
    pub fn new(types: Vec<u32>, plan: Plan, cautions: Cautions, server_bytes: usize) -> Approval {
        Approval { types, plan, cautions, server_bytes, is_audited: AtomicBool::new(false) }
    }

    /// Returns true for the first caller only.
    pub fn claim_audit(&self) -> bool {
        !self.is_audited.swap(true, Relaxed)
    }
}

struct Judgement {
    verdict: Verdict,
    made_at: Instant,
    lifetime: Duration,
    /// It comes from how runs went, which a look at the plan would not show.
    is_from_experience: bool,
}

#[derive(Default)]
pub(crate) struct Standing {
    judgement: Mutex<Option<Judgement>>,
    /// Rises when every connection has to drop the statement.
    recalls: AtomicU32,
    second_looks: AtomicU64,
}

impl Standing {
    /// `None` if the statement has to be judged.
    pub fn verdict(&self, now: Instant) -> Option<Verdict> {
        let judgement = lock(&self.judgement);
        judgement.as_ref().filter(|known| known.holds_at(now)).map(|known| known.verdict.clone())
    }

    /// Records the verdict from a look at the plan, unless experience has overruled it meanwhile.
    pub fn judge(&self, verdict: Verdict, now: Instant, lifetime: Duration) {
        let mut judgement = lock(&self.judgement);
        if judgement.as_ref().is_some_and(|known| known.is_from_experience && known.holds_at(now)) {
            return;
        }
        if !matches!(verdict, Verdict::Prepare(_)) {
            self.recalls.fetch_add(1, Relaxed);
        }
        *judgement = Some(Judgement { verdict, made_at: now, lifetime, is_from_experience: false });
    }

    /// Backs the statement out on every connection, for how its runs went. Each time that happens
    /// again, it lasts longer.
    pub fn back_out(&self, verdict: Verdict, now: Instant, max_age: Duration) {
        let earlier = self.recalls.fetch_add(1, Relaxed);
        let lifetime = max_age.saturating_mul(10 << earlier.min(5));
        let judgement = Judgement { verdict, made_at: now, lifetime, is_from_experience: true };
        *lock(&self.judgement) = Some(judgement);
    }

    /// Has every connection prepare the statement afresh, after it has been judged again.
    pub fn recall(&self) {
        lock(&self.judgement).take_if(|known| !known.is_from_experience);
        self.recalls.fetch_add(1, Relaxed);
    }

    /// The statement's relations have changed since `last_good`. Each connection finds that out for
    /// itself, and only a verdict that may be older than the change is forgotten.
    pub fn outdate(&self, last_good: Instant) {
        lock(&self.judgement)
            .take_if(|known| !known.is_from_experience && known.made_at <= last_good);
    }

    /// Forgets a verdict that rests on parameter types which are no longer right.
    pub fn forget(&self) {
        *lock(&self.judgement) = None;
    }

    pub fn recalls(&self) -> u32 {
        self.recalls.load(Relaxed)
    }

    /// Whether a suspicious run may be looked into. Looks are rationed, so that a busy server is
    /// not made busier, unless the run was so slow that a look adds little to it. A delay that the
    /// scheduler could have caused may use only a quarter of the ration.
    pub fn claim_second_look(&self, elapsed: Duration, prepared_runs: u64) -> bool {
        const FREE_LOOKS: u64 = 8;
        const RUNS_FOR_A_LOOK: u64 = 128;
        const TIME_SLICE: Duration = Duration::from_millis(5);
        const ALWAYS_WORTH_IT: Duration = Duration::from_millis(10);
        let whole_ration = FREE_LOOKS + prepared_runs / RUNS_FOR_A_LOOK;
        let ration = if elapsed < TIME_SLICE { whole_ration / 4 } else { whole_ration };
        let take_one = |looks: u64| (looks < ration).then_some(looks + 1);
        elapsed >= ALWAYS_WORTH_IT
            || self.second_looks.fetch_update(Relaxed, Relaxed, take_one).is_ok()
    }
}

impl Judgement {
    fn holds_at(&self, now: Instant) -> bool {
        now.saturating_duration_since(self.made_at) < self.lifetime
    }
}
