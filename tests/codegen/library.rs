//! Reads the libpg_query source that the build script compiled, and runs bindgen on it.

use std::collections::BTreeSet;
use std::path::PathBuf;

use regex::Regex;

const HEADERS: [&str; 13] = [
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
        Library { root: PathBuf::from(env!("LIBPG_QUERY_SOURCE")) }
    }

    pub fn read(&self, path: &str) -> String {
        std::fs::read_to_string(self.root.join(path)).unwrap()
    }

    fn include_flags(&self) -> [String; 5] {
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
        let includes = HEADERS.map(|header| format!("#include \"{header}\"\n")).concat();
        let bindings = bindgen::builder()
            .header_contents("all.h", &includes)
            .clang_args(self.include_flags())
            .allowlist_type(nodes)
            .allowlist_type("ErrorData|StringInfoData|FuncExpr|PostgresDeparseOpts")
            .allowlist_type("core_yy_extra_type|yytokentype|RawParseMode")
            .allowlist_var("PG_VERSION_NUM|FRAMEOPTION_.*")
            .allowlist_var("ScanKeywords|ScanKeywordCategories|ScanKeywordTokens")
            .allowlist_var("(UNRESERVED|COL_NAME|TYPE_FUNC_NAME|RESERVED)_KEYWORD")
            .opaque_type("Query|FuncExpr|MemoryContextData")
            .prepend_enum_name(false)
            .generate_comments(false)
            .derive_debug(false)
            .formatter(bindgen::Formatter::Prettyplease)
            .disable_header_comment()
            .generate();
        with_link_names(&bindings.unwrap().to_string())
    }
}

/// Points each function and static at its prefixed symbol. bindgen's own `link_name` must be a
/// literal, and the prefix changes with our version.
fn with_link_names(bindings: &str) -> String {
    let item = Regex::new(r#"(extern "C" \{\n)(    pub (?:fn|static(?: mut)?) (\w+))"#).unwrap();
    item.replace_all(bindings, "$1    #[link_name = symbol!(\"$3\")]\n$2").into_owned()
}
