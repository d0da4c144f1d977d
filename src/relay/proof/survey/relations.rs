//! The part of a survey that follows relations: views and partitions.

use ahash::AHashSet;

use super::{Partitioning, Survey, columns, number, numbers};
use crate::Reason;
use crate::relay::proof::sql::{Answer, has_value, oid_array};

/// Making a generic plan locks every partition, so it is not even tried with more than these.
const FEW_PARTITIONS: usize = 16;
const PG_CLASS: &str = "1259";
const PG_PROC: &str = "1255";
const PG_OPERATOR: &str = "2617";
const PG_TS_DICT: &str = "3600";
const PG_TS_CONFIG: &str = "3602";
/// The kind of dependency that one object has on another which it refers to.
const NORMAL: &str = "n";

#[derive(Default)]
pub(super) struct Reached {
    all: AHashSet<u32>,
    /// Those that the statement only inserts into. No plan covers their partitions.
    only_inserted: AHashSet<u32>,
    partitions: usize,
    pub views: Vec<u32>,
    /// Those with row security whose policies have yet to be compared with the owners of `views`.
    pub secured: Vec<u32>,
}

impl Survey {
    pub(super) fn reach_named_relations(&mut self, scanned: Vec<u32>, inserted: Vec<u32>) {
        self.relations.only_inserted.extend(inserted.iter().filter(|oid| !scanned.contains(oid)));
        self.reach_relations([scanned, inserted].concat());
    }

    fn reach_relations(&mut self, mut relations: Vec<u32>) {
        relations.retain(|&oid| self.relations.all.insert(oid));
        if relations.is_empty() {
            return;
        }
        self.findings.has_relations = true;
        // The planner folds this away, but it makes the guard's stamp follow the relation.
        for oid in &relations {
            self.assert(format!("'{oid}'::pg_catalog.regclass IS NOT NULL"));
        }
        let list = oid_array(&relations);
        self.ask(
            Survey::read_relations,
            format!(
                "SELECT oid, relkind, relpersistence, relrowsecurity, row_security_active(oid), \
                 relhasrules, relhassubclass, relnatts FROM pg_class WHERE oid = ANY ({list})"
            ),
        );
        self.reach_columns(&relations);
    }

    fn read_relations(&mut self, answer: &Answer) -> Result<(), Reason> {
        let mut views = Vec::new();
        let mut secured = Vec::new();
        let mut parents = Vec::new();
        for row in answer {
            let [oid, kind, persistence, has_security, is_secured, has_rules, has_children, width] =
                columns(row)?;
            let oid: u32 = number(oid)?;
            self.findings.columns += number::<usize>(width)?;
            match kind {
                // Temporary tables come and go, and are seldom analysed.
                _ if persistence == "t" => return Err(Reason::TemporaryTable),
                // What a generic plan sends to the other server cannot be judged from here.
                "f" => return Err(Reason::ForeignTable),
                "v" => views.push(oid),
                "r" | "p" if has_rules == "t" && self.dependencies.modifies => {
                    return Err(Reason::Rule);
                }
                _ => {}
            }
            if has_security == "t" {
                secured.push(oid);
                let is_active = format!("pg_catalog.row_security_active({oid}::pg_catalog.oid)");
                self.assert(has_value(&is_active, is_secured, "bool"));
            }
            if has_children == "t" && !self.relations.only_inserted.contains(&oid) {
                let is_declared = kind == "p";
                let partitioning = if is_declared { Partitioning::Few } else { Partitioning::Many };
                self.findings.cautions.partitioning =
                    self.findings.cautions.partitioning.max(partitioning);
                parents.extend(is_declared.then_some(oid));
            }
        }
        self.follow_references("pg_rewrite", "ev_class", &views);
        self.measure("pg_rewrite", "ev_action", "ev_class", &views);
        self.follow_policies(&secured);
        self.relations.views.extend(views);
        self.relations.secured.extend(secured);
        if !parents.is_empty() {
            let (list, limit) = (oid_array(&parents), FEW_PARTITIONS + 1);
            let sql = format!("SELECT inhrelid FROM pg_inherits WHERE inhparent = ANY ({list})");
            self.ask(Survey::read_partitions, format!("{sql} LIMIT {limit}"));
        }
        Ok(())
    }

    fn read_partitions(&mut self, answer: &Answer) -> Result<(), Reason> {
        self.relations.partitions += answer.len();
        if self.relations.partitions > FEW_PARTITIONS {
            self.findings.cautions.partitioning = Partitioning::Many;
        } else {
            self.reach_relations(numbers(answer)?);
        }
        Ok(())
    }

    /// Asks for the lengths of the trees that `catalog` stores, where `column` is one of `owners`.
    pub(super) fn measure(&mut self, catalog: &str, tree: &str, column: &str, owners: &[u32]) {
        let read = |survey: &mut Survey, answer: &Answer| {
            survey.findings.definitions +=
                numbers(answer)?.into_iter().map(|length| length as usize).sum::<usize>();
            Ok(())
        };
        if !owners.is_empty() {
            let list = oid_array(owners);
            self.ask(
                read,
                format!(
                    "SELECT octet_length({tree}::text) FROM {catalog} WHERE {column} = ANY ({list})"
                ),
            );
        }
    }

    /// Asks for the relations, functions and operators that the rows of `catalog` refer to, where
    /// `column` is one of `owners`.
    pub(super) fn follow_references(&mut self, catalog: &str, column: &str, owners: &[u32]) {
        if !owners.is_empty() {
            let condition = format!("{column} = ANY ({})", oid_array(owners));
            self.follow_references_where(catalog, &condition);
        }
    }

    pub(super) fn follow_references_where(&mut self, catalog: &str, condition: &str) {
        self.ask(
            Survey::read_references,
            format!(
                "SELECT refclassid, refobjid, deptype FROM pg_depend \
                 WHERE classid = '{catalog}'::regclass::oid \
                 AND objid = ANY (ARRAY(SELECT oid FROM {catalog} WHERE {condition}))"
            ),
        );
    }

    fn read_references(&mut self, answer: &Answer) -> Result<(), Reason> {
        let mut relations = Vec::new();
        let mut functions = Vec::new();
        let mut operators = Vec::new();
        for row in answer {
            let [catalog, oid, kind] = columns(row)?;
            let list = match (catalog, kind) {
                (PG_CLASS, NORMAL) => &mut relations,
                (PG_PROC, NORMAL) => &mut functions,
                (PG_OPERATOR, NORMAL) => &mut operators,
                // A plan may hold the result of searching with it, and it can be altered.
                (PG_TS_DICT | PG_TS_CONFIG, NORMAL) => return Err(Reason::Unprovable),
                _ => continue,
            };
            list.push(number(oid)?);
        }
        // A view or policy can scan the very table that the statement inserts into.
        let scanned_after_all =
            relations.iter().filter(|oid| self.relations.only_inserted.remove(oid));
        for oid in scanned_after_all {
            self.relations.all.remove(oid);
        }
        self.reach_relations(relations);
        self.reach_hidden_functions(functions);
        if !operators.is_empty() {
            self.reach_operators(&format!("oid = ANY ({})", oid_array(&operators)));
        }
        Ok(())
    }
}
