//! The queries of an approved statement that may still need another plan than its generic one.
//!
//! Such a query is sent as it came. A *look* asks how the server plans it, which either lays the
//! doubt to rest or confirms it.

use std::borrow::Cow;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use ahash::AHashMap;
use smallvec::SmallVec;
use xxhash_rust::xxh3::xxh3_64;

use super::lock;
use crate::Reason;
use crate::relay::catalog::{Answer, Fixed, Question};
use crate::relay::plan::{Traits, Uneven};

/// How many further queries are compared where one is little evidence.
const SAMPLES: u8 = 2;
/// A heavy value is worth a look once it has come this often.
const SIGHTINGS_FOR_A_LOOK: u8 = 8;
const CONFIRMED: u8 = u8::MAX;

/// What a query's plan could depend on.
#[derive(Default)]
pub(crate) struct Profile<'a> {
    /// The text of each parameter's value, or nothing if that is not known.
    pub values: SmallVec<[Cow<'a, [u8]>; 8]>,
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
    /// It has a value that is far more common than most.
    Heavy,
    /// Its lists are shorter than any that have been compared.
    Short,
    /// This other query was slow or timed out, after so long. No run is prepared until it is known why.
    Slow(Arc<Sample>, Duration),
}

impl Doubt {
    /// Why the query is sent as it came.
    pub fn reason(&self) -> Reason {
        match self {
            Doubt::Unsampled => Reason::Warming,
            Doubt::Heavy => Reason::HeavyValue,
            Doubt::Short => Reason::OtherPlan,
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
    /// For some parameters, the hash of each heavy value with how often it has come.
    heavy: Vec<(Vec<usize>, AHashMap<u64, u8>)>,
    /// The fewest items that are known to get the generic plan, and the most that are known not to.
    least_items: usize,
    too_few_items: Option<usize>,
    slow: Option<(Arc<Sample>, Duration)>,
    /// Slow runs up to this time have turned out to have other causes.
    tolerance: Duration,
}

impl Doubts {
    /// `has_agreed` says whether the first query, which had this many items, got the generic plan.
    pub fn new(traits: Traits, items: usize, has_agreed: bool, is_eager: bool) -> Doubts {
        let open = Open {
            samples_wanted: SAMPLES * u8::from(traits.needs_samples && !is_eager)
                + u8::from(!has_agreed),
            unread: traits.uneven_columns,
            least_items: if traits.depends_on_lengths { items } else { 0 },
            ..Open::default()
        };
        Doubts { is_clear: AtomicBool::new(open.is_clear()), open: Mutex::new(open) }
    }

    /// The doubt about a query if there is one, and whether it is worth a look.
    pub fn about<'a>(&self, profile: impl FnOnce() -> Profile<'a>) -> Option<(Doubt, bool)> {
        if self.is_clear.load(Relaxed) {
            return None;
        }
        let profile = profile();
        let mut open = lock(&self.open);
        if let Some((sample, elapsed)) = open.slow.clone() {
            return Some((Doubt::Slow(sample, elapsed), true));
        }
        let mut most_sightings = None;
        open.for_each_heavy(&profile, |sightings| {
            *sightings += u8::from(*sightings < SIGHTINGS_FOR_A_LOOK);
            most_sightings = most_sightings.max(Some(*sightings));
            true
        });
        match most_sightings {
            Some(sightings) => Some((Doubt::Heavy, sightings == SIGHTINGS_FOR_A_LOOK)),
            None if !open.is_sampled() => Some((Doubt::Unsampled, true)),
            None if profile.items < open.least_items => {
                Some((Doubt::Short, Some(profile.items) > open.too_few_items))
            }
            None => None,
        }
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
            let values =
                AHashMap::from_iter(heavy_values(answer, column.rows).map(|hash| (hash, 0)));
            open.heavy.push((column.params, values));
        }
        let mut is_heavy = false;
        open.for_each_heavy(profile, |sightings| {
            (*sightings, is_heavy) = (CONFIRMED, true);
            !agrees
        });
        let may_be_kept = match doubt {
            Doubt::Slow(_, elapsed) => {
                (open.slow, open.tolerance) = (None, open.tolerance.max(*elapsed * 2));
                agrees
            }
            Doubt::Short if !agrees => {
                open.too_few_items = Some(profile.items);
                true
            }
            _ => agrees || is_heavy,
        };
        if agrees && !is_heavy {
            open.samples_wanted = open.samples_wanted.saturating_sub(1);
            open.least_items = open.least_items.min(profile.items);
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
        let has_no_heavy_value = self.heavy.iter().all(|(_, values)| values.is_empty());
        has_no_heavy_value && self.is_sampled() && self.least_items == 0 && self.slow.is_none()
    }

    /// Visits the count of each heavy value in a query, and forgets the value if `keep` says no.
    fn for_each_heavy(&mut self, profile: &Profile<'_>, mut keep: impl FnMut(&mut u8) -> bool) {
        for (params, heavy) in &mut self.heavy {
            for value in params.iter().filter_map(|&index| profile.values.get(index)) {
                let array = if value.starts_with(b"{") { &value[..] } else { &[] };
                let elements =
                    array.split(|byte| b"{},\"".contains(byte)).filter(|it| !it.is_empty());
                for hash in elements.chain([&value[..]]).map(xxh3_64) {
                    if heavy.get_mut(&hash).is_some_and(|sightings| !keep(sightings)) {
                        heavy.remove(&hash);
                    }
                }
            }
        }
    }
}

/// The hashes of the values for which the planner expects far more rows than for a parameter.
fn heavy_values(common: &Answer, rows: f64) -> impl Iterator<Item = u64> {
    common.iter().filter_map(move |row| {
        let [value, share, distinct] = row.as_slice() else { return None };
        let (share, distinct) = (share.parse::<f64>().ok()?, distinct.parse::<f64>().ok()?);
        // A negative count is a share of the rows.
        let usual = if distinct < 0.0 { -1.0 / distinct } else { rows / distinct.max(1.0) };
        (share * rows > 1.5 * usual + 8.0).then(|| xxh3_64(value.as_bytes()))
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    fn profile(value: &str, items: usize) -> Profile<'_> {
        Profile { values: [Cow::Borrowed(value.as_bytes())].into_iter().collect(), items }
    }

    /// Of 10,000 rows and 1,000 values, `big` has 2,000 and `even` has 12.
    fn doubts(depends_on_lengths: bool) -> Doubts {
        let [schema, table, column] = ["s", "t", "c"].map(String::from);
        let traits = Traits {
            tested_params: vec![0],
            uneven_columns: vec![Uneven { schema, table, column, rows: 1e4, params: vec![0] }],
            needs_samples: false,
            depends_on_lengths,
            early_calls: Vec::new(),
        };
        let doubts = Doubts::new(traits, 8, true, false);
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
                [None, Some(false), Some(false)]
            );
            assert_eq!(["big"; 6].map(is_worth_a_look)[4..], [Some(false), Some(true)]);
            assert!(doubts.settle(&Doubt::Heavy, &profile("big", 8), agrees, &[]));
            assert_eq!(is_worth_a_look("big"), (!agrees).then_some(false));
        }
    }

    #[test]
    fn looks_find_the_shortest_list_that_gets_the_generic_plan() {
        let doubts = doubts(true);
        for (items, agrees) in [(5, false), (7, true)] {
            assert!(doubts.settle(&Doubt::Short, &profile("a", items), agrees, &[]));
        }
        let is_worth_a_look =
            |items| doubts.about(|| profile("a", items)).map(|(_, is_worth)| is_worth);
        assert_eq!([5, 6, 7].map(is_worth_a_look), [Some(false), Some(true), None]);
    }

    #[test]
    fn an_ordinary_value_with_another_plan_ends_the_approval() {
        assert!(!doubts(false).settle(&Doubt::Unsampled, &profile("even", 8), false, &[]));
    }
}
