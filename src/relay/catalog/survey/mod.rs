//! Follows a statement's footprint through the catalog: through views, policies, defaults, triggers
//! and functions. It finds the relations for the tripwire and the facts for the guard.
//!
//! A survey asks nothing itself. It is a function of the answers that are known, and if it lacks
//! some it says which, to be run again when they have come. So statements share the answers about
//! their tables, and asking the same questions again shows whether the findings still hold.

mod body;
mod functions;
mod names;
mod relations;
mod types;

use std::collections::BTreeSet;
use std::sync::Arc;

use ahash::AHashMap;

pub(crate) use self::relations::{Index, Table};
use super::{Answer, Identity, Limit, Question};
use crate::Reason;
use crate::footprint::Footprint;

/// A statement that reaches this much is not one that preparing would speed up noticeably.
const MOST_QUESTIONS: usize = 256;

pub(crate) enum Progress {
    /// The answers to these questions are needed.
    Unanswered(Vec<Question>),
    /// The statement cannot be prepared, if the answers to these questions still hold.
    Refused(Reason, Vec<Question>),
    Complete(Box<Findings>),
}

#[derive(Default)]
pub(crate) struct Findings {
    /// The answers that all the rest follows from.
    pub evidence: Vec<(Question, Arc<Answer>)>,
    /// The OIDs of all the relations reached.
    pub relations: BTreeSet<u32>,
    pub guard: Option<String>,
    /// How many facts the guard asserts, and how many of those read a table of the catalog. Those
    /// see only what the transaction's snapshot does.
    pub facts: usize,
    pub catalog_reads: usize,
    /// The relations that are part of the plan, views included.
    pub tables: Vec<Table>,
    /// Each parameter that is stored in a column which some values do not fit, with that limit.
    pub limits: Vec<(usize, Limit)>,
    /// The added types reached, and whether each is a domain.
    pub is_domain: AHashMap<u32, bool>,
    /// The names of the added functions reached, and whether any with that name is volatile.
    pub is_volatile: AHashMap<String, bool>,
    /// A string argument could be read differently as a parameter: the call is a cast, or the
    /// function takes any type.
    pub has_loose_functions: bool,
    /// The length of the stored trees that become part of the statement.
    pub definitions: usize,
}

/// How the statement comes to something.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
enum Reach {
    /// It is part of the statement's plan.
    Planned,
    /// A function, trigger or constraint comes to it as the statement runs. The server looks such
    /// things up afresh, so all that matters is whether they can tell how the query was sent.
    Running,
}

struct Survey<'a> {
    footprint: &'a Footprint,
    identity: &'a Identity,
    known: &'a dyn Fn(&Question) -> Option<Arc<Answer>>,
    unanswered: Vec<Question>,
    findings: Findings,
    /// The expressions whose values the guard asserts.
    facts: BTreeSet<String>,
    relations: relations::Reached,
    functions: functions::Reached,
    types: types::Reached,
}

pub(crate) fn survey(
    footprint: &Footprint,
    identity: &Identity,
    known: &dyn Fn(&Question) -> Option<Arc<Answer>>,
) -> Progress {
    let mut survey = Survey {
        footprint,
        identity,
        known,
        unanswered: Vec::new(),
        findings: Findings::default(),
        facts: BTreeSet::new(),
        relations: relations::Reached::default(),
        functions: functions::Reached::default(),
        types: types::Reached::default(),
    };
    match survey.follow_everything() {
        Err(reason) => {
            let asked = survey.findings.evidence.into_iter().map(|(question, _)| question);
            Progress::Refused(reason, asked.chain(survey.unanswered).collect())
        }
        Ok(()) if survey.unanswered.is_empty() => Progress::Complete(Box::new(survey.findings)),
        Ok(()) => Progress::Unanswered(survey.unanswered),
    }
}

impl Survey<'_> {
    fn follow_everything(&mut self) -> Result<(), Reason> {
        self.follow_names()?;
        self.follow_calls()?;
        self.follow_operators()?;
        self.check_indexes()?;
        self.assert_owners_of_views();
        self.assert_labels()?;
        self.assert_casts()?;
        self.assert_no_new_functions();
        self.find_limits();
        self.write_guard()
    }

    /// The answer has no rows if it is not known yet.
    fn ask(&mut self, question: Question) -> Result<Arc<Answer>, Reason> {
        let evidence = &mut self.findings.evidence;
        if let Some((_, answer)) = evidence.iter().find(|(asked, _)| *asked == question) {
            return Ok(answer.clone());
        }
        if evidence.len() + self.unanswered.len() >= MOST_QUESTIONS {
            return Err(Reason::Unprovable);
        }
        let answer = (self.known)(&question);
        match &answer {
            Some(answer) => evidence.push((question, answer.clone())),
            None if self.unanswered.contains(&question) => {}
            None => self.unanswered.push(question),
        }
        Ok(answer.unwrap_or_default())
    }

    /// Has the guard assert that `expression` keeps its value. It runs under the client's
    /// `search_path`, so it must qualify every name.
    fn assert(&mut self, expression: String) {
        self.facts.insert(expression);
    }

    fn assert_from_the_catalog(&mut self, expression: String) {
        self.findings.catalog_reads += usize::from(self.facts.insert(expression));
    }

    fn write_guard(&mut self) -> Result<(), Reason> {
        if self.facts.is_empty() || !self.unanswered.is_empty() {
            return Ok(());
        }
        self.findings.facts = self.facts.len();
        let facts = Vec::from_iter(self.facts.iter().map(String::as_str)).join(", ");
        let all = format!("ROW({facts})::pg_catalog.text");
        for row in self.ask(Question::Written(format!("SELECT {all}")))?.iter() {
            self.findings.guard = Some(super::guard(&all, columns::<1>(row)?[0]));
        }
        Ok(())
    }
}

/// The columns of a row. Any other number of them means that this is not the server we know.
fn columns<const N: usize>(row: &[String]) -> Result<[&str; N], Reason> {
    let row: &[String; N] = row.try_into().map_err(|_| Reason::Unprovable)?;
    Ok(row.each_ref().map(String::as_str))
}

fn number<T: std::str::FromStr>(text: &str) -> Result<T, Reason> {
    text.parse().map_err(|_| Reason::Unprovable)
}

/// The numbers in a list that has spaces between them.
fn numbers(text: &str) -> impl Iterator<Item = u32> {
    text.split(' ').filter_map(|word| word.parse().ok())
}

/// The numbers that the nodes of a stored tree have in the fields with these names.
fn fields_of(tree: &str, names: &[&str]) -> BTreeSet<u32> {
    let words = tree.split([' ', '}', ')']);
    let pairs = words.clone().zip(words.skip(1));
    pairs
        .filter(|(name, _)| names.contains(name))
        .filter_map(|(_, value)| value.parse().ok())
        .collect()
}
