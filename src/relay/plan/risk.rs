//! Finds the parameters for which a generic plan could be slow, though the values tried so far got
//! the same plan.
//!
//! It is risky where it filters many rows on a parameter. With another value in hand the planner
//! might have used another index, and under a LIMIT it counts on finding a match early. The measure
//! is the cost of running the filtering node to its end, which a LIMIT does not lower.

use super::Reading;
use super::condition::{Comparison, comparisons, reads_the_session};
use super::expression::Term;
use super::node::Node;

/// About 8,000 rows of a sequential scan, or half a millisecond.
const MOST_FILTERING_COST: f64 = 200.0;
/// The limit where a parameter has already narrowed the rows down. It is about 250 rows fetched
/// through an index.
const MOST_NARROWED_COST: f64 = 1_000.0;
/// The server hashes a list of constants from this length on, but searches a list of parameters.
pub(crate) const HASHED_LIST: usize = 9;
/// Up to this cost, a node has too few rows for that to matter.
const MOST_SEARCHING_COST: f64 = 25.0;

#[derive(Default)]
pub(super) struct Risks {
    /// The indices of the parameters to blame.
    pub params: Vec<usize>,
    /// It was made for the present value of a setting or the role, and may not suit the next.
    pub suits_one_session: bool,
}

impl Reading<'_> {
    pub(super) fn risks(&self) -> Risks {
        let mut risks = Risks::default();
        for node in self.nodes {
            self.add_risks(node, &mut risks);
        }
        risks
    }

    fn add_risks(&self, node: &Node, risks: &mut Risks) {
        // A repeated node is costed for one repetition, so what counts is the node that repeats it.
        let mut repeated_cost = 0.0;
        let mut is_under_limit = false;
        let mut child = node;
        while let Some(parent) = child.parent.map(|index| &self.nodes[index]) {
            if child.is_repeated {
                repeated_cost = parent.cost.max(repeated_cost);
            }
            is_under_limit |= parent.kind == "Limit";
            child = parent;
        }
        let seek = Vec::from_iter(node.seek.iter().flat_map(comparisons));
        let seeks_by = Vec::from_iter(node.seek.iter().flat_map(Term::params));
        let is_narrowed =
            node.is_a_join() || !seeks_by.is_empty() && !seek.iter().any(Comparison::is_range);
        let limit = if is_narrowed { MOST_NARROWED_COST } else { MOST_FILTERING_COST };
        let is_repeated_often = repeated_cost > MOST_NARROWED_COST;
        let reads_the_session = |term: &Term| reads_the_session(term, self.findings);

        if node.cost > limit || is_repeated_often {
            for filter in node.filters.iter().chain(after_a_range(&seek)) {
                risks.params.extend(filter.params());
                risks.suits_one_session |= reads_the_session(filter);
            }
        }
        // A common value may find far more rows than the cost shows.
        let may_find_many = !seeks_by.is_empty()
            && !self.index_of(node).is_some_and(|it| it.is_unique && it.keys.len() == seek.len());
        if may_find_many || node.cost.max(repeated_cost) > MOST_SEARCHING_COST {
            let lists = node.filters.iter().flat_map(comparisons).filter(|it| it.is_with_a_list);
            for params in lists.map(|list| list.value.params()) {
                if params.len() >= HASHED_LIST
                    || params.iter().any(|it| self.long_arrays.contains(it))
                {
                    risks.params.extend(params);
                }
            }
        }
        // A lookup on the inner side filters the outer side's rows, and a LIMIT counts on early
        // matches.
        if is_repeated_often && is_under_limit {
            risks.params.extend(&seeks_by);
        }
        // The plan that is kept may be made for a larger tenant than this one, and so be another.
        risks.suits_one_session |=
            seeks_by.is_empty() && repeated_cost == 0.0 && node.seek.iter().any(reads_the_session);

        // A lookup that misses its index's first key is no better than a filter.
        if let Some(first_key) = self.index_of(node).and_then(|index| index.keys.first())
            && node.cost > MOST_FILTERING_COST
            && !seek.iter().any(|it| it.column().map(|(_, name)| name) == first_key.as_deref())
        {
            risks.params.extend(seeks_by);
        }
    }
}

/// The values in an index's condition that come after a range on another key. They do not shorten
/// the scan.
fn after_a_range<'a>(seek: &[Comparison<'a>]) -> impl Iterator<Item = &'a Term> {
    let mut parts = seek.iter();
    let key = parts.find(|part| part.is_range()).map(|range| range.subject.skeleton());
    parts.filter(move |part| Some(part.subject.skeleton()) != key).map(|part| part.value)
}
