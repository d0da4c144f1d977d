//! The chapter of a study that surveys the catalog and gives the server a witness and a guard.
//!
//! The statement's relations are locked from its first round to its last, so the guard's stamp
//! belongs to the very state that was surveyed. It cannot therefore be spread over several of the
//! client's runs, and yet a new backend needs about 3 ms for it, nearly all to fill its caches. So
//! a connection first *rehearses* half of the questions, in a chapter whose answers are dropped.

use std::mem;
use std::sync::Arc;

use super::Step;
use super::prepare::{Awaited, Preparation, Progress, Stop, check};
use super::round::{Replies, Round, SCRATCH};
use crate::TransactionStatus;
use crate::footprint::Footprint;
use crate::lex::oid;
use crate::relay::connection::Relay;
use crate::relay::connection::statements::Proof;
use crate::relay::policy::estimate;
use crate::relay::proof::{self, Checks, Findings, Overloads, Survey, literal};

impl Relay {
    /// What the proof of the request's statement must cover. A witness is for a type that the
    /// server inferred and will keep, for a rule, or for its locks.
    pub(super) fn checks(&self, footprint: &Footprint) -> Checks {
        let is_unsettled = |&oid: &u32| oid == oid::UNSPECIFIED || proof::is_looked_up(oid);
        let may_infer =
            self.request.types.iter().any(is_unsettled) || self.request.pinned_from.is_some();
        Checks {
            columns: may_infer || footprint.dependencies.write.is_some(),
            operators: may_infer && footprint.has_operators,
        }
    }

    fn overloads(&self, footprint: &Footprint) -> Overloads {
        match self.status {
            _ if !self.checks(footprint).operators => Overloads::Irrelevant,
            TransactionStatus::Idle => Overloads::CheckedAfterAnalysis,
            _ => Overloads::CheckedOnEachRun,
        }
    }

    /// A `tentative` proof is checked under the lock, before the survey that is to replace it.
    pub(super) fn begin_survey(
        &mut self,
        footprint: &Footprint,
        tentative: Option<Arc<Proof>>,
        to_server: &mut Vec<u8>,
    ) -> Awaited {
        let mut round = self.round(to_server);
        if let Some(lock) = proof::lock(&footprint.dependencies) {
            round.parse(SCRATCH, &lock);
        }
        if let Some(proof) = &tentative {
            round.check(proof);
        }
        round.ask(&Survey::first_question(&footprint.dependencies));
        Awaited::Names { tentative }
    }

    pub(super) fn continue_survey(
        &mut self,
        preparation: &Preparation,
        survey: Option<Box<Survey>>,
        mut replies: Replies,
        to_server: &mut Vec<u8>,
    ) -> Progress {
        check(&replies)?;
        let footprint = preparation.footprint()?;
        let survey = match survey {
            Some(mut survey) => survey.learn(replies.answers.into()).map(|()| survey)?,
            None => {
                let names = replies.answers.pop_front().unwrap_or_default();
                Box::new(Survey::start(&footprint.dependencies, self.overloads(footprint), &names)?)
            }
        };
        let questions = survey.questions();
        if questions.is_empty() {
            let proof =
                self.propose(preparation.slot.session, footprint, survey.finish(), to_server);
            return Ok(Some(Awaited::NewProof(Box::new(proof))));
        }
        let is_rehearsal = !mem::replace(&mut self.backend.has_rehearsed, true);
        let skipped = if is_rehearsal { questions.len() / 2 } else { 0 };
        // The path is put back within the round, so the server has no change of it to report.
        let mut round = self.round(to_server);
        round.command("SET LOCAL search_path = pg_catalog, pg_temp");
        for question in &questions[skipped..] {
            round.ask(question);
        }
        let search_path = literal(survey.search_path());
        round.command(&format!("SELECT set_config('search_path', {search_path}, true)"));
        Ok(Some(if is_rehearsal { Awaited::Rehearsal } else { Awaited::Survey(survey) }))
    }

    /// Parses the witness and the guard, and runs the guard for its stamp.
    fn propose(
        &mut self,
        session: u64,
        footprint: &Footprint,
        findings: Findings,
        to_server: &mut Vec<u8>,
    ) -> Proof {
        let checks = self.checks(footprint);
        let witness = proof::witness(&footprint.dependencies).filter(|_| checks.columns);
        let guard = proof::guard(&findings, &footprint.inline_strings);
        let server_bytes = estimate::of_proof(witness.as_deref(), guard.as_deref(), &findings);

        let mut round = Round::new(to_server, &mut self.queue);
        let [witness, guard] = [witness, guard].map(|sql| {
            let (sql, name) = (sql?, self.statements.new_name());
            round.parse(&name, &sql);
            Some(name)
        });
        let proof = Proof {
            session,
            dependencies: footprint.dependencies.clone(),
            inline_strings: footprint.inline_strings.clone(),
            findings,
            witness,
            guard,
            checks,
            tentative_in: None,
            stamp: Vec::new(),
            is_new: true.into(),
            server_bytes,
        };
        round.check(&proof);
        proof
    }

    pub(super) fn adopt_proof(
        &mut self,
        preparation: &mut Preparation,
        proof: Proof,
        replies: Replies,
    ) -> Progress {
        if let Err(stop) = check(&replies) {
            for name in proof.witness.into_iter().chain(proof.guard) {
                self.statements.discard_name(name);
            }
            return Err(stop);
        }
        let earlier = preparation.proof.take();
        let is_tentative = proof.findings.is_from_old_snapshot
            && proof.findings.has_relations
            && earlier.is_none();
        if let Some(earlier) = earlier {
            self.statements.remove_proof(&earlier);
        }
        let tentative_in = is_tentative.then_some(self.prediction.transaction);
        let proof = Arc::new(Proof { stamp: replies.stamp, tentative_in, ..proof });
        self.statements.add_proof(proof.clone(), &self.config);
        self.prediction.has_stamped |= self.status != TransactionStatus::Idle;
        preparation.proof = Some(proof);
        Ok(None)
    }

    /// Reads the replies of a round that checked a proof again, and drops it if it has lapsed.
    pub(super) fn confirm_proof(
        &mut self,
        proof: &Arc<Proof>,
        replies: &Replies,
    ) -> Result<(), Stop> {
        let has_lapsed = match replies.failure {
            Some(failure) => failure.step == Step::Proof,
            None => replies.stamp != proof.stamp,
        };
        if !has_lapsed {
            return check(replies);
        }
        self.statements.remove_proof(proof);
        self.prediction.session.doubt();
        Err(Stop::Disturbed)
    }
}
