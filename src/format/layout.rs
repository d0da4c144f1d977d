//! Writes words and their comments as ops, with the right space between them.
//!
//! The other files add methods that take a range of words, and write each of them once, in order.
//! However they group the words, the text therefore means the same.

use std::ops::Range;

use super::doc::{Op, Wrap};
use super::words::{Comment, Role, Word};
use crate::ast::Node;
use crate::stack;

pub(super) type Words = Range<usize>;

pub(super) struct Layout<'w, 'a> {
    pub words: &'w [Word<'a>],
    ops: Vec<Op<'w>>,
    /// The last word's comments from the first that starts a line.
    pending: &'w [Comment<'a>],
    /// A comment has ended the line.
    must_break: bool,
    /// There is a place to break between the last word and the next, so no space is needed.
    is_at_break: bool,
    /// The bracket whose items go on lines of their own even if they would fit on one.
    pub spread: Option<usize>,
}

impl<'w, 'a> Layout<'w, 'a> {
    /// The ops for one statement and its semicolon, and the comments that start lines after it.
    pub fn of(
        words: &'w [Word<'a>],
        statement: Option<Node<'_>>,
    ) -> (Vec<Op<'w>>, &'w [Comment<'a>]) {
        let mut layout = Layout {
            words,
            ops: Vec::new(),
            pending: &[],
            must_break: false,
            is_at_break: true,
            spread: None,
        };
        let end = words.len() - usize::from(layout.key(words.len() - 1) == ";");
        layout.statement(0..end, statement);
        layout.plain(end..words.len());
        (layout.ops, layout.pending)
    }

    /// See [`Word::key`]. It is also empty outside the statement.
    pub fn key(&self, index: usize) -> &'w str {
        self.words.get(index).map_or("", Word::key)
    }

    pub fn key_before(&self, index: usize) -> &'w str {
        self.key(index.wrapping_sub(1))
    }

    /// The index after the word, and after all that it opens.
    pub fn after(&self, index: usize) -> usize {
        self.words.get(index).and_then(|word| word.closer).unwrap_or(index) + 1
    }

    /// The words of the range that are inside none of its brackets.
    pub fn outer(&self, range: Words) -> impl Iterator<Item = usize> + use<'w, 'a> {
        let words = self.words;
        let next = move |&at: &usize| Some(words.get(at)?.closer.unwrap_or(at) + 1);
        std::iter::successors(Some(range.start), next).take_while(move |&at| at < range.end)
    }

    pub fn find(&self, range: Words, keys: &[&str]) -> Option<usize> {
        self.outer(range).find(|&at| keys.contains(&self.key(at)))
    }

    /// Cuts the range before each outer word, other than the first, that `starts` a part.
    pub fn split(&self, range: Words, mut starts: impl FnMut(usize) -> bool) -> Vec<Words> {
        let mut parts: Vec<Words> = Vec::new();
        for at in self.outer(range.clone()).filter(|&at| starts(at) || at == range.start) {
            parts.last_mut().into_iter().for_each(|last| last.end = at);
            parts.push(at..range.end);
        }
        parts
    }

    /// The items between separators. Each but the last has its separator at its end.
    pub fn items(&self, range: Words, separator: &str) -> Vec<Words> {
        self.split(range, |at| self.key_before(at) == separator)
    }

    /// Writes an item with `write`, and then its separator.
    pub fn item(&mut self, item: Words, write: impl FnOnce(&mut Self, Words)) {
        let end = item.end - usize::from(matches!(self.key(item.end - 1), "," | ";"));
        write(self, item.start..end);
        self.plain(end..item.end);
    }

    /// Writes the parts with a line between each and the next.
    pub fn lines(&mut self, parts: Vec<Words>, mut write: impl FnMut(&mut Self, Words)) {
        for (index, part) in parts.into_iter().enumerate() {
            if index > 0 {
                self.line(Op::Line);
            }
            write(self, part);
        }
    }

    /// Writes something inside a group, an indentation or an anchor.
    pub fn within(&mut self, start: Op<'w>, write: impl FnOnce(&mut Self)) {
        self.ops.push(start);
        stack::recurse(|| write(self));
        self.ops.push(Op::End);
    }

    /// Writes something that may go on the next line.
    pub fn wrap(&mut self, wrap: Wrap, write: impl FnOnce(&mut Self)) {
        let is_forced = self.must_break || !self.pending.is_empty();
        if is_forced && wrap == Wrap::Item {
            self.line(Op::HardLine);
            return write(self);
        }
        self.within(Op::Wrap(if is_forced { Wrap::Forced } else { wrap }), |layout| {
            layout.start_line();
            write(layout);
        });
    }

    /// A place to break, which is taken if a comment needs it.
    pub fn line(&mut self, line: Op<'w>) {
        self.ops.push(if self.must_break || !self.pending.is_empty() {
            Op::HardLine
        } else {
            line
        });
        self.start_line();
    }

    /// Breaks the lines of the groups that this is in.
    pub fn force_break(&mut self) {
        self.ops.push(Op::Unfit);
    }

    /// Writes the pending comments at what may be the start of a line.
    fn start_line(&mut self) {
        if let [first, rest @ ..] = std::mem::take(&mut self.pending) {
            self.ops.push(Op::Text(first.text));
            self.write_comments(rest);
            self.ops.push(Op::HardLine);
        }
        (self.must_break, self.is_at_break) = (false, true);
    }

    /// Writes the pending comments now, so that they are indented as the words before them are.
    pub fn end_comments(&mut self) {
        let comments = std::mem::take(&mut self.pending);
        self.write_comments(comments);
        self.must_break |= !comments.is_empty();
    }

    fn write_comments(&mut self, comments: &[Comment<'a>]) {
        for comment in comments {
            match (comment.starts_line, comment.ends_line()) {
                (true, _) => self.ops.extend([Op::HardLine, Op::Text(comment.text)]),
                (false, true) => self.ops.push(Op::Aside(comment.text)),
                (false, false) => self.ops.extend([Op::Space, Op::Text(comment.text)]),
            }
        }
    }

    /// Writes words with no place to break between them.
    pub fn plain(&mut self, range: Words) {
        range.for_each(|index| self.word(index));
    }

    pub fn word(&mut self, index: usize) {
        if self.must_break || !self.pending.is_empty() {
            self.within(Op::Indent, |layout| layout.line(Op::HardLine));
        } else if !self.is_at_break && self.has_space_before(index) {
            self.ops.push(Op::Space);
        }
        let word = &self.words[index];
        let on_line = word.comments.iter().take_while(|comment| !comment.starts_line).count();
        let (beside, below) = word.comments.split_at(on_line);
        self.ops.push(Op::Text(&word.text));
        self.write_comments(beside);
        self.must_break = beside.last().is_some_and(Comment::ends_line);
        (self.pending, self.is_at_break) = (below, false);
    }

    pub fn has_space_before(&self, index: usize) -> bool {
        let (Some(last), word) = (self.words.get(index.wrapping_sub(1)), &self.words[index]) else {
            return false;
        };
        let is_operator = matches!(word.role, Role::Operator | Role::Prefix);
        match (last.key(), word.key()) {
            (_, "," | ";" | ")" | "]") => false,
            _ if !last.comments.is_empty() => true,
            ("(" | "[" | "." | "::", _) | (_, "." | "::" | ":") => false,
            (":", _) => last.role != Role::Slice,
            ("%", "TYPE") => false,
            (_, "%") => self.key(index + 1) != "TYPE",
            ("+" | "-", _) if last.role == Role::Prefix => is_operator,
            ("", "(") => last.stands_apart || last.role == Role::Value,
            (keyword, "(") => !is_like_function(keyword),
            (before, "[") => !last.ends_operand() && before != "ARRAY",
            _ => true,
        }
    }
}

fn is_like_function(keyword: &str) -> bool {
    const FUNCTIONS: &str = "ARRAY CAST COALESCE CURRENT_TIME CURRENT_TIMESTAMP EXTRACT GREATEST \
        GROUPING LEAST LOCALTIME LOCALTIMESTAMP MERGE_ACTION NORMALIZE NULLIF OPERATOR OVERLAY \
        POSITION ROW SUBSTRING TREAT TRIM";
    keyword.starts_with("JSON")
        || keyword.starts_with("XML")
        || FUNCTIONS.split_whitespace().any(|function| function == keyword)
}
