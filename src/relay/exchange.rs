//! One rewritten query on its way through the server.
//!
//! An exchange is up to three rounds, each ended by ReadyForQuery: Prepare (only the first time),
//! Run, and Recover (only after a failure inside a transaction block). Until BindComplete nothing
//! has run, so any failure up to there can be answered by sending the client's original.

use std::collections::VecDeque;
use std::sync::Arc;

use super::RelayConfig;
use super::frames::{HEADER, protocol_error};
use super::messages::{self, NO_VALUES, Target};
use super::statements::{Statement, Statements};
use crate::param::{Expected, PositionMap};
use crate::{Error, Parameterized};

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Round {
    Prepare,
    Run,
    Recover,
}

/// A reply that the server owes us.
#[derive(Clone, Copy)]
enum Step {
    /// One that changes nothing, by its type.
    Plain(u8),
    Closed,
    SavepointSet,
    Parsed,
    ParamTypes,
    StatementColumns,
    Bound,
    PortalColumns,
    Completed,
}

/// What to do once a round has ended.
pub(super) enum Next {
    Start(Round),
    SendOriginal,
    /// The client has its answer, but for the ReadyForQuery.
    Finish,
}

/// The client's query, copied so that the exchange borrows nothing. Its buffers are reused.
#[derive(Default)]
pub(super) struct Request {
    pub original: String,
    values: Vec<u8>,
    expected: Vec<Expected>,
    positions: PositionMap,
    /// Replies are expected in this order. An error empties it.
    script: VecDeque<Step>,
    /// Notices from before BindComplete, or the CommandComplete, which the client may yet not get.
    held: Vec<u8>,
}

impl Request {
    pub fn set(&mut self, query: &Parameterized<'_>) {
        self.original.clear();
        self.original.push_str(query.original());
        self.values.clear();
        messages::values(&mut self.values, query.params());
        self.expected.clear();
        self.expected.extend(query.params().map(|param| param.expected));
        query.map_positions(&mut self.positions);
    }

    /// Keeps an idle connection small.
    pub fn shrink(&mut self) {
        if self.original.capacity() + self.held.capacity() > 8 << 10 {
            *self = Request::default();
        }
    }
}

pub(super) struct Exchange {
    statement: Arc<Statement>,
    /// Inside a transaction block, where a savepoint guards the Parse and the Bind.
    is_guarded: bool,
    round: Round,
    progress: Progress,
}

#[derive(Default)]
struct Progress {
    can_recover: bool,
    is_bound: bool,
    /// A recoverable error has come, and is kept from the client.
    has_failed: bool,
    /// The client has been given an error.
    has_answered: bool,
    /// The server's description or notices show that preparing it is not exact.
    is_unfit: bool,
}

/// What an exchange works on.
pub(super) struct Parts<'a> {
    pub request: &'a mut Request,
    pub statements: &'a mut Statements,
    pub config: &'a RelayConfig,
}

/// Whether an error before BindComplete could be due to the rewrite. The others, such as a cancel,
/// timeout, deadlock or lack of resources, are the statement's own outcome, and retrying would hide
/// them.
fn is_recoverable(error: &[u8]) -> bool {
    let code = messages::field(error, b'C').unwrap_or_default();
    let is_external =
        matches!(code.get(..2), None | Some(b"25" | b"40" | b"53" | b"57" | b"58" | b"72"))
            || code == b"55P03";
    !is_external && !matches!(messages::field(error, b'V'), Some(b"FATAL" | b"PANIC"))
}

impl Exchange {
    pub fn new(statement: Arc<Statement>, is_guarded: bool) -> Exchange {
        Exchange { statement, is_guarded, round: Round::Prepare, progress: Progress::default() }
    }

    pub fn start(&mut self, round: Round, parts: Parts<'_>, out: &mut Vec<u8>) {
        let Parts { request: Request { script, values, held, .. }, statements, .. } = parts;
        let (Statement { name, sql, types, .. }, ours) =
            (&*self.statement, statements.prefix.as_str());
        (self.round, self.progress) =
            (round, Progress { can_recover: !self.is_guarded, ..Progress::default() });
        held.clear();
        if round == Round::Recover {
            messages::query(out, &format!("ROLLBACK TO {ours}; RELEASE {ours}"));
            self.progress.can_recover = false;
            return script.extend([Step::Plain(b'C'); 2]);
        }
        for unused in &statements.to_close {
            messages::close(out, Target::Statement, unused);
            script.push_back(Step::Closed);
        }
        // These are parsed each time. A named one could have been deallocated unseen, and then
        // abort the transaction.
        let guard = |command: &str, done: Step, script: &mut VecDeque<Step>, out: &mut Vec<u8>| {
            if self.is_guarded {
                messages::parse(out, "", &[command, ours].concat(), &[]);
                messages::bind(out, "", "", NO_VALUES);
                messages::execute(out, "");
                script.extend([Step::Plain(b'1'), Step::Plain(b'2'), done]);
            }
        };
        guard("SAVEPOINT ", Step::SavepointSet, script, out);
        // RELEASE takes the unnamed portal.
        let portal = if self.is_guarded { ours } else { "" };
        if round == Round::Prepare {
            messages::parse(out, name, sql, types);
            messages::describe(out, Target::Statement, name);
            script.extend([Step::Parsed, Step::ParamTypes, Step::StatementColumns]);
        } else {
            messages::bind(out, portal, name, values);
            script.push_back(Step::Bound);
        }
        guard("RELEASE ", Step::Plain(b'C'), script, out);
        if round == Round::Run {
            messages::describe(out, Target::Portal, portal);
            messages::execute(out, portal);
            script.extend([Step::PortalColumns, Step::Completed]);
            if self.is_guarded {
                messages::close(out, Target::Portal, portal);
                script.push_back(Step::Plain(b'3'));
                // A Query would have left no unnamed statement behind.
                messages::close(out, Target::Statement, "");
                script.push_back(Step::Plain(b'3'));
            }
        }
        messages::sync(out);
    }

    /// Checks that a row may come now.
    pub fn on_row(&self, request: &Request) -> Result<(), Error> {
        if matches!(request.script.front(), Some(Step::Completed)) {
            Ok(())
        } else {
            Err(unexpected(b'D'))
        }
    }

    /// Takes any message but a row. Returns what comes next if it ends the round.
    pub fn on_message(
        &mut self,
        message: &[u8],
        parts: Parts<'_>,
        to_client: &mut impl FnMut(&[u8]),
    ) -> Result<Option<Next>, Error> {
        let Parts { request, statements, config } = parts;
        let (kind, key, progress) = (message[0], self.statement.key, &mut self.progress);
        match kind {
            b'E' | b'N' => self.on_report(message, request, to_client),
            // These follow the commit, so the CommandComplete is final.
            b'A' | b'S' => {
                if progress.is_bound {
                    release(&mut request.held, to_client);
                }
                to_client(message);
            }
            b'Z' if request.script.is_empty() => {
                return Ok(Some(self.end_round(request, statements, to_client)));
            }
            _ => match (request.script.pop_front().ok_or_else(|| unexpected(kind))?, kind) {
                (Step::Plain(expected), _) if expected == kind => {}
                (Step::Closed, b'3') => drop(statements.to_close.pop_front()),
                (Step::SavepointSet, b'C') => progress.can_recover = true,
                (Step::Parsed, b'1') => statements.insert(self.statement.clone(), config),
                (Step::ParamTypes, b't') => {
                    let types = messages::described_types(message);
                    let fits = types.len() == request.expected.len()
                        && types
                            .zip(&request.expected)
                            .all(|(inferred, expected)| expected.accepts(inferred));
                    progress.is_unfit |= !fits;
                }
                // A rule can make a simple query return rows that a prepared one drops.
                (Step::StatementColumns, b'n') => {
                    progress.is_unfit |= statements.returned_rows(key)
                }
                (Step::StatementColumns, b'T') | (Step::PortalColumns, b'n') => {}
                (Step::Bound, b'2') => {
                    (progress.is_bound, progress.can_recover) = (true, false);
                    release(&mut request.held, to_client);
                }
                (Step::PortalColumns, b'T') => to_client(message),
                // A simple query reports success only once the commit has worked too.
                (Step::Completed, b'C') => request.held.extend_from_slice(message),
                _ => return Err(unexpected(kind)),
            },
        }
        Ok(None)
    }

    fn on_report(
        &mut self,
        report: &[u8],
        request: &mut Request,
        to_client: &mut impl FnMut(&[u8]),
    ) {
        const MOST_HELD: usize = 1 << 20;
        let progress = &mut self.progress;
        let is_error = report[0] == b'E';
        if is_error {
            request.script.clear();
            if progress.can_recover && is_recoverable(report) {
                progress.has_failed = true;
                return;
            }
        }
        let mut edited = Vec::with_capacity(report.len() + HEADER);
        let map = |position| {
            request.positions.original_position(&request.original, &self.statement.sql, position)
        };
        // Before BindComplete, an error's context would name a parameter.
        messages::edit_report(&mut edited, report, map, |code| {
            code != b'W' || progress.is_bound || !is_error
        });
        if is_error {
            progress.has_answered = true;
            if progress.is_bound {
                request.held.clear();
            }
            release(&mut request.held, to_client);
        } else if !progress.is_bound {
            // A notice from parsing or planning would not be repeated on later runs.
            progress.is_unfit = true;
            if request.held.len() < MOST_HELD {
                return request.held.extend_from_slice(&edited);
            }
        }
        to_client(&edited);
    }

    fn end_round(
        &mut self,
        request: &mut Request,
        statements: &mut Statements,
        to_client: &mut impl FnMut(&[u8]),
    ) -> Next {
        let Progress { has_failed, has_answered, is_unfit, .. } = self.progress;
        if has_failed || is_unfit {
            statements.strike(self.statement.key, is_unfit);
        } else if has_answered && self.round == Round::Prepare {
            // It may have been parsed, but it has not been described.
            statements.remove(self.statement.key);
        }
        match self.round {
            _ if has_answered => Next::Finish,
            _ if has_failed && self.is_guarded => Next::Start(Round::Recover),
            Round::Prepare if !has_failed && !is_unfit => Next::Start(Round::Run),
            Round::Run if !has_failed => {
                release(&mut request.held, to_client);
                Next::Finish
            }
            _ => Next::SendOriginal,
        }
    }

    pub fn is_bound(&self) -> bool {
        self.progress.is_bound
    }
}

fn release(held: &mut Vec<u8>, to_client: &mut impl FnMut(&[u8])) {
    if !held.is_empty() {
        to_client(held);
        held.clear();
    }
}

fn unexpected(kind: u8) -> Error {
    protocol_error(format!("unexpected message of type '{}' from the server", char::from(kind)))
}
