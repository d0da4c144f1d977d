//! PgBouncer, on either side of the proxy.

use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::MetadataExt;
use std::os::unix::process::CommandExt;
use std::process::{Child, Command};

use tempfile::TempDir;

use crate::harness::{Proxy, eventually};
use crate::support::client::Client;
use crate::support::server::{NOBODY, SERVER};

struct Pooler {
    child: Child,
    port: u16,
    _home: TempDir,
}

impl Pooler {
    /// It keeps one connection to `upstream` for each database.
    fn to(upstream: u16, mode: &str) -> Pooler {
        let home = tempfile::tempdir().unwrap();
        let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
        let settings = format!(
            "[databases]\n* = host=127.0.0.1 port={upstream} user=postgres\n\
             [pgbouncer]\nlisten_addr = 127.0.0.1\nlisten_port = {port}\nunix_socket_dir =\n\
             auth_type = any\npool_mode = {mode}\ndefault_pool_size = 1\n"
        );
        std::fs::write(home.path().join("pgbouncer.ini"), settings).unwrap();
        let mut command = Command::new("/usr/sbin/pgbouncer");
        command.args(["--quiet", "pgbouncer.ini"]).current_dir(&home);
        // It refuses to run as root.
        if home.path().metadata().unwrap().uid() == 0 {
            command.uid(NOBODY).gid(NOBODY);
        }
        let child = command.spawn().expect("no PgBouncer: run scripts/test");
        let pooler = Pooler { child, port, _home: home };
        eventually(|| TcpStream::connect(("127.0.0.1", port)).is_ok());
        pooler
    }
}

impl Drop for Pooler {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

#[test]
fn in_front_it_lets_a_connection_for_each_request_run_prepared() {
    let proxy = Proxy::with(&["--metrics", "0"]);
    let pooler = Pooler::to(proxy.port, "transaction");
    for n in 0..400 {
        let mut client = Client::connect(pooler.port, &proxy.database);
        // PgBouncer gives the shared connection each client's time zone in turn.
        let hours = n % 2;
        client.run(&format!("SET TimeZone = 'Etc/GMT-{hours}'"));
        let sql = format!("SELECT {n} || ' ' || '2024-01-01 12:00'::timestamptz");
        assert_eq!(client.value(&sql), format!("{n} 2024-01-01 12:00:00+0{hours}"));
    }
    assert!(proxy.metric("prepared_runs_total") > 360.0, "{}", proxy.page("/metrics"));
}

#[test]
fn behind_it_is_noticed_and_is_left_no_statement() {
    let pooler = Pooler::to(SERVER.port, "transaction");
    let proxy = Proxy::between("0", &pooler.port.to_string(), &["--metrics", "0"]);
    let mut clients = [proxy.client(), proxy.client()];
    for n in 0..60 {
        assert_eq!(clients[n % 2].value(&format!("SELECT {n}")), n.to_string());
    }
    assert_eq!(proxy.metric("prepared_runs_total"), 0.0);
    assert!(proxy.metric("simple_runs_total{reason=\"pooler\"}") > 40.0);
    assert_eq!(clients[0].value("SELECT count(*) FROM pg_prepared_statements"), "0");
}

#[test]
fn in_statement_mode_on_either_side_each_insert_succeeds_once() {
    let behind = Pooler::to(SERVER.port, "statement");
    let (before_pooler, after_pooler) = (Proxy::to(behind.port), Proxy::start());
    let in_front = Pooler::to(after_pooler.port, "statement");
    for port in [before_pooler.port, in_front.port] {
        let database = SERVER.database();
        let mut client = Client::connect(port, &database);
        for n in 0..60 {
            let reply = client.run(&format!("INSERT INTO log VALUES ('row {n}')"));
            assert_eq!((reply.tags, reply.status), (vec!["INSERT 0 1".to_owned()], 'I'));
        }
        let count = "SELECT count(*) FROM log WHERE log::text LIKE '%row %'";
        assert_eq!(Client::connect(SERVER.port, &database).value(count), "60");
    }
}
