//! tokio-postgres with a relay in its connection, so that repeated queries run as prepared
//! statements.
//!
//!     cargo run --features tokio-postgres --example driver -- 'host=localhost user=postgres'

use std::error::Error;

use pg_parameterize::{RelayConnector, RelayStats};
use tokio_postgres::types::Type;
use tokio_postgres::{Config, NoTls};

const ROUNDS: u32 = 5000;
const SCHEMA_OF: &str =
    "SELECT nspname FROM pg_type t JOIN pg_namespace n ON n.oid = typnamespace WHERE t.oid =";

/// Runs a join as a simple query and as an unnamed statement, and returns the relay's counters.
pub async fn demonstrate(settings: &str) -> Result<RelayStats, Box<dyn Error>> {
    let mut config: Config = settings.parse()?;
    let tls = RelayConnector::new(&mut config, NoTls);
    let (client, connection) = config.connect(tls.clone()).await?;
    tokio::spawn(connection);

    for round in 0..ROUNDS {
        let oid = 16 + round % 10;
        client.simple_query(&format!("{SCHEMA_OF} {oid}")).await?;
        let rows = client.query_typed(&format!("{SCHEMA_OF} $1"), &[(&oid, Type::OID)]).await?;
        assert_eq!(rows[0].get::<_, &str>(0), "pg_catalog");
    }
    Ok(tls.group().stats())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let [_, settings] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: driver CONNECTION_STRING".into());
    };
    let stats = demonstrate(settings).await?;
    println!("{} of {} queries ran as prepared statements", stats.prepared_runs(), 2 * ROUNDS);
    Ok(())
}
