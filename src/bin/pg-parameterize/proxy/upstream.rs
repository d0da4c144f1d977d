//! Opens connections to the server.

use std::io;

use socket2::SockRef;
use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio::net::{TcpStream, UnixStream};
use tokio_rustls::TlsConnector;
use tokio_rustls::rustls::pki_types::ServerName;
use tokio_rustls::rustls::{CertificateError, Error};

use super::address::Address;
use super::options::{Options, TlsOptions, UpstreamTls};
use super::tls::{self, Certificate, Reloadable};
use super::wire::{SSL_REQUEST, Socket};

pub struct Upstream {
    pub address: Address,
    connector: Reloadable<Option<TlsConnector>>,
}

/// A connection to the server that is ready for its start-up packet.
pub struct Server {
    pub socket: Socket,
    /// The one that it showed, if the connection is encrypted.
    pub certificate: Option<Certificate>,
}

impl Upstream {
    pub fn new(options: &Options) -> io::Result<Upstream> {
        let address = Address::parse("--upstream", &options.upstream)?;
        if matches!(address, Address::Unix(_)) && options.tls.upstream_tls != UpstreamTls::Disable {
            let message = "the server takes no TLS on a Unix socket, so leave out --upstream-tls";
            return Err(io::Error::other(message));
        }
        Ok(Upstream { address, connector: Reloadable::new(tls::connector(&options.tls)?) })
    }

    pub fn reload(&self, options: &TlsOptions) -> io::Result<()> {
        self.connector.set(tls::connector(options)?);
        Ok(())
    }

    pub async fn connect(&self) -> io::Result<Server> {
        match &self.address {
            Address::Unix(path) => {
                Ok(Server { socket: Box::new(UnixStream::connect(path).await?), certificate: None })
            }
            Address::Tcp { host, port } => {
                let socket = TcpStream::connect((host.as_str(), *port)).await?;
                socket.set_nodelay(true)?;
                SockRef::from(&socket).set_keepalive(true)?;
                match self.connector.get() {
                    Some(connector) => encrypt(socket, host, &connector).await,
                    None => Ok(Server { socket: Box::new(socket), certificate: None }),
                }
            }
        }
    }
}

async fn encrypt(mut socket: TcpStream, host: &str, tls: &TlsConnector) -> io::Result<Server> {
    socket.write_all(&[8_u32.to_be_bytes(), SSL_REQUEST.to_be_bytes()].concat()).await?;
    // Only one byte is read, so nothing that was sent in the clear can pass for encrypted.
    match socket.read_u8().await? {
        b'S' => {}
        b'N' => return Err(io::Error::other("it takes no TLS, which --upstream-tls asks for")),
        _ => return Err(io::Error::other("it answered the request for TLS with an error")),
    }
    let name = ServerName::try_from(host.to_owned()).map_err(io::Error::other)?;
    let stream = tls.connect(name, socket).await.map_err(with_remedy)?;
    let certificate = stream.get_ref().1.peer_certificates().and_then(<[_]>::first).cloned();
    Ok(Server { socket: Box::new(stream), certificate })
}

fn with_remedy(error: io::Error) -> io::Error {
    let remedy = match error.get_ref().and_then(|cause| cause.downcast_ref()) {
        Some(Error::InvalidCertificate(CertificateError::UnknownIssuer)) => {
            "give the authority that signed it to --upstream-ca"
        }
        Some(Error::InvalidCertificate(_)) => {
            "verify-full needs a current certificate that is not itself an authority, and has the \
             host of --upstream as a subject alternative name"
        }
        _ => return error,
    };
    io::Error::other(format!("{error}; {remedy}"))
}
