//! The TLS settings of each side, read from their files.

use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use tokio_rustls::rustls::client::Resumption;
use tokio_rustls::rustls::client::danger::{
    HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier,
};
use tokio_rustls::rustls::crypto::{self, CryptoProvider, WebPkiSupportedAlgorithms, ring};
use tokio_rustls::rustls::pki_types::pem::{self, PemObject};
use tokio_rustls::rustls::pki_types::{CertificateDer, PrivateKeyDer, ServerName, UnixTime};
use tokio_rustls::rustls::server::ParsedCertificate;
use tokio_rustls::rustls::{
    ClientConfig, DigitallySignedStruct, Error, RootCertStore, ServerConfig, SignatureScheme,
};
use tokio_rustls::{TlsAcceptor, TlsConnector};

use super::files::{self, error_in};
use super::options::{TlsOptions, UpstreamTls};

/// The protocol's name in ALPN.
pub const PROTOCOL: &[u8] = b"postgresql";

pub type Certificate = CertificateDer<'static>;

/// A setting that SIGHUP replaces. A connection keeps the one that it began with.
pub struct Reloadable<T>(Mutex<T>);

impl<T: Clone> Reloadable<T> {
    pub fn new(value: T) -> Reloadable<T> {
        Reloadable(Mutex::new(value))
    }

    pub fn get(&self) -> T {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn set(&self, value: T) {
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = value;
    }
}

/// What the proxy shows to clients.
#[derive(Clone)]
pub struct Identity {
    pub acceptor: TlsAcceptor,
    pub certificate: Certificate,
}

impl Identity {
    pub fn load(options: &TlsOptions) -> io::Result<Option<Identity>> {
        let (Some(chain_path), Some(key_path)) = (&options.tls_cert, &options.tls_key) else {
            return Ok(None);
        };
        let chain = certificates(chain_path)?;
        let certificate = chain[0].clone();
        // The parser's own error is left out, since it may quote a line of the key.
        let key = PrivateKeyDer::from_pem_slice(files::text(key_path)?.as_bytes())
            .map_err(|_| error_in(key_path, "it holds no PEM private key without a passphrase"))?;
        let builder = ServerConfig::builder_with_provider(provider())
            .with_safe_default_protocol_versions()
            .map_err(io::Error::other)?
            .with_no_client_auth();
        let mut config = builder.with_single_cert(chain, key).map_err(|error| match error {
            Error::InconsistentKeys(_) => {
                error_in(key_path, format!("it is not the key of {}", chain_path.display()))
            }
            Error::InvalidCertificate(cause) => {
                error_in(chain_path, format!("it is not an X.509 version 3 certificate: {cause}"))
            }
            error => error_in(key_path, error),
        })?;
        config.alpn_protocols = vec![PROTOCOL.to_vec()];
        // The server does not resume sessions, so its clients never ask to.
        config.send_tls13_tickets = 0;
        Ok(Some(Identity { acceptor: Arc::new(config).into(), certificate }))
    }
}

/// `None` if the connection to the server is not to be encrypted.
pub fn connector(options: &TlsOptions) -> io::Result<Option<TlsConnector>> {
    if options.upstream_ca.is_some() && options.upstream_tls != UpstreamTls::VerifyFull {
        return Err(io::Error::other("--upstream-ca needs --upstream-tls verify-full"));
    }
    let builder = ClientConfig::builder_with_provider(provider())
        .with_safe_default_protocol_versions()
        .map_err(io::Error::other)?;
    let builder = match options.upstream_tls {
        UpstreamTls::Disable => return Ok(None),
        UpstreamTls::Require => {
            let verifier = AnyCertificate(provider().signature_verification_algorithms);
            builder.dangerous().with_custom_certificate_verifier(Arc::new(verifier))
        }
        UpstreamTls::VerifyFull => {
            builder.with_root_certificates(roots(options.upstream_ca.as_deref())?)
        }
    };
    let mut config = builder.with_no_client_auth();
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

fn roots(path: Option<&Path>) -> io::Result<RootCertStore> {
    let mut roots = RootCertStore::empty();
    if let Some(path) = path {
        for certificate in certificates(path)? {
            roots.add(certificate).map_err(|error| error_in(path, error))?;
        }
        return Ok(roots);
    }
    let found = rustls_native_certs::load_native_certs();
    roots.add_parsable_certificates(found.certs);
    if roots.is_empty() {
        let cause = found.errors.first().map(|error| format!(" ({error})")).unwrap_or_default();
        let message = format!("the system has no root certificates{cause}; give --upstream-ca");
        return Err(io::Error::other(message));
    }
    Ok(roots)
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

/// Accepts any certificate, as libpq's `sslmode=require` does.
///
/// The server must still prove that it has the certificate's key, because channel binding passes
/// through when that certificate is also the proxy's. One that rustls cannot parse, such as the
/// version 1 that older OpenSSL commands make, cannot be the proxy's and needs no such proof.
#[derive(Debug)]
struct AnyCertificate(WebPkiSupportedAlgorithms);

impl ServerCertVerifier for AnyCertificate {
    fn verify_server_cert(
        &self,
        _certificate: &CertificateDer<'_>,
        _intermediates: &[CertificateDer<'_>],
        _name: &ServerName<'_>,
        _ocsp_response: &[u8],
        _now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        match ParsedCertificate::try_from(certificate) {
            Ok(_) => crypto::verify_tls12_signature(message, certificate, signature, &self.0),
            Err(_) => Ok(HandshakeSignatureValid::assertion()),
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        match ParsedCertificate::try_from(certificate) {
            Ok(_) => crypto::verify_tls13_signature(message, certificate, signature, &self.0),
            Err(_) => Ok(HandshakeSignatureValid::assertion()),
        }
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.0.supported_schemes()
    }
}
