use pg_parameterize::{
    NormalizeOptions, Parser, TokenKind, fingerprint, normalize, parse, redact, scan, split,
    truncate,
};
use pg_query::{FingerprintOptions, ParserOptions};
use proptest::prelude::*;

use crate::support::{checks, corpus, generate, reports, seeded, toolkit};

#[test]
fn normalize_takes_out_values_and_leaves_structure() {
    for (sql, expected) in [
        ("SELECT -(2), a -3, - 4, true, NULL limit'1'", "SELECT ($1), a -$2, $3, $4, $5 limit $6"),
        ("SELECT a ORDER BY 4111111", "SELECT a ORDER BY $1"),
        ("SELECT -true, a - b", "SELECT $1, a - b"),
        ("SELECT $2, 'a', $1", "SELECT $2, $3, $1"),
        (
            "SELECT a::varchar(9), b::float(3), 5 GROUP BY 1 ORDER BY 2",
            "SELECT a::varchar(9), b::float(3), $1 GROUP BY 1 ORDER BY 2",
        ),
        ("SELECT interval '1' day, U&'!0061' UESCAPE '!'", "SELECT interval $1 day, $2"),
        ("SET app.key = hunter2; SET x TO \"Two\"", "SET app.key = $1; SET x TO $2"),
        ("BEGIN ISOLATION LEVEL SERIALIZABLE", "BEGIN ISOLATION LEVEL SERIALIZABLE"),
        (
            "CREATE TABLE t (a int DEFAULT 7); EXECUTE p('x')",
            "CREATE TABLE t (a int DEFAULT $1); EXECUTE p($2)",
        ),
    ] {
        assert_eq!(normalize(sql).unwrap(), expected);
    }
}

#[test]
fn normalize_takes_out_bare_words_that_are_values() {
    for (sql, expected) in [
        (
            "CREATE TRIGGER g AFTER INSERT ON execute WHEN (f(a)) EXECUTE FUNCTION s.f(hunter2, \"B\", select, 1)",
            "CREATE TRIGGER g AFTER INSERT ON execute WHEN (f(a)) EXECUTE FUNCTION s.f($1, $2, $3, $4)",
        ),
        ("COPY t TO STDOUT (FORMAT csv, NULL nil)", "COPY t TO STDOUT (FORMAT csv, NULL $1)"),
        (
            "ALTER TABLE t SET (toast.a = off, b = -1, c)",
            "ALTER TABLE t SET (toast.a = $1, b = $2, c)",
        ),
        (
            "CREATE INDEX ON t (a ops (k = v)) WITH (k = v)",
            "CREATE INDEX ON t (a ops (k = $1)) WITH (k = $2)",
        ),
        (
            "ALTER SUBSCRIPTION s SET (slot_name = mine)",
            "ALTER SUBSCRIPTION s SET (slot_name = $1)",
        ),
        (
            "CREATE DATABASE d ENCODING utf8 OWNER ann LOCALE = \"C\"",
            "CREATE DATABASE d ENCODING $1 OWNER ann LOCALE = $2",
        ),
        (
            "CREATE EXTENSION e VERSION v1 SCHEMA s; ALTER EXTENSION e UPDATE TO v2",
            "CREATE EXTENSION e VERSION $1 SCHEMA s; ALTER EXTENSION e UPDATE TO $2",
        ),
        (
            "CREATE AGGREGATE a (int) (sfunc = f, initcond = seed)",
            "CREATE AGGREGATE a (int) (sfunc = f, initcond = $1)",
        ),
        (
            "CREATE TEXT SEARCH DICTIONARY d (template = t, stopwords = mine)",
            "CREATE TEXT SEARCH DICTIONARY d (template = t, stopwords = $1)",
        ),
        (
            "CREATE SEQUENCE s AS int INCREMENT BY -2 OWNED BY t.a",
            "CREATE SEQUENCE s AS int INCREMENT BY $1 OWNED BY t.a",
        ),
    ] {
        assert_eq!(normalize(sql).unwrap(), expected);
        checks::no_value_survives(sql);
    }
}

#[test]
fn truncation_keeps_the_outline() {
    for (sql, max_bytes, expected) in [
        ("SELECT  a -- c", 14, "SELECT  a -- c"),
        ("SELECT  a -- c\n FROM t", 15, "SELECT a FROM t"),
        (
            "SELECT a, b, c, d FROM t WHERE name = 'x' AND b",
            40,
            "SELECT ... FROM t WHERE name = 'x' AND b",
        ),
        (
            "SELECT a, b, c, d FROM t WHERE name = 'x' AND b",
            36,
            "SELECT a, b, c, d FROM t WHERE ...",
        ),
        ("SELECT a, b, c, d FROM t WHERE name = 'x' AND b", 27, "SELECT ... FROM t WHERE ..."),
        (
            "INSERT INTO t (a, b) VALUES (1, 2), (3, 4) RETURNING a",
            45,
            "INSERT INTO t (a, b) VALUES ... RETURNING a",
        ),
        ("WITH x AS (SELECT a FROM y JOIN z USING (k)) TABLE x", 25, "WITH x AS (...) TABLE x"),
        ("DO $$ BEGIN PERFORM 1; END $$ LANGUAGE plpgsql", 30, "DO ... LANGUAGE plpgsql"),
        ("DROP TABLE ééé", 15, "DROP TABLE ..."),
        ("DROP TABLE t", 2, ".."),
    ] {
        assert_eq!(truncate(sql, max_bytes), expected);
    }
    for sql in corpus() {
        (0..sql.len()).step_by(13).for_each(|max_bytes| toolkit::truncation_fits(&sql, max_bytes));
    }
}

#[test]
fn fingerprint_options_equal_libpg_querys() {
    let tables =
        "SELECT FROM s.t_2024 x JOIN u_01 ON a FOR UPDATE OF x; CREATE INDEX ON s.t_12 (a)";
    for sql in corpus().iter().map(String::as_str).chain([tables]) {
        let tree = parse(sql).unwrap();
        for bits in [1, 2, 3, 16, 19] {
            let options = pg_parameterize::FingerprintOptions::default()
                .ignore_aliases(bits & 1 != 0)
                .include_schemas(bits & 2 != 0)
                .full_table_names(bits & 16 != 0);
            let theirs = pg_query::fingerprint(sql, 0, bits).unwrap();
            assert_eq!(tree.fingerprint_with(options).unwrap().value(), theirs.value, "{sql}");
        }
    }
}

#[test]
fn options_strip_comments_and_squash_lists() {
    let options = NormalizeOptions::default().strip_comments(true).squash_lists(true);
    for (sql, expected) in [
        ("/* a */ SELECT/**/b -- c\n FROM t -- d", "SELECT b FROM t"),
        (
            "SELECT a IN (1, -2, 'x'::s.t), ARRAY[1, NULL], 3",
            "SELECT a IN ($1 /*, ... */), ARRAY[$2 /*, ... */], $3",
        ),
        ("SELECT a IN (1), a IN (1, b), f(1, 2)", "SELECT a IN ($1), a IN ($2, b), f($3, $4)"),
    ] {
        assert_eq!(Parser::new().normalize(sql, options).unwrap(), expected);
    }
}

#[test]
fn normalize_agrees_with_pg_query_on_plain_statements() {
    for sql in [
        "SELECT a, 1 FROM t WHERE b IN ('x', -2.5) AND c = true ORDER BY 1 LIMIT 3",
        "UPDATE t SET a = NULL, b = E'\\n' WHERE c = $1",
        "SET a = 'b'",
    ] {
        assert_eq!(normalize(sql).unwrap(), pg_query::normalize(sql).unwrap());
    }
}

#[test]
fn every_planted_literal_is_gone() {
    let mut planted = 0;
    for sql in corpus().into_iter().chain(reports().into_iter().flat_map(|(_, queries)| queries)) {
        checks::no_value_survives(&sql);
        for token in scan(&sql)
            .unwrap()
            .iter()
            .filter(|token| matches!(token.kind(), TokenKind::String | TokenKind::Number))
        {
            for secret in [
                "'canary'",
                "E'\\'canary'",
                "$q$canary$q$",
                "U&'canary' UESCAPE '!'",
                "'x'\n'canary'",
                "424242.5",
            ] {
                let sql =
                    format!("{} {secret} {}", &sql[..token.span().start], &sql[token.span().end..]);
                for text in normalize(&sql).into_iter().chain([redact(&sql)]) {
                    assert!(!text.contains("canary") && !text.contains("424242"), "{text}");
                    planted += 1;
                }
            }
        }
    }
    assert!(planted > 10_000);
}

#[test]
fn redact_hides_values_wherever_the_text_is_cut() {
    let sql = "INSERT INTO t VALUES ('Z''Z', E'Z\\'Z', $a$Z$$Z$a$, -777.7e7, U&'Z', 7Z) -- it's";
    for (cut, _) in sql.char_indices() {
        checks::no_value_survives(&sql[..cut]);
        assert!(!redact(&sql[..cut]).contains(['Z', '7']), "{}", redact(&sql[..cut]));
    }
}

#[test]
fn redact_tells_signs_from_subtractions_as_normalize_does() {
    for sql in [
        "SELECT -1, - 2, -.5 FROM t WHERE x BETWEEN -5 AND -9 OR -1 < a LIMIT -1 OFFSET -2",
        "SELECT CASE -1 WHEN -2 THEN -3 ELSE -4 END - 5, a IS DISTINCT FROM -6, (-7)",
        "SELECT b - 1, b -1, 2-1, t.from - 1, zone - 1, f(a) -1, a[1] - 1, 'x' - 1, a -|- 1",
        "SET TIME ZONE -5; SET a TO -1; CREATE TABLE t (a int DEFAULT /* c */ -1)",
    ] {
        assert_eq!(redact(sql), normalize(sql).unwrap());
    }
    assert_eq!(redact("SELECT -5x FROM t"), "SELECT $1 FROM t");
}

#[test]
fn a_unicode_name_does_not_shield_the_values_around_it() {
    checks::no_value_survives(r#"SELECT U&"a!0061" UESCAPE '!', 'value', 7"#);
}

#[test]
fn fingerprints_are_pinned() {
    for (sql, expected) in [
        ("SELECT 1", "50fde20626009aba"),
        (
            "SELECT a, b FROM s.t x JOIN u_2024 USING (k) WHERE c IN (1, 2) ORDER BY 1",
            "74cfbcdcc710094d",
        ),
        ("INSERT INTO t (a, b) VALUES (1, 'x') ON CONFLICT DO NOTHING", "7e4a6a5dfc584186"),
        ("UPDATE t SET a = a + 1 WHERE id = $1", "0114c697edb4c7a6"),
        ("CREATE TABLE t (id int PRIMARY KEY)", "34baabfc1e916444"),
        ("", "d8d13f8b2da6c9ad"),
    ] {
        assert_eq!(fingerprint(sql).unwrap().to_string(), expected);
        assert_fingerprint_agrees(sql);
    }
}

fn assert_fingerprint_agrees(sql: &str) {
    let theirs =
        pg_query::fingerprint(sql, ParserOptions::default(), FingerprintOptions::default())
            .unwrap();
    let ours = parse(sql).unwrap().fingerprint().unwrap();
    assert_eq!((ours.value(), ours.to_string()), (theirs.value, theirs.hex), "{sql}");
}

#[test]
fn fingerprints_equal_libpg_querys() {
    corpus().iter().for_each(|sql| assert_fingerprint_agrees(sql));
    assert_fingerprint_agrees("");
    // Around the depth at which it stops looking.
    for depth in 20..105 {
        assert_fingerprint_agrees(&format!(
            "SELECT f(a)::t COLLATE c, (SELECT b AS n FROM u){}",
            " + b".repeat(depth)
        ));
        assert_fingerprint_agrees(&format!(
            "SELECT a AS n FROM t x{}",
            " UNION SELECT".repeat(depth)
        ));
    }
}

#[test]
fn scan_agrees_with_pg_query() {
    for sql in corpus() {
        let theirs = pg_query::scan_tokens(&sql)
            .unwrap()
            .into_iter()
            .map(|t| (t.start as usize..t.end as usize, t.keyword_kind != 0));
        assert!(
            scan(&sql)
                .unwrap()
                .iter()
                .map(|token| (token.span(), token.kind() == TokenKind::Keyword))
                .eq(theirs),
            "{sql}"
        );
    }
    assert_eq!(scan("SELECT 'a").unwrap_err().position(), Some(8));
}

#[test]
fn split_finds_what_the_parser_does() {
    let statements = corpus();
    let script = statements.join("\n;;\n");
    assert_eq!(split(&script).count(), statements.len());
    for (span, sql) in split(&script).zip(&statements) {
        assert_eq!(parse(&script[span]), parse(sql));
    }
}

#[test]
fn split_goes_on_after_a_bad_statement() {
    let sql = "SELECT (1; /*+ hint */ SELECT 2 \\gset\nSELECT 1x; SELECT 'open; SELECT 4";
    let pieces = Vec::from_iter(split(sql).map(|span| &sql[span]));
    assert_eq!(
        pieces,
        ["SELECT (1", "/*+ hint */ SELECT 2", "\\gset", "SELECT 1x", "SELECT 'open; SELECT 4"]
    );
}

#[test]
fn split_takes_only_keywords_for_the_bounds_of_a_body() {
    for routine in [
        "CREATE FUNCTION f() BEGIN ATOMIC SELECT CASE WHEN a THEN atomic END FROM t; END",
        "CREATE FUNCTION f() BEGIN ATOMIC SELECT begin atomic; SELECT atomic end; END",
        "CREATE FUNCTION f(begin atomic) RETURN (SELECT begin atomic FROM t)",
        "CREATE FUNCTION begin(a int) RETURNS begin BEGIN /* c */ ATOMIC SELECT 1; END",
        "CREATE PROCEDURE p() BEGIN ATOMIC END",
    ] {
        let sql = format!("{routine}; SELECT 1");
        assert_eq!(parse(&sql).unwrap().statements().len(), 2);
        assert_eq!(Vec::from_iter(split(&sql).map(|span| &sql[span])), [routine, "SELECT 1"]);
    }
}

#[test]
fn split_ends_a_backslash_command_at_any_line_end() {
    for line_end in ["\n", "\r\n", "\r"] {
        let sql = format!("\\timing{line_end}SELECT 1");
        assert_eq!(Vec::from_iter(split(&sql).map(|span| &sql[span])), ["\\timing", "SELECT 1"]);
    }
}

proptest! {
    #![proptest_config(seeded(300))]

    #[test]
    fn generated_statements_lose_their_values_and_keep_their_fingerprint(
        sql in generate::statement(),
    ) {
        checks::no_value_survives(&sql);
        assert_fingerprint_agrees(&sql);
    }
}
