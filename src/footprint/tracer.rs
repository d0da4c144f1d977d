//! The walk over a statement's tree that finds its footprint.

use super::{COMPARISONS, Footprint, Lookup, ParamUse, quoted, relation_name, stores};
use crate::ast::scope::{Ctes, ScopedVisitor};
use crate::ast::{AExpr, ColumnRef, Constant, FuncCall, List, Node, TypeCast};
use crate::param::builtins::{builtin, is_builtin_type};

pub(super) struct Tracer<'s> {
    pub sql: &'s str,
    /// The planner can replace a subquery's column with a constant.
    pub has_subqueries: bool,
    pub footprint: Footprint,
}

impl<'a> ScopedVisitor<'a> for Tracer<'_> {
    fn enter(&mut self, node: Node<'a>, parent: Option<Node<'a>>, _: &Ctes<'a>) {
        self.footprint.nodes += 1;
        self.footprint.has_operators |=
            matches!(node, Node::AExpr(_) | Node::CaseExpr(_) | Node::SubLink(_));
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
        if may_be_a_bare_time(string) {
            self.footprint.dependencies.lookups.push(Lookup::Today);
        }
        self.footprint.inline_strings.push(string.to_owned());
    }

    fn cast(&mut self, cast: TypeCast<'_>) {
        let Some(target) = cast.type_name() else { return };
        let name = target.names().catalog_name().unwrap_or_default();
        // A bare string is read by the type's input function, with no cast.
        let is_cast = |operand: &Node<'_>| {
            !matches!(operand.as_constant(), Some(Constant::String(_) | Constant::Null))
        };
        let operand = cast.arg().filter(is_cast);
        self.footprint.dependencies.casts_an_expression |=
            operand.is_some_and(|operand| !matches!(operand, Node::ParamRef(_)));
        if operand.is_some_and(|operand| !self.is_variable(operand)) {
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

/// Whether a string could be a time with no date, as `12:30`, `T1230` and `{"4:05 PM"}` are.
fn may_be_a_bare_time(string: &str) -> bool {
    let text = string.trim_start_matches(|c: char| !c.is_alphanumeric() || matches!(c, 'T' | 't'));
    let is_date = matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', ..]);
    !is_date && (text.starts_with(|c: char| c.is_ascii_digit()) || text.contains(':'))
}

/// An argument without its name and casts.
pub(super) fn bare(mut argument: Node<'_>) -> Node<'_> {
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

pub(super) fn param_index(node: Node<'_>) -> Option<usize> {
    let Node::ParamRef(param) = node else { return None };
    usize::try_from(param.number()).ok()?.checked_sub(1)
}

fn qualified_name(name: List<'_>) -> String {
    quoted(name.iter().filter_map(Node::as_str))
}
