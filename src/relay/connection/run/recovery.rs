//! What follows a run's ReadyForQuery: the client's own, or a way back from a statement that failed.

use std::time::Instant;

use super::messages::{CHORE, COMMIT};
use super::{Cause, Run, Stage};
use crate::relay::catalog::Fixed;
use crate::relay::connection::link::Link;
use crate::relay::connection::script::ROLLBACK_TO;
use crate::relay::connection::study::Studies;
use crate::relay::connection::watch::Watch;
use crate::relay::connection::{Phase, Port};
use crate::relay::protocol::protocol_error;
use crate::{Error, Reason, TransactionStatus};

/// Fails on purpose, with a text that explains itself in the server's log.
const FAIL: &str =
    "SELECT 'pg_parameterize: failing the transaction of an interrupted query'::pg_catalog.bool";
/// A cancel can make a ROLLBACK take another attempt.
const MOST_ATTEMPTS: u8 = 8;

impl Run {
    pub fn on_ready(
        mut self: Box<Run>,
        status: TransactionStatus,
        link: &mut Link,
        studies: &mut Studies,
        port: &mut Port<'_>,
    ) -> Result<Phase, Error> {
        let is_idle = status == TransactionStatus::Idle;
        let has_savepoint = self.place(self.current).needs_savepoint;
        let mut attempts = 0;
        match self.stage {
            Stage::Failed(cause) => {
                self.learn_from(cause, link, port.now);
                return Ok(if is_idle {
                    self.fall_back(cause, status, link, studies, port)
                } else {
                    self.undo(cause, link, port)
                });
            }
            Stage::Undoing(cause) => return Ok(self.fall_back(cause, status, link, studies, port)),
            Stage::Executing | Stage::Raised { .. } => {
                self.release_held(port);
                self.record_outcome(link, port.now);
            }
            Stage::Interrupted => {
                // The server may have analysed it anew, under facts that no guard has checked.
                if let (Some(hot), Ok(prepared)) = (&self.member().hot, &self.member().choice)
                    && prepared.guard.is_some()
                {
                    link.cache.unprepare(hot.slot);
                }
                // An error that only aborted our savepoint would leave the transaction holding the
                // locks that it took earlier.
                if has_savepoint && !is_idle && !self.is_wrapped() {
                    let commands = [ROLLBACK_TO, Fixed::Release.sql(), FAIL];
                    return Ok(self.send(&commands, Stage::Closing { attempts }, link, port));
                }
            }
            Stage::Closing { attempts: MOST_ATTEMPTS } if !is_idle => {
                return Err(protocol_error("the server would not end the relay's own transaction"));
            }
            Stage::Closing { attempts: so_far } => attempts = so_far + 1,
            Stage::Opening | Stage::Checking => {}
        }
        if self.is_wrapped() && !is_idle {
            return Ok(self.send(&["ROLLBACK"], Stage::Closing { attempts }, link, port));
        }
        link.finish(status, port);
        Ok(Phase::Passing)
    }

    fn learn_from(&self, cause: Cause, link: &mut Link, now: Instant) {
        let (Some(hot), Some(approval)) = (&self.member().hot, self.member().approval()) else {
            return;
        };
        super::charge_fallback(hot, link);
        match cause {
            Cause::Change => {
                link.group.outdate(approval);
                link.cache.unprepare(hot.slot);
            }
            Cause::Deallocated => {
                // Behind a gateway, it more likely means that this is another backend.
                link.backend.is_behind_pooler |= link.backend.is_disguised();
                link.cache.clear();
            }
            Cause::Retuned => {
                link.prediction.session.blame_last_call(&link.group, now);
                link.invalidate();
            }
            Cause::Resources => super::refuse(hot, Reason::ServerMemory, link),
            Cause::OldSnapshot => {
                link.prediction.transaction.keeps_snapshot = Some(true);
                super::count_fallback(approval, hot, link);
            }
            Cause::Locked | Cause::Value => {}
        }
    }

    /// Takes a failed transaction block back to where it was before the current member.
    fn undo(self: Box<Run>, cause: Cause, link: &mut Link, port: &mut Port<'_>) -> Phase {
        // A chained transaction does not keep the modes of one that has failed.
        let modes = self.fresh_block.and_then(|modes| modes.command());
        let commands = if self.place(self.current).needs_savepoint {
            vec![ROLLBACK_TO, Fixed::Release.sql()]
        } else if self.is_wrapped() {
            vec!["ROLLBACK"]
        } else {
            ["ROLLBACK AND CHAIN"].into_iter().chain(modes.as_deref()).collect()
        };
        self.send(&commands, Stage::Undoing(cause), link, port)
    }

    fn send(
        mut self: Box<Run>,
        commands: &[&str],
        stage: Stage,
        link: &mut Link,
        port: &mut Port<'_>,
    ) -> Phase {
        let mut script = link.script(port.to_server);
        commands.iter().for_each(|sql| script.command(sql, CHORE));
        script.writer.sync(COMMIT);
        self.stage = stage;
        Phase::Running(self)
    }

    /// Sends the current member and those after it as they came.
    fn fall_back(
        mut self: Box<Run>,
        cause: Cause,
        status: TransactionStatus,
        link: &mut Link,
        studies: &mut Studies,
        port: &mut Port<'_>,
    ) -> Phase {
        let failed = self.member().choice.as_ref().ok().map(|prepared| prepared.approval.clone());
        self.held.clear();
        super::give_up(&mut self.exchange);
        if self.is_wrapped() && self.current > 0 {
            self.write(link, port);
            self.begin_member(link, port);
            return Phase::Running(self);
        }
        if let (Cause::Change, Some(hot)) = (cause, &self.member().hot) {
            studies.recheck_identity(hot, status != TransactionStatus::Idle, link, port);
        }
        let mut watch = Watch::send(&self.exchange, self.current, link, port);
        watch.refused_by = failed.filter(|_| cause == Cause::Value);
        Phase::Watching(watch)
    }
}
