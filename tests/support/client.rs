//! A protocol client that reports all that a client can observe, optionally with a `Relay` built
//! in.

use std::collections::VecDeque;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::time::{Duration, Instant};

use pg_parameterize::{Parameterized, Relay, RelayGroup, Rewriter, Scratch};

pub fn message(kind: u8, parts: &[&[u8]]) -> Vec<u8> {
    let body = parts.concat();
    [&[kind][..], &(body.len() as u32 + 4).to_be_bytes(), &body].concat()
}

pub fn query(sql: &str) -> Vec<u8> {
    message(b'Q', &[sql.as_bytes(), b"\0"])
}

pub fn parse(name: &str, sql: &str) -> Vec<u8> {
    message(b'P', &[name.as_bytes(), b"\0", sql.as_bytes(), b"\0\0\0"])
}

/// Bind and Execute, with no parameters.
pub fn execute(name: &str) -> Vec<u8> {
    [message(b'B', &[b"\0", name.as_bytes(), &[0; 7]]), message(b'E', &[&[0; 5]])].concat()
}

pub const SYNC: &[u8] = b"S\0\0\0\x04";

/// Everything up to ReadyForQuery.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Reply {
    /// Message types in order, without rows and notices.
    pub kinds: String,
    /// Name, type and modifier.
    pub columns: Vec<(String, u32, i32)>,
    pub rows: Vec<Vec<Option<String>>>,
    pub tags: Vec<String>,
    pub notices: Vec<String>,
    /// SQLSTATE, message and position.
    pub error: Option<[String; 3]>,
    pub status: char,
}

impl Reply {
    pub fn code(&self) -> Option<&str> {
        self.error.as_ref().map(|error| error[0].as_str())
    }
}

pub struct Embedded {
    pub relay: Relay,
    rewriter: Rewriter,
    scratch: Scratch,
    unsent: Vec<u8>,
}

pub struct Client {
    pub socket: TcpStream,
    pub embedded: Option<Embedded>,
    pub cancel_key: Vec<u8>,
    /// Added to the time that the relay is given.
    pub clock_skew: Duration,
    /// Whether the relay's clock runs. If it does not, a busy machine cannot make a run look slow.
    pub is_timed: bool,
    connected_at: Instant,
    received: VecDeque<u8>,
}

impl Client {
    pub fn connect(port: u16, database: &str) -> Client {
        Client::start(port, database, None)
    }

    pub fn relayed(port: u16, database: &str, group: &RelayGroup, rewriter: &Rewriter) -> Client {
        let (relay, rewriter) = (Relay::new(group), rewriter.clone());
        Client::start(
            port,
            database,
            Some(Embedded { relay, rewriter, scratch: Scratch::default(), unsent: Vec::new() }),
        )
    }

    fn start(port: u16, database: &str, embedded: Option<Embedded>) -> Client {
        let mut socket = TcpStream::connect(("127.0.0.1", port)).unwrap();
        socket.set_nodelay(true).unwrap();
        socket.set_read_timeout(Some(Duration::from_secs(60))).unwrap();
        let startup = message(
            0,
            &[&[0, 3, 0, 0], b"user\0postgres\0database\0", database.as_bytes(), b"\0\0"],
        );
        socket.write_all(&startup[1..]).unwrap();
        let mut client = Client {
            socket,
            embedded,
            cancel_key: Vec::new(),
            clock_skew: Duration::ZERO,
            is_timed: false,
            connected_at: Instant::now(),
            received: VecDeque::new(),
        };
        assert_eq!(client.reply().error, None);
        client
    }

    fn now(&self) -> Instant {
        (if self.is_timed { Instant::now() } else { self.connected_at }) + self.clock_skew
    }

    pub fn send(&mut self, bytes: &[u8]) {
        let now = self.now();
        let Some(Embedded { relay, rewriter, scratch, unsent }) = &mut self.embedded else {
            return self.socket.write_all(bytes).unwrap();
        };
        unsent.extend_from_slice(bytes);
        let mut out = Vec::new();
        let taken = relay.send(unsent, rewriter, scratch, now, &mut out).unwrap();
        unsent.drain(..taken);
        self.socket.write_all(&out).unwrap();
    }

    /// `None` once the connection has closed.
    pub fn message(&mut self) -> Option<(u8, Vec<u8>)> {
        loop {
            let header = Vec::from_iter(self.received.iter().copied().take(5));
            if let [kind, a, b, c, d] = header[..]
                && let size = u32::from_be_bytes([a, b, c, d]) as usize + 1
                && self.received.len() >= size
            {
                return Some((kind, self.received.drain(..size).skip(5).collect()));
            }
            let (mut buffer, mut out) = ([0; 8192], Vec::new());
            let length = match self.socket.read(&mut buffer) {
                Err(error) if error.kind() == std::io::ErrorKind::ConnectionReset => return None,
                result => Some(result.unwrap()).filter(|&length| length > 0)?,
            };
            let now = self.now();
            match &mut self.embedded {
                Some(embedded) => {
                    let keep = |bytes: &[u8]| self.received.extend(bytes);
                    embedded.relay.receive_at(&buffer[..length], now, &mut out, keep).unwrap();
                    self.socket.write_all(&out).unwrap();
                    self.send(&[]);
                }
                None => self.received.extend(&buffer[..length]),
            }
        }
    }

    pub fn reply(&mut self) -> Reply {
        let mut reply = Reply::default();
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        while let Some((kind, body)) = self.message() {
            let field = |code| {
                body.split(|&b| b == 0)
                    .find_map(|field| field.strip_prefix(&[code]))
                    .map(text)
                    .unwrap_or_default()
            };
            let number = |bytes: &[u8]| i32::from_be_bytes(*bytes.first_chunk().unwrap());
            let mut rest = body.get(2..).unwrap_or_default();
            reply.kinds.extend((!b"DN".contains(&kind)).then_some(char::from(kind)));
            match kind {
                b'T' => {
                    while let Some(end) = rest.iter().position(|&byte| byte == 0) {
                        reply.columns.push((
                            text(&rest[..end]),
                            number(&rest[end + 7..]) as u32,
                            number(&rest[end + 13..]),
                        ));
                        rest = &rest[end + 19..];
                    }
                }
                b'D' => reply.rows.push(Vec::from_iter(std::iter::from_fn(|| {
                    let length = usize::try_from(number(rest.split_off(..4)?));
                    Some(length.ok().map(|length| text(rest.split_off(..length).unwrap())))
                }))),
                b'C' => reply.tags.push(text(&body[..body.len() - 1])),
                b'N' => reply.notices.push(field(b'M')),
                b'E' => reply.error = Some([b'C', b'M', b'P'].map(field)),
                b'K' => self.cancel_key = body,
                b'Z' => {
                    reply.status = body[0].into();
                    break;
                }
                _ => {}
            }
        }
        // A row description ahead of an error makes no difference to a client.
        if reply.kinds == "TEZ" && reply.rows.is_empty() {
            (reply.kinds, reply.columns) = ("EZ".to_owned(), Vec::new());
        }
        reply
    }

    pub fn query(&mut self, sql: &str) -> Reply {
        self.send(&query(sql));
        self.reply()
    }

    /// A query that must succeed.
    #[track_caller]
    pub fn run(&mut self, sql: &str) -> Reply {
        let reply = self.query(sql);
        assert_eq!((&reply.error, reply.kinds.ends_with('Z')), (&None, true), "{sql}");
        reply
    }

    #[track_caller]
    pub fn value(&mut self, sql: &str) -> String {
        self.run(sql).rows[0][0].clone().unwrap()
    }

    /// The number of times that this session's statements have run.
    pub fn prepared_runs(&mut self) -> u32 {
        self.value(
            "SELECT coalesce(sum(generic_plans + custom_plans), 0) FROM pg_prepared_statements",
        )
        .parse()
        .unwrap()
    }

    /// Runs the rewrite as a named statement, with no relay and so no fallback.
    pub fn prepared(&mut self, statement: &Parameterized<'_>) -> Reply {
        let count = (statement.params().len() as u16).to_be_bytes();
        let types =
            Vec::from_iter(statement.params().flat_map(|param| param.type_oid().to_be_bytes()));
        let values = statement
            .params()
            .map(|p| [&(p.value().len() as u32).to_be_bytes(), p.value().as_bytes()].concat());
        let messages = [
            message(b'C', &[b"Ss\0"]),
            message(b'P', &[b"s\0", statement.sql().as_bytes(), b"\0", &count, &types]),
            message(b'B', &[b"\0s\0\0\0", &count, &Vec::from_iter(values).concat(), b"\0\0"]),
            message(b'D', &[b"P\0"]),
            message(b'E', &[&[0; 5]]),
            SYNC.to_vec(),
        ];
        self.send(&messages.concat());
        self.reply()
    }

    /// Waits until some session of this database is in the given wait event.
    pub fn await_waiter(&mut self, event: &str) {
        let sql = format!(
            "SELECT count(*) FROM pg_stat_activity WHERE datname = current_database() AND wait_event = '{event}'"
        );
        let deadline = Instant::now() + Duration::from_secs(30);
        while self.value(&sql) == "0" {
            assert!(Instant::now() < deadline, "nothing waited for {event}");
            std::thread::sleep(Duration::from_millis(5));
        }
    }
}
