//! Maps offsets in a template's texts to the statement that was sent.

use super::template::{Edit, Fillings, Template};
use crate::error::position_of;

/// Moves an offset in the exemplar to the same place in the text that `fillings` was read from.
pub(super) fn shift(template: &Template, fillings: &Fillings, offset: u32) -> u32 {
    match template.holes.partition_point(|hole| hole.end <= offset).checked_sub(1) {
        Some(last) => offset - template.holes[last].end + fillings.holes[last].end,
        None => offset,
    }
}

/// The differences between one statement and its rewritten text. It borrows neither.
#[derive(Default)]
pub(crate) struct PositionMap(Vec<Edit>);

impl PositionMap {
    pub(super) fn set(&mut self, template: &Template, fillings: &Fillings) {
        let shift = |offset| shift(template, fillings, offset);
        self.0.clear();
        self.0.extend(template.edits.iter().map(|edit| Edit {
            old: shift(edit.old.start)..shift(edit.old.end),
            new: edit.new.clone(),
            origin: shift(edit.origin),
        }));
    }

    /// Both positions count characters from 1.
    pub fn original_position(&self, original: &str, rewritten: &str, position: usize) -> usize {
        let offset = rewritten
            .char_indices()
            .nth(position.saturating_sub(1))
            .map_or(rewritten.len(), |(at, _)| at) as u32;
        let offset = match self.0[..self.0.partition_point(|edit| edit.new.start <= offset)].last()
        {
            Some(edit) if offset < edit.new.end => edit.origin,
            Some(edit) => offset - edit.new.end + edit.old.end,
            None => offset,
        };
        position_of(original, offset as usize)
    }
}
