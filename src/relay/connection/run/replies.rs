//! Turns the replies of a run into those that the client would have got.

use std::time::Instant;

use super::messages::is_impatient;
use super::{Cause, Run, Stage, Step};
use crate::Reason;
use crate::error::position_of;
use crate::relay::connection::exchange::{Form, Member};
use crate::relay::connection::inbound::Reply;
use crate::relay::connection::link::Link;
use crate::relay::connection::unnamed::Content;
use crate::relay::connection::{Port, context, watch};
use crate::relay::policy::Timing;
use crate::relay::policy::ledger::check;
use crate::relay::protocol::{FromServer, Route, read, report, write};

/// Notices beyond this are passed on at once, though the run might yet fall back.
const MOST_HELD: usize = 1 << 20;

const QUERY_CANCELED: &[u8] = b"57014";
const LOCK_NOT_AVAILABLE: &[u8] = b"55P03";
const DEADLOCK_DETECTED: &[u8] = b"40P01";

impl Run {
    pub fn on_reply(&mut self, step: Step, reply: Reply<'_>, link: &mut Link, port: &mut Port<'_>) {
        match (step, reply.kind) {
            (_, FromServer::ErrorResponse) => self.on_error(step, reply.bytes, link, port),
            (Step::AsItCame, _) => (port.to_client)(reply.bytes),
            (Step::Result | Step::Commit, FromServer::NoticeResponse) => {
                (port.to_client)(&self.edited(reply.bytes, link));
            }
            (Step::Bind, FromServer::NoticeResponse) => {
                // A later Bind, with a cached plan, would not repeat it.
                if let Some(hot) = &self.member().hot {
                    super::refuse(hot, Reason::Notice, link);
                }
                self.held.extend(self.edited(reply.bytes, link));
                if self.held.len() > MOST_HELD {
                    self.release_held(port);
                }
            }
            (Step::Result, _) => self.on_result(reply, port),
            _ => {}
        }
    }

    /// A notification or a changed setting is coming. The server sends those after the commit, so a
    /// command tag that is being held is final.
    pub fn on_news(&mut self, port: &mut Port<'_>) {
        if self.stage == Stage::Executing {
            self.release_held(port);
        }
    }

    pub fn on_milestone(&mut self, step: Step, link: &mut Link, port: &mut Port<'_>) {
        match step {
            Step::Next => {
                self.record_outcome(link, port.now);
                self.current += 1;
                self.begin_member(link, port);
            }
            Step::Savepoint => {
                self.stage = Stage::Checking;
                if self.exchange.form != Form::Parsed {
                    link.unnamed.statement = Content::Savepoint;
                }
            }
            _ => {
                self.release_held(port);
                self.commit_to_member(link, port.now);
            }
        }
    }

    pub(super) fn begin_member(&mut self, link: &mut Link, port: &mut Port<'_>) {
        match self.member().choice {
            Err(_) => self.commit_to_member(link, port.now),
            Ok(_) if self.place(self.current).needs_savepoint => self.stage = Stage::Opening,
            Ok(_) => self.stage = Stage::Checking,
        }
    }

    /// From here on the query is sure to have its effects, as if it had been passed on.
    fn commit_to_member(&mut self, link: &mut Link, now: Instant) {
        self.stage = Stage::Executing;
        let mut has_checked_tuning = false;
        if self.member().choice.is_ok() {
            has_checked_tuning = self.doubted_tuning.take().is_some();
            link.prediction.session.count_prepared_run(has_checked_tuning);
        }
        let member @ Member { request, hot, choice } = self.member();
        if self.exchange.form == Form::Query {
            link.predict_query(request.original.as_bytes(), now);
        }
        read::messages(&request.messages).for_each(|message| _ = link.predict(message, now));
        let (Some(hot), Ok(prepared)) = (hot, choice) else {
            link.unnamed.on_query();
            return link.count(Err(watch::record_reason(member)));
        };
        let (approval, place) = (&prepared.approval, self.place(self.current));
        if self.exchange.form == Form::Unnamed {
            link.unnamed.owe(&request.original, request.client_types(&approval.types));
        }
        if let (Some(ticket), 0) = (self.ticket, self.current) {
            approval.vouch_for(ticket);
        }
        approval.count_run();
        hot.statement.record_outcome(Ok(()));
        let saving = place.saving(approval.saving);
        let checks = place.checks(Some(approval)) + check::TUNING * has_checked_tuning.into();
        link.group.ledger().count_run(&hot.statement.account, saving, checks);
        link.count(Ok(()));
    }

    /// Records how the current member went, if it got as far as executing.
    pub(super) fn record_outcome(&self, link: &mut Link, now: Instant) {
        let Member { request, hot: Some(hot), choice } = self.member() else { return };
        let has_succeeded = self.stage == Stage::Executing;
        let Ok(prepared) = choice else {
            return watch::record_simple_run(hot, has_succeeded, None, link);
        };
        let elapsed = now.saturating_duration_since(self.sent_at);
        let timed = Some(elapsed).filter(|_| self.is_timed && has_succeeded);
        hot.statement.prepared_runs.record(timed);
        let entry = link.cache.get_mut(hot.slot);
        let timing = entry.zip(timed).map(|(entry, elapsed)| entry.pace.record_prepared(elapsed));
        // It may be the plan that made the run time out.
        let was_cancelled = self.stage == Stage::Raised { was_cancelled: true };
        if was_cancelled || timing == Some(Timing::Slow) {
            let approval = &prepared.approval;
            approval.doubts.suspect(timed, || request.sample(&hot.statement, Some(approval)));
        }
    }

    fn on_result(&mut self, reply: Reply<'_>, port: &mut Port<'_>) {
        match (reply.route, reply.kind) {
            (Route::Forward, FromServer::ParameterDescription) => {
                let types = read::parameter_types(reply.bytes).unwrap_or_default();
                let own_types = Vec::from_iter(self.member().request.client_types(&types));
                let mut description = Vec::new();
                write::message(&mut description, reply.kind, |out| write::types(out, &own_types));
                (port.to_client)(&description);
            }
            (Route::Hold, FromServer::NoData) => {}
            // A simple query describes the rows of a write only once the whole write has worked.
            (Route::Hold, FromServer::RowDescription)
                if self.member().approval().is_some_and(|it| it.modifies) =>
            {
                self.held.extend_from_slice(reply.bytes);
            }
            // It reports success only once the commit has worked too.
            (Route::Hold, FromServer::CommandComplete) => {
                self.release_held(port);
                self.held.extend_from_slice(reply.bytes);
            }
            _ => {
                self.release_held(port);
                (port.to_client)(reply.bytes);
            }
        }
    }

    fn on_error(&mut self, step: Step, error: &[u8], link: &mut Link, port: &mut Port<'_>) {
        let was_cancelled = report::code(error) == QUERY_CANCELED;
        let is_final = report::is_about_the_connection(error);
        self.stage = match (self.stage, self.cause_of(step, error)) {
            (Stage::Checking, Some(cause)) if !is_final => {
                return self.stage = Stage::Failed(cause);
            }
            (Stage::Closing { .. }, _) if !is_final => return,
            (Stage::Checking, _) => Stage::Interrupted,
            (Stage::Executing, _) => {
                self.held.clear();
                Stage::Raised { was_cancelled }
            }
            // A cancel that lands on the way to a fallback is the answer to the client's query.
            _ => Stage::Opening,
        };
        link.prediction.has_seen_error = true;
        self.release_held(port);
        let error = self.edited(error, link);
        match self.position_of_lock(step, &error) {
            Some(position) => (port.to_client)(&report::with_position(&error, position)),
            None => (port.to_client)(&error),
        }
    }

    /// `None` for an error that is the query's own outcome, such as a cancel, a timeout or a deadlock.
    /// Sending the query again would hide it.
    fn cause_of(&self, step: Step, error: &[u8]) -> Option<Cause> {
        let is_impatient = self.member().approval().is_some_and(|it| is_impatient(it, self.first));
        match (report::code(error), step) {
            (LOCK_NOT_AVAILABLE, _) if is_impatient => Some(Cause::Locked),
            ([b'4', b'0', ..] | [b'5', b'7' | b'8', ..] | [b'7', b'2', ..], _) => None,
            (LOCK_NOT_AVAILABLE | b"25P02" | b"", _) => None,
            (b"26000", _) => Some(Cause::Deallocated),
            ([b'5', b'3', ..], _) => Some(Cause::Resources),
            (_, Step::Tuning) => Some(Cause::Retuned),
            (_, Step::Snapshot) => Some(Cause::OldSnapshot),
            (_, Step::Preflight) | ([b'2', b'2' | b'3', ..], Step::Bind) => Some(Cause::Value),
            _ => Some(Cause::Change),
        }
    }

    /// Parsing reports where the relation that it could not lock is named, and a Bind does not.
    fn position_of_lock(&self, step: Step, error: &[u8]) -> Option<usize> {
        let Member { request, hot, .. } = self.member();
        let is_a_lock = [LOCK_NOT_AVAILABLE, DEADLOCK_DETECTED].contains(&report::code(error));
        if step != Step::Bind || !is_a_lock || self.exchange.form == Form::Parsed {
            return None;
        }
        let offset = hot.as_ref()?.statement.footprint()?.first_relation_at?;
        Some(request.original_position(position_of(&request.sql, offset)))
    }

    /// An error or notice as it would have been for the client's own text.
    fn edited(&self, report: &[u8], link: &Link) -> Vec<u8> {
        let Member { request, choice: Ok(_), .. } = self.member() else { return report.to_vec() };
        report::edited(
            report,
            |position| request.original_position(position),
            |context| match self.exchange.form {
                Form::Query => context::without_portal(context, &link.cache.prefix),
                _ => context::with_params(
                    context,
                    request.types.len(),
                    &Vec::from_iter(request.unpadded()),
                ),
            },
        )
    }

    pub(super) fn release_held(&mut self, port: &mut Port<'_>) {
        if !self.held.is_empty() {
            (port.to_client)(&self.held);
            self.held.clear();
        }
    }
}
