//! A tree as the JSON of libpg_query's `pg_query_parse`.
//!
//! `value` says what the JSON of each node is, going by the node schema. `text` and `serialize`
//! only write that out.

#[cfg(feature = "serde")]
mod serialize;
mod text;
mod value;

use crate::{Error, Tree};

impl Tree {
    /// The tree as JSON, byte for byte as libpg_query's `pg_query_parse` writes it. With the
    /// feature `serde`, a tree is also `Serialize`, and gives the same value.
    ///
    /// It fails only with [`ErrorKind::Limit`](crate::ErrorKind::Limit), if `SET (a, b, …) = source`
    /// would repeat its source too often: the format has a copy for each column.
    ///
    /// ```
    /// let json = pg_parameterize::parse("LISTEN jobs")?.to_json()?;
    /// let statement = r#"{"stmt":{"ListenStmt":{"conditionname":"jobs"}}}"#;
    /// assert_eq!(json, format!(r#"{{"version":180006,"stmts":[{statement}]}}"#));
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn to_json(&self) -> Result<String, Error> {
        text::write(self.root())
    }
}
