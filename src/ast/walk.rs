//! Walks that reach every node and use no recursion.

use std::fmt;

use smallvec::SmallVec;

use super::Node;
use super::raw::Raw;
use crate::ffi::sys;

/// An iterator over nodes, each before those below it. Lists are passed through and not yielded.
#[derive(Clone)]
pub struct Walk<'a> {
    pending: Vec<Raw<'a>>,
    /// The node last yielded, whose children have yet to be queued.
    entered: Option<Raw<'a>>,
    descends: bool,
}

impl<'a> Walk<'a> {
    pub(crate) fn new(root: Option<Raw<'a>>) -> Walk<'a> {
        let mut pending = Vec::with_capacity(32);
        pending.extend(root);
        Walk { pending, entered: None, descends: true }
    }

    /// Leaves out everything below the node that was last yielded.
    pub fn skip_children(&mut self) {
        self.entered = None;
    }

    #[inline]
    pub(crate) fn next_raw(&mut self) -> Option<Raw<'a>> {
        loop {
            if let Some(parent) = self.entered.take() {
                for child in parent.child_fields().rev() {
                    self.pending.push(child);
                }
                for &item in parent.items().iter().rev().flatten() {
                    self.pending.push(item);
                }
            }
            let raw = self.pending.pop()?;
            let is_list = raw.tag() == sys::T_List;
            self.entered = (is_list || self.descends).then_some(raw);
            if !is_list {
                return Some(raw);
            }
        }
    }
}

impl<'a> Iterator for Walk<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        self.next_raw().map(Raw::node)
    }
}

impl fmt::Debug for Walk<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Walk").finish_non_exhaustive()
    }
}

impl<'a> Node<'a> {
    /// This node and every node below it. A plain value or an empty list yields nothing.
    pub fn walk(self) -> Walk<'a> {
        Walk::new(self.raw())
    }

    /// The nodes directly below this one, in the order of its fields.
    pub fn children(self) -> Walk<'a> {
        Walk { pending: Vec::new(), entered: self.raw(), descends: false }
    }
}

impl Raw<'_> {
    /// The number of nodes on the longest path down from here, not counting lists.
    pub(crate) fn depth(self) -> usize {
        let mut pending = SmallVec::<[(Raw<'_>, usize); 32]>::from_elem((self, 0), 1);
        let mut deepest = 0;
        while let Some((raw, above)) = pending.pop() {
            let depth = above + usize::from(raw.tag() != sys::T_List);
            deepest = deepest.max(depth);
            for child in raw.children() {
                match child.tag() {
                    sys::T_A_Const | sys::T_String => deepest = deepest.max(depth + 1),
                    _ => pending.push((child, depth)),
                }
            }
        }
        deepest
    }
}
