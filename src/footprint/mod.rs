//! What a statement's text leaves for the catalog and the session's settings to decide. The relay
//! proves on each run that none of it has changed since the statement was prepared.

mod stores;

use std::ops::Range;

pub(crate) use stores::{Column, Store};

use crate::ast::scope::{Ctes, ScopedVisitor, walk_scoped};
use crate::ast::{AExpr, ColumnRef, Constant, FuncCall, List, Node, RangeVar, TypeCast};
use crate::param::builtins::{builtin, is_builtin_type};
use crate::{Dialect, Error, Limits, Tree};

/// A name that the server looks up while it analyses the statement. Each is written as SQL.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Lookup {
    /// A table or view that the statement reads, updates or deletes from.
    Scanned(String),
    /// The target of an INSERT.
    Inserted(String),
    Type(String),
    Collation(String),
    /// The schema of a function or operator, as it is in the catalog.
    Schema(String),
    /// The name of a call with one argument, which is a cast if a type has that name.
    PossibleCast(String),
    /// An inline string that is read as an alias of `oid`, such as `regclass`.
    Alias {
        alias: String,
        text: String,
    },
}

/// The statement's own change to a table, which a rule could replace.
#[derive(Clone, PartialEq, Eq)]
pub(crate) enum Write {
    Insert { table: String },
    Update { table: String, column: String },
    Delete { table: String },
}

/// The part of a footprint that statements can have in common, and so share one proof.
#[derive(Clone, Default, PartialEq, Eq)]
pub(crate) struct Dependencies {
    pub lookups: Vec<Lookup>,
    /// The names of the functions that it calls, as they are in the catalog.
    pub functions: Vec<String>,
    /// Those of them that the planner may find to have only constant arguments.
    pub constant_calls: Vec<String>,
    /// Those that are given a column and no parameter. A view's column may be a constant.
    pub column_calls: Vec<String>,
    /// The operators that it uses, apart from the comparisons, which nearly every statement does.
    pub operators: Vec<String>,
    /// The operators that the planner may find to have only constant operands.
    pub constant_operators: Vec<String>,
    /// It casts a constant to a type that is not built in, which may call a function.
    pub has_constant_cast: bool,
    /// The settings that its inline literals are read under.
    pub settings: Vec<&'static str>,
    pub write: Option<Write>,
    /// It changes rows, perhaps in a CTE.
    pub modifies: bool,
    pub has_inline_strings: bool,
    /// It builds rows or takes them apart, so the fields of a composite type matter to it.
    pub uses_fields: bool,
}

impl Dependencies {
    /// How the text spells a relation that it scans.
    pub fn table_named(&self, name: &str) -> Option<&str> {
        let last_part = quoted([name].into_iter());
        self.lookups.iter().find_map(|lookup| match lookup {
            Lookup::Scanned(table) if table.ends_with(&last_part) => Some(table.as_str()),
            _ => None,
        })
    }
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

#[derive(Default)]
pub(crate) struct Footprint {
    pub dependencies: Dependencies,
    pub inline_strings: Vec<String>,
    /// The last part of each name like `t.a`, which is a call of `a(t)` if there is no such column.
    pub fields: Vec<String>,
    /// In text order.
    pub params: Vec<ParamUse>,
    pub stores: Vec<Store>,
    /// The indices of the parameters that are a whole LIMIT or OFFSET.
    pub limits: Vec<usize>,
    /// The indices of those that are a whole argument of a function that might take any type.
    pub loose_arguments: Vec<usize>,
    /// It creates a table, or gives the server a name in a way that no lookup covers.
    pub is_unprovable: bool,
    /// What its size in the server grows with.
    pub nodes: usize,
    pub joins: usize,
    /// How often it names a relation that it has named before.
    pub repeats: usize,
    pub has_star: bool,
}

impl Footprint {
    pub fn of(sql: &str, dialect: Dialect) -> Result<Footprint, Error> {
        let tree = Tree::parse(sql, dialect, Limits::default())?;
        let has_function_in_from = tree.walk().any(|node| matches!(node, Node::RangeFunction(_)));
        let has_subqueries = has_function_in_from
            || tree
                .walk()
                .any(|node| matches!(node, Node::RangeSubselect(_) | Node::CommonTableExpr(_)));
        let mut tracer = Tracer { sql, has_subqueries, footprint: Footprint::default() };
        for statement in tree.statements() {
            tracer.footprint.dependencies.write = write_of(statement);
            walk_scoped(statement, &mut tracer);
        }
        let mut footprint = tracer.footprint;
        footprint.params.sort_unstable_by_key(|param| param.span.start);
        let dependencies = &mut footprint.dependencies;
        dependencies.has_inline_strings = !footprint.inline_strings.is_empty();
        make_a_set(&mut footprint.fields);
        // The alias of a function in FROM can stand for a value of any type, and not only a row.
        if has_function_in_from {
            dependencies.functions.extend_from_slice(&footprint.fields);
            dependencies.constant_calls.extend_from_slice(&footprint.fields);
        }
        let scans = |lookups: &[Lookup]| {
            lookups.iter().filter(|lookup| matches!(lookup, Lookup::Scanned(_))).count()
        };
        let mentions = scans(&dependencies.lookups);
        make_a_set(&mut dependencies.lookups);
        footprint.repeats = mentions - scans(&dependencies.lookups);
        make_a_set(&mut dependencies.functions);
        make_a_set(&mut dependencies.constant_calls);
        make_a_set(&mut dependencies.column_calls);
        make_a_set(&mut dependencies.operators);
        make_a_set(&mut dependencies.constant_operators);
        make_a_set(&mut dependencies.settings);
        Ok(footprint)
    }
}

fn make_a_set<T: Ord>(items: &mut Vec<T>) {
    items.sort_unstable();
    items.dedup();
}

struct Tracer<'s> {
    sql: &'s str,
    /// The planner can replace a subquery's column with a constant.
    has_subqueries: bool,
    footprint: Footprint,
}

impl<'a> ScopedVisitor<'a> for Tracer<'_> {
    fn enter(&mut self, node: Node<'a>, parent: Option<Node<'a>>, _: &Ctes<'a>) {
        self.footprint.nodes += 1;
        let dependencies = &mut self.footprint.dependencies;
        match node {
            Node::RangeVar(table) if matches!(parent, Some(Node::InsertStmt(_))) => {
                dependencies.lookups.push(Lookup::Inserted(relation_name(table)));
            }
            Node::RangeVar(table) => {
                dependencies.lookups.push(Lookup::Scanned(relation_name(table)))
            }
            Node::TypeName(name) if !name.names().catalog_name().is_some_and(is_builtin_type) => {
                dependencies.lookups.push(Lookup::Type(qualified_name(name.names())));
                dependencies.uses_fields = true;
            }
            Node::CollateClause(collate) => {
                dependencies.lookups.push(Lookup::Collation(qualified_name(collate.collname())));
            }
            Node::InsertStmt(_)
            | Node::UpdateStmt(_)
            | Node::DeleteStmt(_)
            | Node::MergeStmt(_) => {
                dependencies.modifies = true;
                self.footprint.stores.extend(stores::of(node));
            }
            Node::AIndirection(access) => {
                dependencies.uses_fields = true;
                // `(a).f` is a call of `f(a)` if there is no such field.
                for name in access.indirection().iter().filter_map(Node::as_str) {
                    dependencies.functions.push(name.to_owned());
                    dependencies.constant_calls.push(name.to_owned());
                }
            }
            Node::RowExpr(_) | Node::RangeFunction(_) => dependencies.uses_fields = true,
            Node::ColumnRef(column) => self.column(column),
            Node::ResTarget(target) => dependencies.uses_fields |= !target.indirection().is_empty(),
            Node::JoinExpr(_) => self.footprint.joins += 1,
            Node::AStar(_) => self.footprint.has_star = true,
            Node::IntoClause(_) | Node::CurrentOfExpr(_) => self.footprint.is_unprovable = true,
            Node::SelectStmt(select) => {
                let limits = select.limit_count().into_iter().chain(select.limit_offset());
                self.footprint.limits.extend(limits.filter_map(param_index));
            }
            Node::ParamRef(param) => self.param(param_index(node), param.location(), parent),
            Node::AConst(literal) => self.literal(literal.value()),
            Node::TypeCast(cast) => self.cast(cast),
            Node::AExpr(operation) => self.operator(operation),
            Node::FuncCall(call) => self.call(call),
            _ => {}
        }
    }
}

impl Tracer<'_> {
    fn column(&mut self, column: ColumnRef<'_>) {
        let field = column.fields().iter().skip(1).last().and_then(Node::as_str);
        self.footprint.fields.extend(field.map(str::to_owned));
    }

    fn param(&mut self, index: Option<usize>, location: Option<usize>, parent: Option<Node<'_>>) {
        let (Some(index), Some(start)) = (index, location) else {
            return self.footprint.is_unprovable = true;
        };
        let digits = self.sql[start + 1..].bytes().take_while(u8::is_ascii_digit).count();
        let may_name_a_column = matches!(
            parent,
            Some(
                Node::ResTarget(_)
                    | Node::CaseExpr(_)
                    | Node::CollateClause(_)
                    | Node::AIndirection(_)
            )
        );
        let span = start..start + 1 + digits;
        self.footprint.params.push(ParamUse { index, span, may_name_a_column });
    }

    /// The text does not say which type a string will be read as, so its characters decide which
    /// settings could matter.
    fn literal(&mut self, value: Constant<'_>) {
        let Constant::String(string) = value else { return };
        let settings = &mut self.footprint.dependencies.settings;
        if string.bytes().any(|byte| byte.is_ascii_digit()) {
            settings.extend(["TimeZone", "DateStyle", "IntervalStyle"]);
            settings.extend(["timezone_abbreviations", "lc_monetary"]);
        }
        if string.contains('{') {
            settings.push("array_nulls");
        }
        if string.contains('<') {
            settings.push("xmloption");
        }
        self.footprint.inline_strings.push(string.to_owned());
    }

    fn cast(&mut self, cast: TypeCast<'_>) {
        let Some(target) = cast.type_name() else { return };
        let name = target.names().catalog_name().unwrap_or_default();
        // A bare string is read by the type's input function, with no cast.
        let is_cast_constant = |operand: Node<'_>| {
            !self.is_variable(operand)
                && !matches!(operand.as_constant(), Some(Constant::String(_) | Constant::Null))
        };
        if cast.arg().is_some_and(is_cast_constant) {
            let dependencies = &mut self.footprint.dependencies;
            dependencies.has_constant_cast |= !is_builtin_type(name);
            if matches!(name, "text" | "varchar" | "bpchar") {
                dependencies.settings.extend(["bytea_output", "extra_float_digits"]);
            }
        }
        if !name.starts_with("reg") || !is_builtin_type(name) {
            return;
        }
        if target.array_bounds().is_empty() {
            self.alias(name, cast.arg());
        } else {
            self.footprint.is_unprovable = true;
        }
    }

    fn alias(&mut self, alias: &str, operand: Option<Node<'_>>) {
        if let Some(Constant::String(text)) = operand.and_then(Node::as_constant) {
            let lookup = Lookup::Alias { alias: alias.to_owned(), text: text.to_owned() };
            self.footprint.dependencies.lookups.push(lookup);
        }
    }

    fn operator(&mut self, operation: AExpr<'_>) {
        self.schema_of(operation.name());
        let name = operation.name().last_name().unwrap_or_default();
        if !COMPARISONS.contains(&name) {
            self.footprint.dependencies.operators.push(name.to_owned());
        }
        if !operation
            .lexpr()
            .into_iter()
            .chain(operation.rexpr())
            .any(|side| self.is_variable(side))
        {
            self.footprint.dependencies.constant_operators.push(name.to_owned());
        }
        let is_null =
            |side: Option<Node<'_>>| side.and_then(Node::as_constant) == Some(Constant::Null);
        if is_null(operation.lexpr()) || is_null(operation.rexpr()) {
            self.footprint.dependencies.settings.push("transform_null_equals");
        }
    }

    /// Whether an operand is sure not to be a constant in a generic plan.
    fn is_variable(&self, operand: Node<'_>) -> bool {
        match bare(operand) {
            Node::ParamRef(_) => true,
            Node::ColumnRef(_) => !self.has_subqueries,
            _ => false,
        }
    }

    fn schema_of(&mut self, name: List<'_>) {
        let schema = name.iter().nth_back(1).and_then(Node::as_str);
        if let Some(schema) = schema.filter(|&schema| schema != "pg_catalog") {
            self.footprint.dependencies.lookups.push(Lookup::Schema(schema.to_owned()));
        }
    }

    fn call(&mut self, call: FuncCall<'_>) {
        self.schema_of(call.funcname());
        let name = call.funcname().last_name().unwrap_or_default();
        let known = call.funcname().catalog_name().and_then(builtin);
        let arguments = call.args();
        let is_constant = !arguments.iter().any(|argument| self.is_variable(argument));
        let dependencies = &mut self.footprint.dependencies;
        dependencies.functions.push(name.to_owned());
        if is_constant {
            dependencies.constant_calls.push(name.to_owned());
        } else if !arguments.iter().any(|argument| matches!(bare(argument), Node::ParamRef(_))) {
            dependencies.column_calls.push(name.to_owned());
        }
        if known.is_none() && arguments.len() == 1 {
            dependencies.lookups.push(Lookup::PossibleCast(qualified_name(call.funcname())));
        }
        if known.is_none_or(|function| function.takes_any) {
            let values = arguments.iter().filter_map(|argument| match argument {
                Node::NamedArgExpr(named) => named.arg(),
                _ => Some(argument),
            });
            self.footprint.loose_arguments.extend(values.filter_map(param_index));
        }
        if known.is_some() {
            self.names_given_to_builtin(name, arguments);
        }
    }

    /// Some built-in functions take the name of an object, which is looked up during analysis.
    fn names_given_to_builtin(&mut self, function: &str, arguments: List<'_>) {
        let is_string = |node: Node<'_>| matches!(node.as_constant(), Some(Constant::String(_)));
        match (function, arguments.len()) {
            ("nextval" | "currval" | "setval", _) => self.alias("regclass", arguments.get(0)),
            ("json_to_tsvector" | "jsonb_to_tsvector", 3)
            | ("ts_headline", 4)
            | ("to_tsvector" | "to_tsquery" | "plainto_tsquery", 2)
            | ("phraseto_tsquery" | "websearch_to_tsquery", 2) => {
                self.alias("regconfig", arguments.get(0));
            }
            ("pg_notify", _) => {}
            _ => {
                let prefixes = ["pg_", "ts_", "brin_", "gin_", "table_to_", "reg"];
                let may_take_a_name = prefixes.iter().any(|prefix| function.starts_with(prefix));
                self.footprint.is_unprovable |= may_take_a_name && arguments.iter().any(is_string);
            }
        }
    }
}

/// An argument without its name and casts.
fn bare(mut argument: Node<'_>) -> Node<'_> {
    loop {
        let inner = match argument {
            Node::NamedArgExpr(named) => named.arg(),
            Node::TypeCast(cast) => cast.arg(),
            _ => None,
        };
        match inner {
            Some(inner) => argument = inner,
            None => return argument,
        }
    }
}

fn param_index(node: Node<'_>) -> Option<usize> {
    let Node::ParamRef(param) = node else { return None };
    usize::try_from(param.number()).ok()?.checked_sub(1)
}

fn write_of(statement: Node<'_>) -> Option<Write> {
    match statement {
        Node::InsertStmt(insert) => {
            Some(Write::Insert { table: relation_name(insert.relation()?) })
        }
        Node::DeleteStmt(delete) => {
            Some(Write::Delete { table: relation_name(delete.relation()?) })
        }
        Node::UpdateStmt(update) => {
            let Node::ResTarget(first) = update.target_list().get(0)? else { return None };
            let column = quoted(first.name().into_iter());
            Some(Write::Update { table: relation_name(update.relation()?), column })
        }
        _ => None,
    }
}

fn relation_name(table: RangeVar<'_>) -> String {
    quoted([table.catalogname(), table.schemaname(), table.relname()].into_iter().flatten())
}

fn qualified_name(name: List<'_>) -> String {
    quoted(name.iter().filter_map(Node::as_str))
}

fn quoted<'a>(parts: impl Iterator<Item = &'a str>) -> String {
    Vec::from_iter(parts.map(|part| format!("\"{}\"", part.replace('"', "\"\"")))).join(".")
}
