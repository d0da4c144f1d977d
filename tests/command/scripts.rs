//! The command reads a script as psql does, or says what it cannot read. The files in
//! `data/scripts` are model-written, and each states its right result.

use std::io::Write;
use std::process::Command;

use pg_parameterize::{fingerprint, split};
use proptest::prelude::*;
use proptest::sample::select;

use crate::files::run;
use crate::support::server::{SERVER, bindir};
use crate::support::{corpus, seeded};

fn sample(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/data/scripts/{name}.sql", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

/// The output of a run that must succeed.
#[track_caller]
fn output_of(arguments: &[&str], script: impl AsRef<[u8]>) -> String {
    let (status, output, errors) = run(arguments, script);
    assert_eq!((status, &*errors), (0, ""));
    output
}

/// Every value that a rewrite shows.
#[track_caller]
fn values(script: impl AsRef<[u8]>) -> Vec<String> {
    let output = output_of(&[], script);
    let rows = output.lines().filter(|line| line.starts_with("-- $"));
    rows.map(|row| row.rsplit("  ").next().unwrap().to_owned()).collect()
}

#[test]
fn the_samples_give_their_stated_results() {
    assert_eq!(output_of(&["fingerprint"], sample("atomic-end-names")).lines().count(), 6);
    assert_eq!(values(sample("copy-same-line")), ["'x'", "44"]);
    assert_eq!(values(sample("psql-same-line")), ["11", "22", "33", "44"]);
    assert_eq!(values(sample("latin1-declared")), ["1", "'Café'"]);
    assert_eq!(
        values(sample("old-dump-backslashes")),
        [r"E'a\tb'", "'x'", "'O''Hara'", "'hunter2'", "'D''Arcy'", "'swordfish'"]
    );
    for arguments in [&["normalize"][..], &["normalize", "--lexer-only"]] {
        let output = output_of(arguments, sample("old-dump-backslashes"));
        assert!(output.ends_with(&"INSERT INTO logins VALUES ($1, $2);\n".repeat(3)));
        let output = output_of(arguments, sample("negative-numbers"));
        let lines = Vec::from_iter(output.lines());
        assert_eq!((lines[0], lines[2]), (lines[1], lines[3]));
        assert!(lines[0].starts_with("SELECT b - $1, $2-$3"));
    }
    let (status, output, errors) = run(&["normalize"], sample("error-echo"));
    assert_eq!((status, &*output, errors.lines().count()), (1, "", 2));
    assert!(!errors.contains("hunter2") && !errors.contains("4111"), "{errors}");
    let (status, _, errors) = run(&[], sample("psql-variables"));
    assert_eq!((status, errors.matches("psql variables").count()), (1, 3));
}

/// Parts of scripts. Each `@` becomes a number of its own, which shows whether that SELECT ran.
const PARTS: &[&str] = &[
    "SELECT @;",
    "SELECT @; ",
    "SELECT @;\n",
    "\n",
    "SELECT\n\\timing off\n@;",
    "SELECT @ \\; ",
    "SELECT @ \\g\n",
    "SELECT @ \\g \\\\ ",
    "SELECT @;\\g\n",
    "SELECT @ \\r\n",
    "SELECT @ \\r \\\\ ",
    "\\timing off \\\\ ",
    "\\timing off \\timing off\\\\",
    "\\warn SELECT @; '\\' \\\\ SELECT @;' \"\\\\\" \\\\ ",
    "\\warn SELECT @;\n",
    "\\! true \\\\ SELECT @;\n",
    "-- SELECT @; ' \\r\n",
    "/* SELECT @; /* ' */\n\\r */",
    "SELECT @ WHERE ';\n\\r''' <> E'\\';' || $a$;$$\n\\g$a$ AND EXISTS (SELECT 'x' \"a;\\\");",
    "SELECT @ WHERE '{t}'::bool[] \\:\\: text <> '';",
    "COPY sink FROM stdin;\nSELECT @; '\n\\.\n",
    "COPY sink FROM stdin; SELECT @; SELECT\nSELECT @;\n\\.\n@;",
    "COPY sink FROM stdin; copy sink (line) from STDOUT \\g\n'\n\\.\nSELECT @;\n\\.\n",
    "\\copy sink from stdin\nSELECT @;\n\\.\n",
    "COPY (SELECT FROM stdin) TO stdout;\n",
    "CREATE OR REPLACE FUNCTION f() RETURNS int BEGIN ATOMIC SELECT @;\nSELECT @; END;",
    "CREATE OR REPLACE RULE r AS ON DELETE TO sink DO (SELECT @; SELECT @);",
    "SELECT @;\nSET standard_conforming_strings = off;\n\
     SELECT @ WHERE '\\';' <> '';\nRESET ALL;\n",
    "SELECT @;\nBEGIN; SET standard_conforming_strings TO off; ROLLBACK;\n\
     SELECT @ WHERE '\\' <> ';';\n",
];

/// The numbers that psql prints as it runs the script.
fn numbers_from_psql(database: &str, script: &str) -> Vec<String> {
    let mut file = tempfile::NamedTempFile::new().unwrap();
    file.write_all(script.as_bytes()).unwrap();
    let output = Command::new(bindir().join("psql"))
        .args(["-XAtq", "-h", "127.0.0.1", "-U", "postgres", "-v", "ON_ERROR_STOP=1"])
        .args(["-p", &SERVER.port.to_string(), "-d", database, "-f"])
        .arg(file.path())
        .output()
        .unwrap();
    assert!(output.status.success(), "{script}\n{}", String::from_utf8_lossy(&output.stderr));
    String::from_utf8(output.stdout).unwrap().lines().map(str::to_owned).collect()
}

#[test]
fn the_statements_are_those_that_psql_runs() {
    let database = SERVER.database();
    numbers_from_psql(&database, "CREATE TABLE sink (line text); CREATE TABLE stdin ();");
    let check = |parts: Vec<&str>| {
        let mut script = String::new();
        for (piece, number) in parts.concat().split('@').zip(1..) {
            script += &format!("{piece}{number}");
        }
        // The last number has no `@`, so it is taken back.
        let script = script.trim_end_matches(|c: char| c.is_ascii_digit());
        let expected = numbers_from_psql(&database, script);
        for line_end in ["\n", "\r\n", "\r"] {
            let mut found = values(script.replace('\n', line_end));
            found.retain(|value| value.parse::<u32>().is_ok());
            prop_assert_eq!(&found, &expected, "{:?} in {}", line_end, script);
        }
        Ok(())
    };
    let scripts = prop::collection::vec(select(PARTS), 4..12);
    proptest::test_runner::TestRunner::new(seeded(60)).run(&scripts, check).unwrap();
}

#[test]
fn the_boundaries_are_those_of_split() {
    // These take data from the script, or change how it is read.
    let is_plain = |sql: &String| {
        let sql = sql.to_lowercase();
        !sql.contains("stdin") && !sql.contains("conforming") && !sql.contains("encoding")
    };
    let script = Vec::from_iter(corpus().into_iter().filter(is_plain)).join("\n;");
    let expected = split(&script).map(|span| format!("{}\n", fingerprint(&script[span]).unwrap()));
    assert_eq!(output_of(&["fingerprint"], &script), String::from_iter(expected));
}

#[test]
fn what_only_psql_could_tell_is_refused_by_name() {
    for (script, line, cause) in [
        ("SELECT 1;\nCOPY t FROM stdin;\na\nSELECT 2;\n", 2, "does not end with a line \\."),
        ("\\copy t from stdin\na", 1, "does not end with a line \\."),
        ("\\set n 2\nSELECT a[1:n] FROM t;", 2, "psql variables"),
        ("SELECT 2 AS n \\gset p_\nSELECT a[1:p_n] FROM t;", 2, "psql variables"),
        ("SELECT t.n FROM t \\gset\nSELECT a[1:n] FROM t;", 2, "psql variables"),
        ("SELECT count(*) \\gset\nSELECT a[1:count] FROM t;", 2, "psql variables"),
        ("\\getenv n HOME\nSELECT a[1:n] FROM t;", 2, "psql variables"),
        ("\\prompt 'How many?' n\nSELECT a[1:n] FROM t;", 2, "psql variables"),
        ("\\if :x\nSELECT 1;\n\\endif", 1, "psql conditionals"),
        ("SELECT 1\n\\if false\n+ 2\n\\endif\n;", 1, "a part of this statement"),
        ("\\endif", 1, "has no \\if"),
        ("\\ir other.sql", 1, "\\ir includes another file"),
        ("SELECT 1;\\nSELECT 2;", 1, "no such backslash command"),
        ("\\echo it's \\\\ SELECT 1;", 1, "quote in this backslash command"),
        ("SELECT 1;\n\\q\nSELECT 2;", 3, "psql stops at \\q"),
        ("-- first\u{2028}SELECT 1", 1, "U+2028"),
        ("\n\\echo a\u{85}SELECT 1;", 2, "U+0085"),
        ("SET client_encoding = 'JOHAB';", 1, "--encoding"),
    ] {
        for arguments in [&[][..], &["normalize", "--lexer-only"]] {
            let (status, _, errors) = run(arguments, script);
            let place = format!("<stdin>:{line}: error: ");
            let is_named = |report: &str| report.starts_with(&place) && report.contains(cause);
            assert!(status == 1 && errors.lines().any(is_named), "{script}\n{errors}");
        }
    }
    for variable in [":x", ":'x'", ":\"x\"", ":{?x}"] {
        assert!(run(&[], format!("SELECT {variable}")).2.contains("psql variables"));
    }
    let (status, _, errors) = run(&["normalize", "--lexer-only"], "SELECT 'open;\nSELECT 2;");
    assert!(status == 1 && errors.contains("never closed"), "{errors}");
}

#[test]
fn what_only_looks_like_psql_syntax_is_read() {
    for script in [
        "SELECT a[b:n], 1::int FROM t",
        "\\set n 2\n\\set int 3\nSELECT 1::int /* :n */ \\unset n \\\\ , a[b:n]",
        "SET a = E'''\\';'; SELECT 1",
        "COPY t FROM stdin; SELECT 1;\n\n",
        "COPY s.from (\"a from b\") FROM stdin;\nSELECT 2;\n\\.\nSELECT 1",
        "\\copy t from stdin.csv\nSELECT 1",
        "COPY t FROM 'f' WHERE a IS DISTINCT FROM stdin;\nSELECT 1",
        "\\restrict key\n\\dt+\n\\echo it's\nSELECT 1\n\\q\n-- the end\n",
    ] {
        assert_eq!(values(script), ["1"], "{script}");
    }
}

#[test]
fn settings_last_as_long_as_the_server_keeps_them() {
    let off = "SET standard_conforming_strings = off";
    let local = "SET LOCAL standard_conforming_strings = off";
    let mut client = SERVER.client();
    for prelude in [
        off.to_owned(),
        "set session \"Standard_Conforming_Strings\" to 'f'".to_owned(),
        "SET standard_conforming_strings = 0; SET standard_conforming_strings = yes".to_owned(),
        "SELECT pg_catalog.set_config('standard_conforming_strings', 'off', false)".to_owned(),
        "SELECT set_config('standard_conforming_strings', 'off', false) WHERE false".to_owned(),
        "ALTER ROLE nobody SET standard_conforming_strings = off".to_owned(),
        format!("{off}; SET standard_conforming_strings = o"),
        format!("{off}; RESET standard_conforming_strings"),
        format!("{off}; SET standard_conforming_strings TO DEFAULT"),
        format!("{off}; DISCARD ALL"),
        format!("{off}; ROLLBACK"),
        local.to_owned(),
        format!("BEGIN; {local}"),
        format!("BEGIN; {local}; COMMIT"),
        format!("BEGIN; {off}; COMMIT"),
        format!("BEGIN; COMMIT AND CHAIN; {off}; ABORT"),
        format!("BEGIN; SAVEPOINT s; {off}; SAVEPOINT t; ROLLBACK TO s"),
        format!("BEGIN; SAVEPOINT s; {off}; SAVEPOINT s; RELEASE s; END"),
    ] {
        for statement in prelude.split(';') {
            client.query(statement);
        }
        let is_on = client.value("SHOW standard_conforming_strings") == "on";
        client.run("ROLLBACK; RESET ALL");
        let output = run(&["normalize"], format!("{prelude}; SELECT '\\', a --'\n")).1;
        let expected = if is_on { "SELECT $1, a;\n" } else { "SELECT $1;\n" };
        assert!(output.ends_with(expected), "{prelude}\n{output}");
    }
    assert_eq!(values(format!("{off};\n\\connect other\nSELECT '\\'")), [r"'\'"]);
}

#[test]
fn a_declared_encoding_applies_from_the_next_statement() {
    let script = b"SET NAMES 'win1251'; SELECT '\xe9';\n\\encoding SJIS\nSELECT E'\x95\x5c';\n\
        RESET client_encoding; SELECT '\xc3\xa9';";
    assert_eq!(values(script), ["'й'", "'表'", "'é'"]);
    // An editor has saved this file again, so its SET is out of date.
    assert_eq!(values("\u{feff}SET client_encoding = latin1; SELECT 'é'"), ["'é'"]);
}

#[test]
fn lines_are_counted_across_commands_and_data() {
    let script = "COPY t FROM stdin; SELECT\n1\n\\.\n\\echo\n* FORM t;";
    for line_end in ["\n", "\r\n", "\r"] {
        assert!(run(&[], script.replace('\n', line_end)).2.starts_with("<stdin>:5: error"));
    }
}

/// In quadratic time, each of these would take hours.
#[test]
fn long_statements_are_read_once() {
    let many = |text: &str| text.repeat(200_000);
    for script in [
        format!("SELECT 1{};", many("\n\\echo\n,a")),
        format!("SELECT 1{};", many(" \\echo \\\\ ,a")),
        format!("SELECT '{}';", many(";\n")),
        format!("CREATE PROCEDURE p() BEGIN ATOMIC {} END;", many("TABLE t;")),
    ] {
        assert_eq!(output_of(&["fingerprint"], script).lines().count(), 1);
    }
}

proptest! {
    #![proptest_config(seeded(100))]

    #[test]
    fn no_jumble_of_delimiters_crashes_it(
        parts in prop::collection::vec(select(Vec::from_iter(JUMBLE.split('|'))), 0..40),
    ) {
        let status = run(&["normalize", "--lexer-only"], parts.concat()).0;
        prop_assert!(status == 0 || status == 1);
    }
}

const JUMBLE: &str = "'|\"|$$|$é$|E'|/*|*/|--|;|;|\\|\\\\|\\;|\\g |\\r |\\q |\\if |\\set é |\
    :|:é|é|\n|\n|\r|\0|\u{feff}|\u{2028}|(|)| |COPY t FROM stdin|\\.|\
    CREATE FUNCTION BEGIN ATOMIC |END";
