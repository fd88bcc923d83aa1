//! Decides which servers' certificates to trust: those signed by a public authority, by one that
//! this system trusts or by one in `ca_file`; and any that is itself in `ca_file`.

use std::path::Path;
use std::sync::Arc;

use rustls::client::WebPkiServerVerifier;
use rustls::client::danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier};
use rustls::crypto::CryptoProvider;
use rustls::pki_types::pem::PemObject;
use rustls::pki_types::{CertificateDer, ServerName, UnixTime};
use rustls::{ClientConfig, DigitallySignedStruct, RootCertStore, SignatureScheme};

use crate::email::config::MailServer;
use crate::error::{Error, Result, without_code};

#[derive(Debug)]
pub struct CertificateVerifier {
    authorities: Arc<WebPkiServerVerifier>,
    /// The certificates in `ca_file`. A self-signed one is not an authority, and often has no
    /// usable name, so it is recognised by its bytes.
    pinned: Vec<CertificateDer<'static>>,
    pub host: ServerName<'static>,
}

impl CertificateVerifier {
    pub fn new(server: &MailServer) -> Result<Self> {
        let pinned = match &server.ca_file {
            Some(path) => read_certificates(path)?,
            None => Vec::new(),
        };
        let mut roots = RootCertStore {
            roots: webpki_roots::TLS_SERVER_ROOTS.into(),
        };
        roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
        roots.add_parsable_certificates(pinned.iter().cloned());
        let host = ServerName::try_from(server.host.clone()).map_err(|_| {
            Error::new(
                format!("\"{}\" is not the name of a server", server.host),
                "Write it like mail.example.org.",
            )
        })?;
        let authorities =
            WebPkiServerVerifier::builder_with_provider(Arc::new(roots), crypto_provider())
                .build()
                .map_err(Error::internal)?;
        Ok(Self {
            authorities,
            pinned,
            host,
        })
    }

    /// Checks the certificates of a connection that is already made, the server's own first.
    pub fn check(&self, chain: Vec<Vec<u8>>) -> Result<(), rustls::Error> {
        let chain: Vec<CertificateDer> = chain.into_iter().map(CertificateDer::from).collect();
        let Some((own, intermediates)) = chain.split_first() else {
            return Err(rustls::Error::NoCertificatesPresented);
        };
        self.verify_server_cert(own, intermediates, &self.host, &[], UnixTime::now())?;
        Ok(())
    }

    pub fn into_config(self) -> Result<ClientConfig> {
        let config = ClientConfig::builder_with_provider(crypto_provider())
            .with_safe_default_protocol_versions()
            .map_err(Error::internal)?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(self))
            .with_no_client_auth();
        Ok(config)
    }
}

impl ServerCertVerifier for CertificateVerifier {
    fn verify_server_cert(
        &self,
        own: &CertificateDer,
        intermediates: &[CertificateDer],
        host: &ServerName,
        ocsp: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, rustls::Error> {
        if self.pinned.iter().any(|pinned| pinned == own) {
            return Ok(ServerCertVerified::assertion());
        }
        self.authorities
            .verify_server_cert(own, intermediates, host, ocsp, now)
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.authorities
            .verify_tls12_signature(message, certificate, signature)
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, rustls::Error> {
        self.authorities
            .verify_tls13_signature(message, certificate, signature)
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        self.authorities.supported_verify_schemes()
    }
}

fn crypto_provider() -> Arc<CryptoProvider> {
    #[allow(
        deprecated,
        reason = "ring has no post-quantum key exchange, but it is what lettre is built with here"
    )]
    Arc::new(rustls::crypto::ring::default_provider())
}

fn read_certificates(path: &Path) -> Result<Vec<CertificateDer<'static>>> {
    let read: Result<Vec<_>, _> = CertificateDer::pem_file_iter(path).and_then(Iterator::collect);
    let certificates = read.map_err(|error| unusable_certificates(path, &without_code(error)))?;
    if certificates.is_empty() {
        return Err(unusable_certificates(path, "it has none"));
    }
    Ok(certificates)
}

fn unusable_certificates(path: &Path, why: &str) -> Error {
    Error::new(
        format!("cannot use the certificates in {}: {why}", path.display()),
        "Give a PEM file with the server's own certificate, or that of its authority.",
    )
    .on_page(
        "Set up the mail account with the server's certificate. \
         It is text that starts BEGIN CERTIFICATE.",
    )
}
