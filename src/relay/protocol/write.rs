//! Writes messages to the server, and records in the queue what is to become of their replies.

use super::{FromClient, HEADER, Handling, Queue, Target};

/// The end of a Bind with no values, whose results are wanted as text.
pub(crate) const NO_VALUES: &[u8] = &[0, 0, 0, 0, 0, 0];
pub(crate) const ALL_ROWS: u32 = 0;

/// Appends a message, whose length is filled in after `body` has written it.
pub(crate) fn message(out: &mut Vec<u8>, kind: impl Into<u8>, body: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    out.extend_from_slice(&[kind.into(), 0, 0, 0, 0]);
    body(out);
    let length = (out.len() - start - 1) as u32;
    out[start + 1..start + HEADER].copy_from_slice(&length.to_be_bytes());
}

pub(super) fn string(out: &mut Vec<u8>, text: impl AsRef<[u8]>) {
    out.extend_from_slice(text.as_ref());
    out.push(0);
}

fn count(out: &mut Vec<u8>, count: usize) {
    out.extend_from_slice(&(count as u16).to_be_bytes());
}

pub(crate) fn types(out: &mut Vec<u8>, types: &[u32]) {
    count(out, types.len());
    out.extend(types.iter().flat_map(|oid| oid.to_be_bytes()));
}

/// One value of a Bind.
#[derive(Clone, Copy)]
pub(crate) struct Value<'a> {
    /// `None` for NULL.
    pub bytes: Option<&'a [u8]>,
    pub is_binary: bool,
}

impl Value<'_> {
    pub fn text(bytes: Option<&[u8]>) -> Value<'_> {
        Value { bytes, is_binary: false }
    }
}

pub(crate) type Values<'a> = smallvec::SmallVec<[Value<'a>; 8]>;

/// All that follows the two names in a Bind.
pub(crate) fn values(values: &[Value<'_>], result_formats: &[[u8; 2]]) -> Vec<u8> {
    let mut out = Vec::with_capacity(64);
    let formats = if values.iter().any(|value| value.is_binary) { values } else { &[] };
    count(&mut out, formats.len());
    out.extend(formats.iter().flat_map(|value| [0, u8::from(value.is_binary)]));
    count(&mut out, values.len());
    for Value { bytes, .. } in values {
        out.extend_from_slice(&bytes.map_or(-1, |bytes| bytes.len() as i32).to_be_bytes());
        out.extend_from_slice(bytes.unwrap_or_default());
    }
    count(&mut out, result_formats.len());
    out.extend_from_slice(result_formats.as_flattened());
    out
}

/// The host's buffer for the server, together with the queue, so that the two stay in step.
pub(crate) struct Writer<'a, Job> {
    pub out: &'a mut Vec<u8>,
    pub queue: &'a mut Queue<Job>,
}

impl<Job: Copy> Writer<'_, Job> {
    fn send(&mut self, kind: FromClient, handling: Handling<Job>, body: impl FnOnce(&mut Vec<u8>)) {
        message(self.out, kind, body);
        self.queue.push(kind, handling);
    }

    /// Passes on a client's message, or the start of one.
    pub fn copy(&mut self, bytes: &[u8], handling: Handling<Job>) {
        self.out.extend_from_slice(bytes);
        self.queue.push(FromClient::of(bytes), handling);
    }

    pub fn query(&mut self, sql: &str, handling: Handling<Job>) {
        self.send(FromClient::Query, handling, |out| string(out, sql));
    }

    pub fn parse(&mut self, name: &str, sql: &str, declared: &[u32], handling: Handling<Job>) {
        self.send(FromClient::Parse, handling, |out| {
            string(out, name);
            string(out, sql);
            types(out, declared);
        });
    }

    /// `values` is all that follows the two names: formats, values and result formats.
    pub fn bind(&mut self, portal: &str, statement: &str, values: &[u8], handling: Handling<Job>) {
        self.send(FromClient::Bind, handling, |out| {
            string(out, portal);
            string(out, statement);
            out.extend_from_slice(values);
        });
    }

    pub fn execute(&mut self, portal: &str, most_rows: u32, handling: Handling<Job>) {
        self.send(FromClient::Execute, handling, |out| {
            string(out, portal);
            out.extend_from_slice(&most_rows.to_be_bytes());
        });
    }

    pub fn describe(&mut self, target: Target, name: &str, handling: Handling<Job>) {
        self.send(FromClient::Describe, handling, |out| {
            out.push(target as u8);
            string(out, name);
        });
    }

    /// Closing never fails, even if there is nothing of that name.
    pub fn close(&mut self, target: Target, name: &str, handling: Handling<Job>) {
        self.send(FromClient::Close, handling, |out| {
            out.push(target as u8);
            string(out, name);
        });
    }

    pub fn sync(&mut self, handling: Handling<Job>) {
        self.send(FromClient::Sync, handling, |_| {});
    }
}
