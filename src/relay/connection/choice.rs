//! Decides how the request is sent.

use std::sync::Arc;
use std::time::Instant;

use super::statements::{Prepared, Slot};
use super::{Relay, changes, pinning};
use crate::Reason;
use crate::relay::policy::{Statement, Verdict};
use crate::relay::protocol::read::TEXT_FORMAT;

pub(super) enum Choice {
    /// As the statement that is prepared in this slot.
    Run(Slot),
    /// As it came.
    Pass(Reason),
    /// As it came, though it is hot.
    Watch(Reason, Watch),
}

/// A hot query that has been sent as it came.
pub(super) struct Watch {
    pub statement: Arc<Statement>,
    pub slot: Slot,
    pub sent_at: Instant,
    /// Its statement is to be prepared, unless it fails.
    pub is_due: bool,
}

impl Relay {
    pub(super) fn choose(&mut self, may_run: bool, now: Instant) -> Choice {
        let (slot, text) = (self.slot(), self.request.text());
        if may_run && self.statements.is_usable(slot, text, now) {
            return self.choose_for_prepared(slot, now);
        }
        let Some(statement) = self.group.warm(text, &self.config) else {
            let has_comment = changes::has_comment(text.sql.as_bytes());
            return Choice::Pass(if has_comment { Reason::Comment } else { Reason::Warming });
        };
        let refusal = match self.verdict_on(&statement, now) {
            _ if statement.is_forbidden(&self.config) => Some(Reason::Forbidden),
            Some(Verdict::Pin(pins)) => {
                if self.request.pinned_from.is_none()
                    && let Some(footprint) = statement.footprint()
                    && pinning::pin(&mut self.request, footprint, &pins)
                {
                    self.request.pinned_from = Some((statement, pins));
                    return self.choose(may_run, now);
                }
                Some(pins.reason)
            }
            Some(Verdict::Simple(reason)) => Some(reason),
            _ if self.lifespan.is_likely_short() => Some(Reason::NewConnection),
            Some(Verdict::Prepare(_)) | None => {
                self.statements.count_run(slot, &statement, now, &self.config).err()
            }
        };
        let watch = Watch { statement, slot, sent_at: now, is_due: refusal.is_none() };
        Choice::Watch(refusal.unwrap_or(Reason::NewConnection), watch)
    }

    fn choose_for_prepared(&self, slot: Slot, now: Instant) -> Choice {
        match self.statements.get(slot) {
            Some(prepared) if prepared.trial.wants_a_simple_run() => {
                let statement = prepared.statement.clone();
                let watch = Watch { statement, slot, sent_at: now, is_due: false };
                Choice::Watch(Reason::SlowRun, watch)
            }
            Some(prepared) if prepared.limits.is_empty() || self.has_values_that_fit(prepared) => {
                Choice::Run(slot)
            }
            _ => Choice::Pass(Reason::Fallback),
        }
    }

    fn has_values_that_fit(&self, prepared: &Prepared) -> bool {
        let bind = self.request.batch.bind();
        let values = self.request.values(bind.as_ref());
        prepared.limits.iter().all(|&(index, limit)| {
            let own = self.request.sources.get(index).zip(bind.as_ref());
            let is_binary =
                own.is_some_and(|(&source, bind)| bind.format_of(source) != TEXT_FORMAT);
            let type_oid = prepared.approval.types[index];
            values[index].is_none_or(|value| limit.admits(value, type_oid, is_binary))
        })
    }

    /// Where the request's statement belongs in the session as it now is.
    pub(super) fn slot(&self) -> Slot {
        let session = &self.prediction.session;
        let session =
            if self.request.changes_session { session.lasting_key() } else { session.key() };
        Slot { statement: self.request.text().key, session }
    }

    /// `None` if there is none, or if the server has yet to say who the session is.
    fn verdict_on(&self, statement: &Statement, now: Instant) -> Option<Verdict> {
        let session = &self.prediction.session;
        let scope = session.scope(&session.sighting()?.identity);
        self.group.standing(statement, scope).verdict(now)
    }
}
