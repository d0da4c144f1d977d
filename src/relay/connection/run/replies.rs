//! Turns the replies of a run into those that the client would have got.

use std::mem;
use std::time::Duration;

use super::{Cause, Run, Stage, Step};
use crate::relay::connection::inbound::{Reply, status_in};
use crate::relay::connection::study::Review;
use crate::relay::connection::unnamed::Content;
use crate::relay::connection::{Output, Phase, Relay, context};
use crate::relay::policy::Verdict;
use crate::relay::protocol::{FromServer, Route, read, report, write};
use crate::{Error, Reason, TransactionStatus};

/// Notices beyond this are passed on at once, though the run might yet fall back.
const MOST_HELD: usize = 1 << 20;
/// By this run the server has long since chosen between a generic plan and planning each time.
const AUDITED_RUN: u32 = 32;

const QUERY_CANCELED: &[u8] = b"57014";

impl Relay {
    pub(in crate::relay::connection) fn on_run_reply(
        &mut self,
        step: Step,
        reply: Reply<'_>,
        output: &mut Output<'_>,
    ) -> Result<(), Error> {
        let Phase::Running(run) = &mut self.phase else { return Ok(()) };
        match (step, reply.kind) {
            (_, FromServer::ErrorResponse) => self.on_run_error(step, reply.bytes, output),
            (_, FromServer::NoticeResponse) if run.is_executing() => {
                (output.to_client)(&self.edited(reply.bytes))
            }
            (Step::Bind, FromServer::NoticeResponse) => {
                run.gave_notice = true;
                self.held.extend(self.edited(reply.bytes));
                if self.held.len() > MOST_HELD {
                    self.release_held(output);
                }
            }
            (Step::Proof, FromServer::DataRow) => {
                run.has_new_stamp = reply.bytes != run.proof.stamp
            }
            (Step::ParseRelease, FromServer::ParseComplete) => self.statements.has_release = true,
            (Step::Result, _) => self.on_result(reply, output),
            (Step::Sync, FromServer::ReadyForQuery) => {
                self.end_run(status_in(reply.bytes)?, output)
            }
            _ => {}
        }
        Ok(())
    }

    pub(in crate::relay::connection) fn on_milestone(
        &mut self,
        step: Step,
        output: &mut Output<'_>,
    ) {
        let Phase::Running(run) = &mut self.phase else { return };
        if step == Step::Savepoint {
            run.stage = Stage::Proving;
            self.unnamed.statement = Content::Savepoint;
            return;
        }
        run.stage = Stage::Executing;
        let (slot, sent_at) = (run.slot, run.sent_at);
        self.release_held(output);
        self.group.counters().count_prepared_run();

        // From here on the query is sure to have its effects, as if it had been passed on.
        let request = mem::take(&mut self.request);
        if request.is_query() {
            self.predict_query(request.original.as_bytes(), sent_at);
        } else {
            for message in request.batch.messages() {
                self.predict(message, sent_at);
            }
            let types = self
                .statements
                .get(slot)
                .map_or(&request.types, |prepared| &prepared.approval.types);
            self.unnamed.owe(&request.original, request.client_types(types));
        }
        self.request = request;
    }

    fn on_result(&mut self, reply: Reply<'_>, output: &mut Output<'_>) {
        let modifies =
            matches!(&self.phase, Phase::Running(run) if run.proof.dependencies.modifies);
        match (reply.route, reply.kind) {
            (Route::Forward, FromServer::ParameterDescription) => {
                let types = read::parameter_types(reply.bytes).unwrap_or_default();
                let own_types = Vec::from_iter(self.request.client_types(&types));
                let mut description = Vec::new();
                write::message(&mut description, reply.kind, |out| write::types(out, &own_types));
                (output.to_client)(&description);
            }
            (Route::Hold, FromServer::NoData) => {}
            // A simple query describes the rows of a write only once the whole write has worked.
            (Route::Hold, FromServer::RowDescription) if modifies => {
                self.held.extend_from_slice(reply.bytes)
            }
            // It reports success only once the commit has worked too.
            (Route::Hold, FromServer::CommandComplete) => {
                self.release_held(output);
                self.held.extend_from_slice(reply.bytes);
            }
            _ => {
                self.release_held(output);
                (output.to_client)(reply.bytes);
            }
        }
    }

    fn on_run_error(&mut self, step: Step, error: &[u8], output: &mut Output<'_>) {
        let Phase::Running(run) = &mut self.phase else { return };
        let cause = cause_of(step, error);
        run.stage = match (run.stage, cause) {
            (Stage::Proving, Some(cause))
            | (Stage::Opening, Some(cause @ Cause::NoTransaction)) => {
                return run.stage = Stage::Failed(cause);
            }
            (Stage::Proving, None) => Stage::Interrupted,
            (Stage::Opening, _) => Stage::Opening,
            (Stage::Executing, _) => {
                self.held.clear();
                Stage::Raised { was_cancelled: report::code(error) == QUERY_CANCELED }
            }
            // Only a fatal error can follow another.
            (Stage::Failed(_), _) => Stage::Opening,
            (stage, _) => stage,
        };
        self.prediction.has_seen_error = true;
        self.release_held(output);
        (output.to_client)(&self.edited(error));
    }

    /// An error or notice as it would have been for the client's own text.
    fn edited(&self, report: &[u8]) -> Vec<u8> {
        let request = &self.request;
        report::edited(
            report,
            |position| request.original_position(position),
            |context| match request.is_query() {
                true => context::without_portal(context, &self.statements.prefix),
                false => context::with_params(
                    context,
                    request.types.len(),
                    &Vec::from_iter(request.unpadded()),
                ),
            },
        )
    }

    fn end_run(&mut self, status: TransactionStatus, output: &mut Output<'_>) {
        let Phase::Running(run) = mem::replace(&mut self.phase, Phase::Passing) else { return };
        if !matches!(run.stage, Stage::Executing | Stage::Raised { .. }) {
            return self.recover(run, status, output);
        }
        self.release_held(output);
        self.on_ready(status);
        let now = output.now.unwrap_or(run.sent_at);
        let elapsed = output.now.map(|now| now.saturating_duration_since(run.sent_at));
        if let Some(review) = self.learn_from(&run, elapsed) {
            self.study_to_review(review, run.slot, now, output.to_server);
        }
        if !self.is_busy() {
            self.finish(output);
        }
    }

    /// Records a run that executed, and says whether its statement should now be reviewed.
    fn learn_from(&mut self, run: &Run, elapsed: Option<Duration>) -> Option<Review> {
        let prepared = self.statements.get_mut(run.slot)?;
        prepared.runs = prepared.runs.saturating_add(1);
        prepared.statement.prepared_runs.record(elapsed);
        if run.has_new_stamp {
            self.statements.remove_proof(&run.proof);
            return None;
        }
        if run.gave_notice {
            prepared.statement.record_outcome(Err(Reason::Notice));
            self.statements.block(run.slot, Reason::Notice);
            return None;
        }
        prepared.proven_at = run.sent_at;
        if elapsed.is_some_and(|elapsed| prepared.trial.record_prepared(elapsed)) {
            prepared.back_out(Verdict::Simple(Reason::SlowRun), run.sent_at, &self.config);
            return None;
        }
        let slow_run = elapsed.filter(|&elapsed| prepared.pace.is_suspicious(elapsed));
        if self.status == TransactionStatus::Failed {
            // There can be no second look, and it may be the plan that made the run time out.
            if run.stage == (Stage::Raised { was_cancelled: true }) {
                self.statements.strike(run.slot);
            }
            return None;
        }
        let runs = prepared.statement.prepared_runs.count();
        if slow_run.is_some_and(|elapsed| prepared.standing.claim_second_look(elapsed, runs)) {
            return Some(Review::SecondLook);
        }
        let has_params = !prepared.approval.types.is_empty();
        let is_due = prepared.runs >= AUDITED_RUN && has_params && prepared.approval.claim_audit();
        is_due.then_some(Review::Audit)
    }
}

/// `None` for an error that is the query's own outcome, such as a cancel, a timeout or a deadlock.
/// Sending the query again would hide it.
fn cause_of(step: Step, error: &[u8]) -> Option<Cause> {
    match report::code(error) {
        _ if report::is_about_the_connection(error) => None,
        [b'4', b'0', ..]
        | [b'5', b'7' | b'8', ..]
        | [b'7', b'2', ..]
        | b"55P03"
        | b"25P02"
        | b"" => None,
        b"25P01" if step == Step::Savepoint => Some(Cause::NoTransaction),
        b"26000" => Some(Cause::Deallocated),
        [b'5', b'3', ..] => Some(Cause::Resources),
        _ if step == Step::Proof => Some(Cause::Proof),
        _ => Some(Cause::Bind),
    }
}
