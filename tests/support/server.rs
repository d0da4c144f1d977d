//! A scratch PostgreSQL for the whole test process, from `PG_BINDIR` or the system's newest.

use std::io::{BufRead, BufReader};
use std::net::TcpListener;
use std::os::unix::fs::{MetadataExt, chown};
use std::os::unix::process::CommandExt;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::LazyLock;
use std::sync::atomic::{AtomicU32, Ordering};

use super::client::Client;

/// Stops the server and removes its files when its input closes, which is when this process ends in
/// any way. Autovacuum is off, since it reaches the two databases of a comparison at different times
/// and so would give them different plans.
const KEEPER: &str = r#"
    trap '' INT TERM
    "$1/initdb" -D data -U postgres -A trust -E UTF8 --no-locale --no-sync >/dev/null &&
    { echo 'host all secretive 127.0.0.1/32 scram-sha-256'; cat data/pg_hba.conf; } >hba && mv hba data/pg_hba.conf &&
    "$1/pg_ctl" -D data -w -l log start >/dev/null \
        -o "-p $2 -k $PWD -c listen_addresses=127.0.0.1 -c fsync=off -c autovacuum=off -c jit=off -c TimeZone=UTC -c max_connections=200" &&
    { echo ready; read -r _; "$1/pg_ctl" -D data -w -m immediate stop >/dev/null; }
    rm -rf "$PWD"
"#;

pub const NOBODY: u32 = 65534;

pub struct Server {
    pub port: u16,
    pub version: u32,
    _keeper: Child,
}

pub static SERVER: LazyLock<Server> = LazyLock::new(start);

pub fn bindir() -> PathBuf {
    let debian = std::fs::read_dir("/usr/lib/postgresql")
        .into_iter()
        .flatten()
        .flatten()
        .map(|e| e.path().join("bin"));
    let on_path =
        Vec::from_iter(std::env::split_paths(&std::env::var_os("PATH").unwrap_or_default()));
    let found = on_path
        .into_iter()
        .chain(std::collections::BTreeSet::from_iter(debian))
        .rfind(|dir| dir.join("initdb").exists());
    std::env::var_os("PG_BINDIR")
        .map(PathBuf::from)
        .or(found)
        .expect("no PostgreSQL: run scripts/test, or set PG_BINDIR")
}

/// Another server, for tests that change its settings.
pub fn start() -> Server {
    let home = tempfile::tempdir().unwrap().keep();
    let port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let mut command = Command::new("sh");
    command
        .args(["-c", KEEPER, "sh"])
        .arg(bindir())
        .arg(port.to_string())
        .current_dir(&home)
        .env("PWD", &home);
    // The server refuses to run as root.
    if home.metadata().unwrap().uid() == 0 {
        chown(&home, Some(NOBODY), Some(NOBODY)).unwrap();
        command.uid(NOBODY).gid(NOBODY);
    }
    let mut keeper = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
    let mut line = String::new();
    BufReader::new(keeper.stdout.take().unwrap()).read_line(&mut line).unwrap();
    assert_eq!(line, "ready\n", "PostgreSQL from {} did not start", bindir().display());

    let mut admin = Client::connect(port, "postgres");
    admin.run("CREATE DATABASE fixture");
    Client::connect(port, "fixture").run(include_str!("../data/schema.sql"));
    let version = admin.value("SHOW server_version_num").parse::<u32>().unwrap() / 10_000;
    Server { port, version, _keeper: keeper }
}

impl Server {
    /// The name of a new database that holds `data/schema.sql`.
    pub fn database(&self) -> String {
        static COUNT: AtomicU32 = AtomicU32::new(0);
        let name = format!("test_{}", COUNT.fetch_add(1, Ordering::Relaxed));
        Client::connect(self.port, "postgres")
            .run(&format!("CREATE DATABASE {name} TEMPLATE fixture"));
        name
    }

    pub fn client(&self) -> Client {
        Client::connect(self.port, &self.database())
    }
}
