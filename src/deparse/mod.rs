//! From a tree back to SQL that means the same.
//!
//! Queries are written here, in Rust, so that they are right by construction and need no second
//! parse. Utility statements go through libpg_query's deparser, whose output is checked.

// The writing methods chain, so most match arms have a value to discard. `return` lets the others
// differ in type.
#![allow(clippy::needless_return)]

mod expression;
mod from;
mod function;
mod json;
mod query;
mod types;
mod utility;
mod writer;
mod xml;

pub(crate) use utility::is_written_in_rust;
use writer::Writer;

use crate::ast::Node;
use crate::ast::place::{Locator, Trail};
use crate::{Dialect, Error, ErrorKind, Limits, Place, Tree};

impl Tree {
    /// The statements as SQL that parses to an equal tree, on one line and joined by `; `.
    ///
    /// It fails rather than return SQL that means something else.
    ///
    /// ```
    /// let tree = pg_parameterize::parse("select a+1 as \"Total\" from t where not(b); commit")?;
    /// assert_eq!(tree.deparse()?, r#"SELECT a + 1 AS "Total" FROM t WHERE NOT b; COMMIT"#);
    /// assert_eq!(tree.deparse_statement(1)?, "COMMIT");
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn deparse(&self) -> Result<String, Error> {
        let mut writer = Writer::new();
        for (index, statement) in self.statements().enumerate() {
            writer.push(if index > 0 { "; " } else { "" });
            write_statement(&mut writer, statement, self.limits)?;
        }
        writer.finish()
    }

    /// The statement at `index` alone.
    pub fn deparse_statement(&self, index: usize) -> Result<String, Error> {
        let missing =
            || Error::new(ErrorKind::Deparse, format!("there is no statement at index {index}"));
        statement_text(self.statements().nth(index).ok_or_else(missing)?, self.limits)
    }

    /// Any node, list or name of this tree alone, as it is spelled in its statement's
    /// [`deparse`](Tree::deparse). An expression has no parentheses around it.
    ///
    /// It is an error if the part has no text of its own, as [`Spans::of`](crate::Spans::of)
    /// explains. For any part but an expression, query or type, this deparses the whole statement.
    ///
    /// ```
    /// use pg_parameterize::ast::Node;
    ///
    /// let tree = pg_parameterize::parse("create table t (id integer primary key, note text)")?;
    /// let column = tree.walk().find(|node| matches!(node, Node::ColumnDef(_))).unwrap();
    /// assert_eq!(tree.deparse_node(column)?, "id int PRIMARY KEY");
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn deparse_node<'a>(&'a self, place: impl Into<Place<'a>>) -> Result<String, Error> {
        let (place, mut writer) = (place.into(), Writer::new());
        match place.as_node() {
            Some(node) if node.is_expression() => writer.expression(node),
            Some(node) if node.is_query() => writer.query(node),
            Some(Node::TypeName(name)) => writer.type_name(Some(name)),
            _ => return self.cut_from_statement(place),
        };
        writer.finish()
    }

    fn cut_from_statement<'a>(&'a self, place: Place<'a>) -> Result<String, Error> {
        let refuse = |why| Error::new(ErrorKind::Deparse, why);
        let trail = Locator::new(self.root()).find(place).map_err(refuse)?;
        let sql = self.deparse_statement(trail.statement())?;
        let again = Tree::parse(&sql, Dialect::default(), self.limits.max_bytes(usize::MAX))?;
        let there = Trail::along(again.root(), &trail.path_alone());
        match there.and_then(|there| again.spans(&sql).at(&there)) {
            Some(span) => Ok(sql[span].to_owned()),
            None => Err(refuse(format!("this {} has no text of its own", trail.describe()))),
        }
    }
}

/// The name, in quotes if it needs them.
pub(crate) fn name_text(name: &str) -> String {
    std::mem::take(&mut Writer::new().name(name).out)
}

pub(crate) fn statement_text(statement: Node<'_>, limits: Limits) -> Result<String, Error> {
    let mut writer = Writer::new();
    write_statement(&mut writer, statement, limits)?;
    writer.finish()
}

fn write_statement(writer: &mut Writer, statement: Node<'_>, limits: Limits) -> Result<(), Error> {
    if statement.is_query() {
        writer.query(statement);
    } else {
        writer.push(&utility::deparse(statement, limits)?);
    }
    Ok(())
}
