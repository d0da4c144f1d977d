#![allow(dead_code)]

pub mod checks;
pub mod client;
pub mod generate;
pub mod mock;
pub mod server;
pub mod toolkit;

use proptest::test_runner::{Config, RngSeed};

pub fn seeded(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}

pub struct Case {
    pub sql: String,
    pub kind: String,
    pub min_params: usize,
    pub min_version: u32,
}

/// Model-written statements that break naive rewriting. They run against `data/schema.sql`.
pub fn cases() -> Vec<Case> {
    let case = |line: &str| {
        let case: serde_json::Value = serde_json::from_str(line).unwrap();
        let (text, number) =
            (|key| case[key].as_str().unwrap().to_owned(), |key| case[key].as_u64().unwrap());
        let (min_params, min_version) =
            (number("min_params") as usize, number("min_version") as u32);
        Case { sql: text("sql"), kind: text("kind"), min_params, min_version }
    };
    include_str!("../data/cases.jsonl").lines().map(case).collect()
}

/// The cases, and model-written statements that cover the rest of the grammar.
pub fn corpus() -> Vec<String> {
    let grammar = include_str!("../data/grammar.sql");
    let statements = pg_parameterize::split(grammar).map(|span| grammar[span].to_owned());
    cases()
        .into_iter()
        .map(|case| case.sql)
        .chain(statements)
        .filter(|sql| pg_parameterize::parse(sql).is_ok())
        .collect()
}

/// Model-written reproductions of faults in similar tools: each file's name and its queries.
pub fn reports() -> Vec<(String, Vec<String>)> {
    let files =
        std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/data/reports")).unwrap();
    let report = |path: std::path::PathBuf| {
        let text = std::fs::read_to_string(&path).unwrap();
        let queries = text
            .lines()
            .filter(|line| !line.starts_with("--"))
            .map(|line| line.replace("\\;", ";"));
        (path.file_stem().unwrap().to_str().unwrap().to_owned(), queries.collect())
    };
    files.map(|file| report(file.unwrap().path())).collect()
}
