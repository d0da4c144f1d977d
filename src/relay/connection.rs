//! The relay for one server connection.

use std::fmt;
use std::time::Instant;

use super::RelayGroup;
use super::backlog::Backlog;
use super::exchange::{Exchange, Next, Parts, Request, Round};
use super::frames::{Frame, Framer, HEADER, protocol_error};
use super::freshness::Freshness;
use super::group::count;
use super::messages::{self, Target};
use super::statements::{Plan, Statements};
use crate::{Dialect, Error, ErrorKind, Parameterized, Rewriter, Scratch};

/// Runs a client's simple queries as prepared statements on one server connection, and turns the
/// replies back into what a simple query returns. It has no sockets or clock, and keeps nothing
/// about the client.
///
/// Give it every byte in both directions, in any chunks. After an error of kind
/// [`ErrorKind::Protocol`], close the connection.
///
/// ```
/// use std::time::Instant;
/// use pg_parameterize::{Dialect, Relay, RelayConfig, RelayGroup, parameterize};
///
/// let group = RelayGroup::new(RelayConfig::default().hot_after(1));
/// let mut relay = Relay::after_startup(&group, Dialect::default());
///
/// let (mut to_server, mut to_client) = (Vec::new(), Vec::new());
/// relay.send_query(&parameterize("SELECT 42")?, Instant::now(), &mut to_server)?;
/// assert_eq!(to_server[0], b'P'); // Parse
/// // Write `to_server`, and then, for each read from the server:
/// # let from_server = b"1\0\0\0\x04";
/// relay.receive(from_server, &mut to_server, |bytes| to_client.extend_from_slice(bytes))?;
/// assert!(relay.is_busy());
/// # Ok::<(), pg_parameterize::Error>(())
/// ```
pub struct Relay {
    group: RelayGroup,
    dialect: Dialect,
    from_client: Framer,
    from_server: Framer,
    backlog: Backlog,
    freshness: Freshness,
    statements: Statements,
    exchange: Option<Exchange>,
    request: Request,
    /// The statement that is running as a simple query while it warms up.
    warming: Option<u64>,
    /// The client may have an unnamed statement, which it expects its next Query to destroy.
    has_unnamed_statement: bool,
}

impl Relay {
    /// A relay for a connection whose start-up packet has just been sent. Authentication passes
    /// through it.
    pub fn new(group: &RelayGroup) -> Relay {
        Relay { backlog: Backlog::new(true), ..Relay::after_startup(group, Dialect::default()) }
    }

    /// A relay for a connection that is idle, outside any transaction, and has reported the
    /// settings in `dialect`.
    pub fn after_startup(group: &RelayGroup, dialect: Dialect) -> Relay {
        Relay {
            group: group.clone(),
            dialect,
            from_client: Framer::new(b'd'),
            from_server: Framer::new(b'D'),
            backlog: Backlog::new(false),
            freshness: Freshness::new(group),
            statements: Statements::new(),
            exchange: None,
            request: Request::default(),
            warming: None,
            has_unnamed_statement: false,
        }
    }

    /// The server's current settings, for [`Rewriter::rewrite`].
    pub fn dialect(&self) -> Dialect {
        self.dialect
    }

    /// Whether a rewritten query is under way. Until it is answered the relay takes nothing more
    /// from the client, and may itself have more to write to the server.
    pub fn is_busy(&self) -> bool {
        self.exchange.is_some()
    }

    /// Whether the server has answered everything that was sent.
    pub fn is_ready(&self) -> bool {
        let is_between_messages =
            self.from_client.is_between_messages() && self.from_server.is_between_messages();
        self.exchange.is_none() && self.backlog.is_empty() && is_between_messages
    }

    /// Whether it is ready and outside any transaction, so that a pooler can give it to another
    /// client.
    pub fn is_idle(&self) -> bool {
        self.is_ready() && self.backlog.status == b'I'
    }

    /// Drops this connection's statements, after a change to its session that the relay cannot have
    /// seen.
    pub fn invalidate(&mut self) {
        self.freshness.invalidate();
    }

    /// Takes bytes from the client, rewrites the queries among them, and appends what to write to
    /// `to_server`.
    ///
    /// Returns how many bytes it took. It stops after a query that it rewrote, since nothing may
    /// overtake a fallback: offer the rest again after the next [`receive`](Relay::receive).
    pub fn send(
        &mut self,
        from_client: &[u8],
        rewriter: &Rewriter,
        scratch: &mut Scratch,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) -> Result<usize, Error> {
        let mut input = from_client;
        let (is_on, longest) =
            (self.group.0.config.capacity > 0, self.group.0.config.longest_query());
        while self.exchange.is_none() {
            let follows_binds = self.freshness.follows_binds();
            let is_wanted =
                |kind| matches!(kind, b'Q' | b'P') || follows_binds && matches!(kind, b'B' | b'C');
            match self
                .from_client
                .next(&mut input, |kind, size| Ok(is_on && is_wanted(kind) && size <= longest))?
            {
                None => break,
                Some(Frame::More(bytes)) => to_server.extend_from_slice(bytes),
                Some(Frame::Start(bytes)) => self.forward(&bytes, None, to_server),
                Some(Frame::Whole(message)) => {
                    let sql = (message[0] == b'Q' && self.can_prepare())
                        .then(|| message[HEADER..].strip_suffix(&[0]));
                    let sql = sql.flatten().and_then(|sql| str::from_utf8(sql).ok());
                    // The server gives its own answer to text that we cannot read.
                    match sql.and_then(|sql| rewriter.rewrite(sql, self.dialect, scratch).ok()) {
                        Some(query) => self.dispatch(&query, now, to_server),
                        None => self.forward(&message, Some(&message), to_server),
                    }
                }
            }
        }
        Ok(from_client.len() - input.len())
    }

    /// Sends one query that the caller has rewritten, and appends what to write to `to_server`.
    ///
    /// Fails with [`ErrorKind::Busy`], having done nothing, if it [`is_busy`](Relay::is_busy) or
    /// [`send`](Relay::send) is in the middle of a message.
    pub fn send_query(
        &mut self,
        query: &Parameterized<'_>,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) -> Result<(), Error> {
        if self.exchange.is_some() || !self.from_client.is_between_messages() {
            return Err(Error::new(ErrorKind::Busy, "the relay is busy with an earlier message"));
        }
        self.dispatch(query, now, to_server);
        Ok(())
    }

    /// Takes bytes from the server. It passes what the client is to get to `to_client`, rows as
    /// slices of `from_server`, and may append more to write to `to_server`.
    pub fn receive(
        &mut self,
        from_server: &[u8],
        to_server: &mut Vec<u8>,
        mut to_client: impl FnMut(&[u8]),
    ) -> Result<(), Error> {
        let mut input = from_server;
        loop {
            let in_exchange = self.exchange.is_some();
            let wants_whole = |kind, size| match kind {
                b'Z' if size != HEADER + 1 => {
                    Err(protocol_error("malformed ReadyForQuery from the server"))
                }
                b'C' | b'S' if size > 16 << 20 => {
                    Err(protocol_error("oversized status message from the server"))
                }
                b'C' | b'S' | b'Z' => Ok(true),
                _ => Ok(in_exchange && kind != b'D'),
            };
            match self.from_server.next(&mut input, wants_whole)? {
                None => return Ok(()),
                Some(Frame::More(bytes)) => to_client(bytes),
                Some(Frame::Start(bytes)) => {
                    match &self.exchange {
                        Some(exchange) => exchange.on_row(&self.request)?,
                        None => self.observe(bytes[0]),
                    }
                    to_client(&bytes);
                }
                Some(Frame::Whole(message)) => {
                    self.on_server_message(&message, to_server, &mut to_client)?
                }
            }
        }
    }

    fn can_prepare(&self) -> bool {
        // The rest of a half-read notice must not be taken for a reply.
        let is_quiet = self.backlog.is_empty() && self.from_server.is_between_messages();
        is_quiet
            && self.backlog.status != b'E'
            && self.group.0.config.capacity > 0
            && self.freshness.allows_preparing()
    }

    fn dispatch(&mut self, query: &Parameterized<'_>, now: Instant, to_server: &mut Vec<u8>) {
        let config = &self.group.0.config;
        let is_plain = query.skipped().is_none()
            && !query.changes_session()
            && query.dialect().suits(self.dialect);
        if !is_plain && config.capacity > 0 {
            self.freshness.on_query(Some(query.original().as_bytes()), self.dialect);
        }
        if self.freshness.take_stale() {
            self.statements.clear();
        }
        let is_candidate =
            is_plain && self.can_prepare() && query.original().len() <= config.longest_query();
        let (round, statement) = match is_candidate
            .then(|| self.statements.plan(query, now, config))
        {
            Some(Plan::Prepare(statement)) => (Round::Prepare, statement),
            Some(Plan::Run(statement)) => (Round::Run, statement),
            simple => {
                self.warming = if let Some(Plan::Simple(key)) = simple { Some(key) } else { None };
                messages::query(to_server, query.original());
                return self.sent(b'Q');
            }
        };
        self.request.set(query);
        let mut exchange = Exchange::new(statement, self.backlog.status == b'T');
        if std::mem::take(&mut self.has_unnamed_statement) {
            self.statements.to_close.push_back(String::new());
        }
        exchange.start(round, self.parts(), to_server);
        self.exchange = Some(exchange);
    }

    fn parts(&mut self) -> Parts<'_> {
        Parts {
            request: &mut self.request,
            statements: &mut self.statements,
            config: &self.group.0.config,
        }
    }

    /// Passes on the start of a client's message, or the `whole` of one that was short enough to
    /// read.
    fn forward(&mut self, bytes: &[u8], whole: Option<&[u8]>, to_server: &mut Vec<u8>) {
        match (bytes[0], whole.map(messages::two_strings)) {
            _ if self.group.0.config.capacity == 0 => {}
            (b'Q', strings) => self.freshness.on_query(strings.map(|[sql, _]| sql), self.dialect),
            (b'P', Some([name, sql])) => self.freshness.on_parse(name, sql, self.dialect),
            (b'P', None) => self.freshness.on_query(None, self.dialect),
            (b'B', strings) => self.freshness.on_bind(strings.map(|[_, statement]| statement)),
            (b'C', Some([[target, name @ ..], _])) if *target == Target::Statement as u8 => {
                self.freshness.on_close(name)
            }
            _ => {}
        }
        to_server.extend_from_slice(bytes);
        self.sent(bytes[0]);
    }

    fn sent(&mut self, kind: u8) {
        self.backlog.client_sent(kind);
        self.has_unnamed_statement = kind == b'P' || self.has_unnamed_statement && kind != b'Q';
        if kind == b'Q' {
            count(&self.group.0.simple_runs);
        }
    }

    /// Takes note of a server message outside an exchange.
    fn observe(&mut self, kind: u8) {
        self.backlog.server_sent(kind);
        match (kind, self.warming) {
            (b'T', Some(key)) => self.statements.saw_rows(key),
            (b'Z', _) => self.warming = None,
            _ => {}
        }
    }

    fn on_server_message(
        &mut self,
        message: &[u8],
        to_server: &mut Vec<u8>,
        to_client: &mut impl FnMut(&[u8]),
    ) -> Result<(), Error> {
        match message[0] {
            b'Z' => self.backlog.status = message[HEADER],
            b'S' => {
                let [name, value] = messages::two_strings(message).map(String::from_utf8_lossy);
                self.dialect.set_parameter(&name, &value);
                // This also catches what a function or a configuration reload has changed.
                if name != "application_name" {
                    self.freshness.invalidate();
                }
            }
            _ => {}
        }
        let Some(mut exchange) = self.exchange.take() else {
            self.observe(message[0]);
            match message[0] {
                b'C' if self.group.0.config.capacity > 0 => {
                    self.freshness.on_command_tag(messages::two_strings(message)[0])
                }
                b'Z' if self.backlog.is_empty() && self.backlog.status == b'I' => {
                    self.freshness.settle()
                }
                _ => {}
            }
            to_client(message);
            return Ok(());
        };

        let mut next = exchange.on_message(message, self.parts(), to_client)?;
        if let Some(Next::Start(Round::Run)) = next {
            count(&self.group.0.prepares);
            // DDL may have begun while the statement was being prepared.
            if self.freshness.take_stale() || !self.freshness.allows_preparing() {
                self.statements.clear();
                next = Some(Next::SendOriginal);
            }
        }
        match next {
            None => self.exchange = Some(exchange),
            Some(Next::Start(round)) => {
                exchange.start(round, self.parts(), to_server);
                self.exchange = Some(exchange);
            }
            Some(Next::SendOriginal) => {
                count(&self.group.0.fallbacks);
                messages::query(to_server, &self.request.original);
                self.sent(b'Q');
                self.request.shrink();
            }
            Some(Next::Finish) => {
                if exchange.is_bound() {
                    count(&self.group.0.prepared_runs);
                }
                to_client(message);
                self.request.shrink();
            }
        }
        Ok(())
    }
}

impl fmt::Debug for Relay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("Relay");
        out.field("statements", &self.statements.len())
            .field("is_ready", &self.is_ready())
            .finish_non_exhaustive()
    }
}
