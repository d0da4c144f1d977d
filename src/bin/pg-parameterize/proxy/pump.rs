//! Moves bytes both ways through the relay, reading from a side only while the other keeps up.

use std::cell::RefCell;
use std::future::poll_fn;
use std::io;
use std::pin::{Pin, pin};
use std::task::{Context, Poll};
use std::time::Instant;

use pg_parameterize::{Error, Relay, Rewriter, Scratch};
use tokio::io::ReadBuf;
use tokio::sync::watch;
use tokio::task::coop::unconstrained;
use tokio::time::{Sleep, sleep};

use super::login::Accepted;
use super::wire::sqlstate::{ADMIN_SHUTDOWN, PROTOCOL_VIOLATION};
use super::wire::{Socket, TERMINATE, close, fatal};

/// The size of a read, and how much may wait to be written before reading stops.
const CHUNK: usize = 64 << 10;
/// An empty buffer that is larger than this is freed.
const KEPT: usize = 8 << 10;

thread_local! {
    /// Reads are dealt with at once, so idle connections need no buffers for them.
    static READ_BUFFER: RefCell<Vec<u8>> = RefCell::new(vec![0; CHUNK]);
}

struct Peer {
    socket: Socket,
    outbox: Vec<u8>,
    /// TLS may be holding bytes that it has taken from `outbox`.
    needs_flush: bool,
    input: Input,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Input {
    /// It may have something to read.
    Unknown,
    /// It has had nothing during this poll of the task, and will wake the task when it has.
    Drained,
    /// It will send no more.
    Ended,
}

impl Peer {
    fn new(socket: Socket) -> Peer {
        Peer { socket, outbox: Vec::new(), needs_flush: false, input: Input::Unknown }
    }

    fn has_sent_all(&self) -> bool {
        self.outbox.is_empty() && !self.needs_flush
    }

    /// Returns whether anything was written.
    fn write(&mut self, cx: &mut Context<'_>) -> io::Result<bool> {
        let mut moved = false;
        if !self.outbox.is_empty()
            && let Poll::Ready(written) =
                Pin::new(&mut *self.socket).poll_write(cx, &self.outbox)?
        {
            if written == 0 {
                return Err(io::ErrorKind::WriteZero.into());
            }
            self.outbox.drain(..written);
            self.needs_flush = true;
            moved = true;
        }
        if self.needs_flush && Pin::new(&mut *self.socket).poll_flush(cx)?.is_ready() {
            self.needs_flush = false;
            moved = true;
        }
        Ok(moved)
    }

    fn read<'b>(&mut self, cx: &mut Context<'_>, buffer: &'b mut [u8]) -> Option<&'b [u8]> {
        if self.input != Input::Unknown {
            return None;
        }
        let mut filled = ReadBuf::new(buffer);
        if Pin::new(&mut *self.socket).poll_read(cx, &mut filled).is_pending() {
            self.input = Input::Drained;
            return None;
        }
        // A failed read ends the stream too, and what came before it is still passed on.
        let length = filled.filled().len();
        if length == 0 {
            self.input = Input::Ended;
        }
        Some(&buffer[..length])
    }
}

pub struct Pump<'a> {
    client: Peer,
    server: Peer,
    /// What the client has sent and the relay has not yet taken.
    inbox: Vec<u8>,
    relay: Relay,
    rewriter: &'a Rewriter,
    scratch: Scratch,
    has_closed_server: bool,
    /// Runs while a prepared run is under way for a client that has left.
    grace: Option<Pin<Box<Sleep>>>,
}

fn invalid(error: Error) -> io::Error {
    io::Error::new(io::ErrorKind::InvalidData, error)
}

impl<'a> Pump<'a> {
    pub fn new(
        client: Socket,
        server: Socket,
        relay: Relay,
        rewriter: &'a Rewriter,
        login: Accepted,
    ) -> io::Result<Pump<'a>> {
        let mut pump = Pump {
            client: Peer::new(client),
            server: Peer::new(server),
            inbox: login.from_client,
            relay,
            rewriter,
            scratch: Scratch::default(),
            has_closed_server: false,
            grace: None,
        };
        pump.receive(&login.from_server)?;
        Ok(pump)
    }

    /// Runs until either side has gone, or until the connection is idle after `stop` has changed.
    pub async fn run(&mut self, stop: &mut watch::Receiver<()>) -> io::Result<()> {
        // Waiting for a change takes a lock that all threads share. So the wait is polled once, to
        // have it wake this task, and each later poll only reads the channel's version.
        let version = stop.clone();
        let mut change = pin!(unconstrained(stop.changed()));
        let _ = poll_fn(|cx| Poll::Ready(change.as_mut().poll(cx))).await;
        let outcome = poll_fn(|cx| self.poll(cx, version.has_changed().unwrap_or(true))).await;

        match &outcome {
            Ok(()) if self.server.input != Input::Ended => {
                close(&mut self.server.socket, TERMINATE).await;
                let text = "terminating connection because the proxy is shutting down";
                self.client.outbox.extend(fatal(ADMIN_SHUTDOWN, text));
            }
            Ok(()) => {}
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                self.client.outbox.extend(fatal(PROTOCOL_VIOLATION, &error.to_string()));
            }
            Err(_) => return outcome,
        }
        close(&mut self.client.socket, &self.client.outbox).await;
        outcome
    }

    /// Ends when the server has closed and the client has all that it sent, or when idle if
    /// `is_stopping`.
    fn poll(&mut self, cx: &mut Context<'_>, is_stopping: bool) -> Poll<io::Result<()>> {
        for peer in [&mut self.client, &mut self.server] {
            if peer.input == Input::Drained {
                peer.input = Input::Unknown;
            }
        }
        loop {
            let is_over = self.server.input == Input::Ended || is_stopping && self.relay.is_idle();
            if is_over && self.client.has_sent_all() {
                return Poll::Ready(Ok(()));
            }
            if !READ_BUFFER.with_borrow_mut(|buffer| self.step(cx, buffer))? {
                break;
            }
        }
        for buffer in [&mut self.inbox, &mut self.client.outbox, &mut self.server.outbox] {
            if buffer.capacity() > KEPT && buffer.is_empty() && self.relay.is_ready() {
                *buffer = Vec::new();
            }
        }
        Poll::Pending
    }

    /// Returns whether anything moved.
    fn step(&mut self, cx: &mut Context<'_>, buffer: &mut [u8]) -> io::Result<bool> {
        let mut moved = false;
        if self.client.outbox.len() < CHUNK
            && let Some(bytes) = self.server.read(cx, buffer)
        {
            self.receive(bytes)?;
            moved = true;
        }
        moved |= self.client.write(cx)?;

        if self.inbox.len() < CHUNK
            && let Some(bytes) = self.client.read(cx, buffer)
        {
            self.inbox.extend_from_slice(bytes);
            moved = true;
        }
        if !self.inbox.is_empty() && self.server.outbox.len() < CHUNK {
            moved |= self.send()?;
        }
        match self.server.write(cx) {
            Ok(has_written) => moved |= has_written,
            // If the server has gone, its last words are still to be read and passed on.
            Err(_) => {
                self.server.outbox.clear();
                self.server.needs_flush = false;
                moved = true;
            }
        }
        if self.client.input == Input::Ended && !self.has_closed_server {
            self.close_server_when_due(cx);
        }
        Ok(moved)
    }

    fn receive(&mut self, bytes: &[u8]) -> io::Result<()> {
        let to_client = |reply: &[u8]| self.client.outbox.extend_from_slice(reply);
        let to_server = &mut self.server.outbox;
        self.relay.receive_at(bytes, Instant::now(), to_server, to_client).map_err(invalid)
    }

    /// Returns whether the relay took anything.
    fn send(&mut self) -> io::Result<bool> {
        let Pump { inbox, relay, rewriter, scratch, server, .. } = self;
        let taken = relay.send(inbox, rewriter, scratch, Instant::now(), &mut server.outbox);
        Ok(inbox.drain(..taken.map_err(invalid)?).len() > 0)
    }

    /// The server learns that the client has left once it has everything that the client sent.
    fn close_server_when_due(&mut self, cx: &mut Context<'_>) {
        let has_more_to_say = !self.inbox.is_empty() && self.inbox != TERMINATE;
        if has_more_to_say || !self.server.has_sent_all() {
            return;
        }
        let Some(delay) = self.relay.wind_down() else { return };
        if !delay.is_zero() {
            let timer = self.grace.get_or_insert_with(|| Box::pin(sleep(delay)));
            if timer.as_mut().poll(cx).is_pending() {
                return;
            }
        }
        self.has_closed_server = Pin::new(&mut *self.server.socket).poll_shutdown(cx).is_ready();
    }
}
