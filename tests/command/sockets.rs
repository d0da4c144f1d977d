//! Unix sockets, and clients that the server lets in with no password.

use std::net::{SocketAddr, TcpStream};
use std::os::unix::net::UnixListener;

use socket2::{Domain, Socket, Type};

use crate::harness::{
    Proxy, error_code, eventually, exchange, heat, start_up_error, startup_packet,
};
use crate::support::client::{Client, message, query};
use crate::support::server::{self, SERVER, Server};

fn socket_of(server: &Server) -> String {
    let directory = Client::connect(server.port, "postgres").value("SHOW unix_socket_directories");
    format!("{directory}/.s.PGSQL.{}", server.port)
}

/// The proxy takes any address but 127.0.0.1 and ::1 for another machine's.
fn connect_from_afar(proxy: &Proxy) -> TcpStream {
    let socket = Socket::new(Domain::IPV4, Type::STREAM, None).unwrap();
    socket.bind(&SocketAddr::from(([127, 0, 0, 2], 0)).into()).unwrap();
    socket.connect(&SocketAddr::from(([127, 0, 0, 1], proxy.port)).into()).unwrap();
    socket.into()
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
fn a_remote_client_with_no_password_is_refused_over_a_unix_upstream() {
    let proxy = Proxy::between("0", &socket_of(&SERVER), &[]);
    let eager = [startup_packet("postgres", &proxy.database), query("CREATE TABLE got_in ()")];
    assert_eq!(
        error_code(&exchange(&mut connect_from_afar(&proxy), &eager.concat())),
        Some("28000")
    );
    let mut local = proxy.client();
    heat(&mut local, |n| format!("SELECT {n}"));
    assert_eq!(local.value("SELECT to_regclass('got_in') IS NULL"), "t");
}

#[test]
fn otherwise_it_gets_in_with_a_warning() {
    let trusting = Proxy::between("0", &socket_of(&SERVER), &["--trust-remote-clients"]);
    for mut proxy in [trusting, Proxy::start()] {
        proxy.client();
        for _ in 0..3 {
            let packet = startup_packet("postgres", "postgres");
            assert_eq!(error_code(&exchange(&mut connect_from_afar(&proxy), &packet)), None);
        }
        proxy.signal();
        let log = proxy.finish();
        assert!(log.contains("warning: 127.0.0.2:"), "{log}");
        assert_eq!(log.matches("no password").count(), 1);
    }
}

#[test]
fn a_remote_client_with_a_password_gets_in_over_a_unix_upstream() {
    let server = server::start();
    let mut admin = Client::connect(server.port, "postgres");
    admin.run("CREATE ROLE guest LOGIN PASSWORD 'right'");
    let mut proxy = Proxy::between("0", &socket_of(&server), &[]);
    std::fs::write(admin.value("SHOW hba_file"), "local all all password\n").unwrap();
    admin.run("SELECT pg_reload_conf()");
    let as_guest = [("PGUSER", "guest"), ("PGDATABASE", "postgres")];
    eventually(|| proxy.psql("SELECT", &as_guest).contains("no password supplied"));

    let login = [startup_packet("guest", "postgres"), message(b'p', &[b"right\0"])].concat();
    assert_eq!(error_code(&exchange(&mut connect_from_afar(&proxy), &login)), None);
    proxy.signal();
    assert!(!proxy.finish().contains("warning"));
}
