//! Which statements are worth preparing, and which are safe to. All of it belongs to the group, so
//! it is paid for once and outlives any connection. Nothing here reads or writes a message.

mod approval;
mod config;
mod dossier;
mod doubts;
mod group;
pub(super) mod ledger;
mod measure;
mod pace;
mod pins;
mod statement;
mod stats;

pub(super) use approval::{Approval, Preflight};
pub use config::RelayConfig;
pub(super) use dossier::{Claim, Dossier, Refusal, Standing};
pub(super) use doubts::{Doubt, Doubts, Profile, Sample};
pub use group::RelayGroup;
pub(super) use group::{Scope, Version};
pub(super) use pace::{Pace, Timing};
pub(super) use pins::Pins;
pub(super) use statement::{Statement, Text};
pub use statement::{StatementReport, StatementState};
pub use stats::RelayStats;

use std::sync::{Mutex, MutexGuard, PoisonError};

/// Nothing that is shared can be left half changed, so a panic elsewhere is no reason to stop.
fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}
