//! The relay's own questions to the server, which prepare a statement for its later runs.
//!
//! A study takes a few rounds. Each rides ahead of a message of the client's, so it adds no round
//! trip, and each is complete in itself, so nothing stays open between them. Where it can, a round
//! goes outside any transaction of the client's. No failure in it changes what the client gets.
//!
//! A **wish** is a statement that is being studied. `tasks` chooses and writes its next round,
//! `round` has the form of one, and `outcome` and `judge` act on the replies.

mod judge;
mod outcome;
mod round;
mod tasks;

use std::sync::Arc;
use std::time::Instant;

use ahash::AHashSet;

use self::round::Replies;
use self::tasks::{Next, Task};
use super::Port;
use super::exchange::Hot;
use super::inbound::{Reply, status_in};
use super::link::Link;
use crate::relay::catalog::{Identity, Question};
use crate::relay::policy::ledger::{Advance, Bid};
use crate::relay::policy::{Claim, Dossier, Doubt, Pins, Sample, Scope, Statement};
use crate::relay::protocol::{FromServer, report};
use crate::{Error, Reason, TransactionStatus};

const MOST_WISHES: usize = 8;
/// A wish that has kept this many others out without getting any further gives up its place.
const MOST_TURNED_AWAY: u32 = 64;
/// A transaction with this many queries may be all that its connection ever does.
const LONG_TRANSACTION: u64 = 16;

/// What one message of a study is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    /// Something whose only reply is that it worked.
    Chore,
    /// Reading the server's clock.
    Clock,
    /// A query whose rows are wanted.
    Rows,
    /// Parsing or describing the client's statement.
    Statement,
    /// A Bind that makes the server prefer the generic plan. The statement is exact without it.
    Priming,
    /// The milestone after the last reply.
    End,
}

pub(super) struct Wish {
    hot: Hot,
    /// A query to compare plans with, and the doubt about it. A round uses it up.
    pub sample: Option<(Arc<Sample>, Option<Doubt>)>,
    /// The statement that this was before some of its parameters were pinned.
    pub pinned_from: Option<(Arc<Statement>, Arc<Pins>)>,
    advance: Advance,
    /// The questions that its own rounds have asked.
    asked: AHashSet<Question>,
    /// A round has failed, so what the group remembers of the catalog may be out of date.
    has_failed: bool,
    turned_away: u32,
}

impl Wish {
    fn new(hot: &Hot, advance: Advance) -> Wish {
        let (hot, asked) = (hot.clone(), AHashSet::new());
        Wish {
            hot,
            sample: None,
            pinned_from: None,
            advance,
            asked,
            has_failed: false,
            turned_away: 0,
        }
    }
}

/// Who the session was taken to be when a round was written.
struct Setting {
    identity: Arc<Identity>,
    scope: Scope,
    dossier: Arc<Dossier>,
}

/// A round that has been sent.
struct Study {
    wish: Wish,
    task: Task,
    /// A hash of the settings that the client had changed.
    settings: u64,
    is_in_block: bool,
    _claim: Option<Claim>,
    replies: Replies,
}

#[derive(Default)]
pub(super) struct Studies {
    /// The oldest comes first.
    wishes: Vec<Wish>,
    current: Option<Box<Study>>,
    /// The error with which a study has failed the client's transaction, as only a cancel or the
    /// like can. The client's query gets that, and not the complaint about a failed transaction.
    failure: Option<Vec<u8>>,
    /// The host may have shut the server's connection down.
    is_stopped: bool,
}

impl Studies {
    pub fn stop(&mut self) {
        self.is_stopped = true;
    }

    /// Gives the statement's wish, which it makes if there is a bid and the ledger accepts that.
    pub fn wish(
        &mut self,
        hot: &Hot,
        bid: Result<Bid, Reason>,
        link: &Link,
    ) -> Result<&mut Wish, Reason> {
        if let Some(index) = self.wishes.iter().position(|wish| wish.hot.slot == hot.slot) {
            return Ok(&mut self.wishes[index]);
        }
        let bid = bid?;
        if self.wishes.len() >= MOST_WISHES {
            self.wishes.iter_mut().for_each(|wish| wish.turned_away += 1);
            let is_stuck = |wish: &Wish| wish.turned_away > MOST_TURNED_AWAY || link.config.eager;
            let stuck = self.wishes.iter().position(is_stuck).ok_or(Reason::NewConnection)?;
            self.wishes.remove(stuck);
        }
        self.wishes.push(Wish::new(hot, link.group.ledger().advance(bid).ok_or(Reason::Budget)?));
        self.wishes.last_mut().ok_or(Reason::Budget)
    }

    /// Writes a round if one is due and can go now. Returns whether it did.
    pub fn start(&mut self, link: &mut Link, port: &mut Port<'_>) -> bool {
        if self.wishes.is_empty() || self.is_stopped || !is_a_good_time(link) {
            return false;
        }
        let mut index = 0;
        while let Some(wish) = self.wishes.get_mut(index) {
            match tasks::next(wish, link) {
                Next::Wait => index += 1,
                Next::Done => _ = self.wishes.remove(index),
                Next::Round(task, claim) => {
                    let wish = self.wishes.remove(index);
                    self.send(wish, task, claim, link.prediction.is_in_block(), link, port);
                    return true;
                }
            }
        }
        false
    }

    /// Asks who the session is, ahead of a fallback that a function's change to it may have caused.
    pub fn recheck_identity(
        &mut self,
        hot: &Hot,
        is_in_block: bool,
        link: &mut Link,
        port: &mut Port<'_>,
    ) {
        let is_possible = !(self.is_stopped || is_in_block && link.backend.is_standby);
        if let Some((identity, _)) =
            link.identity().filter(|_| is_possible && link.prediction.session.has_called())
            && let Some(advance) = link.group.ledger().advance(Bid::FREE)
        {
            let (wish, task) = (Wish::new(hot, advance), Task::Recheck(identity.scope));
            self.send(wish, task, None, is_in_block, link, port);
        }
    }

    fn send(
        &mut self,
        wish: Wish,
        task: Task,
        claim: Option<Claim>,
        is_in_block: bool,
        link: &mut Link,
        port: &mut Port<'_>,
    ) {
        let settings = link.prediction.session.settings();
        let replies = tasks::write(&task, &wish, is_in_block, link, port);
        link.prediction.transaction.has_had_a_study |= is_in_block;
        link.backend.has_had_a_study = true;
        self.current =
            Some(Box::new(Study { wish, task, settings, is_in_block, _claim: claim, replies }));
    }

    pub fn on_reply(
        &mut self,
        step: Step,
        reply: Reply<'_>,
        port: &mut Port<'_>,
    ) -> Result<(), Error> {
        let Some(study) = &mut self.current else { return Ok(()) };
        match reply.kind {
            FromServer::ReadyForQuery => study.replies.status = Some(status_in(reply.bytes)?),
            FromServer::ErrorResponse if report::is_about_the_connection(reply.bytes) => {
                (port.to_client)(reply.bytes)
            }
            _ => {}
        }
        study.replies.take(step, reply);
        Ok(())
    }

    /// Acts on the replies to the current round, which have all come.
    pub fn finish(&mut self, link: &mut Link, now: Instant) {
        let Some(mut study) = self.current.take() else { return };
        if study.replies.status == Some(TransactionStatus::Failed) {
            self.failure = study.replies.error.take();
        }
        if let Some(wish) = study.conclude(link, now) {
            self.wishes.insert(0, Wish { turned_away: 0, ..wish });
        }
    }

    pub fn has_failed_a_block(&self) -> bool {
        self.failure.is_some()
    }

    /// Gives the error that the client should get in place of this one, if there is any.
    pub fn take_cause_of(&mut self, error: &[u8]) -> Option<Vec<u8>> {
        self.failure.take().filter(|_| report::code(error) == b"25P02")
    }
}

fn is_a_good_time(link: &Link) -> bool {
    let (prediction, transaction) = (&link.prediction, &link.prediction.transaction);
    let is_possible = match prediction.status {
        TransactionStatus::Idle => true,
        // What a transaction's own DDL or old snapshot shows is no guide for other sessions.
        TransactionStatus::InTransaction => {
            let cannot_wait = link.config.eager
                || transaction.queries >= LONG_TRANSACTION
                || prediction.session.has_uncommitted_settings() && !transaction.has_had_a_study;
            cannot_wait
                && !link.backend.is_standby
                && !transaction.has_altered
                && !link.keeps_snapshot()
        }
        TransactionStatus::Failed => false,
    };
    is_possible && link.queue.is_settled() && !link.config.observe && !link.backend.is_behind_pooler
}
