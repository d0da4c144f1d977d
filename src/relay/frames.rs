//! Cuts a byte stream into messages, however it is chunked. Only messages that must be read are
//! buffered, and only as their bytes arrive.

use std::borrow::Cow;
use std::mem;

use crate::{Error, ErrorKind};

pub(super) const HEADER: usize = 5;

pub(super) enum Frame<'a> {
    /// A complete message, header included.
    Whole(Cow<'a, [u8]>),
    /// The start of a message that is streamed. For rows and COPY data, it may be many messages.
    Start(Cow<'a, [u8]>),
    /// More of that message.
    More(&'a [u8]),
}

pub(super) struct Framer {
    /// The type of message that comes in long runs and needs no attention: a row, or the client's
    /// COPY data.
    bulk: u8,
    /// An incomplete header, or the start of a message that is wanted whole.
    partial: Vec<u8>,
    /// The bytes still to come of the current message, once its header is known.
    missing: usize,
}

pub(super) fn protocol_error(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Protocol, message)
}

/// The type and whole size of the message that `bytes` starts with.
fn header(bytes: &[u8]) -> Option<(u8, usize)> {
    let &[kind, a, b, c, d] = bytes.first_chunk()?;
    Some((kind, u32::from_be_bytes([a, b, c, d]) as usize + 1))
}

fn take<'a>(input: &mut &'a [u8], most: usize) -> &'a [u8] {
    let (taken, rest) = input.split_at(most.min(input.len()));
    *input = rest;
    taken
}

impl Framer {
    pub fn new(bulk: u8) -> Framer {
        Framer { bulk, partial: Vec::new(), missing: 0 }
    }

    pub fn is_between_messages(&self) -> bool {
        self.missing == 0 && self.partial.is_empty()
    }

    /// Takes the next frame from `input`, or all of `input` if that completes none. Given a
    /// message's type and size, `wants_whole` chooses between buffering and streaming it.
    pub fn next<'a>(
        &mut self,
        input: &mut &'a [u8],
        wants_whole: impl FnOnce(u8, usize) -> Result<bool, Error>,
    ) -> Result<Option<Frame<'a>>, Error> {
        if input.is_empty() {
            return Ok(None);
        }
        if self.missing == 0 {
            if !self.partial.is_empty() || input.len() < HEADER {
                self.partial
                    .extend_from_slice(take(input, HEADER.saturating_sub(self.partial.len())));
            }
            let is_split = !self.partial.is_empty();
            let Some((kind, size)) = header(if is_split { &self.partial } else { input }) else {
                return Ok(None);
            };
            check(kind, size)?;
            let is_whole = wants_whole(kind, size)?;
            if !is_split && (!is_whole || size <= input.len()) {
                let size = if kind == self.bulk && !is_whole {
                    run_length(input, kind, size)
                } else {
                    size
                };
                let bytes = take(input, size);
                self.missing = size - bytes.len();
                return Ok(Some(if is_whole {
                    Frame::Whole(bytes.into())
                } else {
                    Frame::Start(bytes.into())
                }));
            }
            self.missing = size - self.partial.len();
            if !is_whole {
                return Ok(Some(Frame::Start(mem::take(&mut self.partial).into())));
            }
        } else if self.partial.is_empty() {
            let bytes = take(input, self.missing);
            self.missing -= bytes.len();
            return Ok(Some(Frame::More(bytes)));
        }
        let bytes = take(input, self.missing);
        self.missing -= bytes.len();
        self.partial.extend_from_slice(bytes);
        Ok((self.missing == 0).then(|| Frame::Whole(mem::take(&mut self.partial).into())))
    }
}

/// PostgreSQL neither reads nor writes a message over 1 GiB.
const LARGEST: usize = (1 << 30) + HEADER;

fn check(kind: u8, size: usize) -> Result<(), Error> {
    if !kind.is_ascii_alphanumeric() {
        return Err(protocol_error(format!("invalid message type {kind:#04x}")));
    }
    match size {
        HEADER..=LARGEST => Ok(()),
        _ => Err(protocol_error(format!(
            "invalid length {} for a message of type '{}'",
            size - 1,
            char::from(kind)
        ))),
    }
}

/// Extends a message of `size` bytes over those of its type that follow it in `input`.
fn run_length(input: &[u8], kind: u8, mut size: usize) -> usize {
    while let Some((next_kind, next_size @ HEADER..=LARGEST)) = input.get(size..).and_then(header)
        && next_kind == kind
    {
        size += next_size;
    }
    size
}
