//! What is kept of a generic plan, and how it compares with the plan for one run's values.

mod node;
mod risk;

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3;

use self::node::{Node, params_in, unescaped};
use self::risk::{MOST_FILTERING_COST, Risks};

/// A second look asks about no more seeks than this.
const MOST_SEEKS: usize = 4;

pub(crate) struct Plan {
    pub risks: Risks,
    /// The indices of all the parameters that it filters on or looks rows up by.
    pub tested_params: Vec<usize>,
    /// Its parameters rule out some partitions, all of which it locks.
    pub prunes_partitions: bool,
    pub seeks: Vec<Seek>,
    pub nodes: usize,
    /// A hash of how it reads and joins its relations.
    shape: u64,
    cost: f64,
    /// The most rows that it expects of any one scan.
    most_rows: f64,
    sequential_scans: usize,
}

/// A lookup that is expected to be short, and depends on nothing but parameters.
pub(crate) struct Seek {
    pub relation: String,
    /// As SQL.
    pub condition: String,
}

/// What a look at the plan for one run's values shows about the generic plan.
#[derive(Debug, PartialEq, Eq)]
pub(crate) enum SecondLook {
    /// The run was slow for some other reason.
    Sound,
    /// The tables are not what they were when the generic plan was made.
    Outgrown,
    /// The generic plan does not suit these values.
    Unsuitable,
}

impl Plan {
    /// `None` if the text is not a plan.
    pub fn read(yaml: &str, params: usize) -> Option<Plan> {
        let nodes = node::read(yaml)?;
        let mut shape = Xxh3::new();
        for node in &nodes {
            (node.kind, node.relation, node.index).hash(&mut shape);
        }
        let conditions = nodes.iter().flat_map(|node| node.filters.iter().chain([&node.seek]));
        let scans =
            nodes.iter().filter(|node| !node.relation.is_empty() && node.kind.ends_with("Scan"));
        // The result of a subquery may be written like a parameter.
        let has_subplans = yaml.contains("Subplan Name: ");
        let seeks = nodes
            .iter()
            .filter(|_| !has_subplans)
            .filter_map(|node| Seek::of(node, &nodes, params));
        Some(Plan {
            risks: Risks::of(&nodes, params),
            tested_params: conditions.flat_map(|text| params_in(text, params)).collect(),
            prunes_partitions: nodes.iter().any(|node| node.prunes_partitions),
            seeks: seeks.take(MOST_SEEKS).collect(),
            nodes: nodes.len(),
            shape: shape.finish(),
            cost: nodes[0].cost,
            most_rows: scans.map(|node| node.rows).fold(0.0, f64::max),
            sequential_scans: nodes.iter().filter(|node| node.kind == "Seq Scan").count(),
        })
    }

    /// Compares this generic plan with the one for the values of a slow run. Plans often differ in
    /// ways that do not matter, so the planner must also have seen something very different, either
    /// there or in the plans for this one's `seeks` on their own.
    pub fn second_look(&self, custom: &Plan, seeks: &[Plan]) -> SecondLook {
        const MANY_ROWS: f64 = 1_000.0;
        let is_heavy = |plan: &Plan| plan.most_rows >= MANY_ROWS.max(10.0 * self.most_rows);
        let is_much_cheaper = self.cost > MOST_FILTERING_COST.max(3.0 * custom.cost);
        if custom.shape == self.shape {
            SecondLook::Sound
        } else if is_heavy(custom) || seeks.iter().any(is_heavy) || is_much_cheaper {
            SecondLook::Unsuitable
        } else if custom.sequential_scans < self.sequential_scans && custom.cost > self.cost {
            SecondLook::Outgrown
        } else {
            SecondLook::Sound
        }
    }
}

impl Seek {
    fn of(node: &Node<'_>, nodes: &[Node<'_>], params: usize) -> Option<Seek> {
        params_in(node.seek, params).next()?;
        // The scan of a bitmap index leaves it to a node above to name the relation.
        let mut upwards = std::iter::successors(Some(node), |node| nodes.get(node.parent?));
        let relation = upwards.find(|node| !node.relation.is_empty())?.relation;
        // A dot comes before a column of another relation.
        if node.index.is_empty() || node.seek.contains('.') || node.cost > MOST_FILTERING_COST {
            return None;
        }
        Some(Seek { relation: unescaped(relation)?, condition: unescaped(node.seek)? })
    }
}
