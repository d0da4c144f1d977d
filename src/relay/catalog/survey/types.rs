//! The part of a survey that follows added types: enums, domains, composites and those of
//! extensions. The server tells no prepared statement when one of them changes.

use std::collections::{BTreeMap, BTreeSet};

use ahash::{AHashMap, AHashSet};

use super::names::lookup;
use super::{Reach, Survey, columns, number};
use crate::Reason;
use crate::footprint::Writes;
use crate::relay::catalog::question::array;
use crate::relay::catalog::{ALIAS_TYPES, FIRST_ADDED_TYPE, Fixed, Question, literal};

const MOST_LABELS: usize = 2_000;

#[derive(Default)]
pub(super) struct Reached {
    visits: AHashSet<(u32, bool)>,
    /// What each domain is based on, with its modifier.
    bases: AHashMap<u32, (u32, i32)>,
    /// The name of each enum, as SQL.
    enums: BTreeMap<u32, String>,
    /// The types whose values the statement computes with. The owner of one can give it casts.
    pub operands: BTreeSet<u32>,
    /// The strings in the bodies of the functions that a plan may hold.
    pub inlined_strings: Vec<String>,
}

impl Reached {
    /// A type and its modifier, or those that it is based on if it is a domain.
    pub fn base_of(&self, own_type: (u32, i32)) -> (u32, i32) {
        self.bases.get(&own_type.0).copied().unwrap_or(own_type)
    }
}

impl Survey<'_> {
    /// Returns whether there is a type of that name.
    pub(super) fn reach_type_named(&mut self, name: &str) -> Result<bool, Reason> {
        self.assert(lookup("type", name));
        let answer = self.ask(Question::about(Fixed::TypeNamed, name))?;
        let Some(oid) = answer.iter().flatten().find(|oid| !oid.is_empty()) else {
            return Ok(false);
        };
        self.reach_type(number(oid)?, self.footprint.casts_to_an_added_type).map(|()| true)
    }

    /// Follows a type only if it can have a default or checks.
    pub(super) fn reach_domain(&mut self, oid: u32) -> Result<(), Reason> {
        if oid < FIRST_ADDED_TYPE {
            return Ok(());
        }
        let answer = self.ask(Question::about(Fixed::Type, oid))?;
        let is_domain = answer.iter().flatten().next().is_some_and(|kind| kind == "d");
        if is_domain { self.reach_type(oid, false) } else { Ok(()) }
    }

    pub(super) fn reach_type(&mut self, oid: u32, is_operand: bool) -> Result<(), Reason> {
        let footprint = self.footprint;
        let has_inline_strings = !footprint.inline_strings.is_empty();
        if has_inline_strings && ALIAS_TYPES.contains(&oid) {
            return Err(Reason::Unprovable);
        }
        if oid < FIRST_ADDED_TYPE || !self.types.visits.insert((oid, is_operand)) {
            return Ok(());
        }
        let answer = self.ask(Question::about(Fixed::Type, oid))?;
        let Some(row) = answer.first() else { return Ok(()) };
        let [kind, element, base, modifier, name, default, checks] = columns(row)?;
        let (element, base) = (number(element)?, number(base)?);
        self.findings.is_domain.insert(oid, kind == "d");
        self.reach_type(element, is_operand)?;
        self.reach_type(base, is_operand)?;
        let is_domain = |oid| self.findings.is_domain.get(&oid) == Some(&true);
        let may_be_converted_to = footprint.modifies() || footprint.uses_fields || is_operand;
        match kind {
            // A plan that skips a domain with no checks is made again when the domain gains one, but
            // not when the domain under it does.
            "d" if is_domain(base) && may_be_converted_to => return Err(Reason::Unprovable),
            // The elements of an inline array are checked during analysis only.
            "d" if footprint.inline_strings.iter().any(|string| is_array(string)) => {
                return Err(Reason::Unprovable);
            }
            // A call or an inlined function can read a field of an operand.
            "c" if has_inline_strings || footprint.uses_fields || is_operand => {
                return Err(Reason::Unprovable);
            }
            "r" | "m" if has_inline_strings => return Err(Reason::Unprovable),
            "e" => _ = self.types.enums.insert(oid, name.to_owned()),
            "d" => {
                self.types.bases.insert(oid, (base, number(modifier)?));
                // A bound value of a domain is checked twice.
                self.follow_repeated(may_be_converted_to, |survey| {
                    survey.follow_tree(checks, Reach::Running, Writes::NONE)
                })?;
                if footprint.modifies() {
                    self.follow_tree(default, Reach::Planned, Writes::NONE)?;
                    self.assert_from_the_catalog(format!(
                        "(SELECT typdefault FROM pg_catalog.pg_type \
                         WHERE oid OPERATOR(pg_catalog.=) '{oid}')"
                    ));
                }
            }
            _ => {}
        }
        self.types.operands.extend((is_operand && kind != "d").then_some(oid));
        Ok(())
    }

    /// The guard holds a label's OID, as the statement does, and reads its text on each run.
    pub(super) fn assert_labels(&mut self) -> Result<(), Reason> {
        let strings = [&self.footprint.inline_strings[..], &self.types.inlined_strings].concat();
        // Arrays may quote or escape the characters of a label.
        let plain = |text: &str| text.replace(['"', '\\'], "");
        let is_used = |label: &&String| {
            let has_it =
                |string: &String| is_array(string) && plain(string).contains(&plain(label));
            strings.contains(label) || strings.iter().any(has_it)
        };
        for (oid, name) in self.types.enums.clone().into_iter().filter(|_| !strings.is_empty()) {
            let labels = self.ask(Question::about(Fixed::Labels, oid))?;
            if labels.len() > MOST_LABELS {
                return Err(Reason::Unprovable);
            }
            for label in labels.iter().flatten().filter(is_used) {
                self.assert(format!("{}::{name}", literal(label)));
            }
        }
        Ok(())
    }

    /// The server does not analyse a statement again when a cast is created or dropped. A new cast
    /// can change how a value is computed with. One that a stored value needs can only be dropped.
    pub(super) fn assert_casts(&mut self) -> Result<(), Reason> {
        let mut types = self.types.operands.clone();
        let reached = BTreeSet::from_iter(self.findings.is_domain.keys().copied());
        if self.footprint.modifies() && !reached.is_empty() {
            let casts = self.ask(Question::about(Fixed::CastsTo, array(&reached)))?;
            types.extend(reached.into_iter().filter(|_| !casts.is_empty()));
        }
        if !types.is_empty() {
            let types = format!("OPERATOR(pg_catalog.=) ANY ({})", literal(&array(types)));
            self.assert_from_the_catalog(format!(
                "ARRAY(SELECT oid FROM pg_catalog.pg_cast WHERE oid OPERATOR(pg_catalog.>=) '16384' \
                 AND (castsource {types} OR casttarget {types}))"
            ));
        }
        Ok(())
    }
}

/// Whether a string could be read as an array.
fn is_array(string: &str) -> bool {
    string.trim_start().starts_with(['{', '['])
}
