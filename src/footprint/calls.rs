//! The part of the walk that follows calls and operators.

use super::tracer::{Tracer, bare, param_index, qualified_name};
use super::{COMPARISONS, Lookup};
use crate::ast::{AExpr, AExprKind, Constant, FuncCall, List, Node};
use crate::param::builtins::builtin;

/// A function that the text calls. The names are as they are in the catalog.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct Call {
    pub schema: Option<String>,
    pub name: String,
    pub arguments: Arguments,
    /// No other function could suit its arguments better than the built-in one does.
    pub suits_the_builtin: bool,
}

/// What a call's arguments are to the planner, when it makes a generic plan.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Arguments {
    None,
    /// They may all be constants.
    Constants,
    /// One is a column and none is a parameter. A view's column may still be a constant.
    Columns,
    /// One is a parameter.
    Parameters,
}

impl Call {
    /// `(a).f` and `a.f` are calls of `f(a)` if there is no such field.
    pub(super) fn as_a_field(name: &str) -> Call {
        Call {
            schema: None,
            name: name.to_owned(),
            arguments: Arguments::Constants,
            suits_the_builtin: false,
        }
    }
}

impl Tracer<'_, '_> {
    pub(super) fn operator(&mut self, operation: AExpr<'_>) {
        self.schema_of(operation.name());
        let name = operation.name().last_name().unwrap_or_default();
        let sides = || operation.lexpr().into_iter().chain(operation.rexpr());
        // The name of a BETWEEN is its keywords.
        if !COMPARISONS.contains(&name) && !name.contains("BETWEEN") {
            self.footprint.operators.insert(name.to_owned());
        }
        if COMPARISONS.contains(&name) && sides().any(|side| matches!(side, Node::ColumnRef(_))) {
            self.note_plain(sides().chain(sides().flat_map(Node::as_list)));
        }
        if !sides().any(|side| self.is_variable(side)) {
            self.footprint.constant_operators.insert(name.to_owned());
        }
        if sides().any(|side| side.as_constant() == Some(Constant::Null)) {
            self.footprint.lookups.insert(Lookup::Setting("transform_null_equals"));
        }
        if matches!(operation.kind(), AExprKind::OpAny | AExprKind::OpAll) {
            self.footprint.arrays.extend(operation.rexpr().map(bare).and_then(param_index));
        }
    }

    pub(super) fn call(&mut self, call: FuncCall<'_>) {
        let schema = self.schema_of(call.funcname());
        let name = call.funcname().last_name().unwrap_or_default();
        let known = call.funcname().catalog_name().and_then(builtin);
        let values = call.args();
        let arguments = if values.is_empty() && call.agg_order().is_empty() {
            Arguments::None
        } else if values.iter().any(|value| matches!(bare(value), Node::ParamRef(_))) {
            Arguments::Parameters
        } else if values.iter().any(|value| self.is_variable(value)) {
            Arguments::Columns
        } else {
            Arguments::Constants
        };
        // These two take `text`, which the server prefers to any other type for a bare string.
        let is_bare = |value: Node<'_>| match param_index(value) {
            Some(index) => index >= self.own_params,
            None => value.as_constant().is_some(),
        };
        let suits_the_builtin = known.is_some()
            && (arguments == Arguments::None
                || matches!(name, "set_config" | "current_setting") && values.iter().all(is_bare));
        self.footprint.calls.insert(Call {
            schema,
            name: name.to_owned(),
            arguments,
            suits_the_builtin,
        });
        if known.is_none() && values.len() == 1 {
            self.footprint.lookups.insert(Lookup::PossibleCast(qualified_name(call.funcname())));
        }
        if known.is_none_or(|function| function.takes_any) {
            let values = values.iter().filter_map(|argument| match argument {
                Node::NamedArgExpr(named) => named.arg(),
                _ => Some(argument),
            });
            self.footprint.loose_arguments.extend(values.filter_map(param_index));
        }
        if known.is_some() {
            self.names_given_to_builtin(name, values);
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
            // These run a query that is given as a string, which could ask how it was sent.
            _ if function.starts_with("query_to_") => self.footprint.is_unprovable = true,
            _ => {
                let prefixes = ["pg_", "ts_", "brin_", "gin_", "table_to_", "reg"];
                let may_take_a_name = prefixes.iter().any(|prefix| function.starts_with(prefix));
                self.footprint.is_unprovable |= may_take_a_name && arguments.iter().any(is_string);
            }
        }
    }
}
