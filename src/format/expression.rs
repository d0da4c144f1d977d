//! Lays out expressions and brackets. Any other run of words is laid out as an expression is.

use super::doc::{Op, Wrap};
use super::layout::{Layout, Words};
use super::words::Role;

/// Brackets around one word no longer than this are never broken.
const SHORT_WORD: usize = 12;
/// A list of at least this many plain words fills its lines, where others have an item on each.
const FILLED_LIST: usize = 6;

impl Layout<'_, '_> {
    /// Lines that start with AND or OR are indented.
    pub fn expression(&mut self, range: Words) {
        match self.operands(range.clone()) {
            operands if operands.len() > 1 => self.within(Op::Indent, |it| it.connected(operands)),
            _ => self.phrases(range),
        }
    }

    /// The same for an expression that is indented already.
    pub fn condition(&mut self, range: Words) {
        let operands = self.operands(range);
        self.connected(operands);
    }

    fn connected(&mut self, operands: Vec<Words>) {
        let is_whole = operands.len() == 1;
        self.within(Op::Group, |layout| {
            layout.lines(operands, |layout, operand| {
                let start =
                    operand.start + usize::from(matches!(layout.key(operand.start), "AND" | "OR"));
                layout.plain(operand.start..start);
                if is_whole {
                    layout.phrases(start..operand.end)
                } else {
                    layout.expression(start..operand.end)
                }
            });
        });
    }

    /// Cuts before each OR, or failing that before each AND.
    fn operands(&self, range: Words) -> Vec<Words> {
        let joins_words =
            |key| matches!(key, "REPLACE" | "INSERT" | "UPDATE" | "DELETE" | "TRUNCATE");
        let is_or = |at| self.key(at) == "OR" && !joins_words(self.key(at + 1));
        let alternatives = self.split(range.clone(), is_or);
        if alternatives.len() > 1 {
            return alternatives;
        }
        let mut is_in_between = false;
        self.split(range, |at| match self.key(at) {
            "BETWEEN" => {
                is_in_between = true;
                false
            }
            "AND" => !std::mem::take(&mut is_in_between),
            _ => false,
        })
    }

    /// A phrase starts at a comparison or with keywords, as `= 1`, `AS name` and `NOT NULL` do. Each
    /// moves to the next line as a whole, if that helps.
    fn phrases(&mut self, range: Words) {
        let starts = |at: usize| match self.key(at) {
            "=" | "<>" | "!=" | "<" | "<=" | ">" | ">=" => self.words[at].role == Role::Operator,
            "AND" => true,
            "ASC" | "DESC" | "PRECEDING" | "FOLLOWING" => false,
            _ if self.is_final_as(at, &range) => false,
            _ => {
                self.words[at].role == Role::Keyword && at > 0 && self.words[at - 1].ends_operand()
            }
        };
        let mut phrases = self.split(range.clone(), starts).into_iter();
        phrases.next().into_iter().for_each(|first| self.sum(first));
        for phrase in phrases {
            let wrap =
                if self.reads_well_broken(phrase.clone()) { Wrap::Reluctant } else { Wrap::Whole };
            self.wrap(wrap, |layout| layout.sum(phrase));
        }
    }

    /// The AS before a view's query must not get a line to itself.
    fn is_final_as(&self, at: usize, range: &Words) -> bool {
        at + 1 == range.end && self.key(at) == "AS"
    }

    /// Whether it has a subquery, CASE or list, which is better opened here and indented below.
    fn reads_well_broken(&self, phrase: Words) -> bool {
        self.outer(phrase).any(|at| match (self.key_before(at), self.key(at)) {
            ("IN" | "ANY" | "ALL" | "ARRAY" | "OVER" | "AS" | "ENUM", "(" | "[") | (_, "CASE") => {
                true
            }
            (_, key) => key == "(" && self.starts_query(at + 1),
        })
    }

    /// Breaks before every operator that binds loosely, or failing that before every one.
    fn sum(&mut self, range: Words) {
        let is_operator = |at: usize| {
            self.words[at].role == Role::Operator && self.has_space_before(at) && at + 1 < range.end
        };
        let is_loose = |at| is_operator(at) && !matches!(self.key(at), "*" | "/" | "%" | "^");
        let mut terms = self.split(range.clone(), is_loose);
        if terms.len() < 2 {
            terms = self.split(range.clone(), is_operator);
        }
        if terms.len() < 2 {
            return self.run(range);
        }
        self.within(Op::Group, |layout| {
            layout.sum(terms.remove(0));
            layout.within(Op::Indent, |layout| {
                for term in terms {
                    layout.line(Op::Line);
                    layout.sum(term);
                }
            });
        });
    }

    /// Words that move to the next line one by one, as a last resort.
    fn run(&mut self, range: Words) {
        let can_start_line = |at: usize| {
            let follows_operator =
                at > 0 && matches!(self.words[at - 1].role, Role::Operator | Role::Prefix);
            let stays = follows_operator || self.key(at) == "(" || self.is_final_as(at, &range);
            self.has_space_before(at) && !stays
        };
        let mut atoms = self.split(range.clone(), can_start_line).into_iter();
        atoms.next().into_iter().for_each(|first| self.atom(first));
        atoms.for_each(|atom| self.wrap(Wrap::Reluctant, |layout| layout.atom(atom)));
    }

    /// Words that stay together, though what is in their brackets may not.
    pub fn atom(&mut self, range: Words) {
        for at in self.outer(range) {
            match (self.key(at), self.words[at].closer) {
                (_, None) => self.word(at),
                ("CASE", Some(end)) => self.case(at, end),
                ("ATOMIC", Some(end)) => self.enclose(at, end, Op::HardLine, Layout::statements),
                (_, Some(close)) => self.bracket(at, close),
            }
        }
    }

    /// Indents what is between two words, if it does not fit on their line.
    fn enclose(
        &mut self,
        open: usize,
        close: usize,
        line: Op<'static>,
        write: impl FnOnce(&mut Self, Words),
    ) {
        self.word(open);
        self.indented(open + 1..close, line, write);
        self.word(close);
    }

    fn indented(&mut self, inside: Words, line: Op<'static>, write: impl FnOnce(&mut Self, Words)) {
        self.within(Op::Group, |layout| {
            layout.within(Op::Anchor, |layout| {
                layout.within(Op::Indent, |layout| {
                    if !inside.is_empty() {
                        layout.line(line);
                        write(layout, inside);
                    }
                    layout.end_comments();
                });
                layout.line(line);
            });
        });
    }

    fn case(&mut self, case: usize, end: usize) {
        let first_arm = self.find(case + 1..end, &["WHEN"]).unwrap_or(end);
        let arms = self.split(first_arm..end, |at| matches!(self.key(at), "WHEN" | "ELSE"));
        let has_many = arms.iter().filter(|arm| self.key(arm.start) == "WHEN").count() > 1;
        self.word(case);
        self.atom(case + 1..first_arm);
        self.indented(
            first_arm..end,
            if has_many { Op::HardLine } else { Op::Line },
            |layout, _| {
                layout.lines(arms, |layout, arm| {
                    let then = layout.find(arm.clone(), &["THEN"]).unwrap_or(arm.end);
                    layout.expression(arm.start..then);
                    if then < arm.end {
                        layout.wrap(Wrap::Whole, |layout| layout.expression(then..arm.end));
                    }
                });
            },
        );
        self.word(end);
    }

    fn bracket(&mut self, open: usize, close: usize) {
        let inside = &self.words[open + 1..close];
        let is_modifier = open > 0 && self.words[open - 1].role == Role::Type && inside.len() <= 3;
        let is_short = inside.len() <= 1 && inside.iter().all(|word| word.text.len() <= SHORT_WORD);
        let has_comments = self.words[open..close].iter().take(4).any(|it| !it.comments.is_empty());
        if (is_modifier || is_short) && !has_comments {
            return self.plain(open..close + 1);
        }
        let line = if self.spread == Some(open) { Op::HardLine } else { Op::SoftLine };
        self.enclose(open, close, line, |layout, inside| {
            if layout.find(inside.clone(), &[";"]).is_some() {
                layout.statements(inside);
            } else if layout.starts_query(inside.start) || layout.is_window(open) {
                layout.query(inside);
            } else if layout.find(inside.clone(), &["JOIN"]).is_some() {
                layout.joins(inside);
            } else {
                layout.list(inside);
            }
        });
    }

    fn list(&mut self, range: Words) {
        let items = self.items(range.clone(), ",");
        if items.len() == 1 {
            // The options of a sequence have no commas between them.
            let options = self.split(range, |at| self.words[at].starts_part);
            return self.lines(options, Layout::condition);
        }
        if items.len() < FILLED_LIST || !items.iter().all(|item| self.is_plain_item(item.clone())) {
            return self.lines(items, |layout, item| layout.item(item, Layout::expression));
        }
        self.atom(items[0].clone());
        items.into_iter().skip(1).for_each(|it| self.wrap(Wrap::Item, |layout| layout.atom(it)));
    }

    /// Whether it is one name or literal, perhaps with a sign or a cast.
    fn is_plain_item(&self, item: Words) -> bool {
        let mut words = item.filter(|&at| self.words[at].role != Role::Prefix).skip(1);
        match words.next().map(|at| self.key(at)) {
            None | Some(",") => true,
            Some("::") => words.all(|at| self.words[at].role == Role::Type || self.key(at) == ","),
            Some(_) => false,
        }
    }
}
