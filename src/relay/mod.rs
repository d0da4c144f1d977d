//! The sans-IO relay, which runs a client's queries as prepared statements.
//!
//! | Module | Knows | Lives as long as |
//! |---|---|---|
//! | `protocol` | Frames, message types and the queue of expected replies, but no policy | |
//! | `catalog` | What a prepared statement assumes, and the SQL that checks it on each run | |
//! | `plan` | Whether a generic plan is the one that the server would have made | |
//! | `policy` | Which statements are worth preparing and safe to, but no bytes | The group |
//! | `connection` | What one backend has, and the phase that its exchange is in | The connection |
//!
//! To follow one query, start at `connection/outbound.rs`. `docs/architecture.md` has a glossary
//! and a diagram of the phases.

mod catalog;
mod connection;
mod plan;
mod policy;
mod protocol;

pub use connection::{Relay, RelayQuery};
pub use policy::{RelayConfig, RelayGroup, RelayStats, StatementReport, StatementState};
pub use protocol::TransactionStatus;
