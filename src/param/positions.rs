//! Maps offsets in a template's texts to the statement that was sent.

use std::ops::Range;

use super::hole::Fillings;
use super::template::{Edit, Template};
use crate::error::{offset_of, position_of};

/// Moves an offset in the exemplar to the same place in the text that `fillings` was read from.
pub(super) fn shift(template: &Template, fillings: &Fillings, offset: u32) -> u32 {
    match template.holes.partition_point(|hole| hole.end <= offset).checked_sub(1) {
        Some(last) => offset - template.holes[last].end + fillings.holes[last].end,
        None => offset,
    }
}

/// The differences between one statement and its rewritten text. It borrows neither.
#[derive(Clone, Default)]
pub(crate) struct PositionMap(Vec<Edit>);

impl PositionMap {
    pub(super) fn set(&mut self, template: &Template, fillings: &Fillings) {
        let shift = |offset| shift(template, fillings, offset);
        self.0.clear();
        let mut insertions = template.insertions.iter().map(|each| each.hole as usize).peekable();
        // The bytes of inline literals so far, which the template's own text lacks.
        let mut inserted = 0;
        for edit in &template.edits {
            let is_before = |&hole: &usize| template.holes[hole].start < edit.old.start;
            while let Some(hole) = insertions.next_if(is_before) {
                inserted += fillings.holes[hole].span().len() as u32;
            }
            self.0.push(Edit {
                old: shift(edit.old.start)..shift(edit.old.end),
                new: edit.new.start + inserted..edit.new.end + inserted,
                origin: shift(edit.origin),
            });
        }
    }

    /// Records that the bytes `old` became the bytes `new`. Calls must come in text order.
    pub fn push(&mut self, old: Range<usize>, new: Range<usize>) {
        let narrow = |span: Range<usize>| span.start as u32..span.end as u32;
        self.0.push(Edit { origin: old.start as u32, old: narrow(old), new: narrow(new) });
    }

    /// Maps a byte offset in the rewritten text to one in the original.
    pub fn original_offset(&self, offset: usize) -> usize {
        let offset = offset as u32;
        let edits_before = &self.0[..self.0.partition_point(|edit| edit.new.start <= offset)];
        let offset = match edits_before.last() {
            Some(edit) if offset < edit.new.end => edit.origin,
            Some(edit) => offset - edit.new.end + edit.old.end,
            None => offset,
        };
        offset as usize
    }

    /// Both positions count characters from 1.
    pub fn original_position(&self, original: &str, rewritten: &str, position: usize) -> usize {
        position_of(original, self.original_offset(offset_of(rewritten, position)))
    }
}
