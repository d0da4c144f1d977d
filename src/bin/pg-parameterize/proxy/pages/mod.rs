//! The HTTP server for `/metrics` and `/statements`. Neither page ever holds a value.

mod metrics;
mod statements;

use std::collections::VecDeque;
use std::io;
use std::sync::Arc;

use hyper::body::Incoming;
use hyper::server::conn::http1;
use hyper::service::service_fn;
use hyper::{Method, Request, Response, StatusCode, header};
use hyper_util::rt::{TokioIo, TokioTimer};
use tokio::net::{TcpListener, TcpStream};
use tokio::task::{JoinHandle, spawn_blocking};
use tokio::time::sleep;

use super::address::Address;
use super::{ACCEPT_PAUSE, Shared};

/// One more connection closes the oldest, so silent ones cannot keep a scraper out.
pub const MOST_CONNECTIONS: usize = 16;

const PLAIN: &str = "text/plain; charset=utf-8";
const PROMETHEUS: &str = "text/plain; version=0.0.4; charset=utf-8";
const JSON: &str = "application/json";

pub async fn bind(text: &str) -> io::Result<TcpListener> {
    let Ok(Address::Tcp { host, port }) = Address::parse("--metrics", text) else {
        return Err(io::Error::other("--metrics must be host:port or a bare port"));
    };
    let listener = TcpListener::bind((host, port)).await;
    listener.map_err(|error| io::Error::other(format!("cannot serve metrics on {text}: {error}")))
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
    let response = Response::builder().header(header::ALLOW, "GET, HEAD");
    let (status, kind, body) = match request.uri().path() {
        _ if !matches!(*request.method(), Method::GET | Method::HEAD) => {
            (StatusCode::METHOD_NOT_ALLOWED, PLAIN, "The pages can only be read.\n".to_owned())
        }
        "/metrics" => (StatusCode::OK, PROMETHEUS, metrics::page(&shared)),
        // Listing a statement for the first time parses it, which must not hold up accepting.
        "/statements" => {
            (StatusCode::OK, JSON, spawn_blocking(move || statements::page(&shared)).await?)
        }
        _ => (StatusCode::NOT_FOUND, PLAIN, "Try /metrics or /statements.\n".to_owned()),
    };
    response.status(status).header(header::CONTENT_TYPE, kind).body(body).map_err(io::Error::other)
}
