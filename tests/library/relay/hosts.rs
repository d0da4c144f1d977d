//! What a host can see and control.

use std::io::Write;
use std::sync::{Mutex, mpsc};
use std::time::Instant;

use super::*;

#[test]
fn a_pooler_shares_a_few_connections_among_many_clients() {
    let pair = Pair::eager(Literals::Varying);
    let (give_back, idle) = mpsc::channel();
    (0..3).for_each(|_| give_back.send(pair.another().relayed).unwrap());
    let (idle, dialect) =
        (Mutex::new(idle), pair.relayed.embedded.as_ref().unwrap().relay.dialect());
    let client = |id: usize| {
        let mut scratch = Scratch::default();
        for round in 0..30 {
            let mut server = None;
            let insert =
                format!("INSERT INTO edges VALUES ({id}, {round}) RETURNING src * 100 + dst");
            let script = if round % 2 == 0 {
                vec![insert.as_str()]
            } else {
                vec!["BEGIN", &insert, "COMMIT"]
            };
            for sql in script {
                let statement = RelayQuery::new(sql, dialect, &pair.rewriter, &mut scratch);
                let connection: &mut Client =
                    server.get_or_insert_with(|| idle.lock().unwrap().recv().unwrap());
                let mut out = Vec::new();
                connection
                    .embedded
                    .as_mut()
                    .unwrap()
                    .relay
                    .send_query(&statement, Instant::now(), &mut out)
                    .unwrap();
                connection.socket.write_all(&out).unwrap();
                let reply = connection.reply();
                assert_eq!(reply.error, None);
                assert!(sql != insert || reply.rows == [[Some((id * 100 + round).to_string())]]);
                if let Some(server) =
                    server.take_if(|server| server.embedded.as_ref().unwrap().relay.is_idle())
                {
                    give_back.send(server).unwrap();
                }
            }
        }
    };
    std::thread::scope(|scope| (10..30).for_each(|id| drop(scope.spawn(move || client(id)))));
    assert_eq!(pair.another().relayed.value("SELECT count(*) FROM edges WHERE src >= 10"), "600");
    assert!(pair.group.stats().prepared_runs() > 500, "{:?}", pair.group.stats());
}

#[test]
fn text_that_fails_to_rewrite_gets_the_servers_own_error() {
    let Pair { relayed: mut client, rewriter, .. } = Pair::eager(Literals::All);
    let relay = &mut client.embedded.as_mut().unwrap().relay;
    let (mut out, mut scratch) = (Vec::new(), Scratch::default());
    let query = RelayQuery::new("a\0", relay.dialect(), &rewriter, &mut scratch);
    assert_eq!(
        relay.send_query(&query, Instant::now(), &mut out).unwrap_err().kind(),
        ErrorKind::NulByte
    );
    let query = RelayQuery::new("SELECT FROM FROM", relay.dialect(), &rewriter, &mut scratch);
    assert_eq!(query.summary().unwrap_err().kind(), ErrorKind::Syntax);
    relay.send_query(&query, Instant::now(), &mut out).unwrap();
    client.socket.write_all(&out).unwrap();
    assert_eq!(client.reply().code(), Some("42601"));
}

#[test]
fn a_query_that_was_routed_by_its_summary_is_sent_as_any_other() {
    use crate::support::mock::{Rig, without_names};
    let sql = "UPDATE t SET a = NULL, b = 'x' WHERE id IN (7, 8, 9)";
    let rewriter = Rewriter::new(RewriterConfig::default().literals(Literals::All));
    let [mut by_bytes, mut by_query] = [(); 2].map(|()| Rig::new(eager(), usize::MAX));
    for _ in 0..3 {
        by_bytes.exchange(&query(sql));
        let mut scratch = Scratch::default();
        let routed = RelayQuery::new(sql, Dialect::default(), &rewriter, &mut scratch);
        let summary = routed.summary().unwrap();
        let ids = summary.param_columns().iter().filter(|it| it.column() == "id");
        assert_eq!(
            Vec::from_iter(ids.filter_map(|it| routed.param(it.param()))),
            ["7", "8", "8", "9"]
        );
        by_query.relay.send_query(&routed, by_query.now, &mut by_query.to_server).unwrap();
        by_query.settle().unwrap();
    }
    assert_eq!(without_names(&by_query.to_server), without_names(&by_bytes.to_server));
    assert_eq!(by_query.group.stats().prepared_runs(), 2);
}

#[test]
fn statements_are_listed_without_their_values() {
    let mut pair = Pair::new();
    pair.relayed.is_timed = true;
    let sql = "UPDATE users SET born = '2024-01-{n}'::date WHERE name = 'secret' /* secret */ AND id = {n}";
    assert!(pair.warm(sql));
    let [report, ..] = &pair.group.statements()[..] else {
        panic!("{:?}", pair.group.statements())
    };
    assert_eq!(report.text(), "UPDATE users SET born = $1 WHERE name = $3 AND id = $2");
    assert_eq!(report.fingerprint(), fingerprint(&numbered(sql, 1)).unwrap());
    assert_eq!((report.state(), report.reason()), (StatementState::Prepared, None));
    assert_eq!(report.prepared_runs(), pair.group.stats().prepared_runs());
    assert!(
        report.simple_runs() >= 1
            && report.mean_simple_time().is_some()
            && report.mean_prepared_time().is_some()
    );
    let relay = &pair.relayed.embedded.as_ref().unwrap().relay;
    assert!(!format!("{report:?} {:?} {relay:?}", pair.group).contains("secret"));
}

#[test]
fn every_simple_query_is_counted_under_its_reason() {
    let mut pair = Pair::new();
    for (sql, reason) in [
        ("SELECT 1", Reason::Warming),
        ("SELECT 2 AS b /* trace */", Reason::Comment),
        ("SHOW work_mem", Reason::Utility),
        ("BEGIN", Reason::TransactionControl),
        ("SELECT FROM FROM", Reason::Warming),
        ("SELECT 1", Reason::FailedTransaction),
        ("ROLLBACK", Reason::TransactionControl),
        ("SELECT FROM FROM", Reason::Invalid),
    ] {
        assert_eq!(pair.reason_for(sql), Some(reason), "{sql}");
    }
    assert_eq!(pair.group.stats().simple_runs(), 8);
}

#[test]
fn settings_change_while_running() {
    let (sql, other) = ("SELECT * FROM users WHERE id = {n}", "SELECT {n}");
    let mut pair = Pair::new();
    assert!(pair.warm(sql) && pair.warm(other));
    pair.group.reconfigure(eager().forbid([fingerprint(&numbered(sql, 7)).unwrap()]));
    assert_eq!(pair.reason_for(&numbered(sql, 1)), Some(Reason::Forbidden));
    assert!(pair.is_prepared("SELECT 1"));

    pair.group.reconfigure(RelayConfig::default().capacity(0));
    assert_eq!(pair.reason_for("SELECT 1"), Some(Reason::Disabled));
    assert_eq!(pair.statements_like("%FROM users%") + pair.statements_like("%out_of_date%"), 0);
    pair.group.reconfigure(eager());
    assert!(pair.warm(sql));
    pair.group.invalidate();
    assert_eq!([(); 2].map(|()| pair.is_prepared(&numbered(sql, 1))), [false, true]);
}
