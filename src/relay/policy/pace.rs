//! Follows the times of one statement's runs on one connection.

use std::time::Duration;

/// No difference below this counts.
const NOISE: Duration = Duration::from_millis(1);
/// This many slow runs in a row start a trial.
const SLOW_STREAK: u8 = 4;
/// A trial has this many runs of each kind.
const TRIAL_RUNS: usize = 5;

fn slow_beyond(usual: Duration) -> Duration {
    usual.saturating_mul(3).saturating_add(NOISE)
}

/// How long its prepared runs have lately taken.
pub(crate) struct Pace(Option<Duration>);

impl Pace {
    pub fn starting_at(usual: Option<Duration>) -> Pace {
        Pace(usual)
    }

    /// Takes in a run, and returns whether it was suspiciously slow. One slow run hardly moves the
    /// pace, but a server that stays slow soon does.
    pub fn is_suspicious(&mut self, elapsed: Duration) -> bool {
        let usual = self.0.unwrap_or(elapsed);
        let limit = slow_beyond(usual);
        self.0 = Some(usual - usual / 8 + elapsed.min(limit) / 8);
        elapsed > limit
    }
}

/// Catches a statement that is always slower when prepared, for a reason that no plan shows: an
/// array that is searched and not hashed, say. Simple and prepared runs take turns, so a busy
/// server or a contended lock slows both alike.
pub(crate) enum Trial {
    /// The host has given no times.
    Untimed,
    Trusting {
        simple_time: Duration,
        slow_streak: u8,
    },
    Comparing {
        simple: Vec<Duration>,
        prepared: Vec<Duration>,
    },
}

impl Trial {
    pub fn starting_at(simple_time: Option<Duration>) -> Trial {
        match simple_time {
            Some(simple_time) => Trial::Trusting { simple_time, slow_streak: 0 },
            None => Trial::Untimed,
        }
    }

    pub fn wants_a_simple_run(&self) -> bool {
        matches!(self, Trial::Comparing { simple, prepared } if simple.len() == prepared.len())
    }

    pub fn record_simple(&mut self, elapsed: Option<Duration>) {
        match (self.wants_a_simple_run(), elapsed, &mut *self) {
            (true, Some(elapsed), Trial::Comparing { simple, .. }) => simple.push(elapsed),
            (true, None, _) => *self = Trial::Untimed,
            _ => {}
        }
    }

    /// Returns whether this run ends a trial that the statement has lost.
    pub fn record_prepared(&mut self, elapsed: Duration) -> bool {
        match self {
            Trial::Untimed => {}
            Trial::Trusting { simple_time, slow_streak } => {
                *slow_streak =
                    if elapsed > slow_beyond(*simple_time) { *slow_streak + 1 } else { 0 };
                if *slow_streak == SLOW_STREAK {
                    *self = Trial::Comparing { simple: Vec::new(), prepared: Vec::new() };
                }
            }
            Trial::Comparing { simple, prepared } => {
                prepared.push(elapsed);
                if prepared.len() == TRIAL_RUNS {
                    // One simple run may have been slow by chance.
                    simple.sort_unstable();
                    let simple_time = simple[TRIAL_RUNS - 2];
                    let has_lost = prepared.iter().all(|&time| time > slow_beyond(simple_time));
                    *self = Trial::starting_at(Some(simple_time));
                    return has_lost;
                }
            }
        }
        false
    }
}
