//! The messages of a run, all sent at once.

use super::{Run, Step};
use crate::relay::catalog::Fixed;
use crate::relay::connection::Port;
use crate::relay::connection::cache::Prepared;
use crate::relay::connection::choice::Place;
use crate::relay::connection::exchange::Form;
use crate::relay::connection::job::Job;
use crate::relay::connection::link::Link;
use crate::relay::connection::request::Request;
use crate::relay::connection::script::{SAVEPOINT, Script};
use crate::relay::connection::unnamed::Content;
use crate::relay::policy::Approval;
use crate::relay::protocol::write::{self, ALL_ROWS, NO_VALUES, Value};
use crate::relay::protocol::{FromClient, FromServer, HEADER, Handling, Route, Target, read};

const fn step(route: Route, step: Step) -> Handling<Job> {
    Handling { route, job: Job::Run(step) }
}

pub(super) const CHORE: Handling<Job> = step(Route::Hide, Step::Chore);
pub(super) const COMMIT: Handling<Job> = step(Route::Hide, Step::Commit);

/// Whether the Bind must leave any waiting for locks to the client's own text. While it waited, a
/// kept snapshot would grow too old for the guard.
pub(super) fn is_impatient(approval: &Approval, place: Place) -> bool {
    approval.has_several_locks() || approval.findings.catalog_reads > 0 && place.keeps_snapshot
}

impl Run {
    /// Writes the members from the current one on.
    pub(super) fn write(&self, link: &mut Link, port: &mut Port<'_>) {
        let has_savepoint_parsed = link.unnamed.statement == Content::Savepoint;
        let script = link.script(port.to_server);
        // An unnamed statement must run in the unnamed portal, which its client may come back to.
        // A simple query gets our named one, which is easily found in an error's context.
        let (portal, aside) = match self.exchange.form {
            Form::Query => (script.prefix, ""),
            Form::Unnamed | Form::Parsed => ("", script.prefix),
        };
        let doubted_tuning = self.doubted_tuning.as_deref();
        let mut flight = Flight { script, portal, aside, has_savepoint_parsed, doubted_tuning };
        if self.is_wrapped() && self.current == 0 {
            flight.script.command("BEGIN", CHORE);
        }
        for (index, member) in self.exchange.members.iter().enumerate().skip(self.current) {
            if index > self.current {
                flight.milestone(Step::Next);
            }
            match &member.choice {
                Ok(prepared) => {
                    flight.check(&member.request, prepared, self.place(index));
                    match self.exchange.form {
                        Form::Query => flight.execute_query(prepared, self.is_in_block),
                        form => flight.execute_messages(&member.request, prepared, form),
                    }
                }
                Err(_) => flight.pass(&member.request),
            }
        }
        if self.is_wrapped() {
            flight.script.command("COMMIT", COMMIT);
        }
        flight.script.writer.sync(COMMIT);
    }
}

struct Flight<'a> {
    script: Script<'a>,
    /// The portal of the statement itself, and the one for its checks.
    portal: &'a str,
    aside: &'a str,
    /// The unnamed statement will be our SAVEPOINT by now.
    has_savepoint_parsed: bool,
    doubted_tuning: Option<&'a str>,
}

impl Flight<'_> {
    fn milestone(&mut self, milestone: Step) {
        self.script.writer.queue.push_turn(step(Route::Milestone, milestone));
    }

    fn pass(&mut self, request: &Request) {
        for message in read::messages(&request.messages) {
            self.script.writer.copy(message, step(Route::Forward, Step::AsItCame));
        }
        self.has_savepoint_parsed = false;
    }

    /// Binds the statement, and makes sure that it is exact.
    fn check(&mut self, request: &Request, prepared: &Prepared, place: Place) {
        let approval = &prepared.approval;
        if place.needs_savepoint {
            self.set_savepoint(place.form);
            // Parsing does this only if it meets a relation, and the client's own Parse just has.
            if place.form != Form::Parsed && !approval.findings.tables.is_empty() {
                self.ask_fixed(Fixed::CatchUp, Step::Chore);
            }
        }
        self.bind(&request.bind(), prepared, place);
        self.script.writer.describe(
            Target::Statement,
            &prepared.tripwire,
            step(Route::Hide, Step::Proof),
        );
        if approval.findings.catalog_reads > 0 && !place.keeps_snapshot {
            self.ask_fixed(Fixed::FreshSnapshot, Step::Snapshot);
        }
        if let Some(guard) = &prepared.guard {
            self.ask(guard, NO_VALUES, Step::Proof);
        }
        if let Some(tuning) = self.doubted_tuning.take() {
            let name = self.script.fixed(Fixed::SameTuning, CHORE);
            let values = write::values(&[Value::text(Some(tuning.as_bytes()))], &[]);
            self.ask(&name, &values, Step::Tuning);
        }
        if let (Some(name), Some(preflight)) = (&prepared.preflight, &approval.preflight) {
            let values = request.values();
            let values = Vec::from_iter(preflight.params.iter().map(|&index| values[index]));
            self.ask(name, &write::values(&values, &[]), Step::Preflight);
        }
        if place.needs_savepoint {
            // This can be a named statement: if it has been deallocated, the savepoint is still there.
            self.ask_fixed(Fixed::Release, Step::Chore);
        }
    }

    fn set_savepoint(&mut self, form: Form) {
        let handling = step(Route::Hide, Step::Savepoint);
        if form == Form::Parsed {
            // The unnamed statement may be the one that the client has just parsed.
            self.script.command(SAVEPOINT, handling);
        } else {
            if !std::mem::replace(&mut self.has_savepoint_parsed, true) {
                self.script.writer.parse("", SAVEPOINT, &[], handling);
            }
            self.script.writer.bind("", "", NO_VALUES, handling);
            self.script.writer.execute("", ALL_ROWS, handling);
        }
        self.milestone(Step::Savepoint);
    }

    fn bind(&mut self, values: &[u8], prepared: &Prepared, place: Place) {
        let is_impatient = is_impatient(&prepared.approval, place);
        if is_impatient {
            let impatience = self.script.fixed(Fixed::Impatience, CHORE);
            self.script.writer.bind(self.aside, &impatience, NO_VALUES, CHORE);
            self.script.writer.execute(self.aside, 1, CHORE);
        }
        let writer = &mut self.script.writer;
        writer.bind(self.portal, &prepared.name, values, step(Route::Hide, Step::Bind));
        if is_impatient {
            writer.execute(self.aside, 1, CHORE);
            self.close_aside();
        } else if prepared.approval.looks_values_up() {
            writer.close(Target::Portal, self.portal, CHORE);
            writer.bind(self.portal, &prepared.name, values, step(Route::Hide, Step::Bind));
        }
    }

    fn ask_fixed(&mut self, fixed: Fixed, purpose: Step) {
        let name = self.script.fixed(fixed, CHORE);
        self.ask(&name, NO_VALUES, purpose);
    }

    /// Only one row is asked for, so a check never completes. A statement that did would start
    /// `statement_timeout` afresh.
    fn ask(&mut self, name: &str, values: &[u8], purpose: Step) {
        self.script.writer.bind(self.aside, name, values, step(Route::Hide, purpose));
        self.script.writer.execute(self.aside, 1, step(Route::Hide, purpose));
        self.close_aside();
    }

    /// The unnamed portal needs no closing, since the next Bind replaces it.
    fn close_aside(&mut self) {
        if !self.aside.is_empty() {
            self.script.writer.close(Target::Portal, self.aside, CHORE);
        }
    }

    fn execute_query(&mut self, prepared: &Prepared, is_in_block: bool) {
        self.milestone(Step::Proven);
        let (writer, result) = (&mut self.script.writer, step(Route::Hold, Step::Result));
        if prepared.approval.returns_rows {
            writer.describe(Target::Portal, self.portal, result);
        }
        writer.execute(self.portal, ALL_ROWS, result);
        // An open portal would keep its snapshot for the rest of the transaction.
        if is_in_block {
            writer.close(Target::Portal, self.portal, CHORE);
        }
    }

    /// Follows the client's own messages, so that its replies come in the order that it asked for.
    fn execute_messages(&mut self, request: &Request, prepared: &Prepared, form: Form) {
        let result = step(Route::Forward, Step::Result);
        let made_up = |reply| step(Route::Synthesize(reply), Step::Result);
        if form == Form::Unnamed {
            self.script.writer.queue.push_turn(made_up(FromServer::ParseComplete));
        }
        self.milestone(Step::Proven);
        let writer = &mut self.script.writer;
        for message in read::messages(&request.messages) {
            match FromClient::of(message) {
                FromClient::Bind => writer.queue.push_turn(made_up(FromServer::BindComplete)),
                FromClient::Describe if message[HEADER] == Target::Statement as u8 => {
                    writer.describe(Target::Statement, &prepared.name, result);
                }
                FromClient::Describe | FromClient::Execute => writer.copy(message, result),
                _ => {}
            }
        }
    }
}
