//! The walk through value expressions.

use super::statement::{Role, sort_expression};
use super::{Fold, Reached, Walker};
use crate::ast::{
    AExpr, AExprKind, BoolExprType, CaseExpr, CoercionForm, Constant, FuncCall, List, Node,
    SubLinkType, TypeCast, WindowDef, XmlExprOp,
};
use crate::lex::Class;
use crate::param::Reason;
use crate::param::builtins::{builtin, is_builtin_type};
use crate::param::reading::Demand;
use crate::param::rules::{Place, cannot_fail};

/// The operands of one operator or call.
struct Operands {
    mark: usize,
    least: Fold,
    most: Fold,
    has_computed: bool,
}

impl Operands {
    fn add(&mut self, fold: Fold) {
        self.least = self.least.min(fold);
        self.most = self.most.max(fold);
        self.has_computed |= fold == Fold::Computed;
    }
}

impl Walker<'_> {
    pub(super) fn expression(&mut self, node: Node<'_>, place: Place, reached: Reached) -> Fold {
        use Reached::Maybe;
        match node {
            Node::AExpr(operation) => self.operator(operation, reached),
            Node::FuncCall(call) => self.call(call, reached),
            Node::TypeCast(cast) => self.cast(cast, reached),
            Node::CaseExpr(case) => self.case(case),
            Node::BoolExpr(not) if not.boolop() == BoolExprType::Not => {
                self.harmless(not.args(), Place::Value, reached)
            }
            Node::BoolExpr(logic) => match self.operands(logic.args(), Place::Condition, Maybe) {
                all if all.most.is_constant() => Fold::Computed,
                some if some.least < Fold::Variable => Fold::Partial,
                _ => Fold::Variable,
            },
            Node::CoalesceExpr(coalesce) => {
                let mut arguments = coalesce.args().iter();
                let last = arguments.next_back();
                let guards = self.operands(arguments, Place::Condition, Maybe);
                let last = self.visit(last, Place::Value, Maybe);
                self.branches(guards, last)
            }
            Node::NullTest(test) => self.harmless(test.arg(), Place::Untyped, reached),
            Node::BooleanTest(test) => self.harmless(test.arg(), Place::Value, reached),
            Node::CollateClause(collate) => self.harmless(collate.arg(), Place::Untyped, reached),
            Node::NamedArgExpr(named) => self.visit(named.arg(), place, reached),
            Node::MinMaxExpr(extreme) => self.harmless(extreme.args(), Place::Value, reached),
            Node::RowExpr(row) => self.harmless(row.args(), Place::Untyped, Maybe),
            // Inner arrays can differ in length.
            Node::AArrayExpr(array) if array.elements().iter().any(is_array) => {
                self.fallible(array.elements(), Place::Value, reached)
            }
            Node::AArrayExpr(array) => self.harmless(array.elements(), Place::Value, reached),
            Node::AIndirection(access) => {
                let mut operands = self.operands(access.arg(), Place::Untyped, reached);
                for step in access.indirection() {
                    operands.add(self.visit(step, Place::Value, Maybe));
                }
                self.compute(operands, reached)
            }
            Node::AIndices(_) => self.harmless(node.children(), Place::Value, Maybe),
            Node::SubLink(link) => {
                self.visit(link.testexpr(), Place::Value, Maybe);
                let role = if link.sub_link_type() == SubLinkType::Exists {
                    Role::Exists
                } else {
                    Role::Other
                };
                if let Some(query) = link.subselect() {
                    self.statement(query, role);
                }
                Fold::Variable
            }
            Node::XmlExpr(xml) => {
                let is_content = matches!(xml.op(), XmlExprOp::Xmlelement | XmlExprOp::Xmlforest);
                let attributes = xml.named_args().iter().flat_map(Node::children);
                let place = if is_content { Place::Untyped } else { Place::Value };
                self.fallible(attributes.chain(xml.args()), place, Maybe)
            }
            Node::JsonValueExpr(value) => self.visit(value.raw_expr(), Place::Untyped, reached),
            Node::JsonKeyValue(_) | Node::JsonArgument(_) => {
                self.harmless(node.children(), Place::Untyped, reached)
            }
            Node::JsonObjectConstructor(_)
            | Node::JsonArrayConstructor(_)
            | Node::JsonIsPredicate(_) => self.fallible(node.children(), Place::Untyped, reached),
            Node::JsonFuncExpr(_) => self.fallible(node.children(), Place::Value, Maybe),
            Node::SqlValueFunction(_) | Node::SetToDefault(_) | Node::MergeSupportFunc(_) => {
                Fold::Variable
            }
            Node::String(_) | Node::AStar(_) | Node::JsonFormat(_) => Fold::Literal,
            Node::ParamRef(param) => self.own_param(param),
            _ if node.is_query() => {
                self.statement(node, Role::Other);
                Fold::Variable
            }
            _ => self.unknown(node),
        }
    }

    /// Nothing in a node is lifted unless a rule says that it can be.
    pub(super) fn unknown(&mut self, node: Node<'_>) -> Fold {
        if let Node::RangeVar(relation) = node {
            self.name(relation.relname());
        }
        let operands = self.operands(node.children(), Place::Fixed, Reached::Maybe);
        if let Node::TypeName(_) = node {
            self.mark_decisive_from(operands.mark);
        }
        operands.most.clamp(Fold::Literal, Fold::Partial)
    }

    fn operands<'t>(
        &mut self,
        nodes: impl IntoIterator<Item = Node<'t>>,
        place: Place,
        reached: Reached,
    ) -> Operands {
        let mut operands = Operands {
            mark: self.mark(),
            least: Fold::Variable,
            most: Fold::Null,
            has_computed: false,
        };
        for node in nodes {
            operands.add(self.visit(node, place, reached));
        }
        operands
    }

    /// An operation that raises no error of its own.
    fn harmless<'t>(
        &mut self,
        nodes: impl IntoIterator<Item = Node<'t>>,
        place: Place,
        reached: Reached,
    ) -> Fold {
        let operands = self.operands(nodes, place, reached);
        if operands.most == Fold::Partial {
            self.keep_from(operands.mark, Reason::ConstantCondition);
        }
        operands.most
    }

    fn fallible<'t>(
        &mut self,
        nodes: impl IntoIterator<Item = Node<'t>>,
        place: Place,
        reached: Reached,
    ) -> Fold {
        let operands = self.operands(nodes, place, reached);
        self.compute(operands, reached)
    }

    /// An operation that may raise an error. On constants the planner would raise it, reached or
    /// not.
    fn compute(&mut self, operands: Operands, reached: Reached) -> Fold {
        let has_null = operands.least == Fold::Null;
        let is_unsure = operands.most.is_constant() && reached == Reached::Maybe;
        if is_unsure || operands.most == Fold::Partial || (has_null && operands.has_computed) {
            self.keep_from(operands.mark, Reason::ConstantExpression);
        } else if operands.most.is_constant() {
            self.seen.computed += 1;
        }
        operands.most.max(Fold::Computed)
    }

    /// CASE or COALESCE. If a guard is constant the planner picks a branch, and the result takes
    /// its type modifier.
    fn branches(&mut self, guards: Operands, results: Fold) -> Fold {
        if guards.least == Fold::Variable && guards.most == Fold::Variable {
            return Fold::Variable;
        }
        self.keep_from(guards.mark, Reason::ConstantCondition);
        guards.most.max(results).clamp(Fold::Computed, Fold::Partial)
    }

    fn case(&mut self, case: CaseExpr<'_>) -> Fold {
        let mut guards = self.operands(case.arg(), Place::Condition, Reached::Maybe);
        let mut results = Fold::Null;
        for arm in case.args() {
            let Node::CaseWhen(arm) = arm else { continue };
            if case.arg().is_some() {
                self.visit(arm.expr(), Place::Value, Reached::Maybe);
            } else {
                guards.add(self.visit(arm.expr(), Place::Condition, Reached::Maybe));
            }
            results = results.max(self.visit(arm.result(), Place::Value, Reached::Maybe));
        }
        results = results.max(self.visit(case.defresult(), Place::Value, Reached::Maybe));
        self.branches(guards, results)
    }

    fn operator(&mut self, operation: AExpr<'_>, reached: Reached) -> Fold {
        let mark = self.mark();
        let fold = self.operation(operation, reached);
        if let Some(items) = list_of(operation) {
            self.list(items, mark);
        }
        fold
    }

    fn operation(&mut self, operation: AExpr<'_>, reached: Reached) -> Fold {
        let (left, right) = (operation.lexpr(), operation.rexpr());
        match (operation.kind(), left, right) {
            (_, Some(left), Some(Node::List(items))) => {
                return self.comparisons(left, items.iter(), reached);
            }
            (AExprKind::Op, Some(left @ Node::RowExpr(_)), Some(right @ Node::RowExpr(_))) => {
                return self.comparisons(left, [right].into_iter(), reached);
            }
            // A relay has the server split the string before each run, as the planner would have.
            (AExprKind::OpAny | AExprKind::OpAll, Some(Node::ColumnRef(_)), Some(array)) => {
                if let Some(strings) = split_string(array).filter(|_| self.is_for_relay()) {
                    self.visit_all(strings, Place::Value, reached);
                    return self.visit(left, Place::Value, reached);
                }
            }
            _ => {}
        }
        // The server turns this into IS NULL.
        let is_null =
            |side: Option<Node<'_>>| side.and_then(Node::as_constant) == Some(Constant::Null);
        let is_distinct = matches!(operation.kind(), AExprKind::Distinct | AExprKind::NotDistinct);
        let tests_for_null = is_distinct && (is_null(left) || is_null(right));
        let place = if tests_for_null { Place::Untyped } else { Place::Value };
        let mut operands = self.operands(left, place, reached);
        let name = operation.name().catalog_name();
        let is_pattern =
            !operands.most.is_constant() && matches!(name, Some("~" | "~*" | "!~" | "!~*"));
        operands.add(self.visit(right, if is_pattern { Place::Pattern } else { place }, reached));

        let is_string = |side: Option<Node<'_>>| {
            matches!(side.and_then(Node::as_constant), Some(Constant::String(_)))
        };
        // Other operands of `||` could be arrays.
        let joins_text = || {
            let follows_text = is_string(left) || matches!(left, Some(Node::AExpr(_)));
            let is_own = |side: Option<Node<'_>>| side.is_some_and(is_own_text);
            name == Some("||")
                && (is_string(right) && (follows_text || is_own(left))
                    || follows_text && is_own(right))
        };
        if operands.most == Fold::Literal && joins_text() {
            Fold::Literal
        } else {
            self.compute(operands, reached)
        }
    }

    /// IN, BETWEEN or a row comparison, which the server expands into comparisons joined by AND and
    /// OR.
    fn comparisons<'t>(
        &mut self,
        left: Node<'t>,
        others: impl Iterator<Item = Node<'t>>,
        reached: Reached,
    ) -> Fold {
        let fields =
            |node: Node<'t>| if let Node::RowExpr(row) = node { Some(row.args()) } else { None };
        let mut operands = match fields(left) {
            Some(fields) => self.operands(fields, Place::RepeatedOperand, Reached::Maybe),
            None => self.operands([left], Place::RepeatedOperand, Reached::Maybe),
        };
        let left_may_fold = operands.least < Fold::Variable;
        let mut right_may_fold = false;
        for other in others {
            let mut add = |value: Node<'t>| {
                let fold = self.visit(value, Place::Value, Reached::Maybe);
                right_may_fold |= fold < Fold::Variable;
                operands.add(fold);
            };
            match fields(left).and(fields(other)) {
                Some(fields) => fields.iter().for_each(add),
                None => add(other),
            }
        }
        if left_may_fold && right_may_fold && !operands.most.is_constant() {
            self.keep_from(operands.mark, Reason::ConstantCondition);
            return Fold::Partial;
        }
        self.compute(operands, reached)
    }

    fn call(&mut self, call: FuncCall<'_>, reached: Reached) -> Fold {
        self.name(call.funcname().last_name());
        let name = call.funcname().catalog_name().unwrap_or_default();
        let known = builtin(name);
        let takes_text = self.takes_strings_as_text(name, call);
        // A relay asks the catalog about a function that is not built in.
        let is_left_to_the_catalog =
            known.is_none() && self.is_for_relay() && !is_builtin_type(name);
        let place = match known {
            _ if takes_text || is_left_to_the_catalog => Place::Value,
            Some(function) if function.takes_any => Place::Untyped,
            Some(function) if !function.names_a_type || call.args().len() > 1 => Place::Value,
            _ => Place::UnknownArgument,
        };
        let function = known.unwrap_or_default();
        let aggregates = function.aggregates
            || call.agg_star()
            || call.agg_distinct()
            || call.agg_filter().is_some()
            || call.over().is_some()
            || !call.agg_order().is_empty();
        let reached = if aggregates { Reached::Maybe } else { reached };

        let computed_before = self.seen.computed;
        let mut arguments = call.args().iter();
        let is_extract = name == "extract" && call.funcformat() == CoercionForm::SqlSyntax;
        let field = if is_extract { arguments.next() } else { None };
        let escape = if name == "like_escape" { arguments.next_back() } else { None };
        let mut operands = self.operands(field, Place::Fixed, reached);
        for argument in arguments {
            operands.add(self.visit(argument, place, reached));
        }
        let escape_mark = self.mark();
        operands.add(self.visit(escape, Place::Pattern, reached));
        let escape = escape.and_then(Node::as_constant);
        if escape.is_some() {
            // Its length decides whether the call can fail.
            self.mark_decisive_from(escape_mark);
        }

        if takes_text {
            self.declare_as_text(call.args(), operands.mark);
        }
        if aggregates {
            self.aggregate_clauses(call, operands.mark);
            return Fold::Variable;
        }
        if function.returns_set {
            self.seen.set_functions += 1;
            self.seen.computed = computed_before;
        }
        let has_valid_escape = matches!(escape, Some(Constant::String(text)) if text.len() < 2);
        let joins_text = takes_text && name.starts_with("concat");
        if operands.most == Fold::Literal && (cannot_fail(name) || has_valid_escape || joins_text) {
            return Fold::Literal;
        }
        if is_left_to_the_catalog && operands.most == Fold::Literal {
            return Fold::Computed;
        }
        if function.never_folds { Fold::Variable } else { self.compute(operands, reached) }
    }

    fn aggregate_clauses(&mut self, call: FuncCall<'_>, arguments: usize) {
        if self.keys(call.agg_order()) > 0 && !call.agg_within_group() {
            self.keep_from(arguments, Reason::MatchedExpression);
        }
        self.visit(call.agg_filter(), Place::Condition, Reached::Maybe);
        if let Some(window) = call.over() {
            self.window(window);
        }
    }

    pub(super) fn window(&mut self, window: WindowDef<'_>) {
        self.seen.window_keys +=
            self.keys(window.partition_clause()) + self.keys(window.order_clause());
        let mark = self.mark();
        self.visit(window.start_offset(), Place::Value, Reached::Maybe);
        self.visit(window.end_offset(), Place::Value, Reached::Maybe);
        // Equal windows are merged, which decides the order in which they sort the rows.
        self.seen.window_keys += usize::from(self.mark() > mark);
    }

    /// Visits the sort keys of an aggregate or window, and returns how many hold a literal.
    fn keys(&mut self, keys: List<'_>) -> usize {
        let mut with_literals = 0;
        for key in keys {
            let mark = self.mark();
            self.visit(sort_expression(key), Place::Condition, Reached::Maybe);
            with_literals += usize::from(self.mark() > mark);
        }
        with_literals
    }

    fn cast(&mut self, cast: TypeCast<'_>, reached: Reached) -> Fold {
        let (Some(operand), Some(target)) = (cast.arg(), cast.type_name()) else {
            return self.unknown(cast.into());
        };
        let name = target.names().last_name().unwrap_or_default();
        let has_modifier = !target.typmods().is_empty();
        // The grammar takes only an integer for some modifiers.
        let mark = self.mark();
        self.visit_all(target.typmods(), Place::Fixed, reached);
        self.mark_decisive_from(mark);

        // In `type 'string'` the type comes first.
        let type_start = match (operand, target.location()) {
            (Node::AConst(literal), Some(start)) if literal.location() > Some(start) => Some(start),
            _ => None,
        };
        // The elements of an array are cast one by one.
        let is_input = matches!(operand, Node::AArrayExpr(_))
            || matches!(operand.as_constant(), Some(Constant::String(_)));
        let place = match name {
            _ if !is_input => Place::Value,
            _ if !target.names().catalog_name().is_some_and(is_builtin_type) => {
                // A relay asks the catalog whether the type is a domain.
                if self.is_for_relay() && !is_pseudo_type(name) {
                    Place::Value
                } else {
                    Place::UnknownTypeInput
                }
            }
            "interval" if has_modifier && !is_only_precision(target.typmods()) => {
                Place::ModifiedInput
            }
            // As a typed literal these have any length, and in a cast a length of one.
            "bpchar" | "bit" if type_start.is_some() => Place::ModifiedInput,
            _ => Place::Value,
        };
        let operands = self.operands([operand], place, reached);
        let is_scalar = target.array_bounds().is_empty();
        let built_in = target.names().catalog_name().filter(|_| is_scalar).unwrap_or_default();
        // The input function of a string runs at Bind. Only a modifier is applied later.
        let input_is_all = !has_modifier
            || matches!(built_in, "varchar" | "bpchar" | "timestamp" | "timestamptz" | "interval");
        let is_string = |node: Node<'_>| {
            matches!(node.as_constant(), Some(Constant::String(_) | Constant::Null))
        };

        let cannot_fail = match (operand, self.analysis.sites.get_mut(operands.mark)) {
            (Node::AConst(_), Some(site)) if site.reading.class == Class::String => {
                site.reading.is_cast = true;
                site.lead = type_start.map_or(site.lead, |start| start as u32);
                if type_start.is_some() && name == "interval" && has_modifier {
                    self.keep_from(operands.mark, Reason::Syntax);
                }
                input_is_all
            }
            (Node::AConst(literal), Some(site))
                if matches!(built_in, "int4" | "int8" | "float4" | "float8") =>
            {
                site.reading.demand = match (reached, literal.value()) {
                    (Reached::Maybe, Constant::Integer(_)) => Demand::Int4,
                    (Reached::Maybe, Constant::Float(_)) => Demand::NotInt4,
                    _ => Demand::Nothing,
                };
                site.reading.demand == Demand::Int4
            }
            (Node::AConst(_), _) => {
                matches!(built_in, "text" | "varchar" | "numeric") && !has_modifier
            }
            (Node::AArrayExpr(array), _) => {
                let is_input = |element| is_string(element) || matches!(element, Node::ParamRef(_));
                !has_modifier && array.elements().iter().all(is_input)
            }
            // SQLAlchemy casts what psycopg2 has cast already.
            (Node::TypeCast(inner), _) => {
                self.is_for_relay() && !has_modifier && is_cast_to(inner, built_in)
            }
            // The cast gives the parameter its type, so the value is read at Bind.
            (Node::ParamRef(_), _) => input_is_all,
            _ => false,
        };
        if cannot_fail || operands.most == Fold::Null {
            operands.most
        } else {
            self.compute(operands, reached)
        }
    }
}

/// The items of `IN (…)`, or of `ANY (ARRAY[…])` or ALL, to which a repeated item makes no
/// difference.
fn list_of(operation: AExpr<'_>) -> Option<List<'_>> {
    let right = match operation.rexpr()? {
        Node::TypeCast(cast) => cast.arg()?,
        other => other,
    };
    match (operation.kind(), right) {
        (AExprKind::In, Node::List(items)) => Some(items),
        (AExprKind::OpAny | AExprKind::OpAll, Node::AArrayExpr(array)) => Some(array.elements()),
        _ => None,
    }
}

fn is_cast_to(cast: TypeCast<'_>, built_in: &str) -> bool {
    cast.type_name().is_some_and(|target| {
        target.names().catalog_name() == Some(built_in) && target.array_bounds().is_empty()
    })
}

/// A parameter of the text's own, bare or cast to a type of text.
fn is_own_text(node: Node<'_>) -> bool {
    match node {
        Node::TypeCast(cast) => {
            matches!(cast.arg(), Some(Node::ParamRef(_)))
                && (is_cast_to(cast, "text") || is_cast_to(cast, "varchar"))
        }
        _ => matches!(node, Node::ParamRef(_)),
    }
}

/// A cast to one of these leaves a parameter with no type that a value could have.
fn is_pseudo_type(name: &str) -> bool {
    matches!(name, "unknown" | "record" | "cstring" | "void" | "internal")
        || name.starts_with("any")
}

/// The arguments of `string_to_array('1,2', ',')`, which may be cast to an array of a built-in type.
fn split_string(mut array: Node<'_>) -> Option<List<'_>> {
    if let Node::TypeCast(cast) = array {
        let target = cast.type_name().filter(|target| target.typmods().is_empty())?;
        array =
            cast.arg().filter(|_| target.names().catalog_name().is_some_and(is_builtin_type))?;
    }
    let Node::FuncCall(call) = array else { return None };
    let is_string = |node: Node<'_>| matches!(node.as_constant(), Some(Constant::String(_)));
    let is_plain =
        call.agg_order().is_empty() && call.agg_filter().is_none() && call.over().is_none();
    let splits = call.funcname().catalog_name() == Some("string_to_array");
    (splits && is_plain && call.args().iter().all(is_string)).then(|| call.args())
}

fn is_array(node: Node<'_>) -> bool {
    match node {
        Node::TypeCast(cast) => {
            cast.type_name().is_some_and(|name| !name.array_bounds().is_empty())
        }
        _ => matches!(node, Node::AArrayExpr(_)),
    }
}

/// `interval(3)`, whose first modifier stands for all fields.
fn is_only_precision(modifiers: List<'_>) -> bool {
    const ALL_FIELDS: i32 = 0x7FFF;
    let Some(Node::AConst(mask)) = modifiers.get(0) else { return false };
    mask.location().is_none() && mask.value() == Constant::Integer(ALL_FIELDS)
}
