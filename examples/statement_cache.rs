//! A statement cache on top of tokio-postgres, for a driver that cannot wrap its socket.
//!
//!     cargo run --features postgres-types --example statement_cache -- \
//!         'host=localhost user=postgres'
//!
//! This cache is unbounded and never invalidated. `docs/drivers.md` lists what a real one needs.

use std::collections::HashMap;
use std::error::Error;

use pg_parameterize::{Dialect, Rewriter, Scratch};
use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, NoTls, Row, Statement};

/// A connection, and the statements that are prepared on it.
pub struct Session {
    client: Client,
    dialect: Dialect,
    scratch: Scratch,
    /// `None` for a statement that must not be bound.
    statements: HashMap<(String, Vec<Type>), Option<Statement>>,
}

impl Session {
    /// Connects, and takes the dialect from the server.
    pub async fn connect(config: &str) -> Result<Session, tokio_postgres::Error> {
        let (client, connection) = tokio_postgres::connect(config, NoTls).await?;
        let mut dialect = Dialect::default();
        for name in
            ["server_version", "server_encoding", "client_encoding", "standard_conforming_strings"]
        {
            dialect.set_parameter(name, connection.parameter(name).unwrap_or_default());
        }
        tokio::spawn(connection);
        Ok(Session { client, dialect, scratch: Scratch::default(), statements: HashMap::new() })
    }

    /// Runs one statement, prepared if that is exact and as it is otherwise.
    pub async fn query(
        &mut self,
        rewriter: &Rewriter,
        sql: &str,
    ) -> Result<Vec<Row>, tokio_postgres::Error> {
        let rewritten = match rewriter.rewrite(sql, self.dialect, &mut self.scratch) {
            Ok(rewritten) if rewritten.skipped().is_none() => rewritten,
            _ => return self.client.query(sql, &[]).await,
        };
        let key = (
            rewritten.sql().to_owned(),
            Vec::from_iter(rewritten.params().map(|param| param.postgres_type())),
        );
        if !self.statements.contains_key(&key) {
            let statement = self.client.prepare_typed(&key.0, &key.1).await?;
            let inferred = Vec::from_iter(statement.params().iter().map(Type::oid));
            self.statements
                .insert(key.clone(), rewritten.is_exact_with(&inferred).then_some(statement));
        }
        let Some(statement) = &self.statements[&key] else {
            return self.client.query(sql, &[]).await;
        };
        let params = Vec::from_iter(rewritten.params());
        self.client
            .query(
                statement,
                &Vec::from_iter(params.iter().map(|param| param as &(dyn ToSql + Sync))),
            )
            .await
    }
}

/// Runs ten statements of one shape, and returns the number of statements that the server has
/// prepared.
pub async fn demonstrate(config: &str) -> Result<usize, Box<dyn Error>> {
    let (rewriter, mut session) = (Rewriter::default(), Session::connect(config).await?);
    for day in 1..=10 {
        let rows = session
            .query(&rewriter, &format!("SELECT DATE '2024-01-{day}' - DATE '2024-01-01' + {day}"))
            .await?;
        assert_eq!(rows[0].get::<_, i32>(0), 2 * day - 1);
    }
    Ok(session.statements.values().flatten().count())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<(), Box<dyn Error>> {
    let config = std::env::args().nth(1).ok_or("usage: statement_cache CONNECTION_STRING")?;
    println!("10 queries ran as {} prepared statements", demonstrate(&config).await?);
    Ok(())
}
