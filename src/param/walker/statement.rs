//! The walk through statements and their clauses.

use ahash::AHashMap;

use super::{Reached, Walker};
use crate::ast::{
    AExprKind, BoolExprType, CoercionForm, Constant, DeleteStmt, InsertStmt, JoinType, List,
    MergeMatchKind, MergeStmt, Node, RangeVar, ReturningClause, SelectStmt, SetOperation,
    UpdateStmt, WithClause,
};
use crate::param::Reason;
use crate::param::rules::Place;
use crate::stack;

/// What a statement is to the one around it.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Role {
    /// It runs to its end: the statement itself, or the source of an INSERT that is.
    Top,
    /// A subquery in FROM, or a CTE, which the planner may merge into the outer query.
    Derived,
    Exists,
    Other,
}

impl Walker<'_> {
    pub(super) fn statement(&mut self, node: Node<'_>, role: Role) {
        let outer_window_keys = self.seen.window_keys;
        stack::recurse(|| match node {
            Node::SelectStmt(select) => self.select(select, role),
            Node::InsertStmt(insert) => self.insert(insert, role),
            Node::UpdateStmt(update) => self.update(update),
            Node::DeleteStmt(delete) => self.delete(delete),
            Node::MergeStmt(merge) => self.merge(merge),
            _ => {
                self.unknown(node);
            }
        });
        self.seen.window_keys = outer_window_keys;
    }

    fn insert(&mut self, insert: InsertStmt<'_>, role: Role) {
        self.frame(insert.with_clause(), insert.relation(), insert.returning_clause());
        self.assignments(insert.cols());
        let role = if role == Role::Top { Role::Top } else { Role::Other };
        match insert.select_stmt() {
            Some(Node::SelectStmt(source)) if is_plain_values(source) => {
                self.inserted_rows(source, role)
            }
            Some(source) => self.statement(source, role),
            None => {}
        }
        if let Some(conflict) = insert.on_conflict_clause() {
            if let Some(target) = conflict.infer() {
                self.visit_all(
                    Node::from(target).children(),
                    Place::ConflictTarget,
                    Reached::Maybe,
                );
            }
            self.set_clause(conflict.target_list());
            self.condition(conflict.where_clause());
        }
    }

    fn update(&mut self, update: UpdateStmt<'_>) {
        self.frame(update.with_clause(), update.relation(), update.returning_clause());
        self.set_clause(update.target_list());
        for item in update.from_clause() {
            self.table(item, Reached::Maybe);
        }
        self.condition(update.where_clause());
    }

    fn delete(&mut self, delete: DeleteStmt<'_>) {
        self.frame(delete.with_clause(), delete.relation(), delete.returning_clause());
        for item in delete.using_clause() {
            self.table(item, Reached::Maybe);
        }
        self.condition(delete.where_clause());
    }

    fn condition(&mut self, condition: Option<Node<'_>>) {
        self.visit(condition, Place::Condition, Reached::Maybe);
    }

    /// The clauses that all kinds of statement share.
    fn frame(
        &mut self,
        with: Option<WithClause<'_>>,
        target: Option<RangeVar<'_>>,
        returning: Option<ReturningClause<'_>>,
    ) {
        for definition in with.iter().flat_map(|with| with.ctes()) {
            let Node::CommonTableExpr(cte) = definition else { continue };
            let role =
                if with.is_some_and(|with| with.recursive()) { Role::Other } else { Role::Derived };
            if let Some(query) = cte.ctequery() {
                self.statement(query, role);
            }
            self.visit(cte.cycle_clause().map(Node::from), Place::Fixed, Reached::Maybe);
        }
        if let Some(target) = target {
            self.name(target.relname());
        }
        if let Some(returning) = returning {
            self.assignments(returning.exprs());
        }
    }

    /// The targets of SET, of an INSERT's column list, or of RETURNING.
    fn assignments(&mut self, targets: List<'_>) {
        for target in targets {
            let Node::ResTarget(target) = target else { continue };
            self.visit_all(target.indirection(), Place::Value, Reached::Maybe);
            match target.val() {
                Some(Node::MultiAssignRef(part)) => {
                    match part.source().filter(|_| part.colno() == 1) {
                        Some(Node::RowExpr(row)) => {
                            self.visit_all(row.args(), Place::Value, Reached::Maybe)
                        }
                        source => self.visit_all(source, Place::Value, Reached::Maybe),
                    }
                }
                value => self.visit_all(value, Place::Value, Reached::Maybe),
            }
        }
    }

    fn set_clause(&mut self, targets: List<'_>) {
        let mark = self.mark();
        self.assignments(targets);
        self.assigned(targets.iter().filter_map(value_of), mark);
    }

    /// The rows of `INSERT … VALUES`, in which each value is converted to its column on its own.
    fn inserted_rows(&mut self, source: SelectStmt<'_>, role: Role) {
        let mark = self.mark();
        let reached = if role == Role::Top { Reached::Always } else { Reached::Maybe };
        for row in source.values_lists() {
            self.visit_all(row.as_list(), Place::Value, reached);
        }
        self.stored_rows(source.values_lists(), mark);
    }

    fn merge(&mut self, merge: MergeStmt<'_>) {
        self.frame(merge.with_clause(), merge.relation(), merge.returning_clause());
        if let Some(source) = merge.source_relation() {
            self.table(source, Reached::Maybe);
        }
        let mut is_full_join = false;
        for clause in merge.merge_when_clauses() {
            let Node::MergeWhenClause(when) = clause else { continue };
            is_full_join |= when.match_kind() == MergeMatchKind::NotMatchedBySource;
            self.condition(when.condition());
            self.set_clause(when.target_list());
            self.visit_all(when.values(), Place::Value, Reached::Maybe);
        }
        let place = if is_full_join { Place::FullJoinCondition } else { Place::Condition };
        self.visit(merge.join_condition(), place, Reached::Maybe);
    }

    /// An item of FROM.
    fn table(&mut self, item: Node<'_>, reached: Reached) {
        match item {
            Node::RangeVar(relation) => self.name(relation.relname()),
            Node::RangeSubselect(derived) => {
                if let Some(query) = derived.subquery() {
                    self.statement(query, Role::Derived);
                }
            }
            Node::JoinExpr(join) => {
                for side in join.larg().into_iter().chain(join.rarg()) {
                    stack::recurse(|| self.table(side, Reached::Maybe));
                }
                if join.jointype() == JoinType::Full {
                    self.visit(join.quals(), Place::FullJoinCondition, Reached::Maybe);
                    self.seen.fragile_full_join |=
                        join.quals().is_some_and(|on| !joins_on_equal_columns(on));
                } else {
                    self.condition(join.quals());
                }
            }
            Node::RangeFunction(range) => {
                for function in range.functions().iter().map(Node::as_list) {
                    // A result that the planner can work out is substituted, like a subquery's
                    // column.
                    let place = match reached {
                        Reached::Always => Place::Value,
                        Reached::Maybe => Place::SubqueryColumn,
                    };
                    self.visit(function.get(0), place, reached);
                    self.visit(function.get(1), Place::Fixed, reached);
                }
                self.visit_all(range.coldeflist(), Place::Fixed, reached);
            }
            Node::RangeTableSample(sample) => {
                if let Some(relation) = sample.relation() {
                    self.table(relation, Reached::Maybe);
                }
                self.visit_all(sample.args(), Place::Value, Reached::Maybe);
                self.visit(sample.repeatable(), Place::Value, Reached::Maybe);
            }
            _ => {
                self.unknown(item);
            }
        }
    }

    fn select(&mut self, select: SelectStmt<'_>, role: Role) {
        self.visit(select.into_clause().map(Node::from), Place::Fixed, Reached::Maybe);
        self.frame(select.with_clause(), None, None);
        let is_limited = select.limit_count().is_some() || select.limit_offset().is_some();
        let runs_whole = role == Role::Top && !is_limited && select.having_clause().is_none();
        let reached_if = |condition: bool| {
            if runs_whole && condition { Reached::Always } else { Reached::Maybe }
        };

        for arm in select.larg().into_iter().chain(select.rarg()) {
            let is_sure = runs_whole && select.op() == SetOperation::Union;
            let role = if role == Role::Top && !is_sure { Role::Other } else { role };
            self.statement(arm.into(), role);
        }
        let is_unfiltered = select.where_clause().is_none();
        for item in select.from_clause() {
            self.table(item, reached_if(is_unfiltered && select.from_clause().len() == 1));
        }
        self.condition(select.where_clause());

        let is_merged = role == Role::Derived && select.values_lists().len() < 2;
        let place = if is_merged { Place::SubqueryColumn } else { Place::Value };
        let mark = self.mark();
        for row in select.values_lists() {
            self.visit_all(row.as_list(), place, reached_if(true));
        }
        self.cells(select.values_lists(), mark);
        if select.values_lists().is_empty() || !select.sort_clause().is_empty() {
            let reached = reached_if(is_unfiltered && select.from_clause().is_empty());
            self.output(select, place, reached);
        }

        let place = if role == Role::Exists { Place::LimitUnderExists } else { Place::Value };
        self.visit(select.limit_count(), place, Reached::Maybe);
        self.visit(select.limit_offset(), place, Reached::Maybe);
    }

    /// The clauses whose expressions the server matches with one another. Two equal literals match,
    /// and two parameters do not.
    fn output(&mut self, select: SelectStmt<'_>, place: Place, reached: Reached) {
        let mark = self.mark();
        let before = self.seen;
        let mut targets_with_literals = 0;
        for target in select.target_list() {
            let start = self.mark();
            self.visit(value_of(target), place, reached);
            targets_with_literals += usize::from(self.mark() > start);
        }
        // A function that returns no rows keeps what is beside it from being evaluated.
        if self.seen.set_functions > before.set_functions && self.seen.computed > before.computed {
            self.keep_from(mark, Reason::ConstantExpression);
        }
        self.condition(select.having_clause());
        for window in select.window_clause() {
            if let Node::WindowDef(window) = window {
                self.window(window);
            }
        }

        let mut outputs = Outputs { targets: select.target_list(), names: None };
        let has_literals = self.mark() > mark;
        let mut keys_with_literals = self.seen.window_keys - before.window_keys;
        let mut is_matched = false;
        let mut pending = Vec::from_iter(select.group_clause());
        while let Some(key) = pending.pop() {
            match key {
                Node::GroupingSet(set) => pending.extend(set.content()),
                Node::RowExpr(row) if row.row_format() == CoercionForm::ImplicitCast => {
                    pending.extend(row.args())
                }
                _ => {
                    let start = self.mark();
                    self.visit(key, Place::SortKey, Reached::Maybe);
                    if key.as_constant().is_some() {
                        // Which target it numbers decides whether the targets are matched.
                        self.mark_decisive_from(start);
                    }
                    let is_column = matches!(key, Node::ColumnRef(_)) && !has_literals;
                    is_matched |= !is_column && !outputs.is_plain_column(key);
                }
            }
        }
        for key in select.sort_clause().iter().chain(select.distinct_clause()) {
            let Some(key) = sort_expression(key) else { continue };
            let start = self.mark();
            let fold = self.visit(key, Place::SortKey, Reached::Maybe);
            if self.mark() > start && !matches!(key, Node::AConst(_)) {
                // The planner drops a constant key, and DISTINCT needs a twin for every key.
                keys_with_literals += 1;
                is_matched |= fold.is_constant() || !select.distinct_clause().is_empty();
            }
            is_matched |= targets_with_literals > 1 && outputs.candidates(key) > 1;
        }
        let may_have_twins =
            keys_with_literals > 0 && keys_with_literals + targets_with_literals > 1;
        if is_matched || may_have_twins {
            self.keep_from(mark, Reason::MatchedExpression);
        }
    }
}

/// Whether the source of an INSERT is a VALUES list with no clause of its own.
fn is_plain_values(source: SelectStmt<'_>) -> bool {
    !source.values_lists().is_empty()
        && source.sort_clause().is_empty()
        && source.locking_clause().is_empty()
        && source.with_clause().is_none()
        && source.limit_count().is_none()
        && source.limit_offset().is_none()
}

/// The expression of an item of ORDER BY, PARTITION BY or DISTINCT ON.
pub(super) fn sort_expression(key: Node<'_>) -> Option<Node<'_>> {
    if let Node::SortBy(sort) = key { sort.node() } else { Some(key) }
}

fn value_of(target: Node<'_>) -> Option<Node<'_>> {
    if let Node::ResTarget(target) = target { target.val() } else { None }
}

/// Whether a full join on this condition can be hashed or merged whatever the constants around it
/// are.
fn joins_on_equal_columns(condition: Node<'_>) -> bool {
    let equates_columns = |node: Node<'_>| match node {
        Node::AExpr(equal)
            if equal.kind() == AExprKind::Op && equal.name().catalog_name() == Some("=") =>
        {
            matches!(
                (equal.lexpr(), equal.rexpr()),
                (Some(Node::ColumnRef(_)), Some(Node::ColumnRef(_)))
            )
        }
        _ => false,
    };
    match condition {
        Node::BoolExpr(and) if and.boolop() == BoolExprType::And => {
            and.args().iter().any(equates_columns)
        }
        _ => equates_columns(condition),
    }
}

/// A select list, as GROUP BY and ORDER BY refer to it.
struct Outputs<'a> {
    targets: List<'a>,
    /// How many targets that are not plain columns have each name, or may have any name (`None`).
    names: Option<AHashMap<Option<&'a str>, usize>>,
}

impl<'a> Outputs<'a> {
    /// The number of computed targets that a bare name could refer to.
    fn candidates(&mut self, key: Node<'a>) -> usize {
        let Node::ColumnRef(column) = key else { return 0 };
        let Some(name) = column.fields().last_name().filter(|_| column.fields().len() == 1) else {
            return 0;
        };
        let names = self.names.get_or_insert_with(|| {
            let mut names = AHashMap::new();
            for target in self.targets {
                let Node::ResTarget(target) = target else { continue };
                let name = match target.val() {
                    Some(Node::ColumnRef(_)) => continue,
                    _ if target.name().is_some() => target.name(),
                    Some(Node::FuncCall(call)) => call.funcname().last_name(),
                    Some(Node::AConst(_) | Node::BoolExpr(_)) => Some("?column?"),
                    Some(Node::AExpr(operator)) if operator.kind() != AExprKind::Nullif => {
                        Some("?column?")
                    }
                    _ => None,
                };
                *names.entry(name).or_insert(0) += 1;
            }
            names
        });
        [Some(name), None].iter().filter_map(|name| names.get(name)).sum()
    }

    /// Whether a GROUP BY item is sure to mean a column and not an expression.
    fn is_plain_column(&mut self, key: Node<'a>) -> bool {
        let Some(Constant::Integer(ordinal)) = key.as_constant() else {
            return matches!(key, Node::ColumnRef(_)) && self.candidates(key) == 0;
        };
        // A star shifts the positions after it.
        let is_column = |target| match value_of(target) {
            Some(Node::ColumnRef(column)) => column.fields().last_name().is_some(),
            _ => false,
        };
        ordinal <= 64 && self.targets.iter().take(ordinal.max(0) as usize).all(is_column)
    }
}
