//! Runs named cases under Criterion, or with `--serve` one batch at a time, as `scripts/bench` asks
//! for them.

use std::hint::black_box;
use std::time::{Duration, Instant};

use criterion::Criterion;

/// Makes that many calls, and returns the time that they took.
type Batch = Box<dyn FnMut(u64) -> Duration>;

/// The cases of one workload.
#[derive(Default)]
pub struct Cases(Vec<(String, Batch)>);

impl Cases {
    pub fn add(&mut self, name: &str, batch: impl FnMut(u64) -> Duration + 'static) {
        self.0.push((name.to_owned(), Box::new(batch)));
    }

    /// Adds a case that calls `run` on each of `inputs` in turn.
    pub fn cycle<T: 'static, R>(
        &mut self,
        name: &str,
        inputs: Vec<T>,
        mut run: impl FnMut(&T) -> R + 'static,
    ) {
        let mut indices = (0..inputs.len()).cycle();
        self.add(name, move |calls| {
            let start = Instant::now();
            for index in indices.by_ref().take(calls as usize) {
                black_box(run(black_box(&inputs[index])));
            }
            start.elapsed()
        });
    }
}

pub fn run(add_cases: impl Fn(&mut Cases, &[String])) {
    let mut workloads = Vec::new();
    for workload in crate::workloads::all() {
        let mut cases = Cases::default();
        add_cases(&mut cases, &workload.statements);
        workloads.push((workload.name, cases));
    }
    if std::env::args().any(|argument| argument == "--serve") {
        serve(workloads)
    } else {
        criterion(workloads)
    }
}

/// Answers each line `workload/case/calls` with the nanoseconds that those calls took.
fn serve(mut workloads: Vec<(String, Cases)>) {
    for line in std::io::stdin().lines().map(Result::unwrap) {
        let [workload, case, calls] = Vec::from_iter(line.split('/'))[..] else {
            panic!("bad request: {line}")
        };
        let (_, cases) =
            workloads.iter_mut().find(|(name, _)| *name == workload).expect("no such workload");
        let (_, batch) = cases.0.iter_mut().find(|(name, _)| name == case).expect("no such case");
        println!("{}", batch(calls.parse().unwrap()).as_nanos());
    }
}

fn criterion(workloads: Vec<(String, Cases)>) {
    let criterion = Criterion::default().warm_up_time(Duration::from_millis(300)).sample_size(20);
    let mut criterion = criterion.measurement_time(Duration::from_secs(1)).configure_from_args();
    for (workload, cases) in workloads {
        let mut group = criterion.benchmark_group(workload);
        for (name, mut batch) in cases.0 {
            group.bench_function(name, |bencher| bencher.iter_custom(&mut batch));
        }
    }
    criterion.final_summary();
}
