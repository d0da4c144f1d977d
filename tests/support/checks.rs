//! Properties that must hold for any input. The tests and the fuzz targets both use them.

use pg_parameterize::ast::Node;
use pg_parameterize::{
    Dialect, Error, ErrorKind, Expr, Literals, NormalizeOptions, Parameterized, Parser, Rewriter,
    RewriterConfig, Scratch, TokenKind, Tree, normalize, parse, redact, scan,
};

/// Everything that a caller can see of a result.
pub fn observe(result: Result<Parameterized<'_>, Error>) -> Result<String, Error> {
    let statement = result?;
    let params = Vec::from_iter(
        statement.params().map(|param| (param.type_oid(), param.value(), param.span())),
    );
    let inline = Vec::from_iter(statement.inline_literals());
    let positions = Vec::from_iter(
        (1..statement.sql().len())
            .step_by(1 + statement.sql().len() / 12)
            .map(|at| statement.original_position(at)),
    );
    let (sql, skipped, summary) = (statement.sql(), statement.skipped(), statement.summary());
    Ok(format!("{sql} {params:?} {skipped:?} {inline:?} {positions:?} {summary:?}"))
}

/// The rewritten text parses, and has exactly the parameters that it has values for.
pub fn rewrite_is_well_formed(sql: &str, dialect: Dialect) {
    let parser = Parser::new().dialect(dialect);
    let Ok(statement) = parser.parameterize(sql) else { return };
    observe(Ok(statement.clone())).unwrap();
    assert_eq!(statement.params().count(), statement.params().len());
    if statement.skipped().is_some() {
        return assert_eq!((statement.sql(), statement.params().len()), (sql, 0));
    }
    let tree = parser
        .parse(statement.sql())
        .unwrap_or_else(|error| panic!("{}: {error}", statement.sql()));
    let mut numbers = Vec::from_iter(tree.walk().filter_map(|node| match node {
        Node::ParamRef(param) => Some((param.location(), param.number() as usize)),
        _ => None,
    }));
    numbers.sort();
    assert!(
        numbers.iter().map(|(_, number)| *number).eq(1..=statement.params().len()),
        "{}",
        statement.sql()
    );
    statement.summary().unwrap();
}

/// Under both policies and by each of its routes, a rewriter gives what parsing the statement does.
pub fn cached_agrees_with_uncached(statements: &[&str], dialect: Dialect) {
    let new = |literals| Rewriter::new(RewriterConfig::default().literals(literals).max_shapes(64));
    let (all, mut all_scratch) = (new(Literals::All), Scratch::default());
    let (varying, mut varying_scratch) = (new(Literals::Varying), Scratch::default());
    for sql in statements.iter().chain(statements) {
        let expected = observe(Parser::new().dialect(dialect).parameterize(sql));
        for scratch in [&mut all_scratch, &mut Scratch::default()] {
            assert_eq!(observe(all.rewrite(sql, dialect, scratch)), expected, "{sql}");
        }
        for scratch in [&mut varying_scratch, &mut Scratch::default()] {
            let owned = match varying.rewrite(sql, dialect, scratch) {
                Ok(statement) => statement.into_owned(),
                Err(error) => {
                    assert_eq!(Err(error), expected, "{sql}");
                    continue;
                }
            };
            let statement = owned.as_parameterized();
            assert_eq!(observe(statement.with_all_lifted()), expected, "{sql}");
            assert_eq!(
                observe(Ok(statement.clone())),
                observe_a_miss(&statement, dialect),
                "{sql}"
            );
        }
    }
}

/// What a miss on the statement's text gives under the policy `Varying`, after three other values
/// have been shown for each of its parameters and none for its other literals.
fn observe_a_miss(statement: &Parameterized<'_>, dialect: Dialect) -> Result<String, Error> {
    let rewriter = Rewriter::new(RewriterConfig::default().max_shapes(4));
    let sql = statement.original();
    let unused = (0x7f00_u32..).map(|n| (n, format!("{n:b}")));
    let unused = unused.filter(|(n, bits)| !sql.contains(&n.to_string()) && !sql.contains(bits));
    for (n, bits) in unused.take(if statement.params().is_empty() { 0 } else { 3 }) {
        let mut other = sql.to_owned();
        for param in Vec::from_iter(statement.params()).iter().rev() {
            let token =
                sql[param.span()].trim_start_matches(|c: char| c == '-' || c.is_whitespace());
            // The new token starts as the old one did, so that it cannot join the one before it.
            let value = match token.as_bytes()[0] {
                b'0'..=b'9' => format!("{n}"),
                b'.' => format!(".{n}"),
                b'\'' => format!("'{n}'"),
                b'$' => format!("$${n}$$"),
                b'b' | b'B' | b'x' | b'X' => format!("B'{bits}'"),
                _ => format!("E'{n}'"),
            };
            other.replace_range(param.span().end - token.len()..param.span().end, &value);
        }
        rewriter.rewrite(&other, dialect, &mut Scratch::default())?;
    }
    let misses = rewriter.stats().misses();
    let observed = observe(rewriter.rewrite(sql, dialect, &mut Scratch::default()));
    let stats = rewriter.stats();
    assert!(stats.misses() > misses || stats.hits() == 0, "{sql}");
    observed
}

/// With comments dropped, a hit gives what a miss does, and the same statement as with them.
pub fn dropping_comments_changes_nothing_else(statements: &[&str]) {
    let new = || {
        Rewriter::new(
            RewriterConfig::default().literals(Literals::All).drop_comments(true).max_shapes(64),
        )
    };
    let (rewriter, mut scratch, dialect) = (new(), Scratch::default(), Dialect::default());
    for sql in statements.iter().chain(statements) {
        let result = rewriter.rewrite(sql, dialect, &mut scratch);
        if let Ok(statement) = &result {
            assert!(
                parse(statement.sql()) == parse(Parser::new().parameterize(sql).unwrap().sql()),
                "{sql}"
            );
        }
        assert_eq!(
            observe(result),
            observe(new().rewrite(sql, dialect, &mut Scratch::default())),
            "{sql}"
        );
    }
}

fn assert_parses_as(sql: &str, tree: &Tree) {
    match parse(sql) {
        Ok(again) => assert!(again == *tree, "{sql}\n{tree:?}\n{again:?}"),
        // Added parentheses can take a deep tree past the parser's own limit.
        Err(error) => assert_eq!(error.kind(), ErrorKind::Limit, "{sql}: {error}"),
    }
}

/// Returns whether the tree could be written.
pub fn round_trips(tree: &Tree) -> bool {
    match tree.deparse() {
        Ok(sql) => assert_parses_as(&sql, tree),
        Err(error) => {
            assert_eq!(error.kind(), ErrorKind::Deparse);
            return false;
        }
    }
    true
}

/// After each edit that `choices` selects, a tree that could be written still can, and reads back
/// the same. An edit that fails leaves the tree as it was.
pub fn edits_leave_a_writable_tree(sql: &str, replacement: &str, choices: u64) {
    let Ok(mut tree) = parse(sql) else { return };
    // A few constructs have no spelling, which is not the fault of an edit.
    let new_alone = parse(&format!("SELECT ({replacement}\n)"));
    let must_be_writable = round_trips(&tree) && new_alone.ok().is_none_or(|new| round_trips(&new));

    let mut bits = (0..).map(|index| choices >> (index % 64) & 1 == 1);
    let mut choose = || bits.next().unwrap();
    let new = Expr::sql(replacement);
    for edit in 0..5 {
        let before = (tree.deparse(), tree.fingerprint(), tree.summary());
        let outcome = match edit {
            0..4 if !choose() => continue,
            0 => tree.add_condition(0, &new),
            1 => tree.set_limit(0, &new),
            2 => tree.rename_relation(None, "t", replacement).map(drop),
            3 => tree.rename_schema("s", replacement).map(drop),
            _ => {
                let chosen = |_: Node<'_>| match choose() && choose() {
                    true if choose() => Some(Expr::param(7)),
                    true => Some(new.clone()),
                    false => None,
                };
                tree.replace_expressions(chosen).map(drop)
            }
        };
        let after = (tree.deparse(), tree.fingerprint(), tree.summary());
        assert!(outcome.is_ok() || after == before, "edit {edit} failed, yet changed {sql}");
        let is_writable = round_trips(&tree);
        assert!(is_writable || !must_be_writable, "edit {edit} with {replacement} spoils {sql}");
    }
}

/// No string survives normalizing, and no string or number survives redacting, whether or not the
/// text parses.
pub fn no_value_survives(sql: &str) {
    const STRINGS: &[TokenKind] = &[TokenKind::String, TokenKind::BitString];
    const VALUES: &[TokenKind] = &[TokenKind::String, TokenKind::BitString, TokenKind::Number];
    let has_none = |text: &str, kinds: &[TokenKind]| {
        let tokens = match scan(text) {
            Ok(tokens) => tokens,
            // The scanner also refuses some text that is no value, such as an empty name or a NUL.
            Err(error) => {
                let is_about_value = ["string", "literal", "Unicode"].iter().any(|word| {
                    error.message().split(" at or near").next().unwrap().contains(word)
                });
                assert!(scan(sql).is_err() || error.kind() == ErrorKind::Limit, "{text}: {error}");
                return assert!(!is_about_value, "{text}: {error}");
            }
        };
        let mut previous = "";
        for token in tokens.iter().filter(|token| token.kind() != TokenKind::Comment) {
            // The escape character of a Unicode name is part of the name.
            let is_in_name = previous.eq_ignore_ascii_case("uescape") && text.contains("&\"");
            assert!(is_in_name || !kinds.contains(&token.kind()), "{text}");
            previous = &text[token.span()];
        }
    };
    let options = NormalizeOptions::default().strip_comments(true).squash_lists(true);
    has_none(&redact(sql), VALUES);
    has_none(&Parser::new().redact(sql, options), VALUES);
    if parse(sql).is_err() {
        return;
    }
    let normalized = normalize(sql).unwrap();
    has_none(&normalized, STRINGS);
    has_none(&Parser::new().normalize(sql, options).unwrap(), STRINGS);
    // Looking for lists makes it read every token, which is the slow twin of leaping between
    // literals.
    let squashing = NormalizeOptions::default().squash_lists(true);
    let slow = Parser::new().normalize(sql, squashing).unwrap();
    assert!(slow.contains("/*, ... */") || slow == normalized, "{slow}");
}
