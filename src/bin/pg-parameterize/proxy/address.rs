//! An address as the command line gives it.

use std::path::PathBuf;
use std::{fmt, io};

#[derive(PartialEq, Eq)]
pub enum Address {
    /// An IPv6 host has no brackets here.
    Tcp {
        host: String,
        port: u16,
    },
    Unix(PathBuf),
}

impl Address {
    /// A text with a slash is a path, and a bare port means loopback.
    pub fn parse(flag: &str, text: &str) -> io::Result<Address> {
        if text.contains('/') && !text.contains("://") {
            let path = PathBuf::from(text);
            if path.is_dir() {
                let example = path.join(".s.PGSQL.5432");
                return Err(io::Error::other(format!(
                    "{flag} takes the socket itself, such as {}, and not its directory",
                    example.display()
                )));
            }
            return Ok(Address::Unix(path));
        }
        // A URL may hold a password, so it is not repeated.
        if text.contains('/') || text.contains('@') {
            let message = format!("{flag} must be host:port or the path of a socket, not a URL");
            return Err(io::Error::other(message));
        }
        let (host, port) = text.rsplit_once(':').unwrap_or(("", text));
        let Ok(port) = port.parse() else {
            let message = format!("{flag} must be host:port or the path of a socket, not {text}");
            return Err(io::Error::other(message));
        };
        let host = if host.is_empty() { "127.0.0.1" } else { host.trim_matches(['[', ']']) };
        Ok(Address::Tcp { host: host.to_owned(), port })
    }
}

impl fmt::Display for Address {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Address::Tcp { host, port } if host.contains(':') => write!(f, "[{host}]:{port}"),
            Address::Tcp { host, port } => write!(f, "{host}:{port}"),
            Address::Unix(path) => path.display().fmt(f),
        }
    }
}
