use std::sync::Arc;

use rustls::crypto::CryptoProvider;

/// The cryptography behind every TLS connection.
#[allow(
    deprecated,
    reason = "ring lacks post-quantum key exchange, but aws-lc adds minutes to a first build"
)]
pub fn crypto_provider() -> Arc<CryptoProvider> {
    Arc::new(rustls::crypto::ring::default_provider())
}
