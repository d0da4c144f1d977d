//! The proxy: one server connection for each client, with a `Relay` between them. It never logs
//! SQL.
//!
//! The main thread accepts connections, serves the pages and handles signals. A client stays on one
//! of the `workers` for life, where its `session` goes through `startup`, `login` and the `pump`.

mod address;
mod admission;
mod files;
mod listener;
mod log;
mod login;
mod options;
mod pages;
mod pump;
mod session;
mod startup;
mod summary;
mod tls;
mod upstream;
mod wire;
mod workers;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use pg_parameterize::{RelayConfig, RelayGroup, Rewriter};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use self::address::Address;
use self::admission::Admission;
use self::listener::Listener;
use self::log::{Throttle, log};
pub use self::options::Options;
use self::summary::Summary;
use self::tls::Reloadable;
use self::upstream::Upstream;
use self::workers::Workers;

/// How long open transactions get to finish after a signal.
const GRACE: Duration = Duration::from_secs(5);
/// The wait after a failed accept. Most likely there are no descriptors left, and some may soon be
/// closed.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

struct Shared {
    options: Options,
    upstream: Upstream,
    /// `None` if the proxy has no certificate.
    identity: Reloadable<Option<tls::Identity>>,
    admission: Arc<Admission>,
    rewriter: Rewriter,
    group: RelayGroup,
    /// For replication connections, which do not take the extended protocol.
    passing_group: RelayGroup,
    passwordless_warnings: Throttle,
    slow_login_warnings: Throttle,
}

pub fn run(options: Options) -> io::Result<()> {
    // A rewrite takes far less than the system calls around it, so a thread keeps up with several
    // backends.
    let threads = match options.threads {
        Some(threads) => threads.get().into(),
        None => std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(4)),
    };
    let shared = Arc::new(Shared {
        upstream: Upstream::new(&options)?,
        identity: Reloadable::new(tls::Identity::load(&options.tls)?),
        admission: Admission::new(options.max_clients, threads)?,
        rewriter: Rewriter::new(options.rewriter_config()),
        group: RelayGroup::new(relay_config(&options)?),
        passing_group: RelayGroup::new(RelayConfig::default().capacity(0)),
        passwordless_warnings: Throttle::default(),
        slow_login_warnings: Throttle::default(),
        options,
    });
    let workers = Workers::start(threads)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(2)
        .enable_all()
        .build()?;
    let outcome = runtime.block_on(serve(&shared, &workers));
    runtime.shutdown_background();
    outcome?;

    let (rewrites, runs) = (shared.rewriter.stats(), shared.group.stats());
    log!(
        "{} hits, {} misses, {} prepared runs, {} simple runs, {} prepares, {} fallbacks",
        rewrites.hits(),
        rewrites.misses(),
        runs.prepared_runs(),
        runs.simple_runs(),
        runs.prepares(),
        runs.fallbacks()
    );
    if shared.options.observe {
        Summary::of(&runs).log_observations();
    }
    Ok(())
}

fn relay_config(options: &Options) -> io::Result<RelayConfig> {
    let config = options.relay_config();
    match &options.forbid {
        Some(path) => Ok(config.forbid(files::fingerprints(path)?)),
        None => Ok(config),
    }
}

async fn serve(shared: &Arc<Shared>, workers: &Workers) -> io::Result<()> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    let listener = Listener::bind(&Address::parse("--listen", &shared.options.listen)?).await?;
    let pages = match &shared.options.metrics {
        Some(address) => Some(pages::bind(address).await?),
        None => None,
    };
    log!("listening on {listener}, forwarding to {}", shared.upstream.address);
    if let Some(pages) = pages {
        log!("serving /metrics and /statements on {}", pages.local_addr()?);
        tokio::spawn(pages::serve(pages, shared.clone()));
    }
    let (stop, _) = watch::channel(());
    let reloading = async {
        while hangup.recv().await.is_some() {
            reload(shared);
        }
    };
    tokio::select! {
        () = accept(&listener, shared, workers, &stop) => {}
        () = reloading => {}
        _ = interrupt.recv() => {}
        _ = terminate.recv() => {}
    }
    drop(listener);
    stop.send_replace(());
    let _ = timeout(GRACE, stop.closed()).await;
    Ok(())
}

async fn accept(
    listener: &Listener,
    shared: &Arc<Shared>,
    workers: &Workers,
    stop: &watch::Sender<()>,
) {
    let failures = Throttle::default();
    loop {
        match listener.accept().await {
            Ok(arrival) => {
                let place = shared.admission.enter().await;
                workers.spawn(session::run(arrival, place, shared.clone(), stop.subscribe()));
            }
            Err(error) => {
                if failures.allows() {
                    log!("cannot accept a connection: {error}");
                }
                sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}

/// Rereads every file. A bad one changes nothing, and does not hold up the others.
fn reload(shared: &Shared) {
    let options = &shared.options;
    let outcomes = [
        relay_config(options).map(|config| shared.group.reconfigure(config)),
        tls::Identity::load(&options.tls).map(|identity| shared.identity.set(identity)),
        shared.upstream.reload(&options.tls),
    ];
    let errors = Vec::from_iter(outcomes.into_iter().filter_map(Result::err));
    if errors.is_empty() {
        log!("reloaded");
    }
    for error in errors {
        log!("cannot reload, so the earlier contents still apply: {error}");
    }
}
