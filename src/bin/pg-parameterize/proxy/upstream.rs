//! Opens connections to the server.

use std::io;
use std::net::SocketAddr;

use socket2::{SockRef, TcpKeepalive};
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpStream, UnixStream};
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::ServerName;
use tokio_rustls::rustls::{AlertDescription, CertificateError, Error};

use super::address::Address;
use super::options::{Options, UpstreamTls};
use super::tls::{self, Certificate};
use super::wire::{GSS_REQUEST, SSL_REQUEST, Socket, close, request, send};

pub struct Upstream {
    pub address: Address,
    connector: Option<TlsConnector>,
    keepalive: TcpKeepalive,
}

/// A connection to the server that is ready for its start-up packet.
pub struct Server {
    pub socket: Socket,
    /// The one that it showed, if the connection is encrypted.
    pub certificate: Option<Certificate>,
    /// Which of the name's addresses it has. `None` for a Unix socket.
    pub peer: Option<SocketAddr>,
}

impl Upstream {
    pub fn new(options: &Options) -> io::Result<Upstream> {
        let text = options.upstream.as_deref().unwrap_or_default();
        let address = Address::parse("--upstream", text)?;
        if matches!(address, Address::Unix(_)) && options.tls.upstream_tls != UpstreamTls::Disable {
            let message = "the server takes no TLS on a Unix socket, so leave out --upstream-tls";
            return Err(io::Error::other(message));
        }
        let connector = tls::connector(&options.tls)?;
        Ok(Upstream { address, connector, keepalive: options.keepalive() })
    }

    /// Looks the name up, and tries its addresses in turn.
    pub async fn connect(&self) -> io::Result<Server> {
        self.connect_to(None).await
    }

    /// Given a `peer`, it tries only that address.
    pub async fn connect_to(&self, peer: Option<SocketAddr>) -> io::Result<Server> {
        let (host, port) = match &self.address {
            Address::Tcp { host, port } => (host.as_str(), *port),
            Address::Unix(path) => {
                let socket = Box::new(UnixStream::connect(path).await?);
                return Ok(Server { socket, certificate: None, peer: None });
            }
        };
        let socket = match peer {
            Some(peer) => TcpStream::connect(peer).await?,
            None => TcpStream::connect((host, port)).await?,
        };
        socket.set_nodelay(true)?;
        SockRef::from(&socket).set_tcp_keepalive(&self.keepalive)?;
        let peer = Some(socket.peer_addr()?);
        let (socket, certificate) = match &self.connector {
            Some(connector) => encrypt(socket, host, connector).await?,
            None => (Box::new(socket) as Socket, None),
        };
        Ok(Server { socket, certificate, peer })
    }

    /// Has the server say something, since the kernel accepts connections even for one that hangs.
    /// A request for encryption needs no user, and leaves nothing in the server's log.
    pub async fn ping(&self) -> io::Result<()> {
        let mut server = self.connect().await?;
        if server.certificate.is_none() {
            send(&mut server.socket, &request(GSS_REQUEST)).await?;
            if !matches!(server.socket.read_u8().await?, b'G' | b'N') {
                return Err(io::Error::other("it answered with an error, or is not PostgreSQL"));
            }
        }
        close(&mut server.socket, &[]).await;
        Ok(())
    }
}

async fn encrypt(
    mut socket: TcpStream,
    host: &str,
    tls: &TlsConnector,
) -> io::Result<(Socket, Option<Certificate>)> {
    socket.write_all(&request(SSL_REQUEST)).await?;
    // Only one byte is read, so nothing that was sent in the clear can pass for encrypted.
    match socket.read_u8().await? {
        b'S' => {}
        b'N' => return Err(io::Error::other("it takes no TLS, which --upstream-tls asks for")),
        _ => return Err(io::Error::other("it answered the request for TLS with an error")),
    }
    let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
    let stream = tls.connect(name, socket).await.map_err(with_remedy)?;
    let certificate = stream.get_ref().1.peer_certificates().and_then(<[_]>::first).cloned();
    Ok((Box::new(stream), certificate))
}

fn with_remedy(error: io::Error) -> io::Error {
    let remedy = match error.get_ref().and_then(|cause| cause.downcast_ref()) {
        Some(Error::InvalidCertificate(CertificateError::UnknownIssuer)) => {
            "give the authority that signed it to --upstream-ca"
        }
        Some(Error::InvalidCertificate(
            CertificateError::NotValidForName | CertificateError::NotValidForNameContext { .. },
        )) => "verify-full needs the host of --upstream as a subject alternative name",
        Some(Error::InvalidCertificate(_)) => {
            "a certificate must be current and of X.509 version 3, be signed with RSA, P-256, \
             P-384 or Ed25519, and not be an authority unless --upstream-ca holds it"
        }
        Some(Error::AlertReceived(AlertDescription::HandshakeFailure)) => {
            "the server's ssl_groups or ssl_ecdh_curve must allow X25519, P-256 or P-384, and a \
             key other than RSA, P-256, P-384 or Ed25519 needs TLS 1.3 and --upstream-tls require"
        }
        _ => return error,
    };
    io::Error::other(format!("{error}; {remedy}"))
}
