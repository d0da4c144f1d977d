//! Takes the client's messages, and either passes them on or makes a request of them.

use std::mem;
use std::time::Instant;

use super::batch::Progress;
use super::changes::{self, Changes};
use super::choice::Choice;
use super::prediction::Opening;
use super::{Phase, Relay, job, lists};
use crate::param::forms::Forms;
use crate::relay::protocol::write::Writer;
use crate::relay::protocol::{Frame, FromClient, HEADER, read};
use crate::{Error, Parameterized, Reason, Rewriter, Scratch, TransactionStatus};

/// Enough of a long message to hold the names that it starts with.
const HEAD: usize = HEADER + 2 * 64;

/// What the host lends for one call of `send`.
struct Sending<'a> {
    rewriter: &'a Rewriter,
    scratch: &'a mut Scratch,
    now: Instant,
    to_server: &'a mut Vec<u8>,
}

impl Relay {
    pub(super) fn take_from_client(
        &mut self,
        input: &mut &[u8],
        rewriter: &Rewriter,
        scratch: &mut Scratch,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) -> Result<(), Error> {
        if self.is_busy() {
            return Ok(());
        }
        self.follow_group();
        let longest = self.config.longest_message().max(HEAD);
        let wanted = |header: &[u8], size: usize| {
            let kind = FromClient::of(header);
            let is_read = kind == FromClient::Query || kind.is_extended();
            Ok(if !is_read {
                HEADER
            } else if size <= longest {
                size
            } else {
                HEAD
            })
        };
        let mut sending = Sending { rewriter, scratch, now, to_server };
        while !self.is_busy() {
            match self.from_client.next(input, wanted)? {
                None => break,
                Some(Frame::More(bytes)) => sending.to_server.extend_from_slice(bytes),
                Some(Frame::Start(bytes)) => {
                    self.interrupt(now, sending.to_server);
                    self.pass(&bytes, Reason::TooLong, now, sending.to_server);
                }
                Some(Frame::Whole(message)) => {
                    let has_more =
                        !input.is_empty() && FromClient::of(input) != FromClient::Terminate;
                    self.take_message(&message, has_more, &mut sending);
                }
            }
        }
        Ok(())
    }

    /// `has_more` says that the client did not wait for a reply before sending its next message.
    fn take_message(&mut self, message: &[u8], has_more: bool, sending: &mut Sending<'_>) {
        let Sending { now, .. } = *sending;
        if matches!(self.phase, Phase::Collecting) {
            match self.request.batch.add(message) {
                Progress::Incomplete => return,
                Progress::Complete => return self.take_batch(has_more, now, sending.to_server),
                Progress::Deviates => {}
            }
        }
        self.interrupt(now, sending.to_server);
        let taken = match FromClient::of(message) {
            FromClient::Query => self.take_query(message, has_more, sending),
            FromClient::Parse => self.start_batch(message, sending),
            _ => Err(Reason::ProtocolForm),
        };
        if let Err(reason) = taken {
            self.pass(message, reason, now, sending.to_server);
        }
    }

    /// Ends any phase that a further message from the client cuts short.
    pub(super) fn interrupt(&mut self, now: Instant, to_server: &mut Vec<u8>) {
        match mem::replace(&mut self.phase, Phase::Passing) {
            Phase::Collecting => self.pass_request(Reason::ProtocolForm, now, to_server),
            Phase::Watching(watch) => watch.statement.simple_runs.record(None),
            _ => {}
        }
    }

    fn take_query(
        &mut self,
        message: &[u8],
        has_more: bool,
        sending: &mut Sending<'_>,
    ) -> Result<(), Reason> {
        let sql = read::query(message).ok_or(Reason::Invalid)?;
        if let Some(reason) = self.obstacle_to_query(sql.len()) {
            return Err(reason);
        }
        if has_more {
            return Err(Reason::Pipelined);
        }
        let sql = self.text_of_query(sql)?;
        // The server gives its own answer to text that we cannot read.
        let query = sending.rewriter.rewrite_as(Forms::Query, sql, self.dialect, sending.scratch);
        self.take_rewritten_query(
            &query.map_err(|_| Reason::Invalid)?,
            sending.now,
            sending.to_server,
        );
        Ok(())
    }

    pub(super) fn take_rewritten_query(
        &mut self,
        query: &Parameterized<'_>,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) {
        let is_misread = !query.dialect().suits(self.dialect);
        match reason_to_skip(query).or(is_misread.then_some(Reason::Spelling)) {
            Some(reason) => self.pass_query(query.original(), reason, now, to_server),
            None => {
                self.request.set_query(query, &mut self.columns);
                self.dispatch(None, now, to_server);
            }
        }
    }

    fn start_batch(&mut self, message: &[u8], sending: &mut Sending<'_>) -> Result<(), Reason> {
        let parse = read::parse(message).filter(|parse| parse.name.is_empty());
        let parse = parse.ok_or(Reason::ProtocolForm)?;
        if let Some(reason) = self.obstacle(parse.sql.len()) {
            return Err(reason);
        }
        let original = self.text_of_query(parse.sql)?;
        let padded = lists::pad(original, self.dialect);
        let sql = padded.as_ref().map_or(original, |padded| &padded.sql);
        let query = sending.rewriter.rewrite_as(Forms::Unnamed, sql, self.dialect, sending.scratch);
        let query = query.map_err(|_| Reason::Invalid)?;
        if let Some(reason) = reason_to_skip(&query) {
            return Err(reason);
        }
        if !self.request.set_unnamed(&parse, original, padded.as_ref(), &query, &mut self.columns) {
            return Err(Reason::ProtocolForm);
        }
        self.request.batch.start(message);
        self.phase = Phase::Collecting;
        Ok(())
    }

    fn take_batch(&mut self, has_more: bool, now: Instant, to_server: &mut Vec<u8>) {
        self.phase = Phase::Passing;
        let bound = self.request.batch.bind().map(|bind| bind.values.len());
        // The server may have answered a BEGIN, or reported a setting, since the Parse came.
        let reason = match self.obstacle(0) {
            _ if has_more => Reason::Pipelined,
            _ if bound != Some(self.request.client_params()) => Reason::ProtocolForm,
            _ if self.request.dialect != self.dialect => Reason::Spelling,
            Some(reason) => reason,
            None => return self.dispatch(None, now, to_server),
        };
        self.pass_request(reason, now, to_server);
    }

    fn text_of_query<'m>(&self, sql: &'m [u8]) -> Result<&'m str, Reason> {
        if !changes::starts_like_a_query(sql, self.dialect) {
            return Err(Reason::Utility);
        }
        str::from_utf8(sql).map_err(|_| Reason::Encoding)
    }

    /// Why the next query cannot be a prepared one, whatever it says.
    fn obstacle(&self, length: usize) -> Option<Reason> {
        let follows_begin =
            self.prediction.opening == Opening::Begun && !self.queue.is_discarding();
        // The rest of a half-read notice must not be taken for a reply.
        let is_next =
            (self.queue.is_settled() || follows_begin) && self.from_server.is_between_messages();
        let obstacles = [
            (self.config.capacity == 0, Reason::Disabled),
            (self.backend.is_behind_pooler, Reason::Pooler),
            (!is_next || self.was_kept_waiting, Reason::Pipelined),
            (self.status == TransactionStatus::Failed, Reason::FailedTransaction),
            (self.backend.is_standby && self.is_in_block(), Reason::Standby),
            (length > self.config.longest_message(), Reason::TooLong),
        ];
        obstacles.into_iter().find_map(|(applies, reason)| applies.then_some(reason))
    }

    /// After an error with no Sync behind it the server would discard a Query, but not our Sync.
    pub(super) fn obstacle_to_query(&self, length: usize) -> Option<Reason> {
        self.obstacle(length).or((!self.queue.is_synced()).then_some(Reason::Pipelined))
    }

    /// Sends the request in the way that suits it. After a fallback, `instead` is the reason to
    /// count.
    pub(super) fn dispatch(
        &mut self,
        instead: Option<Reason>,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) {
        self.lifespan.count_query();
        match self.choose(instead.is_none(), now) {
            Choice::Run(slot) => self.start_run(slot, now, to_server),
            Choice::Pass(reason) => self.pass_request(instead.unwrap_or(reason), now, to_server),
            Choice::Watch(reason, watch) => {
                self.pass_request(instead.unwrap_or(reason), now, to_server);
                self.phase = Phase::Watching(watch);
            }
        }
    }

    /// Sends the request as it came.
    fn pass_request(&mut self, reason: Reason, now: Instant, to_server: &mut Vec<u8>) {
        if self.request.is_query() {
            let original = mem::take(&mut self.request.original);
            self.pass_query(&original, reason, now, to_server);
            self.request.original = original;
        } else {
            let batch = mem::take(&mut self.request.batch);
            for message in batch.messages() {
                self.pass(message, reason, now, to_server);
            }
            self.request.batch = batch;
        }
    }

    pub(super) fn pass_query(
        &mut self,
        sql: &str,
        reason: Reason,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) {
        self.note_query(sql.as_bytes(), reason, now, to_server);
        self.writer(to_server).query(sql, job::CLIENT);
    }

    /// Passes on a message, or the start of one. `reason` is counted if it is a query.
    fn pass(&mut self, message: &[u8], reason: Reason, now: Instant, to_server: &mut Vec<u8>) {
        let kind = FromClient::of(message);
        if kind == FromClient::Query {
            self.note_query(read::query(message).unwrap_or_default(), reason, now, to_server);
        } else {
            let is_on = self.config.capacity > 0;
            let changes = if is_on { self.predict(message, now) } else { Changes::new() };
            if kind == FromClient::Parse && read::Body::of(message).string() == Some(b"") {
                self.count_passed(reason, &changes);
            }
        }
        let mut writer = Writer { out: to_server, queue: &mut self.queue };
        if kind.is_extended() {
            self.unnamed.prepare_for(message, &mut writer);
        }
        writer.copy(message, job::CLIENT);
    }

    /// All that goes before a Query that is passed on.
    fn note_query(&mut self, sql: &[u8], reason: Reason, now: Instant, to_server: &mut Vec<u8>) {
        let is_read = self.config.capacity > 0 && sql.len() <= self.config.longest_message();
        let changes = self.predict_query(if is_read { sql } else { b"" }, now);
        self.count_passed(reason, &changes);
        self.statements.close_unused(&mut Writer { out: to_server, queue: &mut self.queue });
        self.unnamed.on_query();
    }

    fn count_passed(&mut self, reason: Reason, changes: &Changes) {
        let is_control =
            !changes.is_empty() && changes.iter().all(|change| change.is_transaction_control());
        self.group.counters().count_simple_run(if is_control {
            Reason::TransactionControl
        } else {
            reason
        });
        // This query will be unanswered when the next one of a pipeline comes.
        self.was_kept_waiting = false;
    }
}

fn reason_to_skip(query: &Parameterized<'_>) -> Option<Reason> {
    match query.skipped()? {
        Reason::FirstSight if changes::has_comment(query.original().as_bytes()) => {
            Some(Reason::Comment)
        }
        Reason::FirstSight => Some(Reason::Warming),
        reason => Some(reason),
    }
}
