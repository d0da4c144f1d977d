//! The tokens of a text, each with the comments that follow it.

use std::borrow::Cow;

use crate::{Token, TokenKind};

/// Any token but a comment.
pub(super) struct Word<'a> {
    /// As it will be printed.
    pub text: Cow<'a, str>,
    pub start: usize,
    pub role: Role,
    /// For a word that opens a bracket, CASE or body, the index in its statement of the word that
    /// closes it.
    pub closer: Option<usize>,
    /// A parenthesis after this name is not that of a call, so a space comes before it.
    pub stands_apart: bool,
    /// It is the first of an option, or of a query's WITH.
    pub starts_part: bool,
    pub follows_blank_line: bool,
    pub comments: Vec<Comment<'a>>,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Keyword,
    Name,
    /// A word of a type's name.
    Type,
    /// A literal, a parameter or the `*` that stands for columns.
    Value,
    Operator,
    /// An operator with no left operand.
    Prefix,
    Punctuation,
    /// The colon of an array's slice.
    Slice,
}

#[derive(Clone, Copy)]
pub(super) struct Comment<'a> {
    pub text: &'a str,
    pub starts_line: bool,
    pub follows_blank_line: bool,
}

impl Comment<'_> {
    pub fn ends_line(&self) -> bool {
        self.text.starts_with("--")
    }
}

impl Word<'_> {
    /// The text of a keyword, operator or punctuation mark. That of any other word is empty, so
    /// that a name is never taken for a keyword.
    pub fn key(&self) -> &str {
        if matches!(self.role, Role::Name | Role::Type | Role::Value) { "" } else { &self.text }
    }

    /// Whether an operand can end with this word.
    pub fn ends_operand(&self) -> bool {
        let key = self.key();
        matches!(key, "" | ")" | "]" | "END" | "NULL" | "TRUE" | "FALSE" | "USER")
            || key.starts_with("CURRENT_")
            || key.starts_with("LOCALTIME")
            || key.ends_with("_USER")
    }
}

/// The comments before the first word, and the words.
pub(super) fn read<'a>(sql: &'a str, tokens: &[Token]) -> (Vec<Comment<'a>>, Vec<Word<'a>>) {
    let (mut leading, mut words) = (Vec::new(), Vec::<Word<'a>>::new());
    let mut last_end = None;
    for token in tokens {
        let (text, start) = (&sql[token.span()], token.span().start);
        let gap = last_end.and_then(|end| sql.get(end..start)).unwrap_or("\n");
        let line_breaks = gap.matches('\n').count().max(gap.matches('\r').count());
        last_end = Some(token.span().end);
        let follows_blank_line = line_breaks > 1;
        let role = match token.kind() {
            TokenKind::Comment => {
                let comments = words.last_mut().map_or(&mut leading, |word| &mut word.comments);
                let starts_line =
                    line_breaks > 0 || comments.last().is_some_and(Comment::ends_line);
                comments.push(Comment { text, starts_line, follows_blank_line });
                continue;
            }
            TokenKind::Keyword => Role::Keyword,
            TokenKind::Identifier => Role::Name,
            TokenKind::Operator => Role::Operator,
            TokenKind::Punctuation => Role::Punctuation,
            _ => Role::Value,
        };
        // The scanner gives `N'…'` as a keyword and a string.
        if let Some(prefix) = words.last_mut().filter(|word| word.start + 1 == start)
            && prefix.role == Role::Keyword
            && role == Role::Value
        {
            (prefix.text, prefix.role) =
                (Cow::Borrowed(&sql[prefix.start..token.span().end]), role);
            continue;
        }
        // A comma or semicolon goes before any comments that would leave it at the start of a line.
        let breaks_line = |comment: &Comment<'_>| comment.starts_line || comment.ends_line();
        let comments = words
            .last_mut()
            .filter(|last| matches!(text, "," | ";") && last.key() != ";")
            .filter(|last| last.comments.iter().any(breaks_line))
            .map(|last| std::mem::take(&mut last.comments));
        words.push(Word {
            text: Cow::Borrowed(text),
            start,
            role,
            closer: None,
            stands_apart: false,
            starts_part: false,
            follows_blank_line,
            comments: comments.unwrap_or_default(),
        });
    }
    (leading, words)
}
