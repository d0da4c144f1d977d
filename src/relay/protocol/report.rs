//! Reads and edits an ErrorResponse or NoticeResponse.

use std::borrow::Cow;

use super::{HEADER, write};

const CODE: u8 = b'C';
const CONTEXT: u8 = b'W';
const POSITION: u8 = b'P';
/// The severity, never translated. Every PostgreSQL backend sends it, but a pooler may not.
const SEVERITY: u8 = b'V';

fn fields(report: &[u8]) -> impl Iterator<Item = (u8, &[u8])> {
    let fields = report[HEADER..].split(|&byte| byte == 0);
    fields.map_while(|field| field.split_first().map(|(&name, value)| (name, value)))
}

fn field(report: &[u8], wanted: u8) -> Option<&[u8]> {
    fields(report).find(|&(name, _)| name == wanted).map(|(_, value)| value)
}

/// The SQLSTATE.
pub(crate) fn code(report: &[u8]) -> &[u8] {
    field(report, CODE).unwrap_or_default()
}

/// Whether it is about the connection and not about a statement, so that the client must get it
/// whatever it answers: a fatal error, a pooler's own report, or the warning before a shutdown.
pub(crate) fn is_about_the_connection(report: &[u8]) -> bool {
    matches!(field(report, SEVERITY), None | Some(b"FATAL" | b"PANIC"))
        || code(report).starts_with(b"57P")
}

/// Copies a report that has no position, and gives it one where the server would have put it.
pub(crate) fn with_position(report: &[u8], position: usize) -> Vec<u8> {
    let leading = fields(report).take_while(|(name, _)| b"SVCMDHWstcdn".contains(name));
    let (head, tail) = report[HEADER..].split_at(
        leading.map(|(_, value)| value.len() + 2).sum::<usize>().min(report.len() - HEADER),
    );
    let mut out = Vec::new();
    let added =
        if field(report, POSITION).is_none() { format!("P{position}\0") } else { String::new() };
    write::message(&mut out, report[0], |out| out.extend([head, added.as_bytes(), tail].concat()));
    out
}

/// Copies a report with its position mapped and its context edited. An empty context is left out.
pub(crate) fn edited(
    report: &[u8],
    map_position: impl Fn(usize) -> usize,
    edit_context: impl Fn(&[u8]) -> Cow<'_, [u8]>,
) -> Vec<u8> {
    let mut out = Vec::with_capacity(report.len() + HEADER);
    write::message(&mut out, report[0], |out| {
        for (name, value) in fields(report) {
            let value = match name {
                POSITION => match str::from_utf8(value).ok().and_then(|text| text.parse().ok()) {
                    Some(position) => map_position(position).to_string().into_bytes().into(),
                    None => value.into(),
                },
                CONTEXT => edit_context(value),
                _ => value.into(),
            };
            if name != CONTEXT || !value.is_empty() {
                out.push(name);
                write::string(out, value);
            }
        }
        out.push(0);
    });
    out
}
