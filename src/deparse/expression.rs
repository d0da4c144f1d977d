//! Operators and their precedence, and the other forms of value expression.

use super::writer::Writer;
use crate::ast::{
    AExpr, AExprKind, BoolExprType, BoolTestType, CoercionForm, Constant, List, MinMaxOp, Node,
    NullTestType, SubLink, SubLinkType, XmlExprOp,
};
use crate::stack;

/// How tightly an expression holds together, loosest first, as in PostgreSQL's grammar.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Binding {
    Or,
    And,
    Not,
    Is,
    Comparison,
    Like,
    Operator,
    Sum,
    Product,
    Power,
    AtTimeZone,
    Collate,
    Sign,
    Cast,
    Atom,
}

/// The binding of a binary operator, and what its left and right operands need.
fn binary(name: List<'_>) -> [Binding; 3] {
    use Binding::{AtTimeZone, Comparison, Operator, Power, Product, Sum};
    match name.last_name().filter(|_| name.len() == 1) {
        Some("=" | "<>" | "<" | "<=" | ">" | ">=") => [Comparison, Operator, Operator],
        Some("+" | "-") => [Sum, Sum, Product],
        Some("*" | "/" | "%") => [Product, Product, Power],
        Some("^") => [Power, Power, AtTimeZone],
        _ => [Operator, Operator, Sum],
    }
}

/// A prefix `+` or `-` that reads back as an operator. Before a number, `-` would be folded into
/// it.
fn is_sign(operation: AExpr<'_>) -> bool {
    let is_number = || {
        matches!(
            operation.rexpr().and_then(Node::as_constant),
            Some(Constant::Integer(_) | Constant::Float(_))
        )
    };
    let name = operation.name().last_name().filter(|_| operation.name().len() == 1);
    name == Some("+") || name == Some("-") && !is_number()
}

fn binding(node: Node<'_>) -> Binding {
    match node {
        Node::AConst(literal) => match literal.value() {
            Constant::Integer(..0) => Binding::Sign,
            Constant::Float(text) if text.starts_with('-') => Binding::Sign,
            _ => Binding::Atom,
        },
        Node::AExpr(operation) => match operation.kind() {
            AExprKind::Op if operation.lexpr().is_some() => binary(operation.name())[0],
            AExprKind::Op if is_sign(operation) => Binding::Sign,
            AExprKind::Op => Binding::Operator,
            AExprKind::OpAny | AExprKind::OpAll => Binding::Comparison,
            AExprKind::Distinct | AExprKind::NotDistinct => Binding::Is,
            AExprKind::Nullif => Binding::Atom,
            _ => Binding::Like,
        },
        Node::BoolExpr(logic) => match logic.boolop() {
            BoolExprType::Or => Binding::Or,
            BoolExprType::And => Binding::And,
            BoolExprType::Not => Binding::Not,
        },
        Node::NullTest(_) | Node::BooleanTest(_) | Node::JsonIsPredicate(_) => Binding::Is,
        Node::XmlExpr(xml) if xml.op() == XmlExprOp::Document => Binding::Is,
        Node::SubLink(link) if link.testexpr().is_some() => Binding::Comparison,
        Node::FuncCall(call) => super::function::binding(call),
        Node::CollateClause(_) | Node::SetToDefault(_) => Binding::Collate,
        Node::TypeCast(_) => Binding::Cast,
        _ => Binding::Atom,
    }
}

fn is_scalar_subquery(node: Option<Node<'_>>) -> bool {
    matches!(node, Some(Node::SubLink(link)) if link.sub_link_type() == SubLinkType::Expr)
}

impl Writer {
    /// An expression where the grammar takes any.
    pub fn expression<'a>(&mut self, node: impl Into<Option<Node<'a>>>) -> &mut Writer {
        match node.into() {
            Some(Node::ColumnRef(column)) => _ = self.dotted(column.fields()),
            Some(Node::AConst(literal)) => self.constant(literal.value()),
            Some(node) => stack::recurse(|| self.compound(node)),
            None => {}
        }
        self
    }

    /// An expression, in parentheses unless it binds at least as tightly as `needed`.
    pub fn operand<'a>(
        &mut self,
        node: impl Into<Option<Node<'a>>>,
        needed: Binding,
    ) -> &mut Writer {
        let node = node.into();
        let is_loose = node.is_some_and(|node| binding(node) < needed);
        self.push_if(is_loose, "(").expression(node).push_if(is_loose, ")")
    }

    /// An expression where the grammar leaves out the forms that have keywords.
    pub fn restricted<'a>(&mut self, node: impl Into<Option<Node<'a>>>) -> &mut Writer {
        let node = node.into();
        self.operand(
            node,
            if matches!(node, Some(Node::AConst(_))) { Binding::Sign } else { Binding::Cast },
        )
    }

    pub fn expressions(&mut self, before: &str, items: List<'_>, after: &str) -> &mut Writer {
        self.push(before)
            .joined(items, ", ", |writer, item| _ = writer.expression(item))
            .push(after)
    }

    /// `before` and the expression, if there is one.
    pub fn clause(&mut self, before: &str, node: Option<Node<'_>>) -> &mut Writer {
        self.push_if(node.is_some(), before).expression(node)
    }

    fn constant(&mut self, value: Constant<'_>) {
        match value {
            Constant::Null => self.push("NULL"),
            Constant::Integer(number) => self.number(number),
            Constant::Float(text) => self.push(text),
            Constant::Boolean(value) => self.push(if value { "true" } else { "false" }),
            Constant::String(text) => self.string(text),
            Constant::BitString(text) => self.push(&text[..1]).push("'").push(&text[1..]).push("'"),
        };
    }

    fn compound(&mut self, node: Node<'_>) {
        match node {
            Node::AExpr(operation) => return self.operation(operation),
            Node::FuncCall(call) => return self.call(call),
            Node::SubLink(link) => return self.sub_link(link),
            Node::ParamRef(param) => self.push("$").number(param.number()),
            Node::BoolExpr(logic) => {
                let (prefix, separator, needed) = match logic.boolop() {
                    BoolExprType::Or => ("", " OR ", Binding::And),
                    BoolExprType::And => ("", " AND ", Binding::Not),
                    BoolExprType::Not => ("NOT ", "", Binding::Not),
                };
                self.push(prefix).joined(logic.args(), separator, |writer, item| {
                    _ = writer.operand(item, needed)
                })
            }
            Node::TypeCast(cast) => {
                self.operand(cast.arg(), Binding::Cast).push("::").type_name(cast.type_name())
            }
            Node::CollateClause(collate) => self
                .operand(collate.arg(), Binding::Collate)
                .push(" COLLATE ")
                .dotted(collate.collname()),
            Node::NullTest(test) => {
                self.operand(test.arg(), Binding::Operator).push(match test.nulltesttype() {
                    NullTestType::Null => " IS NULL",
                    NullTestType::NotNull => " IS NOT NULL",
                })
            }
            Node::BooleanTest(test) => {
                self.operand(test.arg(), Binding::Operator).push(match test.booltesttype() {
                    BoolTestType::True => " IS TRUE",
                    BoolTestType::NotTrue => " IS NOT TRUE",
                    BoolTestType::False => " IS FALSE",
                    BoolTestType::NotFalse => " IS NOT FALSE",
                    BoolTestType::Unknown => " IS UNKNOWN",
                    BoolTestType::NotUnknown => " IS NOT UNKNOWN",
                })
            }
            Node::CaseExpr(case) => {
                self.push("CASE")
                    .clause(" ", case.arg())
                    .joined(case.args(), "", |writer, arm| _ = writer.expression(arm));
                self.clause(" ELSE ", case.defresult()).push(" END")
            }
            Node::CaseWhen(arm) => self.clause(" WHEN ", arm.expr()).clause(" THEN ", arm.result()),
            Node::CoalesceExpr(coalesce) => self.expressions("COALESCE(", coalesce.args(), ")"),
            Node::MinMaxExpr(extreme) => self.expressions(
                if extreme.op() == MinMaxOp::Least { "LEAST(" } else { "GREATEST(" },
                extreme.args(),
                ")",
            ),
            Node::RowExpr(row) => self
                .push_if(row.row_format() != CoercionForm::ImplicitCast, "ROW")
                .expressions("(", row.args(), ")"),
            Node::AArrayExpr(array) => self.expressions("ARRAY[", array.elements(), "]"),
            Node::AIndirection(access) => {
                // Without parentheses, a field name would extend the column reference.
                let is_direct = match (access.arg(), access.indirection().get(0)) {
                    (Some(Node::ColumnRef(column)), Some(Node::AIndices(_))) => {
                        column.fields().last_name().is_some()
                    }
                    _ => false,
                };
                self.push_if(!is_direct, "(").expression(access.arg()).push_if(!is_direct, ")");
                self.indirection(access.indirection())
            }
            Node::NamedArgExpr(named) => {
                self.name(named.name()).push(" => ").expression(named.arg())
            }
            Node::GroupingFunc(grouping) => self.expressions("GROUPING(", grouping.args(), ")"),
            Node::SqlValueFunction(function) => self.value_function(function),
            Node::MergeSupportFunc(_) => self.push("MERGE_ACTION()"),
            Node::SetToDefault(_) => self.push("DEFAULT"),
            Node::CurrentOfExpr(cursor) => self.push("CURRENT OF ").name(cursor.cursor_name()),
            Node::XmlExpr(xml) => return self.xml(xml),
            Node::XmlSerialize(serialize) => return self.xml_serialize(serialize),
            _ => return self.json(node),
        };
    }

    pub fn indirection(&mut self, steps: List<'_>) -> &mut Writer {
        self.joined(steps, "", |writer, step| {
            match step {
                Node::AIndices(index) => {
                    writer.push("[").expression(index.lidx()).push_if(index.is_slice(), ":");
                    writer.expression(index.uidx()).push("]")
                }
                Node::String(field) => writer.push(".").label(field),
                _ => writer.push(".*"),
            };
        })
    }

    pub fn operator(&mut self, name: List<'_>, spell_out: bool) -> &mut Writer {
        let symbol = name.last_name().unwrap_or_default();
        if name.len() == 1 && !spell_out {
            return self.push(symbol);
        }
        self.push("OPERATOR(");
        name.iter()
            .take(name.len().saturating_sub(1))
            .for_each(|schema| _ = self.name(schema.as_str()).push("."));
        self.push(symbol).push(")")
    }

    fn operation(&mut self, operation: AExpr<'_>) {
        use AExprKind as Kind;
        let (name, left, right) = (operation.name(), operation.lexpr(), operation.rexpr());
        let items = right.map(Node::as_list).into_iter().flatten();
        match operation.kind() {
            Kind::Op if left.is_some() => {
                let [_, left_needs, right_needs] = binary(name);
                self.operand(left, left_needs)
                    .push(" ")
                    .operator(name, false)
                    .push(" ")
                    .operand(right, right_needs)
            }
            Kind::Op if is_sign(operation) => {
                self.operator(name, false).operand(right, Binding::Cast)
            }
            Kind::Op => {
                // The operators that have a precedence of their own are only binary in the grammar.
                let spell_out = binary(name)[0] != Binding::Operator;
                self.operator(name, spell_out).push(" ").operand(right, Binding::Sum)
            }
            // Either would read back as a test against all the subquery's rows.
            Kind::OpAny | Kind::OpAll if is_scalar_subquery(right) => {
                return self.refuse(operation);
            }
            Kind::In if items.clone().count() == 1 && is_scalar_subquery(items.clone().next()) => {
                return self.refuse(operation);
            }
            Kind::OpAny | Kind::OpAll => self
                .quantifier(left, name, operation.kind() == Kind::OpAll)
                .push("(")
                .expression(right)
                .push(")"),
            Kind::In => {
                self.operand(left, Binding::Operator)
                    .push_if(name.last_name() != Some("="), " NOT")
                    .push(" IN (");
                self.joined(items, ", ", |writer, item| _ = writer.expression(item)).push(")")
            }
            Kind::Distinct | Kind::NotDistinct => {
                self.operand(left, Binding::Operator)
                    .push(" IS ")
                    .push_if(operation.kind() == Kind::NotDistinct, "NOT ");
                self.push("DISTINCT FROM ").operand(right, Binding::Operator)
            }
            Kind::Nullif => {
                self.push("NULLIF(").expression(left).push(", ").expression(right).push(")")
            }
            Kind::Like => self.pattern_match(operation, " LIKE ", "like_escape", 2),
            Kind::Ilike => self.pattern_match(operation, " ILIKE ", "like_escape", 2),
            Kind::Similar => self.pattern_match(operation, " SIMILAR TO ", "similar_to_escape", 1),
            // The name is the keywords.
            Kind::Between | Kind::NotBetween | Kind::BetweenSym | Kind::NotBetweenSym => {
                self.operand(left, Binding::Operator)
                    .push(" ")
                    .push(name.last_name().unwrap_or_default())
                    .push(" ");
                self.restricted(items.clone().next())
                    .push(" AND ")
                    .operand(items.clone().nth(1), Binding::Operator)
            }
        };
    }

    /// The grammar wraps the pattern and its escape character in a call to `helper`.
    fn pattern_match(
        &mut self,
        operation: AExpr<'_>,
        keyword: &str,
        helper: &str,
        least_arguments: usize,
    ) -> &mut Writer {
        let is_negated = operation.name().last_name().is_some_and(|name| name.starts_with('!'));
        self.operand(operation.lexpr(), Binding::Operator)
            .push_if(is_negated, " NOT")
            .push(keyword);
        match operation.rexpr() {
            Some(Node::FuncCall(call))
                if super::function::has_only_arguments(call)
                    && call.funcname().len() == 2
                    && call.funcname().catalog_name() == Some(helper)
                    && (least_arguments..=2).contains(&call.args().len()) =>
            {
                self.joined(call.args(), " ESCAPE ", |writer, part| {
                    _ = writer.operand(part, Binding::Operator)
                })
            }
            pattern => self.operand(pattern, Binding::Operator),
        }
    }

    fn quantifier(&mut self, left: Option<Node<'_>>, name: List<'_>, is_all: bool) -> &mut Writer {
        self.operand(left, binary(name)[2]).push(" ").operator(name, false).push(if is_all {
            " ALL "
        } else {
            " ANY "
        })
    }

    fn sub_link(&mut self, link: SubLink<'_>) {
        match link.sub_link_type() {
            SubLinkType::Expr => &mut *self,
            SubLinkType::Exists => self.push("EXISTS "),
            SubLinkType::Array => self.push("ARRAY"),
            SubLinkType::Any if link.oper_name().is_empty() => {
                self.operand(link.testexpr(), Binding::Operator).push(" IN ")
            }
            SubLinkType::Any => self.quantifier(link.testexpr(), link.oper_name(), false),
            SubLinkType::All => self.quantifier(link.testexpr(), link.oper_name(), true),
            _ => return self.refuse(link),
        };
        self.push("(").query(link.subselect()).push(")");
    }
}
