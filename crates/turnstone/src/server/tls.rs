use std::{
    path::PathBuf,
    sync::{Arc, Mutex},
    time::Duration,
};

use anyhow::Context;
use rustls::{
    ServerConfig,
    pki_types::{CertificateDer, PrivateKeyDer, pem::PemObject},
};
use tokio_rustls::TlsAcceptor;
use turnstone_background::{Backlog, Tasks};
use turnstone_domain::Error;
use turnstone_storage::lock;

const RELOAD_EVERY: Duration = Duration::from_secs(60);

/// The server's certificate, read again every minute so that a renewal needs no restart.
#[derive(Clone)]
pub struct Tls {
    files: (PathBuf, PathBuf),
    acceptor: Arc<Mutex<TlsAcceptor>>,
}

impl Tls {
    /// Takes the certificate's file and the key's.
    pub fn load(files: (PathBuf, PathBuf)) -> anyhow::Result<Self> {
        Ok(Self {
            acceptor: Arc::new(Mutex::new(read(&files)?)),
            files,
        })
    }

    pub fn acceptor(&self) -> TlsAcceptor {
        lock(&self.acceptor).clone()
    }

    pub fn keep_fresh(&self, tasks: &Tasks) {
        tasks.sweep("reload the certificate", RELOAD_EVERY, self, |tls| async {
            let reading = tokio::task::spawn_blocking(move || {
                read(&tls.files).map(|new| *lock(&tls.acceptor) = new)
            });
            reading
                .await
                .map_err(Error::unavailable)?
                .map_err(Error::unavailable)?;
            Ok(Backlog::Cleared)
        });
    }
}

fn read((certificate, key): &(PathBuf, PathBuf)) -> anyhow::Result<TlsAcceptor> {
    let chain = CertificateDer::pem_file_iter(certificate)
        .and_then(Iterator::collect)
        .with_context(|| {
            format!(
                "--tls-cert must name a PEM certificate, and {} is none",
                certificate.display()
            )
        })?;
    let key = PrivateKeyDer::from_pem_file(key).with_context(|| {
        format!(
            "--tls-key must name a PEM private key, and {} is none",
            key.display()
        )
    })?;
    let mut config = ServerConfig::builder_with_provider(turnstone_storage::crypto_provider())
        .with_safe_default_protocol_versions()?
        .with_no_client_auth()
        .with_single_cert(chain, key)
        .context("--tls-cert and --tls-key must belong together")?;
    config.alpn_protocols = vec![b"h2".into(), b"http/1.1".into()];
    Ok(TlsAcceptor::from(Arc::new(config)))
}
