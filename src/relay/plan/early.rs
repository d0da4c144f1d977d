//! Finds the expressions that the planner evaluates when it has the values. They fail even if no row
//! reaches them, so a prepared run must evaluate them beforehand.

use std::collections::BTreeSet;

use super::Reading;
use super::condition::{
    has_an_operator_that_can_fail, is_cast_harmlessly, is_harmless, is_volatile,
};
use super::expression::{Kind, Term};
use crate::lex::oid::{BPCHAR, FLOAT4, FLOAT8, INT2, INT4, INT8, NUMERIC, TEXT, VARCHAR};

impl Reading<'_> {
    /// In a condition the planner evaluates all that it can, for its estimates. Elsewhere it only
    /// folds IMMUTABLE calls, and the rules keep the constants of built-in ones inline, but for the
    /// strings that are split into a list.
    pub(super) fn early_expressions(&self, false_params: &[usize]) -> Vec<String> {
        let calls_any =
            |term: &Term| term.callee().is_some_and(|name| !is_harmless(name, self.findings));
        let is_lifted_from = |term: &Term| {
            let is_added = |name: &str| self.findings.is_volatile.contains_key(name);
            term.callee().is_some_and(|name| name == "string_to_array" || is_added(name))
        };
        let tested = (self.conditions().flat_map(|term| self.constant_parts(term)))
            .filter(|part| part.any(&calls_any) || self.may_fail_on_a_value(part));
        let folded = (self.outputs().flat_map(|term| self.constant_parts(term)))
            .filter(|part| !part.params().is_empty())
            .filter(|part| part.any(&is_lifted_from) || self.may_fail_on_a_value(part));
        let is_real = |part: &&Term| !part.params().iter().any(|it| false_params.contains(it));
        let shown = tested.chain(folded).filter(is_real).map(|part| part.sql.clone());
        BTreeSet::from_iter(shown.chain(self.casts_of_strings())).into_iter().collect()
    }

    /// These come from the text, since a plan does not show the rows of VALUES, or what ON CONFLICT
    /// and MERGE assign.
    fn casts_of_strings(&self) -> impl Iterator<Item = String> {
        let casts = self.footprint.casts.iter();
        casts
            .filter(|(index, _)| matches!(self.types.get(*index), Some(&(TEXT | VARCHAR | BPCHAR))))
            .map(|(index, target)| format!("${}::{target}", index + 1))
    }

    /// The largest parts of the term that have one value for the whole statement.
    fn constant_parts<'t>(&self, term: &'t Term) -> Vec<&'t Term> {
        match term.reads_a_row || is_volatile(term, self.findings) {
            true => term.children().flat_map(|child| self.constant_parts(child)).collect(),
            false => vec![term],
        }
    }

    fn may_fail_on_a_value(&self, part: &Term) -> bool {
        part.any(&|term| {
            let may_fail = has_an_operator_that_can_fail(term)
                || !is_cast_harmlessly(term) && !self.is_a_number_that_fits(term);
            may_fail && !term.params().is_empty()
        })
    }

    /// Whether the term only converts a parameter to a wider type, or to that of the column which
    /// it is stored in. The relay checks a stored value itself.
    fn is_a_number_that_fits(&self, term: &Term) -> bool {
        let (Some(Term { kind: Kind::Param(index), casts, .. }), [target], [_]) =
            (term.children().next(), &term.casts[..], term.parts())
        else {
            return false;
        };
        let is_stored = || self.footprint.stores.iter().any(|store| store.params.contains(index));
        let is_plain = casts.is_empty() && term.callee().is_none();
        is_plain
            && match (self.types.get(*index), target.as_str()) {
                (Some(&(INT2 | INT4 | INT8 | NUMERIC | FLOAT4 | FLOAT8)), _) if is_stored() => true,
                (Some(&INT2), "integer") | (Some(&FLOAT4), "double") => true,
                (Some(&(INT2 | INT4 | INT8)), "bigint" | "real" | "double") => true,
                (Some(&(INT2 | INT4 | INT8)), "numeric") => !term.sql.ends_with(')'),
                _ => false,
            }
    }
}
