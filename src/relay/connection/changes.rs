//! Reads from a text how it means to change the session's identity.
//!
//! This is only a prediction, which chooses among a connection's statements. It may be wrong, since
//! each run checks what matters. So it reads any bytes, and never parses.

use memchr::memmem;
use smallvec::SmallVec;
use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};

use crate::lex::{Lexeme, Tokens};
use crate::param::builtins::builtin;
use crate::{Dialect, Split};

/// Names and values are hashes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Change {
    /// With no value, the setting goes back to its default.
    Set {
        name: u64,
        value: Option<u64>,
        is_local: bool,
    },
    ResetAll,
    DiscardAll,
    /// `is_alone` says that the text has no other statement.
    Begin {
        modes: Modes,
        is_alone: bool,
    },
    Commit,
    Rollback,
    Savepoint(u64),
    RollbackTo(u64),
    Release(u64),
    /// DO, CALL, EXECUTE or a lone call of a function, which could change anything.
    Call {
        name: u64,
        arguments: u64,
    },
}

impl Change {
    /// Whether it outlasts a commit.
    pub fn lasts(self) -> bool {
        !matches!(self, Change::Set { is_local: true, .. })
    }

    pub fn is_transaction_control(self) -> bool {
        use Change::{Begin, Commit, Release, Rollback, RollbackTo, Savepoint};
        matches!(self, Begin { .. } | Commit | Rollback | Savepoint(_) | RollbackTo(_) | Release(_))
    }
}

/// The modes that a BEGIN names, as SQL.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub(super) struct Modes {
    isolation: Option<&'static str>,
    access: Option<&'static str>,
    deferral: Option<&'static str>,
}

impl Modes {
    fn read(words: &[&[u8]]) -> Modes {
        let mut modes = Modes::default();
        for (at, word) in words.iter().enumerate() {
            let is_negated = at > 0 && is_one_of(words[at - 1], &["not"]);
            match &word.to_ascii_lowercase()[..] {
                b"serializable" => modes.isolation = Some("ISOLATION LEVEL SERIALIZABLE"),
                b"repeatable" => modes.isolation = Some("ISOLATION LEVEL REPEATABLE READ"),
                b"committed" => modes.isolation = Some("ISOLATION LEVEL READ COMMITTED"),
                b"uncommitted" => modes.isolation = Some("ISOLATION LEVEL READ UNCOMMITTED"),
                b"only" => modes.access = Some("READ ONLY"),
                b"write" => modes.access = Some("READ WRITE"),
                b"deferrable" if is_negated => modes.deferral = Some("NOT DEFERRABLE"),
                b"deferrable" => modes.deferral = Some("DEFERRABLE"),
                _ => {}
            }
        }
        modes
    }

    /// `None` if it leaves that to the session's default.
    pub fn keeps_snapshot(self) -> Option<bool> {
        self.isolation.map(|level| !level.ends_with("COMMITTED"))
    }

    /// The command that gives a new transaction these modes, if there are any.
    pub fn command(self) -> Option<String> {
        let modes =
            Vec::from_iter([self.isolation, self.access, self.deferral].into_iter().flatten());
        (!modes.is_empty()).then(|| format!("SET TRANSACTION {}", modes.join(", ")))
    }
}

pub(super) type Changes = SmallVec<[Change; 2]>;

/// The settings that RESET ALL leaves alone.
pub(super) fn survives_reset_all(name: u64) -> bool {
    name == hash_of_name(b"role") || name == hash_of_name(b"session_authorization")
}

/// The changes that `text` makes when it runs with the given parameters.
pub(super) fn read(text: &[u8], params: &[Option<&[u8]>], dialect: Dialect) -> Changes {
    let last = text.iter().rposition(|&byte| byte != b';' && !byte.is_ascii_whitespace());
    let is_alone = memchr::memchr(b';', &text[..last.unwrap_or(0)]).is_none();
    let mut reader = Reader { params, dialect, is_alone, changes: Changes::new() };
    if is_alone {
        reader.statement(text);
    } else {
        Split::new(text, dialect).for_each(|span| reader.statement(&text[span]));
    }
    reader.changes
}

/// Whether the text may call `set_config`, whose effect depends on its parameters.
fn mentions_set_config(text: &[u8]) -> bool {
    memchr::memchr2_iter(b'g', b'G', text).any(|at| {
        text[..=at].last_chunk::<10>().is_some_and(|word| word.eq_ignore_ascii_case(b"set_config"))
    })
}

/// Whether the text starts like a statement that could be prepared.
pub(super) fn starts_like_a_query(text: &[u8], dialect: Dialect) -> bool {
    let first = Tokens::new(text, dialect).without_comments().next();
    first.is_some_and(|first| is_query_keyword(&text[first.span()]))
}

pub(super) fn has_comment(text: &[u8]) -> bool {
    memmem::find(text, b"/*").is_some() || memmem::find(text, b"--").is_some()
}

fn is_query_keyword(word: &[u8]) -> bool {
    is_one_of(
        word,
        &["select", "insert", "update", "delete", "with", "merge", "values", "table", "("],
    )
}

fn is_one_of(word: &[u8], choices: &[&str]) -> bool {
    choices.iter().any(|choice| word.eq_ignore_ascii_case(choice.as_bytes()))
}

fn unquoted(word: &[u8]) -> &[u8] {
    match word {
        [b'"', inner @ .., b'"'] | [b'\'', inner @ .., b'\''] => inner,
        _ => word,
    }
}

fn hash_of_name(name: &[u8]) -> u64 {
    xxh3_64(&SmallVec::<[u8; 64]>::from_iter(unquoted(name).iter().map(u8::to_ascii_lowercase)))
}

/// Whether a setting has no part in a session's identity. A name with a dot is an application's
/// own, and no plan that could depend on one is prepared. The server itself reports the last group.
fn is_left_out(name: &[u8]) -> bool {
    let timeouts =
        ["lock_timeout", "statement_timeout", "transaction_timeout", "idle_session_timeout"];
    let others = ["idle_in_transaction_session_timeout", "application_name", "synchronous_commit"];
    let modes = ["transaction", "characteristics", "constraints"];
    let reported = ["time", "timezone", "datestyle", "intervalstyle", "names", "client_encoding"];
    name.contains(&b'.')
        || [&timeouts[..], &others, &modes, &reported].iter().any(|names| is_one_of(name, names))
}

struct Reader<'a> {
    params: &'a [Option<&'a [u8]>],
    dialect: Dialect,
    is_alone: bool,
    changes: Changes,
}

impl Reader<'_> {
    fn words<'t>(&self, text: &'t [u8]) -> impl Iterator<Item = &'t [u8]> + use<'t> {
        let tokens = Tokens::new(text, self.dialect).filter(|token| token.kind != Lexeme::Comment);
        tokens.map(|token| &text[token.span()]).filter(|&word| word != b";")
    }

    fn statement(&mut self, text: &[u8]) {
        const LONGEST_HEAD: usize = 64;
        let mut words = self.words(text);
        let Some(command) = words.next() else { return };
        let is = |choices: &[&str]| is_one_of(command, choices);
        if is_query_keyword(command) {
            if mentions_set_config(text) {
                self.calls_of_set_config(text);
            } else if is(&["select"]) {
                self.lone_call(words, text);
            }
            return;
        }
        let rest = SmallVec::<[&[u8]; 8]>::from_iter(words.take(LONGEST_HEAD));
        let has = |word: &str| rest.iter().any(|other| is_one_of(other, &[word]));
        let last = hash_of_name(rest.last().copied().unwrap_or_default());
        let change = match rest.as_slice() {
            _ if is(&["begin", "start"]) => {
                Change::Begin { modes: Modes::read(&rest), is_alone: self.is_alone }
            }
            _ if is(&["commit", "end"]) => Change::Commit,
            _ if is(&["rollback"]) && has("to") => Change::RollbackTo(last),
            _ if is(&["rollback", "abort"]) => Change::Rollback,
            _ if is(&["savepoint"]) => Change::Savepoint(last),
            _ if is(&["release"]) => Change::Release(last),
            _ if is(&["discard"]) && has("all") => Change::DiscardAll,
            _ if is(&["reset"]) && has("all") => Change::ResetAll,
            _ if is(&["set", "reset"]) => return self.set(&rest),
            _ if is(&["do"]) => self.call(command, text),
            [_, b".", name, ..] | [name, ..] if is(&["call", "execute"]) => self.call(name, text),
            _ => return,
        };
        self.changes.push(change);
    }

    /// The words after SET or RESET. Those of RESET have no value.
    fn set(&mut self, mut words: &[&[u8]]) {
        let is_local = words.first().is_some_and(|word| is_one_of(word, &["local"]));
        while let [scope, rest @ ..] = words
            && is_one_of(scope, &["local", "session"])
        {
            words = rest;
        }
        let (name, value): (&[u8], _) = match words {
            [] | [_, b".", ..] => return,
            [word, value @ ..] if is_one_of(word, &["authorization"]) => {
                (b"session_authorization", value)
            }
            [word, value @ ..] if is_one_of(word, &["schema"]) => (b"search_path", value),
            [name, word, value @ ..] if is_one_of(word, &["to", "="]) => (name, value),
            [name, value @ ..] => (name, value),
        };
        let is_default = value.first().is_none_or(|word| is_one_of(word, &["default"]));
        let hash = value.iter().fold(0, |hash, word| xxh3_64_with_seed(unquoted(word), hash));
        self.push_set(unquoted(name), (!is_default).then_some(hash), is_local);
    }

    fn push_set(&mut self, name: &[u8], value: Option<u64>, is_local: bool) {
        if !is_left_out(name) {
            self.changes.push(Change::Set { name: hash_of_name(name), value, is_local });
        }
    }

    fn calls_of_set_config(&mut self, text: &[u8]) {
        let words = Vec::from_iter(self.words(text));
        for (at, word) in words.iter().enumerate() {
            if !is_one_of(unquoted(word), &["set_config"]) {
                continue;
            }
            let arguments = words.get(at + 2..).unwrap_or_default().split(|&word| word == b",");
            // Only an argument's first word is read, which leaves out any cast after it.
            let mut arguments = arguments.map_while(|words| Some(self.value_of(words.first()?)));
            if let (Some(name), Some(value), Some(is_local)) =
                (arguments.next(), arguments.next(), arguments.next())
            {
                let is_local = matches!(is_local.first(), Some(b't' | b'T' | 1));
                let change =
                    Change::Set { name: hash_of_name(name), value: Some(xxh3_64(value)), is_local };
                if !is_left_out(name) {
                    self.changes.push(change);
                }
            }
        }
    }

    /// What a literal or a parameter stands for.
    fn value_of<'v>(&'v self, word: &'v [u8]) -> &'v [u8] {
        let number = word.strip_prefix(b"$").and_then(|digits| str::from_utf8(digits).ok());
        let index = number.and_then(|digits| digits.parse::<usize>().ok()?.checked_sub(1));
        index.and_then(|index| *self.params.get(index)?).unwrap_or(unquoted(word))
    }

    /// `SELECT f(…)` or `SELECT * FROM f(…)`, where `f` is not built in.
    fn lone_call<'t>(&mut self, words: impl Iterator<Item = &'t [u8]>, text: &[u8]) {
        let mut words = words.skip_while(|word| is_one_of(word, &["*", "from"]));
        let (Some(mut name), Some(mut next)) = (words.next(), words.next()) else { return };
        if next == b"." {
            (name, next) = (words.next().unwrap_or_default(), words.next().unwrap_or_default());
        }
        let is_builtin = || builtin(&String::from_utf8_lossy(name).to_lowercase()).is_some();
        if next == b"(" && !is_builtin() {
            self.changes.push(self.call(name, text));
        }
    }

    fn call(&self, name: &[u8], text: &[u8]) -> Change {
        let add = |hash, value: &Option<&[u8]>| xxh3_64_with_seed(value.unwrap_or_default(), hash);
        Change::Call {
            name: hash_of_name(name),
            arguments: self.params.iter().fold(xxh3_64(text), add),
        }
    }
}
