//! Finds a tree's kind, tables and functions.

use super::columns::{Columns, Values};
use super::transaction::Modes;
use super::{Key, Name, StatementKind, Summary};
use crate::Tree;
use crate::ast::kinds::ListedRelation;
use crate::ast::scope::{Ctes, ScopedVisitor, is_target, walk_scoped};
use crate::ast::{ExplainStmt, List, Node, TransactionStmtKind};

pub(super) fn summarize(tree: &Tree) -> Summary {
    let mut statements = tree.statements();
    let kind = match (statements.next(), statements.next()) {
        (None, _) => StatementKind::Empty,
        (Some(only), None) => kind_of(only),
        _ => StatementKind::Multiple,
    };
    let mut gather = Gather::new(kind, Values::Params);
    for statement in tree.statements() {
        gather.runs = !matches!(statement, Node::ExplainStmt(explain) if !analyzes(explain));
        gather.summary.modes.follow(statement);
        gather.summary.is_write |=
            writes_by_itself(statement) || gather.summary.modes.needs_primary();
        walk_scoped(statement, &mut gather);
    }
    let mut summary =
        Summary { param_columns: gather.columns.into_param_columns(), ..gather.summary };
    for names in [&mut summary.tables_read, &mut summary.tables_written, &mut summary.functions] {
        names.sort_unstable();
        names.dedup();
        names.shrink_to_fit();
    }
    summary
}

/// The keys of one statement, each with the index 0.
pub(super) fn keys_of(statement: Node<'_>) -> Vec<Key<'_>> {
    let mut gather = Gather::new(kind_of(statement), Values::ParamsAndLiterals);
    walk_scoped(statement, &mut gather);
    gather.columns.into_keys()
}

fn kind_of(statement: Node<'_>) -> StatementKind {
    match statement {
        Node::SelectStmt(_) => StatementKind::Select,
        Node::InsertStmt(_) => StatementKind::Insert,
        Node::UpdateStmt(_) => StatementKind::Update,
        Node::DeleteStmt(_) => StatementKind::Delete,
        Node::MergeStmt(_) => StatementKind::Merge,
        Node::CopyStmt(_) => StatementKind::Copy,
        Node::ExplainStmt(_) => StatementKind::Explain,
        Node::TransactionStmt(_) => StatementKind::Transaction,
        Node::VariableSetStmt(_) | Node::ConstraintsSetStmt(_) => StatementKind::Set,
        Node::VariableShowStmt(_) => StatementKind::Show,
        _ => StatementKind::Utility,
    }
}

/// Whether a statement needs a primary whatever it contains.
fn writes_by_itself(statement: Node<'_>) -> bool {
    use TransactionStmtKind::{CommitPrepared, Prepare, RollbackPrepared};
    match statement {
        Node::TransactionStmt(control) => {
            matches!(control.kind(), Prepare | CommitPrepared | RollbackPrepared)
        }
        Node::CopyStmt(copy) => copy.is_from(),
        Node::DeclareCursorStmt(_) | Node::FetchStmt(_) | Node::ClosePortalStmt(_) => false,
        Node::PrepareStmt(_) | Node::DeallocateStmt(_) | Node::DiscardStmt(_) => false,
        _ => kind_of(statement) == StatementKind::Utility,
    }
}

/// The last ANALYZE option wins.
fn analyzes(explain: ExplainStmt<'_>) -> bool {
    let setting = explain.options().iter().rev().find_map(|option| match option {
        Node::DefElem(option) if option.defname() == Some("analyze") => Some(option.arg()),
        _ => None,
    });
    match setting {
        None | Some(Some(Node::Integer(0))) => false,
        Some(Some(Node::String(word))) => {
            !word.eq_ignore_ascii_case("false") && !word.eq_ignore_ascii_case("off")
        }
        Some(_) => true,
    }
}

fn qualified(name: List<'_>) -> Name {
    Name::new(name.iter().nth_back(1).and_then(Node::as_str), name.last_name())
}

struct Gather<'a> {
    summary: Summary,
    columns: Columns<'a>,
    /// False under an EXPLAIN that only plans.
    runs: bool,
}

impl Gather<'_> {
    fn new(kind: StatementKind, values: Values) -> Self {
        let summary = Summary {
            kind,
            is_write: false,
            modes: Modes::default(),
            tables_read: Vec::new(),
            tables_written: Vec::new(),
            functions: Vec::new(),
            param_columns: Vec::new(),
        };
        Gather { summary, columns: Columns::new(values), runs: true }
    }

    fn written(&mut self, table: Name) {
        if self.runs {
            self.summary.is_write = true;
            self.summary.tables_written.push(table);
        } else {
            self.summary.tables_read.push(table);
        }
    }
}

impl<'a> ScopedVisitor<'a> for Gather<'a> {
    fn enter(&mut self, node: Node<'a>, parent: Option<Node<'a>>, ctes: &Ctes<'a>) {
        self.columns.enter(node, parent, ctes);
        match node {
            Node::RangeVar(table) => {
                let is_read = match parent {
                    Some(Node::CopyStmt(copy)) => !copy.is_from(),
                    Some(
                        Node::JoinExpr(_) | Node::RangeTableSample(_) | Node::TableLikeClause(_),
                    ) => true,
                    _ => parent.is_some_and(Node::is_query) && !is_target(table, parent),
                };
                self.columns.mention(table.relname());
                let name = Name::of(table);
                if is_read { self.summary.tables_read.push(name) } else { self.written(name) }
            }
            Node::FuncCall(call) => {
                let uses_sequence =
                    matches!(call.funcname().catalog_name(), Some("nextval" | "setval"));
                self.summary.is_write |= self.runs && uses_sequence;
                self.summary.functions.push(qualified(call.funcname()));
            }
            Node::LockingClause(_) | Node::ExecuteStmt(_) => self.summary.is_write |= self.runs,
            _ => {
                for listed in ListedRelation::all_in(node) {
                    self.columns.mention(listed.name());
                    self.written(Name::new(listed.schema(), listed.name()));
                }
            }
        }
    }

    fn leave(&mut self, node: Node<'a>) {
        self.columns.leave(node);
    }
}
