//! One connection's prepared statements, and the run counts of those that may become one. No I/O.

use std::collections::VecDeque;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::Arc;
use std::time::Instant;

use ahash::{AHashMap, RandomState};
use lru::LruCache;

use super::RelayConfig;
use crate::Parameterized;

/// After this many failures a statement is no longer tried.
const STRIKES: u8 = 3;
/// A statement that has run this often before it fails was only given a bad value.
const PROVEN_RUNS: u32 = 32;

pub(super) struct Statement {
    pub key: u64,
    pub name: String,
    pub sql: Box<str>,
    pub types: Box<[u32]>,
    prepared_at: Instant,
}

impl Statement {
    fn bytes(&self) -> usize {
        self.sql.len() + size_of_val(&*self.types)
    }
}

#[derive(Clone, Copy, Default)]
struct Heat {
    runs: u16,
    strikes: u8,
    /// As a simple query it gave a row description.
    returned_rows: bool,
}

pub(super) enum Plan {
    Simple(u64),
    Prepare(Arc<Statement>),
    Run(Arc<Statement>),
}

pub(super) struct Statements {
    /// Only those that the server has confirmed, each with its number of runs.
    prepared: LruCache<u64, (Arc<Statement>, u32), RandomState>,
    bytes: usize,
    /// By half of the key. A collision only prepares a statement early or late.
    heat: AHashMap<u32, Heat>,
    heat_since: Option<Instant>,
    /// The names that are no longer used, and not yet confirmed closed.
    pub to_close: VecDeque<String>,
    keys: RandomState,
    /// Random, so that no name of the client's can clash. It also names our savepoint and portal.
    pub prefix: String,
    names_issued: u64,
}

impl Statements {
    pub fn new() -> Statements {
        let keys = RandomState::new();
        let prefix = format!("pgp_{:016x}", keys.hash_one(0_u8));
        let (prepared, heat, to_close) =
            (LruCache::unbounded_with_hasher(RandomState::new()), AHashMap::new(), VecDeque::new());
        Statements {
            prepared,
            bytes: 0,
            heat,
            heat_since: None,
            to_close,
            keys,
            prefix,
            names_issued: 0,
        }
    }

    /// Counts a run of the statement, and says how to make it.
    pub fn plan(&mut self, query: &Parameterized<'_>, now: Instant, config: &RelayConfig) -> Plan {
        let types = || query.params().map(|param| param.type_oid());
        let mut hasher = self.keys.build_hasher();
        query.sql().hash(&mut hasher);
        types().for_each(|oid| hasher.write_u32(oid));
        let key = hasher.finish();

        match self.prepared.get_mut(&key) {
            Some((known, _))
                if *known.sql != *query.sql() || !types().eq(known.types.iter().copied()) =>
            {
                return Plan::Simple(key);
            }
            Some((known, runs))
                if now.saturating_duration_since(known.prepared_at) < config.max_age =>
            {
                *runs = runs.saturating_add(1);
                return Plan::Run(known.clone());
            }
            Some(_) => drop(self.remove(key)),
            None => {
                if !self.warm(key, now, config) {
                    return Plan::Simple(key);
                }
            }
        }
        self.names_issued += 1;
        let name = format!("{}_{}", self.prefix, self.names_issued);
        Plan::Prepare(Arc::new(Statement {
            key,
            name,
            sql: query.sql().into(),
            types: types().collect(),
            prepared_at: now,
        }))
    }

    /// Returns whether the statement is now hot. Each failure makes that take eight times as many
    /// runs.
    fn warm(&mut self, key: u64, now: Instant, config: &RelayConfig) -> bool {
        // What made a statement fail may have passed, so even strikes are forgotten in the end.
        if now.saturating_duration_since(*self.heat_since.get_or_insert(now)) / 10 > config.max_age
        {
            self.heat.retain(|_, heat| heat.strikes == 0);
            self.heat_since = Some(now);
        }
        let room = config.capacity.saturating_mul(3).max(256);
        if self.heat.len() >= room {
            self.heat.retain(|_, heat| heat.runs > 1 || heat.strikes > 0);
            if self.heat.len() > room / 2 {
                self.heat.clear();
            }
        }
        let heat = self.heat.entry(key as u32).or_default();
        heat.runs = heat.runs.saturating_add(1);
        let needed = u64::from(config.hot_after.max(1)) << (3 * heat.strikes);
        let is_hot = heat.strikes < STRIKES && u64::from(heat.runs) >= needed.min(u16::MAX.into());
        if is_hot {
            heat.runs = 0;
        }
        is_hot
    }

    pub fn saw_rows(&mut self, key: u64) {
        self.heat.entry(key as u32).and_modify(|heat| heat.returned_rows = true);
    }

    pub fn returned_rows(&self, key: u64) -> bool {
        self.heat.get(&(key as u32)).is_some_and(|heat| heat.returned_rows)
    }

    /// The server has confirmed the Parse.
    pub fn insert(&mut self, statement: Arc<Statement>, config: &RelayConfig) {
        self.bytes += statement.bytes();
        while (self.prepared.len() >= config.capacity || self.bytes > config.max_bytes)
            && let Some((&oldest, _)) = self.prepared.peek_lru()
        {
            self.remove(oldest);
        }
        self.prepared.put(statement.key, (statement, 0));
    }

    /// Returns the number of its runs.
    pub fn remove(&mut self, key: u64) -> u32 {
        let Some((statement, runs)) = self.prepared.pop(&key) else { return 0 };
        self.bytes -= statement.bytes();
        self.to_close.push_back(statement.name.clone());
        runs
    }

    /// Drops a statement that failed. If `is_final`, it would fail the same way each time.
    pub fn strike(&mut self, key: u64, is_final: bool) {
        let is_proven = self.remove(key) >= PROVEN_RUNS;
        let heat = self.heat.entry(key as u32).or_default();
        heat.strikes = match () {
            () if is_final => STRIKES,
            () if is_proven => 0,
            () => STRIKES.min(heat.strikes + 1),
        };
    }

    pub fn clear(&mut self) {
        while let Some((&key, _)) = self.prepared.peek_lru() {
            self.remove(key);
        }
        self.heat.clear();
    }

    pub fn len(&self) -> usize {
        self.prepared.len()
    }
}
