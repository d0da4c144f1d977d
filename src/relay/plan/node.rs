//! Reads the nodes of a plan from `EXPLAIN (FORMAT YAML, VERBOSE, SUMMARY)`.

use std::time::Duration;

use super::expression::Term;

#[derive(Default)]
pub(super) struct Node {
    /// The column at which its keys start, which shows its depth.
    indent: usize,
    pub parent: Option<usize>,
    pub kind: String,
    /// Its kind of join, its strategy and its direction, as far as it has them.
    pub manner: String,
    /// It is the inner side of a join, or a subplan, so it runs for each row of something else.
    pub is_repeated: bool,
    /// Its rows are the main input of its parent.
    pub is_outer: bool,
    /// It is a join that gives each row of its outer side at most once, and no others.
    pub matches_once: bool,
    pub schema: String,
    pub relation: String,
    pub alias: String,
    pub index: String,
    pub cost: f64,
    /// The condition that it looks rows up by.
    pub seek: Option<Term>,
    /// The conditions that it tests on each row, or joins rows by.
    pub filters: Vec<Term>,
    /// What it computes for each row, apart from plain columns.
    pub outputs: Vec<Term>,
    pub sort_keys: Vec<Term>,
    /// The call that its rows come from.
    pub call: Option<Term>,
    pub prunes_partitions: bool,
}

impl Node {
    pub fn is_a_join(&self) -> bool {
        self.kind.ends_with("Join") || self.kind == "Nested Loop"
    }
}

pub(super) struct Explained {
    /// The first is the root, and each comes before those below it.
    pub nodes: Vec<Node>,
    pub planning_time: Duration,
    /// Before PostgreSQL 17 the result of a subquery is written like a parameter. These are the
    /// indices that such results seem to have.
    pub false_params: Vec<usize>,
}

/// `None` if the text is not a plan.
pub(super) fn read(yaml: &str) -> Option<Explained> {
    let mut nodes: Vec<Node> = Vec::new();
    let mut planning_time = None;
    let mut false_params = Vec::new();
    let mut latest_key = "";
    for line in yaml.lines() {
        let entry = line.trim_start_matches([' ', '-']);
        if entry.starts_with('"') {
            if latest_key == "Output" && entry.contains('(') {
                nodes.last_mut()?.outputs.push(Term::read(&unquoted(entry)?)?);
            } else if latest_key == "Sort Key" {
                nodes.last_mut()?.sort_keys.extend(Term::read(&unquoted(entry)?));
            }
            continue;
        }
        let Some((key, value)) = entry.split_once(':') else { continue };
        let (value, indent) = (unquoted(value.trim_start())?, line.len() - entry.len());
        latest_key = key;
        if key == "Planning Time" {
            planning_time = Duration::try_from_secs_f64(value.parse::<f64>().ok()? / 1e3).ok();
        } else if key == "Node Type" {
            let mut parent = nodes.len().checked_sub(1);
            while let Some(index) = parent.filter(|&index| nodes[index].indent >= indent) {
                parent = nodes[index].parent;
            }
            nodes.push(Node { indent, parent, ..Node::default() });
        }
        let Some(node) = nodes.last_mut().filter(|node| node.indent == indent) else { continue };
        match key {
            "Node Type" => node.kind = value,
            "Join Type" | "Strategy" | "Scan Direction" => node.manner += &value,
            "Parent Relationship" => {
                node.is_repeated = value == "Inner" || value == "SubPlan";
                node.is_outer = value == "Outer";
            }
            "Inner Unique" => {
                node.matches_once = matches!(
                    (node.manner.as_str(), value.as_str()),
                    ("Semi" | "Anti", _) | ("Inner" | "Left", "true")
                );
            }
            "Function Call" => node.call = Some(Term::read(&value)?),
            "Schema" => node.schema = value,
            "Relation Name" => node.relation = value,
            "Alias" => node.alias = value,
            "Index Name" => node.index = value,
            "Total Cost" => node.cost = value.parse().ok()?,
            "Index Cond" | "Recheck Cond" | "TID Cond" => node.seek = Some(Term::read(&value)?),
            "Subplans Removed" => node.prunes_partitions = value != "0",
            "Subplan Name" => {
                let numbers = value.split(['$', ',', ')']).filter_map(|n| n.parse::<usize>().ok());
                false_params.extend(numbers.filter_map(|number| number.checked_sub(1)));
            }
            _ if key.ends_with("Filter") || key.ends_with(" Cond") || key == "Run Condition" => {
                node.filters.push(Term::read(&value)?);
            }
            _ => {}
        }
    }
    (!nodes.is_empty()).then_some(Explained { nodes, planning_time: planning_time?, false_params })
}

/// A string is written as in JSON, and any other value is returned as it is.
fn unquoted(value: &str) -> Option<String> {
    let Some(quoted) = value.strip_prefix('"') else { return Some(value.to_owned()) };
    let mut rest = quoted.strip_suffix('"')?.chars();
    let mut text = String::with_capacity(value.len());
    while let Some(character) = rest.next() {
        text.push(match if character == '\\' { rest.next() } else { None } {
            None => character,
            Some('b') => '\x08',
            Some('f') => '\x0C',
            Some('n') => '\n',
            Some('r') => '\r',
            Some('t') => '\t',
            Some('u') => {
                let digits = String::from_iter(rest.by_ref().take(4));
                char::from_u32(u32::from_str_radix(&digits, 16).ok()?)?
            }
            Some(other) => other,
        });
    }
    Some(text)
}
