//! SELECT, INSERT, UPDATE, DELETE and MERGE.

use super::expression::Binding;
use super::writer::Writer;
use crate::ast::{
    CmdType, CommonTableExpr, Constant, CteMaterialize, GroupingSetKind, IndexElem, InsertStmt,
    LimitOption, List, LockClauseStrength, LockWaitPolicy, LockingClause, MergeMatchKind,
    MergeWhenClause, Node, OnConflictAction, OverridingKind, RangeVar, ReturningClause,
    ReturningOptionKind, SelectStmt, SetOperation, SortByDir, SortByNulls, WithClause,
};
use crate::stack;

impl Writer {
    pub fn query<'a>(&mut self, node: impl Into<Option<Node<'a>>>) -> &mut Writer {
        stack::recurse(|| match node.into() {
            Some(Node::SelectStmt(select)) => self.select(select),
            Some(Node::InsertStmt(insert)) => self.insert(insert),
            Some(Node::UpdateStmt(update)) => {
                self.with(update.with_clause())
                    .target("UPDATE ", update.relation())
                    .assignments(update.target_list());
                self.tables(" FROM ", update.from_clause())
                    .clause(" WHERE ", update.where_clause());
                self.returning(update.returning_clause());
            }
            Some(Node::DeleteStmt(delete)) => {
                self.with(delete.with_clause()).target("DELETE FROM ", delete.relation());
                self.tables(" USING ", delete.using_clause())
                    .clause(" WHERE ", delete.where_clause());
                self.returning(delete.returning_clause());
            }
            Some(Node::MergeStmt(merge)) => {
                self.with(merge.with_clause()).target("MERGE INTO ", merge.relation());
                self.push(" USING ")
                    .table(merge.source_relation())
                    .clause(" ON ", merge.join_condition());
                self.parts("", merge.merge_when_clauses(), "").returning(merge.returning_clause());
            }
            Some(other) => self.refuse(other),
            None => {}
        });
        self
    }

    fn select(&mut self, select: SelectStmt<'_>) {
        self.with(select.with_clause());
        if let (Some(left), Some(right)) = (select.larg(), select.rarg()) {
            let binds_looser =
                select.op() == SetOperation::Intersect && left.op() != SetOperation::Intersect;
            self.set_operand(left, binds_looser).push(match select.op() {
                SetOperation::Intersect => " INTERSECT ",
                SetOperation::Except => " EXCEPT ",
                _ => " UNION ",
            });
            self.push_if(select.all(), "ALL ").set_operand(right, true);
        } else if select.values_lists().is_empty() {
            self.plain_select(select);
        } else {
            self.list("VALUES ", select.values_lists(), "", |writer, row| {
                _ = writer.expressions("(", row.as_list(), ")")
            });
        }
        self.sort_keys(" ORDER BY ", select.sort_clause()).limit(select);
        self.parts("", select.locking_clause(), "");
    }

    fn set_operand(&mut self, operand: SelectStmt<'_>, wrap_set_operation: bool) -> &mut Writer {
        let wrap = wrap_set_operation && operand.op() != SetOperation::None
            || operand.with_clause().is_some()
            || operand.limit_count().or(operand.limit_offset()).is_some()
            || !(operand.sort_clause().is_empty() && operand.locking_clause().is_empty());
        self.push_if(wrap, "(").query(Node::from(operand)).push_if(wrap, ")")
    }

    fn plain_select(&mut self, select: SelectStmt<'_>) {
        match select.distinct_clause().get(0) {
            None => self.push("SELECT"),
            Some(Node::List(_)) => self.push("SELECT DISTINCT"),
            Some(_) => self.expressions("SELECT DISTINCT ON (", select.distinct_clause(), ")"),
        };
        self.parts(" ", select.target_list(), ", ");
        if let Some(table) = select.into_clause().and_then(|into| into.rel()) {
            self.push(match table.relpersistence() {
                Some('t') => " INTO TEMPORARY TABLE ",
                Some('u') => " INTO UNLOGGED TABLE ",
                _ => " INTO TABLE ",
            });
            self.relation(table);
        }
        self.tables(" FROM ", select.from_clause()).clause(" WHERE ", select.where_clause());
        self.parts(
            if select.group_distinct() { " GROUP BY DISTINCT " } else { " GROUP BY " },
            select.group_clause(),
            ", ",
        );
        self.clause(" HAVING ", select.having_clause()).parts(
            " WINDOW ",
            select.window_clause(),
            ", ",
        );
    }

    fn limit(&mut self, select: SelectStmt<'_>) {
        let (count, offset) = (select.limit_count(), select.limit_offset());
        let skips_locked = |lock| match lock {
            Node::LockingClause(lock) => lock.wait_policy() == LockWaitPolicy::LockWaitSkip,
            _ => false,
        };
        match select.limit_option() {
            // Parentheses can get this past the grammar, but it has no spelling without them.
            LimitOption::WithTies if select.locking_clause().iter().any(skips_locked) => {
                return self.refuse(select);
            }
            LimitOption::WithTies => self
                .clause(" OFFSET ", offset)
                .push(" FETCH FIRST ")
                .operand(count, Binding::Atom)
                .push(" ROWS WITH TIES"),
            _ if count.and_then(Node::as_constant) == Some(Constant::Null) => {
                self.push(" LIMIT ALL").clause(" OFFSET ", offset)
            }
            _ => self.clause(" LIMIT ", count).clause(" OFFSET ", offset),
        };
    }

    pub fn sort_keys(&mut self, before: &str, keys: List<'_>) -> &mut Writer {
        self.parts(before, keys, ", ")
    }

    /// The items of a clause, after `before` if there are any.
    fn parts(&mut self, before: &str, items: List<'_>, separator: &str) -> &mut Writer {
        self.push_if(!items.is_empty(), before).joined(items, separator, Writer::part)
    }

    fn part(&mut self, node: Node<'_>) {
        match node {
            Node::ResTarget(target) => {
                self.expression(target.val()).name_after(" AS ", target.name())
            }
            Node::SortBy(key) if key.use_op().is_empty() => {
                self.expression(key.node()).order(key.sortby_dir(), key.sortby_nulls())
            }
            Node::SortBy(key) => self
                .expression(key.node())
                .push(" USING ")
                .operator(key.use_op(), false)
                .order(key.sortby_dir(), key.sortby_nulls()),
            Node::GroupingSet(set) => {
                self.push(match set.kind() {
                    GroupingSetKind::Rollup => "ROLLUP (",
                    GroupingSetKind::Cube => "CUBE (",
                    GroupingSetKind::Sets => "GROUPING SETS (",
                    _ => "(",
                });
                stack::recurse(|| _ = self.parts("", set.content(), ", "));
                self.push(")")
            }
            Node::ReturningOption(option) => self.name_after(
                if option.option() == ReturningOptionKind::Old { "OLD AS " } else { "NEW AS " },
                option.value(),
            ),
            Node::WindowDef(window) => return self.name(window.name()).push(" AS ").window(window),
            Node::LockingClause(lock) => return self.lock(lock),
            Node::CommonTableExpr(cte) => return self.cte(cte),
            Node::IndexElem(element) => return self.index_element(element),
            Node::MergeWhenClause(when) => return self.merge_action(when),
            _ => self.expression(node),
        };
    }

    fn order(&mut self, direction: SortByDir, nulls: SortByNulls) -> &mut Writer {
        self.push_if(direction == SortByDir::Asc, " ASC")
            .push_if(direction == SortByDir::Desc, " DESC");
        self.push_if(nulls == SortByNulls::First, " NULLS FIRST")
            .push_if(nulls == SortByNulls::Last, " NULLS LAST")
    }

    fn lock(&mut self, lock: LockingClause<'_>) {
        self.push(match lock.strength() {
            LockClauseStrength::Forkeyshare => " FOR KEY SHARE",
            LockClauseStrength::Forshare => " FOR SHARE",
            LockClauseStrength::Fornokeyupdate => " FOR NO KEY UPDATE",
            _ => " FOR UPDATE",
        });
        self.tables(" OF ", lock.locked_rels()).push(match lock.wait_policy() {
            LockWaitPolicy::LockWaitBlock => "",
            LockWaitPolicy::LockWaitSkip => " SKIP LOCKED",
            LockWaitPolicy::LockWaitError => " NOWAIT",
        });
    }

    fn with(&mut self, with: Option<WithClause<'_>>) -> &mut Writer {
        let Some(with) = with else { return self };
        self.parts(if with.recursive() { "WITH RECURSIVE " } else { "WITH " }, with.ctes(), ", ")
            .push(" ")
    }

    fn cte(&mut self, cte: CommonTableExpr<'_>) {
        self.name(cte.ctename()).names("(", cte.aliascolnames(), ")").push(
            match cte.ctematerialized() {
                CteMaterialize::Default => " AS (",
                CteMaterialize::Always => " AS MATERIALIZED (",
                CteMaterialize::Never => " AS NOT MATERIALIZED (",
            },
        );
        self.query(cte.ctequery()).push(")");
        if let Some(search) = cte.search_clause() {
            self.push(if search.search_breadth_first() {
                " SEARCH BREADTH"
            } else {
                " SEARCH DEPTH"
            });
            self.names(" FIRST BY ", search.search_col_list(), " SET ")
                .name(search.search_seq_column());
        }
        if let Some(cycle) = cte.cycle_clause() {
            self.names(" CYCLE ", cycle.cycle_col_list(), " SET ").name(cycle.cycle_mark_column());
            self.push(" TO ")
                .literal(cycle.cycle_mark_value())
                .push(" DEFAULT ")
                .literal(cycle.cycle_mark_default());
            self.name_after(" USING ", cycle.cycle_path_column());
        }
    }

    /// A constant where a cast can only be written as `type 'string'`.
    fn literal(&mut self, node: Option<Node<'_>>) -> &mut Writer {
        let Some(Node::TypeCast(cast)) = node else { return self.expression(node) };
        let Some(name) = cast.type_name() else { return self };
        self.dotted(name.names())
            .list("(", name.typmods(), ")", |writer, modifier| _ = writer.expression(modifier));
        self.push(" ").expression(cast.arg())
    }

    fn target(&mut self, before: &str, table: Option<RangeVar<'_>>) -> &mut Writer {
        let Some(table) = table else { return self };
        self.push(before)
            .relation(table)
            .name_after(" AS ", table.alias().and_then(|alias| alias.aliasname()))
    }

    fn column(&mut self, target: Node<'_>) {
        match target {
            Node::ResTarget(target) => {
                _ = self.name(target.name()).indirection(target.indirection())
            }
            other => self.refuse(other),
        }
    }

    fn assignments(&mut self, targets: List<'_>) -> &mut Writer {
        self.list(" SET ", targets, "", |writer, target| {
            let Node::ResTarget(assignment) = target else { return writer.refuse(target) };
            match assignment.val() {
                Some(Node::MultiAssignRef(part)) => {
                    writer.push_if(part.colno() == 1, "(").column(target);
                    writer
                        .clause(") = ", part.source().filter(|_| part.colno() == part.ncolumns()));
                }
                value => {
                    writer.column(target);
                    writer.clause(" = ", value);
                }
            }
        })
    }

    fn insert_columns(&mut self, columns: List<'_>, overriding: OverridingKind) -> &mut Writer {
        self.list(" (", columns, ")", Writer::column).push(match overriding {
            OverridingKind::NotSet => "",
            OverridingKind::UserValue => " OVERRIDING USER VALUE",
            OverridingKind::SystemValue => " OVERRIDING SYSTEM VALUE",
        })
    }

    fn insert(&mut self, insert: InsertStmt<'_>) {
        self.with(insert.with_clause()).target("INSERT INTO ", insert.relation());
        self.insert_columns(insert.cols(), insert.overriding());
        self.push(if insert.select_stmt().is_some() { " " } else { " DEFAULT VALUES" })
            .query(insert.select_stmt());
        if let Some(conflict) = insert.on_conflict_clause() {
            self.push(" ON CONFLICT");
            if let Some(infer) = conflict.infer() {
                self.list(" (", infer.index_elems(), ")", Writer::part)
                    .clause(" WHERE ", infer.where_clause());
                self.name_after(" ON CONSTRAINT ", infer.conname());
            }
            self.push(if conflict.action() == OnConflictAction::Update {
                " DO UPDATE"
            } else {
                " DO NOTHING"
            });
            self.assignments(conflict.target_list()).clause(" WHERE ", conflict.where_clause());
        }
        self.returning(insert.returning_clause());
    }

    fn index_element(&mut self, element: IndexElem<'_>) {
        self.name_after("", element.name())
            .clause("(", element.expr())
            .push_if(element.expr().is_some(), ")");
        self.push_if(!element.collation().is_empty(), " COLLATE ").dotted(element.collation());
        self.push_if(!element.opclass().is_empty(), " ").dotted(element.opclass());
        self.list(" (", element.opclassopts(), ")", |writer, node| {
            let Node::DefElem(option) = node else { return writer.refuse(node) };
            writer
                .name_after("", option.defnamespace())
                .push_if(option.defnamespace().is_some(), ".")
                .name(option.defname());
            match option.arg() {
                None => writer,
                Some(Node::Integer(number)) => writer.push(" = ").number(number),
                Some(Node::Float(number)) => writer.push(" = ").push(number),
                Some(Node::String(text)) => writer.push(" = ").string(text),
                Some(Node::TypeName(name)) => writer.push(" = ").type_name(Some(name)),
                Some(other) => writer.push(" = ").operator(other.as_list(), true),
            };
        });
        self.order(element.ordering(), element.nulls_ordering());
    }

    fn merge_action(&mut self, when: MergeWhenClause<'_>) {
        self.push(match when.match_kind() {
            MergeMatchKind::Matched => " WHEN MATCHED",
            MergeMatchKind::NotMatchedBySource => " WHEN NOT MATCHED BY SOURCE",
            MergeMatchKind::NotMatchedByTarget => " WHEN NOT MATCHED",
        });
        self.clause(" AND ", when.condition());
        match when.command_type() {
            CmdType::Update => self.push(" THEN UPDATE").assignments(when.target_list()),
            CmdType::Delete => self.push(" THEN DELETE"),
            CmdType::Insert if when.values().is_empty() => self.push(" THEN INSERT DEFAULT VALUES"),
            CmdType::Insert => {
                self.push(" THEN INSERT").insert_columns(when.target_list(), when.overriding());
                self.expressions(" VALUES (", when.values(), ")")
            }
            _ => self.push(" THEN DO NOTHING"),
        };
    }

    fn returning(&mut self, returning: Option<ReturningClause<'_>>) {
        if let Some(returning) = returning {
            self.push(" RETURNING").list(" WITH (", returning.options(), ")", Writer::part).parts(
                " ",
                returning.exprs(),
                ", ",
            );
        }
    }
}
