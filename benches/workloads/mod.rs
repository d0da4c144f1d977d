//! The pgbench scripts in this folder, and a 1,000-item IN list, each as many statements with
//! different values.

const VARIATIONS: u64 = 256;

pub fn all() -> [(&'static str, Vec<String>); 5] {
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
