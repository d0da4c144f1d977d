//! The entry points that take text, with and without settings.

use crate::text::{normalize, scan};
use crate::{
    Dialect, Error, Fingerprint, Limits, NormalizeOptions, Parameterized, ParseMode, Split, Token,
    Tree,
};

/// The free functions of this crate, with a [`Dialect`] and [`Limits`] of your choice. It holds no
/// other state.
///
/// ```
/// use pg_parameterize::{Dialect, Parser};
///
/// let parser = Parser::new().dialect(Dialect::default().standard_conforming_strings(false));
/// assert_eq!(parser.scan(r"SELECT 'it\'s'")?.len(), 2);
/// # Ok::<(), pg_parameterize::Error>(())
/// ```
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Parser {
    dialect: Dialect,
    limits: Limits,
}

impl Parser {
    /// A parser with the default dialect and limits.
    pub fn new() -> Parser {
        Parser::default()
    }

    /// Sets the dialect.
    #[must_use]
    pub fn dialect(self, dialect: Dialect) -> Parser {
        Parser { dialect, ..self }
    }

    /// Sets the limits.
    #[must_use]
    pub fn limits(self, limits: Limits) -> Parser {
        Parser { limits, ..self }
    }

    /// See [`parameterize`].
    pub fn parameterize<'a>(&self, sql: &'a str) -> Result<Parameterized<'a>, Error> {
        Parameterized::parse(sql, self.dialect, self.limits)
    }

    /// See [`parse`].
    pub fn parse(&self, sql: &str) -> Result<Tree, Error> {
        Tree::parse(sql, self.dialect, self.limits)
    }

    /// Parses a text that is not a list of statements, such as the name of a type.
    ///
    /// ```
    /// use pg_parameterize::{ParseMode, Parser, ast::Node};
    ///
    /// let tree = Parser::new().parse_as("varchar(32)[]", ParseMode::TypeName)?;
    /// let Some(Node::TypeName(name)) = tree.statements().next() else { unreachable!() };
    /// assert_eq!(name.array_bounds().len(), 1);
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn parse_as(&self, sql: &str, mode: ParseMode) -> Result<Tree, Error> {
        let mut dialect = self.dialect;
        dialect.mode = mode;
        Tree::parse(sql, dialect, self.limits)
    }

    /// See [`parse_plpgsql`](crate::parse_plpgsql).
    #[cfg(feature = "plpgsql")]
    pub fn parse_plpgsql(&self, sql: &str) -> Result<crate::Plpgsql, Error> {
        crate::Plpgsql::parse(sql, self.dialect, self.limits)
    }

    /// See [`normalize`](crate::normalize).
    ///
    /// ```
    /// use pg_parameterize::{NormalizeOptions, Parser};
    ///
    /// let options = NormalizeOptions::default().strip_comments(true).squash_lists(true);
    /// let sql = "SELECT a /* mine */ FROM t WHERE b IN (1, 2, 3)";
    /// let text = Parser::new().normalize(sql, options)?;
    /// assert_eq!(text, "SELECT a FROM t WHERE b IN ($1 /*, ... */)");
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn normalize(&self, sql: &str, options: NormalizeOptions) -> Result<String, Error> {
        Ok(normalize::normalize(sql, Some(&self.parse(sql)?), self.dialect, options))
    }

    /// See [`redact`].
    pub fn redact(&self, sql: &str, options: NormalizeOptions) -> String {
        normalize::normalize(sql, None, self.dialect, options)
    }

    /// See [`fingerprint`].
    pub fn fingerprint(&self, sql: &str) -> Result<Fingerprint, Error> {
        self.parse(sql)?.fingerprint()
    }

    /// See [`scan`](crate::scan).
    pub fn scan(&self, sql: &str) -> Result<Vec<Token>, Error> {
        scan::scan(sql, self.dialect, self.limits)
    }

    /// See [`split`].
    pub fn split<'a>(&self, sql: &'a str) -> Split<'a> {
        Split::new(sql.as_bytes(), self.dialect)
    }
}

/// Turns every literal that is safe to lift into a parameter. The result is for running.
///
/// A statement that cannot be prepared is not an error: see [`Parameterized::skipped`].
/// Each call parses; a [`Rewriter`](crate::Rewriter) does not.
///
/// ```
/// let statement = pg_parameterize::parameterize("SELECT * FROM t WHERE id = 42 AND tag = 'new'")?;
/// assert_eq!(statement.sql(), "SELECT * FROM t WHERE id = $1 AND tag = $2");
/// let values: Vec<_> = statement.params().iter().map(|p| (p.type_oid(), p.value())).collect();
/// assert_eq!(values, [(23, "42"), (0, "new")]);
/// # Ok::<(), pg_parameterize::Error>(())
/// ```
pub fn parameterize(sql: &str) -> Result<Parameterized<'_>, Error> {
    Parser::new().parameterize(sql)
}

/// Parses any number of statements with PostgreSQL 18's grammar.
///
/// ```
/// let tree = pg_parameterize::parse("BEGIN; SELECT 1")?;
/// let kinds: Vec<_> = tree.statements().map(|statement| statement.type_name()).collect();
/// assert_eq!(kinds, ["TransactionStmt", "SelectStmt"]);
/// # Ok::<(), pg_parameterize::Error>(())
/// ```
pub fn parse(sql: &str) -> Result<Tree, Error> {
    Parser::new().parse(sql)
}

/// Replaces every value with `$n`, in any kind of statement. The result is for reading, in logs and
/// statistics: it may not run, and if it does it may mean something else. Comments stay;
/// [`Parser::normalize`] can strip them.
///
/// ```
/// let text = pg_parameterize::normalize("ALTER ROLE ann PASSWORD 'hunter2'")?;
/// assert_eq!(text, "ALTER ROLE ann PASSWORD $1");
/// # Ok::<(), pg_parameterize::Error>(())
/// ```
pub fn normalize(sql: &str) -> Result<String, Error> {
    Parser::new().normalize(sql, NormalizeOptions::default())
}

/// Like [`normalize`](crate::normalize) but without parsing, for text that is cut short or invalid.
/// It replaces every string and number, with its sign, and takes linear time on any input.
///
/// ```
/// assert_eq!(pg_parameterize::redact("SELEC 7, 'cut sho"), "SELEC $1, $2");
/// ```
pub fn redact(sql: &str) -> String {
    Parser::new().redact(sql, NormalizeOptions::default())
}

/// A lossy digest of the statements' structure, equal to libpg_query's.
///
/// ```
/// use pg_parameterize::fingerprint;
///
/// assert_eq!(fingerprint("SELECT 1")?, fingerprint("select 2")?);
/// assert_eq!(fingerprint("SELECT 1")?.to_string(), "50fde20626009aba");
/// # Ok::<(), pg_parameterize::Error>(())
/// ```
pub fn fingerprint(sql: &str) -> Result<Fingerprint, Error> {
    Parser::new().fingerprint(sql)
}

/// The tokens of the text, comments included.
///
/// ```
/// use pg_parameterize::{TokenKind, scan};
///
/// let tokens = scan("SELECT 'é'")?;
/// assert_eq!((tokens[1].kind(), tokens[1].span()), (TokenKind::String, 7..11));
/// # Ok::<(), pg_parameterize::Error>(())
/// ```
pub fn scan(sql: &str) -> Result<Vec<Token>, Error> {
    Parser::new().scan(sql)
}

/// The byte spans of the statements, without their semicolons or the comments and space around
/// them.
///
/// It does not parse, so it cannot fail, and a bad statement does not hide the ones after it. A
/// psql backslash command is a piece of its own, to the end of its line.
///
/// ```
/// let sql = "SELECT ';'; ; -- done\n COMMIT";
/// let statements: Vec<_> = pg_parameterize::split(sql).map(|span| &sql[span]).collect();
/// assert_eq!(statements, ["SELECT ';'", "COMMIT"]);
/// ```
pub fn split(sql: &str) -> Split<'_> {
    Parser::new().split(sql)
}
