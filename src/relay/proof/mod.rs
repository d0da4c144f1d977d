//! Proves on each run that a prepared statement still means what its text would mean now.
//!
//! The server analyses a prepared statement again after many kinds of change, but it keeps the
//! parameter types, and it misses some changes altogether. Two small statements close the gap. Both
//! are checked after the Bind has taken its locks and before anything runs, and both fail if the
//! statement is out of date.
//!
//! - The **witness** selects every column of the statement's relations, and is only ever described.
//!   The server refuses that once a column has changed.
//! - The **guard** asserts facts: that each name means the same object, that a setting has the same
//!   value, and so on. It returns a **stamp**, the time at which it was last analysed. A new stamp
//!   shows that a relation has changed in some other way. That run was planned afresh and so is
//!   still exact, but the next may not be.
//!
//! A **survey** of the catalog finds the facts, or finds that no facts would be enough.

mod identity;
mod limit;
mod sql;
mod survey;

pub(super) use identity::Identity;
pub(super) use limit::Limit;
pub(super) use sql::{Answer, literal, name_array, oid_array};
pub(super) use survey::{Cautions, Findings, Partitioning, Survey, row_functions};

use crate::footprint::{Dependencies, Lookup, Write};

/// Types from this OID up are not built in, or are the domains of `information_schema`.
pub(super) const FIRST_ADDED_TYPE: u32 = 10_000;
/// Objects from this OID up were made after `initdb`.
const FIRST_USER_OID: u32 = 16_384;

/// `regproc`, `regclass` and the other aliases of `oid`, and their arrays. A string of one of
/// these types is looked up during analysis.
const ALIAS_TYPES: [u32; 22] = [
    24, 1008, 2202, 2203, 2204, 2205, 2206, 2207, 2208, 2209, 2210, 2211, 3734, 3735, 3769, 3770,
    4089, 4090, 4096, 4097, 4191, 4192,
];

/// Whether a value of this type is looked up in the catalog when it is read.
pub(super) fn is_looked_up(type_oid: u32) -> bool {
    type_oid >= FIRST_ADDED_TYPE || ALIAS_TYPES.contains(&type_oid)
}

/// What a proof must cover besides its dependencies. It follows from the types of the parameters.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) struct Checks {
    /// The statement needs a witness, if it names any relation.
    pub columns: bool,
    /// A parameter may have taken its type from an operator.
    pub operators: bool,
}

/// When a guard looks for an operator that would suit a parameter better.
#[derive(Clone, Copy)]
pub(super) enum Overloads {
    Irrelevant,
    /// Only once the server has analysed the guard in a later transaction than the survey's.
    CheckedAfterAnalysis,
    /// For a survey in the client's own transaction, in which the statement may go on to run.
    CheckedOnEachRun,
}

/// What the server's log shows when a guard fails.
const COMPLAINT: &str = "pg_parameterize: a prepared statement is out of date";

/// The text of the guard, or `None` if there is nothing to assert.
pub(super) fn guard(findings: &Findings, inline_strings: &[String]) -> Option<String> {
    let facts = findings.facts(inline_strings);
    // With no relation to follow, a stamp would only show harmless changes of `search_path`.
    let stamp = if findings.has_relations { "'now'::pg_catalog.timestamptz" } else { "" };
    // The complaint is not a boolean, so the cast fails and quotes it.
    (!facts.is_empty()).then(|| {
        format!(
            "SELECT {stamp} \
             WHERE (CASE WHEN {} THEN 't' ELSE '{COMPLAINT}' END)::pg_catalog.bool",
            facts.join(" AND ")
        )
    })
}

/// The text of the witness, or `None` if the statement names no relation.
pub(super) fn witness(dependencies: &Dependencies) -> Option<String> {
    // A rule can make a simple query return rows that a prepared one drops. The server refuses
    // every such rule in a CTE, so repeating the write in one shows when a rule has been added.
    let (table, write) = match &dependencies.write {
        Some(Write::Insert { table }) => (table, format!("INSERT INTO {table} DEFAULT VALUES")),
        Some(Write::Delete { table }) => (table, format!("DELETE FROM {table} WHERE false")),
        Some(Write::Update { table, column }) => {
            (table, format!("UPDATE {table} SET {column} = DEFAULT WHERE false"))
        }
        None => return Some(format!("SELECT * FROM {}", from_list(relations(dependencies))?)),
    };
    let others = relations(dependencies).filter(|relation| relation != table);
    let from = from_list(others.chain(["pg_parameterize"]))?;
    Some(format!("WITH pg_parameterize AS ({write} RETURNING *) SELECT * FROM {from}"))
}

/// A statement whose Parse locks the relations, so that they hold still during a survey.
pub(super) fn lock(dependencies: &Dependencies) -> Option<String> {
    Some(format!("SELECT FROM {}", from_list(relations(dependencies))?))
}

fn relations(dependencies: &Dependencies) -> impl Iterator<Item = &str> {
    dependencies.lookups.iter().filter_map(|lookup| match lookup {
        Lookup::Scanned(name) | Lookup::Inserted(name) => Some(name.as_str()),
        _ => None,
    })
}

fn from_list<'a>(relations: impl Iterator<Item = &'a str>) -> Option<String> {
    let items =
        Vec::from_iter(relations.zip(1..).map(|(name, number)| format!("{name} r{number}")));
    (!items.is_empty()).then(|| items.join(", "))
}
