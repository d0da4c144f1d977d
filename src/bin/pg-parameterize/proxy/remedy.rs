//! What an operator can do about the queries that are not prepared.

use pg_parameterize::Reason;

use super::admission::Counts;

/// Below this many queries on each connection, few statements can repay being prepared.
const FEW_QUERIES: u64 = 200;

/// How the clients use their connections, which decides whether a pooler would help.
#[derive(Clone, Copy)]
pub enum Connections {
    ShortLived,
    Kept,
}

impl Connections {
    /// A pool that has only just opened has few queries on each connection too, but it has not
    /// replaced them.
    pub fn of(counts: &Counts, queries: u64) -> Connections {
        let are_replaced = counts.logins > 2 * counts.peak_clients as u64;
        if are_replaced && queries < FEW_QUERIES * counts.logins {
            Connections::ShortLived
        } else {
            Connections::Kept
        }
    }
}

pub fn remedy(reason: Reason, connections: Connections) -> &'static str {
    match reason {
        Reason::NewConnection => match connections {
            Connections::ShortLived => {
                "Keep connections open for longer, or put a pooler between the clients and the \
                 proxy."
            }
            Connections::Kept => {
                "Nothing is needed, since connections already stay open. This share falls as \
                 statements repeat on each, unless a pool resets them with DISCARD ALL."
            }
        },
        Reason::Budget => {
            "Nothing is needed. This limit keeps the server from losing, and more is prepared as \
             time is saved."
        }
        Reason::Comment => "If the comments hold trace IDs, pass --drop-comments.",
        Reason::Warming | Reason::FirstSight => {
            "This share falls with time, unless the queries differ in more than their values."
        }
        Reason::Observing => "Nothing is needed: these came before --observe was turned off.",
        Reason::Pooler => "Put the proxy between the pooler and the server.",
        Reason::Pipelined => "Nothing is needed. Keep the pipelines, which save round trips.",
        Reason::MultipleStatements => "Send one statement in each query.",
        Reason::TooLong => {
            "Raise --max-query-bytes, and keep --max-statement-bytes at four times that or more."
        }
        Reason::ServerMemory => "Raise --max-server-bytes.",
        Reason::Disabled => "Set --statement-cache-capacity above 0.",
        Reason::Forbidden => "Take its fingerprint out of the --forbid file, and send SIGHUP.",
        Reason::Encoding => "Connect with client_encoding=UTF8.",
        Reason::ServerVersion => "Use a version of PostgreSQL that the proxy supports.",
        Reason::ClockString => "Write now() or CURRENT_DATE in place of the string.",
        Reason::Standby => "On a standby, run reads outside transaction blocks.",
        Reason::OldSnapshot => {
            "These are prepared under READ COMMITTED. Use that level where it is strict enough."
        }
        Reason::Invalid | Reason::FailedTransaction => "Look for errors in the server's log.",
        Reason::Fallback => {
            "A few follow each change of schema. If they go on, --forbid the statement."
        }
        Reason::SlowRun => {
            "Nothing is needed. After a slow run, a statement is sent as it came until its plan has \
             been checked."
        }
        Reason::RiskyPlan | Reason::OtherPlan | Reason::Partitions | Reason::ApproximateIndex => {
            "Nothing is needed: these are better planned for each run. /statements lists them."
        }
        Reason::HeavyValue => {
            "Nothing is needed. Such a value gets a plan of its own, and the others stay prepared."
        }
        Reason::NoGain => "Nothing is needed: these are cheap to plan.",
        _ => "Nothing helps: these cannot be prepared, and run as they would without the proxy.",
    }
}
