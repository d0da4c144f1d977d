//! The start of a survey: what the statement's names mean, and the settings that it is read under.

use super::{Survey, columns, functions, number};
use crate::Reason;
use crate::footprint::{Dependencies, Lookup};
use crate::relay::proof::sql::{Answer, has_value, literal};

const ROLE: &str = "CURRENT_USER";
const SCHEMAS: &str = "pg_catalog.current_schemas(false)::pg_catalog.text";

/// The parts of the session that only some statements depend on.
#[derive(Default)]
pub(super) struct Session {
    pub search_path: String,
    role: String,
    schemas: String,
}

/// An expression that repeats a lookup, and its type. Those for relations and types also fail if
/// the role may no longer use the schema, which the server checks only during analysis.
fn expression(lookup: &Lookup) -> (String, &'static str) {
    let find = |kind: &str, name: &str| {
        (format!("pg_catalog.to_reg{kind}({})::pg_catalog.oid", literal(name)), "oid")
    };
    match lookup {
        Lookup::Scanned(name) | Lookup::Inserted(name) => find("class", name),
        Lookup::Type(name) | Lookup::PossibleCast(name) => find("type", name),
        Lookup::Collation(name) => find("collation", name),
        Lookup::Schema(name) => {
            (format!("pg_catalog.has_schema_privilege({}, 'USAGE')", literal(name)), "bool")
        }
        Lookup::Today => ("EXTRACT(epoch FROM CURRENT_DATE)".to_owned(), "numeric"),
        Lookup::Alias { alias, text } => {
            let through_text = format!("{}::pg_catalog.text::pg_catalog.{alias}", literal(text));
            (format!("{through_text}::pg_catalog.oid"), "oid")
        }
    }
}

fn setting(name: &str) -> String {
    format!("pg_catalog.current_setting('{name}')")
}

pub(super) fn question(dependencies: &Dependencies) -> String {
    let mut values = vec![
        setting("search_path"),
        setting("transaction_isolation"),
        ROLE.to_owned(),
        SCHEMAS.to_owned(),
        functions::are_possible(),
    ];
    values.extend(dependencies.settings.iter().map(|name| setting(name)));
    values.extend(dependencies.lookups.iter().map(|lookup| expression(lookup).0));
    format!("SELECT {}", values.join(", "))
}

impl Survey {
    pub(super) fn read_names(&mut self, answer: &Answer) -> Result<(), Reason> {
        let row = answer.first().ok_or(Reason::Unprovable)?;
        let (session, values) = row.split_at_checked(5).ok_or(Reason::Unprovable)?;
        let [search_path, isolation, role, schemas, has_functions] =
            columns(session)?.map(str::to_owned);
        self.functions.are_possible = has_functions == "t";
        self.findings.is_from_old_snapshot = !isolation.starts_with("read");
        self.session = Session { search_path, role, schemas };

        let Dependencies { settings, lookups, functions, .. } = self.dependencies.clone();
        if values.len() != settings.len() + lookups.len() {
            return Err(Reason::Unprovable);
        }
        for (name, value) in settings.iter().zip(values) {
            self.assert(has_value(&setting(name), value, "text"));
        }
        let mut scanned = Vec::new();
        let mut inserted = Vec::new();
        let mut types = Vec::new();
        for (lookup, value) in lookups.iter().zip(&values[settings.len()..]) {
            let (expression, type_name) = expression(lookup);
            self.assert(has_value(&expression, value, type_name));
            if let Lookup::Scanned(name) | Lookup::Inserted(name) = lookup
                && self.dependencies.modifies
            {
                self.columns.tables.entry(number(value)?).or_default().push(name.clone());
            }
            match lookup {
                Lookup::Scanned(_) => scanned.push(number(value)?),
                Lookup::Inserted(_) => inserted.push(number(value)?),
                Lookup::Type(_) => types.push(number(value)?),
                Lookup::PossibleCast(_) if !value.is_empty() => {
                    self.findings.cautions.has_loose_functions = true;
                    types.push(number(value)?);
                }
                _ => {}
            }
        }
        self.reach_named_relations(scanned, inserted);
        self.reach_named_functions(functions);
        self.reach_implicit_functions();
        self.reach_types(types)
    }

    pub(super) fn assert_role(&mut self) {
        self.assert(has_value(ROLE, &self.session.role, "name"));
    }

    /// For facts that are read from a catalog's table, which an old snapshot would hide changes in.
    pub(super) fn assert_fresh_snapshots(&mut self) -> Result<(), Reason> {
        self.assert(has_value(&setting("transaction_isolation"), "read committed", "text"));
        if self.findings.is_from_old_snapshot { Err(Reason::Unprovable) } else { Ok(()) }
    }

    /// Under other schemas the server finds functions and operators anew, but it keeps the
    /// parameter types that the old ones gave.
    pub(super) fn assert_schemas(&mut self) {
        self.assert(has_value(SCHEMAS, &self.session.schemas, "text"));
    }
}
