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

/// An expression for the added rows of `catalog` that meet `condition`. It is NULL if there are
/// none, and means the same under any `search_path`.
fn census(catalog: &str, version: &str, condition: &str) -> String {
    format!(
        "(SELECT pg_catalog.sum({version}) FROM pg_catalog.{catalog} \
         WHERE oid {AT_LEAST} '{FIRST_USER_OID}' AND {condition})"
    )
}

fn census_of_operators() -> String {
    census("pg_operator", ROW_VERSION, "true")
}

impl Survey {
    /// The server does not analyse a statement again when a cast is created or dropped.
    pub(super) fn take_census_of_casts(&mut self) {
        if !std::mem::replace(&mut self.has_census_of_casts, true) {
            self.take_census(census("pg_cast", CAST_VERSION, "true"));
        }
    }

    /// Nor does it plan one again when a name in the body of an inlined function is shadowed.
    pub(super) fn take_census_of_names(&mut self, catalog: &str, column: &str, names: &[String]) {
        if !names.is_empty() {
            let condition = format!("{column} {EQUALS} ANY ({})", name_array(names));
            self.take_census(census(catalog, ROW_VERSION, &condition));
        }
    }

    /// After a new operator the server does analyse a statement again, but with the parameter types
    /// that the old operator gave it.
    pub(super) fn take_census_of_operators(&mut self, overloads: Overloads) {
        match overloads {
            Overloads::Irrelevant => {}
            Overloads::CheckedOnEachRun => self.take_census(census_of_operators()),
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

    /// The answer repeats the expression, so that one reader serves every census.
    fn take_census(&mut self, expression: String) {
        self.ask(Survey::read_census, format!("SELECT {}, {expression}", literal(&expression)));
    }

    fn read_census(&mut self, answer: &Answer) -> Result<(), Reason> {
        let [expression, value] = columns(answer.first().ok_or(Reason::Unprovable)?)?;
        self.assert(has_value(expression, value, "numeric"));
        Ok(())
    }
}
