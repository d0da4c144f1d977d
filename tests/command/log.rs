//! The proxy's log.

use std::net::TcpStream;

use serde_json::Value;

use crate::harness::{PATIENCE, Proxy, assert_says, error_code, eventually, exchange};

/// Each of these puts one warning in the log.
fn send_bad_packets(proxy: &Proxy, count: usize) {
    for _ in 0..count {
        let mut socket = TcpStream::connect(("127.0.0.1", proxy.port)).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        assert_eq!(error_code(&exchange(&mut socket, &[0; 4])), Some("08P01"));
    }
}

/// More lines than the pipe and the proxy's queue hold together.
const FLOOD: usize = 3_000;

#[test]
fn a_log_that_nobody_reads_holds_up_no_query_and_its_lost_lines_are_counted() {
    let mut proxy = Proxy::with(&["--metrics", "0", "--threads", "1"]);
    let mut client = proxy.client();
    send_bad_packets(&proxy, FLOOD);
    assert_eq!(client.value("SELECT 1"), "1");
    eventually(|| proxy.metric("pending_logins") == 0.0);
    let dropped = proxy.metric("dropped_log_lines_total") as usize;
    assert!(dropped > 0);

    for _ in dropped..FLOOD {
        assert_says(&proxy.log_line(), "invalid length of startup packet");
    }
    assert_says(&proxy.log_line(), &format!(" {dropped} lines were dropped"));
}

#[test]
fn nor_does_it_hold_up_the_exit() {
    let mut proxy = Proxy::start();
    send_bad_packets(&proxy, FLOOD);
    proxy.signal();
    eventually(|| proxy.child.try_wait().unwrap().is_some_and(|status| status.success()));
}

#[test]
fn each_line_may_be_json_with_a_level() {
    let mut proxy = Proxy::with(&["--log-format", "json", "--log-level", "debug"]);
    let client = proxy.client();
    let line: Value = serde_json::from_str(&proxy.log_line()).unwrap();
    assert_eq!((&line["level"], &line["message"]), (&"DEBUG".into(), &"logged in".into()));
    assert_eq!(line["client"], client.socket.local_addr().unwrap().to_string());
    assert!(line["timestamp"].is_string());

    send_bad_packets(&proxy, 1);
    proxy.signal();
    let log = proxy.finish();
    let level_of = |line| serde_json::from_str::<Value>(line).unwrap()["level"].clone();
    let levels = Vec::from_iter(log.lines().map(level_of));
    assert!(levels.contains(&"WARN".into()) && levels.contains(&"INFO".into()), "{log}");
}
