//! In every parse mode, the JSON text is valid and says what `Serialize` does.
#![no_main]

use pg_parameterize::{ParseMode, Parser};
use pg_parameterize_fuzz::dialect_for;
use serde_json::Value;

const MODES: [ParseMode; 4] = [
    ParseMode::Statements,
    ParseMode::TypeName,
    ParseMode::PlpgsqlExpression,
    ParseMode::PlpgsqlAssignment2,
];

libfuzzer_sys::fuzz_target!(|sql: &str| {
    for mode in MODES {
        let parser = Parser::new().dialect(dialect_for(sql.as_bytes()));
        let Ok(tree) = parser.parse_as(sql, mode) else { continue };
        let _ = (tree.summary(), tree.fingerprint(), tree.deparse());
        let Ok(json) = tree.to_json() else { continue };
        match serde_json::from_str::<Value>(&json) {
            Ok(value) => assert_eq!(value, serde_json::to_value(&tree).unwrap()),
            Err(error) => assert!(error.to_string().starts_with("recursion limit"), "{error}"),
        }
    }
});
