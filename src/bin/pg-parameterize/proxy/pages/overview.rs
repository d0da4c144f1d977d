//! `/`, for people. The template escapes all that it is given, so names and SQL stay text.

use std::time::Duration;

use maud::{DOCTYPE, Markup, PreEscaped, html};
use pg_parameterize::StatementReport;

use super::statements::state_name;
use crate::proxy::Shared;
use crate::proxy::savings::Savings;
use crate::proxy::summary::Summary;

const MOST_STATEMENTS: usize = 50;
/// In characters. `/statements` has the whole text.
const LONGEST_TEXT: usize = 600;

pub fn page(shared: &Shared) -> String {
    let settings = shared.settings();
    let summary = Summary::of(&shared.group.stats(), shared);
    let statements = shared.group.statements();
    let is_observing = settings.options.observe;
    let page = html! {
        (DOCTYPE)
        html lang="en" {
            head {
                meta charset="utf-8";
                meta name="viewport" content="width=device-width, initial-scale=1";
                title { "pg-parameterize" }
                style { (PreEscaped(include_str!("overview.css"))) }
            }
            body {
                header {
                    h1 { "pg-parameterize" }
                    p {
                        "Forwarding to " code { (settings.upstream.address) } ". "
                        "The figures count from the proxy's start, and the server's time is an "
                        "estimate."
                    }
                    @if is_observing {
                        p.notice {
                            "The proxy is only observing: every query goes to the server "
                            "unchanged, and the figures say what it would have done."
                        }
                    }
                }
                main {
                    (figures(&summary, is_observing, shared.admission.counts().clients))
                    (reasons(&summary))
                    (top_statements(&statements))
                }
                footer {
                    "For programs: " a href="metrics" { "/metrics" } ", "
                    a href="statements" { "/statements" } " and " a href="health" { "/health" } "."
                }
            }
        }
    };
    page.into_string()
}

fn figures(summary: &Summary, is_observing: bool, clients: usize) -> Markup {
    let prepared = if is_observing { "Would be prepared" } else { "Prepared" };
    let gained = if is_observing { "Server time to gain" } else { "Server time gained" };
    html! {
        dl {
            div { dt { (gained) } dd { (gain(summary.savings)) } }
            div { dt { (prepared) } dd { (percent(summary.share(summary.prepared))) } }
            div { dt { "Queries" } dd { (summary.queries) } }
            div { dt { "Clients now" } dd { (clients) } }
        }
    }
}

fn reasons(summary: &Summary) -> Markup {
    html! {
        h2 { "Why other queries are not prepared" }
        @if summary.reasons.is_empty() {
            p { "There have been no such queries." }
        } @else {
            table #reasons {
                tr { th.number { "Share" } th { "Reason" } th { "What to do" } }
                @for &(reason, runs) in summary.main_reasons() {
                    tr {
                        td.number { (percent(summary.share(runs))) }
                        td { code { (reason.name()) } ": " (reason) }
                        td { (summary.remedy(reason)) }
                    }
                }
            }
        }
    }
}

fn top_statements(statements: &[StatementReport]) -> Markup {
    html! {
        h2 { "Statements with the most runs" }
        @if statements.is_empty() {
            p { "No statement has been repeated often enough yet." }
        } @else {
            table #statements {
                tr {
                    th { "Statement and fingerprint" }
                    th { "State" }
                    th.number { "Unchanged runs" }
                    th.number { "Prepared runs" }
                    th.number { "Server time gained" }
                }
                @for report in statements.iter().take(MOST_STATEMENTS) {
                    tr {
                        td { code { (shortened(report.text())) } small { (report.fingerprint()) } }
                        td {
                            (state_name(report.state()))
                            @if let Some(reason) = report.reason() {
                                small title=(reason) { (reason.name()) }
                            }
                        }
                        (runs(report.simple_runs(), report.mean_simple_time()))
                        (runs(report.prepared_runs(), report.mean_prepared_time()))
                        td.number { (gain(Savings::of(report))) }
                    }
                }
            }
        }
    }
}

fn gain(savings: Savings) -> Markup {
    let Savings { saved, spent } = savings;
    html! { (savings) small { (format!("{saved:.1?} saved, {spent:.1?} spent")) } }
}

fn runs(count: u64, mean: Option<Duration>) -> Markup {
    html! {
        td.number {
            (count)
            @if let Some(mean) = mean { small { (format!("{mean:.1?} each")) } }
        }
    }
}

fn percent(share: f64) -> String {
    format!("{:.1}%", 100.0 * share)
}

fn shortened(text: &str) -> String {
    match text.char_indices().nth(LONGEST_TEXT) {
        Some((end, _)) => format!("{} …", &text[..end]),
        None => text.to_owned(),
    }
}
