//! Writes the model as Rust.

use std::collections::BTreeSet;

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::model::{Field, Kind, Model};

/// Nodes that have hand-written views.
const BY_HAND: [&str; 6] = ["A_Const", "BitString", "Boolean", "Float", "Integer", "String"];

/// Fields that hold nothing before parse analysis, or only serve PostgreSQL's statistics. They get
/// no accessor.
const UNPUBLISHED: &str = "\
    argisrow argnumber coerce cooked_default cooked_expr ctecolcollations ctecolnames ctecoltypes \
    ctecoltypmods cterecursive cterefcount cursor_param cycle_mark_typmod excludeOpNames \
    formatted_expr identitySequence idxcomment inhcount is_from_type jumble_args list_end \
    list_start nnconstraints old_conpfeqop outargs recurse refs reset_default_tblspc \
    rexpr_list_end rexpr_list_start rtindex stxcomment subLinkId transformed typeMod typemod";

fn is_published(field: &Field) -> bool {
    field.kind != Kind::Plain("Oid") && !UNPUBLISHED.split(' ').any(|name| name == field.name)
}

pub fn schema(model: &Model) -> String {
    let mut out = String::from("schema! {\n");
    for (name, node) in &model.nodes {
        let is_child = |field: &&Field| {
            matches!(field.kind, Kind::Node | Kind::Typed(_) | Kind::Plain("List"))
        };
        let children =
            Vec::from_iter(node.fields.iter().filter(is_child).map(|field| field.path.as_str()))
                .join(", ");
        out +=
            &format!("    {name} = T_{name}, hashed {:?}, children [{children}] {{\n", node.hashed);
        for Field { name, path, kind } in &node.fields {
            let kind = match kind {
                Kind::Node => "Node".to_owned(),
                Kind::Typed(_) => "Typed".to_owned(),
                Kind::Enum(name) => format!("Enum(enums::{}::C_NAMES)", name.to_upper_camel_case()),
                Kind::Plain(kind) => (*kind).to_owned(),
            };
            out += &format!("        {name:?} at {path}: {kind},\n");
        }
        out += "    }\n";
    }
    out + "}\n"
}

pub fn views(model: &Model) -> String {
    let mut out = String::from("views! {\n");
    for (name, node) in model.nodes.iter().filter(|(name, _)| !BY_HAND.contains(&name.as_str())) {
        out += &format!("    {} = {name}, T_{name} {{\n", name.to_upper_camel_case());
        for field in node.fields.iter().filter(|field| is_published(field)) {
            let returns = match &field.kind {
                Kind::Node => "Option<Node<'a>>".to_owned(),
                Kind::Typed(name) if BY_HAND.contains(&name.as_str()) => {
                    "Option<Node<'a>>".to_owned()
                }
                Kind::Typed(name) => format!("Option<{}<'a>>", name.to_upper_camel_case()),
                Kind::Enum(name) => name.to_upper_camel_case(),
                Kind::Plain("List") => "List<'a>".to_owned(),
                Kind::Plain("Text") => "Option<&'a str>".to_owned(),
                Kind::Plain("Location") => "Option<usize>".to_owned(),
                Kind::Plain("Bool") => "bool".to_owned(),
                Kind::Plain("Char") => "Option<char>".to_owned(),
                Kind::Plain("Long") => "i64".to_owned(),
                Kind::Plain(_) => "i32".to_owned(),
            };
            let method = match field.path.to_snake_case().as_str() {
                "override" => "overriding".to_owned(),
                other => other.to_owned(),
            };
            out += &format!("        {method}: {returns} = {},\n", field.path);
        }
        out += "    }\n";
    }
    out + "}\n"
}

pub fn enums(model: &Model) -> String {
    let mut out = String::from("enums! {\n");
    for (name, constants) in &model.enums {
        out += &format!("    {} = {name} {{\n", name.to_upper_camel_case());
        let words: Vec<Vec<&str>> =
            constants.iter().map(|constant| constant.split('_').collect()).collect();
        let is_shared =
            |at: &usize| words.iter().all(|w| w.len() > at + 1 && w[*at] == words[0][*at]);
        let shared = (0..).take_while(is_shared).count();
        let ending =
            usize::from(words.iter().all(|w| w.len() > shared + 1 && w.last() == words[0].last()));
        let mut seen = BTreeSet::new();
        for (constant, words) in constants.iter().zip(&words) {
            let variant = words[shared..words.len() - ending].join("_").to_upper_camel_case();
            let variant =
                variant.strip_prefix(&name.to_upper_camel_case()).unwrap_or(&variant).to_owned();
            assert!(seen.insert(variant.clone()), "two constants of {name} are called {variant}");
            out += &format!("        {variant} = {constant},\n");
        }
        out += "    }\n";
    }
    out + "}\n"
}
