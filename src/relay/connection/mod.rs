//! The relay for one server connection.
//!
//! `outbound` takes the client's messages and `inbound` the server's. `choice` decides how a query
//! is sent. `run` carries one through as a prepared statement, and `study` prepares one after it
//! has run as it came. The other modules hold what those need to remember.

mod batch;
mod changes;
mod choice;
mod columns;
mod context;
mod inbound;
mod job;
mod lists;
mod outbound;
mod pinning;
mod prediction;
mod request;
mod run;
mod session;
mod statements;
mod study;
mod unnamed;

use std::fmt;
use std::sync::Arc;
use std::time::{Duration, Instant};

use self::choice::Watch;
use self::columns::ColumnTypes;
use self::job::Job;
use self::prediction::Prediction;
use self::request::Request;
use self::run::{Recovery, Run};
use self::statements::Statements;
use self::study::Study;
use self::unnamed::Unnamed;
use super::policy::{Lifespan, Version};
use super::protocol::write::Writer;
use super::protocol::{Framer, FromClient, FromServer, Queue};
use crate::{
    Dialect, Error, ErrorKind, Parameterized, RelayConfig, RelayGroup, Rewriter, Scratch,
    TransactionStatus,
};

/// Runs a client's simple queries and unnamed statements as prepared statements on one server
/// connection, and turns the replies back into what the client would have got. It has no sockets or
/// clock, and keeps nothing about the client.
///
/// Give it every byte in both directions, in any chunks. After an error of kind
/// [`ErrorKind::Protocol`], close the connection.
///
/// ```
/// use std::time::Instant;
/// use pg_parameterize::{Dialect, Relay, RelayGroup, Rewriter, Scratch};
///
/// let (group, rewriter) = (RelayGroup::default(), Rewriter::default());
/// let mut scratch = Scratch::default();
/// let mut relay = Relay::after_startup(&group, Dialect::default());
/// let (mut to_server, mut to_client) = (Vec::new(), Vec::<u8>::new());
///
/// // For each read from the client:
/// let from_client = b"Q\0\0\0\x0eSELECT 42\0";
/// let taken = relay.send(from_client, &rewriter, &mut scratch, Instant::now(), &mut to_server)?;
/// assert_eq!(taken, from_client.len());
///
/// // For each read from the server:
/// let from_server = b"C\0\0\0\x0dSELECT 1\0Z\0\0\0\x05I";
/// relay.receive_at(from_server, Instant::now(), &mut to_server, |bytes| to_client.extend(bytes))?;
/// assert!(relay.is_idle());
/// # assert_eq!(to_client, from_server);
/// # Ok::<(), pg_parameterize::Error>(())
/// ```
pub struct Relay {
    group: RelayGroup,
    /// The group's settings as of `version`.
    config: Arc<RelayConfig>,
    version: Version,
    dialect: Dialect,
    from_client: Framer,
    from_server: Framer,
    queue: Queue<Job>,
    phase: Phase,
    /// The latest query that was a candidate for preparing.
    request: Request,
    /// Replies that the client may yet not get.
    held: Vec<u8>,
    /// As the client has been told.
    status: TransactionStatus,
    backend: Backend,
    prediction: Prediction,
    statements: Statements,
    lifespan: Lifespan,
    unnamed: Unnamed,
    columns: ColumnTypes,
    /// The client offered more while the relay was busy, so it is pipelining.
    was_kept_waiting: bool,
    /// The host may have shut the server's connection down, so a study would get no answer.
    is_winding_down: bool,
}

/// What the relay is doing for the client's latest query.
enum Phase {
    /// Nothing. Messages pass through in both directions.
    Passing,
    /// It is holding back the messages of an unnamed statement until their Sync.
    Collecting,
    /// It has sent a hot query as it came, and is waiting to see how that goes.
    Watching(Watch),
    /// It has sent the query as a prepared statement.
    Running(Run),
    /// That failed inside a transaction block, and it is rolling back to its savepoint.
    Recovering(Recovery),
    /// The query is answered but for its ReadyForQuery, and it is asking questions of its own.
    Studying(Box<Study>),
}

/// What is known of the server process at the other end.
#[derive(Default)]
struct Backend {
    /// The process ID in BackendKeyData. A pooler makes one up.
    announced_pid: Option<u32>,
    is_behind_pooler: bool,
    is_standby: bool,
    /// It has been asked some of a survey's questions, and so has loaded the catalogs for them.
    has_rehearsed: bool,
}

/// Where one call of the host's puts its output, and its time if the host gave one.
struct Output<'a> {
    to_server: &'a mut Vec<u8>,
    to_client: &'a mut dyn FnMut(&[u8]),
    now: Option<Instant>,
}

impl Relay {
    /// A relay for a connection whose start-up packet has just been sent. Authentication passes
    /// through it.
    pub fn new(group: &RelayGroup) -> Relay {
        let mut relay = Relay::after_startup(group, Dialect::default());
        // Start-up ends with a ReadyForQuery, as a Query does.
        relay.queue.push(FromClient::Query, job::CLIENT);
        relay
    }

    /// A relay for a connection that is idle, outside any transaction, and has reported the
    /// settings in `dialect`. If the server might be a pooler, call
    /// [`set_backend_pid`](Relay::set_backend_pid) too.
    pub fn after_startup(group: &RelayGroup, dialect: Dialect) -> Relay {
        Relay {
            group: group.clone(),
            version: group.version(),
            config: group.config(),
            dialect,
            from_client: Framer::new(FromClient::CopyData),
            from_server: Framer::new(FromServer::DataRow),
            queue: Queue::new(),
            phase: Phase::Passing,
            request: Request::default(),
            held: Vec::new(),
            status: TransactionStatus::Idle,
            backend: Backend::default(),
            prediction: Prediction::default(),
            statements: Statements::new(group.random()),
            lifespan: group.new_lifespan(),
            unnamed: Unnamed::default(),
            columns: ColumnTypes::default(),
            was_kept_waiting: false,
            is_winding_down: false,
        }
    }

    /// Gives the process ID from the connection's BackendKeyData, for a relay that did not see it.
    /// If the server turns out to have another, a pooler is in between, and nothing is prepared.
    pub fn set_backend_pid(&mut self, pid: u32) {
        self.backend.announced_pid = Some(pid);
    }

    /// The server's current settings, for [`Rewriter::rewrite`].
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// The status in the latest ReadyForQuery that the client was given.
    pub fn transaction_status(&self) -> TransactionStatus {
        self.status
    }

    /// Whether the relay is running or preparing a statement. Until the client has its
    /// ReadyForQuery the relay takes nothing more from it, and may itself have more to write to the
    /// server.
    pub fn is_busy(&self) -> bool {
        matches!(self.phase, Phase::Running(_) | Phase::Recovering(_) | Phase::Studying(_))
    }

    /// Whether the server has answered everything that was sent.
    pub fn is_ready(&self) -> bool {
        matches!(self.phase, Phase::Passing)
            && self.queue.is_settled()
            && self.from_client.is_between_messages()
            && self.from_server.is_between_messages()
    }

    /// Whether it is ready and outside any transaction, so that a pooler can give it to another
    /// client.
    pub fn is_idle(&self) -> bool {
        self.is_ready() && self.status == TransactionStatus::Idle
    }

    /// Says that the client will send no more, so that the relay asks no further questions of its
    /// own. Returns how long to wait before shutting down the server's connection.
    ///
    /// With `None`, wait for the next reply and call again: the relay may yet have to send the
    /// client's query in another form. But a server that is set to abort the query of a client that
    /// has left must get to know in time.
    pub fn wind_down(&mut self) -> Option<Duration> {
        self.is_winding_down = true;
        match &self.phase {
            Phase::Running(run) => run.shutdown_delay(),
            Phase::Recovering(_) | Phase::Studying(_) => None,
            Phase::Passing | Phase::Collecting | Phase::Watching(_) => Some(Duration::ZERO),
        }
    }

    /// Drops this connection's statements. Nothing requires it: each run proves that its statement
    /// is still exact.
    pub fn invalidate(&mut self) {
        self.statements.clear();
        self.statements.forgive();
        self.prediction.session.forget_identities();
    }

    /// Takes bytes from the client, rewrites the queries among them, and appends what to write to
    /// `to_server`.
    ///
    /// Returns how many bytes it took. It takes none while it [is busy](Relay::is_busy), since
    /// nothing may overtake a fallback: offer the rest again after the next
    /// [`receive`](Relay::receive).
    pub fn send(
        &mut self,
        from_client: &[u8],
        rewriter: &Rewriter,
        scratch: &mut Scratch,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) -> Result<usize, Error> {
        let mut input = from_client;
        self.take_from_client(&mut input, rewriter, scratch, now, to_server)?;
        self.was_kept_waiting |= !input.is_empty();
        Ok(from_client.len() - input.len())
    }

    /// Sends one query that the caller has rewritten, and appends what to write to `to_server`.
    /// [`send`](Relay::send) prepares more, since it also pads lists and lifts NULLs.
    ///
    /// Fails with [`ErrorKind::Busy`], having done nothing, if it [`is_busy`](Relay::is_busy) or
    /// [`send`](Relay::send) is in the middle of a message.
    pub fn send_query(
        &mut self,
        query: &Parameterized<'_>,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) -> Result<(), Error> {
        self.begin_message(now, to_server)?;
        match self.obstacle_to_query(query.original().len()) {
            Some(reason) => self.pass_query(query.original(), reason, now, to_server),
            None => self.take_rewritten_query(query, now, to_server),
        }
        Ok(())
    }

    /// Sends one simple query as it is, such as one that failed to rewrite, so that the server
    /// gives its own answer. It fails as [`send_query`](Relay::send_query) does, or with
    /// [`ErrorKind::NulByte`] for a text that no message can hold.
    pub fn send_text(
        &mut self,
        sql: &str,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) -> Result<(), Error> {
        if sql.contains('\0') {
            return Err(Error::new(ErrorKind::NulByte, "the text holds a NUL byte"));
        }
        self.begin_message(now, to_server)?;
        self.pass_query(sql, crate::Reason::Invalid, now, to_server);
        Ok(())
    }

    /// Takes bytes from the server. It passes what the client is to get to `to_client`, rows as
    /// slices of `from_server`, and may append more to write to `to_server`.
    ///
    /// Prefer [`receive_at`](Relay::receive_at), which also notices a statement that has become
    /// slow.
    pub fn receive(
        &mut self,
        from_server: &[u8],
        to_server: &mut Vec<u8>,
        mut to_client: impl FnMut(&[u8]),
    ) -> Result<(), Error> {
        self.take_from_server(
            from_server,
            &mut Output { to_server, to_client: &mut to_client, now: None },
        )
    }

    /// As [`receive`](Relay::receive), with the time at which the bytes came. The relay then times
    /// each run, and takes a second look at a statement's plan when one is slow.
    pub fn receive_at(
        &mut self,
        from_server: &[u8],
        now: Instant,
        to_server: &mut Vec<u8>,
        mut to_client: impl FnMut(&[u8]),
    ) -> Result<(), Error> {
        self.take_from_server(
            from_server,
            &mut Output { to_server, to_client: &mut to_client, now: Some(now) },
        )
    }

    /// Gets ready for a message that the host has made itself.
    fn begin_message(&mut self, now: Instant, to_server: &mut Vec<u8>) -> Result<(), Error> {
        if self.is_busy() || !self.from_client.is_between_messages() {
            return Err(Error::new(ErrorKind::Busy, "the relay is busy with an earlier message"));
        }
        self.follow_group();
        self.interrupt(now, to_server);
        Ok(())
    }

    /// Catches up with what the host has asked of the whole group.
    fn follow_group(&mut self) {
        let version = self.group.version();
        if version.invalidations != self.version.invalidations {
            self.invalidate();
        }
        if version.configurations != self.version.configurations {
            self.config = self.group.config();
            self.statements.conform(&self.config);
        }
        self.version = version;
    }

    fn writer<'a>(&'a mut self, to_server: &'a mut Vec<u8>) -> Writer<'a, Job> {
        Writer { out: to_server, queue: &mut self.queue }
    }
}

impl fmt::Debug for Relay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("Relay");
        out.field("statements", &self.statements.len());
        out.field("is_ready", &self.is_ready()).finish_non_exhaustive()
    }
}
