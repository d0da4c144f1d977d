//! Pads the IN lists of a client's own parameters, as the rewriter pads those of literals, so that
//! `IN ($1, $2, $3)` and `IN ($1, $2, $3, $4)` are one statement.

use std::ops::Range;

use crate::Dialect;
use crate::lex::{Lexeme, Token, Tokens};
use crate::param::PositionMap;
use crate::param::forms::padded_length;
use crate::param::template::push_param;

/// A text with its lists padded and its parameters renumbered.
#[derive(Default)]
pub(super) struct Padded {
    pub sql: String,
    /// For each of its parameters, the index of the client's that it takes its value from.
    pub sources: Vec<usize>,
    pub positions: PositionMap,
}

/// The last item of a list that is too short.
struct Shortfall {
    index: usize,
    /// The cast after its `$n`, if it has one.
    cast: Range<usize>,
    copies: usize,
}

/// `None` if there is nothing to pad.
pub(super) fn pad(sql: &str, dialect: Dialect) -> Option<Padded> {
    let text = sql.as_bytes();
    let follows_in = |at: usize| {
        text[..at]
            .trim_ascii_end()
            .last_chunk()
            .is_some_and(|word: &[u8; 2]| word.eq_ignore_ascii_case(b"in"))
    };
    let precedes_a_param = |at: usize| text[at + 1..].trim_ascii_start().starts_with(b"$");
    memchr::memchr_iter(b'(', text).find(|&at| precedes_a_param(at) && follows_in(at))?;

    let tokens = Vec::from_iter(Tokens::new(text, dialect).without_comments());
    let params = tokens.iter().filter(|token| token.kind == Lexeme::Param);
    let params: Vec<(&Token, usize)> =
        params.map(|token| Some((token, index_of(token, sql)?))).collect::<Option<_>>()?;
    // With a gap in the numbers, or a parameter that is used twice, the lists are left as they are.
    if !params.iter().map(|&(_, index)| index).eq(0..params.len()) {
        return None;
    }
    let starts_a_list = |at: &usize| tokens[at - 2].is(text, "in") && tokens[at - 1].is(text, "(");
    let lists = (2..tokens.len()).filter(starts_a_list);
    let mut shortfalls = lists.filter_map(|at| shortfall(&tokens[at..], sql)).peekable();
    shortfalls.peek()?;

    let mut padded = Padded::default();
    let mut copied = 0;
    for (token, index) in params {
        padded.sql.push_str(&sql[copied..token.start]);
        let start = padded.sql.len();
        padded.push(index);
        if let Some(Shortfall { cast, copies, .. }) = shortfalls.next_if(|next| next.index == index)
        {
            for _ in 0..copies {
                padded.sql.push_str(&sql[cast.clone()]);
                padded.sql.push_str(separator(&sql[..token.start]));
                padded.push(index);
            }
        }
        padded.positions.push(token.span(), start..padded.sql.len());
        copied = token.end;
    }
    padded.sql.push_str(&sql[copied..]);
    Some(padded)
}

impl Padded {
    fn push(&mut self, source: usize) {
        self.sources.push(source);
        push_param(&mut self.sql, self.sources.len());
    }
}

/// The separator that the client uses, so that a padded list has the same text as a full one.
fn separator(before_item: &str) -> &'static str {
    if before_item.ends_with(',') { "," } else { ", " }
}

fn index_of(param: &Token, sql: &str) -> Option<usize> {
    sql[param.start + 1..param.end].parse::<usize>().ok()?.checked_sub(1)
}

/// Reads a list whose items are all `$n` or `$n::type`, from the token after its parenthesis.
fn shortfall(mut tokens: &[Token], sql: &str) -> Option<Shortfall> {
    let text = sql.as_bytes();
    let mut items = 0;
    loop {
        let (param, rest) =
            tokens.split_first().filter(|(first, _)| first.kind == Lexeme::Param)?;
        let (cast_end, rest) = match rest {
            [first, second, name, rest @ ..] if first.is(text, ":") && second.is(text, ":") => {
                (name.end, rest)
            }
            _ => (param.end, rest),
        };
        items += 1;
        let (next, rest) = rest.split_first()?;
        if next.is(text, ")") {
            let copies = padded_length(items) - items;
            let shortfall =
                Shortfall { index: index_of(param, sql)?, cast: param.end..cast_end, copies };
            return (copies > 0).then_some(shortfall);
        }
        tokens = next.is(text, ",").then_some(rest)?;
    }
}
