//! The one group and the one rewriter that all the threads of a process share.

use std::collections::HashMap;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{LazyLock, OnceLock};
use std::time::Duration;

use napi::{Error, Result};
use napi_derive::napi;
use pg_parameterize::{
    Fingerprint, RelayConfig, RelayGroup, Rewriter, RewriterConfig, StatementReport, StatementState,
};

pub(crate) static GROUP: LazyLock<RelayGroup> = LazyLock::new(RelayGroup::default);
static DROPS_COMMENTS: AtomicBool = AtomicBool::new(false);
static IS_CONFIGURED: AtomicBool = AtomicBool::new(false);

/// A rewriter's settings cannot change, so there is one for each value of `dropComments`.
pub(crate) fn rewriter() -> &'static Rewriter {
    static REWRITERS: [OnceLock<Rewriter>; 2] = [const { OnceLock::new() }; 2];
    let drops_comments = DROPS_COMMENTS.load(Ordering::Relaxed);
    REWRITERS[usize::from(drops_comments)].get_or_init(|| {
        Rewriter::new(
            RewriterConfig::default().skip_first_sight(true).drop_comments(drops_comments),
        )
    })
}

/// The settings. `lib/options.ts` describes them.
#[napi(object, object_to_js = false)]
#[allow(missing_docs)]
pub struct Options {
    pub capacity: Option<u32>,
    pub max_server_bytes: Option<u32>,
    pub max_query_bytes: Option<u32>,
    pub observe: Option<bool>,
    pub eager: Option<bool>,
    pub drop_comments: Option<bool>,
    pub forbid: Option<Vec<String>>,
}

/// Replaces all the settings.
#[napi(catch_unwind)]
pub fn configure(options: Options) -> Result<()> {
    let fingerprint = |digits: &String| u64::from_str_radix(digits, 16).map(Fingerprint::from);
    let forbidden: std::result::Result<Vec<_>, _> =
        options.forbid.iter().flatten().map(fingerprint).collect();
    let mut config = RelayConfig::default()
        .forbid(forbidden.map_err(|error| Error::from_reason(error.to_string()))?)
        .observe(options.observe.unwrap_or(false))
        .eager(options.eager.unwrap_or(false));
    if let Some(statements) = options.capacity {
        config = config.capacity(statements as usize);
    }
    if let Some(bytes) = options.max_server_bytes {
        config = config.max_server_bytes(bytes as usize);
    }
    if let Some(bytes) = options.max_query_bytes {
        config = config.max_query_bytes(bytes as usize);
    }
    GROUP.reconfigure(config);
    DROPS_COMMENTS.store(options.drop_comments.unwrap_or(false), Ordering::Relaxed);
    IS_CONFIGURED.store(true, Ordering::Relaxed);
    Ok(())
}

/// Whether any thread has called [`configure`].
#[napi]
pub fn is_configured() -> bool {
    IS_CONFIGURED.load(Ordering::Relaxed)
}

/// The counters. `lib/native.ts` describes them.
#[napi(object, object_from_js = false)]
#[allow(missing_docs)]
pub struct Stats {
    pub prepared_runs: f64,
    pub simple_runs: f64,
    pub prepares: f64,
    pub fallbacks: f64,
    pub saved_ms: f64,
    pub spent_ms: f64,
    pub reasons: HashMap<String, f64>,
}

/// See [`RelayGroup::stats`].
#[napi(catch_unwind)]
pub fn stats() -> Stats {
    let stats = GROUP.stats();
    Stats {
        prepared_runs: stats.prepared_runs() as f64,
        simple_runs: stats.simple_runs() as f64,
        prepares: stats.prepares() as f64,
        fallbacks: stats.fallbacks() as f64,
        saved_ms: milliseconds(stats.saved_time()),
        spent_ms: milliseconds(stats.spent_time()),
        reasons: stats.reasons().map(|(why, runs)| (why.name().to_owned(), runs as f64)).collect(),
    }
}

/// One statement. `lib/native.ts` describes it.
#[napi(object, object_from_js = false)]
#[allow(missing_docs)]
pub struct Statement {
    pub text: String,
    pub fingerprint: String,
    pub state: &'static str,
    pub reason: Option<&'static str>,
    pub simple_runs: f64,
    pub prepared_runs: f64,
    pub mean_simple_ms: Option<f64>,
    pub mean_prepared_ms: Option<f64>,
    pub saved_ms: f64,
    pub spent_ms: f64,
}

/// See [`RelayGroup::statements`].
#[napi(catch_unwind)]
pub fn statements() -> Vec<Statement> {
    GROUP.statements().iter().map(statement).collect()
}

fn statement(report: &StatementReport) -> Statement {
    Statement {
        text: report.text().to_owned(),
        fingerprint: report.fingerprint().to_string(),
        state: match report.state() {
            StatementState::Warming => "warming",
            StatementState::Prepared => "prepared",
            _ => "simple",
        },
        reason: report.reason().map(|reason| reason.name()),
        simple_runs: report.simple_runs() as f64,
        prepared_runs: report.prepared_runs() as f64,
        mean_simple_ms: report.mean_simple_time().map(milliseconds),
        mean_prepared_ms: report.mean_prepared_time().map(milliseconds),
        saved_ms: milliseconds(report.saved_time()),
        spent_ms: milliseconds(report.spent_time()),
    }
}

pub(crate) fn milliseconds(duration: Duration) -> f64 {
    duration.as_secs_f64() * 1000.0
}
