//! Lays out whole statements, and above all those that are not queries.

use super::doc::Op;
use super::layout::{Layout, Words};
use crate::ast::{List, Node};

impl Layout<'_, '_> {
    /// A statement inside a rule or function comes without its node.
    pub fn statement(&mut self, range: Words, node: Option<Node<'_>>) {
        match node {
            _ if range.is_empty() => {}
            None if self.starts_query(range.start) => self.headed_query(range.start, range),
            Some(node) if node.is_query() => self.headed_query(range.start, range),
            Some(Node::ExplainStmt(explain)) => self.explain(range, explain.query()),
            Some(Node::ViewStmt(_) | Node::CreateTableAsStmt(_) | Node::PrepareStmt(_)) => {
                self.query_after(range, "AS");
            }
            Some(Node::DeclareCursorStmt(_)) => self.query_after(range, "FOR"),
            Some(Node::RuleStmt(_)) => self.rule(range),
            Some(Node::CreateFunctionStmt(_)) => self.function(range),
            Some(Node::AlterTableStmt(_)) => self.alter_table(range),
            Some(Node::CreateSchemaStmt(schema)) => self.schema(range, schema.schema_elts()),
            Some(Node::CreateStmt(table)) if !table.table_elts().is_empty() => self.columns(range),
            Some(Node::CreateForeignTableStmt(table)) if !table.base_table_elts().is_empty() => {
                self.columns(range);
            }
            Some(Node::CompositeTypeStmt(_)) => self.columns(range),
            None | Some(Node::DoStmt(_) | Node::CopyStmt(_) | Node::VacuumStmt(_)) => {
                self.expression(range);
            }
            Some(node) => self.clauses(range, clause_keywords(node)),
        }
    }

    /// Statements with semicolons between them, each on its own lines.
    pub fn statements(&mut self, range: Words) {
        for (index, item) in self.items(range, ";").into_iter().enumerate() {
            if index > 0 {
                self.line(Op::HardLine);
            }
            self.item(item, |layout, statement| layout.statement(statement, None));
        }
    }

    /// The words from `start` up to `query`, and then the query.
    fn headed_query(&mut self, start: usize, query: Words) {
        self.within(Op::Group, |layout| {
            if layout.is_compound(query.clone()) {
                layout.force_break();
            }
            if start < query.start {
                layout.expression(start..query.start);
                layout.line(Op::Line);
            }
            layout.query(query);
        });
    }

    fn query_after(&mut self, range: Words, keyword: &str) {
        match self.find(range.start..range.end - 1, &[keyword]) {
            Some(at) => self.headed_query(range.start, at + 1..range.end),
            None => self.expression(range),
        }
    }

    fn explain(&mut self, range: Words, inner: Option<Node<'_>>) {
        let is_option = |at: usize| match self.key(at) {
            "ANALYZE" | "ANALYSE" | "VERBOSE" => true,
            "(" => self.words[at + 1].starts_part && self.key(at + 1) != "WITH",
            _ => false,
        };
        let start = self.outer(range.start + 1..range.end).find(|&at| !is_option(at));
        let Some(start) = start else { return self.expression(range) };
        self.within(Op::Group, |layout| {
            layout.expression(range.start..start);
            layout.line(Op::Line);
            layout.statement(start..range.end, inner);
        });
    }

    fn rule(&mut self, range: Words) {
        let Some(at) = self.find(range.clone(), &["DO"]) else { return self.expression(range) };
        let action = at + 1 + usize::from(matches!(self.key(at + 1), "ALSO" | "INSTEAD"));
        if !self.starts_query(action) || action >= range.end {
            return self.clauses(range, &["ON", "WHERE", "DO"]);
        }
        let mut parts = self.split(range.clone(), |index| {
            index <= at && matches!(self.key(index), "ON" | "WHERE" | "DO")
        });
        self.expression(parts.remove(0));
        self.below(parts, |layout, part| {
            if part.end < range.end {
                return layout.expression(part);
            }
            layout.plain(part.start..action);
            layout
                .below(Vec::from_iter(Some(action..range.end)), |it, all| it.statement(all, None));
        });
    }

    /// The signature, and then each option on a line of its own, none of them indented.
    fn function(&mut self, range: Words) {
        let parts = self.split(range, |at| {
            self.words[at].starts_part || matches!(self.key(at), "RETURNS" | "RETURN" | "BEGIN")
        });
        self.within(Op::Group, |layout| layout.lines(parts, Layout::expression));
    }

    fn alter_table(&mut self, range: Words) {
        let name = self.outer(range.clone()).find(|&at| self.words[at].stands_apart);
        let Some(name) = name else { return self.expression(range) };
        let start = (name + 1 + usize::from(self.key(name + 1) == "*")).min(range.end);
        self.expression(range.start..start);
        let commands = self.items(start..range.end, ",");
        self.within(Op::Group, |layout| {
            if commands.len() > 1 {
                layout.force_break();
            }
            layout.within(Op::Indent, |layout| {
                for command in commands {
                    layout.line(Op::Line);
                    layout.item(command, Layout::expression);
                }
            });
        });
    }

    fn schema(&mut self, range: Words, elements: List<'_>) {
        let mut parts = self.split(range, |at| {
            let is_inside = matches!(self.key_before(at), "GRANT" | "," | "WITH");
            matches!(self.key(at), "CREATE" | "GRANT") && !is_inside
        });
        self.expression(parts.remove(0));
        let mut elements = elements.iter();
        self.below(parts, |layout, part| layout.statement(part, elements.next()));
    }

    /// A statement whose first bracket holds the definitions of columns.
    fn columns(&mut self, range: Words) {
        self.spread = self.find(range.clone(), &["("]);
        self.expression(range);
    }

    /// A statement whose clauses start with these keywords, or are options.
    fn clauses(&mut self, range: Words, keywords: &[&str]) {
        let name = self.outer(range.clone()).find(|&at| self.words[at].ends_operand());
        let mut parts = self.split(range, |at| {
            let starts = self.words[at].starts_part || keywords.contains(&self.key(at));
            // A constraint's name stays with what it names.
            let is_named = self.key(at.wrapping_sub(2)) == "CONSTRAINT" && self.key(at) == "CHECK";
            starts && !is_named && name.is_some_and(|name| at > name)
        });
        self.expression(parts.remove(0));
        self.below(parts, Layout::expression);
    }
}

fn clause_keywords(statement: Node<'_>) -> &'static [&'static str] {
    match statement {
        Node::CreateStmt(_) => &["PARTITION", "FOR", "DEFAULT"],
        Node::IndexStmt(_) => &["ON", "INCLUDE", "WITH", "TABLESPACE", "WHERE"],
        Node::CreateTrigStmt(_) => {
            &["BEFORE", "AFTER", "INSTEAD", "REFERENCING", "FOR", "WHEN", "EXECUTE"]
        }
        Node::CreateEventTrigStmt(_) => &["EXECUTE"],
        Node::CreatePolicyStmt(_) | Node::AlterPolicyStmt(_) => {
            &["AS", "FOR", "TO", "USING", "WITH"]
        }
        Node::CreateDomainStmt(_) => &["DEFAULT", "CONSTRAINT", "CHECK"],
        Node::CreateSubscriptionStmt(_) => &["CONNECTION", "PUBLICATION", "WITH"],
        Node::CreatePublicationStmt(_) => &["FOR", "WITH"],
        Node::CreateOpClassStmt(_) | Node::AlterOpFamilyStmt(_) => {
            &["OPERATOR", "FUNCTION", "STORAGE"]
        }
        Node::AlterDefaultPrivilegesStmt(_) => &["GRANT", "REVOKE"],
        _ => &[],
    }
}
