//! The flags for the library's settings, and the file of forbidden fingerprints.

use std::fs;

use tempfile::NamedTempFile;

use crate::harness::{Proxy, start_up_error};
use crate::support::client::Client;
use crate::support::server::SERVER;

fn point(n: u32) -> String {
    format!("SELECT * FROM notes WHERE id = {n} AND id <> 0 AND id <> -1 AND id <> -2")
}

fn fingerprint() -> String {
    pg_parameterize::fingerprint(&point(0)).unwrap().to_string()
}

/// Runs the query 30 times, and says whether any run was a prepared one.
fn is_prepared(proxy: &Proxy, client: &mut Client) -> bool {
    let before = proxy.metric("prepared_runs_total");
    for n in 0..30 {
        client.run(&point(n));
    }
    proxy.metric("prepared_runs_total") > before
}

#[test]
fn a_hangup_rereads_the_list_and_drops_nobody() {
    let file = NamedTempFile::new().unwrap();
    let mut proxy = Proxy::with(&["--metrics", "0", "--forbid", file.path().to_str().unwrap()]);
    let mut client = proxy.client();
    client.run("BEGIN");
    assert!(is_prepared(&proxy, &mut client));

    fs::write(&file, fingerprint()).unwrap();
    assert!(proxy.reload().contains("reloaded"));
    assert!(!is_prepared(&proxy, &mut client));
    assert!(proxy.page("/statements").contains(r#""reason": "forbidden""#));

    fs::write(&file, "# A mistake:\nSELECT 'canary'\n").unwrap();
    let line = proxy.reload();
    assert!(line.contains("line 2 is not a fingerprint") && !line.contains("canary"), "{line}");
    assert!(!is_prepared(&proxy, &mut client));

    fs::write(&file, "").unwrap();
    assert!(proxy.reload().contains("reloaded"));
    assert!(is_prepared(&proxy, &mut client));
    assert_eq!(client.run("COMMIT").tags, ["COMMIT"]);
}

#[test]
fn a_hangup_with_no_files_is_harmless() {
    let mut proxy = Proxy::start();
    let mut client = proxy.client();
    assert!(proxy.reload().contains("reloaded"));
    assert_eq!(client.value("SELECT 1"), "1");
}

#[test]
fn the_list_is_read_however_it_was_saved() {
    let text = format!("\u{feff}# Slow:\r\n\r\n\t{} -- notes\r\n", fingerprint().to_uppercase());
    let files = [
        format!("\u{feff}{}", fingerprint()).into_bytes(),
        text.replace('\n', "").into_bytes(),
        text.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        [b"# caf\xe9\n0000000000000001\n", fingerprint().as_bytes()].concat(),
        text.into_bytes(),
    ];
    for bytes in files {
        let file = NamedTempFile::new().unwrap();
        fs::write(&file, &bytes).unwrap();
        let proxy = Proxy::with(&["--metrics", "0", "--forbid", file.path().to_str().unwrap()]);
        assert!(!is_prepared(&proxy, &mut proxy.client()), "{bytes:?}");
    }
}

#[test]
fn a_bad_list_stops_the_start() {
    let file = NamedTempFile::new().unwrap();
    fs::write(&file, &fingerprint()[1..]).unwrap();
    let port = SERVER.port.to_string();
    for (path, expected) in [
        (file.path(), "line 1 is not a fingerprint"),
        (file.path().parent().unwrap(), "not a regular file"),
        (&file.path().with_extension("missing"), "No such file"),
    ] {
        let options = ["--listen", "0", "--upstream", &port, "--forbid", path.to_str().unwrap()];
        let error = start_up_error(&options);
        assert!(error.contains(expected), "{error}");
    }
}

#[test]
fn each_limit_reaches_the_library() {
    for (flag, value, reason) in [
        ("--statement-cache-capacity", "0", "disabled"),
        ("--max-query-bytes", "20", "too_long"),
        ("--max-statement-bytes", "80", "too_long"),
        ("--max-server-bytes", "1", "server_memory"),
    ] {
        let proxy = Proxy::with(&["--metrics", "0", flag, value]);
        assert!(!is_prepared(&proxy, &mut proxy.client()), "{flag}");
        assert!(
            proxy.metric(&format!("simple_runs_total{{reason=\"{reason}\"}}")) > 15.0,
            "{flag}"
        );
    }
    for (flag, value, series) in
        [("--max-shapes", 8, "shapes"), ("--max-shape-bytes", 50_000, "shape_bytes")]
    {
        let proxy = Proxy::with(&["--metrics", "0", flag, &value.to_string()]);
        let mut client = proxy.client();
        for n in 0..600 {
            client.run(&format!("SELECT 1 AS c{}", n / 2));
        }
        assert!(proxy.metric(series) <= f64::from(value), "{flag}");
    }
}

#[test]
fn a_statement_is_warming_until_it_is_hot() {
    let warming_runs = |options: &[&str]| {
        let options = [options, &["--metrics", "0"]].concat();
        let proxy = Proxy::with_only("0", &SERVER.port.to_string(), &options);
        is_prepared(&proxy, &mut proxy.client());
        proxy.metric("simple_runs_total{reason=\"warming\"}")
    };
    assert!(warming_runs(&[]) < 15.0);
    assert_eq!(warming_runs(&["--hot-after", "100"]), 30.0);
}

#[test]
fn a_statement_is_prepared_afresh_at_its_maximum_age() {
    let proxy = Proxy::with(&["--metrics", "0", "--max-age", "1"]);
    let mut client = proxy.client();
    assert!(is_prepared(&proxy, &mut client));
    let before = proxy.metric("prepares_total");
    client.run("SELECT pg_sleep(1.1)");
    assert!(is_prepared(&proxy, &mut client));
    assert!(proxy.metric("prepares_total") > before);
}

#[test]
fn extreme_settings_and_several_threads_work() {
    let most = u32::MAX.to_string();
    let capacity = usize::MAX.to_string();
    let mut options = vec!["--metrics", "0", "--threads", "3", "--hot-after", "0"];
    options.extend(["--max-shapes", "1000000", "--statement-cache-capacity", &capacity]);
    for flag in ["--max-age", "--max-query-bytes", "--max-statement-bytes", "--max-shape-bytes"] {
        options.extend([flag, &most]);
    }
    let proxy = Proxy::with(&options);
    for mut client in [(); 4].map(|()| proxy.client()) {
        assert!(is_prepared(&proxy, &mut client));
    }
}
