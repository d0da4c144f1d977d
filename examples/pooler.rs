//! The core of a transaction pooler, whose server connections are `RelayStream`s.
//!
//!     cargo run --features tokio --example pooler -- localhost:5432 postgres
//!
//! It logs in with trust authentication, and its clients are tasks.

use std::error::Error;
use std::sync::Arc;

use pg_parameterize::{RelayGroup, RelayStream, Rewriter};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::sync::{Mutex, mpsc};
use tokio::task::JoinSet;

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;
type Server = RelayStream<TcpStream>;

/// Server connections that clients borrow for a transaction at a time.
pub struct Pool {
    check_in: mpsc::Sender<Server>,
    idle: Mutex<mpsc::Receiver<Server>>,
}

impl Pool {
    /// Opens `size` connections, which share what they learn through the group.
    pub async fn connect(
        address: &str,
        user: &str,
        size: usize,
        group: &RelayGroup,
    ) -> Result<Pool> {
        let rewriter = Rewriter::default();
        let (check_in, idle) = mpsc::channel(size);
        for _ in 0..size {
            let socket = TcpStream::connect(address).await?;
            socket.set_nodelay(true)?;
            let mut server = RelayStream::new(socket, group, &rewriter);
            exchange(&mut server, &with_length(&format!("\0\x03\0\0user\0{user}\0\0"))).await?;
            check_in.send(server).await?;
        }
        Ok(Pool { check_in, idle: Mutex::new(idle) })
    }

    /// Sends a client's messages, and returns the bytes for the client. An error in its SQL is
    /// among those, as the server gave it. The client keeps its connection in `held` until its
    /// transaction ends.
    pub async fn run(&self, held: &mut Option<Server>, messages: &[u8]) -> Result<Vec<u8>> {
        let mut server = match held.take() {
            Some(server) => server,
            None => self.idle.lock().await.recv().await.ok_or("the pool is closed")?,
        };
        let reply = exchange(&mut server, messages).await?;
        if server.is_idle() {
            self.check_in.send(server).await?;
        } else {
            *held = Some(server);
        }
        Ok(reply)
    }
}

async fn exchange(server: &mut Server, messages: &[u8]) -> Result<Vec<u8>> {
    server.write_all(messages).await?;
    let mut reply = Vec::new();
    while !server.is_ready() {
        if server.read_buf(&mut reply).await? == 0 {
            return Err("the server closed the connection".into());
        }
    }
    Ok(reply)
}

fn with_length(body: &str) -> Vec<u8> {
    [&(body.len() as u32 + 4).to_be_bytes(), body.as_bytes()].concat()
}

async fn client(pool: Arc<Pool>) -> Result<()> {
    let mut held = None;
    for id in 0..50 {
        for sql in ["BEGIN", &format!("SELECT 'row ' || {id}::text"), "COMMIT"] {
            let query = [b"Q".to_vec(), with_length(&format!("{sql}\0"))].concat();
            pool.run(&mut held, &query).await?;
        }
    }
    Ok(())
}

/// Runs 8 clients over 2 connections.
pub async fn demonstrate(address: &str, user: &str, group: &RelayGroup) -> Result<()> {
    let pool = Arc::new(Pool::connect(address, user, 2, group).await?);
    let mut clients = JoinSet::from_iter((0..8).map(|_| client(pool.clone())));
    while let Some(outcome) = clients.join_next().await {
        outcome??;
    }
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> Result<()> {
    let [_, address, user] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: pooler HOST:PORT USER".into());
    };
    let group = RelayGroup::default();
    demonstrate(address, user, &group).await?;
    println!("{:?}", group.stats());
    Ok(())
}
