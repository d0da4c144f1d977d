use pg_parameterize::{
    Dialect, ErrorKind, Literals, Reason, Rewriter, RewriterConfig, Scratch, parameterize,
};
use proptest::prelude::*;

use crate::support::{checks, corpus, generate, seeded};

fn text(rewriter: &Rewriter, sql: &str) -> String {
    rewriter.rewrite(sql, Dialect::default(), &mut Scratch::default()).unwrap().sql().to_owned()
}

fn lifting_all() -> RewriterConfig {
    RewriterConfig::default().literals(Literals::All)
}

#[test]
fn rules_that_depend_on_a_value_hold_on_hits() {
    let literals = [
        "1",
        "2147483648",
        "-2147483648",
        "1.5",
        ".5",
        "0x1F",
        "1_0",
        "1x",
        "1e",
        "007",
        "'a'",
        "'now'",
        "'a''b'",
        "E'\\n'",
        "E'\\v'",
        "E'\\xff'",
        "E'\\u12'",
        "e'a'",
        "$$a$$",
        "U&'\\0061'",
        "U&'\\zz'",
        "'a'\n'b'",
        "'\0'",
        "B'1'",
        "true",
        "falsey",
        "NULL",
        "$1",
        "'",
    ];
    let shapes = [
        "SELECT @",
        "SELECT@",
        "SELECT -@, concat(@)",
        "SELECT a FROM t ORDER BY @",
        "SELECT @::int FROM t",
        "SELECT date @",
        "SELECT u&@",
        "SELECT a::float(@)",
        "SET x = @",
        "SELECT 1; SELECT @",
        "ALTER INDEX i ALTER @ SET STATISTICS 1",
        "SELECT a LIKE 'b' ESCAPE @",
        "FETCH @ FROM c",
    ];
    for dialect in [
        Dialect::default(),
        Dialect::default().server_version(18).standard_conforming_strings(false),
    ] {
        for shape in shapes {
            let statements = literals.map(|literal| shape.replace('@', literal));
            for first in &statements {
                let pairs = statements.iter().flat_map(|second| [first.as_str(), second]);
                checks::cached_agrees_with_uncached(&Vec::from_iter(pairs), dialect);
            }
        }
    }
}

#[test]
fn an_inline_literal_that_varies_changes_no_verdict() {
    let kinds: [&[&str]; 3] = [
        &["2", "3", "4", "5", "6", "1", "77", "1.5", "2147483648", "0x1F", "1e", "007"],
        &["1.5", "2.5", "3.5", "4.5", "5.25", "1", "2147483647", "2147483648"],
        &["'ab'", "'bc'", "'cd'", "'de'", "'éé'", "'!'", "''", "'now'", "E'n\\x6fw'", "'a today'"],
    ];
    let shapes = [
        "SELECT mine(@)",
        "SELECT 8, mine(@), 'é', concat(@, @), -(9), date '2020-01-01' /* c */ FROM t",
        "SELECT /* c */ concat(@) -- d",
        "SELECT concat('now', @), 8",
        "SELECT a, b + 8 FROM t GROUP BY @",
        "SELECT a + @ FROM t GROUP BY a + @ LIMIT 8",
        "SELECT a FROM t WHERE a = @::int AND b = -@::float8 AND c = 8",
        "SELECT a FROM t WHERE a LIKE 'b' ESCAPE @",
        "SELECT a::varchar(@), interval(@) '1', CAST(a AS mine(@)) FROM t WHERE a = 8",
        "SELECT * FROM f() AS t(a varchar(@))",
        "SELECT * FROM (SELECT @ AS a) s WHERE a = 8",
    ];
    for shape in shapes {
        for literals in kinds {
            let statements = literals.iter().enumerate().map(|(index, literal)| {
                shape.replace('8', &(index * 50).to_string()).replace('@', literal)
            });
            let statements = Vec::from_iter(statements);
            let statements = Vec::from_iter(statements.iter().map(String::as_str));
            checks::cached_agrees_with_uncached(&statements, Dialect::default());
            checks::dropping_comments_changes_nothing_else(&statements);
        }
    }
}

#[test]
fn uescape_is_an_alias_after_any_string_but_a_unicode_one() {
    for shape in [
        "SELECT @ uescape",
        "SELECT @ /* c */ UESCAPE /* d */ FROM t",
        "SELECT @ UESCAPE UNION SELECT 'b'",
        "SELECT date @ uescape, 1",
        "SELECT mine(1) || @ uescape",
    ] {
        let statements = ["'a'", "$$b$$", "E'c'", "U&'d'"].map(|text| shape.replace('@', text));
        assert!(parameterize(&statements[0]).is_ok() && parameterize(&statements[3]).is_err());
        let statements = statements.each_ref().map(String::as_str);
        checks::cached_agrees_with_uncached(&statements, Dialect::default());
        checks::dropping_comments_changes_nothing_else(&statements);
    }
}

#[test]
fn the_options_of_explain_decide_its_cached_summary() {
    let options = ["'off'", "'on'", "'false'", "$$true$$", "E'off'", "'yes'", "0", "1"];
    for form in ["EXPLAIN (ANALYZE @) DELETE FROM t", "SELECT 1; EXPLAIN (ANALYZE @) DELETE FROM t"]
    {
        let statements = options.map(|option| form.replace('@', option));
        let (rewriter, mut scratch) = (Rewriter::default(), Scratch::default());
        for (index, sql) in statements.iter().chain(&statements).enumerate() {
            let statement = rewriter.rewrite(sql, Dialect::default(), &mut scratch).unwrap();
            assert_eq!(statement.summary().unwrap().is_write(), index % 2 == 1, "{sql}");
        }
        let statements = statements.each_ref().map(String::as_str);
        checks::cached_agrees_with_uncached(&statements, Dialect::default());
    }
}

#[test]
fn a_repeated_shape_stops_reaching_the_parser() {
    let shapes = [
        "SELECT mine('@')",
        "SELECT mine('@'), concat('x@', a) FROM t WHERE id = @",
        "SELECT '@'::mine, 'it''s @' IS NULL",
        "SELECT mine('today is day @')",
        "SELECT mine('now', '@', @)",
        "SELECT * FROM t WHERE a > @.5::float8 AND b = @ + 1",
        "SELECT a + @ FROM t GROUP BY a + @",
        "EXPLAIN SELECT '@', @",
        "FETCH @ FROM c",
    ];
    for config in [RewriterConfig::default(), lifting_all()] {
        for shape in shapes {
            let (rewriter, mut scratch) = (Rewriter::new(config.clone()), Scratch::default());
            for n in 0..2_000 {
                let sql = shape.replace('@', &n.to_string());
                let statement = rewriter.rewrite(&sql, Dialect::default(), &mut scratch).unwrap();
                if n % 100 == 99 {
                    assert_eq!(statement.sql(), parameterize(&sql).unwrap().sql());
                }
            }
            let stats = rewriter.stats();
            assert!(stats.misses() <= 4 && stats.evictions() == 0, "{shape}: {stats:?}");
        }
    }
}

#[test]
fn a_router_gets_a_key_whether_or_not_it_is_inline() {
    for config in [RewriterConfig::default(), RewriterConfig::default().skip_first_sight(true)] {
        let (rewriter, mut scratch) = (Rewriter::new(config), Scratch::default());
        for n in 0..40 {
            let tenant = if n < 30 { n % 2 } else { n };
            let sql = format!("UPDATE t SET a = mine('{n}'), b = {n} WHERE tenant = {tenant}");
            let statement = rewriter.rewrite(&sql, Dialect::default(), &mut scratch).unwrap();
            let lifted = statement.with_all_lifted().unwrap();
            let summary = lifted.summary().unwrap();
            let key = summary.param_columns().iter().find(|key| key.column() == "tenant").unwrap();
            assert_eq!(lifted.params().nth(key.param() - 1).unwrap().value(), tenant.to_string());
        }
    }
}

#[test]
fn an_owned_result_outlives_its_text_scratch_and_rewriter() {
    let text = |n| format!("SELECT mine('{n}'), 'it''s {n}', {n}");
    let (rewriter, mut scratch) = (Rewriter::new(lifting_all()), Scratch::default());
    let owned = Vec::from_iter((0..9).map(|n| {
        rewriter.rewrite(&text(n), Dialect::default(), &mut scratch).unwrap().into_owned()
    }));
    drop((rewriter, scratch));
    for (n, owned) in owned.iter().enumerate() {
        let expected = checks::observe(parameterize(&text(n)));
        assert_eq!(checks::observe(Ok(owned.as_parameterized())), expected);
        assert!(!format!("{owned:?}").contains("it's"));
    }
}

#[test]
fn more_shapes_than_a_scratch_can_hold_or_tell_apart_keep_their_own_answers() {
    // Shapes of the second form differ only in digits after a literal, which a sketch leaves out.
    for (form, shapes) in [("SELECT c#, @", 3_000), ("SELECT @ AS c#", 100)] {
        let (rewriter, mut scratch) = (Rewriter::new(lifting_all()), Scratch::default());
        for n in 0..6 * shapes {
            let shape = form.replace('#', &(n % shapes).to_string());
            let sql = shape.replace('@', &n.to_string());
            let statement = rewriter.rewrite(&sql, Dialect::default(), &mut scratch).unwrap();
            assert_eq!(statement.sql(), shape.replace('@', "$1"));
            assert_eq!(statement.params().next().unwrap().value(), n.to_string());
        }
        assert_eq!(rewriter.stats().misses(), shapes);
    }
}

#[test]
fn a_shape_that_only_one_scratch_uses_survives_a_flood() {
    let (rewriter, mut scratch) = (Rewriter::new(lifting_all().max_shapes(50)), Scratch::default());
    for n in 0..1_000 {
        // Each of these is used twice, so that it competes with the hot shape.
        let passing = format!("SELECT 1 AS passing{n}");
        for sql in ["SELECT 1 AS hot", &passing, &passing] {
            rewriter.rewrite(sql, Dialect::default(), &mut scratch).unwrap();
        }
    }
    assert_eq!(rewriter.stats().misses(), 1_001);
}

#[test]
fn the_corpus_is_the_same_cached() {
    let corpus = corpus();
    let statements = Vec::from_iter(corpus.iter().map(String::as_str));
    checks::cached_agrees_with_uncached(&statements, Dialect::default());
    checks::dropping_comments_changes_nothing_else(&statements);
}

proptest! {
    #![proptest_config(seeded(200))]

    #[test]
    fn statements_whose_literals_change_are_the_same_cached(family in generate::family(8)) {
        let statements = Vec::from_iter(family.iter().map(String::as_str));
        checks::cached_agrees_with_uncached(&statements, Dialect::default());
        checks::dropping_comments_changes_nothing_else(&statements);
    }
}

#[test]
fn a_scratch_can_change_dialect_and_rewriter() {
    let (all, varying, mut scratch) =
        (Rewriter::new(lifting_all()), Rewriter::default(), Scratch::default());
    let escaping = Dialect::default().standard_conforming_strings(false);
    for _ in 0..3 {
        for (rewriter, dialect, count) in
            [(&all, Dialect::default(), 1), (&all, escaping, 0), (&varying, Dialect::default(), 0)]
        {
            for _ in 0..3 {
                assert_eq!(
                    rewriter
                        .rewrite(r"SELECT 'a\t'", dialect, &mut scratch)
                        .unwrap()
                        .params()
                        .len(),
                    count
                );
            }
        }
    }
}

#[test]
fn a_position_is_lifted_for_good_once_it_varies() {
    let (rewriter, mut scratch) = (Rewriter::default(), Scratch::default());
    for (id, is_lifted) in
        [(1, false), (1, false), (1, false), (2, false), (3, false), (4, true), (1, true)]
    {
        let sql = format!("SELECT 'a' WHERE id = {id}");
        let statement = rewriter.rewrite(&sql, Dialect::default(), &mut scratch).unwrap();
        assert_eq!(statement.sql(), if is_lifted { "SELECT 'a' WHERE id = $1" } else { &sql });
        assert_eq!(statement.inline_literals().next().unwrap().reason(), Reason::Steady);
    }
}

#[test]
fn the_clock_is_never_frozen() {
    let rewriter = Rewriter::default();
    assert_eq!(text(&rewriter, "SELECT a < '2024-01-01'"), "SELECT a < '2024-01-01'");
    assert_eq!(text(&rewriter, "SELECT a < 'Tomorrow'"), "SELECT a < $1");
}

#[test]
fn many_combinations_of_few_values_stop_missing() {
    let rewriter = Rewriter::default();
    (0..810).for_each(|n| {
        drop(text(
            &rewriter,
            &format!("SELECT {}, {}, {}, {}", n % 3, n / 3 % 3, n / 9 % 3, n / 27 % 3),
        ))
    });
    assert!(rewriter.stats().misses() < 30, "{rewriter:?}");
}

#[test]
fn the_variants_of_a_shape_are_bounded() {
    let rewriter = Rewriter::default();
    (0..2_000).for_each(|n| drop(text(&rewriter, &format!("SELECT a GROUP BY {n}"))));
    assert!(rewriter.stats().bytes() < 32 << 10, "{rewriter:?}");
}

#[test]
fn comments_are_kept_unless_dropped_and_hints_always() {
    let (keeping, dropping) =
        (Rewriter::new(lifting_all()), Rewriter::new(lifting_all().drop_comments(true)));
    for id in 0..5 {
        let sql = format!("/*+ SeqScan(t) */ SELECT/* trace {id} */{id} -- {id}");
        assert_eq!(
            text(&keeping, &sql),
            format!("/*+ SeqScan(t) */ SELECT/* trace {id} */$1 -- {id}")
        );
        assert_eq!(text(&dropping, &sql), "/*+ SeqScan(t) */ SELECT $1  ");
    }
    assert_eq!((keeping.stats().misses(), dropping.stats().misses()), (5, 1));
    let long_run =
        format!("/*+ SeqScan(t) */ SELECT{}{}1 -- 1", "/*".repeat(300), "*/".repeat(300));
    assert_eq!(
        dropping
            .rewrite(&long_run, Dialect::default(), &mut Scratch::default())
            .unwrap_err()
            .kind(),
        ErrorKind::Limit
    );
}

#[test]
fn a_shape_can_be_left_unparsed_until_it_repeats() {
    let rewriter = Rewriter::new(lifting_all().skip_first_sight(true));
    assert_eq!(
        ["SELECT 1", "SELECT 2", "SELECT 3"].map(|sql| text(&rewriter, sql)),
        ["SELECT 1", "SELECT $1", "SELECT $1"]
    );
    let stats = rewriter.stats();
    assert_eq!(
        (stats.hits(), stats.misses(), stats.skips().next()),
        (1, 1, Some((Reason::FirstSight, 1)))
    );
}

#[test]
fn skips_are_cached_and_counted() {
    let rewriter = Rewriter::default();
    for n in 0..50 {
        for sql in [
            format!("SET app.id = '{n}'"),
            format!("NOTIFY c, '{n}'"),
            format!("BEGIN; SELECT {n}; COMMIT"),
        ] {
            assert_eq!(text(&rewriter, &sql), sql);
        }
    }
    let stats = rewriter.stats();
    assert_eq!((stats.hits(), stats.misses()), (147, 3));
    assert_eq!(
        Vec::from_iter(stats.skips()),
        [(Reason::Utility, 100), (Reason::MultipleStatements, 50)]
    );
}

#[test]
fn a_flood_of_one_offs_stays_in_bounds_and_spares_hot_shapes() {
    for (config, most_shapes, most_bytes) in [
        (lifting_all().max_shapes(100), 100, 32 << 20),
        (lifting_all().max_bytes(200_000), 200, 200_000),
    ] {
        let rewriter = Rewriter::new(config);
        let use_hot =
            || (0..20).for_each(|n| drop(text(&rewriter, &format!("SELECT 1 AS hot{n}"))));
        (0..3).for_each(|_| use_hot());
        (0..5_000).for_each(|n| drop(text(&rewriter, &format!("SELECT 1 AS cold{n}"))));
        use_hot();
        let stats = rewriter.stats();
        assert_eq!(stats.misses(), 5_020);
        assert!(
            stats.shapes() <= most_shapes
                && stats.bytes() <= most_bytes
                && stats.evictions() > 4_000,
            "{stats:?}"
        );
    }
}

#[test]
fn a_rewriter_with_no_room_still_answers() {
    for config in [
        lifting_all().max_shapes(0),
        lifting_all().max_bytes(0),
        lifting_all().max_shapes(1),
        lifting_all().max_shapes(usize::MAX).max_bytes(usize::MAX),
    ] {
        let rewriter = Rewriter::new(config);
        (0..3).for_each(|n| assert_eq!(text(&rewriter, &format!("SELECT {n}")), "SELECT $1"));
    }
}

#[test]
fn threads_share_one_cache() {
    let rewriter = Rewriter::new(lifting_all().max_shapes(16));
    let work = |thread: usize| {
        let mut scratch = Scratch::default();
        for n in 0..2_000 {
            let sql = format!("SELECT c{}, '{thread}', {n} ORDER BY {}", n % 23, n % 3);
            assert_eq!(
                checks::observe(rewriter.rewrite(&sql, Dialect::default(), &mut scratch)),
                checks::observe(parameterize(&sql))
            );
        }
    };
    std::thread::scope(|scope| (0..8).for_each(|thread| drop(scope.spawn(move || work(thread)))));
    assert_eq!(rewriter.stats().hits() + rewriter.stats().misses(), 16_000);
}
