//! Which statements are worth preparing, and which are safe to. All of it belongs to the group, so
//! it is paid for once and outlives any connection. Nothing here reads or writes a message.

mod config;
pub(super) mod estimate;
mod group;
mod lifespan;
mod pace;
mod pins;
mod plan;
mod standing;
mod statement;
mod stats;

pub use config::RelayConfig;
pub use group::RelayGroup;
pub(super) use group::Version;
pub(super) use lifespan::Lifespan;
pub(super) use pace::{Pace, Trial};
pub(super) use pins::Pins;
pub(super) use plan::{Plan, SecondLook};
pub(super) use standing::{Approval, Standing, Verdict};
pub(super) use statement::{PAYBACK_RUNS, Statement, Text};
pub use statement::{StatementReport, StatementState};
pub use stats::RelayStats;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Nothing that is shared can be left half changed, so a panic elsewhere is no reason to stop.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
