//! With default settings a relay prepares what pays, and its losses are bounded. The mock's clock
//! makes each part of a study take a set time.

use std::time::Duration;

use super::*;
use crate::support::mock::{Rig, kinds};

fn rig() -> Rig {
    let mut rig = Rig::new(RelayConfig::default(), usize::MAX);
    rig.mock.tick = Duration::from_micros(150);
    rig.latency = Duration::from_micros(200);
    rig
}

fn lookup(table: usize) -> Vec<u8> {
    query(&format!("SELECT a FROM t{table} WHERE id = 1"))
}

fn reconnect(rig: &mut Rig) {
    rig.relay = Relay::after_startup(&rig.group, Dialect::default());
}

#[test]
fn a_study_adds_no_round_trip_and_goes_outside_the_clients_transaction() {
    let mut rig = rig();
    for _ in 0..60 {
        for request in [query("BEGIN"), lookup(0), query("COMMIT")] {
            let before = rig.to_server.len();
            rig.send(&request).unwrap();
            let is_in_block = rig.relay.transaction_status() == TransactionStatus::InTransaction;
            let sent = kinds(&rig.to_server[before..]);
            assert!(!is_in_block || ["Q", "BDDECS"].contains(&sent.as_str()), "{sent}");
            let replies = rig.next_replies();
            rig.receive(&replies).unwrap();
            assert!(rig.relay.is_ready());
        }
    }
    let stats = rig.group.stats();
    assert!(stats.prepared_runs() > 35 && stats.saved_time() > stats.spent_time(), "{stats:?}");
}

#[test]
fn many_statements_in_rotation_are_all_prepared_in_the_end() {
    let mut rig = rig();
    (0..100).cycle().take(20_000).for_each(|table| drop(rig.exchange(&lookup(table))));
    assert_eq!(rig.group.stats().prepares(), 100);
}

#[test]
fn traffic_that_never_repays_a_study_costs_little() {
    let mut rig = rig();
    for table in 0..1_000 {
        (0..11).for_each(|_| drop(rig.exchange(&lookup(table))));
    }
    let stats = rig.group.stats();
    assert!(stats.reasons().any(|(reason, _)| reason == Reason::Budget));
    let loss = stats.spent_time().saturating_sub(stats.saved_time());
    assert!(loss < Duration::from_millis(20), "{stats:?}");
}

#[test]
fn short_connections_are_left_alone_and_a_long_one_is_not() {
    let mut rig = rig();
    for runs in [[5; 200].as_slice(), &[200]].concat() {
        assert_eq!(rig.group.stats().spent_time(), Duration::ZERO);
        reconnect(&mut rig);
        (0..runs).for_each(|_| drop(rig.exchange(&lookup(0))));
    }
    assert_eq!(rig.group.stats().prepares(), 1);
}

#[test]
fn a_connection_asks_nothing_that_another_vouches_for_and_runs_nothing_unvouched() {
    let mut rig = rig();
    (0..100).for_each(|_| drop(rig.exchange(&lookup(0))));
    let mut first =
        std::mem::replace(&mut rig.relay, Relay::after_startup(&rig.group, Dialect::default()));
    let (start, runs) = (rig.to_server.len(), rig.group.stats().prepared_runs());
    while rig.group.stats().prepares() < 2 {
        rig.exchange(&lookup(0));
    }
    rig.exchange(&lookup(0));
    assert_eq!(rig.group.stats().prepared_runs(), runs);
    for _ in 0..2 {
        std::mem::swap(&mut rig.relay, &mut first);
        rig.exchange(&lookup(0));
    }
    assert_eq!(rig.group.stats().prepared_runs(), runs + 2);
    let sent = String::from_utf8_lossy(&rig.to_server[start..]);
    assert!(!sent.contains("EXPLAIN") && !sent.contains("pg_class"));
}

#[test]
fn observing_foresees_the_share_that_would_be_prepared() {
    let shares = [false, true].map(|observe| {
        let mut rig = rig();
        rig.group.reconfigure(RelayConfig::default().observe(observe));
        (1..6_000_usize).for_each(|n| drop(rig.exchange(&lookup(n.trailing_zeros() as usize))));
        let stats = rig.group.stats();
        let observed = stats.reasons().find(|&(reason, _)| reason == Reason::Observing);
        (stats.prepared_runs() + observed.map_or(0, |(_, runs)| runs)) / 60
    });
    assert!(shares[0] > 80 && shares[0].abs_diff(shares[1]) <= 10, "{shares:?}");
}

#[test]
fn a_session_that_plans_every_run_is_left_alone() {
    let sql = "SELECT * FROM users WHERE id = {n}";
    let mut pair = Pair::by_default();
    pair.run("SET plan_cache_mode = force_custom_plan");
    (0..60).for_each(|n| pair.run(&numbered(sql, n)));
    assert_eq!(pair.reason_for(&numbered(sql, 60)), Some(Reason::NoGain));
    pair.run("RESET plan_cache_mode");
    assert!((0..2_000).any(|n| pair.is_prepared(&numbered(sql, n))));
}

#[test]
fn a_bad_value_is_no_strike_against_its_statement() {
    let sql = "SELECT id FROM users WHERE born = '2024-01-{n}'";
    let mut pair = Pair::new();
    assert!(pair.warm(sql));
    for _ in 0..40 {
        assert!(has_error(&pair.both(&numbered(sql, 99))));
        assert!(pair.is_prepared(&numbered(sql, 9)));
    }
    assert_eq!(pair.group.stats().prepares(), 1);
}
