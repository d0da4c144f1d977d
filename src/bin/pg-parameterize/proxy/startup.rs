//! The client's packets that come before its first typed message, and its TLS handshake.

use std::io;

use tokio::io::AsyncReadExt;

use super::tls::{self, Certificate, Identity};
use super::wire::sqlstate::PROTOCOL_VIOLATION;
use super::wire::{CANCEL_REQUEST, GSS_REQUEST, SSL_REQUEST, Socket, refuse, send};

/// The server's own limit.
const LONGEST_PACKET: usize = 10_000;
/// The first byte of a TLS handshake. As the start of a length, it would be far over the limit.
const TLS_HANDSHAKE: u8 = 0x16;

/// A client that has sent its start-up packet or cancel request.
pub struct Greeting {
    pub socket: Socket,
    /// The one that it was shown, if the connection is encrypted.
    pub certificate: Option<Certificate>,
    pub packet: Packet,
}

/// At least a length and a code.
pub struct Packet(Vec<u8>);

/// Grants a request for TLS if there is an `identity`, and declines any other encryption.
pub async fn greet(mut socket: Socket, mut identity: Option<Identity>) -> io::Result<Greeting> {
    let mut certificate = None;
    loop {
        let first_byte = socket.read_u8().await?;
        let is_direct = first_byte == TLS_HANDSHAKE && certificate.is_none();
        if !is_direct {
            let packet = read_packet(&mut socket, first_byte).await?;
            match packet.code() {
                SSL_REQUEST if identity.is_some() => send(&mut socket, b"S").await?,
                SSL_REQUEST | GSS_REQUEST => {
                    send(&mut socket, b"N").await?;
                    continue;
                }
                _ => return Ok(Greeting { socket, certificate, packet }),
            }
        }
        let Some(identity) = identity.take() else {
            let text = "this proxy has no --tls-cert; connect with sslmode=disable";
            return Err(refuse(&mut socket, PROTOCOL_VIOLATION, text).await);
        };
        socket = encrypt(socket, &identity, is_direct).await?;
        certificate = Some(identity.certificate);
    }
}

/// It reads nothing past the packet, so bytes sent in the clear cannot pass for encrypted ones.
async fn read_packet(socket: &mut Socket, first_byte: u8) -> io::Result<Packet> {
    let mut header = [first_byte, 0, 0, 0];
    socket.read_exact(&mut header[1..]).await?;
    let length = u32::from_be_bytes(header) as usize;
    if !(8..=LONGEST_PACKET).contains(&length) {
        return Err(refuse(socket, PROTOCOL_VIOLATION, "invalid length of startup packet").await);
    }
    let mut bytes = header.to_vec();
    bytes.resize(length, 0);
    socket.read_exact(&mut bytes[header.len()..]).await?;
    Ok(Packet(bytes))
}

/// With `is_direct`, the handshake came with no request, and its first byte has been read.
async fn encrypt(socket: Socket, identity: &Identity, is_direct: bool) -> io::Result<Socket> {
    let mut already_read: &[u8] = if is_direct { &[TLS_HANDSHAKE] } else { &[] };
    let handshake = identity.acceptor.accept_with(socket, |connection| {
        if !already_read.is_empty() {
            // Reading from a slice into an empty buffer cannot fail.
            let _ = connection.read_tls(&mut already_read);
        }
    });
    let stream = handshake.await.map_err(|error| {
        io::Error::new(error.kind(), format!("the TLS handshake failed: {error}"))
    })?;
    let names_protocol = stream.get_ref().1.alpn_protocol() == Some(tls::PROTOCOL);
    let mut socket: Socket = Box::new(stream);
    if is_direct && !names_protocol {
        let text = "a direct TLS connection must name the protocol \"postgresql\" in ALPN";
        return Err(refuse(&mut socket, PROTOCOL_VIOLATION, text).await);
    }
    Ok(socket)
}

impl Packet {
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// The key of the session whose query is to be cancelled, if this is a cancel request.
    pub fn cancel_key(&self) -> Option<&[u8]> {
        (self.code() == CANCEL_REQUEST).then(|| &self.0[8..])
    }

    fn code(&self) -> u32 {
        u32::from_be_bytes([self.0[4], self.0[5], self.0[6], self.0[7]])
    }
}
