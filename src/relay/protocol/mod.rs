//! PostgreSQL's wire protocol, as far as a relay needs it. Nothing here decides anything.

mod frames;
mod kinds;
mod queue;
pub(super) mod read;
pub(super) mod report;
pub(super) mod write;

pub(super) use frames::{Frame, Framer, HEADER};
pub use kinds::TransactionStatus;
pub(super) use kinds::{FromClient, FromServer, Target};
pub(super) use queue::{Handling, Queue, Route};

use crate::{Error, ErrorKind};

pub(super) fn protocol_error(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Protocol, message)
}
