//! What must hold of PL/pgSQL for any input. The tests and a fuzz target both use it.

use pg_parameterize::{Dialect, Parser};
use serde_json::Value;

/// `None` if the JSON nests deeper than serde_json will read. Any other fault panics.
fn read(json: &str) -> Option<Value> {
    match serde_json::from_str(json) {
        Err(error) if error.to_string().starts_with("recursion limit") => None,
        value => Some(value.unwrap_or_else(|error| panic!("{error} in {json}"))),
    }
}

/// The JSON is valid, and each piece of SQL parses and is where its span says. An error is
/// inside the text. Returns whether the text parsed.
pub fn plpgsql_is_consistent(sql: &str, dialect: Dialect) -> bool {
    let parsed = match Parser::new().dialect(dialect).parse_plpgsql(sql) {
        Ok(parsed) => parsed,
        Err(error) => {
            assert!(error.position().unwrap_or(0) <= sql.chars().count() + 1, "{error}");
            assert!(!error.message().contains("it assumes"), "{error}");
            return false;
        }
    };
    assert!(read(parsed.json()).is_none_or(|json| json.is_array()));
    let mut previous_end = 0;
    for embedded in parsed.embedded_sql() {
        embedded.parse().unwrap().summary();
        let (span, ours) = (embedded.span(), embedded.sql());
        assert!(previous_end <= span.start, "{embedded:?}");
        previous_end = span.end;
        let written = &sql[span];
        if written.len() == ours.len() && !written.contains(['\\', '\'']) {
            let skipped = if ours.starts_with(" SELECT") { "PERFORM".len() } else { 0 };
            let mut pairs = ours.bytes().zip(written.bytes()).skip(skipped);
            assert!(pairs.all(|(ours, written)| ours == written || ours == b' '), "{embedded:?}");
        }
    }
    true
}
