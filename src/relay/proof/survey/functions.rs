//! The part of a survey that follows functions.
//!
//! The planner replaces a call of an IMMUTABLE function on constants with its result. People give
//! that mark to functions that read a setting or a table, and a cached plan then keeps one tenant's
//! result for the next. So no statement is prepared whose plan could hold such a result.

use std::collections::{BTreeMap, BTreeSet};

use super::{Survey, columns, number, numbers};
use crate::lex::{Lexeme, Tokens};
use crate::param::builtins::builtin;
use crate::relay::proof::sql::{Answer, EQUALS, has_value, name_array, oid_array};
use crate::{Dialect, Reason};

/// Objects from this OID up were made after `initdb`.
const FIRST_USER_OID: u32 = 16_384;
const ANY_TYPE: u32 = 2276;
const SQL_LANGUAGE: &str = "14";
const COMPILED_LANGUAGES: [&str; 2] = ["12", "13"];
/// The guard reads each of them on every run.
const MOST_FUNCTIONS: usize = 48;
/// Changes when a function's row does, even as seen from a snapshot that is older than the change.
const VERSION: &str = "xmin::pg_catalog.text::pg_catalog.int8 OPERATOR(pg_catalog.+) \
                       xmax::pg_catalog.text::pg_catalog.int8";

#[derive(Default)]
pub(super) struct Reached {
    /// Every name that is called, in the text or out of sight.
    names: BTreeSet<String>,
    /// The names and OIDs that are called out of sight, and have been asked about.
    hidden_names: BTreeSet<String>,
    hidden_oids: BTreeSet<u32>,
    /// The version of each function with one of `names` that is not built in.
    versions: BTreeMap<u32, u64>,
}

/// Whether the text shows a call's arguments.
#[derive(Clone, Copy, PartialEq)]
enum Call {
    Named,
    Hidden,
}

fn question(names: &str) -> String {
    format!(
        "SELECT oid, proname, {VERSION}, prolang, provolatile, proretset, \
         NOT prosecdef AND proconfig IS NULL, has_function_privilege(oid, 'EXECUTE'), \
         concat_ws(' ', prorettype, proargtypes, array_to_string(proallargtypes, ' ')), \
         CASE WHEN prolang = {SQL_LANGUAGE} THEN prosrc END \
         FROM pg_proc WHERE proname = ANY ({names}) AND oid >= {FIRST_USER_OID} LIMIT {}",
        MOST_FUNCTIONS + 1
    )
}

impl Survey {
    pub(super) fn reach_named_functions(&mut self, names: Vec<String>) {
        if !names.is_empty() {
            let sql = question(&name_array(&names));
            self.ask(|survey, answer| survey.read_functions(answer, Call::Named), sql);
            self.functions.names.extend(names);
        }
    }

    /// Asks for the added functions that the statement's operators and casts may call on constants.
    pub(super) fn reach_implicit_functions(&mut self) {
        let operators = &self.dependencies.constant_operators;
        if !operators.is_empty() {
            self.reach_operators(&format!("oprname = ANY ({})", name_array(operators)));
        }
        if self.dependencies.has_constant_cast {
            self.ask(
                Survey::read_hidden_functions,
                format!("SELECT castfunc FROM pg_cast WHERE oid >= {FIRST_USER_OID}"),
            );
        }
    }

    pub(super) fn reach_operators(&mut self, condition: &str) {
        let sql = format!(
            "SELECT oprcode::oid FROM pg_operator WHERE oid >= {FIRST_USER_OID} AND {condition}"
        );
        self.ask(Survey::read_hidden_functions, sql);
    }

    fn read_hidden_functions(&mut self, answer: &Answer) -> Result<(), Reason> {
        self.reach_hidden_functions(numbers(answer)?);
        Ok(())
    }

    pub(super) fn reach_hidden_functions(&mut self, mut oids: Vec<u32>) {
        oids.retain(|&oid| self.functions.hidden_oids.insert(oid));
        if !oids.is_empty() {
            let list = oid_array(&oids);
            let sql =
                question(&format!("ARRAY(SELECT proname FROM pg_proc WHERE oid = ANY ({list}))"));
            self.ask(|survey, answer| survey.read_functions(answer, Call::Hidden), sql);
        }
    }

    fn reach_hidden_names(&mut self, mut names: Vec<String>) {
        names.retain(|name| self.functions.hidden_names.insert(name.clone()));
        if !names.is_empty() {
            let sql = question(&name_array(&names));
            self.ask(|survey, answer| survey.read_functions(answer, Call::Hidden), sql);
            self.functions.names.extend(names);
        }
    }

    fn read_functions(&mut self, answer: &Answer, call: Call) -> Result<(), Reason> {
        let mut inlined = Vec::new();
        let mut called_by_inlined = Vec::new();
        let mut named_types = Vec::new();
        for row in answer {
            let [oid, name, version, language, volatility, is_set, is_plain, may_run, types, body] =
                columns(row)?;
            let oid: u32 = number(oid)?;
            self.functions.names.insert(name.to_owned());
            self.functions.versions.insert(oid, number(version)?);

            let is_constant = self.dependencies.constant_calls.iter().any(|known| known == name);
            let may_fold = volatility == "i" && (call == Call::Hidden || is_constant);
            if may_fold && !COMPILED_LANGUAGES.contains(&language) {
                return Err(Reason::ImmutableFunction);
            }
            let may_inline = language == SQL_LANGUAGE && is_plain == "t";
            if may_inline && is_set == "t" && volatility != "v" {
                // Its body becomes part of the plan, and may name any relation.
                return Err(Reason::Unprovable);
            }
            if may_inline {
                inlined.push(oid);
                called_by_inlined.extend(calls_in(body));
            }
            if may_inline || may_fold {
                // The call is no longer in the plan, so running the plan does not check this.
                let privilege =
                    format!("pg_catalog.has_function_privilege({oid}::pg_catalog.oid, 'EXECUTE')");
                self.assert(has_value(&privilege, may_run, "bool"));
            }
            if may_inline || call == Call::Named {
                self.assert_schemas();
            }
            if call == Call::Named {
                let types =
                    types.split_whitespace().map(number).collect::<Result<Vec<u32>, _>>()?;
                let overloads_any = builtin(name).is_some_and(|function| function.takes_any);
                self.findings.cautions.has_loose_functions |=
                    overloads_any || types.contains(&ANY_TYPE);
                named_types.extend(types);
            }
        }
        if self.functions.versions.len() > MOST_FUNCTIONS {
            return Err(Reason::Unprovable);
        }
        // A body written as `BEGIN ATOMIC` has no text, but its dependencies are recorded.
        self.follow_references("pg_proc", "oid", &inlined);
        self.reach_hidden_names(called_by_inlined);
        self.reach_types(named_types)
    }

    /// Asserts that the functions with the names reached are the same ones, unchanged. The server
    /// does not notice a new one that would be a better match.
    pub(super) fn add_census_of_functions(&mut self) {
        if self.functions.names.is_empty() {
            return;
        }
        let names = name_array(&Vec::from_iter(self.functions.names.iter().cloned()));
        let functions = format!(
            "FROM pg_catalog.pg_proc WHERE proname {EQUALS} ANY ({names}) \
             AND oid OPERATOR(pg_catalog.>=) '{FIRST_USER_OID}'"
        );
        if self.functions.versions.is_empty() {
            return self.assert(format!("NOT EXISTS (SELECT {functions})"));
        }
        let total = self.functions.versions.values().sum::<u64>().to_string();
        self.assert(has_value(
            &format!("(SELECT pg_catalog.sum({VERSION}) {functions})"),
            &total,
            "numeric",
        ));
    }
}

/// Every name in a function's body that a parenthesis follows.
fn calls_in(body: &str) -> Vec<String> {
    let tokens =
        Vec::from_iter(Tokens::new(body.as_bytes(), Dialect::default()).without_comments());
    let calls = tokens.windows(2).filter(|pair| pair[1].is(body.as_bytes(), "("));
    let name_of = |pair: &[crate::lex::Token]| {
        let spelling = body.get(pair[0].span())?;
        match pair[0].kind {
            Lexeme::Word => Some(spelling.to_ascii_lowercase()),
            Lexeme::QuotedName => Some(spelling.trim_matches('"').replace("\"\"", "\"")),
            _ => None,
        }
    };
    calls.filter_map(name_of).collect()
}
