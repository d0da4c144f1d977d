//! What a prepared statement assumes about the catalog, and the SQL that proves on each run that it
//! still means what its text would mean now.
//!
//! The server analyses a prepared statement again after many kinds of change, but it keeps the
//! parameter types, makes a plan that no one has judged, and misses some changes altogether. Two
//! small statements close the gap. Both are checked after the Bind has taken its locks and before
//! anything runs.
//!
//! - The **tripwire** depends on the same relations as the statement, and was parsed under a setting
//!   that the session does not have. So the server fails when it analyses the tripwire again, which
//!   it does after any change to those relations, to a schema, an operator or the search path.
//! - The **guard** asserts the facts that the server tells no statement about. Most statements have
//!   no such facts, and so no guard.
//!
//! A **survey** of the catalog finds the relations and the facts, or finds that no facts would be
//! enough.

mod fixed;
mod identity;
mod limit;
mod question;
mod survey;

pub(super) use fixed::Fixed;
pub(super) use identity::Identity;
pub(super) use limit::Limit;
pub(super) use question::{Answer, Question, literal};
pub(super) use survey::{Findings, Index, Progress, Table, survey};

/// Types from this OID up are not built in, or are the domains of `information_schema`.
pub(super) const FIRST_ADDED_TYPE: u32 = 10_000;
/// Objects from this OID up were made after `initdb`.
const FIRST_USER_OID: u32 = 16_384;

/// `regproc`, `regclass` and the other aliases of `oid`, `aclitem`, and their arrays. A string of
/// one of these types is looked up during analysis.
const ALIAS_TYPES: [u32; 24] = [
    24, 1008, 1033, 1034, 2202, 2203, 2204, 2205, 2206, 2207, 2208, 2209, 2210, 2211, 3734, 3735,
    3769, 3770, 4089, 4090, 4096, 4097, 4191, 4192,
];

/// Whether a value of this type is looked up in the catalog when it is read.
pub(super) fn is_looked_up(type_oid: u32) -> bool {
    type_oid >= FIRST_ADDED_TYPE || ALIAS_TYPES.contains(&type_oid)
}

/// The setting to parse a tripwire under, and its text. Its date is valid only if the day and the
/// month come in another order than the session's. The server takes what follows the date for a time
/// zone, and quotes it in the error, so that its log explains itself.
pub(super) fn tripwire(findings: &Findings, identity: &Identity) -> (Fixed, String) {
    let (setting, date) = match identity.puts_the_day_first {
        true => (Fixed::MonthFirst, "12/31/2000"),
        false => (Fixed::DayFirst, "31/12/2000"),
    };
    let mut sql = format!(
        "SELECT WHERE '{date} pg.parameterize.prepared_statement_is_out_of_date0'::pg_catalog.date \
         IS NULL"
    );
    // A constant of this type makes a statement depend on the relation, and takes no lock.
    for oid in &findings.relations {
        sql += &format!(" OR '{oid}'::pg_catalog.regclass IS NULL");
    }
    (setting, sql)
}

/// A statement that fails unless `expression` has this text. The complaint is not a boolean, so the
/// cast fails and quotes it in the server's log.
fn guard(expression: &str, text: &str) -> String {
    format!(
        "SELECT WHERE (CASE WHEN pg_catalog.texteq({expression}, {}) THEN 't' \
         ELSE 'pg_parameterize: a prepared statement is out of date' END)::pg_catalog.bool",
        literal(text)
    )
}
