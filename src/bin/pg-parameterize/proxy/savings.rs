//! The server's time that preparing has saved and cost, in all and by statement.

use std::cmp::Reverse;
use std::collections::HashMap;
use std::fmt;
use std::time::Duration;

use pg_parameterize::{Fingerprint, StatementReport};

/// Both are the library's estimates. While observing, they are what would have happened.
#[derive(Clone, Copy, Default)]
pub struct Savings {
    pub saved: Duration,
    pub spent: Duration,
}

impl Savings {
    pub fn of(report: &StatementReport) -> Savings {
        Savings { saved: report.saved_time(), spent: report.spent_time() }
    }

    fn plus(self, other: Savings) -> Savings {
        Savings { saved: self.saved + other.saved, spent: self.spent + other.spent }
    }

    fn size(self) -> Duration {
        self.saved + self.spent
    }
}

/// The gain, which is negative if more was spent than saved.
impl fmt::Display for Savings {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sign = if self.spent > self.saved { "-" } else { "" };
        write!(f, "{sign}{:.1?}", self.saved.abs_diff(self.spent))
    }
}

/// The `most` fingerprints with the largest figures, and then the sum of any others under the name
/// `others`. Several statements may have one fingerprint.
pub fn by_fingerprint(reports: &[StatementReport], most: usize) -> Vec<(String, Savings)> {
    let mut sums = HashMap::<Fingerprint, Savings>::new();
    for report in reports {
        let sum = sums.entry(report.fingerprint()).or_default();
        *sum = sum.plus(Savings::of(report));
    }
    sums.retain(|_, savings| !savings.size().is_zero());
    let mut rows = Vec::from_iter(sums.into_iter().map(|(key, sum)| (key.to_string(), sum)));
    rows.sort_by_key(|(_, savings)| Reverse(savings.size()));
    let others = rows.drain(most.min(rows.len())..).map(|(_, sum)| sum).reduce(Savings::plus);
    rows.extend(others.map(|sum| ("others".to_owned(), sum)));
    rows
}
