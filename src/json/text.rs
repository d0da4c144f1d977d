//! Writes JSON as text, spelled as libpg_query spells it.
//!
//! The commonest nodes each get code of their own, compiled from the same schema and rules as the
//! loop that writes any other. `Serialize` uses only the loop, so it is their slow twin.

use std::convert::Infallible;
use std::fmt::Write;

use super::value::{Json, Object, check_repeats, entry_for};
use crate::ast::raw::Raw;
use crate::ast::schema::schema_of;
use crate::ffi::sys;
use crate::{Error, stack};

pub(super) fn write(root: Option<Raw<'_>>) -> Result<String, Error> {
    let mut writer = Writer { out: String::with_capacity(1024), root, repeats: None };
    writer.any_object(Object::Root(root));
    writer.repeats.unwrap_or(Ok(()))?;
    Ok(writer.out)
}

struct Writer<'a> {
    out: String,
    root: Option<Raw<'a>>,
    /// The outcome of `check_repeats`, once a node has needed it.
    repeats: Option<Result<(), Error>>,
}

/// Whether a node's fields stand under the name of its type.
#[derive(Clone, Copy, PartialEq)]
enum Form {
    Tagged,
    Bare,
}

impl Writer<'_> {
    #[inline(always)]
    fn value(&mut self, json: Json<'_>) {
        let out = &mut self.out;
        match json {
            Json::Bool(truth) => out.push_str(if truth { "true" } else { "false" }),
            Json::Number(number) => out.push_str(itoa::Buffer::new().format(number)),
            Json::Char(character) => string(character.encode_utf8(&mut [0; 4]), out),
            Json::Name(name) => {
                out.push('"');
                out.push_str(name);
                out.push('"');
            }
            Json::Text(text) => string(text, out),
            Json::Array(items, object_of) => {
                out.push('[');
                for item in items {
                    self.object(item.map_or(Object::Empty, object_of));
                    self.out.push(',');
                }
                self.close(']');
            }
            Json::Object(object) => self.object(object),
        }
    }

    #[inline(always)]
    fn object(&mut self, object: Object<'_>) {
        match object {
            Object::Tagged(node) => self.node(node, Form::Tagged),
            Object::Fields(node) => self.node(node, Form::Bare),
            _ => self.any_object(object),
        }
    }

    #[inline(never)]
    fn node(&mut self, node: Raw<'_>, form: Form) {
        match node.tag() {
            // These nest no further, so they need no check of the stack.
            sys::T_A_Const => self.common_node::<{ sys::T_A_Const }>(node, form),
            sys::T_Integer => self.common_node::<{ sys::T_Integer }>(node, form),
            sys::T_String => self.common_node::<{ sys::T_String }>(node, form),
            _ => stack::recurse(|| self.branch(node, form)),
        }
    }

    fn branch(&mut self, node: Raw<'_>, form: Form) {
        macro_rules! write_if_among {
            ($($tag:ident),*) => {
                match node.tag() {
                    $(sys::$tag => return self.common_node::<{ sys::$tag }>(node, form),)*
                    _ => {}
                }
            };
        }
        write_if_among!(T_A_Expr, T_Alias, T_BoolExpr, T_ColumnRef, T_FuncCall, T_RangeVar);
        write_if_among!(T_RawStmt, T_ResTarget, T_SelectStmt, T_TypeCast, T_TypeName);
        if node.tag() == sys::T_MultiAssignRef
            && self.repeats.get_or_insert_with(|| check_repeats(self.root)).is_err()
        {
            return;
        }
        self.any_object(match form {
            Form::Tagged => Object::Tagged(node),
            Form::Bare => Object::Fields(node),
        });
    }

    #[inline(never)]
    fn common_node<const TAG: sys::NodeTag>(&mut self, node: Raw<'_>, form: Form) {
        if form == Form::Tagged {
            self.out.push('{');
            self.key(const { schema_of(TAG).name });
        }
        self.out.push('{');
        node.visit_fields::<TAG>(
            #[inline(always)]
            |field, value| {
                if let Some((key, json)) = entry_for(TAG, field, value) {
                    self.entry(key, json);
                }
            },
        );
        self.close('}');
        if form == Form::Tagged {
            self.out.push('}');
        }
    }

    #[inline(never)]
    fn any_object(&mut self, object: Object<'_>) {
        self.out.push('{');
        let Ok(()) = object.for_each(|key, json| {
            self.entry(key, json);
            Ok::<(), Infallible>(())
        });
        self.close('}');
    }

    #[inline(always)]
    fn entry(&mut self, key: &str, json: Json<'_>) {
        self.key(key);
        self.value(json);
        self.out.push(',');
    }

    #[inline(always)]
    fn key(&mut self, key: &str) {
        self.out.push('"');
        self.out.push_str(key);
        self.out.push_str("\":");
    }

    /// Each entry or item is followed by a comma, and the bracket takes the place of the last.
    #[inline(always)]
    fn close(&mut self, bracket: char) {
        if self.out.ends_with(',') {
            self.out.truncate(self.out.len() - 1);
        }
        self.out.push(bracket);
    }
}

/// libpg_query also escapes `<` and `>`, so that its JSON is safe inside HTML.
fn string(mut text: &str, out: &mut String) {
    let needs_escape = |byte| matches!(byte, ..b' ' | b'"' | b'\\' | b'<' | b'>');
    out.push('"');
    while let Some(at) = text.bytes().position(needs_escape) {
        out.push_str(&text[..at]);
        match text.as_bytes()[at] {
            b'"' => out.push_str("\\\""),
            b'\\' => out.push_str("\\\\"),
            b'\x08' => out.push_str("\\b"),
            b'\x0c' => out.push_str("\\f"),
            b'\n' => out.push_str("\\n"),
            b'\r' => out.push_str("\\r"),
            b'\t' => out.push_str("\\t"),
            byte => _ = write!(out, "\\u{byte:04x}"),
        }
        text = &text[at + 1..];
    }
    out.push_str(text);
    out.push('"');
}
