//! Unix sockets, names with several addresses, keepalives, and clients that the server lets in with
//! no password.

use std::fs;
use std::io::Write;
use std::net::{SocketAddr, TcpListener, TcpStream};
use std::os::unix::net::UnixListener;
use std::process::Command;

use socket2::{Domain, Socket, Type};

use crate::harness::{
    Proxy, assert_says, cancel_packet, connect_from_afar, error_code, eventually, exchange, heat,
    start_up_error, startup_packet,
};
use crate::support::client::{Client, message, query};
use crate::support::server::{self, SERVER, Server};

fn socket_of(server: &Server) -> String {
    let directory = Client::connect(server.port, "postgres").value("SHOW unix_socket_directories");
    format!("{directory}/.s.PGSQL.{}", server.port)
}

#[test]
fn both_sides_may_be_unix_sockets() {
    let directory = tempfile::tempdir().unwrap();
    let (host, path) = (directory.path().to_str().unwrap(), directory.path().join(".s.PGSQL.6432"));
    let (listen, upstream) = (path.to_str().unwrap(), socket_of(&SERVER));
    // A killed process leaves its socket behind.
    drop(UnixListener::bind(&path).unwrap());
    let mut proxy = Proxy::between(listen, &upstream, &[]);
    assert!(start_up_error(&["--listen", listen, "--upstream", &upstream]).contains("in use"));
    let settings = [("PGHOST", host), ("PGPORT", "6432")];
    assert_eq!(proxy.psql("SELECT inet_client_addr() IS NULL", &settings), "t\n");
    proxy.signal();
    proxy.finish();
    assert!(!path.exists());
}

#[test]
fn bad_addresses_are_explained_and_no_other_file_is_replaced() {
    let file = tempfile::NamedTempFile::new().unwrap();
    let (path, upstream) = (file.path().to_str().unwrap(), socket_of(&SERVER));
    let directory = file.path().parent().unwrap().to_str().unwrap();
    let cases: [(&[&str], &str); 5] = [
        (&["--listen", path, "--upstream", &upstream], "cannot listen on"),
        (&["--upstream", directory], "the socket itself"),
        (&["--upstream", "localhost"], "--upstream must be host:port"),
        (&["--upstream", "postgres://me:canary@localhost:1/db"], "not a URL"),
        (&["--upstream", &upstream, "--upstream-tls", "require"], "no TLS on a Unix socket"),
    ];
    for (options, expected) in cases {
        let error = start_up_error(options);
        assert!(error.contains(expected) && !error.contains("canary"), "{error}");
    }
    assert!(file.path().is_file());
}

#[test]
fn a_remote_client_with_no_password_is_refused() {
    for upstream in [socket_of(&SERVER), SERVER.port.to_string()] {
        let proxy = Proxy::between("0", &upstream, &[]);
        let early = [startup_packet("postgres", &proxy.database), query("CREATE TABLE got_in ()")];
        let reply = exchange(&mut connect_from_afar(&proxy), &early.concat());
        assert_eq!(error_code(&reply), Some("28000"), "{upstream}");
        assert_says(&String::from_utf8_lossy(&reply[0].1), "--trust-remote-clients");
        let mut local = proxy.client();
        heat(&mut local, |n| format!("SELECT {n}"));
        assert_eq!(local.value("SELECT to_regclass('got_in') IS NULL"), "t");
    }
}

#[test]
fn it_gets_in_with_one_warning_if_remote_clients_are_trusted() {
    for upstream in [socket_of(&SERVER), SERVER.port.to_string()] {
        let mut proxy = Proxy::between("0", &upstream, &["--trust-remote-clients"]);
        proxy.client();
        for _ in 0..3 {
            let packet = startup_packet("postgres", "postgres");
            assert_eq!(error_code(&exchange(&mut connect_from_afar(&proxy), &packet)), None);
        }
        proxy.signal();
        let log = proxy.finish();
        assert!(log.contains("WARN") && log.contains("client=127.0.0.2:"), "{log}");
        assert_eq!(log.matches("no password").count(), 1);
    }
}

#[test]
fn a_remote_client_with_a_password_gets_in_over_a_unix_upstream() {
    let server = server::start();
    let mut admin = Client::connect(server.port, "postgres");
    admin.run("CREATE ROLE guest LOGIN PASSWORD 'right'");
    let mut proxy = Proxy::between("0", &socket_of(&server), &[]);
    fs::write(admin.value("SHOW hba_file"), "local all all password\n").unwrap();
    admin.run("SELECT pg_reload_conf()");
    let as_guest = [("PGUSER", "guest"), ("PGDATABASE", "postgres")];
    eventually(|| proxy.psql("SELECT", &as_guest).contains("no password supplied"));

    let login = [startup_packet("guest", "postgres"), message(b'p', &[b"right\0"])].concat();
    assert_eq!(error_code(&exchange(&mut connect_from_afar(&proxy), &login)), None);
    proxy.signal();
    assert!(!proxy.finish().contains("got in with no password"));
}

#[test]
fn a_cancel_request_goes_to_the_address_that_its_session_has() {
    // The name's first address refuses connections until the session has gone to the second.
    let first = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    first.bind(&SocketAddr::from(([127, 0, 0, 2], SERVER.port)).into()).unwrap();
    let hosts = tempfile::NamedTempFile::new().unwrap();
    fs::write(&hosts, "127.0.0.2 db.test\n127.0.0.1 db.test\n").unwrap();
    let mut command = Command::new(crate::COMMAND);
    command.args(["proxy", "--listen", "0", "--upstream", &format!("db.test:{}", SERVER.port)]);
    command.env("LD_PRELOAD", "libnss_wrapper.so").env("NSS_WRAPPER_HOSTS", hosts.path());
    let proxy = Proxy::of(&mut command);
    let (mut client, mut observer) = (proxy.client(), proxy.client());
    first.listen(8).unwrap();
    let first = TcpListener::from(first);
    first.set_nonblocking(true).unwrap();
    let cancel = |key: &[u8]| {
        let mut socket = TcpStream::connect(("127.0.0.1", proxy.port)).unwrap();
        socket.write_all(&cancel_packet(key)).unwrap();
    };

    client.send(&query("SELECT pg_sleep(20)"));
    observer.await_waiter("PgSleep");
    cancel(&client.cancel_key);
    assert_eq!(client.reply().code(), Some("57014"));
    assert!(first.accept().is_err());

    // A key that this proxy has not seen goes where a new session would.
    cancel(&[0; 8]);
    eventually(|| first.accept().is_ok());
}

/// The seconds until the kernel probes the other end, on the connection between two ports.
fn keepalive_timer(local: u16, remote: u16) -> Option<u32> {
    let ports = [local, remote].map(|port| format!(":{port:04X}"));
    let table = fs::read_to_string("/proc/net/tcp").unwrap();
    table.lines().find_map(|line| {
        let fields = Vec::from_iter(line.split_whitespace());
        let is_wanted = fields[1].ends_with(&ports[0]) && fields[2].ends_with(&ports[1]);
        let ticks = fields[5].strip_prefix("02:").filter(|_| is_wanted)?;
        Some(u32::from_str_radix(ticks, 16).unwrap() / 100)
    })
}

#[test]
fn both_sides_have_keepalives() {
    for (options, seconds) in [(&[][..], 0..=60), (&["--tcp-keepalive-idle", "500"], 400..=500)] {
        let proxy = Proxy::with(options);
        let mut client = proxy.client();
        let to_server = (client.value("SELECT inet_client_port()").parse().unwrap(), SERVER.port);
        let to_client = (proxy.port, client.socket.local_addr().unwrap().port());
        for (local, remote) in [to_server, to_client] {
            eventually(|| keepalive_timer(local, remote).is_some_and(|due| seconds.contains(&due)));
        }
    }
}
