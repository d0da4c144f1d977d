//! A tokio socket with a relay inside.
//!
//! `filter` decides what becomes of the bytes, `transport` moves them, and `wakers` lets the two
//! halves of the stream be on different tasks. `connector` gives the stream to tokio-postgres.

mod buffer;
#[cfg(feature = "tokio-postgres")]
mod connector;
mod filter;
mod transport;
mod wakers;

use std::io::Write;
use std::pin::Pin;
use std::sync::{Arc, Once};
use std::task::{Context, Poll, Waker};
use std::{fmt, io, mem};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};

#[cfg(feature = "tokio-postgres")]
pub use self::connector::RelayConnector;
use self::filter::{Filter, Stage};
use self::transport::Transport;
use self::wakers::{Side, Wakers};
use crate::{Relay, RelayGroup, Rewriter, TransactionStatus};

/// A connection to a server, on which all that is written and read goes through a [`Relay`]. Use it
/// in place of the socket that it wraps. For tokio-postgres, `RelayConnector` does that and keeps
/// the driver's own TLS and cancelling.
///
/// ```no_run
/// use pg_parameterize::{RelayGroup, RelayStream, Rewriter};
/// use tokio::net::TcpStream;
/// use tokio_postgres::{Config, NoTls};
///
/// # async fn connect() -> Result<(), Box<dyn std::error::Error>> {
/// let (group, rewriter) = (RelayGroup::default(), Rewriter::default());
/// let socket = TcpStream::connect("localhost:5432").await?;
/// socket.set_nodelay(true)?;
/// let stream = RelayStream::new(socket, &group, &rewriter);
/// let (client, connection) = Config::new().user("postgres").connect_raw(stream, NoTls).await?;
/// # Ok(())
/// # }
/// ```
///
/// It has no task of its own, so a query is sure to have been sent only once its reply has been
/// read, or the stream has been shut down. Its halves may be on different tasks, by
/// `tokio::io::split`. It is cancel-safe: a call that returns `Pending` has taken and given
/// nothing.
///
/// While the relay [is busy](Relay::is_busy), up to 8 MiB of further writes are held, and as much
/// of the reply. A flush does not wait for those writes. A shutdown does, unless that much of the
/// reply is unread, and then later reads complete it. A shutdown needs the runtime's timer.
///
/// Bytes that are not the protocol give an error of kind [`io::ErrorKind::InvalidData`].
pub struct RelayStream<S> {
    transport: Transport<S>,
    wakers: Arc<Wakers>,
    /// Wakes every task in `wakers`.
    socket_waker: Waker,
}

impl<S> RelayStream<S> {
    /// Wraps a connection whose start-up packet has yet to be written.
    ///
    /// For TLS, wrap the encrypted stream. If TLS is negotiated through this one instead, it cannot
    /// read the queries. It then passes everything on unchanged, and says so on standard error,
    /// once in the life of the process. A cancel request or a replication connection also passes
    /// unchanged.
    pub fn new(socket: S, group: &RelayGroup, rewriter: &Rewriter) -> RelayStream<S> {
        RelayStream::of(socket, Filter::new(Stage::Opening, Relay::new(group), rewriter))
    }

    /// Wraps a connection that is past its start-up packet. If you have logged in, make the relay
    /// with [`Relay::after_startup`].
    pub fn with_relay(socket: S, relay: Relay, rewriter: &Rewriter) -> RelayStream<S> {
        RelayStream::of(socket, Filter::new(Stage::Relaying, relay, rewriter))
    }

    fn of(socket: S, filter: Filter) -> RelayStream<S> {
        let wakers = Arc::new(Wakers::default());
        let socket_waker = Waker::from(wakers.clone());
        RelayStream { transport: Transport::new(socket, filter), wakers, socket_waker }
    }

    /// The socket. Reading or writing it directly would confuse the relay.
    pub fn get_ref(&self) -> &S {
        &self.transport.socket
    }

    /// The relay, which may be ahead of what has been read. `None` before the start-up packet, and
    /// on a connection that is passed on unchanged.
    pub fn relay(&self) -> Option<&Relay> {
        let filter = &self.transport.filter;
        (filter.stage == Stage::Relaying).then_some(&filter.relay)
    }

    /// Whether everything that was written has been answered, and the answers have been read. It is
    /// false if the connection has ended, or has no [relay](RelayStream::relay).
    pub fn is_ready(&self) -> bool {
        self.transport.is_open()
            && self.transport.filter.is_empty()
            && self.relay().is_some_and(Relay::is_ready)
    }

    /// Whether it is ready and outside any transaction, so that a pooler can give it to another
    /// client.
    pub fn is_idle(&self) -> bool {
        self.is_ready()
            && self.transport.filter.relay.transaction_status() == TransactionStatus::Idle
    }

    /// Makes one call of the transport on behalf of the task on one side.
    fn poll<T>(
        &mut self,
        side: Side,
        cx: &Context<'_>,
        call: impl FnOnce(&mut Transport<S>, &mut Context<'_>) -> Poll<T>,
    ) -> Poll<T> {
        // This comes first, since the socket may become ready before the call has returned.
        self.wakers.replace(side, Some(cx.waker().clone()));
        let outcome = call(&mut self.transport, &mut Context::from_waker(&self.socket_waker));
        if outcome.is_ready() {
            self.wakers.replace(side, None);
        }
        if mem::take(&mut self.transport.has_advanced) {
            self.wakers.wake_other(side);
        }
        outcome
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> AsyncRead for RelayStream<S> {
    fn poll_read(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        buffer: &mut ReadBuf<'_>,
    ) -> Poll<io::Result<()>> {
        self.get_mut().poll(Side::Reader, cx, |transport, cx| transport.read(cx, buffer))
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> AsyncWrite for RelayStream<S> {
    fn poll_write(
        self: Pin<&mut Self>,
        cx: &mut Context<'_>,
        bytes: &[u8],
    ) -> Poll<io::Result<usize>> {
        self.get_mut().poll(Side::Writer, cx, |transport, cx| transport.write(cx, bytes))
    }

    fn poll_flush(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.get_mut().poll(Side::Writer, cx, Transport::flush)
    }

    fn poll_shutdown(self: Pin<&mut Self>, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        self.get_mut().poll(Side::Writer, cx, Transport::shutdown)
    }
}

/// Leaves out the socket and the buffers, which may hold values.
impl<S> fmt::Debug for RelayStream<S> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("RelayStream").field("relay", &self.relay()).finish_non_exhaustive()
    }
}

/// Tells the programmer of a set-up that works, but in which nothing can be prepared. An error would
/// stop a working program, and a log may have no reader.
fn warn_once(once: &Once, warning: &str) {
    once.call_once(|| {
        // Unlike `eprintln!`, this cannot panic.
        let _ = writeln!(io::stderr(), "pg_parameterize: {warning}");
    });
}
