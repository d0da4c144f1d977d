//! The reference proxy: one server connection for each client, with a `Relay` between them. It
//! never logs SQL.

mod pump;
mod startup;

use std::io::{self, Write};
use std::net::SocketAddr;
use std::sync::Arc;
use std::time::Duration;

use pg_parameterize::{Literals, RelayConfig, RelayGroup, Rewriter, RewriterConfig};
use tokio::net::{TcpListener, TcpSocket, TcpStream, lookup_host};
use tokio::signal::unix::{SignalKind, signal};
use tokio::sync::watch;
use tokio::time::{sleep, timeout};

use crate::args;

/// How long open transactions get to finish after a signal.
const GRACE: Duration = Duration::from_secs(5);

struct Shared {
    upstream: String,
    rewriter: Rewriter,
    group: RelayGroup,
}

fn log(line: std::fmt::Arguments<'_>) {
    let _ = writeln!(io::stderr(), "pg-parameterize: {line}");
}

pub fn run(options: &args::Proxy) -> io::Result<()> {
    let literals = match options.literals {
        args::Literals::Varying => Literals::Varying,
        args::Literals::All => Literals::All,
    };
    let shared = Arc::new(Shared {
        upstream: with_host(&options.upstream),
        rewriter: Rewriter::new(
            RewriterConfig::default()
                .literals(literals)
                .drop_comments(options.drop_comments)
                .skip_first_sight(true),
        ),
        group: RelayGroup::new(RelayConfig::default().capacity(options.statement_cache_capacity)),
    });
    if shared.upstream.rsplit_once(':').is_none_or(|(_, port)| port.parse::<u16>().is_err()) {
        return Err(io::Error::other(format!(
            "--upstream must be host:port, not {}",
            options.upstream
        )));
    }
    // A rewrite takes far less than the system calls around it, so a thread keeps up with several
    // backends.
    let threads = std::thread::available_parallelism().map_or(1, |cores| cores.get().div_ceil(4));
    let runtime =
        tokio::runtime::Builder::new_multi_thread().worker_threads(threads).enable_all().build()?;
    runtime.block_on(serve(&with_host(&options.listen), &shared))?;

    let (rewrites, runs) = (shared.rewriter.stats(), shared.group.stats());
    log(format_args!(
        "{} hits, {} misses, {} prepared runs, {} simple runs, {} prepares, {} fallbacks",
        rewrites.hits(),
        rewrites.misses(),
        runs.prepared_runs(),
        runs.simple_runs(),
        runs.prepares(),
        runs.fallbacks()
    ));
    Ok(())
}

/// A bare port means loopback.
fn with_host(address: &str) -> String {
    address
        .trim_start_matches(':')
        .parse::<u16>()
        .map_or_else(|_| address.to_owned(), |port| format!("127.0.0.1:{port}"))
}

async fn listen(address: &str) -> io::Result<TcpListener> {
    let address = lookup_host(address).await?.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.set_keepalive(true)?;
    socket.bind(address)?;
    socket.listen(4096)
}

async fn serve(address: &str, shared: &Arc<Shared>) -> io::Result<()> {
    let (mut interrupt, mut terminate) =
        (signal(SignalKind::interrupt())?, signal(SignalKind::terminate())?);
    let listener = listen(address)
        .await
        .map_err(|error| io::Error::other(format!("cannot listen on {address}: {error}")))?;
    log(format_args!("listening on {}, forwarding to {}", listener.local_addr()?, shared.upstream));
    let (stop, _) = watch::channel(());
    loop {
        tokio::select! {
            accepted = listener.accept() => match accepted {
                Ok((client, peer)) => drop(tokio::spawn(session(client, peer, shared.clone(), stop.subscribe()))),
                // Most likely there are no descriptors left, and some may soon be closed.
                Err(error) => {
                    log(format_args!("cannot accept a connection: {error}"));
                    sleep(Duration::from_millis(100)).await;
                }
            },
            _ = interrupt.recv() => break,
            _ = terminate.recv() => break,
        }
    }
    drop(listener);
    stop.send_replace(());
    let _ = timeout(GRACE, stop.closed()).await;
    Ok(())
}

async fn session(
    mut client: TcpStream,
    peer: SocketAddr,
    shared: Arc<Shared>,
    mut stop: watch::Receiver<()>,
) {
    let outcome = async {
        let server = tokio::select! {
            server = startup::connect(&mut client, &shared.upstream) => server?,
            _ = stop.changed() => None,
        };
        match server {
            Some(server) => pump::run(client, server, &shared, &mut stop).await,
            None => Ok(()),
        }
    };
    use io::ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
    if let Err(error) = outcome.await
        && !matches!(error.kind(), BrokenPipe | ConnectionReset | UnexpectedEof)
    {
        log(format_args!("{peer}: {error}"));
    }
}

/// An ErrorResponse that ends the connection.
fn fatal(code: &str, message: &str) -> Vec<u8> {
    let body = format!("SFATAL\0VFATAL\0C{code}\0M{message}\0\0");
    [b"E", &(body.len() as u32 + 4).to_be_bytes()[..], body.as_bytes()].concat()
}
