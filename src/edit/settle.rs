//! Gives an edited node the form in which the grammar would have built it.

use super::refuse;
use crate::ast::build::Builder;
use crate::ast::raw::{Raw, Value};
use crate::ast::{BoolExprType, Constant, LimitOption, Node, frames};
use crate::ffi::sys;
use crate::{Dialect, Error, Limits};

/// `new` is `old` with changes in or below it.
pub(super) fn settle<'a>(
    builder: Builder<'a>,
    old: Raw<'a>,
    new: Raw<'a>,
) -> Result<Raw<'a>, Error> {
    match new.node() {
        // The deparser of utility statements relies on an expression staying one.
        node if old.node().is_expression() != node.is_expression() => {
            Err(refuse("COLLATE cannot gain or lose its operand"))
        }
        // `(a AND b) AND c` is one node, and one operand alone is none.
        Node::BoolExpr(outer) if outer.boolop() != BoolExprType::Not => match outer.args().get(0) {
            Some(only) if outer.args().len() == 1 && only.is_expression() => {
                Ok(only.raw().unwrap_or(new))
            }
            Some(Node::BoolExpr(inner)) if inner.boolop() == outer.boolop() => {
                let operands = inner.args().iter().chain(outer.args().iter().skip(1));
                let operands = builder.list(&Vec::from_iter(operands.map(Node::raw)))?;
                builder.with(new, &[("args", Value::Child(operands))])
            }
            _ => Ok(new),
        },
        // A minus sign is a part of its number.
        Node::AExpr(minus)
            if minus.lexpr().is_none()
                && minus.name().len() == 1
                && minus.name().last_name() == Some("-") =>
        {
            let number = match minus.rexpr().and_then(Node::as_constant) {
                Some(Constant::Integer(number)) => format!("-({number})"),
                Some(Constant::Float(number)) => format!("-({number})"),
                _ => return Ok(new),
            };
            Ok(frames::EXPRESSION.parse(builder, &number, Dialect::default(), Limits::default())?
                [0])
        }
        // The TEMP of `INTO TEMP t` is kept in the table's node, and must outlast a new one.
        Node::IntoClause(into) => {
            let Node::IntoClause(was) = old.node() else { return Ok(new) };
            let persistence = was.rel().and_then(|table| table.relpersistence());
            let table = into.rel().and_then(|table| Node::from(table).raw());
            let (Some(code), Some(table)) = (persistence, table) else { return Ok(new) };
            let code = Value::Number(u32::from(code).into());
            let table = builder.with(table, &[("relpersistence", code)])?;
            builder.with(new, &[("rel", Value::Child(Some(table)))])
        }
        Node::SelectStmt(select) => {
            let option = match (select.limit_count(), select.limit_offset()) {
                (Some(_), _) if select.limit_option() == LimitOption::WithTies => return Ok(new),
                (None, None) => sys::LIMIT_OPTION_DEFAULT,
                _ => sys::LIMIT_OPTION_COUNT,
            };
            builder.with(new, &[("limitOption", Value::Number(option.into()))])
        }
        _ => Ok(new),
    }
}
