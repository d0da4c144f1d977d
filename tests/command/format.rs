use crate::files::run;

#[test]
fn a_script_keeps_its_commands_data_and_bad_statements() {
    let script = "\\set x  1\nselect  1 \\gset\n-- rows\ncopy t from stdin;\nselect  'a\t;\n\\.\n\n\
        select  * form t;\nset standard_conforming_strings=off;select  'it\\'s  ;';\n";
    let expected = "\\set x  1\nSELECT 1 \\gset\n-- rows\nCOPY t FROM STDIN;\nselect  'a\t;\n\\.\n\n\
        select  * form t;\nSET standard_conforming_strings = off;SELECT 'it\\'s  ;';\n";
    let (status, out, errors) = run(&["format"], script);
    assert_eq!((status, out.as_str()), (1, expected));
    assert!(errors.starts_with("<stdin>:8: error: syntax error at or near \"form\""), "{errors}");
    assert_eq!(run(&["format"], expected).1, expected);
}

#[test]
fn files_as_people_save_them_give_one_result_or_a_cause() {
    let clean = "-- note\nselect 'é'\n, 2;\n";
    for saved in
        [format!("\u{feff}{clean}"), clean.replace('\n', "\r\n"), clean.replace('\n', "\r")]
    {
        assert_eq!(run(&["format"], saved), (0, "-- note\nSELECT 'é', 2;\n".into(), String::new()));
    }
    let (status, out, errors) = run(&["format"], b"select 1;\nselect '\xe9';");
    assert_eq!((status, out.as_str()), (1, ""));
    assert!(errors.starts_with("<stdin>:2:") && errors.contains("--encoding"), "{errors}");
}

#[test]
fn the_result_is_in_the_encoding_that_the_script_declares() {
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, b"set client_encoding = 'LATIN1';\nselect  '\xe9';\n").unwrap();
    let mut command = std::process::Command::new(env!("CARGO_BIN_EXE_pg-parameterize"));
    command.args(["format", "--file"]).arg(file.path());
    let expected = b"SET client_encoding = 'LATIN1';\nSELECT '\xe9';\n";
    assert_eq!(command.output().unwrap().stdout, expected);
    assert_eq!(command.args(["--encoding", "latin1"]).output().unwrap().stdout, expected);
}

#[test]
fn a_line_end_that_is_not_the_files_own_stays_in_its_string() {
    let (status, out, _) = run(&["format"], "commit;\r\ndo 'a\r\nb\rc';\n");
    assert_eq!((status, out.as_str()), (0, "COMMIT;\n\nDO 'a\r\nb\rc';\n"));
}

#[test]
fn check_passes_only_what_is_formatted_at_that_width() {
    let (_, formatted, _) = run(&["format", "--width", "10", "select a from t"], "");
    assert_eq!(formatted, "SELECT a\nFROM t\n");
    let passed = (0, String::new(), String::new());
    assert_eq!(run(&["format", "--check", "--width", "10"], &formatted), passed);
    let (status, out, errors) = run(&["format", "--check"], format!("COMMIT;\n{formatted}"));
    assert_eq!((status, out.as_str()), (1, ""));
    assert!(errors.starts_with("<stdin>:2: error: the text is not formatted"), "{errors}");
}

#[test]
fn jsonl_gives_one_object_for_each_line() {
    let (status, out, _) = run(&["format", "--jsonl"], "\"select 1 -- c\"\n\"select (\"\n7\n");
    let lines = Vec::from_iter(out.lines());
    assert_eq!((status, lines[0]), (0, r#"{"formatted":"SELECT 1 -- c"}"#));
    assert_eq!(lines[1], r#"{"error":"syntax error at end of input","position":9}"#);
    assert!(lines[2].contains("not a JSON string"));
}
