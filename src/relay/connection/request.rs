//! One query of the client's, with the text, types and values that it could be run with. It is
//! copied out of the rewriter's result so that nothing is borrowed.

use std::borrow::Cow;
use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::columns::ColumnTypes;
use super::lists::Padded;
use super::pinning::from_binary;
use crate::error::{offset_of, position_of};
use crate::footprint::Footprint;
use crate::lex::oid;
use crate::param::PositionMap;
use crate::param::forms::BindValue;
use crate::relay::plan::HASHED_LIST;
use crate::relay::policy::{Approval, Pins, Profile, Sample, Statement, Text};
use crate::relay::protocol::read::{self, TEXT_FORMAT};
use crate::relay::protocol::write::{Value, Values};
use crate::relay::protocol::{FromClient, write};
use crate::{Dialect, Parameterized};

/// A value that was a literal in the client's text.
#[derive(Clone)]
pub(super) struct Lifted {
    /// Its place in `Request::lifted_text`, or `None` for NULL.
    pub span: Option<std::ops::Range<usize>>,
    pub is_cast: bool,
    /// For a stored value, the number of its column.
    pub column: Option<u16>,
    is_later_item: bool,
    /// It only pads a list.
    is_copy: bool,
}

#[derive(Default)]
pub(super) struct Request {
    /// The client's text.
    pub original: String,
    /// The client's messages, without their Sync, unless it sent a Query.
    pub messages: Vec<u8>,
    /// The text to prepare, and the declared types of its parameters: first the client's own, and
    /// then the lifted ones.
    pub sql: String,
    pub types: Vec<u32>,
    /// For each parameter that is the client's own, its index in the client's Bind.
    pub sources: Vec<usize>,
    pub lifted: Vec<Lifted>,
    lifted_text: Vec<u8>,
    pub dialect: Dialect,
    has_backslash: bool,
    array_lengths: u32,
    key: u64,
    /// The steps from `original` to `sql`: padding the client's lists, rewriting, and pinning.
    padding: PositionMap,
    rewriting: PositionMap,
    pub pinning: PositionMap,
    /// The statement that this was before some of its parameters were pinned.
    pub pinned_from: Option<(Arc<Statement>, Arc<Pins>)>,
}

impl Request {
    pub fn of_query(query: &Parameterized<'_>, columns: &mut ColumnTypes) -> Request {
        let mut request = Request::default();
        request.set(query.original(), query, columns);
        request
    }

    /// Takes a Parse whose text was rewritten as `query` after any padding. `None` if it declares
    /// more parameters than the text has.
    pub fn of_parse(
        message: &[u8],
        original: &str,
        padded: Option<&Padded>,
        query: &Parameterized<'_>,
        columns: &mut ColumnTypes,
    ) -> Option<Request> {
        let declared = read::parse(message)?.types;
        let mut request = Request { messages: message.to_vec(), ..Request::default() };
        match padded {
            Some(padded) => {
                request.sources.extend(&padded.sources);
                request.padding.clone_from(&padded.positions);
            }
            None => request.sources.extend(0..query.own_params()),
        }
        let type_of =
            |&source: &usize| declared.get(source).map_or(0, |&oid| u32::from_be_bytes(oid));
        request.types.extend(request.sources.iter().map(type_of));
        request.set(original, query, columns);
        let is_whole = declared.len() <= request.client_params()
            && request.sources.len() == query.own_params();
        is_whole.then_some(request)
    }

    fn set(&mut self, original: &str, query: &Parameterized<'_>, columns: &mut ColumnTypes) {
        self.original = original.to_owned();
        self.sql = query.sql().to_owned();
        query.for_each_value(|value| {
            let BindValue { is_cast, column, is_later_item, is_copy, .. } = value;
            let start = self.lifted_text.len();
            self.lifted_text.extend_from_slice(value.text.unwrap_or_default().as_bytes());
            let span = value.text.map(|text| start..start + text.len());
            self.lifted.push(Lifted { span, is_cast, column, is_later_item, is_copy });
            self.types.push(value.declared);
        });
        let lifted_types = &mut self.types[self.sources.len()..];
        columns.settle(&self.sql, query.sql_hash(), &self.lifted, lifted_types);
        if lifted_types.contains(&oid::INT8) {
            self.widen_lists();
        }
        query.map_positions(&mut self.rewriting);
        self.dialect = query.dialect();
        self.has_backslash = memchr::memchr(b'\\', original.as_bytes()).is_some();
        self.set_key(query.sql_hash());
    }

    /// Gives the integers of a list one type, as the server does. A negative one is left alone,
    /// since only an `int4` may stand for a high `oid`.
    fn widen_lists(&mut self) {
        let mut rest = &mut self.types[self.sources.len()..];
        for list in self.lifted.chunk_by(|_, next| next.is_later_item) {
            let Some(types) = rest.split_off_mut(..list.len()) else { return };
            if !types.contains(&oid::INT8) {
                continue;
            }
            for (item, own_type) in list.iter().zip(types) {
                let text = &self.lifted_text[item.span.clone().unwrap_or_default()];
                if *own_type == oid::INT4 && !text.starts_with(b"-") {
                    *own_type = oid::INT8;
                }
            }
        }
    }

    /// Call after `sql` or `types` has been changed.
    pub fn rekey(&mut self) {
        self.set_key(xxh3_64(self.sql.as_bytes()));
    }

    fn set_key(&mut self, sql_hash: u64) {
        const ODD: u64 = 0x9E37_79B9_7F4A_7C15;
        let mix =
            |hash: u64, number: u32| (hash ^ u64::from(number)).wrapping_mul(ODD).rotate_left(29);
        let others = [
            self.sources.len() as u32,
            self.has_backslash.into(),
            self.array_lengths,
            self.dialect.as_number(),
        ];
        self.key = self.types.iter().copied().chain(others).fold(sql_hash, mix);
    }

    pub fn text(&self) -> Text<'_> {
        Text {
            key: self.key,
            sql: &self.sql,
            types: &self.types,
            own_params: self.sources.len(),
            has_backslash: self.has_backslash,
            array_lengths: self.array_lengths,
            dialect: self.dialect,
        }
    }

    /// The client's own Bind.
    pub fn client_bind(&self) -> Option<read::Bind<'_>> {
        read::bind(
            read::messages(&self.messages).find(|it| FromClient::of(it) == FromClient::Bind)?,
        )
    }

    pub fn has_all_its_values(&self) -> bool {
        self.client_bind().is_some_and(|bind| bind.values.len() == self.client_params())
    }

    /// The number of parameters in the client's text.
    fn client_params(&self) -> usize {
        self.sources.last().map_or(0, |last| last + 1)
    }

    /// The types of the client's own parameters, picked from those of the statement's.
    pub fn client_types<'a>(&'a self, types: &'a [u32]) -> impl Iterator<Item = u32> {
        self.unpadded().filter_map(|index| types.get(index).copied())
    }

    /// For each parameter of the client's, the index of the first one that has its value.
    pub fn unpadded(&self) -> impl Iterator<Item = usize> {
        (0..self.sources.len()).filter(|&index| !self.is_copy(index))
    }

    /// Whether a parameter only repeats the one before it, to pad a list.
    pub fn is_copy(&self, index: usize) -> bool {
        match index.checked_sub(self.sources.len()) {
            Some(lifted) => self.lifted[lifted].is_copy,
            None => index > 0 && self.sources[index - 1] == self.sources[index],
        }
    }

    /// The value of every parameter.
    pub fn values(&self) -> Values<'_> {
        let bind = self.client_bind();
        let own = self.sources.iter().map(|&source| {
            let is_binary = bind.as_ref().is_some_and(|bind| bind.format_of(source) != TEXT_FORMAT);
            Value { bytes: bind.as_ref().and_then(|bind| bind.values[source]), is_binary }
        });
        let text = |value: &Lifted| Some(&self.lifted_text[value.span.clone()?]);
        own.chain(self.lifted.iter().map(|value| Value::text(text(value)))).collect()
    }

    /// The end of the Bind for the statement.
    pub fn bind(&self) -> Vec<u8> {
        write::values(&self.values(), self.client_bind().map_or(&[], |bind| bind.result_formats))
    }

    /// Maps a position in the prepared text to the client's.
    pub fn original_position(&self, position: usize) -> usize {
        let steps = [&self.pinning, &self.rewriting, &self.padding];
        let undo = |offset, step: &&PositionMap| step.original_offset(offset);
        position_of(&self.original, steps.iter().fold(offset_of(&self.sql, position), undo))
    }

    /// Makes the rough lengths of its arrays part of the statement, since the server plans long and
    /// short ones apart. Returns whether that has made it another statement.
    pub fn measure_arrays(&mut self, footprint: &Footprint) -> bool {
        if self.array_lengths != 0 || footprint.arrays.is_empty() {
            return false;
        }
        let values = self.values();
        let class = |&index: &usize| {
            let length = values.get(index).map_or(0, |&value| elements(value));
            [HASHED_LIST, 65, 513].into_iter().filter(|&least| length >= least).count() as u32
        };
        let lengths =
            footprint.arrays.iter().map(class).fold(0, |all: u32, it| all.rotate_left(2) ^ it);
        drop(values);
        self.array_lengths = lengths;
        self.rekey();
        lengths != 0
    }

    /// Whether binding the values is sure to have the effect that the client's own messages would.
    pub fn fits(&self, approval: &Approval) -> bool {
        // The planner converts such a number at once, and may find it out of range.
        let is_extreme = |value: &Lifted| {
            let text = &self.lifted_text[value.span.clone().unwrap_or_default()];
            text.len() > 30 || text.iter().any(|byte| byte.eq_ignore_ascii_case(&b'e'))
        };
        let mut lifted = self.lifted.iter().zip(&self.types[self.sources.len()..]);
        if lifted.any(|(value, &own_type)| own_type == oid::NUMERIC && is_extreme(value)) {
            return false;
        }
        let values = self.values();
        // The planner drops an operation on NULL, and with it others that could fail or have effects.
        let is_null = |&index: &usize| values.get(index).is_some_and(|value| value.bytes.is_none());
        if approval.computed_params.iter().any(is_null)
            || approval.shape.has_hazards() && approval.tested_params.iter().any(is_null)
        {
            return false;
        }
        approval.limits.iter().all(|&(index, limit)| {
            let Value { bytes, is_binary } = values[index];
            bytes.is_none_or(|bytes| limit.admits(bytes, approval.types[index], is_binary))
        })
    }

    /// `types` are those that the server gives the parameters.
    pub fn profile(&self, types: &[u32]) -> Profile<'_> {
        let mut profile = Profile::default();
        for (index, (value, &own_type)) in self.values().into_iter().zip(types).enumerate() {
            let bytes = value.bytes.unwrap_or_default();
            let text = || match value.is_binary {
                true => from_binary(bytes, own_type).unwrap_or_default().into_bytes().into(),
                false => bytes.into(),
            };
            profile.values.push((!self.is_copy(index)).then(text));
            profile.items += if self.is_copy(index) { 0 } else { elements(value).max(1) };
        }
        profile
    }

    /// This query, in a form that the server plans as it would the client's text.
    pub fn sample(&self, statement: &Statement, approval: Option<&Approval>) -> Sample {
        let (mut values, mut types) = (self.values(), self.types.clone());
        let (params, arrays) =
            statement.footprint().map(|it| (&it.params[..], &it.arrays[..])).unwrap_or_default();
        let mut sql = String::with_capacity(self.sql.len());
        let mut copied = 0;
        for param in params {
            if self.is_copy(param.index) {
                (values[param.index], types[param.index]) = (Value::text(None), oid::TEXT);
            } else {
                sql.push_str(&self.sql[copied..param.span.end]);
            }
            copied = param.span.end;
        }
        sql.push_str(&self.sql[copied..]);
        let own_params = self.sources.len();
        let strings =
            (own_params..self.types.len()).filter(|&index| self.types[index] == oid::UNSPECIFIED);
        let Profile { values: texts, items } =
            self.profile(approval.map_or(&self.types, |it| &it.types));
        Sample {
            sql,
            types,
            bind: write::values(&values, &[]),
            profile: Profile {
                values: texts.into_iter().map(|it| Some(Cow::Owned(it?.into_owned()))).collect(),
                items,
            },
            strings: strings
                .map(|index| (index, self.lifted[index - own_params].is_cast))
                .collect(),
            long_arrays: arrays
                .iter()
                .copied()
                .filter(|&it| elements(values[it]) >= HASHED_LIST)
                .collect(),
        }
    }
}

/// About how many elements a value has if it is an array, and otherwise 0.
fn elements(value: Value<'_>) -> usize {
    let bytes = value.bytes.unwrap_or_default();
    match (value.is_binary, bytes.as_chunks::<4>().0) {
        (true, [[0, 0, 0, 1], _, _, length, ..]) => u32::from_be_bytes(*length) as usize,
        (false, _) if bytes.trim_ascii_start().starts_with(b"{") => {
            1 + memchr::memchr_iter(b',', bytes).count()
        }
        _ => 0,
    }
}
