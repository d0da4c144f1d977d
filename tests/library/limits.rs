use pg_parameterize::*;

fn on_stack(kib: usize, work: impl FnOnce() + Send + 'static) {
    std::thread::Builder::new().stack_size(kib << 10).spawn(work).unwrap().join().unwrap();
}

fn chains(n: usize) -> Vec<String> {
    vec![
        format!("SELECT 1{}", " + 1".repeat(n)),
        format!("SELECT 1{}", "::int".repeat(n)),
        format!("SELECT {}1{}", "(".repeat(n), ")".repeat(n)),
        format!("SELECT 1{}", " UNION SELECT 1".repeat(n)),
        format!("SELECT FROM t{}", " JOIN t ON true".repeat(n)),
        format!("SELECT {}{}1", "/* ".repeat(n), "*/ ".repeat(n)),
        format!("VALUES (1){}", ", (1)".repeat(n)),
        format!("SELECT a IN (1{})", ", 1".repeat(n)),
        format!("SELECT {}1{}", "f(".repeat(n), ")".repeat(n)),
        format!("CREATE TABLE t (a int CHECK (1{} > 0))", " + 1".repeat(n)),
        format!("CREATE VIEW v AS SELECT FROM t{}", " JOIN t ON true".repeat(n)),
    ]
}

/// The outcome of every function that reads text.
fn outcomes(parser: Parser, rewriter: &Rewriter, sql: &str) -> Vec<Result<(), ErrorKind>> {
    let results = [
        parser.parse(sql).and_then(|mut tree| {
            tree.summary();
            tree.rename_relation(None, "t", "u")?;
            tree.deparse().map(drop)
        }),
        parser.parameterize(sql).map(drop),
        rewriter.rewrite(sql, Dialect::default(), &mut Scratch::default()).map(drop),
        parser.normalize(sql, NormalizeOptions::default()).map(drop),
        parser.fingerprint(sql).map(drop),
    ];
    results.into_iter().map(|result| result.map_err(|error| error.kind())).collect()
}

#[test]
fn a_thousand_links_work_on_a_small_stack() {
    on_stack(256, || {
        for sql in chains(1_000) {
            assert_eq!(
                outcomes(Parser::new(), &Rewriter::default(), &sql),
                [Ok(()); 5],
                "{}",
                &sql[..40]
            );
        }
    });
}

#[test]
fn longer_chains_get_an_answer_or_a_limit_error() {
    on_stack(256, || {
        for sql in [4_900, 30_000].into_iter().flat_map(chains) {
            let outcomes = outcomes(Parser::new(), &Rewriter::default(), &sql);
            assert!(
                outcomes == [Ok(()); 5] || outcomes == [Err(ErrorKind::Limit); 5],
                "{}: {outcomes:?}",
                &sql[..40]
            );
        }
    });
}

#[test]
fn an_error_inside_a_deep_expression_is_reported() {
    on_stack(256, || {
        let error =
            parse(&format!("(SELECT ORDER BY a) ORDER BY 1{}", "+1".repeat(200_000))).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::Limit);
        let copied =
            format!("CREATE FUNCTION f() RETURNS TABLE (a t(1{})) RETURN 1", "+1".repeat(200_000));
        assert_eq!(parse(&copied).unwrap_err().kind(), ErrorKind::Limit);
    });
}

#[test]
fn limits_are_configurable_and_hold_for_every_function() {
    let defaults = Limits::default();
    for (limits, within, past) in [
        (defaults.max_bytes(8), "SELECT 1".to_owned(), "SELECT 12".to_owned()),
        (defaults.max_depth(6), "SELECT 1+1+1".to_owned(), "SELECT 1+1+1+1".to_owned()),
        (defaults.max_depth(20_000), chains(19_000).remove(0), chains(20_000).remove(0)),
        (
            defaults.max_operator_run(64),
            format!("SELECT {}1", "+".repeat(64)),
            format!("SELECT {}1", "+".repeat(65)),
        ),
    ] {
        let (parser, rewriter) =
            (Parser::new().limits(limits), Rewriter::new(RewriterConfig::default().limits(limits)));
        assert_eq!(outcomes(parser, &rewriter, &within), [Ok(()); 5]);
        assert_eq!(outcomes(parser, &rewriter, &past), [Err(ErrorKind::Limit); 5]);
    }
}

#[test]
fn only_runs_that_are_slow_to_scan_are_refused() {
    for run in [
        "+".repeat(999),
        "/*".repeat(999),
        "/**/".repeat(999),
        "+/**/".repeat(999),
        format!("/* {} */", "/**/".repeat(999)),
    ] {
        assert_eq!(
            scan(&format!("SELECT {run}")).unwrap_err().kind(),
            ErrorKind::Limit,
            "{}",
            &run[..9]
        );
    }
    let run = "=".repeat(999);
    for text in [
        format!("'{run}'"),
        format!("1 --{run}"),
        format!("1 /*{run}*/"),
        format!("1 /{}/", "*".repeat(999)),
    ] {
        assert!(parse(&format!("SELECT {text}")).is_ok(), "{}", &text[..9]);
    }
}

#[test]
fn shared_subtrees_are_not_walked_once_for_each_owner() {
    let nest = |inner: String| {
        format!("UPDATE t SET (a, b, c, d, e, f, g, h) = (WITH w AS ({inner}) SELECT 1)")
    };
    let sql = (0..30).fold("SELECT 1".to_owned(), |inner, _| nest(inner));
    let mut expected = [Ok(()); 5];
    expected[4] = Err(ErrorKind::Limit);
    assert_eq!(outcomes(Parser::new(), &Rewriter::default(), &sql), expected);
    assert_eq!(parse(&sql), parse(&sql));
    // The grammar itself copies these types.
    assert_eq!(
        parse(&format!(
            "CREATE FUNCTION f() RETURNS TABLE (a t((WITH w AS ({sql}) SELECT))) RETURN 1"
        ))
        .unwrap_err()
        .kind(),
        ErrorKind::Limit
    );
}

/// `scripts/leak-check` runs this under valgrind.
#[test]
fn every_error_path_leaves_the_thread_usable() {
    let too_deep = format!("SELECT {}", "(".repeat(20_000));
    let thread = std::thread::spawn(move || {
        for (sql, kind) in [
            ("SELECT +", ErrorKind::Syntax),
            ("SELECT 'open", ErrorKind::Syntax),
            (r"SELECT E'\xff'", ErrorKind::Syntax),
            (r"SELECT U&'\zz'", ErrorKind::Syntax),
            ("SELECT 1::float(99)", ErrorKind::Syntax),
            (too_deep.as_str(), ErrorKind::Limit),
        ] {
            assert_eq!(outcomes(Parser::new(), &Rewriter::default(), sql), [Err(kind); 5]);
            assert!(scan(sql).is_ok() || kind == ErrorKind::Syntax);
        }
        parse("CALL p()").unwrap()
    });
    assert_eq!(thread.join().unwrap().deparse().unwrap(), "CALL p()");
}
