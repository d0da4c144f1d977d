//! One round of a study: writing its questions, and collecting the replies.
//!
//! A round has parts, and what one part sets locally or locks is gone before the next. Outside a
//! transaction block each part is a transaction. Inside one, each is rolled back to a savepoint.

use std::collections::VecDeque;
use std::mem;
use std::time::Duration;

use super::Step;
use crate::TransactionStatus;
use crate::relay::catalog::{Answer, Fixed, Question};
use crate::relay::connection::inbound::Reply;
use crate::relay::connection::job::Job;
use crate::relay::connection::script::{ROLLBACK_TO, SAVEPOINT, SCRATCH, Script};
use crate::relay::policy::ledger::Work;
use crate::relay::protocol::write::{self, NO_VALUES, Value};
use crate::relay::protocol::{FromServer, Handling, Route, Target, read, report};

/// No answer that a statement worth preparing could cause comes near this.
const MOST_CAPTURED: usize = 4 << 20;

pub(super) const fn step(step: Step) -> Handling<Job> {
    Handling { route: Route::Hide, job: Job::Study(step) }
}

pub(super) const CHORE: Handling<Job> = step(Step::Chore);

pub(super) struct Round<'a> {
    pub script: Script<'a>,
    is_in_block: bool,
    /// Its first reading of the clock comes after work that the reading itself needs.
    is_cold: bool,
    has_the_clients_path: bool,
}

impl<'a> Round<'a> {
    pub fn open(mut script: Script<'a>, is_in_block: bool) -> Round<'a> {
        if is_in_block {
            script.command(SAVEPOINT, CHORE);
        }
        Round {
            is_cold: !script.parsed.contains(Fixed::Clock),
            script,
            is_in_block,
            has_the_clients_path: true,
        }
    }

    /// Starts the first part, whose first answer says who the session is.
    pub fn begin(&mut self) {
        self.fixed(Fixed::Clock, NO_VALUES, Step::Clock);
        self.fixed(Fixed::Session, NO_VALUES, Step::Rows);
    }

    pub fn next_part(&mut self) {
        self.has_the_clients_path = true;
        match self.is_in_block {
            true => self.script.command(ROLLBACK_TO, CHORE),
            false => self.script.writer.sync(CHORE),
        }
        self.fixed(Fixed::Clock, NO_VALUES, Step::Clock);
    }

    /// Reads the clock for the last time. Under another path, that statement would be analysed anew.
    pub fn end(&mut self) {
        match self.has_the_clients_path {
            true => self.fixed(Fixed::Clock, NO_VALUES, Step::Clock),
            false => self.next_part(),
        }
    }

    pub fn close(mut self) -> Replies {
        self.script.writer.close(Target::Statement, SCRATCH, CHORE);
        self.script.writer.sync(CHORE);
        if self.is_in_block {
            self.script.command(ROLLBACK_TO, CHORE);
            self.script.command(Fixed::Release.sql(), CHORE);
            self.script.writer.sync(CHORE);
        }
        self.script.writer.queue.push_turn(Handling { route: Route::Milestone, ..step(Step::End) });
        Replies {
            work: Work { is_partly_untimed: self.is_cold, ..Work::default() },
            ..Replies::default()
        }
    }

    /// Makes some settings for the rest of the part.
    pub fn set(&mut self, settings: Fixed) {
        self.fixed(settings, NO_VALUES, Step::Chore);
    }

    fn fixed(&mut self, fixed: Fixed, values: &[u8], purpose: Step) {
        let name = self.script.fixed(fixed, CHORE);
        self.script.run(&name, values, CHORE, step(purpose));
    }

    /// Runs a query once. Its rows become the next answer.
    pub fn ask_once(&mut self, sql: &str, types: &[u32], values: &[u8]) {
        self.script.parse(SCRATCH, sql, types, CHORE);
        self.script.run(SCRATCH, values, CHORE, step(Step::Rows));
    }

    /// Asks questions in the rest of a part. Those that need the client's path must come first.
    pub fn ask<'q>(&mut self, questions: impl IntoIterator<Item = &'q Question>) {
        for (index, question) in questions.into_iter().enumerate() {
            if index == 0 {
                self.set(Fixed::OwnPlans);
            }
            if !question.needs_the_clients_path() && mem::take(&mut self.has_the_clients_path) {
                self.set(Fixed::CatalogPath);
            }
            match question {
                Question::Fixed(subject, values) => {
                    let values =
                        Vec::from_iter(values.iter().map(|it| Value::text(Some(it.as_bytes()))));
                    self.fixed(*subject, &write::values(&values, &[]), Step::Rows);
                }
                Question::Written(sql) => self.ask_once(sql, &[], NO_VALUES),
            }
        }
    }

    /// Parses a question about the catalog, to be asked in a later round.
    pub fn load(&mut self, subject: Fixed) {
        self.has_the_clients_path = false;
        self.set(Fixed::CatalogPath);
        self.script.fixed(subject, CHORE);
    }

    /// Parses the client's statement. Its types become the next description.
    pub fn describe(&mut self, name: &str, sql: &str, types: &[u32]) {
        self.script.parse(name, sql, types, step(Step::Statement));
        self.script.writer.describe(Target::Statement, name, step(Step::Statement));
    }
}

pub(super) struct Description {
    pub types: Vec<u32>,
    pub returns_rows: bool,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Failure {
    /// It came of the moment, as a lock timeout or a cancel does.
    Passing,
    /// Something has deallocated the relay's statements unseen.
    Deallocated,
    Lasting,
}

#[derive(Default)]
pub(super) struct Replies {
    pub answers: VecDeque<Answer>,
    pub descriptions: VecDeque<Description>,
    /// Parsing or planning the client's statement gave a notice.
    pub has_notice: bool,
    pub failure: Option<Failure>,
    /// The latest error that is not just the result of an earlier one, and the latest status.
    pub error: Option<Vec<u8>>,
    pub status: Option<TransactionStatus>,
    pub work: Work,
    /// The first reading of the server's clock, in seconds.
    started: Option<f64>,
    rows: Answer,
    types: Vec<u32>,
    captured: usize,
}

impl Replies {
    pub fn take(&mut self, step: Step, reply: Reply<'_>) {
        match (step, reply.kind) {
            (_, FromServer::ErrorResponse) => self.take_error(step, reply.bytes),
            (_, FromServer::ParseComplete) => self.work.parses += 1,
            (_, FromServer::BindComplete) => self.work.binds += 1,
            (Step::Statement | Step::Rows, FromServer::NoticeResponse) => self.has_notice = true,
            (Step::Statement, FromServer::ParameterDescription) => {
                self.types = read::parameter_types(reply.bytes).unwrap_or_default();
            }
            (Step::Statement, FromServer::RowDescription | FromServer::NoData) => {
                let returns_rows = reply.kind == FromServer::RowDescription;
                self.descriptions
                    .push_back(Description { types: mem::take(&mut self.types), returns_rows });
            }
            (Step::Clock, FromServer::DataRow) => {
                let seconds = self.read_row(reply.bytes).and_then(|row| row.first()?.parse().ok());
                let since_start = |now: f64| now - *self.started.get_or_insert(now);
                self.work.elapsed =
                    seconds.map(since_start).and_then(|it| Duration::try_from_secs_f64(it).ok());
            }
            (Step::Rows, FromServer::DataRow) => match self.read_row(reply.bytes) {
                Some(row) => self.rows.push(row),
                None => _ = self.failure.get_or_insert(Failure::Lasting),
            },
            (Step::Rows, _) if reply.is_last => self.answers.push_back(mem::take(&mut self.rows)),
            _ => {}
        }
    }

    fn take_error(&mut self, step: Step, error: &[u8]) {
        let failure = match report::code(error) {
            b"25P02" | b"3B001" if self.error.is_some() => return,
            b"26000" => Failure::Deallocated,
            [b'0', b'8', ..] | [b'4', b'0', ..] | [b'5', b'3' | b'5' | b'7' | b'8', ..] | b"" => {
                Failure::Passing
            }
            _ => Failure::Lasting,
        };
        self.error = Some(error.to_vec());
        self.work.is_partly_untimed = true;
        if step != Step::Priming {
            self.failure.get_or_insert(failure);
        }
    }

    fn read_row(&mut self, message: &[u8]) -> Option<Vec<String>> {
        self.captured += message.len();
        let text =
            |value: Option<&[u8]>| String::from_utf8_lossy(value.unwrap_or_default()).into_owned();
        let values = read::data_row(message).filter(|_| self.captured <= MOST_CAPTURED)?;
        Some(values.into_iter().map(text).collect())
    }

    /// Whether the error that ended the round was about a value.
    pub fn met_a_bad_value(&self) -> bool {
        self.error
            .as_ref()
            .is_some_and(|error| matches!(report::code(error), [b'2', b'2' | b'3', ..]))
    }
}
