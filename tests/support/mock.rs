//! A stand-in for a server, which answers a relay well enough for it to prepare statements and can
//! be told to fail. The scripted tests, the relay's fuzz target and its benchmark use it.

#[allow(dead_code)]
#[path = "../../src/relay/catalog/fixed.rs"]
mod fixed;

use std::collections::HashMap;
use std::time::{Duration, Instant};

use fixed::Fixed;
use pg_parameterize::{
    Dialect, Error, Literals, Relay, RelayConfig, RelayGroup, Rewriter, RewriterConfig, Scratch,
};

const PLAN: &str =
    "- Plan: \n    Node Type: \"Result\"\n    Total Cost: 0.01\n  Planning Time: 0.100";
const SESSION: &[&str] = &[
    "server",
    "pg_catalog\tpublic",
    "settings",
    "tuning",
    "ISO, MDY",
    "auto",
    "read committed",
    "read committed",
    "0",
    "7",
    "f",
    "180000",
];
const TABLE: &[&str] = &["t", "public", "r", "p", "f", "f", "f", "f", "1", "1", "16386", "10", ""];
const FAIL: &str =
    "SELECT 'pg_parameterize: failing the transaction of an interrupted query'::pg_catalog.bool";

pub fn message(kind: u8, body: &[u8]) -> Vec<u8> {
    [&[kind][..], &(body.len() as u32 + 4).to_be_bytes(), body].concat()
}

pub fn report(kind: u8, code: &str) -> Vec<u8> {
    message(kind, format!("VERROR\0C{code}\0\0").as_bytes())
}

/// The whole messages at the start of `bytes`.
pub fn messages(mut bytes: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let size = u32::from_be_bytes(*bytes.get(1..)?.first_chunk()?) as usize + 1;
        bytes.split_off(..size.max(5))
    })
}

pub fn kinds(bytes: &[u8]) -> String {
    messages(bytes).map(|message| char::from(message[0])).collect()
}

/// The bytes with the random part of the relay's names blanked out.
pub fn without_names(bytes: &[u8]) -> Vec<u8> {
    let mut bytes = bytes.to_vec();
    for at in 0..bytes.len() {
        if bytes[at..].starts_with(b"pgp_") {
            bytes.iter_mut().skip(at + 4).take(10).for_each(|byte| *byte = b'0');
        }
    }
    bytes
}

#[derive(Default)]
pub struct Mock {
    /// The text and the declared types of each statement, and the text of each portal.
    statements: HashMap<Vec<u8>, (String, Vec<u8>)>,
    portals: HashMap<Vec<u8>, String>,
    is_in_block: bool,
    has_failed: bool,
    is_discarding: bool,
    savepoints: usize,
    unread: Vec<u8>,
    /// After this many more messages, one fails with this SQLSTATE.
    pub fault: Option<(usize, &'static str)>,
    /// How often a statement of the client's has been executed.
    pub executions: usize,
    pub sent_fault: bool,
    /// Its clock, which each reading advances by this much.
    clock: Duration,
    pub tick: Duration,
}

impl Mock {
    /// How many prepared statements it has.
    pub fn statements(&self) -> usize {
        self.statements.len()
    }

    pub fn answer(&mut self, bytes: &[u8]) -> Vec<u8> {
        let mut input = std::mem::take(&mut self.unread);
        input.extend(bytes);
        let (mut out, mut used) = (Vec::new(), 0);
        for message in messages(&input) {
            used += message.len();
            self.take(message[0], &message[5..], &mut out);
        }
        self.unread = input.split_off(used);
        out
    }

    fn take(&mut self, kind: u8, body: &[u8], out: &mut Vec<u8>) {
        self.is_discarding &= kind != b'S';
        if self.is_discarding {
            return;
        }
        let outcome = match &mut self.fault {
            Some((0, code)) if b"PBDEQ".contains(&kind) => {
                self.sent_fault = true;
                Err(std::mem::take(code))
            }
            Some((countdown, _)) if b"PBDEQ".contains(&kind) => {
                *countdown -= 1;
                self.serve(kind, body, out)
            }
            _ => self.serve(kind, body, out),
        };
        self.fault.take_if(|(_, code)| code.is_empty());
        if let Err(code) = outcome {
            out.extend(report(b'E', code));
            (self.has_failed, self.is_discarding) = (self.is_in_block, kind != b'Q');
        }
        if matches!(kind, b'Q' | b'S') {
            let status = if self.has_failed {
                b"E"
            } else if self.is_in_block {
                b"T"
            } else {
                b"I"
            };
            out.extend(message(b'Z', status));
        }
    }

    fn serve(&mut self, kind: u8, body: &[u8], out: &mut Vec<u8>) -> Result<(), &'static str> {
        let mut parts = body.splitn(3, |&byte| byte == 0).map(<[u8]>::to_vec);
        let [first, second, rest] = [(); 3].map(|()| parts.next().unwrap_or_default());
        let text = |bytes: &[u8]| String::from_utf8_lossy(bytes).into_owned();
        match (kind, &first[..]) {
            (b'Q', _) => {
                self.run(&text(&first), true, out)?;
            }
            (b'P', _) => {
                self.statements.insert(first, (text(&second), rest));
                out.extend(message(b'1', b""));
            }
            (b'B', _) => {
                self.portals.insert(first, self.statements.get(&second).ok_or("26000")?.0.clone());
                out.extend(message(b'2', b""));
            }
            (b'D', [b'S', name @ ..]) => {
                out.extend(message(b't', &self.statements.get(name).ok_or("26000")?.1));
                out.extend(message(b'T', b"\0\0"));
            }
            (b'D', _) => out.extend(message(b'T', b"\0\0")),
            (b'E', _) => self.run(&self.portals.get(&first).ok_or("34000")?.clone(), false, out)?,
            (b'C', _) => {
                if let [b'S', name @ ..] = &first[..] {
                    self.statements.remove(name);
                }
                out.extend(message(b'3', b""));
            }
            _ => {}
        }
        Ok(())
    }

    fn run(&mut self, sql: &str, describes: bool, out: &mut Vec<u8>) -> Result<(), &'static str> {
        let fixed = Fixed::ALL.iter().find(|fixed| fixed.sql() == sql);
        let clock = format!("{:.6}", self.clock.as_secs_f64());
        let row: &[&str] = match (sql, fixed) {
            ("COMMIT" | "ROLLBACK", _) => {
                (self.is_in_block, self.has_failed) = (false, false);
                &[]
            }
            (
                "SAVEPOINT pg_parameterize" | "ROLLBACK TO pg_parameterize" | "ROLLBACK AND CHAIN",
                _,
            ) if !self.is_in_block => {
                return Err("25P01");
            }
            ("ROLLBACK TO pg_parameterize", _) if self.savepoints == 0 => return Err("3B001"),
            ("ROLLBACK TO pg_parameterize" | "ROLLBACK AND CHAIN", _) => {
                self.has_failed = false;
                &[]
            }
            _ if self.has_failed => return Err("25P02"),
            (FAIL, _) => return Err("22P02"),
            ("BEGIN", _) => {
                (self.is_in_block, self.savepoints) = (true, 0);
                &[]
            }
            ("SAVEPOINT pg_parameterize", _) => {
                self.savepoints += 1;
                &[]
            }
            (_, Some(Fixed::Release)) => {
                self.savepoints = self.savepoints.checked_sub(1).ok_or("3B001")?;
                &[]
            }
            (_, Some(Fixed::Clock)) => {
                self.clock += self.tick;
                &[&clock]
            }
            (_, Some(Fixed::Session)) => SESSION,
            (_, Some(Fixed::OwnName | Fixed::Schema)) => &["t"],
            (_, Some(Fixed::RelationNamed)) => &["16384"],
            (_, Some(Fixed::Relation)) => TABLE,
            (_, Some(_)) | ("", _) => &[],
            // These three are written for each statement: its plan, its guard's facts, and its guard.
            _ if sql.starts_with("EXPLAIN (") => &[PLAN],
            _ if sql.starts_with("SELECT ROW(") => &["facts"],
            _ if sql.starts_with("SELECT WHERE (CASE") => &[],
            _ => {
                self.executions += 1;
                out.extend(if describes { message(b'T', b"\0\0") } else { Vec::new() });
                &["7"]
            }
        };
        if !row.is_empty() {
            let value =
                |text: &&str| [&(text.len() as u32).to_be_bytes(), text.as_bytes()].concat();
            let values = Vec::from_iter(row.iter().flat_map(value));
            out.extend(message(b'D', &[&(row.len() as u16).to_be_bytes(), &values[..]].concat()));
        }
        out.extend(message(b'C', b"OK\0"));
        Ok(())
    }
}

/// A relay between a script and a mock.
pub struct Rig {
    pub relay: Relay,
    pub group: RelayGroup,
    pub mock: Mock,
    /// The relay is given its input in pieces of this size.
    pub chunk: usize,
    /// The time that passes before each piece of a reply.
    pub latency: Duration,
    pub now: Instant,
    pub to_server: Vec<u8>,
    pub to_client: Vec<u8>,
    rewriter: Rewriter,
    scratch: Scratch,
    unsent: Vec<u8>,
    /// How much of `to_server` the mock has been given.
    delivered: usize,
}

impl Rig {
    pub fn new(config: RelayConfig, chunk: usize) -> Rig {
        let group = RelayGroup::new(config);
        Rig {
            relay: Relay::after_startup(&group, Dialect::default()),
            group,
            mock: Mock::default(),
            chunk,
            latency: Duration::ZERO,
            to_server: Vec::new(),
            to_client: Vec::new(),
            rewriter: Rewriter::new(
                RewriterConfig::default().literals(Literals::All).max_shapes(8),
            ),
            scratch: Scratch::default(),
            now: Instant::now(),
            unsent: Vec::new(),
            delivered: 0,
        }
    }

    pub fn send(&mut self, bytes: &[u8]) -> Result<(), Error> {
        for piece in bytes.chunks(self.chunk) {
            self.unsent.extend(piece);
            self.offer()?;
        }
        Ok(())
    }

    fn offer(&mut self) -> Result<(), Error> {
        let Rig { relay, rewriter, scratch, unsent, to_server, .. } = self;
        let taken = relay.send(unsent, rewriter, scratch, self.now, to_server)?;
        unsent.drain(..taken);
        Ok(())
    }

    /// Gives the relay bytes as if from the server.
    pub fn receive(&mut self, bytes: &[u8]) -> Result<(), Error> {
        for piece in bytes.chunks(self.chunk) {
            self.now += self.latency;
            let to_client = |bytes: &[u8]| self.to_client.extend(bytes);
            self.relay.receive_at(piece, self.now, &mut self.to_server, to_client)?;
        }
        self.offer()
    }

    /// What the mock says to all that it has not been given yet.
    pub fn next_replies(&mut self) -> Vec<u8> {
        let sent = &self.to_server[self.delivered..];
        self.delivered = self.to_server.len();
        self.mock.answer(sent)
    }

    /// Lets the mock answer until the relay has nothing more for it.
    pub fn settle(&mut self) -> Result<(), Error> {
        while self.delivered < self.to_server.len() {
            let replies = self.next_replies();
            self.receive(&replies)?;
        }
        Ok(())
    }

    /// Sends and settles. Returns what the server and the client got meanwhile.
    pub fn exchange(&mut self, bytes: &[u8]) -> (Vec<u8>, Vec<u8>) {
        let before = (self.to_server.len(), self.to_client.len());
        self.send(bytes).and_then(|()| self.settle()).unwrap();
        (self.to_server[before.0..].to_vec(), self.to_client[before.1..].to_vec())
    }
}
