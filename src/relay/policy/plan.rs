//! Reads a plan from `EXPLAIN (FORMAT YAML)`, and judges it.
//!
//! A generic plan is risky where it filters many rows on a parameter. With the value in hand the
//! planner might have used another index, and under a LIMIT it counts on finding a match early. The
//! measure is the cost of running the filtering node to its end, which a LIMIT does not lower.

use std::hash::{Hash, Hasher};

use xxhash_rust::xxh3::Xxh3;

/// About 8,000 rows of a sequential scan, or half a millisecond.
const MOST_FILTERING_COST: f64 = 200.0;
/// The limit where a parameter has already narrowed the rows down. It is about 250 rows fetched
/// through an index.
const MOST_NARROWED_COST: f64 = 1_000.0;

/// What is kept of a plan.
#[derive(Default)]
pub(crate) struct Plan {
    /// The indices of the parameters that make it risky. It is safe if there are none.
    pub risky_params: Vec<usize>,
    /// The indices of all the parameters that it filters on or looks rows up by.
    pub tested_params: Vec<usize>,
    /// Its parameters rule out some partitions, all of which it locks.
    pub prunes_partitions: bool,
    pub nodes: usize,
    /// A hash of how it reads and joins its relations.
    shape: u64,
    cost: f64,
    /// The most rows that it expects of any one scan.
    most_rows: f64,
    sequential_scans: usize,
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

#[derive(Default)]
struct Node<'a> {
    /// The column at which its keys start, which shows its depth.
    indent: usize,
    parent: Option<usize>,
    kind: &'a str,
    /// It is the inner side of a join, or a subplan, so it runs for each row of something else.
    is_repeated: bool,
    relation: &'a str,
    index: &'a str,
    cost: f64,
    rows: f64,
    /// The parameters that it tests on each row.
    filters_on: Vec<usize>,
    /// The parameters that it looks rows up by.
    seeks_by: Vec<usize>,
    /// It looks up a range, which may hold any number of rows.
    seeks_a_range: bool,
}

impl Plan {
    /// `None` if the text is not a plan.
    pub fn read(yaml: &str, params: usize) -> Option<Plan> {
        let mut nodes: Vec<Node<'_>> = Vec::new();
        let mut prunes_partitions = false;
        for line in yaml.lines() {
            let entry = line.trim_start_matches([' ', '-']);
            let Some((key, value)) = entry.split_once(": ") else { continue };
            let indent = line.len() - entry.len();
            if key == "Node Type" {
                let mut parent = nodes.len().checked_sub(1);
                while let Some(index) = parent.filter(|&index| nodes[index].indent >= indent) {
                    parent = nodes[index].parent;
                }
                nodes.push(Node {
                    indent,
                    parent,
                    kind: value.trim_matches('"'),
                    ..Node::default()
                });
            }
            let Some(node) = nodes.last_mut().filter(|node| node.indent == indent) else {
                continue;
            };
            match key {
                "Parent Relationship" => {
                    node.is_repeated = matches!(value, "\"Inner\"" | "\"SubPlan\"")
                }
                "Relation Name" => node.relation = value,
                "Index Name" => node.index = value,
                "Total Cost" => node.cost = value.parse().ok()?,
                "Plan Rows" => node.rows = value.parse().ok()?,
                "Filter" | "Join Filter" => node.filters_on.extend(params_in(value, params)),
                "Index Cond" | "Recheck Cond" => {
                    node.seeks_by.extend(params_in(value, params));
                    node.seeks_a_range |= value.contains(['<', '>']);
                }
                "Subplans Removed" => prunes_partitions |= value != "0",
                _ => {}
            }
        }
        let mut shape = Xxh3::new();
        for node in &nodes {
            (node.kind, node.relation, node.index).hash(&mut shape);
        }
        let scans =
            nodes.iter().filter(|node| !node.relation.is_empty() && node.kind.ends_with("Scan"));
        Some(Plan {
            risky_params: nodes
                .iter()
                .flat_map(|node| risky_params(node, &nodes))
                .copied()
                .collect(),
            tested_params: nodes
                .iter()
                .flat_map(|node| node.filters_on.iter().chain(&node.seeks_by))
                .copied()
                .collect(),
            prunes_partitions,
            nodes: nodes.len(),
            shape: shape.finish(),
            cost: nodes.first()?.cost,
            most_rows: scans.map(|node| node.rows).fold(0.0, f64::max),
            sequential_scans: nodes.iter().filter(|node| node.kind == "Seq Scan").count(),
        })
    }

    /// Compares this generic plan with the one for the values of a slow run. Plans often differ in
    /// ways that do not matter, so the planner must also have seen something very different.
    pub fn second_look(&self, custom: &Plan) -> SecondLook {
        const MANY_ROWS: f64 = 1_000.0;
        let is_heavy_value = custom.most_rows >= MANY_ROWS.max(10.0 * self.most_rows);
        let is_much_cheaper = self.cost > MOST_FILTERING_COST.max(3.0 * custom.cost);
        if custom.shape == self.shape {
            SecondLook::Sound
        } else if is_heavy_value || is_much_cheaper {
            SecondLook::Unsuitable
        } else if custom.sequential_scans < self.sequential_scans && custom.cost > self.cost {
            SecondLook::Outgrown
        } else {
            SecondLook::Sound
        }
    }
}

/// The parameters that make this node risky, if any do.
fn risky_params<'n>(node: &'n Node<'_>, nodes: &'n [Node<'_>]) -> impl Iterator<Item = &'n usize> {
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
    let is_join = node.kind.ends_with("Join") || node.kind == "Nested Loop";
    let is_narrowed = is_join || !node.seeks_by.is_empty() && !node.seeks_a_range;
    let limit = if is_narrowed { MOST_NARROWED_COST } else { MOST_FILTERING_COST };
    let is_repeated_often = repeated_cost > MOST_NARROWED_COST;
    let filters_many = node.cost > limit || is_repeated_often;
    // A lookup on the inner side filters the outer side's rows, and a LIMIT counts on early
    // matches.
    let seeks_often = is_repeated_often && is_under_limit;
    let filters = node.filters_on.iter().filter(move |_| filters_many);
    filters.chain(node.seeks_by.iter().filter(move |_| seeks_often))
}

/// The indices of the parameters that a condition names. A `$n` in a string counts too, which can
/// only make a plan seem riskier than it is.
fn params_in(condition: &str, params: usize) -> impl Iterator<Item = usize> {
    condition.split('$').skip(1).filter_map(move |rest| {
        let digits = rest.bytes().take_while(u8::is_ascii_digit).count();
        rest[..digits].parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < params)
    })
}
