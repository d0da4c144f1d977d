//! Learns what each word of a statement is: above all, which keywords are really names.

use std::borrow::Cow;

use ahash::AHashSet;

use super::words::{Role, Word};
use crate::Parser;
use crate::ast::raw::Value;
use crate::ast::{Constant, List, Node, ObjectType};

/// Sets the role, case and closer of each word of the statement.
pub(super) fn assign(words: &mut [Word<'_>], statement: Node<'_>, sql: &str, parser: Parser) {
    for index in 1..words.len() {
        if words[index].key() == "." {
            mark_name(words.get_mut(index - 1));
            mark_name(words.get_mut(index + 1));
        }
    }
    statement.walk().for_each(|node| mark_located(words, node));
    Probe::new(words, statement, sql, parser).mark_names(words);
    statement.walk().for_each(|node| mark_fixed_words(words, node));
    mark_privileges(words, statement);
    for word in words.iter_mut().filter(|word| word.role == Role::Keyword) {
        word.text = Cow::Owned(word.text.to_ascii_uppercase());
    }
    mark_operators(words);
    pair(words);
}

fn mark_name(word: Option<&mut Word<'_>>) {
    word.filter(|word| word.role == Role::Keyword).into_iter().for_each(|it| it.role = Role::Name);
}

/// Makes a keyword of a name that has no quotes.
fn mark_keyword(word: Option<&mut Word<'_>>) {
    if let Some(word) = word.filter(|word| word.role == Role::Name && !word.text.ends_with('"')) {
        word.role = Role::Keyword;
    }
}

fn index_at(words: &[Word<'_>], location: Option<usize>) -> Option<usize> {
    words.binary_search_by_key(&location?, |word| word.start).ok()
}

fn is_any(word: Option<&Word<'_>>, spellings: &str) -> bool {
    word.is_some_and(|word| spellings.split(' ').any(|it| word.text.eq_ignore_ascii_case(it)))
}

/// The index of the last part of the qualified name that starts at `first`.
fn last_part(words: &[Word<'_>], first: usize) -> usize {
    let mut parts = (first..words.len()).step_by(2);
    parts.find(|&at| !is_any(words.get(at + 1), ".")).unwrap_or(first)
}

/// Marks the word that a node's location points at.
fn mark_located(words: &mut [Word<'_>], node: Node<'_>) {
    let location = match node {
        Node::ColumnRef(column) => column.location(),
        Node::ColumnDef(column) => column.location(),
        Node::RangeVar(table) => table.location(),
        Node::TypeName(name) => name.location(),
        Node::WithClause(with) => with.location(),
        Node::DefElem(option) => option.location(),
        _ => None,
    };
    let Some(at) = index_at(words, location) else { return };
    match node {
        Node::TypeName(_) => mark_type(words, at),
        Node::WithClause(_) | Node::DefElem(_) => words[at].starts_part = true,
        Node::RangeVar(_) => {
            mark_name(words.get_mut(at));
            words[last_part(words, at)].stands_apart = true;
        }
        _ => mark_name(words.get_mut(at)),
    }
}

/// Marks all the words of a type such as `timestamp(3) with time zone`.
fn mark_type(words: &mut [Word<'_>], first: usize) {
    // The location of `RETURNS TABLE` is that of a type too.
    if !matches!(words[first].role, Role::Keyword | Role::Name) || is_any(words.get(first), "table")
    {
        return;
    }
    let continuations = match &*words[first].text.to_ascii_lowercase() {
        "double" => "precision",
        "bit" | "char" | "character" | "national" | "nchar" => "char character varying",
        "interval" => "year month day hour minute second to",
        _ => "",
    };
    let mut at = last_part(words, first);
    words[at].role = Role::Type;
    while is_any(words.get(at + 1), continuations) {
        at += 1;
        words[at].role = Role::Type;
    }
    let zone = at + if is_any(words.get(at + 1), "(") { 4 } else { 1 };
    if is_any(words.get(zone), "with without") && is_any(words.get(zone + 2), "zone") {
        words[zone..zone + 3].iter_mut().for_each(|word| word.role = Role::Type);
    }
}

/// Marks the words that the grammar reads as names, and people as keywords.
fn mark_fixed_words(words: &mut [Word<'_>], node: Node<'_>) {
    let mut mark_options = |options: List<'_>, length: usize| {
        for option in options {
            let Node::DefElem(option) = option else { continue };
            let Some(at) = index_at(words, option.location()) else { continue };
            let length = if option.arg().is_some() { length } else { 1 };
            (at..at + length).for_each(|at| mark_keyword(words.get_mut(at)));
        }
    };
    match node {
        Node::ExplainStmt(explain) => mark_options(explain.options(), 2),
        Node::VacuumStmt(vacuum) => mark_options(vacuum.options(), 2),
        Node::CopyStmt(copy) => mark_options(copy.options(), 1),
        Node::CreateRoleStmt(role) => mark_options(role.options(), 1),
        Node::AlterRoleStmt(role) => mark_options(role.options(), 1),
        Node::CreatedbStmt(database) => mark_options(database.options(), 1),
        Node::PartitionSpec(spec) => {
            let strategy = index_at(words, spec.location()).map(|at| at + 2);
            mark_keyword(strategy.and_then(|at| words.get_mut(at)));
        }
        Node::IndexStmt(_) | Node::Constraint(_) | Node::DefineStmt(_) => mark_apart(words, node),
        _ => {}
    }
}

/// Marks the names that a list follows: an index's method, and a type or collation being defined.
fn mark_apart(words: &mut [Word<'_>], node: Node<'_>) {
    let (from, name) = match node {
        Node::IndexStmt(index) => (index.relation().and_then(|it| it.location()), "using"),
        Node::Constraint(it) if it.access_method().is_some() => (it.location(), "using"),
        Node::DefineStmt(define) if define.kind() != ObjectType::Aggregate => {
            (Some(words[0].start), "create")
        }
        _ => return,
    };
    let Some(from) = index_at(words, from) else { return };
    let length = words[from..].iter().position(|word| word.key() == "(").unwrap_or(0);
    if words[from..from + length].iter().any(|word| word.text.eq_ignore_ascii_case(name)) {
        words[from + length - 1].stands_apart = true;
    }
}

fn mark_privileges(words: &mut [Word<'_>], statement: Node<'_>) {
    if !matches!(statement, Node::GrantStmt(_) | Node::AlterDefaultPrivilegesStmt(_)) {
        return;
    }
    let mut is_in_columns = false;
    let privileges = words.iter_mut().skip_while(|word| !is_any(Some(word), "grant revoke"));
    for word in privileges.take_while(|word| !is_any(Some(word), "on")) {
        is_in_columns = word.key() == "(" || is_in_columns && word.key() != ")";
        mark_keyword(Some(word).filter(|_| !is_in_columns));
    }
}

fn mark_operators(words: &mut [Word<'_>]) {
    for index in 1..words.len() {
        let previous = &words[index - 1];
        let is_after_interval = previous.role == Role::Keyword
            && is_any(Some(previous), "year month day hour minute second");
        if words[index].role == Role::Operator && !previous.ends_operand() && !is_after_interval {
            words[index].role = if words[index].text == "*" { Role::Value } else { Role::Prefix };
        }
    }
}

/// Finds the closer of each bracket, CASE and BEGIN ATOMIC.
fn pair(words: &mut [Word<'_>]) {
    let mut open: Vec<(usize, &str)> = Vec::new();
    for index in 0..words.len() {
        match (words[index].key(), open.last()) {
            ("(", _) => open.push((index, ")")),
            ("[", _) => open.push((index, "]")),
            ("CASE" | "ATOMIC", _) => open.push((index, "END")),
            (":", Some((_, "]"))) => words[index].role = Role::Slice,
            (key, Some(&(opener, closer))) if key == closer => {
                words[opener].closer = Some(index);
                open.pop();
            }
            _ => {}
        }
    }
}

/// Asks the parser which keywords are names: those that can be quoted without changing the tree.
struct Probe<'a> {
    statement: Node<'a>,
    sql: &'a str,
    parser: Parser,
    /// How many more parses it may make.
    budget: usize,
}

impl<'a> Probe<'a> {
    fn new(words: &[Word<'_>], statement: Node<'a>, sql: &'a str, parser: Parser) -> Probe<'a> {
        Probe { statement, sql, parser, budget: (1_000_000 / words.len()).clamp(4, 200) }
    }

    fn mark_names(mut self, words: &mut [Word<'_>]) {
        let names = names_in(self.statement);
        let lower = |index: usize| words[index].text.to_ascii_lowercase();
        let is_suspect =
            |&at: &usize| words[at].role == Role::Keyword && names.contains(&*lower(at));
        let mut suspects = Vec::from_iter((1..words.len()).filter(is_suspect));
        // Words in like surroundings mostly have one answer, so they are tried together.
        let context = |&at: &usize| (lower(at), words[at - 1].key().to_ascii_lowercase());
        suspects.sort_by_cached_key(context);
        let mut pending = std::collections::VecDeque::from_iter(
            suspects.chunk_by(|a, b| context(a) == context(b)),
        );
        let mut found = Vec::new();
        while let Some(group) = pending.pop_front() {
            // With no budget left, a word keeps its spelling.
            if self.budget == 0 || self.can_quote(words, group) {
                found.extend(group);
            } else if group.len() > 1 {
                pending.extend(group.chunks(group.len().div_ceil(2)));
            }
        }
        found.into_iter().for_each(|at: usize| words[at].role = Role::Name);
    }

    /// `group` is in the order of the text.
    fn can_quote(&mut self, words: &[Word<'_>], group: &[usize]) -> bool {
        self.budget -= 1;
        let (mut text, mut copied) = (String::new(), words[0].start);
        for word in group.iter().map(|&at| &words[at]) {
            let name = word.text.to_ascii_lowercase();
            text.extend([&self.sql[copied..word.start], " \"", &name, "\" "]);
            copied = word.start + word.text.len();
        }
        let last = &words[words.len() - 1];
        text.push_str(&self.sql[copied..last.start + last.text.len()]);
        let tree = self.parser.parse(&text);
        tree.is_ok_and(|tree| tree.statements().any(|again| again.is_same_as(self.statement)))
    }
}

/// Every text in the statement that a bare word could have given.
fn names_in(statement: Node<'_>) -> AHashSet<&str> {
    let (mut names, mut walk) = (AHashSet::new(), statement.walk());
    while let Some(raw) = walk.next_raw() {
        if let Node::VariableSetStmt(set) = raw.node() {
            let values = set.args().iter().filter_map(Node::as_constant);
            names.extend(values.filter_map(Constant::as_str));
        }
        names.extend(raw.fields().filter_map(|(_, value)| match value {
            Value::Text(text) => text,
            _ => None,
        }));
    }
    names
}
