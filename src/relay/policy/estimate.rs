//! Estimates the memory that a prepared statement takes in the server, which only a privileged role
//! could measure. The server keeps the raw tree, the analysed tree and the generic plan, each in
//! blocks that double in size.

use super::Plan;
use crate::footprint::Footprint;

/// `columns` counts those of every relation that it reaches, all of whose names the server copies.
pub(crate) fn of_statement(
    footprint: &Footprint,
    columns: usize,
    plan: &Plan,
    text: usize,
) -> usize {
    (16 << 10) + 2 * text + 640 * footprint.nodes + 1024 * columns + (8 << 10) * plan.nodes
}

pub(crate) fn of_proof(witness: Option<&str>, guard: Option<&str>, columns: usize) -> usize {
    let witness = witness.map_or(0, |_| (16 << 10) + 1024 * columns);
    witness + guard.map_or(0, |sql| (16 << 10) + 64 * sql.len())
}
