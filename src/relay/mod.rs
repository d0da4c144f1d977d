//! The sans-IO relay, which runs simple queries as prepared statements.
//!
//! `connection` is the public type. `exchange` is one rewritten query on its way through the
//! server, and `backlog` follows all the other traffic. `statements` is the LRU; `effects` and
//! `freshness` decide when it is out of date.

mod backlog;
mod connection;
mod effects;
mod exchange;
mod frames;
mod freshness;
mod group;
mod messages;
mod statements;

pub use connection::Relay;
pub use group::{RelayConfig, RelayGroup, RelayStats};
