//! `RelayStream`, against a real server and against scripted ones.

use std::future::poll_fn;
use std::io::ErrorKind;
use std::pin::{Pin, pin};
use std::task::Poll;
use std::time::Duration;

use pg_parameterize::{Dialect, Relay, RelayConfig, RelayGroup, RelayStream, Rewriter};
use tokio::io::{
    AsyncRead, AsyncReadExt, AsyncWrite, AsyncWriteExt, BufStream, DuplexStream,
    copy_bidirectional, duplex, split,
};
use tokio::net::TcpStream;

use crate::support::client::{Client, message, query};
use crate::support::server::SERVER;

const SSL_REQUEST: &[u8] = &[0, 0, 0, 8, 4, 210, 22, 47];
const GSS_REQUEST: &[u8] = &[0, 0, 0, 8, 4, 210, 22, 48];

trait Socket: AsyncRead + AsyncWrite + Unpin {}
impl<S: AsyncRead + AsyncWrite + Unpin> Socket for S {}

fn eager_group() -> RelayGroup {
    RelayGroup::new(RelayConfig::default().eager(true))
}

/// Turns a deadlock into a failure.
async fn finishes<T>(test: impl Future<Output = T>) -> T {
    tokio::time::timeout(Duration::from_secs(120), test).await.expect("it hangs")
}

/// Polls a future once, and then cancels it.
async fn attempt<T>(future: impl Future<Output = T>) -> Poll<T> {
    let mut future = pin!(future);
    poll_fn(|cx| Poll::Ready(future.as_mut().poll(cx))).await
}

fn startup(database: &str, more: &str) -> Vec<u8> {
    let settings = format!("user\0postgres\0database\0{database}\0{more}\0");
    message(0, &[&[0, 3, 0, 0], settings.as_bytes()]).split_off(1)
}

async fn socket() -> TcpStream {
    let socket = TcpStream::connect(("127.0.0.1", SERVER.port)).await.unwrap();
    socket.set_nodelay(true).unwrap();
    socket
}

/// A connection to the server that holds only `size` bytes in each direction.
async fn narrow_socket(size: usize) -> DuplexStream {
    let (near, mut far) = duplex(size);
    let mut socket = socket().await;
    tokio::spawn(async move { copy_bidirectional(&mut far, &mut socket).await });
    near
}

async fn log_in<S: Socket>(socket: S, database: &str) -> (RelayStream<S>, RelayGroup) {
    let group = eager_group();
    let mut stream = RelayStream::new(socket, &group, &Rewriter::default());
    stream.write_all(&startup(database, "")).await.unwrap();
    reply(&mut stream).await;
    (stream, group)
}

/// The first column of each row up to ReadyForQuery. An error fails the test.
async fn reply(stream: &mut (impl AsyncRead + Unpin)) -> Vec<String> {
    let mut values = Vec::new();
    loop {
        let kind = stream.read_u8().await.unwrap();
        let mut body = vec![0; stream.read_u32().await.unwrap() as usize - 4];
        stream.read_exact(&mut body).await.unwrap();
        match kind {
            b'D' => {
                let length = u32::from_be_bytes(*body[2..].first_chunk().unwrap()) as usize;
                values.push(String::from_utf8(body[6..6 + length].to_vec()).unwrap());
            }
            b'E' => panic!("{}", String::from_utf8_lossy(&body)),
            b'Z' => return values,
            _ => {}
        }
    }
}

async fn run(stream: &mut impl Socket, sql: &str) -> Vec<String> {
    stream.write_all(&query(sql)).await.unwrap();
    reply(stream).await
}

async fn heat(stream: &mut impl Socket, group: &RelayGroup, sql: impl Fn(u32) -> String) {
    let before = group.stats().prepared_runs();
    for n in 1..=20 {
        run(stream, &sql(n)).await;
    }
    assert!(group.stats().prepared_runs() > before, "{:?}", group.stats());
}

fn rows(count: u32) -> String {
    format!("SELECT repeat(user, 125), generate_series(1, {count})")
}

#[tokio::test]
async fn declined_encryption_and_a_start_up_packet_may_come_a_byte_at_a_time() {
    finishes(async {
        let group = eager_group();
        let mut stream = RelayStream::new(narrow_socket(1).await, &group, &Rewriter::default());
        stream.write_all(SSL_REQUEST).await.unwrap();
        assert_eq!(stream.read_u8().await.unwrap(), b'N');
        for byte in startup("postgres", "replication\0False\0") {
            assert!(stream.relay().is_none() && !stream.is_ready());
            stream.write_u8(byte).await.unwrap();
        }
        reply(&mut stream).await;
        heat(&mut stream, &group, |n| format!("SELECT {n}")).await;
        assert_eq!(run(&mut stream, "SELECT 77").await, ["77"]);
    })
    .await;
}

#[tokio::test]
async fn what_cannot_be_relayed_passes_unchanged() {
    let cancel = message(0, &[&80_877_102_u32.to_be_bytes(), &[7; 8]]).split_off(1);
    let replication = startup("postgres", "replication\0database\0");
    let openings: [(&[u8], &[u8]); 6] = [
        (SSL_REQUEST, b"S"),
        (GSS_REQUEST, b"G"),
        (b"\x16\x03\x01\x02\x00", b"\x16"),
        (b"\0\0\0\0", b"E"),
        (&cancel, b""),
        (&replication, b"R"),
    ];
    for (opening, answer) in openings {
        let (near, mut server) = duplex(1024);
        let mut stream = RelayStream::new(near, &RelayGroup::default(), &Rewriter::default());
        stream.write_all(opening).await.unwrap();
        server.write_all(&[answer, b"\xff\0"].concat()).await.unwrap();
        server.shutdown().await.unwrap();
        let (mut got, mut sent) = (Vec::new(), Vec::new());
        finishes(stream.read_to_end(&mut got)).await.unwrap();
        stream.write_all(b"\xfe\0\0\0\0").await.unwrap();
        stream.shutdown().await.unwrap();
        finishes(server.read_to_end(&mut sent)).await.unwrap();
        assert_eq!(got, [answer, b"\xff\0"].concat());
        assert_eq!(sent, [opening, b"\xfe\0\0\0\0"].concat());
        assert!(stream.relay().is_none());
    }
}

#[tokio::test]
async fn a_host_may_have_logged_in_and_is_told_when_the_stream_is_idle() {
    finishes(async {
        let (mut socket, group) = (socket().await, eager_group());
        socket.write_all(&startup("postgres", "")).await.unwrap();
        reply(&mut socket).await;
        let relay = Relay::after_startup(&group, Dialect::default());
        let mut stream = RelayStream::with_relay(socket, relay, &Rewriter::default());
        heat(&mut stream, &group, |n| format!("SELECT {n}")).await;
        assert!(stream.is_idle());
        run(&mut stream, "BEGIN").await;
        assert!(stream.is_ready() && !stream.is_idle());
        stream.write_all(&query("COMMIT")).await.unwrap();
        let mut got = Vec::new();
        while !stream.is_idle() {
            got.push(stream.read_u8().await.unwrap());
        }
        assert!(got.ends_with(b"COMMIT\0Z\0\0\0\x05I"));
    })
    .await;
}

#[tokio::test]
async fn a_pipeline_may_be_written_and_shut_down_before_anything_is_read() {
    // The second result is more than the stream holds, so reading has to complete the shutdown.
    for count in [500, 12_000] {
        finishes(async {
            let (mut stream, group) = log_in(socket().await, "postgres").await;
            heat(&mut stream, &group, rows).await;
            stream.write_all(&query(&rows(count))).await.unwrap();
            assert!(stream.relay().unwrap().is_busy());
            for n in 0..200 {
                let padded = format!("SELECT {n} -- {}", "x".repeat(1000));
                stream.write_all(&query(&padded)).await.unwrap();
            }
            stream.flush().await.unwrap();
            stream.shutdown().await.unwrap();
            assert_eq!(stream.write(b"Q").await.unwrap_err().kind(), ErrorKind::BrokenPipe);
            assert_eq!(reply(&mut stream).await.len(), count as usize);
            for n in 0..200 {
                assert_eq!(reply(&mut stream).await, [n.to_string()]);
            }
            assert_eq!(stream.read(&mut [0]).await.unwrap(), 0);
        })
        .await;
    }
}

#[tokio::test]
async fn a_shutdown_waits_for_a_fallback_even_on_a_socket_that_buffers() {
    finishes(async {
        let database = SERVER.database();
        let mut other = Client::connect(SERVER.port, &database);
        other.run("CREATE TABLE t (n int)");
        let (mut stream, group) = log_in(BufStream::new(socket().await), &database).await;
        let insert = |n| format!("INSERT INTO t VALUES ({n}) RETURNING *");
        heat(&mut stream, &group, insert).await;
        other.run("ALTER TABLE t ADD m int");
        stream.write_all(&query(&insert(99))).await.unwrap();
        stream.write_all(&query("SELECT 'next'")).await.unwrap();
        stream.shutdown().await.unwrap();
        assert_eq!(group.stats().fallbacks(), 1);
        assert_eq!(reply(&mut stream).await, ["99"]);
        assert_eq!(reply(&mut stream).await, ["next"]);
        assert_eq!(other.value("SELECT count(*) FROM t WHERE n = 99"), "1");
    })
    .await;
}

#[tokio::test]
async fn a_server_that_checks_for_its_client_learns_of_a_shutdown() {
    finishes(async {
        let (mut stream, group) = log_in(socket().await, "postgres").await;
        run(&mut stream, "SET client_connection_check_interval = 100").await;
        heat(&mut stream, &group, |n| format!("SELECT pg_sleep(0.000{n})")).await;
        stream.write_all(&query("SELECT pg_sleep(600.0)")).await.unwrap();
        assert!(stream.relay().unwrap().is_busy());
        stream.write_all(&message(b'X', &[])).await.unwrap();
        stream.shutdown().await.unwrap();
        let mut got = Vec::new();
        stream.read_to_end(&mut got).await.unwrap();
        assert!(!got.ends_with(b"Z\0\0\0\x05I"));
    })
    .await;
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn the_halves_may_be_on_different_tasks() {
    finishes(async {
        let (stream, group) = log_in(narrow_socket(64).await, "postgres").await;
        let (mut reader, mut writer) = split(stream);
        let (answered, mut answers) = tokio::sync::watch::channel(0);
        let writing = tokio::spawn(async move {
            for n in 0..1000 {
                // It waits for each reply, but for bursts that overrun the socket.
                if n % 100 < 80 {
                    answers.wait_for(|&count| count == n).await.unwrap();
                }
                let padding = " ".repeat(if n % 100 == 90 { 300_000 } else { 0 });
                writer.write_all(&query(&format!("SELECT {n}{padding}"))).await.unwrap();
            }
            writer.shutdown().await.unwrap();
        });
        let reading = tokio::spawn(async move {
            for n in 0..1000 {
                assert_eq!(reply(&mut reader).await, [n.to_string()]);
                answered.send_replace(n + 1);
            }
            assert_eq!(reader.read(&mut [0]).await.unwrap(), 0);
        });
        reading.await.unwrap();
        writing.await.unwrap();
        assert!(group.stats().prepared_runs() > 700, "{:?}", group.stats());
    })
    .await;
}

#[tokio::test]
async fn cancelled_calls_lose_nothing() {
    finishes(async {
        let (mut stream, group) = log_in(narrow_socket(16).await, "postgres").await;
        let mut cancelled = 0;
        for n in 0..30 {
            stream.write_all(&query(&format!("SELECT {n}"))).await.unwrap();
            let mut got = Vec::new();
            while !stream.is_ready() {
                cancelled += usize::from(attempt(stream.flush()).await.is_pending());
                cancelled += usize::from(attempt(stream.read_buf(&mut got)).await.is_pending());
                tokio::task::yield_now().await;
            }
            assert_eq!(reply(&mut &got[..]).await, [n.to_string()]);
        }
        assert!(cancelled > 30 && group.stats().prepared_runs() > 15);
    })
    .await;
}

/// How much can be written before the stream pushes back.
async fn capacity(stream: &mut impl Socket) -> usize {
    let data = message(b'd', &[&[0; 32 << 10]]);
    let mut total = 0;
    while total < 64 << 20 {
        let write = poll_fn(|cx| Pin::new(&mut *stream).poll_write(cx, &data));
        match attempt(tokio::task::unconstrained(write)).await {
            Poll::Ready(count) => total += count.unwrap(),
            Poll::Pending => break,
        }
    }
    total
}

#[tokio::test]
async fn writes_wait_for_a_server_that_does_not_read() {
    let (near, mut server) = duplex(1024);
    let relay = Relay::after_startup(&RelayGroup::default(), Dialect::default());
    let mut stream = RelayStream::with_relay(near, relay, &Rewriter::default());
    let written = capacity(&mut stream).await;
    assert!((1..256 << 10).contains(&written), "{written}");
    let mut got = Vec::new();
    let both = async { tokio::try_join!(stream.shutdown(), server.read_to_end(&mut got)) };
    assert_eq!(finishes(both).await.unwrap().1, written);
}

#[tokio::test]
async fn behind_a_blocked_run_a_flush_returns_and_writes_are_bounded() {
    finishes(async {
        let database = SERVER.database();
        let (mut stream, group) = log_in(socket().await, &database).await;
        let select = |n| format!("SELECT id FROM notes WHERE id = {n}");
        heat(&mut stream, &group, select).await;
        let mut other = Client::connect(SERVER.port, &database);
        other.run("BEGIN; LOCK notes");
        stream.write_all(&query(&select(1))).await.unwrap();
        // The server ignores COPY data that it has not asked for.
        let written = capacity(&mut stream).await;
        assert!((8 << 20..9 << 20).contains(&written), "{written}");
        stream.flush().await.unwrap();
        other.run("COMMIT");
        stream.write_all(&query("SELECT 'last'")).await.unwrap();
        assert_eq!(reply(&mut stream).await, ["1"]);
        assert_eq!(reply(&mut stream).await, ["last"]);
    })
    .await;
}

#[tokio::test]
async fn failures_are_errors_and_the_servers_last_words_are_kept() {
    let open = || {
        let (near, server) = duplex(1024);
        let relay = Relay::after_startup(&RelayGroup::default(), Dialect::default());
        (RelayStream::with_relay(near, relay, &Rewriter::default()), server)
    };
    let (mut stream, _server) = open();
    assert_eq!(stream.write(b"Q\0\0\0\0").await.unwrap_err().kind(), ErrorKind::InvalidData);
    assert_eq!(stream.read_u8().await.unwrap_err().kind(), ErrorKind::InvalidData);

    let (mut stream, mut server) = open();
    server.write_all(b"\xff\0\0\0\0").await.unwrap();
    assert_eq!(stream.read_u8().await.unwrap_err().kind(), ErrorKind::InvalidData);

    let (mut stream, mut server) = open();
    let farewell = message(b'E', &[b"SFATAL\0C57P01\0Mgoodbye\0\0"]);
    server.write_all(&farewell).await.unwrap();
    drop(server);
    let error = stream.write(&query("SELECT 'canary'")).await.unwrap_err();
    assert_eq!(error.kind(), ErrorKind::BrokenPipe);
    assert!(!format!("{stream:?}").contains("canary"));
    let mut got = Vec::new();
    finishes(stream.read_to_end(&mut got)).await.unwrap();
    assert_eq!(got, farewell);
    assert!(!stream.is_idle());
}
