//! `/metrics`, in Prometheus's text format.

use std::fmt::Display;
use std::time::Duration;

use pg_parameterize::Reason;

use crate::proxy::Shared;
use crate::proxy::savings::{self, Savings};
use crate::proxy::summary::Summary;

/// Each is two series, and Prometheus is slowed by many.
const MOST_STATEMENTS: usize = 200;

#[derive(Default)]
struct Page(String);

impl Page {
    fn heading(&mut self, name: &str, kind: &str, help: &str) {
        self.0 += &format!("# HELP pg_parameterize_{name} {help}\n");
        self.0 += &format!("# TYPE pg_parameterize_{name} {kind}\n");
    }

    fn sample(&mut self, series: &str, value: impl Display) {
        self.0 += &format!("pg_parameterize_{series} {value}\n");
    }

    fn counter(&mut self, name: &str, value: impl Display, help: &str) {
        self.heading(name, "counter", help);
        self.sample(name, value);
    }

    fn gauge(&mut self, name: &str, value: impl Display, help: &str) {
        self.heading(name, "gauge", help);
        self.sample(name, value);
    }
}

pub fn page(shared: &Shared) -> String {
    let mut page = Page::default();
    add_queries(&mut page, shared);

    let shapes = shared.rewriter.stats();
    page.counter("shape_hits_total", shapes.hits(), "Queries rewritten from the shape cache.");
    page.counter("shape_misses_total", shapes.misses(), "Queries that went to the parser.");
    page.counter("shape_evictions_total", shapes.evictions(), "Shapes dropped to make room.");
    page.gauge("shapes", shapes.shapes(), "Shapes in the cache.");
    page.gauge("shape_bytes", shapes.bytes(), "Their memory, as --max-shape-bytes counts it.");

    let counts = shared.admission.counts();
    page.gauge("clients", counts.clients, "Clients that have logged in.");
    page.gauge("max_clients", counts.max_clients, "The limit on those.");
    page.gauge("pending_logins", counts.newcomers, "Connections that have yet to log in.");
    page.counter("refused_clients_total", counts.refused, "Clients refused at the limit.");
    page.counter("dropped_logins_total", counts.dropped, "Pending logins closed to make room.");
    let dropped = shared.log.dropped_lines();
    page.counter("dropped_log_lines_total", dropped, "Lines that standard error did not take.");
    page.0
}

fn add_queries(page: &mut Page, shared: &Shared) {
    let stats = shared.group.stats();
    let summary = Summary::of(&stats, shared);
    page.gauge("observing", u8::from(shared.settings().options.observe), "1 under --observe.");
    page.counter("queries_total", summary.queries, "Simple queries and unnamed statements.");
    page.counter(
        "transaction_control_total",
        summary.transaction_control,
        "BEGIN, COMMIT and their like, which are not counted as queries.",
    );
    page.counter("prepared_runs_total", stats.prepared_runs(), "Queries run as prepared.");
    page.gauge(
        "prepared_ratio",
        summary.share(summary.prepared),
        "The share of queries since the start that ran as prepared, or would have been tried.",
    );
    page.counter("prepares_total", stats.prepares(), "Statements that the server has prepared.");
    page.counter("fallbacks_total", stats.fallbacks(), "Prepared runs retried as they came.");
    add_savings(page, summary.savings, shared);

    page.heading("simple_runs_total", "counter", "Queries sent as they came, by reason.");
    for (reason, runs) in stats.reasons() {
        if reason != Reason::TransactionControl {
            page.sample(&format!("simple_runs_total{{reason=\"{}\"}}", reason.name()), runs);
        }
    }
    page.heading("reason_info", "gauge", "What each reason means, and its remedy.");
    for &(reason, _) in &summary.reasons {
        let labels = format!(
            "reason=\"{}\",explanation=\"{}\",remedy=\"{}\"",
            reason.name(),
            escaped(&reason.to_string()),
            escaped(summary.remedy(reason))
        );
        page.sample(&format!("reason_info{{{labels}}}"), 1);
    }
}

fn add_savings(page: &mut Page, total: Savings, shared: &Shared) {
    let (saved, spent) = (total.saved.as_secs_f64(), total.spent.as_secs_f64());
    page.counter("saved_seconds_total", saved, "The server's time that prepared runs have saved.");
    page.counter("spent_seconds_total", spent, "The server's time that preparing has taken.");

    // These are gauges, because a statement that is forgotten starts again from nothing.
    let statements = savings::by_fingerprint(&shared.group.statements(), MOST_STATEMENTS);
    let mut add = |name: &str, help: &str, part: fn(&Savings) -> Duration| {
        page.heading(name, "gauge", help);
        for (fingerprint, savings) in &statements {
            let series = format!("{name}{{fingerprint=\"{fingerprint}\"}}");
            page.sample(&series, part(savings).as_secs_f64());
        }
    };
    add("statement_saved_seconds", "The time saved, by statement.", |savings| savings.saved);
    add("statement_spent_seconds", "The time spent, by statement.", |savings| savings.spent);
}

fn escaped(label: &str) -> String {
    label.replace('\\', r"\\").replace('"', "\\\"").replace('\n', r"\n")
}
