//! A number that the planner's estimates for a query rise with, and what is known of its plans.
//!
//! A plan that the server makes for two such numbers is taken to be its plan for all between them.

use std::ops::RangeInclusive;

use ahash::AHashMap;
use xxhash_rust::xxh3::xxh3_64;

use super::Profile;
use crate::relay::catalog::Answer;
use crate::relay::plan::Uneven;

pub(super) struct Measure {
    /// Without these, it is the number of items in the query's lists.
    pub weights: Option<Weights>,
    /// These get the generic plan.
    agreeing: Option<RangeInclusive<f64>>,
    /// These are the nearest on either side that do not.
    too_low: f64,
    too_high: f64,
}

/// The rows that the planner expects for each value of a column.
pub(super) struct Weights {
    /// The indices of the parameters that the column must equal.
    params: Vec<usize>,
    /// By the hash of the value.
    common: AHashMap<u64, f64>,
    other: f64,
    /// A value with more rows than this is far more common than most.
    heavy: f64,
}

impl Weights {
    /// Reads a column's most common values. `None` if they all weigh the same.
    pub fn read(column: Uneven, answer: &Answer) -> Option<Weights> {
        let Uneven { rows, params, is_exact, .. } = column;
        let distinct: f64 = answer.first()?.get(2)?.parse().ok()?;
        // A negative count is a share of the rows.
        let distinct = if distinct < 0.0 { -distinct * rows } else { distinct }.max(1.0);
        let heavy = 1.5 * rows / distinct + 8.0;
        let weight = |row: &Vec<String>| {
            Some((xxh3_64(row.first()?.as_bytes()), rows * row.get(1)?.parse::<f64>().ok()?))
        };
        let mut common = AHashMap::from_iter(answer.iter().filter_map(weight));
        let rest = rows - common.values().sum::<f64>();
        let mut other = (rest / (distinct - common.len() as f64).max(1.0)).max(0.0);
        if !is_exact {
            common.retain(|_, &mut weight| weight > heavy);
            other = 0.0;
        }
        (!common.is_empty()).then_some(Weights { params, common, other, heavy })
    }

    fn of(&self, value: &[u8]) -> f64 {
        let known = |value: &[u8]| self.common.get(&xxh3_64(value)).copied();
        if !value.starts_with(b"{") || known(value).is_some() {
            return known(value).unwrap_or(self.other);
        }
        let elements = value.split(|byte| b"{},\"".contains(byte)).filter(|it| !it.is_empty());
        elements.map(|element| known(element).unwrap_or(self.other)).sum()
    }
}

impl Measure {
    pub fn new(weights: Option<Weights>) -> Measure {
        Measure { weights, agreeing: None, too_low: f64::MIN, too_high: f64::MAX }
    }

    fn of(&self, profile: &Profile<'_>) -> f64 {
        let Some(weights) = &self.weights else { return profile.items as f64 };
        let values = weights.params.iter().filter_map(|&it| profile.values.get(it)?.as_deref());
        values.map(|value| weights.of(value)).sum()
    }

    /// Whether the query gets the generic plan, if that is known.
    pub fn agrees(&self, profile: &Profile<'_>) -> Option<bool> {
        let number = self.of(profile);
        if self.agreeing.as_ref().is_some_and(|range| range.contains(&number)) {
            return Some(true);
        }
        (number <= self.too_low || number >= self.too_high).then_some(false)
    }

    /// Takes note of a query that gets the generic plan.
    pub fn widen(&mut self, profile: &Profile<'_>) {
        let number = self.of(profile);
        let (least, most) = self.agreeing.take().map_or((number, number), |it| it.into_inner());
        self.agreeing = Some(least.min(number)..=most.max(number));
    }

    /// Takes note of one that does not. Returns whether this measure could be the cause.
    pub fn narrow(&mut self, profile: &Profile<'_>) -> bool {
        let number = self.of(profile);
        let unheard = || f64::MIN..=self.weights.as_ref().map_or(f64::MAX, |it| it.heavy);
        let blameless = self.agreeing.clone().unwrap_or_else(unheard);
        if number < *blameless.start() {
            self.too_low = self.too_low.max(number);
        } else if number > *blameless.end() {
            self.too_high = self.too_high.min(number);
        }
        !blameless.contains(&number)
    }
}
