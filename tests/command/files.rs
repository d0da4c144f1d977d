use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Command, Stdio};

use crate::support::corpus;

fn spawn(arguments: &[&str]) -> Child {
    let mut command = Command::new(crate::COMMAND);
    command
        .args(arguments)
        .stdin(Stdio::piped())
        .stdout(Stdio::piped())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap()
}

/// The exit status, output and error output.
pub fn run(arguments: &[&str], input: impl AsRef<[u8]>) -> (i32, String, String) {
    let (mut child, input) = (spawn(arguments), input.as_ref().to_vec());
    let mut stdin = child.stdin.take().unwrap();
    std::thread::spawn(move || stdin.write_all(&input));
    let output = child.wait_with_output().unwrap();
    (
        output.status.code().unwrap(),
        String::from_utf8(output.stdout).unwrap(),
        String::from_utf8(output.stderr).unwrap(),
    )
}

#[test]
fn an_argument_gives_the_rewrite_and_a_table() {
    let expected = "SELECT $1, $2 ORDER BY 1;\n-- $1  int4         -7\n\
        -- $2  unspecified  E'a\\nb'\n\
        -- 1 stays (ordinal): a bare constant here is a column number, or an error\n\n";
    assert_eq!(
        run(&["--explain", "SELECT -7, E'a\\nb' ORDER BY 1"], ""),
        (0, expected.into(), String::new())
    );
    assert!(run(&["-- comment first\nSELECT 1"], "").1.starts_with("SELECT $1;"));
    assert!(run(&["/* a */ SELECT 1 /* b */ ;"], "").1.starts_with("/* a */ SELECT $1 /* b */;"));
}

#[test]
fn the_subcommands_print_one_answer_for_each_statement() {
    assert_eq!(
        run(&["normalize", "--squash-lists"], "SELECT a IN (1, 2); NOTIFY c, 'x'").1,
        "SELECT a IN ($1 /*, ... */);\nNOTIFY c, $1;\n"
    );
    assert_eq!(run(&["normalize", "--lexer-only", "SELEC 'cut"], "").1, "SELEC $1;\n");
    assert_eq!(run(&["fingerprint"], "SELECT 1; select 2").1, "50fde20626009aba\n".repeat(2));
    assert!(
        run(&["tree", "SELECT 1"], "").1.ends_with("\n      val A_Const Integer(1) location=7\n")
    );
}

#[test]
fn a_command_after_an_option_is_not_taken_for_sql() {
    let (status, output, errors) = run(&["--jsonl", "normalize"], "");
    assert_eq!((status, output.as_str()), (2, ""));
    assert!(errors.contains("put the command normalize before its options"), "{errors}");
}

#[test]
fn parse_prints_json_for_each_statement() {
    let json = |sql| pg_parameterize::parse(sql).unwrap().to_json().unwrap();
    let expected = format!("{}\n{}\n", json("SELECT 'é'"), json("COMMIT"));
    assert_eq!(run(&["parse"], "SELECT 'é';\nCOMMIT"), (0, expected, String::new()));
    assert!(run(&["parse", "--mode", "type-name", "int[]"], "").1.contains("arrayBounds"));

    let deep = format!("SELECT 1{}; COMMIT", " + 1".repeat(2_000));
    let output = run(&["parse", "--jsonl"], format!("\"{deep}\"\n\"SELECT +\"\n")).1;
    let error = r#"{"error":"syntax error at end of input","position":9}"#;
    assert_eq!(output, format!("{{\"parse\":{}}}\n{error}\n", json(&deep)));
}

#[test]
fn plpgsql_prints_json_and_points_at_an_error_in_a_body() {
    let block = "DO $$ #option dump BEGIN PERFORM f(); END $$";
    let json = pg_parameterize::parse_plpgsql(block).unwrap().json().to_owned();
    let script = format!("{block}; SELECT 1;\nDO $$ BEGIN\n  DELETE t;\nEND $$;");
    let (status, output, errors) = run(&["plpgsql"], script);
    assert_eq!((status, output), (1, format!("{json}\n[]\n")));
    assert!(errors.starts_with("<stdin>:3: error: syntax error at or near \"t\""), "{errors}");

    let embedded = r#"[{"end":36,"mode":"statements","sql":" SELECT f()","start":25}]"#;
    let expected = format!("{{\"embedded\":{embedded},\"plpgsql\":{json}}}\n");
    assert_eq!(run(&["plpgsql", "--jsonl"], format!("\"{block}\"")).1, expected);
}

#[test]
fn files_as_people_save_them_give_one_result() {
    let plain = "SELECT 'é\n😀', 1;\nUPDATE t\nSET a = 2;\n";
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| Vec::from_iter(text.encode_utf16().flat_map(bytes));
    let (marked, expected) = (format!("\u{feff}{plain}"), run(&[], plain));
    let dump = format!(
        "\\set x 'it\n\\copy t from stdin\n1\t';\n\\.\n;; -- empty\n{}",
        plain.replace("1;", "1 \\gset").replace("t\nS", "t\n\\echo '\nS")
    );
    for variant in [
        marked.clone().into_bytes(),
        plain.replace('\n', "\r\n").into_bytes(),
        plain.trim_end_matches([';', '\n']).into(),
        utf16(&marked, u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        plain.replace('\n', "\r").into_bytes(),
        plain.replace("UPDATE", "\u{feff}UPDATE").into_bytes(),
        utf16(&marked.replace('\n', "\r\n"), u16::to_le_bytes),
    ] {
        let mut file = tempfile::NamedTempFile::new().unwrap();
        file.write_all(&variant).unwrap();
        assert_eq!(run(&[file.path().to_str().unwrap()], ""), expected);
        assert_eq!(run(&[], variant), expected);
    }
    assert_eq!(run(&["fingerprint"], dump), run(&["fingerprint"], plain));
}

#[test]
fn another_encoding_is_read_when_named_and_refused_when_not() {
    let expected = run(&[], "SELECT 'Café';\n");
    let utf16 = Vec::from_iter("SELECT 'Café';\n".encode_utf16().flat_map(u16::to_le_bytes));
    for (label, bytes) in [
        ("latin1", &b"SELECT 'Caf\xe9';\n"[..]),
        ("WIN1252", b"SELECT 'Caf\xe9';\n"),
        ("utf-16le", &utf16),
    ] {
        assert_eq!(run(&["--encoding", label], bytes), expected);
        for arguments in [&[][..], &["normalize", "--lexer-only"], &["--encoding", "utf-8"]] {
            let (status, output, errors) = run(arguments, bytes);
            assert!((status, &*output) == (1, "") && errors.contains("--encoding"), "{errors}");
        }
    }
    assert_eq!(run(&["--encoding", "latin1"], "\u{feff}SELECT 'Café';"), expected);
    assert_eq!(run(&["--encoding", "latin1", "SELECT 'Café'"], ""), expected);
    assert_eq!(run(&["--encoding", "klingon"], "").0, 2);
    assert!(run(&["--jsonl", "--encoding", "latin1"], b"\"SELECT '\xe9'\"").1.contains('é'));
    assert!(run(&["--jsonl"], b"\"SELECT '\xe9'\"").1.contains("--encoding"));

    let (status, _, errors) = run(&["--encoding", "utf-16le"], &utf16[..13]);
    assert!(status == 1 && errors.contains("not valid UTF-16LE"), "{errors}");
}

#[test]
fn a_lone_carriage_return_in_a_string_is_kept_among_other_line_ends() {
    for input in ["SELECT 'a\rb'; SELECT 'a\rb';\n", "SELECT 'a\rb';\r\nSELECT 'a\rb'"] {
        assert_eq!(run(&[], input).1.matches(r"E'a\rb'").count(), 2);
    }
}

#[test]
fn values_are_shown_as_sql_strings() {
    let output = run(&[r"SELECT 'it''s', 'a\n', E'\\\n''\1'"], "").1;
    let shown =
        Vec::from_iter(output.lines().filter_map(|line| line.split("unspecified  ").nth(1)));
    assert_eq!(shown, ["'it''s'", r"'a\n'", r"E'\\\n''\u0001'"]);
}

#[test]
fn normalize_prints_no_value_in_an_error() {
    let bad = [
        "ALTER ROLE r PASSWORD 'canary' VALID UNTILL 'infinity'",
        "ALTER ROLE r PASSWORD canary",
        "ALTER ROLE r canary",
        "SELECT 1 'canary'",
        "SELECT 'canary",
        "SELECT $$canary",
        "SELECT 424242canary",
        "SELECT 'O'Hara', 'canary', 'D'Arcy'",
        "SELECT E'canary\\u12'",
        "SELECT JSON_OBJECT(RETURNING text FORMAT JSON ENCODING canary)",
        "SELECT 'canary', :variable",
        "SELECT 'canary\0'",
        "\\canary 'canary'",
        "\\if 'canary'",
    ];
    let is_quiet = |(_, output, errors): &(i32, String, String)| {
        let both = format!("{output}{errors}");
        both.contains("error") && !both.contains("canary") && !both.contains("424242")
    };
    for sql in bad {
        let as_script = run(&["normalize"], sql);
        assert!(as_script.0 == 1 && is_quiet(&as_script), "{as_script:?}");
        let as_json = run(&["normalize", "--jsonl"], serde_json::json!(sql).to_string());
        assert!(is_quiet(&as_json), "{as_json:?}");
    }
    for (arguments, input) in [
        (&["normalize"][..], &b"SELECT 'canary\xff'"[..]),
        (&["normalize", "--jsonl"], b"424242"),
        (&["normalize", "SELECT", "'canary'"], b""),
        (&["normalize", "SELECT", "canary"], b""),
        (&["normalize", "-- SELECT 'canary'"], b""),
        (&["--jsonl", "normalize", "SELECT 'canary'"], b""),
    ] {
        let outcome = run(arguments, input);
        assert!(is_quiet(&outcome), "{outcome:?}");
    }
    assert!(run(&["normalize", "--lexer-onyl"], "").2.contains("--lexer-onyl"));
}

#[test]
fn a_bad_statement_is_reported_with_its_line_and_the_rest_still_run() {
    let input = b"COPY t FROM stdin;\n';\xff\n\\.\n\
        SELECT 1,\n\t'\xc3\xa9' FORM t;\nSELECT '\xff';\nSELECT 2";
    let (status, output, errors) = run(&[], input);
    assert_eq!(status, 1);
    assert!(
        output.starts_with("COPY t FROM stdin;\n-- skipped (utility)")
            && output.ends_with("SELECT $1;\n-- $1  int4         2\n\n")
    );
    let expected = "<stdin>:5: error: syntax error at or near \"t\"\n   \
        'é' FORM t\n            ^\n\
        <stdin>:6: error: the text is not valid UTF-8";
    assert!(errors.starts_with(expected), "{errors}");
    assert!(run(&[], "SELECT\u{a0}1").2.contains("U+00A0 is not a space"));
    let (status, _, errors) = run(&["missing.sql"], "");
    assert!(status == 2 && errors.contains("missing.sql: No such file"), "{errors}");
}

#[test]
fn jsonl_answers_every_line_and_the_cache_changes_nothing() {
    let (status, output, _) = run(
        &["--jsonl"],
        b"\"SELECT 7, 'new'\"\r\n\"SHOW x\"\n\"SELECT * FORM\"\n\n{}\n\xff\n\"\\u0000\"",
    );
    let lines = Vec::from_iter(output.lines());
    assert_eq!(
        lines[0],
        r#"{"params":[{"oid":23,"value":"7"},{"oid":0,"value":"new"}],"sql":"SELECT $1, $2"}"#
    );
    assert_eq!(
        lines[1..3],
        [
            r#"{"skipped":"utility"}"#,
            r#"{"error":"syntax error at or near \"FORM\"","position":10}"#
        ]
    );
    assert_eq!((status, lines.len(), output.matches("\"error\"").count()), (0, 7, 5));

    let input =
        String::from_iter(corpus().iter().map(|sql| format!("{}\n", serde_json::json!(sql))))
            .repeat(2);
    assert_eq!(
        run(&["--jsonl", "--explain", "--cached"], &input),
        run(&["--jsonl", "--explain"], &input)
    );
}

#[test]
fn input_streams_and_a_closed_pipe_ends_it_quietly() {
    for (arguments, line) in [(&[][..], "SELECT 1;\n"), (&["--jsonl"], "\"SELECT 1\"\n")] {
        let mut child = spawn(arguments);
        let mut stdin = child.stdin.take().unwrap();
        stdin.write_all(line.as_bytes()).unwrap();
        assert!(
            BufReader::new(child.stdout.take().unwrap())
                .lines()
                .next()
                .unwrap()
                .unwrap()
                .contains("SELECT $1")
        );
        while stdin.write_all(line.as_bytes()).is_ok() {}
        let output = child.wait_with_output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(0), Vec::new()));
    }
}
