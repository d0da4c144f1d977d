//! Passes authentication between the client and the server, up to AuthenticationOk. No query goes
//! by before then, and the proxy keeps no password.

use std::io;

use tokio::io::AsyncReadExt;

use super::wire::sqlstate::{CANNOT_CONNECT_NOW, CONNECTION_FAILURE, PROTOCOL_VIOLATION};
use super::wire::{Socket, close, message, refuse, send};

const HEADER: usize = 5;
/// The server's own limit on a message during authentication, and its header.
const LONGEST_MESSAGE: usize = 65_535 + HEADER;
/// How much of the settings and notices that come before the key is held back.
const LONGEST_GREETING: usize = 1 << 20;

const AUTHENTICATION: u8 = b'R';
const BACKEND_KEY_DATA: u8 = b'K';
const ERROR_RESPONSE: u8 = b'E';
const READY_FOR_QUERY: u8 = b'Z';
/// The type of every answer of the client's to an authentication request.
const ANSWER: u8 = b'p';

/// The codes of authentication requests.
const OK: u32 = 0;
const GSS_CONTINUE: u32 = 8;
const SASL: u32 = 10;
const SASL_FINAL: u32 = 12;

/// What becomes of SCRAM's channel binding, which ties a login to the certificate that the client
/// saw.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Binding {
    /// The client sees the server's own certificate, or the server has shown none.
    Passes,
    /// The client has no TLS. An offer of binding would alarm it, so the offer is taken out.
    Hidden,
    /// The two sides have different certificates, so only a client that does not bind can log in.
    Blocked,
}

/// What the server last asked of the client, and has not yet got.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Awaited {
    Nothing,
    /// The first SCRAM message, after an offer of binding that cannot be taken up.
    UnboundStart,
    Answer,
}

/// A login that the server has accepted. The client has not been told yet.
pub struct Accepted {
    /// Whether the server asked for a password or any other proof.
    pub was_challenged: bool,
    /// What the client has sent beyond its answers.
    pub from_client: Vec<u8>,
    /// What the server has sent, from AuthenticationOk on.
    pub from_server: Vec<u8>,
}

/// `None` if the server refused the client, which has been told.
pub async fn run(
    client: &mut Socket,
    server: &mut Socket,
    binding: Binding,
) -> io::Result<Option<Accepted>> {
    let mut from_client = Vec::new();
    let mut from_server = Vec::new();
    let mut awaited = Awaited::Nothing;
    let mut was_challenged = false;
    loop {
        // An error may be in the form of an older protocol, so it is passed on without framing.
        if from_server.first() == Some(&ERROR_RESPONSE) {
            let _ = server.take(LONGEST_MESSAGE as u64).read_to_end(&mut from_server).await;
            close(client, &from_server).await;
            return Ok(None);
        }
        if let Some(size) = whole_message(&from_server, "server", client).await? {
            let code = request_code(&from_server[..size]);
            if code == Some(OK) {
                return Ok(Some(Accepted { was_challenged, from_client, from_server }));
            }
            was_challenged |= code.is_some();
            let mut request = Vec::from_iter(from_server.drain(..size));
            awaited = match code {
                None => awaited,
                // After these the server may go straight on to AuthenticationOk.
                Some(GSS_CONTINUE | SASL_FINAL) => Awaited::Nothing,
                Some(SASL) => adapt_offer(&mut request, binding),
                Some(_) => Awaited::Answer,
            };
            send(client, &request).await?;
            continue;
        }

        // Anything else that the client sends ahead is kept for the relay.
        let is_for_login =
            awaited != Awaited::Nothing || from_client.first().is_none_or(|&kind| kind == ANSWER);
        if is_for_login && let Some(size) = whole_message(&from_client, "client", client).await? {
            if awaited == Awaited::UnboundStart && wants_binding(&from_client[..size]) {
                let text = "SCRAM channel binding cannot pass through this proxy; connect with \
                    channel_binding=disable, or give the proxy the server's own certificate";
                // After any other code, libpq's default is to try again without TLS, unseen.
                return Err(refuse(client, CANNOT_CONNECT_NOW, text).await);
            }
            send(server, &from_client[..size]).await?;
            from_client.drain(..size);
            awaited = Awaited::Nothing;
            continue;
        }
        let count = tokio::select! {
            biased;
            count = read_more(server, &mut from_server) => match count {
                Ok(count) => count,
                // Under TLS 1.3 this is where a server that refuses our certificate says so.
                Err(error) => {
                    let text = format!("the server broke off the login: {error}");
                    return Err(refuse(client, CONNECTION_FAILURE, &text).await);
                }
            },
            count = read_more(client, &mut from_client), if is_for_login => count?,
        };
        if count == 0 {
            return Err(io::ErrorKind::UnexpectedEof.into());
        }
    }
}

/// Reads on from AuthenticationOk to the session's key for cancel requests, if the server gives one.
pub async fn cancel_key<'a>(
    server: &mut Socket,
    from_server: &'a mut Vec<u8>,
) -> io::Result<Option<&'a [u8]>> {
    let mut start = 0;
    loop {
        let rest = &from_server[start..];
        match size_of_message(rest).filter(|&size| size <= rest.len()) {
            Some(..HEADER) => return Ok(None),
            Some(size) => match rest[0] {
                BACKEND_KEY_DATA => return Ok(Some(&from_server[start + HEADER..start + size])),
                ERROR_RESPONSE | READY_FOR_QUERY => return Ok(None),
                _ => start += size,
            },
            None if from_server.len() > LONGEST_GREETING => return Ok(None),
            None => {
                if read_more(server, from_server).await? == 0 {
                    return Ok(None);
                }
            }
        }
    }
}

async fn read_more(socket: &mut Socket, bytes: &mut Vec<u8>) -> io::Result<usize> {
    bytes.reserve(1024);
    socket.read_buf(bytes).await
}

/// The size that the first message in `bytes` claims, if its header is there.
fn size_of_message(bytes: &[u8]) -> Option<usize> {
    let &[_, a, b, c, d] = bytes.first_chunk()?;
    Some((u32::from_be_bytes([a, b, c, d]) as usize).saturating_add(1))
}

/// The size of the first message in `bytes`, if all of it is there.
async fn whole_message(bytes: &[u8], from: &str, client: &mut Socket) -> io::Result<Option<usize>> {
    let Some(size) = size_of_message(bytes) else { return Ok(None) };
    if !(HEADER..=LONGEST_MESSAGE).contains(&size) {
        let text = format!("invalid length of a message from the {from} during login");
        return Err(refuse(client, PROTOCOL_VIOLATION, &text).await);
    }
    Ok((size <= bytes.len()).then_some(size))
}

/// `None` for a message that is not an authentication request.
fn request_code(message: &[u8]) -> Option<u32> {
    let code = message[HEADER..].first_chunk()?;
    (message[0] == AUTHENTICATION).then(|| u32::from_be_bytes(*code))
}

/// Fits the server's list of SASL mechanisms to what the client can use.
fn adapt_offer(request: &mut Vec<u8>, binding: Binding) -> Awaited {
    let (code, list) = request[HEADER..].split_at(size_of::<u32>());
    let names = list.split_inclusive(|&byte| byte == 0);
    let (binding_names, others): (Vec<_>, Vec<_>) =
        names.partition(|name| name.ends_with(b"-PLUS\0"));
    if binding_names.is_empty() || binding == Binding::Passes {
        return Awaited::Answer;
    }
    // Hiding the offer from a client with TLS would not help. It would tell the server that it
    // could have bound, and the server would refuse it.
    if binding == Binding::Hidden {
        *request = message(AUTHENTICATION, &[code, &others.concat()].concat());
    }
    Awaited::UnboundStart
}

/// A SASLInitialResponse is a mechanism's name, a length, and data that starts with a flag: `p` to
/// bind, `y` to say that the client could have, or `n`.
fn wants_binding(answer: &[u8]) -> bool {
    let body = &answer[HEADER..];
    let flag = body.iter().position(|&byte| byte == 0).and_then(|end| body.get(end + 5));
    answer[0] == ANSWER && matches!(flag, Some(b'p' | b'y'))
}
