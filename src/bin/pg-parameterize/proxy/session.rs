//! One connection from a client, from its first byte to its last.

use std::io;
use std::sync::Arc;
use std::time::Duration;

use pg_parameterize::Relay;
use tokio::io::AsyncReadExt;
use tokio::sync::watch;
use tokio::time::timeout;

use super::Shared;
use super::address::Address;
use super::admission::Place;
use super::listener::{Arrival, Origin};
use super::log::log;
use super::login::{self, Binding};
use super::pump::Pump;
use super::startup::{self, Greeting};
use super::wire::sqlstate::{CONNECTION_FAILURE, INVALID_AUTHORIZATION, TOO_MANY_CONNECTIONS};
use super::wire::{Socket, TERMINATE, close, fatal, refuse, send};

/// How long a client has to log in. It is the server's default too.
const LOGIN_TIME: Duration = Duration::from_secs(60);
/// How long the server has to accept a connection, so that the client can still be told.
const CONNECT_TIME: Duration = Duration::from_secs(30);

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
                log!("{origin}: closed, since it did not log in within a minute");
            }
            return Ok(());
        };
        match opened? {
            Some(mut pump) => pump.run(&mut stop).await,
            None => Ok(()),
        }
    };
    use io::ErrorKind::{BrokenPipe, ConnectionReset, UnexpectedEof};
    if let Err(error) = outcome.await
        && !matches!(error.kind(), BrokenPipe | ConnectionReset | UnexpectedEof)
    {
        log!("{origin}: {error}");
    }
}

/// Takes a connection through its login. `None` if there is nothing to relay.
async fn open<'a>(
    arrival: Arrival,
    place: &mut Place,
    shared: &'a Shared,
) -> io::Result<Option<Box<Pump<'a>>>> {
    let origin = arrival.origin();
    let Greeting { socket: mut client, certificate, packet } =
        startup::greet(arrival.into_socket()?, shared.identity.get()).await?;

    // A cancel request always gets through. Many drivers send it in the clear, and it is most
    // needed when the proxy is full.
    if !packet.is_cancel_request() {
        let needs_tls = shared.options.tls.require_tls && matches!(origin, Origin::Tcp(_));
        if needs_tls && certificate.is_none() {
            let text = "this proxy requires TLS; connect with sslmode=require or verify-full";
            return Err(refuse(&mut client, INVALID_AUTHORIZATION, text).await);
        }
        if shared.admission.is_full() {
            turn_away(&mut client, shared).await;
            return Ok(None);
        }
    }

    let connecting = timeout(CONNECT_TIME, shared.upstream.connect()).await;
    let mut server = match connecting.unwrap_or_else(|_| Err(io::ErrorKind::TimedOut.into())) {
        Ok(server) => server,
        Err(error) => {
            let address = &shared.upstream.address;
            let text = format!("cannot connect to the server at {address}: {error}");
            return Err(refuse(&mut client, CONNECTION_FAILURE, &text).await);
        }
    };
    send(&mut server.socket, packet.bytes()).await?;
    if packet.is_cancel_request() {
        // The client takes our closing to mean that the server has acted.
        let _ = server.socket.read_u8().await;
        close(&mut client, &[]).await;
        return Ok(None);
    }

    let binding = match (&certificate, &server.certificate) {
        (None, Some(_)) => Binding::Hidden,
        (Some(ours), Some(theirs)) if ours != theirs => Binding::Blocked,
        _ => Binding::Passes,
    };
    let Some(accepted) = login::run(&mut client, &mut server.socket, binding).await? else {
        return Ok(None);
    };
    if !accepted.was_challenged
        && let Err(text) = check_passwordless(origin, shared)
    {
        close(&mut server.socket, TERMINATE).await;
        return Err(refuse(&mut client, INVALID_AUTHORIZATION, text).await);
    }
    if !place.admit() {
        close(&mut server.socket, TERMINATE).await;
        turn_away(&mut client, shared).await;
        return Ok(None);
    }
    let group = if packet.asks_for_replication() { &shared.passing_group } else { &shared.group };
    let pump = Pump::new(client, server.socket, Relay::new(group), &shared.rewriter, accepted)?;
    Ok(Some(Box::new(pump)))
}

async fn turn_away(client: &mut Socket, shared: &Shared) {
    shared.admission.record_refusal();
    let limit = shared.admission.max_clients;
    let text = format!("sorry, too many clients already: the proxy's limit is {limit}");
    close(client, &fatal(TOO_MANY_CONNECTIONS, &text)).await;
}

/// The server sees the proxy's address and user, so its `trust` and `peer` rules let anyone in.
fn check_passwordless(origin: Origin, shared: &Shared) -> Result<(), &'static str> {
    if !origin.is_remote() {
        return Ok(());
    }
    if matches!(shared.upstream.address, Address::Unix(_)) && !shared.options.trust_remote_clients {
        return Err("the server asked for no password, and this client is on another machine; \
            require one in pg_hba.conf, or start the proxy with --trust-remote-clients");
    }
    if shared.passwordless_warnings.allows() {
        log!(
            "warning: {origin} is on another machine and got in with no password, because \
             pg_hba.conf trusts the proxy"
        );
    }
    Ok(())
}
