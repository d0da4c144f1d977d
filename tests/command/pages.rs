//! The pages of `--metrics`, and `--observe`.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::net::{TcpListener, TcpStream};

use regex::Regex;
use serde_json::Value;

use crate::harness::{Proxy, assert_says, eventually, kill, startup_packet, tap};
use crate::support::client::{Client, SYNC, execute, parse, query};
use crate::support::server::{self, SERVER};

fn statements(proxy: &Proxy) -> Value {
    serde_json::from_str(&proxy.page("/statements")).unwrap()
}

#[test]
fn the_pages_count_both_protocols_and_hold_no_value() {
    let proxy = Proxy::with(&["--metrics", "0"]);
    let mut client = proxy.client();
    let sql = |n| format!("SELECT /* canary */ 'canary' FROM notes WHERE id = 98765{n}");
    for n in 0..30 {
        client.run("BEGIN");
        client.run(&sql(n));
        client
            .send(&[parse("", "SELECT 'canary' FROM users"), execute(""), SYNC.to_vec()].concat());
        assert_eq!(client.reply().error, None);
        client.run("COMMIT");
    }
    assert!(client.query("SELECT 'canary' 'canary'").error.is_some());

    assert_eq!(proxy.metric("queries_total"), 61.0);
    assert_eq!(proxy.metric("transaction_control_total"), 60.0);
    assert_eq!(proxy.metric("clients"), 1.0);
    let prepared = proxy.metric("prepared_runs_total");
    assert!(prepared > 40.0);
    assert_eq!(proxy.metric("prepared_ratio"), prepared / 61.0);

    let metrics = proxy.page("/metrics");
    let label = r#"\w+="([^"\\]|\\.)*""#;
    let sample = Regex::new(&format!(r"^(\w+)(\{{{label}(,{label})*\}})? ([\d.]+)$")).unwrap();
    let mut simple = 0.0;
    for line in metrics.lines().filter(|line| !line.starts_with('#')) {
        let name = &sample.captures(line).expect(line)[1];
        assert_eq!(metrics.matches(&format!("# TYPE {name} ")).count(), 1);
        if name == "pg_parameterize_simple_runs_total" {
            simple += line.rsplit_once(' ').unwrap().1.parse::<f64>().unwrap();
        }
    }
    assert_eq!(prepared + simple, 61.0);

    let page = statements(&proxy);
    let listed = page["statements"].as_array().unwrap();
    let fingerprint = pg_parameterize::fingerprint(&sql(0)).unwrap().to_string();
    let statement = listed.iter().find(|one| one["fingerprint"] == fingerprint).unwrap();
    assert_eq!(statement["state"], "prepared");
    assert!(statement["text"].as_str().unwrap().contains("FROM notes WHERE id = $"));
    assert!(statement["mean_prepared_seconds"].as_f64().unwrap() > 0.0);
    let runs = listed.iter().map(|one| one["prepared_runs"].as_f64().unwrap());
    assert_eq!(runs.sum::<f64>(), prepared);
    for page in [metrics, page.to_string(), proxy.page("/")] {
        assert!(!page.contains("canary"), "{page}");
    }
    assert!(listed.iter().all(|one| !one["text"].as_str().unwrap().contains("98765")));
}

#[test]
fn other_requests_are_refused_and_silent_connections_keep_nobody_out() {
    let proxy = Proxy::with(&["--metrics", "0"]);
    let connect = |_| TcpStream::connect(("127.0.0.1", proxy.pages_port)).unwrap();
    let _silent = Vec::from_iter((0..50).map(connect));
    for (request, status) in
        [("GET /other", 404), ("POST /metrics", 405), ("\x01", 400), ("GET /metrics?x", 200)]
    {
        assert!(proxy.request(request).starts_with(&format!("HTTP/1.1 {status}")), "{request}");
    }
}

#[test]
fn observing_changes_nothing_and_reports_shares_and_remedies() {
    let (port, recordings) = tap(SERVER.port);
    let mut proxy = Proxy::with_only("0", &port.to_string(), &["--observe", "--metrics", "0"]);
    let mut client = proxy.client();
    let mut sent = startup_packet("postgres", &proxy.database);
    let point = |n| format!("SELECT * FROM notes WHERE id = {n}");
    let traced = (0..50).map(|n| format!("SELECT 1 /* trace {n} */"));
    for sql in (0..120).map(point).chain(traced).chain(["BEGIN", "COMMIT"].map(String::from)) {
        client.run(&sql);
        sent.extend(query(&sql));
    }
    assert_eq!(recordings.lock().unwrap()[0], sent);
    for n in 0..30 {
        proxy.client().run(&point(n));
    }

    let page = statements(&proxy);
    assert_eq!((&page["queries"], &page["transaction_control"]), (&200.into(), &2.into()));
    let ratio = page["prepared_ratio"].as_f64().unwrap();
    assert!((0.3..0.6).contains(&ratio), "{page}");
    assert_eq!((proxy.metric("prepared_ratio"), proxy.metric("prepares_total")), (ratio, 0.0));
    let reasons = page["reasons"].as_array().unwrap();
    assert_eq!(reasons.iter().find(|one| one["reason"] == "comment").unwrap()["ratio"], 0.25);
    assert!(reasons.is_sorted_by_key(|one| Reverse(one["queries"].as_u64())), "{page}");

    let metrics = proxy.page("/metrics");
    proxy.signal();
    let log = proxy.finish();
    assert!(log.contains(&format!("{:.1}% would have been prepared", ratio * 100.0)), "{log}");
    for report in [log, metrics, page.to_string()] {
        assert!(report.contains("--drop-comments") && report.contains("Keep connections open"));
    }
}

#[test]
fn the_status_page_keeps_names_as_text_and_loads_nothing() {
    let proxy = Proxy::with(&["--metrics", "0"]);
    let mut client = proxy.client();
    client.run(r#"CREATE TABLE "<script>" ("&lt;" int)"#);
    for n in 0..30 {
        client.run(&format!(r#"SELECT "&lt;" FROM "<script>" WHERE "&lt;" < {n}"#));
        client.run("SELECT 1; SELECT 2");
    }
    let response = proxy.request("GET /");
    assert_says(&response, "content-security-policy: default-src 'none'");
    assert_says(&response, "SELECT &quot;&amp;lt;&quot; FROM &quot;&lt;script&gt;&quot;");
    assert_says(&response, "Send one statement in each query.");
    for sign in ["<script", "<link", "src=", "url(", "//"] {
        assert!(!response.contains(sign), "{response}");
    }
}

#[test]
fn health_follows_the_server_and_leaves_nothing_in_its_log() {
    let server = server::start();
    let proxy = Proxy::between("0", &server.port.to_string(), &["--metrics", "0"]);
    let mut admin = Client::connect(server.port, "postgres");
    let read_log = "SELECT pg_read_file('../log')";
    let before = admin.value(read_log);
    assert_eq!(proxy.page("/health"), "The server answers.\n");
    admin.run("SELECT pg_sleep(0.2)");
    assert_eq!(admin.value(read_log), before);

    let pid = admin.value("SELECT split_part(pg_read_file('postmaster.pid'), E'\\n', 1)");
    kill("INT", pid.parse().unwrap());
    eventually(|| proxy.request("GET /health").starts_with("HTTP/1.1 503"));
}

#[test]
fn a_server_that_hangs_or_is_something_else_is_not_healthy() {
    let (silent, web) =
        (TcpListener::bind("127.0.0.1:0").unwrap(), Proxy::with(&["--metrics", "0"]));
    for (port, words) in
        [(silent.local_addr().unwrap().port(), "timed out"), (web.pages_port, "not PostgreSQL")]
    {
        let response =
            Proxy::between("0", &port.to_string(), &["--metrics", "0"]).request("GET /health");
        assert!(response.starts_with("HTTP/1.1 503") && response.contains(words), "{response}");
    }
}

#[test]
fn the_manual_lists_each_metric_and_key_and_no_other() {
    let proxy = Proxy::with(&["--metrics", "0"]);
    let mut client = proxy.client();
    (0..30).for_each(|n| drop(client.run(&format!("SELECT {n}"))));
    let names_in = |text: &str, pattern: &str| {
        let pattern = Regex::new(pattern).unwrap();
        BTreeSet::from_iter(pattern.captures_iter(text).map(|found| found[1].to_owned()))
    };
    let listed = |heading: &str| {
        let (_, rest) = include_str!("../../docs/monitoring.md").split_once(heading).unwrap();
        names_in(rest.split("\n## ").next().unwrap(), r"(?m)^\| `(\w+)")
    };
    let metrics = names_in(&proxy.page("/metrics"), r"# TYPE pg_parameterize_(\w+)");
    assert_eq!(listed("## Metrics"), metrics);
    let keys = names_in(&proxy.page("/statements"), r#"(?m)^ +"(\w+)":"#);
    assert_eq!(listed("## Statements as JSON"), keys);
}
