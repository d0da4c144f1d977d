//! Shortens a statement for a log, keeping its outline.

use std::borrow::Cow;
use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::ops::Range;

use crate::Dialect;
use crate::lex::{Lexeme, Tokens};

const ELLIPSIS: &str = "...";

/// The words after which a part that can go starts.
const OPENERS: [&str; 5] = ["select", "where", "values", "set", "returning"];
/// The other words that end such a part.
#[rustfmt::skip]
const CLOSERS: [&str; 16] = [
    "from", "into", "group", "having", "window", "order", "limit", "offset", "fetch", "for",
    "union", "intersect", "except", "on", "do", ";",
];

/// The text in at most `max_bytes`, for a log. It is for reading, and may not run.
///
/// Text that is too long loses its comments and extra space. Then select lists, conditions, rows,
/// long literals and the insides of brackets give way to `...`: the smallest one that is enough, or
/// else the largest and then more. If that fails too, the end is cut off. It does not parse, so it
/// takes any text, such as that of [`normalize`](crate::normalize). Text that fits is unchanged.
///
/// ```
/// let sql = "SELECT id, name, email, created_at FROM users WHERE id = 7";
/// assert_eq!(pg_parameterize::truncate(sql, 40), "SELECT ... FROM users WHERE id = 7");
/// ```
pub fn truncate(sql: &str, max_bytes: usize) -> Cow<'_, str> {
    if sql.len() <= max_bytes {
        return Cow::Borrowed(sql);
    }
    let (line, parts) = outline(sql);
    let (mut short, mut copied) = (String::new(), 0);
    for (start, end) in choose(parts, line.len().saturating_sub(max_bytes)) {
        short.extend([&line[copied..start], ELLIPSIS]);
        copied = end;
    }
    short.push_str(&line[copied..]);
    if short.len() > max_bytes {
        let room = max_bytes.saturating_sub(ELLIPSIS.len());
        short.truncate((0..=room).rfind(|&at| short.is_char_boundary(at)).unwrap_or(0));
        short.push_str(&ELLIPSIS[..max_bytes - room]);
    }
    Cow::Owned(short)
}

/// The tokens with single spaces between, and the parts of that text which can go. Any two parts
/// are nested or apart.
fn outline(sql: &str) -> (String, Vec<Range<usize>>) {
    /// A pair of brackets, or the whole text.
    #[derive(Default)]
    struct Level {
        start: usize,
        clause: Option<usize>,
    }
    let (mut line, mut parts) = (String::with_capacity(sql.len()), Vec::new());
    let (mut outer, mut level) = (Vec::new(), Level::default());
    let (mut last_end, mut last_word) = (0, "");
    for token in Tokens::new(sql.as_bytes(), Dialect::default()).without_comments() {
        let (spelling, end) = (&sql[token.span()], line.len());
        let is_any = |words: &[&str]| {
            let is_name = last_word == "." || last_word.eq_ignore_ascii_case("distinct");
            !is_name && token.is_any(sql.as_bytes(), words)
        };
        let (opens_clause, closes) = (is_any(&OPENERS), matches!(spelling, ")" | "]"));
        if opens_clause || closes || is_any(&CLOSERS) {
            parts.extend(level.clause.take().map(|start| start..end));
        }
        if closes && let Some(enclosing) = outer.pop() {
            parts.push(std::mem::replace(&mut level, enclosing).start..end);
        }
        line.push_str(if token.start > last_end && end > 0 { " " } else { "" });
        let start = line.len();
        line.push_str(spelling);
        if opens_clause {
            level.clause = Some(line.len());
        } else if matches!(spelling, "(" | "[") {
            outer.push(std::mem::replace(&mut level, Level { start: line.len(), clause: None }));
        } else if matches!(token.kind, Lexeme::Literal(_)) {
            parts.push(start..line.len());
        }
        (last_end, last_word) = (token.end, spelling);
    }
    parts.extend(outer.iter().chain([&level]).filter_map(|it| Some(it.clause?..line.len())));
    for part in &mut parts {
        part.start += usize::from(line[part.clone()].starts_with(' '));
    }
    parts.retain(|part| part.len() > ELLIPSIS.len());
    (line, parts)
}

/// The starts and ends of the parts to leave out, in order to save `excess` bytes.
fn choose(mut parts: Vec<Range<usize>>, mut excess: usize) -> BTreeMap<usize, usize> {
    let saving = |part: &Range<usize>| part.len() - ELLIPSIS.len();
    parts.sort_by_key(|part| Reverse(part.len()));
    let mut chosen = BTreeMap::new();
    // The smallest part so far that is enough by itself.
    let mut enough = None;
    for part in parts {
        if excess == 0 || enough.is_some() && saving(&part) < excess {
            break;
        } else if chosen.range(..=part.start).next_back().is_some_and(|(_, &end)| end > part.start)
        {
            continue;
        } else if saving(&part) >= excess {
            enough = Some((part.start, part.end));
        } else {
            excess -= saving(&part);
            chosen.insert(part.start, part.end);
        }
    }
    chosen.extend(enough);
    chosen
}
