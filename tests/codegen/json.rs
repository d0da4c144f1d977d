//! Our JSON is written from the node schema alone. This checks that the schema says enough for
//! every node, whether or not a test statement has it.

use regex::Regex;

use crate::library::Library;
use crate::model::{Field, Kind, Model, between};

/// libpg_query writes these by hand, and so does `src/json`.
const BY_HAND: [&str; 7] =
    ["A_Const", "BitString", "Boolean", "CreateForeignTableStmt", "Float", "Integer", "String"];

/// These fields are NULL until parse analysis, so the schema leaves them out.
const ANALYZED_TYPES: [&str; 2] = ["Query", "FuncExpr"];

/// libpg_query leaves these out. They are zero until parse analysis, so we never write them either.
const LEFT_OUT: [(&str, &str); 2] = [("CreateStatsStmt", "owner"), ("GroupingFunc", "cols")];

/// libpg_query writes each node's fields under their C names, in order, and by their C types.
pub fn check_fields(library: &Library, model: &Model) {
    let source = library.read("src/include/pg_query_outfuncs_defs.c");
    let write = Regex::new(r"WRITE_(\w+)_FIELD\(\w+, (\w+).*, (\w+), \w+\);").unwrap();
    for (name, node) in model.nodes.iter().filter(|(name, _)| !BY_HAND.contains(&name.as_str())) {
        let body = between(&source, &format!("const {name} *node)\n{{"), "\n}").unwrap();
        let theirs = write
            .captures_iter(body)
            .filter(|found| !ANALYZED_TYPES.contains(&&found[2]))
            .map(|found| (found[3].to_owned(), found[1].replace("UINT", "INT")));
        let is_left_out = |field: &&Field| LEFT_OUT.contains(&(name, &field.name));
        let ours = node
            .fields
            .iter()
            .filter(|field| !is_left_out(field))
            .map(|field| (field.name.clone(), macro_for(&field.kind).to_owned()));
        assert_eq!(Vec::from_iter(ours), Vec::from_iter(theirs), "in {name}");
    }
}

fn macro_for(kind: &Kind) -> &'static str {
    match kind {
        Kind::Node => "NODE_PTR",
        Kind::Typed(_) => "SPECIFIC_NODE_PTR",
        Kind::Enum(_) => "ENUM",
        Kind::Plain("List") => "LIST",
        Kind::Plain("Text") => "STRING",
        Kind::Plain("Bool") => "BOOL",
        Kind::Plain("Char") => "CHAR",
        Kind::Plain("Long") => "LONG",
        Kind::Plain(_) => "INT",
    }
}
