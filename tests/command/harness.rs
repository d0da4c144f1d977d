//! Runs the proxy, and clients against it.

use std::io::{BufRead, BufReader};
use std::process::{Child, ChildStderr, Command, Stdio};

use crate::support::client::Client;
use crate::support::server::{SERVER, bindir};

pub struct Proxy {
    child: Child,
    log: BufReader<ChildStderr>,
    pub port: u16,
    pub database: String,
}

impl Proxy {
    pub fn start() -> Proxy {
        Proxy::to(SERVER.port)
    }

    pub fn to(upstream: u16) -> Proxy {
        let arguments = ["proxy", "--listen", "0", "--upstream", &format!("127.0.0.1:{upstream}")];
        let mut child =
            Command::new(crate::COMMAND).args(arguments).stderr(Stdio::piped()).spawn().unwrap();
        let (mut log, mut line) = (BufReader::new(child.stderr.take().unwrap()), String::new());
        log.read_line(&mut line).unwrap();
        let port = line
            .split_once("listening on 127.0.0.1:")
            .unwrap()
            .1
            .split_once(',')
            .unwrap()
            .0
            .parse()
            .unwrap();
        Proxy { child, log, port, database: SERVER.database() }
    }

    pub fn client(&self) -> Client {
        Client::connect(self.port, &self.database)
    }

    /// Runs a libpq program against the proxy. Returns whether it succeeded, and all that it
    /// printed.
    pub fn libpq(&self, command: &mut Command, settings: &[(&str, &str)]) -> (bool, String) {
        let port = self.port.to_string();
        let defaults = [
            ("PGHOST", "127.0.0.1"),
            ("PGPORT", &port),
            ("PGUSER", "postgres"),
            ("PGDATABASE", &self.database),
        ];
        let output = command.envs(defaults).envs(settings.iter().copied()).output().unwrap();
        (
            output.status.success(),
            String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned(),
        )
    }

    pub fn signal(&self) {
        assert!(
            Command::new("sh")
                .args(["-c", &format!("kill {}", self.child.id())])
                .status()
                .unwrap()
                .success()
        );
    }

    /// The log, once it has exited cleanly.
    pub fn finish(&mut self) -> String {
        assert!(self.child.wait().unwrap().success());
        std::io::read_to_string(&mut self.log).unwrap()
    }

    pub fn prepared_runs(&mut self) -> u32 {
        self.signal();
        self.finish()
            .split_once(" prepared runs")
            .unwrap()
            .0
            .rsplit(' ')
            .next()
            .unwrap()
            .parse()
            .unwrap()
    }

    pub fn resident_kib(&self, field: &str) -> usize {
        let status = std::fs::read_to_string(format!("/proc/{}/status", self.child.id())).unwrap();
        status.split_once(field).unwrap().1.split_whitespace().next().unwrap().parse().unwrap()
    }
}

impl Drop for Proxy {
    fn drop(&mut self) {
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

pub fn program(name: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(bindir().join(name));
    command.args(arguments);
    command
}

pub fn heat(client: &mut Client, sql: impl Fn(u32) -> String) {
    let before = client.prepared_runs();
    (0..10).for_each(|n| drop(client.run(&sql(n))));
    assert!(client.prepared_runs() > before);
}
