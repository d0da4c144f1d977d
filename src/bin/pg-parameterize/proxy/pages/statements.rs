//! `/statements`, as JSON.

use pg_parameterize::{Reason, StatementReport, StatementState};
use serde_json::{Value, json};

use crate::proxy::Shared;
use crate::proxy::summary::{Summary, remedy};

pub fn page(shared: &Shared) -> String {
    let summary = Summary::of(&shared.group.stats());
    let reasons = summary.reasons.iter().map(|&(reason, runs)| {
        json!({
            "reason": reason.name(),
            "queries": runs,
            "ratio": summary.share(runs),
            "explanation": reason.to_string(),
            "remedy": remedy(reason),
        })
    });
    let page = json!({
        "observing": shared.options.observe,
        "queries": summary.queries,
        "transaction_control": summary.transaction_control,
        "prepared_ratio": summary.share(summary.prepared),
        "reasons": Vec::from_iter(reasons),
        "statements": Vec::from_iter(shared.group.statements().iter().map(statement)),
    });
    format!("{page:#}\n")
}

fn statement(report: &StatementReport) -> Value {
    let state = match report.state() {
        StatementState::Warming => "warming",
        StatementState::Prepared => "prepared",
        _ => "simple",
    };
    json!({
        "text": report.text(),
        "fingerprint": report.fingerprint().to_string(),
        "state": state,
        "reason": report.reason().map(Reason::name),
        "simple_runs": report.simple_runs(),
        "prepared_runs": report.prepared_runs(),
        "mean_simple_seconds": report.mean_simple_time().map(|time| time.as_secs_f64()),
        "mean_prepared_seconds": report.mean_prepared_time().map(|time| time.as_secs_f64()),
    })
}
