//! Decides when a connection's prepared statements are out of date, and tells the rest of its
//! group.
//!
//! From the moment a statement with an effect is sent until its transaction ends, this connection's
//! queries stay simple. That covers SET LOCAL, rollbacks and savepoints without following any of
//! them.

use std::mem;
use std::sync::atomic::Ordering::SeqCst;

use ahash::AHashMap;

use super::RelayGroup;
use super::effects::{Effect, Judge};
use crate::Dialect;

const MOST_CLIENT_STATEMENTS: usize = 64;

pub(super) struct Freshness {
    group: RelayGroup,
    judge: Judge,
    /// The largest effect in the current transaction.
    unsettled: Effect,
    /// Some text in it was not read, so command tags have to stand in.
    has_unread_text: bool,
    /// The group's epoch when the statements were last known to be current.
    epoch: u64,
    is_stale: bool,
    /// Those of the client's own prepared statements that have an effect, by name.
    client_statements: AHashMap<Box<[u8]>, Effect>,
    /// The largest effect among the ones that did not fit there.
    unlisted: Effect,
}

impl Freshness {
    pub fn new(group: &RelayGroup) -> Freshness {
        let (judge, unsettled, client_statements, unlisted) = Default::default();
        let (group, epoch) = (group.clone(), group.0.epoch.load(SeqCst));
        Freshness {
            group,
            judge,
            unsettled,
            has_unread_text: false,
            epoch,
            is_stale: false,
            client_statements,
            unlisted,
        }
    }

    pub fn invalidate(&mut self) {
        self.is_stale = true;
    }

    /// Whether the statements have to be dropped. It says so once.
    pub fn take_stale(&mut self) -> bool {
        let epoch = self.group.0.epoch.load(SeqCst);
        mem::take(&mut self.is_stale) | (mem::replace(&mut self.epoch, epoch) != epoch)
    }

    pub fn allows_preparing(&self) -> bool {
        self.unsettled == Effect::None && self.group.0.altering.load(SeqCst) == 0
    }

    /// `None` for text that was too long to read.
    fn effect_of(&mut self, text: Option<&[u8]>, dialect: Dialect) -> Effect {
        // In some encodings a byte of a character can look like a backslash.
        let is_sure = text.is_some_and(|text| dialect.utf8_client || text.is_ascii());
        self.has_unread_text |= !is_sure;
        let effect = self.judge.effect_of(text.unwrap_or_default(), dialect);
        if is_sure { effect } else { effect.max(Effect::Session) }
    }

    pub fn on_query(&mut self, text: Option<&[u8]>, dialect: Dialect) {
        let effect = self.effect_of(text, dialect);
        self.begin(effect);
    }

    pub fn on_parse(&mut self, name: &[u8], text: &[u8], dialect: Dialect) {
        let effect = self.effect_of(Some(text), dialect);
        // Parsing over a named statement fails and leaves it in place.
        if name.is_empty() {
            self.client_statements.remove(name);
        }
        if effect > Effect::None
            && (self.client_statements.len() >= MOST_CLIENT_STATEMENTS || name.len() > 63)
        {
            self.unlisted = self.unlisted.max(effect);
        } else if effect > Effect::None {
            let listed = self.client_statements.entry(name.into()).or_default();
            *listed = effect.max(*listed);
        }
    }

    pub fn on_close(&mut self, name: &[u8]) {
        self.client_statements.remove(name);
    }

    pub fn follows_binds(&self) -> bool {
        !self.client_statements.is_empty() || self.unlisted > Effect::None
    }

    /// `None` for a Bind that was too long to read.
    pub fn on_bind(&mut self, statement: Option<&[u8]>) {
        let listed = match statement {
            Some(name) => self.client_statements.get(name),
            None => self.client_statements.values().max(),
        };
        self.begin(listed.copied().unwrap_or_default().max(self.unlisted));
    }

    pub fn on_command_tag(&mut self, tag: &[u8]) {
        if self.has_unread_text || self.unsettled == Effect::None {
            self.begin(Effect::of_tag(tag));
        }
        // The transaction can end without the connection going idle, in a pipeline or by COMMIT AND
        // CHAIN.
        if self.unsettled >= Effect::Schema && tag == b"COMMIT" {
            self.group.invalidate();
        }
    }

    fn begin(&mut self, effect: Effect) {
        if effect == Effect::Alteration && self.unsettled < effect {
            self.group.0.altering.fetch_add(1, SeqCst);
        }
        if effect >= Effect::Schema {
            self.group.invalidate();
        }
        self.is_stale |= effect > Effect::None;
        self.unsettled = self.unsettled.max(effect);
    }

    /// The connection is idle, outside any transaction.
    pub fn settle(&mut self) {
        let effect = mem::take(&mut self.unsettled);
        self.has_unread_text = false;
        if effect >= Effect::Schema {
            self.group.invalidate();
        }
        if effect == Effect::Alteration {
            self.group.0.altering.fetch_sub(1, SeqCst);
        }
    }
}

impl Drop for Freshness {
    fn drop(&mut self) {
        self.settle();
    }
}
