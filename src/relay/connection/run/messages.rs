//! The messages of a run, all sent at once.

use std::time::Instant;

use super::{Run, Stage, Step};
use crate::relay::connection::job::{self, Job};
use crate::relay::connection::prediction::Opening;
use crate::relay::connection::request::Request;
use crate::relay::connection::statements::{Prepared, Slot};
use crate::relay::connection::unnamed::Content;
use crate::relay::connection::{Phase, Relay};
use crate::relay::proof::is_looked_up;
use crate::relay::protocol::write::{ALL_ROWS, NO_VALUES, NO_VALUES_FOR_BINARY, Writer};
use crate::relay::protocol::{FromClient, FromServer, HEADER, Handling, Route, Target};

const fn step(route: Route, step: Step) -> Handling<Job> {
    Handling { route, job: Job::Run(step) }
}

const CHORE: Handling<Job> = step(Route::Hide, Step::Chore);

impl Relay {
    pub(in crate::relay::connection) fn start_run(
        &mut self,
        slot: Slot,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) {
        let is_in_block = self.is_in_block();
        self.request.encode_bind();
        let mut writer = Writer { out: to_server, queue: &mut self.queue };
        self.statements.close_unused(&mut writer);
        let Some(prepared) = self.statements.get(slot) else { return };

        // An unnamed statement must run in the unnamed portal, which its client may come back to.
        // A simple query gets our named one, which is easily found in an error's context.
        let ours = self.statements.prefix.as_str();
        let (portal, aside) = if self.request.is_query() { (ours, "") } else { ("", ours) };
        let mut script = Script { writer, prepared, portal, aside };
        if is_in_block {
            script.set_savepoint(self.unnamed.statement == Content::Savepoint);
        }
        script.bind_and_prove(&self.request);
        if is_in_block {
            script.release_savepoint(ours, self.statements.has_release);
        }
        if self.request.is_query() {
            script.execute_query(is_in_block);
        } else {
            script.execute_batch(&self.request);
        }
        script.writer.sync(step(Route::Forward, Step::Sync));

        if is_in_block || self.unnamed.statement != Content::Savepoint {
            self.unnamed.statement = Content::Stale;
        }
        self.unnamed.has_our_portal = is_in_block && self.request.is_query();
        self.unnamed.owe_nothing();
        self.prediction.opening = Opening::None;
        self.held.clear();
        self.phase = Phase::Running(Run {
            slot,
            proof: prepared.proof.clone(),
            stage: if is_in_block { Stage::Opening } else { Stage::Proving },
            is_in_block,
            sent_at: now,
            check_interval: prepared.check_interval,
            has_new_stamp: false,
            gave_notice: false,
        });
    }
}

struct Script<'a> {
    writer: Writer<'a, Job>,
    prepared: &'a Prepared,
    /// The portal of the statement itself, and the one for the guard and for RELEASE.
    portal: &'a str,
    aside: &'a str,
}

impl Script<'_> {
    fn set_savepoint(&mut self, is_parsed: bool) {
        let handling = step(Route::Hide, Step::Savepoint);
        if !is_parsed {
            self.writer.parse("", job::SAVEPOINT, &[], handling);
        }
        self.writer.bind("", "", NO_VALUES, handling);
        self.writer.execute("", ALL_ROWS, handling);
        self.writer.queue.push_turn(step(Route::Milestone, Step::Savepoint));
    }

    fn bind_and_prove(&mut self, request: &Request) {
        let Prepared { name, proof, approval, returns_rows, .. } = self.prepared;
        let check = step(Route::Hide, Step::Proof);
        let mut witness = proof.witness.as_ref();
        // A Bind reads its values first and waits for its locks second, and a migration could
        // rename a label meanwhile. Describing a statement that returns rows takes its locks.
        if approval.types.iter().copied().any(is_looked_up)
            && let Some(locker) = if *returns_rows { Some(name) } else { witness.take() }
        {
            self.writer.describe(Target::Statement, locker, check);
        }
        self.writer.bind(self.portal, name, request.bind(), step(Route::Hold, Step::Bind));
        if let Some(witness) = witness {
            self.writer.describe(Target::Statement, witness, check);
        }
        if let Some(guard) = &proof.guard {
            self.writer.bind(
                self.aside,
                guard,
                NO_VALUES_FOR_BINARY,
                step(Route::Hide, Step::Proof),
            );
            // Its one row is all that is asked for, so it never completes. A statement that did
            // would start `statement_timeout` afresh.
            self.writer.execute(self.aside, 1, step(Route::Capture, Step::Proof));
            self.close_aside();
        }
    }

    /// This statement can be a named one: if it has been deallocated, the savepoint is still there.
    fn release_savepoint(&mut self, name: &str, is_parsed: bool) {
        if !is_parsed {
            self.writer.close(Target::Statement, name, CHORE);
            self.writer.parse(name, job::RELEASE, &[], step(Route::Hide, Step::ParseRelease));
        }
        self.writer.bind(self.aside, name, NO_VALUES, CHORE);
        self.writer.execute(self.aside, ALL_ROWS, CHORE);
        self.close_aside();
    }

    /// The unnamed portal needs no closing, since the next Bind replaces it.
    fn close_aside(&mut self) {
        if !self.aside.is_empty() {
            self.writer.close(Target::Portal, self.aside, CHORE);
        }
    }

    fn execute_query(&mut self, is_in_block: bool) {
        self.writer.queue.push_turn(step(Route::Milestone, Step::Proven));
        let result = step(Route::Hold, Step::Result);
        if self.prepared.returns_rows {
            self.writer.describe(Target::Portal, self.portal, result);
        }
        self.writer.execute(self.portal, ALL_ROWS, result);
        // An open portal would keep its snapshot for the rest of the transaction.
        if is_in_block {
            self.writer.close(Target::Portal, self.portal, CHORE);
        }
    }

    /// Follows the client's own messages, so that its replies come in the order that it asked for.
    fn execute_batch(&mut self, request: &Request) {
        let result = step(Route::Forward, Step::Result);
        let made_up = |reply| step(Route::Synthesize(reply), Step::Result);
        for message in request.batch.messages() {
            match FromClient::of(message) {
                FromClient::Parse => {
                    self.writer.queue.push_turn(made_up(FromServer::ParseComplete));
                    self.writer.queue.push_turn(step(Route::Milestone, Step::Proven));
                }
                FromClient::Bind => self.writer.queue.push_turn(made_up(FromServer::BindComplete)),
                FromClient::Describe if message[HEADER] == Target::Statement as u8 => {
                    self.writer.describe(Target::Statement, &self.prepared.name, result);
                }
                FromClient::Describe | FromClient::Execute => self.writer.copy(message, result),
                _ => {}
            }
        }
    }
}
