//! The start of a survey: what the names in the text mean, and the settings that it is read under.

use super::{Reach, Survey, columns, number};
use crate::Reason;
use crate::footprint::Lookup;
use crate::relay::catalog::{Fixed, Question, literal};

pub(super) const CATALOG: &str = "pg_catalog";

/// An expression that repeats the lookup of a name. It also fails if the role may no longer use the
/// schema, which the server checks only during analysis.
pub(super) fn lookup(kind: &str, name: &str) -> String {
    format!("pg_catalog.to_reg{kind}({})::pg_catalog.oid", literal(name))
}

impl Survey<'_> {
    pub(super) fn follow_names(&mut self) -> Result<(), Reason> {
        for relation in &self.footprint.relations {
            for row in self.ask(Question::about(Fixed::RelationNamed, &relation.name))?.iter() {
                let oid = number(columns::<1>(row)?[0])?;
                self.reach_relation(oid, Reach::Planned, relation.writes, relation.is_scanned)?;
                self.relations.named.push((relation.name.clone(), oid));
                // A new relation in an earlier schema is no change to this one.
                let schema = self.table(oid).map(|table| table.schema.as_str());
                if !relation.is_qualified && schema.is_some_and(|name| !self.comes_first(name)) {
                    self.assert(lookup("class", &relation.name));
                }
            }
        }
        self.footprint.lookups.iter().try_for_each(|lookup| self.follow_lookup(lookup))
    }

    /// Whether no one but a superuser can put an object in a schema that is searched before this.
    pub(super) fn comes_first(&self, schema: &str) -> bool {
        let mut searched = self.identity.schemas.iter();
        searched.find(|&name| name == schema || name != CATALOG).is_some_and(|name| name == schema)
    }

    fn follow_lookup(&mut self, name: &Lookup) -> Result<(), Reason> {
        match name {
            Lookup::Type(name) => _ = self.reach_type_named(name)?,
            Lookup::PossibleCast(name) => {
                self.findings.has_loose_functions |= self.reach_type_named(name)?;
            }
            Lookup::BuiltinType(_) if self.comes_first(CATALOG) => {}
            Lookup::BuiltinType(name) => _ = self.reach_type_named(name)?,
            Lookup::Collation(name) => self.assert(lookup("collation", name)),
            // A change to the schema's own privileges trips the wire, but one to the role's does not.
            Lookup::Schema(name) => {
                for row in self.ask(Question::about(Fixed::Schema, name))?.iter() {
                    if columns::<1>(row)? != ["t"] {
                        let name = literal(name);
                        self.assert(format!("pg_catalog.has_schema_privilege({name}, 'USAGE')"));
                    }
                }
            }
            Lookup::Alias { alias, text } => {
                let text = literal(text);
                self.assert(format!("{text}::pg_catalog.text::pg_catalog.{alias}::pg_catalog.oid"));
            }
            Lookup::Setting(name) => self.assert(format!("pg_catalog.current_setting('{name}')")),
            Lookup::Today => self.assert("CURRENT_DATE".to_owned()),
        }
        Ok(())
    }
}
