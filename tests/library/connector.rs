//! `RelayConnector` in tokio-postgres, deadpool-postgres and the blocking `postgres`.

use std::fmt::Debug;
use std::fs;
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::process::Command;
use std::sync::LazyLock;
use std::time::Duration;

use pg_parameterize::{RelayConfig, RelayConnector, RelayGroup, RelayStream, Rewriter};
use tokio::net::{TcpListener, TcpStream, UnixStream};
use tokio_postgres::error::SqlState;
use tokio_postgres::tls::{MakeTlsConnect, TlsConnect};
use tokio_postgres::types::Type;
use tokio_postgres::{Client, Config, Error, NoTls, Socket};
use tokio_postgres_rustls::MakeRustlsConnect;

use crate::support::client;
use crate::support::server::{self, SERVER, Server};

type Failure = Box<dyn std::error::Error>;

const IS_ENCRYPTED: &str = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
const DOUBLE: &str = "SELECT $1 * 2";

static IDENTITY: LazyLock<rcgen::CertifiedKey<rcgen::KeyPair>> =
    LazyLock::new(|| rcgen::generate_simple_self_signed(["localhost".to_owned()]).unwrap());

/// A server that offers TLS. `SERVER` does not.
static TLS_SERVER: LazyLock<Server> = LazyLock::new(|| {
    let server = server::start();
    let connect = || client::Client::connect(server.port, "postgres");
    let mut admin = connect();
    let data = admin.value("SHOW data_directory");
    let (key, owner) = (format!("{data}/server.key"), fs::metadata(&data).unwrap());
    fs::write(format!("{data}/server.crt"), IDENTITY.cert.pem()).unwrap();
    fs::write(&key, IDENTITY.signing_key.serialize_pem()).unwrap();
    chown(&key, Some(owner.uid()), Some(owner.gid())).unwrap();
    fs::set_permissions(&key, fs::Permissions::from_mode(0o600)).unwrap();
    admin.run("CREATE ROLE secretive LOGIN PASSWORD 'right'");
    admin.run("ALTER SYSTEM SET ssl = on");
    admin.run("SELECT pg_reload_conf()");
    assert!((0..1000).any(|_| connect().value("SHOW ssl") == "on"));
    server
});

fn rustls() -> MakeRustlsConnect {
    let mut roots = rustls::RootCertStore::empty();
    roots.add(IDENTITY.cert.der().clone()).unwrap();
    #[allow(deprecated, reason = "rustls has deprecated ring, which is the provider that we build")]
    let mut config =
        rustls::ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
    config.alpn_protocols = vec![b"postgresql".to_vec()];
    MakeRustlsConnect::new(config)
}

fn eager() -> RelayGroup {
    RelayGroup::new(RelayConfig::default().eager(true))
}

fn settings(server: &Server, more: &str) -> Config {
    format!("port={} user=postgres dbname=postgres {more}", server.port).parse().unwrap()
}

fn socket_folder(server: &Server) -> String {
    client::Client::connect(server.port, "postgres").value("SHOW unix_socket_directories")
}

trait Tls:
    MakeTlsConnect<Socket, Stream: Send, TlsConnect: Send + TlsConnect<Socket, Future: Send>>
    + Clone
    + 'static
{
}
impl Tls for NoTls {}
impl Tls for MakeRustlsConnect {}
impl<T: Tls> Tls for RelayConnector<T> {}

async fn connect(config: &Config, tls: impl Tls) -> Result<Client, Error> {
    let (client, connection) = config.connect(tls).await?;
    tokio::spawn(connection);
    Ok(client)
}

async fn is_encrypted(client: &Client) -> bool {
    client.query_one(IS_ENCRYPTED, &[]).await.unwrap().get(0)
}

async fn repeat(client: &Client) {
    for n in 0..20_i32 {
        let rows = client.query_typed(DOUBLE, &[(&n, Type::INT4)]).await.unwrap();
        assert_eq!(rows[0].get::<_, i32>(0), n * 2);
    }
}

/// Asks again and again, since a request that comes before the query does nothing.
async fn assert_cancels<E: Debug>(client: &Client, cancel: impl AsyncFn() -> Result<(), E>) {
    let cancelling = async {
        loop {
            tokio::time::sleep(Duration::from_millis(50)).await;
            cancel().await.unwrap();
        }
    };
    tokio::select! {
        outcome = client.batch_execute("SELECT pg_sleep(60)") => {
            assert_eq!(outcome.unwrap_err().code(), Some(&SqlState::QUERY_CANCELED));
        }
        _ = cancelling => {}
    }
}

/// Connects with and without the wrapper, which must end alike. Returns whether the connection is
/// encrypted, or `None` if it is refused.
async fn compare(mut config: Config, tls: impl Tls) -> Option<bool> {
    let plain = connect(&config, tls.clone()).await;
    let tls = RelayConnector::new(&mut config, tls).with_group(&eager());
    let (plain, wrapped) = match (plain, connect(&config, tls.clone()).await) {
        (Ok(plain), Ok(wrapped)) => (plain, wrapped),
        (plain, wrapped) => {
            let [plain, wrapped] = [plain, wrapped].map(|end| format!("{:?}", end.err()));
            assert_eq!(wrapped, plain);
            return None;
        }
    };
    let expected = is_encrypted(&plain).await;
    assert_eq!(is_encrypted(&wrapped).await, expected, "{config:?}");
    repeat(&wrapped).await;
    assert!(tls.group().stats().prepared_runs() > 10, "{config:?}");
    assert_cancels(&wrapped, async || wrapped.cancel_token().cancel_query(tls.clone()).await).await;
    Some(expected)
}

#[tokio::test]
async fn every_mode_encrypts_prepares_and_cancels_as_the_plain_connector_does() {
    let direct = (TLS_SERVER.version >= 17).then_some(true);
    // What becomes of a TLS connector, on a server with TLS and on one without, and of `NoTls`.
    for (mode, offered, not_offered, with_no_tls) in [
        ("sslmode=disable", Some(false), Some(false), Some(false)),
        ("sslmode=prefer", Some(true), Some(false), Some(false)),
        ("sslmode=require", Some(true), None, None),
        ("sslmode=prefer sslnegotiation=direct", None, None, Some(false)),
    ] {
        let more = format!("host=localhost {mode}");
        assert_eq!(compare(settings(&TLS_SERVER, &more), rustls()).await, offered, "{mode}");
        assert_eq!(compare(settings(&SERVER, &more), rustls()).await, not_offered, "{mode}");
        assert_eq!(compare(settings(&TLS_SERVER, &more), NoTls).await, with_no_tls, "{mode}");
    }
    let config = settings(&TLS_SERVER, "host=localhost sslmode=require sslnegotiation=direct");
    let mut adjusted = config.clone();
    let tls = RelayConnector::new(&mut adjusted, rustls());
    assert_eq!(adjusted, config);
    assert_eq!(connect(&adjusted, tls).await.ok().map(|_| true), direct);
}

#[tokio::test]
async fn the_certificate_and_the_channel_binding_are_still_checked() {
    let other_name = settings(&TLS_SERVER, "host=other hostaddr=127.0.0.1");
    assert_eq!(compare(other_name, rustls()).await, None);
    let login = "host=localhost hostaddr=127.0.0.1 user=secretive channel_binding=require";
    for (more, expected) in [
        ("password=right", Some(true)),
        ("password=right sslmode=require", Some(true)),
        ("password=right sslmode=disable", None),
        ("password=wrong", None),
    ] {
        let config = settings(&TLS_SERVER, &format!("{login} {more}"));
        assert_eq!(compare(config, rustls()).await, expected, "{more}");
    }
}

#[tokio::test]
async fn a_host_that_fails_is_passed_over_and_an_address_needs_no_name() {
    let broken = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let ports = format!("port={},{}", broken.local_addr().unwrap().port(), SERVER.port);
    tokio::spawn(async move { while broken.accept().await.is_ok() {} });
    let hosts = "host=127.0.0.1,localhost target_session_attrs=read-write user=postgres";
    let config: Config = format!("{hosts} {ports}").parse().unwrap();
    assert_eq!(compare(config.clone(), NoTls).await, Some(false));
    assert_eq!(compare(config, rustls()).await, Some(false));
    assert_eq!(compare(settings(&SERVER, "hostaddr=127.0.0.1"), NoTls).await, Some(false));
}

#[tokio::test]
async fn a_unix_socket_still_works_through_the_connector() {
    let mut config = settings(&TLS_SERVER, &format!("host={}", socket_folder(&TLS_SERVER)));
    let tls = RelayConnector::new(&mut config, NoTls);
    let client = connect(&config, tls.clone()).await.unwrap();
    repeat(&client).await;
    assert_cancels(&client, async || client.cancel_token().cancel_query(tls.clone()).await).await;
}

#[tokio::test]
async fn a_unix_socket_that_is_wrapped_by_hand_prepares_and_cancels() -> Result<(), Failure> {
    let path = format!("{}/.s.PGSQL.{}", socket_folder(&SERVER), SERVER.port);
    let (config, group, rewriter) = (settings(&SERVER, ""), eager(), Rewriter::default());
    let stream = RelayStream::new(UnixStream::connect(&path).await?, &group, &rewriter);
    let (client, connection) = config.connect_raw(stream, NoTls).await?;
    tokio::spawn(connection);
    repeat(&client).await;
    assert!(group.stats().prepared_runs() > 10);
    let cancel = async || -> Result<(), Failure> {
        // The driver does not know this socket's address, so a cancel request needs a socket too.
        client.cancel_token().cancel_query_raw(UnixStream::connect(&path).await?, NoTls).await?;
        Ok(())
    };
    assert_cancels(&client, cancel).await;
    Ok(())
}

#[tokio::test]
async fn tls_above_a_stream_still_works() {
    let socket = TcpStream::connect(("127.0.0.1", TLS_SERVER.port)).await.unwrap();
    let stream = RelayStream::new(socket, &eager(), &Rewriter::default());
    let tls =
        MakeTlsConnect::<RelayStream<TcpStream>>::make_tls_connect(&mut rustls(), "localhost");
    let config = settings(&TLS_SERVER, "");
    let (client, connection) = config.connect_raw(stream, tls.unwrap()).await.unwrap();
    tokio::spawn(connection);
    assert!(is_encrypted(&client).await);
}

/// Runs other tests in a process of their own, to read its standard error.
#[test]
fn a_set_up_that_can_prepare_nothing_says_so_and_no_other_does() {
    for (tests, expected) in [
        (&["connector::tls_above", "stream::what_cannot"][..], Some("is encrypted above")),
        (&["connector::a_unix_socket_still"], Some("does not hand a Unix socket")),
        (&["connector::deadpool"], None),
    ] {
        let output = Command::new(std::env::current_exe().unwrap()).args(tests).output().unwrap();
        let summary = format!("ok. {} passed", tests.len());
        assert!(String::from_utf8_lossy(&output.stdout).contains(&summary), "{output:?}");
        let said = String::from_utf8(output.stderr).unwrap();
        assert_eq!(said.lines().count(), usize::from(expected.is_some()), "{said}");
        assert!(said.contains(expected.unwrap_or_default()), "{said}");
    }
}

#[tokio::test]
async fn deadpool_takes_it() {
    let mut config = settings(&TLS_SERVER, "host=localhost");
    let tls = RelayConnector::new(&mut config, rustls()).with_group(&eager());
    let manager = deadpool_postgres::Manager::new(config, tls.clone());
    let pool = deadpool_postgres::Pool::builder(manager).max_size(2).build().unwrap();
    for client in [pool.get().await.unwrap(), pool.get().await.unwrap()] {
        assert!(is_encrypted(&client).await);
        repeat(&client).await;
    }
    assert!(tls.group().stats().prepared_runs() > 20, "{:?}", tls.group().stats());
}

#[test]
fn the_blocking_client_takes_it() {
    let mut config = settings(&TLS_SERVER, "host=localhost");
    let tls = RelayConnector::new(&mut config, rustls()).with_group(&eager());
    let mut client = postgres::Config::from(config).connect(tls.clone()).unwrap();
    for n in 0..20_i32 {
        let rows = client.query_typed(DOUBLE, &[(&n, Type::INT4)]).unwrap();
        assert_eq!(rows[0].get::<_, i32>(0), n * 2);
    }
    assert!(tls.group().stats().prepared_runs() > 10);
    client.cancel_token().cancel_query(tls).unwrap();
    client.close().unwrap();
}
