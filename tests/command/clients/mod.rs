//! Real drivers, in each form that they can send a query in, directly and through the proxy.
//! `scripts/setup clients` installs them.

mod with_tokio;

use std::process::Command;

use self::with_tokio::Mode;
use crate::harness::Proxy;
use crate::support::client::Client;
use crate::support::server::SERVER;

const FOLDER: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/command/clients");

/// `work` is given the port and the database, and returns all that the driver was told. It sends at
/// least 800 queries, of which four divide by zero.
fn compare(work: impl Fn(u16, &str) -> String) {
    let proxy = Proxy::with(&["--metrics", "0"]);
    let targets = [(SERVER.port, SERVER.database()), (proxy.port, proxy.database.clone())];
    let [direct, proxied] = targets.map(|(port, database)| {
        Client::connect(SERVER.port, &database).run(include_str!("schema.sql"));
        work(port, &database)
    });
    assert_eq!(direct.matches("22012").count(), 4, "{direct}");
    assert!(direct.lines().count() >= 800, "{direct}");
    assert_eq!(proxied, direct);
    assert!(proxy.metric("prepared_runs_total") > 680.0, "{}", proxy.page("/statements"));
}

/// The words of `command` are separated by spaces.
fn compare_program(command: &str) {
    let (program, arguments) = command.split_once(' ').unwrap();
    compare(|port, database| {
        let output = Command::new(program)
            .args(arguments.split(' '))
            .current_dir(FOLDER)
            .env("NODE_PATH", concat!(env!("CARGO_MANIFEST_DIR"), "/target/clients/node_modules"))
            .env("CLASSPATH", "/usr/share/java/postgresql.jar")
            .envs([("GO111MODULE", "off"), ("GOPATH", "/usr/share/gocode")])
            .envs([("PGHOST", "127.0.0.1"), ("PGUSER", "postgres"), ("PGDATABASE", database)])
            .env("PGPORT", port.to_string())
            .output()
            .unwrap_or_else(|error| panic!("{program}: {error}. Run scripts/test"));
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    });
}

fn compare_tokio(mode: Mode) {
    let runtime = tokio::runtime::Runtime::new().unwrap();
    compare(|port, database| runtime.block_on(with_tokio::work(mode, port, database)));
}

#[test]
fn psycopg_3() {
    compare_program("/usr/bin/python3 with_psycopg.py simple");
    compare_program("/usr/bin/python3 with_psycopg.py unnamed");
}

#[test]
fn psycopg_3_pipelines() {
    compare_program("/usr/bin/python3 with_pipelines.py");
}

#[test]
fn node_postgres() {
    compare_program("node with_node.js simple");
    compare_program("node with_node.js unnamed");
}

#[test]
fn pgjdbc() {
    compare_program("java WithJdbc.java simple");
    compare_program("java WithJdbc.java unnamed");
}

#[test]
fn pgjdbc_batches() {
    compare_program("java WithBatches.java");
}

#[test]
fn tokio_postgres() {
    compare_tokio(Mode::Simple);
    compare_tokio(Mode::Unnamed);
}

#[test]
fn tokio_postgres_statements_named_once() {
    compare_tokio(Mode::NamedOnce);
}

#[test]
fn lib_pq() {
    compare_program("go run with_pq.go");
}

#[test]
fn pdo() {
    compare_program("php with_pdo.php simple");
    compare_program("php with_pdo.php unnamed");
}

#[test]
fn pdo_statements_named_once() {
    compare_program("php with_pdo.php named");
}
