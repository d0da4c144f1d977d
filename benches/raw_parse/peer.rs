//! `pg_raw_parse` on the same workloads as `../library.rs`.

#[path = "../harness.rs"]
mod harness;
#[path = "../workloads/mod.rs"]
mod workloads;

fn main() {
    harness::run(|cases, texts| {
        cases.cycle("pg_raw_parse parse", texts.to_vec(), |sql| pg_raw_parse::parse(sql).unwrap());
        cases.cycle("pg_raw_parse normalize", texts.to_vec(), |sql| {
            pg_raw_parse::normalize::normalize(sql).unwrap()
        });
        let tree = vec![pg_raw_parse::parse(&texts[0]).unwrap()];
        cases.cycle("pg_raw_parse deparse", tree, |tree| {
            pg_raw_parse::deparse_stmts(tree.stmts()).unwrap()
        });
    });
}
