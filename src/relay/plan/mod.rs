//! Reads plans, so that a statement keeps only the plan that the server would have made for its text.
//!
//! A generic plan is compared with the plans of some real queries. That shows nothing about other
//! values, so it is also read for the parameters whose value could change the planner's mind. Where
//! the rows, errors or effects could depend on such a change, those parameters are refused.

mod condition;
mod early;
mod expression;
mod node;
mod order;
mod risk;

use std::hash::{Hash, Hasher};
use std::time::Duration;

use xxhash_rust::xxh3::Xxh3;

use self::condition::{Comparison, comparisons, equalities, may_repeat_a_call};
use self::expression::Term;
use self::node::{Explained, Node};
use self::order::{Exposure, has_filter_hazards};
pub(super) use self::risk::HASHED_LIST;
use super::catalog::{Findings, Index, Table};
use crate::Reason;
use crate::footprint::Footprint;

pub(super) const EXPLAIN: &str = "EXPLAIN (FORMAT YAML, VERBOSE, SUMMARY)";

/// No value can make much difference to the time of a table with fewer rows than this.
const FEW_ROWS: f64 = 1_000.0;

pub(crate) struct Plan(Explained);

/// All that two plans must agree in.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) struct Shape {
    /// A hash of how the relations are read and joined.
    nodes: u64,
    /// A hash of the conditions in their order, if any of them could fail or have an effect.
    hazards: Option<u64>,
}

impl Shape {
    pub fn has_hazards(self) -> bool {
        self.hazards.is_some()
    }
}

/// A column whose most common values may need another plan than the rest.
pub(crate) struct Uneven {
    pub schema: String,
    /// For an indexed expression, this is the index and the column is empty.
    pub table: String,
    pub column: String,
    pub rows: f64,
    /// The indices of the parameters that it must equal.
    pub params: Vec<usize>,
    /// Any other plan could show, so even a slightly more common value must be seen to keep this one.
    pub is_exact: bool,
}

/// What is found in a generic plan that may be kept.
pub(crate) struct Traits {
    /// The indices of the parameters that it tests rows with or is limited by.
    pub tested_params: Vec<usize>,
    pub uneven_columns: Vec<Uneven>,
    /// The planner's estimates depend on more than which common value a column equals, so one
    /// query's plan is little evidence.
    pub needs_samples: bool,
    /// The length of a list could change the plan, and with it the order of the rows.
    pub depends_on_lengths: bool,
    /// The SQL of what the planner would have evaluated.
    pub early_expressions: Vec<String>,
}

/// Why a generic plan may not be kept, and the indices of any parameters that are to blame.
pub(crate) type Objection = (Reason, Vec<usize>);

impl Plan {
    /// `None` if the text is not a plan.
    pub fn read(yaml: &str) -> Option<Plan> {
        node::read(yaml).map(Plan)
    }

    pub fn planning_time(&self) -> Duration {
        self.0.planning_time
    }

    pub fn size(&self) -> usize {
        self.0.nodes.len()
    }

    pub fn shape(&self, findings: &Findings) -> Shape {
        let (mut nodes, mut conditions) = (Xxh3::new(), Xxh3::new());
        // These two only remember rows, and change neither them nor their order.
        for node in
            self.0.nodes.iter().filter(|it| it.kind != "Materialize" && it.kind != "Memoize")
        {
            let seek = node.seek.as_ref().map(Term::skeleton);
            (&node.kind, &node.manner, &node.relation, &node.index, seek).hash(&mut nodes);
            Vec::from_iter(node.filters.iter().map(Term::skeleton)).hash(&mut conditions);
        }
        let hazards = has_filter_hazards(&self.0.nodes, findings).then(|| conditions.finish());
        Shape { nodes: nodes.finish(), hazards }
    }

    /// Reads a generic plan. `long_arrays` are the parameters whose arrays the server would hash.
    pub fn judge(
        &self,
        footprint: &Footprint,
        findings: &Findings,
        types: &[u32],
        long_arrays: &[usize],
    ) -> Result<Traits, Objection> {
        let reading = Reading { nodes: &self.0.nodes, footprint, findings, types, long_arrays };
        if reading.conditions().chain(reading.outputs()).any(|it| may_repeat_a_call(it, findings)) {
            return Err((Reason::Unprovable, Vec::new()));
        }
        let tests = reading.tests();
        let params_of = |is_wanted: &dyn Fn(&Test<'_>) -> bool| {
            let wanted = tests.iter().filter(|test| is_wanted(test));
            Vec::from_iter(wanted.flat_map(|test| test.comparison.value.params()))
        };
        let is_pruned = self.0.nodes.iter().any(|node| node.prunes_partitions);
        let may_prune = tests.iter().any(|test| reading.may_rule_out_partitions(test));
        if may_prune || is_pruned && !footprint.params.is_empty() {
            return Err((Reason::Partitions, Vec::new()));
        }
        let mut risks = reading.risks();
        if risks.suits_one_session {
            return Err((Reason::RiskyPlan, Vec::new()));
        }
        risks.params.extend(params_of(&|test| test.chooses_a_partial_index()));
        risks.params.extend(reading.params_that_may_hide_an_index());
        if !risks.params.is_empty() {
            return Err((Reason::RiskyPlan, [&risks.params[..], &footprint.limits].concat()));
        }

        let exposure = reading.exposure();
        let mut suspects = params_of(&|test| match exposure {
            Exposure::Time => false,
            Exposure::Order => {
                let is_estimated = test.is_a_range() && test.column.is_some();
                is_estimated && reading.weighs_rows() || reading.is_an_indexed_range(test)
            }
            Exposure::Errors => test.has_own_estimate() || reading.is_an_indexed_range(test),
        });
        if exposure != Exposure::Time && reading.weighs_rows() {
            let calls = self.0.nodes.iter().filter_map(|node| node.call.as_ref());
            suspects.extend(calls.flat_map(Term::params).chain(footprint.limits.iter().copied()));
        }
        if !suspects.is_empty() {
            return Err((Reason::OtherPlan, suspects));
        }

        let tested =
            reading.conditions().flat_map(Term::params).chain(footprint.limits.iter().copied());
        let is_open = |test: &&Test<'_>| !test.is_on_one_row;
        let mut open_tests = tests.iter().filter(is_open);
        Ok(Traits {
            tested_params: tested.collect(),
            uneven_columns: tests
                .iter()
                .filter_map(|test| reading.uneven(test, exposure))
                .collect(),
            needs_samples: !footprint.limits.is_empty()
                || open_tests.clone().any(|test| !test.comparison.is_equality()),
            depends_on_lengths: exposure != Exposure::Time
                && open_tests.any(|test| test.comparison.is_with_a_list),
            early_expressions: reading.early_expressions(&self.0.false_params),
        })
    }
}

/// A generic plan, with what is known of its tables.
struct Reading<'a> {
    nodes: &'a [Node],
    footprint: &'a Footprint,
    findings: &'a Findings,
    /// The types of the parameters.
    types: &'a [u32],
    long_arrays: &'a [usize],
}

/// A comparison with a parameter.
struct Test<'a> {
    comparison: Comparison<'a>,
    /// The table and the name of its subject, if that is a plain column.
    column: Option<(&'a Table, String)>,
    /// The node that looks rows up by it, if it is no mere filter.
    seeker: Option<&'a Node>,
    /// Its node looks up a single row by a unique key, whatever the values are.
    is_on_one_row: bool,
}

impl<'a> Reading<'a> {
    fn table_of(&self, node: &Node) -> Option<&'a Table> {
        let mut tables = self.findings.tables.iter();
        tables.find(|table| table.name == node.relation && table.schema == node.schema)
    }

    /// The scan of a bitmap index leaves it to a node above to name the relation.
    fn table_above(&self, node: &Node) -> Option<&'a Table> {
        let mut upwards = std::iter::successors(Some(node), |node| self.nodes.get(node.parent?));
        upwards.find_map(|node| self.table_of(node))
    }

    fn index_of(&self, node: &Node) -> Option<&'a Index> {
        self.table_above(node)?.indexes.iter().find(|index| index.name == node.index)
    }

    fn conditions(&self) -> impl Iterator<Item = &'a Term> {
        self.nodes.iter().flat_map(|node| node.seek.iter().chain(&node.filters))
    }

    fn outputs(&self) -> impl Iterator<Item = &'a Term> {
        self.nodes.iter().flat_map(|node| &node.outputs)
    }

    fn has(&self, kind: &str) -> bool {
        self.nodes.iter().any(|node| node.kind == kind)
    }

    /// Whether the number of rows that one node gives could decide how another works.
    fn weighs_rows(&self) -> bool {
        self.footprint.fewest_sort_keys.is_some()
            || self.nodes.iter().any(|node| match node.kind.as_str() {
                "Aggregate" => node.manner != "Plain",
                "Group" | "Limit" | "SetOp" | "Unique" => true,
                _ => node.is_a_join(),
            })
    }

    fn is_on_one_row(&self, node: &Node) -> bool {
        let seek = Vec::from_iter(node.seek.iter().flat_map(equalities));
        let is_given = |key: &Option<String>| {
            seek.iter().any(|it| it.column().map(|(_, name)| name) == key.as_deref())
        };
        self.index_of(node).is_some_and(|index| index.is_unique && index.keys.iter().all(is_given))
    }

    fn tests(&self) -> Vec<Test<'a>> {
        let mut tests = Vec::new();
        for node in self.nodes {
            let is_on_one_row = self.is_on_one_row(node);
            let seek = node.seek.iter().flat_map(comparisons).map(|it| (it, Some(node)));
            let all = seek.chain(node.filters.iter().flat_map(comparisons).map(|it| (it, None)));
            for (comparison, seeker) in all.filter(|(it, _)| !it.value.params().is_empty()) {
                let column = comparison.column().and_then(|(alias, name)| {
                    let scan = self.nodes.iter().find(|node| node.alias == alias)?;
                    Some((self.table_of(scan)?, name.to_owned()))
                });
                tests.push(Test { comparison, column, seeker, is_on_one_row });
            }
        }
        tests
    }

    /// With some value, an expression could be the one that an index has as its key or condition.
    fn params_that_may_hide_an_index(&self) -> Vec<usize> {
        let mut indexes = self.findings.tables.iter().flat_map(|table| &table.indexes);
        if !indexes.any(|index| index.keys.contains(&None) || !index.tested_columns.is_empty()) {
            return Vec::new();
        }
        let open = self.nodes.iter().filter(|node| !self.is_on_one_row(node));
        let tests = open.flat_map(|node| &node.filters).flat_map(comparisons);
        let sort_keys = self.nodes.iter().flat_map(|node| &node.sort_keys);
        tests.flat_map(|it| it.computing_params()).chain(sort_keys.flat_map(Term::params)).collect()
    }

    /// A narrow range is read through an index and a wide one is not.
    fn is_an_indexed_range(&self, test: &Test<'_>) -> bool {
        let mut indexes = self.findings.tables.iter().flat_map(|table| &table.indexes);
        let may_be_a_key = match test.column {
            Some(_) => test.is_on_a_key(),
            None => indexes.any(|index| index.keys.contains(&None)),
        };
        test.is_a_range() && may_be_a_key
    }

    /// The column or the indexed expression whose common values could get another plan that matters.
    fn uneven(&self, test: &Test<'_>, exposure: Exposure) -> Option<Uneven> {
        let (table, relation, column) = match &test.column {
            Some((table, column)) => (*table, &table.name, Some(column.clone())),
            None => {
                let node = test.seeker.filter(|node| !node.index.is_empty())?;
                (self.table_above(node)?, &node.index, None)
            }
        };
        let is_on_a_key = column.is_none() || test.is_on_a_key();
        let matters = match exposure {
            Exposure::Time => table.rows >= FEW_ROWS && is_on_a_key,
            Exposure::Order => table.rows > 0.0 && (is_on_a_key || self.weighs_rows()),
            Exposure::Errors => table.rows > 0.0,
        };
        let is_unique =
            |index: &Index| column.is_some() && index.is_unique && index.keys == [column.clone()];
        let is_open = test.comparison.is_equality() && !test.is_on_one_row;
        (matters && is_open && !table.indexes.iter().any(is_unique)).then(|| Uneven {
            schema: table.schema.clone(),
            table: relation.clone(),
            column: column.unwrap_or_default(),
            rows: table.rows,
            params: test.comparison.value.params(),
            is_exact: exposure != Exposure::Time,
        })
    }

    fn may_rule_out_partitions(&self, test: &Test<'_>) -> bool {
        let subject = test.comparison.subject;
        self.findings.tables.iter().any(|table| {
            let is_separator = |character: char| "(), \"".contains(character);
            let is_in_the_key = |term: &Term| match &term.kind {
                expression::Kind::Column { name, .. } => {
                    let mut words = table.partition_key.split(is_separator);
                    words.any(|word| word == name)
                        || table.partition_key.contains(&format!("\"{name}\""))
                }
                _ => false,
            };
            !table.partition_key.is_empty() && subject.any(&is_in_the_key)
        })
    }
}

impl Test<'_> {
    fn is_in_an_index(&self, is_in: impl Fn(&Index, &str) -> bool) -> bool {
        let is_in_one =
            |(table, name): &(&Table, String)| table.indexes.iter().any(|it| is_in(it, name));
        !self.is_on_one_row && self.column.as_ref().is_some_and(is_in_one)
    }

    fn is_on_a_key(&self) -> bool {
        self.is_in_an_index(|index, name| index.keys.iter().flatten().any(|key| key == name))
    }

    /// The planner can use a partial index only when it has the value.
    fn chooses_a_partial_index(&self) -> bool {
        self.is_in_an_index(|index, name| index.tested_columns.iter().any(|it| it == name))
    }

    /// Whether each value, or each length of list, gives the planner another estimate.
    fn has_own_estimate(&self) -> bool {
        let is_estimated = self.column.is_some() && !self.is_on_one_row;
        self.comparison.is_with_a_list || is_estimated && !self.comparison.is_equality()
    }

    /// Whether it is any test but for equality, such as `<`, LIKE or `@>`, on more than one row.
    fn is_a_range(&self) -> bool {
        !self.is_on_one_row && !matches!(self.comparison.operator, "=" | "<>")
    }
}
