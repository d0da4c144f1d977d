//! The packets that come before the first typed message.

use std::io;
use std::time::Duration;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::TcpStream;
use tokio::time::timeout;

use super::fatal;

const CANCEL_REQUEST: u32 = 80_877_102;
const SSL_REQUEST: u32 = 80_877_103;
const GSS_REQUEST: u32 = 80_877_104;
/// The server's own limit.
const LONGEST_PACKET: usize = 10_000;
const TLS_HANDSHAKE: u8 = 0x16;
const PATIENCE: Duration = Duration::from_secs(60);

pub struct Upstream {
    pub socket: TcpStream,
    /// Such a connection does not take the extended protocol.
    pub is_replication: bool,
}

/// Passes the client's start-up packet to a new server connection. `None` if it was a cancel
/// request.
pub async fn connect(client: &mut TcpStream, upstream: &str) -> io::Result<Option<Upstream>> {
    timeout(PATIENCE, async {
        client.set_nodelay(true)?;
        let (code, packet) = read_packet(client).await?;
        let mut server = match TcpStream::connect(upstream).await {
            Ok(server) => server,
            Err(error) => {
                return refuse(
                    client,
                    "08006",
                    &format!("cannot connect to the server at {upstream}: {error}"),
                )
                .await;
            }
        };
        server.set_nodelay(true)?;
        server.write_all(&packet).await?;
        if code == CANCEL_REQUEST {
            // The client takes our closing to mean that the server has acted.
            let _ = server.read_u8().await;
            return Ok(None);
        }
        let is_replication = asks_for_replication(&packet);
        Ok(Some(Upstream { socket: server, is_replication }))
    })
    .await?
}

fn asks_for_replication(packet: &[u8]) -> bool {
    let words = Vec::from_iter(packet[8..].split(|&byte| byte == 0));
    // The last value counts. The server takes any start of "false" or "no", and "of", "off" and "0".
    let value = words.chunks_exact(2).rfind(|pair| pair[0] == b"replication").map(|pair| pair[1]);
    value.map(<[u8]>::to_ascii_lowercase).is_some_and(|value| {
        let is_off = matches!(&value[..], b"of" | b"off" | b"0");
        !(is_off || b"false".starts_with(&value) || b"no".starts_with(&value))
    })
}

/// Declines encryption, as a server without it does.
async fn read_packet(client: &mut TcpStream) -> io::Result<(u32, Vec<u8>)> {
    loop {
        let length = client.read_u32().await?;
        if length.to_be_bytes()[0] == TLS_HANDSHAKE {
            return refuse(
                client,
                "08P01",
                "this proxy does not support TLS; connect with sslmode=disable",
            )
            .await;
        } else if !(8..=LONGEST_PACKET).contains(&(length as usize)) {
            return refuse(client, "08P01", "invalid length of startup packet").await;
        }
        let code = client.read_u32().await?;
        let mut packet = [length.to_be_bytes(), code.to_be_bytes()].concat();
        packet.resize(length as usize, 0);
        client.read_exact(&mut packet[8..]).await?;
        if !matches!(code, SSL_REQUEST | GSS_REQUEST) {
            return Ok((code, packet));
        }
        client.write_all(b"N").await?;
    }
}

async fn refuse<T>(client: &mut TcpStream, code: &str, message: &str) -> io::Result<T> {
    client.write_all(&fatal(code, message)).await?;
    Err(io::Error::other(message))
}
