//! The relay against a scripted server, under every chunking.

use std::time::Instant;

use pg_parameterize::*;

use crate::support::client::{SYNC, execute, message, parse, query};

/// Server messages, from one letter each. `E` and `N` take a SQLSTATE, and `Z` a status.
fn replies(script: &str) -> Vec<u8> {
    let reply = |word: &str| match (word.as_bytes()[0], &word.as_bytes()[1..]) {
        (kind @ (b'E' | b'N'), code) => message(kind, &[b"VERROR\0C", code, b"\0\0"]),
        (b't', _) => message(b't', &[&[0, 1, 0, 0, 0, 23]]),
        (b'C', tag) => message(b'C', &[tag, b"\0"]),
        (b'D', _) => message(b'D', &[b"\0\x01\0\0\0\x017"]),
        (kind, body) => message(kind, &[body]),
    };
    script.split_whitespace().flat_map(reply).collect()
}

fn kinds(mut bytes: &[u8]) -> String {
    let mut next = || {
        Some(char::from(
            bytes.split_off(..u32::from_be_bytes(*bytes.get(1..)?.first_chunk()?) as usize + 1)?[0],
        ))
    };
    std::iter::from_fn(&mut next).collect()
}

enum Step {
    /// What the client sends, and the message types that the server then gets.
    Client(Vec<u8>, &'static str),
    /// What the server sends, the types that it then gets, and what the client gets.
    Server(&'static str, &'static str, &'static str),
}
use Step::{Client, Server};

fn select(then: &'static str) -> Step {
    Client(query("SELECT 7"), then)
}

/// Plays the steps with each input cut in two at every byte, and also into single bytes.
fn play(config: RelayConfig, steps: &[Step]) {
    for cut in (0..160).map(Some).chain([None]) {
        let chunks = |bytes: &[u8]| match cut {
            Some(cut) => Vec::from(
                <[&[u8]; 2]>::from(bytes.split_at(cut.min(bytes.len()))).map(<[u8]>::to_vec),
            ),
            None => bytes.chunks(1).map(<[u8]>::to_vec).collect(),
        };
        let rewriter =
            Rewriter::new(RewriterConfig::default().literals(Literals::All).max_shapes(8));
        let mut relay =
            Relay::after_startup(&RelayGroup::new(config.clone().hot_after(1)), Dialect::default());
        let (mut scratch, mut unsent) = (Scratch::default(), Vec::new());
        for (index, step) in steps.iter().enumerate() {
            let (mut to_server, mut to_client) = (Vec::new(), Vec::new());
            let (bytes, expected) = match step {
                Client(bytes, sent) => (bytes.clone(), (*sent, Vec::new())),
                Server(script, sent, passed) => (replies(script), (*sent, replies(passed))),
            };
            for chunk in chunks(&bytes) {
                match step {
                    Client(..) => unsent.extend(chunk),
                    Server(..) => relay
                        .receive(&chunk, &mut to_server, |bytes| to_client.extend_from_slice(bytes))
                        .unwrap(),
                }
                let taken = relay
                    .send(&unsent, &rewriter, &mut scratch, Instant::now(), &mut to_server)
                    .unwrap();
                unsent.drain(..taken);
            }
            assert_eq!(
                (kinds(&to_server).as_str(), to_client),
                expected,
                "step {index}, cut {cut:?}"
            );
        }
        assert!(relay.is_ready());
    }
}

fn after_preparing(steps: impl IntoIterator<Item = Step>) {
    let prepare =
        [select("PDS"), Server("1 t T ZI", "BDES", ""), Server("2 T D D C ZI", "", "T D D C ZI")];
    play(RelayConfig::default(), &Vec::from_iter(prepare.into_iter().chain(steps)));
}

#[test]
fn a_prepared_run_is_one_round_trip() {
    after_preparing([select("BDES"), Server("2 T D N01000 D C A ZI", "", "T D N01000 D C A ZI")]);
}

#[test]
fn a_failed_commit_hides_the_command_tag() {
    after_preparing([select("BDES"), Server("2 n C E23503 ZI", "", "E23503 ZI")]);
}

#[test]
fn a_stale_statement_falls_back_before_anything_overtakes_it() {
    after_preparing([
        Client([query("SELECT 7"), query("SELECT 8")].concat(), "BDES"),
        Server("E0A000 ZI", "QQ", ""),
        Server("T C ZI T C ZI", "", "T C ZI T C ZI"),
    ]);
}

#[test]
fn a_transaction_survives_a_failed_bind() {
    after_preparing([
        Client(query("BEGIN"), "Q"),
        Server("CBEGIN ZT", "", "CBEGIN ZT"),
        select("PBEBPBEDECCS"),
        Server("1 2 C 2 1 2 C T D C 3 3 ZT", "", "T D C ZT"),
        select("PBEBPBEDECCS"),
        Server("1 2 C N01000 E26000 ZE", "Q", ""),
        Server("C C ZT", "Q", ""),
        Server("T C ZT", "", "T C ZT"),
    ]);
}

#[test]
fn nothing_runs_twice() {
    after_preparing([select("BDES"), Server("2 T D E22012 ZI", "", "T D E22012 ZI")]);
    for script in ["E57014 ZI", "E40P01 ZI", "E40001 ZI", "E53200 ZI", "E55P03 ZI"] {
        after_preparing([select("BDES"), Server(script, "", script)]);
    }
}

#[test]
fn a_timeout_after_parse_leaks_no_statement() {
    let steps = [
        select("PDS"),
        Server("1 E57014 ZI", "", "E57014 ZI"),
        select("CPDS"),
        Server("3 E57014 ZI", "", "E57014 ZI"),
    ];
    play(RelayConfig::default(), &steps);
}

#[test]
fn an_evicted_statement_is_closed_with_the_next_exchange() {
    play(
        RelayConfig::default().capacity(1),
        &[
            select("PDS"),
            Server("1 t T ZI", "BDES", ""),
            Server("2 T C ZI", "", "T C ZI"),
            Client(query("SELECT 7 AS other"), "PDS"),
            Server("1 t T ZI", "CBDES", ""),
            Server("3 2 T C ZI", "", "T C ZI"),
        ],
    );
}

#[test]
fn capacity_zero_rewrites_nothing() {
    play(RelayConfig::default().capacity(0), &[select("Q"), Server("T C ZI", "", "T C ZI")]);
}

#[test]
fn the_clients_own_protocol_is_followed_through_errors_and_copy() {
    after_preparing([
        // The server discards this Query.
        Client([parse("", "oops"), query("SELECT 7"), SYNC.to_vec()].concat(), "PQS"),
        Server("E42601 ZI", "", "E42601 ZI"),
        // It ignores the first of these Syncs.
        Client([parse("", "COPY t FROM STDIN"), execute(""), SYNC.to_vec()].concat(), "PBES"),
        Server("1 2 G", "", "1 2 G"),
        Client([message(b'd', &[b"1\n"]), message(b'c', &[]), SYNC.to_vec()].concat(), "dcS"),
        Server("C ZI", "", "C ZI"),
        // A Query destroys the client's unnamed statement.
        select("CBDES"),
        Server("3 2 T C ZI", "", "T C ZI"),
    ]);
}

#[test]
fn malformed_frames_are_errors() {
    let relay = || {
        Relay::after_startup(
            &RelayGroup::new(RelayConfig::default().hot_after(1)),
            Dialect::default(),
        )
    };
    for bytes in [&b"Q\0\0\0\x03"[..], b"Q\x7f\xff\xff\xff", b"\0\0\0\0\x04"] {
        let sent = relay().send(
            bytes,
            &Rewriter::default(),
            &mut Scratch::default(),
            Instant::now(),
            &mut Vec::new(),
        );
        assert_eq!(sent.unwrap_err().kind(), ErrorKind::Protocol);
        assert_eq!(
            relay().receive(bytes, &mut Vec::new(), |_| {}).unwrap_err().kind(),
            ErrorKind::Protocol
        );
    }
    for script in ["Z", "D", "2", "ZI"] {
        let (mut relay, statement) = (relay(), parameterize("SELECT 7").unwrap());
        relay.send_query(&statement, Instant::now(), &mut Vec::new()).unwrap();
        assert_eq!(
            relay.send_query(&statement, Instant::now(), &mut Vec::new()).unwrap_err().kind(),
            ErrorKind::Busy
        );
        assert_eq!(
            relay.receive(&replies(script), &mut Vec::new(), |_| {}).unwrap_err().kind(),
            ErrorKind::Protocol
        );
    }
}

#[test]
fn rows_are_slices_of_the_input() {
    let mut relay = Relay::after_startup(&RelayGroup::default(), Dialect::default());
    let (rows, mut slices) = (replies("D D D"), Vec::new());
    relay.receive(&rows, &mut Vec::new(), |bytes| slices.push(bytes.as_ptr_range())).unwrap();
    assert_eq!(slices, [rows.as_ptr_range()]);
}
