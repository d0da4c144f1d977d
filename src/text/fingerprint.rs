//! libpg_query's fingerprint, version 3, computed from the node schema.
//!
//! It is XXH3 over the names and values of a tree's nodes and fields. libpg_query's own function
//! gives the same values, but aborts if an allocation fails.

use std::fmt;
use std::io::Write;

use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64_with_seed;

use crate::ast::raw::{Raw, Value};
use crate::ast::schema::{Field, FieldKind};
use crate::ast::{Node, RangeVar};
use crate::ffi::sys;
use crate::{Error, ErrorKind, Tree, stack};

const SEED: u64 = 3;
const DEPTH_CUT_OFF: usize = 100;
/// `SET (a, b, …) = source` hashes its source once for each column, and such statements can nest.
const MOST_REPEATED_NODES: usize = 4_000_000;

/// A 64-bit digest of a statement's structure, equal to libpg_query's. `Display` gives its 16 hex
/// digits.
///
/// It is for grouping statements in statistics, and it is lossy: it ignores values, the order of
/// select lists, schemas, aliased tables' names and runs of digits in table names. Never use it as
/// a cache key.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Fingerprint(u64);

impl Fingerprint {
    /// The digest as a number.
    pub fn value(self) -> u64 {
        self.0
    }
}

impl From<u64> for Fingerprint {
    fn from(value: u64) -> Fingerprint {
        Fingerprint(value)
    }
}

impl fmt::Display for Fingerprint {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{:016x}", self.0)
    }
}

/// Options for [`Tree::fingerprint_with`], which are libpg_query's. Each is off by default.
///
/// `ignore_aliases` and `include_schemas` together count tables as libpg_query 17 did.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct FingerprintOptions {
    ignore_aliases: bool,
    include_schemas: bool,
    full_table_names: bool,
}

impl FingerprintOptions {
    /// Counts a table by its name even if it has an alias.
    #[must_use]
    pub fn ignore_aliases(self, ignore_aliases: bool) -> FingerprintOptions {
        FingerprintOptions { ignore_aliases, ..self }
    }

    /// Counts the schemas of the tables in queries.
    #[must_use]
    pub fn include_schemas(self, include_schemas: bool) -> FingerprintOptions {
        FingerprintOptions { include_schemas, ..self }
    }

    /// Counts runs of digits in table names, so that `orders_2024` and `orders_2025` differ.
    #[must_use]
    pub fn full_table_names(self, full_table_names: bool) -> FingerprintOptions {
        FingerprintOptions { full_table_names, ..self }
    }
}

impl Tree {
    /// The same as [`fingerprint`](crate::fingerprint) of the text.
    pub fn fingerprint(&self) -> Result<Fingerprint, Error> {
        self.fingerprint_with(FingerprintOptions::default())
    }

    /// The fingerprint that libpg_query gives with these options.
    ///
    /// ```
    /// use pg_parameterize::{FingerprintOptions, parse};
    ///
    /// let (a, b) = (parse("TABLE a.t")?, parse("TABLE b.t")?);
    /// assert_eq!(a.fingerprint()?, b.fingerprint()?);
    /// let options = FingerprintOptions::default().include_schemas(true);
    /// assert_ne!(a.fingerprint_with(options)?, b.fingerprint_with(options)?);
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn fingerprint_with(&self, options: FingerprintOptions) -> Result<Fingerprint, Error> {
        let bytes = Vec::with_capacity(512);
        let mut stream = Stream { bytes, options, repeats: 0, repeated_nodes: 0 };
        stream.node(self.root(), Context { parent: sys::T_Invalid, field: "", depth: 0 });
        if stream.repeated_nodes > MOST_REPEATED_NODES {
            return Err(Error::new(
                ErrorKind::Limit,
                "the statement's multi-column assignments are too large to fingerprint",
            ));
        }
        Ok(Fingerprint(xxh3_64_with_seed(&stream.bytes, SEED)))
    }
}

/// Where a node is: in which field of which kind of parent, and how deep.
#[derive(Clone, Copy)]
struct Context {
    parent: sys::NodeTag,
    field: &'static str,
    depth: usize,
}

/// The bytes to hash.
struct Stream {
    bytes: Vec<u8>,
    options: FingerprintOptions,
    /// How many repeated sources the walk is inside.
    repeats: usize,
    repeated_nodes: usize,
}

impl Stream {
    fn put<const N: usize>(&mut self, parts: [&str; N]) {
        for part in parts {
            self.bytes.extend_from_slice(part.as_bytes());
        }
    }

    fn node(&mut self, raw: Option<Raw<'_>>, context: Context) {
        self.repeated_nodes += usize::from(self.repeats > 0);
        let is_wanted = context.depth < DEPTH_CUT_OFF && self.repeated_nodes <= MOST_REPEATED_NODES;
        let Some(raw) = raw.filter(|_| is_wanted) else { return };
        match raw.node() {
            Node::AConst(_)
            | Node::ParamRef(_)
            | Node::SetToDefault(_)
            | Node::Alias(_)
            | Node::Integer(0) => {}
            Node::TypeCast(cast)
                if matches!(cast.arg(), Some(Node::AConst(_) | Node::ParamRef(_))) => {}
            Node::String(text) => self.put(["Stringstr", text]),
            Node::Float(text) => self.put(["Floatstr", text]),
            Node::Integer(number) => _ = write!(self.bytes, "Integerival{number}"),
            Node::Boolean(value) => _ = write!(self.bytes, "Booleanboolval{value}"),
            Node::List(_) => self.list(raw, Context { depth: context.depth + 1, ..context }),
            _ => {
                self.put([raw.schema().name]);
                self.fields(raw, context);
            }
        }
    }

    fn fields(&mut self, raw: Raw<'_>, context: Context) {
        match raw.node() {
            Node::RangeVar(table) => return self.relation(table, context),
            Node::CreateForeignTableStmt(_) => self.put(["base"]),
            _ => {}
        }
        let repeats = usize::from(raw.repeats_source());
        self.repeats += repeats;
        stack::recurse(|| {
            for &index in raw.schema().hashed {
                let (field, value) = raw.get(index);
                self.field(raw, field, value, context);
            }
        });
        self.repeats -= repeats;
    }

    /// Some lists are sets: their items count once each, in the order of their hashes.
    fn list(&mut self, list: Raw<'_>, context: Context) {
        let is_set = matches!(
            context.field,
            "fromClause" | "targetList" | "cols" | "rexpr" | "valuesLists" | "args"
        );
        if !is_set || list.items().len() == 1 {
            for &item in list.items() {
                self.node(item, context);
            }
            return;
        }
        let first = self.bytes.len();
        let mut items = SmallVec::<[(u64, usize, usize); 8]>::new();
        for &item in list.items() {
            let start = self.bytes.len();
            self.node(item, context);
            if self.bytes.len() > start {
                let hash = xxh3_64_with_seed(&self.bytes[start..], SEED);
                items.push((hash, start, self.bytes.len()));
            }
        }
        items.sort_unstable();
        items.dedup_by_key(|(hash, ..)| *hash);
        let unsorted = first..self.bytes.len();
        for (_, start, end) in items {
            self.bytes.extend_from_within(start..end);
        }
        self.bytes.drain(unsorted);
    }

    fn field(
        &mut self,
        owner: Raw<'_>,
        field: &'static Field,
        value: Value<'_, '_>,
        context: Context,
    ) {
        let name = field.name;
        let depth = context.depth + 1;
        match (field.kind, value) {
            (_, Value::Child(Some(child)))
                if owner.tag() == sys::T_AlterObjectDependsStmt && name == "extname" =>
            {
                self.put([name, child.node().as_str().unwrap_or_default()]);
            }
            (FieldKind::Typed, _) if depth >= DEPTH_CUT_OFF => {}
            (kind, Value::Child(Some(child))) => {
                let start = self.bytes.len();
                self.put([name]);
                let context = Context { parent: owner.tag(), field: name, depth };
                // A field of one type gives no type name.
                if matches!(kind, FieldKind::Typed) {
                    self.fields(child, context)
                } else {
                    self.node(Some(child), context)
                }
                let is_plain_distinct = matches!(kind, FieldKind::List) && child.items() == [None];
                if self.bytes.len() == start + name.len() && !is_plain_distinct {
                    self.bytes.truncate(start);
                }
            }
            // A result column's name does not count.
            (FieldKind::Text, _)
                if (context.parent, context.field) == (sys::T_SelectStmt, "targetList") => {}
            (_, Value::Text(Some(text))) => self.put([name, text]),
            (FieldKind::Enum(constants), Value::Number(number)) => {
                self.put([name, constant_name(constants, number)]);
            }
            (_, Value::Number(0)) => {}
            (FieldKind::Bool, _) => self.put([name, "true"]),
            (FieldKind::Char, Value::Number(code)) => {
                _ = write!(self.bytes, "{name}{}", char::from(code as u8))
            }
            (_, Value::Number(number)) => _ = write!(self.bytes, "{name}{number}"),
            _ => {}
        }
    }

    /// By default a table in a query counts by its alias if it has one, and its schema does not count.
    fn relation(&mut self, table: RangeVar<'_>, context: Context) {
        let in_query = matches!(
            context.parent,
            sys::T_SelectStmt
                | sys::T_InsertStmt
                | sys::T_UpdateStmt
                | sys::T_DeleteStmt
                | sys::T_MergeStmt
                | sys::T_JoinExpr
                | sys::T_RangeTableSample
                | sys::T_LockingClause
        );
        let alias = table.alias().filter(|_| !self.options.ignore_aliases);
        if let Some(alias) = alias.and_then(|alias| alias.aliasname()) {
            self.put(["aliasname", alias]);
        }
        if let Some(catalog) = table.catalogname() {
            self.put(["catalogname", catalog]);
        }
        if table.inh() {
            self.put(["inhtrue"]);
        }
        let is_temporary = table.relpersistence() == Some('t');
        let goes_by_alias = in_query && alias.is_some();
        if let Some(name) = table.relname()
            && !is_temporary
            && !goes_by_alias
        {
            self.put(["relname"]);
            self.put_without_numbers(name);
        }
        if let Some(code) = table.relpersistence() {
            self.put(["relpersistence", code.encode_utf8(&mut [0; 4])]);
        }
        if let Some(schema) = table.schemaname()
            && (!in_query || self.options.include_schemas)
        {
            self.put(["schemaname", schema]);
        }
    }

    /// Leaves out each run of two or more digits, so that the partitions of a table count as one.
    fn put_without_numbers(&mut self, name: &str) {
        for run in name.as_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit()) {
            if self.options.full_table_names || run.len() < 2 || !run[0].is_ascii_digit() {
                self.bytes.extend_from_slice(run);
            }
        }
    }
}

/// The C name of an enum's value. `IN` and `= ANY` count as plain operators.
fn constant_name(constants: &[(u32, &'static str)], number: i64) -> &'static str {
    match constants.iter().find(|(value, _)| i64::from(*value) == number) {
        Some((_, "AEXPR_OP_ANY" | "AEXPR_IN")) => "AEXPR_OP",
        Some((_, name)) => name,
        None => "",
    }
}
