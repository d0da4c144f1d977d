//! Asks the catalog what a statement reaches, through views, policies, defaults and inlined
//! functions, and turns that into facts for its guard.
//!
//! It is a list of small questions, each of whose answers may add more. One large query would take
//! a new backend several milliseconds to plan, even for the plain table that most statements name.

mod body;
mod census;
mod columns;
mod functions;
mod names;
mod policies;
mod relations;
mod types;

use ahash::AHashSet;

use self::columns::LimitedColumn;
pub(crate) use self::functions::row_functions;
use super::sql::{Answer, has_value};
use super::{Limit, Overloads};
use crate::Reason;
use crate::footprint::{Dependencies, Footprint};

/// How a reached relation is divided.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Partitioning {
    #[default]
    None,
    /// So few partitions that making a generic plan does no harm.
    Few,
    /// Too many for that, or the children of plain inheritance, which a generic plan never prunes.
    Many,
}

/// A label of an enum that the statement might read an inline string as.
struct Label {
    text: String,
    type_name: String,
}

/// The findings that a verdict on the statement rests on.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(crate) struct Cautions {
    pub partitioning: Partitioning,
    /// A string argument could be read differently as a parameter: the call is a cast, or the
    /// function takes any type.
    pub has_loose_functions: bool,
}

/// What a survey has found.
#[derive(Default)]
pub(crate) struct Findings {
    facts: Vec<String>,
    labels: Vec<Label>,
    /// The strings in the bodies of the functions that a plan may hold.
    inlined_strings: Vec<String>,
    /// The names of the added functions that can be called on a row as if they were its columns.
    row_functions: Vec<String>,
    limited_columns: Vec<LimitedColumn>,
    pub cautions: Cautions,
    /// The catalog was read under a transaction's snapshot, which may be older than its locks.
    pub is_from_old_snapshot: bool,
    /// Whether it reaches any relation.
    pub has_relations: bool,
    /// The columns of all the relations reached, which a cached statement's size grows with.
    pub columns: usize,
    /// The length of the stored trees of the views and policies reached, which it grows with too.
    pub definitions: usize,
}

impl Findings {
    /// The facts that a statement with these inline strings depends on.
    pub fn facts(&self, inline_strings: &[String]) -> Vec<String> {
        // Arrays may quote or escape the characters of a label.
        let plain = |text: &str| text.replace(['"', '\\'], "");
        let is_used = |label: &&Label| {
            let mut strings = inline_strings.iter().chain(&self.inlined_strings);
            strings.any(|string| match string.trim_start().starts_with(['{', '[']) {
                true if plain(string).contains(&plain(&label.text)) => true,
                _ => *string == label.text,
            })
        };
        // The guard holds the label's OID, as the statement does, and reads its text on each run.
        let keeps_its_text = |label: &Label| {
            let value = format!("{}::{}", super::literal(&label.text), label.type_name);
            has_value(&format!("{value}::pg_catalog.text"), &label.text, "text")
        };
        let label_facts = self.labels.iter().filter(is_used).map(keeps_its_text);
        self.facts.iter().cloned().chain(label_facts).collect()
    }

    /// Whether the statement may call a function in a way that the survey has not followed.
    pub fn misses_a_call_in(&self, footprint: &Footprint) -> bool {
        self.row_functions.iter().any(|name| footprint.fields.contains(name))
    }

    /// The index of each parameter that may not fit its column, with that column's limit.
    pub fn limits_on(&self, footprint: &Footprint, types: &[u32]) -> Vec<(usize, Limit)> {
        let mut limits = Vec::new();
        for store in &footprint.stores {
            let mut columns = self.limited_columns.iter();
            let Some(column) = columns.find(|column| column.is(&store.table, &store.column)) else {
                continue;
            };
            let may_not_fit =
                |&index: &usize| types.get(index).is_some_and(|&oid| column.limit.applies_to(oid));
            let params = store.params.iter().copied().filter(may_not_fit);
            limits.extend(params.map(|index| (index, column.limit)));
        }
        limits
    }

    /// Whether the facts depend on which strings are inline.
    pub fn has_labels(&self) -> bool {
        !self.labels.is_empty()
    }
}

/// Reads the answer to one question, and may ask more.
type Reader = fn(&mut Survey, &Answer) -> Result<(), Reason>;

struct Question {
    sql: String,
    reader: Reader,
}

pub(crate) struct Survey {
    dependencies: Dependencies,
    session: names::Session,
    /// The questions whose answers are awaited or yet to be asked for.
    open: Vec<Question>,
    answered: usize,
    findings: Findings,
    relations: relations::Reached,
    columns: columns::Reached,
    functions: functions::Reached,
    types: AHashSet<u32>,
    has_census_of_casts: bool,
}

/// A statement that reaches this much is not one that preparing would speed up noticeably.
const MOST_QUESTIONS: usize = 64;

impl Survey {
    /// The first query, which looks up the statement's names under the client's `search_path`.
    pub fn first_question(dependencies: &Dependencies) -> String {
        names::question(dependencies)
    }

    /// Starts from the answer to that query.
    pub fn start(
        dependencies: &Dependencies,
        overloads: Overloads,
        answer: &Answer,
    ) -> Result<Survey, Reason> {
        let mut survey = Survey {
            dependencies: dependencies.clone(),
            session: names::Session::default(),
            open: Vec::new(),
            answered: 0,
            findings: Findings::default(),
            relations: relations::Reached::default(),
            columns: columns::Reached::default(),
            functions: functions::Reached::default(),
            types: AHashSet::new(),
            has_census_of_casts: false,
        };
        survey.read_names(answer)?;
        survey.take_census_of_operators(overloads);
        if dependencies.casts_an_expression {
            survey.take_census_of_casts();
        }
        survey.refuse_folded_text_search()?;
        Ok(survey)
    }

    /// The client's `search_path`. The later questions must be asked under `pg_catalog` alone.
    pub fn search_path(&self) -> &str {
        &self.session.search_path
    }

    /// What to ask next. The survey is complete when there is nothing.
    pub fn questions(&self) -> Vec<&str> {
        self.open.iter().map(|question| question.sql.as_str()).collect()
    }

    /// Takes the answers to [`questions`](Self::questions), in their order.
    pub fn learn(&mut self, answers: Vec<Answer>) -> Result<(), Reason> {
        for (question, answer) in std::mem::take(&mut self.open).into_iter().zip(answers) {
            (question.reader)(self, &answer)?;
            self.answered += 1;
        }
        if self.open.is_empty() {
            self.refuse_folded_text_search()?;
            self.reach_owners_of_views()?;
        }
        if self.answered > MOST_QUESTIONS { Err(Reason::Unprovable) } else { Ok(()) }
    }

    /// The findings of a complete survey.
    pub fn finish(mut self) -> Findings {
        self.add_census_of_functions();
        self.find_limited_columns();
        let mut seen = AHashSet::new();
        self.findings.facts.retain(|fact| seen.insert(fact.clone()));
        self.findings
    }

    fn ask(&mut self, reader: Reader, sql: String) {
        self.open.push(Question { sql, reader });
    }

    fn assert(&mut self, fact: String) {
        self.findings.facts.push(fact);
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

/// The numbers in an answer with one column.
fn numbers(answer: &Answer) -> Result<Vec<u32>, Reason> {
    answer.iter().map(|row| number(columns::<1>(row)?[0])).collect()
}
