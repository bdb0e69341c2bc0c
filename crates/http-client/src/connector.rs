//! Looks a host up once, and connects only to those of its addresses that may be reached.

use std::{
    io,
    net::SocketAddr,
    sync::Arc,
    task::{Context, Poll},
    time::Duration,
};

use futures_util::future::BoxFuture;
use http::Uri;
use hyper_util::rt::TokioIo;
use tokio::net::{TcpStream, lookup_host};

use crate::Networks;

/// So that one dead address leaves time for the next.
const TIME_FOR_EACH_ADDRESS: Duration = Duration::from_secs(4);

#[derive(Clone)]
pub struct Connector(pub Arc<Networks>);

impl Connector {
    pub async fn addresses(&self, url: &Uri) -> io::Result<Vec<SocketAddr>> {
        let host = url.host().unwrap_or_default().trim_matches(['[', ']']);
        let usual_port = if url.scheme_str() == Some("https") {
            443
        } else {
            80
        };
        let found = lookup_host((host, url.port_u16().unwrap_or(usual_port))).await?;
        Ok(found
            .filter(|address| self.0.contain(address.ip()))
            .collect())
    }

    async fn connect(self, url: Uri) -> io::Result<TokioIo<TcpStream>> {
        let mut failure = io::Error::other("the host has no public address");
        for address in self.addresses(&url).await? {
            match tokio::time::timeout(TIME_FOR_EACH_ADDRESS, TcpStream::connect(address)).await {
                Ok(Ok(stream)) => return stream.set_nodelay(true).map(|()| TokioIo::new(stream)),
                Ok(Err(error)) => failure = error,
                Err(_) => failure = io::ErrorKind::TimedOut.into(),
            }
        }
        Err(failure)
    }
}

impl tower::Service<Uri> for Connector {
    type Response = TokioIo<TcpStream>;
    type Error = io::Error;
    type Future = BoxFuture<'static, io::Result<Self::Response>>;

    fn poll_ready(&mut self, _: &mut Context<'_>) -> Poll<io::Result<()>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, url: Uri) -> Self::Future {
        Box::pin(self.clone().connect(url))
    }
}
