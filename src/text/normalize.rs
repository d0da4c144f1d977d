//! Text with its values taken out, for logs and statistics.
//!
//! Every literal token is replaced, so no statement kind can be overlooked. The tree, if there is
//! one, only adds what `roles` finds.

use super::roles::{Role, roles};
use crate::lex::{self, Class, Lexeme, Token, Tokens, byte_at, is_word_byte};
use crate::param::template::push_param;
use crate::{Dialect, Tree};

/// Options for [`Parser::normalize`](crate::Parser::normalize) and
/// [`Parser::redact`](crate::Parser::redact).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct NormalizeOptions {
    strip_comments: bool,
    squash_lists: bool,
}

impl NormalizeOptions {
    /// Removes comments, which can hold secrets too.
    #[must_use]
    pub fn strip_comments(self, strip_comments: bool) -> NormalizeOptions {
        NormalizeOptions { strip_comments, ..self }
    }

    /// Writes an IN list or array of two or more constants as `$1 /*, ... */`, as
    /// `pg_stat_statements` 18 does.
    #[must_use]
    pub fn squash_lists(self, squash_lists: bool) -> NormalizeOptions {
        NormalizeOptions { squash_lists, ..self }
    }
}

pub(crate) fn normalize(
    sql: &str,
    tree: Option<&Tree>,
    dialect: Dialect,
    options: NormalizeOptions,
) -> String {
    let text = sql.as_bytes();
    let mut tokens = Tokens::new(text, dialect);
    let last_param = highest_param(sql, dialect);
    let mut out = Output { sql, text: String::with_capacity(sql.len() + 8), copied: 0, last_param };

    let roles = tree.map(roles).unwrap_or_default();
    let mut roles = roles.iter().peekable();
    let mut previous_end = 0;
    let (mut in_sign, mut precision_at, mut previous) = (false, None, None::<Token>);
    // With a tree, and no lists to look for, only literals, comments and tokens with a role need to
    // be read.
    let mut pieces = Vec::with_capacity(16);
    let can_leap =
        tree.is_some() && !options.squash_lists && lex::pieces(text, dialect, &mut pieces);
    let mut pieces = pieces.into_iter().peekable();
    loop {
        while roles.next_if(|(at, _)| *at < previous_end).is_some() {}
        while pieces.next_if(|piece| piece.start < previous_end).is_some() {}
        let next = match (pieces.peek(), roles.peek()) {
            _ if !can_leap || in_sign => tokens.next(),
            (Some(piece), role) if role.is_none_or(|(at, _)| *at >= piece.start) => Some(*piece),
            (_, role) => role.and_then(|(at, _)| Tokens::starting_at(text, *at, dialect).next()),
        };
        let Some(token) = next else { break };
        (tokens, previous_end) = (Tokens::starting_at(text, token.end, dialect), token.end);
        while roles.next_if(|(at, _)| *at < token.start).is_some() {}
        let role = roles.peek().filter(|(at, _)| *at == token.start).map(|(_, role)| *role);
        match token.kind {
            _ if token.is_broken => out.param(token.start, token.end),
            Lexeme::Comment if options.strip_comments => out.gap(token),
            Lexeme::Comment => {}
            Lexeme::Literal(Class::Number)
                if role == Some(Role::Structure) || precision_at == Some(token.start) => {}
            Lexeme::Literal(_) => {
                out.param(token.start, token.end);
                in_sign = false;
            }
            Lexeme::Word | Lexeme::QuotedName if role == Some(Role::Value) || in_sign => {
                out.param(token.start, token.end);
                in_sign = false;
            }
            Lexeme::Word if role == Some(Role::TakesPrecision) => {
                let mut ahead = tokens.clone();
                let inside = ahead.next().filter(|next| next.is(text, "(")).and(ahead.next());
                precision_at = inside
                    .filter(|next| sql[next.span()].parse::<u8>().is_ok())
                    .map(|next| next.start);
            }
            Lexeme::Symbol if text[token.start] == b'-' => {
                // Without a tree, a minus between an operator and a digit is taken for a sign.
                let follows_operator = |before: Token| {
                    before.kind == Lexeme::Symbol && !matches!(text[before.start], b')' | b']')
                };
                in_sign |= role == Some(Role::Value)
                    || tree.is_none()
                        && previous.is_some_and(follows_operator)
                        && byte_at(text, token.end).is_ascii_digit();
                if in_sign {
                    out.cut(token.start, sql.len() - sql[token.end..].trim_ascii_start().len());
                }
            }
            Lexeme::Symbol if options.squash_lists => {
                let opens_list = |before: Token| match text[token.start] {
                    b'(' => before.is(text, "in"),
                    b'[' => before.is(text, "array"),
                    _ => false,
                };
                if let Some(close) = previous
                    .filter(|&before| opens_list(before))
                    .and_then(|_| list_end(text, tokens.clone()))
                {
                    out.param(token.end, close);
                    out.text.push_str(" /*, ... */");
                    tokens = Tokens::starting_at(text, close, dialect);
                }
            }
            _ => {}
        }
        previous = if token.kind == Lexeme::Comment { previous } else { Some(token) };
    }
    out.cut(sql.len(), sql.len());
    out.text
}

fn highest_param(sql: &str, dialect: Dialect) -> usize {
    if !sql.contains('$') {
        return 0;
    }
    let params = Tokens::new(sql.as_bytes(), dialect).filter(|token| token.kind == Lexeme::Param);
    params
        .filter_map(|param| sql[param.start + 1..param.end].parse::<u32>().ok())
        .max()
        .unwrap_or(0) as usize
}

/// The offset of the closing bracket, if `tokens` go on with two or more constants, perhaps signed
/// or cast.
fn list_end(text: &[u8], tokens: Tokens<'_>) -> Option<usize> {
    let mut tokens = tokens.without_comments();
    let mut count = 0;
    loop {
        let value = tokens.find(|token| !token.is(text, "-"))?;
        let is_keyword_value = || ["null", "true", "false"].iter().any(|word| value.is(text, word));
        if !matches!(value.kind, Lexeme::Literal(_) | Lexeme::Param) && !is_keyword_value() {
            return None;
        }
        count += 1;
        let mut next = tokens.next()?;
        while next.is(text, ":") {
            tokens.next().filter(|colon| colon.is(text, ":"))?;
            next = loop {
                tokens
                    .next()
                    .filter(|name| matches!(name.kind, Lexeme::Word | Lexeme::QuotedName))?;
                let after = tokens.find(|word| {
                    !["precision", "varying", "with", "without", "time", "zone"]
                        .iter()
                        .any(|w| word.is(text, w))
                })?;
                if !after.is(text, ".") {
                    break after;
                }
            };
        }
        if !next.is(text, ",") {
            return (count > 1 && (next.is(text, ")") || next.is(text, "]"))).then_some(next.start);
        }
    }
}

struct Output<'a> {
    sql: &'a str,
    text: String,
    copied: usize,
    last_param: usize,
}

impl Output<'_> {
    /// Copies the input up to `start`, and leaves it out from there to `end`.
    fn cut(&mut self, start: usize, end: usize) {
        self.text.push_str(&self.sql[self.copied..start]);
        self.copied = end;
    }

    fn param(&mut self, start: usize, end: usize) {
        self.cut(start, end);
        if self.text.bytes().next_back().is_some_and(is_word_byte) {
            self.text.push(' ');
        }
        self.last_param += 1;
        push_param(&mut self.text, self.last_param);
        if is_word_byte(byte_at(self.sql.as_bytes(), end)) {
            self.text.push(' ');
        }
    }

    /// Leaves at most one space for a comment and the white space around it.
    fn gap(&mut self, comment: Token) {
        let rest = self.sql[comment.end..].trim_ascii_start();
        self.cut(comment.start, self.sql.len() - rest.len());
        self.text.truncate(self.text.trim_ascii_end().len());
        self.text.extend((!self.text.is_empty() && !rest.is_empty()).then_some(' '));
    }
}
