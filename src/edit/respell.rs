//! Edits the structure of a utility statement through its text.
//!
//! The statement is deparsed, and the change is spelled there in each way that it might be. The
//! first text whose tree has that change and no other is the result.

use std::ops::Range;

use super::refuse;
use crate::ast::build::Builder;
use crate::ast::compare::{same, same_except};
use crate::ast::place::{Spot, Trail};
use crate::ast::raw::Raw;
use crate::deparse::statement_text;
use crate::ffi::Arena;
use crate::{Dialect, Error, ErrorKind, Limits, Spans, Tree};

/// What can stand between the items of a list.
const SEPARATORS: [&str; 5] = [", ", " ", ".", "; ", " AND "];
/// What can stand around a part that an empty field gains.
const WRAPPINGS: [(&str, &str); 4] = [("", ""), ("(", ")"), ("WITH (", ")"), ("OPTIONS (", ")")];
/// The most tokens that go with a part, on either side, as `WITH (` and `)` do with an option.
const MOST_LEFT_OVER: usize = 4;

pub(super) enum Change {
    Replace(String),
    Remove,
    InsertBefore(String),
    InsertAfter(String),
    /// Adds to a list that was empty before any change.
    Push(String),
}

pub(super) struct Respelling {
    /// The indices that lead to the place, in a tree of its statement alone.
    pub path: Vec<usize>,
    pub change: Change,
}

impl Respelling {
    /// Sorts as the changes stand in the tree.
    pub fn position(&self) -> Vec<usize> {
        let side = match self.change {
            Change::InsertBefore(_) => 0,
            Change::Replace(_) | Change::Remove => 1,
            Change::InsertAfter(_) | Change::Push(_) => usize::MAX,
        };
        // A step down sorts after a gap before the item, and before one after it.
        self.path.iter().map(|index| index + 2).chain([side]).collect()
    }
}

/// Returns the `RawStmt` of the changed statement.
pub(super) fn respell<'a>(
    builder: Builder<'a>,
    wrapper: Raw<'a>,
    Respelling { path, change }: &Respelling,
    limits: Limits,
) -> Result<Raw<'a>, Error> {
    let limits = limits.max_bytes(usize::MAX);
    let gone = || refuse("an earlier change has taken away the place of another");
    let sql = statement_text(wrapper.node().children().next().ok_or_else(gone)?, limits)?;
    let old = Tree::parse(&sql, Dialect::default(), limits)?;
    let trail = Trail::along(old.root(), path).ok_or_else(gone)?;
    let attempts = Attempts::new(&old.spans(&sql), &trail, change).unwrap_or_default();
    for (span, text) in &attempts.splices {
        let edited = format!("{} {text} {}", &sql[..span.start], &sql[span.end..]);
        let scratch = Arena::new()?;
        match Builder::new(&scratch).parse(&edited, Dialect::default(), limits) {
            Ok(new) if attempts.has_succeeded(old.root(), new) => {
                let new = builder.parse(&edited, Dialect::default(), limits)?;
                return new.and_then(|root| root.children().next()).ok_or_else(gone);
            }
            Err(error) if error.kind() != ErrorKind::Syntax => return Err(error.at(None)),
            _ => {}
        }
    }
    Err(refuse(match change {
        Change::Remove => format!("the statement cannot do without this {}", trail.describe()),
        _ => format!("the text does not fit in {}", trail.describe()),
    }))
}

/// The ways to spell a change, and how to tell the right one.
#[derive(Default)]
struct Attempts {
    /// Bytes to take out, each with the text to put there.
    splices: Vec<(Range<usize>, String)>,
    /// The field that changes, or the list whose items do.
    path: Vec<usize>,
    /// In a list, the items that go. The others must stay.
    items: Option<Range<usize>>,
    /// Whether something must stand in their place, or nothing may.
    adds: bool,
}

impl Attempts {
    fn new<'a>(spans: &Spans<'a>, trail: &Trail<'a>, change: &Change) -> Option<Attempts> {
        let spot = trail.last();
        let first_item = || Spot::all_in(spot.child()?).next();
        let splices = match change {
            // Any items that it has now were pushed later, since changes are made backwards.
            Change::Push(sql) => match first_item() {
                Some(first) => {
                    let change = Change::InsertBefore(sql.clone());
                    return Attempts::new(spans, &trail.down(first), &change);
                }
                None => fillings(spans, trail, sql)?,
            },
            Change::Replace(sql) if spot.child().is_none() => fillings(spans, trail, sql)?,
            // Each line break ends a comment that the text may end with.
            Change::Replace(sql) => vec![(spans.at(trail)?, format!("{sql}\n"))],
            Change::InsertBefore(sql) => {
                let at = spans.at(trail)?.start;
                SEPARATORS.map(|between| (at..at, format!("{sql}\n{between}"))).to_vec()
            }
            Change::InsertAfter(sql) => {
                let at = spans.at(trail)?.end;
                SEPARATORS.map(|between| (at..at, format!("{between}{sql}\n"))).to_vec()
            }
            Change::Remove => {
                let span = spans.at(trail)?;
                let reaches = (0..=MOST_LEFT_OVER)
                    .flat_map(|after| (0..=MOST_LEFT_OVER).map(move |before| (before, after)));
                reaches
                    .map(|(before, after)| (spans.widened(&span, before, after), String::new()))
                    .collect()
            }
        };
        let items = match change {
            _ if !spot.is_item() => None,
            Change::InsertBefore(_) => Some(spot.index..spot.index),
            Change::InsertAfter(_) => Some(spot.index + 1..spot.index + 1),
            _ => Some(spot.index..spot.index + 1),
        };
        let path = if spot.is_item() { trail.up()?.path_alone() } else { trail.path_alone() };
        Some(Attempts { splices, path, items, adds: !matches!(change, Change::Remove) })
    }

    fn has_succeeded(&self, old: Option<Raw<'_>>, new: Option<Raw<'_>>) -> bool {
        let (Some(was), Some(is)) = (Trail::along(old, &self.path), Trail::along(new, &self.path))
        else {
            return false;
        };
        let (was, is) = (was.last(), is.last());
        let Some(gone) = &self.items else {
            let is_filled = is.child().is_some() || is.text().is_some();
            return is_filled == self.adds && same_except(old, new, &self.path);
        };
        let was = was.child().map_or(&[][..], Raw::items);
        let is = is.child().map_or(&[][..], Raw::items);
        let (before, after) = (&was[..gone.start], &was[gone.end..]);
        let added = is.len().checked_sub(before.len() + after.len());
        let mut kept = before.iter().zip(is).chain(after.iter().rev().zip(is.iter().rev()));
        added.is_some_and(|added| (added > 0) == self.adds)
            && kept.all(|(&was, &is)| same(was, is))
            && same_except(old, new, &self.path)
    }
}

/// The text for an empty field could go anywhere in that of its node, and most often goes last.
fn fillings<'a>(
    spans: &Spans<'a>,
    trail: &Trail<'a>,
    sql: &str,
) -> Option<Vec<(Range<usize>, String)>> {
    const MOST_GAPS: usize = 64;
    let gaps = spans.gaps(spans.at(&trail.up()?)?);
    let spell =
        |at: usize| WRAPPINGS.map(|(open, close)| (at..at, format!("{open}{sql}\n{close}")));
    Some(gaps.into_iter().rev().take(MOST_GAPS).flat_map(spell).collect())
}
