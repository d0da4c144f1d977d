//! Reads the bodies of messages. `None` means that one is malformed, which is the receiver's to
//! report.

use super::frames::size_of_message;
use super::{HEADER, Target};

/// The part of a message that has not been read yet.
pub(crate) struct Body<'a>(&'a [u8]);

impl<'a> Body<'a> {
    pub fn of(message: &'a [u8]) -> Body<'a> {
        Body(message.get(HEADER..).unwrap_or_default())
    }

    pub fn string(&mut self) -> Option<&'a [u8]> {
        let (string, rest) = self.0.split_at(memchr::memchr(0, self.0)?);
        self.0 = &rest[1..];
        Some(string)
    }

    pub fn number(&mut self) -> Option<u32> {
        self.array().map(u32::from_be_bytes)
    }

    fn count(&mut self) -> Option<usize> {
        self.array().map(u16::from_be_bytes).map(usize::from)
    }

    fn array<const N: usize>(&mut self) -> Option<[u8; N]> {
        let (bytes, rest) = self.0.split_first_chunk()?;
        self.0 = rest;
        Some(*bytes)
    }

    /// A count, and that many items of `N` bytes.
    fn list<const N: usize>(&mut self) -> Option<&'a [[u8; N]]> {
        let length = self.count()? * N;
        Some(self.0.split_off(..length)?.as_chunks().0)
    }

    /// A count, and that many values, of which any may be NULL.
    fn values(&mut self) -> Option<Values<'a>> {
        let count = self.count()?;
        let mut values = Values::new();
        for _ in 0..count {
            match self.number()? {
                u32::MAX => values.push(None),
                length => values.push(Some(self.0.split_off(..length as usize)?)),
            }
        }
        Some(values)
    }

    /// Gives `result` if nothing is left over.
    fn finish<T>(self, result: T) -> Option<T> {
        self.0.is_empty().then_some(result)
    }
}

type Values<'a> = smallvec::SmallVec<[Option<&'a [u8]>; 8]>;

/// The whole messages that `bytes` consists of.
pub(crate) fn messages(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let size = size_of_message(bytes)?;
        bytes.split_off(..size)
    })
}

pub(crate) fn query(message: &[u8]) -> Option<&[u8]> {
    let mut body = Body::of(message);
    let sql = body.string()?;
    body.finish(sql)
}

pub(crate) struct Parse<'a> {
    pub name: &'a [u8],
    pub sql: &'a [u8],
    pub types: &'a [[u8; 4]],
}

pub(crate) fn parse(message: &[u8]) -> Option<Parse<'_>> {
    let mut body = Body::of(message);
    let parse = Parse { name: body.string()?, sql: body.string()?, types: body.list()? };
    body.finish(parse)
}

/// The part of a Bind after its two names.
pub(crate) struct Bind<'a> {
    formats: &'a [[u8; 2]],
    pub values: Values<'a>,
    pub result_formats: &'a [[u8; 2]],
}

pub(crate) const TEXT_FORMAT: [u8; 2] = [0, 0];

impl Bind<'_> {
    pub fn format_of(&self, index: usize) -> [u8; 2] {
        self.formats.get(index).or(self.formats.first()).copied().unwrap_or(TEXT_FORMAT)
    }
}

pub(crate) fn bind(message: &[u8]) -> Option<Bind<'_>> {
    let mut body = Body::of(message);
    let (_portal, _statement) = (body.string()?, body.string()?);
    let bind = Bind { formats: body.list()?, values: body.values()?, result_formats: body.list()? };
    let has_a_format_for_each = bind.formats.len() <= 1 || bind.formats.len() == bind.values.len();
    let are_known = bind.formats.iter().all(|format| matches!(format, [0, 0 | 1]));
    body.finish(bind).filter(|_| has_a_format_for_each && are_known)
}

/// What a Describe or Close is for, and its name.
pub(crate) fn target(message: &[u8]) -> Option<(Target, &[u8])> {
    let mut body = Body::of(message);
    let [byte] = body.array()?;
    let target = [Target::Statement, Target::Portal].into_iter().find(|&t| t as u8 == byte)?;
    let name = body.string()?;
    body.finish((target, name))
}

/// The portal of an Execute, and its limit on rows.
pub(crate) fn execute(message: &[u8]) -> Option<(&[u8], u32)> {
    let mut body = Body::of(message);
    let execute = (body.string()?, body.number()?);
    body.finish(execute)
}

/// The types in a ParameterDescription.
pub(crate) fn parameter_types(message: &[u8]) -> Option<Vec<u32>> {
    Some(Body::of(message).list()?.iter().map(|&oid| u32::from_be_bytes(oid)).collect())
}

pub(crate) fn data_row(message: &[u8]) -> Option<Values<'_>> {
    Body::of(message).values()
}
