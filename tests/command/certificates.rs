//! Certificates as `openssl` makes them, on servers of these tests' own.

use std::fs;
use std::os::unix::fs::{MetadataExt, chown};
use std::path::PathBuf;
use std::process::Command;

use crate::harness::{
    Proxy, assert_says, connect_from_afar, error_code, eventually, exchange, startup_packet,
};
use crate::support::client::Client;
use crate::support::server::{self, Server};

const P256: &str = "ec -pkeyopt ec_paramgen_curve:P-256";

struct TlsServer {
    server: Server,
    admin: Client,
    data: PathBuf,
}

impl TlsServer {
    fn start() -> TlsServer {
        let server = server::start();
        let mut admin = Client::connect(server.port, "postgres");
        let data = admin.value("SHOW data_directory").into();
        admin.run("ALTER SYSTEM SET ssl = on");
        TlsServer { server, admin, data }
    }

    /// Makes a self-signed certificate and its key, and returns their paths.
    fn make(&self, name: &str, kind_of_key: &str) -> [String; 2] {
        let arguments = format!(
            "req -x509 -nodes -subj /CN={name} -keyout {name}.key -out {name}.crt \
             -newkey {kind_of_key}"
        );
        let mut command = Command::new("openssl");
        let output = command.args(arguments.split(' ')).current_dir(&self.data).output().unwrap();
        assert!(output.status.success(), "{output:?}");
        let owner = self.data.metadata().unwrap();
        ["crt", "key"].map(|extension| {
            let path = self.data.join(name).with_extension(extension);
            chown(&path, Some(owner.uid()), Some(owner.gid())).unwrap();
            path.to_str().unwrap().to_owned()
        })
    }

    /// Returns once new connections meet the new files.
    fn reload(&mut self) {
        let (admin, sql) = (&mut self.admin, "SELECT pg_conf_load_time()");
        let before = admin.value(sql);
        admin.run("SELECT pg_reload_conf()");
        eventually(|| admin.value(sql) != before);
    }

    fn proxy(&self, options: &[&str]) -> Proxy {
        let mut proxy = Proxy::between("0", &self.server.port.to_string(), options);
        proxy.database = "postgres".to_owned();
        proxy
    }
}

#[test]
fn require_connects_whatever_the_kind_of_key() {
    let mut server = TlsServer::start();
    let proxy = server.proxy(&["--upstream-tls", "require"]);
    for kind in [
        "ec -pkeyopt ec_paramgen_curve:P-521",
        "rsa-pss",
        "rsa-pss -pkeyopt rsa_pss_keygen_md:sha384 -pkeyopt rsa_pss_keygen_mgf1_md:sha384",
        "ed25519",
        "ec -pkeyopt ec_paramgen_curve:P-384",
        "rsa:2048",
    ] {
        let [certificate, _] = server.make("server", kind);
        server.reload();
        // This shows that the server has taken the new certificate.
        let port = server.server.port.to_string();
        let direct =
            [("PGPORT", &*port), ("PGSSLMODE", "verify-ca"), ("PGSSLROOTCERT", &certificate)];
        let sql = "SELECT ssl FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
        assert_eq!(proxy.psql(sql, &direct), "t\n", "{kind}");
        assert_eq!(proxy.psql(sql, &[]), "t\n", "{kind}");
    }
}

#[test]
fn a_key_that_cannot_be_checked_is_refused_where_the_server_is_to_be_verified() {
    let mut server = TlsServer::start();
    let [certificate, _] = server.make("server", "ec -pkeyopt ec_paramgen_curve:P-521");
    server.reload();
    let proxy = server.proxy(&["--upstream-tls", "verify-ca", "--upstream-ca", &certificate]);
    assert_says(&proxy.psql("SELECT", &[]), "a key other than RSA, P-256, P-384 or Ed25519");
}

#[test]
fn the_proxy_shows_its_client_certificate_but_does_not_lend_it_to_remote_clients() {
    let mut server = TlsServer::start();
    server.make("server", P256);
    let [certificate, key] = server.make("postgres", P256);
    let [other_certificate, other_key] = server.make("stranger", P256);
    server.admin.run("ALTER SYSTEM SET ssl_ca_file = 'postgres.crt'");
    fs::write(server.data.join("pg_hba.conf"), "hostssl all all 127.0.0.1/32 cert\n").unwrap();
    server.reload();
    let showing = |certificate: &str, key: &str| {
        let files = ["--upstream-cert", certificate, "--upstream-key", key];
        server.proxy(&[&["--upstream-tls", "require"][..], &files].concat())
    };

    let sql = "SELECT client_dn FROM pg_stat_ssl WHERE pid = pg_backend_pid()";
    let proxy = showing(&certificate, &key);
    assert_eq!(proxy.psql(sql, &[]), "/CN=postgres\n");
    let reply = exchange(&mut connect_from_afar(&proxy), &startup_packet("postgres", "postgres"));
    assert_eq!(error_code(&reply), Some("28000"));

    let without = server.proxy(&["--upstream-tls", "require"]);
    assert_says(&without.psql(sql, &[]), "requires a valid client certificate");
    assert_says(&showing(&other_certificate, &other_key).psql(sql, &[]), "broke off the login");
}
