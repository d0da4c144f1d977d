//! Sends an exchange as it came, and learns from how that goes.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::exchange::{Exchange, Form, Hot, Member};
use super::link::Link;
use super::{Port, run};
use crate::Reason;
use crate::relay::policy::{Approval, Timing};
use crate::relay::protocol::read;

const SYNC: &[u8] = b"S\0\0\0\x04";

#[derive(Default)]
pub(super) struct Watch {
    /// `None` if the time would not be that of one query alone.
    sent_at: Option<Instant>,
    hot: Vec<Hot>,
    /// The first query is a fallback from a statement with this approval, whose Bind failed.
    pub refused_by: Option<Arc<Approval>>,
}

impl Watch {
    /// For a query that is not hot, and that is about to be sent.
    pub fn timing(link: &Link, now: Instant) -> Watch {
        Watch { sent_at: link.queue.is_settled().then_some(now), ..Watch::default() }
    }

    /// Sends the members from `first` on, and the Sync that they may need.
    pub fn send(exchange: &Exchange, first: usize, link: &mut Link, port: &mut Port<'_>) -> Watch {
        let mut watch = Watch::timing(link, port.now);
        watch.sent_at.take_if(|_| exchange.is_batch());
        pass_members(exchange, first, link, port);
        if exchange.form != Form::Query {
            link.pass(SYNC, Reason::ProtocolForm, port);
        }
        for member in exchange.members.iter().skip(first) {
            watch.hot.extend(member.hot.clone());
        }
        watch
    }

    /// Ends it when the client has sent more, so that nothing is known of the outcome.
    pub fn abandon(self) {
        self.hot.iter().for_each(|hot| hot.statement.simple_runs.record(None));
    }

    pub fn end(self, has_failed: bool, link: &mut Link, now: Instant) {
        let elapsed =
            self.sent_at.filter(|_| !has_failed).map(|then| now.saturating_duration_since(then));
        if let Some(elapsed) = elapsed {
            link.backend.floor = Some(link.backend.floor.unwrap_or(Duration::MAX).min(elapsed));
        }
        match (&self.refused_by, self.hot.first()) {
            // The values were good, so it is the statement that is out of date.
            (Some(approval), _) if !has_failed => link.group.outdate(approval),
            (Some(approval), Some(hot)) => run::count_fallback(approval, hot, link),
            _ => {}
        }
        for hot in &self.hot {
            record_simple_run(hot, !has_failed, elapsed, link);
        }
    }
}

/// Passes on the messages of the members from `first` on, without any Sync.
pub(super) fn pass_members(
    exchange: &Exchange,
    first: usize,
    link: &mut Link,
    port: &mut Port<'_>,
) {
    for member in exchange.members.iter().skip(first) {
        let reason = record_reason(member);
        if exchange.form == Form::Query {
            link.pass_query(&member.request.original, reason, port);
        }
        if exchange.form == Form::Parsed {
            link.reason_for_bind = Some(reason);
        }
        for message in read::messages(&member.request.messages) {
            link.pass(message, reason, port);
        }
    }
}

/// Tells a member's statement why it is sent as it came, and returns that.
pub(super) fn record_reason(member: &Member) -> Reason {
    let reason = member.choice.as_ref().err().copied().unwrap_or(Reason::Fallback);
    if let Some(hot) = &member.hot {
        hot.statement.record_outcome(Err(reason));
    }
    reason
}

pub(super) fn record_simple_run(
    hot: &Hot,
    has_succeeded: bool,
    elapsed: Option<Duration>,
    link: &mut Link,
) {
    hot.statement.simple_runs.record(elapsed);
    let Some(entry) = link.cache.get_mut(hot.slot) else { return };
    entry.has_succeeded = has_succeeded;
    let Some((elapsed, floor)) = elapsed.zip(link.backend.floor) else { return };
    hot.statement.record_time(elapsed, floor);
    let timing = entry.pace.record_simple(elapsed);
    entry.is_behind |= timing == Timing::Behind;
    if let (Timing::FarBehind, Some((_, dossier))) = (timing, &entry.dossier) {
        dossier.fall_behind();
    }
}
