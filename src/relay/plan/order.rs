//! Says whether a client could tell one plan from another by the rows, errors or effects that it gets.

use super::Reading;
use super::condition::{equalities, follows_the_order, has_hazard};
use super::expression::Term;
use super::node::Node;
use crate::relay::catalog::{Findings, Index};

/// What another plan could change, from the least to the most.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Exposure {
    /// Nothing but the time that it takes.
    Time,
    /// The order of rows, and so which of them a LIMIT keeps or what an aggregate makes of them.
    Order,
    /// Which rows meet something that can fail or has an effect.
    Errors,
}

/// How the rows of a node come, from the most certain to the least.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Rows {
    AtMostOne,
    InOneOrder,
    InAnyOrder,
}

/// An index's own condition is tested on no row, so it does not count.
pub(super) fn has_filter_hazards(nodes: &[Node], findings: &Findings) -> bool {
    nodes.iter().flat_map(|node| &node.filters).any(|term| has_hazard(term, findings))
}

impl Reading<'_> {
    pub(super) fn exposure(&self) -> Exposure {
        // The order of a write shows in its triggers, its conflicts and where its rows are stored.
        let is_unsorted = self.footprint.is_unsorted || self.has("ModifyTable");
        let is_an_outlet = |node: &Node| {
            node.parent.is_none() || matches!(node.kind.as_str(), "Limit" | "ModifyTable")
        };
        let outlets = (0..self.nodes.len()).filter(|&index| is_an_outlet(&self.nodes[index]));
        let rows = outlets.map(|index| self.rows_of(index)).max().unwrap_or(Rows::AtMostOne);
        // A sort computes the result for all its rows, and an index only for those that are kept.
        let may_skip_a_hazard = rows != Rows::AtMostOne
            && self.has("Limit")
            && self.outputs().any(|output| has_hazard(output, self.findings));
        if may_skip_a_hazard || has_filter_hazards(self.nodes, self.findings) {
            Exposure::Errors
        } else if rows == Rows::InAnyOrder
            || rows == Rows::InOneOrder && is_unsorted
            || self.has("WindowAgg")
            || self.outputs().any(|output| follows_the_order(output, self.findings))
        {
            Exposure::Order
        } else {
            Exposure::Time
        }
    }

    /// Follows the outer side down to the scan whose rows all the others are matched with.
    fn rows_of(&self, mut index: usize) -> Rows {
        let mut sort_keys = None;
        loop {
            let node = &self.nodes[index];
            let is_its_input = |child: &Node| child.parent == Some(index) && child.is_outer;
            let input = self.nodes.iter().position(is_its_input);
            match (node.kind.as_str(), input) {
                ("Aggregate", _) if node.manner == "Plain" => return Rows::AtMostOne,
                ("Result", None) => return Rows::AtMostOne,
                ("Sort" | "Incremental Sort", Some(input)) => {
                    sort_keys.get_or_insert(&node.sort_keys[..]);
                    index = input;
                }
                ("Limit" | "LockRows" | "ModifyTable" | "Result", Some(input)) => index = input,
                (_, Some(input)) if node.matches_once => index = input,
                _ => return self.rows_of_scan(node, sort_keys),
            }
        }
    }

    fn rows_of_scan(&self, node: &Node, sort_keys: Option<&[Term]>) -> Rows {
        let Some(table) = self.table_of(node) else { return Rows::InAnyOrder };
        let tests = Vec::from_iter(node.seek.iter().chain(&node.filters).flat_map(equalities));
        let is_given = |name: &str| tests.iter().any(|it| it.column() == Some((&node.alias, name)));
        let sorted: Vec<&str> = match sort_keys {
            Some(keys) => {
                let columns = keys.iter().filter_map(Term::sorted_column);
                columns.filter(|&(alias, _)| alias == node.alias).map(|(_, name)| name).collect()
            }
            // Its index gives the order, though the text may ask for only the first few of its keys.
            None => {
                let keys = self.index_of(node).into_iter().flat_map(|index| &index.keys);
                let open = keys.map_while(Option::as_deref).filter(|&name| !is_given(name));
                open.take(self.footprint.fewest_sort_keys.unwrap_or(1)).collect()
            }
        };
        // A unique key allows any number of NULLs.
        let breaks_ties = |name: &str| {
            sorted.contains(&name) && table.column(name).is_some_and(|it| it.is_never_null)
        };
        let has_a_key_of = |is_known: &dyn Fn(&str) -> bool| {
            let is_whole = |index: &&Index| index.is_unique && index.tested_columns.is_empty();
            let mut indexes = table.indexes.iter().filter(is_whole);
            indexes.any(|index| index.keys.iter().all(|key| key.as_deref().is_some_and(is_known)))
        };
        if self.is_on_one_row(node) || has_a_key_of(&is_given) {
            Rows::AtMostOne
        } else if has_a_key_of(&|name| is_given(name) || breaks_ties(name)) {
            Rows::InOneOrder
        } else {
            Rows::InAnyOrder
        }
    }
}
