//! What a statement's text leaves for the catalog and the session's settings to decide. The relay
//! proves on each run that none of it has changed since the statement was prepared.

mod calls;
mod stores;
mod tracer;

use std::collections::BTreeSet;
use std::ops::Range;

pub(crate) use calls::{Arguments, Call};
pub(crate) use stores::{Column, Store};
use tracer::Tracer;

use crate::ast::scope::walk_scoped;
use crate::ast::{Node, RangeVar};
use crate::{Dialect, Error, Limits, Tree};

/// The kinds of change that are made to a relation, as the bits of `pg_trigger.tgtype`.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) struct Writes(pub u8);

impl Writes {
    pub const NONE: Writes = Writes(0);
    pub const INSERT: Writes = Writes(4);
    pub const DELETE: Writes = Writes(8);
    pub const UPDATE: Writes = Writes(16);
    /// The bit that is added to the other three is that of TRUNCATE.
    pub const ALL: Writes = Writes(4 | 8 | 16 | 32);

    pub fn and(self, other: Writes) -> Writes {
        Writes(self.0 | other.0)
    }

    pub fn overlaps(self, other: Writes) -> bool {
        self.0 & other.0 != 0
    }
}

/// A table or view that the text names.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Relation {
    /// As SQL.
    pub name: String,
    pub is_qualified: bool,
    pub writes: Writes,
    /// False for the target of an INSERT, whose partitions are no part of the plan.
    pub is_scanned: bool,
}

/// Anything else that the server looks up while it analyses the statement. Names are written as
/// SQL.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lookup {
    Type(String),
    /// The bare name of a built-in type, which another schema could shadow.
    BuiltinType(String),
    Collation(String),
    /// A schema that qualifies some name, as it is in the catalog.
    Schema(String),
    /// The name of a call with one argument, which is a cast if a type has that name.
    PossibleCast(String),
    /// An inline string that is read as an alias of `oid`, such as `regclass`.
    Alias {
        alias: String,
        text: String,
    },
    /// A setting that an inline literal is read under.
    Setting(&'static str),
    /// The date, which decides the offset of an inline `timetz` that has none.
    Today,
}

pub(crate) const COMPARISONS: [&str; 6] = ["=", "<>", "<", "<=", ">", ">="];

/// One `$n` in the text.
pub(crate) struct ParamUse {
    /// The index of the parameter, from 0.
    pub index: usize,
    pub span: Range<usize>,
    /// A cast in its place could give its name to a column of the result.
    pub may_name_a_column: bool,
}

/// The columns whose values the statement computes with, as opposed to only returning them. A new
/// cast from or to the type of such a column could change what the text means.
#[derive(Default)]
pub(crate) struct Operands {
    pub names: BTreeSet<String>,
    /// A star, a list of aliases or a USING clause hides which ones they are.
    pub may_be_any: bool,
    /// A relation's whole row is one of them.
    pub has_whole_row: bool,
}

/// What the statement's size in the server grows with.
#[derive(Default)]
pub(crate) struct Size {
    pub nodes: usize,
    pub joins: usize,
    /// How often it names a relation, counting repeats.
    pub mentions: usize,
    pub has_star: bool,
}

#[derive(Default)]
pub(crate) struct Footprint {
    pub relations: BTreeSet<Relation>,
    /// The offset in the text of the first relation's name.
    pub first_relation_at: Option<usize>,
    pub lookups: BTreeSet<Lookup>,
    pub calls: BTreeSet<Call>,
    /// The last part of each name like `t.a`, which is a call of `a(t)` if there is no such column.
    pub fields: BTreeSet<String>,
    pub operands: Operands,
    /// The operators that it uses, apart from the comparisons, which nearly every statement does.
    pub operators: BTreeSet<String>,
    /// The operators that the planner may find to have only constant operands.
    pub constant_operators: BTreeSet<String>,
    /// It casts something other than a bare string to a type that is not built in.
    pub casts_to_an_added_type: bool,
    /// It builds rows or takes them apart, so the fields of a composite type matter to it.
    pub uses_fields: bool,
    /// It has ON CONFLICT ON CONSTRAINT, so the names of its table's indexes matter to it.
    pub names_a_constraint: bool,
    pub inline_strings: Vec<String>,
    /// In text order.
    pub params: Vec<ParamUse>,
    pub stores: Vec<Store>,
    /// The indices of the parameters that are more than returned, stored or compared with a column.
    pub computed_params: Vec<usize>,
    /// Each parameter that is cast to a type other than a string, with that type as SQL.
    pub casts: Vec<(usize, String)>,
    /// The indices of the parameters that are a whole LIMIT or OFFSET.
    pub limits: Vec<usize>,
    /// The indices of those that are the array of an ANY or ALL.
    pub arrays: Vec<usize>,
    /// The indices of those that are a whole argument of a function that might take any type.
    pub loose_arguments: Vec<usize>,
    /// It returns or limits rows without sorting them, so their order is that of the plan.
    pub is_unsorted: bool,
    /// The length of its shortest ORDER BY.
    pub fewest_sort_keys: Option<usize>,
    /// It creates a table, or gives the server a name in a way that no lookup covers.
    pub is_unprovable: bool,
    pub size: Size,
}

impl Footprint {
    /// `own_params` is how many of the parameters, from the first, are the client's own.
    pub fn of(sql: &str, own_params: usize, dialect: Dialect) -> Result<Footprint, Error> {
        let tree = Tree::parse(sql, dialect, Limits::default())?;
        let has_function_in_from = tree.walk().any(|node| matches!(node, Node::RangeFunction(_)));
        let has_subqueries = has_function_in_from
            || tree
                .walk()
                .any(|node| matches!(node, Node::RangeSubselect(_) | Node::CommonTableExpr(_)));
        let mut tracer = Tracer::new(sql, own_params, has_subqueries);
        for statement in tree.statements() {
            walk_scoped(statement, &mut tracer);
        }
        let mut footprint = tracer.finish();
        // The alias of a function in FROM can stand for a value of any type, and not only a row.
        if has_function_in_from {
            footprint.calls.extend(footprint.fields.iter().map(|name| Call::as_a_field(name)));
        }
        Ok(footprint)
    }

    /// Whether it changes rows, perhaps in a CTE.
    pub fn modifies(&self) -> bool {
        self.relations.iter().any(|relation| relation.writes != Writes::NONE)
    }
}

fn relation_name(table: RangeVar<'_>) -> String {
    quoted([table.catalogname(), table.schemaname(), table.relname()].into_iter().flatten())
}

/// The parts of a name, as SQL.
pub(crate) fn quoted<'a>(parts: impl IntoIterator<Item = &'a str>) -> String {
    let parts = parts.into_iter().map(|part| format!("\"{}\"", part.replace('"', "\"\"")));
    Vec::from_iter(parts).join(".")
}
