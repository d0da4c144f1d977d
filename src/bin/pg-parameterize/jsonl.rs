//! `--jsonl`: one answer for each line, whatever the line holds.

use std::io::{self, Write};

use encoding_rs::UTF_8;
use pg_parameterize::{Dialect, EmbeddedSql};
use serde_json::{Value, json};

use crate::args::MODES;
use crate::input::{self, Chunk, Ending, Source, Until};
use crate::report;
use crate::task::{Answer, Task};

pub fn run(
    mut source: Source,
    dialect: Dialect,
    task: &mut Task,
    out: &mut impl Write,
) -> io::Result<()> {
    let hides_values = task.hides_values();
    loop {
        // The other side may be waiting for an answer before it sends more.
        let line = source.read(Until::LineEnd, UTF_8, &mut || out.flush())?;
        if line.ending == Ending::EndOfInput && line.text.is_empty() {
            return out.flush();
        }
        let object = match statement_in(&line, hides_values) {
            Ok(sql) => match task.run(&sql, dialect) {
                Ok(answer) => to_json(&answer),
                Err(error) => {
                    let message = report::message_of(&error, hides_values);
                    json!({ "error": message, "position": error.position() }).to_string()
                }
            },
            Err(message) => json!({ "error": message, "position": null }).to_string(),
        };
        writeln!(out, "{object}")?;
    }
}

fn statement_in(line: &Chunk, hides_values: bool) -> Result<String, String> {
    if let Some(encoding) = line.invalid_in {
        return Err(input::invalid_text(encoding));
    }
    if line.text.contains('\0') {
        return Err(input::NUL_IN_TEXT.to_owned());
    }
    serde_json::from_str(&line.text).map_err(|error| {
        // An error about the type of the data quotes the data.
        if hides_values && error.is_data() {
            "the line is not a JSON string".to_owned()
        } else {
            format!("the line is not a JSON string: {error}")
        }
    })
}

fn to_json(answer: &Answer<'_>) -> String {
    let object = match answer {
        Answer::Rewritten { statement, explain } => {
            if let Some(reason) = statement.skipped() {
                return json!({ "skipped": reason.name() }).to_string();
            }
            let params = statement
                .params()
                .map(|param| json!({ "oid": param.type_oid(), "value": param.value() }));
            let mut object = json!({ "sql": statement.sql(), "params": Value::from_iter(params) });
            if *explain {
                object["inline"] = Value::from_iter(statement.inline_literals().map(|literal| {
                    let text = &statement.original()[literal.span()];
                    json!({ "text": text, "reason": literal.reason().name() })
                }));
            }
            object
        }
        Answer::Normalized(text) => json!({ "normalized": text }),
        Answer::Formatted(text) => json!({ "formatted": text }),
        Answer::Fingerprint(fingerprint) => json!({ "fingerprint": fingerprint.to_string() }),
        Answer::Tree(tree) => json!({ "tree": format!("{tree:?}") }),
        // These are JSON already, and may nest deeper than serde_json would read.
        Answer::Parse(json) => return format!(r#"{{"parse":{json}}}"#),
        Answer::Plpgsql(parsed) => {
            let embedded = Value::from_iter(parsed.embedded_sql().iter().map(describe));
            return format!(r#"{{"embedded":{embedded},"plpgsql":{}}}"#, parsed.json());
        }
    };
    object.to_string()
}

fn describe(embedded: &EmbeddedSql) -> Value {
    let mode = MODES.iter().find(|(_, mode)| *mode == embedded.mode()).map(|(name, _)| name);
    let span = embedded.span();
    json!({ "sql": embedded.sql(), "mode": mode, "start": span.start, "end": span.end })
}
