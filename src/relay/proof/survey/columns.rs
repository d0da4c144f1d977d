//! The part of a survey that follows columns: their types, their defaults and their limits.

use std::collections::BTreeMap;

use ahash::AHashMap;

use super::{Survey, columns, number};
use crate::Reason;
use crate::footprint::Column;
use crate::relay::proof::Limit;
use crate::relay::proof::sql::{Answer, oid_array};

/// A type with its modifier, which is -1 if it has none.
pub(super) type Modified = (u32, i32);

#[derive(Default)]
pub(super) struct Reached {
    /// The relations that the text names, if it changes rows.
    pub tables: AHashMap<u32, Vec<String>>,
    /// Their columns, each with its relation, position, name and type.
    all: Vec<(u32, usize, String, Modified)>,
    /// What each domain that has been reached is based on.
    pub domains: AHashMap<u32, Modified>,
}

/// A column that refuses some values of its type, or of those that can be assigned to it.
pub(crate) struct LimitedColumn {
    table: String,
    position: usize,
    name: String,
    pub limit: Limit,
}

impl LimitedColumn {
    pub fn is(&self, table: &str, column: &Column) -> bool {
        let is_the_column = match column {
            Column::Named(name) => self.name == *name,
            Column::Position(position) => self.position == *position,
        };
        is_the_column && self.table == table
    }
}

impl Survey {
    pub(super) fn reach_columns(&mut self, relations: &[u32]) {
        // Each operator or sort that this could use would cost a new backend more lookups.
        let sql = format!(
            "SELECT attrelid, attnum, attname, atttypid, atttypmod, atthasdef, attgenerated \
             FROM pg_attribute WHERE attrelid = ANY ({}) AND NOT attisdropped",
            oid_array(relations)
        );
        self.ask(Survey::read_columns, sql);
    }

    fn read_columns(&mut self, answer: &Answer) -> Result<(), Reason> {
        let mut types = Vec::new();
        let mut defaults = Vec::new();
        let mut in_order = BTreeMap::<u32, BTreeMap<i16, _>>::new();
        for row in answer {
            let [relation, attnum, rest @ ..] = columns::<7>(row)?;
            in_order.entry(number(relation)?).or_default().insert(number(attnum)?, rest);
        }
        for (relation, attributes) in in_order {
            // The system's columns have negative numbers.
            for (position, (attnum, &row)) in attributes.range(1..).enumerate() {
                let [name, type_oid, modifier, has_default, generated] = row;
                let modified = (number(type_oid)?, number(modifier)?);
                types.push(modified.0);
                // The expression of a generated column is no part of a plan.
                if has_default == "t" && generated.is_empty() {
                    defaults.push(format!("adrelid = '{relation}' AND adnum = '{attnum}'"));
                }
                if self.columns.tables.contains_key(&relation) {
                    self.columns.all.push((relation, position, name.to_owned(), modified));
                }
            }
        }
        if self.dependencies.modifies && self.functions.are_possible && !defaults.is_empty() {
            let condition = defaults.join(" OR ");
            self.follow_references_where("pg_attrdef", &condition);
        }
        self.reach_types(types)
    }

    pub(super) fn find_limited_columns(&mut self) {
        let Reached { tables, all, domains } = &self.columns;
        for (relation, position, name, own_type) in all {
            let bases = std::iter::successors(Some(own_type), |(oid, _)| domains.get(oid));
            let &(oid, modifier) = bases.take(domains.len() + 1).last().unwrap_or(own_type);
            let Some(limit) = Limit::of(oid, modifier) else { continue };
            for table in &tables[relation] {
                let (table, name) = (table.clone(), name.clone());
                let column = LimitedColumn { table, position: *position, name, limit };
                self.findings.limited_columns.push(column);
            }
        }
    }
}
