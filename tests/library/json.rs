//! Trees against libpg_query's own JSON. That has every field and location, so these tests also
//! show that our lexer and allocator give the tree that PostgreSQL's do.

#[path = "../support/libpg_query.rs"]
mod libpg_query;

use pg_parameterize::ast::Node;
use pg_parameterize::*;
use pg_query::ParserOptions;
use proptest::prelude::*;

use crate::support::{corpus, generate, seeded};

#[track_caller]
fn assert_same_json(sql: &str) {
    let off = Dialect::default().standard_conforming_strings(false);
    for (dialect, options) in [
        (Dialect::default(), ParserOptions::DEFAULT),
        (off, ParserOptions::DISABLE_STANDARD_CONFORMING_STRINGS),
    ] {
        let tree = Parser::new().dialect(dialect).parse(sql).ok();
        let json = tree.as_ref().map(|tree| tree.to_json().unwrap());
        assert_eq!(json, libpg_query::json(sql, options), "{sql}");
        #[cfg(feature = "serde")]
        if let (Some(tree), Some(json)) = (tree, json) {
            let escaped = serde_json::to_string(&tree).unwrap();
            assert_eq!(escaped.replace('<', "\\u003c").replace('>', "\\u003e"), json);
        }
    }
}

#[test]
fn the_corpus_gives_libpg_querys_json() {
    let corpus = corpus();
    corpus.iter().for_each(|sql| assert_same_json(sql));
    assert_same_json(&corpus.join("\n;"));
}

#[test]
fn empty_and_zero_values_are_kept_or_left_out_as_in_libpg_query() {
    for sql in [
        "",
        "; -- nothing",
        "SELECT 0, -1, false, true, '', NULL, 0.0, B'', X'1f', U&'\\0061', 0x1F",
        "SELECT E'\\b\\f\\n\\r\\t\\x01\\x7f\"\\\\ <é😀>/' AS \"<a>\"",
        "SELECT DISTINCT a[0:], f(), * FROM f() AS t, ROWS FROM (g(), h() AS (a int))",
        "COMMENT ON TABLE t IS ''",
        "CREATE SEQUENCE s NO CYCLE START 0",
        "CREATE FOREIGN TABLE IF NOT EXISTS t (a int) SERVER s OPTIONS (a '')",
        "CREATE TABLE t (LIKE u INCLUDING ALL, a int REFERENCES u) PARTITION BY HASH (a)",
        "CREATE AGGREGATE a (*) (sfunc = f); DROP OPERATOR + (NONE, int); FETCH ALL FROM c",
        "ALTER TYPE e ADD VALUE ''; ALTER EXTENSION e ADD TABLE t; SECURITY LABEL ON ROLE r IS ''",
        "UPDATE t SET (a, b, c) = (SELECT 1, 2, 3)",
    ] {
        assert!(parse(sql).is_ok(), "{sql}");
        assert_same_json(sql);
    }
}

#[test]
fn every_mode_gives_libpg_querys_tree() {
    for (mode, options, sql) in [
        (ParseMode::PlpgsqlExpression, ParserOptions::PLPGSQL_EXPR, "1 + f(a) FROM t"),
        (ParseMode::PlpgsqlAssignment1, ParserOptions::PLPGSQL_ASSIGN1, "a[1] := f(a) FROM t"),
        (ParseMode::PlpgsqlAssignment2, ParserOptions::PLPGSQL_ASSIGN2, "a.b = f(a) FROM t"),
        (ParseMode::PlpgsqlAssignment3, ParserOptions::PLPGSQL_ASSIGN3, "a.b.c := f(a) FROM t"),
    ] {
        let tree = Parser::new().parse_as(sql, mode).unwrap();
        assert_eq!(tree.to_json().ok(), libpg_query::json(sql, options));
        let summary = tree.summary();
        assert_eq!((summary.tables_read()[0].name(), summary.functions()[0].name()), ("t", "f"));
        assert_eq!(Parser::new().parse_as("a.b := +", mode).unwrap_err().kind(), ErrorKind::Syntax);
        assert!(tree.deparse().is_ok() || mode != ParseMode::PlpgsqlExpression);
    }
    let tree = Parser::new().parse_as("s.t(1)[]", ParseMode::TypeName).unwrap();
    assert!(matches!(Vec::from_iter(tree.statements())[..], [Node::TypeName(_)]));
    assert!(tree.to_json().unwrap().contains(r#""stmts":[{"stmt":{"TypeName":{"names":"#));
    assert!(tree.fingerprint().is_ok());
    assert!(tree.deparse().is_ok_and(|sql| sql == "s.t(1)[]") || tree.deparse().is_err());
    assert!(Parser::new().parse_as("int; SELECT 1", ParseMode::TypeName).is_err());
}

#[test]
fn keywords_have_libpg_querys_categories() {
    use KeywordCategory::*;
    use pg_query::protobuf::KeywordKind as Theirs;
    let headers = concat!(env!("LIBPG_QUERY_SOURCE"), "/src/postgres/include/parser/kwlist.h");
    let headers = std::fs::read_to_string(headers).unwrap();
    let lines = headers.lines().filter_map(|line| line.strip_prefix("PG_KEYWORD(\""));
    let keywords = Vec::from_iter(lines.map(|line| line.split('"').next().unwrap()));
    assert!(keywords.len() > 400);
    for keyword in keywords {
        for word in [keyword.to_uppercase(), format!("{keyword}s"), keyword[1..].to_owned()] {
            let expected = match pg_query::scan(&word).unwrap().tokens[0].keyword_kind() {
                Theirs::NoKeyword => None,
                Theirs::UnreservedKeyword => Some(Unreserved),
                Theirs::ColNameKeyword => Some(ColumnName),
                Theirs::TypeFuncNameKeyword => Some(TypeOrFunctionName),
                Theirs::ReservedKeyword => Some(Reserved),
            };
            assert_eq!(keyword_category(&word), expected, "{word}");
        }
        assert_same_json(&format!("SELECT {keyword}"));
    }
    for word in ["", "select\0", " select", "\"select\"", "current_timestam"] {
        assert_eq!(keyword_category(word), None, "{word:?}");
    }
}

#[test]
fn a_deep_tree_is_written_on_a_small_stack() {
    let work = || {
        let tree = parse(&format!("SELECT 1{}", " + 1".repeat(4_900))).unwrap();
        let json = tree.to_json().unwrap();
        assert_eq!(json.matches("A_Expr").count(), 4_900);
        #[cfg(feature = "serde")]
        assert_eq!(serde_json::to_string(&tree).unwrap(), json);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

#[test]
fn a_shared_source_is_not_repeated_without_bound() {
    let nest = |inner| format!("UPDATE t SET (a, b, c, d) = (WITH w AS ({inner}) SELECT 1)");
    let nested = (0..40).fold("SELECT 1".to_owned(), |inner, _| nest(inner));
    let wide = format!("UPDATE t SET (a{}) = ROW('{}')", ", a".repeat(999), "x".repeat(1 << 20));
    for sql in [nested, wide] {
        let tree = parse(&sql).unwrap();
        assert_eq!(tree.to_json().unwrap_err().kind(), ErrorKind::Limit);
        #[cfg(feature = "serde")]
        assert!(serde_json::to_string(&tree).is_err());
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn generated_statements_give_libpg_querys_json(sql in generate::statement(), cut in 0..400_usize) {
        assert_same_json(&sql);
        // Both must also reject the same texts.
        assert_same_json(&String::from_iter(sql.chars().take(cut)));
    }
}
