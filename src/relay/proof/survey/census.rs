//! The part of a survey that covers casts, operators and other objects whose creation or removal
//! the server does not fully pass on to a prepared statement.
//!
//! A census is a hash of some rows of a catalog, which the guard computes again. That costs about
//! as much as all the rest of a guard, so a statement gets only those that could matter to it.

use super::{Survey, columns};
use crate::Reason;
use crate::relay::proof::sql::{AT_LEAST, Answer, EQUALS, has_value, literal, name_array};
use crate::relay::proof::{FIRST_USER_OID, Overloads};

/// Changes when a row does, even as seen from a snapshot that is older than the change.
const ROW_VERSION: &str =
    "pg_catalog.hashtextextended(pg_catalog.concat_ws(' ', oid, xmin, xmax), 0)";
/// A cast is never altered in place, so its OID is enough.
const CAST_VERSION: &str = "pg_catalog.hashoidextended(oid, 0)";
/// When the transaction began in which this expression was analysed. The planner folds it.
const ANALYSED_AT: &str = "EXTRACT(epoch FROM pg_catalog.timestamptz_mi('now', 'epoch'))";

/// The FROM and WHERE clauses for the added rows of `catalog` that meet `condition`. They mean the
/// same under any `search_path`.
fn added_rows(catalog: &str, condition: &str) -> String {
    format!("FROM pg_catalog.{catalog} WHERE oid {AT_LEAST} '{FIRST_USER_OID}' AND {condition}")
}

/// An expression for the hash of `rows`, which is NULL if there are none.
fn census(version: &str, rows: &str) -> String {
    format!("(SELECT pg_catalog.sum({version}) {rows})")
}

/// The added rows of `catalog` that have one of `names` in `column`.
pub(super) fn named_rows(catalog: &str, column: &str, names: &[String]) -> String {
    added_rows(catalog, &format!("{column} {EQUALS} ANY ({})", name_array(names)))
}

fn added_operators() -> String {
    added_rows("pg_operator", "true")
}

fn census_of_operators() -> String {
    census(ROW_VERSION, &added_operators())
}

impl Survey {
    /// The server does not analyse a statement again when a cast is created or dropped.
    pub(super) fn take_census_of_casts(&mut self) {
        if !std::mem::replace(&mut self.has_census_of_casts, true) {
            self.take_census(CAST_VERSION, &added_rows("pg_cast", "true"));
        }
    }

    /// Nor does it plan one again when a name in the body of an inlined function is shadowed.
    pub(super) fn take_census_of_names(&mut self, catalog: &str, column: &str, names: &[String]) {
        if !names.is_empty() {
            self.take_census(ROW_VERSION, &named_rows(catalog, column, names));
        }
    }

    /// After a new operator the server does analyse a statement again, but with the parameter types
    /// that the old operator gave it.
    pub(super) fn take_census_of_operators(&mut self, overloads: Overloads) {
        match overloads {
            Overloads::Irrelevant => {}
            Overloads::CheckedOnEachRun => self.take_census(ROW_VERSION, &added_operators()),
            Overloads::CheckedAfterAnalysis => {
                let sql = format!("SELECT {ANALYSED_AT}, {}", census_of_operators());
                self.ask(Survey::read_census_of_operators, sql);
            }
        }
    }

    /// The guard is analysed again whenever the statement is. Until then, the planner finds the
    /// first half of this fact to be true and drops the second.
    fn read_census_of_operators(&mut self, answer: &Answer) -> Result<(), Reason> {
        let [analysed_at, value] = columns(answer.first().ok_or(Reason::Unprovable)?)?;
        let is_unchanged = has_value(ANALYSED_AT, analysed_at, "numeric");
        let has_same_operators = has_value(&census_of_operators(), value, "numeric");
        self.assert(format!("({is_unchanged} OR {has_same_operators})"));
        Ok(())
    }

    /// The answer repeats the arguments, so that one reader serves every census.
    fn take_census(&mut self, version: &str, rows: &str) {
        let sql =
            format!("SELECT {}, {}, {}", literal(version), literal(rows), census(version, rows));
        self.ask(Survey::read_census, sql);
    }

    fn read_census(&mut self, answer: &Answer) -> Result<(), Reason> {
        let [version, rows, hash] = columns(answer.first().ok_or(Reason::Unprovable)?)?;
        self.assert_census(version, rows, Some(hash).filter(|hash| !hash.is_empty()));
        Ok(())
    }

    /// Asserts that `rows` still have this hash, or that there are still none. That is the usual
    /// case, and the server checks it faster without an aggregate.
    pub(super) fn assert_census(&mut self, version: &str, rows: &str, hash: Option<&str>) {
        self.assert(match hash {
            Some(hash) => has_value(&census(version, rows), hash, "numeric"),
            None => format!("NOT EXISTS (SELECT {rows})"),
        });
    }
}
