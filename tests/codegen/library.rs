//! Finds libpg_query's source in the `pg_query` crate and runs bindgen on it.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::process::Command;

use regex::Regex;

pub const HEADERS: [&str; 13] = [
    "postgres.h",
    "miscadmin.h",
    "common/keywords.h",
    "lib/stringinfo.h",
    "mb/pg_wchar.h",
    "nodes/parsenodes.h",
    "parser/parser.h",
    "gramparse.h",
    "utils/guc_hooks.h",
    "utils/memutils.h",
    "pg_query.h",
    "pg_query_outfuncs.h",
    "postgres_deparse.h",
];

pub struct Library {
    root: PathBuf,
}

impl Library {
    pub fn locate() -> Library {
        let arguments = ["metadata", "--format-version", "1", "--filter-platform", "host-tuple"];
        let output = Command::new(env!("CARGO")).args(arguments).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let metadata: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
        let package = metadata["packages"]
            .as_array()
            .unwrap()
            .iter()
            .find(|p| p["name"] == "pg_query")
            .unwrap();
        Library {
            root: Path::new(package["manifest_path"].as_str().unwrap())
                .with_file_name("libpg_query"),
        }
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.root.join(path)).unwrap()
    }

    pub fn include_flags(&self) -> [String; 5] {
        [".", "src", "src/include", "src/postgres/include", "vendor"]
            .map(|folder| format!("-I{}", self.root.join(folder).display()))
    }

    /// The C names of the nodes that the grammar and its helpers construct, value nodes included.
    pub fn grammar_nodes(&self) -> BTreeSet<String> {
        let sources = ["parser_gram", "nodes_makefuncs", "nodes_value"]
            .map(|file| self.read(&format!("src/postgres/src_backend_{file}.c")))
            .concat();
        Regex::new(r"makeNode\((\w+)\)")
            .unwrap()
            .captures_iter(&sources)
            .map(|found| found[1].to_owned())
            .collect()
    }

    pub fn bindings(&self) -> String {
        let nodes = Vec::from_iter(self.grammar_nodes()).join("|");
        let bindings = bindgen::builder()
            .header_contents("all.h", &HEADERS.map(|header| format!("#include \"{header}\"\n")).concat())
            .clang_args(self.include_flags())
            .allowlist_type(nodes)
            .allowlist_type("ErrorData|StringInfoData|FuncExpr|PostgresDeparseOpts|core_yy_extra_type|yytokentype")
            .allowlist_function("MemoryContextDelete|MemoryContextReset|MemoryContextAllocExtended|ScanKeywordLookup")
            .allowlist_var("PG_VERSION_NUM|MCXT_ALLOC_(ZERO|NO_OOM)|FRAMEOPTION_.*|ScanKeywords")
            .allowlist_var("ScanKeywordCategories|(UNRESERVED|COL_NAME|TYPE_FUNC_NAME|RESERVED)_KEYWORD")
            .opaque_type("Query|FuncExpr|MemoryContextData")
            .prepend_enum_name(false)
            .generate_comments(false)
            .derive_debug(false)
            .formatter(bindgen::Formatter::Prettyplease)
            .disable_header_comment()
            .generate();
        bindings.unwrap().to_string()
    }
}
