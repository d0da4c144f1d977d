//! Sockets of any kind, and the few messages that the proxy makes itself.

use std::io;
use std::time::Duration;

use tokio::io::{AsyncRead, AsyncWrite, AsyncWriteExt};
use tokio::time::timeout;

/// The codes that stand in place of a protocol version in a connection's first packet.
pub const CANCEL_REQUEST: u32 = 80_877_102;
pub const SSL_REQUEST: u32 = 80_877_103;
pub const GSS_REQUEST: u32 = 80_877_104;

pub const TERMINATE: &[u8] = b"X\0\0\0\x04";

pub mod sqlstate {
    pub const CONNECTION_FAILURE: &str = "08006";
    pub const PROTOCOL_VIOLATION: &str = "08P01";
    pub const INVALID_AUTHORIZATION: &str = "28000";
    pub const TOO_MANY_CONNECTIONS: &str = "53300";
    pub const ADMIN_SHUTDOWN: &str = "57P01";
    pub const CANNOT_CONNECT_NOW: &str = "57P03";
}

pub trait Duplex: AsyncRead + AsyncWrite + Unpin + Send {}

impl<S: AsyncRead + AsyncWrite + Unpin + Send> Duplex for S {}

/// TCP or Unix, with TLS or without. What is written must be flushed.
pub type Socket = Box<dyn Duplex>;

pub fn message(kind: u8, body: &[u8]) -> Vec<u8> {
    [&[kind], &(body.len() as u32 + 4).to_be_bytes()[..], body].concat()
}

/// The packet that asks for a kind of encryption.
pub fn request(code: u32) -> Vec<u8> {
    [8_u32.to_be_bytes(), code.to_be_bytes()].concat()
}

/// An ErrorResponse that ends the connection.
pub fn fatal(code: &str, text: &str) -> Vec<u8> {
    message(b'E', format!("SFATAL\0VFATAL\0C{code}\0M{text}\0\0").as_bytes())
}

pub async fn send(socket: &mut Socket, bytes: &[u8]) -> io::Result<()> {
    socket.write_all(bytes).await?;
    socket.flush().await
}

/// Sends the last bytes and ends the stream, without waiting long for a peer that does not read.
pub async fn close(socket: &mut impl Duplex, last_words: &[u8]) {
    let closing = async {
        socket.write_all(last_words).await?;
        socket.shutdown().await
    };
    let _ = timeout(Duration::from_secs(1), closing).await;
}

/// Tells the client why it is turned away, and returns the same text for the log.
pub async fn refuse(client: &mut Socket, code: &str, text: &str) -> io::Error {
    close(client, &fatal(code, text)).await;
    io::Error::other(text)
}
