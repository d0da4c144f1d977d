//! The core of a transaction pooler: clients rewrite first, and then borrow a server connection and
//! its relay.
//!
//!     cargo run --example pooler -- localhost:5432 postgres
//!
//! It logs in with trust authentication, and its clients are threads.

use std::error::Error;
use std::io::{Read, Write};
use std::net::TcpStream;
use std::sync::{Mutex, mpsc};
use std::time::Instant;

use pg_parameterize::{Parameterized, Relay, RelayGroup, RelayStats, Rewriter, Scratch};

type Result<T> = std::result::Result<T, Box<dyn Error + Send + Sync>>;

struct Server {
    socket: TcpStream,
    relay: Relay,
}

impl Server {
    fn connect(address: &str, user: &str, group: &RelayGroup) -> Result<Server> {
        let mut server = Server { socket: TcpStream::connect(address)?, relay: Relay::new(group) };
        let body = format!("\0\x03\0\0user\0{user}\0\0");
        server.exchange([&(body.len() as u32 + 4).to_be_bytes(), body.as_bytes()].concat())?;
        Ok(server)
    }

    /// Returns the bytes for the client, which end with ReadyForQuery.
    fn run(&mut self, statement: &Parameterized<'_>) -> Result<Vec<u8>> {
        let mut to_server = Vec::new();
        self.relay.send_query(statement, Instant::now(), &mut to_server)?;
        self.exchange(to_server)
    }

    fn exchange(&mut self, mut to_server: Vec<u8>) -> Result<Vec<u8>> {
        let (mut buffer, mut to_client) = ([0; 8192], Vec::new());
        while !self.relay.is_ready() {
            self.socket.write_all(&std::mem::take(&mut to_server))?;
            match self.socket.read(&mut buffer)? {
                0 => return Err("the server closed the connection".into()),
                length => self
                    .relay
                    .receive(&buffer[..length], &mut to_server, |bytes| to_client.extend(bytes))?,
            }
        }
        Ok(to_client)
    }
}

/// Runs 8 clients over 2 connections.
pub fn demonstrate(address: &str, user: &str) -> Result<RelayStats> {
    let (rewriter, group) = (Rewriter::default(), RelayGroup::default());
    let servers =
        [Server::connect(address, user, &group)?, Server::connect(address, user, &group)?];
    let dialect = servers[0].relay.dialect();
    let (check_in, idle) = mpsc::channel();
    for server in servers {
        check_in.send(server)?;
    }
    let idle = Mutex::new(idle);

    let client = || -> Result<()> {
        let (mut scratch, mut held) = (Scratch::default(), None);
        for id in 0..50 {
            for sql in ["BEGIN", &format!("SELECT 'row ' || {id}::text"), "COMMIT"] {
                let statement = rewriter.rewrite(sql, dialect, &mut scratch)?;
                let mut server = held.take().map_or_else(|| idle.lock().unwrap().recv(), Ok)?;
                let _for_the_client = server.run(&statement)?;
                // A client keeps its connection until its transaction ends.
                if server.relay.is_idle() { check_in.send(server)? } else { held = Some(server) }
            }
        }
        Ok(())
    };
    std::thread::scope(|scope| {
        [(); 8].map(|()| scope.spawn(client)).into_iter().try_for_each(|t| t.join().unwrap())
    })?;
    Ok(group.stats())
}

fn main() -> Result<()> {
    let [_, address, user] = &Vec::from_iter(std::env::args())[..] else {
        return Err("usage: pooler HOST:PORT USER".into());
    };
    println!("{:?}", demonstrate(address, user)?);
    Ok(())
}
