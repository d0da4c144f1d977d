//! Time and memory on huge and deep statements, on a 256 KiB stack. Each is measured in a process
//! of its own. Run it under `ulimit -v 4194304` to check the memory cap.

use std::process::Command;
use std::time::Instant;

use pg_parameterize::{Dialect, Rewriter, Scratch, fingerprint, normalize, parameterize, parse};

const SIZES: [(&str, &[usize]); 9] = [
    ("operators", &[300, 3_000, 30_000, 300_000]),
    ("casts", &[300, 3_000, 30_000, 300_000]),
    ("parentheses", &[300, 3_000, 30_000, 300_000]),
    ("UNIONs", &[300, 3_000, 30_000, 300_000]),
    ("JOINs", &[300, 3_000, 30_000, 300_000]),
    ("nested comments", &[300, 3_000, 30_000, 300_000]),
    ("VALUES rows", &[300, 3_000, 30_000, 300_000]),
    ("IN items", &[300, 3_000, 30_000, 300_000]),
    ("INSERT of 64-byte rows", &[100_000, 1_000_000]),
];

fn statement(kind: &str, n: usize) -> String {
    let (start, link, middle, closing) = match kind {
        "operators" => ("SELECT 1", " + 1", "", ""),
        "casts" => ("SELECT 1", "::int", "", ""),
        "parentheses" => ("SELECT ", "(", "1", ")"),
        "UNIONs" => ("SELECT 1", " UNION SELECT 1", "", ""),
        "JOINs" => ("SELECT FROM t", " JOIN t ON true", "", ""),
        "nested comments" => ("SELECT 1 ", "/* ", "", "*/ "),
        "VALUES rows" => ("VALUES (1, 'a')", ", (1, 'a')", "", ""),
        "IN items" => ("SELECT a IN (1", ", 1", ")", ""),
        _ => (
            "INSERT INTO t VALUES (1)",
            ", (1234567, 'a line of text, thirty-four bytes.', 19.99, 1234567)",
            "",
            "",
        ),
    };
    [start, &link.repeat(n), middle, &closing.repeat(n)].concat()
}

fn measure(sql: &str) -> String {
    let start = Instant::now();
    let answered = [
        parse(sql).and_then(|tree| tree.deparse()).is_ok(),
        parameterize(sql).is_ok(),
        Rewriter::default().rewrite(sql, Dialect::default(), &mut Scratch::default()).is_ok(),
        normalize(sql).is_ok(),
        fingerprint(sql).is_ok(),
    ];
    let milliseconds = start.elapsed().as_secs_f64() * 1e3;
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let peak = status
        .split_once("VmHWM:")
        .and_then(|(_, rest)| rest.split_whitespace().next()?.parse::<usize>().ok());
    let outcome = if answered == [true; 5] { "" } else { " (error)" };
    format!("{milliseconds:.1} ms, {} MiB{outcome}", peak.unwrap_or(0) >> 10)
}

fn main() {
    if let [_, kind, n] = &Vec::from_iter(std::env::args())[..] {
        let sql = statement(kind, n.parse().unwrap());
        let thread = std::thread::Builder::new().stack_size(256 << 10).spawn(move || measure(&sql));
        return print!("{}", thread.unwrap().join().unwrap());
    }
    // `cargo bench` passes this flag. `cargo test` does not, and gets only the smallest size.
    let is_measuring = std::env::args().any(|argument| argument == "--bench");
    for (kind, sizes) in SIZES {
        let sizes = if is_measuring { sizes } else { &sizes[..1] };
        let cells = sizes.iter().map(|n| {
            let output = Command::new(std::env::current_exe().unwrap())
                .args([kind, &n.to_string()])
                .output()
                .unwrap();
            assert!(
                output.status.success(),
                "{n} {kind}: {}",
                String::from_utf8_lossy(&output.stderr)
            );
            String::from_utf8(output.stdout).unwrap()
        });
        println!("| {kind} | {} |", Vec::from_iter(cells).join(" | "));
    }
}
