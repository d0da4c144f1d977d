//! The owner of a parse tree.

use std::fmt;

use super::build::Builder;
use super::raw::Raw;
use super::{List, Node, Walk, compare, hazards};
use crate::ffi::{self, Arena, sys};
use crate::{Dialect, Error, Limits};

/// PostgreSQL's own raw parse tree for some SQL text, in the memory that the parser built it in.
///
/// Trees are equal if they differ only in locations. `Debug` prints an outline.
pub struct Tree {
    arena: Arena,
    /// A list of `RawStmt` in the arena, or NULL.
    root: *mut sys::List,
    pub(crate) dialect: Dialect,
    pub(crate) limits: Limits,
}

// SAFETY: `root` points into the arena, which moves with it.
unsafe impl Send for Tree {}
// SAFETY: nodes never change, and the arena is only used by a thread that has `&mut self`.
unsafe impl Sync for Tree {}

impl Tree {
    pub(crate) fn parse(sql: &str, dialect: Dialect, limits: Limits) -> Result<Tree, Error> {
        let arena = Arena::new()?;
        let root =
            parse_into(&arena, sql, dialect, limits)?.map_or(std::ptr::null_mut(), Raw::as_ptr);
        Ok(Tree { arena, root, dialect, limits })
    }

    pub(crate) fn root(&self) -> Option<Raw<'_>> {
        // SAFETY: the parser or a `Builder` made the nodes in our arena, and nothing changes or
        // frees them.
        unsafe { Raw::new(self.root) }
    }

    /// Replaces the tree with the one that `change` builds from it. The old nodes are shared, never
    /// altered, so after an error the tree is as it was.
    pub(crate) fn replace<T>(
        &mut self,
        change: impl for<'a> FnOnce(&'a Tree, Builder<'a>) -> Result<(Option<Raw<'a>>, T), Error>,
    ) -> Result<T, Error> {
        let (new, result) = change(self, Builder::new(&self.arena))?;
        self.root = new.map_or(std::ptr::null_mut(), Raw::as_ptr);
        Ok(result)
    }

    /// The statements, in order.
    pub fn statements(&self) -> impl ExactSizeIterator<Item = Node<'_>> + Clone {
        List::new(self.root()).iter().map(|item| match item {
            Node::RawStmt(wrapper) => wrapper.stmt().unwrap_or(item),
            _ => item,
        })
    }

    /// Every node, each before those below it. Each statement is below a
    /// [`RawStmt`](super::RawStmt).
    pub fn walk(&self) -> Walk<'_> {
        Walk::new(self.root())
    }
}

/// Parses within the limits, and returns a list of `RawStmt`.
pub(super) fn parse_into<'a>(
    arena: &'a Arena,
    sql: &str,
    dialect: Dialect,
    limits: Limits,
) -> Result<Option<Raw<'a>>, Error> {
    // A level takes at least a byte of text, but for the few that a statement has in any case.
    const FREE_LEVELS: usize = 16;
    limits.check_text(sql, dialect)?;
    hazards::check_signatures(sql, dialect)?;
    let root = ffi::parse(arena, sql, dialect)?;
    // SAFETY: the parser has just built this tree in the arena.
    let root = unsafe { Raw::new(root) };
    if sql.len() + FREE_LEVELS > limits.depth
        && root.is_some_and(|root| root.depth() > limits.depth)
    {
        return Err(limits.too_deep());
    }
    Ok(root)
}

impl PartialEq for Tree {
    fn eq(&self, other: &Tree) -> bool {
        compare::same(self.root(), other.root())
    }
}

impl Eq for Tree {}

impl Node<'_> {
    pub(crate) fn is_same_as(self, other: Node<'_>) -> bool {
        compare::same(self.raw(), other.raw())
    }
}

impl fmt::Debug for Tree {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut statements = self.statements().enumerate();
        statements.try_for_each(|(index, node)| {
            write!(f, "{}{node:?}", if index > 0 { "\n" } else { "" })
        })
    }
}
