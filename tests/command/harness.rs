//! Runs the proxy, and clients against it.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::{Shutdown, SocketAddr, TcpListener, TcpStream};
use std::process::{Child, ChildStderr, Command, Stdio};
use std::sync::{Arc, Mutex};
use std::thread;
use std::time::Duration;

use socket2::{Domain, Socket, Type};

use crate::support::client::{Client, message};
use crate::support::server::{SERVER, bindir};

/// How long a test waits for what should come at once.
pub const PATIENCE: Duration = Duration::from_secs(60);

pub struct Proxy {
    pub child: Child,
    log: BufReader<ChildStderr>,
    pub port: u16,
    pub pages_port: u16,
    pub database: String,
}

impl Proxy {
    pub fn start() -> Proxy {
        Proxy::to(SERVER.port)
    }

    pub fn to(upstream: u16) -> Proxy {
        Proxy::between("0", &format!("127.0.0.1:{upstream}"), &[])
    }

    pub fn with(options: &[&str]) -> Proxy {
        Proxy::between("0", &SERVER.port.to_string(), options)
    }

    /// It is eager, as are those above, so that a test cannot pass because nothing was prepared.
    pub fn between(listen: &str, upstream: &str, options: &[&str]) -> Proxy {
        Proxy::with_only(listen, upstream, &[options, &["--eager"]].concat())
    }

    pub fn with_only(listen: &str, upstream: &str, options: &[&str]) -> Proxy {
        let mut command = Command::new(crate::COMMAND);
        Proxy::of(command.args(["proxy", "--listen", listen, "--upstream", upstream]).args(options))
    }

    /// `port` is 0 if the command listens on a Unix socket.
    pub fn of(command: &mut Command) -> Proxy {
        let mut child = command.stderr(Stdio::piped()).spawn().unwrap();
        let log = BufReader::new(child.stderr.take().unwrap());
        let mut proxy = Proxy { child, log, port: 0, pages_port: 0, database: SERVER.database() };
        let line = proxy.await_line("listening on ");
        proxy.port = port_after("listening on 127.0.0.1:", &line).unwrap_or(0);
        if command.get_args().any(|argument| argument == "--metrics") {
            proxy.pages_port = port_after("127.0.0.1:", &proxy.log_line()).unwrap();
        }
        proxy
    }

    pub fn log_line(&mut self) -> String {
        let mut line = String::new();
        self.log.read_line(&mut line).unwrap();
        line
    }

    /// Reads the log up to a line that holds the words.
    pub fn await_line(&mut self, words: &str) -> String {
        let mut passed = String::new();
        loop {
            let line = self.log_line();
            assert!(!line.is_empty(), "no {words:?} in {passed}");
            if line.contains(words) {
                return line;
            }
            passed += &line;
        }
    }

    /// The whole HTTP response to a request such as `GET /metrics`.
    pub fn request(&self, request: &str) -> String {
        let mut socket = TcpStream::connect(("127.0.0.1", self.pages_port)).unwrap();
        socket.set_read_timeout(Some(PATIENCE)).unwrap();
        socket.write_all(format!("{request} HTTP/1.1\r\nHost: proxy\r\n\r\n").as_bytes()).unwrap();
        std::io::read_to_string(socket).unwrap()
    }

    pub fn page(&self, path: &str) -> String {
        let response = self.request(&format!("GET {path}"));
        assert!(response.starts_with("HTTP/1.1 200"), "{response}");
        response.split_once("\r\n\r\n").unwrap().1.to_owned()
    }

    pub fn metric(&self, series: &str) -> f64 {
        let (page, prefix) = (self.page("/metrics"), format!("pg_parameterize_{series} "));
        page.lines().find_map(|line| line.strip_prefix(&prefix)).expect(&page).parse().unwrap()
    }

    /// What psql prints for one query.
    pub fn psql(&self, sql: &str, settings: &[(&str, &str)]) -> String {
        self.libpq(&mut program("psql", &["-XAtwc", sql]), settings).1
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
        kill("TERM", self.child.id());
    }

    /// Sends SIGHUP, and returns the next line of the log.
    pub fn reload(&mut self) -> String {
        kill("HUP", self.child.id());
        self.log_line()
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

fn port_after(words: &str, line: &str) -> Option<u16> {
    line.split_once(words)?.1.split(|c: char| !c.is_ascii_digit()).next()?.parse().ok()
}

#[track_caller]
pub fn assert_says(output: &str, words: &str) {
    assert!(output.contains(words), "{output}");
}

/// The proxy takes any address but 127.0.0.1 and ::1 for another machine's.
pub fn connect_from_afar(proxy: &Proxy) -> TcpStream {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.bind(&SocketAddr::from(([127, 0, 0, 2], 0)).into()).unwrap();
    socket.connect(&SocketAddr::from(([127, 0, 0, 1], proxy.port)).into()).unwrap();
    socket.into()
}

pub fn program(name: &str, arguments: &[&str]) -> Command {
    let mut command = Command::new(bindir().join(name));
    command.args(arguments);
    command
}

pub fn heat(client: &mut Client, sql: impl Fn(u32) -> String) {
    let before = client.prepared_runs();
    (0..15).for_each(|n| drop(client.run(&sql(n))));
    assert!(client.prepared_runs() > before);
}

pub fn kill(signal: &str, process: u32) {
    let status = Command::new("sh").args(["-c", &format!("kill -{signal} {process}")]).status();
    assert!(status.unwrap().success());
}

/// The message of a proxy that must refuse to start.
pub fn start_up_error(options: &[&str]) -> String {
    let mut command = Command::new(crate::COMMAND);
    let mut child = command.arg("proxy").args(options).stderr(Stdio::piped()).spawn().unwrap();
    let (mut log, mut text) = (BufReader::new(child.stderr.take().unwrap()), String::new());
    log.read_line(&mut text).unwrap();
    if text.contains("listening on") {
        child.kill().unwrap();
    }
    log.read_to_string(&mut text).unwrap();
    assert_eq!(child.wait().unwrap().code(), Some(2), "{text}");
    text
}

pub fn startup_packet(user: &str, database: &str) -> Vec<u8> {
    let settings = format!("user\0{user}\0database\0{database}\0\0");
    message(0, &[&[0, 3, 0, 0], settings.as_bytes()]).split_off(1)
}

pub fn cancel_packet(key: &[u8]) -> Vec<u8> {
    message(0, &[&80_877_102_u32.to_be_bytes(), key]).split_off(1)
}

/// Sends bytes, and returns the messages that come up to a ReadyForQuery or a fatal error.
pub fn exchange(socket: &mut (impl Read + Write), bytes: &[u8]) -> Vec<(u8, Vec<u8>)> {
    socket.write_all(bytes).unwrap();
    let mut messages = Vec::new();
    loop {
        let mut header = [0; 5];
        socket.read_exact(&mut header).unwrap();
        let [kind, length @ ..] = header;
        let mut body = vec![0; u32::from_be_bytes(length) as usize - 4];
        socket.read_exact(&mut body).unwrap();
        let is_last = kind == b'Z' || body.starts_with(b"SFATAL");
        messages.push((kind, body));
        if is_last {
            return messages;
        }
    }
}

/// The SQLSTATE of the error among the messages, if there is one.
pub fn error_code(messages: &[(u8, Vec<u8>)]) -> Option<&str> {
    let (_, body) = messages.iter().find(|(kind, _)| *kind == b'E')?;
    str::from_utf8(body).unwrap().split('\0').find_map(|field| field.strip_prefix('C'))
}

/// Waits for something that another process is about to do.
#[track_caller]
pub fn eventually(mut is_so: impl FnMut() -> bool) {
    for _ in 0..6_000 {
        if is_so() {
            return;
        }
        thread::sleep(Duration::from_millis(10));
    }
    panic!("it never happened");
}

/// Forwards a new port to `upstream`. Each connection's bytes to it are recorded before they go on.
pub fn tap(upstream: u16) -> (u16, Arc<Mutex<Vec<Vec<u8>>>>) {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    let recordings = Arc::new(Mutex::new(Vec::new()));
    let shared = recordings.clone();
    thread::spawn(move || {
        for (index, near) in listener.incoming().enumerate() {
            let near = Arc::new(near.unwrap());
            let far = Arc::new(TcpStream::connect(("127.0.0.1", upstream)).unwrap());
            shared.lock().unwrap().push(Vec::new());
            let (from, to, shared) = (near.clone(), far.clone(), shared.clone());
            thread::spawn(move || {
                let mut buffer = [0; 8192];
                while let Ok(count @ 1..) = (&*from).read(&mut buffer) {
                    shared.lock().unwrap()[index].extend(&buffer[..count]);
                    let _ = (&*to).write_all(&buffer[..count]);
                }
                to.shutdown(Shutdown::Write)
            });
            thread::spawn(move || {
                let _ = std::io::copy(&mut &*far, &mut &*near);
                near.shutdown(Shutdown::Write)
            });
        }
    });
    (port, recordings)
}
