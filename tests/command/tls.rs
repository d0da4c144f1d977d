//! TLS on each side of the proxy. The certificates are made afresh for each run.

use std::fs;
use std::io::{Read, Write};
use std::net::{TcpListener, TcpStream};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown};
use std::path::Path;
use std::process::Command;
use std::sync::{Arc, LazyLock};

use rcgen::{BasicConstraints, CertificateParams, CertifiedIssuer, DnType, IsCa, KeyPair};
use tempfile::TempDir;
use tokio_rustls::rustls::pki_types::pem::PemObject;
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::sign::{CertifiedKey, SingleCertAndKey};
use tokio_rustls::rustls::version::{TLS12, TLS13};
use tokio_rustls::rustls::{
    ClientConfig, ClientConnection, RootCertStore, ServerConfig, ServerConnection, StreamOwned,
    SupportedProtocolVersion,
};

use crate::harness::{
    Proxy, assert_says, cancel_packet, error_code, eventually, exchange, program, start_up_error,
    startup_packet, tap,
};
use crate::support::client::{Client, query};
use crate::support::server::{self, SERVER, Server};

const SSL_REQUEST: &[u8] = &[0, 0, 0, 8, 4, 210, 22, 47];
const IS_ENCRYPTED: &str = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";

/// A new authority and its certificate for `localhost`, as PEM.
struct Credentials {
    authority: rcgen::Certificate,
    certificate: String,
    key: String,
}

impl Credentials {
    fn new(authority_name: &str) -> Credentials {
        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.distinguished_name.push(DnType::CommonName, authority_name);
        let authority = CertifiedIssuer::self_signed(params, KeyPair::generate().unwrap()).unwrap();
        let key = KeyPair::generate().unwrap();
        let params = CertificateParams::new(["localhost".to_owned()]).unwrap();
        let certificate = params.signed_by(&key, &authority).unwrap().pem();
        Credentials { authority: authority.as_ref().clone(), certificate, key: key.serialize_pem() }
    }

    fn save(&self) -> Files {
        let files = Files(tempfile::tempdir().unwrap());
        self.save_in(files.0.path());
        files
    }

    fn save_in(&self, directory: &Path) {
        fs::write(directory.join("root.crt"), self.authority.pem()).unwrap();
        fs::write(directory.join("server.crt"), &self.certificate).unwrap();
        fs::write(directory.join("server.key"), &self.key).unwrap();
    }

    /// Connects with no SSLRequest, trusting only this authority.
    fn connect_directly(
        &self,
        port: u16,
        protocols: &[&str],
    ) -> StreamOwned<ClientConnection, TcpStream> {
        let mut roots = RootCertStore::empty();
        roots.add(self.authority.der().clone()).unwrap();
        #[allow(deprecated)]
        let mut config =
            ClientConfig::builder().with_root_certificates(roots).with_no_client_auth();
        config.alpn_protocols = protocols.iter().map(|name| name.as_bytes().to_vec()).collect();
        let connection = ClientConnection::new(Arc::new(config), "localhost".try_into().unwrap());
        StreamOwned::new(connection.unwrap(), TcpStream::connect(("127.0.0.1", port)).unwrap())
    }
}

struct Files(TempDir);

impl Files {
    fn path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().to_owned()
    }
}

static OF_SERVER: LazyLock<Credentials> = LazyLock::new(|| Credentials::new("the server's"));
static OF_PROXY: LazyLock<Credentials> = LazyLock::new(|| Credentials::new("the proxy's"));

static TLS_SERVER: LazyLock<Server> = LazyLock::new(|| {
    let server = server::start();
    let mut admin = Client::connect(server.port, "postgres");
    let data = admin.value("SHOW data_directory");
    OF_SERVER.save_in(Path::new(&data));
    let (key, owner) = (format!("{data}/server.key"), fs::metadata(&data).unwrap());
    chown(&key, Some(owner.uid()), Some(owner.gid())).unwrap();
    fs::set_permissions(&key, fs::Permissions::from_mode(0o600)).unwrap();
    admin.run("CREATE ROLE secretive LOGIN PASSWORD 'right'");
    admin.run("ALTER SYSTEM SET ssl = on");
    admin.run("SELECT pg_reload_conf()");
    eventually(|| Client::connect(server.port, "postgres").value("SHOW ssl") == "on");
    server
});

/// A proxy that shows `identity` to clients, in front of `upstream`.
fn start(identity: Option<&Files>, upstream: &str, options: &[&str]) -> Proxy {
    let mut command = Command::new(crate::COMMAND);
    command.args(["proxy", "--eager", "--listen", "0", "--upstream", upstream]).args(options);
    if let Some(files) = identity {
        command.args(["--tls-cert", &files.path("server.crt")]);
        command.args(["--tls-key", &files.path("server.key")]);
    }
    let mut proxy = Proxy::of(&mut command);
    proxy.database = "postgres".to_owned();
    proxy
}

fn tls_server() -> String {
    format!("localhost:{}", TLS_SERVER.port)
}

/// Logs in with SCRAM. The answer is "t" or "f" for whether the server sees TLS, or an error.
fn scram(proxy: &Proxy, mode: &str, binding: &str) -> String {
    let settings = [
        ("PGUSER", "secretive"),
        ("PGPASSWORD", "right"),
        ("PGSSLMODE", mode),
        ("PGCHANNELBINDING", binding),
    ];
    proxy.psql(IS_ENCRYPTED, &settings)
}

#[test]
fn clients_alone_use_tls_and_can_be_made_to() {
    let files = OF_PROXY.save();
    let proxy = start(Some(&files), &tls_server(), &[]);
    let root = files.path("root.crt");
    let verifying = [
        ("PGHOST", "localhost"),
        ("PGHOSTADDR", "127.0.0.1"),
        ("PGSSLMODE", "verify-full"),
        ("PGSSLROOTCERT", &root),
    ];
    assert_eq!(proxy.psql(IS_ENCRYPTED, &verifying), "f\n");
    assert_eq!(scram(&proxy, "require", "prefer"), "f\n");
    assert_eq!(scram(&proxy, "disable", "prefer"), "f\n");

    let strict = start(Some(&files), &tls_server(), &["--require-tls"]);
    assert_eq!(scram(&strict, "require", "prefer"), "f\n");
    assert_says(&scram(&strict, "disable", "prefer"), "this proxy requires TLS");
}

#[test]
fn the_server_alone_uses_tls_and_scram_still_works() {
    let root = OF_SERVER.save();
    let verifying = ["--upstream-tls", "verify-full", "--upstream-ca", &root.path("root.crt")];
    for options in [&["--upstream-tls", "require"][..], &verifying] {
        assert_eq!(scram(&start(None, &tls_server(), options), "prefer", "prefer"), "t\n");
    }
}

#[test]
fn with_tls_on_both_sides_channel_binding_passes_or_is_explained() {
    let options = ["--upstream-tls", "require"];
    let same = start(Some(&OF_SERVER.save()), &tls_server(), &options);
    assert_eq!(scram(&same, "require", "require"), "t\n");

    let different = start(Some(&OF_PROXY.save()), &tls_server(), &options);
    assert_eq!(scram(&different, "require", "disable"), "t\n");
    for (tls, binding) in [("require", "prefer"), ("require", "require"), ("prefer", "prefer")] {
        assert_says(&scram(&different, tls, binding), "channel_binding=disable");
    }
    let wrong = [("PGUSER", "secretive"), ("PGPASSWORD", "no"), ("PGSSLMODE", "require")];
    assert_says(&same.psql("SELECT", &wrong), "password authentication failed");
}

#[test]
fn queries_are_prepared_and_bulk_data_crosses_with_tls_on_both_sides() {
    let mut proxy = start(Some(&OF_PROXY.save()), &tls_server(), &["--upstream-tls", "require"]);
    proxy.database = TLS_SERVER.database();
    let tls = [("PGSSLMODE", "require")];
    assert!(proxy.libpq(&mut program("pgbench", &["-i"]), &tls).0);
    let (succeeded, output) = proxy.libpq(&mut program("pgbench", &["-n", "-c2", "-t50"]), &tls);
    assert!(succeeded, "{output}");
    assert_eq!(proxy.psql("TABLE pgbench_accounts", &tls).lines().count(), 100_000);
    assert!(proxy.prepared_runs() > 200);
}

#[test]
fn a_server_that_cannot_be_trusted_is_refused() {
    let (right, wrong) = (OF_SERVER.save(), OF_PROXY.save());
    let attempt = |upstream: &str, root: &Files| {
        let options = ["--upstream-tls", "verify-full", "--upstream-ca", &root.path("root.crt")];
        start(None, upstream, &options).psql("SELECT 1", &[])
    };
    assert_says(&attempt(&tls_server(), &wrong), "UnknownIssuer; give the authority");
    let by_address = format!("127.0.0.1:{}", TLS_SERVER.port);
    assert_says(&attempt(&by_address, &right), "not valid for name \"127.0.0.1\"");
    assert_says(&attempt(&SERVER.port.to_string(), &right), "it takes no TLS");
}

#[test]
fn verify_ca_checks_the_authority_and_not_the_name() {
    let attempt = |root: Files| {
        let options = ["--upstream-tls", "verify-ca", "--upstream-ca", &root.path("root.crt")];
        start(None, &format!("127.0.0.1:{}", TLS_SERVER.port), &options).psql(IS_ENCRYPTED, &[])
    };
    assert_eq!(attempt(OF_SERVER.save()), "t\n");
    assert_says(&attempt(OF_PROXY.save()), "UnknownIssuer");
}

/// A server that shows the certificate and signs with the key, whether or not they go together.
fn mock_server(certificate: &str, key: &str, version: &'static SupportedProtocolVersion) -> u16 {
    #[allow(deprecated)]
    let builder = ServerConfig::builder_with_protocol_versions(&[version]).with_no_client_auth();
    let key = PrivateKeyDer::from_pem_slice(key.as_bytes()).unwrap();
    let key = builder.crypto_provider().key_provider.load_private_key(key).unwrap();
    let chain = vec![CertificateDer::from_pem_slice(certificate.as_bytes()).unwrap()];
    let resolver = SingleCertAndKey::from(CertifiedKey::new(chain, key));
    let connection = ServerConnection::new(builder.with_cert_resolver(Arc::new(resolver)).into());
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    std::thread::spawn(move || {
        let (mut socket, _) = listener.accept()?;
        socket.read_exact(&mut [0; 8])?;
        socket.write_all(b"S")?;
        std::io::read_to_string(StreamOwned::new(connection.unwrap(), socket))
    });
    port
}

/// What `/health` says of such a server, once the handshake has succeeded or failed.
fn health_of(port: u16, options: &[&str]) -> String {
    let options = [options, &["--metrics", "0"]].concat();
    start(None, &port.to_string(), &options).request("GET /health")
}

#[test]
fn a_server_must_have_the_key_of_a_certificate_that_could_be_the_proxys() {
    for version in [&TLS12, &TLS13] {
        for (key, words) in [(&OF_PROXY.key, "200 OK"), (&OF_SERVER.key, "BadSignature")] {
            let port = mock_server(&OF_PROXY.certificate, key, version);
            assert_says(&health_of(port, &["--upstream-tls", "require"]), words);
        }
    }
}

#[test]
fn a_self_signed_authority_is_accepted_if_it_is_listed_and_current() {
    let key = KeyPair::generate().unwrap();
    let self_signed = |last_year| {
        let mut params = CertificateParams::default();
        params.is_ca = IsCa::Ca(BasicConstraints::Unconstrained);
        params.not_after = rcgen::date_time_ymd(last_year, 1, 1);
        params.self_signed(&key).unwrap().pem()
    };
    let (current, expired) = (self_signed(4000), self_signed(2000));
    for (shown, listed, mode, words) in [
        (&current, &current, "verify-ca", "200 OK"),
        (&current, &current, "verify-full", "subject alternative name"),
        (&current, &OF_PROXY.authority.pem(), "verify-ca", "CaUsedAsEndEntity"),
        (&expired, &expired, "verify-ca", "expired"),
    ] {
        let file = tempfile::NamedTempFile::new().unwrap();
        fs::write(&file, listed).unwrap();
        let options = ["--upstream-tls", mode, "--upstream-ca", file.path().to_str().unwrap()];
        assert_says(&health_of(mock_server(shown, &key.serialize_pem(), &TLS13), &options), words);
    }
}

#[test]
fn the_systems_roots_are_the_default() {
    let attempt = |roots: Files| {
        let mut command = Command::new(crate::COMMAND);
        command.args(["proxy", "--listen", "0", "--upstream", &tls_server()]);
        command.args(["--upstream-tls", "verify-full"]);
        command.env("SSL_CERT_FILE", roots.path("root.crt"));
        Proxy::of(&mut command).psql(IS_ENCRYPTED, &[("PGDATABASE", "postgres")])
    };
    assert_eq!(attempt(OF_SERVER.save()), "t\n");
    assert_says(&attempt(OF_PROXY.save()), "UnknownIssuer");
}

#[test]
fn a_direct_handshake_must_name_the_protocol() {
    let proxy = start(Some(&OF_PROXY.save()), &SERVER.port.to_string(), &[]);
    let packet = startup_packet("postgres", "postgres");
    for (protocols, code) in [(&["postgresql"][..], None), (&[], Some("08P01"))] {
        let mut client = OF_PROXY.connect_directly(proxy.port, protocols);
        assert_eq!(error_code(&exchange(&mut client, &packet)), code);
    }
}

#[test]
fn a_cancel_in_either_form_reaches_the_server_over_tls() {
    let (port, recordings) = tap(TLS_SERVER.port);
    let options = ["--upstream-tls", "require", "--require-tls"];
    let proxy = start(Some(&OF_PROXY.save()), &port.to_string(), &options);
    let database = TLS_SERVER.database();
    let mut observer = Client::connect(TLS_SERVER.port, &database);
    let mut client = OF_PROXY.connect_directly(proxy.port, &["postgresql"]);
    let greeting = exchange(&mut client, &startup_packet("postgres", &database));
    let packet = cancel_packet(&greeting.iter().find(|(kind, _)| *kind == b'K').unwrap().1);

    let mut cancel = |canceller: &mut dyn Write| {
        client.write_all(&query("SELECT pg_sleep(600)")).unwrap();
        observer.await_waiter("PgSleep");
        canceller.write_all(&packet).unwrap();
        assert_eq!(error_code(&exchange(&mut client, &[])), Some("57014"));
    };
    let mut encrypted = OF_PROXY.connect_directly(proxy.port, &["postgresql"]);
    cancel(&mut encrypted);
    assert_eq!(encrypted.read(&mut [0]).unwrap(), 0);
    cancel(&mut TcpStream::connect(("127.0.0.1", proxy.port)).unwrap());

    let recordings = recordings.lock().unwrap();
    assert_eq!(recordings.len(), 3);
    assert!(recordings.iter().all(|bytes| bytes.starts_with(SSL_REQUEST) && bytes[8] == 0x16));
}

#[test]
fn a_hangup_rereads_the_certificates_and_drops_nobody() {
    let (files, root) = (OF_PROXY.save(), OF_SERVER.save());
    let options = ["--upstream-tls", "verify-full", "--upstream-ca", &root.path("root.crt")];
    let mut proxy = start(Some(&files), &tls_server(), &options);
    let log_in = |credentials: &Credentials, port| {
        let mut client = credentials.connect_directly(port, &["postgresql"]);
        let greeting = exchange(&mut client, &startup_packet("postgres", "postgres"));
        (client, error_code(&greeting).map(str::to_owned))
    };
    let (mut early, _) = log_in(&OF_PROXY, proxy.port);

    let renewed = Credentials::new("the next");
    fs::write(files.path("server.crt"), &renewed.certificate).unwrap();
    assert_says(&proxy.reload(), "server.key: it is not the key of");
    assert_eq!(log_in(&OF_PROXY, proxy.port).1, None);

    // This one was saved by an editor on Windows.
    let key = format!("\u{feff}{}", renewed.key.replace('\n', "\r\n"));
    fs::write(files.path("server.key"), key).unwrap();
    assert_says(&proxy.reload(), "reloaded");
    assert_eq!(log_in(&renewed, proxy.port).1, None);

    fs::write(root.path("root.crt"), renewed.authority.pem()).unwrap();
    assert_says(&proxy.reload(), "reloaded");
    assert_eq!(log_in(&renewed, proxy.port).1.as_deref(), Some("08006"));
    assert_eq!(error_code(&exchange(&mut early, &query("SELECT 1"))), None);
}

#[test]
fn bad_settings_are_explained_at_the_start() {
    let files = OF_PROXY.save();
    let (certificate, key) = (files.path("server.crt"), files.path("server.key"));
    let (missing, cut) = (files.path("missing"), files.path("cut"));
    fs::write(&cut, &OF_PROXY.certificate[..100]).unwrap();
    let cases: [(&[&str], &str); 10] = [
        (&["--tls-cert", &certificate], "--tls-key"),
        (&["--require-tls"], "--tls-cert"),
        (&["--tls-cert", &key, "--tls-key", &key], "server.key: it holds no PEM certificate"),
        (&["--tls-cert", &certificate, "--tls-key", &certificate], "no PEM private key"),
        (&["--tls-cert", &missing, "--tls-key", &key], "missing: No such file"),
        (&["--tls-cert", &cut, "--tls-key", &key], "cut short"),
        (&["--upstream-ca", &certificate], "needs --upstream-tls verify-full"),
        (&["--upstream-tls", "verify-ca"], "verify-ca needs --upstream-ca"),
        (&["--upstream-tls", "require", "--upstream-key", &key], "give both --upstream-cert"),
        (&["--upstream-cert", &certificate, "--upstream-key", &key], "needs --upstream-tls"),
    ];
    let port = SERVER.port.to_string();
    for (options, expected) in cases {
        let options = [&["--listen", "0", "--upstream", &port], options].concat();
        assert_says(&start_up_error(&options), expected);
    }
}
