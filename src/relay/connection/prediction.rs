//! Follows the client's messages, to predict what its session will be when the server gets to its
//! next query.

use std::time::Instant;

use ahash::AHashMap;

use super::Relay;
use super::changes::{self, Change, Changes};
use super::session::Session;
use crate::TransactionStatus;
use crate::relay::protocol::{FromClient, Target, read};

const MOST_CLIENT_STATEMENTS: usize = 128;
const LONGEST_CLIENT_STATEMENT: usize = 2 << 10;

/// What the server has been sent since it was last idle, if that is no more than a BEGIN. Many
/// drivers send one together with the first query, and that query can still be a prepared one.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Opening {
    #[default]
    None,
    /// A BEGIN has been parsed or bound.
    Beginning,
    Begun,
}

#[derive(Default)]
pub(super) struct Prediction {
    pub session: Session,
    pub opening: Opening,
    /// An error has come since the server was last ready.
    pub has_seen_error: bool,
    /// How often the server has been idle, which numbers the current transaction.
    pub transaction: u64,
    /// The current transaction has run DDL.
    pub has_altered: bool,
    /// A guard has been given its stamp in the current transaction.
    pub has_stamped: bool,
    /// The texts of the client's own prepared statements that change the session, by name.
    client_statements: AHashMap<Box<[u8]>, Box<[u8]>>,
}

impl Relay {
    /// Call with the text of a Query before it is added to the queue. Returns its changes.
    pub(super) fn predict_query(&mut self, sql: &[u8], now: Instant) -> Changes {
        let changes = changes::read(sql, &[], self.dialect);
        self.apply(&changes, now);
        self.follow_opening(FromClient::Query, &changes);
        changes
    }

    /// Call with any other message before it is added to the queue. Returns the changes of the
    /// statement that it parses or binds.
    pub(super) fn predict(&mut self, message: &[u8], now: Instant) -> Changes {
        let kind = FromClient::of(message);
        let changes = match kind {
            FromClient::Parse => self.predict_parse(message),
            FromClient::Bind => self.predict_bind(message, now),
            FromClient::Close => {
                if let Some((Target::Statement, name)) = read::target(message) {
                    self.prediction.client_statements.remove(name);
                }
                None
            }
            _ => None,
        };
        let changes = changes.unwrap_or_default();
        self.follow_opening(kind, &changes);
        changes
    }

    fn predict_parse(&mut self, message: &[u8]) -> Option<Changes> {
        let statements = &mut self.prediction.client_statements;
        if !statements.is_empty() {
            statements.remove(read::Body::of(message).string()?);
        }
        let parse = read::parse(message)?;
        let changes = changes::read(parse.sql, &[], self.dialect);
        let fits = parse.name.len() + parse.sql.len() <= LONGEST_CLIENT_STATEMENT;
        if !changes.is_empty() && fits && statements.len() < MOST_CLIENT_STATEMENTS {
            statements.insert(parse.name.into(), parse.sql.into());
        }
        Some(changes)
    }

    fn predict_bind(&mut self, message: &[u8], now: Instant) -> Option<Changes> {
        let mut names = read::Body::of(message);
        let sql = self.prediction.client_statements.get(names.string().and(names.string())?)?;
        let changes = changes::read(sql, &read::bind(message)?.values, self.dialect);
        self.apply(&changes, now);
        Some(changes)
    }

    fn apply(&mut self, changes: &[Change], now: Instant) {
        let has_failed = self.status == TransactionStatus::Failed;
        for &change in changes {
            self.prediction.session.apply(change, has_failed, &self.group, now);
        }
    }

    fn follow_opening(&mut self, kind: FromClient, changes: &[Change]) {
        use FromClient::{Bind, Describe, Execute, Parse, Query, Sync};
        let begins = changes == [Change::Begin];
        let is_idle = self.queue.is_settled() && self.status == TransactionStatus::Idle;
        self.prediction.opening = match (self.prediction.opening, kind) {
            (_, Query) if is_idle && begins => Opening::Begun,
            (_, Parse | Bind) if is_idle && begins => Opening::Beginning,
            (Opening::Beginning, Bind) if begins => Opening::Beginning,
            (Opening::Beginning, Describe) => Opening::Beginning,
            (Opening::Beginning, Execute) | (Opening::Begun, Sync) => Opening::Begun,
            _ => Opening::None,
        };
    }

    /// Whether the next query will find the server inside a transaction block.
    pub(super) fn is_in_block(&self) -> bool {
        self.status != TransactionStatus::Idle || self.prediction.opening == Opening::Begun
    }
}
