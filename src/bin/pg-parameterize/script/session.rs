//! Follows the settings that change how the rest of a script is read.

use std::collections::HashMap;

use encoding_rs::{Encoding, UTF_8};
use pg_parameterize::ast::{
    Constant, DiscardMode, Node, SelectStmt, TransactionStmt, TransactionStmtKind, VariableSetKind,
    VariableSetStmt,
};
use pg_parameterize::{Dialect, Parser};

use crate::input::encoding_named;

#[derive(Clone, Copy)]
pub struct Settings {
    pub standard_strings: bool,
    pub escape_string_warning: bool,
    pub client_encoding: &'static Encoding,
}

/// What a rollback restores.
#[derive(Clone, Copy)]
struct State {
    now: Settings,
    /// The same without what SET LOCAL did.
    after_commit: Settings,
}

/// The session as it would be if every statement succeeded.
pub struct Session {
    dialect: Dialect,
    defaults: Settings,
    state: State,
    /// The state at BEGIN, if a transaction is open.
    at_begin: Option<State>,
    savepoints: Vec<(String, State)>,
    /// For each name, the indices of the savepoints that have it.
    savepoints_named: HashMap<String, Vec<usize>>,
    has_unknown_encoding: bool,
}

impl Session {
    pub fn new(dialect: Dialect, standard_strings: bool) -> Session {
        let defaults =
            Settings { standard_strings, escape_string_warning: true, client_encoding: UTF_8 };
        Session {
            dialect,
            defaults,
            state: State { now: defaults, after_commit: defaults },
            at_begin: None,
            savepoints: Vec::new(),
            savepoints_named: HashMap::new(),
            has_unknown_encoding: false,
        }
    }

    pub fn settings(&self) -> Settings {
        self.state.now
    }

    pub fn dialect(&self) -> Dialect {
        self.dialect.standard_conforming_strings(self.state.now.standard_strings)
    }

    pub fn reconnect(&mut self) {
        *self = Session::new(self.dialect, self.defaults.standard_strings);
    }

    pub fn set_encoding(&mut self, name: &str) {
        self.set("client_encoding", Some(name), false);
    }

    /// Whether the script has named an encoding that we cannot read, since the last call.
    pub fn take_unknown_encoding(&mut self) -> bool {
        std::mem::take(&mut self.has_unknown_encoding)
    }

    /// Takes in a statement that was sent. `first_word` is in lower case.
    pub fn follow(&mut self, sql: &str, first_word: &str) {
        let may_matter = match first_word {
            "set" | "reset" | "discard" | "begin" | "start" | "commit" | "end" | "rollback"
            | "abort" | "savepoint" | "release" | "prepare" => true,
            "select" => sql.to_ascii_lowercase().contains("set_config"),
            _ => false,
        };
        if !may_matter {
            return;
        }
        // A statement that does not parse changes nothing, and the task reports it.
        let Ok(tree) = Parser::new().dialect(self.dialect()).parse(sql) else { return };
        for statement in tree.statements() {
            match statement {
                Node::VariableSetStmt(set) => self.follow_set(set),
                Node::SelectStmt(select) => self.follow_set_config(select),
                Node::TransactionStmt(control) => self.follow_transaction(control),
                Node::DiscardStmt(discard) if discard.target() == DiscardMode::All => {
                    self.reset_all();
                }
                _ => {}
            }
        }
    }

    fn follow_set(&mut self, set: VariableSetStmt<'_>) {
        let (name, is_local) = (set.name().unwrap_or_default(), set.is_local());
        match (set.kind(), set.args().get(0).and_then(text_of)) {
            (VariableSetKind::SetValue, Some(value)) => self.set(name, Some(&value), is_local),
            (VariableSetKind::SetDefault | VariableSetKind::Reset, _) => {
                self.set(name, None, is_local)
            }
            (VariableSetKind::ResetAll, _) => self.reset_all(),
            _ => {}
        }
    }

    /// Follows the calls that are sure to run: those with constant arguments, in a bare SELECT.
    fn follow_set_config(&mut self, select: SelectStmt<'_>) {
        if !select.from_clause().is_empty() || select.where_clause().is_some() {
            return;
        }
        for target in select.target_list() {
            let Some(Node::FuncCall(call)) = target.children().next() else { continue };
            if !matches!(call.funcname().iter().next_back(), Some(Node::String("set_config"))) {
                continue;
            }
            let arguments = Vec::from_iter(call.args().iter().map(text_of));
            if let [Some(name), Some(value), Some(is_local)] = &arguments[..] {
                self.set(name, Some(value), boolean(is_local) == Some(true));
            }
        }
    }

    fn follow_transaction(&mut self, control: TransactionStmt<'_>) {
        use TransactionStmtKind as Kind;
        let name = control.savepoint_name().unwrap_or_default();
        let Some(at_begin) = self.at_begin else {
            if matches!(control.kind(), Kind::Begin | Kind::Start) {
                self.at_begin = Some(self.state);
            }
            return;
        };
        match control.kind() {
            Kind::Commit | Kind::Prepare | Kind::Rollback => {
                let kept = if control.kind() == Kind::Rollback { at_begin } else { self.state };
                self.state = State { now: kept.after_commit, ..kept };
                self.at_begin = control.chain().then_some(self.state);
                self.keep_savepoints(0);
            }
            Kind::Savepoint => {
                let indices = self.savepoints_named.entry(name.to_owned()).or_default();
                indices.push(self.savepoints.len());
                self.savepoints.push((name.to_owned(), self.state));
            }
            Kind::Release | Kind::RollbackTo => {
                // The server aborts the transaction if there is no such savepoint.
                let found = self.savepoints_named.get(name).and_then(|indices| indices.last());
                let Some(&index) = found else { return };
                if control.kind() == Kind::RollbackTo {
                    self.state = self.savepoints[index].1;
                    self.keep_savepoints(index + 1);
                } else {
                    self.keep_savepoints(index);
                }
            }
            _ => {}
        }
    }

    /// Forgets all but the oldest `count` savepoints.
    fn keep_savepoints(&mut self, count: usize) {
        for (name, _) in self.savepoints.drain(count..) {
            self.savepoints_named.get_mut(&name).and_then(Vec::pop);
        }
    }

    fn reset_all(&mut self) {
        self.state = State { now: self.defaults, after_commit: self.defaults };
    }

    /// `None` stands for the default. A value that cannot be used leaves the setting as it was.
    fn set(&mut self, name: &str, value: Option<&str>, is_local: bool) {
        let State { now, after_commit } = &mut self.state;
        let changed: &mut [&mut Settings] = match (is_local, self.at_begin) {
            (false, _) => &mut [now, after_commit],
            (true, Some(_)) => &mut [now],
            // SET LOCAL outside a transaction does nothing.
            (true, None) => return,
        };
        let switch = |default: bool| value.map_or(Some(default), boolean);
        for settings in changed {
            match name.to_ascii_lowercase().as_str() {
                "standard_conforming_strings" => {
                    let new = switch(self.defaults.standard_strings);
                    settings.standard_strings = new.unwrap_or(settings.standard_strings);
                }
                "escape_string_warning" => {
                    let new = switch(self.defaults.escape_string_warning);
                    settings.escape_string_warning = new.unwrap_or(settings.escape_string_warning);
                }
                "client_encoding" => match value.map_or(Some(UTF_8), encoding_named) {
                    Some(new) if new.is_ascii_compatible() => settings.client_encoding = new,
                    _ => self.has_unknown_encoding = true,
                },
                _ => {}
            }
        }
    }
}

fn text_of(node: Node<'_>) -> Option<String> {
    let Node::AConst(constant) = node else { return None };
    match constant.value() {
        Constant::String(text) => Some(text.to_owned()),
        Constant::Integer(number) => Some(number.to_string()),
        Constant::Boolean(value) => Some(value.to_string()),
        _ => None,
    }
}

/// The server takes any prefix that only one of its spellings has.
fn boolean(text: &str) -> Option<bool> {
    let text = text.to_ascii_lowercase();
    let abbreviates = |words: [&str; 4]| words.iter().any(|word| word.starts_with(&text));
    let is_true = abbreviates(["on", "true", "yes", "1"]);
    let is_false = abbreviates(["off", "false", "no", "0"]);
    (is_true != is_false).then_some(is_true)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A search through every savepoint for each rollback would take about an hour.
    #[test]
    fn a_rollback_to_an_unknown_savepoint_does_not_search_them_all() {
        let mut session = Session::new(Dialect::default(), true);
        session.follow("BEGIN; SAVEPOINT a; SET standard_conforming_strings = 0", "begin");
        let tree = pg_parameterize::parse("SAVEPOINT b; ROLLBACK TO c").unwrap();
        for statement in tree.statements().cycle().take(1_000_000) {
            let Node::TransactionStmt(control) = statement else { unreachable!() };
            session.follow_transaction(control);
        }
        assert!(!session.settings().standard_strings);
        session.follow("ROLLBACK TO a", "rollback");
        assert!(session.settings().standard_strings);
    }
}
