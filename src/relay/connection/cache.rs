//! The hot statements of one connection, and which of them its backend has prepared.

use std::sync::Arc;

use ahash::RandomState;
use lru::LruCache;

use super::job::{self, Job};
use super::script::{self, FixedSet};
use crate::RelayConfig;
use crate::relay::catalog::Fixed;
use crate::relay::policy::{Approval, Dossier, Pace, Scope, Statement};
use crate::relay::protocol::Target;
use crate::relay::protocol::write::Writer;

/// The keys of a statement and of the session that it runs in.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Slot {
    pub statement: u64,
    pub session: u64,
}

pub(super) struct Entry {
    pub statement: Arc<Statement>,
    pub dossier: Option<(Scope, Arc<Dossier>)>,
    /// Its runs since anything last made it start afresh here.
    pub runs: u32,
    /// Its latest simple run here had no error, so a study is not likely to meet one.
    pub has_succeeded: bool,
    /// How often its studies have come to nothing. Each time doubles the wait for the next.
    pub setbacks: u32,
    /// A relay that only observes supposes that it has been prepared.
    pub is_supposed_prepared: bool,
    pub pace: Pace,
    /// Its prepared runs have become no quicker than simple ones, so its plan needs a look.
    pub is_behind: bool,
    pub prepared: Option<(Arc<Prepared>, Trust)>,
}

/// The names of a statement in the server, and of those that check it.
pub(super) struct Prepared {
    pub approval: Arc<Approval>,
    pub name: String,
    pub tripwire: String,
    pub guard: Option<String>,
    pub preflight: Option<String>,
}

/// Whether it is known that nothing changed between a statement's survey and its tripwire's Parse.
pub(super) enum Trust {
    Held {
        _share: Arc<()>,
    },
    /// It is waiting for another connection to vouch for this ticket, and has missed so many runs.
    Awaited {
        ticket: u64,
        misses: u32,
    },
}

impl Entry {
    fn end_life(&mut self) {
        if self.runs > 0 {
            self.statement.record_life(std::mem::take(&mut self.runs));
        }
    }
}

impl Drop for Entry {
    fn drop(&mut self) {
        self.end_life();
    }
}

pub(super) struct Cache {
    entries: LruCache<Slot, Entry, RandomState>,
    /// How many are prepared, with the bytes of their texts and their memory in the server.
    prepared: usize,
    text_bytes: usize,
    server_bytes: usize,
    /// The names that are no longer used, and not yet closed.
    unused: Vec<String>,
    /// Random, so that no name of the client's can clash. On its own it names our portal.
    pub prefix: String,
    pub fixed: FixedSet,
    names_issued: u64,
}

impl Cache {
    pub fn new(random: u64) -> Cache {
        Cache {
            entries: LruCache::unbounded_with_hasher(RandomState::new()),
            prepared: 0,
            text_bytes: 0,
            server_bytes: 0,
            unused: Vec::new(),
            prefix: format!("pgp_{:010x}", random >> 24),
            fixed: FixedSet::default(),
            names_issued: 0,
        }
    }

    pub fn prepared(&self) -> usize {
        self.prepared
    }

    pub fn get_mut(&mut self, slot: Slot) -> Option<&mut Entry> {
        self.entries.peek_mut(&slot)
    }

    /// Marks an entry as the latest to be used.
    pub fn touch(&mut self, slot: Slot) -> Option<&mut Entry> {
        self.entries.get_mut(&slot)
    }

    pub fn insert(&mut self, slot: Slot, statement: Arc<Statement>, config: &RelayConfig) {
        while self.entries.len() >= config.capacity.saturating_mul(3).max(256)
            && let Some((&oldest, _)) = self.entries.peek_lru()
        {
            self.unprepare(oldest);
            self.entries.pop(&oldest);
        }
        let entry = Entry {
            statement,
            dossier: None,
            runs: 0,
            has_succeeded: false,
            setbacks: 0,
            is_supposed_prepared: false,
            pace: Pace::default(),
            is_behind: false,
            prepared: None,
        };
        self.entries.put(slot, entry);
    }

    pub fn issue_names(&mut self, approval: Arc<Approval>) -> Prepared {
        self.names_issued += 1;
        let name = format!("{}_{}", self.prefix, self.names_issued);
        Prepared {
            tripwire: format!("{name}_tripwire"),
            guard: approval.findings.guard.as_ref().map(|_| format!("{name}_guard")),
            preflight: approval.preflight.as_ref().map(|_| format!("{name}_preflight")),
            name,
            approval,
        }
    }

    /// Takes a statement that the server has confirmed.
    pub fn prepare(&mut self, slot: Slot, prepared: Prepared, trust: Trust, config: &RelayConfig) {
        self.unprepare(slot);
        let Some(entry) = self.entries.get_mut(&slot) else { return self.discard(&prepared) };
        self.prepared += 1;
        self.text_bytes += entry.statement.text().sql.len();
        self.server_bytes += prepared.approval.server_bytes;
        entry.prepared = Some((Arc::new(prepared), trust));
        self.keep_within_bounds(config);
    }

    /// Drops the statement in a slot from the server, and has it earn its place again.
    pub fn unprepare(&mut self, slot: Slot) {
        let Some(entry) = self.entries.peek_mut(&slot) else { return };
        let Some((prepared, _)) = entry.prepared.take() else { return };
        entry.end_life();
        entry.pace.restart();
        self.prepared -= 1;
        self.text_bytes -= entry.statement.text().sql.len();
        self.server_bytes -= prepared.approval.server_bytes;
        self.discard(&prepared);
    }

    /// Has a statement and its checks closed, whether or not they exist.
    pub fn discard(&mut self, prepared: &Prepared) {
        let Prepared { name, tripwire, guard, preflight, .. } = prepared;
        self.unused.extend([name, tripwire].into_iter().chain(guard).chain(preflight).cloned());
    }

    pub fn discard_name(&mut self, name: &str) {
        self.unused.push(name.to_owned());
    }

    /// Drops what new settings do not allow.
    pub fn conform(&mut self, config: &RelayConfig) {
        self.unprepare_where(|entry| config.observe || entry.statement.is_forbidden(config));
        self.keep_within_bounds(config);
    }

    fn keep_within_bounds(&mut self, config: &RelayConfig) {
        while (self.prepared > config.capacity
            || self.text_bytes > config.max_bytes
            || self.server_bytes > config.max_server_bytes)
            && let Some((&oldest, _)) = self.entries.iter().rfind(|(_, it)| it.prepared.is_some())
        {
            self.unprepare(oldest);
        }
    }

    fn unprepare_where(&mut self, is_unwanted: impl Fn(&Entry) -> bool) {
        let unwanted =
            self.entries.iter().filter(|(_, it)| it.prepared.is_some() && is_unwanted(it));
        for slot in Vec::from_iter(unwanted.map(|(&slot, _)| slot)) {
            self.unprepare(slot);
        }
    }

    pub fn clear(&mut self) {
        self.unprepare_where(|_| true);
        self.entries.clear();
        let fixed = std::mem::take(&mut self.fixed);
        let parsed = Fixed::ALL.iter().filter(|&&statement| fixed.contains(statement));
        self.unused.extend(parsed.map(|&statement| script::name_of(&self.prefix, statement)));
    }

    /// Closes what is no longer used, unless an error in an earlier message could have that
    /// skipped.
    pub fn close_unused(&mut self, writer: &mut Writer<'_, Job>) {
        if writer.queue.is_synced() {
            for name in self.unused.drain(..) {
                writer.close(Target::Statement, &name, job::TIDY);
            }
        }
    }
}
