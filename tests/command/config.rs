//! `--config`, the environment, and what SIGHUP makes of a changed file.

use std::fs;
use std::io::Write;
use std::net::TcpStream;
use std::process::Command;

use tempfile::NamedTempFile;

use crate::harness::{Proxy, assert_says, cancel_packet, start_up_error, tap};
use crate::support::client::{Client, query};
use crate::support::server::{self, SERVER};

struct Config(NamedTempFile);

impl Config {
    fn new(lines: &str) -> Config {
        let config = Config(NamedTempFile::new().unwrap());
        config.write(SERVER.port, lines);
        config
    }

    fn write(&self, upstream: u16, lines: &str) {
        fs::write(&self.0, format!("listen = 0\nupstream = '127.0.0.1:{upstream}'\n{lines}"))
            .unwrap();
    }

    fn path(&self) -> &str {
        self.0.path().to_str().unwrap()
    }

    fn command(&self) -> Command {
        let mut command = Command::new(crate::COMMAND);
        command.args(["proxy", "--metrics", "0", "--config", self.path()]);
        command
    }
}

#[test]
fn a_flag_wins_over_a_variable_and_that_over_the_file() {
    let config = Config::new("max-clients = 3\nobserve = true");
    let settings = |command: &mut Command| {
        let proxy = Proxy::of(command);
        (proxy.metric("max_clients"), proxy.metric("observing"))
    };
    let mut command = config.command();
    assert_eq!(settings(&mut command), (3.0, 1.0));
    command.env("PG_PARAMETERIZE_MAX_CLIENTS", "4").env("PG_PARAMETERIZE_OBSERVE", "off");
    assert_eq!(settings(&mut command), (4.0, 0.0));
    assert_eq!(settings(command.args(["--max-clients", "5", "--observe"])), (5.0, 1.0));

    let mut proxy = Proxy::of(config.command().arg("--observe"));
    assert_says(&proxy.reload(), "observe in the --config file has no effect");
}

#[test]
fn variables_alone_are_enough() {
    let mut command = Command::new(crate::COMMAND);
    command.arg("proxy").env("PG_PARAMETERIZE_LISTEN", "0");
    command.env("PG_PARAMETERIZE_UPSTREAM", SERVER.port.to_string());
    command.env("PG_PARAMETERIZE_STATEMENT_CACHE_CAPACITY", "0").args(["--metrics", "0"]);
    let proxy = Proxy::of(&mut command);
    assert_eq!(proxy.client().value("SELECT 1"), "1");
    assert_eq!(proxy.metric("simple_runs_total{reason=\"disabled\"}"), 1.0);
}

#[test]
fn the_file_is_read_however_it_was_saved() {
    let config = Config::new("# A comment.\nmax-clients = 1_000\n");
    let text = format!("\u{feff}{}", fs::read_to_string(&config.0).unwrap().replace('\n', "\r\n"));
    for bytes in [text.encode_utf16().flat_map(u16::to_le_bytes).collect(), text.into_bytes()] {
        fs::write(&config.0, bytes).unwrap();
        assert_eq!(Proxy::of(&mut config.command()).metric("max_clients"), 1000.0);
    }
}

#[test]
fn a_bad_file_is_explained() {
    for (lines, words) in [
        ("max_clients = 3", "no setting \"max_clients\""),
        ("config = 'other.toml'", "no setting \"config\""),
        ("help = true", "no setting \"help\""),
        ("[proxy]\nobserve = true", "no setting \"proxy\""),
        ("observe = 'false'", "observe must be true or false"),
        ("threads = true", "threads must be a string or a whole number"),
        ("threads = 0", "invalid value '0' for '--threads"),
        ("log-level = 'loud'", "error, warn, info, debug"),
        ("forbid = postgres://me:canary@db", "line 3 is not TOML"),
        ("listen = 1", "line 3 is not TOML: duplicate key"),
    ] {
        let config = Config::new(lines);
        let error = start_up_error(&["--config", config.path()]);
        assert_says(&error, words);
        assert!(error.contains(config.path()) && !error.contains("canary"), "{error}");
    }
    let empty = NamedTempFile::new().unwrap();
    assert_says(&start_up_error(&["--config", empty.path().to_str().unwrap()]), "--upstream");
    assert_says(&start_up_error(&[]), "--upstream");
}

#[test]
fn a_check_reads_the_files_and_listens_nowhere() {
    let (config, taken) = (Config::new(""), SERVER.port.to_string());
    let output = config.command().args(["--check", "--listen", &taken]).output().unwrap();
    assert!(output.status.success(), "{output:?}");
    let config = Config::new("forbid = 'missing.txt'");
    assert_says(&start_up_error(&["--check", "--config", config.path()]), "missing.txt: No such");
}

#[test]
fn a_hangup_turns_observing_off_and_on_and_drops_nobody() {
    let (port, recordings) = tap(SERVER.port);
    let config = Config::new("");
    config.write(port, "observe = true");
    let mut proxy = Proxy::of(&mut config.command());
    let mut client = proxy.client();
    client.run("BEGIN");
    for is_observing in [true, false, true, false] {
        config.write(port, &format!("eager = true\nobserve = {is_observing}"));
        assert_says(&proxy.reload(), "reloaded");
        assert_eq!(proxy.metric("observing"), f64::from(is_observing));
        // The first query may be preceded by the closing of earlier statements.
        client.run("SELECT");
        recordings.lock().unwrap()[0].clear();
        let before = proxy.metric("prepared_runs_total");
        let queries =
            Vec::from_iter((0..30).map(|n| format!("SELECT * FROM notes WHERE id = {n}")));
        queries.iter().for_each(|sql| drop(client.run(sql)));
        let sent = Vec::from_iter(queries.iter().flat_map(|sql| query(sql)));
        assert_eq!(recordings.lock().unwrap()[0] == sent, is_observing);
        assert_eq!(proxy.metric("prepared_runs_total") == before, is_observing);
    }
    assert_eq!(client.run("COMMIT").tags, ["COMMIT"]);
}

#[test]
fn a_hangup_applies_what_it_can_and_names_the_rest() {
    let config = Config::new("max-clients = 1");
    let mut proxy = Proxy::of(&mut config.command());
    let mut first = proxy.client();
    assert_says(&proxy.psql("SELECT 1", &[]), "too many clients");
    proxy.await_line("refusing clients");

    config.write(SERVER.port, "max-clients = 2\nthreads = 7");
    assert_says(&proxy.reload(), "threads has changed, and takes effect only after a restart");
    assert_says(&proxy.log_line(), "reloaded");
    assert_eq!(proxy.psql("SELECT 1", &[]), "1\n");

    config.write(SERVER.port, "max-clients = 3\nobserve = yes");
    assert_says(&proxy.reload(), "threads has changed");
    assert_says(&proxy.log_line(), "the earlier contents still apply");
    assert_eq!((proxy.metric("max_clients"), proxy.metric("observing")), (2.0, 0.0));

    config.write(SERVER.port, "observe = true\nforbid = 'missing.txt'\nlog-level = 'debug'");
    assert_says(&proxy.reload(), "missing.txt");
    assert_eq!(proxy.metric("observing"), 1.0);
    proxy.client();
    proxy.await_line("DEBUG logged in");
    assert_eq!(first.value("SELECT 1"), "1");
}

#[test]
fn a_new_upstream_gets_new_sessions_and_the_old_one_its_own_cancel_requests() {
    let (config, next) = (Config::new(""), server::start());
    let mut proxy = Proxy::of(&mut config.command());
    let (mut client, mut observer) = (proxy.client(), proxy.client());
    config.write(next.port, "");
    assert_says(&proxy.reload(), "reloaded");
    assert_eq!(Client::connect(proxy.port, "postgres").value("SHOW port"), next.port.to_string());

    client.send(&query("SELECT pg_sleep(20)"));
    observer.await_waiter("PgSleep");
    let mut canceller = TcpStream::connect(("127.0.0.1", proxy.port)).unwrap();
    canceller.write_all(&cancel_packet(&client.cancel_key)).unwrap();
    assert_eq!(client.reply().code(), Some("57014"));
}
