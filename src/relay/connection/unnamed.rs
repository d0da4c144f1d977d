//! Keeps the server's unnamed statement and portal looking as the client left them.
//!
//! A simple query destroys both, and a Parse of the unnamed statement replaces it. A prepared run
//! does neither, and uses both for its own purposes. Few clients ever look, so the difference is
//! made good only ahead of a message that could show it.

use super::job::{self, Job};
use crate::relay::protocol::write::Writer;
use crate::relay::protocol::{FromClient, Target, read};

/// What the server has as its unnamed statement.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Content {
    /// The client's own, or nothing.
    #[default]
    AsTheClientLeftIt,
    /// Perhaps one that the client believes is gone.
    Stale,
    /// Our SAVEPOINT. No DEALLOCATE can take it away unseen, as one could a named statement.
    Savepoint,
}

#[derive(Default)]
pub(super) struct Unnamed {
    pub statement: Content,
    /// The unnamed portal may be one of ours.
    pub has_our_portal: bool,
    /// The client believes that it has parsed `sql` with `types`, but that was never sent.
    is_owed: bool,
    sql: String,
    types: Vec<u32>,
}

impl Unnamed {
    /// Records the statement that the client has just been told was parsed.
    pub fn owe(&mut self, sql: &str, types: impl Iterator<Item = u32>) {
        self.is_owed = true;
        self.sql.clear();
        self.sql.push_str(sql);
        self.types.clear();
        self.types.extend(types);
    }

    pub fn owe_nothing(&mut self) {
        self.is_owed = false;
    }

    /// Behind a gateway, the next transaction might find another backend's unnamed statement.
    pub fn distrust_savepoint(&mut self) {
        if self.statement == Content::Savepoint {
            self.statement = Content::Stale;
        }
    }

    /// A Query has been sent, which leaves the server with neither.
    pub fn on_query(&mut self) {
        self.statement = Content::AsTheClientLeftIt;
        self.has_our_portal = false;
        self.is_owed = false;
    }

    /// Call with at least the start of an extended-protocol message, before passing it on.
    pub fn prepare_for(&mut self, message: &[u8], writer: &mut Writer<'_, Job>) {
        if self.statement == Content::AsTheClientLeftIt && !self.has_our_portal && !self.is_owed {
            return;
        }
        let kind = FromClient::of(message);
        let mut body = read::Body::of(message);
        let names_it = match kind {
            FromClient::Parse => body.string() == Some(b""),
            FromClient::Bind => body.string().and(body.string()) == Some(b""),
            _ => {
                kind != FromClient::Execute
                    && read::target(message) == Some((Target::Statement, b""))
            }
        };
        // These are the first messages since a ReadyForQuery, so no error can have them skipped.
        if std::mem::take(&mut self.statement) != Content::AsTheClientLeftIt {
            writer.close(Target::Statement, "", job::TIDY);
        }
        if std::mem::take(&mut self.has_our_portal) {
            writer.close(Target::Portal, "", job::TIDY);
        }
        match kind {
            _ if !names_it || !self.is_owed => {}
            FromClient::Parse | FromClient::Close => self.is_owed = false,
            // It stays owed until the server confirms it.
            _ => writer.parse("", &self.sql, &self.types, job::RESTORE),
        }
    }
}
