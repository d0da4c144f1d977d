//! The study that prepares a statement, in up to four chapters: who the session is, what the
//! statement depends on, whether its plan is safe, and the Parse itself.
//!
//! The result of each chapter is kept, so on most occasions only the last is needed. A new backend
//! takes some milliseconds over all four, so a study that has kept the client waiting stops between
//! two of them, and the statement's next run takes it further.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::time::{Duration, Instant};

use super::judge::{Finding, Inquiry, Subject};
use super::round::{Failure, Replies, Round, SCRATCH};
use super::{Next, Task};
use crate::Reason;
use crate::footprint::Footprint;
use crate::relay::connection::Relay;
use crate::relay::connection::statements::{Prepared, Proof, Slot};
use crate::relay::policy::{Approval, Pace, Standing, Statement, Trial, Verdict};
use crate::relay::proof::{Identity, Survey};

/// No chapter is begun after the client has waited this long.
const PATIENCE: Duration = Duration::from_millis(1);

pub(super) struct Preparation {
    pub statement: Arc<Statement>,
    pub slot: Slot,
    /// It is known to hold.
    pub proof: Option<Arc<Proof>>,
    awaited: Option<Awaited>,
    started_at: Instant,
}

/// What the current round asks.
pub(super) enum Awaited {
    Identity,
    /// Whether a proof that the connection has already still holds.
    Recheck(Arc<Proof>),
    /// What the statement's names mean.
    Names {
        tentative: Option<Arc<Proof>>,
    },
    Survey(Box<Survey>),
    /// Some of a survey's questions, only to fill the backend's caches.
    Rehearsal,
    /// Whether the server accepts a new proof.
    NewProof(Box<Proof>),
    Judgement(Inquiry),
    Parse {
        name: String,
        approval: Arc<Approval>,
        proof: Arc<Proof>,
        recalls: u32,
    },
}

/// Why a preparation ends with no statement.
pub(super) enum Stop {
    /// This holds for every session of the same scope.
    Judged(Verdict),
    /// This holds for this session only.
    Blocked(Reason),
    /// Something changed or got in the way, and a later attempt may work.
    Disturbed,
    /// There is nothing more to do for now.
    Adjourned,
}

impl From<Reason> for Stop {
    fn from(reason: Reason) -> Stop {
        match reason {
            Reason::TemporaryTable | Reason::Notice | Reason::Pooler => Stop::Blocked(reason),
            _ => Stop::Judged(Verdict::Simple(reason)),
        }
    }
}

/// What a chapter does with the replies to a round: asks more, or ends.
pub(super) type Progress = Result<Option<Awaited>, Stop>;

impl Preparation {
    pub fn footprint(&self) -> Result<&Footprint, Stop> {
        Ok(self.statement.footprint().ok_or(Reason::Unprovable)?)
    }
}

impl Relay {
    /// Starts to prepare the statement of the request, which has just succeeded, if it can now.
    pub(in crate::relay::connection) fn study_to_prepare(
        &mut self,
        statement: Arc<Statement>,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) {
        // The query may itself have changed the session, which its next run will then meet.
        let slot = self.slot();
        if !self.may_study() || self.statements.get(slot).is_some() {
            return;
        }
        let Some(footprint) = statement.footprint() else {
            statement.record_outcome(Err(Reason::Unprovable));
            return self.statements.block(slot, Reason::Unprovable);
        };
        let proof = self.statements.find_proof(slot.session, footprint, self.checks(footprint));
        if proof.is_some_and(|proof| proof.tentative_in == Some(self.prediction.transaction)) {
            return;
        }
        let mut preparation =
            Preparation { statement, slot, proof: None, awaited: None, started_at: now };
        self.open_study(to_server);
        match self.begin_chapter(&preparation, now, to_server) {
            Ok(awaited) => preparation.awaited = Some(awaited),
            Err(stop) => self.give_up(&preparation, stop, now),
        }
        self.await_replies(Task::Prepare(Box::new(preparation)), now, to_server);
    }

    pub(super) fn continue_preparing(
        &mut self,
        preparation: &mut Preparation,
        replies: Replies,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) -> Next {
        let next = match self.take_replies(preparation, replies, now, to_server) {
            Ok(Some(awaited)) => Ok(awaited),
            Ok(None) if self.statements.get(preparation.slot).is_some() => return Next::Close,
            Ok(None) if now.saturating_duration_since(preparation.started_at) > PATIENCE => {
                Err(Stop::Adjourned)
            }
            Ok(None) => self.begin_chapter(preparation, now, to_server),
            Err(stop) => Err(stop),
        };
        match next {
            Ok(awaited) => {
                preparation.awaited = Some(awaited);
                Next::Ask
            }
            Err(stop) => {
                self.give_up(preparation, stop, now);
                Next::Close
            }
        }
    }

    /// Asks the first thing that is not known yet.
    fn begin_chapter(
        &mut self,
        preparation: &Preparation,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) -> Result<Awaited, Stop> {
        let confirmed_at = self.prediction.session.sighting().and_then(|known| known.confirmed_at);
        let is_old =
            |then| preparation.started_at.saturating_duration_since(then) > self.config.max_age;
        if confirmed_at.is_none_or(is_old) {
            self.round(to_server).ask(&Identity::question(SCRATCH));
            return Ok(Awaited::Identity);
        }
        let standing = self.standing_of(&preparation.statement)?;
        let recalls = standing.recalls();
        let approval = match standing.verdict(now) {
            Some(Verdict::Prepare(approval)) => Some(approval),
            Some(Verdict::Pin(_) | Verdict::Simple(_)) => return Err(Stop::Adjourned),
            None => None,
        };
        let footprint = preparation.footprint()?;
        let shared = || {
            self.statements.find_proof(preparation.slot.session, footprint, self.checks(footprint))
        };
        let proof = preparation.proof.clone().or_else(shared);
        let still_applies = |approval: &Arc<Approval>| {
            proof.as_ref().is_some_and(|proof| proof.findings.cautions == approval.cautions)
        };
        match (approval.filter(still_applies), proof) {
            (_, Some(proof)) if proof.tentative_in == Some(self.prediction.transaction) => {
                Err(Stop::Adjourned)
            }
            (_, Some(proof)) if proof.tentative_in.is_some() => {
                Ok(self.begin_survey(footprint, Some(proof), to_server))
            }
            (_, Some(proof)) if proof.findings.misses_a_call_in(footprint) => {
                Err(Reason::Unprovable.into())
            }
            (_, None) => Ok(self.begin_survey(footprint, None, to_server)),
            (Some(approval), Some(proof)) => Ok(self.parse(approval, proof, recalls, to_server)),
            // The judge relies on the findings, for one thing not to lock a thousand partitions.
            (None, Some(proof)) if preparation.proof.is_none() => {
                self.round(to_server).check(&proof);
                Ok(Awaited::Recheck(proof))
            }
            (None, Some(_)) => {
                self.judge(preparation, None, now, to_server)?.ok_or(Stop::Adjourned)
            }
        }
    }

    fn take_replies(
        &mut self,
        preparation: &mut Preparation,
        mut replies: Replies,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) -> Progress {
        match preparation.awaited.take().ok_or(Stop::Adjourned)? {
            Awaited::Identity => {
                let answer = replies.answers.pop_front().unwrap_or_default();
                self.identify(Identity::read(&answer).ok_or(Stop::Disturbed)?, now)
            }
            Awaited::Recheck(proof) => {
                self.confirm_proof(&proof, &replies)?;
                preparation.proof = Some(proof);
                // No later study could use this check, so the chapter goes on.
                self.judge(preparation, None, now, to_server)
            }
            Awaited::Names { tentative } => {
                if let Some(proof) = &tentative {
                    self.confirm_proof(proof, &replies)?;
                }
                preparation.proof = tentative;
                self.continue_survey(preparation, None, replies, to_server)
            }
            Awaited::Survey(survey) => {
                self.continue_survey(preparation, Some(survey), replies, to_server)
            }
            Awaited::Rehearsal => check(&replies).map(|()| None),
            Awaited::NewProof(proof) => self.adopt_proof(preparation, *proof, replies),
            Awaited::Judgement(inquiry) => {
                check(&replies)?;
                self.judge(preparation, Some((inquiry, replies)), now, to_server)
            }
            Awaited::Parse { name, approval, proof, recalls } => {
                let returns_rows = self.confirm_parse(preparation, &approval, &proof, replies, now);
                let returns_rows =
                    returns_rows.inspect_err(|_| self.statements.discard_name(name.clone()))?;
                let statement = preparation.statement.clone();
                let prepared = Prepared {
                    name,
                    standing: self.standing_of(&statement)?,
                    limits: proof.findings.limits_on(preparation.footprint()?, &approval.types),
                    took_a_survey: proof.is_new.swap(false, Relaxed),
                    approval,
                    proof,
                    recalls,
                    returns_rows,
                    check_interval: self.identity()?.check_interval,
                    prepared_at: now,
                    lifetime: self.group.jittered(self.config.max_age),
                    proven_at: now,
                    runs: 0,
                    pace: Pace::starting_at(statement.simple_runs.mean()),
                    trial: Trial::starting_at(statement.simple_runs.mean()),
                    statement,
                };
                prepared.statement.record_outcome(Ok(()));
                self.group.counters().count_prepare();
                self.statements.insert(preparation.slot, prepared, &self.config);
                // One that did not fit within the bounds is not to be parsed again at once.
                self.statements
                    .get(preparation.slot)
                    .map(|_| None)
                    .ok_or(Stop::Blocked(Reason::ServerMemory))
            }
        }
    }

    fn give_up(&mut self, preparation: &Preparation, stop: Stop, now: Instant) {
        let Preparation { statement, slot, .. } = preparation;
        match (stop, self.standing_of(statement)) {
            (Stop::Judged(verdict), Ok(standing)) => {
                statement.record_outcome(verdict.outcome());
                standing.judge(verdict, now, self.group.jittered(self.config.max_age));
            }
            (Stop::Blocked(reason), _) => {
                statement.record_outcome(Err(reason));
                self.statements.block(*slot, reason);
            }
            (Stop::Disturbed | Stop::Judged(_), _) => self.statements.strike(*slot),
            (Stop::Adjourned, _) => {}
        }
    }

    fn identity(&self) -> Result<Identity, Stop> {
        Ok(self.prediction.session.sighting().ok_or(Stop::Disturbed)?.identity)
    }

    fn standing_of(&self, statement: &Statement) -> Result<Arc<Standing>, Stop> {
        Ok(self.group.standing(statement, self.prediction.session.scope(&self.identity()?)))
    }

    fn identify(&mut self, identity: Identity, now: Instant) -> Progress {
        let backend = &mut self.backend;
        let pid = backend.announced_pid.replace(identity.backend_pid);
        backend.is_behind_pooler |=
            pid.is_some_and(|pid| pid != identity.backend_pid) || !identity.keeps_names;
        backend.is_standby = identity.is_standby;
        if backend.is_behind_pooler {
            return Err(Reason::Pooler.into());
        }
        let session = &mut self.prediction.session;
        let has_changed =
            session.sighting().is_some_and(|known| known.identity.settings != identity.settings);
        session.record_identity(identity, now);
        // With the blame the key changes, and the statement belongs in another slot.
        if has_changed && session.blame_last_call(&self.group, now) {
            Err(Stop::Adjourned)
        } else {
            Ok(None)
        }
    }

    /// Starts the inquiry into the statement's plan, or takes it a step further.
    fn judge(
        &mut self,
        preparation: &Preparation,
        so_far: Option<(Inquiry, Replies)>,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) -> Progress {
        let subject = Subject {
            request: &self.request,
            footprint: preparation.footprint()?,
            findings: &preparation.proof.as_ref().ok_or(Stop::Disturbed)?.findings,
            config: &self.config,
        };
        let mut round = Round::new(to_server, &mut self.queue);
        let finding = match so_far {
            None => Inquiry::start(&subject, &mut round),
            Some((inquiry, replies)) => {
                inquiry.advance(&subject, replies, &mut round).ok_or(Reason::Unprovable)?
            }
        };
        match finding {
            Finding::Pending(inquiry) => Ok(Some(Awaited::Judgement(inquiry))),
            Finding::Reached(verdict @ Verdict::Prepare(_)) => {
                // A maximum age of zero must still leave the verdict standing for this study.
                let lifetime = self.group.jittered(self.config.max_age).max(PATIENCE);
                self.standing_of(&preparation.statement)?.judge(verdict, now, lifetime);
                Ok(None)
            }
            Finding::Reached(verdict) => Err(Stop::Judged(verdict)),
        }
    }

    /// Parses the statement, and then checks its proof under the locks that the Parse has taken. So
    /// the proof describes the catalog that the statement was parsed against.
    fn parse(
        &mut self,
        approval: Arc<Approval>,
        proof: Arc<Proof>,
        recalls: u32,
        to_server: &mut Vec<u8>,
    ) -> Awaited {
        let name = self.statements.new_name();
        let request = &self.request;
        let mut round = Round::new(to_server, &mut self.queue);
        round.describe(&name, &request.sql, &request.types);
        // A client's pinned parameters are declared with the types that they had when in use.
        if let Some((base, _)) =
            request.pinned_from.as_ref().filter(|(_, pins)| !pins.types.is_empty())
        {
            round.describe(SCRATCH, base.text().sql, base.text().types);
        }
        round.check(&proof);
        Awaited::Parse { name, approval, proof, recalls }
    }

    /// Checks that the statement is the one that was judged. Returns whether it returns rows.
    fn confirm_parse(
        &mut self,
        preparation: &Preparation,
        approval: &Approval,
        proof: &Arc<Proof>,
        mut replies: Replies,
        now: Instant,
    ) -> Result<bool, Stop> {
        let standing = self.standing_of(&preparation.statement)?;
        self.confirm_proof(proof, &replies)?;
        let description = replies.descriptions.pop_front().ok_or(Stop::Disturbed)?;
        if description.types != approval.types {
            standing.outdate(now);
            return Err(Stop::Disturbed);
        }
        if let Some((base, pins)) = &self.request.pinned_from
            && replies.descriptions.pop_front().is_some_and(|today| today.types != pins.types)
        {
            self.standing_of(base)?.forget();
            return Err(Stop::Disturbed);
        }
        Ok(description.returns_rows)
    }
}

pub(super) fn check(replies: &Replies) -> Result<(), Stop> {
    match replies.failure {
        Some(Failure { is_passing: true, .. }) => Err(Stop::Disturbed),
        Some(_) => Err(Reason::Unprovable.into()),
        None if replies.has_notice => Err(Reason::Notice.into()),
        None => Ok(()),
    }
}
