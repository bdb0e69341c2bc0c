//! Requests to other people's servers: webhooks, and an OpenID Connect provider. It follows no redirect
//! and uses no proxy. Internal to Turnstone.

mod connector;
mod networks;

use std::{
    sync::{Arc, OnceLock},
    time::Duration,
};

use bytes::Bytes;
use http::{HeaderValue, Request, Response, header::USER_AGENT};
use http_body_util::{BodyExt, Full};
use hyper_rustls::{HttpsConnector, HttpsConnectorBuilder};
use hyper_util::{
    client::legacy::Client,
    rt::{TokioExecutor, TokioTimer},
};
use rustls::{ClientConfig, RootCertStore};

use connector::Connector;
pub use networks::Networks;

pub const TIMEOUT: Duration = Duration::from_secs(15);
/// The rest of a longer reply is not read.
const LARGEST_REPLY: usize = 256 << 10;
/// Less than the 5 seconds after which common servers close an idle connection.
const IDLE_CONNECTION_KEPT_FOR: Duration = Duration::from_secs(4);
const AGENT: &str = concat!("Turnstone/", env!("CARGO_PKG_VERSION"));

/// Why no answer came.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Failure(String);

impl Failure {
    /// The innermost cause is the one that says something.
    fn of(error: impl std::error::Error + 'static) -> Self {
        let causes = std::iter::successors(Some(&error as &dyn std::error::Error), |&cause| {
            cause.source()
        });
        Self(causes.last().map(ToString::to_string).unwrap_or_default())
    }
}

type Pool = Client<HttpsConnector<Connector>, Full<Bytes>>;

#[derive(Clone)]
pub struct HttpClient {
    connector: Connector,
    /// Made on first use, since it loads the system's certificates.
    pool: Arc<OnceLock<Result<Pool, rustls::Error>>>,
}

impl HttpClient {
    pub fn new(networks: Networks) -> Self {
        Self {
            connector: Connector(Arc::new(networks)),
            pool: Arc::default(),
        }
    }

    /// Whether the host has addresses now, and none that may be reached.
    pub async fn is_forbidden(&self, url: &http::Uri) -> bool {
        let look_up = tokio::time::timeout(Duration::from_secs(2), self.connector.addresses(url));
        matches!(look_up.await, Ok(Ok(allowed)) if allowed.is_empty())
    }

    pub async fn send(&self, mut request: Request<Vec<u8>>) -> Result<Response<Vec<u8>>, Failure> {
        let pool = self.pool.get_or_init(|| pool(self.connector.clone()));
        let pool = pool.as_ref().map_err(|error| Failure::of(error.clone()))?;
        request
            .headers_mut()
            .insert(USER_AGENT, HeaderValue::from_static(AGENT));
        let exchange = async {
            let response = pool.request(request.map(Full::from)).await;
            let (head, mut body) = response.map_err(Failure::of)?.into_parts();
            let mut whole = Vec::new();
            while whole.len() < LARGEST_REPLY
                && let Some(Ok(frame)) = body.frame().await
            {
                whole.extend_from_slice(&frame.into_data().unwrap_or_default());
            }
            Ok(Response::from_parts(head, whole))
        };
        let late = || Failure(format!("no answer within {} seconds", TIMEOUT.as_secs()));
        tokio::time::timeout(TIMEOUT, exchange)
            .await
            .map_err(|_| late())?
    }
}

fn pool(connector: Connector) -> Result<Pool, rustls::Error> {
    let mut roots = RootCertStore::empty();
    roots.add_parsable_certificates(rustls_native_certs::load_native_certs().certs);
    let tls = ClientConfig::builder_with_provider(turnstone_storage::crypto_provider())
        .with_safe_default_protocol_versions()?
        .with_root_certificates(roots)
        .with_no_client_auth();
    let connector = HttpsConnectorBuilder::new()
        .with_tls_config(tls)
        .https_or_http()
        .enable_http1()
        .wrap_connector(connector);
    Ok(Client::builder(TokioExecutor::new())
        .pool_timer(TokioTimer::new())
        .pool_idle_timeout(IDLE_CONNECTION_KEPT_FOR)
        .build(connector))
}

#[cfg(test)]
mod tests {
    use tokio::{io::AsyncWriteExt, net::TcpListener};

    use super::*;

    #[tokio::test]
    async fn a_name_is_judged_by_the_address_that_it_leads_to_before_any_connection() {
        let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
        let url = format!(
            "http://localhost:{}/",
            listener.local_addr().unwrap().port()
        );
        let request = || Request::get(&url).body(Vec::new()).unwrap();

        let guarded = HttpClient::new(Networks::PublicAnd(Vec::new()));
        let refusal = guarded.send(request()).await.unwrap_err().to_string();
        assert!(refusal.contains("public address"), "{refusal}");
        let accepted = tokio::time::timeout(Duration::from_millis(50), listener.accept());
        assert!(accepted.await.is_err());

        let allowed = HttpClient::new(Networks::PublicAnd(vec!["127.0.0.1/32".parse().unwrap()]));
        let redirect = async {
            let (mut stream, _) = listener.accept().await.unwrap();
            stream.readable().await.unwrap();
            let reply = b"HTTP/1.1 307 Elsewhere\r\nlocation: /other\r\ncontent-length: 0\r\n\r\n";
            stream.write_all(reply).await.unwrap();
            stream
        };
        let (response, _stream) = tokio::join!(allowed.send(request()), redirect);
        assert_eq!(response.unwrap().status(), 307);
    }
}
