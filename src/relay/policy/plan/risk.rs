//! Finds what makes a generic plan risky.
//!
//! It is risky where it filters many rows on a parameter. With the value in hand the planner might
//! have used another index, and under a LIMIT it counts on finding a match early. The measure is
//! the cost of running the filtering node to its end, which a LIMIT does not lower.

use super::node::{Node, params_in, unescaped};
use crate::param::builtins::builtin;

/// About 8,000 rows of a sequential scan, or half a millisecond.
pub(super) const MOST_FILTERING_COST: f64 = 200.0;
/// The limit where a parameter has already narrowed the rows down. It is about 250 rows fetched
/// through an index.
const MOST_NARROWED_COST: f64 = 1_000.0;

#[derive(Default)]
pub(crate) struct Risks {
    /// The indices of the parameters to blame.
    pub params: Vec<usize>,
    /// It was made for the present value of a setting or the role, and may not suit the next.
    pub suits_one_session: bool,
    /// These are no better than filters unless they start from their index's first key.
    pub long_seeks: Vec<LongSeek>,
}

/// A lookup by a parameter that may cover much of an index.
pub(crate) struct LongSeek {
    pub index: String,
    condition: String,
    params: Vec<usize>,
}

impl Risks {
    pub(super) fn of(nodes: &[Node<'_>], params: usize) -> Risks {
        let mut risks = Risks::default();
        for node in nodes {
            risks.add(node, nodes, params);
        }
        risks
    }

    fn add(&mut self, node: &Node<'_>, nodes: &[Node<'_>], params: usize) {
        // A repeated node is costed for one repetition, so what counts is the node that repeats it.
        let mut repeated_cost = 0.0;
        let mut is_under_limit = false;
        let mut child = node;
        while let Some(parent) = child.parent.map(|index| &nodes[index]) {
            if child.is_repeated {
                repeated_cost = parent.cost.max(repeated_cost);
            }
            is_under_limit |= parent.kind == "Limit";
            child = parent;
        }
        let seeks_by = Vec::from_iter(params_in(node.seek, params));
        let is_join = node.kind.ends_with("Join") || node.kind == "Nested Loop";
        let is_narrowed = is_join || !seeks_by.is_empty() && !node.seek.contains(['<', '>']);
        let limit = if is_narrowed { MOST_NARROWED_COST } else { MOST_FILTERING_COST };
        let is_repeated_often = repeated_cost > MOST_NARROWED_COST;

        if node.cost > limit || is_repeated_often {
            for filter in node.filters.iter().copied().chain(after_a_range(node.seek)) {
                self.params.extend(params_in(filter, params));
                self.suits_one_session |= reads_the_session(filter);
            }
        }
        // A lookup on the inner side filters the outer side's rows, and a LIMIT counts on early
        // matches.
        if is_repeated_often && is_under_limit {
            self.params.extend(&seeks_by);
        }
        // The plan that is kept may be made for a larger tenant than this one, and so be another.
        self.suits_one_session |=
            seeks_by.is_empty() && repeated_cost == 0.0 && reads_the_session(node.seek);

        if node.cost > MOST_FILTERING_COST && !seeks_by.is_empty() && !node.index.is_empty() {
            let index = unescaped(node.index).unwrap_or_default();
            let condition = unescaped(node.seek).unwrap_or_default();
            self.long_seeks.push(LongSeek { index, condition, params: seeks_by });
        }
    }

    /// Settles the long seeks, given rows with the name of an index and its first key.
    pub fn learn_first_keys(&mut self, rows: &[Vec<String>]) {
        for seek in std::mem::take(&mut self.long_seeks) {
            let rows = rows.iter().filter(|row| row.first() == Some(&seek.index));
            let mut keys = rows.filter_map(|row| row.get(1)).peekable();
            if keys.peek().is_none() || !keys.all(|key| mentions(&seek.condition, key)) {
                self.params.extend(seek.params);
            }
        }
    }
}

fn is_in_a_name(character: char) -> bool {
    character.is_alphanumeric() || character == '_'
}

fn mentions(condition: &str, key: &str) -> bool {
    condition.match_indices(key).any(|(at, _)| {
        !condition[..at].ends_with(is_in_a_name)
            && !condition[at + key.len()..].starts_with(is_in_a_name)
    })
}

/// The parts of an index's condition that come after a range on another key. They do not shorten
/// the scan.
fn after_a_range(seek: &str) -> impl Iterator<Item = &str> {
    let range_key = |part: &'_ str| {
        let end = [" < ", " <= ", " > ", " >= "].iter().find_map(|sign| part.find(sign))?;
        Some(part[..end].trim_start_matches('(').to_owned())
    };
    let mut parts = seek.split(" AND ");
    let key = parts.find_map(range_key);
    parts.filter(move |part| range_key(part) != key)
}

/// Whether a condition has a value that the planner looks up for its estimates, and that changes
/// from one client's request to the next.
fn reads_the_session(condition: &str) -> bool {
    let is_such_a_call = |(at, _): (usize, &str)| {
        let name = &condition[condition[..at].trim_end_matches(is_in_a_name).len()..at];
        let is_added = name.contains(char::is_lowercase) && builtin(name).is_none();
        (is_added || name == "current_setting") && condition[at + 1..].starts_with([')', '\''])
    };
    ["CURRENT_USER", "CURRENT_ROLE", "SESSION_USER"].iter().any(|role| condition.contains(role))
        || condition.match_indices('(').any(is_such_a_call)
}
