//! The queries of an approved statement that may still need another plan than its generic one.
//!
//! Such a query is sent as it came. A *look* asks how the server plans it, which either lays the
//! doubt to rest or confirms it.

use std::borrow::Cow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use smallvec::SmallVec;

use super::lock;
use super::measure::{Measure, Weights};
use crate::Reason;
use crate::relay::catalog::{Answer, Fixed, Question};
use crate::relay::plan::{Traits, Uneven};

/// How many further queries are compared where one is little evidence.
const SAMPLES: u8 = 2;

/// What a query's plan could depend on.
#[derive(Default)]
pub(crate) struct Profile<'a> {
    /// The text of each parameter's value, which is empty if it is not known. Padding has none.
    pub values: SmallVec<[Option<Cow<'a, [u8]>>; 8]>,
    /// The number of its values, without padding and with the elements of arrays.
    pub items: usize,
}

/// One query of a statement, kept so that the server can be asked how it would plan it.
pub(crate) struct Sample {
    /// The statement without its padding, and the declared types and the end of a Bind for that.
    pub sql: String,
    pub types: Vec<u32>,
    pub bind: Vec<u8>,
    pub profile: Profile<'static>,
    /// The index of each lifted string whose type the server infers, and whether it is cast.
    pub strings: Vec<(usize, bool)>,
    /// The indices of the arrays that are long enough for the server to hash them.
    pub long_arrays: Vec<usize>,
}

#[derive(Clone)]
pub(crate) enum Doubt {
    /// Too few queries have been compared, or the common values have not been read.
    Unsampled,
    /// Its value is more or less common than any that have been compared.
    Heavy,
    /// Its lists are shorter or longer than any that have been compared.
    Length,
    /// This other query was slow or timed out, after so long. No run is prepared until it is known why.
    Slow(Arc<Sample>, Duration),
}

impl Doubt {
    /// Why the query is sent as it came.
    pub fn reason(&self) -> Reason {
        match self {
            Doubt::Unsampled => Reason::Warming,
            Doubt::Heavy => Reason::HeavyValue,
            Doubt::Length => Reason::OtherPlan,
            Doubt::Slow(..) => Reason::SlowRun,
        }
    }
}

pub(crate) struct Doubts {
    /// No query can be in doubt, so a run need not take the lock.
    is_clear: AtomicBool,
    open: Mutex<Open>,
}

#[derive(Default)]
struct Open {
    samples_wanted: u8,
    unread: Vec<Uneven>,
    measures: Vec<Measure>,
    slow: Option<(Arc<Sample>, Duration)>,
    /// Slow runs up to this time have turned out to have other causes.
    tolerance: Duration,
}

impl Doubts {
    /// `has_agreed` says whether the first query got the generic plan.
    pub fn new(traits: Traits, first: &Profile<'_>, has_agreed: bool, is_eager: bool) -> Doubts {
        let mut open = Open {
            samples_wanted: SAMPLES * u8::from(traits.needs_samples && !is_eager)
                + u8::from(!has_agreed),
            unread: traits.uneven_columns,
            measures: Vec::from_iter(traits.depends_on_lengths.then(|| Measure::new(None))),
            ..Open::default()
        };
        if has_agreed {
            open.agree(first);
        }
        Doubts { is_clear: AtomicBool::new(open.is_clear()), open: Mutex::new(open) }
    }

    /// The doubt about a query if there is one, and whether it is worth a look.
    pub fn about<'a>(&self, profile: impl FnOnce() -> Profile<'a>) -> Option<(Doubt, bool)> {
        if self.is_clear.load(Relaxed) {
            return None;
        }
        let profile = profile();
        let open = lock(&self.open);
        if let Some((sample, elapsed)) = open.slow.clone() {
            return Some((Doubt::Slow(sample, elapsed), true));
        }
        let mut doubt = (!open.is_sampled()).then_some((Doubt::Unsampled, true));
        for measure in &open.measures {
            let own = if measure.weights.is_some() { Doubt::Heavy } else { Doubt::Length };
            match measure.agrees(&profile) {
                Some(true) => {}
                Some(false) => return Some((own, false)),
                None => _ = doubt.get_or_insert((own, true)),
            }
        }
        doubt
    }

    /// Whether enough queries have been compared for the usual one to be in no doubt.
    pub fn is_sampled(&self) -> bool {
        lock(&self.open).is_sampled()
    }

    /// What a look should ask besides the plan.
    pub fn questions(&self) -> Vec<Question> {
        let question = |Uneven { schema, table, column, .. }: &Uneven| {
            Question::Fixed(
                Fixed::CommonValues,
                vec![schema.clone(), table.clone(), column.clone()],
            )
        };
        lock(&self.open).unread.iter().map(question).collect()
    }

    /// Takes the result of a look, with the answers to [`questions`](Self::questions). Returns
    /// whether the generic plan may still be kept.
    pub fn settle(
        &self,
        doubt: &Doubt,
        profile: &Profile<'_>,
        agrees: bool,
        answers: &[Answer],
    ) -> bool {
        let mut open = lock(&self.open);
        for (column, answer) in std::mem::take(&mut open.unread).into_iter().zip(answers) {
            open.measures.extend(Weights::read(column, answer).map(|it| Measure::new(Some(it))));
        }
        let mut may_be_kept = agrees;
        if let Doubt::Slow(_, elapsed) = doubt {
            (open.slow, open.tolerance) = (None, open.tolerance.max(*elapsed * 2));
        } else if agrees {
            open.samples_wanted = open.samples_wanted.saturating_sub(1);
            open.agree(profile);
        } else {
            for measure in &mut open.measures {
                may_be_kept |= measure.narrow(profile);
            }
        }
        self.is_clear.store(open.is_clear(), Relaxed);
        may_be_kept
    }

    /// Takes note of a look that could not be made. A slow query may never be one that can be.
    pub fn excuse(&self, doubt: &Doubt) {
        let mut open = lock(&self.open);
        open.slow.take_if(|_| matches!(doubt, Doubt::Slow(..)));
        self.is_clear.store(open.is_clear(), Relaxed);
    }

    /// Takes note of a run that took so long, or with `None` of one that needs a look in any case.
    pub fn suspect(&self, elapsed: Option<Duration>, sample: impl FnOnce() -> Sample) {
        let mut open = lock(&self.open);
        if open.slow.is_none() && elapsed.is_none_or(|elapsed| elapsed > open.tolerance) {
            open.slow = Some((Arc::new(sample()), elapsed.unwrap_or_default()));
            self.is_clear.store(false, Relaxed);
        }
        // The cause of those runs may have passed, so each slow run is excused a little less.
        open.tolerance = open.tolerance * 15 / 16;
    }
}

impl Open {
    fn is_sampled(&self) -> bool {
        self.samples_wanted == 0 && self.unread.is_empty()
    }

    fn is_clear(&self) -> bool {
        self.measures.is_empty() && self.is_sampled() && self.slow.is_none()
    }

    fn agree(&mut self, profile: &Profile<'_>) {
        for measure in &mut self.measures {
            measure.widen(profile);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(value: &str, items: usize) -> Profile<'_> {
        Profile { values: [Some(Cow::Borrowed(value.as_bytes()))].into_iter().collect(), items }
    }

    /// Of 10,000 rows and 1,000 values, `big` has 2,000 and `even` has 12.
    fn doubts(is_exact: bool) -> Doubts {
        let [schema, table, column] = ["s", "t", "c"].map(String::from);
        let traits = Traits {
            tested_params: vec![0],
            uneven_columns: vec![Uneven {
                schema,
                table,
                column,
                rows: 1e4,
                params: vec![0],
                is_exact,
            }],
            needs_samples: false,
            depends_on_lengths: is_exact,
            early_expressions: Vec::new(),
        };
        let doubts = Doubts::new(traits, &profile("a", 8), true, false);
        assert!(matches!(doubts.about(|| profile("a", 8)), Some((Doubt::Unsampled, true))));
        let rows = [["big", "0.2", "1000"], ["even", "0.0012", "1000"]];
        let common = Vec::from(rows.map(|row| Vec::from(row.map(String::from))));
        assert!(doubts.settle(&Doubt::Unsampled, &profile("a", 8), true, &[common]));
        doubts
    }

    #[test]
    fn a_heavy_value_is_in_doubt_until_a_look_finds_the_same_plan() {
        for agrees in [false, true] {
            let doubts = doubts(false);
            let is_worth_a_look =
                |value| doubts.about(|| profile(value, 8)).map(|(_, is_worth)| is_worth);
            assert_eq!(
                ["even", "big", "{a,big}"].map(is_worth_a_look),
                [None, Some(true), Some(true)]
            );
            assert!(doubts.settle(&Doubt::Heavy, &profile("big", 8), agrees, &[]));
            assert_eq!(is_worth_a_look("big"), (!agrees).then_some(false));
        }
    }

    #[test]
    fn where_a_plan_could_show_every_common_value_is_in_doubt_unless_a_heavier_one_agrees() {
        let doubts = doubts(true);
        assert!(matches!(doubts.about(|| profile("even", 8)), Some((Doubt::Heavy, true))));
        assert!(doubts.settle(&Doubt::Heavy, &profile("big", 8), true, &[]));
        assert!(doubts.about(|| profile("even", 8)).is_none());
    }

    #[test]
    fn looks_find_the_lengths_of_list_that_get_the_generic_plan() {
        let doubts = doubts(true);
        for (items, agrees) in [(5, false), (7, true), (10, true), (12, false)] {
            assert!(doubts.settle(&Doubt::Length, &profile("a", items), agrees, &[]));
        }
        let is_worth_a_look =
            |items| doubts.about(|| profile("a", items)).map(|(_, is_worth)| is_worth);
        assert_eq!([5, 6, 7].map(is_worth_a_look), [Some(false), Some(true), None]);
        assert_eq!([10, 11, 12].map(is_worth_a_look), [None, Some(true), Some(false)]);
    }

    #[test]
    fn an_ordinary_value_with_another_plan_ends_the_approval() {
        assert!(!doubts(false).settle(&Doubt::Unsampled, &profile("even", 8), false, &[]));
    }
}
