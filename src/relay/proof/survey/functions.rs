//! The part of a survey that follows functions.
//!
//! The planner replaces a call of an IMMUTABLE function on constants with its result. People give
//! that mark to functions that read a setting or a table, and a cached plan then keeps one tenant's
//! result for the next. So no statement is prepared whose plan could hold such a result.

use std::collections::{BTreeMap, BTreeSet};

use super::body::Body;
use super::census::named_rows;
use super::{Survey, columns, number, numbers};
use crate::Reason;
use crate::footprint::COMPARISONS;
use crate::param::builtins::builtin;
use crate::relay::proof::sql::{AT_LEAST, Answer, EQUALS, has_value, name_array, oid_array};
use crate::relay::proof::{FIRST_ADDED_TYPE, FIRST_USER_OID};

const ANY_TYPE: u32 = 2276;
const TRIGGER_TYPE: u32 = 2279;
const SQL_LANGUAGE: &str = "14";
const COMPILED_LANGUAGES: [&str; 2] = ["12", "13"];
/// The guard reads each of them on every run.
const MOST_FUNCTIONS: usize = 48;
/// Changes when a function's row does, even as seen from a snapshot that is older than the change,
/// and when its schema is renamed.
const VERSION: &str = "pg_catalog.hashtextextended(pg_catalog.concat_ws(' ', \
                       oid, xmin, xmax, pronamespace::pg_catalog.regnamespace), 0)";

/// These are IMMUTABLE, yet they read a text search configuration or dictionary that can be altered.
const TEXT_SEARCH: [&str; 9] = [
    "to_tsvector",
    "json_to_tsvector",
    "jsonb_to_tsvector",
    "to_tsquery",
    "plainto_tsquery",
    "phraseto_tsquery",
    "websearch_to_tsquery",
    "ts_headline",
    "ts_lexize",
];

#[derive(Default)]
pub(super) struct Reached {
    /// Whether the database has added functions, apart from triggers. Many have none, and that
    /// spares them most of a survey's questions.
    pub are_possible: bool,
    /// Every name that is called, in the text or out of sight.
    names: BTreeSet<String>,
    /// The names and OIDs that are called out of sight, and have been asked about.
    hidden_names: BTreeSet<String>,
    hidden_oids: BTreeSet<u32>,
    /// The version of each function with one of `names` that is not built in.
    versions: BTreeMap<u32, i128>,
}

/// An expression for [`Reached::are_possible`] that means the same under any `search_path`.
pub(super) fn are_possible() -> String {
    format!(
        "EXISTS (SELECT FROM pg_catalog.pg_proc WHERE oid {AT_LEAST} '{FIRST_USER_OID}' \
         AND '{TRIGGER_TYPE}' OPERATOR(pg_catalog.<>) prorettype)"
    )
}

/// Whether the text shows a call's arguments.
#[derive(Clone, Copy, PartialEq)]
enum Call {
    Named,
    Hidden,
    /// By an operator or a cast, on a column or a parameter.
    Implicit,
}

fn question(names: &str) -> String {
    format!(
        "SELECT oid, proname, {VERSION}, prolang, provolatile, proretset, \
         NOT prosecdef AND proconfig IS NULL, has_function_privilege(oid, 'EXECUTE'), \
         pronargdefaults, \
         concat_ws(' ', prorettype, proargtypes, array_to_string(proallargtypes, ' ')), \
         CASE WHEN prolang = {SQL_LANGUAGE} THEN prosrc END \
         FROM pg_proc WHERE proname = ANY ({names}) AND oid >= '{FIRST_USER_OID}' LIMIT {}",
        MOST_FUNCTIONS + 1
    )
}

/// The question for all the functions that have the same names as these.
fn question_about(oids: &[u32]) -> String {
    question(&format!("ARRAY(SELECT proname FROM pg_proc WHERE oid = ANY ({}))", oid_array(oids)))
}

/// The question for the added functions that can be called on a row as if they were its columns,
/// among the given names or all. It means the same under any `search_path`.
pub(crate) fn row_functions(names: Option<&[String]>) -> String {
    let among = names.map(|names| format!("AND proname {EQUALS} ANY ({})", name_array(names)));
    format!(
        "SELECT proname FROM pg_catalog.pg_proc WHERE oid {AT_LEAST} '{FIRST_USER_OID}' \
         AND (SELECT typtype FROM pg_catalog.pg_type WHERE oid {EQUALS} proargtypes[0]) \
         {EQUALS} ANY ('{{c,p}}') {}",
        among.unwrap_or_default()
    )
}

impl Survey {
    pub(super) fn reach_named_functions(&mut self, names: Vec<String>) {
        if self.functions.are_possible && !names.is_empty() {
            let sql = question(&name_array(&names));
            self.ask(|survey, answer| survey.read_functions(answer, Call::Named), sql);
        }
        self.functions.names.extend(names);
    }

    /// Asks for the added functions that the statement may call without parentheses.
    pub(super) fn reach_implicit_functions(&mut self) {
        if !self.functions.are_possible {
            return;
        }
        self.reach_operators_and_casts(&format!("< '{FIRST_ADDED_TYPE}'"));
        self.ask(Survey::read_row_functions, row_functions(None));
        let operators = &self.dependencies.constant_operators;
        if !operators.is_empty() {
            self.reach_operators(&format!("oprname = ANY ({})", name_array(operators)));
        }
        if self.dependencies.has_constant_cast {
            self.ask(
                Survey::read_hidden_functions,
                format!("SELECT castfunc FROM pg_cast WHERE oid >= '{FIRST_USER_OID}'"),
            );
        }
    }

    /// Asks for the added casts and operators that are not compiled, where the newer of their two
    /// types meets a condition.
    pub(super) fn reach_operators_and_casts(&mut self, condition: &str) {
        if !self.functions.are_possible {
            return;
        }
        let mut operators = self.dependencies.operators.clone();
        operators.extend(COMPARISONS.map(str::to_owned));
        let sql = format!(
            "SELECT oid FROM pg_proc WHERE prolang <> ALL ('{{{}}}') AND oid = ANY (ARRAY(\
                 SELECT castfunc FROM pg_cast WHERE oid >= '{FIRST_USER_OID}' \
                 AND greatest(castsource, casttarget) {condition} UNION ALL \
                 SELECT oprcode FROM pg_operator WHERE oid >= '{FIRST_USER_OID}' \
                 AND greatest(oprleft, oprright) {condition} AND oprname = ANY ({})))",
            COMPILED_LANGUAGES.join(","),
            name_array(&operators)
        );
        self.ask(Survey::read_implicit_functions, sql);
    }

    fn read_implicit_functions(&mut self, answer: &Answer) -> Result<(), Reason> {
        if !answer.is_empty() {
            let sql = question_about(&numbers(answer)?);
            self.ask(|survey, answer| survey.read_functions(answer, Call::Implicit), sql);
        }
        Ok(())
    }

    fn read_row_functions(&mut self, answer: &Answer) -> Result<(), Reason> {
        self.findings.row_functions = answer.concat();
        self.findings.row_functions.dedup();
        Ok(())
    }

    pub(super) fn reach_operators(&mut self, condition: &str) {
        let sql = format!(
            "SELECT oprcode::oid FROM pg_operator WHERE oid >= '{FIRST_USER_OID}' AND {condition}"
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
            let sql = question_about(&oids);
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

    /// Whether the planner may find that a call has only constant arguments.
    fn may_be_constant(&self, name: &str, call: Call) -> bool {
        let is_among = |names: &[String]| names.iter().any(|known| known == name);
        let has_views = !self.relations.views.is_empty();
        match call {
            Call::Named => {
                is_among(&self.dependencies.constant_calls)
                    || has_views && is_among(&self.dependencies.column_calls)
            }
            Call::Hidden => true,
            Call::Implicit => has_views,
        }
    }

    /// Fails if a plan could hold the result of a text search function. Call once all views and
    /// inlined functions are known.
    pub(super) fn refuse_folded_text_search(&self) -> Result<(), Reason> {
        let may_fold = |name: &&str| {
            self.may_be_constant(name, Call::Named) || self.functions.hidden_names.contains(*name)
        };
        if TEXT_SEARCH.iter().any(may_fold) { Err(Reason::Unprovable) } else { Ok(()) }
    }

    fn read_functions(&mut self, answer: &Answer, call: Call) -> Result<(), Reason> {
        let mut copied_into_plans = Vec::new();
        let mut strings = Vec::new();
        let mut called_by_inlined = Vec::new();
        let mut named_types = Vec::new();
        for row in answer {
            let (identity, traits) = row.split_at_checked(3).ok_or(Reason::Unprovable)?;
            let [oid, name, version] = columns(identity)?;
            let [language, volatility, is_set, is_plain, may_run, defaults, types, body] =
                columns(traits)?;
            let oid: u32 = number(oid)?;
            self.functions.names.insert(name.to_owned());
            self.functions.versions.insert(oid, number(version)?);

            let may_fold = volatility == "i" && self.may_be_constant(name, call);
            if may_fold && !COMPILED_LANGUAGES.contains(&language) {
                return Err(Reason::ImmutableFunction);
            }
            let is_plain_sql = language == SQL_LANGUAGE && is_plain == "t";
            if is_plain_sql && is_set == "t" && volatility != "v" {
                // Its body becomes part of the plan, and may name any relation.
                return Err(Reason::Unprovable);
            }
            let body = Body::new(body);
            let may_inline = is_plain_sql && !body.reads_or_fills_a_table();
            if may_inline {
                called_by_inlined.extend(body.calls());
                strings.extend(body.strings()?);
                self.take_census_of_names("pg_type", "typname", &body.possible_types());
                self.take_census_of_names("pg_collation", "collname", &body.collations());
                self.take_census_of_casts();
            }
            if may_inline || defaults != "0" {
                copied_into_plans.push(oid);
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
        // What the defaults of arguments call is recorded, as it is for a `BEGIN ATOMIC` body.
        self.follow_references("pg_proc", "oid", &copied_into_plans);
        if !strings.is_empty() {
            self.reach_labels(&format!("enumlabel = ANY ({})", name_array(&strings)));
            self.findings.inlined_strings.extend(strings);
        }
        self.reach_hidden_names(called_by_inlined);
        self.reach_types(named_types)
    }

    /// Asserts that the functions with the names reached are the same ones, unchanged. The server
    /// does not notice a new one that would be a better match.
    pub(super) fn add_census_of_functions(&mut self) {
        if self.functions.names.is_empty() {
            return;
        }
        let names = Vec::from_iter(self.functions.names.iter().cloned());
        let versions = &self.functions.versions;
        let hash = (!versions.is_empty()).then(|| versions.values().sum::<i128>().to_string());
        self.assert_census(VERSION, &named_rows("pg_proc", "proname", &names), hash.as_deref());
    }
}
