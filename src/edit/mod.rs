//! Edits that always leave a tree which the grammar could have produced.
//!
//! The callers' requests are gathered first, and `plan` sorts them into two kinds. In a query,
//! expression or type, new nodes are patched in, and the statement must then read back the same
//! from its own SQL. Elsewhere in a utility statement that check is not open to us, because
//! libpg_query's deparser can crash on an ill-formed tree. There `respell` edits the SQL instead.

mod expression;
mod patch;
mod plan;
mod rename;
mod respell;
mod settle;

use std::fmt::{self, Display};

pub use expression::Expr;

use crate::ast::Node;
use crate::ast::build::Builder;
use crate::ast::frames::Frame;
use crate::ast::raw::Raw;
use crate::{Dialect, Error, ErrorKind, Limits, Place, Tree};

/// The changes that one call of [`Tree::edit`] is to make.
///
/// Each names a [`Place`] in the tree as it was before any of them. New parts are given as SQL,
/// spelled as they would be in that place, with standard-conforming strings. The text is parsed on
/// its own, so it keeps its meaning without parentheses and cannot reach outside its place. Where
/// it goes into a list, it may be several items. Make a value into SQL with [`Expr`].
pub struct Edits<'a> {
    builder: Builder<'a>,
    limits: Limits,
    requests: Vec<(Place<'a>, Request<'a>)>,
}

enum Request<'a> {
    Replace(String),
    Remove,
    InsertBefore(String),
    InsertAfter(String),
    Push(String),
    Rename(String),
    /// A node that this crate has built, and knows to be of the kind that the place takes.
    Put(Raw<'a>),
    /// The same for the value of an enum.
    PutNumber(u32),
}

impl Tree {
    /// Replaces, inserts and removes any nodes, list items and names.
    ///
    /// `describe` reads the tree and says what to change. All of the changes then happen, or after
    /// an error none does. It is an error if a change cannot apply, if two overlap, or if they leave
    /// a tree that the grammar could not have produced. Locations in new nodes mean nothing.
    ///
    /// ```
    /// use pg_parameterize::{Expr, Place, ast::Node, parse};
    ///
    /// let mut tree = parse("select a, b from t where c = 1 limit 5")?;
    /// tree.edit(|tree, edits| {
    ///     let Some(Node::SelectStmt(select)) = tree.statements().next() else { return Ok(()) };
    ///     edits.remove(Place::item(select.target_list(), 0));
    ///     edits.push(Place::field(select, "sort_clause"), "b DESC");
    ///     edits.remove(Place::field(select, "limit_count"));
    ///     for node in tree.walk().filter(|node| node.as_constant().is_some()).take(1) {
    ///         edits.replace(node, Expr::string("it's"));
    ///     }
    ///     Ok(())
    /// })?;
    /// assert_eq!(tree.deparse()?, "SELECT b FROM t WHERE c = 'it''s' ORDER BY b DESC");
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn edit<T>(
        &mut self,
        describe: impl for<'a> FnOnce(&'a Tree, &mut Edits<'a>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.replace(|tree, builder| {
            let mut edits = Edits { builder, limits: tree.limits, requests: Vec::new() };
            let result = describe(tree, &mut edits)?;
            Ok((plan::carry_out(tree, edits)?, result))
        })
    }
}

impl<'a> Edits<'a> {
    /// Puts `sql` in place of a node or a whole list, or into an empty field.
    pub fn replace(&mut self, place: impl Into<Place<'a>>, sql: impl Display) {
        self.requests.push((place.into(), Request::Replace(sql.to_string())));
    }

    /// Takes an item out of its list, or empties a field.
    pub fn remove(&mut self, place: impl Into<Place<'a>>) {
        self.requests.push((place.into(), Request::Remove));
    }

    /// Puts `sql` before an item of a list, or before a statement.
    pub fn insert_before(&mut self, item: impl Into<Place<'a>>, sql: impl Display) {
        self.requests.push((item.into(), Request::InsertBefore(sql.to_string())));
    }

    /// Puts `sql` after an item of a list, or after a statement.
    pub fn insert_after(&mut self, item: impl Into<Place<'a>>, sql: impl Display) {
        self.requests.push((item.into(), Request::InsertAfter(sql.to_string())));
    }

    /// Adds `sql` to the end of a list. Name one that may be empty with [`Place::field`].
    pub fn push(&mut self, list: impl Into<Place<'a>>, sql: impl Display) {
        self.requests.push((list.into(), Request::Push(sql.to_string())));
    }

    /// Sets a field or list item that holds a name, or any other plain string. `name` is not SQL:
    /// it is kept exactly, and is quoted when deparsed if it needs to be.
    pub fn rename(&mut self, place: impl Into<Place<'a>>, name: &str) {
        self.requests.push((place.into(), Request::Rename(name.to_owned())));
    }

    fn put(&mut self, place: Place<'a>, node: Raw<'a>) {
        self.requests.push((place, Request::Put(node)));
    }

    fn put_number(&mut self, place: Place<'a>, number: u32) {
        self.requests.push((place, Request::PutNumber(number)));
    }

    /// The one or more parts in `sql`, as the first of the frames that takes it reads them.
    fn parse(&self, frames: &[Frame], sql: &str) -> Result<Vec<Raw<'a>>, Error> {
        let read = |frame: &Frame| frame.parse(self.builder, sql, Dialect::default(), self.limits);
        let first = read(&frames[0]);
        let parts = first.or_else(|error| frames[1..].iter().flat_map(read).next().ok_or(error))?;
        let is_zero = |node: Node<'_>| node.as_param() == Some(0);
        if parts.iter().any(|part| part.node().walk().any(is_zero)) {
            return Err(refuse("parameters are numbered from 1"));
        }
        Ok(parts)
    }
}

impl fmt::Debug for Edits<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Edits").field("count", &self.requests.len()).finish_non_exhaustive()
    }
}

fn refuse(why: impl Into<String>) -> Error {
    Error::new(ErrorKind::Edit, why)
}
