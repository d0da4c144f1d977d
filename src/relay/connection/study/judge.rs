//! Reaches a verdict on a statement: whether binding its values is exact, whether its generic plan is
//! the one that the server would have made, and what a run would save.

use std::time::Instant;

use super::Wish;
use super::outcome::{NONSENSE, Setback};
use super::round::Replies;
use crate::footprint::Footprint;
use crate::lex::{Lexeme, Tokens, oid};
use crate::param::template::push_param;
use crate::relay::catalog::{Findings, Limit};
use crate::relay::plan::Plan;
use crate::relay::policy::ledger::Saving;
use crate::relay::policy::{Approval, Doubt, Doubts, Pins, Preflight, Refusal, Sample, Scope};
use crate::{Dialect, Reason, RelayConfig};

impl Wish {
    /// A refusal that pinning these parameters might lift. A statement is pinned only once.
    fn refusal(&self, reason: Reason, suspects: Vec<usize>, types: &[u32]) -> Refusal {
        let pins =
            Pins::new(reason, suspects, types.to_vec()).filter(|_| self.pinned_from.is_none());
        Refusal { reason, pins: pins.map(Into::into) }
    }
}

/// Refuses the strings that an added function might read otherwise as parameters. The server may
/// not even parse such a statement.
pub(super) fn check_arguments(
    wish: &Wish,
    footprint: &Footprint,
    findings: &Findings,
) -> Result<(), Refusal> {
    let text = wish.hot.statement.text();
    let is_lifted_string = |&index: &usize| {
        index >= text.own_params
            && matches!(text.types.get(index), Some(&(oid::UNSPECIFIED | oid::TEXT)))
    };
    let strings =
        Vec::from_iter(footprint.loose_arguments.iter().copied().filter(is_lifted_string));
    match findings.has_loose_functions && !strings.is_empty() {
        true => Err(wish.refusal(Reason::InexactType, strings, &[])),
        false => Ok(()),
    }
}

fn next_plan(replies: &mut Replies) -> Result<Plan, Setback> {
    let answer = replies.answers.pop_front().unwrap_or_default();
    Ok(Plan::read(answer.iter().flatten().next().ok_or(NONSENSE)?).ok_or(Reason::Unprovable)?)
}

/// A statement that is being judged by one of its queries.
pub(super) struct Trial<'a> {
    pub wish: &'a Wish,
    pub sample: &'a Sample,
    pub config: &'a RelayConfig,
}

impl Trial<'_> {
    pub fn judge(
        &self,
        findings: Findings,
        replies: &mut Replies,
        scope: Scope,
        now: Instant,
    ) -> Result<Approval, Setback> {
        let Trial { wish, sample, config } = *self;
        let statement = &wish.hot.statement;
        let footprint = statement.footprint().ok_or(Reason::Unprovable)?;
        let description = replies.descriptions.pop_front().ok_or(NONSENSE)?;
        let types = description.types;

        let (generic, custom) = (next_plan(replies)?, next_plan(replies)?);
        let traits = generic.judge(footprint, &findings, &types, &sample.long_arrays);
        let mut traits =
            traits.map_err(|(reason, suspects)| wish.refusal(reason, suspects, &types))?;
        let shape = generic.shape(&findings);
        let has_agreed = shape == custom.shape(&findings);
        // The query may have had a heavy value, which a look will show.
        if !has_agreed && traits.uneven_columns.is_empty() {
            return Err(wish.refusal(Reason::OtherPlan, traits.tested_params, &types).into());
        }
        let text = statement.text().sql;
        let server_bytes =
            Approval::estimate_bytes(footprint, &findings, generic.size(), text.len());
        if server_bytes > config.max_server_bytes / 4 {
            return Err(Reason::ServerMemory.into());
        }
        let planning = generic.planning_time().min(custom.planning_time());
        let approval = Approval {
            scope,
            limits: limits(&types, &findings).collect(),
            findings,
            returns_rows: description.returns_rows,
            modifies: footprint.modifies(),
            computed_params: footprint.computed_params.clone(),
            preflight: preflight(&traits.early_expressions, types.len()),
            types,
            shape,
            tested_params: std::mem::take(&mut traits.tested_params),
            doubts: Doubts::new(traits, &sample.profile, has_agreed, config.eager),
            saving: Saving::measured(planning, footprint.size.nodes, statement.quickest()),
            server_bytes,
            made_at: now,
            record: Default::default(),
        };
        match approval.saving.total() > approval.cost_of_checks() || config.eager {
            true => Ok(approval),
            false => Err(Reason::NoGain.into()),
        }
    }

    /// A domain checks a bound value even where the literal would have been cut to fit, or never
    /// stored. A column's fields, as in `interval day`, change how a literal is read.
    pub fn check_types(&self, types: &[u32], findings: &Findings) -> Result<(), Setback> {
        if types.len() != self.sample.types.len() {
            return Err(NONSENSE);
        }
        let is_inexact = |&&(index, is_cast): &&(usize, bool)| {
            types[index] == oid::INTERVAL && !is_cast
                || findings.is_domain.get(&types[index]) == Some(&true)
        };
        let strings = self.sample.strings.iter().filter(is_inexact).map(|&(index, _)| index);
        let unchecked = limits(types, findings)
            .filter(|(_, limit)| *limit == Limit::Unknown)
            .map(|(index, _)| index);
        let inexact = Vec::from_iter(strings.chain(unchecked));
        if inexact.is_empty() {
            Ok(())
        } else {
            Err(self.wish.refusal(Reason::InexactType, inexact, types).into())
        }
    }
}

/// The limits that a value of its parameter's type could be beyond.
fn limits(types: &[u32], findings: &Findings) -> impl Iterator<Item = (usize, Limit)> {
    let applies = |&(index, limit): &(usize, Limit)| {
        types.get(index).is_some_and(|&oid| limit.applies_to(oid))
    };
    findings.limits.iter().copied().filter(applies)
}

/// Acts on how the server plans a query that was in doubt.
pub(super) fn look(
    wish: &Wish,
    approval: &Approval,
    sample: &Sample,
    doubt: &Doubt,
    replies: &mut Replies,
) -> Result<(), Setback> {
    let is_slow = matches!(doubt, Doubt::Slow(..));
    let mut agrees =
        || next_plan(replies).map(|plan| plan.shape(&approval.findings) == approval.shape);
    // A table may have outgrown the plan that was judged.
    if is_slow && !agrees()? {
        approval.make_stale();
        return Err(Setback::Changed);
    }
    let agrees = agrees()?;
    if approval.doubts.settle(doubt, &sample.profile, agrees, replies.answers.make_contiguous()) {
        return Ok(());
    }
    let reason = if is_slow { Reason::SlowRun } else { Reason::OtherPlan };
    Err(wish.refusal(reason, approval.tested_params.clone(), &approval.types).into())
}

/// Joins expressions into one statement, whose parameters are numbered afresh.
fn preflight(calls: &[String], param_count: usize) -> Option<Preflight> {
    let calls = Some(calls.join(", ")).filter(|calls| !calls.is_empty())?;
    let mut preflight = Preflight { sql: "SELECT ".to_owned(), params: Vec::new() };
    let mut copied = 0;
    for token in
        Tokens::new(calls.as_bytes(), Dialect::default()).filter(|it| it.kind == Lexeme::Param)
    {
        let number = calls[token.start + 1..token.end].parse().ok();
        if let Some(number @ 1..) = number.filter(|&number: &usize| number <= param_count) {
            preflight.sql.push_str(&calls[copied..token.start]);
            preflight.params.push(number - 1);
            push_param(&mut preflight.sql, preflight.params.len());
            copied = token.end;
        }
    }
    preflight.sql.push_str(&calls[copied..]);
    Some(preflight)
}
