//! The relay against a mock server, under every chunking and with every message failing in turn.

use std::time::Instant;

use super::unnamed::batch;
use super::*;
use crate::support::client::{SYNC, execute, parse};
use crate::support::mock::{Rig, kinds, message, report, without_names};

const SELECT: &str = "SELECT a FROM t WHERE a = 7";

fn prepared() -> Rig {
    let mut rig = Rig::new(eager(), usize::MAX);
    (0..2).for_each(|_| drop(rig.exchange(&query(SELECT))));
    rig
}

/// The types of the messages that the server and the client get.
fn kinds_of(rig: &mut Rig, bytes: &[u8]) -> [String; 2] {
    let (to_server, to_client) = rig.exchange(bytes);
    [kinds(&to_server), kinds(&to_client)]
}

#[test]
fn a_prepared_run_is_one_round_trip_of_few_messages() {
    let mut rig = prepared();
    assert_eq!(kinds_of(&mut rig, &query(SELECT)), ["BDDES", "TDCZ"]);
    assert_eq!(kinds_of(&mut rig, &batch(SELECT, &[])), ["BDDES", "12TDCZ"]);
    rig.exchange(&query("BEGIN"));
    assert_eq!(kinds_of(&mut rig, &query(SELECT)), ["BDDECS", "TDCZ"]);
    rig.exchange(&query(SELECT));
    assert_eq!(kinds_of(&mut rig, &query(SELECT)), ["BEBEBDBEDECS", "TDCZ"]);
}

#[test]
fn the_bytes_do_not_depend_on_the_chunking() {
    let play = |chunk| {
        let mut rig = Rig::new(eager().capacity(1), chunk);
        let other = batch("SELECT b FROM t WHERE b IN (1, 2, 3)", &[]);
        for (index, bytes) in [
            query(SELECT),
            query(SELECT),
            query("BEGIN"),
            query(SELECT),
            other.clone(),
            other,
            query("COMMIT"),
        ]
        .iter()
        .enumerate()
        {
            rig.mock.fault = (index == 3).then_some((1, "0A000"));
            rig.exchange(bytes);
        }
        assert_eq!((rig.group.stats().prepared_runs(), rig.group.stats().fallbacks()), (2, 1));
        (without_names(&rig.to_server), rig.to_client)
    };
    (1..40).for_each(|chunk| assert!(play(chunk) == play(usize::MAX), "in chunks of {chunk}"));
}

#[test]
fn whichever_message_fails_the_client_gets_one_answer_and_nothing_runs_twice() {
    for (open, request, earlier_runs) in [&[][..], &["BEGIN"], &["BEGIN", ""]]
        .into_iter()
        .flat_map(|open| [query(SELECT), batch(SELECT, &[])].map(|request| (open, request)))
        .flat_map(|(open, request)| [1, 2].map(|runs| (open, request.clone(), runs)))
    {
        for code in ["0A000", "26000", "53200", "57014", "40P01"] {
            for countdown in 0.. {
                let mut rig = Rig::new(eager(), usize::MAX);
                (0..earlier_runs).for_each(|_| drop(rig.exchange(&request)));
                open.iter().for_each(|sql| drop(rig.exchange(&query(sql))));
                (rig.mock.fault, rig.mock.executions) = (Some((countdown, code)), 0);
                let [_, reply] = kinds_of(&mut rig, &request);
                if !rig.mock.sent_fault {
                    break;
                }
                let story = format!("{code} after {countdown} messages, in {open:?}: {reply}");
                assert!(rig.relay.is_ready() && reply.matches('Z').count() == 1, "{story}");
                assert!(
                    rig.mock.executions == 1 || rig.mock.executions == 0 && reply.contains('E'),
                    "{story}"
                );
                let expected = match (open, reply.contains('E')) {
                    ([], _) => TransactionStatus::Idle,
                    (_, true) => TransactionStatus::Failed,
                    (_, false) => TransactionStatus::InTransaction,
                };
                assert_eq!(rig.relay.transaction_status(), expected, "{story}");
                // The server agrees.
                rig.exchange(SYNC);
                assert_eq!(rig.relay.transaction_status(), expected, "{story}");
            }
        }
    }
}

#[test]
fn a_cancel_or_deadlock_is_not_retried_and_running_out_of_locks_does_not_repeat() {
    for code in ["57014", "40P01", "40001", "55P03"] {
        let mut rig = prepared();
        rig.mock.fault = Some((0, code));
        assert_eq!(kinds_of(&mut rig, &query(SELECT)), ["BDDES", "EZ"]);
    }
    let mut rig = prepared();
    rig.mock.fault = Some((0, "53200"));
    assert_eq!(kinds_of(&mut rig, &query(SELECT))[1], "TDCZ");
    (0..100).for_each(|_| assert_eq!(kinds_of(&mut rig, &query(SELECT))[0], "Q"));
}

#[test]
fn a_poolers_fatal_error_and_a_warning_of_shutdown_always_reach_the_client() {
    let reports = [
        message(b'E', b"SFATAL\0C08P01\0Mserver conn crashed?\0\0"),
        message(b'N', b"SWARNING\0VWARNING\0C57P01\0\0"),
    ];
    for report in reports {
        for earlier_runs in [1, 2] {
            // The first is in a study, and the second in a run.
            let mut rig = Rig::new(eager(), usize::MAX);
            (0..earlier_runs).for_each(|_| drop(rig.exchange(&query(SELECT))));
            rig.send(&query(SELECT)).unwrap();
            assert!(rig.relay.is_busy());
            rig.receive(&report).unwrap();
            assert!(rig.to_client.ends_with(&report));
        }
    }
}

#[test]
fn a_pipeline_is_not_made_to_wait() {
    for request in [query(SELECT), batch(SELECT, &[])] {
        let mut rig = prepared();
        rig.exchange(&query(""));
        let before = rig.to_server.len();
        rig.send(&request.repeat(50)).unwrap();
        assert_eq!(rig.to_server[before..], request.repeat(50));
        rig.settle().unwrap();

        // If it comes in pieces, only its second query waits, and only for the first.
        (0..3).for_each(|_| rig.send(&request).unwrap());
        let replies = rig.next_replies();
        rig.receive(&replies).unwrap();
        assert!(rig.to_server.ends_with(&request.repeat(2)));
    }
}

#[test]
fn observing_and_a_capacity_of_zero_send_only_what_the_client_sent() {
    for (config, reason) in [
        (eager().observe(true), Reason::Observing),
        (RelayConfig::default().capacity(0), Reason::Disabled),
    ] {
        let mut rig = Rig::new(config, usize::MAX);
        for request in [query(SELECT), batch(SELECT, &[])].iter().cycle().take(40) {
            assert_eq!(&rig.exchange(request).0, request);
        }
        assert!(rig.group.stats().reasons().any(|(found, runs)| found == reason && runs > 30));
    }
}

#[test]
fn a_pooler_or_a_standby_behind_the_relay_is_noticed() {
    let mut rig = Rig::new(eager(), usize::MAX);
    rig.relay.set_backend_pid(1234);
    (0..2).for_each(|_| drop(rig.exchange(&query(SELECT))));
    assert_eq!(kinds_of(&mut rig, &query(SELECT))[0], "Q");
    assert_eq!(rig.mock.statements(), 0);

    let mut rig = prepared();
    rig.receive(&message(b'S', b"in_hot_standby\0on\0")).unwrap();
    assert_eq!(kinds_of(&mut rig, &query(SELECT))[0], "BDDES");
    rig.exchange(&query("BEGIN"));
    assert_eq!(kinds_of(&mut rig, &query(SELECT))[0], "BDDECS");
    assert_eq!(kinds_of(&mut rig, &query(SELECT))[0], "Q");
}

#[test]
fn a_gateway_with_its_own_key_is_trusted_if_it_passes_on_a_backends_greeting() {
    let [encoding, version] =
        [&b"client_encoding\0UTF8\0"[..], b"server_version\x0018.1\0"].map(|it| message(b'S', it));
    for (greeting, prepared_runs) in [([&encoding, &version], 2), ([&version, &encoding], 0)] {
        let mut rig = Rig::new(eager(), usize::MAX);
        rig.relay = Relay::new(&rig.group);
        let key = message(b'K', &[0, 0, 4, 210, 0, 0, 0, 0]);
        rig.receive(
            &[greeting[0], greeting[1], &key, &message(b'Z', b"I")].map(Vec::as_slice).concat(),
        )
        .unwrap();
        (0..3).for_each(|_| drop(rig.exchange(&query(SELECT))));
        assert_eq!(rig.group.stats().prepared_runs(), prepared_runs);
        // Another backend lacks the statement, which shows that the gateway is a pooler after all.
        rig.mock = Default::default();
        assert_eq!(kinds_of(&mut rig, &query(SELECT))[1], "TDCZ");
        (0..9).for_each(|_| assert_eq!(kinds_of(&mut rig, &query(SELECT))[0], "Q"));
    }
}

#[test]
fn the_clients_own_protocol_is_followed_through_errors_and_copy() {
    let mut rig = Rig::new(RelayConfig::default(), 3);
    let ready = message(b'Z', b"I");
    // The server discards this Query.
    rig.send(&[parse("", "oops"), query(SELECT), SYNC.to_vec()].concat()).unwrap();
    rig.receive(&[report(b'E', "42601"), ready.clone()].concat()).unwrap();
    assert!(rig.relay.is_idle());
    // It ignores the first of these Syncs.
    rig.send(&[parse("", "COPY t FROM STDIN"), execute(""), SYNC.to_vec()].concat()).unwrap();
    rig.receive(&[b'1', b'2', b'G'].map(|kind| message(kind, b"")).concat()).unwrap();
    rig.send(&[message(b'd', b"1\n"), message(b'c', b""), SYNC.to_vec()].concat()).unwrap();
    assert!(!rig.relay.is_ready());
    rig.receive(&[message(b'C', b"COPY 1\0"), ready].concat()).unwrap();
    assert!(rig.relay.is_idle());
    assert_eq!([kinds(&rig.to_server), kinds(&rig.to_client)], ["PQSPBESdcS", "EZ12GCZ"]);
}

#[test]
fn malformed_frames_and_replies_out_of_turn_are_errors() {
    for bytes in [&b"Q\0\0\0\x03"[..], b"Q\x7f\xff\xff\xff", b"\0\0\0\0\x04"] {
        assert_eq!(prepared().send(bytes).unwrap_err().kind(), ErrorKind::Protocol);
        assert_eq!(prepared().receive(bytes).unwrap_err().kind(), ErrorKind::Protocol);
    }
    for reply in
        [message(b'Z', b""), message(b'Z', b"I"), message(b'D', b"\0\0"), message(b'1', b"")]
    {
        let (mut relay, mut scratch) = (prepared().relay, Scratch::default());
        let rewriter = Rewriter::new(RewriterConfig::default().literals(Literals::All));
        let statement = RelayQuery::new(SELECT, Dialect::default(), &rewriter, &mut scratch);
        relay.send_query(&statement, Instant::now(), &mut Vec::new()).unwrap();
        assert_eq!(
            relay.send_query(&statement, Instant::now(), &mut Vec::new()).unwrap_err().kind(),
            ErrorKind::Busy
        );
        assert_eq!(
            relay.receive_at(&reply, Instant::now(), &mut Vec::new(), |_| {}).unwrap_err().kind(),
            ErrorKind::Protocol
        );
    }
}

#[test]
fn rows_are_slices_of_the_input() {
    let mut relay = Relay::after_startup(&RelayGroup::default(), Dialect::default());
    let (rows, mut slices) = (message(b'D', b"\0\x01\0\0\0\x017").repeat(3), Vec::new());
    relay
        .receive_at(&rows, Instant::now(), &mut Vec::new(), |bytes| {
            slices.push(bytes.as_ptr_range())
        })
        .unwrap();
    assert_eq!(slices, [rows.as_ptr_range()]);
}

/// The fuzz target and the benchmark would otherwise see only simple queries for these.
#[test]
fn the_mock_answers_each_question() {
    for sql in ["SELECT a FROM t WHERE a = 'b'", "SELECT a::text, lower(b) FROM s.t WHERE a = 1"] {
        let mut rig = Rig::new(eager(), usize::MAX);
        for _ in 0..4 {
            rig.exchange(&query(sql));
        }
        assert!(rig.group.stats().prepared_runs() > 0, "{sql}: {:?}", rig.group.stats());
    }
}
