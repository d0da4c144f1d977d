//! What the proxy says that it has saved and spent, and the advice that it gives.

use serde_json::Value;

use crate::harness::{Proxy, assert_says};
use crate::support::server::SERVER;

fn join(n: u32) -> String {
    format!("SELECT a.id FROM notes a JOIN notes b USING (id) WHERE a.id = {n}")
}

fn with_defaults(options: &[&str]) -> Proxy {
    Proxy::with_only("0", &SERVER.port.to_string(), &[options, &["--metrics", "0"]].concat())
}

fn statements(proxy: &Proxy) -> Value {
    serde_json::from_str(&proxy.page("/statements")).unwrap()
}

/// The lines on exit that give times, from a proxy that logs JSON.
fn logged_times(proxy: &mut Proxy) -> Vec<Value> {
    proxy.signal();
    let log = proxy.finish();
    let lines = log.lines().map(|line| serde_json::from_str::<Value>(line).unwrap());
    Vec::from_iter(lines.filter(|line| line["saved_seconds"].is_number()))
}

#[track_caller]
fn assert_close(value: &Value, expected: f64) {
    assert!((value.as_f64().unwrap() - expected).abs() < 1e-9, "{value} is not {expected}");
}

#[test]
fn every_report_gives_the_same_times_whether_preparing_or_observing() {
    for (options, verb) in [(&[][..], "server gained"), (&["--observe"], "would have gained")] {
        let mut proxy = with_defaults(&[options, &["--log-format", "json"]].concat());
        let mut client = proxy.client();
        (0..1_000).for_each(|n| drop(client.run(&join(n))));

        let fingerprint = pg_parameterize::fingerprint(&join(0)).unwrap().to_string();
        let page = statements(&proxy);
        assert_says(&proxy.page("/"), "ms saved, ");
        let totals = ["saved_seconds", "spent_seconds"].map(|key| {
            let total = proxy.metric(&format!("{key}_total"));
            assert!(total > 0.0, "{page}");
            assert_close(&page[key], total);
            let listed = page["statements"].as_array().unwrap().iter();
            assert_close(&listed.map(|one| one[key].as_f64().unwrap()).sum::<f64>().into(), total);
            let series = format!("statement_{key}{{fingerprint=\"{fingerprint}\"}}");
            assert_close(&proxy.metric(&series).into(), total);
            (key, total)
        });

        let lines = logged_times(&mut proxy);
        let names = Vec::from_iter(lines.iter().map(|line| line["fingerprint"].as_str()));
        assert_eq!(names, [None, Some(&*fingerprint)]);
        for line in lines {
            assert_says(line["message"].as_str().unwrap(), verb);
            totals.iter().for_each(|&(key, total)| assert_close(&line[key], total));
        }
    }
}

#[test]
fn what_was_supposed_while_observing_is_never_reported_as_a_gain() {
    let config = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&config, "observe = true").unwrap();
    let mut proxy = with_defaults(&["--config", config.path().to_str().unwrap()]);
    let mut client = proxy.client();
    (0..200).for_each(|n| drop(client.run(&join(n))));
    let has_gained = |proxy: &Proxy| {
        let page = statements(proxy);
        let figures = [
            &page["saved_seconds"],
            &page["statements"][0]["saved_seconds"],
            &page["prepared_ratio"],
        ];
        figures.map(|figure| figure.as_f64().unwrap() > 0.0)
    };
    assert_eq!(has_gained(&proxy), [true; 3]);
    std::fs::write(&config, "observe = false").unwrap();
    assert_says(&proxy.reload(), "reloaded");
    assert_eq!(has_gained(&proxy), [false; 3]);
}

#[test]
fn the_log_sums_up_the_lesser_statements_and_shows_a_loss() {
    let mut proxy = Proxy::with(&["--log-format", "json"]);
    let mut client = proxy.client();
    // A fingerprint ignores most digits in a table's name.
    let tables = Vec::from_iter(('a'..='y').map(|letter| format!("table_{letter}")));
    tables.iter().for_each(|table| drop(client.run(&format!("CREATE TABLE {table} (id int)"))));
    for table in tables {
        (0..8).for_each(|_| drop(client.run(&format!("SELECT id FROM {table}"))));
    }
    let lines = logged_times(&mut proxy);
    assert_eq!((lines.len(), &lines[21]["fingerprint"]), (22, &"others".into()));
    let parts = lines[1..].iter().map(|line| line["spent_seconds"].as_f64().unwrap());
    assert_close(&lines[0]["spent_seconds"], parts.sum());
    assert_says(lines[0]["message"].as_str().unwrap(), "gained about -");
}

#[test]
fn a_pooler_is_advised_only_where_connections_are_short() {
    let advice = |proxy: &Proxy| {
        let page = statements(proxy);
        let mut reasons = page["reasons"].as_array().unwrap().iter();
        reasons.find(|one| one["reason"] == "new_connection").unwrap()["remedy"].to_string()
    };
    let proxy = with_defaults(&["--observe"]);
    let mut pool = [(); 10].map(|()| proxy.client());
    (0..30).for_each(|n| drop(pool[n % 10].run(&join(n as u32))));
    assert_says(&advice(&proxy), "connections already stay open");

    drop(pool);
    (0..60).for_each(|n| drop(proxy.client().run(&join(n))));
    assert_says(&advice(&proxy), "put a pooler");
}
