//! The part of a survey that follows functions.
//!
//! The planner replaces a call of an IMMUTABLE function on constants with its result. People give
//! that mark to functions that read a setting or a table, and a cached plan then keeps one tenant's
//! result for the next. So no statement is prepared whose plan could hold such a result. Nor is one
//! that can come to a function which tells how the query was sent, such as `current_query`.

use std::collections::BTreeSet;

use ahash::AHashSet;

use super::body::{Body, Name, is_always_known};
use super::names::{CATALOG, lookup};
use super::{Reach, Survey, columns, fields_of, number, numbers};
use crate::Reason;
use crate::footprint::{Arguments, COMPARISONS, Writes, quoted};
use crate::param::builtins::{builtin, is_builtin_type};
use crate::param::rules::is_introspective;
use crate::relay::catalog::question::array;
use crate::relay::catalog::{FIRST_ADDED_TYPE, FIRST_USER_OID, Fixed, Question, literal};

const ANY_TYPE: u32 = 2276;
/// `regconfig` and `regdictionary`.
const TEXT_SEARCH_TYPES: [u32; 2] = [3734, 3769];
/// The built-in functions that `is_introspective` names, and those behind the views that it names.
const INTROSPECTIVE: [u32; 10] = [817, 2648, 2022, 1940, 2510, 2511, 2924, 2930, 3689, 3690];
/// The guard reads each of them on every run. A question gives at most one more.
const MOST_FUNCTIONS: usize = 64;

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
    visits: AHashSet<(u32, Use, bool)>,
    /// What is being followed may run more or less often than it would for the client's text.
    is_repeated: bool,
    /// The names that a new function could be a better match for, and the schemas that it could be in.
    open_names: BTreeSet<String>,
    open_schemas: BTreeSet<String>,
    /// The names that follow a dot in the body of an inlined function.
    fields: BTreeSet<String>,
}

/// How a function is called.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
struct Use {
    reach: Reach,
    /// The planner may find that its arguments are all constants.
    may_be_constant: bool,
}

impl Survey<'_> {
    pub(super) fn follow_calls(&mut self) -> Result<(), Reason> {
        for call in &self.footprint.calls {
            let may_be_constant = match call.arguments {
                Arguments::None | Arguments::Constants => true,
                Arguments::Columns => self.may_have_constant_columns(),
                Arguments::Parameters => false,
            };
            let name = (call.schema.clone(), call.name.clone());
            self.reach_call(&name, call.suits_the_builtin, may_be_constant)?;
        }
        // A column wins over a function, so one relation's own columns need no asking about.
        let Survey { footprint, findings, functions, .. } = &*self;
        let is_column = |name: &&String| match &findings.tables[..] {
            [table] if footprint.size.mentions == 1 => table.column(name).is_some(),
            _ => false,
        };
        let fields = footprint.fields.iter().filter(|name| !is_column(name));
        let fields = BTreeSet::from_iter(fields.chain(&functions.fields));
        if fields.is_empty() || !self.unanswered.is_empty() {
            return Ok(());
        }
        let row_functions = self.ask(Question::about(Fixed::RowFunctions, array(fields)))?;
        if row_functions.is_empty() { Ok(()) } else { Err(Reason::Unprovable) }
    }

    /// Follows a call whose name is looked up when the statement is analysed or planned.
    fn reach_call(
        &mut self,
        (schema, name): &Name,
        suits_the_builtin: bool,
        may_be_constant: bool,
    ) -> Result<(), Reason> {
        if may_be_constant && TEXT_SEARCH.contains(&name.as_str()) {
            return Err(Reason::Unprovable);
        }
        let is_builtin = builtin(name).is_some();
        let is_settled = match schema {
            Some(schema) => schema == CATALOG,
            None => suits_the_builtin && self.comes_first(CATALOG),
        };
        if is_settled {
            return Ok(());
        }
        let schemas = self.schemas_for(schema);
        let question = Question::Fixed(Fixed::FunctionsNamed, vec![name.clone(), array(&schemas)]);
        let candidates = self.ask(question)?;
        if candidates.len() == 1 && !is_builtin {
            // This gives NULL as soon as there is a second function of that name.
            self.assert(lookup("proc", &quoted(schema.iter().chain([name]).map(String::as_str))));
        } else if candidates.is_empty() && schemas.len() <= 3 && self.identity.version >= 160_000 {
            // The error of this lookup says that there is still none. It needs no snapshot.
            for schema in schemas.iter().filter(|&schema| schema != CATALOG) {
                let name = literal(&quoted([schema.as_str(), name]));
                self.assert(format!(
                    "(pg_catalog.pg_input_error_info({name}, 'pg_catalog.regproc')).sql_error_code"
                ));
            }
        } else {
            self.functions.open_names.insert(name.clone());
            self.functions.open_schemas.extend(schemas);
        }
        for row in candidates.iter() {
            self.read_function(row, Use { reach: Reach::Planned, may_be_constant })?;
            let types = Vec::from_iter(numbers(columns::<9>(row)?[6]));
            self.findings.has_loose_functions |=
                types.contains(&ANY_TYPE) || builtin(name).is_some_and(|known| known.takes_any);
            types.into_iter().try_for_each(|oid| self.reach_type(oid, true))?;
        }
        Ok(())
    }

    fn schemas_for(&self, qualifier: &Option<String>) -> Vec<String> {
        qualifier.clone().map_or_else(|| self.identity.schemas.clone(), |schema| vec![schema])
    }

    /// Follows the added operators and casts that the statement may use.
    pub(super) fn follow_operators(&mut self) -> Result<(), Reason> {
        let footprint = self.footprint;
        for row in self.ask(Question::Fixed(Fixed::Operators, Vec::new()))?.iter() {
            let [name, left, right, function] = columns(row)?;
            let is_cast = name.is_empty();
            let may_be_constant = match is_cast {
                true => footprint.casts_to_an_added_type,
                false => footprint.constant_operators.contains(name),
            };
            let is_reached =
                |oid: &u32| *oid < FIRST_ADDED_TYPE || self.findings.is_domain.contains_key(oid);
            let types: [u32; 2] = [number(left)?, number(right)?];
            let takes_a_row = types.iter().any(|oid| self.types.operands.contains(oid));
            let is_named =
                is_cast || COMPARISONS.contains(&name) || footprint.operators.contains(name);
            if may_be_constant || is_named && (takes_a_row || types.iter().all(is_reached)) {
                let may_be_constant = may_be_constant || self.may_have_constant_columns();
                self.follow_function(
                    number(function)?,
                    Use { reach: Reach::Planned, may_be_constant },
                )?;
            }
        }
        Ok(())
    }

    /// Follows a stored tree, such as a view's query. `writes` are made to the relations in it.
    pub(super) fn follow_tree(
        &mut self,
        tree: &str,
        reach: Reach,
        writes: Writes,
    ) -> Result<(), Reason> {
        for oid in fields_of(tree, &[":funcid", ":opfuncid"]) {
            self.reach_function(oid, reach)?;
        }
        for oid in fields_of(tree, &[":relid"]).into_iter().filter(|&oid| oid != 0) {
            self.reach_relation(oid, reach, writes, true)?;
        }
        if reach == Reach::Running {
            return Ok(());
        }
        self.findings.definitions += tree.len();
        // A plan may hold the result of searching with a configuration, and that can be altered.
        if fields_of(tree, &[":consttype"]).iter().any(|oid| TEXT_SEARCH_TYPES.contains(oid)) {
            return Err(Reason::Unprovable);
        }
        fields_of(tree, &[":resulttype"]).into_iter().try_for_each(|oid| self.reach_type(oid, true))
    }

    /// Follows a call that the text does not show, so its arguments may be anything.
    pub(super) fn reach_function(&mut self, oid: u32, reach: Reach) -> Result<(), Reason> {
        self.follow_function(oid, Use { reach, may_be_constant: true })
    }

    fn follow_function(&mut self, oid: u32, call: Use) -> Result<(), Reason> {
        if oid < FIRST_USER_OID {
            return if INTROSPECTIVE.contains(&oid) { Err(Reason::Introspection) } else { Ok(()) };
        }
        let answer = self.ask(Question::about(Fixed::Function, oid))?;
        answer.iter().try_for_each(|row| self.read_function(row, call))
    }

    /// Follows something that must have no effects, if it may run another number of times.
    pub(super) fn follow_repeated(
        &mut self,
        is_repeated: bool,
        follow: impl FnOnce(&mut Self) -> Result<(), Reason>,
    ) -> Result<(), Reason> {
        let was_repeated = self.functions.is_repeated;
        self.functions.is_repeated |= is_repeated;
        let outcome = follow(self);
        self.functions.is_repeated = was_repeated;
        outcome
    }

    fn read_function(&mut self, row: &[String], call: Use) -> Result<(), Reason> {
        // The planner calls any other than a volatile function, to fold it or for its estimates.
        let is_repeated = call.reach == Reach::Planned && columns::<9>(row)?[3] != "v";
        self.follow_repeated(is_repeated, |survey| survey.follow_definition(row, call))
    }

    fn follow_definition(&mut self, row: &[String], call: Use) -> Result<(), Reason> {
        let [oid, name, language, volatility, is_set, is_plain, _, source, tree] = columns(row)?;
        let oid: u32 = number(oid)?;
        if !self.functions.visits.insert((oid, call, self.functions.is_repeated)) {
            return Ok(());
        }
        if self.functions.visits.len() > MOST_FUNCTIONS {
            return Err(Reason::Unprovable);
        }
        *self.findings.is_volatile.entry(name.to_owned()).or_default() |= volatility == "v";
        let is_planned = call.reach == Reach::Planned;
        let may_fold = is_planned && call.may_be_constant && volatility == "i";
        let is_plain_sql = is_planned && language == "sql" && is_plain == "t";
        let body = Body::new(source);
        let has_effects = body.has_effects() || volatility == "v" && !tree.is_empty();
        let may_inline = is_plain_sql && !body.reads_or_fills_a_table();
        if may_inline || may_fold {
            // The call is no longer in the plan, so running the plan does not check this.
            self.assert(format!(
                "pg_catalog.has_function_privilege({oid}::pg_catalog.oid, 'EXECUTE')"
            ));
        }
        match language {
            _ if is_introspective(name) => return Err(Reason::Introspection),
            // Only a superuser can write or change such a function.
            "c" | "internal" => return self.follow_tree(tree, call.reach, Writes::NONE),
            _ if may_fold => return Err(Reason::ImmutableFunction),
            // Its body becomes part of the plan, and may name any relation.
            _ if is_plain_sql && is_set == "t" && volatility != "v" => {
                return Err(Reason::Unprovable);
            }
            _ if body.is_introspective() => return Err(Reason::Introspection),
            _ if self.functions.is_repeated && has_effects => return Err(Reason::Unprovable),
            "sql" | "plpgsql" if !body.has_any(&["execute"]) => {}
            // Nothing shows what it will run.
            _ => return Err(Reason::Unprovable),
        }
        if fields_of(tree, &[":relid"]).iter().all(|&relation| relation == 0) {
            self.assert(format!(
                "pg_catalog.md5(pg_catalog.pg_get_functiondef({oid}::pg_catalog.oid))"
            ));
        } else {
            // Writing out this definition would lock the relations in it.
            self.assert_from_the_catalog(format!(
                "(SELECT pg_catalog.concat(xmin, ctid) FROM pg_catalog.pg_proc \
                 WHERE oid OPERATOR(pg_catalog.=) '{oid}')"
            ));
        }
        // The tree has the defaults of its arguments, and a body that was written as `BEGIN ATOMIC`.
        let may_write = volatility == "v" && language == "sql";
        self.follow_tree(tree, call.reach, if may_write { Writes::ALL } else { Writes::NONE })?;
        if may_inline {
            self.follow_inlined_body(&body)?;
        }
        self.follow_running_body(&body, is_plain == "t")
    }

    fn follow_inlined_body(&mut self, body: &Body<'_>) -> Result<(), Reason> {
        self.types.inlined_strings.extend(body.strings()?);
        self.functions.fields.extend(body.fields());
        for name in body.possible_types() {
            if !is_builtin_type(&name) || !self.comes_first(CATALOG) {
                self.reach_type_named(&quoted([name.as_str()]))?;
            }
        }
        for name in body.collations() {
            self.assert(lookup("collation", &quoted([name.as_str()])));
        }
        body.calls().iter().try_for_each(|name| self.reach_call(name, false, true))
    }

    /// A function with settings of its own may look its names up in any schema.
    fn follow_running_body(&mut self, body: &Body<'_>, has_our_path: bool) -> Result<(), Reason> {
        let question = |survey: &Survey<'_>, subject, (schema, name): Name| {
            let is_known = has_our_path || schema.is_some();
            let schemas = if is_known { survey.schemas_for(&schema) } else { Vec::new() };
            Question::Fixed(subject, vec![name, array(schemas)])
        };
        let relations = body.relations();
        for name in body.calls() {
            let candidates = self.ask(question(self, Fixed::FunctionsNamed, name.clone()))?;
            // The function may be created later.
            if candidates.is_empty() && !relations.contains(&name) && !is_always_known(&name.1) {
                let schemas = self.schemas_for(&name.0);
                self.functions.open_schemas.extend(schemas);
                self.functions.open_names.insert(name.1);
            }
            for row in candidates.iter() {
                self.read_function(row, Use { reach: Reach::Running, may_be_constant: false })?;
            }
        }
        for row in self.ask(Question::Fixed(Fixed::Operators, Vec::new()))?.iter() {
            let [name, _, _, function] = columns(row)?;
            if !name.is_empty() && !COMPARISONS.contains(&name) && body.mentions(name) {
                self.reach_function(number(function)?, Reach::Running)?;
            }
        }
        let writes = if body.may_write() { Writes::ALL } else { Writes::NONE };
        for name in relations {
            for oid in self.ask(question(self, Fixed::RelationsNamed, name))?.iter().flatten() {
                self.reach_relation(number(oid)?, Reach::Running, writes, true)?;
            }
        }
        Ok(())
    }

    /// The server does not notice a new function that would be a better match for a call.
    pub(super) fn assert_no_new_functions(&mut self) {
        let Reached { open_names, open_schemas, .. } = &self.functions;
        if open_names.is_empty() {
            return;
        }
        let schemas = open_schemas.iter().filter(|&schema| schema != CATALOG);
        let schemas = literal(&array(schemas.map(|schema| quoted([schema.as_str()]))));
        self.assert_from_the_catalog(format!(
            "ARRAY(SELECT oid FROM pg_catalog.pg_proc \
             WHERE proname OPERATOR(pg_catalog.=) ANY ({}) \
             AND pronamespace OPERATOR(pg_catalog.=) ANY \
             ({schemas}::pg_catalog.regnamespace[]::pg_catalog.oid[]))",
            literal(&array(open_names))
        ));
    }
}
