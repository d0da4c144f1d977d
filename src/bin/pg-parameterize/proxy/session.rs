//! One connection from a client, from its first byte to its last.

use std::io;
use std::sync::Arc;
use std::time::{Duration, Instant};

use pg_parameterize::{Relay, RelayGroup, RelayStream};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::sync::watch;
use tokio::time::timeout;
use tracing::{debug, warn};

use super::Shared;
use super::admission::Place;
use super::cancel::Registration;
use super::listener::{Arrival, Origin};
use super::login::{self, Accepted, Binding};
use super::settings::Settings;
use super::startup::{self, Greeting, Packet};
use super::traffic::Traffic;
use super::upstream::Server;
use super::wire::sqlstate::{CONNECTION_FAILURE, INVALID_AUTHORIZATION, TOO_MANY_CONNECTIONS};
use super::wire::{Socket, TERMINATE, close, fatal, refuse, send};

/// How long a client has to log in. It is the server's default too.
const LOGIN_TIME: Duration = Duration::from_secs(60);
/// How long the server has to accept a connection, so that the client can still be told.
const CONNECT_TIME: Duration = Duration::from_secs(30);

/// A client that has logged in.
struct Session<'a> {
    traffic: Traffic,
    _cancel_route: Option<Registration<'a>>,
}

pub async fn run(
    arrival: Arrival,
    mut place: Place,
    shared: Arc<Shared>,
    mut stop: watch::Receiver<()>,
) {
    let origin = arrival.origin();
    let eviction = place.eviction.clone();
    let outcome = async {
        let opened = tokio::select! {
            // The box frees the handshakes' large state, which the task would otherwise keep.
            opened = Box::pin(timeout(LOGIN_TIME, open(arrival, &mut place, &shared))) => opened,
            () = eviction.notified() => return Ok(()),
            _ = stop.changed() => return Ok(()),
        };
        let Ok(opened) = opened else {
            if shared.slow_login_warnings.allows() {
                warn!(client = %origin, "closed a connection that did not log in within a minute");
            }
            return Ok(());
        };
        let Some(mut session) = opened? else { return Ok(()) };
        debug!(client = %origin, "logged in");
        session.traffic.run(&mut stop).await
    };
    use io::ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
    match outcome.await {
        Err(error) if !matches!(error.kind(), BrokenPipe | ConnectionReset | UnexpectedEof) => {
            warn!(client = %origin, "{error}");
        }
        _ => debug!(client = %origin, "closed"),
    }
}

/// Takes a connection through its login. `None` if there is nothing to relay.
async fn open<'a>(
    arrival: Arrival,
    place: &mut Place,
    shared: &'a Shared,
) -> io::Result<Option<Box<Session<'a>>>> {
    let (origin, settings) = (arrival.origin(), shared.settings());
    let socket = arrival.into_socket(&settings.options.keepalive())?;
    let Greeting { socket: mut client, certificate, packet } =
        startup::greet(socket, settings.identity.clone()).await?;

    // A cancel request always gets through. Many drivers send it in the clear, and it is most
    // needed when the proxy is full.
    if packet.cancel_key().is_some() {
        let mut server = connect(&packet, &mut client, &settings, shared).await?;
        // The client takes our closing to mean that the server has acted.
        let _ = server.socket.read_u8().await;
        close(&mut client, &[]).await;
        return Ok(None);
    }
    let needs_tls = settings.identity.as_ref().is_some_and(|identity| identity.is_required);
    if needs_tls && matches!(origin, Origin::Tcp(_)) && certificate.is_none() {
        let text = "this proxy requires TLS; connect with sslmode=require or verify-full";
        return Err(refuse(&mut client, INVALID_AUTHORIZATION, text).await);
    }
    if shared.admission.is_full() {
        turn_away(&mut client, shared).await;
        return Ok(None);
    }

    let mut server = connect(&packet, &mut client, &settings, shared).await?;
    let binding = match (&certificate, &server.certificate) {
        (None, Some(_)) => Binding::Hidden,
        (Some(ours), Some(theirs)) if ours != theirs => Binding::Blocked,
        _ => Binding::Passes,
    };
    let Some(mut accepted) = login::run(&mut client, &mut server.socket, binding).await? else {
        return Ok(None);
    };
    if !accepted.was_challenged
        && let Err(text) = check_passwordless(origin, &settings, shared)
    {
        close(&mut server.socket, TERMINATE).await;
        return Err(refuse(&mut client, INVALID_AUTHORIZATION, text).await);
    }
    if !place.admit() {
        close(&mut server.socket, TERMINATE).await;
        turn_away(&mut client, shared).await;
        return Ok(None);
    }

    let key = login::cancel_key(&mut server.socket, &mut accepted.from_server).await?;
    let route = key.map(|key| shared.routes.register(key, settings.upstream.clone(), server.peer));
    let traffic = start_relay(client, server.socket, &packet, accepted, shared).await?;
    Ok(Some(Box::new(Session { traffic, _cancel_route: route })))
}

/// Sends the packet on a new connection to the server, or tells the client why it cannot.
async fn connect(
    packet: &Packet,
    client: &mut Socket,
    settings: &Settings,
    shared: &Shared,
) -> io::Result<Server> {
    let connecting = timeout(CONNECT_TIME, async {
        match packet.cancel_key() {
            Some(key) => shared.routes.connect(key, &settings.upstream).await,
            None => settings.upstream.connect().await,
        }
    });
    match connecting.await.unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into())) {
        Ok(mut server) => send(&mut server.socket, packet.bytes()).await.map(|()| server),
        Err(error) => {
            let address = &settings.upstream.address;
            let text = format!("cannot connect to the server at {address}: {error}");
            Err(refuse(client, CONNECTION_FAILURE, &text).await)
        }
    }
}

async fn start_relay(
    client: Socket,
    mut server: Socket,
    packet: &Packet,
    login: Accepted,
    shared: &Shared,
) -> io::Result<Traffic> {
    let mut relay = Relay::new(group_for(packet, shared).await?);
    let (mut requests, mut replies) = (Vec::new(), Vec::new());
    let keep = |bytes: &[u8]| replies.extend_from_slice(bytes);
    relay
        .receive_at(&login.from_server, Instant::now(), &mut requests, keep)
        .map_err(io::Error::other)?;
    send(&mut server, &requests).await?;
    let stream = RelayStream::with_relay(server, relay, &shared.rewriter);
    Ok(Traffic::new(client, stream, login.from_client, replies))
}

/// A stream that leads nowhere is shown the packet, to learn whether the library would relay such a
/// connection. The real login stays outside the stream, since the server may refuse it with an
/// error in an older protocol's form, which a relay cannot read.
async fn group_for<'a>(packet: &Packet, shared: &'a Shared) -> io::Result<&'a RelayGroup> {
    let mut stream = RelayStream::new(tokio::io::empty(), &shared.passing_group, &shared.rewriter);
    stream.write_all(packet.bytes()).await?;
    Ok(if stream.relay().is_some() { &shared.group } else { &shared.passing_group })
}

async fn turn_away(client: &mut Socket, shared: &Shared) {
    close(client, &fatal(TOO_MANY_CONNECTIONS, &shared.admission.record_refusal())).await;
}

/// The server sees the proxy's address, user and certificate, so a `trust`, `peer`, `ident` or
/// `cert` rule that matches the proxy would let anyone in.
fn check_passwordless(
    origin: Origin,
    settings: &Settings,
    shared: &Shared,
) -> Result<(), &'static str> {
    if !origin.is_remote() {
        return Ok(());
    }
    if !settings.options.trust_remote_clients {
        return Err("the server asked for no password, and this client is on another machine; \
            require one in pg_hba.conf, or start the proxy with --trust-remote-clients");
    }
    if shared.passwordless_warnings.allows() {
        warn!(
            client = %origin,
            "a client on another machine got in with no password, as --trust-remote-clients allows"
        );
    }
    Ok(())
}
