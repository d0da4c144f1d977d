//! Small pieces of the SQL that the relay writes for itself, and the rows that it gets back.

/// The rows of one query, in text format. NULL is the empty string.
pub(crate) type Answer = Vec<Vec<String>>;

/// The operator is qualified because these run under the client's `search_path`, where anyone who
/// can create objects could have put an operator of their own.
pub(super) const EQUALS: &str = "OPERATOR(pg_catalog.=)";
pub(super) const AT_LEAST: &str = "OPERATOR(pg_catalog.>=)";

/// A string literal that reads the same under any `standard_conforming_strings`.
pub(crate) fn literal(text: &str) -> String {
    let prefix = if text.contains('\\') { "E" } else { "" };
    format!("{prefix}'{}'", text.replace('\\', "\\\\").replace('\'', "''"))
}

pub(crate) fn oid_array(oids: &[u32]) -> String {
    let oids = Vec::from_iter(oids.iter().map(u32::to_string));
    format!("'{{{}}}'::pg_catalog.oid[]", oids.join(","))
}

pub(crate) fn name_array(names: &[String]) -> String {
    let names = Vec::from_iter(names.iter().map(|name| literal(name)));
    format!("ARRAY[{}]::pg_catalog.name[]", names.join(", "))
}

/// The fact that `expression` has a value, which is of a built-in type. An empty one means NULL.
pub(super) fn has_value(expression: &str, value: &str, type_name: &str) -> String {
    if value.is_empty() && type_name != "text" {
        return format!("{expression} IS NULL");
    }
    format!("{expression} {EQUALS} {}::pg_catalog.{type_name}", literal(value))
}
