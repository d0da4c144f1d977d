use pg_parameterize::{ErrorKind, TokenKind, parameterize, parse, scan};
use proptest::prelude::*;

use crate::support::{cases, checks, corpus, generate, seeded};

#[test]
fn the_corpus_round_trips() {
    for sql in corpus() {
        assert!(checks::round_trips(&parse(&sql).unwrap()), "{sql}");
    }
}

#[test]
fn a_quoted_name_stays_a_name() {
    for name in [r#""x""; DROP TABLE t; --""#, r#""select""#, r#""Upper""#] {
        for sql in corpus() {
            let mut quoted = sql.clone();
            for token in scan(&sql)
                .unwrap()
                .iter()
                .rev()
                .filter(|token| token.kind() == TokenKind::Identifier)
            {
                quoted.replace_range(token.span(), name);
            }
            // A few words that scan as names are checked by the grammar.
            assert!(parse(&quoted).map_or(true, |tree| checks::round_trips(&tree)), "{quoted}");
        }
    }
}

#[test]
fn libpg_querys_deparser_and_ours_mean_the_same() {
    let mut compared = 0;
    // In a debug build it aborts on some of the other statements.
    for sql in cases().into_iter().map(|case| case.sql) {
        let Ok(tree) = parse(&sql) else { continue };
        let protobuf = pg_query::parse(&sql, pg_query::ParserOptions::default()).unwrap().protobuf;
        let theirs = pg_query::deparse(&protobuf, pg_query::DeparseOptions::default()).unwrap();
        let ours = tree.deparse().unwrap();
        assert_eq!(parse(&ours).unwrap(), parse(&theirs).unwrap(), "{ours} against {theirs}");
        compared += 1;
    }
    assert!(compared > 400, "{compared}");
}

#[test]
fn what_has_no_spelling_is_an_error() {
    let tree = parse("(SELECT FROM t ORDER BY a FETCH FIRST ROW WITH TIES) FOR UPDATE SKIP LOCKED")
        .unwrap();
    assert_eq!(tree.deparse().unwrap_err().kind(), ErrorKind::Deparse);
    assert_eq!(tree.deparse_statement(1).unwrap_err().kind(), ErrorKind::Deparse);
}

#[test]
fn statements_that_libpg_querys_deparser_misreads_do_no_harm() {
    for options in
        ["format", "delimiter", "format 1", "force_not_null 1", "header 1.5", "format other"]
    {
        checks::round_trips(&parse(&format!("COPY t TO STDOUT ({options})")).unwrap());
    }
    let odd = r#"CREATE TABLE t (a xml DEFAULT xmlroot(b, VERSION $1), b pg_catalog.timetz(x),
        c pg_catalog."interval"($1))"#;
    assert!(checks::round_trips(&parse(odd).unwrap()));
}

#[test]
fn the_canonical_form_has_one_spelling() {
    for sql in [
        "SELECT a FROM t WHERE d > DATE '2024-01-01' AND b != 2",
        "select A from \"t\" /* c */ where(d>'x'::date)and b<>- 7",
    ] {
        assert_eq!(
            parameterize(sql).unwrap().canonical_sql().unwrap(),
            "SELECT a FROM t WHERE d > $1::date AND b <> $2"
        );
    }
}

proptest! {
    #![proptest_config(seeded(500))]

    #[test]
    fn generated_statements_round_trip(sql in generate::statement()) {
        prop_assert!(checks::round_trips(&parse(&sql).unwrap()));
    }
}
