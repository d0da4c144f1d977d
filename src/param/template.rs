//! The rewritten text of a statement, and where its values come from.
//!
//! A template is built from one text, its exemplar, and serves every text that differs from it only
//! in the holes.

use std::hint::black_box;
use std::ops::Range;
use std::sync::OnceLock;

use xxhash_rust::xxh3::xxh3_64;

use super::Reason;
use super::all_lifted::AllLifted;
use super::forms::{Binding, Forms};
use super::hole::{Filling, Fillings, Hole};
use super::pattern::Pattern;
use super::splice::splice;
use super::walker::Analysis;
use crate::Summary;

/// A part of the exemplar that the rewritten text has something else for.
#[derive(Clone)]
pub(super) struct Edit {
    pub old: Range<u32>,
    pub new: Range<u32>,
    /// The offset in the exemplar that any position in `new` stands for.
    pub origin: u32,
}

/// A place in the rewritten text for the literal that a statement has in an inline hole.
pub(super) struct Insertion {
    /// The index of the hole.
    pub hole: u32,
    /// The offset in the template's `sql`.
    pub at: u32,
}

/// Where the rewritten text of a statement is.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Text {
    /// There are no edits, so it is the statement itself.
    #[default]
    Original,
    /// It is the same for every statement, and is in the template.
    Shared,
    /// It has inline literals of the statement's own, and is put together in the fillings.
    Assembled,
}

/// The fields that every hit reads come first, so that they share a cache line or two.
#[derive(Default)]
#[repr(C)]
pub(crate) struct Template {
    pub(super) skipped: Option<Reason>,
    pub(super) text: Text,
    pub(super) param_count: usize,
    /// The rewritten text without the literals of inline holes, unless `text` is `Original`.
    pub(super) sql: String,
    pub(super) holes: Vec<Hole>,
    pub(super) edits: Vec<Edit>,
    pub(super) insertions: Vec<Insertion>,
    /// The literals left inline, by their offset in the exemplar.
    pub(super) kept: Vec<(u32, Reason)>,
    /// The highest `$n` that the text had already.
    pub(super) own_params: usize,
    /// The lifted parameters in order, under the relay's forms. Otherwise there is one for each
    /// hole with a value, and this is empty.
    pub(super) bindings: Vec<Binding>,
    /// The hash of the rewritten text, once a relay has asked for it, if that text never differs.
    sql_hash: OnceLock<u64>,
    pub(super) summary: OnceLock<Box<Summary>>,
    /// The memory set aside for `summary`.
    pub(super) summary_allowance: usize,
    pub(super) all_lifted: OnceLock<Box<AllLifted>>,
    /// The memory set aside for `all_lifted`.
    pub(super) all_lifted_allowance: usize,
}

impl Template {
    pub fn skipping(reason: Reason) -> Template {
        Template { skipped: Some(reason), ..Template::default() }
    }

    /// Lifts every site that is not kept, and sets `fillings` to the exemplar's own.
    ///
    /// `other_holes` are the comments to drop and the inline literals that may differ, in text
    /// order.
    pub fn build(
        analysis: &Analysis<'_>,
        other_holes: &[Hole],
        fillings: &mut Fillings,
    ) -> Template {
        let sql = analysis.sql;
        fillings.holes.clear();
        if let Some(reason) = analysis.reason_to_skip() {
            let summary_allowance = summary_allowance(sql, 0);
            return Template { summary_allowance, ..Template::skipping(reason) };
        }
        let param_count = analysis.lifted().filter(|site| site.value.is_some()).count();
        let kept = analysis.sites.iter().filter_map(|site| Some((site.start, site.kept?)));
        let mut template = Template {
            kept: kept.collect(),
            param_count,
            own_params: analysis.own_params,
            ..Template::default()
        };
        // A relay asks for neither of these.
        if analysis.forms == Forms::Public {
            template.summary_allowance = summary_allowance(sql, param_count);
            if template.has_steady_literals() {
                let most_holes = analysis.sites.len() + other_holes.len();
                template.all_lifted_allowance = all_lifted_allowance(sql, most_holes);
            }
        }
        fillings.buffer.clone_from(&analysis.buffer);
        splice(analysis, other_holes, &mut template, fillings);
        template.assemble(sql, fillings);
        template
    }

    #[inline]
    pub fn holes(&self) -> &[Hole] {
        &self.holes
    }

    /// Starts to load what a hit will need, so that the wait for memory overlaps the match.
    #[inline]
    pub fn prefetch(&self) {
        black_box(self.skipped);
        black_box(self.holes.len());
    }

    pub(super) fn has_steady_literals(&self) -> bool {
        self.kept.iter().any(|&(_, reason)| reason == Reason::Steady)
    }

    /// Completes `fillings`, which a pattern has just read from `original`, with the rewritten text
    /// if that has literals of the statement's own.
    #[inline]
    pub fn assemble(&self, original: &str, fillings: &mut Fillings) {
        if self.text == Text::Assembled {
            self.insert_literals(original, &fillings.holes, &mut fillings.sql);
        }
    }

    fn insert_literals(&self, original: &str, fillings: &[Filling], out: &mut String) {
        out.clear();
        let mut copied = 0;
        for insertion in &self.insertions {
            out.push_str(&self.sql[copied..insertion.at as usize]);
            out.push_str(&original[fillings[insertion.hole as usize].span()]);
            copied = insertion.at as usize;
        }
        out.push_str(&self.sql[copied..]);
    }

    /// A copy of `fillings` without what other statements have left in them.
    pub(super) fn copy_fillings(&self, fillings: &Fillings) -> Fillings {
        Fillings {
            holes: fillings.holes[..self.holes.len()].to_vec(),
            buffer: if self.param_count == 0 { String::new() } else { fillings.buffer.clone() },
            sql: if self.insertions.is_empty() { String::new() } else { fillings.sql.clone() },
        }
    }

    /// The rewritten text of the statement that `fillings` was read from.
    #[inline]
    pub(super) fn sql<'a>(&'a self, original: &'a str, fillings: &'a Fillings) -> &'a str {
        match self.text {
            Text::Original => original,
            Text::Shared => &self.sql,
            Text::Assembled => &fillings.sql,
        }
    }

    /// The hash of a text that [`sql`](Self::sql) gave.
    pub(super) fn sql_hash(&self, sql: &str) -> u64 {
        let is_always_the_same = match self.text {
            Text::Original => self.skipped.is_none() && self.holes.is_empty(),
            Text::Shared => true,
            Text::Assembled => false,
        };
        let hash = || xxh3_64(sql.as_bytes());
        if is_always_the_same { *self.sql_hash.get_or_init(hash) } else { hash() }
    }

    /// The memory that this takes, or may come to.
    pub fn size(&self) -> usize {
        FIXED_SIZE
            + self.sql.capacity()
            + self.holes.capacity() * size_of::<Hole>()
            + self.edits.capacity() * size_of::<Edit>()
            + self.insertions.capacity() * size_of::<Insertion>()
            + self.kept.capacity() * size_of::<(u32, Reason)>()
            + self.bindings.capacity() * size_of::<Binding>()
            + self.summary_allowance
            + self.all_lifted_allowance
    }
}

/// A template itself, and the allocator's header and rounding for each of its blocks.
const FIXED_SIZE: usize = size_of::<Template>() + 6 * 24;

/// Enough for any statement that is not mostly a list of tables or functions.
fn summary_allowance(sql: &str, params: usize) -> usize {
    512 + 2 * sql.len() + 128 * params
}

/// Enough for a template and a pattern with that many holes. A huge statement gets nothing, so that
/// memory which few callers use cannot keep it out of the cache.
fn all_lifted_allowance(sql: &str, holes: usize) -> usize {
    const MOST_BYTES: usize = 256 << 10;
    // A typed literal has the most: two edits, and some more text. The lists may also have grown.
    const PER_HOLE: usize = size_of::<Hole>() + 4 * size_of::<Edit>() + 32;
    let template = FIXED_SIZE + 2 * sql.len() + holes * PER_HOLE + summary_allowance(sql, holes);
    let bytes = size_of::<AllLifted>() + template + Pattern::size_for(sql.len(), holes);
    if bytes <= MOST_BYTES { bytes } else { 0 }
}

/// Appends `$number`, several times faster than `write!` does.
#[inline]
pub(crate) fn push_param(out: &mut String, number: usize) {
    let last_digit = |number: usize| char::from(b'0' + (number % 10) as u8);
    out.push('$');
    if number >= 10 {
        if number >= 1000 {
            out.push_str(itoa::Buffer::new().format(number / 1000));
        }
        if number >= 100 {
            out.push(last_digit(number / 100));
        }
        out.push(last_digit(number / 10));
    }
    out.push(last_digit(number));
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_parameter_is_written_as_format_writes_it() {
        for number in (0..70_000).chain([usize::MAX]) {
            let mut out = String::new();
            super::push_param(&mut out, number);
            assert_eq!(out, format!("${number}"));
        }
    }
}
