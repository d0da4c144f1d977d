//! Lays out SELECT, INSERT, UPDATE, DELETE and MERGE, and windows.

use super::doc::{Op, Wrap};
use super::layout::{Layout, Words};

fn is_verb(key: &str) -> bool {
    matches!(key, "SELECT" | "VALUES" | "TABLE" | "INSERT" | "UPDATE" | "DELETE" | "MERGE")
}

fn is_set_operation(key: &str) -> bool {
    matches!(key, "UNION" | "INTERSECT" | "EXCEPT")
}

fn is_join_word(key: &str) -> bool {
    matches!(key, "JOIN" | "NATURAL" | "CROSS" | "INNER" | "LEFT" | "RIGHT" | "FULL" | "OUTER")
}

impl Layout<'_, '_> {
    pub fn starts_query(&self, at: usize) -> bool {
        match self.key(at) {
            "(" => is_set_operation(self.key(self.after(at))),
            "WITH" => self.words[at].starts_part,
            key => is_verb(key),
        }
    }

    /// Whether this parenthesis opens the definition of a window.
    pub fn is_window(&self, open: usize) -> bool {
        self.key_before(open) == "OVER"
            || self.key_before(open) == "AS" && matches!(self.key(open + 1), "PARTITION" | "ORDER")
    }

    /// Whether a query is worth several lines even if it would fit on one.
    pub fn is_compound(&self, range: Words) -> bool {
        matches!(self.key(range.start), "WITH" | "MERGE")
            || self.find(range, &["JOIN", "UNION", "INTERSECT", "EXCEPT"]).is_some()
    }

    /// Writes the clauses, with lines of the caller's group between them.
    pub fn query(&mut self, range: Words) {
        let mut current = range.start;
        let clauses = self.split(range, |at| {
            let starts = self.starts_clause(at, self.key(current));
            current = if starts { at } else { current };
            starts
        });
        self.lines(clauses, Layout::clause);
    }

    /// `current` is the first keyword of the clause so far.
    fn starts_clause(&self, at: usize, current: &str) -> bool {
        let (last, key, next) = (self.key_before(at), self.key(at), self.key(at + 1));
        let follows_head = last == ")" && key == "(" && self.starts_query(at + 1);
        match (current, key) {
            ("WITH", _) => is_verb(key) || follows_head,
            ("WHEN", _) => matches!(key, "WHEN" | "RETURNING"),
            _ if is_set_operation(current) => !matches!(key, "ALL" | "DISTINCT"),
            ("INSERT", "(") => follows_head,
            (_, "SELECT" | "WHERE" | "HAVING" | "WINDOW" | "RETURNING" | "WHEN") => true,
            (_, "LIMIT" | "OFFSET" | "FETCH" | "UNION" | "INTERSECT" | "EXCEPT") => true,
            (_, "GROUP" | "ORDER" | "PARTITION") => next == "BY",
            ("DELETE" | "MERGE", "USING") | ("INSERT", "TABLE") => true,
            ("PARTITION" | "ORDER", "ROWS" | "RANGE" | "GROUPS") => next != "FROM",
            ("SELECT", "INTO") => true,
            (_, "VALUES") => last != "DEFAULT",
            (_, "SET") => last != "UPDATE",
            (_, "FROM") => {
                let compares =
                    last == "DISTINCT" && matches!(self.key_before(at - 1), "IS" | "NOT");
                !compares && !matches!(last, "DELETE" | "ROWS")
            }
            (_, "FOR") => next != "(",
            (_, "ON") => next == "CONFLICT",
            (_, "DO") => next == "UPDATE",
            // A view or table that is made from the query can end with one of these.
            (_, "WITH") => {
                self.words[at].starts_part
                    || matches!(next, "NO" | "DATA" | "CHECK" | "LOCAL" | "CASCADED")
            }
            _ => false,
        }
    }

    fn clause(&mut self, range: Words) {
        let Words { start, end } = range;
        let head = match (self.key(start), self.key(start + 1), self.key(start + 2)) {
            ("SELECT", "DISTINCT", "ON") => self.after(start + 3) - start,
            ("GROUP", "BY", "ALL" | "DISTINCT") | ("DO", "UPDATE", "SET") => 3,
            ("SELECT", "DISTINCT" | "ALL", _) | ("WITH", "RECURSIVE", _) => 2,
            ("GROUP" | "ORDER" | "PARTITION", "BY", _) | ("UPDATE", "SET", _) => 2,
            ("WITH", ..) if self.words[start].starts_part => 1,
            ("SELECT" | "SET" | "VALUES" | "RETURNING" | "WINDOW" | "FROM" | "USING", ..) => 1,
            ("WHERE" | "HAVING", ..) => {
                self.word(start);
                return self.wrap(Wrap::Reluctant, |layout| layout.expression(start + 1..end));
            }
            ("WHEN", ..) => return self.merge_action(range),
            _ => return self.expression(range),
        };
        let body = (start + head).min(end)..end;
        self.atom(start..body.start);
        let mut items = self.items(body.clone(), ",");
        if self.key(start) == "WITH" {
            // SEARCH and CYCLE have commas of their own, and only a definition has AS.
            items.dedup_by(|item, last| {
                let continues = self.find(item.clone(), &["AS"]).is_none();
                last.end = if continues { item.end } else { last.end };
                continues
            });
        }
        match (self.key(start), items.len()) {
            (_, 0) => {}
            ("FROM" | "USING", 1) => {
                let mut joins = self.split_joins(body).into_iter();
                let first = joins.next();
                self.wrap(Wrap::Reluctant, |layout| {
                    first.into_iter().for_each(|it| layout.join(it))
                });
                for join in joins {
                    self.line(Op::Line);
                    self.join(join);
                }
            }
            ("WITH", _) | ("VALUES" | "WINDOW", 1) => {
                let first = items.remove(0);
                self.wrap(Wrap::Reluctant, |layout| layout.item(first, Layout::expression));
                for item in items {
                    self.line(Op::Line);
                    self.item(item, Layout::expression);
                }
            }
            (key, _) => self.below(items, |layout, item| match key {
                "FROM" | "USING" => layout.item(item, Layout::joins),
                _ => layout.item(item, Layout::expression),
            }),
        }
    }

    /// Writes parts after the last word, or else indented below it, each on its own line.
    pub fn below(&mut self, parts: Vec<Words>, write: impl FnMut(&mut Self, Words)) {
        self.within(Op::Group, |layout| {
            layout.within(Op::Indent, |layout| {
                if !parts.is_empty() {
                    layout.line(Op::Line);
                }
                layout.lines(parts, write);
            });
        });
    }

    fn split_joins(&self, range: Words) -> Vec<Words> {
        self.split(range, |at| is_join_word(self.key(at)) && !is_join_word(self.key_before(at)))
    }

    /// Writes an item of FROM, with a line of the caller's group before each of its joins.
    pub fn joins(&mut self, range: Words) {
        let joins = self.split_joins(range);
        self.lines(joins, Layout::join);
    }

    fn join(&mut self, range: Words) {
        let mut parts = self.split(range, |at| self.key(at) == "ON").into_iter();
        parts.next().into_iter().for_each(|table| self.expression(table));
        parts.for_each(|on| self.wrap(Wrap::Eager, |layout| layout.condition(on)));
    }

    fn merge_action(&mut self, range: Words) {
        let action = self.find(range.clone(), &["THEN"]).map_or(range.end, |then| then + 1);
        self.expression(range.start..action);
        let action = Some(action..range.end).filter(|action| !action.is_empty());
        self.below(Vec::from_iter(action), |layout, action| {
            layout.within(Op::Group, |layout| layout.query(action));
        });
    }
}
