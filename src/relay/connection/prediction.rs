//! Follows the client's messages, to predict what its session will be when the server gets to its
//! next query.

use std::mem;
use std::time::Instant;

use ahash::AHashMap;

use super::changes::{self, Change, Changes, Modes};
use super::session::Session;
use crate::relay::protocol::{FromClient, Target, read};
use crate::{Dialect, RelayGroup, TransactionStatus};

const MOST_CLIENT_STATEMENTS: usize = 128;
const LONGEST_CLIENT_STATEMENT: usize = 2 << 10;

/// What the server has been sent since it was last idle, if that is no more than a BEGIN. The query
/// after that needs no savepoint, and can be a prepared one even if the BEGIN is not answered yet.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Opening {
    #[default]
    None,
    /// A BEGIN has been parsed or bound.
    Beginning,
    Begun(Modes),
}

/// What has happened since the server was last idle.
#[derive(Default)]
pub(super) struct Transaction {
    pub opening: Opening,
    /// Whether it reads one snapshot throughout, if that is not left to the session's default.
    pub keeps_snapshot: Option<bool>,
    pub queries: u64,
    /// It has run DDL, or something that could have.
    pub has_altered: bool,
    pub has_had_a_study: bool,
}

pub(super) struct Prediction {
    pub session: Session,
    pub transaction: Transaction,
    /// As the client has been told.
    pub status: TransactionStatus,
    pub is_awaiting_replies: bool,
    /// An error has come since the server was last ready.
    pub has_seen_error: bool,
    /// The modes of the BEGIN that was last bound.
    bound_modes: Modes,
    /// The texts of the client's own prepared statements that change the session, by name.
    client_statements: AHashMap<Box<[u8]>, Box<[u8]>>,
}

impl Default for Prediction {
    fn default() -> Prediction {
        Prediction {
            session: Session::default(),
            transaction: Transaction::default(),
            status: TransactionStatus::Idle,
            is_awaiting_replies: false,
            has_seen_error: false,
            bound_modes: Modes::default(),
            client_statements: AHashMap::new(),
        }
    }
}

impl Prediction {
    /// Takes the text of a Query, and returns its changes.
    pub fn follow_query(
        &mut self,
        sql: &[u8],
        dialect: Dialect,
        group: &RelayGroup,
        now: Instant,
    ) -> Changes {
        let changes = changes::read(sql, &[], dialect);
        self.apply(&changes, group, now);
        self.follow_opening(FromClient::Query, &changes);
        changes
    }

    /// Takes any other message, and returns the changes of the statement that it parses or binds.
    pub fn follow_message(
        &mut self,
        message: &[u8],
        dialect: Dialect,
        group: &RelayGroup,
        now: Instant,
    ) -> Changes {
        let kind = FromClient::of(message);
        let mut changes = Changes::new();
        if kind == FromClient::Parse {
            changes = self.changes_of_parse(message, dialect).unwrap_or_default();
        } else if kind == FromClient::Bind {
            changes = self.changes_of_bind(message, dialect).unwrap_or_default();
            self.apply(&changes, group, now);
        } else if let (FromClient::Close, Some((Target::Statement, name))) =
            (kind, read::target(message))
        {
            self.client_statements.remove(name);
        }
        self.follow_opening(kind, &changes);
        changes
    }

    fn changes_of_parse(&mut self, message: &[u8], dialect: Dialect) -> Option<Changes> {
        let statements = &mut self.client_statements;
        if !statements.is_empty() {
            statements.remove(read::Body::of(message).string()?);
        }
        let parse = read::parse(message)?;
        let changes = changes::read(parse.sql, &[], dialect);
        let fits = parse.name.len() + parse.sql.len() <= LONGEST_CLIENT_STATEMENT;
        if !changes.is_empty() && fits && statements.len() < MOST_CLIENT_STATEMENTS {
            statements.insert(parse.name.into(), parse.sql.into());
        }
        Some(changes)
    }

    fn changes_of_bind(&self, message: &[u8], dialect: Dialect) -> Option<Changes> {
        let mut names = read::Body::of(message);
        let sql = self.client_statements.get(names.string().and(names.string())?)?;
        Some(changes::read(sql, &read::bind(message)?.values, dialect))
    }

    fn apply(&mut self, changes: &[Change], group: &RelayGroup, now: Instant) {
        for &change in changes {
            if let Change::Begin { modes, .. } = change {
                self.bound_modes = modes;
                self.transaction.keeps_snapshot = modes.keeps_snapshot();
            }
            self.session.apply(change, self.status, group, now);
        }
    }

    fn follow_opening(&mut self, kind: FromClient, changes: &[Change]) {
        use FromClient::{Bind, Describe, Execute, Parse, Query, Sync};
        let begins = matches!(changes, [Change::Begin { is_alone: true, .. }]);
        let was_awaiting = mem::replace(&mut self.is_awaiting_replies, true);
        let is_idle = !was_awaiting && self.status == TransactionStatus::Idle;
        self.transaction.opening = match (self.transaction.opening, kind) {
            (_, Query) if is_idle && begins => Opening::Begun(self.bound_modes),
            (_, Parse | Bind) if is_idle && begins => Opening::Beginning,
            (Opening::Beginning, Bind) if begins => Opening::Beginning,
            (Opening::Beginning, Describe) => Opening::Beginning,
            (Opening::Beginning, Execute) => Opening::Begun(self.bound_modes),
            (opening @ Opening::Begun(_), Sync) => opening,
            _ => Opening::None,
        };
    }

    /// `is_last` says that the server owes nothing more.
    pub fn on_ready(&mut self, status: TransactionStatus, is_last: bool) {
        self.status = status;
        if is_last {
            self.is_awaiting_replies = false;
            let has_failed = mem::take(&mut self.has_seen_error);
            if status == TransactionStatus::Idle {
                self.session.end_transaction(!has_failed);
                self.transaction = Transaction::default();
            }
        }
    }

    /// The modes of the transaction block, if it has had nothing but its BEGIN.
    pub fn fresh_block(&self) -> Option<Modes> {
        let Opening::Begun(modes) = self.transaction.opening else { return None };
        Some(modes)
    }

    /// Whether the next query will find the server inside a transaction block.
    pub fn is_in_block(&self) -> bool {
        self.status != TransactionStatus::Idle || self.fresh_block().is_some()
    }

    /// Whether the next query will be the first of its transaction.
    pub fn is_at_the_start(&self) -> bool {
        self.status == TransactionStatus::Idle || self.fresh_block().is_some()
    }
}
