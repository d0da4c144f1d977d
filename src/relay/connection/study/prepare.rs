//! The study that prepares a statement: who the session is, what the statement depends on, whether
//! its plan is safe, and then the Parse itself. Whatever is known already is left out, so on most
//! occasions only the last is needed.

use std::mem;
use std::sync::Arc;
use std::time::Instant;

use super::judge::{Inquiry, Subject};
use super::round::{Failure, Replies, SCRATCH};
use super::{Next, Step, Task};
use crate::footprint::Footprint;
use crate::relay::connection::Relay;
use crate::relay::connection::statements::{Prepared, Proof, Slot};
use crate::relay::policy::{Approval, Pace, Standing, Statement, Verdict, estimate};
use crate::relay::proof::{self, Findings, Identity, Survey, literal};
use crate::{Reason, TransactionStatus};

pub(super) struct Preparation {
    statement: Arc<Statement>,
    slot: Slot,
    stage: Stage,
    standing: Option<Arc<Standing>>,
    proof: Option<Basis>,
}

enum Basis {
    /// Another statement on this connection has the same dependencies.
    Shared(Arc<Proof>),
    /// The survey is done, but the server has not been given the witness and guard yet.
    New(Box<Proof>),
}

/// Which answers are awaited.
enum Stage {
    /// Who the session is, if that was asked, and what the statement's names mean, if no proof
    /// could be shared.
    Opening {
        asked_identity: bool,
    },
    Surveying(Box<Survey>),
    Judging(Inquiry),
    Parsing {
        name: String,
        approval: Arc<Approval>,
        recalls: u32,
    },
}

/// Why a preparation ends with no statement.
enum Stop {
    /// It holds for every session of this scope.
    Judged(Verdict),
    /// The group knew already.
    Known,
    /// It holds for this session only.
    Blocked(Reason),
    /// Something changed or got in the way, and a later attempt may work.
    Disturbed,
}

impl From<Reason> for Stop {
    fn from(reason: Reason) -> Stop {
        match reason {
            Reason::TemporaryTable | Reason::Notice | Reason::Pooler => Stop::Blocked(reason),
            _ => Stop::Judged(Verdict::Simple(reason)),
        }
    }
}

impl Basis {
    fn proof(&self) -> &Proof {
        match self {
            Basis::Shared(proof) => proof,
            Basis::New(proof) => proof,
        }
    }
}

impl Relay {
    /// Starts to prepare the statement of the request, which has just succeeded, if it can now.
    pub(in crate::relay::connection) fn study_to_prepare(
        &mut self,
        statement: Arc<Statement>,
        slot: Slot,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) {
        if !self.may_study() {
            return;
        }
        let Some(footprint) = statement.footprint() else {
            statement.record_outcome(Err(Reason::Unprovable));
            return self.statements.block(slot, Reason::Unprovable);
        };
        let confirmed_at =
            self.prediction.session.sighting().and_then(|sighting| sighting.confirmed_at);
        let asked_identity = confirmed_at
            .is_none_or(|then| now.saturating_duration_since(then) >= self.config.max_age);
        let shared =
            self.statements.find_proof(slot.session, footprint, self.checks_columns(footprint));

        let mut round = self.open_study(to_server);
        if asked_identity {
            round.ask(&Identity::question(SCRATCH));
        }
        if shared.is_none() {
            if let Some(lock) = proof::lock(&footprint.dependencies) {
                round.parse(SCRATCH, &lock);
            }
            round.ask(&Survey::first_question(&footprint.dependencies));
        }
        let stage = Stage::Opening { asked_identity };
        let preparation = Preparation {
            statement,
            slot,
            stage,
            standing: None,
            proof: shared.map(Basis::Shared),
        };
        self.await_replies(Task::Prepare(Box::new(preparation)), now, to_server);
    }

    /// Whether the request's statement needs a witness: for a type that the server inferred and
    /// will keep, or for a rule.
    fn checks_columns(&self, footprint: &Footprint) -> bool {
        self.request.types.contains(&0)
            || self.request.pinned_from.is_some()
            || footprint.dependencies.write.is_some()
    }

    pub(super) fn continue_preparing(
        &mut self,
        preparation: &mut Preparation,
        replies: Replies,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) -> Next {
        let stop = match self.advance(preparation, replies, now, to_server) {
            Ok(next) => return next,
            Err(stop) => stop,
        };
        let Preparation { statement, slot, standing, proof, .. } = preparation;
        if let Some(Basis::New(proof)) = proof.take() {
            for name in proof.witness.into_iter().chain(proof.guard) {
                self.statements.discard_name(name);
            }
        }
        self.statements.note_study_in_vain(statement);
        match (stop, standing) {
            (Stop::Judged(verdict), Some(standing)) => {
                statement.record_outcome(verdict.outcome());
                standing.judge(verdict, now, self.group.jittered(self.config.max_age));
            }
            (Stop::Blocked(reason), _) => {
                statement.record_outcome(Err(reason));
                self.statements.block(*slot, reason);
            }
            (Stop::Known, _) => {}
            (Stop::Disturbed | Stop::Judged(_), _) => self.statements.strike(*slot),
        }
        Next::Close
    }

    fn advance(
        &mut self,
        preparation: &mut Preparation,
        mut replies: Replies,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) -> Result<Next, Stop> {
        let statement = preparation.statement.clone();
        let footprint = statement.footprint().ok_or(Reason::Unprovable)?;
        let stage = mem::replace(&mut preparation.stage, Stage::Opening { asked_identity: false });
        if let Stage::Parsing { name, approval, recalls } = stage {
            let prepared = self.confirm(preparation, name.clone(), approval, recalls, replies, now);
            let prepared = prepared.inspect_err(|_| self.statements.discard_name(name))?;
            statement.record_outcome(Ok(()));
            self.group.counters().count_prepare();
            self.prediction.has_stamped |= self.status != TransactionStatus::Idle;
            self.statements.insert(preparation.slot, prepared, &self.config);
            return Ok(Next::Close);
        }
        check(&replies)?;

        match stage {
            Stage::Opening { asked_identity } => {
                self.identify(preparation, asked_identity, &mut replies, now)?;
                if preparation.proof.is_none() {
                    let names = replies.answers.pop_front().unwrap_or_default();
                    let survey = Survey::start(&footprint.dependencies, &names)?;
                    if self.survey(preparation, Box::new(survey), footprint, to_server) {
                        return Ok(Next::Ask);
                    }
                }
            }
            Stage::Surveying(mut survey) => {
                survey.learn(replies.answers.into())?;
                if self.survey(preparation, survey, footprint, to_server) {
                    return Ok(Next::Ask);
                }
            }
            Stage::Judging(inquiry) => {
                return self.judge(preparation, Some((inquiry, replies)), now, to_server);
            }
            Stage::Parsing { .. } => {}
        }
        match preparation.standing.as_ref().and_then(|standing| standing.verdict(now)) {
            Some(Verdict::Prepare(approval)) => self.parse(preparation, approval, to_server),
            Some(_) => Err(Stop::Known),
            None => self.judge(preparation, None, now, to_server),
        }
    }

    /// Learns who the session is, and so which verdicts apply to it.
    fn identify(
        &mut self,
        preparation: &mut Preparation,
        was_asked: bool,
        replies: &mut Replies,
        now: Instant,
    ) -> Result<(), Stop> {
        let session = &mut self.prediction.session;
        if was_asked {
            let answer = replies.answers.pop_front().unwrap_or_default();
            let identity = Identity::read(&answer).ok_or(Stop::Disturbed)?;
            let is_another_process =
                self.backend.announced_pid.is_some_and(|pid| pid != identity.backend_pid);
            self.backend.announced_pid = Some(identity.backend_pid);
            self.backend.is_behind_pooler |= is_another_process || !identity.keeps_names;
            self.backend.is_standby = identity.is_standby;
            if self.backend.is_behind_pooler {
                return Err(Reason::Pooler.into());
            }
            let has_changed = session
                .sighting()
                .is_some_and(|known| known.identity.settings != identity.settings);
            session.record_identity(identity, now);
            if has_changed && session.blame_last_call(&self.group, now) {
                // The key has changed, so the statement belongs in another slot.
                return Err(Stop::Known);
            }
        }
        let identity = session.sighting().ok_or(Stop::Disturbed)?.identity;
        let standing = self.group.standing(&preparation.statement, session.scope(&identity));
        match preparation.standing.insert(standing).verdict(now) {
            Some(Verdict::Pin(_) | Verdict::Simple(_)) => Err(Stop::Known),
            Some(Verdict::Prepare(_)) | None => Ok(()),
        }
    }

    /// Asks the survey's next questions. If there are none, it makes the proof and returns false.
    fn survey(
        &mut self,
        preparation: &mut Preparation,
        survey: Box<Survey>,
        footprint: &Footprint,
        to_server: &mut Vec<u8>,
    ) -> bool {
        let questions = survey.questions();
        if questions.is_empty() {
            let proof = self.draft_proof(preparation.slot, footprint, survey.finish());
            preparation.proof = Some(Basis::New(Box::new(proof)));
            return false;
        }
        // The path is put back within the round, so the server has no change of it to report.
        let mut round = self.round(to_server);
        round.command("SET LOCAL search_path = pg_catalog, pg_temp");
        for question in questions {
            round.ask(question);
        }
        round.command(&format!(
            "SELECT set_config('search_path', {}, true)",
            literal(survey.search_path())
        ));
        preparation.stage = Stage::Surveying(survey);
        true
    }

    fn draft_proof(&self, slot: Slot, footprint: &Footprint, findings: Findings) -> Proof {
        Proof {
            session: slot.session,
            dependencies: footprint.dependencies.clone(),
            inline_strings: footprint.inline_strings.clone(),
            findings,
            witness: None,
            guard: None,
            checks_columns: self.checks_columns(footprint),
            stamp: Vec::new(),
            server_bytes: 0,
        }
    }

    /// Starts the inquiry into the statement's plan, or takes it a step further.
    fn judge(
        &mut self,
        preparation: &mut Preparation,
        so_far: Option<(Inquiry, Replies)>,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) -> Result<Next, Stop> {
        let subject = Subject {
            request: &self.request,
            footprint: preparation.statement.footprint().ok_or(Reason::Unprovable)?,
            findings: &preparation.proof.as_ref().ok_or(Stop::Disturbed)?.proof().findings,
            config: &self.config,
        };
        let mut round = super::Round(crate::relay::protocol::write::Writer {
            out: to_server,
            queue: &mut self.queue,
        });
        let outcome = match so_far {
            None => Inquiry::start(&subject, &mut round),
            Some((inquiry, replies)) => inquiry.advance(&subject, replies, &mut round),
        };
        match outcome {
            Ok(inquiry) => {
                preparation.stage = Stage::Judging(inquiry);
                Ok(Next::Ask)
            }
            Err(Verdict::Prepare(approval)) => {
                let standing = preparation.standing.as_ref().ok_or(Stop::Disturbed)?;
                standing.judge(
                    Verdict::Prepare(approval.clone()),
                    now,
                    self.group.jittered(self.config.max_age),
                );
                match standing.verdict(now) {
                    Some(Verdict::Pin(_) | Verdict::Simple(_)) => Err(Stop::Known),
                    _ => self.parse(preparation, approval, to_server),
                }
            }
            Err(verdict) => Err(Stop::Judged(verdict)),
        }
    }

    /// Parses the statement, and then checks its proof under the locks that the Parse has taken. So
    /// the proof describes the catalog that the statement was parsed against.
    fn parse(
        &mut self,
        preparation: &mut Preparation,
        approval: Arc<Approval>,
        to_server: &mut Vec<u8>,
    ) -> Result<Next, Stop> {
        let recalls = preparation.standing.as_ref().ok_or(Stop::Disturbed)?.recalls();
        let basis = preparation.proof.as_mut().ok_or(Stop::Disturbed)?;
        let name = self.statements.new_name();
        let mut round = super::Round(crate::relay::protocol::write::Writer {
            out: to_server,
            queue: &mut self.queue,
        });
        round.describe(&name, &self.request.sql, &self.request.types);
        // Pinned parameters are declared with the types that they had when they were in use.
        if let Some((base, _)) =
            self.request.pinned_from.as_ref().filter(|(_, pins)| !pins.types.is_empty())
        {
            round.describe(SCRATCH, base.text().sql, base.text().types);
        }
        if let Basis::New(proof) = basis {
            let witness = proof::witness(&proof.dependencies).filter(|_| proof.checks_columns);
            let guard = proof::guard(&proof.findings.facts(&proof.inline_strings));
            proof.server_bytes =
                estimate::of_proof(witness.as_deref(), guard.as_deref(), proof.findings.columns);
            for (sql, name) in [(witness, &mut proof.witness), (guard, &mut proof.guard)] {
                if let Some(sql) = sql {
                    round.parse(name.insert(self.statements.new_name()), &sql);
                }
            }
        }
        if let Some(witness) = &basis.proof().witness {
            round.check_witness(witness);
        }
        if let Some(guard) = &basis.proof().guard {
            round.check_guard(guard);
        }
        preparation.stage = Stage::Parsing { name, approval, recalls };
        Ok(Next::Ask)
    }

    /// Reads the replies to `parse`.
    fn confirm(
        &mut self,
        preparation: &mut Preparation,
        name: String,
        approval: Arc<Approval>,
        recalls: u32,
        mut replies: Replies,
        now: Instant,
    ) -> Result<Prepared, Stop> {
        let standing = preparation.standing.clone().ok_or(Stop::Disturbed)?;
        if let Some(Basis::Shared(proof)) = &preparation.proof {
            let has_lapsed = match replies.failure {
                Some(failure) => failure.step == Step::Proof,
                None => replies.stamp != proof.stamp || !self.statements.has_proof(proof),
            };
            if has_lapsed {
                self.statements.remove_proof(proof);
                self.prediction.session.doubt();
                return Err(Stop::Disturbed);
            }
        }
        check(&replies)?;
        let description = replies.descriptions.pop_front().ok_or(Stop::Disturbed)?;
        if description.types != approval.types {
            standing.outdate(now);
            return Err(Stop::Disturbed);
        }
        let identity = self.prediction.session.sighting().ok_or(Stop::Disturbed)?.identity;
        if let (Some((base, pins)), Some(now_has)) =
            (&self.request.pinned_from, replies.descriptions.pop_front())
            && now_has.types != pins.types
        {
            self.group.standing(base, self.prediction.session.scope(&identity)).forget();
            return Err(Stop::Disturbed);
        }
        let proof = match preparation.proof.take().ok_or(Stop::Disturbed)? {
            Basis::Shared(proof) => proof,
            Basis::New(proof) => Arc::new(Proof { stamp: replies.stamp, ..*proof }),
        };
        Ok(Prepared {
            name,
            statement: preparation.statement.clone(),
            standing,
            approval,
            proof,
            recalls,
            returns_rows: description.returns_rows,
            check_interval: identity.check_interval,
            prepared_at: now,
            lifetime: self.group.jittered(self.config.max_age),
            proven_at: now,
            runs: 0,
            pace: Pace::starting_at(preparation.statement.simple_runs.mean()),
        })
    }
}

fn check(replies: &Replies) -> Result<(), Stop> {
    match replies.failure {
        Some(Failure { is_passing: true, .. }) => Err(Stop::Disturbed),
        Some(_) => Err(Reason::Unprovable.into()),
        None if replies.has_notice => Err(Reason::Notice.into()),
        None => Ok(()),
    }
}
