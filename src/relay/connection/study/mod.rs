//! The relay's own questions to the server, asked after a query has been answered and before its
//! ReadyForQuery is passed on.
//!
//! Asking afterwards keeps it all out of the client's sight. The query has already waited for its
//! locks and taken its snapshot, a cancel was meant for something that is over, and any failure
//! only means that the statement stays simple. A study takes a few round trips inside a transaction
//! of its own, or inside a savepoint that is rolled back.

mod judge;
mod prepare;
mod prove;
mod review;
mod round;

use std::mem;
use std::time::Instant;

pub(super) use review::Review;
use round::{Failure, Replies, Round};

use super::inbound::{Reply, status_in};
use super::statements::Slot;
use super::{Output, Phase, Relay};
use crate::relay::protocol::{FromServer, protocol_error, report};
use crate::{Error, TransactionStatus};

/// What one message of a study is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    /// Setting the savepoint, inside the client's transaction.
    Savepoint,
    /// Something whose only reply is that it worked.
    Chore,
    /// A query whose rows are wanted.
    Rows,
    /// Parsing or describing the client's statement.
    Statement,
    /// Checking a witness or a guard.
    Proof,
    Sync,
}

enum Task {
    Prepare(Box<prepare::Preparation>),
    Review(Review, Slot),
    /// Ending the transaction or the savepoint. A cancel can make that take another attempt.
    Close {
        attempts: u8,
    },
}

pub(super) struct Study {
    task: Task,
    /// What has come back in the current round trip.
    replies: Replies,
    now: Instant,
}

/// Whether a task has written another round of questions.
enum Next {
    Ask,
    Close,
}

impl Relay {
    /// Whether the relay can ask its own questions now without the client being able to tell.
    fn may_study(&self) -> bool {
        let is_possible = match self.status {
            TransactionStatus::Idle => true,
            // What a transaction's own DDL makes of a plan is no guide for other sessions.
            TransactionStatus::InTransaction => {
                !self.backend.is_standby && !self.prediction.has_altered
            }
            TransactionStatus::Failed => false,
        };
        is_possible
            && !self.is_winding_down
            && self.request.dialect.suits(self.dialect)
            && self.from_client.is_between_messages()
    }

    /// Starts the first round.
    fn open_study<'a>(&'a mut self, to_server: &'a mut Vec<u8>) -> Round<'a> {
        let is_in_block = self.status != TransactionStatus::Idle;
        let mut round = self.round(to_server);
        round.open(is_in_block);
        round
    }

    fn round<'a>(&'a mut self, to_server: &'a mut Vec<u8>) -> Round<'a> {
        Round(self.writer(to_server))
    }

    /// Ends a round of questions, and waits for their answers.
    fn await_replies(&mut self, task: Task, now: Instant, to_server: &mut Vec<u8>) {
        self.round(to_server).end();
        self.phase = Phase::Studying(Box::new(Study { task, replies: Replies::default(), now }));
    }

    pub(super) fn on_study_reply(
        &mut self,
        step: Step,
        reply: Reply<'_>,
        output: &mut Output<'_>,
    ) -> Result<(), Error> {
        let Phase::Studying(study) = &mut self.phase else { return Ok(()) };
        if reply.kind == FromServer::ReadyForQuery {
            let Phase::Studying(study) = mem::replace(&mut self.phase, Phase::Passing) else {
                return Ok(());
            };
            return self.end_round(*study, status_in(reply.bytes)?, output);
        }
        // Without our savepoint an error fails the client's transaction, so the client must know.
        if reply.kind == FromServer::ErrorResponse
            && (step == Step::Savepoint || report::is_about_the_connection(reply.bytes))
        {
            (output.to_client)(reply.bytes);
        }
        study.replies.take(step, reply);
        Ok(())
    }

    fn end_round(
        &mut self,
        study: Study,
        status: TransactionStatus,
        output: &mut Output<'_>,
    ) -> Result<(), Error> {
        const MOST_ATTEMPTS: u8 = 3;
        let Study { mut task, replies, now } = study;
        let now = output.now.unwrap_or(now);
        let has_no_savepoint =
            matches!(replies.failure, Some(Failure { step: Step::Savepoint, .. }));
        let mut attempts = 0;
        let next = match &mut task {
            _ if has_no_savepoint => {
                self.on_ready(status);
                self.finish(output);
                return Ok(());
            }
            Task::Close { .. } if replies.failure.is_none() => {
                self.finish(output);
                return Ok(());
            }
            Task::Close { attempts: MOST_ATTEMPTS } => {
                return Err(protocol_error("the server would not end the relay's own transaction"));
            }
            Task::Close { attempts: so_far } => {
                attempts = *so_far;
                Next::Close
            }
            Task::Prepare(preparation) => {
                self.continue_preparing(preparation, replies, now, output.to_server)
            }
            Task::Review(review, slot) => self.end_review(*review, *slot, replies, now),
        };
        if let Next::Close = next {
            task = Task::Close { attempts: attempts + 1 };
            let mut round = Round::new(output.to_server, &mut self.queue);
            self.statements.close_unused(&mut round.0);
            round.close(self.status != TransactionStatus::Idle);
        }
        self.await_replies(task, now, output.to_server);
        Ok(())
    }
}
