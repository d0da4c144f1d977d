//! The statements that the benchmarks run.
//!
//! `traces` has what four frameworks sent under a model-written load, a statement on each line.
//! The pgbench scripts in this folder, and a 1,000-item IN list, each give one shape with different
//! values.

const VARIATIONS: u64 = 256;

pub struct Workload {
    pub name: String,
    pub statements: Vec<String>,
}

pub fn all() -> Vec<Workload> {
    let mut workloads = traces();
    workloads.extend(single_shapes());
    workloads
}

/// The traces in the folder that `TRACES` names, or else our own.
fn traces() -> Vec<Workload> {
    let trace = |name: &str, text: &str| Workload {
        name: name.to_owned(),
        statements: text.lines().map(str::to_owned).collect(),
    };
    if let Some(folder) = std::env::var_os("TRACES") {
        let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
        let read = |path: std::path::PathBuf| {
            let name = path.file_stem().unwrap().to_string_lossy();
            trace(&name, &std::fs::read_to_string(&path).unwrap())
        };
        return paths.filter(|path| path.extension() == Some("sql".as_ref())).map(read).collect();
    }
    let mut traces = vec![
        trace("activerecord", include_str!("traces/activerecord.sql")),
        trace("django-admin", include_str!("traces/django-admin.sql")),
        trace("sqlalchemy", include_str!("traces/sqlalchemy.sql")),
    ];
    traces.push(many_shapes(&traces));
    traces.push(trace("django-tests", include_str!("traces/django-tests.sql")));
    traces.push(trace("pdo", include_str!("traces/pdo.sql")));
    traces
}

/// These traces, each against six sets of tables, in random order.
fn many_shapes(traces: &[Workload]) -> Workload {
    let mut statements = Vec::new();
    for copy in 0..6 {
        for sql in traces.iter().flat_map(|trace| &trace.statements) {
            let tables = ["orders", "items", "products", "customers", "auth_", "django_"];
            let rename = |sql: String, table: &str| sql.replace(table, &format!("a{copy}_{table}"));
            statements.push(tables.into_iter().fold(sql.clone(), rename));
        }
    }
    for index in 1..statements.len() {
        let other = random((index as u64).pow(3), 0, index as i64);
        statements.swap(index, other as usize);
    }
    Workload { name: "mixed".to_owned(), statements }
}

fn single_shapes() -> [Workload; 5] {
    let in_list = |seed: u64| {
        let items = Vec::from_iter(
            (0..1000).map(|item| random(seed * 1000 + item, 1, 1_000_000).to_string()),
        );
        format!("SELECT abalance FROM pgbench_accounts WHERE aid IN ({});", items.join(", "))
    };
    [
        ("point", expand(include_str!("point.sql"))),
        ("orm", expand(include_str!("orm.sql"))),
        ("write", expand(include_str!("write.sql"))),
        ("stress", expand(include_str!("stress.sql"))),
        ("in_list", (0..VARIATIONS).map(in_list).collect()),
    ]
    .map(|(name, statements)| Workload { name: name.to_owned(), statements })
}

fn random(seed: u64, low: i64, high: i64) -> i64 {
    low + ((seed + 1).wrapping_mul(0x9E37_79B9_7F4A_7C15) >> 33) as i64 % (high - low + 1)
}

/// Substitutes the variables that lines such as `\set id random(1, 1000000)` define.
fn expand(script: &str) -> Vec<String> {
    let (settings, statement): (Vec<&str>, Vec<&str>) =
        script.lines().partition(|line| line.starts_with('\\'));
    let substitute = |seed: u64| {
        settings.iter().fold(statement.join("\n"), |sql, setting| {
            let words =
                Vec::from_iter(setting.split([' ', '(', ',', ')']).filter(|word| !word.is_empty()));
            let value = random(seed, words[3].parse().unwrap(), words[4].parse().unwrap());
            sql.replace(&format!(":{}", words[1]), &value.to_string())
        })
    };
    (0..VARIATIONS).map(substitute).collect()
}
