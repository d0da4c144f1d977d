//! What BEGIN and SET say about transactions.

use crate::ast::{Constant, List, Node, VariableSetKind};

/// The characteristics that a text gives to a transaction. Each is `None` if the text is silent on
/// it, and otherwise is the last that it says.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct TransactionMode {
    read_only: Option<bool>,
    isolation: Option<IsolationLevel>,
}

/// How far a transaction is kept apart from others.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum IsolationLevel {
    /// PostgreSQL treats this as `ReadCommitted`.
    ReadUncommitted,
    /// Each statement has its own snapshot.
    ReadCommitted,
    /// One snapshot serves the whole transaction.
    RepeatableRead,
    /// A replica refuses this level.
    Serializable,
}

impl TransactionMode {
    /// True for READ ONLY, and false for READ WRITE.
    pub fn read_only(self) -> Option<bool> {
        self.read_only
    }

    /// The isolation level.
    pub fn isolation(self) -> Option<IsolationLevel> {
        self.isolation
    }

    /// Takes in one setting, and returns whether it is one of a transaction's.
    fn set(&mut self, name: &str, value: Option<Node<'_>>) -> bool {
        let value = match value.and_then(Node::as_constant) {
            Some(Constant::Integer(number)) => number.to_string(),
            Some(Constant::String(text)) => text.to_ascii_lowercase(),
            _ => String::new(),
        };
        match name {
            "transaction_read_only" => self.read_only = boolean(&value),
            "transaction_isolation" => self.isolation = isolation(&value),
            _ => return false,
        }
        true
    }

    fn set_all(&mut self, options: List<'_>) {
        for option in options {
            if let Node::DefElem(option) = option {
                self.set(option.defname().unwrap_or_default(), option.arg());
            }
        }
    }
}

/// The server takes any prefix of these words that no other has.
fn boolean(value: &str) -> Option<bool> {
    let spells = |words: [&str; 4]| words.iter().any(|word| word.starts_with(value));
    let is_true = spells(["true", "yes", "on", "1"]);
    (is_true != spells(["false", "no", "off", "0"])).then_some(is_true)
}

fn isolation(value: &str) -> Option<IsolationLevel> {
    match value {
        "read uncommitted" => Some(IsolationLevel::ReadUncommitted),
        "read committed" => Some(IsolationLevel::ReadCommitted),
        "repeatable read" => Some(IsolationLevel::RepeatableRead),
        "serializable" => Some(IsolationLevel::Serializable),
        _ => None,
    }
}

/// What the statements so far have said.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Modes {
    pub current: TransactionMode,
    pub later: TransactionMode,
    /// Some of it was read from a value, and not from keywords.
    pub depends_on_values: bool,
}

impl Modes {
    pub fn follow(&mut self, statement: Node<'_>) {
        let set = match statement {
            Node::TransactionStmt(control) => return self.current.set_all(control.options()),
            Node::VariableSetStmt(set) => set,
            _ => return,
        };
        let name = set.name().unwrap_or_default().to_ascii_lowercase();
        match (set.kind(), name.as_str()) {
            (VariableSetKind::SetMulti, "transaction") => self.current.set_all(set.args()),
            // What SET LOCAL gives to later transactions ends before any of them starts.
            (VariableSetKind::SetMulti, "session characteristics") if !set.is_local() => {
                self.later.set_all(set.args());
            }
            (VariableSetKind::ResetAll, _) => self.later = TransactionMode::default(),
            (VariableSetKind::SetMulti | VariableSetKind::SetCurrent, _) => {}
            (_, name) => {
                self.depends_on_values |= match name.strip_prefix("default_") {
                    Some(name) => !set.is_local() && self.later.set(name, set.args().get(0)),
                    None => self.current.set(name, set.args().get(0)),
                };
            }
        }
    }

    /// Whether a replica would refuse what was last said.
    pub fn needs_primary(self) -> bool {
        self.current.read_only == Some(false)
            || self.current.isolation == Some(IsolationLevel::Serializable)
    }
}
