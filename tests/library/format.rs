use pg_parameterize::{Dialect, ErrorKind, FormatOptions, Parser, TokenKind, format, scan};
use proptest::prelude::*;

use crate::support::toolkit::formats_faithfully;
use crate::support::{corpus, generate, seeded};

const STYLE: &str = include_str!("../data/formatted.sql");

#[test]
fn the_model_file_is_what_its_flattened_text_becomes() {
    let (mut flat, mut previous_end) = (String::new(), 0);
    for token in scan(STYLE).unwrap() {
        let (gap, text) = (&STYLE[previous_end..token.span().start], &STYLE[token.span()]);
        let keeps_gap = token.kind() == TokenKind::Comment || flat.ends_with([';', '\n']);
        flat += if keeps_gap { gap } else { "  " };
        flat += text;
        previous_end = token.span().end;
        if text.starts_with("--") {
            flat.push('\n');
            previous_end += 1;
        }
    }
    assert!(flat.lines().count() * 2 < STYLE.lines().count());
    assert_eq!(formats_faithfully(&flat, 80).unwrap(), STYLE.trim_end());
}

#[test]
fn keywords_are_capitals_and_names_keep_their_spelling() {
    for (sql, expected) in [
        (
            "select name, t.from, 1 as order, left(key,1) from Data",
            "SELECT name, t.from, 1 AS order, left(key, 1) FROM Data",
        ),
        (
            "select first from t order by first nulls first",
            "SELECT first FROM t ORDER BY first NULLS FIRST",
        ),
        ("alter table t add primary key(key)", "ALTER TABLE t ADD PRIMARY KEY (key)"),
        (
            "select a::timestamp(3) with time zone,cast(b as Int [ ])",
            "SELECT a::timestamp(3) with time zone, CAST(b AS Int[])",
        ),
        ("grant select(name),usage on t to admin", "GRANT SELECT (name), USAGE ON t TO admin"),
        (
            "explain(costs off,verbose)select-1,- -a,a[1:2],n'x'",
            "EXPLAIN (COSTS OFF, VERBOSE) SELECT -1, - -a, a[1:2], n'x'",
        ),
        ("set client_min_messages to error", "SET client_min_messages TO error"),
    ] {
        assert_eq!(formats_faithfully(sql, 80).unwrap(), expected);
    }
}

#[test]
fn comments_stay_beside_what_they_follow() {
    for (sql, expected) in [
        ("", ""),
        (" -- only\r\n\r\n\r\n/* these */ ", "-- only\n\n/* these */"),
        ("select a -- one\n, b -- two\n;", "SELECT\n    a, -- one\n    b; -- two"),
        ("select /*+ hint */ a from t /* app */;;", "SELECT /*+ hint */ a FROM t /* app */;\n;"),
        ("select f(a\n-- last\n)", "SELECT\n    f(\n        a\n        -- last\n    )"),
    ] {
        assert_eq!(formats_faithfully(sql, 80).unwrap(), expected);
    }
}

#[test]
fn the_corpus_formats_within_the_width() {
    for sql in corpus() {
        formats_faithfully(&sql, 20).unwrap();
        let text = formats_faithfully(&sql, 60).unwrap();
        let has_long_token = scan(&sql).unwrap().iter().any(|token| token.span().len() > 24);
        assert!(has_long_token || text.lines().all(|line| line.chars().count() <= 60), "{text}");
    }
}

#[test]
fn formatting_follows_the_dialect_and_reports_errors() {
    let parser = Parser::new().dialect(Dialect::default().standard_conforming_strings(false));
    let text = parser.format(r"select 'it\'s  so'", FormatOptions::default());
    assert_eq!(text.unwrap(), r"SELECT 'it\'s  so'");
    let error = format("select 1; select * form t").unwrap_err();
    assert_eq!((error.kind(), error.position()), (ErrorKind::Syntax, Some(20)));
}

#[test]
fn deep_and_long_statements_format_on_a_small_stack_in_linear_space() {
    let run = || {
        for sql in [
            format!("SELECT {}a{}", "(".repeat(4000), ")".repeat(4000)),
            format!("SELECT {}1{}", "(SELECT ".repeat(1000), ")".repeat(1000)),
            format!("SELECT {}1{}", "CASE WHEN a THEN ".repeat(1000), " END".repeat(1000)),
            format!("SELECT a{}", " + b".repeat(4000)),
            format!("SELECT 1{}", ", 1 AS key, (SELECT FROM t FOR KEY SHARE)".repeat(500)),
        ] {
            assert!(formats_faithfully(&sql, 80).unwrap().len() < 50 * sql.len());
        }
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(run).unwrap().join().unwrap();
}

const GAPS: &[&str] =
    &[" ", " ", " ", "\n", " -- a\n", "\n-- b\n", " /* c */ ", "\n\n/* d\n*/", "\r\n/**/--e\r"];

proptest! {
    #![proptest_config(seeded(600))]

    #[test]
    fn comments_anywhere_are_kept_at_any_width(
        sql in prop_oneof![3 => prop::sample::select(corpus()), 1 => generate::statement()],
        gaps in prop::collection::vec(prop::sample::select(GAPS), 1..20),
        width in 0_usize..100,
    ) {
        let sql = format!("{sql}\n; SELECT 1");
        let (mut commented, mut copied) = (String::new(), 0);
        // The prefix of `N'…'` is a token, and nothing may come between it and its string.
        let tokens = scan(&sql).unwrap().into_iter().filter(|it| it.kind() != TokenKind::String);
        for (token, gap) in tokens.zip(gaps.iter().cycle()) {
            commented.extend([&sql[copied..token.span().start], gap]);
            copied = token.span().start;
        }
        prop_assert!(formats_faithfully(&(commented + &sql[copied..]), width).is_some());
    }
}
