//! Utility statements, through libpg_query's deparser.
//!
//! That deparser leaves some names unquoted and miswrites or misreads some types and expressions.
//! So it is given a copy of the tree with harmless stand-ins for such parts, which are then
//! replaced by our own spelling. Its output counts only if it parses back to the same tree; if not,
//! we try harder.

use super::writer::{Writer, is_keyword_anywhere, is_plain};
use crate::ast::build::{Builder, Mapper, Slot};
use crate::ast::kinds::takes_any_expression;
use crate::ast::raw::{Raw, Value};
use crate::ast::{Node, VariableSetKind};
use crate::ffi::{Arena, sys};
use crate::lex::{Lexeme, Tokens, is_operator_byte};
use crate::{Dialect, Error, ErrorKind, Limits, Tree};

const STAND_IN: &str = "zq7_stand_in_";

/// How hard to try. Queries, expressions and types are always hidden, and each level adds to the
/// one before.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Effort {
    Least,
    HideOddNames,
    ParenthesizeExpressions,
    /// This comes last, since the deparser also expects keywords in some fields.
    HideKeywords,
}

enum Hidden<'a> {
    Query(String),
    Sql(String),
    /// A name or a string, depending on how the deparser writes it.
    Text(&'a str),
}

pub(super) fn deparse(statement: Node<'_>, limits: Limits) -> Result<String, Error> {
    let limits = limits.max_bytes(usize::MAX);
    for effort in
        [Effort::Least, Effort::HideOddNames, Effort::ParenthesizeExpressions, Effort::HideKeywords]
    {
        let checked = attempt(statement, effort).and_then(|sql| {
            let tree = Tree::parse(&sql, Dialect::default(), limits)?;
            Ok((tree.statements().len() == 1
                && tree.statements().all(|again| again.is_same_as(statement)))
            .then_some(sql))
        });
        match checked {
            Ok(Some(sql)) => return Ok(sql),
            Err(error) if error.kind() == ErrorKind::OutOfMemory => return Err(error),
            _ => {}
        }
    }
    Err(Error::new(
        ErrorKind::Deparse,
        format!("this {} cannot be written as SQL", statement.type_name()),
    ))
}

fn attempt(statement: Node<'_>, effort: Effort) -> Result<String, Error> {
    let arena = Arena::new()?;
    let builder = Builder::new(&arena);
    let mut hider = Hider { builder, effort, hidden: Vec::new() };
    let Some(raw) = statement.raw() else { return Ok(String::new()) };
    let copy = builder.map(raw, &mut hider)?;
    let copy = hider.hide_text(copy)?;
    // SAFETY: trees come from the parser. Outside the parts that `Hider` hides, an edit only
    // changes names and such parts, or else has the parser build the statement again. `Hider` has put
    // stand-ins in place of the queries, expressions and types. Where a new name makes the deparser
    // expect other nodes, its assertions raise an error, and they are on in every build.
    let sql = unsafe { builder.deparse_in_c(copy) }?;
    reveal(&sql, &hider.hidden)
}

/// Whether libpg_query's deparser is given a stand-in for this node, unless it is inside a SET.
pub(crate) fn is_written_in_rust(node: Node<'_>, slot: Slot<'_>) -> bool {
    match node {
        Node::TypeName(_) => true,
        Node::AConst(_) => false,
        _ => node.is_query() || node.is_expression() && takes_any_expression(slot),
    }
}

struct Hider<'a> {
    builder: Builder<'a>,
    effort: Effort,
    hidden: Vec<Hidden<'a>>,
}

impl<'a> Hider<'a> {
    fn stand_in(&mut self, hidden: Hidden<'a>) -> String {
        self.hidden.push(hidden);
        format!("{STAND_IN}{}", self.hidden.len() - 1)
    }

    /// A node whose `field` is a list of one stand-in name.
    fn named(
        &mut self,
        tag: sys::NodeTag,
        field: &str,
        hidden: Hidden<'a>,
    ) -> Result<Raw<'a>, Error> {
        let name = self.builder.string(&self.stand_in(hidden))?;
        self.builder.node(tag, &[(field, Value::Child(self.builder.list(&[Some(name)])?))])
    }

    fn hide_text(&mut self, mut raw: Raw<'a>) -> Result<Raw<'a>, Error> {
        // The grammar's own names for the forms of SET TRANSACTION.
        if let Node::VariableSetStmt(set) = raw.node()
            && set.kind() == VariableSetKind::SetMulti
        {
            return Ok(raw);
        }
        for (index, (field, value)) in raw.fields().enumerate() {
            let Value::Text(Some(text)) = value else { continue };
            let is_operator = !text.is_empty() && text.bytes().all(is_operator_byte);
            let is_hidden = match is_plain(text) {
                true => {
                    self.effort >= Effort::HideKeywords
                        && is_keyword_anywhere(text)
                        && !is_expected_keyword(field.name, text)
                }
                false => {
                    self.effort >= Effort::HideOddNames && !is_operator && raw.tag() != sys::T_Float
                }
            };
            if is_hidden {
                let stand_in = self.stand_in(Hidden::Text(text));
                raw = self.builder.with_at(raw, &[(index, Value::Text(Some(&stand_in)))])?;
            }
        }
        Ok(raw)
    }
}

/// Whether the grammar itself puts this keyword in this field.
fn is_expected_keyword(field: &str, word: &str) -> bool {
    let words = match field {
        "defname" => {
            "analyze as concurrently escape format freeze from full null rows set verbose window"
        }
        "priv_name" => "create references select",
        "cmd_name" => "all select",
        _ => "",
    };
    words.split(' ').any(|expected| expected == word)
}

impl<'a> Mapper<'a> for Hider<'a> {
    fn enter(&mut self, raw: Raw<'a>, slot: Slot<'a>) -> Result<Option<Raw<'a>>, Error> {
        let (node, mut writer) = (raw.node(), Writer::new());
        match node {
            _ if node.is_query() => {
                writer.query(node);
                let column =
                    self.named(sys::T_ColumnRef, "fields", Hidden::Query(writer.finish()?))?;
                let target =
                    self.builder.node(sys::T_ResTarget, &[("val", Value::Child(Some(column)))])?;
                let targets = Value::Child(self.builder.list(&[Some(target)])?);
                self.builder.node(sys::T_SelectStmt, &[("targetList", targets)]).map(Some)
            }
            // The grammar allows only constants here, and the deparser has to see them.
            _ if matches!(slot.parent.node(), Node::VariableSetStmt(_)) && node.is_expression() => {
                Ok(Some(raw))
            }
            Node::TypeName(name) => {
                writer.type_name(Some(name));
                self.named(sys::T_TypeName, "names", Hidden::Sql(writer.finish()?)).map(Some)
            }
            _ if is_written_in_rust(node, slot) => {
                if self.effort < Effort::ParenthesizeExpressions {
                    writer.expression(node)
                } else {
                    writer.restricted(node)
                };
                self.named(sys::T_ColumnRef, "fields", Hidden::Sql(writer.finish()?)).map(Some)
            }
            _ => Ok(None),
        }
    }

    fn leave(&mut self, _: Raw<'a>, new: Raw<'a>, _: Slot<'a>) -> Result<Raw<'a>, Error> {
        self.hide_text(new)
    }
}

/// Replaces each token that holds a stand-in.
fn reveal(sql: &str, hidden: &[Hidden<'_>]) -> Result<String, Error> {
    let (mut writer, mut copied) = (Writer::new(), 0);
    for token in Tokens::new(sql.as_bytes(), Dialect::default()) {
        let word = sql[token.span()].trim_matches(['\'', '"', '$']);
        let number = word
            .split_at_checked(STAND_IN.len())
            .filter(|(start, _)| start.eq_ignore_ascii_case(STAND_IN));
        let Some(part) = number.and_then(|(_, number)| hidden.get(number.parse::<usize>().ok()?))
        else {
            continue;
        };
        let before = &sql[copied..token.start];
        match part {
            Hidden::Query(query) => {
                writer.push(before.strip_suffix("SELECT ").unwrap_or(before)).push(query)
            }
            Hidden::Sql(text) => writer.push(before).push(text),
            Hidden::Text(text)
                if matches!(token.kind, Lexeme::Literal(_)) || !(1..64).contains(&text.len()) =>
            {
                writer.push(before).string(text)
            }
            Hidden::Text(name) => writer.push(before).quoted_name(name),
        };
        copied = token.end;
    }
    writer.push(&sql[copied..]);
    writer.finish()
}
