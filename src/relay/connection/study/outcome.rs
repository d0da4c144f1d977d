//! Acts on the replies to a round.

use std::sync::Arc;
use std::time::Instant;

use super::judge::{self, Trial};
use super::round::{Failure, Replies};
use super::tasks::{self, COPY, Task, Topic};
use super::{Setting, Study, Wish};
use crate::Reason;
use crate::relay::catalog::Identity;
use crate::relay::connection::cache::{Prepared, Trust};
use crate::relay::connection::link::Link;
use crate::relay::connection::script::SCRATCH;
use crate::relay::policy::{Approval, Refusal};

/// Why a round did not bring its statement any nearer to running.
pub(super) enum Setback {
    Refused(Refusal),
    /// The catalog or the session is not what it was taken to be. The next round starts from that.
    Changed,
    Failed(Failure),
}

impl<T: Into<Refusal>> From<T> for Setback {
    fn from(refusal: T) -> Setback {
        Setback::Refused(refusal.into())
    }
}

/// What follows from replies that no PostgreSQL server would give.
pub(super) const NONSENSE: Setback = Setback::Failed(Failure::Lasting);

impl Study {
    /// Gives the wish back if it needs another round.
    pub(super) fn conclude(mut self, link: &mut Link, now: Instant) -> Option<Wish> {
        let mut cost = self.replies.work.cost(self.wish.hot.statement.own_time());
        // The generic plan is made by the first run, which therefore saves nothing.
        if let Task::Study(_, Topic::Arm(prepared, _)) = &self.task {
            cost += prepared.approval.saving.total();
        }
        link.group.ledger().spend(&self.wish.hot.statement.account, cost);
        let may_go_on = self.wish.advance.cover(cost);
        if self.replies.error.is_some() {
            [SCRATCH, COPY].into_iter().for_each(|name| link.cache.discard_name(name));
        }
        let checked = self.check_identity(link, now);
        let Study { mut wish, task, mut replies, .. } = self;
        let (outcome, dossier) = match task {
            Task::Identify => (checked.map(|_| false), None),
            Task::Recheck(_) => return None,
            Task::Study(setting, topic) => {
                let mut reading =
                    Reading { wish: &mut wish, setting: &setting, replies: &mut replies, link };
                (reading.take(topic, checked, now), Some(setting.dossier))
            }
        };
        let entry = link.cache.get_mut(wish.hot.slot)?;
        let refusal = match outcome {
            Ok(true) => return None,
            Ok(false) | Err(Setback::Changed) if may_go_on => return Some(wish),
            Err(Setback::Refused(refusal)) => Some(refusal),
            Err(Setback::Failed(Failure::Deallocated)) => {
                link.cache.clear();
                return None;
            }
            // The client's own query may fail likewise. If it does not, one more round will tell.
            Err(Setback::Failed(Failure::Lasting))
                if may_go_on && (!wish.has_failed || replies.met_a_bad_value()) =>
            {
                (entry.has_succeeded, wish.has_failed) = (false, true);
                wish.asked.clear();
                return Some(wish);
            }
            Err(Setback::Failed(Failure::Lasting)) => Some(Reason::Unprovable.into()),
            Ok(false) | Err(Setback::Changed | Setback::Failed(Failure::Passing)) => None,
        };
        match dossier.zip(refusal) {
            Some((dossier, refusal)) => dossier.refuse(refusal),
            None => (entry.runs, entry.setbacks) = (0, entry.setbacks + 1),
        }
        None
    }

    /// Reads the first answer. Returns whether the round saw the catalog as it now is.
    fn check_identity(&mut self, link: &mut Link, now: Instant) -> Result<bool, Setback> {
        let failure = self.replies.failure.map(Setback::Failed);
        let Some(identity) = self.replies.answers.pop_front().as_ref().and_then(Identity::read)
        else {
            return Err(failure.unwrap_or(NONSENSE));
        };
        let is_unmet = link.backend.pid.is_none();
        if is_unmet && let Some(failure) = failure {
            return Err(failure);
        }
        link.backend.is_behind_pooler |=
            is_unmet && self.replies.answers.pop_front().is_none_or(|it| it.is_empty());
        link.backend.meet(identity.backend_pid);
        link.backend.is_standby = identity.is_standby;
        let is_fresh = !(self.is_in_block && identity.has_kept_snapshot);
        if !is_fresh {
            link.prediction.transaction.keeps_snapshot = Some(true);
        }
        if link.prediction.session.is_retuned(self.wish.hot.slot.session, &identity) {
            link.invalidate();
        }
        let session = &mut link.prediction.session;
        let has_changed = match &self.task {
            Task::Identify => false,
            Task::Recheck(scope) => *scope != identity.scope,
            Task::Study(setting, _) => setting.identity.scope != identity.scope,
        };
        session.record_identity(self.wish.hot.slot.session, self.settings, identity);
        if has_changed {
            session.blame_last_call(&link.group, now);
            return Err(Setback::Changed);
        }
        self.replies.failure.map_or(Ok(is_fresh), |failure| Err(Setback::Failed(failure)))
    }
}

/// The replies to one round about a statement.
struct Reading<'a> {
    wish: &'a mut Wish,
    setting: &'a Setting,
    replies: &'a mut Replies,
    link: &'a mut Link,
}

impl Reading<'_> {
    /// Returns whether the wish is fulfilled.
    fn take(
        &mut self,
        topic: Topic,
        checked: Result<bool, Setback>,
        now: Instant,
    ) -> Result<bool, Setback> {
        let checked = match checked {
            Ok(_) if self.replies.has_notice => Err(Reason::Notice.into()),
            Ok(false) => Err(Setback::Changed),
            other => other.map(|_| ()),
        };
        if let (Err(Setback::Failed(Failure::Lasting)), Some(approval)) =
            (&checked, topic.approval())
            && !(matches!(topic, Topic::Look(..)) && self.replies.met_a_bad_value())
        {
            self.link.group.outdate(approval);
        }
        match topic {
            Topic::Survey(questions) => {
                checked?;
                for question in questions {
                    let answer = self.replies.answers.pop_front().ok_or(NONSENSE)?;
                    self.link.group.learn(self.setting.scope, &question, Arc::new(answer));
                    self.wish.asked.insert(question);
                }
            }
            Topic::Judge(findings, sample) => {
                let trial = Trial { wish: self.wish, sample: &sample, config: &self.link.config };
                // A string that is read otherwise as a parameter may be what has failed the round.
                if (checked.is_ok() || self.replies.met_a_bad_value())
                    && let Some(description) = self.replies.descriptions.front()
                {
                    trial.check_types(&description.types, &findings)?;
                }
                checked?;
                let approval = trial.judge(*findings, self.replies, self.setting.scope, now)?;
                self.setting.dossier.approve(Arc::new(approval));
            }
            Topic::LoadStatistics => checked?,
            Topic::Look(approval, sample, doubt, _) => {
                if checked.is_err() {
                    approval.doubts.excuse(&doubt);
                }
                checked?;
                judge::look(self.wish, &approval, &sample, &doubt, self.replies)?;
            }
            Topic::Arm(prepared, replays) => {
                let trust = checked.and_then(|()| self.confirm_parse(&prepared, replays));
                let trust = trust.inspect_err(|_| self.link.cache.discard(&prepared))?;
                self.link.group.counters().count_prepare();
                let is_fulfilled = prepared.approval.has_holders();
                self.link.cache.prepare(self.wish.hot.slot, prepared, trust, &self.link.config);
                let entry = self.link.cache.get_mut(self.wish.hot.slot);
                // One that did not fit within the bounds is not to be parsed again at once.
                entry.filter(|it| it.prepared.is_some()).ok_or(Reason::ServerMemory)?.setbacks = 0;
                return Ok(is_fulfilled);
            }
            Topic::Confirm(approval) => {
                checked?;
                let held = self.compare_evidence(&approval)?;
                let prepared =
                    self.link.cache.get_mut(self.wish.hot.slot).and_then(|it| it.prepared.as_mut());
                prepared.ok_or(Setback::Changed)?.1 = held;
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// Checks that the statement is the one that was judged.
    fn confirm_parse(&mut self, prepared: &Prepared, replays: bool) -> Result<Trust, Setback> {
        let approval = &prepared.approval;
        let description = self.replies.descriptions.pop_front().ok_or(NONSENSE)?;
        if description.types != approval.types || description.returns_rows != approval.returns_rows
        {
            self.link.group.outdate(approval);
            return Err(Setback::Changed);
        }
        if let Some((base, pins)) = &self.wish.pinned_from
            && self.replies.descriptions.pop_front().is_some_and(|today| today.types != pins.types)
        {
            self.link.group.dossier(base, self.setting.scope).reopen();
            return Err(Reason::InexactType.into());
        }
        match replays {
            true => self.compare_evidence(approval),
            false => Ok(Trust::Awaited { ticket: approval.take_ticket(), misses: 0 }),
        }
    }

    /// The findings of a survey hold as long as all its answers do.
    fn compare_evidence(&mut self, approval: &Approval) -> Result<Trust, Setback> {
        let evidence = tasks::evidence(approval);
        if evidence.iter().map(|(_, answer)| &**answer).eq(&self.replies.answers) {
            return Ok(Trust::Held { _share: approval.hold() });
        }
        approval.make_stale();
        for ((question, _), answer) in evidence.into_iter().zip(self.replies.answers.drain(..)) {
            self.link.group.learn(self.setting.scope, question, Arc::new(answer));
        }
        Err(Setback::Changed)
    }
}

impl Topic {
    fn approval(&self) -> Option<&Approval> {
        match self {
            Topic::Survey(_) | Topic::Judge(..) | Topic::LoadStatistics => None,
            Topic::Look(approval, ..) | Topic::Confirm(approval) => Some(approval),
            Topic::Arm(prepared, _) => Some(&prepared.approval),
        }
    }
}
