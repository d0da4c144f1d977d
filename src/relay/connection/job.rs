//! Why each message in the queue was sent.

use super::{run, study};
use crate::relay::protocol::{Handling, Route};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Job {
    /// It is the client's own.
    Client,
    /// It closes something that is no longer used.
    Tidy,
    /// It gives the server the unnamed statement that the client believes it has.
    Restore,
    Run(run::Step),
    /// It rolls back to the savepoint of a run that failed.
    Recover,
    Study(study::Step),
}

pub(super) const CLIENT: Handling<Job> = Handling { route: Route::Forward, job: Job::Client };
pub(super) const TIDY: Handling<Job> = Handling { route: Route::Hide, job: Job::Tidy };
pub(super) const RESTORE: Handling<Job> = Handling { route: Route::Hide, job: Job::Restore };
pub(super) const RECOVER: Handling<Job> = Handling { route: Route::Hide, job: Job::Recover };

// The savepoint always has the same name, so that `pg_stat_statements` has one row for each of
// these. If the client has a savepoint of that name, ours only hides it until ours is released.
pub(super) const SAVEPOINT: &str = "SAVEPOINT pg_parameterize";
pub(super) const RELEASE: &str = "RELEASE pg_parameterize";
pub(super) const ROLLBACK_TO: &str = "ROLLBACK TO pg_parameterize";
