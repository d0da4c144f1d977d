//! Decides whether preparing pays, and bounds the loss where it does not.
//!
//! A group has one balance, in the server's time. It opens with a small credit, and gains two thirds
//! of what prepared runs save and 2.5% of the least that all queries take. Every study is paid for in
//! advance, at an estimate, and settled by the server's own clock. None starts while the balance is
//! negative. So on any traffic the server loses at most the opening credit, that 2.5%, and the amount
//! by which the studies under way overrun their estimates.
//!
//! Within that bound, a statement is prepared on a connection once the runs that are expected there
//! would save more than preparing it costs. While the balance is low, the best returns go first.

use std::sync::Arc;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicI64, AtomicU32, AtomicU64};
use std::time::Duration;

const fn micros(count: u64) -> Duration {
    Duration::from_micros(count)
}

const OPENING_CREDIT: Duration = Duration::from_millis(10);
/// An old surplus is not there to be spent on traffic that has stopped paying.
const MOST_CREDIT: Duration = Duration::from_millis(500);
/// Below this balance, a study waits if one with a much better return has lately had to.
const SCARCE: Duration = Duration::from_millis(5);
const SHARE_OF_QUERIES: u32 = 40;
/// A statement that has run some number of times is expected to run this many times as often again.
const OPTIMISM: u32 = 4;

// These were measured as a backend's CPU time, and are rounded against preparing.

/// The least that any query takes of the server, in reading it and replying.
pub const LEAST_QUERY: Duration = micros(15);
/// What a run is supposed to save until its statement has been planned in a study.
const LEAST_GUESS: Duration = micros(30);
const MOST_GUESS: Duration = micros(500);
/// A backend's first study, which fills its caches of the catalog.
pub const FIRST_STUDY: Duration = micros(1_200);
/// Its first questions about the catalog, when no other connection can vouch for a statement.
pub const FIRST_SURVEY: Duration = micros(2_000);
/// Surveying and judging a statement, for all connections, besides the planning that this takes.
const JUDGING: Duration = micros(500);
/// Preparing a statement on one connection, likewise.
const INSTALLING: Duration = micros(150);
/// What a timed round takes before its first reading of the clock and after its last.
const AROUND_THE_CLOCK: Duration = micros(75);
/// A round of questions that was not timed.
pub const UNTIMED_ROUND: Duration = micros(300);
/// A prepared run that fails before it executes.
pub const FALLBACK: Duration = micros(80);

/// What the checks of a prepared run cost.
pub mod check {
    use super::{Duration, micros};

    pub const TRIPWIRE: Duration = micros(2);
    /// Binding and executing one of the relay's own statements.
    pub const STATEMENT: Duration = micros(5);
    pub const FACT: Duration = micros(2);
    pub const CATALOG_READ: Duration = micros(9);
    pub const TUNING: Duration = micros(15);
    pub const IMPATIENCE: Duration = micros(12);
    /// Setting and releasing a savepoint, and catching up with other sessions' changes.
    pub const SAVEPOINT: Duration = micros(15);
    pub const SECOND_BIND: Duration = micros(2);
}

/// What the server did in one round of a study.
#[derive(Default)]
pub struct Work {
    pub parses: u32,
    pub binds: u32,
    /// By the server's clock, unless that was not read.
    pub elapsed: Option<Duration>,
    /// Some of it came before the clock was first read, or after it was last.
    pub is_partly_untimed: bool,
}

impl Work {
    /// `own_time` is that of the statement which was studied. The clock also runs while a backend
    /// waits for a processor, so time beyond what such work takes with cold caches counts for little.
    pub fn cost(&self, own_time: Duration) -> Duration {
        let likely_most = micros(350) * self.parses + micros(20) * self.binds + 2 * own_time;
        let elapsed = self.elapsed.unwrap_or_default();
        let untimed = if self.is_partly_untimed || self.elapsed.is_none() {
            UNTIMED_ROUND
        } else {
            AROUND_THE_CLOCK
        };
        untimed + elapsed.min(likely_most) + elapsed.saturating_sub(likely_most) / 16
    }
}

/// What a prepared run is spared.
#[derive(Clone, Copy, Default)]
pub struct Saving {
    pub parsing: Duration,
    pub planning: Duration,
}

impl Saving {
    /// `planning` was timed with warm processor caches, which a query's own planning does not have. It
    /// is by the server's clock, which also runs while a backend waits, so the saving is kept below
    /// the time of the statement's quickest run.
    pub fn measured(planning: Duration, nodes: usize, quickest: Duration) -> Saving {
        let parsing = micros(10) + Duration::from_nanos(400) * nodes as u32;
        Saving { parsing, planning: (planning + planning.min(micros(25))).min(quickest * 3 / 4) }
    }

    /// From how much longer the statement's quickest run took than the quickest of any query.
    pub fn guessed(own_time: Duration) -> Saving {
        let total = (own_time * 2 / 3).clamp(LEAST_GUESS, MOST_GUESS);
        Saving { parsing: total / 3, planning: total - total / 3 }
    }

    pub fn total(self) -> Duration {
        self.parsing + self.planning
    }
}

/// The case for preparing one statement on one connection.
pub struct Prospect {
    /// What each run would save, after its checks.
    pub gain: Duration,
    pub planning: Duration,
    /// Its runs on this connection since anything last made it start afresh there.
    pub runs_here: u32,
    /// How many runs that has usually come to in the end, or 0 if it has not ended yet.
    pub usual_life: u32,
    /// Its runs on all connections, unless it has been judged already.
    pub runs_unjudged: Option<u64>,
    /// What this connection must spend once for all its statements, and what those would have saved.
    pub set_up: Duration,
    pub missed: Duration,
}

/// A request for studies.
#[derive(Clone, Copy)]
pub struct Bid {
    pub price: Duration,
    /// How many times over they are expected to repay what they cost.
    pub merit: f32,
}

impl Bid {
    /// For studies that go ahead whatever the balance is.
    pub const FREE: Bid = Bid { price: Duration::ZERO, merit: 0.0 };

    /// A price is the least that studies take. This is what they do on a backend with other work.
    pub fn usual_cost(self, is_judged: bool) -> Duration {
        self.price + if is_judged { micros(600) } else { micros(1_500) }
    }

    /// For one more round about a statement that is prepared already, and has had so many runs.
    pub fn for_a_round(gain: Duration, planning: Duration, runs: u32) -> Bid {
        let price = UNTIMED_ROUND + planning;
        Bid { price, merit: gain.div_duration_f32(price) * runs.saturating_mul(OPTIMISM) as f32 }
    }
}

impl Prospect {
    /// What preparing would cost, if the saving that is expected covers it.
    pub fn bid(&self) -> Option<Bid> {
        let Prospect { gain, runs_here, usual_life, .. } = *self;
        // Once it has far outlived the others, they are no guide.
        let expected = match runs_here >= usual_life.saturating_mul(2) {
            true => runs_here.saturating_mul(OPTIMISM),
            false => usual_life.saturating_sub(runs_here),
        };
        let mut price = INSTALLING + 2 * self.planning;
        let mut pays = gain.saturating_mul(expected) >= price;
        let mut own_share = price;
        if let Some(runs) = self.runs_unjudged {
            let everywhere = u32::try_from(runs).unwrap_or(u32::MAX).saturating_mul(OPTIMISM);
            let judging = JUDGING + 3 * self.planning;
            price += judging;
            own_share +=
                judging.mul_f32(runs_here as f32 / runs.max(runs_here.into()).max(1) as f32);
            pays &= gain.saturating_mul(everywhere.max(expected)) >= price;
        }
        if !self.set_up.is_zero() {
            pays &=
                self.missed.saturating_mul(expected) / runs_here.max(1) >= self.set_up + INSTALLING;
            price += self.set_up;
        }
        pays.then(|| Bid { price, merit: gain.div_duration_f32(own_share) * expected as f32 })
    }
}

/// The server's time that has been saved, and spent on studies and fallbacks.
#[derive(Default)]
pub struct Account {
    saved: AtomicU64,
    spent: AtomicU64,
}

impl Account {
    pub fn saved(&self) -> Duration {
        Duration::from_nanos(self.saved.load(Relaxed))
    }

    pub fn spent(&self) -> Duration {
        Duration::from_nanos(self.spent.load(Relaxed))
    }

    pub fn clear(&self) {
        self.saved.store(0, Relaxed);
        self.spent.store(0, Relaxed);
    }
}

pub struct Ledger {
    /// In nanoseconds.
    balance: AtomicI64,
    /// The best merit among the bids that have lately had to wait, as the bits of an `f32`.
    best_waiting: AtomicU32,
    pub total: Account,
}

fn nanoseconds(time: Duration) -> i64 {
    time.min(Duration::from_secs(3_600)).as_nanos() as i64
}

impl Ledger {
    pub fn new() -> Arc<Ledger> {
        let balance = AtomicI64::new(nanoseconds(OPENING_CREDIT));
        Arc::new(Ledger { balance, best_waiting: AtomicU32::new(0), total: Account::default() })
    }

    /// Starts afresh, as if there had been no traffic.
    pub fn reopen(&self) {
        self.balance.store(nanoseconds(OPENING_CREDIT), Relaxed);
        self.total.clear();
    }

    /// Takes note of a query that took the server at least this long.
    pub fn count_query(&self, time: Duration) {
        self.credit(time / SHARE_OF_QUERIES);
    }

    /// Takes note of a prepared run. Its checks may have cost more than it saved.
    pub fn count_run(&self, own: &Account, saving: Duration, checks: Duration) {
        let Some(gain) = saving.checked_sub(checks) else {
            return self.spend(own, checks - saving);
        };
        for account in [own, &self.total] {
            account.saved.fetch_add(nanoseconds(gain) as u64, Relaxed);
        }
        // The rest is never spent. A plan that is seldom run leaves the processor's caches, and then
        // saves about that much less than the estimate.
        self.credit(gain * 2 / 3);
    }

    pub fn spend(&self, own: &Account, cost: Duration) {
        for account in [own, &self.total] {
            account.spent.fetch_add(nanoseconds(cost) as u64, Relaxed);
        }
        self.balance.fetch_sub(nanoseconds(cost), Relaxed);
    }

    /// Sets the price of some studies aside, unless the group is in debt or has better uses for it.
    pub fn advance(self: &Arc<Ledger>, Bid { price, merit }: Bid) -> Option<Advance> {
        let best = f32::from_bits(self.best_waiting.load(Relaxed));
        let least = if merit < best / 2.0 { nanoseconds(SCARCE) } else { 0 };
        let withdraw = |balance: i64| (balance >= least).then(|| balance - nanoseconds(price));
        if !price.is_zero() && self.balance.fetch_update(Relaxed, Relaxed, withdraw).is_err() {
            // A bid is made again on each run of its statement, so one that is not soon fades.
            self.best_waiting.store(merit.max(best * 0.998).to_bits(), Relaxed);
            return None;
        }
        Some(Advance { ledger: self.clone(), left: price, rounds_left: Advance::MOST_ROUNDS })
    }

    fn credit(&self, amount: Duration) {
        if self.balance.load(Relaxed) < nanoseconds(MOST_CREDIT) {
            self.balance.fetch_add(nanoseconds(amount), Relaxed);
        }
    }
}

/// Time that is set aside for one statement's studies, so that they are not left half done. What is
/// left of it goes back when this is dropped.
pub struct Advance {
    ledger: Arc<Ledger>,
    left: Duration,
    rounds_left: u8,
}

impl Advance {
    const MOST_ROUNDS: u8 = 16;

    /// Covers a round that has been charged to the ledger. Returns whether it is good for another.
    pub fn cover(&mut self, cost: Duration) -> bool {
        let covered = cost.min(self.left);
        self.left -= covered;
        self.ledger.balance.fetch_add(nanoseconds(covered), Relaxed);
        self.rounds_left = self.rounds_left.saturating_sub(1);
        self.rounds_left > 0
    }
}

impl Drop for Advance {
    fn drop(&mut self) {
        self.cover(self.left);
    }
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn lookup(runs_here: u32, usual_life: u32) -> Prospect {
        Prospect {
            gain: micros(30),
            planning: micros(20),
            runs_here,
            usual_life,
            runs_unjudged: None,
            set_up: Duration::ZERO,
            missed: micros(30) * runs_here,
        }
    }

    fn bid(price: Duration) -> Bid {
        Bid { price, merit: 1.0 }
    }

    fn first_run_that_pays(prospect: impl Fn(u32) -> Prospect) -> Option<u32> {
        (1..1_000).find(|&runs| prospect(runs).bid().is_some())
    }

    #[test]
    fn a_statement_waits_longer_the_more_there_is_to_pay_for() {
        let unjudged = |runs: u32| Prospect { runs_unjudged: Some(runs.into()), ..lookup(runs, 0) };
        let unstudied = |runs| Prospect { set_up: FIRST_STUDY, ..unjudged(runs) };
        assert_eq!(first_run_that_pays(|runs| lookup(runs, 0)), Some(2));
        assert_eq!(first_run_that_pays(unjudged), Some(7));
        assert_eq!(first_run_that_pays(unstudied), Some(12));
        assert_eq!(
            first_run_that_pays(|runs| Prospect { gain: Duration::ZERO, ..lookup(runs, 0) }),
            None
        );
    }

    #[test]
    fn earlier_connections_show_how_long_this_one_will_last() {
        assert_eq!(first_run_that_pays(|runs| lookup(runs, 500)), Some(1));
        assert_eq!(first_run_that_pays(|runs| lookup(runs, 5)), Some(10));
    }

    #[test]
    fn what_an_advance_does_not_need_goes_back() {
        let (ledger, own) = (Ledger::new(), Account::default());
        let mut advance = ledger.advance(bid(2 * OPENING_CREDIT)).unwrap();
        assert!(ledger.advance(bid(micros(1))).is_none());
        ledger.spend(&own, micros(700));
        assert!(advance.cover(micros(700)));
        drop(advance);
        assert_eq!(ledger.balance.load(Relaxed), nanoseconds(OPENING_CREDIT - micros(700)));
        assert_eq!((own.spent(), ledger.total.spent()), (micros(700), micros(700)));
    }

    #[test]
    fn a_round_costs_what_the_clock_says_unless_the_backend_must_have_waited() {
        let cost = |elapsed| {
            Work { parses: 4, elapsed: Some(micros(elapsed)), ..Work::default() }
                .cost(Duration::ZERO)
        };
        assert_eq!([400, 1_400, 17_400].map(cost), [475, 1_475, 2_475].map(micros));
    }

    #[test]
    fn a_poor_return_waits_for_a_good_one_but_not_for_ever() {
        let (ledger, own) = (Ledger::new(), Account::default());
        let [poor, good] = [1.0, 10.0].map(|merit| Bid { price: micros(100), merit });
        ledger.spend(&own, OPENING_CREDIT + micros(1));
        assert!(ledger.advance(good).is_none());
        ledger.count_query(micros(600));
        assert!(ledger.advance(poor).is_none() && ledger.advance(good).is_some());
        assert!((0..1_000).any(|_| ledger.advance(poor).is_some()));
    }

    #[test]
    fn an_old_surplus_is_not_kept() {
        let (ledger, own) = (Ledger::new(), Account::default());
        (0..10_000).for_each(|_| ledger.count_run(&own, Duration::from_millis(1), Duration::ZERO));
        let advances = Vec::from_iter(std::iter::from_fn(|| ledger.advance(bid(MOST_CREDIT / 10))));
        assert_eq!((advances.len(), own.saved()), (11, Duration::from_secs(10)));
    }

    proptest! {
        #![proptest_config(ProptestConfig { rng_seed: RngSeed::Fixed(1), cases: 32, ..ProptestConfig::default() })]

        /// Each step is a query's time, what it saved if it was prepared, and the cost of a study
        /// that is wanted after it.
        #[test]
        fn no_traffic_loses_more_than_the_bound(
            steps in prop::collection::vec((15..300_u64, prop::option::weighted(0.1, 0..20_u64), 100..3_000_u64), 3_000),
        ) {
            let (ledger, own) = (Ledger::new(), Account::default());
            let mut clock = Duration::ZERO;
            for (time, saving, cost) in steps {
                clock += micros(time);
                ledger.count_query(micros(time));
                ledger.count_run(&own, micros(saving.unwrap_or(0)), Duration::ZERO);
                if let Some(mut advance) = ledger.advance(bid(micros(500))) {
                    ledger.spend(&own, micros(cost));
                    advance.cover(micros(cost));
                }
                let bound = OPENING_CREDIT + clock / SHARE_OF_QUERIES + micros(3_000);
                prop_assert!(own.spent().saturating_sub(own.saved()) <= bound);
            }
            prop_assert!(own.spent() > OPENING_CREDIT + clock / (2 * SHARE_OF_QUERIES));
        }
    }
}
