//! The HTTP server of `--metrics`. No page ever holds a value.

mod metrics;
mod overview;
mod statements;

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;
use std::time::Duration;

use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode, header};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::sync::Mutex;
use tokio::task::{JoinHandle, spawn_blocking};
use tokio::time::{sleep, timeout};

use super::address::Address;
use super::{ACCEPT_PAUSE, Shared};

/// One more connection closes the oldest, so silent ones cannot keep a scraper out.
pub const MOST_CONNECTIONS: usize = 16;
/// How long the server has to answer a health check.
const PING_TIME: Duration = Duration::from_secs(3);

const PLAIN: &str = "text/plain; charset=utf-8";
const PROMETHEUS: &str = "text/plain; version=0.0.4; charset=utf-8";
const JSON: &str = "application/json";
const HTML: &str = "text/html; charset=utf-8";
/// The browser is to run no script and load nothing, whatever a page holds.
const CONTENT_POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'";

pub fn address(text: &str) -> io::Result<(String, u16)> {
    match Address::parse("--metrics", text) {
        Ok(Address::Tcp { host, port }) => Ok((host, port)),
        _ => Err(io::Error::other("--metrics must be host:port or a bare port")),
    }
}

pub async fn bind(host: &str, port: u16) -> io::Result<TcpListener> {
    TcpListener::bind((host, port)).await.map_err(|error| {
        io::Error::other(format!("cannot serve metrics on port {port} of {host}: {error}"))
    })
}

pub async fn serve(listener: TcpListener, shared: Arc<Shared>) {
    let mut connections = VecDeque::<JoinHandle<()>>::new();
    loop {
        let Ok((socket, _)) = listener.accept().await else {
            sleep(ACCEPT_PAUSE).await;
            continue;
        };
        connections.retain(|connection| !connection.is_finished());
        if connections.len() == MOST_CONNECTIONS
            && let Some(oldest) = connections.pop_front()
        {
            oldest.abort();
            let _ = oldest.await;
        }
        connections.push_back(tokio::spawn(converse(socket, shared.clone())));
    }
}

async fn converse(socket: TcpStream, shared: Arc<Shared>) {
    let service = service_fn(|request| answer(request, shared.clone()));
    let mut builder = http1::Builder::new();
    builder.timer(TokioTimer::new()).keep_alive(false).half_close(true);
    // hyper has answered a bad request itself, and a scraper that leaves is no concern of ours.
    let _ = builder.serve_connection(TokioIo::new(socket), service).await;
}

async fn answer(request: Request<Incoming>, shared: Arc<Shared>) -> io::Result<Response<String>> {
    let response = Response::builder()
        .header(header::ALLOW, "GET, HEAD")
        .header(header::CONTENT_SECURITY_POLICY, CONTENT_POLICY)
        .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff");
    let (status, kind, body) = match request.uri().path() {
        _ if !matches!(*request.method(), Method::GET | Method::HEAD) => {
            (StatusCode::METHOD_NOT_ALLOWED, PLAIN, "The pages can only be read.\n".to_owned())
        }
        // Listing a statement for the first time parses it, which must not hold up accepting.
        "/metrics" => {
            (StatusCode::OK, PROMETHEUS, spawn_blocking(move || metrics::page(&shared)).await?)
        }
        "/statements" => {
            (StatusCode::OK, JSON, spawn_blocking(move || statements::page(&shared)).await?)
        }
        "/" => (StatusCode::OK, HTML, spawn_blocking(move || overview::page(&shared)).await?),
        "/health" => match health(&shared).await {
            Ok(()) => (StatusCode::OK, PLAIN, "The server answers.\n".to_owned()),
            Err(error) => {
                let text = format!("The server cannot be reached: {error}\n");
                (StatusCode::SERVICE_UNAVAILABLE, PLAIN, text)
            }
        },
        _ => (StatusCode::NOT_FOUND, PLAIN, "Try /, /metrics, /statements or /health.\n".into()),
    };
    response.status(status).header(header::CONTENT_TYPE, kind).body(body).map_err(io::Error::other)
}

async fn health(shared: &Shared) -> io::Result<()> {
    /// Checks take turns, so that together they hold one connection to the server.
    static TURN: Mutex<()> = Mutex::const_new(());
    let ping = async {
        let _turn = TURN.lock().await;
        shared.settings().upstream.ping().await
    };
    timeout(PING_TIME, ping).await.unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into()))
}
