//! The socket that clients connect to.

use std::net::{IpAddr, Ipv4Addr, Ipv6Addr, SocketAddr};
use std::os::unix::fs::FileTypeExt;
use std::path::{Path, PathBuf};
use std::{fmt, fs, io};

use socket2::{SockRef, TcpKeepalive};
use tokio::net::{TcpListener, TcpSocket, TcpStream, UnixListener, UnixStream, lookup_host};

use super::address::Address;
use super::wire::Socket;

pub enum Listener {
    Tcp(TcpListener, SocketAddr),
    Unix(UnixListener, PathBuf),
}

/// A new connection that belongs to no runtime yet, so that any worker can take it.
pub enum Arrival {
    Tcp(std::net::TcpStream, SocketAddr),
    Unix(std::os::unix::net::UnixStream),
}

/// Where a client connected from.
#[derive(Clone, Copy)]
pub enum Origin {
    Tcp(SocketAddr),
    Unix,
}

impl Listener {
    pub async fn bind(address: &Address) -> io::Result<Listener> {
        let listener = match address {
            Address::Tcp { host, port } => bind_tcp(host, *port).await,
            Address::Unix(path) => bind_unix(path).await,
        };
        listener.map_err(|error| io::Error::other(format!("cannot listen on {address}: {error}")))
    }

    pub async fn accept(&self) -> io::Result<Arrival> {
        match self {
            Listener::Tcp(listener, _) => {
                let (socket, peer) = listener.accept().await?;
                Ok(Arrival::Tcp(socket.into_std()?, peer))
            }
            Listener::Unix(listener, _) => {
                let (socket, _) = listener.accept().await?;
                Ok(Arrival::Unix(socket.into_std()?))
            }
        }
    }
}

async fn bind_tcp(host: &str, port: u16) -> io::Result<Listener> {
    let address = lookup_host((host, port)).await?.next().ok_or(io::ErrorKind::AddrNotAvailable)?;
    let socket = if address.is_ipv4() { TcpSocket::new_v4() } else { TcpSocket::new_v6() }?;
    socket.set_reuseaddr(true)?;
    socket.bind(address)?;
    let bound = socket.local_addr()?;
    Ok(Listener::Tcp(socket.listen(4096)?, bound))
}

/// It replaces a socket that a killed process left behind, but no other file and no live socket.
async fn bind_unix(path: &Path) -> io::Result<Listener> {
    let is_socket = fs::symlink_metadata(path).is_ok_and(|file| file.file_type().is_socket());
    if is_socket
        && let Err(error) = UnixStream::connect(path).await
        && error.kind() == io::ErrorKind::ConnectionRefused
    {
        fs::remove_file(path)?;
    }
    Ok(Listener::Unix(UnixListener::bind(path)?, path.to_owned()))
}

impl Drop for Listener {
    fn drop(&mut self) {
        if let Listener::Unix(_, path) = self {
            let _ = fs::remove_file(path);
        }
    }
}

impl fmt::Display for Listener {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Listener::Tcp(_, address) => address.fmt(f),
            Listener::Unix(_, path) => path.display().fmt(f),
        }
    }
}

impl Arrival {
    pub fn origin(&self) -> Origin {
        match self {
            Arrival::Tcp(_, peer) => Origin::Tcp(*peer),
            Arrival::Unix(_) => Origin::Unix,
        }
    }

    /// Hands the connection to this thread's runtime.
    pub fn into_socket(self, keepalive: &TcpKeepalive) -> io::Result<Socket> {
        match self {
            Arrival::Tcp(socket, _) => {
                socket.set_nodelay(true)?;
                SockRef::from(&socket).set_tcp_keepalive(keepalive)?;
                Ok(Box::new(TcpStream::from_std(socket)?))
            }
            Arrival::Unix(socket) => Ok(Box::new(UnixStream::from_std(socket)?)),
        }
    }
}

impl Origin {
    /// Only the origins that the server's default `pg_hba.conf` names count as this machine.
    pub fn is_remote(self) -> bool {
        let local = [IpAddr::V4(Ipv4Addr::LOCALHOST), IpAddr::V6(Ipv6Addr::LOCALHOST)];
        match self {
            Origin::Tcp(peer) => !local.contains(&peer.ip().to_canonical()),
            Origin::Unix => false,
        }
    }
}

impl fmt::Display for Origin {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Origin::Tcp(peer) => peer.fmt(f),
            Origin::Unix => f.write_str("[local]"),
        }
    }
}
