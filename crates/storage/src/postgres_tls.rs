//! Which certificates of a PostgreSQL server are accepted.

use std::sync::Arc;

use rustls::{
    CertificateError, ClientConfig, DigitallySignedStruct, Error, RootCertStore, SignatureScheme,
    client::{
        danger::{HandshakeSignatureValid, ServerCertVerified, ServerCertVerifier},
        verify_server_cert_signed_by_trust_anchor, verify_server_name,
    },
    crypto::{self, WebPkiSupportedAlgorithms},
    pki_types::{CertificateDer, ServerName, UnixTime, pem::PemObject},
    server::ParsedCertificate,
};
use tokio_postgres_rustls::MakeRustlsConnect;
use x509_cert::{
    Certificate, TbsCertificate,
    der::{Decode, oid::db::rfc4519::COMMON_NAME},
    ext::pkix::SubjectAltName,
};

/// The cryptography behind every TLS connection.
#[allow(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but aws-lc adds minutes to a first build"
)]
pub fn crypto_provider() -> Arc<crypto::CryptoProvider> {
    Arc::new(crypto::ring::default_provider())
}

fn algorithms() -> WebPkiSupportedAlgorithms {
    crypto_provider().signature_verification_algorithms
}

#[derive(Debug)]
pub(crate) enum Trust {
    /// The certificate is not even read, so one of an old kind works too.
    Anyone,
    /// Any certificate whose key the server has, which is what channel binding rests on.
    KeyHolder,
    Roots {
        roots: Vec<CertificateDer<'static>>,
        checks_name: bool,
    },
}

impl Trust {
    pub fn system() -> Self {
        Self::Roots {
            roots: rustls_native_certs::load_native_certs().certs,
            checks_name: true,
        }
    }

    pub fn file(path: &str, checks_name: bool) -> Result<Self, crate::Error> {
        let read =
            CertificateDer::pem_file_iter(path).and_then(Iterator::collect::<Result<Vec<_>, _>>);
        let cause = match read {
            Ok(roots) if !roots.is_empty() => return Ok(Self::Roots { roots, checks_name }),
            Ok(_) => "it holds no certificate in PEM form".into(),
            Err(error) => error.to_string(),
        };
        Err(crate::Error::Setup(format!(
            "cannot read {path}, the sslrootcert of --database-url: {cause}"
        )))
    }

    pub fn connector(self) -> Result<MakeRustlsConnect, Error> {
        let config = ClientConfig::builder_with_provider(crypto_provider())
            .with_safe_default_protocol_versions()?
            .dangerous()
            .with_custom_certificate_verifier(Arc::new(self));
        Ok(MakeRustlsConnect::new(config.with_no_client_auth()))
    }
}

fn fields(certificate: &CertificateDer<'_>) -> Result<TbsCertificate, Error> {
    let parsed = Certificate::from_der(certificate).map_err(|_| CertificateError::BadEncoding)?;
    Ok(parsed.tbs_certificate)
}

fn check_dates(certificate: &CertificateDer<'_>, now: UnixTime) -> Result<(), Error> {
    let validity = fields(certificate)?.validity;
    match now.as_secs() {
        now if now < validity.not_before.to_unix_duration().as_secs() => {
            Err(CertificateError::NotValidYet.into())
        }
        now if now > validity.not_after.to_unix_duration().as_secs() => {
            Err(CertificateError::Expired.into())
        }
        _ => Ok(()),
    }
}

/// libpq falls back on the common name, which is all that PostgreSQL's manual has its readers set.
fn has_only_common_name(certificate: &CertificateDer<'_>, host: &ServerName<'_>) -> bool {
    fields(certificate).is_ok_and(|fields| {
        let mut subject = fields.subject.0.iter().flat_map(|part| part.0.iter());
        let name = subject.find(|attribute| attribute.oid == COMMON_NAME);
        matches!(fields.get::<SubjectAltName>(), Ok(None))
            && name.is_some_and(|name| {
                name.value
                    .value()
                    .eq_ignore_ascii_case(host.to_str().as_bytes())
            })
    })
}

impl ServerCertVerifier for Trust {
    fn verify_server_cert(
        &self,
        certificate: &CertificateDer<'_>,
        intermediates: &[CertificateDer<'_>],
        host: &ServerName<'_>,
        _: &[u8],
        now: UnixTime,
    ) -> Result<ServerCertVerified, Error> {
        if let Self::Roots { roots, checks_name } = self {
            let parsed = ParsedCertificate::try_from(certificate)?;
            // rustls refuses a server whose certificate is an authority's, as a self-signed one often is.
            if roots.contains(certificate) {
                check_dates(certificate, now)?;
            } else {
                let mut store = RootCertStore::empty();
                store.add_parsable_certificates(roots.iter().cloned());
                verify_server_cert_signed_by_trust_anchor(
                    &parsed,
                    &store,
                    intermediates,
                    now,
                    algorithms().all,
                )?;
            }
            if *checks_name && !has_only_common_name(certificate, host) {
                verify_server_name(&parsed, host)?;
            }
        }
        Ok(ServerCertVerified::assertion())
    }

    fn verify_tls12_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        match self {
            Self::Anyone => Ok(HandshakeSignatureValid::assertion()),
            _ => crypto::verify_tls12_signature(message, certificate, signature, &algorithms()),
        }
    }

    fn verify_tls13_signature(
        &self,
        message: &[u8],
        certificate: &CertificateDer<'_>,
        signature: &DigitallySignedStruct,
    ) -> Result<HandshakeSignatureValid, Error> {
        match self {
            Self::Anyone => Ok(HandshakeSignatureValid::assertion()),
            _ => crypto::verify_tls13_signature(message, certificate, signature, &algorithms()),
        }
    }

    fn supported_verify_schemes(&self) -> Vec<SignatureScheme> {
        algorithms().supported_schemes()
    }
}
