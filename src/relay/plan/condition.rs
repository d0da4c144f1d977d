//! Says what a plan's conditions do: what they compare with parameters, and whether it could matter
//! which rows they are tested on.

use super::expression::{Kind, Part, Term};
use crate::param::builtins::builtin;
use crate::param::rules::cannot_fail;
use crate::relay::catalog::Findings;

/// These have no effect and raise no error, whichever row they are given.
const HARMLESS_OPERATORS: [&str; 26] = [
    "=", "<>", "<", "<=", ">", ">=", "~~", "!~~", "~~*", "!~~*", "~>=~", "~<~", "@>", "<@", "&&",
    "->", "->>", "#>", "#>>", "?", "?|", "?&", "@@", "||", ",", ".",
];
const HARMLESS_CASTS: [&str; 4] = ["text", "character", "bpchar", "citext"];
/// The planner does not fold these, but each gives one result for a whole statement.
const STEADY_FUNCTIONS: [&str; 5] =
    ["now", "transaction_timestamp", "current_database", "current_schema", "pg_backend_pid"];

/// An operator between something that reads a row and something that does not.
pub(super) struct Comparison<'a> {
    pub subject: &'a Term,
    pub operator: &'a str,
    pub value: &'a Term,
    /// It is with ANY or ALL of the value's elements.
    pub is_with_a_list: bool,
}

impl Comparison<'_> {
    /// The alias and the name of the subject, if that is a plain column or only its text.
    pub fn column(&self) -> Option<(&str, &str)> {
        if self.subject.any(&|term| !is_cast_harmlessly(term)) {
            return None;
        }
        let Kind::Column { alias, name } = &self.subject.bare().kind else { return None };
        Some((alias, name))
    }

    /// The parameters that are part of a value which is computed from each row, as `a ->> $1` is.
    pub fn computing_params(&self) -> Vec<usize> {
        const COMPUTING: [&str; 10] = ["->", "->>", "#>", "#>>", "+", "-", "*", "/", "%", "||"];
        let operand = COMPUTING.contains(&self.operator).then_some(self.value);
        operand.into_iter().chain([self.subject]).flat_map(Term::params).collect()
    }

    pub fn is_equality(&self) -> bool {
        self.operator == "="
    }

    pub fn is_range(&self) -> bool {
        matches!(self.operator, "<" | "<=" | ">" | ">=")
    }
}

/// The comparisons in a condition, in its order.
pub(super) fn comparisons(term: &Term) -> Vec<Comparison<'_>> {
    let (left, operator, right, is_with_a_list) = match term.parts() {
        [Part::Term(left), Part::Sign(sign), Part::Term(right)] => (left, sign, right, false),
        [Part::Term(left), Part::Sign(sign), Part::Sign(list), Part::Term(right)]
            if list == "ANY" || list == "ALL" =>
        {
            (left, sign, right, true)
        }
        _ => return term.children().flat_map(comparisons).collect(),
    };
    let is_operator =
        !operator.starts_with(|first: char| first.is_ascii_uppercase() || first == ',');
    match (left.reads_a_row, right.reads_a_row) {
        (true, false) if is_operator => {
            vec![Comparison { subject: left, operator, value: right, is_with_a_list }]
        }
        (false, true) if is_operator => {
            vec![Comparison { subject: right, operator, value: left, is_with_a_list: false }]
        }
        _ => term.children().flat_map(comparisons).collect(),
    }
}

/// The equalities in a condition that every row must pass.
pub(super) fn equalities(term: &Term) -> Vec<Comparison<'_>> {
    match Vec::from_iter(term.signs())[..] {
        ["AND", ..] => term.children().flat_map(equalities).collect(),
        ["="] => comparisons(term),
        _ => Vec::new(),
    }
}

pub(super) fn is_cast_harmlessly(term: &Term) -> bool {
    term.casts.iter().all(|name| HARMLESS_CASTS.contains(&name.as_str()))
}

pub(super) fn has_an_operator_that_can_fail(term: &Term) -> bool {
    let is_keyword = |sign: &str| sign.starts_with(|first: char| first.is_ascii_uppercase());
    term.signs().any(|sign| !is_keyword(sign) && !HARMLESS_OPERATORS.contains(&sign))
}

fn is_aggregate(function: &str) -> bool {
    builtin(function).is_some_and(|known| known.aggregates)
}

pub(super) fn is_harmless(function: &str, findings: &Findings) -> bool {
    !findings.is_volatile.contains_key(function)
        && (cannot_fail(function) || STEADY_FUNCTIONS.contains(&function))
}

/// Whether the term calls something that may have an effect, or another result each time.
pub(super) fn is_volatile(term: &Term, findings: &Findings) -> bool {
    term.any(&|term| term.callee().is_some_and(|name| may_vary(name, findings)))
}

fn may_vary(function: &str, findings: &Findings) -> bool {
    match (findings.is_volatile.get(function), builtin(function)) {
        (Some(true), _) | (None, None) => true,
        (_, known) => {
            known.is_some_and(|it| it.never_folds && !STEADY_FUNCTIONS.contains(&function))
        }
    }
}

/// Whether the term's results could depend on the order of the rows that it is given.
pub(super) fn follows_the_order(term: &Term, findings: &Findings) -> bool {
    term.any(&|term| match term.callee() {
        None | Some("count") => false,
        Some("min" | "max") => !term.children().all(|it| has_no_equal_twins(it, findings)),
        Some(name) => is_aggregate(name) || may_vary(name, findings),
    })
}

/// Whether it is a column whose equal values are also written alike, as `1.0` and `1.00` are not.
fn has_no_equal_twins(term: &Term, findings: &Findings) -> bool {
    let Kind::Column { name, .. } = &term.bare().kind else { return false };
    let mut columns = findings.tables.iter().filter_map(|table| table.column(name)).peekable();
    columns.peek().is_some() && columns.all(|column| column.has_one_spelling())
}

/// The server writes out some IN lists as a test for each item, so padding one would repeat a
/// volatile call on its left.
pub(super) fn may_repeat_a_call(term: &Term, findings: &Findings) -> bool {
    const SHORTEST_PADDED_LIST: usize = 4;
    let is_such_a_test = |test: &&Term| !test.params().is_empty() && is_volatile(test, findings);
    term.any(&|term| {
        matches!(term.signs().next(), Some("OR" | "AND"))
            && term.children().filter(is_such_a_test).count() >= SHORTEST_PADDED_LIST
    })
}

/// Whether testing the condition on other rows, or in another order, could raise another error or
/// have another effect.
pub(super) fn has_hazard(term: &Term, findings: &Findings) -> bool {
    if term.callee().is_some_and(is_aggregate) {
        return false;
    }
    if !term.reads_a_row && !term.any(&|term| term.callee().is_some_and(is_aggregate)) {
        return is_volatile(term, findings);
    }
    matches!(term.kind, Kind::Subquery { runs_for_each_row: true })
        || term.callee().is_some_and(|name| !is_harmless(name, findings))
        || !is_cast_harmlessly(term)
        || has_an_operator_that_can_fail(term)
        || term.children().any(|child| has_hazard(child, findings))
}

/// Whether a condition has a value that the planner looks up for its estimates, and that changes
/// from one client's request to the next.
pub(super) fn reads_the_session(condition: &Term, findings: &Findings) -> bool {
    let is_a_role = |sign: &str| matches!(sign, "CURRENT_USER" | "CURRENT_ROLE" | "SESSION_USER");
    let is_such_a_call =
        |name: &str| name == "current_setting" || findings.is_volatile.contains_key(name);
    condition.any(&|term| {
        let has_only_constants = !term.reads_a_row && term.params().is_empty();
        term.signs().any(is_a_role)
            || term.callee().is_some_and(is_such_a_call) && has_only_constants
    })
}
