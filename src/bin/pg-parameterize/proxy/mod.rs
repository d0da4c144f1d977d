//! The proxy: one server connection for each client, with a `Relay` between them. It never logs
//! SQL.
//!
//! The main thread accepts connections, serves the pages and handles signals. A client stays on one
//! of the `workers` for life, where its `session` goes through `startup`, `login` and `traffic`.

mod address;
mod admission;
mod cancel;
mod config;
mod files;
mod listener;
mod log;
mod login;
mod options;
mod pages;
mod remedy;
mod savings;
mod session;
mod settings;
mod startup;
mod summary;
mod tls;
mod traffic;
mod upstream;
mod verifier;
mod wire;
mod workers;

use std::io;
use std::sync::Arc;
use std::time::Duration;

use pg_parameterize::{RelayConfig, RelayGroup, Rewriter};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};
use tracing::{error, info};

use self::address::Address;
use self::admission::Admission;
use self::config::Configured;
use self::listener::Listener;
use self::log::{Log, Throttle};
pub use self::options::Options;
use self::settings::Settings;
use self::workers::Workers;

/// How long open transactions get to finish after a signal.
const GRACE: Duration = Duration::from_secs(5);
/// The wait after a failed accept. Most likely there are no descriptors left, and some may soon be
/// closed.
const ACCEPT_PAUSE: Duration = Duration::from_millis(100);

struct Shared {
    /// The options at the start, some of which hold until the end.
    first_options: Options,
    settings: watch::Sender<Arc<Settings>>,
    admission: Arc<Admission>,
    routes: cancel::Routes,
    rewriter: Rewriter,
    group: RelayGroup,
    /// For replication connections, which do not take the extended protocol.
    passing_group: RelayGroup,
    log: Log,
    passwordless_warnings: Throttle,
    slow_login_warnings: Throttle,
}

impl Shared {
    fn settings(&self) -> Arc<Settings> {
        self.settings.borrow().clone()
    }
}

pub fn run(given: Options) -> io::Result<()> {
    let Configured { options, overridden } = config::read(&given)?;
    let threads = options.threads.map_or_else(Workers::usual_count, |threads| threads.get().into());
    let settings = Settings::load(options.clone())?;
    let addresses = Addresses {
        clients: Address::parse("--listen", &options.listen)?,
        pages: options.metrics.as_deref().map(pages::address).transpose()?,
    };
    let shared = Arc::new(Shared {
        admission: Admission::new(options.max_clients, threads)?,
        routes: cancel::Routes::default(),
        rewriter: Rewriter::new(options.rewriter_config()),
        group: RelayGroup::new(settings.relay_config()),
        passing_group: RelayGroup::new(RelayConfig::default().capacity(0)),
        settings: watch::Sender::new(Arc::new(settings)),
        log: Log::start(options.log_level, options.log_format)?,
        passwordless_warnings: Throttle::default(),
        slow_login_warnings: Throttle::default(),
        first_options: options,
    });
    settings::warn_of_overridden(&overridden);
    let outcome = if given.check {
        info!("the settings are valid");
        Ok(())
    } else {
        run_threads(&shared, addresses, threads)
    };
    shared.log.flush();
    outcome
}

/// Where to listen.
struct Addresses {
    clients: Address,
    pages: Option<(String, u16)>,
}

fn run_threads(shared: &Arc<Shared>, addresses: Addresses, threads: usize) -> io::Result<()> {
    let workers = Workers::start(threads)?;
    let runtime = tokio::runtime::Builder::new_current_thread()
        .max_blocking_threads(4)
        .enable_all()
        .build()?;
    let outcome = runtime.block_on(serve(shared, addresses, &workers));
    runtime.shutdown_background();
    outcome.map(|()| summary::log(shared))
}

async fn serve(shared: &Arc<Shared>, addresses: Addresses, workers: &Workers) -> io::Result<()> {
    let mut interrupt = signal(SignalKind::interrupt())?;
    let mut terminate = signal(SignalKind::terminate())?;
    let mut hangup = signal(SignalKind::hangup())?;
    let listener = Listener::bind(&addresses.clients).await?;
    let pages = match addresses.pages {
        Some((host, port)) => Some(pages::bind(&host, port).await?),
        None => None,
    };
    info!("listening on {listener}, forwarding to {}", shared.settings().upstream.address);
    if let Some(pages) = pages {
        info!("serving the status page and metrics on http://{}", pages.local_addr()?);
        tokio::spawn(pages::serve(pages, shared.clone()));
    }
    let (stop, _) = watch::channel(());
    let reloading = async {
        while hangup.recv().await.is_some() {
            settings::reload(shared);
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
                    error!("cannot accept a connection: {error}");
                }
                sleep(ACCEPT_PAUSE).await;
            }
        }
    }
}
