//! Reaches a verdict on a statement before it is prepared: whether binding its strings is exact,
//! and whether its generic plan is safe. It works on a copy, so the statement's own plans start
//! afresh.

use std::sync::Arc;

use super::round::{COPY, Replies, Round};
use crate::footprint::Footprint;
use crate::lex::oid;
use crate::relay::connection::request::Request;
use crate::relay::policy::{Approval, Plan, Verdict, estimate};
use crate::relay::proof::{
    FIRST_ADDED_TYPE, Findings, Partitioning, name_array, oid_array, row_functions,
};
use crate::{Reason, RelayConfig};

pub(super) const EXPLAIN: &str = "EXPLAIN (FORMAT YAML)";

/// The statement that is being judged, and what is known of it.
pub(super) struct Subject<'a> {
    pub request: &'a Request,
    pub footprint: &'a Footprint,
    pub findings: &'a Findings,
    pub config: &'a RelayConfig,
}

/// What one step of an inquiry comes to.
pub(super) enum Finding {
    Pending(Inquiry),
    Reached(Verdict),
}

/// Which answer is awaited.
pub(super) enum Inquiry {
    /// The types that the server gives the parameters, and the functions called as if columns.
    Types,
    /// Which of those are domains.
    Domains(Vec<u32>),
    /// The generic plan.
    Plan(Vec<u32>),
    /// The first key of each index that the plan may read much of.
    FirstKeys(Vec<u32>, Box<Plan>),
}

impl Inquiry {
    pub fn start(subject: &Subject<'_>, round: &mut Round<'_>) -> Finding {
        let Subject { request, footprint, findings, .. } = subject;
        // Looking at the plan would itself lock them all.
        if findings.cautions.partitioning == Partitioning::Many && !footprint.params.is_empty() {
            return Finding::Reached(Verdict::Simple(Reason::Partitions));
        }
        let is_lifted_string = |&index: &usize| {
            index >= request.sources.len()
                && matches!(request.types.get(index), Some(&(oid::UNSPECIFIED | oid::TEXT)))
        };
        let loose_strings =
            Vec::from_iter(footprint.loose_arguments.iter().copied().filter(is_lifted_string));
        if findings.cautions.has_loose_functions && !loose_strings.is_empty() {
            return Finding::Reached(subject.pinning(
                Reason::InexactType,
                loose_strings,
                Vec::new(),
            ));
        }
        round.describe(COPY, &request.sql, &request.types);
        // The findings may be from another statement's survey, and older than such a function.
        if !footprint.fields.is_empty() {
            round.ask(&row_functions(Some(&footprint.fields)));
        }
        Finding::Pending(Inquiry::Types)
    }

    /// `None` if the replies make no sense.
    pub fn advance(
        self,
        subject: &Subject<'_>,
        mut replies: Replies,
        round: &mut Round<'_>,
    ) -> Option<Finding> {
        match self {
            Inquiry::Types => {
                if replies.value().is_some() {
                    return Some(Finding::Reached(Verdict::Simple(Reason::Unprovable)));
                }
                let types = replies.descriptions.pop_front()?.types;
                if types.len() != subject.request.types.len() {
                    return None;
                }
                let inferred = subject.request.lifted_strings().map(|index| types[index]);
                let added = Vec::from_iter(inferred.filter(|&oid| oid >= FIRST_ADDED_TYPE));
                if added.is_empty() {
                    return Some(subject.explain(types, &[], round));
                }
                round.ask(&format!(
                    "SELECT oid FROM pg_catalog.pg_type WHERE typtype OPERATOR(pg_catalog.=) 'd' \
                     AND oid OPERATOR(pg_catalog.=) ANY ({})",
                    oid_array(&added)
                ));
                Some(Finding::Pending(Inquiry::Domains(types)))
            }
            Inquiry::Domains(types) => {
                let rows = replies.answers.pop_front()?;
                let domains: Option<Vec<u32>> =
                    rows.iter().map(|row| row.first()?.parse().ok()).collect();
                Some(subject.explain(types, &domains?, round))
            }
            Inquiry::Plan(types) => {
                let plan = Plan::read(&replies.value()?, types.len())?;
                let seeks = &plan.risks.long_seeks;
                if seeks.is_empty() {
                    return Some(Finding::Reached(subject.verdict(types, plan)));
                }
                round.ask(&format!(
                    "SELECT relname, pg_catalog.pg_get_indexdef(oid, 1, false) \
                     FROM pg_catalog.pg_class WHERE relname OPERATOR(pg_catalog.=) ANY ({}) \
                     AND relkind OPERATOR(pg_catalog.=) 'i'",
                    name_array(&Vec::from_iter(seeks.iter().map(|seek| seek.index.clone())))
                ));
                Some(Finding::Pending(Inquiry::FirstKeys(types, Box::new(plan))))
            }
            Inquiry::FirstKeys(types, mut plan) => {
                plan.risks.learn_first_keys(&replies.answers.pop_front()?);
                Some(Finding::Reached(subject.verdict(types, *plan)))
            }
        }
    }
}

impl Subject<'_> {
    /// Asks for the generic plan, unless a string would be read differently as a parameter. A
    /// domain checks a bound value even where the literal would have been cut to fit, or never
    /// stored.
    fn explain(&self, types: Vec<u32>, domains: &[u32], round: &mut Round<'_>) -> Finding {
        let mut inexact = self.request.strings_taken_for_intervals(&types);
        inexact
            .extend(self.request.lifted_strings().filter(|&index| domains.contains(&types[index])));
        if !inexact.is_empty() {
            return Finding::Reached(self.pinning(Reason::InexactType, inexact, Vec::new()));
        }
        let values = match types.len() {
            0 => String::new(),
            count => format!("({})", vec!["NULL"; count].join(", ")),
        };
        round.command("SET LOCAL plan_cache_mode = force_generic_plan");
        round.ask(&format!("{EXPLAIN} EXECUTE {COPY}{values}"));
        Finding::Pending(Inquiry::Plan(types))
    }

    fn verdict(&self, types: Vec<u32>, plan: Plan) -> Verdict {
        let server_bytes =
            estimate::of_statement(self.footprint, self.findings, &plan, self.request.sql.len());
        if plan.prunes_partitions && !self.footprint.params.is_empty() {
            Verdict::Simple(Reason::Partitions)
        } else if plan.risks.suits_one_session {
            Verdict::Simple(Reason::RiskyPlan)
        } else if !plan.risks.params.is_empty() {
            self.pinning(
                Reason::RiskyPlan,
                [&plan.risks.params[..], &self.footprint.limits].concat(),
                types,
            )
        } else if server_bytes > self.config.max_server_bytes / 4 {
            Verdict::Simple(Reason::ServerMemory)
        } else {
            Verdict::Prepare(Arc::new(Approval::new(
                types,
                plan,
                self.findings.cautions,
                server_bytes,
            )))
        }
    }

    /// A statement is pinned only once.
    fn pinning(&self, reason: Reason, suspects: Vec<usize>, types: Vec<u32>) -> Verdict {
        match self.request.pinned_from {
            Some(_) => Verdict::Simple(reason),
            None => Verdict::pinning(reason, suspects, types),
        }
    }
}
