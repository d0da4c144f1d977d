//! What a proxy needs to know to route a statement.

mod columns;
mod gather;
mod key;
mod keys;
mod levels;
mod names;
mod transaction;

use std::sync::Arc;

pub use key::{Key, KeyValue};
pub use names::FilterColumn;
use transaction::Modes;
pub use transaction::{IsolationLevel, TransactionMode};

use crate::Tree;
use crate::ast::RangeVar;

/// What a statement reads, writes and calls, as far as its text shows.
///
/// Views, triggers, rules and the bodies of functions are invisible to it, so a router should check
/// [`functions`](Summary::functions) against its own list of those that write.
///
/// ```
/// use pg_parameterize::{ColumnUse, StatementKind, parameterize};
///
/// let statement = parameterize("SELECT * FROM orders o WHERE o.tenant = 7 FOR UPDATE")?;
/// let summary = statement.summary()?;
/// assert_eq!(summary.kind(), StatementKind::Select);
/// assert!(summary.is_write());
///
/// let key = &summary.param_columns()[0];
/// assert_eq!((key.param(), key.column(), key.usage()), (1, "tenant", ColumnUse::Equals));
/// assert_eq!(key.table().unwrap().name(), "orders");
/// # Ok::<(), pg_parameterize::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Summary {
    kind: StatementKind,
    is_write: bool,
    modes: Modes,
    tables_read: Vec<Name>,
    tables_written: Vec<Name>,
    functions: Vec<Name>,
    param_columns: Vec<ParamColumn>,
}

/// The kind of a statement.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum StatementKind {
    /// SELECT, VALUES or TABLE.
    Select,
    /// INSERT.
    Insert,
    /// UPDATE.
    Update,
    /// DELETE.
    Delete,
    /// MERGE.
    Merge,
    /// COPY, in either direction.
    Copy,
    /// EXPLAIN.
    Explain,
    /// BEGIN, COMMIT, ROLLBACK, SAVEPOINT and their like.
    Transaction,
    /// SET or RESET.
    Set,
    /// SHOW.
    Show,
    /// Any other statement, such as DDL.
    Utility,
    /// The text holds more than one statement. The rest of the summary covers them all.
    Multiple,
    /// The text holds no statement.
    Empty,
}

/// The name of a table or function, with case folded as PostgreSQL folds it.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Name {
    schema: Option<Arc<str>>,
    name: Arc<str>,
}

/// A column that a parameter is compared with or stored in.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ParamColumn {
    param: usize,
    table: Option<Name>,
    column: Arc<str>,
    usage: ColumnUse,
}

/// How a parameter meets a column.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ColumnUse {
    /// Every row of the column's table that the statement touches has this value, or one of the
    /// values of this IN list, so they can choose a shard for that table. It says nothing of the
    /// statement's other tables. If the parameter is cast, read its value as that type.
    ///
    /// It is given for `=` or an IN list of nothing but parameters, under nothing but AND, in the
    /// WHERE or an inner join's ON of the query that names the table. Any other mention of a table
    /// of that name must have the same condition with the same parameters, and nothing may assign
    /// the column. In a subquery that can see outer columns, the column must be qualified.
    Equals,
    /// Any other comparison.
    Compared,
    /// The value of a new row.
    Inserted,
    /// The new value in a SET.
    Assigned,
}

impl Summary {
    /// The kind of statement.
    pub fn kind(&self) -> StatementKind {
        self.kind
    }

    /// Whether it needs a primary: it changes data, also in a CTE, by SELECT INTO or under EXPLAIN
    /// ANALYZE; locks rows; calls `nextval` or `setval`; makes its transaction READ WRITE or
    /// SERIALIZABLE; or is a utility statement that is not known to be harmless.
    pub fn is_write(&self) -> bool {
        self.is_write
    }

    /// What it says of the transaction that it starts or is in, by BEGIN, START TRANSACTION, SET
    /// TRANSACTION, or a SET of `transaction_read_only` or `transaction_isolation`. A call of
    /// `set_config` is not followed.
    ///
    /// ```
    /// use pg_parameterize::{IsolationLevel, parse};
    ///
    /// let mode = parse("BEGIN ISOLATION LEVEL REPEATABLE READ, READ ONLY")?.summary().transaction();
    /// assert_eq!(mode.read_only(), Some(true));
    /// assert_eq!(mode.isolation(), Some(IsolationLevel::RepeatableRead));
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn transaction(&self) -> TransactionMode {
        self.modes.current
    }

    /// What it says of the session's later transactions, by SET SESSION CHARACTERISTICS or a SET of
    /// `default_transaction_read_only` or `default_transaction_isolation`.
    pub fn later_transactions(&self) -> TransactionMode {
        self.modes.later
    }

    /// The tables and views that it reads from, sorted, each once. CTEs are not among them.
    pub fn tables_read(&self) -> &[Name] {
        &self.tables_read
    }

    /// The tables that it changes, sorted, each once. For DDL these are the relations that it
    /// names, such as the table of a trigger that it drops.
    pub fn tables_written(&self) -> &[Name] {
        &self.tables_written
    }

    /// The functions that it calls, sorted, each once.
    pub fn functions(&self) -> &[Name] {
        &self.functions
    }

    /// The columns that parameters meet, by parameter number. [`Tree::keys`] also has literals.
    pub fn param_columns(&self) -> &[ParamColumn] {
        &self.param_columns
    }

    /// The most memory that this can be holding. A summary that depends on the text's values is
    /// too large for any cache, since it would be wrong for other texts of the same shape.
    pub(crate) fn bytes(&self) -> usize {
        const PER_STRING: usize = 32;
        if self.modes.depends_on_values {
            return usize::MAX;
        }
        let lists = [&self.tables_read, &self.tables_written, &self.functions];
        let names = lists.into_iter().flatten().map(|name| {
            size_of::<Name>() + 2 * PER_STRING + name.name.len() + name.schema().map_or(0, str::len)
        });
        // Neighbours, such as the items of an IN list, share their strings.
        let runs = self.param_columns.chunk_by(|a, b| Arc::ptr_eq(&a.column, &b.column));
        let columns = runs.map(|run| size_of_val(run) + PER_STRING + run[0].column.len());
        size_of::<Summary>() + names.sum::<usize>() + columns.sum::<usize>()
    }
}

impl Name {
    fn new(schema: Option<&str>, name: Option<&str>) -> Name {
        Name { schema: schema.map(Into::into), name: name.unwrap_or_default().into() }
    }

    fn of(table: RangeVar<'_>) -> Name {
        Name::new(table.schemaname(), table.relname())
    }

    /// The schema, if the text gives one.
    pub fn schema(&self) -> Option<&str> {
        self.schema.as_deref()
    }

    /// The name within the schema.
    pub fn name(&self) -> &str {
        &self.name
    }
}

impl ParamColumn {
    /// The `n` of `$n`.
    pub fn param(&self) -> usize {
        self.param
    }

    /// The column's table, with aliases resolved. `None` if only the catalog could tell, or if the
    /// column belongs to a subquery or CTE.
    pub fn table(&self) -> Option<&Name> {
        self.table.as_ref()
    }

    /// The column's name.
    pub fn column(&self) -> &str {
        &self.column
    }

    /// How the two meet.
    pub fn usage(&self) -> ColumnUse {
        self.usage
    }
}

impl Tree {
    /// What the statements read, write and call.
    pub fn summary(&self) -> Summary {
        gather::summarize(self)
    }
}
