//! A query's whole cost in a `Relay`: its message in, and the server's recorded reply out.

#[allow(dead_code)]
#[path = "../tests/support/mock.rs"]
mod mock;

use std::time::Instant;

use mock::{Mock, message};
use pg_parameterize::{Dialect, Relay, RelayConfig, RelayGroup, Rewriter, Scratch};

/// After this many runs of a statement, the relay has no more questions about it.
const WARM_UP_PASSES: usize = 60;

pub struct Replay {
    relay: Relay,
    rewriter: Rewriter,
    scratch: Scratch,
    now: Instant,
    to_server: Vec<u8>,
    /// Each query with its reply.
    exchanges: Vec<(Vec<u8>, Vec<u8>)>,
    next: usize,
}

impl Replay {
    pub fn new(texts: &[String]) -> Replay {
        // With no statement evicted, each pass is like the last.
        let config = RelayConfig::default().eager(true).capacity(1 << 20).max_server_bytes(1 << 30);
        let group = RelayGroup::new(config.max_bytes(1 << 30));
        let mut replay = Replay {
            relay: Relay::after_startup(&group, Dialect::default()),
            rewriter: Rewriter::default(),
            scratch: Scratch::default(),
            now: Instant::now(),
            to_server: Vec::new(),
            exchanges: Vec::new(),
            next: 0,
        };
        let mut mock = Mock::default();
        for _ in 0..WARM_UP_PASSES {
            replay.exchanges = texts.iter().map(|sql| replay.record(sql, &mut mock)).collect();
        }
        let stats = group.stats();
        assert!(stats.prepared_runs() > stats.simple_runs(), "{stats:?}");
        replay
    }

    fn record(&mut self, sql: &str, mock: &mut Mock) -> (Vec<u8>, Vec<u8>) {
        let query = message(b'Q', format!("{sql}\0").as_bytes());
        let Replay { relay, rewriter, scratch, now, to_server, .. } = self;
        relay.send(&query, rewriter, scratch, *now, to_server).unwrap();
        let mut reply = Vec::new();
        while !to_server.is_empty() {
            reply = mock.answer(&std::mem::take(to_server));
            relay.receive_at(&reply, *now, to_server, |_| {}).unwrap();
        }
        (query, reply)
    }

    /// Relays the next query, and returns the number of bytes that were passed on.
    pub fn step(&mut self) -> usize {
        let Replay { relay, rewriter, scratch, now, to_server, exchanges, next } = self;
        let (query, reply) = &exchanges[*next];
        *next = (*next + 1) % exchanges.len();
        to_server.clear();
        relay.send(query, rewriter, scratch, *now, to_server).unwrap();
        let mut to_client = 0;
        relay.receive_at(reply, *now, to_server, |bytes| to_client += bytes.len()).unwrap();
        assert!(relay.is_ready());
        to_server.len() + to_client
    }
}
