//! Checks that each fast path agrees with its slow twin. The property tests and the fuzz targets
//! both call these.

use crate::ast::Constant;
pub use crate::ast::twin::grammar_builds_the_scanners_tree;
pub use crate::ffi::twin::grammar_gets_the_scanners_tokens;
use crate::lex::{self, Class, Lexeme, Tokens};
use crate::param::reading::{Demand, Reading};
use crate::param::site::Site;
use crate::text::scan::scan_in_c;
use crate::{Dialect, Limits, Parser, TokenKind};

/// The SIMD lexer finds what the scalar one does, wherever the text falls in a block.
pub fn simd_agrees_with_scalar(text: &[u8], dialect: Dialect, offsets: std::ops::Range<usize>) {
    for offset in offsets {
        let shifted = [&vec![b' '; offset], text].concat();
        let (mut fast, mut slow) = (Vec::new(), Vec::new());
        let succeeded = lex::scalar_pieces(&shifted, dialect, &mut slow);
        assert_eq!(lex::pieces(&shifted, dialect, &mut fast), succeeded, "at offset {offset}");
        assert!(!succeeded || fast == slow, "at offset {offset}: {fast:?} against {slow:?}");
    }
}

/// Wherever a literal can be read quickly, reading it in full gives the same.
pub fn quick_reading_agrees_with_full(sql: &str, dialect: Dialect) {
    let number = Reading::of(Class::Number);
    let readings = [
        number,
        Reading { negate: true, ..number },
        Reading { demand: Demand::Int4, ..number },
        Reading::of(Class::String),
        Reading::of(Class::Bool),
    ];
    for (at, _) in sql.char_indices() {
        for reading in readings {
            let mut buffer = String::new();
            if let Some((end, quick)) = reading.read_quickly(sql.as_bytes(), at) {
                let full = reading.read_in_full(sql, at, dialect, &mut buffer);
                let full = full.map(|(end, full)| (end, full.oid, full.text.get(sql, &buffer)));
                assert_eq!(full, Some((end, quick.oid, quick.text.get(sql, ""))));
            }
        }
    }
}

/// Wherever a literal can be located quickly, locating it in full gives the same site. That holds
/// for values that the text does not have there too.
pub fn quick_site_agrees_with_full(sql: &str, dialect: Dialect) {
    for (at, _) in sql.char_indices() {
        let digits = sql[at..].split(|c: char| !c.is_ascii_digit()).next().unwrap_or_default();
        let number: i32 = digits.parse().unwrap_or_default();
        let string = sql[at..].split('\'').nth(1).unwrap_or_default();
        let numbers = [number, -number, number ^ 1].map(Constant::Integer);
        for value in numbers.into_iter().chain([string, "a"].map(Constant::String)) {
            if let Some(quick) = Site::locate_quickly(sql.as_bytes(), at, value) {
                let full = Site::locate_in_full(sql, at, value, dialect, &mut String::new());
                assert!(full == Some(quick), "{value:?} at {at} in {sql:?}");
            }
        }
    }
}

/// Our lexer finds the literals and comments that PostgreSQL's scanner does, in any text that the
/// scanner accepts.
pub fn lexer_agrees_with_scanner(sql: &str, dialect: Dialect) {
    if Limits::default().check_text(sql, dialect).is_err() {
        return;
    }
    let scanned = scan_in_c(sql, dialect);
    assert_eq!(Parser::new().dialect(dialect).scan(sql), scanned);
    let Ok(scanned) = scanned else { return };
    let mut scanned = scanned.into_iter().peekable();
    let mut ours = Tokens::new(sql.as_bytes(), dialect)
        .filter(|token| token.kind != Lexeme::Symbol)
        .peekable();
    while let Some(theirs) = scanned.next() {
        let expected = match theirs.kind() {
            TokenKind::Operator | TokenKind::Punctuation => continue,
            TokenKind::Keyword | TokenKind::Identifier if sql[theirs.span()].contains('"') => {
                Lexeme::QuotedName
            }
            TokenKind::Keyword | TokenKind::Identifier => Lexeme::Word,
            TokenKind::String => Lexeme::Literal(Class::String),
            TokenKind::BitString => Lexeme::Literal(Class::Bits),
            TokenKind::Number => Lexeme::Literal(Class::Number),
            TokenKind::Param => Lexeme::Param,
            TokenKind::Comment => Lexeme::Comment,
        };
        // Our `U&` tokens take in their UESCAPE clause, which PostgreSQL joins to them after
        // scanning.
        let mut span = theirs.span();
        if sql[span.clone()].get(..2).is_some_and(|prefix| prefix.eq_ignore_ascii_case("u&")) {
            let end = ours.peek().map_or(0, |token| token.end);
            while let Some(part) = scanned.next_if(|part| part.span().end <= end) {
                span.end = part.span().end;
            }
        }
        assert_eq!(
            ours.next().map(|token| (token.kind, token.span(), token.is_broken)),
            Some((expected, span, false))
        );
    }
    assert_eq!(ours.next(), None);
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;
    use proptest::test_runner::RngSeed;

    use super::*;

    fn soup() -> impl Strategy<Value = String> {
        let fragments = "'|'|''|\"|\"\"|\\|\\'|e|E|b|x|n|u|&|U&|u&'a'|U&\"a\"| UESCAPE |'!'|$|$$\
            |$a$|$1|a|é|_|0|1|23|4567890|\0|0x|0b|.|..\
            |1e|5e-|-|--|/|*|/*|*/|/*+|+|<|=|>|:|@|!|(|,|;| | |\n|\r|\t|\x0b|'a'|\"b\"|select ";
        let fragments = Vec::from_iter(fragments.split('|'));
        prop::collection::vec(prop::sample::select(fragments), 0..24)
            .prop_map(|parts| parts.concat())
    }

    fn dialect() -> impl Strategy<Value = Dialect> {
        any::<bool>().prop_map(|on| Dialect::default().standard_conforming_strings(on))
    }

    #[test]
    fn quick_and_full_reading_agree_at_the_bounds_of_each_type() {
        let numbers = "99999999 100000000 999999999 2147483647 2147483648 2147483649 9999999999 \
            999999999999999999 9223372036854775807 9223372036854775808 0123456789 0.50 00.5 1. \
            1.5e3 1.5.2 1..2 1.5_0 123456789_0 123456789x true false truer TRUE";
        for number in numbers.split(' ') {
            for sql in [format!("-{number}"), format!("-{number}, 'long enough for a word'")] {
                quick_reading_agrees_with_full(&sql, Dialect::default());
                quick_site_agrees_with_full(&sql, Dialect::default());
            }
        }
    }

    #[test]
    fn the_grammar_gets_everyday_spellings_from_our_lexer() {
        let long = "Né".repeat(30);
        let sql = format!(
            r#"SELECT "a""b", "{long}", {long}, CURRENT_TIMESTAMP, current_timestamps, t.a$1 /* c */
            , 007, 2147483647, 2147483648, 1.5e-3, .5, 'it''s', E'a\n\u00e9', $x$y$x$, B'01', x'1F'
            , N'n', 'a' -- c
            'b', $12::int, a[1:2], f(a => 1, b := -2), a->>'k' <> b != c <= d >= e*-1
            WHERE a NOT /**/ IN (1) AND NOT b ORDER BY 1 NULLS LAST FORMAT JSON WITH TIME WITHOUT"#
        );
        assert!(grammar_gets_the_scanners_tokens(&sql, Dialect::default()));
        for sql in include_str!("../benches/workloads/traces/django-tests.sql").lines() {
            assert!(grammar_gets_the_scanners_tokens(sql, Dialect::default()), "{sql}");
        }
    }

    #[test]
    fn the_grammar_gets_names_and_numbers_of_every_length() {
        for length in 1..80 {
            let (name, digits) = ("Ab_é".chars().cycle(), "9876543210".chars().cycle());
            let (name, digits): (String, String) =
                (name.take(length).collect(), digits.take(length).collect());
            for token in [format!("\"{name}\""), format!("'{name}'"), name, digits] {
                for sql in [token.clone(), format!("{token},").repeat(70)] {
                    assert!(grammar_gets_the_scanners_tokens(&sql, Dialect::default()), "{sql}");
                }
            }
        }
    }

    #[test]
    fn constants_in_every_kind_of_list_give_the_scanners_tree() {
        let items =
            "1|2.5|9876543210|'a'|E'\\n'|'a'\n'b'|-1|1 + 2|'a'::text|NULL|B'1'|a|$1|(1, 2, 3)";
        let items = Vec::from_iter(items.split('|'));
        for form in [
            "SELECT a IN (@), ARRAY[@], (@), ROW(@), coalesce(@), f(@), @",
            "INSERT INTO t VALUES (@), (@); EXECUTE p(@)",
            "SELECT DISTINCT ON (@) trim(a FROM @), b::numeric(@)",
            "SELECT f() OVER (PARTITION BY @ ORDER BY @) GROUP BY @, CUBE (@), (@)",
            "CREATE TABLE p PARTITION OF t FOR VALUES IN (@)",
        ] {
            for (first, second) in items.iter().flat_map(|a| items.iter().map(move |b| (a, b))) {
                let list = format!("{first}, {second},{first} /* , */ , {second}");
                let sql = form.replace('@', &list);
                assert!(grammar_builds_the_scanners_tree(&sql, Dialect::default()), "{sql}");
            }
        }
    }

    #[test]
    fn a_list_that_is_cut_short_or_malformed_gives_no_other_tree() {
        let sql = "SELECT 1 IN (1, 2, 'a', 3.5, 4), trim(FROM 1, 2, 3, 4)";
        for at in 0..=sql.len() {
            grammar_builds_the_scanners_tree(&sql[..at], Dialect::default());
            for extra in [",", " 5 ", ",5,", ")", " 0x1 ", ";"] {
                let changed = [&sql[..at], extra, &sql[at..]].concat();
                grammar_builds_the_scanners_tree(&changed, Dialect::default());
            }
        }
    }

    /// Mostly valid tokens, so that our lexer seldom declines.
    fn words() -> impl Strategy<Value = String> {
        let fragments = "NOT|in|Between|like|ilike|similar|nulls|first|last|with|without|time\
            |ordinality|format|json|n|N'a'|e|E'\\t\\x41\\''|b'1'|X''|u|a|é|current_timestamp|\"in\"\
            |'a'|''|$$a$$|$1|0|12|4294967296|1.|.5|1e3|.|..|:|=|<|>|!|+|-|*|/|%|^|#|&|,|(|[|;\
            |/**/|--\n| | | | | | | | |\n";
        let fragments = Vec::from_iter(fragments.split('|'));
        prop::collection::vec(prop::sample::select(fragments), 0..12)
            .prop_map(|parts| parts.concat())
    }

    proptest! {
        #![proptest_config(ProptestConfig {
            cases: 3000,
            rng_seed: RngSeed::Fixed(1),
            failure_persistence: None,
            ..ProptestConfig::default()
        })]

        #[test]
        fn simd_and_scalar_agree_at_every_offset(text in soup(), dialect in dialect()) {
            simd_agrees_with_scalar(text.as_bytes(), dialect, 0..66);
        }

        #[test]
        fn quick_and_full_reading_agree(text in soup(), dialect in dialect()) {
            quick_reading_agrees_with_full(&text, dialect);
            quick_site_agrees_with_full(&text, dialect);
        }

        #[test]
        fn the_grammar_gets_the_same_tokens(text in soup(), words in words(), dialect in dialect()) {
            for text in [text, words] {
                for end in (0..=text.len()).filter(|&end| text.is_char_boundary(end)) {
                    grammar_gets_the_scanners_tokens(&text[..end], dialect);
                }
            }
        }

        #[test]
        fn our_lexer_and_postgresqls_agree(text in soup(), dialect in dialect()) {
            // Most long texts are invalid somewhere, so check each prefix too.
            text.char_indices().for_each(|(at, _)| lexer_agrees_with_scanner(&text[..at], dialect));
            lexer_agrees_with_scanner(&text, dialect);
        }
    }
}
