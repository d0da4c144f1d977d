//! Properties of edits, spans, formatting and truncation that must hold for any input. The tests
//! and the fuzz targets both use them.

use pg_parameterize::ast::{List, Node};
use pg_parameterize::{
    ErrorKind, FormatOptions, Parser, Place, TokenKind, Tree, parse, scan, truncate,
};

/// The comments, and the other tokens in lower case.
fn comments_and_words(sql: &str) -> (Vec<&str>, Vec<String>) {
    let (comments, words): (Vec<_>, Vec<_>) =
        scan(sql).unwrap().into_iter().partition(|token| token.kind() == TokenKind::Comment);
    (
        comments.iter().map(|token| &sql[token.span()]).collect(),
        words.iter().map(|token| sql[token.span()].to_ascii_lowercase()).collect(),
    )
}

/// Text that parses is formatted, to the same tree, comments and words, and then stays as it is.
pub fn formats_faithfully(sql: &str, width: usize) -> Option<String> {
    let format = |sql: &str| Parser::new().format(sql, FormatOptions::default().width(width));
    let Ok(tree) = parse(sql) else {
        assert_eq!(format(sql).err(), parse(sql).err());
        return None;
    };
    let text = format(sql).unwrap_or_else(|error| panic!("{sql}: {error}"));
    assert!(parse(&text).unwrap() == tree, "{text}");
    assert_eq!(comments_and_words(&text), comments_and_words(sql));
    assert_eq!(format(&text).unwrap(), text, "{sql}");
    Some(text)
}

pub fn truncation_fits(sql: &str, max_bytes: usize) {
    let short = truncate(sql, max_bytes);
    assert!(short.len() <= max_bytes && (sql.len() > max_bytes || short == sql), "{short}");
}

/// A node's span is inside that of its parent, and an expression's parses as the expression does.
/// Returns how many nodes have a span, and how many there are.
pub fn spans_nest(sql: &str) -> (usize, usize) {
    let Ok(tree) = parse(sql) else { return (0, 0) };
    let (spans, mut found, mut all) = (tree.spans(sql), 0, 0);
    let mut pending = Vec::from_iter(tree.statements().map(|node| (node, 0..sql.len())));
    while let Some((node, outer)) = pending.pop() {
        let span = spans.of(node);
        all += usize::from(node.walk().next().is_some());
        if let Some(span) = span.clone() {
            found += 1;
            let text = &sql[span.clone()];
            assert!(outer.start <= span.start && span.end <= outer.end, "{text} in {sql}");
            if let (Node::AExpr(_) | Node::FuncCall(_) | Node::TypeCast(_), Ok(written)) =
                (node, tree.deparse_node(node))
            {
                let read = |text: &str| parse(&format!("SELECT ({text}\n)")).unwrap();
                assert!(read(text) == read(&written), "{text} is not {written}");
            }
        }
        pending.extend(node.children().map(|child| (child, span.clone().unwrap_or(outer.clone()))));
    }
    (found, all)
}

/// Fields that many nodes have, and that are often empty.
#[rustfmt::skip]
const FIELDS: [&str; 16] = [
    "where_clause", "target_list", "sort_clause", "limit_count", "alias", "args", "options", "name",
    "constraints", "relation", "schemaname", "cols", "objects", "arg", "def", "type_name",
];

fn name_parts(node: Node<'_>) -> Option<List<'_>> {
    match node {
        Node::ColumnRef(column) => Some(column.fields()),
        Node::FuncCall(call) => Some(call.funcname()),
        Node::TypeName(name) => Some(name.names()),
        Node::DropStmt(drop) => Some(drop.objects().get(0)?.as_list()),
        _ => None,
    }
}

/// Makes one to three changes that `seed` picks, with `text` or the text of one of the tree's own
/// nodes. The tree then reads back from its SQL, or else the edit has failed and changed nothing.
/// Returns whether it succeeded.
pub fn any_edit_is_whole_or_nothing(sql: &str, text: &str, mut seed: u64) -> bool {
    let Ok(mut tree) = parse(sql) else { return false };
    let mut pick = |count: usize| {
        seed = seed.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (seed >> 33) as usize % count
    };
    let outcome = tree.edit(|tree: &Tree, edits| {
        let nodes = Vec::from_iter(tree.walk().filter(|node| node.walk().next().is_some()));
        for _ in 0..[1, 1, 2, 3][pick(4)].min(nodes.len()) {
            let node = nodes[pick(nodes.len())];
            let place = match (pick(3), name_parts(node)) {
                (0, Some(parts)) => Place::item(parts, pick(2)),
                (0, None) => Place::field(node, FIELDS[pick(FIELDS.len())]),
                _ => node.into(),
            };
            let other = [node, nodes[pick(nodes.len())]][pick(2)];
            let new = tree.deparse_node(other).ok().filter(|_| pick(3) > 0).unwrap_or(text.into());
            match pick(8) {
                0 | 1 => edits.replace(place, new),
                2 | 3 => edits.remove(place),
                4 => edits.insert_before(place, new),
                5 => edits.insert_after(place, new),
                6 => edits.push(place, new),
                _ => edits.rename(place, text),
            }
        }
        Ok(())
    });
    if outcome.is_err() {
        assert!(tree == parse(sql).unwrap(), "{sql}");
        return false;
    }
    // These would panic on some trees that the grammar cannot produce.
    let _ = (tree.summary(), tree.keys(), tree.filter_columns(), tree.fingerprint());
    match tree.deparse() {
        Ok(edited) => assert!(parse(&edited).unwrap() == tree, "{sql} became {edited}"),
        // A few statements have no spelling, and one may have been left alone or put in whole.
        Err(error) => {
            assert_eq!(error.kind(), ErrorKind::Deparse);
            let is_unwritable = |sql| parse(sql).is_ok_and(|tree| tree.deparse().is_err());
            assert!(is_unwritable(sql) || is_unwritable(text), "{text} spoils {sql}");
        }
    }
    true
}
