//! Takes the client's messages, and either passes them on or makes an exchange of them.

use std::mem;

use super::choice::{self, Place};
use super::columns::ColumnTypes;
use super::exchange::{Exchange, Form, Progress};
use super::link::Link;
use super::request::Request;
use super::run::Run;
use super::watch::{self, Watch};
use super::{Phase, Port, Relay, RelayQuery, changes, lists};
use crate::param::forms::Forms;
use crate::relay::protocol::{Frame, FromClient, HEADER, read};
use crate::{Error, Parameterized, Reason, Rewriter, Scratch, TransactionStatus};

/// Enough of a long message to hold the names that it starts with.
const HEAD: usize = HEADER + 2 * 64;
/// An eager relay sends a query as it came after this many rounds, as when a lock fails them all.
const MOST_ROUNDS_WAITED: u8 = 12;

/// What is remembered from one of the client's queries to the next.
#[derive(Default)]
pub(super) struct Intake {
    columns: ColumnTypes,
    /// The statement that the client has just parsed, with a Sync of its own.
    pub parsed: Option<Exchange>,
    /// The client offered more while the relay was busy, so it is pipelining.
    pub was_kept_waiting: bool,
}

/// What the host lends for one call of `send`.
struct Tools<'a> {
    rewriter: &'a Rewriter,
    scratch: &'a mut Scratch,
}

impl Intake {
    fn read_query(&mut self, query: &RelayQuery<'_>, link: &Link) -> Result<Exchange, Reason> {
        // The server gives its own answer to text that we cannot read.
        let query = query.rewritten.as_ref().map_err(|_| Reason::Invalid)?;
        check_skipped(query)?;
        if !query.dialect().suits(link.dialect) {
            return Err(Reason::Spelling);
        }
        Ok(Exchange::new(Form::Query, b"", Request::of_query(query, &mut self.columns)))
    }

    fn read_parse(
        &mut self,
        message: &[u8],
        link: &Link,
        tools: &mut Tools<'_>,
    ) -> Result<Request, Reason> {
        let parse = read::parse(message).ok_or(Reason::ProtocolForm)?;
        let original = text_of(parse.sql, link)?;
        let padded = lists::pad(original, link.dialect);
        let sql = padded.as_ref().map_or(original, |padded| &padded.sql);
        let query = tools.rewriter.rewrite_as(Forms::Unnamed, sql, link.dialect, tools.scratch);
        let query = query.map_err(|_| Reason::Invalid)?;
        check_skipped(&query)?;
        let request =
            Request::of_parse(message, original, padded.as_ref(), &query, &mut self.columns);
        request.ok_or(Reason::ProtocolForm)
    }
}

impl Relay {
    pub(super) fn take_from_client(
        &mut self,
        input: &mut &[u8],
        rewriter: &Rewriter,
        scratch: &mut Scratch,
        port: &mut Port<'_>,
    ) -> Result<(), Error> {
        if self.is_busy() {
            return Ok(());
        }
        self.link.follow_group();
        let longest = self.link.config.longest_message().max(HEAD);
        let wanted = |header: &[u8], size: usize| match FromClient::of(header) {
            kind if kind != FromClient::Query && !kind.is_extended() => Ok(HEADER),
            _ => Ok(if size <= longest { size } else { HEAD }),
        };
        let mut tools = Tools { rewriter, scratch };
        while !self.is_busy() {
            match self.from_client.next(input, wanted)? {
                None => break,
                Some(Frame::More(bytes)) => port.to_server.extend_from_slice(bytes),
                Some(Frame::Start(bytes)) => {
                    self.interrupt(port);
                    self.pass(&bytes, Reason::TooLong, port);
                }
                Some(Frame::Whole(message)) => {
                    let has_more =
                        !input.is_empty() && FromClient::of(input) != FromClient::Terminate;
                    if !self.collect(&message, has_more, &mut tools, port) {
                        self.take_message(&message, has_more, &mut tools, port);
                    }
                }
            }
        }
        Ok(())
    }

    pub(super) fn take_from_host(&mut self, query: &RelayQuery<'_>, port: &mut Port<'_>) {
        self.link.follow_group();
        self.interrupt(port);
        let exchange = text_of(query.text().as_bytes(), &self.link)
            .and_then(|_| self.check_turn(Form::Query, false))
            .and_then(|()| self.intake.read_query(query, &self.link));
        match exchange {
            Ok(exchange) => self.dispatch(exchange, port),
            Err(reason) => {
                self.before_passing(FromClient::Query, port);
                self.link.pass_query(query.text(), reason, port);
            }
        }
    }

    /// Offers a message to the exchange that is being collected, and returns whether it was taken.
    /// `has_more` says that the client did not wait for a reply before sending its next message.
    fn collect(
        &mut self,
        message: &[u8],
        has_more: bool,
        tools: &mut Tools<'_>,
        port: &mut Port<'_>,
    ) -> bool {
        let mut exchange = match (mem::take(&mut self.phase), self.intake.parsed.take()) {
            (Phase::Collecting(exchange), _) | (Phase::Passing, Some(exchange)) => exchange,
            (other, _) => {
                self.phase = other;
                return false;
            }
        };
        let is_taken = match exchange.add(message) {
            Progress::Incomplete => true,
            Progress::Deviates => false,
            Progress::MayGrow => self
                .intake
                .read_parse(message, &self.link, tools)
                .map(|next| exchange.grow(next))
                .is_ok(),
            Progress::OnlyParses => {
                self.before_passing(FromClient::Parse, port);
                Watch::send(&exchange, 0, &mut self.link, port);
                self.intake.parsed = Some(exchange.awaiting_bind());
                return true;
            }
            Progress::Complete => {
                self.take_complete(exchange, has_more, port);
                return true;
            }
        };
        self.phase = Phase::Collecting(exchange);
        is_taken
    }

    fn take_complete(&mut self, mut exchange: Exchange, has_more: bool, port: &mut Port<'_>) {
        let requests = || exchange.members.iter().map(|member| &member.request);
        // If a BEGIN with a Sync of its own failed, a batch's savepoints would have no block.
        let lacks_a_block =
            exchange.is_batch() && !self.link.queue.is_settled() && self.link.queue.is_synced();
        let reason = match self.check_turn(exchange.form, has_more || lacks_a_block) {
            Err(reason) => reason,
            Ok(()) if !requests().all(Request::has_all_its_values) => Reason::ProtocolForm,
            // The server may have reported a setting since the Parse came.
            Ok(()) if requests().any(|request| request.dialect != self.link.dialect) => {
                Reason::Spelling
            }
            Ok(()) => return self.dispatch(exchange, port),
        };
        exchange.members.iter_mut().for_each(|member| member.choice = Err(reason));
        self.intake.was_kept_waiting = false;
        Watch::send(&exchange, 0, &mut self.link, port);
    }

    fn take_message(
        &mut self,
        message: &[u8],
        has_more: bool,
        tools: &mut Tools<'_>,
        port: &mut Port<'_>,
    ) {
        self.interrupt(port);
        let taken = match FromClient::of(message) {
            FromClient::Query => self.take_query(message, has_more, tools, port),
            FromClient::Parse => {
                self.intake.read_parse(message, &self.link, tools).map(|request| {
                    let name = read::Body::of(message).string().unwrap_or_default();
                    self.phase = Phase::Collecting(Exchange::new(Form::Unnamed, name, request));
                })
            }
            _ => Err(Reason::ProtocolForm),
        };
        if let Err(reason) = taken {
            self.pass(message, reason, port);
        }
    }

    fn take_query(
        &mut self,
        message: &[u8],
        has_more: bool,
        tools: &mut Tools<'_>,
        port: &mut Port<'_>,
    ) -> Result<(), Reason> {
        let sql = text_of(read::query(message).ok_or(Reason::Invalid)?, &self.link)?;
        self.check_turn(Form::Query, has_more)?;
        let query = RelayQuery::new(sql, self.link.dialect, tools.rewriter, tools.scratch);
        let exchange = self.intake.read_query(&query, &self.link)?;
        self.dispatch(exchange, port);
        Ok(())
    }

    /// Ends any phase that a further message from the client cuts short.
    fn interrupt(&mut self, port: &mut Port<'_>) {
        self.intake.parsed = None;
        match mem::take(&mut self.phase) {
            Phase::Collecting(exchange) => watch::pass_members(&exchange, 0, &mut self.link, port),
            Phase::Watching(watch) => watch.abandon(),
            _ => {}
        }
    }

    /// Fails if the next query cannot be a prepared one, whatever it says.
    fn check_turn(&self, form: Form, has_more: bool) -> Result<(), Reason> {
        let Link { queue, prediction, .. } = &self.link;
        // After an error with no Sync behind it the server would discard a Query, but not our Sync.
        let may_follow =
            if form == Form::Query { queue.is_synced() } else { !queue.is_discarding() };
        let is_next = queue.is_settled() || prediction.fresh_block().is_some() && may_follow;
        // The rest of a half-read notice must not be taken for a reply.
        if has_more
            || self.intake.was_kept_waiting
            || !is_next
            || !self.from_server.is_between_messages()
        {
            return Err(Reason::Pipelined);
        }
        match prediction.status {
            TransactionStatus::Failed => Err(Reason::FailedTransaction),
            _ => Ok(()),
        }
    }

    fn pass(&mut self, message: &[u8], reason: Reason, port: &mut Port<'_>) {
        self.before_passing(FromClient::of(message), port);
        self.link.pass(message, reason, port);
    }

    /// A study can ride ahead of anything that starts a transaction, such as its BEGIN.
    fn before_passing(&mut self, kind: FromClient, port: &mut Port<'_>) {
        if matches!(kind, FromClient::Query | FromClient::Parse | FromClient::Bind) {
            // This query will be unanswered when the next one of a pipeline comes.
            self.intake.was_kept_waiting = false;
            if self.link.prediction.status == TransactionStatus::Idle
                && self.from_server.is_between_messages()
            {
                self.studies.start(&mut self.link, port);
            }
        }
        if kind == FromClient::Query {
            self.phase = Phase::Watching(Watch::timing(&self.link, port.now));
        }
    }

    fn dispatch(&mut self, mut exchange: Exchange, port: &mut Port<'_>) {
        for member in &mut exchange.members {
            choice::enroll(member, &mut self.link, port.now);
        }
        self.phase = self.send_exchange(exchange, port);
    }

    /// Sends an exchange in the way that suits it, or holds it for a study.
    pub(super) fn send_exchange(&mut self, mut exchange: Exchange, port: &mut Port<'_>) -> Phase {
        let Relay { link, studies, .. } = self;
        for (index, member) in exchange.members.iter_mut().enumerate() {
            let place = Place::of(exchange.form, index, link);
            choice::decide(member, place, link, studies, port.now);
            // The client's Parse came before ours, so no tripwire covers the time between them.
            if exchange.rounds_waited > 0 && exchange.form == Form::Parsed && member.choice.is_ok()
            {
                member.choice = Err(Reason::NewConnection);
            }
        }
        let prepared = exchange.members.iter().filter(|member| member.choice.is_ok()).count();
        // An error in a study can fail a block, and only a query that is passed on can report that.
        let may_study = match prepared {
            _ if exchange.rounds_waited >= MOST_ROUNDS_WAITED => false,
            0 => true,
            _ => {
                prepared < exchange.members.len()
                    && (link.config.eager || !link.prediction.is_in_block())
            }
        };
        if may_study && studies.start(link, port) && link.config.eager {
            exchange.rounds_waited += 1;
            Phase::Holding(exchange)
        } else if prepared > 0 {
            Phase::Running(Run::start(exchange, link, port))
        } else {
            Phase::Watching(Watch::send(&exchange, 0, link, port))
        }
    }
}

/// The text of a query that is worth rewriting.
fn text_of<'m>(sql: &'m [u8], link: &Link) -> Result<&'m str, Reason> {
    if link.config.capacity == 0 {
        Err(Reason::Disabled)
    } else if link.backend.is_behind_pooler {
        Err(Reason::Pooler)
    } else if sql.len() > link.config.longest_message() {
        Err(Reason::TooLong)
    } else if !changes::starts_like_a_query(sql, link.dialect) {
        Err(Reason::Utility)
    } else {
        str::from_utf8(sql).map_err(|_| Reason::Encoding)
    }
}

fn check_skipped(query: &Parameterized<'_>) -> Result<(), Reason> {
    match query.skipped() {
        None => Ok(()),
        Some(Reason::FirstSight) => Err(choice::reason_for_cold(query.original())),
        Some(reason) => Err(reason),
    }
}
