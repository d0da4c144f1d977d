//! Edits that always leave a tree which the grammar could have produced.

use super::build::{Builder, Mapper, Slot};
use super::raw::{Raw, Value};
use super::tree::Tree;
use super::{
    AExpr, AExprKind, BoolExprType, CoercionForm, Constant, Node, SetOperation, SubLinkType,
    XmlExprOp,
};
use crate::ffi::sys;
use crate::{Error, ErrorKind, Limits};

/// An expression to put into a [`Tree`].
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Expr(Source);

#[derive(Clone, Debug, PartialEq, Eq)]
enum Source {
    Param(u16),
    Sql(String),
}

impl Expr {
    /// The parameter `$number`.
    pub fn param(number: u16) -> Expr {
        Expr(Source::Param(number))
    }

    /// An integer literal.
    pub fn integer(value: i64) -> Expr {
        Expr::sql(value.to_string())
    }

    /// A string literal with this value.
    pub fn string(value: &str) -> Expr {
        Expr::sql(format!("'{}'", value.replace('\'', "''")))
    }

    /// Any one expression, as SQL with standard-conforming strings. The edit that uses it parses
    /// it.
    pub fn sql(text: impl Into<String>) -> Expr {
        Expr(Source::Sql(text.into()))
    }

    fn build<'a>(&self, builder: Builder<'a>, limits: Limits) -> Result<Raw<'a>, Error> {
        // Nothing can follow the expression in this statement.
        const BEFORE: &str = "CREATE FUNCTION f() RETURN ";
        let text = match &self.0 {
            Source::Param(0) => return Err(refuse("parameters are numbered from 1")),
            Source::Param(n) => {
                return builder.node(sys::T_ParamRef, &[("number", Value::Number((*n).into()))]);
            }
            Source::Sql(text) => text,
        };
        let statement = builder.statement(&format!("{BEFORE}{text}"), limits).map_err(|error| {
            let position = error.position().map(|position| position.saturating_sub(BEFORE.len()));
            error.at(position)
        })?;
        let body = statement.children().find(|child| matches!(child, Node::ReturnStmt(_)));
        body.and_then(|body| body.children().next_raw())
            .ok_or_else(|| refuse("the text is not an expression"))
    }
}

pub(super) fn refuse(why: impl Into<String>) -> Error {
    Error::new(ErrorKind::Edit, why)
}

/// Each edit happens whole or not at all. Locations in the nodes that it adds mean nothing.
impl Tree {
    /// Offers each expression to `replacement`, outermost first, and puts what it returns in its
    /// place. Returns the number replaced.
    ///
    /// Only places where the grammar takes any expression are offered, so a type modifier, say, is
    /// not.
    ///
    /// ```
    /// use pg_parameterize::{Expr, ast::Node, parse};
    ///
    /// let mut tree = parse("select name::varchar(8) from users where id = 7")?;
    /// tree.replace_expressions(|node| matches!(node, Node::AConst(_)).then(|| Expr::param(1)))?;
    /// assert_eq!(tree.deparse()?, "SELECT name::varchar(8) FROM users WHERE id = $1");
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn replace_expressions(
        &mut self,
        replacement: impl FnMut(Node<'_>) -> Option<Expr>,
    ) -> Result<usize, Error> {
        let (limits, mut count) = (self.limits, 0);
        self.replace(|builder, root| {
            let mut mapper = Replace { builder, limits, replacement, count: 0 };
            builder.map_statements(root, &mut mapper).inspect(|_| count = mapper.count)
        })?;
        Ok(count)
    }

    /// Adds `AND condition` to the WHERE of the SELECT, UPDATE or DELETE at index `statement`.
    ///
    /// ```
    /// use pg_parameterize::{Expr, parse};
    ///
    /// let mut tree = parse("delete from jobs where done or failed")?;
    /// tree.add_condition(0, &Expr::sql("tenant = $1"))?;
    /// assert_eq!(tree.deparse()?, "DELETE FROM jobs WHERE (done OR failed) AND tenant = $1");
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn add_condition(&mut self, statement: usize, condition: &Expr) -> Result<(), Error> {
        let limits = self.limits;
        self.change_statement(statement, |builder, old| {
            let existing = match old.node() {
                Node::SelectStmt(select)
                    if select.op() == SetOperation::None && select.values_lists().is_empty() =>
                {
                    select.where_clause()
                }
                Node::UpdateStmt(update) => update.where_clause(),
                Node::DeleteStmt(delete) => delete.where_clause(),
                _ => {
                    return Err(refuse(
                        "only a plain SELECT, an UPDATE or a DELETE has a WHERE to add to",
                    ));
                }
            };
            let mut combined = condition.build(builder, limits)?;
            if let Some(Node::CurrentOfExpr(_)) = existing {
                return Err(refuse("WHERE CURRENT OF takes no other condition"));
            } else if let Some(existing) = existing {
                let both = Value::Child(builder.list(&[existing.raw(), Some(combined)])?);
                let and = Value::Number(sys::AND_EXPR.into());
                combined = as_parsed(
                    builder,
                    builder.node(sys::T_BoolExpr, &[("boolop", and), ("args", both)])?,
                )?;
            }
            builder.with(old, &[("whereClause", Value::Child(Some(combined)))])
        })
    }

    /// Gives the SELECT or VALUES at index `statement` this LIMIT, in place of any LIMIT or FETCH
    /// FIRST.
    ///
    /// ```
    /// use pg_parameterize::{Expr, parse};
    ///
    /// let mut tree = parse("table a union table b offset 5")?;
    /// tree.set_limit(0, &Expr::integer(100))?;
    /// assert_eq!(tree.deparse()?, "SELECT * FROM a UNION SELECT * FROM b LIMIT 100 OFFSET 5");
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn set_limit(&mut self, statement: usize, count: &Expr) -> Result<(), Error> {
        let limits = self.limits;
        self.change_statement(statement, |builder, old| {
            if old.tag() != sys::T_SelectStmt {
                return Err(refuse("only a SELECT or VALUES has a LIMIT"));
            }
            let count = Value::Child(Some(count.build(builder, limits)?));
            builder.with(
                old,
                &[
                    ("limitCount", count),
                    ("limitOption", Value::Number(sys::LIMIT_OPTION_COUNT.into())),
                ],
            )
        })
    }

    fn change_statement(
        &mut self,
        index: usize,
        change: impl for<'a> FnOnce(Builder<'a>, Raw<'a>) -> Result<Raw<'a>, Error>,
    ) -> Result<(), Error> {
        let missing = || refuse(format!("there is no statement at index {index}"));
        self.statements().nth(index).ok_or_else(missing)?;
        self.replace(|builder, root| {
            let mut items = root.items().to_vec();
            let wrapper = items[index].ok_or_else(missing)?;
            let new = change(builder, wrapper.children().next().ok_or_else(missing)?)?;
            items[index] = Some(builder.with(wrapper, &[("stmt", Value::Child(Some(new)))])?);
            builder.list(&items)?.ok_or_else(missing)
        })
    }
}

struct Replace<'a, F> {
    builder: Builder<'a>,
    limits: Limits,
    replacement: F,
    count: usize,
}

impl<'a, F: FnMut(Node<'_>) -> Option<Expr>> Mapper<'a> for Replace<'a, F> {
    fn enter(&mut self, old: Raw<'a>, slot: Slot<'a>) -> Result<Option<Raw<'a>>, Error> {
        if holds_only_constants(old) {
            return Ok(Some(old));
        }
        let is_star =
            matches!(old.node(), Node::ColumnRef(column) if column.fields().last_name().is_none());
        if !old.node().is_expression() || is_star || !takes_any_expression(slot) {
            return Ok(None);
        }
        let Some(new) = (self.replacement)(old.node()) else { return Ok(None) };
        self.count += 1;
        new.build(self.builder, self.limits).map(Some)
    }

    fn leave(&mut self, old: Raw<'a>, new: Raw<'a>, _: Slot<'a>) -> Result<Raw<'a>, Error> {
        if new == old { Ok(old) } else { as_parsed(self.builder, new) }
    }
}

fn holds_only_constants(raw: Raw<'_>) -> bool {
    matches!(
        raw.node(),
        Node::TypeName(_) | Node::CteCycleClause(_) | Node::VariableSetStmt(_) | Node::DefElem(_)
    )
}

pub(crate) fn takes_any_expression(slot: Slot<'_>) -> bool {
    match slot.parent.node() {
        // These keep a helper call or a keyword in the place of an operand.
        Node::AExpr(parent) if parent.kind() == AExprKind::Similar => slot.field.name == "lexpr",
        Node::FuncCall(call) if call.funcformat() == CoercionForm::SqlSyntax => !matches!(
            (call.funcname().last_name(), slot.index),
            (Some("extract"), 0) | (Some("normalize" | "is_normalized"), 1)
        ),
        Node::XmlExpr(parent) => match parent.op() {
            XmlExprOp::Xmlparse => slot.index == 0,
            XmlExprOp::Xmlroot => slot.index < 2,
            _ => true,
        },
        Node::RangeFunction(_) | Node::CallStmt(_) | Node::JsonTablePathSpec(_) => false,
        _ => true,
    }
}

/// Folds what the grammar would have: `(a AND b) AND c` into one node, and a minus sign into a
/// number. Refuses what the grammar could not have produced at all.
fn as_parsed<'a>(builder: Builder<'a>, raw: Raw<'a>) -> Result<Raw<'a>, Error> {
    match raw.node() {
        Node::BoolExpr(outer) if outer.boolop() != BoolExprType::Not => match outer.args().get(0) {
            Some(Node::BoolExpr(inner)) if inner.boolop() == outer.boolop() => {
                let operands = Vec::from_iter(
                    inner.args().iter().chain(outer.args().iter().skip(1)).map(Node::raw),
                );
                builder.with(raw, &[("args", Value::Child(builder.list(&operands)?))])
            }
            _ => Ok(raw),
        },
        Node::AExpr(test) if has_lone_subquery(test) => Err(refuse(
            "a subquery alone in IN, ANY or ALL would be read as a test against all its rows",
        )),
        Node::AExpr(minus) if minus.lexpr().is_none() && minus.name().len() == 1 => {
            let number = match minus
                .rexpr()
                .and_then(Node::as_constant)
                .filter(|_| minus.name().last_name() == Some("-"))
            {
                Some(Constant::Integer(number)) => number.to_string(),
                Some(Constant::Float(number)) => number.to_owned(),
                _ => return Ok(raw),
            };
            Expr::sql(format!("-({number})")).build(builder, Limits::default())
        }
        _ => Ok(raw),
    }
}

fn has_lone_subquery(test: AExpr<'_>) -> bool {
    let operand = match (test.kind(), test.rexpr()) {
        (AExprKind::OpAny | AExprKind::OpAll, operand) => operand,
        (AExprKind::In, Some(Node::List(items))) if items.len() == 1 => items.get(0),
        _ => None,
    };
    matches!(operand, Some(Node::SubLink(link)) if link.sub_link_type() == SubLinkType::Expr)
}

impl Node<'_> {
    /// Whether the node is a whole value expression, as opposed to a statement, a clause or a part
    /// of one.
    pub(crate) fn is_expression(self) -> bool {
        const EXPRESSIONS: [sys::NodeTag; 32] = [
            sys::T_A_ArrayExpr,
            sys::T_A_Const,
            sys::T_A_Expr,
            sys::T_A_Indirection,
            sys::T_BoolExpr,
            sys::T_BooleanTest,
            sys::T_CaseExpr,
            sys::T_CoalesceExpr,
            sys::T_CollateClause,
            sys::T_ColumnRef,
            sys::T_FuncCall,
            sys::T_GroupingFunc,
            sys::T_JsonArrayAgg,
            sys::T_JsonArrayConstructor,
            sys::T_JsonArrayQueryConstructor,
            sys::T_JsonFuncExpr,
            sys::T_JsonIsPredicate,
            sys::T_JsonObjectAgg,
            sys::T_JsonObjectConstructor,
            sys::T_JsonParseExpr,
            sys::T_JsonScalarExpr,
            sys::T_JsonSerializeExpr,
            sys::T_MergeSupportFunc,
            sys::T_MinMaxExpr,
            sys::T_NullTest,
            sys::T_ParamRef,
            sys::T_RowExpr,
            sys::T_SQLValueFunction,
            sys::T_SubLink,
            sys::T_TypeCast,
            sys::T_XmlExpr,
            sys::T_XmlSerialize,
        ];
        match self {
            // With no operand it is part of a column definition.
            Node::CollateClause(collate) => collate.arg().is_some(),
            _ => self.raw().is_some_and(|raw| EXPRESSIONS.contains(&raw.tag())),
        }
    }
}
