//! The rewritten text of a statement, and where its values come from.
//!
//! A template is built from one text, its exemplar, and serves every text that differs from it only
//! in the holes.

use std::ops::Range;
use std::sync::OnceLock;

use super::Reason;
use super::forms::{Binding, Forms, Treatment};
use super::site::{Reading, Site};
use super::walker::Analysis;
use crate::lex::{Decoded, Lexeme, Token, Tokens, byte_at, is_word_byte, oid};
use crate::{Dialect, Summary};

const MOST_PARAMS: usize = u16::MAX as usize;

/// A token of the exemplar that another text may spell differently.
#[derive(Clone, Copy)]
pub(crate) struct Hole {
    pub start: u32,
    pub end: u32,
    /// `None` for a comment that is dropped.
    pub reading: Option<Reading>,
    /// The bytes of sign before it that belong to the parameter's span.
    pub sign_length: u8,
}

/// What one text has in a hole.
#[derive(Clone, Copy)]
pub(crate) struct Filling {
    pub start: u32,
    pub end: u32,
    pub value: Option<Decoded>,
}

/// What one text has in all the holes.
#[derive(Clone, Default)]
pub(crate) struct Fillings {
    pub holes: Vec<Filling>,
    /// The values that needed decoding.
    pub buffer: String,
}

/// A piece of the exemplar that the rewritten text has something else for.
#[derive(Clone)]
pub(super) struct Edit {
    pub old: Range<u32>,
    pub new: Range<u32>,
    /// The offset in the exemplar that any position in `new` stands for.
    pub origin: u32,
}

/// What a text must have around the holes.
pub(crate) struct Pattern {
    pub dialect: Dialect,
    pub forms: Forms,
    /// The exemplar without its holes, so no lifted value is kept. After that comes one byte for
    /// each hole: the first byte that its token must have, or 0 for any.
    pub bytes: Box<[u8]>,
    /// Where the part after the last hole starts in `bytes`.
    pub tail: usize,
}

#[derive(Default)]
pub(crate) struct Template {
    /// Empty if there are no edits.
    pub(super) sql: String,
    pub holes: Vec<Hole>,
    pub(super) edits: Vec<Edit>,
    /// The literals left inline, by their offset in the exemplar.
    pub(super) kept: Vec<(u32, Reason)>,
    pub(super) param_count: usize,
    pub skipped: Option<Reason>,
    pub(super) changes_session: bool,
    /// The highest `$n` that the text had already.
    pub(super) own_params: usize,
    /// The lifted parameters in order, under the relay's forms. Otherwise there is one for each
    /// hole with a value, and this is empty.
    pub(super) bindings: Vec<Binding>,
    /// The hash of `sql`, once a relay has asked for it.
    pub(super) sql_hash: OnceLock<u64>,
    pub(super) summary: OnceLock<Box<Summary>>,
    /// The memory set aside for `summary`.
    pub(super) summary_allowance: usize,
    /// What other texts are matched against, if this is in a cache.
    pub pattern: Option<Pattern>,
}

impl Template {
    pub fn skipping(reason: Reason) -> Template {
        Template { skipped: Some(reason), ..Template::default() }
    }

    /// Lifts every site that is not kept, and drops `comments`. Sets `fillings` to the exemplar's
    /// own.
    pub fn build(
        sql: &str,
        dialect: Dialect,
        analysis: &Analysis,
        comments: &[Token],
        fillings: &mut Fillings,
    ) -> Template {
        fillings.holes.clear();
        fillings.buffer.clone_from(&analysis.buffer);
        let lifted = || analysis.sites.iter().filter(|site| site.kept.is_none());
        let param_count = lifted().filter(|site| site.value.is_some()).count();
        // Padding at most doubles a list.
        let most_params = match analysis.forms {
            Forms::Public => param_count,
            Forms::Query | Forms::Unnamed => analysis.own_params + 2 * lifted().count(),
        };
        if let Some(reason) =
            analysis.skipped.or((most_params > MOST_PARAMS).then_some(Reason::TooManyParameters))
        {
            return Template {
                summary_allowance: summary_allowance(sql, 0),
                ..Template::skipping(reason)
            };
        }
        let mut template = Template {
            holes: Vec::with_capacity(param_count + comments.len()),
            edits: Vec::with_capacity(param_count + comments.len()),
            kept: analysis.sites.iter().filter_map(|site| Some((site.start, site.kept?))).collect(),
            param_count,
            changes_session: analysis.changes_session,
            own_params: analysis.own_params,
            summary_allowance: if analysis.forms == Forms::Public {
                summary_allowance(sql, param_count)
            } else {
                0
            },
            ..Template::default()
        };
        if most_params > analysis.own_params || !comments.is_empty() {
            fillings.holes.reserve(template.holes.capacity());
            template.sql.reserve_exact(sql.len() + 4 * param_count);
            let mut splicer = Splicer {
                template: &mut template,
                fillings,
                exemplar: sql,
                dialect,
                comments,
                copied: 0,
            };
            for (index, site) in lifted().enumerate() {
                match analysis.forms {
                    Forms::Public => splicer.lift(site, index + 1),
                    Forms::Query | Forms::Unnamed => splicer.bind(site, analysis.treatment(site)),
                }
            }
            splicer.copy_up_to(sql.len());
        }
        template
    }

    /// The memory that this takes, or may come to.
    pub fn size(&self) -> usize {
        // The allocator's header and rounding, for each of the blocks.
        const OVERHEAD: usize = 6 * 24;
        size_of::<Template>()
            + OVERHEAD
            + self.pattern.as_ref().map_or(0, |pattern| pattern.bytes.len())
            + self.sql.capacity()
            + self.holes.capacity() * size_of::<Hole>()
            + self.edits.capacity() * size_of::<Edit>()
            + self.kept.capacity() * size_of::<(u32, Reason)>()
            + self.bindings.capacity() * size_of::<Binding>()
            + self.summary_allowance
    }
}

/// Enough for any statement that is not mostly a list of tables or functions.
fn summary_allowance(sql: &str, params: usize) -> usize {
    512 + 2 * sql.len() + 128 * params
}

#[derive(Clone, Copy)]
enum Piece {
    Param(usize),
    CastOpening(usize),
    CastClosing,
    Space,
    Nothing,
}

struct Splicer<'a> {
    template: &'a mut Template,
    fillings: &'a mut Fillings,
    exemplar: &'a str,
    dialect: Dialect,
    /// Those yet to be dropped.
    comments: &'a [Token],
    copied: usize,
}

impl Splicer<'_> {
    /// Lifts a site under the relay's forms.
    fn bind(&mut self, site: &Site, treatment: Option<Treatment>) {
        let mut number = self.template.own_params + self.template.bindings.len() + 1;
        let mut binding = Binding { hole: None, declared: None, column: None };
        if site.value.is_some() {
            self.lift(site, number);
            binding.hole = Some(self.template.holes.len() as u32 - 1);
        } else {
            self.replace(site.span(), site.start as usize, Piece::Param(number));
        }
        let end = site.end as usize;
        match treatment {
            Some(Treatment::Text) => binding.declared = Some(oid::TEXT as u16),
            Some(Treatment::Stored { column, cast }) => {
                binding.column = Some(column);
                if let Some(cast) = cast {
                    binding.declared = Some(cast.oid);
                    self.replace(end..end + usize::from(cast.length), end, Piece::Nothing);
                }
            }
            Some(Treatment::Padding { copies, gap }) => {
                for _ in 0..copies {
                    number += 1;
                    self.template.sql.push_str(&self.exemplar[end..end + usize::from(gap)]);
                    push_param(&mut self.template.sql, number);
                    self.template.bindings.push(binding);
                }
                // A position in any copy stands for the item itself.
                if let Some(edit) = self.template.edits.last_mut() {
                    edit.new.end = self.template.sql.len() as u32;
                }
            }
            Some(Treatment::Cell | Treatment::LaterItem) | None => {}
        }
        self.template.bindings.push(binding);
    }

    fn lift(&mut self, site: &Site, number: usize) {
        let (text, lead, token) = (self.exemplar.as_bytes(), site.lead as usize, site.span());
        let sign_length = site.sign_length(text);
        if site.is_typed_literal() {
            // `DATE '…'` becomes `CAST($1 AS DATE)`, which has the same column name.
            self.replace(lead..lead, token.start, Piece::CastOpening(number));
            self.copy_up_to(
                self.exemplar[..token.start]
                    .trim_end_matches(' ')
                    .len()
                    .max(self.comments_end(token.start)),
            );
            self.replace(self.copied..token.end, token.start, Piece::CastClosing);
        } else if sign_length > 0 || lead == token.start {
            self.replace(lead..token.end, lead, Piece::Param(number));
        } else {
            // Parentheses and comments between the signs and the number stay.
            let before = Tokens::starting_at(text, lead, self.dialect)
                .take_while(|sign| sign.start < token.start);
            for sign in
                before.filter(|sign| sign.kind == Lexeme::Symbol && text[sign.start] == b'-')
            {
                self.replace(sign.span(), lead, Piece::Space);
            }
            self.replace(token, lead, Piece::Param(number));
        }
        self.template.holes.push(Hole {
            start: site.start,
            end: site.end,
            reading: Some(site.reading),
            sign_length,
        });
        self.fillings.holes.push(Filling { start: site.start, end: site.end, value: site.value });
    }

    /// The end of the last comment to drop before `limit`, or 0.
    fn comments_end(&self, limit: usize) -> usize {
        self.comments
            .iter()
            .take_while(|comment| comment.start < limit)
            .last()
            .map_or(0, |comment| comment.end)
    }

    #[inline(always)]
    fn copy_up_to(&mut self, end: usize) {
        if !self.comments.is_empty() {
            self.drop_comments_before(end);
        }
        self.template.sql.push_str(&self.exemplar[self.copied..end]);
        self.copied = end;
    }

    #[cold]
    fn drop_comments_before(&mut self, end: usize) {
        while let [comment, rest @ ..] = self.comments
            && comment.start < end
        {
            self.comments = rest;
            self.replace(comment.span(), comment.start, Piece::Space);
            let (start, end) = (comment.start as u32, comment.end as u32);
            self.template.holes.push(Hole { start, end, reading: None, sign_length: 0 });
            self.fillings.holes.push(Filling { start, end, value: None });
        }
    }

    #[inline(always)]
    fn replace(&mut self, old: Range<usize>, origin: usize, new: Piece) {
        self.copy_up_to(old.start);
        let out = &mut self.template.sql;
        // `LIKE'a'AND` must not become the one word `LIKE$1AND`.
        if matches!(new, Piece::Param(_) | Piece::CastOpening(_))
            && is_word_byte(byte_at(self.exemplar.as_bytes(), old.start.wrapping_sub(1)))
        {
            out.push(' ');
        }
        let start = out.len();
        match new {
            Piece::Param(number) => {
                push_param(out, number);
                if is_word_byte(byte_at(self.exemplar.as_bytes(), old.end)) {
                    out.push(' ');
                }
            }
            Piece::CastOpening(number) => {
                out.push_str("CAST(");
                push_param(out, number);
                out.push_str(" AS ");
            }
            Piece::CastClosing => out.push(')'),
            Piece::Space => out.push(' '),
            Piece::Nothing => {}
        }
        let (old_span, new_span) =
            (old.start as u32..old.end as u32, start as u32..out.len() as u32);
        self.template.edits.push(Edit { old: old_span, new: new_span, origin: origin as u32 });
        self.copied = old.end;
    }
}

/// Appends `$number`, several times faster than `write!` does.
#[inline]
pub(crate) fn push_param(out: &mut String, number: usize) {
    fn push_digits(out: &mut String, number: usize) {
        if number >= 10 {
            push_digits(out, number / 10);
        }
        out.push(char::from(b'0' + (number % 10) as u8));
    }
    out.push('$');
    if number < 10 { out.push(char::from(b'0' + number as u8)) } else { push_digits(out, number) }
}
