//! Predicts a session's identity, and remembers what the server has said of it.
//!
//! The prediction is a key: a hash of the settings that the client has changed. Statements are kept
//! under it, so a tenant's are still there on its next request. If a function changes the session
//! unseen, a guard fails, and from then on the group counts calls of that function in the key.

use std::collections::BTreeMap;
use std::time::Instant;

use ahash::AHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::changes::{Change, survives_reset_all};
use crate::RelayGroup;
use crate::relay::proof::Identity;

const MOST_SETTINGS: usize = 64;
const MOST_UNCOMMITTED: usize = 256;
const MOST_IDENTITIES: usize = 256;

/// The settings in a session's identity that the server reports whenever they change.
const REPORTED: [&str; 5] =
    ["TimeZone", "DateStyle", "IntervalStyle", "standard_conforming_strings", "client_encoding"];

/// What the server said of the session when it had some key.
#[derive(Clone, Copy)]
pub(super) struct Sighting {
    pub identity: Identity,
    /// `None` once a guard has failed under that key.
    pub confirmed_at: Option<Instant>,
}

#[derive(Default)]
pub(super) struct Session {
    /// The settings that the client has changed, as of the last commit.
    committed: BTreeMap<u64, u64>,
    /// The changes and savepoints since then, in order.
    uncommitted: Vec<Change>,
    /// A hash of all of those as they now stand.
    changed: u64,
    /// The same, without the changes that end with the transaction.
    lasting: u64,
    reported: [u64; REPORTED.len()],
    /// The latest call that could have changed the session, as its name and arguments.
    last_call: Option<(u64, u64)>,
    sightings: AHashMap<u64, Sighting>,
}

impl Session {
    pub fn key(&self) -> u64 {
        self.changed ^ self.reported_key()
    }

    /// The key without what SET LOCAL has changed. A statement that sets something locally is
    /// prepared after it has run, and next runs in another transaction.
    pub fn lasting_key(&self) -> u64 {
        self.lasting ^ self.reported_key()
    }

    fn reported_key(&self) -> u64 {
        self.reported.iter().fold(0, |hash, value| hash.rotate_left(7) ^ value)
    }

    /// The key for verdicts on plans, which sessions on other connections can share.
    pub fn scope(&self, identity: &Identity) -> u64 {
        identity.scope ^ self.changed
    }

    pub fn on_parameter_status(&mut self, name: &[u8], value: &[u8]) {
        if let Some(index) = REPORTED.iter().position(|known| known.as_bytes() == name) {
            self.reported[index] = xxh3_64(value);
        }
    }

    pub fn apply(&mut self, change: Change, has_failed: bool, group: &RelayGroup, now: Instant) {
        let savepoint =
            |name| self.uncommitted.iter().rposition(|&done| done == Change::Savepoint(name));
        match change {
            Change::Begin => return,
            Change::Commit => return self.end_transaction(!has_failed),
            Change::Rollback => return self.end_transaction(false),
            Change::RollbackTo(name) => {
                let Some(at) = savepoint(name) else { return };
                self.uncommitted.truncate(at + 1);
            }
            Change::Release(name) => {
                let Some(at) = savepoint(name) else { return };
                let later = self.uncommitted.split_off(at).into_iter();
                return self
                    .uncommitted
                    .extend(later.filter(|done| !matches!(done, Change::Savepoint(_))));
            }
            Change::Call { name, arguments } => {
                self.last_call = Some((name, arguments));
                if group.is_setter(name, now) {
                    self.count_last_call();
                }
                return;
            }
            _ if self.uncommitted.len() >= MOST_UNCOMMITTED => return,
            _ => self.uncommitted.push(change),
        }
        self.update_key();
    }

    pub fn end_transaction(&mut self, commits: bool) {
        if self.uncommitted.is_empty() {
            return;
        }
        for change in self.uncommitted.drain(..) {
            if commits && change.lasts() {
                make(change, &mut self.committed);
            }
        }
        self.update_key();
    }

    /// The session is not what its key said. Blames the latest call, and returns whether that
    /// has changed the key.
    pub fn blame_last_call(&mut self, group: &RelayGroup, now: Instant) -> bool {
        let before = self.key();
        if let Some((name, _)) = self.last_call {
            group.add_setter(name, now);
            self.count_last_call();
        }
        self.key() != before
    }

    /// Counts the latest call as a setting of its own, whose value is its arguments.
    fn count_last_call(&mut self) {
        if let Some((name, arguments)) = self.last_call
            && self.uncommitted.len() < MOST_UNCOMMITTED
        {
            self.uncommitted.push(Change::Set { name, value: Some(arguments), is_local: false });
            self.update_key();
        }
    }

    fn update_key(&mut self) {
        self.changed = self.hash_after(self.uncommitted.iter());
        self.lasting = self.hash_after(self.uncommitted.iter().filter(|change| change.lasts()));
    }

    fn hash_after<'a>(&self, changes: impl Iterator<Item = &'a Change>) -> u64 {
        let mut settings = self.committed.clone();
        for &change in changes {
            make(change, &mut settings);
        }
        let add =
            |hash, (name, value): (u64, u64)| xxh3_64_with_seed(&value.to_le_bytes(), hash ^ name);
        settings.into_iter().fold(0, add)
    }

    pub fn sighting(&self) -> Option<Sighting> {
        self.sightings.get(&self.key()).copied()
    }

    pub fn record_identity(&mut self, identity: Identity, now: Instant) {
        if self.sightings.len() >= MOST_IDENTITIES {
            self.sightings.clear();
        }
        self.sightings.insert(self.key(), Sighting { identity, confirmed_at: Some(now) });
    }

    /// Has the server asked again who the session is, before anything more is prepared.
    pub fn doubt(&mut self) {
        if let Some(sighting) = self.sightings.get_mut(&self.key()) {
            sighting.confirmed_at = None;
        }
    }

    pub fn forget_identities(&mut self) {
        self.sightings.clear();
    }
}

fn make(change: Change, settings: &mut BTreeMap<u64, u64>) {
    match change {
        Change::Set { name, value: Some(value), .. }
            if settings.len() < MOST_SETTINGS || settings.contains_key(&name) =>
        {
            settings.insert(name, value);
        }
        Change::Set { name, value: None, .. } => _ = settings.remove(&name),
        Change::ResetAll => settings.retain(|&name, _| survives_reset_all(name)),
        Change::DiscardAll => settings.clear(),
        _ => {}
    }
}
