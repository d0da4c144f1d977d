//! What the proxy asks of the server's certificate, in each mode of `--upstream-tls`.

use tokio_rustls::rustls::client::danger::{
    HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier,
};
use tokio_rustls::rustls::client::{verify_server_cert_signed_by_trust_anchor, verify_server_name};
use tokio_rustls::rustls::crypto::{self, WebPkiSupportedAlgorithms};
use tokio_rustls::rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use tokio_rustls::rustls::server::ParsedCertificate;
use tokio_rustls::rustls::{
    CertificateError, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
};

/// The signatures that OpenSSL can make and ring cannot check. The numbered ones are those of
/// RSA-PSS keys (RFC 8446) and of Brainpool curves (RFC 8734).
const UNCHECKABLE_SCHEMES: [SignatureScheme; 11] = [
    SignatureScheme::ECDSA_NISTP521_SHA512,
    SignatureScheme::ED448,
    SignatureScheme::ML_DSA_44,
    SignatureScheme::ML_DSA_65,
    SignatureScheme::ML_DSA_87,
    SignatureScheme::Unknown(0x0809),
    SignatureScheme::Unknown(0x080a),
    SignatureScheme::Unknown(0x080b),
    SignatureScheme::Unknown(0x081a),
    SignatureScheme::Unknown(0x081b),
    SignatureScheme::Unknown(0x081c),
];

#[derive(Debug)]
pub struct Verifier {
    pub demand: Demand,
    pub algorithms: WebPkiSupportedAlgorithms,
}

#[derive(Debug)]
pub enum Demand {
    /// Any certificate will do, as under libpq's `sslmode=require`.
    Nothing,
    Authority(Authorities),
    AuthorityAndName(Authorities),
}

#[derive(Debug)]
pub struct Authorities {
    pub roots: RootCertStore,
    /// The certificates in `--upstream-ca`, one of which may be the server's own.
    pub listed: Vec<CertificateDer<'static>>,
}

impl Verifier {
    /// Whether the server must prove that it has the certificate's key.
    ///
    /// Where any certificate will do, an impostor can bring its own, so the proof matters only
    /// because channel binding passes through when the certificate is also the proxy's. One that
    /// ring has no use for, by its version or its kind of key, cannot be the proxy's.
    fn needs_proof(&self, certificate: &CertificateDer<'_>) -> bool {
        let has_known_key = |parsed: ParsedCertificate<'_>| {
            let key = parsed.subject_public_key_info();
            let mut kinds = self.algorithms.all.iter().map(|one| one.public_key_alg_id());
            kinds.any(|kind| key.windows(kind.len()).any(|part| part == &*kind))
        };
        !matches!(self.demand, Demand::Nothing)
            || ParsedCertificate::try_from(certificate).is_ok_and(has_known_key)
    }
}

impl ServerCertVerifier for Verifier {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        name: &ServerName<'_>,
        _ocsp_response: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        let (Demand::Authority(trusted) | Demand::AuthorityAndName(trusted)) = &self.demand else {
            return Ok(ServerCertVerified::assertion());
        };
        let parsed = ParsedCertificate::try_from(certificate)?;
        let (roots, algorithms) = (&trusted.roots, self.algorithms.all);
        match verify_server_cert_signed_by_trust_anchor(
            &parsed,
            roots,
            intermediates,
            now,
            algorithms,
        ) {
            // OpenSSL marks a self-signed certificate as an authority, which rustls refuses after
            // it has checked the dates. libpq accepts one that it was given, and so do we.
            Err(Error::InvalidCertificate(CertificateError::Other(_)))
                if trusted.listed.contains(certificate) => {}
            outcome => outcome?,
        }
        if matches!(self.demand, Demand::AuthorityAndName(_)) {
            verify_server_name(&parsed, name)?;
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if !self.needs_proof(certificate) {
            return Ok(HandshakeSignatureValid::assertion());
        }
        crypto::verify_tls12_signature(message, certificate, signature, &self.algorithms)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        if !self.needs_proof(certificate) {
            return Ok(HandshakeSignatureValid::assertion());
        }
        crypto::verify_tls13_signature(message, certificate, signature, &self.algorithms)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        let mut schemes = self.algorithms.supported_schemes();
        if matches!(self.demand, Demand::Nothing) {
            schemes.extend(UNCHECKABLE_SCHEMES);
        }
        schemes
    }
}
