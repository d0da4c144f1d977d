//! The relay for one connection.
//!
//! Its output waits here until JavaScript copies it into a buffer of its own. Those come from
//! Node's pool, which is much cheaper than making a buffer on this side for each message.

use std::time::Instant;

use napi::bindgen_prelude::BufferSlice;
use napi::{Error, Result};
use napi_derive::napi;
use pg_parameterize::Scratch;

use crate::group::{GROUP, milliseconds, rewriter};

/// An empty buffer keeps at most this much room.
const KEPT: usize = 128 << 10;

/// See [`pg_parameterize::Relay`].
#[napi]
pub struct Relay {
    /// `None` once it is closed.
    connection: Option<Connection>,
}

struct Connection {
    relay: pg_parameterize::Relay,
    scratch: Scratch,
    to_server: Vec<u8>,
    to_client: Vec<u8>,
}

#[napi]
impl Relay {
    /// A relay for a connection whose start-up packet has just been sent.
    #[napi(constructor, catch_unwind)]
    #[allow(clippy::new_without_default)]
    pub fn new() -> Relay {
        let connection = Connection {
            relay: pg_parameterize::Relay::new(&GROUP),
            scratch: Scratch::default(),
            to_server: Vec::new(),
            to_client: Vec::new(),
        };
        Relay { connection: Some(connection) }
    }

    /// Takes bytes from the client, and returns how many it took.
    #[napi(catch_unwind)]
    pub fn send(&mut self, bytes: &[u8]) -> Result<f64> {
        let Connection { relay, scratch, to_server, .. } = self.open()?;
        let taken = relay.send(bytes, rewriter(), scratch, Instant::now(), to_server);
        Ok(taken.map_err(protocol_error)? as f64)
    }

    /// Takes bytes from the server, and returns how many wait for the client.
    #[napi(catch_unwind)]
    pub fn receive(&mut self, bytes: &[u8]) -> Result<f64> {
        let Connection { relay, to_server, to_client, .. } = self.open()?;
        let keep = |reply: &[u8]| to_client.extend_from_slice(reply);
        relay.receive_at(bytes, Instant::now(), to_server, keep).map_err(protocol_error)?;
        Ok(to_client.len() as f64)
    }

    /// How many bytes wait for the server.
    #[napi]
    pub fn server_length(&self) -> f64 {
        self.connection.as_ref().map_or(0.0, |connection| connection.to_server.len() as f64)
    }

    /// Moves all that waits for the server into a buffer of that length.
    #[napi(catch_unwind)]
    pub fn take_for_server(&mut self, mut buffer: BufferSlice) -> Result<()> {
        take(&mut self.open()?.to_server, &mut buffer)
    }

    /// Moves all that waits for the client into a buffer of that length.
    #[napi(catch_unwind)]
    pub fn take_for_client(&mut self, mut buffer: BufferSlice) -> Result<()> {
        take(&mut self.open()?.to_client, &mut buffer)
    }

    /// See [`pg_parameterize::Relay::wind_down`]. The time is in milliseconds.
    #[napi(catch_unwind)]
    pub fn wind_down(&mut self) -> Result<Option<f64>> {
        Ok(self.open()?.relay.wind_down().map(milliseconds))
    }

    /// Frees the relay now. The garbage collector does not know its size, and may take long.
    #[napi(catch_unwind)]
    pub fn close(&mut self) {
        self.connection = None;
    }

    fn open(&mut self) -> Result<&mut Connection> {
        self.connection.as_mut().ok_or_else(|| Error::from_reason("the connection is closed"))
    }
}

fn take(waiting: &mut Vec<u8>, buffer: &mut [u8]) -> Result<()> {
    if buffer.len() != waiting.len() {
        return Err(Error::from_reason("the buffer has the wrong length"));
    }
    buffer.copy_from_slice(waiting);
    waiting.clear();
    waiting.shrink_to(KEPT);
    Ok(())
}

fn protocol_error(error: pg_parameterize::Error) -> Error {
    Error::from_reason(format!("pg-parameterize: {error}"))
}
