//! What is known of one backend and its session, and how a client's message is passed on to it.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Port;
use super::cache::{Cache, Slot};
use super::changes::Changes;
use super::job::{self, Job};
use super::prediction::Prediction;
use super::script::Script;
use super::unnamed::Unnamed;
use crate::relay::catalog::{Fixed, Identity};
use crate::relay::policy::ledger::LEAST_QUERY;
use crate::relay::policy::{Dossier, Scope, Version};
use crate::relay::protocol::write::Writer;
use crate::relay::protocol::{FromClient, FromServer, Queue, read};
use crate::{Dialect, Reason, RelayConfig, RelayGroup, TransactionStatus};

pub(super) struct Link {
    pub group: RelayGroup,
    /// The group's settings as of `version`.
    pub config: Arc<RelayConfig>,
    version: Version,
    pub dialect: Dialect,
    pub queue: Queue<Job>,
    pub backend: Backend,
    pub prediction: Prediction,
    pub cache: Cache,
    pub unnamed: Unnamed,
    /// Why the statement that was last parsed is not run as one of ours. Its Bind counts that.
    pub reason_for_bind: Option<Reason>,
}

/// What is known of the server process at the other end.
#[derive(Default)]
pub(super) struct Backend {
    /// The process ID in BackendKeyData, which a pooler or a gateway makes up, and the real one.
    pub announced_pid: Option<u32>,
    pub pid: Option<u32>,
    greeting: Greeting,
    pub is_behind_pooler: bool,
    pub is_standby: bool,
    /// The time of the quickest query so far, which is mostly that of the network.
    pub floor: Option<Duration>,
    pub has_had_a_study: bool,
    /// What preparing all its hot statements would have saved so far.
    pub missed: Duration,
}

/// What the settings that were reported at login show. A backend reports `client_encoding` before
/// `server_version`. A pooler repeats what it once heard, and then adds what is each client's own.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Greeting {
    #[default]
    Unheard,
    HasEncoding,
    OfABackend,
    Rearranged,
}

impl Backend {
    /// Takes the process ID that the server gives, and decides whether the session has it to itself.
    /// A gateway that passes on a backend's own greeting has opened that backend for this session.
    pub fn meet(&mut self, pid: u32) {
        let has_changed = self.pid.replace(pid).is_some_and(|earlier| earlier != pid);
        self.is_behind_pooler |=
            has_changed || self.is_disguised() && self.greeting != Greeting::OfABackend;
    }

    pub fn is_disguised(&self) -> bool {
        self.announced_pid.is_some_and(|announced| Some(announced) != self.pid)
    }

    fn on_parameter_status(&mut self, name: &[u8], value: &[u8]) {
        match (name, self.greeting) {
            (b"in_hot_standby", _) => self.is_standby = value == b"on",
            (b"client_encoding", Greeting::Unheard) => self.greeting = Greeting::HasEncoding,
            (b"server_version", Greeting::HasEncoding) => self.greeting = Greeting::OfABackend,
            (b"server_version", _) => self.greeting = Greeting::Rearranged,
            _ => {}
        }
    }
}

impl Link {
    pub fn new(group: &RelayGroup, dialect: Dialect) -> Link {
        Link {
            group: group.clone(),
            version: group.version(),
            config: group.config(),
            dialect,
            queue: Queue::new(),
            backend: Backend::default(),
            prediction: Prediction::default(),
            cache: Cache::new(group.random()),
            unnamed: Unnamed::default(),
            reason_for_bind: None,
        }
    }

    /// Start-up ends with a ReadyForQuery, as a Query does.
    pub fn expect_login(&mut self) {
        self.queue.push(FromClient::Query, job::CLIENT);
        self.prediction.is_awaiting_replies = true;
    }

    /// Catches up with what the host has asked of the whole group.
    pub fn follow_group(&mut self) {
        let version = self.group.version();
        if version.invalidations != self.version.invalidations {
            self.invalidate();
        }
        if version.configurations != self.version.configurations {
            self.config = self.group.config();
            self.cache.conform(&self.config);
        }
        self.version = version;
    }

    pub fn invalidate(&mut self) {
        self.cache.clear();
        self.prediction.session.forget_identities();
    }

    /// Who the session is predicted to be, if the server has said.
    pub fn identity(&self) -> Option<(&Arc<Identity>, Scope)> {
        self.prediction.session.identity()
    }

    pub fn has_surveyed(&self) -> bool {
        self.cache.fixed.contains(Fixed::CatalogPath)
    }

    pub fn check_interval(&self) -> Option<Duration> {
        Some(self.identity()?.0.check_interval).filter(|interval| !interval.is_zero())
    }

    /// Whether the next query is predicted to read a snapshot that lasts for its whole transaction.
    pub fn keeps_snapshot(&self) -> bool {
        let by_default = || self.identity().is_some_and(|(identity, _)| identity.keeps_snapshots);
        self.prediction.transaction.keeps_snapshot.unwrap_or_else(by_default)
    }

    /// The dossier of a statement that has an entry, for the session as it now is.
    pub fn dossier(&mut self, slot: Slot) -> Option<Arc<Dossier>> {
        let (_, scope) = self.identity()?;
        let entry = self.cache.get_mut(slot)?;
        entry.dossier.take_if(|(known, _)| *known != scope);
        let look_up = || (scope, self.group.dossier(&entry.statement, scope));
        Some(entry.dossier.get_or_insert_with(look_up).1.clone())
    }

    /// Starts to write messages of the relay's own.
    pub fn script<'a>(&'a mut self, to_server: &'a mut Vec<u8>) -> Script<'a> {
        let mut writer = Writer { out: to_server, queue: &mut self.queue };
        self.cache.close_unused(&mut writer);
        Script { writer, prefix: &self.cache.prefix, parsed: self.cache.fixed }
    }

    pub fn pass_query(&mut self, sql: &str, reason: Reason, port: &mut Port<'_>) {
        self.note_query(sql.as_bytes(), reason, port);
        Writer { out: port.to_server, queue: &mut self.queue }.query(sql, job::CLIENT);
    }

    /// Passes on a message, or the start of one. `reason` is counted if it is a query.
    pub fn pass(&mut self, message: &[u8], reason: Reason, port: &mut Port<'_>) {
        let kind = FromClient::of(message);
        if kind == FromClient::Query {
            self.note_query(read::query(message).unwrap_or_default(), reason, port);
        } else {
            let changes = self.predict(message, port.now);
            let mut names = read::Body::of(message);
            if kind == FromClient::Parse {
                self.reason_for_bind = Some(unless_control(reason, &changes));
            } else if kind == FromClient::Bind {
                let is_unnamed = names.string().and(names.string()) == Some(b"");
                if let Some(reason) = self.reason_for_bind.take().or(is_unnamed.then_some(reason)) {
                    self.count(Err(reason));
                }
            }
        }
        let mut writer = Writer { out: port.to_server, queue: &mut self.queue };
        if kind.is_extended() {
            self.unnamed.prepare_for(message, &mut writer);
        }
        writer.copy(message, job::CLIENT);
    }

    /// All that goes before a Query that is passed on.
    fn note_query(&mut self, sql: &[u8], reason: Reason, port: &mut Port<'_>) {
        let is_read = self.config.capacity > 0 && sql.len() <= self.config.longest_message();
        let changes = self.predict_query(if is_read { sql } else { b"" }, port.now);
        self.count(Err(unless_control(reason, &changes)));
        self.cache.close_unused(&mut Writer { out: port.to_server, queue: &mut self.queue });
        self.unnamed.on_query();
    }

    pub fn predict_query(&mut self, sql: &[u8], now: Instant) -> Changes {
        self.prediction.follow_query(sql, self.dialect, &self.group, now)
    }

    pub fn predict(&mut self, message: &[u8], now: Instant) -> Changes {
        self.prediction.follow_message(message, self.dialect, &self.group, now)
    }

    /// Counts a query that ran as a prepared statement, or was sent as it came for some reason.
    pub fn count(&mut self, outcome: Result<(), Reason>) {
        self.group.counters().count_run(outcome);
        self.group.ledger().count_query(LEAST_QUERY);
        self.prediction.transaction.queries += 1;
    }

    pub fn on_parameter_status(&mut self, message: &[u8]) {
        let mut body = read::Body::of(message);
        let (name, value) = (body.string().unwrap_or_default(), body.string().unwrap_or_default());
        self.dialect.set_parameter(&String::from_utf8_lossy(name), &String::from_utf8_lossy(value));
        self.prediction.session.on_parameter_status(name, value);
        self.backend.on_parameter_status(name, value);
    }

    pub fn on_command_tag(&mut self, tag: &[u8]) {
        const ALTERING: [&[u8]; 7] =
            [b"ALTER", b"CREATE", b"DROP", b"DO", b"CALL", b"GRANT", b"REVOKE"];
        if [&b"DEALLOCATE ALL"[..], b"DISCARD ALL", b"DISCARD PLANS"].contains(&tag) {
            self.cache.clear();
        }
        self.prediction.transaction.has_altered |=
            ALTERING.iter().any(|verb| tag.starts_with(verb));
    }

    /// Takes note of a ReadyForQuery that the client gets.
    pub fn on_ready(&mut self, status: TransactionStatus) {
        self.prediction.on_ready(status, self.queue.is_settled());
        if status == TransactionStatus::Idle {
            self.unnamed.distrust_savepoint();
        }
    }

    /// Ends an exchange that the relay has carried out, with the ReadyForQuery that the client is owed.
    pub fn finish(&mut self, status: TransactionStatus, port: &mut Port<'_>) {
        self.on_ready(status);
        (port.to_client)(&[FromServer::ReadyForQuery.into(), 0, 0, 0, 5, status.to_byte()]);
    }
}

fn unless_control(reason: Reason, changes: &Changes) -> Reason {
    let is_control = !changes.is_empty() && changes.iter().all(|it| it.is_transaction_control());
    if is_control { Reason::TransactionControl } else { reason }
}
