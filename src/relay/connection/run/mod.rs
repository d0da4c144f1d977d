//! An exchange on its way through the server, with some of its queries as prepared statements.
//!
//! A statement's Bind takes its locks, and its checks are made under them. Until they have held
//! nothing has run, so a failure up to there can be answered by sending the client's original. The
//! first statement of a transaction has nothing to lose by that. Any later one takes a savepoint,
//! which is released before the statement itself runs. A batch outside a transaction block is put
//! in one, so that it can have savepoints.

mod messages;
mod recovery;
mod replies;

use std::sync::Arc;
use std::time::Instant;

use super::Port;
use super::changes::Modes;
use super::choice::Place;
use super::exchange::{Exchange, Form, Hot, Member};
use super::link::Link;
use super::prediction::Opening;
use super::unnamed::Content;
use crate::Reason;
use crate::relay::policy::Approval;
use crate::relay::policy::ledger::FALLBACK;

/// What one message of a run is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    /// The milestone at which the next member of a batch starts.
    Next,
    /// Setting the savepoint. Its milestone makes a failure recoverable.
    Savepoint,
    Bind,
    /// The tripwire or the guard.
    Proof,
    /// Checking that the snapshot is fresh enough for the guard.
    Snapshot,
    /// Checking that the session's settings have not changed unseen.
    Tuning,
    Preflight,
    /// Anything else of the relay's own.
    Chore,
    /// The milestone after which the statement runs, and there is no going back.
    Proven,
    /// A Describe or the Execute, whose replies are the client's.
    Result,
    /// A message of a member that is sent as it came.
    AsItCame,
    /// The COMMIT of a batch, or the Sync. Either may run deferred triggers.
    Commit,
}

/// Why a statement did not get as far as executing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    /// The statement or its checks are out of date.
    Change,
    /// A value is bad, unless the client's original turns out to succeed.
    Value,
    /// Something has deallocated our statements unseen.
    Deallocated,
    /// The Bind ran out of locks or memory, which the client's own query might not have.
    Resources,
    /// The transaction keeps its snapshot, which was not foreseen.
    OldSnapshot,
    /// The session's settings have changed unseen.
    Retuned,
    /// The Bind would have had to wait for a lock.
    Locked,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// Nothing could be undone yet, so an error is the client's.
    Opening,
    Checking,
    /// An error has come that is kept from the client.
    Failed(Cause),
    /// The transaction is being rolled back to where the original can be sent.
    Undoing(Cause),
    /// The client has been given a cancel, timeout or deadlock that came while checking.
    Interrupted,
    Executing,
    /// The client has been given any other error.
    Raised {
        was_cancelled: bool,
    },
    /// The client has its error, and the transaction is being left as that would have left it.
    Closing {
        attempts: u8,
    },
}

pub(super) struct Run {
    exchange: Exchange,
    /// The index of the member that the server has got to.
    current: usize,
    stage: Stage,
    /// Where the first member stands. Any others come after it in the same transaction.
    first: Place,
    /// The modes of the client's transaction block, if the first member is the first in that.
    fresh_block: Option<Modes>,
    is_in_block: bool,
    /// The latest ticket that was taken before this was sent, if its first member can vouch for it.
    ticket: Option<u64>,
    /// What the first prepared member checks the session's settings against, until it has.
    doubted_tuning: Option<Arc<str>>,
    sent_at: Instant,
    is_timed: bool,
    /// Replies that the client may yet not get.
    held: Vec<u8>,
}

impl Run {
    pub fn start(exchange: Exchange, link: &mut Link, port: &mut Port<'_>) -> Box<Run> {
        let first = Place::of(exchange.form, 0, link);
        let is_in_block = link.prediction.is_in_block();
        // In a block, only a statement with tables reads every change so far before its checks.
        let can_vouch = |approval: &&Approval| {
            let catches_up = !first.needs_savepoint || first.form != Form::Parsed;
            !is_in_block || catches_up && !approval.findings.tables.is_empty()
        };
        let approval = exchange.members.first().and_then(Member::approval);
        let mut run = Box::new(Run {
            current: 0,
            stage: Stage::Opening,
            first,
            fresh_block: link.prediction.fresh_block(),
            is_in_block,
            ticket: approval.filter(can_vouch).map(Approval::latest_ticket),
            doubted_tuning: link.prediction.session.doubted_tuning(),
            sent_at: port.now,
            is_timed: link.queue.is_settled() && !exchange.is_batch(),
            held: Vec::new(),
            exchange,
        });
        run.write(link, port);
        if first.form != Form::Parsed {
            link.unnamed.statement = Content::Stale;
            link.unnamed.owe_nothing();
        }
        link.unnamed.has_our_portal = is_in_block && first.form == Form::Query;
        link.reason_for_bind = None;
        link.prediction.transaction.opening = Opening::None;
        link.prediction.is_awaiting_replies = true;
        run.begin_member(link, port);
        run
    }

    fn member(&self) -> &Member {
        &self.exchange.members[self.current]
    }

    fn place(&self, index: usize) -> Place {
        Place { needs_savepoint: index > 0 || self.first.needs_savepoint, ..self.first }
    }

    /// Whether it has a transaction block of its own.
    fn is_wrapped(&self) -> bool {
        self.exchange.is_batch() && !self.is_in_block
    }
}

/// Has every member sent as it came.
pub(super) fn give_up(exchange: &mut Exchange) {
    for member in exchange.members.iter_mut().filter(|member| member.choice.is_ok()) {
        member.choice = Err(Reason::Fallback);
    }
}

/// Takes note of a fallback that was no fault of the statement's. Too many of them are a loss.
pub(super) fn count_fallback(approval: &Approval, hot: &Hot, link: &mut Link) {
    if approval.count_fallback() && !link.config.eager {
        refuse(hot, Reason::NoGain, link);
    }
}

fn refuse(hot: &Hot, reason: Reason, link: &mut Link) {
    if let Some((_, dossier)) =
        link.cache.get_mut(hot.slot).and_then(|entry| entry.dossier.as_ref())
    {
        dossier.refuse(reason.into());
    }
    link.cache.unprepare(hot.slot);
}

fn charge_fallback(hot: &Hot, link: &Link) {
    link.group.ledger().spend(&hot.statement.account, FALLBACK);
}
