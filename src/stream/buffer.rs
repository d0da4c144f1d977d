//! Bytes that are appended at one end and taken from the other.

/// An empty buffer that is larger than this is freed once the connection is at rest.
const KEPT: usize = 16 << 10;

#[derive(Default)]
pub(super) struct Buffer {
    bytes: Vec<u8>,
    /// How many of them have been taken.
    start: usize,
}

impl Buffer {
    pub fn bytes(&self) -> &[u8] {
        &self.bytes[self.start..]
    }

    pub fn len(&self) -> usize {
        self.bytes.len() - self.start
    }

    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The caller may only append to this.
    pub fn tail(&mut self) -> &mut Vec<u8> {
        &mut self.bytes
    }

    /// The rest is moved only once it is the smaller part, so the total cost is linear.
    pub fn consume(&mut self, count: usize) {
        self.start += count;
        if self.start >= self.len() {
            self.bytes.drain(..self.start);
            self.start = 0;
        }
    }

    pub fn shrink_if_empty(&mut self) {
        if self.is_empty() && self.bytes.capacity() > KEPT {
            *self = Buffer::default();
        }
    }
}
