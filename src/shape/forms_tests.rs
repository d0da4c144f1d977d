//! Tests of the forms that only a relay uses, which the public API cannot reach.

use xxhash_rust::xxh3::xxh3_64;

use super::{Literals, Rewriter, RewriterConfig, Scratch, family_hash};
use crate::param::PositionMap;
use crate::param::forms::{Forms, padded_length};
use crate::{Dialect, Reason};

/// All that a relay takes from a result.
#[derive(Debug, PartialEq)]
struct Seen {
    sql: String,
    skipped: Option<Reason>,
    own_params: usize,
    /// Each is written as `value:declared type`, then `@column` if it is stored and `!` if cast.
    values: Vec<String>,
    /// The position in the original of each character of `sql`.
    positions: Vec<usize>,
}

struct Session {
    rewriter: Rewriter,
    scratch: Scratch,
}

impl Session {
    fn new(config: RewriterConfig) -> Session {
        Session { rewriter: Rewriter::new(config), scratch: Scratch::default() }
    }

    fn lifting_all() -> Session {
        Session::new(RewriterConfig::default().literals(Literals::All).drop_comments(true))
    }

    fn rewrite(&mut self, forms: Forms, sql: &str) -> Seen {
        let result = self.rewriter.rewrite_as(forms, sql, Dialect::default(), &mut self.scratch);
        let statement = result.unwrap();
        assert_eq!(statement.sql_hash(), xxh3_64(statement.sql().as_bytes()), "{sql}");
        let mut values = Vec::new();
        statement.for_each_value(|value| {
            let column = value.column.map_or(String::new(), |column| format!("@{column}"));
            let cast = if value.is_cast { "!" } else { "" };
            values.push(format!(
                "{}:{}{column}{cast}",
                value.text.unwrap_or("NULL"),
                value.declared
            ));
        });
        let mut map = PositionMap::default();
        statement.map_positions(&mut map);
        let positions = (1..=statement.sql().chars().count())
            .map(|position| map.original_position(sql, statement.sql(), position));
        Seen {
            sql: statement.sql().to_owned(),
            skipped: statement.skipped(),
            own_params: statement.own_params(),
            values,
            positions: positions.collect(),
        }
    }

    fn text(&mut self, sql: &str) -> String {
        self.rewrite(Forms::Query, sql).sql
    }
}

#[track_caller]
fn assert_rewrites(forms: Forms, sql: &str, expected: &str, values: &str) {
    let seen = Session::lifting_all().rewrite(forms, sql);
    assert_eq!((seen.sql.as_str(), seen.values.join(" ").as_str()), (expected, values));
}

#[test]
fn stored_values_take_nulls_and_lose_their_casts() {
    assert_rewrites(
        Forms::Query,
        "INSERT INTO t VALUES (1, NULL), (NULL, 'x'::uuid)",
        "INSERT INTO t VALUES ($1, $2), ($3, $4)",
        "1:23@1 NULL:0@2 NULL:0@1 x:2950@2!",
    );
    assert_rewrites(
        Forms::Query,
        "UPDATE t SET a = NULL, b = 'x'::text::int, c = '1'::int WHERE d = NULL",
        "UPDATE t SET a = $1, b = 'x'::text::int, c = $2::int WHERE d = NULL",
        "NULL:0@1 1:0!",
    );
}

#[test]
fn lists_are_padded_with_their_last_item_but_one() {
    assert_rewrites(
        Forms::Query,
        "SELECT a IN (1, -2, 3) FROM t",
        "SELECT a IN ($1, $2, $3, $4) FROM t",
        "1:23 -2:23 -2:23 3:23",
    );
    assert_rewrites(
        Forms::Query,
        "SELECT a = ANY (ARRAY['a'::text,'b'::text,'c'::text]) FROM t",
        "SELECT a = ANY (ARRAY[$1::text,$2::text,$3::text,$4::text]) FROM t",
        "a:0! b:0! b:0! c:0!",
    );
    assert_rewrites(
        Forms::Query,
        "SELECT a IN (1, (2), 3) FROM t",
        "SELECT a IN ($1, ($2), $3) FROM t",
        "1:23 2:23 3:23",
    );
    assert_eq!([1, 3, 4, 5, 4096, 4097].map(padded_length), [1, 4, 4, 8, 4096, 4097]);
}

#[test]
fn strings_are_lifted_where_the_catalog_or_a_declared_type_makes_it_safe() {
    let sql = "SELECT mine('a'), 'b'::mood, concat('c', a), 'd'::unknown FROM t";
    let expected = "SELECT mine($1), $2::mood, concat($3, a), 'd'::unknown FROM t";
    assert_rewrites(Forms::Query, sql, expected, "a:0 b:0! c:25");
    assert_rewrites(Forms::Public, sql, sql, "");
}

#[test]
fn lifted_parameters_are_numbered_after_those_of_an_unnamed_statement() {
    let mut session = Session::lifting_all();
    let sql = "SELECT * FROM t WHERE a = $2 AND b = 5";
    for _ in 0..3 {
        let seen = session.rewrite(Forms::Unnamed, sql);
        assert_eq!((seen.sql, seen.own_params), (sql.replace('5', "$3"), 2));
        assert_eq!(session.rewrite(Forms::Query, sql).skipped, Some(Reason::HasParameters));
    }
    let folded = session.rewrite(Forms::Unnamed, "SELECT * FROM t WHERE $1 OR a = 5");
    assert_eq!(folded.skipped, Some(Reason::ConstantCondition));
}

#[test]
fn a_hit_gives_what_a_miss_does() {
    let shapes = [
        "INSERT INTO t VALUES (@, NULL, '@'::uuid), (-@, 'é''@', NULL)",
        "SELECT '@' IS NULL, a IN (@, 2@, 3), 'é@' IS NULL /* @ */ FROM t WHERE b = '@'",
        "SELECT '@' IS NULL",
        "SELECT a FROM t WHERE a = $1 AND b = @ AND @ > 1",
        "SET x = '@'",
    ];
    for forms in [Forms::Public, Forms::Query, Forms::Unnamed] {
        for shape in shapes {
            let mut session = Session::lifting_all();
            for n in 0..12 {
                let sql = shape.replace('@', &3_u32.pow(n).to_string());
                let missed = Session::lifting_all().rewrite(forms, &sql);
                assert_eq!(session.rewrite(forms, &sql), missed);
            }
            assert!(session.rewriter.stats().misses() <= 4, "{shape}");
        }
    }
}

#[test]
fn a_family_ignores_lengths_rows_signs_nulls_and_casts() {
    let hash = |sql| family_hash(sql, Dialect::default(), true);
    let insert = hash("INSERT INTO t VALUES (1, now())");
    assert_eq!(hash("INSERT INTO t VALUES (-1, now()), (NULL, now()), ('a'::int, now())"), insert);
    assert_ne!(hash("INSERT INTO u VALUES (1, now())"), insert);
    assert_eq!(hash("SELECT a IN (1) /* b */"), hash("SELECT a IN (1, 2, true)"));
    assert_ne!(hash("SELECT a < 1"), hash("SELECT a > 1"));
}

#[test]
fn a_comment_that_never_repeats_is_parsed_only_if_it_is_dropped() {
    for (drop_comments, misses) in [(false, 0), (true, 1)] {
        let config = RewriterConfig::default().skip_first_sight(true).drop_comments(drop_comments);
        let mut session = Session::new(config);
        for trace in 0..50 {
            session.rewrite(Forms::Query, &format!("SELECT a FROM t /* trace {trace} */"));
        }
        assert_eq!(session.rewriter.stats().misses(), misses);
    }
}

#[test]
fn first_sight_and_histories_belong_to_the_family() {
    let mut session = Session::new(RewriterConfig::default().skip_first_sight(true));
    let statement = |list: &str| format!("SELECT * FROM t WHERE a IN ({list}) AND b = 'new'");
    assert_eq!(session.rewrite(Forms::Query, &statement("1")).skipped, Some(Reason::FirstSight));
    for list in ["1, 2", "1, 2, 3", "1, 2, 3, 4"] {
        let seen = session.rewrite(Forms::Query, &statement(list));
        assert_eq!((seen.skipped, seen.sql), (None, statement(list)));
    }
    assert_eq!(session.text(&statement("7")), statement("$1"));
    assert_eq!(session.text(&statement("8, 9")), statement("$1, $2"));
    assert_eq!(session.text(&statement("1, 2")), statement("$1, $2"));
}

#[test]
fn a_stored_value_is_lifted_at_once() {
    let mut session = Session::new(RewriterConfig::default());
    assert_eq!(session.text("UPDATE t SET a = 1 WHERE b = 2"), "UPDATE t SET a = $1 WHERE b = 2");
}

#[test]
fn whatever_has_changed_is_lifted_once_a_shape_runs_out_of_variants() {
    let mut session = Session::new(RewriterConfig::default());
    for n in 0..810 {
        let sql = format!("SELECT {}, {}, {}, {}, 7", n % 3, n / 3 % 3, n / 9 % 3, n / 27 % 3);
        let text = session.text(&sql);
        assert!(n < 81 || text.starts_with("SELECT $1, $2, $3, "));
        assert!(text.ends_with(", 7"));
    }
    assert!(session.rewriter.stats().misses() < 30, "{:?}", session.rewriter);
}
