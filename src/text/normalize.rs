//! Text with its values taken out, for logs and statistics.
//!
//! Every literal token is replaced, so no statement kind can be overlooked. The tree, if there is
//! one, only adds what `roles` finds.

use super::lists::{list_end, opens_list};
use super::roles::{Role, roles};
use super::signs::{Recent, is_sign};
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
    let roles = tree.map(|tree| roles(tree, sql));
    let mut normalizer = Normalizer {
        text: sql.as_bytes(),
        dialect,
        options,
        has_tree: roles.is_some(),
        roles: roles.as_deref().unwrap_or_default(),
        at: 0,
        recent: Recent::default(),
        is_after_sign: false,
        precision_at: None,
        out: Output::new(sql, highest_param(sql, dialect)),
    };
    // With a tree, and no lists to look for, most tokens need not be read at all.
    let mut pieces = Vec::with_capacity(16);
    if tree.is_some() && !options.squash_lists && lex::pieces(sql.as_bytes(), dialect, &mut pieces)
    {
        normalizer.leap(&pieces);
    } else {
        normalizer.read_every_token();
    }
    normalizer.out.finish()
}

struct Normalizer<'a> {
    text: &'a [u8],
    dialect: Dialect,
    options: NormalizeOptions,
    has_tree: bool,
    /// The roles of the tokens that have not been passed, by offset.
    roles: &'a [(usize, Role)],
    /// The end of what has been read.
    at: usize,
    /// Only reading every token keeps this up to date, and leaping has no use for it.
    recent: Recent,
    /// A minus sign has been dropped, and its constant is still to come.
    is_after_sign: bool,
    /// The offset of the number in the last `type(precision)`.
    precision_at: Option<usize>,
    out: Output<'a>,
}

impl<'a> Normalizer<'a> {
    fn read_every_token(&mut self) {
        while let Some(token) = self.tokens_from(self.at).next() {
            self.take(token);
            if token.kind != Lexeme::Comment {
                self.recent = Recent { last: Some(token), before_last: self.recent.last };
            }
        }
    }

    /// Reads only the literals and comments in `pieces`, the tokens that have a role, and the
    /// tokens between a sign and its constant.
    fn leap(&mut self, mut pieces: &[Token]) {
        loop {
            while let [passed, rest @ ..] = pieces
                && passed.start < self.at
            {
                pieces = rest;
            }
            let next = match (pieces.first(), self.next_role_from(self.at)) {
                _ if self.is_after_sign => self.tokens_from(self.at).next(),
                (Some(&piece), Some((offset, _))) if piece.start <= offset => Some(piece),
                (_, Some((offset, _))) => self.tokens_from(offset).next(),
                (piece, None) => piece.copied(),
            };
            let Some(token) = next else { return };
            self.take(token);
        }
    }

    fn tokens_from(&self, offset: usize) -> Tokens<'a> {
        Tokens::starting_at(self.text, offset, self.dialect)
    }

    /// The first role at or after `offset`. Those before it are forgotten.
    fn next_role_from(&mut self, offset: usize) -> Option<(usize, Role)> {
        while let [(passed, _), rest @ ..] = self.roles
            && *passed < offset
        {
            self.roles = rest;
        }
        self.roles.first().copied()
    }

    #[inline(always)]
    fn take(&mut self, token: Token) {
        self.at = token.end;
        let role = match self.next_role_from(token.start) {
            Some((offset, role)) if offset == token.start => Some(role),
            _ => None,
        };
        match token.kind {
            _ if token.is_broken => self.replace(token),
            Lexeme::Comment if self.options.strip_comments => self.out.gap(token),
            Lexeme::Literal(Class::Number)
                if role == Some(Role::Structure) || self.precision_at == Some(token.start) => {}
            Lexeme::Literal(_) => self.replace(token),
            Lexeme::Word | Lexeme::QuotedName
                if role == Some(Role::Value) || self.is_after_sign =>
            {
                self.replace(token);
            }
            Lexeme::Word if role == Some(Role::TakesPrecision) => {
                self.precision_at = self.precision_ahead();
            }
            Lexeme::Symbol if self.text[token.start] == b'-' => self.take_minus(token, role),
            Lexeme::Symbol if self.options.squash_lists => self.squash_list(token),
            _ => {}
        }
    }

    fn replace(&mut self, value: Token) {
        self.out.param(value.start, value.end);
        self.is_after_sign = false;
    }

    /// The offset of the number, if `(` and a small one come next.
    fn precision_ahead(&self) -> Option<usize> {
        let mut ahead = self.tokens_from(self.at);
        if !ahead.next()?.is(self.text, "(") {
            return None;
        }
        let number = ahead.next()?;
        self.out.sql[number.span()].parse::<u8>().is_ok().then_some(number.start)
    }

    /// A sign is a part of its value, so it goes too.
    fn take_minus(&mut self, minus: Token, role: Option<Role>) {
        self.is_after_sign |= if self.has_tree {
            role == Some(Role::Value)
        } else {
            is_sign(self.text, self.recent, minus)
        };
        if self.is_after_sign {
            let rest = self.text[minus.end..].trim_ascii_start();
            self.out.cut(minus.start, self.text.len() - rest.len());
        }
    }

    fn squash_list(&mut self, bracket: Token) {
        if let Some(before) = self.recent.last
            && opens_list(self.text, before, bracket)
            && let Some(close) = list_end(self.text, self.tokens_from(self.at))
        {
            self.out.param(bracket.end, close);
            self.out.text.push_str(" /*, ... */");
            self.at = close;
        }
    }
}

/// The highest `n` of any `$n` in the text, or 0.
fn highest_param(sql: &str, dialect: Dialect) -> usize {
    if !sql.contains('$') {
        return 0;
    }
    let params = Tokens::new(sql.as_bytes(), dialect).filter(|token| token.kind == Lexeme::Param);
    let numbers = params.filter_map(|param| sql[param.start + 1..param.end].parse::<u32>().ok());
    numbers.max().unwrap_or(0) as usize
}

/// A copy of the input from which parts are left out.
struct Output<'a> {
    sql: &'a str,
    text: String,
    /// The input before this offset has been copied or left out.
    copied: usize,
    last_param: usize,
}

impl<'a> Output<'a> {
    fn new(sql: &'a str, last_param: usize) -> Output<'a> {
        Output { sql, text: String::with_capacity(sql.len() + 8), copied: 0, last_param }
    }

    fn finish(mut self) -> String {
        self.text.push_str(&self.sql[self.copied..]);
        self.text
    }

    /// Copies the input up to `start`, and leaves it out from there to `end`.
    fn cut(&mut self, start: usize, end: usize) {
        self.text.push_str(&self.sql[self.copied..start]);
        self.copied = end;
    }

    /// Puts the next `$n` in place of the input from `start` to `end`, apart from any word.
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
        if !self.text.is_empty() && !rest.is_empty() {
            self.text.push(' ');
        }
    }
}
