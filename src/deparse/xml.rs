//! The XML functions and XMLTABLE.

use super::expression::Binding;
use super::writer::Writer;
use crate::ast::{
    Constant, List, Node, RangeTableFunc, XmlExpr, XmlExprOp, XmlOptionType, XmlSerialize,
};

fn option_word(option: XmlOptionType) -> &'static str {
    if option == XmlOptionType::Document { "DOCUMENT " } else { "CONTENT " }
}

impl Writer {
    pub fn xml(&mut self, xml: XmlExpr<'_>) {
        let [first, second, third] = std::array::from_fn(|index| xml.args().get(index));
        match xml.op() {
            XmlExprOp::Document => {
                self.operand(first, Binding::Operator).push(" IS DOCUMENT");
                return;
            }
            XmlExprOp::Xmlconcat => self.expressions("XMLCONCAT(", xml.args(), ""),
            XmlExprOp::Xmlforest => self.xml_attributes("XMLFOREST(", xml.named_args(), ""),
            XmlExprOp::Xmlelement => {
                self.name_after("XMLELEMENT(NAME ", xml.name()).xml_attributes(
                    ", XMLATTRIBUTES(",
                    xml.named_args(),
                    ")",
                );
                self.optional_expressions(", ", xml.args())
            }
            XmlExprOp::Xmlpi => self.name_after("XMLPI(NAME ", xml.name()).clause(", ", first),
            XmlExprOp::Xmlparse => {
                let preserves = second.and_then(Node::as_constant) == Some(Constant::Boolean(true));
                self.push("XMLPARSE(").push(option_word(xml.xmloption())).restricted(first);
                self.push_if(preserves, " PRESERVE WHITESPACE")
            }
            XmlExprOp::Xmlroot => self.clause("XMLROOT(", first).clause(", VERSION ", second).push(
                match third.and_then(Node::as_constant) {
                    Some(Constant::Integer(0)) => ", STANDALONE YES",
                    Some(Constant::Integer(1)) => ", STANDALONE NO",
                    Some(Constant::Integer(2)) => ", STANDALONE NO VALUE",
                    _ => "",
                },
            ),
            XmlExprOp::Xmlserialize => return self.refuse(xml),
        };
        self.push(")");
    }

    fn xml_attributes(&mut self, before: &str, attributes: List<'_>, after: &str) -> &mut Writer {
        self.list(before, attributes, after, |writer, node| match node {
            Node::ResTarget(attribute) => {
                _ = writer.expression(attribute.val()).name_after(" AS ", attribute.name())
            }
            other => writer.refuse(other),
        })
    }

    pub fn xml_serialize(&mut self, serialize: XmlSerialize<'_>) {
        self.push("XMLSERIALIZE(")
            .push(option_word(serialize.xmloption()))
            .expression(serialize.expr());
        self.push(" AS ")
            .type_name(serialize.type_name())
            .push_if(serialize.indent(), " INDENT")
            .push(")");
    }

    pub fn xml_table(&mut self, table: RangeTableFunc<'_>) {
        self.push_if(table.lateral(), "LATERAL ").push("XMLTABLE(");
        self.list("XMLNAMESPACES(", table.namespaces(), "), ", |writer, node| {
            let Node::ResTarget(namespace) = node else { return writer.refuse(node) };
            writer.push_if(namespace.name().is_none(), "DEFAULT ").restricted(namespace.val());
            writer.name_after(" AS ", namespace.name());
        });
        self.operand(table.rowexpr(), Binding::Atom)
            .push(" PASSING ")
            .operand(table.docexpr(), Binding::Atom);
        self.list(" COLUMNS ", table.columns(), ")", |writer, node| {
            let Node::RangeTableFuncCol(column) = node else { return writer.refuse(node) };
            writer.name(column.colname()).push(if column.for_ordinality() {
                " FOR ORDINALITY"
            } else {
                " "
            });
            writer.type_name(column.type_name());
            writer.push_if(column.colexpr().is_some(), " PATH ").restricted(column.colexpr());
            writer
                .push_if(column.coldefexpr().is_some(), " DEFAULT ")
                .restricted(column.coldefexpr());
            writer.push_if(column.is_not_null(), " NOT NULL");
        });
        self.alias(table.alias());
    }
}
