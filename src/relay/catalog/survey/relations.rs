//! The part of a survey that follows relations: their columns, indexes, views, policies, partitions
//! and triggers.

use std::collections::{BTreeMap, BTreeSet};

use ahash::AHashSet;

use super::{Reach, Survey, columns, fields_of, number, numbers};
use crate::Reason;
use crate::footprint::{Arguments, Column, Writes};
use crate::lex::oid::{BOOL, INT2, INT4, INT8, NUMERIC, TEXT, VARCHAR};
use crate::relay::catalog::{FIRST_USER_OID, Fixed, Limit, Question};

/// Making a generic plan locks every partition, so it is not even tried with more than these.
const MOST_PLANNED_PARTITIONS: usize = 16;
const MOST_WATCHED_PARTITIONS: usize = 4_096;
/// The functions with which a foreign key changes the rows that refer to a changed one.
const CASCADES: [u32; 6] = [1646, 1647, 1650, 1651, 1652, 1653];

/// A relation that is part of the plan.
pub(crate) struct Table {
    oid: u32,
    owner: u32,
    pub schema: String,
    pub name: String,
    pub is_view: bool,
    /// As of the latest VACUUM or ANALYZE, and negative if there has been none.
    pub rows: f64,
    /// By their numbers.
    pub columns: BTreeMap<i16, Attribute>,
    pub indexes: Vec<Index>,
    /// As SQL, or empty if it is not partitioned.
    pub partition_key: String,
}

impl Table {
    pub fn column(&self, name: &str) -> Option<&Attribute> {
        self.columns.values().find(|column| column.name == name)
    }
}

pub(crate) struct Attribute {
    pub name: String,
    /// With its modifier, which is -1 if it has none.
    pub(super) own_type: (u32, i32),
    has_default: bool,
    is_generated: bool,
    pub is_never_null: bool,
}

impl Attribute {
    /// Whether its values are written alike if they are equal.
    pub fn has_one_spelling(&self) -> bool {
        const DATES_AND_TIMES: [u32; 4] = [1082, 1083, 1114, 1184];
        match self.own_type {
            (BOOL | INT2 | INT4 | INT8 | TEXT | VARCHAR, _) | (NUMERIC, 0..) => true,
            (oid, _) => DATES_AND_TIMES.contains(&oid),
        }
    }
}

pub(crate) struct Index {
    oid: u32,
    pub name: String,
    /// No two rows have the same key at any moment, unless it has a NULL.
    pub is_unique: bool,
    /// The name of each key's column, or `None` for an expression.
    pub keys: Vec<Option<String>>,
    /// The columns that decide which rows a partial index has.
    pub tested_columns: Vec<String>,
    /// An extension provides its method, so it may give approximate results.
    is_of_an_extension: bool,
}

#[derive(Default)]
pub(super) struct Reached {
    visits: AHashSet<(u32, Reach, Writes, bool)>,
    /// The names in the text, with their OIDs.
    pub named: Vec<(String, u32)>,
    /// The roles that decide which policies apply: those that they name, and their tables' owners.
    policy_roles: BTreeSet<u32>,
}

impl Survey<'_> {
    pub(super) fn table(&self, oid: u32) -> Option<&Table> {
        self.findings.tables.iter().find(|table| table.oid == oid)
    }

    pub(super) fn has_views(&self) -> bool {
        self.findings.tables.iter().any(|table| table.is_view)
    }

    /// The planner replaces a column of a view, or a generated one, with its expression.
    pub(super) fn may_have_constant_columns(&self) -> bool {
        let mut columns = self.findings.tables.iter().flat_map(|table| table.columns.values());
        self.has_views() || columns.any(|column| column.is_generated)
    }

    pub(super) fn reach_relation(
        &mut self,
        oid: u32,
        reach: Reach,
        writes: Writes,
        is_scanned: bool,
    ) -> Result<(), Reason> {
        if !self.relations.visits.insert((oid, reach, writes, is_scanned)) {
            return Ok(());
        }
        self.findings.relations.insert(oid);
        let about = |subject| Question::about(subject, oid);
        let answer = self.ask(about(Fixed::Relation))?;
        let is_planned = reach == Reach::Planned;
        let attributes = if is_planned { self.attributes(oid)? } else { BTreeMap::new() };
        let indexes =
            if is_planned && is_scanned { self.indexes(oid, &attributes)? } else { Vec::new() };
        if is_planned && self.footprint.names_a_constraint {
            // Renaming an index renames its constraint, and is no change to its table.
            let indexes = self.indexes(oid, &attributes)?;
            self.findings.relations.extend(indexes.iter().map(|index| index.oid));
        }
        if writes.overlaps(Writes::INSERT.and(Writes::UPDATE)) {
            self.follow_expressions(oid, reach, &attributes)?;
            if !is_planned {
                for column in self.attributes(oid)?.values() {
                    self.reach_domain(column.own_type.0)?;
                }
            }
        }
        let Some(row) = answer.first() else { return Ok(()) };
        let [name, schema, kind, persistence, traits @ .., rows, _, row_type, owner, key] =
            columns::<13>(row)?;
        let [has_policies, has_rules, has_children, has_triggers] = traits.map(|text| text == "t");
        let is_changed = writes != Writes::NONE;

        if is_planned {
            match kind {
                // Temporary tables come and go, and are seldom analysed.
                _ if persistence == "t" => return Err(Reason::TemporaryTable),
                // What a generic plan sends to the other server cannot be judged from here.
                "f" => return Err(Reason::ForeignTable),
                _ => {}
            }
            let (name, schema, partition_key) = (name.into(), schema.into(), key.into());
            let (owner, rows, is_view) = (number(owner)?, number(rows)?, kind == "v");
            let columns = attributes;
            let table =
                Table { oid, owner, schema, name, is_view, rows, columns, indexes, partition_key };
            self.add_table(table, number(row_type)?)?;
        }
        if has_rules && (kind == "v" || is_changed) {
            let rules = self.ask(about(Fixed::Rules))?;
            // A rule can make a simple query return rows that a prepared one drops.
            if is_planned && is_changed && rules.len() > usize::from(kind == "v") {
                return Err(Reason::Rule);
            }
            rules.iter().flatten().try_for_each(|tree| self.follow_tree(tree, reach, writes))?;
        }
        if has_policies {
            self.follow_policies(oid, number(owner)?, reach)?;
        }
        if has_triggers && is_changed {
            self.follow_triggers(oid, writes)?;
        }
        if has_children && is_planned && is_scanned {
            self.follow_planned_partitions(oid, kind == "p", writes)?;
        } else if has_children && is_changed {
            self.follow_triggers_of_partitions(oid)?;
        }
        Ok(())
    }

    fn add_table(&mut self, table: Table, row_type: u32) -> Result<(), Reason> {
        let operands = &self.footprint.operands;
        for column in table.columns.values() {
            let is_operand = operands.may_be_any || operands.names.contains(&column.name);
            self.reach_type(column.own_type.0, is_operand)?;
        }
        if operands.has_whole_row {
            self.types.operands.insert(row_type);
        }
        // A table that is both inserted into and scanned comes twice, and once without its indexes.
        match self.findings.tables.iter_mut().find(|known| known.oid == table.oid) {
            Some(known) if known.indexes.is_empty() => *known = table,
            Some(_) => {}
            None => self.findings.tables.push(table),
        }
        Ok(())
    }

    fn attributes(&mut self, oid: u32) -> Result<BTreeMap<i16, Attribute>, Reason> {
        let mut attributes = BTreeMap::new();
        for row in self.ask(Question::about(Fixed::Columns, oid))?.iter() {
            let [position, name, type_oid, modifier, has_default, generated, not_null] =
                columns(row)?;
            let attribute = Attribute {
                name: name.to_owned(),
                own_type: (number(type_oid)?, number(modifier)?),
                has_default: has_default == "t",
                is_generated: !generated.is_empty(),
                is_never_null: not_null == "t",
            };
            attributes.insert(number(position)?, attribute);
        }
        // The system's columns have negative numbers.
        Ok(attributes.split_off(&1))
    }

    fn indexes(
        &mut self,
        oid: u32,
        attributes: &BTreeMap<i16, Attribute>,
    ) -> Result<Vec<Index>, Reason> {
        let name_of =
            |position: u32| Some(attributes.get(&position.try_into().ok()?)?.name.clone());
        let index = |row: &Vec<String>| {
            let [oid, name, method, is_unique, count, keys, predicate] = columns(row)?;
            let tested = fields_of(predicate, &[":varattno"]);
            Ok(Index {
                oid: number(oid)?,
                name: name.to_owned(),
                is_unique: is_unique == "t",
                keys: numbers(keys).take(number(count)?).map(name_of).collect(),
                tested_columns: tested.into_iter().filter_map(name_of).collect(),
                is_of_an_extension: number::<u32>(method)? >= FIRST_USER_OID,
            })
        };
        self.ask(Question::about(Fixed::Indexes, oid))?.iter().map(index).collect()
    }

    /// An approximate index gives other rows than a scan does, and any value may be the one that
    /// makes the planner choose it. Only a statement that does nothing but compare is sure not to.
    pub(super) fn check_indexes(&self) -> Result<(), Reason> {
        let Survey { footprint, findings, .. } = self;
        let mut indexes = findings.tables.iter().flat_map(|table| &table.indexes);
        let computes = !footprint.operators.is_empty()
            || footprint.calls.iter().any(|call| call.arguments != Arguments::None)
            || self.has_views();
        match computes && indexes.any(|index| index.is_of_an_extension) {
            true => Err(Reason::ApproximateIndex),
            false => Ok(()),
        }
    }

    /// Follows the defaults and the checks of a table that gets new rows.
    fn follow_expressions(
        &mut self,
        oid: u32,
        reach: Reach,
        attributes: &BTreeMap<i16, Attribute>,
    ) -> Result<(), Reason> {
        if reach == Reach::Running || attributes.values().any(|column| column.has_default) {
            for row in self.ask(Question::about(Fixed::Defaults, oid))?.iter() {
                let [position, tree] = columns(row)?;
                // The expression of a generated column is no part of a plan.
                let is_generated =
                    attributes.get(&number(position)?).is_some_and(|c| c.is_generated);
                let reach = if is_generated { Reach::Running } else { reach };
                self.follow_tree(tree, reach, Writes::NONE)?;
            }
        }
        let checks = self.ask(Question::about(Fixed::Checks, oid))?;
        let mut trees = checks.iter().flatten();
        trees.try_for_each(|tree| self.follow_tree(tree, Reach::Running, Writes::NONE))
    }

    fn follow_triggers(&mut self, oid: u32, writes: Writes) -> Result<(), Reason> {
        for row in self.ask(Question::about(Fixed::Triggers, oid))?.iter() {
            let [events, function, other_table, condition] = columns(row)?;
            let function = number(function)?;
            if !writes.overlaps(Writes(number(events)?)) {
                continue;
            }
            if CASCADES.contains(&function) {
                let writes = Writes::UPDATE.and(Writes::DELETE);
                self.reach_relation(number(other_table)?, Reach::Running, writes, true)?;
            }
            self.follow_tree(condition, Reach::Running, Writes::NONE)?;
            self.reach_function(function, Reach::Running)?;
        }
        Ok(())
    }

    fn follow_planned_partitions(
        &mut self,
        oid: u32,
        is_declared: bool,
        writes: Writes,
    ) -> Result<(), Reason> {
        let partitions = self.ask(Question::about(Fixed::Partitions, oid))?;
        // A generic plan never rules out the children of plain inheritance.
        if partitions.len() > if is_declared { MOST_PLANNED_PARTITIONS } else { 0 } {
            return Err(Reason::Partitions);
        }
        // An update can move a row from one partition to another.
        let writes = if writes == Writes::NONE { writes } else { Writes::ALL };
        for row in partitions.iter() {
            self.reach_relation(number(columns::<2>(row)?[0])?, Reach::Planned, writes, true)?;
        }
        Ok(())
    }

    fn follow_triggers_of_partitions(&mut self, oid: u32) -> Result<(), Reason> {
        let partitions = self.ask(Question::about(Fixed::Partitions, oid))?;
        if partitions.len() > MOST_WATCHED_PARTITIONS {
            return Err(Reason::Partitions);
        }
        for row in partitions.iter() {
            let [partition, functions] = columns(row)?;
            self.findings.relations.insert(number(partition)?);
            numbers(functions).try_for_each(|oid| self.reach_function(oid, Reach::Running))?;
        }
        Ok(())
    }

    /// Which policies apply is decided during analysis, and a change of membership does not make
    /// the server decide again.
    fn follow_policies(&mut self, oid: u32, owner: u32, reach: Reach) -> Result<(), Reason> {
        let mut roles = Vec::new();
        for row in self.ask(Question::about(Fixed::Policies, oid))?.iter() {
            let [named_roles, tree] = columns(row)?;
            roles.extend(numbers(named_roles).filter(|&role| role != 0));
            self.follow_tree(tree, reach, Writes::NONE)?;
        }
        if reach == Reach::Planned {
            self.assert("CURRENT_USER".to_owned());
            self.assert(format!("pg_catalog.row_security_active({oid}::pg_catalog.oid)"));
            for role in &roles {
                self.assert(format!("pg_catalog.pg_has_role({role}::pg_catalog.oid, 'USAGE')"));
            }
            self.relations.policy_roles.extend(roles.into_iter().chain([owner]));
        }
        Ok(())
    }

    /// Behind a view, the policies are chosen for its owner.
    pub(super) fn assert_owners_of_views(&mut self) {
        let views = self.findings.tables.iter().filter(|table| table.is_view);
        for owner in Vec::from_iter(views.map(|view| view.owner)) {
            for role in self.relations.policy_roles.clone() {
                self.assert(format!(
                    "pg_catalog.pg_has_role({owner}::pg_catalog.oid, {role}::pg_catalog.oid, 'USAGE')"
                ));
                self.assert_from_the_catalog(format!(
                    "(SELECT rolsuper OR rolbypassrls FROM pg_catalog.pg_roles \
                     WHERE oid OPERATOR(pg_catalog.=) '{owner}')"
                ));
            }
        }
    }

    pub(super) fn find_limits(&mut self) {
        for store in &self.footprint.stores {
            let named = self.relations.named.iter().find(|(name, _)| *name == store.table);
            let Some(table) = named.and_then(|&(_, oid)| self.table(oid)) else { continue };
            let column = match &store.column {
                Column::Named(name) => table.column(name),
                Column::Position(position) => table.columns.values().nth(*position),
            };
            let Some(column) = column else { continue };
            let (oid, modifier) = self.types.base_of(column.own_type);
            let (whole, each) = (Limit::of(oid, modifier), Limit::of_elements(oid, modifier));
            let computed = match each {
                None | Some(Limit::Years) => None,
                // The preflight converts a number, but its cast would cut a string short.
                Some(Limit::Between(..) | Limit::Magnitude(..)) if store.is_shown => None,
                Some(_) => Some(Limit::Unknown),
            };
            for (params, limit) in
                [(&store.params, whole), (&store.elements, each), (&store.operands, computed)]
            {
                self.findings.limits.extend(params.iter().filter_map(|&it| Some((it, limit?))));
            }
        }
    }
}
