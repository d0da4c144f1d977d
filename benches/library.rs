//! Each function beside its peers in `pg_query`, on each workload. `scripts/bench` turns the timings into ratios.
#![allow(missing_docs)]

mod workloads;

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::measurement::WallTime;
use criterion::{BenchmarkGroup, Criterion, criterion_group, criterion_main};
use pg_parameterize::{Dialect, Literals, Rewriter, RewriterConfig, Scratch};
use pg_query::{DeparseOptions, FingerprintOptions, ParserOptions};

type Group<'a> = BenchmarkGroup<'a, WallTime>;

/// Times `run` on each of `inputs` in turn.
fn cycle<T, R>(group: &mut Group<'_>, name: &str, inputs: &[T], mut run: impl FnMut(&T) -> R) {
    let mut inputs = inputs.iter().cycle();
    group.bench_function(name, |bencher| bencher.iter(|| inputs.next().map(|input| run(black_box(input)))));
}

/// Rewrites a statement and reads the whole result.
fn rewrite(rewriter: &Rewriter, sql: &str, scratch: &mut Scratch) -> usize {
    let statement = rewriter.rewrite(sql, Dialect::default(), scratch).unwrap();
    statement.sql().len() + statement.params().map(|param| param.value().len()).sum::<usize>()
}

fn rewriting(group: &mut Group<'_>, texts: &[String]) {
    let copies = Vec::from_iter(texts.iter().cloned().zip(texts.iter().cloned()));
    cycle(group, "memcmp", &copies, |(one, other)| one == other);

    let mut scratch = Scratch::default();
    for (name, literals) in [("varying", Literals::Varying), ("all", Literals::All)] {
        let rewriter = Rewriter::new(RewriterConfig::default().literals(literals));
        cycle(group, &format!("rewrite {name}"), texts, |sql| rewrite(&rewriter, sql, &mut scratch));
        // More shapes than a `Scratch` remembers, so that each goes through the lexer and the shared cache.
        let shapes = Vec::from_iter(texts.iter().enumerate().map(|(n, sql)| format!("{sql}/*{}*/", n % 16)));
        cycle(group, &format!("rewrite {name} 16 shapes"), &shapes, |sql| rewrite(&rewriter, sql, &mut scratch));
    }

    let (rewriter, mut sql) = (Rewriter::default(), format!("{} /* 00000000 */", texts[0]));
    let digits = sql.len() - "00000000 */".len()..sql.len() - " */".len();
    let mut serial = 10_000_000_u32;
    let mut next_shape = |sql: &mut String| {
        serial += 1;
        sql.replace_range(digits.clone(), &serial.to_string());
    };
    group.bench_function("miss", |bencher| {
        bencher.iter(|| {
            next_shape(&mut sql);
            rewrite(&rewriter, &sql, &mut scratch)
        });
    });
    group.bench_function("miss uncached", |bencher| {
        bencher.iter(|| {
            next_shape(&mut sql);
            pg_parameterize::parameterize(&sql).unwrap().params().map(|param| param.value().len()).sum::<usize>()
        });
    });
}

/// The time for each call, with the calls shared among the threads.
fn threads(group: &mut Group<'_>, texts: &[String]) {
    let rewriter = Rewriter::default();
    for count in [1, 2] {
        group.bench_function(format!("threads {count}"), |bencher| {
            bencher.iter_custom(|calls| {
                let start = Instant::now();
                let work = || {
                    let mut scratch = Scratch::default();
                    for sql in texts.iter().cycle().take(calls as usize / count) {
                        black_box(rewrite(&rewriter, sql, &mut scratch));
                    }
                };
                std::thread::scope(|scope| (0..count).for_each(|_| drop(scope.spawn(work))));
                start.elapsed()
            });
        });
    }
}

fn toolkit(group: &mut Group<'_>, texts: &[String]) {
    let their_parse = |sql: &String| pg_query::parse(sql, ParserOptions::default()).unwrap();
    cycle(group, "parse", texts, |sql| pg_parameterize::parse(sql).unwrap());
    cycle(group, "pg_query parse", texts, their_parse);
    cycle(group, "parameterize", texts, |sql| pg_parameterize::parameterize(sql).unwrap().params().len());
    cycle(group, "normalize", texts, |sql| pg_parameterize::normalize(sql).unwrap());
    cycle(group, "pg_query normalize", texts, |sql| pg_query::normalize(sql).unwrap());
    cycle(group, "deparse", &[pg_parameterize::parse(&texts[0]).unwrap()], |tree| tree.deparse().unwrap());
    let their_tree = [their_parse(&texts[0]).protobuf];
    cycle(group, "pg_query deparse", &their_tree, |tree| pg_query::deparse(tree, DeparseOptions::default()).unwrap());
    cycle(group, "fingerprint", texts, |sql| pg_parameterize::fingerprint(sql).unwrap());
    cycle(group, "pg_query fingerprint", texts, |sql| {
        pg_query::fingerprint(sql, ParserOptions::default(), FingerprintOptions::default()).unwrap()
    });
    cycle(group, "scan", texts, |sql| pg_parameterize::scan(sql).unwrap());
    cycle(group, "pg_query scan", texts, |sql| pg_query::scan_tokens(sql).unwrap());
    cycle(group, "split", texts, |sql| pg_parameterize::split(sql).count());
    cycle(group, "pg_query split", texts, |sql| pg_query::split_with_scanner(sql).unwrap().len());
    cycle(group, "summary", texts, |sql| pg_parameterize::parse(sql).unwrap().summary());
    cycle(group, "pg_query summary", texts, |sql| pg_query::summary(sql, ParserOptions::default(), -1).unwrap());
}

fn all(criterion: &mut Criterion) {
    for (name, texts) in workloads::all() {
        let mut group = criterion.benchmark_group(name);
        group.warm_up_time(Duration::from_millis(100)).measurement_time(Duration::from_millis(200)).sample_size(10);
        group.nresamples(1001);
        toolkit(&mut group, &texts);
        rewriting(&mut group, &texts);
        threads(&mut group, &texts);
    }
}

criterion_group!(benches, all);
criterion_main!(benches);
