//! Follows the times of one statement's runs on one connection.
//!
//! A busy server slows some runs and not others, so lasting changes are judged by the quickest of
//! several runs.

use std::time::Duration;

/// A run is slow if it takes three times as long as usual, and this much more.
const NOISE: Duration = Duration::from_millis(2);
const PREPARED_RUNS: u8 = 24;
const SIMPLE_RUNS: u8 = 4;

/// What a run has shown.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Timing {
    Usual,
    /// This one run took far longer than the others.
    Slow,
    /// The prepared runs have become no quicker than simple ones, as when a table has outgrown its
    /// plan.
    Behind,
    /// They have become much slower.
    FarBehind,
}

#[derive(Default)]
pub(crate) struct Pace {
    /// How long runs have lately taken. One slow run hardly moves it.
    usual: Option<Duration>,
    /// The quickest run that was sent as it came, since that was last measured afresh.
    simple: Option<Duration>,
    stage: Stage,
}

enum Stage {
    /// This many prepared runs have been seen, and this was the quickest.
    Timing { runs: u8, quickest: Duration },
    /// They were slower than simple runs used to be, so some simple ones are being timed again.
    Comparing { runs: u8, prepared: Duration },
}

impl Default for Stage {
    fn default() -> Stage {
        Stage::Timing { runs: 0, quickest: Duration::MAX }
    }
}

impl Pace {
    /// Forgets the prepared runs, when their statement has been dropped.
    pub fn restart(&mut self) {
        self.stage = Stage::default();
    }

    pub fn wants_a_simple_run(&self) -> bool {
        matches!(self.stage, Stage::Comparing { .. })
    }

    pub fn record_simple(&mut self, elapsed: Duration) -> Timing {
        let simple = elapsed.min(self.simple.unwrap_or(elapsed));
        self.simple = Some(simple);
        self.usual = Some(self.usual.unwrap_or(simple).min(simple));
        let Stage::Comparing { runs, prepared } = self.stage else { return Timing::Usual };
        if runs + 1 < SIMPLE_RUNS {
            self.stage = Stage::Comparing { runs: runs + 1, prepared };
            return Timing::Usual;
        }
        self.stage = Stage::default();
        match prepared {
            _ if prepared > simple * 3 / 2 + Duration::from_micros(200) => Timing::FarBehind,
            _ if prepared > with_margin(simple) => Timing::Behind,
            _ => Timing::Usual,
        }
    }

    pub fn record_prepared(&mut self, elapsed: Duration) -> Timing {
        if let Stage::Timing { runs, quickest } = self.stage {
            let quickest = quickest.min(elapsed);
            self.stage = if runs + 1 < PREPARED_RUNS {
                Stage::Timing { runs: runs + 1, quickest }
            } else if self.simple.take_if(|simple| quickest > with_margin(*simple)).is_some() {
                Stage::Comparing { runs: 0, prepared: quickest }
            } else {
                Stage::default()
            };
        }
        let usual = self.usual.unwrap_or(elapsed);
        let limit = usual.saturating_mul(3).saturating_add(NOISE);
        self.usual = Some(usual - usual / 8 + elapsed.min(limit) / 8);
        if elapsed > limit { Timing::Slow } else { Timing::Usual }
    }
}

fn with_margin(simple: Duration) -> Duration {
    simple + simple / 8 + Duration::from_micros(20)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// What 100 runs show, if simple ones first took 100 µs and then these times.
    fn findings(simple: u64, prepared: u64) -> Vec<Timing> {
        let mut pace = Pace::default();
        pace.record_simple(Duration::from_micros(100));
        let timings = (0..100).map(|_| match pace.wants_a_simple_run() {
            true => pace.record_simple(Duration::from_micros(simple)),
            false => pace.record_prepared(Duration::from_micros(prepared)),
        });
        let mut findings = Vec::from_iter(timings.filter(|&timing| timing != Timing::Usual));
        findings.dedup();
        findings
    }

    #[test]
    fn prepared_runs_are_blamed_only_if_simple_ones_are_still_quicker() {
        assert_eq!(findings(100, 60), []);
        assert_eq!(findings(900, 800), []);
        assert_eq!(findings(100, 200), [Timing::Behind]);
        assert_eq!(findings(100, 800), [Timing::FarBehind]);
    }

    #[test]
    fn one_slow_run_stands_out_but_a_slow_server_soon_does_not() {
        let mut pace = Pace::default();
        pace.record_simple(Duration::from_micros(100));
        let timings = [(); 12].map(|()| pace.record_prepared(Duration::from_millis(5)));
        assert_eq!((timings[0], timings[11]), (Timing::Slow, Timing::Usual));
    }
}
