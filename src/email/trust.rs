//! Which servers' certificates are believed: those from a public authority, from one that this system trusts, or from
//! one in `ca_file`; and any that is itself in `ca_file`.

use std::sync::Arc;

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};

use super::config::Server;
use crate::error::{Error, Result, without_code};

#[derive(Debug)]
pub struct Trust {
    authorities: Arc<WebPkiServerVerifier>,
    /// A self-signed certificate is not an authority, and often has no usable name, so it is known by its bytes.
    named: Vec<CertificateDer<'static>>,
    pub host: ServerName<'static>,
}

fn provider() -> Arc<CryptoProvider> {
    #[allow(deprecated, reason = "ring has no post-quantum key exchange, but it is what lettre is built with here")]
    Arc::new(rustls::crypto::ring::default_provider())
}

fn certificates_in(path: &std::path::Path) -> Result<Vec<CertificateDer<'static>>> {
    let unusable = |why: String| {
        Error::new(
            format!("cannot use the certificates in {}: {why}", path.display()),
            "Give a PEM file with the server's own certificate, or that of its authority.",
        )
        .on_page("Set up the mail account with the server's certificate. It is text that starts BEGIN CERTIFICATE.")
    };
    let read: Result<Vec<_>, _> = CertificateDer::pem_file_iter(path).and_then(Iterator::collect);
    let certificates = read.map_err(|error| unusable(without_code(error)))?;
    if certificates.is_empty() { Err(unusable("it has none".to_owned())) } else { Ok(certificates) }
}

impl Trust {
    pub fn new(server: &Server) -> Result<Self> {
        let named = server.ca_file.as_deref().map(certificates_in).transpose()?.unwrap_or_default();
        let mut roots = RootCertStore { roots: webpki_roots::TLS_SERVER_ROOTS.into() };
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        roots.add_parsable_certificates(named.iter().cloned());
        let authorities = WebPkiServerVerifier::builder_with_provider(Arc::new(roots), provider());
        let host = ServerName::try_from(server.host.clone()).map_err(|_| {
            Error::new(format!("\"{}\" is not the name of a server", server.host), "Write it like mail.example.org.")
        })?;
        Ok(Self { authorities: authorities.build().map_err(Error::internal)?, named, host })
    }

    /// Checks the certificates of a connection that is already made, the server's own first.
    pub fn check(&self, chain: Vec<Vec<u8>>) -> Result<(), rustls::Error> {
        let chain: Vec<CertificateDer> = chain.into_iter().map(CertificateDer::from).collect();
        let (own, rest) = chain.split_first().ok_or(rustls::Error::NoCertificatesPresented)?;
        self.verify_server_cert(own, rest, &self.host, &[], UnixTime::now()).map(drop)
    }

    pub fn into_config(self) -> Result<ClientConfig> {
        let builder = ClientConfig::builder_with_provider(provider()).with_safe_default_protocol_versions();
        Ok(builder
            .map_err(Error::internal)?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(self))
            .with_no_client_auth())
    }
}

impl ServerCertVerifier for Trust {
    fn verify_server_cert(
        &self,
        own: &CertificateDer,
        rest: &[CertificateDer],
        host: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if self.named.iter().any(|named| named == own) {
            return Ok(ServerCertVerified::assertion());
        }
        self.authorities.verify_server_cert(own, rest, host, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.authorities.verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.authorities.verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.authorities.supported_verify_schemes()
    }
}
