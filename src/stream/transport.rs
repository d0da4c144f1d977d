//! Moves bytes between the filter's buffers and the socket.
//!
//! Every `Context` here holds the waker that wakes both of the host's tasks.

use std::io;
use std::mem::MaybeUninit;
use std::pin::Pin;
use std::task::{Context, Poll, ready};

use tokio::io::{AsyncRead, AsyncWrite, ReadBuf};
use tokio::time::{Sleep, sleep};

use super::filter::Filter;

const READ_SIZE: usize = 16 << 10;
/// The most that one write takes, and how much may wait for the socket before writes wait too.
const WRITE_SIZE: usize = 64 << 10;
/// The most that is held in each direction while the relay is busy. It stands in for the kernel's
/// socket buffers, which a host relies on when it writes a pipeline before it reads.
const MOST_HELD: usize = 8 << 20;

enum Reading {
    Open,
    /// The host is told once it has read what came before.
    Failed(io::Error),
    Ended,
}

enum Writing {
    Open,
    /// The host has shut down. The socket follows once the relay has nothing more to send, or when
    /// the timer for [`Relay::wind_down`](crate::Relay::wind_down) runs out.
    Closing(Option<Pin<Box<Sleep>>>),
    Closed,
    Failed(io::Error),
}

pub(super) struct Transport<S> {
    pub socket: S,
    pub filter: Filter,
    /// Bytes have moved or a state has changed, so the host's other task may be able to go on.
    pub has_advanced: bool,
    reading: Reading,
    writing: Writing,
    needs_flush: bool,
}

impl<S> Transport<S> {
    pub fn new(socket: S, filter: Filter) -> Transport<S> {
        Transport {
            socket,
            filter,
            has_advanced: false,
            reading: Reading::Open,
            writing: Writing::Open,
            needs_flush: false,
        }
    }

    pub fn is_open(&self) -> bool {
        matches!((&self.reading, &self.writing), (Reading::Open, Writing::Open))
    }

    fn check_writing(&self) -> io::Result<()> {
        match &self.writing {
            Writing::Failed(error) => Err(copy_of(error)),
            _ => Ok(()),
        }
    }

    fn set_writing(&mut self, writing: Writing) {
        self.writing = writing;
        self.has_advanced = true;
    }

    /// Neither direction can be trusted after bytes that are not the protocol.
    fn break_off(&mut self, error: crate::Error) {
        let invalid = |error| io::Error::new(io::ErrorKind::InvalidData, error);
        self.reading = Reading::Failed(invalid(error.clone()));
        self.set_writing(Writing::Failed(invalid(error)));
    }
}

impl<S: AsyncRead + AsyncWrite + Unpin> Transport<S> {
    pub fn read(&mut self, cx: &mut Context<'_>, out: &mut ReadBuf<'_>) -> Poll<io::Result<()>> {
        loop {
            // Reading goes on while the socket takes no more, since the server may be waiting for
            // us. It also goes on after a failed write, for the sake of the server's last words.
            let _ = self.push(cx);
            let replies = &mut self.filter.to_host;
            if !replies.is_empty() || out.remaining() == 0 {
                let count = replies.len().min(out.remaining());
                out.put_slice(&replies.bytes()[..count]);
                replies.consume(count);
                self.has_advanced |= count > 0;
                self.filter.shrink_if_at_rest();
                return Poll::Ready(Ok(()));
            }
            match &self.reading {
                Reading::Open => ready!(self.pull(cx)),
                Reading::Failed(error) => return Poll::Ready(Err(copy_of(error))),
                Reading::Ended => return Poll::Ready(Ok(())),
            }
        }
    }

    pub fn write(&mut self, cx: &mut Context<'_>, bytes: &[u8]) -> Poll<io::Result<usize>> {
        loop {
            let _ = self.push(cx);
            self.check_writing()?;
            if !matches!(self.writing, Writing::Open) {
                return Poll::Ready(Err(io::ErrorKind::BrokenPipe.into()));
            }
            if !self.filter.awaits_server() {
                if self.filter.to_server.len() >= WRITE_SIZE {
                    return Poll::Pending;
                }
                break;
            }
            if self.filter.from_host.len() < MOST_HELD {
                break;
            }
            if self.filter.to_host.len() >= MOST_HELD {
                return Poll::Pending;
            }
            ready!(self.pull(cx));
        }
        let count = bytes.len().min(WRITE_SIZE);
        self.filter.from_host.tail().extend_from_slice(&bytes[..count]);
        let _ = self.push(cx);
        Poll::Ready(self.check_writing().map(|()| count))
    }

    /// It does not wait for a busy relay, whose query may be waiting for the host's next move.
    pub fn flush(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        ready!(self.push(cx));
        Poll::Ready(self.check_writing())
    }

    pub fn shutdown(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        if matches!(self.writing, Writing::Open) {
            self.set_writing(Writing::Closing(None));
        }
        loop {
            let is_pushed = self.push(cx).is_ready();
            if !matches!(self.writing, Writing::Closing(_)) {
                return Poll::Ready(self.check_writing());
            }
            if !self.filter.awaits_server() {
                return Poll::Pending;
            }
            // The server can get no further until the host reads, and those reads finish the job.
            if self.filter.to_host.len() >= MOST_HELD {
                return if is_pushed { Poll::Ready(Ok(())) } else { Poll::Pending };
            }
            ready!(self.pull(cx));
        }
    }

    /// Reads from the socket once.
    fn pull(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        let mut space = [MaybeUninit::uninit(); READ_SIZE];
        let mut buffer = ReadBuf::uninit(&mut space);
        match ready!(Pin::new(&mut self.socket).poll_read(cx, &mut buffer)) {
            Err(error) => self.reading = Reading::Failed(error),
            Ok(()) if buffer.filled().is_empty() => self.reading = Reading::Ended,
            Ok(()) => {
                if let Err(error) = self.filter.receive(buffer.filled()) {
                    self.break_off(error);
                }
            }
        }
        self.has_advanced = true;
        Poll::Ready(())
    }

    /// Sends all that can be sent without a reply. A failure is left in `writing`.
    fn push(&mut self, cx: &mut Context<'_>) -> Poll<()> {
        if matches!(self.writing, Writing::Closed | Writing::Failed(_)) {
            // A relay that goes on after the shutdown must not fill the buffer.
            self.filter.to_server.consume(self.filter.to_server.len());
            return Poll::Ready(());
        }
        if let Err(error) = self.filter.send() {
            self.break_off(error);
        } else if let Err(error) = ready!(self.write_out(cx)) {
            self.set_writing(Writing::Failed(error));
        }
        Poll::Ready(())
    }

    fn write_out(&mut self, cx: &mut Context<'_>) -> Poll<io::Result<()>> {
        if self.filter.awaits_server() && !matches!(self.reading, Reading::Open) {
            let message = "the server closed the connection";
            return Poll::Ready(Err(io::Error::new(io::ErrorKind::BrokenPipe, message)));
        }
        let outbox = &mut self.filter.to_server;
        while !outbox.is_empty() {
            match ready!(Pin::new(&mut self.socket).poll_write(cx, outbox.bytes()))? {
                0 => return Poll::Ready(Err(io::ErrorKind::WriteZero.into())),
                count => outbox.consume(count),
            }
            self.needs_flush = true;
            self.has_advanced = true;
        }
        // The host cannot know when the relay has written something of its own to flush.
        if self.needs_flush {
            ready!(Pin::new(&mut self.socket).poll_flush(cx))?;
            self.needs_flush = false;
            self.has_advanced = true;
        }
        if self.is_time_to_close(cx) {
            ready!(Pin::new(&mut self.socket).poll_shutdown(cx))?;
            self.set_writing(Writing::Closed);
        }
        Poll::Ready(Ok(()))
    }

    fn is_time_to_close(&mut self, cx: &mut Context<'_>) -> bool {
        let Writing::Closing(timer) = &mut self.writing else { return false };
        if self.filter.has_more_to_say() {
            return false;
        }
        match self.filter.relay.wind_down() {
            None => false,
            Some(delay) if delay.is_zero() => true,
            Some(delay) => {
                timer.get_or_insert_with(|| Box::pin(sleep(delay))).as_mut().poll(cx).is_ready()
            }
        }
    }
}

/// A failure is reported to every later call, and `io::Error` cannot be cloned.
fn copy_of(error: &io::Error) -> io::Error {
    match error.raw_os_error() {
        Some(code) => io::Error::from_raw_os_error(code),
        None => io::Error::new(error.kind(), error.to_string()),
    }
}
