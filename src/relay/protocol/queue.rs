//! The one queue of replies that the server owes, for the client's messages and the relay's alike.

use std::collections::VecDeque;

use super::{FromClient, FromServer};

/// What becomes of the replies to one message.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Route {
    /// The client gets them as they come.
    Forward,
    /// The client does not get them.
    Hide,
    /// They wait until it is known whether the client should get them.
    Hold,
    /// Nothing was sent. When its turn comes, the client gets this reply, which has no body.
    Synthesize(FromServer),
    /// Nothing was sent. Its turn only shows that everything before it has succeeded.
    Milestone,
}

/// A route, and what the sender wants to be reminded of when the replies come.
#[derive(Clone, Copy)]
pub(crate) struct Handling<Job> {
    pub route: Route,
    pub job: Job,
}

struct Expected<Job> {
    request: FromClient,
    handling: Handling<Job>,
}

/// How the server reads what it is sent next.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Mode {
    /// The latest message is one that ReadyForQuery answers.
    Synced,
    /// Extended-protocol messages have been sent with no Sync after them.
    Unsynced,
    /// One of those has failed, so the server discards everything up to the next Sync.
    Discarding,
}

pub(crate) struct Queue<Job> {
    expected: VecDeque<Expected<Job>>,
    mode: Mode,
    /// During COPY FROM STDIN the server ignores Sync.
    is_copying: bool,
}

impl<Job: Copy> Queue<Job> {
    pub fn new() -> Queue<Job> {
        Queue { expected: VecDeque::new(), mode: Mode::Synced, is_copying: false }
    }

    /// Whether the server has answered everything, ReadyForQuery included.
    pub fn is_settled(&self) -> bool {
        self.expected.is_empty() && self.mode == Mode::Synced
    }

    pub fn is_synced(&self) -> bool {
        self.mode == Mode::Synced
    }

    pub fn is_discarding(&self) -> bool {
        self.mode == Mode::Discarding
    }

    /// How the next reply is to be handled, if one is expected.
    pub fn front(&self) -> Option<Handling<Job>> {
        self.expected.front().map(|expected| expected.handling)
    }

    /// Records a message that has been sent.
    pub fn push(&mut self, request: FromClient, handling: Handling<Job>) {
        use FromClient::{CopyDone, CopyFail, FunctionCall, Query, Sync};
        match request {
            Sync if self.is_copying => return,
            Sync => self.mode = Mode::Synced,
            _ if self.mode == Mode::Discarding => return,
            CopyDone | CopyFail if self.is_copying => return self.is_copying = false,
            // The server has yet to ask for the data that this ends.
            CopyDone | CopyFail if !self.expected.is_empty() => {}
            Query | FunctionCall => self.mode = Mode::Synced,
            _ if request.is_extended() => self.mode = Mode::Unsynced,
            _ => return,
        }
        self.expected.push_back(Expected { request, handling });
    }

    /// Records a turn that no message stands for. An error before it cancels it.
    pub fn push_turn(&mut self, handling: Handling<Job>) {
        self.expected.push_back(Expected { request: FromClient::Other, handling });
    }

    /// Takes the next turn, if it is one that no message stands for.
    pub fn pop_turn(&mut self) -> Option<Handling<Job>> {
        let is_turn = self.expected.front()?.request == FromClient::Other;
        if is_turn { self.expected.pop_front().map(|turn| turn.handling) } else { None }
    }

    /// Whether a server could send this now, if the oldest message is not one that starts a COPY.
    pub fn allows(&self, reply: FromServer) -> bool {
        use FromServer::*;
        let Some(request) = self.expected.front().map(|oldest| oldest.request) else { return true };
        match (request, reply) {
            (_, ErrorResponse | NoticeResponse | NotificationResponse | ParameterStatus) => true,
            (FromClient::Describe, ParameterDescription) | (FromClient::Execute, DataRow) => true,
            (FromClient::Query, RowDescription | DataRow | CommandComplete) => true,
            _ => completes(request, reply),
        }
    }

    /// Takes note of a reply. Returns whether it is the last one of a message that has succeeded.
    pub fn on_reply(&mut self, reply: FromServer) -> bool {
        let Some(request) = self.expected.front().map(|oldest| oldest.request) else {
            return false;
        };
        match reply {
            _ if completes(request, reply) => {
                self.remove_oldest(1);
                return true;
            }
            FromServer::ErrorResponse if request.is_extended() => self.unwind_to_sync(),
            FromServer::CopyInResponse | FromServer::CopyBothResponse => self.begin_copy(),
            _ => {}
        }
        false
    }

    fn unwind_to_sync(&mut self) {
        match self.expected.iter().position(|expected| expected.request == FromClient::Sync) {
            Some(sync) => self.remove_oldest(sync),
            None => {
                self.remove_oldest(self.expected.len());
                self.mode = Mode::Discarding;
            }
        }
    }

    /// The server ignores the end of COPY data that it never asked for, so those go too.
    fn remove_oldest(&mut self, count: usize) {
        self.expected.drain(..count);
        while self.expected.front().is_some_and(|next| ends_copy(next.request)) {
            self.expected.pop_front();
        }
        self.is_copying = false;
    }

    /// The client may have sent Syncs, and even the end of its data, before the server asked for
    /// any.
    fn begin_copy(&mut self) {
        while let Some(next) = self.expected.get(1).map(|next| next.request)
            && (next == FromClient::Sync || ends_copy(next))
        {
            self.expected.remove(1);
            if self.expected.len() == 1 && self.expected[0].request.is_extended() {
                self.mode = Mode::Unsynced;
            }
            if ends_copy(next) {
                return;
            }
        }
        self.is_copying = true;
    }
}

fn ends_copy(request: FromClient) -> bool {
    matches!(request, FromClient::CopyDone | FromClient::CopyFail)
}

/// Whether `reply` is the last that `request` gets when it succeeds.
fn completes(request: FromClient, reply: FromServer) -> bool {
    use FromClient::{Bind, Close, Describe, Execute, FunctionCall, Parse, Query, Sync};
    use FromServer::*;
    matches!(
        (request, reply),
        (Parse, ParseComplete)
            | (Bind, BindComplete)
            | (Close, CloseComplete)
            | (Describe, RowDescription | NoData)
            | (Execute, CommandComplete | EmptyQueryResponse | PortalSuspended)
            | (Query | FunctionCall | Sync, ReadyForQuery)
    )
}
