//! Prints the library's answers for the test corpus. scripts/check-platforms compares them across
//! platforms, some of which cannot build the tests themselves.

use std::thread;

use pg_parameterize::{
    Dialect, Error, Rewriter, Scratch, normalize, parse, parse_plpgsql, scan, split,
};

fn corpus() -> Vec<String> {
    let case = |line| {
        let case: serde_json::Value = serde_json::from_str(line).expect("a case is not JSON");
        case["sql"].as_str().expect("a case has no SQL").to_owned()
    };
    let grammar = include_str!("../../data/grammar.sql");
    let mut corpus = Vec::from_iter(include_str!("../../data/cases.jsonl").lines().map(case));
    corpus.extend(split(grammar).map(|span| grammar[span].to_owned()));
    // These meet the C `long`, the error paths and the checks of the stack.
    corpus.extend(["FETCH ALL c", "FETCH -5 c", "SELECT FORM t t", "SELECT 'é"].map(String::from));
    for depth in [200, 20_000] {
        corpus.push(format!("SELECT 1{}", " + 1".repeat(depth)));
        corpus.push(format!("SELECT {}1{}", "f(".repeat(depth), ")".repeat(depth)));
        corpus.push(format!("CREATE VIEW v AS SELECT FROM t{}", " JOIN t ON true".repeat(depth)));
    }
    corpus
}

fn answers(sql: &str, rewriter: &Rewriter, scratch: &mut Scratch) -> Result<String, Error> {
    let tree = parse(sql)?;
    let statement = rewriter.rewrite(sql, Dialect::default(), scratch)?;
    let lifted = statement.with_all_lifted()?;
    let values = Vec::from_iter(lifted.params().map(|param| (param.type_oid(), param.value())));
    let texts = [lifted.sql().to_owned(), normalize(sql)?, tree.deparse()?, tree.to_json()?];
    Ok(format!("{} {} {texts:?} {values:?}", tree.fingerprint()?, scan(sql)?.len()))
}

fn main() {
    let rewriter = Rewriter::default();
    let print_all = move || {
        let mut scratch = Scratch::default();
        // The second pass is served from the cache.
        for sql in [corpus(), corpus()].concat() {
            match answers(&sql, &rewriter, &mut scratch) {
                Ok(answers) => println!("{answers}"),
                Err(error) => println!("{:?}: {error}", error.kind()),
            }
        }
        let functions = include_str!("../../data/plpgsql/control.sql");
        for sql in [functions, "DO 'BEGIN nothing := 1; END'"] {
            println!("{:?}", parse_plpgsql(sql).as_ref().map(|parsed| parsed.json()));
        }
    };
    // A small stack makes the library switch to one of its own.
    let worker = thread::Builder::new().stack_size(256 << 10).spawn(print_all);
    worker.expect("cannot start a thread").join().expect("the thread panicked");
}
