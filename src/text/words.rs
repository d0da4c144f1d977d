//! Finds the bare words and signs of utility statements that are values. The tree has no locations
//! for them, so they are counted off from a token that it has one for.

use crate::Dialect;
use crate::ast::{DefElem, List, Node, ObjectType};
use crate::lex::{Lexeme, Token, Tokens};

/// The options of COPY, and of CREATE TYPE and its like, that take text. Their others take the name
/// of an object, or one of a few fixed words.
const TAKES_TEXT: &str = "category default delimiter encoding escape initcond lc_collate lc_ctype \
    locale minitcond null quote rules version";

/// Calls `add` with the offset of each such token that belongs to the node itself.
pub(super) fn find_values(node: Node<'_>, sql: &str, dialect: Dialect, mut add: impl FnMut(usize)) {
    let text = sql.as_bytes();
    let tokens_from = |offset| Tokens::starting_at(text, offset, dialect).without_comments();
    match node {
        Node::CreateTrigStmt(trigger) if !trigger.args().is_empty() => {
            let start = trigger.relation().and_then(|table| table.location());
            let arguments = start.map(|start| trigger_arguments(text, tokens_from(start)));
            arguments.into_iter().flatten().filter(is_name).for_each(|word| add(word.start));
        }
        Node::DefElem(option) if is_negative(option.arg()) => {
            let mut tokens = option.location().into_iter().flat_map(tokens_from);
            tokens.find(|token| token.is(text, "-")).into_iter().for_each(|sign| add(sign.start));
        }
        _ => {
            let Some((options, is_bracketed)) = options_of(node) else { return };
            for option in options {
                let Node::DefElem(option) = option else { continue };
                let Some(start) = option.location().filter(|_| is_value(node, option)) else {
                    continue;
                };
                let value = after_name(text, tokens_from(start));
                let value = value.take(if is_bracketed { usize::MAX } else { 1 });
                let words = value.take_while(|token| is_name(token) || token.is(text, "."));
                words.filter(is_name).for_each(|word| add(word.start));
            }
        }
    }
}

fn is_name(token: &Token) -> bool {
    matches!(token.kind, Lexeme::Word | Lexeme::QuotedName)
}

fn is_negative(value: Option<Node<'_>>) -> bool {
    match value {
        Some(Node::Integer(number)) => number < 0,
        Some(Node::Float(number)) => number.starts_with('-'),
        _ => false,
    }
}

/// The tokens between the parentheses of `EXECUTE FUNCTION name (…)`.
fn trigger_arguments(
    text: &[u8],
    tokens: impl Iterator<Item = Token>,
) -> impl Iterator<Item = Token> {
    let (mut depth, mut follows_execute) = (0_usize, false);
    let call = tokens.skip_while(move |token| {
        let is_call =
            depth == 0 && follows_execute && token.is_any(text, &["function", "procedure"]);
        depth =
            (depth + usize::from(token.is(text, "("))).saturating_sub(token.is(text, ")").into());
        follows_execute = token.is(text, "execute");
        !is_call
    });
    call.skip_while(|token| !token.is(text, "(")).take_while(|token| !token.is(text, ")"))
}

/// The tokens of an option after its name, and after any `=` or `AS`.
fn after_name(text: &[u8], tokens: impl Iterator<Item = Token>) -> impl Iterator<Item = Token> {
    let mut follows_dot = false;
    tokens.skip(1).skip_while(move |token| {
        let is_in_name = follows_dot || token.is(text, ".");
        follows_dot = token.is(text, ".");
        is_in_name || token.is_any(text, &["=", "as"])
    })
}

/// The node's options of the form `name = value`, and whether a comma or bracket ends each.
fn options_of(node: Node<'_>) -> Option<(List<'_>, bool)> {
    Some(match node {
        Node::CreateStmt(table) => (table.options(), true),
        Node::IntoClause(into) => (into.options(), true),
        Node::ViewStmt(view) => (view.options(), true),
        Node::IndexStmt(index) => (index.options(), true),
        Node::IndexElem(element) => (element.opclassopts(), true),
        Node::Constraint(index) if index.generated_when().is_none() => (index.options(), true),
        Node::AlterTableCmd(command) => (command.def()?.as_list(), true),
        Node::CreateTableSpaceStmt(space) => (space.options(), true),
        Node::AlterTableSpaceOptionsStmt(space) => (space.options(), true),
        Node::CreatePublicationStmt(publication) => (publication.options(), true),
        Node::AlterPublicationStmt(publication) => (publication.options(), true),
        Node::CreateSubscriptionStmt(subscription) => (subscription.options(), true),
        Node::AlterSubscriptionStmt(subscription) => (subscription.options(), true),
        Node::DefineStmt(define) => (define.definition(), true),
        Node::AlterTsDictionaryStmt(dictionary) => (dictionary.options(), true),
        Node::CopyStmt(copy) => (copy.options(), false),
        Node::CreatedbStmt(database) => (database.options(), false),
        Node::CreateExtensionStmt(extension) => (extension.options(), false),
        Node::AlterExtensionStmt(extension) => (extension.options(), false),
        Node::AlterDatabaseStmt(database) => (database.options(), false),
        _ => return None,
    })
}

/// Whether the option has a word or string for its argument, and that is not an object's name.
fn is_value(owner: Node<'_>, option: DefElem<'_>) -> bool {
    let is_among =
        |names: &str| names.split_whitespace().any(|name| Some(name) == option.defname());
    matches!(option.arg(), Some(Node::String(_) | Node::TypeName(_)))
        && match owner {
            Node::DefineStmt(define) if define.kind() == ObjectType::Tsdictionary => {
                !is_among("template")
            }
            Node::DefineStmt(_) | Node::CopyStmt(_) => is_among(TAKES_TEXT),
            Node::CreatedbStmt(_) | Node::AlterDatabaseStmt(_) => {
                !is_among("owner tablespace template")
            }
            Node::CreateExtensionStmt(_) => !is_among("schema"),
            _ => true,
        }
}
