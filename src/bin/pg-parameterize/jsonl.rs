//! `--jsonl`: one answer for each line, whatever the line holds.

use std::io::{self, BufRead, BufReader, Read, Write};

use serde_json::{Value, json};

use crate::task::{Answer, Task};

pub fn run(input: impl Read, task: &mut Task, out: &mut impl Write) -> io::Result<()> {
    let (mut input, mut line) = (BufReader::with_capacity(64 << 10, input), Vec::new());
    loop {
        // The other side may be waiting for this answer before it sends more.
        if !input.buffer().contains(&b'\n') {
            out.flush()?;
        }
        line.clear();
        if input.read_until(b'\n', &mut line)? == 0 {
            return out.flush();
        }
        let object = match serde_json::from_slice::<String>(&line) {
            Ok(sql) => match task.run(&sql) {
                Ok(answer) => to_json(&answer),
                Err(error) => json!({ "error": error.message(), "position": error.position() }),
            },
            Err(error) => {
                json!({ "error": format!("the line is not a JSON string: {error}"), "position": null })
            }
        };
        writeln!(out, "{object}")?;
    }
}

fn to_json(answer: &Answer<'_>) -> Value {
    match answer {
        Answer::Rewritten { statement, explain } => {
            if let Some(reason) = statement.skipped() {
                return json!({ "skipped": reason.name() });
            }
            let params = statement
                .params()
                .map(|param| json!({ "oid": param.type_oid(), "value": param.value() }));
            let mut object = json!({ "sql": statement.sql(), "params": Value::from_iter(params) });
            if *explain {
                object["inline"] = Value::from_iter(statement.inline_literals().map(|literal| {
                    json!({ "text": statement.original()[literal.span()], "reason": literal.reason().name() })
                }));
            }
            object
        }
        Answer::Normalized(text) => json!({ "normalized": text }),
        Answer::Fingerprint(fingerprint) => json!({ "fingerprint": fingerprint.to_string() }),
        Answer::Tree(tree) => json!({ "tree": format!("{tree:?}") }),
    }
}
