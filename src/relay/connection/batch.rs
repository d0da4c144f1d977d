//! Collects the messages with which a client runs the unnamed statement, up to their Sync.

use crate::relay::protocol::{FromClient, HEADER, Target, read};

/// The latest message that every batch must have.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Stage {
    #[default]
    Parsed,
    Bound,
    Executed,
}

/// What the next message has made of a batch.
pub(super) enum Progress {
    Incomplete,
    Complete,
    /// The message does not belong, and was not taken. The batch has to be passed on as it is.
    Deviates,
}

/// Parse, Bind, Execute and Sync, all of the unnamed statement and portal, with any Describes
/// between them. It is empty for a simple query.
#[derive(Default)]
pub(super) struct Batch {
    bytes: Vec<u8>,
    stage: Stage,
    describes: usize,
}

impl Batch {
    pub fn clear(&mut self) {
        self.bytes.clear();
        self.stage = Stage::Parsed;
        self.describes = 0;
    }

    pub fn start(&mut self, parse: &[u8]) {
        self.clear();
        self.bytes.extend_from_slice(parse);
    }

    pub fn is_empty(&self) -> bool {
        self.bytes.is_empty()
    }

    pub fn capacity(&self) -> usize {
        self.bytes.capacity()
    }

    pub fn add(&mut self, message: &[u8]) -> Progress {
        const MOST_DESCRIBES: usize = 2;
        match (self.stage, FromClient::of(message)) {
            (Stage::Parsed, FromClient::Bind) if binds_unnamed(message) => {
                self.stage = Stage::Bound
            }
            (Stage::Parsed | Stage::Bound, FromClient::Describe)
                if self.describes < MOST_DESCRIBES =>
            {
                match (read::target(message), self.stage) {
                    (Some((Target::Statement, b"")), _)
                    | (Some((Target::Portal, b"")), Stage::Bound) => {
                        self.describes += 1;
                    }
                    _ => return Progress::Deviates,
                }
            }
            (Stage::Bound, FromClient::Execute)
                if matches!(read::execute(message), Some((b"", _))) =>
            {
                self.stage = Stage::Executed;
            }
            (Stage::Executed, FromClient::Sync) if message.len() == HEADER => {
                self.bytes.extend_from_slice(message);
                return Progress::Complete;
            }
            _ => return Progress::Deviates,
        }
        self.bytes.extend_from_slice(message);
        Progress::Incomplete
    }

    pub fn messages(&self) -> impl Iterator<Item = &[u8]> {
        read::messages(&self.bytes)
    }

    pub fn bind(&self) -> Option<read::Bind<'_>> {
        read::bind(self.messages().find(|message| FromClient::of(message) == FromClient::Bind)?)
    }
}

fn binds_unnamed(message: &[u8]) -> bool {
    let mut body = read::Body::of(message);
    body.string() == Some(b"") && body.string() == Some(b"")
}
