//! The nodes, fields and enums of a raw parse tree, read from bindgen's output.

use std::collections::BTreeMap;

use regex::Regex;

use crate::library::Library;

#[derive(Clone, PartialEq)]
pub enum Kind {
    /// A pointer to any node.
    Node,
    /// A pointer to the named node.
    Typed(String),
    Enum(String),
    /// A `FieldKind` variant without data.
    Plain(&'static str),
}

#[derive(Clone)]
pub struct Field {
    /// The C name.
    pub name: String,
    /// The path to it in the bindings.
    pub path: String,
    pub kind: Kind,
}

pub struct NodeType {
    pub fields: Vec<Field>,
    /// The fields that a fingerprint covers, as indices, in the order in which it hashes them.
    pub hashed: Vec<usize>,
}

pub struct Model {
    pub nodes: BTreeMap<String, NodeType>,
    /// Each enum's constants, in the order of their values.
    pub enums: BTreeMap<String, Vec<String>>,
}

impl Model {
    pub fn read(library: &Library, bindings: &str) -> Model {
        let mut enums = BTreeMap::<String, Vec<String>>::new();
        for found in Regex::new(r"pub const (\w+): (\w+) = \d+;").unwrap().captures_iter(bindings) {
            enums.entry(found[2].to_owned()).or_default().push(found[1].to_owned());
        }
        enums.remove("u32");
        let fingerprints = library.read("src/include/pg_query_fingerprint_defs.c");
        let mut nodes = BTreeMap::new();
        for name in library.grammar_nodes() {
            let fields = fields(bindings, &name, &enums);
            let hashed = hashed_paths(&fingerprints, &name);
            let hashed = hashed
                .iter()
                .map(|c| fields.iter().position(|f| f.path.trim_end_matches('_') == c));
            let hashed = hashed.flatten().collect();
            nodes.insert(name, NodeType { fields, hashed });
        }
        let used = |name: &str| {
            nodes.values().flat_map(|n| &n.fields).any(|f| f.kind == Kind::Enum(name.into()))
        };
        enums.retain(|name, _| used(name));
        Model { nodes, enums }
    }
}

pub fn between<'a>(text: &'a str, start: &str, end: &str) -> Option<&'a str> {
    Some(text.split_once(start)?.1.split_once(end)?.0)
}

fn fields(bindings: &str, node: &str, enums: &BTreeMap<String, Vec<String>>) -> Vec<Field> {
    let body = between(bindings, &format!("pub struct {node} {{\n"), "}").unwrap();
    let mut all = Vec::new();
    for line in body.lines() {
        let (path, c_type) =
            line.trim().trim_start_matches("pub ").trim_end_matches(',').split_once(": ").unwrap();
        let kind = match c_type.replace("::std::os::raw::", "").as_str() {
            // The header, and fields that only parse analysis fills in.
            "NodeTag" | "Expr" | "*mut Query" | "*mut FuncExpr" => continue,
            "CreateStmt" => {
                let base = fields(bindings, "CreateStmt", enums).into_iter();
                all.extend(
                    base.map(|field| Field { path: format!("{path}.{}", field.path), ..field }),
                );
                continue;
            }
            "*mut Node" | "*mut Expr" => Kind::Node,
            "*mut List" => Kind::Plain("List"),
            "*mut c_char" | "*const c_char" => Kind::Plain("Text"),
            "ValUnion" => Kind::Plain("Constant"),
            "ParseLoc" => Kind::Plain("Location"),
            "bool" => Kind::Plain("Bool"),
            "c_char" => Kind::Plain("Char"),
            "int16" => Kind::Plain("Short"),
            "c_int" | "int32" | "bits32" => Kind::Plain("Int"),
            "c_long" => Kind::Plain("Long"),
            "Oid" | "Index" | "RelFileNumber" | "SubTransactionId" => Kind::Plain("Oid"),
            name if enums.contains_key(name) => Kind::Enum(name.to_owned()),
            other => Kind::Typed(
                other
                    .strip_prefix("*mut ")
                    .unwrap_or_else(|| panic!("new type {other}"))
                    .to_owned(),
            ),
        };
        all.push(Field {
            name: path.trim_end_matches('_').to_owned(),
            path: path.to_owned(),
            kind,
        });
    }
    all
}

fn hashed_paths(source: &str, node: &str) -> Vec<String> {
    let body =
        between(source, &format!("\n_fingerprint{node}(FingerprintContext"), "\n}\n").unwrap_or("");
    let mut paths = Vec::new();
    for line in body.lines().filter(|line| !line.trim_start().starts_with("//")) {
        match line
            .split_once("node->")
            .map(|(_, rest)| rest.split(|c: char| !c.is_alphanumeric() && c != '_'))
        {
            Some(mut words) => match words.next().unwrap() {
                "base" => paths.extend(
                    hashed_paths(source, "CreateStmt").iter().map(|path| format!("base.{path}")),
                ),
                name => paths.push(name.to_owned()),
            },
            None => continue,
        }
    }
    paths.dedup();
    paths
}
