//! PL/pgSQL against libpg_query. The files in `data/plpgsql` are model-written.

#[path = "../support/plpgsql_checks.rs"]
mod checks;

use pg_parameterize::*;
use proptest::prelude::*;
use proptest::sample::{Index, select};
use serde_json::Value;

use crate::support::seeded;

const CONTROL: &str = include_str!("../data/plpgsql/control.sql");
const CURSORS: &str = include_str!("../data/plpgsql/cursors.sql");
const MIXED: &str = include_str!("../data/plpgsql/mixed.sql");
const TRIGGER: &str = include_str!("../data/plpgsql/trigger.sql");
const UNKNOWN_TYPES: &str = include_str!("../data/plpgsql/unknown-types.sql");

fn json(sql: &str) -> Result<Value, Error> {
    parse_plpgsql(sql).map(|parsed| serde_json::from_str(parsed.json()).unwrap())
}

/// The text of each piece's span.
fn spelled(parser: Parser, sql: &str) -> Vec<&str> {
    let parsed = parser.parse_plpgsql(sql).unwrap();
    parsed.embedded_sql().iter().map(|embedded| &sql[embedded.span()]).collect()
}

#[test]
fn the_samples_give_libpg_querys_json() {
    for sql in [CONTROL, CURSORS, MIXED, &[CONTROL, CURSORS, MIXED].concat(), "", "SELECT 1"] {
        assert_eq!(json(sql).unwrap(), pg_query::parse_plpgsql(sql).unwrap());
        assert!(checks::plpgsql_is_consistent(sql, Dialect::default()));
    }
}

#[test]
fn what_libpg_query_fails_on_is_parsed_if_it_is_valid() {
    let variables = |sql| {
        assert!(pg_query::parse_plpgsql(sql).is_err());
        let json = json(sql).unwrap();
        let describe = |datum: &Value| {
            let (kind, fields) = datum.as_object().unwrap().iter().next().unwrap();
            let type_name = fields["datatype"]["PLpgSQL_type"]["typname"].as_str();
            Some(format!("{} {}", fields["refname"].as_str()?, type_name.unwrap_or(kind)))
        };
        let datums = json[0]["PLpgSQL_function"]["datums"].as_array().unwrap();
        Vec::from_iter(datums.iter().filter_map(describe)).join(", ")
    };
    assert!(variables(TRIGGER).starts_with("new PLpgSQL_rec, old PLpgSQL_rec, tg_name name"));
    assert_eq!(
        variables(UNKNOWN_TYPES),
        "o PLpgSQL_rec, n app.orders.id%TYPE, s app.state, tags _text, found bool, \
         line PLpgSQL_rec, moods mood[], ids app.orders.id%TYPE[], m mood, (unnamed row) PLpgSQL_row"
    );
    assert_eq!(variables("CREATE FUNCTION f() RETURNS int RETURN 1"), "");
}

#[test]
fn the_tables_and_calls_of_a_function_can_be_listed() {
    let mut names = Vec::new();
    for embedded in parse_plpgsql(CONTROL).unwrap().embedded_sql() {
        let summary = embedded.parse().unwrap().summary();
        let found = summary.tables_read().iter().chain(summary.functions());
        names.extend(found.map(|name| name.name().to_owned()));
    }
    names.sort();
    assert_eq!(names, ["hint", "max", "orders", "payments", "pg_sleep", "sum"]);
    assert_eq!(
        spelled(Parser::new(), CURSORS)[1..6],
        ["size", "1", "size - 1", "1", "2"],
        "the arguments of cursors are pieces of their own"
    );
}

#[test]
fn spans_follow_every_spelling_of_the_body() {
    for (body, first) in [
        ("$é$BEGIN PERFORM 'é'; @$é$", "PERFORM 'é'"),
        ("'BEGIN PERFORM ''é''; @'", "PERFORM ''é''"),
        ("'BEGIN '\n'PERFORM' -- it's\n' 1'\n'; @'", "PERFORM' -- it's\n' 1"),
        (
            r"E'BEGIN\n\x20\40PERFORM \'\u00e9\uD83D\uDE00\é\303\251\';\t@'",
            r"PERFORM \'\u00e9\uD83D\uDE00\é\303\251\'",
        ),
        (r"U&'BEGIN\0020PERFORM ''\+01F600\\\D83D\DE00''; @'", r"PERFORM ''\+01F600\\\D83D\DE00''"),
        (r"U&'BEGIN!0020PERFORM ''\!!''; @' /* 'a' */ UESCAPE '!'", r"PERFORM ''\!!''"),
    ] {
        let body = body.replace('@', "DELETE FROM t; END");
        for sql in [
            format!("SELECT 'é'; DO LANGUAGE 'plpgsql' {body}"),
            format!("CREATE PROCEDURE p(a text = 'x') SET a = 'y' AS {body} LANGUAGE 'plpgsql'"),
        ] {
            assert_eq!(spelled(Parser::new(), &sql), [first, "DELETE FROM t"], "{sql}");
        }
    }
    let old = Parser::new().dialect(Dialect::default().standard_conforming_strings(false));
    assert_eq!(spelled(old, r"DO 'BEGIN\nPERFORM \'\\\'\'; END'"), [r"PERFORM \'\\\'\'"]);
}

#[test]
fn an_error_points_into_the_whole_text() {
    let arguments = format!("CREATE PROCEDURE p(int{}) AS 'BEGIN END'", ", int".repeat(100));
    // Each `@` marks the position.
    for (marked, message) in [
        ("DO $$ BEGIN PERFORM 'é' +@; END $$", "syntax error at end of input"),
        ("DO 'BEGIN PERFORM ''é''; DELETE @t; x := 1; END'", "syntax error at or near \"t\""),
        ("DO $$ BEGIN /* é */ @x := 1; END $$", "\"x\" is not a known variable"),
        ("DO $$ DECLARE a int @int; BEGIN END $$", "syntax error at or near \"int\""),
        ("DO $$ BEGIN PERFORM @'open $$", "unterminated quoted string"),
        ("DO $$ BEGIN @$$", "syntax error at end of input"),
        ("@DO $$ BEGIN RAISE '%'; END $$", "too few parameters"),
        ("@DO LANGUAGE plpgsql", "no inline code"),
        ("@CREATE FUNCTION f() RETURNS int", "no function body"),
        ("@CREATE FUNCTION f() AS 'BEGIN END'", "result type must be specified"),
        (&format!("@{arguments}"), "more than 100 arguments"),
    ] {
        let marked = format!("SELECT 'é'; {marked}");
        let error = parse_plpgsql(&marked.replace('@', "")).unwrap_err();
        let position = marked.chars().position(|c| c == '@').map(|index| index + 1);
        assert!(error.message().contains(message), "{marked}: {error}");
        assert_eq!((error.kind(), error.position()), (ErrorKind::Syntax, position), "{marked}");
    }
}

#[test]
fn the_limits_hold_inside_a_body_on_a_small_stack() {
    let outcome = |body: String| {
        let parsed = parse_plpgsql(&format!("DO $$ {body} $$"));
        parsed.map(drop).map_err(|error| error.kind())
    };
    let nested = |open: &str, close: &str, depth| {
        format!("BEGIN {} {} END", open.repeat(depth), close.repeat(depth))
    };
    let work = move || {
        for (open, close) in [("BEGIN ", "END;"), ("LOOP ", "END LOOP;"), ("IF a THEN ", "END IF;")]
        {
            assert_eq!(outcome(nested(open, close, 2_400)), Ok(()), "{open}");
            assert_eq!(outcome(nested(open, close, 11_000)), Err(ErrorKind::Limit), "{open}");
        }
        let nest = |inner| format!("UPDATE t SET (a, b, c, d) = (WITH w AS ({inner}) SELECT 1)");
        let update = (0..40).fold("SELECT 1".to_owned(), |inner, _| nest(inner));
        let variables = String::from_iter((0..20_000).map(|n| format!("v{n} int; ")));
        for body in [
            format!("BEGIN PERFORM 1{}; END", " + 1".repeat(6_000)),
            format!("BEGIN PERFORM {}1; END", "+".repeat(999)),
            format!(
                "BEGIN CREATE FUNCTION f() RETURNS TABLE (a t((WITH w AS ({update}) SELECT))); END"
            ),
            format!("DECLARE {variables} BEGIN END"),
            format!("DECLARE ${}1 record; BEGIN END", "0".repeat(70)),
            format!("BEGIN EXCEPTION WHEN {}others THEN END", "SQLSTATE '22000' OR ".repeat(2_000)),
        ] {
            assert_eq!(outcome(body), Err(ErrorKind::Limit));
        }
        let error = parse_plpgsql(r"DO E'BEGIN PERFORM \x00; END'").unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Syntax);
    };
    std::thread::Builder::new().stack_size(256 << 10).spawn(work).unwrap().join().unwrap();
}

proptest! {
    #![proptest_config(seeded(400))]

    #[test]
    fn whatever_libpg_query_parses_gives_the_same_json(
        sample in select(vec![CONTROL, CURSORS, MIXED, TRIGGER, UNKNOWN_TYPES]),
        (first, second) in any::<(Index, Index)>(),
        change in 0..4,
    ) {
        let separator = if change % 2 == 0 { '\n' } else { ' ' };
        let mut parts = Vec::from_iter(sample.split_inclusive(separator));
        let (first, second) = (first.index(parts.len()), second.index(parts.len()));
        if change < 2 {
            parts.remove(first);
        } else {
            parts.insert(first, parts[second]);
        }
        let sql = parts.concat();
        checks::plpgsql_is_consistent(&sql, Dialect::default());
        match pg_query::parse_plpgsql(&sql) {
            Ok(theirs) => prop_assert_eq!(json(&sql), Ok(theirs)),
            // These samples have only built-in types, so libpg_query's verdict on them stands.
            Err(_) if sample == CURSORS => prop_assert!(json(&sql).is_err(), "{}", sql),
            Err(_) => {}
        }
    }
}
