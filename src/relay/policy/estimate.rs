//! Estimates the memory that a prepared statement takes in the server, which only a privileged role
//! could measure. The server keeps the raw tree, the analysed tree and the generic plan, each in
//! blocks that double in size.

use super::Plan;
use crate::footprint::Footprint;
use crate::relay::proof::Findings;

/// The factors were fitted to `pg_backend_memory_contexts`, and then raised by about half.
pub(crate) fn of_statement(
    footprint: &Footprint,
    findings: &Findings,
    plan: &Plan,
    text: usize,
) -> usize {
    // Every column's name is copied, again for each join, and a star makes an expression of each.
    let per_column = if footprint.has_star { 1_200 } else { 256 } + 256 * footprint.joins;
    let columns = findings.columns * (1 + footprint.repeats.min(4));
    let trees = 2 * text + 448 * footprint.nodes + per_column * columns;
    (12 << 10) + trees + 4 * findings.definitions + (4 << 10) * plan.nodes
}

pub(crate) fn of_proof(witness: Option<&str>, guard: Option<&str>, findings: &Findings) -> usize {
    let witness =
        witness.map_or(0, |_| (12 << 10) + 800 * findings.columns + 2 * findings.definitions);
    witness + guard.map_or(0, |sql| (16 << 10) + 64 * sql.len())
}
