//! The tokio-postgres side of scripts/bench-drivers, which describes the exchange.

use std::error::Error;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pg_parameterize::RelayConnector;
use rustls::pki_types::CertificateDer;
use rustls::pki_types::pem::PemObject;
use tokio::task::JoinSet;
use tokio_postgres::types::Type;
use tokio_postgres::{Client, Config};
use tokio_postgres_rustls::MakeRustlsConnect;

fn trusting(certificate: &str) -> Result<MakeRustlsConnect, Box<dyn Error>> {
    let mut roots = rustls::RootCertStore::empty();
    roots.add(CertificateDer::from_pem_file(certificate)?)?;
    #[allow(deprecated, reason = "rustls has deprecated ring, which is the provider that we build")]
    let config = rustls::ClientConfig::builder().with_root_certificates(roots);
    Ok(MakeRustlsConnect::new(config.with_no_client_auth()))
}

async fn work(client: Arc<Client>, sql: String, deadline: Instant) -> u64 {
    let mut queries = 0;
    while Instant::now() < deadline {
        let id = fastrand::i32(1..=1_000_000);
        let rows = client.query_typed(&sql, &[(&id, Type::INT4)]).await.expect("a query failed");
        assert_eq!(rows[0].get::<_, i32>("aid"), id);
        queries += 1;
    }
    queries
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let [_, certificate, mode, settings, count, sql] = &Vec::from_iter(std::env::args())[..] else {
        return Err("this is run by scripts/bench-drivers".into());
    };
    let (mut config, tls): (Config, _) = (settings.parse()?, trusting(certificate)?);
    let relay = (mode == "relayed").then(|| RelayConnector::new(&mut config, tls.clone()));
    let mut clients = Vec::new();
    for _ in 0..count.parse()? {
        let client = match &relay {
            Some(relay) => {
                let (client, connection) = config.connect(relay.clone()).await?;
                tokio::spawn(connection);
                client
            }
            None => {
                let (client, connection) = config.connect(tls.clone()).await?;
                tokio::spawn(connection);
                client
            }
        };
        clients.push(Arc::new(client));
    }
    for seconds in std::io::stdin().lines() {
        let deadline = Instant::now() + Duration::from_secs_f64(seconds?.parse()?);
        let tasks = clients.iter().map(|client| work(client.clone(), sql.clone(), deadline));
        let queries: u64 = JoinSet::from_iter(tasks).join_all().await.iter().sum();
        let prepared = relay.as_ref().map_or(0, |relay| relay.group().stats().prepared_runs());
        println!("{queries} {prepared}");
    }
    Ok(())
}
