//! The few protocol messages that the relay writes or reads. Encoders append to the caller's
//! buffer.

use super::frames::HEADER;
use crate::Params;

fn message(out: &mut Vec<u8>, kind: u8, body: impl FnOnce(&mut Vec<u8>)) {
    let start = out.len();
    out.extend_from_slice(&[kind, 0, 0, 0, 0]);
    body(out);
    let length = (out.len() - start - 1) as u32;
    out[start + 1..start + HEADER].copy_from_slice(&length.to_be_bytes());
}

fn string(out: &mut Vec<u8>, text: impl AsRef<[u8]>) {
    out.extend_from_slice(text.as_ref());
    out.push(0);
}

/// What a Describe or Close is for.
#[derive(Clone, Copy)]
#[repr(u8)]
pub(super) enum Target {
    Statement = b'S',
    Portal = b'P',
}

pub(super) fn query(out: &mut Vec<u8>, sql: &str) {
    message(out, b'Q', |out| string(out, sql));
}

pub(super) fn parse(out: &mut Vec<u8>, name: &str, sql: &str, types: &[u32]) {
    message(out, b'P', |out| {
        string(out, name);
        string(out, sql);
        out.extend_from_slice(&(types.len() as u16).to_be_bytes());
        out.extend(types.iter().flat_map(|oid| oid.to_be_bytes()));
    });
}

/// The part of a Bind that holds the values, in text format.
pub(super) fn values(out: &mut Vec<u8>, params: Params<'_>) {
    out.extend_from_slice(&(params.len() as u16).to_be_bytes());
    for param in params {
        out.extend_from_slice(&(param.value().len() as u32).to_be_bytes());
        out.extend_from_slice(param.value().as_bytes());
    }
}

pub(super) const NO_VALUES: &[u8] = &[0, 0];

pub(super) fn bind(out: &mut Vec<u8>, portal: &str, statement: &str, values: &[u8]) {
    const ALL_AS_TEXT: &[u8] = &[0, 0];
    message(out, b'B', |out| {
        string(out, portal);
        string(out, statement);
        [ALL_AS_TEXT, values, ALL_AS_TEXT].into_iter().for_each(|part| out.extend_from_slice(part));
    });
}

pub(super) fn execute(out: &mut Vec<u8>, portal: &str) {
    const ALL_ROWS: [u8; 4] = [0; 4];
    message(out, b'E', |out| {
        string(out, portal);
        out.extend_from_slice(&ALL_ROWS);
    });
}

pub(super) fn describe(out: &mut Vec<u8>, target: Target, name: &str) {
    about(out, b'D', target, name);
}

pub(super) fn close(out: &mut Vec<u8>, target: Target, name: &str) {
    about(out, b'C', target, name);
}

fn about(out: &mut Vec<u8>, kind: u8, target: Target, name: &str) {
    message(out, kind, |out| {
        out.push(target as u8);
        string(out, name);
    });
}

pub(super) fn sync(out: &mut Vec<u8>) {
    message(out, b'S', |_| {});
}

/// The first two NUL-terminated strings of a message. A missing one is empty.
pub(super) fn two_strings(message: &[u8]) -> [&[u8]; 2] {
    let mut strings = message[HEADER..].split(|&byte| byte == 0);
    [(); 2].map(|()| strings.next().unwrap_or_default())
}

/// The types in a ParameterDescription.
pub(super) fn described_types(message: &[u8]) -> impl ExactSizeIterator<Item = u32> {
    message
        .get(HEADER + 2..)
        .unwrap_or_default()
        .as_chunks()
        .0
        .iter()
        .map(|&oid| u32::from_be_bytes(oid))
}

/// The codes and values in an ErrorResponse or NoticeResponse.
pub(super) fn fields(message: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    message[HEADER..]
        .split(|&byte| byte == 0)
        .map_while(|field| field.split_first().map(|(&code, value)| (code, value)))
}

pub(super) fn field(message: &[u8], wanted: u8) -> Option<&[u8]> {
    fields(message).find(|&(code, _)| code == wanted).map(|(_, value)| value)
}

/// Copies an ErrorResponse or NoticeResponse, with its position mapped and without the fields that
/// `keep` rejects.
pub(super) fn edit_report(
    out: &mut Vec<u8>,
    report: &[u8],
    map: impl Fn(usize) -> usize,
    keep: impl Fn(u8) -> bool,
) {
    message(out, report[0], |out| {
        for (code, value) in fields(report).filter(|&(code, _)| keep(code)) {
            out.push(code);
            match str::from_utf8(value)
                .ok()
                .filter(|_| code == b'P')
                .and_then(|digits| digits.parse().ok())
            {
                Some(position) => string(out, map(position).to_string()),
                None => string(out, value),
            }
        }
        out.push(0);
    });
}
