#![allow(missing_docs)]
#[path = "../benches/workloads/mod.rs"]
mod w;
use pg_parameterize::*;
use std::hint::black_box as bb;
fn main() {
    let a: Vec<String> = std::env::args().collect();
    let all = w::all();
    let rw = [Rewriter::default(), Rewriter::new(RewriterConfig::default().literals(Literals::All))];
    let mut sc = Scratch::default();
    let mut f = |op: &str, s: &str| match op {
        "parse" => {
            bb(parse(s).unwrap());
        }
        "param" => {
            bb(parameterize(s).unwrap());
        }
        "norm" => {
            bb(normalize(s).unwrap());
        }
        "pgnorm" => {
            bb(pg_query::normalize(s).unwrap());
        }
        "pgparse" => {
            bb(pg_query::parse(s, pg_query::ParserOptions::default()).unwrap());
        }
        "scan" => {
            bb(scan(s).unwrap());
        }
        "pgscan" => {
            bb(pg_query::scan_tokens(s).unwrap());
        }
        _ => {
            let p = rw[op.starts_with("all") as usize].rewrite(s, Dialect::default(), &mut sc).unwrap();
            bb(p.sql().len() + p.params().map(|p| p.value().len()).sum::<usize>());
        }
    };
    let sh =
        |t: &Vec<String>| -> Vec<String> { t.iter().enumerate().map(|(n, s)| format!("{s}/*{}*/", n % 16)).collect() };
    if a.len() > 1 {
        let t = &all.iter().find(|x| x.0 == a[1]).unwrap().1;
        let t = if a[2].ends_with("16") { sh(t) } else { t.clone() };
        for s in t.iter().cycle().take(a[3].parse().unwrap()) {
            f(&a[2], s)
        }
        return;
    }
    let ops = ["parse", "pgparse", "param", "norm", "pgnorm", "scan", "pgscan", "vary", "all", "vary16", "all16"];
    for (n, t) in &all {
        let t16 = sh(t);
        let mut best = [f64::MAX; 11];
        for _ in 0..(if t[0].len() > 1000 { 5 } else { 40 }) {
            for (i, op) in ops.iter().enumerate() {
                let t = if op.ends_with("16") { &t16 } else { t };
                if i > 6 {
                    for s in t {
                        f(op, s)
                    }
                }
                let st = std::time::Instant::now();
                for s in t {
                    f(op, s)
                }
                best[i] = best[i].min(st.elapsed().as_nanos() as f64 / 256.);
            }
        }
        println!("{n}: {}", ops.iter().zip(best).map(|(o, b)| format!("{o} {b:.0}")).collect::<Vec<_>>().join(", "));
    }
}
