//! tokio-postgres with its socket wrapped, so that literal SQL runs as prepared statements.
//!
//!     cargo run --features tokio --example driver -- localhost:5432 user=postgres

use std::error::Error;

use pg_parameterize::{RelayGroup, RelayStream, Rewriter};
use tokio::net::TcpStream;
use tokio_postgres::types::Type;
use tokio_postgres::{Config, NoTls};

/// Runs 100 simple queries and 100 unnamed statements, and returns the relay's counters.
pub async fn demonstrate(
    address: &str,
    settings: &str,
) -> Result<pg_parameterize::RelayStats, Box<dyn Error>> {
    let config: Config = settings.parse()?;

    let (group, rewriter) = (RelayGroup::default(), Rewriter::default());
    let socket = TcpStream::connect(address).await?;
    socket.set_nodelay(true)?;
    let stream = RelayStream::new(socket, &group, &rewriter);
    let (client, connection) = config.connect_raw(stream, NoTls).await?;
    tokio::spawn(connection);

    for id in 0..100_i32 {
        client.simple_query(&format!("SELECT 'row ' || {id}::text")).await?;
        let rows = client.query_typed("SELECT $1 * 2", &[(&id, Type::INT4)]).await?;
        assert_eq!(rows[0].get::<_, i32>(0), id * 2);
    }
    Ok(group.stats())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let [_, address, settings] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: driver HOST:PORT CONNECTION_STRING".into());
    };
    let stats = demonstrate(address, settings).await?;
    println!("{} of 200 queries ran as prepared statements", stats.prepared_runs());
    Ok(())
}
