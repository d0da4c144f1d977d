//! One query of the client's, with the text, types and values that it could be run with. It is
//! copied out of the rewriter's result so that nothing is borrowed, into buffers that are reused.

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

use super::batch::Batch;
use super::columns::ColumnTypes;
use super::lists::Padded;
use crate::error::{offset_of, position_of};
use crate::lex::oid;
use crate::param::PositionMap;
use crate::param::forms::BindValue;
use crate::relay::policy::{Pins, Statement, Text};
use crate::relay::protocol::read::{self, Values};
use crate::relay::protocol::write;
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
}

#[derive(Default)]
pub(super) struct Request {
    /// The client's text.
    pub original: String,
    /// The client's messages, unless it sent a Query.
    pub batch: Batch,
    /// The text to prepare, and the declared types of its parameters: first the client's own, and
    /// then the lifted ones.
    pub sql: String,
    pub types: Vec<u32>,
    /// For each parameter that is the client's own, its index in the client's Bind.
    pub sources: Vec<usize>,
    pub lifted: Vec<Lifted>,
    lifted_text: Vec<u8>,
    /// It calls `set_config`, so the session may be another once it has run.
    pub changes_session: bool,
    pub dialect: Dialect,
    has_backslash: bool,
    key: u64,
    /// The steps from `original` to `sql`: padding the client's lists, rewriting, and pinning.
    padding: PositionMap,
    rewriting: PositionMap,
    pub pinning: PositionMap,
    /// The statement that this was before some of its parameters were pinned.
    pub pinned_from: Option<(Arc<Statement>, Arc<Pins>)>,
    /// All that follows the two names in the Bind, and where its result formats start.
    bind: Vec<u8>,
    result_formats_at: usize,
}

impl Request {
    /// Takes a simple query.
    pub fn set_query(&mut self, query: &Parameterized<'_>, columns: &mut ColumnTypes) {
        self.batch.clear();
        self.types.clear();
        self.sources.clear();
        self.padding.clear();
        self.set(query.original(), query, columns);
    }

    /// Takes a Parse of the unnamed statement, whose text was rewritten as `query` after any
    /// padding. Returns false if it declares more parameters than the text has.
    pub fn set_unnamed(
        &mut self,
        parse: &read::Parse<'_>,
        original: &str,
        padded: Option<&Padded>,
        query: &Parameterized<'_>,
        columns: &mut ColumnTypes,
    ) -> bool {
        self.sources.clear();
        self.padding.clear();
        match padded {
            Some(padded) => {
                self.sources.extend(&padded.sources);
                self.padding.clone_from(&padded.positions);
            }
            None => self.sources.extend(0..query.own_params()),
        }
        let declared =
            |&source: &usize| parse.types.get(source).map_or(0, |&oid| u32::from_be_bytes(oid));
        self.types.clear();
        self.types.extend(self.sources.iter().map(declared));
        self.set(original, query, columns);
        parse.types.len() <= self.client_params() && self.sources.len() == query.own_params()
    }

    fn set(&mut self, original: &str, query: &Parameterized<'_>, columns: &mut ColumnTypes) {
        self.original.clear();
        self.original.push_str(original);
        self.sql.clear();
        self.sql.push_str(query.sql());
        self.lifted.clear();
        self.lifted_text.clear();
        query.for_each_value(|value| {
            let BindValue { is_cast, column, is_later_item, .. } = value;
            let start = self.lifted_text.len();
            self.lifted_text.extend_from_slice(value.text.unwrap_or_default().as_bytes());
            let span = value.text.map(|text| start..start + text.len());
            self.lifted.push(Lifted { span, is_cast, column, is_later_item });
            self.types.push(value.declared);
        });
        let lifted_types = &mut self.types[self.sources.len()..];
        columns.settle(&self.sql, query.sql_hash(), &self.lifted, lifted_types);
        if lifted_types.contains(&oid::INT8) {
            self.widen_lists();
        }
        query.map_positions(&mut self.rewriting);
        self.pinning.clear();
        self.pinned_from = None;
        self.changes_session = query.changes_session();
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
        let others =
            [self.sources.len() as u32, self.has_backslash.into(), self.dialect.as_number()];
        self.key = self.types.iter().copied().chain(others).fold(sql_hash, mix);
    }

    pub fn text(&self) -> Text<'_> {
        Text {
            key: self.key,
            sql: &self.sql,
            types: &self.types,
            own_params: self.sources.len(),
            has_backslash: self.has_backslash,
            dialect: self.dialect,
        }
    }

    pub fn is_query(&self) -> bool {
        self.batch.is_empty()
    }

    /// The number of parameters in the client's text.
    pub fn client_params(&self) -> usize {
        self.sources.last().map_or(0, |last| last + 1)
    }

    /// The types of the client's own parameters, picked from those of the statement's.
    pub fn client_types<'a>(&'a self, types: &'a [u32]) -> impl Iterator<Item = u32> {
        self.unpadded().filter_map(|index| types.get(index).copied())
    }

    /// For each parameter of the client's, the index of the first one that has its value.
    pub fn unpadded(&self) -> impl Iterator<Item = usize> {
        let is_first =
            |&index: &usize| index == 0 || self.sources[index - 1] != self.sources[index];
        (0..self.sources.len()).filter(is_first)
    }

    /// The value of every parameter. `bind` is the client's, which has as many as its text.
    pub fn values<'a>(&'a self, bind: Option<&read::Bind<'a>>) -> Values<'a> {
        let own = self.sources.iter().map(|&source| bind.and_then(|bind| bind.values[source]));
        let lifted = self.lifted.iter().map(|value| Some(&self.lifted_text[value.span.clone()?]));
        own.chain(lifted).collect()
    }

    /// Writes the end of the Bind for the statement, which [`bind`](Self::bind) then gives.
    pub fn encode_bind(&mut self) {
        let mut out = std::mem::take(&mut self.bind);
        out.clear();
        let bind = self.batch.bind();
        match bind.as_ref().filter(|bind| !bind.is_all_text()) {
            Some(bind) => {
                write::count(&mut out, self.types.len());
                out.extend(self.sources.iter().flat_map(|&source| bind.format_of(source)));
                out.extend(self.lifted.iter().flat_map(|_| read::TEXT_FORMAT));
            }
            None => write::count(&mut out, 0),
        }
        write::count(&mut out, self.types.len());
        for value in self.values(bind.as_ref()) {
            write::value(&mut out, value);
        }
        let result_formats_at = out.len();
        let result_formats = bind.as_ref().map_or(&[][..], |bind| bind.result_formats);
        write::count(&mut out, result_formats.len());
        out.extend_from_slice(result_formats.as_flattened());
        drop(bind);
        self.bind = out;
        self.result_formats_at = result_formats_at;
    }

    pub fn bind(&self) -> &[u8] {
        &self.bind
    }

    /// The same, for a statement that takes these values and whose results are wanted as text.
    pub fn bind_for_text(&self) -> Vec<u8> {
        let mut bind = self.bind[..self.result_formats_at].to_vec();
        write::count(&mut bind, 0);
        bind
    }

    /// The indices of the lifted strings whose inferred type may have fields that change how a
    /// literal is read, as `interval day` does, but not how a parameter is.
    pub fn strings_taken_for_intervals(&self, inferred: &[u32]) -> Vec<usize> {
        let is_interval = |&index: &usize| {
            inferred[index] == oid::INTERVAL && !self.lifted[index - self.sources.len()].is_cast
        };
        self.lifted_strings().filter(is_interval).collect()
    }

    /// The indices of the lifted parameters whose types the server infers.
    pub fn lifted_strings(&self) -> impl Iterator<Item = usize> {
        (self.sources.len()..self.types.len())
            .filter(|&index| self.types[index] == oid::UNSPECIFIED)
    }

    /// Maps a position in the prepared text to the client's.
    pub fn original_position(&self, position: usize) -> usize {
        let steps = [&self.pinning, &self.rewriting, &self.padding];
        let undo = |offset, step: &&PositionMap| step.original_offset(offset);
        position_of(&self.original, steps.iter().fold(offset_of(&self.sql, position), undo))
    }

    /// Keeps an idle connection small.
    pub fn shrink(&mut self) {
        const MOST_KEPT: usize = 12 << 10;
        let texts = self.original.capacity() + self.sql.capacity() + self.batch.capacity();
        if texts + 16 * self.types.capacity() > MOST_KEPT {
            *self = Request::default();
        }
    }
}
