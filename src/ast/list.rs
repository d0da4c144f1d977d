//! Lists of nodes.

use std::{fmt, slice};

use super::Node;
use super::raw::Raw;

/// A list of nodes. An item that PostgreSQL leaves NULL, as for a plain `DISTINCT`, is an empty
/// list.
#[derive(Clone, Copy)]
pub struct List<'a>(Option<Raw<'a>>);

impl<'a> List<'a> {
    pub(super) fn new(raw: Option<Raw<'a>>) -> List<'a> {
        List(raw)
    }

    pub(crate) fn raw(self) -> Option<Raw<'a>> {
        self.0
    }

    /// The number of items.
    #[inline]
    pub fn len(self) -> usize {
        self.iter().len()
    }

    /// Whether there are no items.
    #[inline]
    pub fn is_empty(self) -> bool {
        self.len() == 0
    }

    /// The item at `index`.
    #[inline]
    pub fn get(self, index: usize) -> Option<Node<'a>> {
        self.iter().nth(index)
    }

    /// The items, in order.
    #[inline]
    pub fn iter(self) -> Items<'a> {
        Items(self.0.map_or(&[][..], Raw::items).iter())
    }

    /// The last part of a qualified name.
    pub fn last_name(self) -> Option<&'a str> {
        self.iter().next_back()?.as_str()
    }

    /// The name, if it is unqualified or in `pg_catalog`.
    pub(crate) fn catalog_name(self) -> Option<&'a str> {
        let is_built_in =
            self.len() == 1 || self.len() == 2 && self.get(0)?.as_str()? == "pg_catalog";
        self.last_name().filter(|_| is_built_in)
    }
}

/// An iterator over a [`List`].
#[derive(Clone)]
pub struct Items<'a>(slice::Iter<'a, Option<Raw<'a>>>);

#[inline]
fn item<'a>(cell: &Option<Raw<'a>>) -> Node<'a> {
    cell.map_or(Node::List(List(None)), Raw::node)
}

impl<'a> Iterator for Items<'a> {
    type Item = Node<'a>;

    #[inline]
    fn next(&mut self) -> Option<Node<'a>> {
        self.0.next().map(item)
    }

    #[inline]
    fn nth(&mut self, n: usize) -> Option<Node<'a>> {
        self.0.nth(n).map(item)
    }

    #[inline]
    fn size_hint(&self) -> (usize, Option<usize>) {
        self.0.size_hint()
    }
}

impl DoubleEndedIterator for Items<'_> {
    #[inline]
    fn next_back(&mut self) -> Option<Self::Item> {
        self.0.next_back().map(item)
    }
}

impl ExactSizeIterator for Items<'_> {}

impl<'a> IntoIterator for List<'a> {
    type Item = Node<'a>;
    type IntoIter = Items<'a>;

    #[inline]
    fn into_iter(self) -> Items<'a> {
        self.iter()
    }
}

impl<'a> From<List<'a>> for Node<'a> {
    fn from(list: List<'a>) -> Node<'a> {
        Node::List(list)
    }
}

impl fmt::Debug for List<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.iter().fmt(f)
    }
}

impl fmt::Debug for Items<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_list().entries(self.clone()).finish()
    }
}
