//! Moves bytes both ways through the relay, reading from a side only while the other keeps up.

use std::cell::RefCell;
use std::future::poll_fn;
use std::io;
use std::pin::Pin;
use std::task::{Context, Poll};
use std::time::{Duration, Instant};

use pg_parameterize::{Error, Relay, RelayConfig, RelayGroup, Scratch};
use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt, ReadBuf};
use tokio::net::TcpStream;
use tokio::sync::watch;
use tokio::time::{Sleep, sleep, timeout};

use super::startup::Upstream;
use super::{Shared, fatal};

/// The size of a read, and how much may wait to be written before reading stops.
const CHUNK: usize = 64 << 10;
/// An empty buffer that is larger than this is freed.
const KEPT: usize = 8 << 10;

thread_local! {
    /// Reads are dealt with at once, so idle connections need no buffers for them.
    static READ_BUFFER: RefCell<Vec<u8>> = RefCell::new(vec![0; CHUNK]);
}

struct Peer {
    socket: TcpStream,
    outbox: Vec<u8>,
    /// It will send no more.
    is_done: bool,
}

impl Peer {
    /// Returns whether anything was written.
    fn write(&mut self, cx: &mut Context<'_>) -> io::Result<bool> {
        if self.outbox.is_empty() {
            return Ok(false);
        }
        let Poll::Ready(written) = Pin::new(&mut self.socket).poll_write(cx, &self.outbox)? else {
            return Ok(false);
        };
        self.outbox.drain(..written);
        Ok(true)
    }

    fn read<'b>(&mut self, cx: &mut Context<'_>, buffer: &'b mut [u8]) -> Option<&'b [u8]> {
        let mut filled = ReadBuf::new(buffer);
        if self.is_done || Pin::new(&mut self.socket).poll_read(cx, &mut filled).is_pending() {
            return None;
        }
        // A failed read ends the stream too, and what came before it is still passed on.
        let length = filled.filled().len();
        self.is_done = length == 0;
        Some(&buffer[..length])
    }
}

struct Pump<'a> {
    client: Peer,
    server: Peer,
    /// What the client has sent and the relay has not yet taken.
    inbox: Vec<u8>,
    relay: Relay,
    scratch: Scratch,
    shared: &'a Shared,
    has_closed_server: bool,
    /// Runs while a prepared run is under way for a client that has left.
    grace: Option<Pin<Box<Sleep>>>,
}

pub async fn run(
    client: TcpStream,
    server: Upstream,
    shared: &Shared,
    stop: &mut watch::Receiver<()>,
) -> io::Result<()> {
    let relay = match server.is_replication {
        true => Relay::new(&RelayGroup::new(RelayConfig::default().capacity(0))),
        false => Relay::new(&shared.group),
    };
    let [client, server] =
        [client, server.socket].map(|socket| Peer { socket, outbox: Vec::new(), is_done: false });
    let scratch = Scratch::default();
    let mut pump = Pump {
        client,
        server,
        inbox: Vec::new(),
        relay,
        scratch,
        shared,
        has_closed_server: false,
        grace: None,
    };
    let outcome = tokio::select! {
        biased;
        outcome = poll_fn(|cx| pump.poll(cx, false)) => outcome,
        _ = stop.changed() => poll_fn(|cx| pump.poll(cx, true)).await,
    };
    let farewell = match &outcome {
        Ok(()) if !pump.server.is_done => {
            let _ = pump.server.socket.try_write(b"X\0\0\0\x04");
            fatal("57P01", "terminating connection because the proxy is shutting down")
        }
        Err(error) if error.kind() == io::ErrorKind::InvalidData => {
            fatal("08P01", &error.to_string())
        }
        _ => return outcome,
    };
    pump.client.outbox.extend(farewell);
    let _ =
        timeout(Duration::from_secs(1), pump.client.socket.write_all(&pump.client.outbox)).await;
    outcome
}

fn invalid(error: Error) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, error)
}

impl Pump<'_> {
    /// Ends when the server has closed and the client has all that it sent, or when idle if
    /// `is_stopping`.
    fn poll(&mut self, cx: &mut Context<'_>, is_stopping: bool) -> Poll<io::Result<()>> {
        loop {
            if (self.server.is_done || is_stopping && self.relay.is_idle())
                && self.client.outbox.is_empty()
            {
                return Poll::Ready(Ok(()));
            }
            if !READ_BUFFER.with_borrow_mut(|buffer| self.step(cx, buffer))? {
                break;
            }
        }
        if self.relay.is_ready() {
            for buffer in [&mut self.inbox, &mut self.client.outbox, &mut self.server.outbox] {
                if buffer.is_empty() && buffer.capacity() > KEPT {
                    *buffer = Vec::new();
                }
            }
        }
        Poll::Pending
    }

    /// Returns whether anything moved.
    fn step(&mut self, cx: &mut Context<'_>, buffer: &mut [u8]) -> io::Result<bool> {
        let Pump { client, server, inbox, relay, .. } = self;
        let mut moved = false;
        if client.outbox.len() < CHUNK
            && let Some(bytes) = server.read(cx, buffer)
        {
            relay
                .receive_at(bytes, Instant::now(), &mut server.outbox, |reply| {
                    client.outbox.extend_from_slice(reply)
                })
                .map_err(invalid)?;
            moved = true;
        }
        moved |= client.write(cx)?;

        if inbox.len() < CHUNK
            && let Some(bytes) = client.read(cx, buffer)
        {
            inbox.extend_from_slice(bytes);
            moved = true;
        }
        if !inbox.is_empty() && server.outbox.len() < CHUNK {
            let taken = relay.send(
                inbox,
                &self.shared.rewriter,
                &mut self.scratch,
                Instant::now(),
                &mut server.outbox,
            );
            moved |= inbox.drain(..taken.map_err(invalid)?).len() > 0;
        }
        // If the server has gone, its last words are still to be read and passed on.
        moved |= server.write(cx).unwrap_or_else(|_| {
            server.outbox.clear();
            true
        });

        // The server learns that the client has left once it has everything that the client sent.
        if client.is_done
            && !self.has_closed_server
            && inbox.is_empty()
            && server.outbox.is_empty()
            && relay.shutdown_delay().is_some_and(|delay| {
                delay.is_zero()
                    || self
                        .grace
                        .get_or_insert_with(|| Box::pin(sleep(delay)))
                        .as_mut()
                        .poll(cx)
                        .is_ready()
            })
        {
            self.has_closed_server = true;
            let _ = Pin::new(&mut server.socket).poll_shutdown(cx);
        }
        Ok(moved)
    }
}
