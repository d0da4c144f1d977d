//! Writes a template's text: the exemplar with `$n` for each lifted literal.

use std::ops::Range;

use super::forms::{Binding, Forms, Treatment};
use super::hole::{Filling, Fillings, Hole, HoleKind};
use super::site::Site;
use super::template::{Edit, Insertion, Template, Text, push_param};
use super::walker::Analysis;
use crate::Dialect;
use crate::lex::{Lexeme, Tokens, byte_at, is_word_byte, oid};

/// Gives the template its text, holes, edits and bindings, and `fillings` the exemplar's tokens.
pub(super) fn splice(
    analysis: &Analysis<'_>,
    other_holes: &[Hole],
    template: &mut Template,
    fillings: &mut Fillings,
) {
    let hole_count = template.param_count + other_holes.len();
    template.holes = Vec::with_capacity(hole_count);
    fillings.holes.reserve(hole_count);

    let drops_comments = other_holes.iter().any(|hole| matches!(hole.kind, HoleKind::Comment));
    if analysis.lifted().next().is_none() && !drops_comments {
        // Each statement is its own rewritten text.
        template.holes.extend_from_slice(other_holes);
        fillings.holes.extend(other_holes.iter().map(|hole| Filling::new(hole.span(), None)));
        return;
    }

    let exemplar = analysis.sql;
    template.edits = Vec::with_capacity(hole_count);
    template.sql = String::with_capacity(exemplar.len() + 4 * template.param_count);
    let mut splicer = Splicer {
        template,
        fillings,
        exemplar,
        dialect: analysis.dialect,
        pending: other_holes,
        copied: 0,
    };
    if analysis.forms == Forms::Public {
        for (index, site) in analysis.lifted().enumerate() {
            splicer.lift(site, index + 1);
        }
    } else {
        let mut follows_a_param = false;
        for site in &analysis.sites {
            if site.kept.is_none() {
                splicer.bind(site, analysis.treatment(site), follows_a_param);
            }
            follows_a_param = site.kept.is_none();
        }
    }
    splicer.copy_up_to(exemplar.len());
    template.text = if template.insertions.is_empty() { Text::Shared } else { Text::Assembled };
}

/// What takes the place of a part of the exemplar.
#[derive(Clone, Copy)]
enum Replacement {
    Param(usize),
    /// `CAST($n AS `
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
    /// The comments and inline holes that have not been reached yet.
    pending: &'a [Hole],
    /// How much of the exemplar has been dealt with.
    copied: usize,
}

impl Splicer<'_> {
    /// Lifts a site under the relay's forms.
    fn bind(&mut self, site: &Site, treatment: Option<Treatment>, follows_a_param: bool) {
        let number = self.template.own_params + self.template.bindings.len() + 1;
        let is_later_item = follows_a_param
            && matches!(treatment, Some(Treatment::LaterItem | Treatment::Padding { .. }));
        let mut binding = Binding { hole: None, declared: None, column: None, is_later_item };
        if site.value.is_some() {
            self.lift(site, number);
            binding.hole = Some(self.template.holes.len() as u32 - 1);
        } else {
            // A NULL is a keyword, so every text of the shape has it and it needs no hole.
            self.replace(site.span(), site.start as usize, Replacement::Param(number));
        }
        let end = site.end as usize;
        match treatment {
            Some(Treatment::Text) => binding.declared = Some(oid::TEXT as u16),
            Some(Treatment::Stored { column, cast }) => {
                binding.column = Some(column);
                if let Some(cast) = cast {
                    binding.declared = Some(cast.oid);
                    self.replace(end..end + usize::from(cast.length), end, Replacement::Nothing);
                }
            }
            Some(Treatment::Padding { copies, gap }) => {
                let gap = &self.exemplar[end..end + usize::from(gap)];
                for copy in 1..=usize::from(copies) {
                    self.template.sql.push_str(gap);
                    push_param(&mut self.template.sql, number + copy);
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

    #[inline(always)]
    fn lift(&mut self, site: &Site, number: usize) {
        let lead = site.lead as usize;
        let token = site.span();
        let sign_length = site.sign_length(self.exemplar.as_bytes());
        if site.is_typed_literal() {
            self.lift_typed_literal(lead, token, number);
        } else if sign_length > 0 || lead == token.start {
            self.replace(lead..token.end, lead, Replacement::Param(number));
        } else {
            self.blank_signs(lead..token.start);
            self.replace(token, lead, Replacement::Param(number));
        }
        let hole = Hole::new(site.span(), HoleKind::Lifted(site.reading));
        self.template.holes.push(Hole { sign_length, ..hole });
        self.fillings.holes.push(Filling::new(site.span(), site.value));
    }

    /// `DATE '…'` becomes `CAST($1 AS DATE)`, which has the same column name.
    #[inline(never)]
    fn lift_typed_literal(&mut self, lead: usize, token: Range<usize>, number: usize) {
        self.replace(lead..lead, token.start, Replacement::CastOpening(number));
        let type_end = self.exemplar[..token.start].trim_end_matches(' ').len();
        // A line comment may end in spaces, which have to go with it.
        let before = self.pending.iter().take_while(|hole| hole.span().start < token.start);
        let holes_end = before.last().map_or(0, |hole| hole.span().end);
        self.copy_up_to(type_end.max(holes_end));
        self.replace(self.copied..token.end, token.start, Replacement::CastClosing);
    }

    /// Takes out the minus signs before a number. Parentheses and comments among them stay.
    #[cold]
    fn blank_signs(&mut self, span: Range<usize>) {
        let text = self.exemplar.as_bytes();
        let tokens = Tokens::starting_at(text, span.start, self.dialect);
        for token in tokens.take_while(|token| token.start < span.end) {
            if token.kind == Lexeme::Symbol && text[token.start] == b'-' {
                self.replace(token.span(), span.start, Replacement::Space);
            }
        }
    }

    #[inline(always)]
    fn copy_up_to(&mut self, end: usize) {
        if !self.pending.is_empty() {
            self.pass_holes_before(end);
        }
        self.template.sql.push_str(&self.exemplar[self.copied..end]);
        self.copied = end;
    }

    #[cold]
    fn pass_holes_before(&mut self, end: usize) {
        while let [hole, rest @ ..] = self.pending
            && hole.span().start < end
        {
            self.pending = rest;
            let span = hole.span();
            if let HoleKind::Comment = hole.kind {
                self.replace(span.clone(), span.start, Replacement::Space);
            } else {
                self.copy_up_to(span.start);
                self.copied = span.end;
                self.template.insertions.push(Insertion {
                    hole: self.template.holes.len() as u32,
                    at: self.template.sql.len() as u32,
                });
            }
            self.template.holes.push(*hole);
            self.fillings.holes.push(Filling::new(span, None));
        }
    }

    #[inline(always)]
    fn replace(&mut self, old: Range<usize>, origin: usize, new: Replacement) {
        self.copy_up_to(old.start);
        let text = self.exemplar.as_bytes();
        let out = &mut self.template.sql;
        // `LIKE'a'AND` must not become the one word `LIKE$1AND`.
        let starts_like_a_word = matches!(new, Replacement::Param(_) | Replacement::CastOpening(_));
        if starts_like_a_word && is_word_byte(byte_at(text, old.start.wrapping_sub(1))) {
            out.push(' ');
        }
        let start = out.len();
        match new {
            Replacement::Param(number) => {
                push_param(out, number);
                if is_word_byte(byte_at(text, old.end)) {
                    out.push(' ');
                }
            }
            Replacement::CastOpening(number) => {
                out.push_str("CAST(");
                push_param(out, number);
                out.push_str(" AS ");
            }
            Replacement::CastClosing => out.push(')'),
            Replacement::Space => out.push(' '),
            Replacement::Nothing => {}
        }
        self.template.edits.push(Edit {
            old: old.start as u32..old.end as u32,
            new: start as u32..out.len() as u32,
            origin: origin as u32,
        });
        self.copied = old.end;
    }
}
