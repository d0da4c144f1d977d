//! Copies bytes between a client that has logged in and the `RelayStream` to its server.
//!
//! tokio's `copy_bidirectional` would keep two buffers for each idle connection, and could not stop
//! between transactions.

use std::cell::RefCell;
use std::future::poll_fn;
use std::io;
use std::pin::{Pin, pin};
use std::task::{Context, Poll, ready};

use pg_parameterize::{Relay, RelayStream};
use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::sync::watch;
use tokio::task::coop::unconstrained;

use super::wire::sqlstate::{ADMIN_SHUTDOWN, PROTOCOL_VIOLATION};
use super::wire::{Socket, TERMINATE, close, fatal};

/// The size of a read, and how much a client may send ahead of a busy relay.
const CHUNK: usize = 64 << 10;

thread_local! {
    /// What is read is written at once, so idle connections need no buffers of their own.
    static BUFFER: RefCell<Vec<u8>> = RefCell::new(vec![0; CHUNK]);
}

pub struct Traffic {
    client: Socket,
    server: RelayStream<Socket>,
    requests: Flow,
    replies: Flow,
    client_state: ClientState,
    /// The bytes of requests since the relay was last free. The stream would hold megabytes of
    /// them, which is too much for each of thousands of clients.
    sent_ahead: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum ClientState {
    Sending,
    /// It will send no more, and the server has yet to be told.
    Leaving,
    Gone,
}

enum Ending {
    ServerClosed,
    ProxyStopping,
}

impl Traffic {
    /// `requests` and `replies` are bytes that were read during the login and not passed on.
    pub fn new(
        client: Socket,
        server: RelayStream<Socket>,
        requests: Vec<u8>,
        replies: Vec<u8>,
    ) -> Traffic {
        let (requests, replies) = (Flow::holding(requests), Flow::holding(replies));
        let client_state = ClientState::Sending;
        Traffic { client, server, requests, replies, client_state, sent_ahead: 0 }
    }

    /// Runs until the server has closed, or until the connection is idle after `stop` has changed.
    pub async fn run(&mut self, stop: &mut watch::Receiver<()>) -> io::Result<()> {
        // Waiting for a change takes a lock that all threads share. So the wait is polled once, to
        // have it wake this task, and each later poll only reads the channel's version.
        let version = stop.clone();
        let mut change = pin!(unconstrained(stop.changed()));
        let _ = poll_fn(|cx| Poll::Ready(change.as_mut().poll(cx))).await;
        let outcome = poll_fn(|cx| self.poll(cx, version.has_changed().unwrap_or(true))).await;

        let last_words = match &outcome {
            Ok(Ending::ProxyStopping) => {
                close(&mut self.server, TERMINATE).await;
                fatal(ADMIN_SHUTDOWN, "terminating connection because the proxy is shutting down")
            }
            Err(error) if error.kind() == io::ErrorKind::InvalidData => {
                fatal(PROTOCOL_VIOLATION, &error.to_string())
            }
            Ok(Ending::ServerClosed) | Err(_) => Vec::new(),
        };
        close(&mut self.client, &last_words).await;
        outcome.map(drop)
    }

    /// The two directions take turns, so that a long reply does not hold up the client's messages.
    fn poll(&mut self, cx: &mut Context<'_>, is_stopping: bool) -> Poll<io::Result<Ending>> {
        loop {
            let replied = self.replies.advance(cx, &mut self.server, &mut self.client)?;
            if replied == Poll::Ready(0) {
                return Poll::Ready(Ok(Ending::ServerClosed));
            }
            if is_stopping && self.server.is_idle() && self.replies.is_empty() {
                return Poll::Ready(Ok(Ending::ProxyStopping));
            }
            if self.advance_requests(cx).is_pending() && replied.is_pending() {
                return Poll::Pending;
            }
        }
    }

    /// A failure here ends only this direction, since the server's last words are still to come.
    fn advance_requests(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        if !self.server.relay().is_some_and(Relay::is_busy) {
            self.sent_ahead = 0;
        }
        match self.client_state {
            ClientState::Sending if self.sent_ahead < CHUNK => {
                match ready!(self.requests.advance(cx, &mut self.client, &mut self.server)) {
                    Ok(0) | Err(_) => self.client_state = ClientState::Leaving,
                    Ok(count) => self.sent_ahead += count,
                }
            }
            // A shutdown reads replies ahead, so it waits for a client that is not keeping up.
            ClientState::Leaving if self.replies.is_empty() => {
                let _ = ready!(Pin::new(&mut self.server).poll_shutdown(cx));
                self.client_state = ClientState::Gone;
            }
            // The next progress of the replies leads here again.
            _ => return Poll::Pending,
        }
        Poll::Ready(())
    }
}

/// One direction of the copy.
struct Flow {
    /// What has been read, and the other side has not taken. It has no memory while it is empty.
    unsent: Vec<u8>,
    /// TLS may be holding bytes that it has taken.
    needs_flush: bool,
}

impl Flow {
    fn holding(mut unsent: Vec<u8>) -> Flow {
        unsent.shrink_to_fit();
        Flow { unsent, needs_flush: false }
    }

    fn is_empty(&self) -> bool {
        self.unsent.is_empty() && !self.needs_flush
    }

    /// Finishes writing the last read, and makes one more. Returns its size, which is 0 at the end.
    fn advance(
        &mut self,
        cx: &mut Context<'_>,
        from: &mut (impl AsyncRead + Unpin),
        to: &mut (impl AsyncWrite + Unpin),
    ) -> Poll<io::Result<usize>> {
        while !self.unsent.is_empty() {
            match ready!(Pin::new(&mut *to).poll_write(cx, &self.unsent))? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                written => self.unsent = self.unsent[written..].to_vec(),
            }
            self.needs_flush = true;
        }
        if self.needs_flush {
            ready!(Pin::new(&mut *to).poll_flush(cx))?;
            self.needs_flush = false;
        }
        BUFFER.with_borrow_mut(|space| {
            let mut buffer = ReadBuf::new(space);
            ready!(Pin::new(from).poll_read(cx, &mut buffer))?;
            let mut rest = buffer.filled();
            if !rest.is_empty()
                && let Poll::Ready(written) = Pin::new(to).poll_write(cx, rest)?
            {
                rest = &rest[written..];
                self.needs_flush = true;
            }
            self.unsent = rest.to_vec();
            Poll::Ready(Ok(buffer.filled().len()))
        })
    }
}
