//! Each function beside its peers in `pg_query`, on each workload. `scripts/bench` turns the
//! timings into ratios.
#![allow(missing_docs)]

mod harness;
#[path = "../tests/support/libpg_query.rs"]
mod libpg_query;
mod relayed;
mod workloads;

use std::hint::black_box;
use std::time::Instant;

use harness::Cases;
use pg_parameterize::{Dialect, Literals, Rewriter, RewriterConfig, Scratch};
use pg_query::{DeparseOptions, FingerprintOptions, ParserOptions};
use relayed::Replay;

/// Rewrites a statement and reads the whole result.
fn rewrite(rewriter: &Rewriter, sql: &str, scratch: &mut Scratch) -> usize {
    let statement = rewriter.rewrite(sql, Dialect::default(), scratch).unwrap();
    statement.sql().len() + statement.params().map(|param| param.value().len()).sum::<usize>()
}

fn hits(cases: &mut Cases, texts: &[String]) {
    let copies = Vec::from_iter(texts.iter().cloned().zip(texts.iter().cloned()));
    cases.cycle("memcmp", copies, |(one, other)| one == other);

    for (name, literals) in [("varying", Literals::Varying), ("all", Literals::All)] {
        let config = RewriterConfig::default().literals(literals);
        let (rewriter, mut scratch) = (Rewriter::new(config), Scratch::default());
        cases.cycle(&format!("rewrite {name}"), texts.to_vec(), move |sql| {
            rewrite(&rewriter, sql, &mut scratch)
        });
    }

    // A new client has to go through the lexer and the shared cache.
    let rewriter = Rewriter::default();
    cases.cycle("rewrite new scratch", texts.to_vec(), move |sql| {
        rewrite(&rewriter, sql, &mut Scratch::default())
    });

    let (rewriter, mut scratch) = (Rewriter::default(), Scratch::default());
    cases.cycle("route", texts.to_vec(), move |sql| {
        let statement = rewriter.rewrite(sql, Dialect::default(), &mut scratch).unwrap();
        let lifted = statement.with_all_lifted().unwrap();
        let values = lifted.params().map(|param| param.value().len());
        lifted.summary().unwrap().param_columns().len() + values.sum::<usize>()
    });

    // Its warm-up is long, so it waits until the case is asked for.
    let (texts, mut replay) = (texts.to_vec(), None);
    cases.cycle("relay", vec![()], move |()| {
        replay.get_or_insert_with(|| Replay::new(&texts)).step()
    });
}

fn misses(cases: &mut Cases, texts: &[String]) {
    /// Runs the statement with a comment that is new each time, and so a new shape.
    fn add(
        cases: &mut Cases,
        name: &str,
        text: &str,
        mut run: impl FnMut(&str) -> usize + 'static,
    ) {
        // Text after a semicolon would add a pass of the lexer to both sides, and flatter the
        // ratio.
        let (mut sql, mut serial) =
            (format!("{} /* 00000000 */", text.trim_end_matches(';')), 10_000_000_u32);
        let digits = sql.len() - "00000000 */".len()..sql.len() - " */".len();
        cases.cycle(name, vec![()], move |()| {
            serial += 1;
            sql.replace_range(digits.clone(), &serial.to_string());
            run(&sql)
        });
    }
    let (rewriter, mut scratch) = (Rewriter::default(), Scratch::default());
    add(cases, "miss", &texts[0], move |sql| rewrite(&rewriter, sql, &mut scratch));
    add(cases, "miss uncached", &texts[0], |sql| {
        pg_parameterize::parameterize(sql).unwrap().params().map(|param| param.value().len()).sum()
    });
}

/// The time for each call, with the calls shared among the threads.
fn threads(cases: &mut Cases, texts: &[String]) {
    let shared = Rewriter::default();
    for (name, rewriters) in [
        ("1 thread", vec![shared.clone()]),
        ("2 threads", vec![shared.clone(), shared]),
        // Nothing is shared, so this shows what the machine allows.
        ("2 threads apart", vec![Rewriter::default(), Rewriter::default()]),
    ] {
        let texts = texts.to_vec();
        let mut tasks = Vec::from_iter(rewriters.into_iter().map(Task::new));
        cases.add(name, move |calls| {
            let start = Instant::now();
            let calls_each = calls as usize / tasks.len();
            std::thread::scope(|scope| {
                for task in &mut tasks {
                    scope.spawn(|| task.run(&texts, calls_each));
                }
            });
            start.elapsed()
        });
    }
}

/// The state of one thread, on cache lines of its own.
#[repr(align(128))]
struct Task {
    rewriter: Rewriter,
    scratch: Scratch,
}

impl Task {
    fn new(rewriter: Rewriter) -> Task {
        Task { rewriter, scratch: Scratch::default() }
    }

    fn run(&mut self, texts: &[String], calls: usize) {
        for sql in texts.iter().cycle().take(calls) {
            black_box(rewrite(&self.rewriter, sql, &mut self.scratch));
        }
    }
}

fn toolkit(cases: &mut Cases, texts: &[String]) {
    let their_parse = |sql: &String| pg_query::parse(sql, ParserOptions::default()).unwrap();
    let (our_tree, their_tree) =
        (pg_parameterize::parse(&texts[0]).unwrap(), their_parse(&texts[0]).protobuf);
    let texts = || texts.to_vec();
    cases.cycle("parse", texts(), |sql| pg_parameterize::parse(sql).unwrap());
    cases.cycle("pg_query parse", texts(), their_parse);
    cases.cycle("json", texts(), |sql| pg_parameterize::parse(sql).unwrap().to_json().unwrap());
    cases.cycle("libpg_query json", texts(), |sql| {
        libpg_query::json(sql, ParserOptions::default()).unwrap()
    });
    cases.cycle("parameterize", texts(), |sql| {
        pg_parameterize::parameterize(sql).unwrap().params().len()
    });
    cases.cycle("normalize", texts(), |sql| pg_parameterize::normalize(sql).unwrap());
    cases.cycle("pg_query normalize", texts(), |sql| pg_query::normalize(sql).unwrap());
    cases.cycle("deparse", vec![our_tree], |tree| tree.deparse().unwrap());
    cases.cycle("pg_query deparse", vec![their_tree], |tree| {
        pg_query::deparse(tree, DeparseOptions::default()).unwrap()
    });
    cases.cycle("fingerprint", texts(), |sql| pg_parameterize::fingerprint(sql).unwrap());
    cases.cycle("pg_query fingerprint", texts(), |sql| {
        pg_query::fingerprint(sql, ParserOptions::default(), FingerprintOptions::default()).unwrap()
    });
    cases.cycle("scan", texts(), |sql| pg_parameterize::scan(sql).unwrap());
    cases.cycle("pg_query scan", texts(), |sql| pg_query::scan_tokens(sql).unwrap());
    cases.cycle("split", texts(), |sql| pg_parameterize::split(sql).count());
    cases.cycle("pg_query split", texts(), |sql| pg_query::split_with_scanner(sql).unwrap().len());
    cases.cycle("summary", texts(), |sql| pg_parameterize::parse(sql).unwrap().summary());
    cases.cycle("pg_query summary", texts(), |sql| {
        pg_query::summary(sql, ParserOptions::default(), -1).unwrap()
    });
}

fn main() {
    harness::run(|cases, texts| {
        [toolkit, hits, misses, threads].iter().for_each(|add| add(cases, texts))
    });
}
