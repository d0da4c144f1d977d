//! Which nodes are expressions, where the grammar takes any, and where a name means a relation.

use super::build::Slot;
use super::{AExprKind, CoercionForm, List, Node, ObjectType, XmlExprOp};
use crate::ffi::sys;

/// Whether the grammar takes only constants for the expressions below this node.
pub(crate) fn holds_only_constants(node: Node<'_>) -> bool {
    matches!(
        node,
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

impl Node<'_> {
    /// Whether the node is a whole value expression, as opposed to a statement, a clause or a part
    /// of one.
    pub(crate) fn is_expression(self) -> bool {
        const EXPRESSIONS: [sys::NodeTag; 33] = [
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
            sys::T_SetToDefault,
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

/// A relation that DDL names by a list of strings, where other statements have a `RangeVar`.
#[derive(Clone, Copy)]
pub(crate) struct ListedRelation<'a> {
    pub parts: List<'a>,
    /// The index of the relation's own name. That of a column or trigger may follow it.
    pub index: usize,
}

impl<'a> ListedRelation<'a> {
    /// Those that this node names itself.
    pub fn all_in(node: Node<'a>) -> impl Iterator<Item = ListedRelation<'a>> {
        use ObjectType as Type;
        let (kind, one, many) = match node {
            Node::DropStmt(drop) => (Some(drop.remove_type()), None, Some(drop.objects())),
            Node::CommentStmt(comment) => (Some(comment.objtype()), comment.object(), None),
            Node::SecLabelStmt(label) => (Some(label.objtype()), label.object(), None),
            Node::AlterExtensionContentsStmt(alter) => {
                (Some(alter.objtype()), alter.object(), None)
            }
            Node::DefElem(option) if option.defname() == Some("owned_by") => {
                (Some(Type::Column), option.arg(), None)
            }
            _ => (None, None, None),
        };
        let from_end = match kind {
            Some(Type::Table | Type::View | Type::Matview | Type::ForeignTable) => Some(1),
            Some(Type::Index | Type::Sequence) => Some(1),
            Some(Type::Column | Type::Tabconstraint) => Some(2),
            Some(Type::Trigger | Type::Rule | Type::Policy) => Some(2),
            _ => None,
        };
        one.into_iter().chain(many.into_iter().flatten()).filter_map(move |name| {
            let parts = name.as_list();
            Some(ListedRelation { parts, index: parts.len().checked_sub(from_end?)? })
        })
    }

    pub fn name(self) -> Option<&'a str> {
        self.parts.get(self.index)?.as_str()
    }

    pub fn schema(self) -> Option<&'a str> {
        self.parts.get(self.index.checked_sub(1)?)?.as_str()
    }
}
