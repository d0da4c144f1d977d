//! Real drivers, each in its simple and its unnamed mode, directly and through the proxy.
//! `scripts/setup clients` installs them.

mod with_tokio;

use std::process::Command;

use crate::harness::Proxy;
use crate::support::client::Client;
use crate::support::server::SERVER;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/command/clients");

/// `work` is given the mode, the port and the database, and returns all that the driver was told.
fn compare(work: impl Fn(&str, u16, &str) -> String) {
    for mode in ["simple", "unnamed"] {
        let proxy = Proxy::with(&["--metrics", "0"]);
        let targets = [(SERVER.port, SERVER.database()), (proxy.port, proxy.database.clone())];
        let [direct, proxied] = targets.map(|(port, database)| {
            Client::connect(SERVER.port, &database).run(include_str!("schema.sql"));
            work(mode, port, &database)
        });
        assert_eq!(direct.matches("22012").count(), 4, "{mode}: {direct}");
        assert!(direct.lines().count() >= 800, "{mode}: {direct}");
        assert_eq!(proxied, direct, "{mode}");
        assert!(proxy.metric("prepared_ratio") > 0.85, "{mode}: {}", proxy.page("/statements"));
    }
}

fn compare_program(program: &str, arguments: &[&str]) {
    compare(|mode, port, database| {
        let output = Command::new(program)
            .args(arguments)
            .arg(mode)
            .current_dir(FOLDER)
            .env("NODE_PATH", concat!(env!("CARGO_MANIFEST_DIR"), "/target/clients/node_modules"))
            .envs([("PGHOST", "127.0.0.1"), ("PGUSER", "postgres"), ("PGDATABASE", database)])
            .env("PGPORT", port.to_string())
            .output()
            .unwrap_or_else(|error| panic!("{program}: {error}. Run scripts/test"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    });
}

#[test]
fn psycopg_3() {
    compare_program("/usr/bin/python3", &["with_psycopg.py"]);
}

#[test]
fn node_postgres() {
    compare_program("node", &["with_node.js"]);
}

#[test]
fn pgjdbc() {
    compare_program("java", &["-cp", "/usr/share/java/postgresql.jar", "WithJdbc.java"]);
}

#[test]
fn tokio_postgres() {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    compare(|mode, port, database| runtime.block_on(with_tokio::work(mode, port, database)));
}
