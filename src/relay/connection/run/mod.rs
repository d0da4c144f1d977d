//! One query on its way through the server as a prepared statement.
//!
//! The Bind takes the locks, and the proof is checked under them. Until it has held nothing has
//! run, so a failure up to there can be answered by sending the client's original. Inside a
//! transaction block that takes a savepoint, which is released before the statement itself runs.

mod messages;
mod recovery;
mod replies;

use std::sync::Arc;
use std::time::{Duration, Instant};

pub(super) use recovery::Recovery;

use super::statements::{Proof, Slot};

/// What one message of a run is for.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Step {
    /// Setting the savepoint. Its milestone makes a failure recoverable.
    Savepoint,
    Bind,
    /// Checking the witness or the guard.
    Proof,
    /// Preparing the statement that releases the savepoint.
    ParseRelease,
    /// Releasing the savepoint, or closing a portal.
    Chore,
    /// The milestone after which the statement runs, and there is no going back.
    Proven,
    /// A Describe or the Execute, whose replies are the client's.
    Result,
    Sync,
}

/// Why a run did not get as far as executing.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Cause {
    /// The statement's own Bind failed. The value may be bad, or the result's columns changed.
    Bind,
    Proof,
    /// Something has deallocated our statements unseen.
    Deallocated,
    /// The Bind ran out of locks or memory, which the client's own query might not have.
    Resources,
    /// The BEGIN ahead of it failed.
    NoTransaction,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Stage {
    /// Inside a transaction block, before the savepoint is set. An error now is the client's.
    Opening,
    Proving,
    /// An error has come that is kept from the client.
    Failed(Cause),
    /// The client has been given a cancel, timeout or deadlock that came while proving.
    Interrupted,
    Executing,
    /// The client has been given an error that came while executing.
    Raised {
        was_cancelled: bool,
    },
}

pub(super) struct Run {
    slot: Slot,
    proof: Arc<Proof>,
    stage: Stage,
    is_in_block: bool,
    sent_at: Instant,
    check_interval: Duration,
    /// The guard has been analysed again since it was made.
    has_new_stamp: bool,
    /// The Bind gave a notice, which a later one with a cached plan would not repeat.
    gave_notice: bool,
}

impl Run {
    pub fn is_executing(&self) -> bool {
        self.stage == Stage::Executing
    }

    /// Half of the server's interval leaves time for a quick fallback, and is still soon enough.
    pub fn shutdown_delay(&self) -> Option<Duration> {
        (!self.check_interval.is_zero()).then(|| self.check_interval / 2)
    }
}
