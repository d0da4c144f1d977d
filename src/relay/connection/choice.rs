//! Decides how each query is sent, and which statements to study.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::cache::{Prepared, Slot, Trust};
use super::exchange::{Form, Hot, Member};
use super::link::Link;
use super::request::Request;
use super::study::Studies;
use super::{changes, pinning};
use crate::Reason;
use crate::relay::policy::ledger::{Bid, FIRST_STUDY, FIRST_SURVEY, Prospect, Saving, check};
use crate::relay::policy::{Approval, Doubt, Standing};

/// A statement that no other connection has vouched for within this many runs checks for itself.
const MOST_MISSES: u32 = 2;

/// Where a query stands, which decides what its run needs and saves.
#[derive(Clone, Copy)]
pub(super) struct Place {
    pub form: Form,
    /// Something before it in its transaction would be lost if its checks failed.
    pub needs_savepoint: bool,
    pub keeps_snapshot: bool,
}

impl Place {
    /// For the member of an exchange with this index.
    pub fn of(form: Form, index: usize, link: &Link) -> Place {
        let needs_savepoint = index > 0 || !link.prediction.is_at_the_start();
        Place { form, needs_savepoint, keeps_snapshot: link.keeps_snapshot() }
    }

    pub fn saving(self, saving: Saving) -> Duration {
        if self.form == Form::Parsed { saving.planning } else { saving.total() }
    }

    pub fn checks(self, approval: Option<&Approval>) -> Duration {
        approval.map_or(check::TRIPWIRE, Approval::cost_of_checks)
            + check::SAVEPOINT * self.needs_savepoint.into()
    }
}

pub(super) fn reason_for_cold(sql: &str) -> Reason {
    if changes::has_comment(sql.as_bytes()) { Reason::Comment } else { Reason::Warming }
}

/// Counts a query, once, and finds its statement if that is hot. The length of its arrays, or the
/// values that are pinned, may make it a query of another statement than its text alone says.
pub(super) fn enroll(member: &mut Member, link: &mut Link, now: Instant) {
    let request = &mut member.request;
    while let Some(hot) = find(request, link) {
        let footprint = hot.statement.footprint();
        if footprint.is_some_and(|footprint| request.measure_arrays(footprint)) {
            continue;
        }
        let is_prepared =
            link.cache.get_mut(hot.slot).is_some_and(|entry| entry.prepared.is_some());
        let dossier = if is_prepared { None } else { link.dossier(hot.slot) };
        if let Some(refusal) =
            dossier.and_then(|dossier| dossier.count_run(now, link.config.max_age))
            && let (Some(pins), Some(footprint)) = (refusal.pins, footprint)
            && request.pinned_from.is_none()
            && pinning::pin(request, footprint, &pins)
        {
            hot.statement.record_outcome(Err(refusal.reason));
            request.pinned_from = Some((hot.statement, pins));
            continue;
        }
        if let Some(entry) = link.cache.get_mut(hot.slot) {
            entry.runs = entry.runs.saturating_add(1);
        }
        link.group.ledger().count_query(hot.statement.own_time());
        member.hot = Some(hot);
        return;
    }
    member.choice = Err(reason_for_cold(&request.sql));
}

fn find(request: &Request, link: &mut Link) -> Option<Hot> {
    let text = request.text();
    let slot = Slot { statement: text.key, session: link.prediction.session.key() };
    if let Some(entry) = link.cache.touch(slot) {
        // A statement whose key collides with another's is never prepared.
        return (entry.statement.text() == text)
            .then(|| Hot { slot, statement: entry.statement.clone() });
    }
    let statement = link.group.warm(text, &link.config)?;
    link.cache.insert(slot, statement.clone(), &link.config);
    Some(Hot { slot, statement })
}

/// Makes the member's choice, and asks for a study if one would change it and would pay.
pub(super) fn decide(
    member: &mut Member,
    place: Place,
    link: &mut Link,
    studies: &mut Studies,
    now: Instant,
) {
    if let Some(hot) = &member.hot {
        member.choice = Case { request: &member.request, hot, place, link, studies }.decide(now);
    }
}

/// One query of a hot statement.
struct Case<'a> {
    request: &'a Request,
    hot: &'a Hot,
    place: Place,
    link: &'a mut Link,
    studies: &'a mut Studies,
}

impl Case<'_> {
    fn decide(&mut self, now: Instant) -> Result<Arc<Prepared>, Reason> {
        let Hot { slot, statement } = self.hot;
        if statement.is_forbidden(&self.link.config) {
            return Err(Reason::Forbidden);
        }
        if self.link.backend.is_behind_pooler {
            return Err(Reason::Pooler);
        }
        statement.footprint().ok_or(Reason::Unprovable)?;
        // A savepoint would turn a conflict with recovery into a lost connection.
        if self.place.needs_savepoint && self.link.backend.is_standby {
            return Err(Reason::Standby);
        }
        if self.link.config.observe {
            return Err(self.suppose());
        }
        let Some(approval) = self.approval(now)? else { return Err(self.consider(None, None)) };
        if self.place.needs_savepoint
            && self.place.keeps_snapshot
            && approval.findings.catalog_reads > 0
        {
            return Err(Reason::OldSnapshot);
        }
        let gain = self.gain(Some(&approval));
        if gain.is_zero() && !self.link.config.eager {
            return Err(Reason::NoGain);
        }
        let entry = self.link.cache.get_mut(*slot).ok_or(Reason::NewConnection)?;
        let one_round = Bid::for_a_round(gain, approval.saving.planning, entry.runs);
        if std::mem::take(&mut entry.is_behind) {
            approval.doubts.suspect(None, || self.request.sample(statement, Some(&approval)));
        }
        let doubt = approval.doubts.about(|| self.request.profile(&approval.types));
        match (&mut entry.prepared, doubt) {
            (_, Some((doubt, false))) => Err(doubt.reason()),
            (None, doubt) => Err(self.consider(Some(&approval), doubt.map(|(doubt, _)| doubt))),
            (Some(_), Some((doubt, true))) => {
                // Slow runs must last many times as long as a look before they cause another.
                let bid = if matches!(doubt, Doubt::Slow(..)) { Bid::FREE } else { one_round };
                let reason = doubt.reason();
                self.wish(Ok(bid), Some(&approval), Some(doubt))?;
                Err(reason)
            }
            (Some((prepared, trust)), None) => {
                if let Trust::Awaited { ticket, misses } = trust {
                    if !approval.is_vouched_for(*ticket) {
                        *misses = misses.saturating_add(1);
                        if *misses >= MOST_MISSES || self.link.config.eager {
                            self.wish(Ok(one_round), Some(&approval), None)?;
                        }
                        return Err(Reason::NewConnection);
                    }
                    *trust = Trust::Held { _share: approval.hold() };
                }
                if entry.pace.wants_a_simple_run() {
                    return Err(Reason::SlowRun);
                }
                self.request.fits(&approval).then(|| prepared.clone()).ok_or(Reason::Fallback)
            }
        }
    }

    /// The approval that stands, if any. A prepared statement that has lost its own is dropped.
    fn approval(&mut self, now: Instant) -> Result<Option<Arc<Approval>>, Reason> {
        let (slot, max_age) = (self.hot.slot, self.link.config.max_age);
        let holds = |approval: &Arc<Approval>| {
            if max_age.is_some_and(|age| now.saturating_duration_since(approval.made_at) > age) {
                approval.make_stale();
            }
            !approval.is_stale()
        };
        if let Some((prepared, _)) =
            self.link.cache.get_mut(slot).and_then(|it| it.prepared.as_ref())
        {
            if holds(&prepared.approval) {
                return Ok(Some(prepared.approval.clone()));
            }
            self.link.cache.unprepare(slot);
        }
        match self.link.dossier(slot).map(|dossier| dossier.standing()) {
            Some(Standing::Refused(refusal)) => Err(refusal.reason),
            Some(Standing::Approved(approval)) => Ok(Some(approval).filter(holds)),
            Some(Standing::Unjudged) | None => Ok(None),
        }
    }

    fn saving(&self, approval: Option<&Approval>) -> Saving {
        approval
            .map_or_else(|| Saving::guessed(self.hot.statement.own_time()), |known| known.saving)
    }

    fn gain(&self, approval: Option<&Approval>) -> Duration {
        self.place.saving(self.saving(approval)).saturating_sub(self.place.checks(approval))
    }

    /// What it would cost to prepare the statement here, if that is expected to pay.
    fn bid(&mut self, approval: Option<&Approval>, is_judged: bool) -> Result<Bid, Reason> {
        let (gain, statement) = (self.gain(approval), &self.hot.statement);
        let planning = self.saving(approval).planning;
        let must_survey_again =
            approval.is_some_and(|it| !it.has_holders()) && !self.link.has_surveyed();
        let Link { cache, backend, config, .. } = &mut *self.link;
        backend.missed = backend.missed.saturating_add(gain);
        let entry = cache.get_mut(self.hot.slot).ok_or(Reason::NewConnection)?;
        let waiting = if is_judged { Reason::NewConnection } else { Reason::Warming };
        if !entry.has_succeeded || u64::from(entry.runs) + 8 < 8 << entry.setbacks.min(32) {
            return Err(waiting);
        }
        let prospect = Prospect {
            gain,
            planning,
            runs_here: entry.runs,
            usual_life: statement.usual_life(),
            runs_unjudged: (!is_judged).then(|| statement.runs()),
            set_up: FIRST_STUDY * (!backend.has_had_a_study).into()
                + FIRST_SURVEY * must_survey_again.into(),
            missed: backend.missed,
        };
        match prospect.bid() {
            Some(bid) => Ok(bid),
            None if config.eager => Ok(Bid::FREE),
            None if gain.is_zero() => Err(Reason::NoGain),
            None => Err(Reason::NewConnection),
        }
    }

    /// Asks for the statement to be prepared here if that would pay. Returns why it is not yet.
    fn consider(&mut self, approval: Option<&Approval>, doubt: Option<Doubt>) -> Reason {
        // Its settings exist only inside such transactions, where no survey could be trusted.
        if self.place.keeps_snapshot && self.link.prediction.session.has_uncommitted_settings() {
            return Reason::OldSnapshot;
        }
        let bid = self.bid(approval, approval.is_some());
        let waiting = if approval.is_some() { Reason::NewConnection } else { Reason::Warming };
        self.wish(bid, approval, doubt).err().unwrap_or(waiting)
    }

    fn wish(
        &mut self,
        bid: Result<Bid, Reason>,
        approval: Option<&Approval>,
        doubt: Option<Doubt>,
    ) -> Result<(), Reason> {
        let bid = bid.map(|bid| if self.link.config.eager { Bid::FREE } else { bid });
        let wish = self.studies.wish(self.hot, bid, self.link)?;
        wish.pinned_from.clone_from(&self.request.pinned_from);
        if let Some(Doubt::Slow(sample, _)) = &doubt {
            wish.sample = Some((sample.clone(), doubt));
        } else if doubt.is_some() || approval.is_none() && wish.sample.is_none() {
            let sample = self.request.sample(&self.hot.statement, approval);
            wish.sample = Some((Arc::new(sample), doubt));
        }
        Ok(())
    }

    /// Keeps the ledger as if the statement were prepared when that pays, and were always safe.
    fn suppose(&mut self) -> Reason {
        let (account, ledger) = (&self.hot.statement.account, self.link.group.ledger().clone());
        let is_prepared =
            |link: &mut Link| link.cache.get_mut(self.hot.slot).map(|it| it.is_supposed_prepared);
        if is_prepared(self.link) == Some(true) {
            ledger.count_run(
                account,
                self.place.saving(self.saving(None)),
                self.place.checks(None),
            );
            return Reason::Observing;
        }
        let is_judged = !account.spent().is_zero();
        let bid = match self.bid(None, is_judged) {
            Ok(bid) => bid,
            Err(reason) => return reason,
        };
        if ledger.advance(bid).is_none() {
            return Reason::Budget;
        }
        ledger.spend(account, bid.usual_cost(is_judged));
        self.link.backend.has_had_a_study = true;
        if let Some(entry) = self.link.cache.get_mut(self.hot.slot) {
            entry.is_supposed_prepared = true;
        }
        Reason::NewConnection
    }
}
