//! What a statement that passes through may do to prepared statements, judged from its keywords.
//!
//! This reads any bytes and never parses, and it errs towards the larger effect.

use ahash::AHashSet;
use smallvec::SmallVec;

use crate::lex::{Lexeme, Tokens};
use crate::{Dialect, Split};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Effect {
    #[default]
    None,
    /// It outdates this connection's statements: a setting, a temporary table, DEALLOCATE.
    Session,
    /// It adds to the schema, which may change what a name means on any connection.
    Schema,
    /// It may change the type of a column, under statements that other connections are about to
    /// bind.
    Alteration,
}

impl Effect {
    /// The least that a statement with this command tag has done.
    pub fn of_tag(tag: &[u8]) -> Effect {
        match tag.split(|&byte| byte == b' ').next().unwrap_or_default() {
            b"ALTER" | b"CREATE" | b"DO" | b"DROP" | b"IMPORT" => Effect::Schema,
            b"DEALLOCATE" | b"DISCARD" => Effect::Session,
            _ => Effect::None,
        }
    }
}

#[derive(Default)]
pub(super) struct Judge {
    /// Temporary tables made on this connection, so that indexing or dropping one need not disturb
    /// the others.
    temporary: AHashSet<Box<[u8]>>,
    /// The largest effect of any statement given to PREPARE, which EXECUTE may then have.
    prepared: Effect,
}

const MOST_TEMPORARY: usize = 64;

fn is_one_of(word: &[u8], choices: &str) -> bool {
    choices.split(' ').any(|choice| word.eq_ignore_ascii_case(choice.as_bytes()))
}

/// Settings that neither parsing nor planning reads. A name with a dot is an application's own.
fn is_harmless_setting(name: &[u8]) -> bool {
    const HARMLESS: &str = "application_name characteristics constraints idle_in_transaction_session_timeout \
        idle_session_timeout lock_timeout statement_timeout synchronous_commit transaction transaction_timeout";
    name.contains(&b'.') || is_one_of(name, HARMLESS)
}

/// A name as the catalog has it.
fn folded(name: &[u8]) -> Box<[u8]> {
    match name {
        [b'"', inner @ .., b'"'] => inner.into(),
        _ => name.to_ascii_lowercase().into(),
    }
}

impl Judge {
    pub fn effect_of(&mut self, text: &[u8], dialect: Dialect) -> Effect {
        Split::new(text, dialect)
            .map(|span| self.statement(&text[span], dialect))
            .max()
            .unwrap_or_default()
    }

    fn statement(&mut self, text: &[u8], dialect: Dialect) -> Effect {
        const HEAD: usize = 24;
        let words = Tokens::new(text, dialect).without_comments().map(|token| &text[token.span()]);
        let head = SmallVec::<[&[u8]; HEAD]>::from_iter(words.take(HEAD));
        let Some((&command, rest)) = head.split_first() else { return Effect::None };
        let is = |choices| is_one_of(command, choices);
        // What follows any of the given words.
        let after =
            |choices| &rest[rest.iter().take_while(|word| is_one_of(word, choices)).count()..];

        if is("select insert update delete merge values table with ( explain declare copy") {
            inner_effect(text, dialect)
        } else if is("commit") && rest.first().is_some_and(|word| is_one_of(word, "prepared")) {
            Effect::Alteration
        } else if is(
            "begin start commit end rollback abort savepoint release show fetch move close listen notify \
            unlisten lock truncate vacuum analyze analyse checkpoint comment refresh reindex cluster",
        ) {
            Effect::None
        } else if is("set reset") {
            match after("local session") {
                [_, b".", ..] => Effect::None,
                [name, ..] if is_harmless_setting(name) => Effect::None,
                _ => Effect::Session,
            }
        } else if is("prepare") {
            self.prepared = self.prepared.max(inner_effect(text, dialect));
            Effect::None
        } else if is("execute") {
            self.prepared
        } else if is("discard deallocate call load") {
            Effect::Session
        } else if is("create") {
            self.creation(after("or replace global local unique"))
        } else if is("drop alter") && head.len() < HEAD {
            match after("table view sequence if exists only") {
                names
                    if is("drop")
                        && names
                            .split(|&word| word == b",")
                            .all(|name| self.names_temporary(name)) =>
                {
                    Effect::Session
                }
                [schema, b".", ..] if is("alter") && is_one_of(schema, "pg_temp") => {
                    Effect::Session
                }
                _ => Effect::Alteration,
            }
        } else if is("drop alter do") {
            Effect::Alteration
        } else if is("grant revoke import reassign security") {
            Effect::Schema
        } else {
            // No statement starts like this, so it will fail.
            Effect::None
        }
    }

    fn creation(&mut self, words: &[&[u8]]) -> Effect {
        let Some((kind, rest)) = words.split_first() else { return Effect::None };
        let name = &rest[rest
            .iter()
            .take_while(|word| is_one_of(word, "table view sequence if not exists"))
            .count()..];
        if is_one_of(kind, "temp temporary") {
            if self.temporary.len() == MOST_TEMPORARY {
                self.temporary.clear();
            }
            self.temporary
                .extend(name.first().filter(|name| name.len() < 128).map(|name| folded(name)));
            return Effect::Session;
        }
        let indexed =
            rest.iter().position(|word| is_one_of(word, "on")).filter(|_| is_one_of(kind, "index"));
        let is_local = match (indexed.map(|on| &rest[on + 1..]), name) {
            (Some(table), _) => self.names_temporary(table),
            (None, [schema, b".", ..]) => is_one_of(schema, "pg_temp"),
            _ => false,
        };
        if is_local { Effect::Session } else { Effect::Schema }
    }

    /// Whether `words` start with the name of a temporary table.
    fn names_temporary(&self, words: &[&[u8]]) -> bool {
        match words {
            [schema, b".", ..] => is_one_of(schema, "pg_temp"),
            [name, ..] => self.temporary.contains(&folded(name)),
            [] => false,
        }
    }
}

/// The effect of a query: by `set_config`, an update of `pg_settings`, SELECT INTO, or CREATE under
/// EXPLAIN.
fn inner_effect(text: &[u8], dialect: Dialect) -> Effect {
    let mut tokens = Tokens::new(text, dialect).without_comments();
    let (mut effect, mut previous) = (Effect::None, &text[..0]);
    let mut is_update = false;
    while let Some(token) = tokens.next() {
        let word = &text[token.span()];
        let is = |spelling| matches!(token.kind, Lexeme::Word) && token.is(text, spelling);
        let ahead =
            |distance| tokens.clone().nth(distance).map_or(&text[..0], |next| &text[next.span()]);
        is_update |= is("update");
        let found = if is("set_config") || word == b"\"set_config\"" {
            match (ahead(1), ahead(2)) {
                ([b'\'', name @ .., b'\''], b",") if is_harmless_setting(name) => Effect::None,
                _ => Effect::Session,
            }
        } else if is_update && (is("pg_settings") || word == b"\"pg_settings\"") {
            Effect::Session
        } else if is("create") || is("into") && !is_one_of(previous, "insert merge") {
            if is_one_of(ahead(0), "temp temporary local global pg_temp") {
                Effect::Session
            } else {
                Effect::Schema
            }
        } else {
            Effect::None
        };
        (effect, previous) = (effect.max(found), word);
    }
    effect
}
