//! Why each message in the queue was sent.

use super::{run, study};
use crate::relay::catalog::Fixed;
use crate::relay::protocol::{Handling, Route};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Job {
    /// It is the client's own.
    Client,
    /// It closes something that is no longer used.
    Tidy,
    /// It gives the server the unnamed statement that the client believes it has.
    Restore,
    /// It is the milestone after the Parse of one of the relay's own statements.
    Parsed(Fixed),
    Run(run::Step),
    Study(study::Step),
}

pub(super) const CLIENT: Handling<Job> = Handling { route: Route::Forward, job: Job::Client };
pub(super) const TIDY: Handling<Job> = Handling { route: Route::Hide, job: Job::Tidy };
pub(super) const RESTORE: Handling<Job> = Handling { route: Route::Hide, job: Job::Restore };
