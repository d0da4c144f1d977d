//! `/statements`, as JSON.

use pg_parameterize::{Reason, StatementReport, StatementState};
use serde_json::{Value, json};

use crate::proxy::Shared;
use crate::proxy::summary::Summary;

pub fn page(shared: &Shared) -> String {
    let summary = Summary::of(&shared.group.stats(), shared);
    let reasons = summary.reasons.iter().map(|&(reason, runs)| {
        json!({
            "reason": reason.name(),
            "queries": runs,
            "ratio": summary.share(runs),
            "explanation": reason.to_string(),
            "remedy": summary.remedy(reason),
        })
    });
    let page = json!({
        "observing": shared.settings().options.observe,
        "queries": summary.queries,
        "transaction_control": summary.transaction_control,
        "prepared_ratio": summary.share(summary.prepared),
        "saved_seconds": summary.savings.saved.as_secs_f64(),
        "spent_seconds": summary.savings.spent.as_secs_f64(),
        "reasons": Vec::from_iter(reasons),
        "statements": Vec::from_iter(shared.group.statements().iter().map(statement)),
    });
    format!("{page:#}\n")
}

pub fn state_name(state: StatementState) -> &'static str {
    match state {
        StatementState::Warming => "warming",
        StatementState::Prepared => "prepared",
        _ => "simple",
    }
}

fn statement(report: &StatementReport) -> Value {
    json!({
        "text": report.text(),
        "fingerprint": report.fingerprint().to_string(),
        "state": state_name(report.state()),
        "reason": report.reason().map(Reason::name),
        "simple_runs": report.simple_runs(),
        "prepared_runs": report.prepared_runs(),
        "saved_seconds": report.saved_time().as_secs_f64(),
        "spent_seconds": report.spent_time().as_secs_f64(),
        "mean_simple_seconds": report.mean_simple_time().map(|time| time.as_secs_f64()),
        "mean_prepared_seconds": report.mean_prepared_time().map(|time| time.as_secs_f64()),
    })
}
