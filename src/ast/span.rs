//! Finds the text of a node.
//!
//! PostgreSQL records at most where a node starts, and often not that. So a span starts as the
//! tokens that the locations below a node point at, and grows until its text parses to that node.

use std::fmt;
use std::ops::Range;

use super::build::Builder;
use super::compare::same;
use super::frames::{self, Frame};
use super::place::{Locator, Place, Spot, Trail};
use super::raw::{Raw, Value};
use super::schema::FieldKind;
use super::tree::Tree;
use super::{Node, Walk};
use crate::ffi::{Arena, sys};
use crate::lex::{Class, Lexeme, Token, Tokens, is_operator_byte};
use crate::{Dialect, ErrorKind, Limits};

/// How far a span can reach before and after the tokens known to be in it. A pair of brackets and
/// all within it are one step.
const MOST_STEPS_BEFORE: usize = 16;
const MOST_STEPS_AFTER: usize = 48;
/// Words that change nothing, as in `ON DELETE NO ACTION`, come in runs of at most this many.
const LONGEST_NOISE: usize = 4;
/// How many items the grammar can supply at an end of a list, as it does `pg_catalog` in a name.
const MOST_SUPPLIED: usize = 2;
/// How many tokens that spell a name are tried as its source.
const MOST_PROBES: usize = 64;

/// Finds the parts of a tree in the text that it was parsed from. See [`Tree::spans`].
pub struct Spans<'a> {
    sql: &'a str,
    dialect: Dialect,
    limits: Limits,
    locator: Locator<'a>,
    /// Without comments.
    tokens: Vec<Token>,
    /// For each bracket, the index of its partner. Any other token is its own.
    partners: Vec<usize>,
}

impl Tree {
    /// Prepares to find the tree's parts in `sql`, the text that it was parsed from.
    ///
    /// ```
    /// use pg_parameterize::ast::Node;
    ///
    /// let sql = "select (a + 1) * 2 as b from t order by b desc nulls last";
    /// let tree = pg_parameterize::parse(sql)?;
    /// let spans = tree.spans(sql);
    /// let wanted = tree.walk().filter(|node| matches!(node, Node::AExpr(_) | Node::SortBy(_)));
    /// let texts = wanted.filter_map(|node| spans.of(node)).map(|span| &sql[span]);
    /// assert_eq!(Vec::from_iter(texts), ["(a + 1) * 2", "a + 1", "b desc nulls last"]);
    /// # Ok::<(), pg_parameterize::Error>(())
    /// ```
    pub fn spans<'a>(&'a self, sql: &'a str) -> Spans<'a> {
        Spans::new(self.root(), sql, self.dialect, self.limits)
    }
}

impl<'a> Spans<'a> {
    pub(crate) fn new(
        root: Option<Raw<'a>>,
        sql: &'a str,
        dialect: Dialect,
        limits: Limits,
    ) -> Spans<'a> {
        let tokens = Vec::from_iter(Tokens::new(sql.as_bytes(), dialect).without_comments());
        let (mut partners, mut open) = (Vec::from_iter(0..tokens.len()), Vec::new());
        for (index, token) in tokens.iter().enumerate() {
            match &sql[token.span()] {
                "(" | "[" => open.push(index),
                ")" | "]" => open.pop().into_iter().for_each(|opener| partners.swap(opener, index)),
                _ => {}
            }
        }
        let limits = limits.max_bytes(usize::MAX);
        Spans { sql, dialect, limits, locator: Locator::new(root), tokens, partners }
    }

    /// The bytes of a node, list or name, without the parentheses and comments around it.
    ///
    /// It is `None` for a part that has no unbroken text of its own: one that the grammar supplied,
    /// such as the `*` of `TABLE t`, one that an edit changed, or one such as the type of
    /// `interval '1' day`. Each call parses the part's text a few times, or for a name its statement.
    pub fn of(&self, place: impl Into<Place<'a>>) -> Option<Range<usize>> {
        self.at(&self.locator.find(place.into()).ok()?)
    }

    pub(crate) fn at(&self, trail: &Trail<'a>) -> Option<Range<usize>> {
        self.find(trail).map(|tokens| self.bytes(tokens))
    }

    /// The bytes of a span with up to `before` and `after` more tokens.
    pub(crate) fn widened(&self, span: &Range<usize>, before: usize, after: usize) -> Range<usize> {
        let first = self.token_from(span.start).saturating_sub(before);
        self.bytes(first..(self.token_from(span.end) + after).min(self.tokens.len()))
    }

    /// The offsets in a span at which text could be added: before it, after each token that is in
    /// no brackets, and inside empty ones.
    pub(crate) fn gaps(&self, span: Range<usize>) -> Vec<usize> {
        let mut gaps = vec![span.start];
        for at in self.steps(self.token_from(span.start)..self.token_from(span.end)) {
            gaps.extend((self.partners[at] == at + 1).then_some(self.tokens[at].end));
            gaps.push(self.tokens[self.partners[at].max(at)].end);
        }
        gaps
    }

    fn bytes(&self, tokens: Range<usize>) -> Range<usize> {
        self.tokens[tokens.start].start..self.tokens[tokens.end - 1].end
    }

    /// The index of the first token that starts at or after `offset`.
    fn token_from(&self, offset: usize) -> usize {
        self.tokens.partition_point(|token| token.start < offset)
    }

    fn spelling(&self, index: usize) -> &'a str {
        &self.sql[self.tokens[index].span()]
    }

    /// The tokens in the range that are inside none of its brackets.
    fn steps(&self, tokens: Range<usize>) -> impl Iterator<Item = usize> {
        let next = |&at: &usize| Some(self.partners.get(at)?.max(&at) + 1);
        std::iter::successors(Some(tokens.start), next).take_while(move |&at| at < tokens.end)
    }

    /// From here on, a range is one of tokens, and is never empty.
    fn statement(&self, trail: &Trail<'a>) -> Option<Range<usize>> {
        let Node::RawStmt(wrapper) = trail.spots()[0].child()?.node() else { return None };
        let start = wrapper.stmt_location().unwrap_or(0);
        let length = wrapper.stmt_len().filter(|&length| length > 0);
        let end = length.map_or(self.tokens.len(), |length| self.token_from(start + length));
        Some(self.token_from(start)..end).filter(|tokens| !tokens.is_empty())
    }

    fn find(&self, trail: &Trail<'a>) -> Option<Range<usize>> {
        let (spot, bounds) = (trail.last(), self.statement(trail)?);
        let Value::Child(node) = spot.value() else { return self.value(trail) };
        let node = node?;
        match node.node() {
            _ if trail.is_statement() => {
                let statement = trail.spots()[0].child()?.children().next()?;
                let reading = self.read(statement, &[frames::STATEMENT], bounds.clone());
                (reading == Reading::Same).then_some(bounds)
            }
            Node::String(_) | Node::Integer(_) | Node::Float(_) | Node::Boolean(_) => {
                self.value(trail)
            }
            Node::List(_) => self.list(trail, node),
            _ => match self.located(node, &bounds).or_else(|| self.named(trail)) {
                Some(known) => self.grow(node, known.clone(), &bounds).or_else(|| {
                    // The grammar makes constants of some words, as in `LIMIT ALL`.
                    let is_word =
                        matches!(self.tokens[known.start].kind, Lexeme::Word | Lexeme::QuotedName);
                    (node.tag() == sys::T_A_Const && is_word).then_some(known)
                }),
                None => self.keywords_only(trail, node),
            },
        }
    }

    /// From the first to the last token that a location in or below the node points at.
    fn located(&self, node: Raw<'a>, bounds: &Range<usize>) -> Option<Range<usize>> {
        let nodes = Walk::new(Some(node)).filter_map(Node::raw);
        let offsets = nodes.flat_map(Raw::fields).filter_map(|pair| match pair {
            // The grammar leaves some locations zero.
            (field, Value::Number(at @ 1..)) if matches!(field.kind, FieldKind::Location) => {
                usize::try_from(at).ok()
            }
            _ => None,
        });
        let tokens = offsets.map(|offset| self.token_from(offset)).filter(|at| bounds.contains(at));
        tokens.map(|at| at..at + 1).reduce(hull)
    }

    /// The token of one of the first names in a node that has no locations.
    fn named(&self, trail: &Trail<'a>) -> Option<Range<usize>> {
        const MOST_NAMES: usize = 8;
        let (mut pending, mut names) = (vec![trail.clone()], Vec::new());
        while let Some(trail) = pending.pop().filter(|_| names.len() < MOST_NAMES) {
            if trail.last().text().is_some() {
                names.push(trail);
            } else if let Some(holder) = trail.last().child() {
                let first_new = pending.len();
                let spots =
                    Spot::all_in(holder).filter(|it| it.child().is_some() || it.text().is_some());
                pending.extend(spots.take(MOST_NAMES).map(|spot| trail.down(spot)));
                pending[first_new..].reverse();
            }
        }
        names.iter().find_map(|name| self.value(name))
    }

    /// A list reaches from its first item to its last. A row of VALUES also has its parentheses.
    fn list(&self, trail: &Trail<'a>, list: Raw<'a>) -> Option<Range<usize>> {
        let find =
            |index| crate::stack::recurse(|| self.find(&trail.down(Spot { holder: list, index })));
        let mut indices = 0..list.items().len();
        let first = indices.by_ref().take(MOST_SUPPLIED + 1).find_map(find)?;
        let last = indices.rev().take(MOST_SUPPLIED + 1).find_map(find).unwrap_or(first.clone());
        let (items, bounds) = (self.balanced(hull(first, last)), self.statement(trail)?);
        match trail.slots().last()? {
            (spot, slot) if spot.is_item() && slot.field.name == "valuesLists" => {
                self.grow(list, items, &bounds)
            }
            _ => Some(items),
        }
    }

    /// Takes in the partner of each bracket.
    fn balanced(&self, tokens: Range<usize>) -> Range<usize> {
        let partners = self.partners[tokens.clone()].iter().map(|&at| at..at + 1);
        partners.fold(tokens, hull)
    }

    /// The span around `known` that parses to the node and starts latest.
    fn grow(
        &self,
        node: Raw<'a>,
        known: Range<usize>,
        bounds: &Range<usize>,
    ) -> Option<Range<usize>> {
        let frames = frames::for_node(node);
        let mut tokens = self.balanced(known);
        for _ in 0..=MOST_STEPS_BEFORE {
            if let Some(found) = self.extend(node, &frames, tokens.clone(), bounds.end) {
                return Some(found);
            }
            let previous = tokens.start.checked_sub(1).filter(|at| bounds.contains(at))?;
            let partner = self.partners[previous];
            tokens = hull(tokens, previous.min(partner)..previous.max(partner) + 1);
        }
        None
    }

    /// The longest span with this start that parses to the node.
    fn extend(
        &self,
        node: Raw<'a>,
        frames: &[Frame],
        mut tokens: Range<usize>,
        limit: usize,
    ) -> Option<Range<usize>> {
        let (mut found, mut steps_left) = (None, MOST_STEPS_AFTER);
        loop {
            match self.read(node, frames, tokens.clone()) {
                Reading::Same => (found, steps_left) = (Some(tokens.clone()), LONGEST_NOISE),
                Reading::Different if steps_left > 1 => steps_left -= 1,
                _ => return found,
            }
            let next = tokens.end;
            if next >= limit || self.partners[next] < next || self.spelling(next) == ";" {
                return found;
            }
            tokens.end = self.partners[next] + 1;
        }
    }

    fn read(&self, node: Raw<'a>, frames: &[Frame], tokens: Range<usize>) -> Reading {
        let bytes = self.bytes(tokens.clone());
        let before_last = &self.sql[bytes.start..self.tokens[tokens.end - 1].start];
        let readings = frames.iter().map(|frame| {
            let Ok(arena) = Arena::new() else { return Reading::Hopeless };
            let text = &self.sql[bytes.clone()];
            match frame.parse(Builder::new(&arena), text, self.dialect, self.limits) {
                Ok(parts) if parts.len() == 1 && same(Some(parts[0]), Some(node)) => Reading::Same,
                Err(error)
                    if error.kind() == ErrorKind::Syntax
                        && error.message().starts_with("syntax error")
                        && error.position() <= Some(before_last.chars().count()) =>
                {
                    Reading::Hopeless
                }
                _ => Reading::Different,
            }
        });
        readings.max().unwrap_or(Reading::Hopeless)
    }

    /// Looks through the text of the owner for a node with no location or name, as `FOR UPDATE` is.
    fn keywords_only(&self, trail: &Trail<'a>, node: Raw<'a>) -> Option<Range<usize>> {
        let spot = trail.last();
        let owner = (0..=trail.lists()).try_fold(trail.clone(), |trail, _| trail.up())?;
        let frames = Some(frames::for_node(node)).filter(|frames| !frames.is_empty())?;
        let within = crate::stack::recurse(|| self.find(&owner))?;
        // The items and fields before it may hold its like.
        let earlier = Spot::all_in(spot.holder).take(spot.index);
        let mut to_skip = earlier.filter(|other| same(other.child(), Some(node))).count();
        let outer = Vec::from_iter(self.steps(within.clone()));
        let opened = outer.iter().filter(|&&at| self.partners[at] > at).map(|at| at + 1);
        let mut passed = 0..0;
        for start in outer.iter().copied().chain(opened) {
            if passed.contains(&start) || self.partners[start] < start {
                continue;
            }
            match self.extend(node, &frames, start..self.partners[start] + 1, within.end) {
                Some(found) if to_skip == 0 => return Some(found),
                Some(found) => (passed, to_skip) = (found, to_skip - 1),
                None => {}
            }
        }
        None
    }

    /// The token of a name or plain value: the one which changes it if it is spelled otherwise.
    fn value(&self, trail: &Trail<'a>) -> Option<Range<usize>> {
        const WORD: &str = "zq7";
        const NUMBER: i32 = 7_654_321;
        let (spot, bounds) = (trail.last(), self.statement(trail)?);
        let mut holders = trail.spots().iter().rev();
        let near = holders.find_map(|spot| self.located(spot.holder, &bounds));
        if let Some(operator) = spot.text().filter(|text| text.bytes().all(is_operator_byte))
            && let Some(found) = self.operator(trail, operator)
        {
            return Some(found);
        }
        let is_negative = match spot.child().map(Raw::node) {
            Some(Node::Integer(number)) => Some(number < 0),
            Some(Node::Float(text)) => Some(text.starts_with('-')),
            _ => None,
        };
        let stand_in = |at: usize| match (self.tokens[at].kind, spot.text()) {
            (Lexeme::Literal(Class::Number), _) if is_negative.is_some() => {
                Some(NUMBER.to_string())
            }
            (Lexeme::Word, Some(text)) => {
                self.spelling(at).eq_ignore_ascii_case(text).then(|| WORD.to_owned())
            }
            (Lexeme::QuotedName, Some(text)) if may_spell(self.spelling(at), text) => {
                Some(WORD.to_owned())
            }
            (Lexeme::Literal(Class::String), Some(text)) if may_spell(self.spelling(at), text) => {
                Some(format!("'{WORD}'"))
            }
            _ => None,
        };
        let mut probes = Vec::from_iter(bounds.clone().filter_map(|at| Some((at, stand_in(at)?))));
        probes.sort_by_key(|(at, _)| near.as_ref().map(|near| at.abs_diff(near.end)));
        let (whole, path) = (self.bytes(bounds), trail.path_alone());
        let is_source = |at: usize, stand_in: &str| {
            let token = self.tokens[at];
            let (before, after) =
                (&self.sql[whole.start..token.start], &self.sql[token.end..whole.end]);
            let arena = Arena::new().ok()?;
            let probe = format!("{before} {stand_in} {after}");
            let root = Builder::new(&arena).parse(&probe, self.dialect, self.limits).ok()?;
            let changed = Trail::along(root, &path)?.last();
            Some(match changed.child().map(Raw::node) {
                Some(Node::Integer(number)) => number.unsigned_abs() == NUMBER.unsigned_abs(),
                _ => changed.text() == Some(WORD),
            })
        };
        let mut probes = probes.into_iter().take(MOST_PROBES);
        let (at, _) = probes.find(|(at, stand_in)| is_source(*at, stand_in) == Some(true))?;
        Some(at.saturating_sub(usize::from(is_negative == Some(true)))..at + 1)
    }

    /// An expression's location is that of its operator, each character of which is a token here.
    fn operator(&self, trail: &Trail<'a>, operator: &str) -> Option<Range<usize>> {
        let Node::AExpr(operation) = trail.slots().last()?.1.parent.node() else { return None };
        let start = operation.location()?;
        let spelling = self.sql.get(start..start + operator.len())?;
        let tokens = self.token_from(start)..self.token_from(start + operator.len());
        let is_spelled = spelling == operator || (spelling, operator) == ("!=", "<>");
        (is_spelled && !tokens.is_empty()).then_some(tokens)
    }
}

/// What some text is, compared with a node.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reading {
    /// No text that starts with it parses.
    Hopeless,
    Different,
    Same,
}

fn hull(a: Range<usize>, b: Range<usize>) -> Range<usize> {
    a.start.min(b.start)..a.end.max(b.end)
}

/// Whether a quoted token holds this text, or has escapes that may stand for it.
fn may_spell(token: &str, text: &str) -> bool {
    token.contains(text) || token.contains('\\') || token.matches(['\'', '"']).count() > 2
}

impl fmt::Debug for Spans<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Spans").finish_non_exhaustive()
    }
}
