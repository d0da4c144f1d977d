//! The part of a survey that follows types: enums, domains, composites and extensions' types.

use super::{Label, Survey, columns, number};
use crate::Reason;
use crate::relay::proof::sql::{Answer, EQUALS, has_value, oid_array};
use crate::relay::proof::{ALIAS_TYPES, FIRST_ADDED_TYPE};

const MOST_LABELS: usize = 2_000;

impl Survey {
    pub(super) fn reach_types(&mut self, mut types: Vec<u32>) -> Result<(), Reason> {
        if self.dependencies.has_inline_strings && types.iter().any(|oid| ALIAS_TYPES.contains(oid))
        {
            return Err(Reason::Unprovable);
        }
        types.retain(|&oid| oid >= FIRST_ADDED_TYPE && self.types.insert(oid));
        if !types.is_empty() {
            self.ask(
                Survey::read_types,
                format!(
                    "SELECT oid, typtype, typelem, typbasetype, typtypmod, typdefault \
                     FROM pg_type WHERE oid = ANY ({})",
                    oid_array(&types)
                ),
            );
            self.reach_operators_and_casts(&format!("= ANY ({})", oid_array(&types)));
        }
        Ok(())
    }

    fn read_types(&mut self, answer: &Answer) -> Result<(), Reason> {
        let has_inline_strings = self.dependencies.has_inline_strings;
        let mut enums = Vec::new();
        let mut domains = Vec::new();
        let mut inner_types = Vec::new();
        for row in answer {
            let [oid, kind, element, base, modifier, default] = columns(row)?;
            let oid: u32 = number(oid)?;
            inner_types.extend([number::<u32>(element)?, number(base)?]);
            // The owner of a type can give it casts, unless it is a domain.
            if kind == "d" {
                self.columns.domains.insert(oid, (number(base)?, number(modifier)?));
            } else {
                self.take_census_of_casts();
            }
            match kind {
                // The server does not analyse a statement again when a composite's fields change.
                "c" if has_inline_strings || self.dependencies.uses_fields => {
                    return Err(Reason::Unprovable);
                }
                "r" | "m" if has_inline_strings => return Err(Reason::Unprovable),
                "e" if has_inline_strings => enums.push(oid),
                // Nor does it when a domain's default changes.
                "d" if self.dependencies.modifies => {
                    domains.extend((!default.is_empty()).then_some(oid));
                    let current = format!(
                        "(SELECT COALESCE(typdefault, '') FROM pg_catalog.pg_type \
                         WHERE oid {EQUALS} '{oid}')"
                    );
                    self.assert(has_value(&current, default, "text"));
                }
                // An extension's type brings operators, which the search path may hide.
                "b" if element == "0" => self.assert_schemas(),
                _ => {}
            }
        }
        self.follow_references("pg_type", "oid", &domains);
        if !enums.is_empty() {
            self.reach_labels(&format!("enumtypid = ANY ({})", oid_array(&enums)));
        }
        self.reach_types(inner_types)
    }

    pub(super) fn reach_labels(&mut self, condition: &str) {
        let sql = format!(
            "SELECT enumlabel, format_type(enumtypid, NULL) FROM pg_enum WHERE {condition} \
             LIMIT {MOST_LABELS}"
        );
        self.ask(Survey::read_labels, sql);
    }

    fn read_labels(&mut self, answer: &Answer) -> Result<(), Reason> {
        for row in answer {
            let [text, type_name] = columns(row)?.map(str::to_owned);
            self.findings.labels.push(Label { text, type_name });
        }
        if self.findings.labels.len() < MOST_LABELS { Ok(()) } else { Err(Reason::Unprovable) }
    }
}
