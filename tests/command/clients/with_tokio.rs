//! Works on the tickets with tokio-postgres.

use tokio_postgres::types::{ToSql, Type};
use tokio_postgres::{Client, Error, NoTls, SimpleQueryMessage};

const STAGES: [&str; 5] = ["new", "open", "held", "done", "void"];

#[derive(Clone, Copy)]
pub enum Mode {
    Simple,
    Unnamed,
    NamedOnce,
}

enum Value {
    Number(i32),
    Text(String),
}

use Value::{Number, Text};

async fn simple(client: &Client, sql: &str, values: &[Value]) -> Result<Vec<String>, Error> {
    let mut sql = sql.to_owned();
    for (index, value) in values.iter().enumerate() {
        let literal = match value {
            Number(number) => number.to_string(),
            Text(text) => format!("'{}'", text.replace('\'', "''")),
        };
        sql = sql.replace(&format!("${}", index + 1), &literal);
    }
    let text_of = |message: &SimpleQueryMessage| match message {
        SimpleQueryMessage::Row(row) => row.get(0).map(str::to_owned),
        _ => None,
    };
    Ok(client.simple_query(&sql).await?.iter().filter_map(text_of).collect())
}

/// The values and the results are in binary.
async fn unnamed(client: &Client, sql: &str, values: &[Value]) -> Result<Vec<String>, Error> {
    let typed = Vec::from_iter(values.iter().map(|value| match value {
        Number(number) => (number as &(dyn ToSql + Sync), Type::INT4),
        Text(text) => (text as _, Type::TEXT),
    }));
    Ok(client.query_typed(sql, &typed).await?.iter().map(|row| row.get(0)).collect())
}

/// `query` prepares the text under a new name, runs it and closes it. The server infers the types.
async fn named_once(client: &Client, sql: &str, values: &[Value]) -> Result<Vec<String>, Error> {
    let values = Vec::from_iter(values.iter().map(|value| match value {
        Number(number) => number as &(dyn ToSql + Sync),
        Text(text) => text as _,
    }));
    // The driver sends a string only as text, and an integer only as an integer.
    let sql = sql.replace("stage = $1::stage", "title = $1").replace("::stage", "::text::stage");
    let sql = sql.replace(", $4) R", ", $4::int) R").replace("/ $1", "/ $1::int");
    Ok(client.query(&sql, &values).await?.iter().map(|row| row.get(0)).collect())
}

/// Returns all that came back.
pub async fn work(mode: Mode, port: u16, database: &str) -> String {
    let config = format!("host=127.0.0.1 port={port} user=postgres dbname={database}");
    let (client, connection) = tokio_postgres::connect(&config, NoTls).await.unwrap();
    tokio::spawn(connection);
    let mut log = String::new();
    let mut run = async |sql: &str, values: &[Value]| {
        let outcome = match mode {
            Mode::Simple => simple(&client, sql, values).await,
            Mode::Unnamed => unnamed(&client, sql, values).await,
            Mode::NamedOnce => named_once(&client, sql, values).await,
        };
        log += &format!("{:?}\n", outcome.map_err(|error| error.code().unwrap().code().to_owned()));
    };
    for n in 1..=200 {
        let stage = |count: i32| Text(STAGES[(n % count) as usize].to_owned());
        let insert = "INSERT INTO tickets VALUES ($1, $2, $3::stage, $4) RETURNING tickets::text";
        run(insert, &[Number(n), Text(format!("it's \\ {n}")), stage(5), Number(n - 50)]).await;
        let ids = Vec::from_iter((n..=n + n % 4).map(Number));
        let list = Vec::from_iter((1..=ids.len()).map(|number| format!("${number}"))).join(", ");
        run(&format!("SELECT title FROM tickets WHERE id IN ({list}) ORDER BY id"), &ids).await;
        client.batch_execute("BEGIN").await.unwrap();
        let update = "UPDATE tickets SET stage = $1::stage WHERE id = $2 RETURNING stage::text";
        run(update, &[stage(3), Number(n)]).await;
        // Every fiftieth of these divides by zero.
        let divide = "SELECT (price / $1)::text FROM tickets WHERE id = $2";
        run(divide, &[Number(n % 50), Number(n)]).await;
        client.batch_execute("COMMIT").await.unwrap();
    }
    log
}
