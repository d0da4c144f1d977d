//! The items of FROM.

use super::writer::Writer;
use crate::ast::{Alias, JoinExpr, JoinType, List, Node, RangeFunction, RangeVar};
use crate::stack;

impl Writer {
    pub fn tables(&mut self, before: &str, items: List<'_>) -> &mut Writer {
        self.list(before, items, "", |writer, item| _ = writer.table(Some(item)))
    }

    pub fn table(&mut self, item: Option<Node<'_>>) -> &mut Writer {
        stack::recurse(|| match item {
            Some(Node::RangeVar(table)) => self.relation(table).alias(table.alias()),
            Some(Node::JoinExpr(join)) => self.join(join, join.alias().is_some()),
            Some(Node::RangeSubselect(derived)) => {
                self.push_if(derived.lateral(), "LATERAL ")
                    .push("(")
                    .query(derived.subquery())
                    .push(")");
                self.alias(derived.alias());
            }
            Some(Node::RangeFunction(range)) => self.function_table(range),
            Some(Node::RangeTableSample(sample)) => {
                self.table(sample.relation()).push(" TABLESAMPLE ").dotted(sample.method());
                self.expressions("(", sample.args(), ")")
                    .clause(" REPEATABLE (", sample.repeatable());
                self.push_if(sample.repeatable().is_some(), ")");
            }
            Some(Node::RangeTableFunc(table)) => self.xml_table(table),
            Some(Node::JsonTable(table)) => self.json_table(table),
            Some(other) => self.refuse(other),
            None => {}
        });
        self
    }

    pub fn relation(&mut self, table: RangeVar<'_>) -> &mut Writer {
        let mut parts =
            [table.catalogname(), table.schemaname(), table.relname()].into_iter().flatten();
        self.push_if(!table.inh(), "ONLY ").name(parts.next());
        parts.fold(self, |writer, part| writer.push(".").label(part))
    }

    pub fn alias(&mut self, alias: Option<Alias<'_>>) {
        if let Some(alias) = alias {
            self.name_after(" ", alias.aliasname()).names("(", alias.colnames(), ")");
        }
    }

    fn join(&mut self, join: JoinExpr<'_>, wrap: bool) {
        let is_cross =
            !join.is_natural() && join.quals().is_none() && join.using_clause().is_empty();
        self.push_if(wrap, "(").table(join.larg()).push_if(join.is_natural(), " NATURAL").push(
            match join.jointype() {
                JoinType::Inner if is_cross => " CROSS JOIN ",
                JoinType::Inner => " JOIN ",
                JoinType::Left => " LEFT JOIN ",
                JoinType::Right => " RIGHT JOIN ",
                JoinType::Full => " FULL JOIN ",
                _ => "",
            },
        );
        match join.rarg() {
            Some(Node::JoinExpr(inner)) => stack::recurse(|| self.join(inner, true)),
            right => _ = self.table(right),
        }
        self.clause(" ON ", join.quals()).names(" USING (", join.using_clause(), ")");
        self.name_after(" AS ", join.join_using_alias().and_then(|alias| alias.aliasname()));
        self.push_if(wrap, ")").alias(join.alias());
    }

    fn function_table(&mut self, range: RangeFunction<'_>) {
        self.push_if(range.lateral(), "LATERAL ").push_if(range.is_rowsfrom(), "ROWS FROM (");
        self.joined(range.functions().iter().map(Node::as_list), ", ", |writer, function| {
            match function.get(0) {
                Some(Node::TypeCast(cast)) => writer
                    .clause("CAST(", cast.arg())
                    .push(" AS ")
                    .type_name(cast.type_name())
                    .push(")"),
                call => writer.expression(call),
            };
            function
                .get(1)
                .into_iter()
                .for_each(|columns| writer.column_definitions(" AS (", columns.as_list()));
        });
        self.push_if(range.is_rowsfrom(), ")")
            .push_if(range.ordinality(), " WITH ORDINALITY")
            .alias(range.alias());
        self.column_definitions(
            if range.alias().is_some() { "(" } else { " AS (" },
            range.coldeflist(),
        );
    }

    fn column_definitions(&mut self, before: &str, columns: List<'_>) {
        self.list(before, columns, ")", |writer, node| {
            let Node::ColumnDef(column) = node else { return writer.refuse(node) };
            writer.name(column.colname()).push(" ").type_name(column.type_name());
            column
                .coll_clause()
                .into_iter()
                .for_each(|collate| _ = writer.push(" COLLATE ").dotted(collate.collname()));
        });
    }
}
