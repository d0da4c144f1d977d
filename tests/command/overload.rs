//! More connections than there is room for.

use std::io::Write;
use std::net::TcpStream;
use std::process::Command;

use crate::harness::{
    Proxy, cancel_packet, error_code, eventually, exchange, start_up_error, startup_packet,
};
use crate::support::client::{Client, message, query};
use crate::support::server::{self, SERVER};

/// A proxy that starts under the given `ulimit` options.
fn limited(limit: &str) -> Proxy {
    let mut command = Command::new("sh");
    command.args(["-c", &format!("ulimit {limit} && exec \"$@\""), "sh", crate::COMMAND, "proxy"]);
    command.args(["--listen", "0", "--metrics", "0", "--upstream", &SERVER.port.to_string()]);
    // Each thread holds descriptors, so their number must not depend on the machine.
    Proxy::of(command.args(["--threads", "1"]))
}

fn connect(proxy: &Proxy) -> TcpStream {
    TcpStream::connect(("127.0.0.1", proxy.port)).unwrap()
}

/// The SQLSTATE with which a login fails, if it does.
fn refusal(proxy: &Proxy) -> Option<String> {
    let greeting = exchange(&mut connect(proxy), &startup_packet("postgres", "postgres"));
    error_code(&greeting).map(str::to_owned)
}

#[test]
fn one_client_too_many_gets_53300_and_a_cancel_still_passes() {
    let proxy = Proxy::with(&["--max-clients", "2", "--metrics", "0"]);
    let (mut client, mut other) = (proxy.client(), proxy.client());
    assert_eq!(refusal(&proxy).as_deref(), Some("53300"));
    assert!(proxy.psql("SELECT", &[]).contains("too many clients"));
    assert_eq!(proxy.metric("refused_clients_total"), 2.0);

    client.send(&query("SELECT pg_sleep(600)"));
    other.await_waiter("PgSleep");
    connect(&proxy).write_all(&cancel_packet(&client.cancel_key)).unwrap();
    assert_eq!(client.reply().code(), Some("57014"));

    drop(other);
    eventually(|| proxy.metric("clients") == 1.0);
    assert_eq!(refusal(&proxy), None);
}

#[test]
fn a_login_that_stalls_is_not_a_client_until_it_ends() {
    let server = server::start();
    let mut admin = Client::connect(server.port, "postgres");
    admin.run("ALTER ROLE postgres PASSWORD 'right'");
    std::fs::write(admin.value("SHOW hba_file"), "host all all 127.0.0.1/32 password\n").unwrap();
    admin.run("SELECT pg_reload_conf()");
    let proxy = Proxy::between("0", &server.port.to_string(), &["--max-clients", "1"]);
    eventually(|| proxy.psql("SELECT", &[]).contains("no password supplied"));

    let [mut stalled, mut prompt] = [(); 2].map(|()| {
        let mut socket = connect(&proxy);
        socket.write_all(&startup_packet("postgres", "postgres")).unwrap();
        // The request for a password has come.
        socket.peek(&mut [0]).unwrap();
        socket
    });
    let password = message(b'p', &[b"right\0"]);
    assert_eq!(error_code(&exchange(&mut prompt, &password)), None);
    assert_eq!(error_code(&exchange(&mut stalled, &password)), Some("53300"));
}

#[test]
fn sockets_that_never_log_in_keep_nobody_out() {
    rlimit::increase_nofile_limit(4096).unwrap();
    let proxy = limited("-n 1024");
    let mut early = proxy.client();
    let mut silent = Vec::from_iter((0..1100).map(|_| connect(&proxy)));
    // The start of a packet is no better than nothing.
    silent[1099].write_all(&[0, 0]).unwrap();
    assert_eq!(proxy.client().value("SELECT 1"), "1");
    assert_eq!(early.value("SELECT 2"), "2");
    assert!(proxy.metric("dropped_logins_total") > 600.0);
}

#[test]
fn the_clients_are_as_many_as_the_hard_limit_allows() {
    assert!(limited("-Sn 64").metric("max_clients") > 64.0);

    let proxy = limited("-n 80");
    let clients = Vec::from_iter((0..proxy.metric("max_clients") as u32).map(|_| proxy.client()));
    assert!(clients.len() > 1);
    assert_eq!(refusal(&proxy).as_deref(), Some("53300"));

    let port = SERVER.port.to_string();
    let options = ["--listen", "0", "--upstream", &port, "--max-clients", "4000000000"];
    assert!(start_up_error(&options).contains("open files allows only"));
}
