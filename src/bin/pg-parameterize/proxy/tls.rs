//! The TLS settings of each side, read from their files.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tokio_rustls::rustls::client::Resumption;
use tokio_rustls::rustls::crypto::{CryptoProvider, ring};
use tokio_rustls::rustls::pki_types::pem::{self, PemObject};
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer};
use tokio_rustls::rustls::sign::{CertifiedKey, SingleCertAndKey};
use tokio_rustls::rustls::{ClientConfig, Error, RootCertStore, ServerConfig};
use tokio_rustls::{TlsAcceptor, TlsConnector};

use super::files::{self, error_in};
use super::options::{TlsOptions, UpstreamTls};
use super::verifier::{Authorities, Demand, Verifier};

/// The protocol's name in ALPN.
pub const PROTOCOL: &[u8] = b"postgresql";

pub type Certificate = CertificateDer<'static>;

/// What the proxy shows to clients.
#[derive(Clone)]
pub struct Identity {
    pub acceptor: TlsAcceptor,
    pub certificate: Certificate,
    /// Whether TCP clients must use TLS.
    pub is_required: bool,
}

impl Identity {
    pub fn load(options: &TlsOptions) -> io::Result<Option<Identity>> {
        let Some(key) = certified_key("--tls", &options.tls_cert, &options.tls_key)? else {
            if options.require_tls {
                return Err(io::Error::other("--require-tls needs --tls-cert"));
            }
            return Ok(None);
        };
        let certificate = key.cert[0].clone();
        let mut config = ServerConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()
            .map_err(io::Error::other)?
            .with_no_client_auth()
            .with_cert_resolver(Arc::new(SingleCertAndKey::from(key)));
        config.alpn_protocols = vec![PROTOCOL.to_vec()];
        // The server does not resume sessions, so its clients never ask to.
        config.send_tls13_tickets = 0;
        let acceptor = Arc::new(config).into();
        Ok(Some(Identity { acceptor, certificate, is_required: options.require_tls }))
    }
}

/// `None` if the connection to the server is not to be encrypted.
pub fn connector(options: &TlsOptions) -> io::Result<Option<TlsConnector>> {
    let key = certified_key("--upstream", &options.upstream_cert, &options.upstream_key)?;
    let mistake = |message| Err(io::Error::other(message));
    let demand = match (options.upstream_tls, options.upstream_ca.as_deref()) {
        (UpstreamTls::Disable | UpstreamTls::Require, Some(_)) => {
            return mistake("--upstream-ca needs --upstream-tls verify-full or verify-ca");
        }
        (UpstreamTls::Disable, None) if key.is_some() => {
            return mistake("--upstream-cert needs --upstream-tls");
        }
        (UpstreamTls::Disable, None) => return Ok(None),
        (UpstreamTls::Require, None) => Demand::Nothing,
        (UpstreamTls::VerifyCa, None) => {
            return mistake(
                "--upstream-tls verify-ca needs --upstream-ca, since anyone can get a certificate \
                 from the system's authorities",
            );
        }
        (UpstreamTls::VerifyCa, Some(path)) => Demand::Authority(authorities_in(path)?),
        (UpstreamTls::VerifyFull, Some(path)) => Demand::AuthorityAndName(authorities_in(path)?),
        (UpstreamTls::VerifyFull, None) => Demand::AuthorityAndName(system_authorities()?),
    };
    let verifier = Verifier { demand, algorithms: provider().signature_verification_algorithms };
    let builder = ClientConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .map_err(io::Error::other)?
        .dangerous()
        .with_custom_certificate_verifier(Arc::new(verifier));
    let mut config = match key {
        Some(key) => builder.with_client_cert_resolver(Arc::new(SingleCertAndKey::from(key))),
        None => builder.with_no_client_auth(),
    };
    config.alpn_protocols = vec![PROTOCOL.to_vec()];
    config.resumption = Resumption::disabled();
    Ok(Some(Arc::new(config).into()))
}

/// rustls deprecates ring because it has no post-quantum key exchange. It is used all the same,
/// since it is small and needs only a C compiler.
#[allow(deprecated)]
fn provider() -> Arc<CryptoProvider> {
    Arc::new(ring::default_provider())
}

/// Reads the files of the flags `{prefix}-cert` and `{prefix}-key`, if they are given.
fn certified_key(
    prefix: &str,
    chain_path: &Option<PathBuf>,
    key_path: &Option<PathBuf>,
) -> io::Result<Option<CertifiedKey>> {
    let (chain_path, key_path) = match (chain_path, key_path) {
        (None, None) => return Ok(None),
        (Some(chain_path), Some(key_path)) => (chain_path, key_path),
        _ => return Err(io::Error::other(format!("give both {prefix}-cert and {prefix}-key"))),
    };
    let chain = certificates(chain_path)?;
    // The parser's own error is left out, since it may quote a line of the key.
    let key = PrivateKeyDer::from_pem_slice(files::text(key_path)?.as_bytes())
        .map_err(|_| error_in(key_path, "it holds no PEM private key without a passphrase"))?;
    CertifiedKey::from_der(chain, key, &provider()).map(Some).map_err(|error| match error {
        Error::InconsistentKeys(_) => {
            error_in(key_path, format!("it is not the key of {}", chain_path.display()))
        }
        Error::InvalidCertificate(cause) => {
            error_in(chain_path, format!("it is not an X.509 version 3 certificate: {cause}"))
        }
        error => error_in(key_path, format!("{error}; use RSA, P-256, P-384 or Ed25519")),
    })
}

fn authorities_in(path: &Path) -> io::Result<Authorities> {
    let listed = certificates(path)?;
    let mut roots = RootCertStore::empty();
    for certificate in &listed {
        roots.add(certificate.clone()).map_err(|error| error_in(path, error))?;
    }
    Ok(Authorities { roots, listed })
}

fn system_authorities() -> io::Result<Authorities> {
    let found = rustls_native_certs::load_native_certs();
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(found.certs);
    if roots.is_empty() {
        let cause = found.errors.first().map(|error| format!(" ({error})")).unwrap_or_default();
        let message = format!("the system has no root certificates{cause}; give --upstream-ca");
        return Err(io::Error::other(message));
    }
    Ok(Authorities { roots, listed: Vec::new() })
}

/// It returns at least one.
fn certificates(path: &Path) -> io::Result<Vec<Certificate>> {
    let text = files::text(path)?;
    let found: Result<Vec<_>, pem::Error> = Certificate::pem_slice_iter(text.as_bytes()).collect();
    match found {
        Ok(certificates) if !certificates.is_empty() => Ok(certificates),
        Ok(_) => Err(error_in(path, "it holds no PEM certificate")),
        Err(_) => Err(error_in(path, "it is damaged or cut short, and cannot be read as PEM")),
    }
}
