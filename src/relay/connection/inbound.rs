//! Takes the server's messages, and hands each to the job that the queue says it answers.

use std::mem;

use super::job::{self, Job};
use super::prediction::Opening;
use super::{Output, Phase, Relay};
use crate::relay::protocol::{
    Frame, FromServer, HEADER, Handling, Route, protocol_error, read, report, write,
};
use crate::{Error, TransactionStatus};

/// No real command tag or setting comes near this.
const LONGEST_STATUS: usize = 16 << 20;

/// One message from the server, and what it answers.
#[derive(Clone, Copy)]
pub(super) struct Reply<'a> {
    pub kind: FromServer,
    /// All of it, unless it is one that is only passed on.
    pub bytes: &'a [u8],
    pub route: Route,
    /// It is the last reply to a message that has succeeded.
    pub is_last: bool,
}

impl Relay {
    pub(super) fn take_from_server(
        &mut self,
        mut input: &[u8],
        output: &mut Output<'_>,
    ) -> Result<(), Error> {
        loop {
            let handling = self.queue.front().unwrap_or(job::CLIENT);
            match self
                .from_server
                .next(&mut input, |header, size| wanted(handling, header, size))?
            {
                None => return Ok(()),
                Some(Frame::More(bytes)) => (output.to_client)(bytes),
                Some(Frame::Start(bytes) | Frame::Whole(bytes)) => {
                    self.take_reply(&bytes, handling, output)?
                }
            }
        }
    }

    fn take_reply(
        &mut self,
        bytes: &[u8],
        handling: Handling<Job>,
        output: &mut Output<'_>,
    ) -> Result<(), Error> {
        let kind = FromServer::of(bytes);
        if handling.job != Job::Client && !self.queue.allows(kind) {
            let kind = char::from(bytes[0]);
            return Err(protocol_error(format!(
                "unexpected message of type '{kind}' from the server"
            )));
        }
        let reply =
            Reply { kind, bytes, route: handling.route, is_last: self.queue.on_reply(kind) };
        match (kind, handling.job) {
            (FromServer::ParameterStatus | FromServer::NotificationResponse, _) => {
                self.on_news(reply, output)
            }
            (_, Job::Client) => self.on_client_reply(reply, output)?,
            (FromServer::NoticeResponse, _) if report::is_about_the_connection(bytes) => {
                (output.to_client)(bytes)
            }
            (_, Job::Run(step)) => self.on_run_reply(step, reply, output)?,
            (_, Job::Recover) => self.on_recovery_reply(reply, output)?,
            (_, Job::Study(step)) => self.on_study_reply(step, reply, output)?,
            // The client's next message would have met the same error.
            (FromServer::ErrorResponse, Job::Tidy | Job::Restore) => {
                self.on_client_reply(reply, output)?
            }
            (FromServer::ParseComplete, Job::Restore) => self.unnamed.owe_nothing(),
            (_, Job::Tidy | Job::Restore) => {}
        }
        while let Some(Handling { route, job }) = self.queue.pop_turn() {
            match (route, job) {
                (Route::Synthesize(kind), _) => {
                    let mut message = Vec::with_capacity(HEADER);
                    write::message(&mut message, kind, |_| {});
                    (output.to_client)(&message);
                }
                (_, Job::Run(step)) => self.on_milestone(step, output),
                _ => {}
            }
        }
        Ok(())
    }

    /// A notification or a changed setting. The server sends those after the commit, so a command
    /// tag that is being held is final.
    fn on_news(&mut self, reply: Reply<'_>, output: &mut Output<'_>) {
        if reply.kind == FromServer::ParameterStatus {
            let mut body = read::Body::of(reply.bytes);
            let (name, value) =
                (body.string().unwrap_or_default(), body.string().unwrap_or_default());
            self.dialect
                .set_parameter(&String::from_utf8_lossy(name), &String::from_utf8_lossy(value));
            self.prediction.session.on_parameter_status(name, value);
            if name == b"in_hot_standby" {
                self.backend.is_standby = value == b"on";
            }
        }
        if matches!(&self.phase, Phase::Running(run) if run.is_executing()) {
            self.release_held(output);
        }
        (output.to_client)(reply.bytes);
    }

    fn on_client_reply(&mut self, reply: Reply<'_>, output: &mut Output<'_>) -> Result<(), Error> {
        match reply.kind {
            FromServer::ReadyForQuery => {
                self.on_ready(status_in(reply.bytes)?);
                if self.queue.is_settled() && self.end_watch(output) {
                    return Ok(());
                }
            }
            FromServer::ErrorResponse | FromServer::PortalSuspended => {
                self.prediction.has_seen_error |= reply.kind == FromServer::ErrorResponse;
                if let Phase::Watching(watch) = &mut self.phase {
                    watch.is_due = false;
                }
            }
            FromServer::CommandComplete => {
                self.on_command_tag(read::query(reply.bytes).unwrap_or_default())
            }
            FromServer::BackendKeyData => {
                self.backend.announced_pid = read::Body::of(reply.bytes).number()
            }
            _ => {}
        }
        (output.to_client)(reply.bytes);
        Ok(())
    }

    fn on_command_tag(&mut self, tag: &[u8]) {
        let is_ddl =
            [&b"ALTER"[..], b"CREATE", b"DROP", b"DO"].iter().any(|verb| tag.starts_with(verb));
        if tag == b"DEALLOCATE ALL" || tag == b"DISCARD ALL" {
            self.statements.clear();
        } else if is_ddl {
            // A stamp is the time at which a transaction began, so it cannot show a change that is
            // made later in the transaction that took it.
            if mem::take(&mut self.prediction.has_stamped) {
                self.statements.clear();
            }
            self.prediction.has_altered = true;
        }
    }

    /// Takes note of a ReadyForQuery that ends something of the client's.
    pub(super) fn on_ready(&mut self, status: TransactionStatus) {
        self.status = status;
        if !self.queue.is_settled() {
            return;
        }
        let prediction = &mut self.prediction;
        let has_failed = mem::take(&mut prediction.has_seen_error);
        prediction.opening = Opening::None;
        if status == TransactionStatus::Idle {
            prediction.session.end_transaction(!has_failed);
            prediction.transaction += 1;
            prediction.has_altered = false;
            prediction.has_stamped = false;
        }
    }

    /// Ends the phase `Watching`. Returns whether a study has begun, and holds the ReadyForQuery.
    fn end_watch(&mut self, output: &mut Output<'_>) -> bool {
        let watch = match mem::replace(&mut self.phase, Phase::Passing) {
            Phase::Watching(watch) => watch,
            other => {
                self.phase = other;
                self.shrink_if_passing();
                return false;
            }
        };
        let elapsed = output.now.map(|now| now.saturating_duration_since(watch.sent_at));
        watch.statement.simple_runs.record(elapsed);
        if let Some(prepared) = self.statements.get_mut(watch.slot) {
            prepared.trial.record_simple(elapsed);
        }
        if watch.is_due {
            self.study_to_prepare(
                watch.statement,
                output.now.unwrap_or(watch.sent_at),
                output.to_server,
            );
        }
        self.shrink_if_passing();
        self.is_busy()
    }

    /// Ends an exchange of the relay's own, by giving the client the ReadyForQuery that it is owed.
    pub(super) fn finish(&mut self, output: &mut Output<'_>) {
        self.phase = Phase::Passing;
        self.shrink_if_passing();
        (output.to_client)(&[FromServer::ReadyForQuery.into(), 0, 0, 0, 5, self.status.to_byte()]);
    }

    fn shrink_if_passing(&mut self) {
        if matches!(self.phase, Phase::Passing) {
            self.request.shrink();
            self.held.clear();
            self.held.shrink_to(1 << 10);
        }
    }

    pub(super) fn release_held(&mut self, output: &mut Output<'_>) {
        if !self.held.is_empty() {
            (output.to_client)(&self.held);
            self.held.clear();
        }
    }
}

/// How many bytes of a message must come in one piece. Rows for the client are never buffered.
fn wanted(handling: Handling<Job>, header: &[u8], size: usize) -> Result<usize, Error> {
    use FromServer::{BackendKeyData, CommandComplete, DataRow, ParameterStatus, ReadyForQuery};
    match FromServer::of(header) {
        ReadyForQuery | CommandComplete | ParameterStatus | BackendKeyData
            if size > LONGEST_STATUS =>
        {
            Err(protocol_error("oversized status message from the server"))
        }
        ReadyForQuery | CommandComplete | ParameterStatus | BackendKeyData => Ok(size),
        DataRow if matches!(handling.route, Route::Forward | Route::Hold) => Ok(HEADER),
        _ if handling.job == Job::Client => Ok(HEADER),
        _ => Ok(size),
    }
}

pub(super) fn status_in(ready_for_query: &[u8]) -> Result<TransactionStatus, Error> {
    let status = match ready_for_query[HEADER..] {
        [byte] => TransactionStatus::from_byte(byte),
        _ => None,
    };
    status.ok_or_else(|| protocol_error("malformed ReadyForQuery from the server"))
}
