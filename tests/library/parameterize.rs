use pg_parameterize::{Dialect, ErrorKind, Parser, Reason, parameterize};

use crate::support::{checks, corpus};

#[test]
fn every_spelling_decodes_with_postgresqls_type() {
    let parser = Parser::new().dialect(Dialect::default().server_version(18));
    for (literal, oid, value) in [
        ("007", 23, "7"),
        ("-0", 23, "0"),
        ("- - 5", 23, "5"),
        ("2147483648", 20, "2147483648"),
        ("-2147483648", 23, "-2147483648"),
        ("-9223372036854775808", 20, "-9223372036854775808"),
        ("9223372036854775808", 1700, "9223372036854775808"),
        ("-1.50e-3", 1700, "-1.50e-3"),
        ("0x_1F", 23, "31"),
        ("-0o17", 23, "-15"),
        ("1_000.5", 1700, "1000.5"),
        ("TRUE", 16, "true"),
        ("B'10'\n'01'", 1560, "b1001"),
        ("X'1F'", 1560, "x1F"),
        ("'it''s \\n'", 0, "it's \\n"),
        ("'a' -- b\n 'c'", 0, "ac"),
        (r"E'\'\n\101\x42\u00e9\uD83D\uDE00\q\xz'", 0, "'\nABé😀qxz"),
        (r"U&'d\0061t\+000061\\'", 0, "data\\"),
        ("u&'!0061!!' UESCAPE '!'", 0, "a!"),
        ("$a$ $$ ' $a$", 0, " $$ ' "),
    ] {
        let sql = format!("SELECT {literal}");
        let statement = parser.parameterize(&sql).unwrap();
        let params = Vec::from_iter(
            statement.params().map(|param| (param.type_oid(), param.value(), &sql[param.span()])),
        );
        assert_eq!((statement.sql(), &params[..]), ("SELECT $1", &[(oid, value, literal)][..]));
    }
}

#[test]
fn splicing_keeps_the_rest_of_the_text() {
    for (sql, expected) in [
        ("SELECT/*+ h 1 */'a'x FROM t LIMIT.6 -- 7", "SELECT/*+ h 1 */$1 x FROM t LIMIT $2 -- 7"),
        ("SELECT a*-/* c */(2), a -2", "SELECT a* /* c */($1), a -$2"),
        (
            "SELECT DATE '2024-01-01', numeric(4,1)'1'",
            "SELECT CAST($1 AS DATE), CAST($2 AS numeric(4,1))",
        ),
        ("SELECT -'1', -(true), -B'1'", "SELECT -$1, -($2), -$3"),
        ("SELECT a FROM t OFFSET 1 LIMIT 2", "SELECT a FROM t OFFSET $1 LIMIT $2"),
        (
            "SELECT a, sum(b) FROM t WHERE c = 1 GROUP BY 1 HAVING sum(b) > 2",
            "SELECT a, sum(b) FROM t WHERE c = $1 GROUP BY 1 HAVING sum(b) > $2",
        ),
        (
            "SELECT a FROM t WHERE b > now() - interval '1 day'",
            "SELECT a FROM t WHERE b > now() - CAST($1 AS interval)",
        ),
    ] {
        assert_eq!(parameterize(sql).unwrap().sql(), expected);
    }
}

#[test]
fn each_inline_literal_has_its_reason() {
    for (sql, literal, reason) in [
        ("SELECT NULL", "NULL", Reason::Null),
        ("SELECT a::varchar(3)", "3", Reason::Syntax),
        ("SELECT CURRENT_TIME(3)", "3", Reason::Syntax),
        ("SELECT FROM t FETCH FIRST + -- c\n2 ROWS ONLY", "2", Reason::ConstantExpression),
        ("SELECT 0x1F", "0x1F", Reason::Spelling),
        (r"SELECT E'\v'", r"E'\v'", Reason::Spelling),
        ("SELECT a FROM t ORDER BY 1", "1", Reason::Ordinal),
        ("SELECT a / 2 AS k FROM t GROUP BY k", "2", Reason::MatchedExpression),
        ("SELECT concat(a, 'b')", "'b'", Reason::UntypedString),
        ("SELECT mine('b')", "'b'", Reason::UnknownFunction),
        ("SELECT 'b'::mine", "'b'", Reason::UnknownType),
        ("SELECT 'b' IN (c, d)", "'b'", Reason::RepeatedOperand),
        ("SELECT '1'::interval day", "'1'", Reason::TypeModifier),
        ("SELECT FROM t WHERE a OR true", "true", Reason::ConstantCondition),
        ("SELECT sqrt(-1) FROM t", "1", Reason::ConstantExpression),
        ("SELECT FROM (SELECT 1) s", "1", Reason::SubqueryColumn),
        ("SELECT EXISTS (SELECT LIMIT 1)", "1", Reason::ExistsLimit),
        (
            "INSERT INTO t VALUES (DEFAULT) ON CONFLICT (a) WHERE b > 1 DO NOTHING",
            "1",
            Reason::ConflictTarget,
        ),
        ("SELECT FROM t FULL JOIN u ON a = b AND c = 1", "1", Reason::FullJoin),
    ] {
        let statement = parameterize(sql).unwrap();
        let inline = Vec::from_iter(
            statement.inline_literals().map(|inline| (&sql[inline.span()], inline.reason())),
        );
        assert_eq!(inline, [(literal, reason)], "{sql}");
        assert!(std::ptr::eq(statement.sql(), sql));
    }
}

#[test]
fn a_skip_is_not_an_error() {
    let too_many = format!("SELECT a IN (1{})", ",1".repeat(65_535));
    for (sql, reason) in [
        (" -- nothing\n;", Reason::Empty),
        ("EXPLAIN SELECT 1", Reason::Utility),
        ("SELECT 1; SELECT 2", Reason::MultipleStatements),
        ("SELECT 1, a::t($1)", Reason::HasParameters),
        (too_many.as_str(), Reason::TooManyParameters),
        (r#"SELECT concat('{"N\OW"}')"#, Reason::ClockString),
        ("SELECT 1 FROM pg_catalog.pg_stat_activity", Reason::Introspection),
    ] {
        let statement = parameterize(sql).unwrap();
        assert_eq!(
            (statement.skipped(), statement.sql(), statement.params().len()),
            (Some(reason), sql, 0)
        );
    }
    assert_eq!(parameterize("SELECT concat('snow')").unwrap().skipped(), None);
    for (name, value, reason) in [
        ("client_encoding", "SJIS", Reason::Encoding),
        ("server_version", "14.2", Reason::ServerVersion),
        ("server_version", "19beta1", Reason::ServerVersion),
        ("server_version", "300", Reason::ServerVersion),
    ] {
        let mut dialect = Dialect::default();
        dialect.set_parameter(name, value);
        assert_eq!(
            Parser::new().dialect(dialect).parameterize("SELECT 1").unwrap().skipped(),
            Some(reason)
        );
    }
}

#[test]
fn inferred_types_decide_whether_binding_is_exact() {
    let statement = parameterize("UPDATE t SET a = '3', b = '3'::interval, c = 3").unwrap();
    assert!(statement.is_exact_with(&[1082, 1186, 23]));
    for types in [&[1186, 1186, 23][..], &[16_400, 1186, 23], &[25, 1186, 20], &[25, 1186]] {
        assert!(!statement.is_exact_with(types), "{types:?}");
    }
}

#[test]
fn positions_map_back_in_characters() {
    let sql = "SELECT 'éééé', DATE '2024-01-01', - 5, nosuch";
    let statement = parameterize(sql).unwrap();
    let position = |text: &str, part: &str| text[..text.find(part).unwrap()].chars().count() + 1;
    for (new, old) in
        [("$1", "'é"), ("$2", "'2024"), ("DATE", "DATE"), ("$3", "- 5"), ("nosuch", "nosuch")]
    {
        assert_eq!(statement.original_position(position(statement.sql(), new)), position(sql, old));
    }
    assert_eq!(statement.original_position(usize::MAX), sql.chars().count() + 1);
}

#[test]
fn errors_have_a_cause_and_a_position() {
    let error = parameterize("SELECT 'é' 'secret'").unwrap_err();
    assert_eq!(error.to_string(), "syntax error at or near \"'secret'\" at character 12");
    assert!(!format!("{error:?}").contains("secret"));
    let error = parameterize("SELECT 'a\0'").unwrap_err();
    assert_eq!((error.kind(), error.position()), (ErrorKind::NulByte, Some(10)));
}

#[test]
fn debug_output_holds_no_values() {
    assert!(
        !format!("{:?}", parameterize("SELECT 'secret', concat('secret')").unwrap())
            .contains("secret")
    );
}

#[test]
fn every_rewrite_is_well_formed() {
    corpus().iter().for_each(|sql| checks::rewrite_is_well_formed(sql, Dialect::default()));
}
