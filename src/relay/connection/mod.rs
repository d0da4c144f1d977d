//! The relay for one server connection.
//!
//! `outbound` makes an `Exchange` of the client's messages, and `choice` decides how each of its
//! queries is sent. A `Run` carries prepared ones through, and a `Watch` times those that go as they
//! came. `Studies` prepare statements for later. Each of those owns its own state, and is lent the
//! `Link`, which is what is known of the backend. `inbound` hands each reply to its owner.

mod cache;
mod changes;
mod choice;
mod columns;
mod context;
mod exchange;
mod inbound;
mod job;
mod link;
mod lists;
mod outbound;
mod pinning;
mod prediction;
mod query;
mod request;
mod run;
mod script;
mod session;
mod study;
mod unnamed;
mod watch;

use std::fmt;
use std::time::{Duration, Instant};

use self::exchange::Exchange;
use self::link::Link;
use self::outbound::Intake;
pub use self::query::RelayQuery;
use self::run::Run;
use self::study::Studies;
use self::watch::Watch;
use super::protocol::{Framer, FromClient, FromServer};
use crate::{Dialect, Error, ErrorKind, RelayGroup, Rewriter, Scratch, TransactionStatus};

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
    from_client: Framer,
    from_server: Framer,
    intake: Intake,
    phase: Phase,
    studies: Studies,
    link: Link,
}

/// What the relay is doing for the client's latest query.
#[derive(Default)]
enum Phase {
    /// Nothing. Messages pass through in both directions.
    #[default]
    Passing,
    /// It is holding back extended-protocol messages until their Sync.
    Collecting(Exchange),
    /// It is eager, and keeps the query waiting while a study runs.
    Holding(Exchange),
    /// It has sent the query as it came, and is waiting to see how that goes.
    Watching(Watch),
    /// It has sent the query as a prepared statement.
    Running(Box<Run>),
}

/// The time of one call of the host's, and where that call puts its output.
struct Port<'a> {
    now: Instant,
    to_server: &'a mut Vec<u8>,
    to_client: &'a mut dyn FnMut(&[u8]),
}

impl Relay {
    /// A relay for a connection whose start-up packet has just been sent. Authentication passes
    /// through it.
    pub fn new(group: &RelayGroup) -> Relay {
        let mut relay = Relay::after_startup(group, Dialect::default());
        relay.link.expect_login();
        relay
    }

    /// A relay for a connection that is idle, outside any transaction, and has reported the
    /// settings in `dialect`. If the server might be a pooler, call
    /// [`set_backend_pid`](Relay::set_backend_pid) too.
    pub fn after_startup(group: &RelayGroup, dialect: Dialect) -> Relay {
        Relay {
            from_client: Framer::new(FromClient::CopyData),
            from_server: Framer::new(FromServer::DataRow),
            intake: Intake::default(),
            phase: Phase::Passing,
            studies: Studies::default(),
            link: Link::new(group, dialect),
        }
    }

    /// Gives the process ID from the connection's BackendKeyData, for a relay that did not see it.
    /// If the server turns out to have another, a pooler is in between, and nothing is prepared.
    pub fn set_backend_pid(&mut self, pid: u32) {
        self.link.backend.announced_pid = Some(pid);
    }

    /// The server's current settings, for [`RelayQuery::new`] and [`Rewriter::rewrite`].
    pub fn dialect(&self) -> Dialect {
        self.link.dialect
    }

    /// The status in the latest ReadyForQuery that the client was given.
    pub fn transaction_status(&self) -> TransactionStatus {
        self.link.prediction.status
    }

    /// Whether the relay is running a statement. Until the client has its ReadyForQuery the relay
    /// takes nothing more from it, and may itself have more to write to the server.
    pub fn is_busy(&self) -> bool {
        matches!(self.phase, Phase::Running(_) | Phase::Holding(_))
    }

    /// Whether the server has answered everything that was sent.
    pub fn is_ready(&self) -> bool {
        matches!(self.phase, Phase::Passing)
            && self.link.queue.is_settled()
            && self.from_client.is_between_messages()
            && self.from_server.is_between_messages()
    }

    /// Whether it is ready and outside any transaction, so that a pooler can give it to another
    /// client.
    pub fn is_idle(&self) -> bool {
        self.is_ready() && self.transaction_status() == TransactionStatus::Idle
    }

    /// Says that the client will send no more, so that the relay asks no further questions of its
    /// own. Returns how long to wait before shutting down the server's connection.
    ///
    /// With `None`, wait for the next reply and call again: the relay may yet have to send the
    /// client's query in another form. But a server that is set to abort the query of a client that
    /// has left must get to know in time.
    pub fn wind_down(&mut self) -> Option<Duration> {
        self.studies.stop();
        match &self.phase {
            // Half of the server's interval leaves time for a quick fallback, and is soon enough.
            Phase::Running(_) => self.link.check_interval().map(|interval| interval / 2),
            Phase::Holding(_) => None,
            Phase::Passing | Phase::Collecting(_) | Phase::Watching(_) => Some(Duration::ZERO),
        }
    }

    /// Drops this connection's statements. Nothing requires it: each run proves that its statement
    /// is still exact.
    pub fn invalidate(&mut self) {
        self.link.invalidate();
    }

    /// Takes bytes from the client, rewrites the queries among them, and appends what to write to
    /// `to_server`.
    ///
    /// Returns how many bytes it took. It takes none while it [is busy](Relay::is_busy), since
    /// nothing may overtake a fallback: offer the rest again after the next
    /// [`receive_at`](Relay::receive_at).
    pub fn send(
        &mut self,
        from_client: &[u8],
        rewriter: &Rewriter,
        scratch: &mut Scratch,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) -> Result<usize, Error> {
        let mut input = from_client;
        let mut port = Port { now, to_server, to_client: &mut |_| {} };
        self.take_from_client(&mut input, rewriter, scratch, &mut port)?;
        self.intake.was_kept_waiting |= !input.is_empty();
        Ok(from_client.len() - input.len())
    }

    /// Sends one simple query that the caller has already looked at, exactly as
    /// [`send`](Relay::send) would, and appends what to write to `to_server`.
    ///
    /// It fails, having done nothing, with [`ErrorKind::Busy`] if it [`is_busy`](Relay::is_busy) or
    /// [`send`](Relay::send) is in the middle of a message, and with [`ErrorKind::NulByte`] for a
    /// text that no message can hold.
    pub fn send_query(
        &mut self,
        query: &RelayQuery<'_>,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) -> Result<(), Error> {
        if query.text().contains('\0') {
            return Err(Error::new(ErrorKind::NulByte, "the text holds a NUL byte"));
        }
        if self.is_busy() || !self.from_client.is_between_messages() {
            return Err(Error::new(ErrorKind::Busy, "the relay is busy with an earlier message"));
        }
        self.take_from_host(query, &mut Port { now, to_server, to_client: &mut |_| {} });
        Ok(())
    }

    /// Takes bytes from the server, and the time at which they came. It passes what the client is to
    /// get to `to_client`, rows as slices of `from_server`, and may append more to write to
    /// `to_server`.
    pub fn receive_at(
        &mut self,
        from_server: &[u8],
        now: Instant,
        to_server: &mut Vec<u8>,
        mut to_client: impl FnMut(&[u8]),
    ) -> Result<(), Error> {
        self.take_from_server(from_server, &mut Port { now, to_server, to_client: &mut to_client })
    }
}

impl fmt::Debug for Relay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("Relay");
        out.field("statements", &self.link.cache.prepared());
        out.field("is_ready", &self.is_ready()).finish_non_exhaustive()
    }
}
