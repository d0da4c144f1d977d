//! The queries that a client sends together, and that one ReadyForQuery answers.

use std::sync::Arc;

use super::cache::{Prepared, Slot};
use super::request::Request;
use crate::Reason;
use crate::relay::policy::{Approval, Statement};
use crate::relay::protocol::{FromClient, HEADER, Target, read};

/// A longer batch is passed on as it comes.
const MOST_MEMBERS: usize = 1_024;
const MOST_BYTES: usize = 1 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Form {
    Query,
    /// Parse, Bind and Execute of the unnamed statement and portal, once or more, and then Sync.
    Unnamed,
    /// Bind, Execute and Sync, straight after a Parse that had a Sync of its own.
    Parsed,
}

/// One query of an exchange.
pub(super) struct Member {
    pub request: Request,
    pub hot: Option<Hot>,
    /// The statement that is to run it, or why it is sent as it came.
    pub choice: Result<Arc<Prepared>, Reason>,
}

impl Member {
    pub fn approval(&self) -> Option<&Approval> {
        self.choice.as_ref().ok().map(|prepared| &*prepared.approval)
    }
}

/// Where a statement that has run often enough is known.
#[derive(Clone)]
pub(super) struct Hot {
    pub slot: Slot,
    pub statement: Arc<Statement>,
}

/// The latest message that every member must have.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    Parsed,
    Bound,
    Executed,
}

/// What the next message makes of an exchange. Only the first two have taken it.
pub(super) enum Progress {
    Incomplete,
    Complete,
    /// It is a Parse that could start another member.
    MayGrow,
    /// It is the Sync after a Parse, so the Bind will come in an exchange of its own.
    OnlyParses,
    /// It does not belong, so the exchange has to be passed on as it is.
    Deviates,
}

pub(super) struct Exchange {
    pub form: Form,
    pub members: Vec<Member>,
    /// How many rounds of studies it has been held for.
    pub rounds_waited: u8,
    /// The name that the client gave its statement.
    name: Vec<u8>,
    stage: Stage,
    describes: usize,
    bytes: usize,
    is_spoilt: bool,
}

impl Exchange {
    pub fn new(form: Form, name: &[u8], request: Request) -> Exchange {
        let (members, name) = (Vec::with_capacity(1), name.to_vec());
        let mut exchange = Exchange {
            form,
            members,
            name,
            rounds_waited: 0,
            stage: Stage::Parsed,
            describes: 0,
            bytes: 0,
            is_spoilt: false,
        };
        exchange.grow(request);
        exchange
    }

    pub fn grow(&mut self, request: Request) {
        self.bytes += request.messages.len();
        self.members.push(Member { request, hot: None, choice: Err(Reason::ProtocolForm) });
        (self.stage, self.describes) = (Stage::Parsed, 0);
    }

    /// What is to follow, once the Parse has been passed on.
    pub fn awaiting_bind(mut self) -> Exchange {
        self.members.iter_mut().for_each(|member| member.request.messages.clear());
        Exchange { form: Form::Parsed, ..self }
    }

    /// Takes note of an error in an earlier message, which may have been this statement's Parse.
    pub fn spoil(&mut self) {
        self.is_spoilt |= self.form == Form::Parsed;
    }

    pub fn is_batch(&self) -> bool {
        self.members.len() > 1
    }

    pub fn add(&mut self, message: &[u8]) -> Progress {
        const MOST_DESCRIBES: usize = 2;
        let is_sync = message.len() == HEADER;
        let is_unnamed = self.form == Form::Unnamed;
        let mut names = read::Body::of(message);
        match (self.stage, FromClient::of(message)) {
            _ if self.is_spoilt => return Progress::Deviates,
            // A client that names a statement and runs it at once is preparing it for itself.
            (Stage::Parsed, FromClient::Bind) if !is_unnamed || self.name.is_empty() => {
                if names.string() != Some(b"") || names.string() != Some(&self.name) {
                    return Progress::Deviates;
                }
                self.stage = Stage::Bound;
            }
            (Stage::Parsed | Stage::Bound, FromClient::Describe)
                if self.describes < MOST_DESCRIBES =>
            {
                match read::target(message) {
                    Some((Target::Statement, name)) if is_unnamed && name == self.name => {}
                    Some((Target::Portal, b"")) if self.stage == Stage::Bound => {}
                    _ => return Progress::Deviates,
                }
                self.describes += 1;
            }
            (Stage::Bound, FromClient::Execute)
                if matches!(read::execute(message), Some((b"", _))) =>
            {
                self.stage = Stage::Executed;
            }
            (Stage::Executed, FromClient::Parse) if is_unnamed && names.string() == Some(b"") => {
                let has_room = self.members.len() < MOST_MEMBERS && self.bytes < MOST_BYTES;
                return if has_room { Progress::MayGrow } else { Progress::Deviates };
            }
            (Stage::Executed, FromClient::Sync) if is_sync => return Progress::Complete,
            (Stage::Parsed, FromClient::Sync) if is_sync && is_unnamed && !self.is_batch() => {
                return Progress::OnlyParses;
            }
            _ => return Progress::Deviates,
        }
        self.bytes += message.len();
        if let Some(member) = self.members.last_mut() {
            member.request.messages.extend_from_slice(message);
        }
        Progress::Incomplete
    }
}
