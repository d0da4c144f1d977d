//! Takes the server's messages, and hands each to the job that the queue says it answers.

use std::mem;

use super::job::{self, Job};
use super::watch::Watch;
use super::{Phase, Port, Relay, run};
use crate::relay::protocol::{
    Frame, FromServer, HEADER, Handling, Route, protocol_error, read, report,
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
        port: &mut Port<'_>,
    ) -> Result<(), Error> {
        loop {
            let handling = self.link.queue.front().unwrap_or(job::CLIENT);
            let reads_errors = self.studies.has_failed_a_block();
            let wanted = |header: &[u8], size| wanted(handling, reads_errors, header, size);
            match self.from_server.next(&mut input, wanted)? {
                None => return Ok(()),
                Some(Frame::More(bytes)) => (port.to_client)(bytes),
                Some(Frame::Start(bytes) | Frame::Whole(bytes)) => {
                    self.take_reply(&bytes, handling, port)?;
                    self.take_turns(port);
                }
            }
        }
    }

    fn take_reply(
        &mut self,
        bytes: &[u8],
        handling: Handling<Job>,
        port: &mut Port<'_>,
    ) -> Result<(), Error> {
        let kind = FromServer::of(bytes);
        if handling.job != Job::Client && !self.link.queue.allows(kind) {
            let kind = char::from(bytes[0]);
            return Err(protocol_error(format!(
                "unexpected message of type '{kind}' from the server"
            )));
        }
        let reply =
            Reply { kind, bytes, route: handling.route, is_last: self.link.queue.on_reply(kind) };
        match (kind, handling.job, &mut self.phase) {
            (FromServer::ParameterStatus | FromServer::NotificationResponse, _, phase) => {
                if kind == FromServer::ParameterStatus {
                    self.link.on_parameter_status(bytes);
                }
                if let Phase::Running(run) = phase {
                    run.on_news(port);
                }
                (port.to_client)(bytes);
            }
            (_, Job::Client, _) => self.on_client_reply(reply, port)?,
            (FromServer::NoticeResponse, ..) if report::is_about_the_connection(bytes) => {
                (port.to_client)(bytes);
            }
            (FromServer::ReadyForQuery, Job::Run(_), _) => {
                if let Phase::Running(run) = mem::take(&mut self.phase) {
                    self.phase =
                        run.on_ready(status_in(bytes)?, &mut self.link, &mut self.studies, port)?;
                }
            }
            (_, Job::Run(step), Phase::Running(run)) => {
                run.on_reply(step, reply, &mut self.link, port)
            }
            (_, Job::Study(step), _) => self.studies.on_reply(step, reply, port)?,
            // The client's next message would have met the same error.
            (FromServer::ErrorResponse, Job::Tidy | Job::Restore, _) => {
                self.on_client_reply(reply, port)?
            }
            (FromServer::ParseComplete, Job::Restore, _) => self.link.unnamed.owe_nothing(),
            _ => {}
        }
        Ok(())
    }

    /// Takes the turns that no message stands for, now that all before them has succeeded.
    fn take_turns(&mut self, port: &mut Port<'_>) {
        while let Some(Handling { route, job }) = self.link.queue.pop_turn() {
            match (route, job, &mut self.phase) {
                (Route::Synthesize(kind), ..) => (port.to_client)(&[kind.into(), 0, 0, 0, 4]),
                (_, Job::Parsed(fixed), _) => self.link.cache.fixed.insert(fixed),
                (_, Job::Run(step), Phase::Running(run)) => {
                    run.on_milestone(step, &mut self.link, port)
                }
                (_, Job::Study(_), _) => self.end_study(port),
                _ => {}
            }
        }
    }

    fn end_study(&mut self, port: &mut Port<'_>) {
        self.studies.finish(&mut self.link, port.now);
        self.phase = match mem::take(&mut self.phase) {
            Phase::Holding(mut exchange) if self.studies.has_failed_a_block() => {
                run::give_up(&mut exchange);
                Phase::Watching(Watch::send(&exchange, 0, &mut self.link, port))
            }
            Phase::Holding(exchange) => self.send_exchange(exchange, port),
            other => other,
        };
    }

    fn on_client_reply(&mut self, reply: Reply<'_>, port: &mut Port<'_>) -> Result<(), Error> {
        let link = &mut self.link;
        match reply.kind {
            FromServer::ReadyForQuery => {
                let status = status_in(reply.bytes)?;
                match mem::take(&mut self.phase) {
                    Phase::Watching(watch) if link.queue.is_settled() => {
                        watch.end(link.prediction.has_seen_error, link, port.now);
                    }
                    other => self.phase = other,
                }
                link.on_ready(status);
            }
            FromServer::ErrorResponse => {
                link.prediction.has_seen_error = true;
                self.intake.parsed = None;
                if let Phase::Collecting(exchange) = &mut self.phase {
                    exchange.spoil();
                }
                if let Some(cause) = self.studies.take_cause_of(reply.bytes) {
                    (port.to_client)(&cause);
                    return Ok(());
                }
            }
            FromServer::CommandComplete => {
                link.on_command_tag(read::query(reply.bytes).unwrap_or_default())
            }
            FromServer::BackendKeyData => {
                link.backend.announced_pid = read::Body::of(reply.bytes).number()
            }
            _ => {}
        }
        (port.to_client)(reply.bytes);
        Ok(())
    }
}

/// How many bytes of a message must come in one piece. Rows for the client are never buffered.
fn wanted(
    handling: Handling<Job>,
    reads_errors: bool,
    header: &[u8],
    size: usize,
) -> Result<usize, Error> {
    use FromServer::{BackendKeyData, CommandComplete, DataRow, ParameterStatus, ReadyForQuery};
    match FromServer::of(header) {
        ReadyForQuery | CommandComplete | ParameterStatus | BackendKeyData
            if size > LONGEST_STATUS =>
        {
            Err(protocol_error("oversized status message from the server"))
        }
        ReadyForQuery | CommandComplete | ParameterStatus | BackendKeyData => Ok(size),
        DataRow if matches!(handling.route, Route::Forward | Route::Hold) => Ok(HEADER),
        FromServer::ErrorResponse if reads_errors => Ok(size),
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
