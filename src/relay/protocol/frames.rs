//! Cuts a byte stream into messages, however it is chunked. Only what must be read is buffered, and
//! only as its bytes arrive.

use std::borrow::Cow;
use std::mem;

use super::protocol_error;
use crate::Error;

/// The type byte and the length.
pub(crate) const HEADER: usize = 5;
/// PostgreSQL neither reads nor writes a message over 1 GiB.
const LARGEST: usize = (1 << 30) + HEADER;

pub(crate) enum Frame<'a> {
    /// A complete message, header included.
    Whole(Cow<'a, [u8]>),
    /// The start of a message that is streamed. For rows and COPY data, it may be many messages.
    Start(Cow<'a, [u8]>),
    /// More of that message.
    More(&'a [u8]),
}

pub(crate) struct Framer {
    /// The type of message that comes in long runs and needs no attention.
    bulk: u8,
    /// The start of a message, while less of it has come than is wanted in one piece.
    gathered: Vec<u8>,
    /// The bytes still to come of a message that is being streamed.
    missing: usize,
}

impl Framer {
    pub fn new(bulk: impl Into<u8>) -> Framer {
        Framer { bulk: bulk.into(), gathered: Vec::new(), missing: 0 }
    }

    pub fn is_between_messages(&self) -> bool {
        self.missing == 0 && self.gathered.is_empty()
    }

    /// Takes the next frame from `input`, or all of `input` if that completes none. Given a
    /// message's header and size, `wanted` says how many of its bytes must come in one piece.
    pub fn next<'a>(
        &mut self,
        input: &mut &'a [u8],
        wanted: impl Fn(&[u8], usize) -> Result<usize, Error>,
    ) -> Result<Option<Frame<'a>>, Error> {
        if input.is_empty() {
            return Ok(None);
        }
        if self.missing > 0 {
            let bytes = take(input, self.missing);
            self.missing -= bytes.len();
            return Ok(Some(Frame::More(bytes)));
        }
        if self.gathered.is_empty() && input.len() >= HEADER {
            let size = checked_size(input)?;
            let wanted = wanted(input, size)?.min(size);
            if wanted <= input.len() {
                let is_bulk = wanted < size && input[0] == self.bulk;
                let extent = if is_bulk { run_length(input, size) } else { size };
                let bytes = take(input, extent);
                self.missing = extent - bytes.len();
                return Ok(Some(frame(bytes.into(), wanted == size)));
            }
        }
        if !self.gather(input, HEADER) {
            return Ok(None);
        }
        let size = checked_size(&self.gathered)?;
        let wanted = wanted(&self.gathered, size)?.min(size);
        if !self.gather(input, wanted) {
            return Ok(None);
        }
        self.missing = size - self.gathered.len();
        Ok(Some(frame(mem::take(&mut self.gathered).into(), wanted == size)))
    }

    /// Returns whether `length` bytes have been gathered.
    fn gather(&mut self, input: &mut &[u8], length: usize) -> bool {
        let lacking = length.saturating_sub(self.gathered.len());
        self.gathered.extend_from_slice(take(input, lacking));
        self.gathered.len() >= length
    }
}

fn frame(bytes: Cow<'_, [u8]>, is_whole: bool) -> Frame<'_> {
    if is_whole { Frame::Whole(bytes) } else { Frame::Start(bytes) }
}

fn take<'a>(input: &mut &'a [u8], most: usize) -> &'a [u8] {
    let (taken, rest) = input.split_at(most.min(input.len()));
    *input = rest;
    taken
}

/// The whole size of the message that `bytes` starts with, if its header is all there.
pub(super) fn size_of_message(bytes: &[u8]) -> Option<usize> {
    let &[_, a, b, c, d] = bytes.first_chunk()?;
    Some(u32::from_be_bytes([a, b, c, d]) as usize + 1)
}

fn checked_size(header: &[u8]) -> Result<usize, Error> {
    let kind = header[0];
    if !kind.is_ascii_alphanumeric() {
        return Err(protocol_error(format!("invalid message type {kind:#04x}")));
    }
    match size_of_message(header).unwrap_or(1) {
        size @ HEADER..=LARGEST => Ok(size),
        size => Err(protocol_error(format!(
            "invalid length {} for a message of type '{}'",
            size - 1,
            char::from(kind)
        ))),
    }
}

/// Extends a message of `size` bytes over those of its type that follow it in `input`.
fn run_length(input: &[u8], mut size: usize) -> usize {
    while let Some(rest) = input.get(size..)
        && let Some(next_size @ HEADER..=LARGEST) = size_of_message(rest)
        && rest[0] == input[0]
    {
        size += next_size;
    }
    size
}
