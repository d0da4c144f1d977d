//! `pg_raw_parse` on the same workloads, with the same settings, as `../library.rs`.

#[path = "../workloads/mod.rs"]
mod workloads;

use std::hint::black_box;
use std::time::Duration;

use criterion::{Criterion, criterion_group, criterion_main};

fn all(criterion: &mut Criterion) {
    for (name, texts) in workloads::all() {
        let mut group = criterion.benchmark_group(name);
        group.warm_up_time(Duration::from_millis(100)).measurement_time(Duration::from_millis(200)).sample_size(10);
        group.nresamples(1001);
        let mut inputs = texts.iter().cycle();
        let mut next = || black_box(inputs.next().unwrap());
        group.bench_function("pg_raw_parse parse", |bencher| bencher.iter(|| pg_raw_parse::parse(next()).unwrap()));
        group.bench_function("pg_raw_parse normalize", |bencher| {
            bencher.iter(|| pg_raw_parse::normalize::normalize(next()).unwrap());
        });
        let tree = pg_raw_parse::parse(&texts[0]).unwrap();
        group.bench_function("pg_raw_parse deparse", |bencher| {
            bencher.iter(|| pg_raw_parse::deparse_stmts(black_box(&tree).stmts()).unwrap());
        });
    }
}

criterion_group!(benches, all);
criterion_main!(benches);
