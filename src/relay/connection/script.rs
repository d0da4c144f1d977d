//! Writes the relay's own statements, for runs and studies alike.
//!
//! They have named statements and portals. A Query, or the unnamed statement, would destroy what the
//! client may still be using.

use super::job::Job;
use crate::relay::catalog::Fixed;
use crate::relay::protocol::write::{ALL_ROWS, NO_VALUES, Writer};
use crate::relay::protocol::{Handling, Route, Target};

/// The name of the statement and the portal for anything that runs once.
pub(super) const SCRATCH: &str = "pg_parameterize";
pub(super) const SAVEPOINT: &str = "SAVEPOINT pg_parameterize";
pub(super) const ROLLBACK_TO: &str = "ROLLBACK TO pg_parameterize";

/// The fixed statements that a backend has.
#[derive(Clone, Copy, Default)]
pub(super) struct FixedSet(u64);

impl FixedSet {
    pub fn contains(self, fixed: Fixed) -> bool {
        self.0 & 1 << fixed as u8 != 0
    }

    pub fn insert(&mut self, fixed: Fixed) {
        self.0 |= 1 << fixed as u8;
    }
}

pub(super) fn name_of(prefix: &str, fixed: Fixed) -> String {
    format!("{prefix}_f{}", fixed as u8)
}

pub(super) struct Script<'a> {
    pub writer: Writer<'a, Job>,
    pub prefix: &'a str,
    /// Those that the server has, or will have by now unless there is an error.
    pub parsed: FixedSet,
}

impl Script<'_> {
    /// Parses a statement, replacing any of that name.
    pub fn parse(&mut self, name: &str, sql: &str, types: &[u32], handling: Handling<Job>) {
        self.writer.close(Target::Statement, name, handling);
        self.writer.parse(name, sql, types, handling);
    }

    /// Gives the name of a fixed statement, which it parses first if need be.
    pub fn fixed(&mut self, fixed: Fixed, handling: Handling<Job>) -> String {
        let name = name_of(self.prefix, fixed);
        if !self.parsed.contains(fixed) {
            self.parsed.insert(fixed);
            self.parse(&name, fixed.sql(), &[], handling);
            self.writer
                .queue
                .push_turn(Handling { route: Route::Milestone, job: Job::Parsed(fixed) });
        }
        name
    }

    /// Runs a statement to its end. Only the Execute is handled as `result`.
    pub fn run(&mut self, name: &str, values: &[u8], setup: Handling<Job>, result: Handling<Job>) {
        // An error may have left the portal behind.
        self.writer.close(Target::Portal, SCRATCH, setup);
        self.writer.bind(SCRATCH, name, values, setup);
        self.writer.execute(SCRATCH, ALL_ROWS, result);
        self.writer.close(Target::Portal, SCRATCH, setup);
    }

    /// Parses and runs a command, and leaves nothing behind. No DEALLOCATE can make it fail.
    pub fn command(&mut self, sql: &str, handling: Handling<Job>) {
        self.parse(SCRATCH, sql, &[], handling);
        self.run(SCRATCH, NO_VALUES, handling, handling);
        self.writer.close(Target::Statement, SCRATCH, handling);
    }
}
