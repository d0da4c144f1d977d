//! The walk over a statement's tree that finds its footprint.

use ahash::AHashSet;

use super::{Call, Footprint, Lookup, ParamUse, Relation, Writes, quoted, relation_name, stores};
use crate::ast::scope::{Ctes, ScopedVisitor, is_target};
use crate::ast::{ColumnRef, Constant, List, Node, RangeVar, SelectStmt, TypeCast, TypeName};
use crate::param::builtins::is_builtin_type;

pub(super) struct Tracer<'s, 'a> {
    sql: &'s str,
    pub own_params: usize,
    /// The planner can replace a subquery's column with a constant.
    has_subqueries: bool,
    /// The locations of the columns and stars that the statement returns as they are.
    returned: AHashSet<usize>,
    /// The locations of the parameters that are only returned, stored or compared with a column.
    plain_params: AHashSet<usize>,
    /// The names by which its relations can be referred to.
    aliases: Vec<&'a str>,
    pub footprint: Footprint,
}

impl<'a> ScopedVisitor<'a> for Tracer<'_, 'a> {
    fn enter(&mut self, node: Node<'a>, parent: Option<Node<'a>>, _: &Ctes<'a>) {
        let footprint = &mut self.footprint;
        footprint.size.nodes += 1;
        match node {
            Node::RangeVar(table) => self.relation(table, parent),
            Node::TypeName(name) => self.type_name(name),
            Node::CollateClause(collate) => {
                footprint.lookups.insert(Lookup::Collation(qualified_name(collate.collname())));
            }
            Node::InsertStmt(_) | Node::UpdateStmt(_) | Node::MergeStmt(_) => {
                footprint.stores.extend(stores::of(node));
            }
            Node::SelectStmt(select) => self.select(select, parent.is_none()),
            Node::ReturningClause(clause) => {
                footprint.is_unsorted = true;
                // What a CTE returns can be computed with.
                if !self.has_subqueries {
                    self.note_returned(clause.exprs());
                }
            }
            Node::AIndirection(access) => {
                footprint.uses_fields = true;
                let names = access.indirection().iter().filter_map(Node::as_str);
                footprint.calls.extend(names.map(Call::as_a_field));
            }
            Node::RowExpr(_) | Node::RangeFunction(_) => footprint.uses_fields = true,
            Node::ColumnRef(column) => self.column(column),
            Node::ResTarget(target) => {
                footprint.uses_fields |= !target.indirection().is_empty();
                // The column of a subquery can be computed with.
                if !self.has_subqueries || !matches!(parent, Some(Node::SelectStmt(_))) {
                    self.note_plain(target.val());
                }
            }
            Node::InferClause(target) => footprint.names_a_constraint |= target.conname().is_some(),
            // The names in a conflict target are looked up during analysis only.
            Node::IndexElem(key) => {
                footprint.is_unprovable |= !key.opclass().is_empty() || !key.collation().is_empty();
            }
            Node::JoinExpr(join) => {
                footprint.size.joins += 1;
                footprint.operands.may_be_any |= join.is_natural();
                let names = join.using_clause().iter().filter_map(Node::as_str);
                footprint.operands.names.extend(names.map(str::to_owned));
            }
            Node::Alias(alias) => footprint.operands.may_be_any |= !alias.colnames().is_empty(),
            Node::AStar(_) => footprint.size.has_star = true,
            Node::IntoClause(_) | Node::CurrentOfExpr(_) => footprint.is_unprovable = true,
            Node::ParamRef(param) => self.param(param_index(node), param.location(), parent),
            Node::AConst(literal) => self.literal(literal.value()),
            Node::TypeCast(cast) => self.cast(cast),
            Node::AExpr(operation) => self.operator(operation),
            Node::FuncCall(call) => self.call(call),
            _ => {}
        }
    }
}

impl<'s, 'a> Tracer<'s, 'a> {
    pub fn new(sql: &'s str, own_params: usize, has_subqueries: bool) -> Tracer<'s, 'a> {
        Tracer {
            sql,
            own_params,
            has_subqueries,
            returned: AHashSet::new(),
            plain_params: AHashSet::new(),
            aliases: Vec::new(),
            footprint: Footprint::default(),
        }
    }

    pub fn finish(self) -> Footprint {
        let mut footprint = self.footprint;
        footprint.params.sort_unstable_by_key(|param| param.span.start);
        let operands = &mut footprint.operands;
        operands.has_whole_row |= self.aliases.iter().any(|&name| operands.names.contains(name));
        footprint
    }

    fn relation(&mut self, table: RangeVar<'a>, parent: Option<Node<'a>>) {
        let writer = parent.filter(|_| is_target(table, parent));
        let writes = match writer {
            Some(Node::InsertStmt(insert)) if insert.on_conflict_clause().is_some() => {
                Writes::INSERT.and(Writes::UPDATE)
            }
            Some(Node::InsertStmt(_)) => Writes::INSERT,
            Some(Node::UpdateStmt(_)) => Writes::UPDATE,
            Some(Node::DeleteStmt(_)) => Writes::DELETE,
            Some(_) => Writes::ALL,
            None => Writes::NONE,
        };
        let footprint = &mut self.footprint;
        footprint.size.mentions += 1;
        footprint.first_relation_at = footprint.first_relation_at.or(table.location());
        footprint.relations.insert(Relation {
            name: relation_name(table),
            is_qualified: table.schemaname().is_some(),
            writes,
            is_scanned: !matches!(writer, Some(Node::InsertStmt(_))),
        });
        footprint.lookups.extend(table.schemaname().map(|name| Lookup::Schema(name.to_owned())));
        self.aliases.extend(table.alias().and_then(|alias| alias.aliasname()).or(table.relname()));
    }

    fn type_name(&mut self, name: TypeName<'_>) {
        let sql = qualified_name(name.names());
        if !name.names().catalog_name().is_some_and(is_builtin_type) {
            self.footprint.lookups.insert(Lookup::Type(sql));
            self.footprint.uses_fields = true;
        } else if name.names().len() == 1 {
            self.footprint.lookups.insert(Lookup::BuiltinType(sql));
        }
    }

    fn select(&mut self, select: SelectStmt<'_>, is_outermost: bool) {
        let limits = || select.limit_count().into_iter().chain(select.limit_offset());
        self.footprint.limits.extend(limits().map(bare).filter_map(param_index));
        self.note_plain(limits().chain(select.values_lists().iter().flat_map(Node::as_list)));
        self.footprint.is_unsorted |= select.sort_clause().is_empty()
            && (is_outermost || limits().next().is_some())
            && !only_counts(select);
        if let keys @ 1.. = select.sort_clause().len() {
            let fewest = self.footprint.fewest_sort_keys.get_or_insert(keys);
            *fewest = keys.min(*fewest);
        }
        if is_outermost {
            self.note_returned(select.target_list());
        }
    }

    /// Notes those of the values that are a parameter and nothing more.
    pub fn note_plain<'n>(&mut self, values: impl IntoIterator<Item = Node<'n>>) {
        for value in values {
            if let Node::ParamRef(param) = bare(value) {
                self.plain_params.extend(param.location());
            }
        }
    }

    fn note_returned(&mut self, targets: List<'_>) {
        for target in targets {
            if let Node::ResTarget(target) = target
                && let Some(Node::ColumnRef(column)) = target.val()
            {
                self.returned.extend(column.location());
            }
        }
    }

    fn column(&mut self, column: ColumnRef<'_>) {
        let name = column.fields().iter().next_back().and_then(Node::as_str);
        if column.fields().len() > 1 {
            self.footprint.fields.extend(name.map(str::to_owned));
        }
        let operands = &mut self.footprint.operands;
        match name {
            _ if column.location().is_some_and(|at| self.returned.contains(&at)) => {}
            Some(name) => _ = operands.names.insert(name.to_owned()),
            None => {
                operands.may_be_any = true;
                operands.has_whole_row |= column.fields().len() > 1;
            }
        }
    }

    fn param(&mut self, index: Option<usize>, location: Option<usize>, parent: Option<Node<'_>>) {
        let (Some(index), Some(start)) = (index, location) else {
            return self.footprint.is_unprovable = true;
        };
        let digits = self.sql[start + 1..].bytes().take_while(u8::is_ascii_digit).count();
        let may_name_a_column = matches!(
            parent,
            Some(
                Node::ResTarget(_)
                    | Node::CaseExpr(_)
                    | Node::CollateClause(_)
                    | Node::AIndirection(_)
            )
        );
        let span = start..start + 1 + digits;
        if !self.plain_params.contains(&start) {
            self.footprint.computed_params.push(index);
        }
        self.footprint.params.push(ParamUse { index, span, may_name_a_column });
    }

    /// The text does not say which type a string will be read as, so its characters decide which
    /// settings could matter.
    fn literal(&mut self, value: Constant<'_>) {
        let Constant::String(string) = value else { return };
        let mut settings = Vec::new();
        if string.bytes().any(|byte| byte.is_ascii_digit()) {
            settings.extend(["TimeZone", "DateStyle", "IntervalStyle"]);
            settings.extend(["timezone_abbreviations", "lc_monetary"]);
        }
        settings.extend(string.contains('{').then_some("array_nulls"));
        settings.extend(string.contains('<').then_some("xmloption"));
        settings.extend((!string.is_ascii()).then_some("client_encoding"));
        let lookups = &mut self.footprint.lookups;
        lookups.extend(settings.into_iter().map(Lookup::Setting));
        lookups.extend(may_be_a_bare_time(string).then_some(Lookup::Today));
        self.footprint.inline_strings.push(string.to_owned());
    }

    fn cast(&mut self, cast: TypeCast<'_>) {
        let Some(target) = cast.type_name() else { return };
        let name = target.names().catalog_name().unwrap_or_default();
        // A bare string is read by the type's input function, with no cast.
        let is_cast = |operand: &Node<'_>| {
            !matches!(operand.as_constant(), Some(Constant::String(_) | Constant::Null))
        };
        let operand = cast.arg().filter(is_cast);
        self.footprint.casts_to_an_added_type |= operand.is_some() && !is_builtin_type(name);
        let is_to_a_string = matches!(name, "text" | "varchar" | "bpchar");
        if let Some(index) = operand.and_then(param_index).filter(|_| !is_to_a_string) {
            let brackets = if target.array_bounds().is_empty() { "" } else { "[]" };
            self.footprint.casts.push((index, qualified_name(target.names()) + brackets));
        }
        if is_to_a_string && operand.is_some_and(|operand| !self.is_variable(operand)) {
            let settings = ["bytea_output", "extra_float_digits"];
            self.footprint.lookups.extend(settings.map(Lookup::Setting));
        }
        // Such a string names roles, which are looked up during analysis only.
        self.footprint.is_unprovable |=
            name == "aclitem" && cast.arg().and_then(Node::as_constant).is_some();
        if !name.starts_with("reg") || !is_builtin_type(name) {
            return;
        }
        if target.array_bounds().is_empty() {
            self.alias(name, cast.arg());
        } else {
            self.footprint.is_unprovable = true;
        }
    }

    pub fn alias(&mut self, alias: &str, operand: Option<Node<'_>>) {
        if let Some(Constant::String(text)) = operand.and_then(Node::as_constant) {
            let lookup = Lookup::Alias { alias: alias.to_owned(), text: text.to_owned() };
            self.footprint.lookups.insert(lookup);
        }
    }

    /// Whether an operand is sure not to be a constant in a generic plan.
    pub fn is_variable(&self, operand: Node<'_>) -> bool {
        match bare(operand) {
            Node::ParamRef(_) => true,
            Node::ColumnRef(_) => !self.has_subqueries,
            _ => false,
        }
    }

    /// Notes the schema that qualifies a function or operator, if one does, and returns it.
    pub fn schema_of(&mut self, name: List<'_>) -> Option<String> {
        let schema = name.iter().nth_back(1).and_then(Node::as_str)?;
        if schema != "pg_catalog" {
            self.footprint.lookups.insert(Lookup::Schema(schema.to_owned()));
        }
        Some(schema.to_owned())
    }
}

/// Whether it gives one row, which is the same in whatever order its rows are read.
fn only_counts(select: SelectStmt<'_>) -> bool {
    let is_a_count = |target: Node<'_>| {
        let Node::ResTarget(target) = target else { return false };
        let Some(Node::FuncCall(call)) = target.val().map(bare) else { return false };
        matches!(call.funcname().catalog_name(), Some("count" | "min" | "max"))
            && call.over().is_none()
    };
    let targets = select.target_list();
    select.group_clause().is_empty() && !targets.is_empty() && targets.iter().all(is_a_count)
}

/// Whether a string could be a time with no date, as `12:30`, `T1230` and `{"4:05 PM"}` are.
fn may_be_a_bare_time(string: &str) -> bool {
    let text = string.trim_start_matches(|c: char| !c.is_alphanumeric() || matches!(c, 'T' | 't'));
    let is_date = matches!(text.as_bytes(), [_, _, _, _, b'-', _, _, b'-', ..]);
    !is_date && (text.starts_with(|c: char| c.is_ascii_digit()) || text.contains(':'))
}

/// An argument without its name and casts.
pub(super) fn bare(mut argument: Node<'_>) -> Node<'_> {
    loop {
        let inner = match argument {
            Node::NamedArgExpr(named) => named.arg(),
            Node::TypeCast(cast) => cast.arg(),
            _ => None,
        };
        match inner {
            Some(inner) => argument = inner,
            None => return argument,
        }
    }
}

pub(super) fn param_index(node: Node<'_>) -> Option<usize> {
    let Node::ParamRef(param) = node else { return None };
    usize::try_from(param.number()).ok()?.checked_sub(1)
}

pub(super) fn qualified_name(name: List<'_>) -> String {
    quoted(name.iter().filter_map(Node::as_str))
}
