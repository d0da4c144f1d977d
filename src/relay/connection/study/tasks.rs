//! Chooses the next round for a wish, and writes it.

use std::sync::Arc;

use super::round::{CHORE, Replies, Round, step};
use super::{Setting, Step, Wish, judge};
use crate::Reason;
use crate::relay::catalog::{self, Answer, Findings, Fixed, Progress, Question};
use crate::relay::connection::Port;
use crate::relay::connection::cache::{Prepared, Trust};
use crate::relay::connection::link::Link;
use crate::relay::connection::script::SCRATCH;
use crate::relay::plan::EXPLAIN;
use crate::relay::policy::{Approval, Claim, Doubt, Refusal, Sample, Standing};
use crate::relay::protocol::Target;
use crate::relay::protocol::write::{self, NO_VALUES, Value};

/// The name of the copy of a statement that is judged. It appears in the text of an EXPLAIN, so a
/// random one would fill `pg_stat_statements`.
pub(super) const COPY: &str = "pg_parameterize_copy";
/// The server plans a statement with its values this often before it considers a generic plan.
const CUSTOM_PLANS: usize = 5;

pub(super) enum Task {
    /// Asks who the session is. It leaves nothing behind, since a pooler might be listening.
    Identify,
    /// Asks that again of a session whose identity had this scope.
    Recheck(u64),
    Study(Setting, Topic),
}

pub(super) enum Topic {
    /// Asks the catalog.
    Survey(Vec<Question>),
    /// Compares the generic plan with that of one query.
    Judge(Box<Findings>, Arc<Sample>),
    /// Only parses the question about common values, so that no one query waits for all of that.
    LoadStatistics,
    /// Asks how the server plans a query that is in doubt, and these questions.
    Look(Arc<Approval>, Arc<Sample>, Doubt, Vec<Question>),
    /// Prepares the statement and its checks, and asks the survey's questions again if it says so.
    Arm(Prepared, bool),
    /// Only asks them again.
    Confirm(Arc<Approval>),
}

pub(super) enum Next {
    Round(Task, Option<Claim>),
    /// It can get no further for now.
    Wait,
    Done,
}

pub(super) fn next(wish: &mut Wish, link: &mut Link) -> Next {
    let slot = wish.hot.slot;
    match link.cache.get_mut(slot).map(|entry| entry.has_succeeded) {
        None => return Next::Done,
        Some(true) if slot.session == link.prediction.session.key() => {}
        Some(_) => return Next::Wait,
    }
    let (Some(dossier), Some((identity, scope))) = (link.dossier(slot), link.identity()) else {
        return Next::Round(Task::Identify, None);
    };
    let setting = Setting { identity: identity.clone(), scope, dossier };
    let mut claim = None;
    let topic = match setting.dossier.standing() {
        Standing::Refused(_) => return Next::Done,
        Standing::Approved(approval) => match towards_running(wish, approval.clone(), link) {
            Some(topic) => topic,
            None if approval.doubts.is_sampled() => return Next::Done,
            None => return Next::Wait,
        },
        Standing::Unjudged => {
            claim = setting.dossier.claim();
            if claim.is_none() && !link.config.eager {
                return Next::Wait;
            }
            match towards_a_verdict(wish, &setting, link) {
                Ok(Some(topic)) => topic,
                Ok(None) => return Next::Wait,
                Err(refusal) => {
                    setting.dossier.refuse(refusal);
                    return Next::Done;
                }
            }
        }
    };
    Next::Round(Task::Study(setting, topic), claim)
}

fn towards_a_verdict(
    wish: &mut Wish,
    setting: &Setting,
    link: &Link,
) -> Result<Option<Topic>, Refusal> {
    if setting.identity.forces_custom_plans && !link.config.eager {
        return Err(Reason::NoGain.into());
    }
    let footprint = wish.hot.statement.footprint().ok_or(Reason::Unprovable)?;
    let known = |question: &Question| {
        let is_trusted = !wish.has_failed || wish.asked.contains(question);
        link.group.answer(setting.scope, question).filter(|_| is_trusted)
    };
    let mut questions = match catalog::survey(footprint, &setting.identity, &known) {
        Progress::Unanswered(questions) => questions,
        // Nothing would tell a refused statement that a remembered answer was out of date.
        Progress::Refused(reason, mut questions) => {
            questions.retain(|question| !wish.asked.contains(question));
            if questions.is_empty() {
                return Err(reason.into());
            }
            questions
        }
        Progress::Complete(findings) => {
            judge::check_arguments(wish, footprint, &findings)?;
            return Ok(wish.sample.take().map(|(sample, _)| Topic::Judge(findings, sample)));
        }
    };
    questions.sort_by_key(|question| !question.needs_the_clients_path());
    Ok(Some(Topic::Survey(questions)))
}

fn towards_running(wish: &mut Wish, approval: Arc<Approval>, link: &mut Link) -> Option<Topic> {
    let questions = approval.doubts.questions();
    if !questions.is_empty() && !link.cache.fixed.contains(Fixed::CommonValues) {
        return Some(Topic::LoadStatistics);
    }
    if let Some((sample, Some(doubt))) = wish.sample.take() {
        return Some(Topic::Look(approval, sample, doubt, questions));
    }
    if !approval.doubts.is_sampled() {
        return None;
    }
    let prepared = link.cache.get_mut(wish.hot.slot).and_then(|entry| entry.prepared.as_ref());
    match prepared.filter(|(prepared, _)| Arc::ptr_eq(&prepared.approval, &approval)) {
        Some((_, Trust::Awaited { ticket, .. })) if !approval.is_vouched_for(*ticket) => {
            Some(Topic::Confirm(approval))
        }
        Some(_) => None,
        None => {
            // A backend's first questions about the catalog are slow, and get a round of their own.
            let replays = !approval.has_holders() && link.has_surveyed() || link.config.eager;
            Some(Topic::Arm(link.cache.issue_names(approval), replays))
        }
    }
}

/// The survey's questions with their answers, in the order in which they are asked again.
pub(super) fn evidence(approval: &Approval) -> Vec<&(Question, Arc<Answer>)> {
    let mut evidence = Vec::from_iter(&approval.findings.evidence);
    evidence.sort_by_key(|(question, _)| !question.needs_the_clients_path());
    evidence
}

pub(super) fn write(
    task: &Task,
    wish: &Wish,
    is_in_block: bool,
    link: &mut Link,
    port: &mut Port<'_>,
) -> Replies {
    let is_unmet = link.backend.pid.is_none();
    let mut round = Round::open(link.script(port.to_server), is_in_block);
    let Task::Study(setting, topic) = task else {
        round.ask_once(Fixed::Session.sql(), &[], NO_VALUES);
        if is_unmet {
            round.ask_once(Fixed::OwnName.sql(), &[], NO_VALUES);
        }
        return round.close();
    };
    round.begin();
    match topic {
        Topic::Survey(questions) => round.ask(questions),
        Topic::Judge(_, sample) => {
            explain_generic(&mut round, wish);
            explain(&mut round, sample);
        }
        Topic::LoadStatistics => round.load(Fixed::CommonValues),
        Topic::Look(_, sample, doubt, questions) => {
            if matches!(doubt, Doubt::Slow(..)) {
                explain_generic(&mut round, wish);
            }
            explain(&mut round, sample);
            round.ask(questions);
        }
        Topic::Arm(prepared, replays) => arm(&mut round, prepared, *replays, wish, setting),
        Topic::Confirm(approval) => {
            round.ask(evidence(approval).into_iter().map(|(question, _)| question))
        }
    }
    round.end();
    round.close()
}

fn explain(round: &mut Round<'_>, sample: &Sample) {
    round.ask_once(&format!("{EXPLAIN} {}", sample.sql), &sample.types, &sample.bind);
}

fn explain_generic(round: &mut Round<'_>, wish: &Wish) {
    let text = wish.hot.statement.text();
    let values = match text.types.len() {
        0 => String::new(),
        count => format!("({})", vec!["NULL"; count].join(", ")),
    };
    round.describe(COPY, text.sql, text.types);
    round.set(Fixed::GenericPlans);
    round.ask_once(&format!("{EXPLAIN} EXECUTE {COPY}{values}"), &[], NO_VALUES);
    round.script.writer.close(Target::Statement, COPY, CHORE);
}

/// The tripwire comes first, so that it covers all that is parsed or asked after it.
fn arm(round: &mut Round<'_>, prepared: &Prepared, replays: bool, wish: &Wish, setting: &Setting) {
    let (approval, text) = (&prepared.approval, wish.hot.statement.text());
    let (date_style, tripwire) = catalog::tripwire(&approval.findings, &setting.identity);
    round.set(date_style);
    round.script.parse(&prepared.tripwire, &tripwire, &[], CHORE);

    round.next_part();
    round.describe(&prepared.name, text.sql, text.types);
    // A client's pinned parameters are declared with the types that they had when in use.
    if let Some((base, _)) = wish.pinned_from.as_ref().filter(|(_, pins)| !pins.types.is_empty()) {
        round.describe(SCRATCH, base.text().sql, base.text().types);
    }
    if let (Some(name), Some(sql)) = (&prepared.guard, &approval.findings.guard) {
        round.script.parse(name, sql, &[], CHORE);
        round.script.run(name, NO_VALUES, CHORE, CHORE);
    }
    if let (Some(name), Some(preflight)) = (&prepared.preflight, &approval.preflight) {
        let types = Vec::from_iter(preflight.params.iter().map(|&index| approval.types[index]));
        round.script.parse(name, &preflight.sql, &types, CHORE);
    }
    if replays {
        round.ask(evidence(approval).into_iter().map(|(question, _)| question));
        round.next_part();
    }
    if !approval.types.is_empty() && !setting.identity.forces_custom_plans {
        round.set(Fixed::DearPlans);
        let nulls = write::values(&vec![Value::text(None); approval.types.len()], &[]);
        for _ in 0..CUSTOM_PLANS {
            round.script.writer.bind(SCRATCH, &prepared.name, &nulls, step(Step::Priming));
            round.script.writer.close(Target::Portal, SCRATCH, CHORE);
        }
    }
}
