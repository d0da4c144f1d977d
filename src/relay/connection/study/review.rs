//! The studies that look into a statement that is already prepared, and may back it out.

use std::time::Instant;

use super::judge::EXPLAIN;
use super::round::Replies;
use super::{Next, Task};
use crate::Reason;
use crate::relay::connection::Relay;
use crate::relay::connection::statements::{Prepared, Slot};
use crate::relay::policy::{Plan, SecondLook, Verdict};

#[derive(Clone, Copy)]
pub(in crate::relay::connection) enum Review {
    /// A run was slow. That proves nothing on a busy server, so this asks how the server would have
    /// planned the query with that run's values.
    SecondLook,
    /// This asks whether the server uses the generic plan at all.
    Audit,
}

impl Relay {
    /// Starts a review of the statement that the request has just run as, if it can now.
    pub(in crate::relay::connection) fn study_to_review(
        &mut self,
        review: Review,
        slot: Slot,
        now: Instant,
        to_server: &mut Vec<u8>,
    ) {
        let Some(prepared) = self.statements.get(slot).filter(|_| self.may_study()) else { return };
        match review {
            // The values are bound, so that they stay out of the server's logs and statistics.
            Review::SecondLook => {
                let mut queries = vec![self.request.sql.clone()];
                queries.extend(seeks_on_their_own(prepared));
                let (approval, values) = (prepared.approval.clone(), self.request.bind_for_text());
                let mut round = self.open_study(to_server);
                for sql in queries {
                    round.ask_with(&format!("{EXPLAIN} {sql}"), &approval.types, &values);
                }
            }
            Review::Audit => {
                let sql = format!(
                    "SELECT generic_plans FROM pg_catalog.pg_prepared_statement() \
                     WHERE name OPERATOR(pg_catalog.=) '{}'",
                    prepared.name
                );
                self.open_study(to_server).ask(&sql);
            }
        }
        self.await_replies(Task::Review(review, slot), now, to_server);
    }

    pub(super) fn end_review(
        &mut self,
        review: Review,
        slot: Slot,
        mut replies: Replies,
        now: Instant,
    ) -> Next {
        let (Some(prepared), Some(answer)) = (self.statements.get(slot), replies.value()) else {
            return Next::Close;
        };
        let verdict = match review {
            Review::SecondLook => second_look(prepared, &answer, replies),
            Review::Audit => self.audit(prepared, &answer),
        };
        if let Some(verdict) = verdict {
            prepared.back_out(verdict, now, &self.config);
        }
        if prepared.recalls != prepared.standing.recalls() {
            self.statements.remove(slot);
        }
        Next::Close
    }

    /// The server plans each run when the generic plan looks dear, which a LIMIT that is a
    /// parameter often makes it. With that pinned, it may look cheap.
    fn audit(&self, prepared: &Prepared, generic_plans: &str) -> Option<Verdict> {
        if generic_plans.parse::<u32>().ok()? >= prepared.runs / 4 {
            return None;
        }
        let limits = &prepared.statement.footprint()?.limits;
        let suspects = match self.request.pinned_from {
            Some(_) => Vec::new(),
            None => [&limits[..], &prepared.approval.plan.tested_params].concat(),
        };
        Some(Verdict::pinning(Reason::NoGain, suspects, prepared.approval.types.clone()))
    }
}

/// A query for each lookup that the generic plan makes in a table that the statement names.
fn seeks_on_their_own(prepared: &Prepared) -> impl Iterator<Item = String> {
    prepared.approval.plan.seeks.iter().filter_map(|seek| {
        let table = prepared.proof.dependencies.table_named(&seek.relation)?;
        Some(format!("SELECT FROM {table} WHERE {}", seek.condition))
    })
}

fn second_look(prepared: &Prepared, yaml: &str, mut seeks: Replies) -> Option<Verdict> {
    // A statement whose fresh plans keep being outgrown is not one that a single plan suits.
    const MOST_RECALLS: u32 = 8;
    let seeks = Vec::from_iter(std::iter::from_fn(|| Plan::read(&seeks.value()?, 0)));
    match prepared.approval.plan.second_look(&Plan::read(yaml, 0)?, &seeks) {
        SecondLook::Sound => None,
        SecondLook::Outgrown if prepared.standing.recalls() < MOST_RECALLS => {
            prepared.standing.recall();
            None
        }
        SecondLook::Outgrown | SecondLook::Unsuitable => Some(Verdict::Simple(Reason::SlowRun)),
    }
}
