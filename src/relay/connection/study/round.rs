//! One round trip of a study: writing its questions, and collecting the replies.
//!
//! Everything goes through a named statement and portal. A Query, or the unnamed statement, would
//! destroy what the client may still be using.

use std::collections::VecDeque;
use std::mem;

use super::Step;
use crate::relay::connection::inbound::Reply;
use crate::relay::connection::job::{self, Job};
use crate::relay::connection::statements::Proof;
use crate::relay::proof::Answer;
use crate::relay::protocol::write::{ALL_ROWS, NO_VALUES, NO_VALUES_FOR_BINARY, Writer};
use crate::relay::protocol::{FromServer, Handling, Queue, Route, Target, read, report};

/// The name of the statement and portal for each question. Neither outlasts the study.
pub(super) const SCRATCH: &str = "pg_parameterize";
/// The name of the copy of a statement that is judged. It appears in the text of an EXPLAIN, so a
/// random one would fill `pg_stat_statements`.
pub(super) const COPY: &str = "pg_parameterize_copy";

/// No answer that a statement worth preparing could cause comes near this.
const MOST_CAPTURED: usize = 4 << 20;

const fn step(route: Route, step: Step) -> Handling<Job> {
    Handling { route, job: Job::Study(step) }
}

const CHORE: Handling<Job> = step(Route::Hide, Step::Chore);

pub(super) struct Round<'a>(pub Writer<'a, Job>);

impl<'a> Round<'a> {
    pub fn new(out: &'a mut Vec<u8>, queue: &'a mut Queue<Job>) -> Round<'a> {
        Round(Writer { out, queue })
    }

    pub fn open(&mut self, is_in_block: bool) {
        if is_in_block {
            let handling = step(Route::Hide, Step::Savepoint);
            self.execute(job::SAVEPOINT, &[], NO_VALUES, handling, handling);
        } else {
            self.command("BEGIN ISOLATION LEVEL READ COMMITTED");
        }
        // The client is waiting, so a study gives way at once to anything that holds a lock.
        self.command("SET LOCAL lock_timeout = '20ms'");
        self.command("SET LOCAL statement_timeout = '1s'");
        self.command("SET LOCAL idle_in_transaction_session_timeout = 0");
    }

    pub fn close(&mut self, is_in_block: bool) {
        self.0.close(Target::Portal, SCRATCH, CHORE);
        self.0.close(Target::Statement, COPY, CHORE);
        if is_in_block {
            self.command(job::ROLLBACK_TO);
            self.command(job::RELEASE);
        } else {
            // Nothing was written, and after an error this rolls back.
            self.command("COMMIT");
        }
        self.0.close(Target::Statement, SCRATCH, CHORE);
    }

    pub fn end(&mut self) {
        self.0.sync(step(Route::Hide, Step::Sync));
    }

    pub fn command(&mut self, sql: &str) {
        self.execute(sql, &[], NO_VALUES, CHORE, CHORE);
    }

    /// Its rows become the next answer.
    pub fn ask(&mut self, sql: &str) {
        self.ask_with(sql, &[], NO_VALUES);
    }

    pub fn ask_with(&mut self, sql: &str, types: &[u32], values: &[u8]) {
        self.execute(sql, types, values, CHORE, step(Route::Capture, Step::Rows));
    }

    fn execute(
        &mut self,
        sql: &str,
        types: &[u32],
        values: &[u8],
        setup: Handling<Job>,
        result: Handling<Job>,
    ) {
        self.0.close(Target::Statement, SCRATCH, setup);
        self.0.parse(SCRATCH, sql, types, setup);
        self.0.bind(SCRATCH, SCRATCH, values, setup);
        self.0.execute(SCRATCH, ALL_ROWS, result);
        self.0.close(Target::Portal, SCRATCH, CHORE);
    }

    /// Parses a statement of the relay's own, replacing any of that name.
    pub fn parse(&mut self, name: &str, sql: &str) {
        self.0.close(Target::Statement, name, CHORE);
        self.0.parse(name, sql, &[], CHORE);
    }

    /// Parses the client's statement. Its types become the next description.
    pub fn describe(&mut self, name: &str, sql: &str, types: &[u32]) {
        let handling = step(Route::Capture, Step::Statement);
        self.0.close(Target::Statement, name, CHORE);
        self.0.parse(name, sql, types, handling);
        self.0.describe(Target::Statement, name, handling);
    }

    /// The guard's row becomes the stamp.
    pub fn check(&mut self, proof: &Proof) {
        let hidden = step(Route::Hide, Step::Proof);
        if let Some(witness) = &proof.witness {
            self.0.describe(Target::Statement, witness, hidden);
        }
        if let Some(guard) = &proof.guard {
            self.0.bind(SCRATCH, guard, NO_VALUES_FOR_BINARY, hidden);
            self.0.execute(SCRATCH, ALL_ROWS, step(Route::Capture, Step::Proof));
            self.0.close(Target::Portal, SCRATCH, CHORE);
        }
    }
}

pub(super) struct Description {
    pub types: Vec<u32>,
    pub returns_rows: bool,
}

#[derive(Clone, Copy)]
pub(super) struct Failure {
    pub step: Step,
    /// It came of the moment, as a lock timeout or a cancel does, and not of the statement.
    pub is_passing: bool,
}

#[derive(Default)]
pub(super) struct Replies {
    pub answers: VecDeque<Answer>,
    pub descriptions: VecDeque<Description>,
    pub stamp: Vec<u8>,
    /// Parsing the client's statement gave a notice.
    pub has_notice: bool,
    pub failure: Option<Failure>,
    rows: Answer,
    types: Vec<u32>,
    captured: usize,
}

impl Replies {
    pub fn take(&mut self, step: Step, reply: Reply<'_>) {
        match (step, reply.kind) {
            (_, FromServer::ErrorResponse) => {
                let class = report::code(reply.bytes).get(..2);
                let is_passing = matches!(
                    class,
                    Some(b"08" | b"26" | b"40" | b"53" | b"55" | b"57" | b"58") | None
                );
                self.failure.get_or_insert(Failure { step, is_passing });
            }
            (Step::Statement, FromServer::NoticeResponse) => self.has_notice = true,
            (Step::Statement, FromServer::ParameterDescription) => {
                self.types = read::parameter_types(reply.bytes).unwrap_or_default();
            }
            (Step::Statement, FromServer::RowDescription | FromServer::NoData) => {
                let returns_rows = reply.kind == FromServer::RowDescription;
                self.descriptions
                    .push_back(Description { types: mem::take(&mut self.types), returns_rows });
            }
            (Step::Proof, FromServer::DataRow) => self.stamp = reply.bytes.to_vec(),
            (Step::Rows, FromServer::DataRow) => self.take_row(reply.bytes),
            (Step::Rows, _) if reply.is_last => self.answers.push_back(mem::take(&mut self.rows)),
            _ => {}
        }
    }

    fn take_row(&mut self, message: &[u8]) {
        self.captured += message.len();
        let text =
            |value: Option<&[u8]>| String::from_utf8_lossy(value.unwrap_or_default()).into_owned();
        match read::data_row(message).filter(|_| self.captured <= MOST_CAPTURED) {
            Some(values) => self.rows.push(values.into_iter().map(text).collect()),
            None => _ = self.failure.get_or_insert(Failure { step: Step::Rows, is_passing: false }),
        }
    }

    /// The first value of the next answer.
    pub fn value(&mut self) -> Option<String> {
        self.answers.pop_front()?.into_iter().next()?.into_iter().next()
    }
}
