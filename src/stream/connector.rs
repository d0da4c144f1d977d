//! Puts a [`RelayStream`] in each connection that tokio-postgres makes.
//!
//! The driver lets a stream be wrapped in one place only, which is its TLS connector. It calls that
//! on every connection only if TLS is required. So where TLS is optional or off, the configuration
//! is changed to "required, with no negotiation", and the connector negotiates in the driver's place.

use std::any::TypeId;
use std::error::Error;
use std::fmt;
use std::pin::Pin;
use std::sync::Once;

use tokio::io::{AsyncReadExt, AsyncWriteExt};
use tokio_postgres::config::{Host, SslMode, SslNegotiation};
use tokio_postgres::tls::{ChannelBinding, MakeTlsConnect, TlsConnect, TlsStream};
use tokio_postgres::{Config, NoTls, Socket};
use tokio_util::either::Either;

use super::filter::SSL_REQUEST;
use super::warn_once;
use crate::{RelayGroup, RelayStream, Rewriter, RewriterConfig};

type Failure = Box<dyn Error + Send + Sync>;

/// Wraps a TLS connector of tokio-postgres, or its `NoTls`, so that each connection has a
/// [`Relay`](crate::Relay) inside. It also serves deadpool-postgres and the blocking `postgres`.
///
/// ```no_run
/// use pg_parameterize::RelayConnector;
/// use tokio_postgres::{Config, NoTls};
///
/// # async fn connect() -> Result<(), Box<dyn std::error::Error>> {
/// let mut config: Config = "host=localhost user=postgres".parse()?;
/// let tls = RelayConnector::new(&mut config, NoTls);
/// let (client, connection) = config.connect(tls.clone()).await?;
/// tokio::spawn(connection);
///
/// client.cancel_token().cancel_query(tls.clone()).await?;
/// println!("{} prepared runs", tls.group().stats().prepared_runs());
/// # Ok(())
/// # }
/// ```
///
/// Clones share one group and one rewriter.
#[derive(Clone)]
pub struct RelayConnector<T> {
    tls: T,
    encryption: Encryption,
    group: RelayGroup,
    rewriter: Rewriter,
}

/// What the connector does with a socket that the driver hands it.
#[derive(Clone, Copy, Debug)]
enum Encryption {
    /// The driver has settled on TLS, so the handshake comes next.
    Agreed,
    /// It asks the server for TLS, and goes on without it if the server has none.
    Preferred,
    Off,
}

impl<T: 'static> RelayConnector<T> {
    /// Wraps `tls`, and adjusts `config` so that the driver hands over every connection. Whether
    /// and how a connection is encrypted stays as `config` said.
    ///
    /// Call this once, when `config` is complete: a later change of its `ssl_mode` is not followed.
    /// From then on use the two together, and give this connector to `cancel_query` too.
    ///
    /// The driver never hands over a Unix socket. If `config` names one, its connections work as
    /// before but nothing on them is prepared, and that is said once on standard error. Wrap such
    /// a socket in a [`RelayStream`] yourself.
    pub fn new(config: &mut Config, tls: T) -> RelayConnector<T> {
        let has_tls = TypeId::of::<T>() != TypeId::of::<NoTls>();
        RelayConnector {
            tls,
            encryption: take_over(config, has_tls),
            group: RelayGroup::default(),
            rewriter: Rewriter::new(RewriterConfig::default().skip_first_sight(true)),
        }
    }
}

impl<T> RelayConnector<T> {
    /// Uses this group, with its settings and counters, in place of a default one of its own.
    #[must_use]
    pub fn with_group(self, group: &RelayGroup) -> RelayConnector<T> {
        RelayConnector { group: group.clone(), ..self }
    }

    /// Uses this rewriter in place of one of its own.
    #[must_use]
    pub fn with_rewriter(self, rewriter: &Rewriter) -> RelayConnector<T> {
        RelayConnector { rewriter: rewriter.clone(), ..self }
    }

    /// The group of its connections, which has their counters and their statements.
    pub fn group(&self) -> &RelayGroup {
        &self.group
    }
}

/// Changes `config` so that the driver calls its connector for every connection, and returns what
/// that leaves the connector to do.
fn take_over(config: &mut Config, has_tls: bool) -> Encryption {
    if config.get_hosts().iter().any(|host| !matches!(host, Host::Tcp(_))) {
        static ONCE: Once = Once::new();
        let warning = "tokio-postgres does not hand a Unix socket to RelayConnector, so with this \
            configuration only connections that use TLS are prepared. Wrap the socket in a \
            RelayStream instead.";
        warn_once(&ONCE, warning);
        // The driver can no longer see that the connector is `NoTls`.
        if !has_tls && config.get_ssl_mode() == SslMode::Prefer {
            config.ssl_mode(SslMode::Disable);
        }
        return Encryption::Agreed;
    }
    let encryption = match (config.get_ssl_mode(), config.get_ssl_negotiation()) {
        (SslMode::Disable, _) => Encryption::Off,
        (SslMode::Prefer, _) if !has_tls => Encryption::Off,
        (SslMode::Prefer, SslNegotiation::Postgres) => Encryption::Preferred,
        // TLS is required, or the driver will refuse these settings.
        _ => return Encryption::Agreed,
    };
    // The driver calls a connector only for a host that has a name.
    if config.get_hosts().is_empty() {
        for address in config.get_hostaddrs().to_owned() {
            config.host(address.to_string());
        }
    }
    config.ssl_mode(SslMode::Require).ssl_negotiation(SslNegotiation::Direct);
    encryption
}

impl<T> MakeTlsConnect<Socket> for RelayConnector<T>
where
    T: MakeTlsConnect<Socket>,
    T::TlsConnect: Send + 'static,
    <T::TlsConnect as TlsConnect<Socket>>::Future: Send,
{
    type Stream = RelayStream<Either<Socket, T::Stream>>;
    type TlsConnect = RelayConnector<T::TlsConnect>;
    type Error = T::Error;

    fn make_tls_connect(&mut self, domain: &str) -> Result<Self::TlsConnect, T::Error> {
        Ok(RelayConnector {
            tls: self.tls.make_tls_connect(domain)?,
            encryption: self.encryption,
            group: self.group.clone(),
            rewriter: self.rewriter.clone(),
        })
    }
}

impl<T> TlsConnect<Socket> for RelayConnector<T>
where
    T: TlsConnect<Socket> + Send + 'static,
    T::Future: Send,
{
    type Stream = RelayStream<Either<Socket, T::Stream>>;
    type Error = Failure;
    type Future = Pin<Box<dyn Future<Output = Result<Self::Stream, Failure>> + Send>>;

    fn connect(self, mut socket: Socket) -> Self::Future {
        Box::pin(async move {
            let is_encrypted = match self.encryption {
                Encryption::Agreed => true,
                Encryption::Preferred => ask_for_tls(&mut socket).await?,
                Encryption::Off => false,
            };
            let stream = if is_encrypted {
                Either::Right(self.tls.connect(socket).await.map_err(Into::into)?)
            } else {
                Either::Left(socket)
            };
            Ok(RelayStream::new(stream, &self.group, &self.rewriter))
        })
    }
}

/// It reads one byte and no more, so nothing that came before the handshake is taken as encrypted.
async fn ask_for_tls(socket: &mut Socket) -> std::io::Result<bool> {
    let request = [8, SSL_REQUEST].map(u32::to_be_bytes);
    socket.write_all(request.as_flattened()).await?;
    Ok(socket.read_u8().await? == b'S')
}

impl<S: TlsStream + Unpin> TlsStream for RelayStream<Either<Socket, S>> {
    fn channel_binding(&self) -> ChannelBinding {
        match self.get_ref() {
            Either::Left(_) => ChannelBinding::none(),
            Either::Right(encrypted) => encrypted.channel_binding(),
        }
    }
}

impl<T> fmt::Debug for RelayConnector<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut out = f.debug_struct("RelayConnector");
        out.field("encryption", &self.encryption).finish_non_exhaustive()
    }
}
