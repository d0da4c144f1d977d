//! The relay. Most of these compare it, message for message, with a direct connection to a real
//! server.

mod batches;
mod bounds;
mod differences;
mod folding;
mod forms;
mod hosts;
mod ledger;
mod migrations;
mod orders;
mod plans;
mod random;
mod scripted;
mod sessions;
mod unnamed;

use pg_parameterize::*;

use crate::support::client::{Client, query};
use crate::support::server::SERVER;

/// One line for each message up to ReadyForQuery.
type Transcript = Vec<String>;

/// Reads a reply, leaving out only what differs between any two databases: the OIDs of their
/// objects, and the place in the server's source at which an error was raised.
fn transcript(client: &mut Client) -> Transcript {
    let without_added_oid = |bytes: &[u8]| {
        Some(u32::from_be_bytes(*bytes.first_chunk().unwrap())).filter(|&oid| oid < 16_384)
    };
    let mut lines = Vec::new();
    while let Some((kind, body)) = client.message() {
        let mut rest = body.get(2..).unwrap_or_default();
        let text = match kind {
            b'T' => String::from_iter(std::iter::from_fn(|| {
                let name = rest.split_off(..rest.iter().position(|&byte| byte == 0)? + 1)?;
                let facts = rest.split_off(..18)?;
                Some(format!(
                    "{} {:?} {:?} {:?};",
                    name.escape_ascii(),
                    &facts[4..6],
                    without_added_oid(&facts[6..]),
                    &facts[10..]
                ))
            })),
            b't' => format!("{:?}", Vec::from_iter(rest.chunks(4).map(without_added_oid))),
            b'E' | b'N' => {
                let fields = body
                    .split(|&byte| byte == 0)
                    .filter(|field| !matches!(field, [] | [b'F' | b'L' | b'R', ..]));
                Vec::from_iter(fields.map(String::from_utf8_lossy)).join("|")
            }
            b'A' => body[4..].escape_ascii().to_string(),
            _ => body.escape_ascii().to_string(),
        };
        lines.push(format!("{} {text}", char::from(kind)));
        if kind == b'Z' {
            break;
        }
    }
    lines
}

fn has_error(transcript: &Transcript) -> bool {
    transcript.iter().any(|line| line.starts_with('E'))
}

/// Two clients that are sent the same things, one of them through a relay, each on a database of
/// its own.
struct Pair {
    group: RelayGroup,
    rewriter: Rewriter,
    databases: [String; 2],
    direct: Client,
    relayed: Client,
}

impl Pair {
    fn with(rewriter: RewriterConfig, config: RelayConfig) -> Pair {
        Pair::on(
            RelayGroup::new(config),
            Rewriter::new(rewriter),
            [SERVER.database(), SERVER.database()],
        )
    }

    fn on(group: RelayGroup, rewriter: Rewriter, databases: [String; 2]) -> Pair {
        let direct = Client::connect(SERVER.port, &databases[0]);
        let relayed = Client::relayed(SERVER.port, &databases[1], &group, &rewriter);
        Pair { group, rewriter, databases, direct, relayed }
    }

    /// With the settings that the proxy has by default.
    fn by_default() -> Pair {
        Pair::with(RewriterConfig::default().skip_first_sight(true), RelayConfig::default())
    }

    /// With those of `--eager`, so that no test can pass because preparing would not have paid.
    fn new() -> Pair {
        Pair::with(RewriterConfig::default().skip_first_sight(true), eager())
    }

    /// A statement is prepared on its second run.
    fn eager(literals: Literals) -> Pair {
        Pair::with(RewriterConfig::default().literals(literals), eager())
    }

    /// Two more clients of the same databases and group.
    fn another(&self) -> Pair {
        Pair::on(self.group.clone(), self.rewriter.clone(), self.databases.clone())
    }

    /// Sends messages that end with one Query or Sync.
    #[track_caller]
    fn exchange(&mut self, messages: &[u8]) -> Transcript {
        let [direct, relayed] = [&mut self.direct, &mut self.relayed].map(|client| {
            client.send(messages);
            transcript(client)
        });
        assert_eq!(relayed, direct, "{}", messages.escape_ascii());
        relayed
    }

    #[track_caller]
    fn both(&mut self, sql: &str) -> Transcript {
        self.exchange(&query(sql))
    }

    /// A query that must succeed.
    #[track_caller]
    fn run(&mut self, sql: &str) {
        let reply = self.both(sql);
        assert!(!has_error(&reply), "{sql}: {reply:?}");
    }

    /// Runs it on both databases, where no relay sees it.
    fn behind_its_back(&self, sql: &str) {
        for database in &self.databases {
            Client::connect(SERVER.port, database).run(sql);
        }
    }

    /// Whether these messages run as a prepared statement.
    #[track_caller]
    fn runs_prepared(&mut self, messages: &[u8]) -> bool {
        let before = self.group.stats().prepared_runs();
        self.exchange(messages);
        self.group.stats().prepared_runs() > before
    }

    #[track_caller]
    fn is_prepared(&mut self, sql: &str) -> bool {
        self.runs_prepared(&query(sql))
    }

    /// Runs `sql` often, with a new number for its `{n}` each time, and returns whether the last
    /// run was a prepared one. By then the server is using its generic plan.
    #[track_caller]
    fn warm(&mut self, sql: &str) -> bool {
        (1..20).for_each(|n| self.run(&numbered(sql, n)));
        self.is_prepared(&numbered(sql, 20))
    }

    /// The reason that is counted for one more run.
    #[track_caller]
    fn reason_for(&mut self, sql: &str) -> Option<Reason> {
        let before = Vec::from_iter(self.group.stats().reasons());
        self.both(sql);
        self.group.stats().reasons().find(|count| !before.contains(count)).map(|(reason, _)| reason)
    }

    /// The number of statements on the relayed connection whose text is like the pattern.
    fn statements_like(&mut self, pattern: &str) -> usize {
        let sql = format!(
            "SELECT count(*) FROM pg_prepared_statements WHERE statement LIKE $${pattern}$$"
        );
        self.relayed.value(&sql).parse().unwrap()
    }
}

fn eager() -> RelayConfig {
    RelayConfig::default().eager(true)
}

fn numbered(sql: &str, n: usize) -> String {
    sql.replace("{n}", &n.to_string())
}
