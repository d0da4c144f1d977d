//! PL/pgSQL: libpg_query's JSON for each function, and the SQL inside it.

mod body;
mod compile;
mod offsets;

use std::ops::Range;

use crate::ast::Node;
use crate::{Dialect, Error, Limits, ParseMode, Parser, Tree};

/// What libpg_query writes for a function in any other language.
const OTHER_LANGUAGE: &str = r#"{"PLpgSQL_function":{"datums":[]}}"#;

/// Parses the body of each CREATE FUNCTION, CREATE PROCEDURE and DO in the text, and checks the
/// syntax of the SQL inside. Other statements are passed over. It needs the feature `plpgsql`.
///
/// ```
/// let sql = "DO $$ BEGIN IF ready() THEN DELETE FROM jobs; END IF; END $$";
/// let parsed = pg_parameterize::parse_plpgsql(sql)?;
/// assert!(parsed.json().contains("PLpgSQL_stmt_if"));
///
/// let [condition, delete] = parsed.embedded_sql() else { unreachable!() };
/// assert_eq!(&sql[condition.span()], "ready()");
/// assert_eq!(delete.parse()?.summary().tables_written()[0].name(), "jobs");
/// # Ok::<(), pg_parameterize::Error>(())
/// ```
pub fn parse_plpgsql(sql: &str) -> Result<Plpgsql, Error> {
    Parser::new().parse_plpgsql(sql)
}

/// The functions and DO blocks of a text, from [`parse_plpgsql`].
#[derive(Clone, Debug)]
pub struct Plpgsql {
    json: String,
    embedded_sql: Vec<EmbeddedSql>,
}

/// A statement, an expression or an assignment in a PL/pgSQL body.
#[derive(Clone, Debug)]
pub struct EmbeddedSql {
    sql: String,
    mode: ParseMode,
    span: Range<usize>,
    parser: Parser,
}

impl Plpgsql {
    pub(crate) fn parse(sql: &str, dialect: Dialect, limits: Limits) -> Result<Plpgsql, Error> {
        let tree = Tree::parse(sql, dialect, limits)?;
        let (mut functions, mut embedded_sql) = (Vec::new(), Vec::new());
        let mut walk = tree.walk();
        while let Some(Node::RawStmt(statement)) = walk.next() {
            walk.skip_children();
            if !matches!(statement.stmt(), Some(Node::CreateFunctionStmt(_) | Node::DoStmt(_))) {
                continue;
            }
            functions.push(match body::Body::of(statement, sql, dialect)? {
                Some(body) => compile::compile(&body, dialect, limits, &mut embedded_sql)?,
                None => OTHER_LANGUAGE.to_owned(),
            });
        }
        embedded_sql.sort_by_key(|embedded| embedded.span.start);
        Ok(Plpgsql { json: format!("[{}]", functions.join(",")), embedded_sql })
    }

    /// The JSON of libpg_query's `pg_query_parse_plpgsql`, on one line. It is an array with an item
    /// for each function or DO block, in whatever language.
    pub fn json(&self) -> &str {
        &self.json
    }

    /// Every piece of SQL in the bodies, in the order of the text. For `EXECUTE` that is the
    /// expression which gives the string, and not the statement in it.
    pub fn embedded_sql(&self) -> &[EmbeddedSql] {
        &self.embedded_sql
    }
}

impl EmbeddedSql {
    /// The text that PL/pgSQL gives to the SQL parser. `PERFORM` has become ` SELECT`, and an INTO
    /// clause has become spaces. So in a dollar-quoted body, each byte is as far from the start of
    /// this text as from the start of its [`span`](Self::span).
    pub fn sql(&self) -> &str {
        &self.sql
    }

    /// Whether the text is a statement, an expression or an assignment.
    pub fn mode(&self) -> ParseMode {
        self.mode
    }

    /// Its bytes in the text that was given to [`parse_plpgsql`].
    pub fn span(&self) -> Range<usize> {
        self.span.clone()
    }

    /// Its tree, whose locations are offsets into [`sql`](Self::sql). The syntax has been checked
    /// already, so this fails only if memory runs out.
    pub fn parse(&self) -> Result<Tree, Error> {
        self.parser.parse_as(&self.sql, self.mode)
    }
}
