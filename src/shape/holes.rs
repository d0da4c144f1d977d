//! Chooses the holes that are not for parameters: dropped comments, and the literals of a statement
//! that is skipped.

use crate::Tree;
use crate::ast::Node;
use crate::lex::{Class, Lexeme, Token};
use crate::param::Reason;
use crate::param::hole::{Hole, HoleKind};
use crate::param::reading::{Demand, Reading};
use crate::param::site::Site;
use crate::param::walker::Analysis;

/// A hole for each comment that is not a planner hint.
pub(super) fn for_comments(sql: &str, pieces: &[Token]) -> Vec<Hole> {
    let is_dropped =
        |piece: &&Token| piece.kind == Lexeme::Comment && !piece.is_hint(sql.as_bytes());
    let comments = pieces.iter().filter(is_dropped);
    comments.map(|comment| Hole::new(comment.span(), HoleKind::Comment)).collect()
}

/// Adds a hole for every literal of a skipped statement that can change without changing the
/// reason or the summary, or causing a syntax error.
pub(super) fn add_for_skip(
    reason: Reason,
    tree: &Tree,
    analysis: &Analysis<'_>,
    pieces: &[Token],
    holes: &mut Vec<Hole>,
) {
    // These reasons come from the kind of statement and the names in it. The others come from the
    // verdicts on its literals.
    let holds_for_any_values = matches!(
        reason,
        Reason::Utility
            | Reason::MultipleStatements
            | Reason::HasParameters
            | Reason::Introspection
    );
    let grammar = Grammar::of(tree);
    let mut buffer = String::new();
    for piece in pieces {
        let Lexeme::Literal(class) = piece.kind else { continue };
        let reading = match site_at(analysis, piece.start) {
            Some(site) if site.kept.is_none() => Some(site.reading),
            Some(site) if holds_for_any_values => site.is_replaceable().then(|| Reading::of(class)),
            Some(site) => site.inline_reading(analysis.sql),
            None if holds_for_any_values => grammar.reading(class),
            None => None,
        };
        // A spelling that its own hole would not accept has to be matched as it is.
        if let Some(reading) = reading
            && reading.read(analysis.sql, piece.start, analysis.dialect, &mut buffer).is_some()
        {
            holes.push(Hole::new(piece.span(), HoleKind::Inline(reading)));
        }
    }
}

fn site_at<'a>(analysis: &'a Analysis<'_>, start: usize) -> Option<&'a Site> {
    let index = analysis.sites.binary_search_by_key(&start, |site| site.start as usize).ok()?;
    Some(&analysis.sites[index])
}

/// What the grammar does with the literals of a text that are in no expression.
#[derive(Clone, Copy)]
enum Grammar {
    /// They may be options of EXPLAIN, which decide whether the statement runs.
    Explain,
    /// They are counts of rows for FETCH or MOVE.
    Fetch,
    /// It takes any string, but checks the range of some numbers.
    Other,
}

impl Grammar {
    fn of(tree: &Tree) -> Grammar {
        if tree.statements().any(|statement| matches!(statement, Node::ExplainStmt(_))) {
            Grammar::Explain
        } else if tree.statements().all(|statement| matches!(statement, Node::FetchStmt(_))) {
            Grammar::Fetch
        } else {
            Grammar::Other
        }
    }

    fn reading(self, class: Class) -> Option<Reading> {
        match (self, class) {
            (Grammar::Fetch, Class::Number) => {
                Some(Reading { demand: Demand::Int4, ..Reading::of(class) })
            }
            (Grammar::Explain, _) | (_, Class::Number) => None,
            _ => Some(Reading::of(class)),
        }
    }
}
