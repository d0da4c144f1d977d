//! Puts new nodes into a tree, by copying the paths that lead to them.

use std::collections::BTreeMap;

use ahash::AHashMap;

use super::settle::settle;
use crate::Error;
use crate::ast::build::{Builder, Mapper, Slot};
use crate::ast::place::Spot;
use crate::ast::raw::{Raw, Value};
use crate::ffi::sys;

/// What a field is to hold.
pub(super) enum Content<'a> {
    Node(Option<Raw<'a>>),
    Items(Vec<Raw<'a>>),
    Text(Option<String>),
    Number(u32),
}

/// A position in a list. The gap before an item comes first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Side {
    Before,
    Instead,
}

/// What goes before or instead of the item at each index.
type ListPatch<'a> = BTreeMap<(usize, Side), Vec<Raw<'a>>>;

/// The changes to make, by the node or list that they are in.
pub(super) struct Patches<'a> {
    builder: Builder<'a>,
    fields: AHashMap<Raw<'a>, BTreeMap<usize, Content<'a>>>,
    lists: AHashMap<Raw<'a>, ListPatch<'a>>,
}

impl<'a> Patches<'a> {
    pub fn new(builder: Builder<'a>) -> Patches<'a> {
        Patches { builder, fields: AHashMap::new(), lists: AHashMap::new() }
    }

    /// Items that go into a field come after any that it has been given already.
    pub fn set_field(&mut self, spot: Spot<'a>, content: Content<'a>) {
        let fields = self.fields.entry(spot.holder).or_default();
        match (fields.get_mut(&spot.index), content) {
            (Some(Content::Items(items)), Content::Items(more)) => items.extend(more),
            (_, content) => _ = fields.insert(spot.index, content),
        }
    }

    pub fn add_items(&mut self, list: Raw<'a>, index: usize, side: Side, items: Vec<Raw<'a>>) {
        self.lists.entry(list).or_default().entry((index, side)).or_default().extend(items);
    }

    /// `items` are those of `old`, or copies of them with changes below. Lists within it are
    /// patched too, since a [`Mapper`] is not called for them.
    pub fn patch_list(
        &self,
        old: Raw<'a>,
        items: &[Option<Raw<'a>>],
    ) -> Result<Vec<Option<Raw<'a>>>, Error> {
        let patch = self.lists.get(&old);
        let at = |index, side| patch?.get(&(index, side)).map(|new| new.iter().copied().map(Some));
        let mut patched = Vec::with_capacity(items.len());
        for (index, (&was, &is)) in old.items().iter().zip(items).enumerate() {
            patched.extend(at(index, Side::Before).into_iter().flatten());
            match at(index, Side::Instead) {
                Some(new) => patched.extend(new),
                None => patched.push(self.patch_if_list(was, is)?),
            }
        }
        patched.extend(at(items.len(), Side::Before).into_iter().flatten());
        Ok(patched)
    }

    fn patch_if_list(
        &self,
        old: Option<Raw<'a>>,
        new: Option<Raw<'a>>,
    ) -> Result<Option<Raw<'a>>, Error> {
        let (Some(old), Some(list)) = (old.filter(|old| old.tag() == sys::T_List), new) else {
            return Ok(new);
        };
        let items = self.patch_list(old, list.items())?;
        if items == list.items() { Ok(new) } else { self.builder.list(&items) }
    }
}

impl<'a> Mapper<'a> for Patches<'a> {
    fn leave(&mut self, old: Raw<'a>, new: Raw<'a>, _: Slot<'a>) -> Result<Raw<'a>, Error> {
        let (contents, mut changes) = (self.fields.get(&old), Vec::new());
        for (was, is) in Spot::all_in(old).zip(Spot::all_in(new)) {
            let value = match contents.and_then(|contents| contents.get(&was.index)) {
                Some(Content::Node(node)) => Value::Child(*node),
                Some(Content::Items(items)) => Value::Child(
                    self.builder.list(&Vec::from_iter(items.iter().copied().map(Some)))?,
                ),
                Some(Content::Text(text)) => Value::Text(text.as_deref()),
                Some(Content::Number(number)) => Value::Number((*number).into()),
                None => match self.patch_if_list(was.child(), is.child())? {
                    patched if patched == is.child() => continue,
                    patched => Value::Child(patched),
                },
            };
            changes.push((was.index, value));
        }
        let new = if changes.is_empty() { new } else { self.builder.with_at(new, &changes)? };
        if new == old { Ok(old) } else { settle(self.builder, old, new) }
    }
}
