//! Predicts a session's identity, and remembers what the server has said of it.
//!
//! The prediction is a key: a hash of the settings that the client has changed. Statements are kept
//! under it, so a tenant's are still there on its next request. If a function changes the session
//! unseen, a check fails, and from then on the group counts calls of that function in the key.

use std::collections::BTreeMap;
use std::sync::Arc;
use std::time::Instant;

use ahash::AHashMap;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use super::changes::{Change, survives_reset_all};
use crate::relay::catalog::Identity;
use crate::relay::policy::Scope;
use crate::{RelayGroup, TransactionStatus};

const MOST_SETTINGS: usize = 64;
const MOST_UNCOMMITTED: usize = 256;
const MOST_IDENTITIES: usize = 256;
/// A reload or a trigger changes settings with no call to show for it, so they are checked this often.
const RUNS_BETWEEN_CHECKS: u32 = 64;

/// The settings in a session's identity that the server reports whenever they change.
const REPORTED: [&str; 5] =
    ["TimeZone", "DateStyle", "IntervalStyle", "standard_conforming_strings", "client_encoding"];

#[derive(Default)]
pub(super) struct Session {
    /// The settings that the client has changed, as of the last commit.
    committed: BTreeMap<u64, u64>,
    /// The changes and savepoints since then, in order.
    uncommitted: Vec<Change>,
    /// A hash of all of those as they now stand.
    changed: u64,
    reported: [u64; REPORTED.len()],
    /// The name of the latest call that could have changed the session.
    last_call: Option<u64>,
    /// How many such calls there have been.
    calls: u64,
    runs_since_check: u32,
    identities: AHashMap<u64, Known>,
}

/// What the server said of the session when it had some key.
struct Known {
    identity: Arc<Identity>,
    scope: Scope,
    /// How many calls there had been when its tuning was last found unchanged.
    calls: u64,
}

impl Session {
    pub fn key(&self) -> u64 {
        self.changed ^ self.reported.iter().fold(0, |hash: u64, value| hash.rotate_left(7) ^ value)
    }

    /// A hash of the settings that the client has changed.
    pub fn settings(&self) -> u64 {
        self.changed
    }

    /// Whether the key may be another once the transaction has ended.
    pub fn has_uncommitted_settings(&self) -> bool {
        self.uncommitted.iter().any(|change| !change.is_transaction_control())
    }

    /// Whether a function may have changed the session unseen.
    pub fn has_called(&self) -> bool {
        self.last_call.is_some()
    }

    pub fn on_parameter_status(&mut self, name: &[u8], value: &[u8]) {
        if let Some(index) = REPORTED.iter().position(|known| known.as_bytes() == name) {
            self.reported[index] = xxh3_64(value);
        }
    }

    pub fn apply(
        &mut self,
        change: Change,
        status: TransactionStatus,
        group: &RelayGroup,
        now: Instant,
    ) {
        let savepoint =
            |name| self.uncommitted.iter().rposition(|&done| done == Change::Savepoint(name));
        match change {
            Change::Begin { .. } => return,
            Change::Commit => return self.end_transaction(status != TransactionStatus::Failed),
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
                self.last_call = Some(name);
                self.calls += 1;
                if !group.is_setter(name, now) || self.uncommitted.len() >= MOST_UNCOMMITTED {
                    return;
                }
                // It counts as a setting of its own, whose value is its arguments. One that is made
                // inside a block most likely ends with it.
                let is_local = status != TransactionStatus::Idle;
                self.uncommitted.push(Change::Set { name, value: Some(arguments), is_local });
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

    /// The session is not what its key said, so calls like the latest count in the key from now on.
    pub fn blame_last_call(&mut self, group: &RelayGroup, now: Instant) {
        if let Some(name) = self.last_call {
            group.add_setter(name, now);
        }
    }

    fn update_key(&mut self) {
        let mut settings = self.committed.clone();
        for &change in &self.uncommitted {
            make(change, &mut settings);
        }
        let add =
            |hash, (name, value): (u64, u64)| xxh3_64_with_seed(&value.to_le_bytes(), hash ^ name);
        self.changed = settings.into_iter().fold(0, add);
    }

    pub fn identity(&self) -> Option<(&Arc<Identity>, Scope)> {
        self.identities.get(&self.key()).map(|known| (&known.identity, known.scope))
    }

    /// The tuning that the next prepared run must check, if it may have changed unseen.
    pub fn doubted_tuning(&self) -> Option<Arc<str>> {
        let known = self.identities.get(&self.key())?;
        let is_due = known.calls != self.calls || self.runs_since_check >= RUNS_BETWEEN_CHECKS;
        is_due.then(|| known.identity.tuning.clone())
    }

    pub fn count_prepared_run(&mut self, has_checked_tuning: bool) {
        self.runs_since_check = self.runs_since_check.saturating_add(1);
        if has_checked_tuning && let Some(known) = self.identities.get_mut(&self.key()) {
            (known.calls, self.runs_since_check) = (self.calls, 0);
        }
    }

    /// Whether the server said something else of the tuning when the session last had this key.
    pub fn is_retuned(&self, key: u64, identity: &Identity) -> bool {
        self.identities.get(&key).is_some_and(|known| known.identity.tuning != identity.tuning)
    }

    /// Takes what the server said when the session had this key and these settings.
    pub fn record_identity(&mut self, key: u64, settings: u64, identity: Identity) {
        if self.identities.len() >= MOST_IDENTITIES {
            self.identities.clear();
        }
        let scope = Scope { database: identity.database, session: identity.scope ^ settings };
        self.identities.insert(key, Known { identity: Arc::new(identity), scope, calls: 0 });
    }

    pub fn forget_identities(&mut self) {
        self.identities.clear();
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
