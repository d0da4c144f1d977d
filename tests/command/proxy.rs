//! The proxy, between real clients and a real server.

use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::process::Command;

use crate::harness::{Proxy, eventually, exchange, heat, program, startup_packet};
use crate::support::client::{SYNC, execute, message, parse, query};
use crate::support::reports;
use crate::support::server::SERVER;

#[test]
fn psql_sees_no_difference() {
    let mut proxy = Proxy::start();
    let mut script = tempfile::NamedTempFile::new().unwrap();
    for line in reports()
        .into_iter()
        .flat_map(|(_, queries)| queries)
        .filter(|line| !line.contains("pg_sleep"))
    {
        writeln!(
            script,
            "{}",
            format!("{line}\n").repeat(if line.starts_with("SELECT") { 7 } else { 1 })
        )
        .unwrap();
    }
    writeln!(script, "COPY log FROM stdin;\na\n\\.\nCOPY log TO stdout;\n\\d users\nSELECT lo_unlink(lo_create(77));\n\\lo_import /dev/null\n").unwrap();
    let psql = || program("psql", &["-X", "-f", script.path().to_str().unwrap()]);
    let without_ids = |(succeeded, output): (bool, String)| {
        (succeeded, String::from_iter(output.lines().filter(|line| !line.starts_with("lo_import"))))
    };
    let direct = proxy.libpq(
        &mut psql(),
        &[("PGPORT", &SERVER.port.to_string()), ("PGDATABASE", &SERVER.database())],
    );
    assert_eq!(without_ids(proxy.libpq(&mut psql(), &[])), (true, without_ids(direct).1));
    assert!(proxy.prepared_runs() > 50);
}

#[test]
fn pgbench_keeps_its_books_in_every_protocol() {
    let mut proxy = Proxy::start();
    assert!(proxy.libpq(&mut program("pgbench", &["-i"]), &[]).0);
    for mode in ["simple", "extended", "prepared"] {
        let (succeeded, output) =
            proxy.libpq(&mut program("pgbench", &["-n", "-c4", "-t50", "-M", mode]), &[]);
        assert!(succeeded && output.contains("200/200"), "{output}");
    }
    let balanced = "SELECT count(*) = 600 AND sum(delta) = (SELECT sum(abalance) FROM pgbench_accounts) FROM pgbench_history";
    assert_eq!(proxy.client().value(balanced), "t");
    assert!(proxy.prepared_runs() > 500);
}

#[test]
fn psycopg2_runs_prepared_inside_its_transactions() {
    const SCRIPT: &str = r#"
import datetime, decimal, psycopg2
connection = psycopg2.connect("")
cursor = connection.cursor()
for n in range(30):
    values = (n, "it's \\ %d" % n, datetime.date(2024, 1, n + 1), decimal.Decimal(n) / 4, [n, None])
    cursor.execute("INSERT INTO kinds (id, txt, d, num, ints) VALUES (%s + 10, %s, %s, %s, %s) RETURNING id - 10, txt, d, num, ints", values)
    assert cursor.fetchone() == values
    cursor.execute("SELECT txt FROM kinds WHERE id = %s", (n + 10,))
    assert cursor.fetchall() == [values[1:2]]
    connection.commit()
try:
    cursor.execute("SELECT txt FROM kinds WHERE id = %s", ("x",))
except psycopg2.DataError as error:
    print(error.pgcode, error.diag.statement_position)
"#;
    let mut proxy = Proxy::start();
    assert_eq!(
        proxy.libpq(Command::new("/usr/bin/python3").args(["-c", SCRIPT]), &[]),
        (true, "22P02 34\n".to_owned())
    );
    assert!(proxy.prepared_runs() > 20);
}

#[test]
fn scram_passes_through_and_tls_is_declined() {
    let proxy = Proxy::start();
    proxy.client().run("CREATE ROLE secretive LOGIN PASSWORD 'right'");
    let log_in = |password, tls| {
        let settings = [("PGUSER", "secretive"), ("PGPASSWORD", password), ("PGSSLMODE", tls)];
        proxy.libpq(&mut program("psql", &["-XAtwc", "SELECT user"]), &settings).1
    };
    assert_eq!(log_in("right", "prefer"), "secretive\n");
    assert!(log_in("wrong", "prefer").contains("password authentication failed"));
    assert!(log_in("right", "require").contains("server does not support SSL"));
}

#[test]
fn a_replication_connection_stays_simple() {
    let mut proxy = Proxy::start();
    let connection = format!("dbname={} replication=database", proxy.database);
    let queries = ["BEGIN"].into_iter().chain(["SELECT 1"; 9]).flat_map(|sql| ["-c", sql]);
    let output = proxy.libpq(program("psql", &["-XAtq", &connection]).args(queries), &[]);
    assert_eq!((output, proxy.prepared_runs()), ((true, "1\n".repeat(9)), 0));
}

#[test]
fn replication_that_is_turned_off_is_not_replication() {
    for value in ["false", "off", "0", "No"] {
        let mut proxy = Proxy::start();
        let connection = format!("dbname={} replication={value}", proxy.database);
        let queries = ["SELECT 1"; 20].into_iter().flat_map(|sql| ["-c", sql]);
        let output = proxy.libpq(program("psql", &["-XAtq", &connection]).args(queries), &[]);
        assert_eq!(output, (true, "1\n".repeat(20)));
        assert!(proxy.prepared_runs() > 0, "{value}");
    }
}

#[test]
fn a_query_may_follow_the_start_up_packet_at_once() {
    let proxy = Proxy::start();
    let mut socket = TcpStream::connect(("127.0.0.1", proxy.port)).unwrap();
    exchange(&mut socket, &[startup_packet("postgres", "postgres"), query("SELECT 7")].concat());
    assert!(exchange(&mut socket, &[]).contains(&(b'D', b"\0\x01\0\0\0\x017".to_vec())));
}

#[test]
fn an_upstream_that_is_not_postgresql_is_named() {
    let proxy = Proxy::with(&["--metrics", "0"]);
    let output = Proxy::to(proxy.pages_port).psql("SELECT", &[]);
    assert!(output.contains("invalid length of a message from the server"), "{output}");
}

#[test]
fn a_refusal_in_the_old_protocols_form_reaches_the_client() {
    const REFUSAL: &[u8] = b"Ecould not fork new process for connection: Try again\n\0";
    let server = TcpListener::bind("127.0.0.1:0").unwrap();
    let proxy = Proxy::to(server.local_addr().unwrap().port());
    let packet = startup_packet("postgres", "postgres");
    let mut client = TcpStream::connect(("127.0.0.1", proxy.port)).unwrap();
    client.write_all(&packet).unwrap();
    let (mut backend, _) = server.accept().unwrap();
    backend.read_exact(&mut packet.clone()).unwrap();
    backend.write_all(REFUSAL).unwrap();
    drop(backend);
    assert_eq!(std::io::read_to_string(client).unwrap().as_bytes(), REFUSAL);
}

#[test]
fn a_client_that_sends_far_ahead_of_a_prepared_run_is_made_to_wait() {
    let proxy = Proxy::start();
    let (mut client, mut other) = (proxy.client(), proxy.client());
    let sql = |n| format!("SELECT pg_advisory_xact_lock({n})");
    heat(&mut client, sql);
    other.run("SELECT pg_advisory_lock(1)");
    client.send(&query(&sql(1)));
    other.await_waiter("advisory");

    let before = proxy.resident_kib("RssAnon:");
    let padded = query(&format!("SELECT length('{}')", "x".repeat(32 << 20)));
    client.socket.set_write_timeout(Some(std::time::Duration::from_millis(500))).unwrap();
    let mut rest = &padded[..];
    while let Ok(count @ 1..) = client.socket.write(rest) {
        rest = &rest[count..];
    }
    assert!(proxy.resident_kib("RssAnon:") < before + 1024);

    other.run("SELECT pg_advisory_unlock(1)");
    client.socket.set_write_timeout(None).unwrap();
    client.send(rest);
    assert_eq!(client.reply().error, None);
    assert_eq!(client.reply().rows, [[Some((32 << 20).to_string())]]);
}

#[test]
fn a_cancel_or_timeout_ends_a_prepared_run_and_is_not_retried() {
    let proxy = Proxy::start();
    let (mut client, mut other) = (proxy.client(), proxy.client());
    heat(&mut client, |n| format!("SELECT pg_sleep(0.000{n})"));
    client.send(&query("SELECT pg_sleep(600.0)"));
    other.await_waiter("PgSleep");
    let mut canceller = TcpStream::connect(("127.0.0.1", proxy.port)).unwrap();
    canceller
        .write_all(&message(0, &[&80_877_102_u32.to_be_bytes(), &client.cancel_key])[1..])
        .unwrap();
    assert_eq!(canceller.read(&mut [0]).unwrap(), 0);
    assert_eq!(client.reply().code(), Some("57014"));

    // This one times out in Bind, inside the savepoint.
    heat(&mut client, |n| format!("SELECT * FROM notes WHERE id = {n}"));
    other.run("BEGIN; LOCK notes");
    client.run("BEGIN; SET LOCAL statement_timeout = 100");
    let reply = client.query("SELECT * FROM notes WHERE id = 1");
    assert_eq!((reply.code(), reply.status), (Some("57014"), 'E'));
    other.run("COMMIT");
    assert_eq!(client.run("COMMIT").tags, ["ROLLBACK"]);
    assert_eq!(client.run("SELECT * FROM notes WHERE id = 1").rows.len(), 1);
}

#[test]
fn a_pipeline_of_both_protocols_is_answered_in_order() {
    let proxy = Proxy::start();
    let mut client = proxy.client();
    heat(&mut client, |n| format!("SELECT {n}"));
    let request = |n| {
        if n % 7 == 3 {
            [parse("", &format!("SELECT {n}")), execute(""), SYNC.to_vec()].concat()
        } else {
            query(&format!("SELECT {n}"))
        }
    };
    client.send(&Vec::from_iter((0..300).flat_map(request)));
    // All that was sent before the client stopped sending is answered.
    client.socket.shutdown(std::net::Shutdown::Write).unwrap();
    (0..300).for_each(|n| assert_eq!(client.reply().rows, [[Some(n.to_string())]]));
    assert_eq!(client.message(), None);
}

#[test]
fn a_client_that_stops_sending_gets_its_whole_reply_even_when_a_study_is_due() {
    let proxy = Proxy::with(&["--hot-after", "2"]);
    for _ in 0..5 {
        let mut client = proxy.client();
        client.send(&query("SELECT pg_sleep(0.02)"));
        client.socket.shutdown(std::net::Shutdown::Write).unwrap();
        assert_eq!(client.reply().kinds, "TCZ");
    }
}

#[test]
fn either_side_can_die_in_the_middle_of_a_result() {
    let proxy = Proxy::start();
    let mut observer = proxy.client();
    for server_dies in [true, false] {
        let mut client = proxy.client();
        let backend = client.value("SELECT pg_backend_pid()");
        heat(&mut client, |n| format!("SELECT generate_series(1, {n}), repeat(user, 100)"));
        client.send(&query("SELECT generate_series(1, 1000000000), repeat(user, 100)"));
        // The client is not reading, so back-pressure reaches the server.
        observer.await_waiter("ClientWrite");
        assert!(proxy.resident_kib("VmHWM:") < 64 << 10);
        if server_dies {
            observer.run(&format!("SELECT pg_terminate_backend({backend})"));
            while let Some((kind, _)) = client.message() {
                assert_ne!(kind, b'Z');
            }
        }
        drop(client);
        let has_ended = |_| {
            std::thread::sleep(std::time::Duration::from_millis(10));
            observer.value(&format!("SELECT count(*) FROM pg_stat_activity WHERE pid = {backend}"))
                == "0"
        };
        assert!((0..3_000).any(has_ended));
    }
}

#[test]
fn a_server_that_checks_for_its_client_learns_that_it_has_left() {
    let proxy = Proxy::start();
    let (mut client, mut observer) = (proxy.client(), proxy.client());
    let backend = client.value("SELECT pg_backend_pid()");
    client.run("SET client_connection_check_interval = 100");
    heat(&mut client, |n| format!("SELECT pg_sleep(0.000{n})"));
    client.send(&[query("SELECT pg_sleep(600.0)"), message(b'X', &[])].concat());
    observer.await_waiter("PgSleep");
    drop(client);
    let count = format!("SELECT count(*) FROM pg_stat_activity WHERE pid = {backend}");
    eventually(|| observer.value(&count) == "0");
}

#[test]
fn bad_frames_and_a_missing_server_get_an_error() {
    let proxy = Proxy::start();
    let mut client = proxy.client();
    client.send(b"Q\x7f\xff\xff\xff");
    assert_eq!(client.reply().code(), Some("08P01"));

    let unused_port = TcpListener::bind("127.0.0.1:0").unwrap().local_addr().unwrap().port();
    let (_, output) = Proxy::to(unused_port).libpq(&mut program("psql", &["-Xc", "SELECT"]), &[]);
    assert!(output.contains("cannot connect to the server"), "{output}");
}

#[test]
fn shutting_down_lets_a_transaction_finish_and_logs_no_values() {
    let mut proxy = Proxy::start();
    let (mut idle, mut busy) = (proxy.client(), proxy.client());
    assert!(busy.query("SELECT 'canary' 'canary'").error.is_some());
    busy.run("BEGIN; INSERT INTO log VALUES ('canary')");
    proxy.signal();
    assert_eq!(idle.reply().code(), Some("57P01"));
    busy.run("COMMIT");
    let log = proxy.finish();
    assert!(log.contains("fallbacks") && !log.contains("canary"), "{log}");
}
