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

use writer::Writer;

use crate::ast::Node;
use crate::{Error, ErrorKind, Limits, Tree};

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
        let mut writer = Writer::new();
        write_statement(
            &mut writer,
            self.statements().nth(index).ok_or_else(missing)?,
            self.limits,
        )?;
        writer.finish()
    }
}

fn write_statement(writer: &mut Writer, statement: Node<'_>, limits: Limits) -> Result<(), Error> {
    if statement.is_query() {
        writer.query(statement);
    } else {
        writer.push(&utility::deparse(statement, limits)?);
    }
    Ok(())
}
