//! Sorts a process's requests into those from inside the cluster and those from the public.

use std::{
    net::IpAddr,
    sync::{Arc, OnceLock},
};

use http::{Method, Request, Response, StatusCode, header};
use tokio_util::sync::CancellationToken;
use tonic::{Status, body::Body};
use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, Result};
use turnstone_gateway::{Connection, Gateway, Unstarted};
use turnstone_rpc::{
    Mesh, frames,
    mesh::{Call, ClusterSecret},
};

use super::health::{self, Health};

#[derive(Clone)]
pub struct Dispatcher(Arc<Inner>);

struct Inner {
    mesh: Mesh,
    health: Health,
    secret: Option<ClusterSecret>,
    closing: CancellationToken,
    /// Unset while the process starts.
    gateway: OnceLock<Option<Gateway>>,
}

impl Dispatcher {
    pub fn new(
        mesh: Mesh,
        health: Health,
        secret: Option<ClusterSecret>,
        closing: CancellationToken,
    ) -> Self {
        Self(Arc::new(Inner {
            mesh,
            health,
            secret,
            closing,
            gateway: OnceLock::new(),
        }))
    }

    pub fn open(&self, gateway: Option<Gateway>) {
        let _ = self.0.gateway.set(gateway);
    }

    /// As [`Gateway::admit_connection`], if there is a gateway.
    pub fn admit_connection(&self, peer: IpAddr) -> Option<Connection> {
        match self.0.gateway.get() {
            Some(Some(gateway)) => gateway.admit_connection(peer),
            _ => Some(Connection::default()),
        }
    }

    /// As [`Gateway::screen`], for a request to the gateway.
    pub fn screen(
        &self,
        request: &Request<Body>,
    ) -> Result<Option<Unstarted>, Box<Response<Body>>> {
        match self.0.gateway.get() {
            Some(Some(gateway))
                if request.method() == Method::POST && !self.is_from_cluster(request) =>
            {
                gateway.screen(request)
            }
            _ => Ok(None),
        }
    }

    fn is_from_cluster(&self, request: &Request<Body>) -> bool {
        self.0.secret.is_some() && ClusterSecret::is_claimed(request.headers())
    }

    pub async fn handle(self, request: Request<Body>, peer: IpAddr) -> Response<Body> {
        let is_head = request.method() == Method::HEAD;
        let response = self.answer(request, peer).await;
        if is_head {
            without_body(response)
        } else {
            response
        }
    }

    async fn answer(&self, request: Request<Body>, peer: IpAddr) -> Response<Body> {
        if let Some(response) = self.0.health.answer_http(&request) {
            return response.map(Body::new);
        }
        let is_from_cluster = self.is_from_cluster(&request);
        match self.0.gateway.get() {
            Some(Some(gateway)) if !is_from_cluster => gateway.handle(request, peer).await,
            _ if health::PATHS.contains(&request.uri().path()) => {
                Box::pin(self.answer_health(request))
                    .await
                    .unwrap_or_else(frames::error_response)
            }
            Some(_) => match Box::pin(self.answer_peer(request)).await {
                Ok(response) => response,
                Err(error) => frames::error_response(error),
            },
            None => turnstone_gateway::refuse(
                &request,
                Error::new(ErrorReason::ServiceUnavailable, "The server is starting."),
            ),
        }
    }

    async fn answer_health(&self, request: Request<Body>) -> Result<Response<Body>, Status> {
        let call = Call::from_request(request).await?;
        frames::response_for(call.method, self.0.health.clone().answer(call).await?).await
    }

    async fn answer_peer(&self, request: Request<Body>) -> Result<Response<Body>, Status> {
        if !self
            .0
            .secret
            .as_ref()
            .is_some_and(|secret| secret.accepts(request.headers()))
        {
            let sentence =
                "This port takes calls only from other Turnstone services. Call the gateway.";
            return Ok(turnstone_gateway::refuse(
                &request,
                Error::new(ErrorReason::ClusterSecretRequired, sentence),
            ));
        }
        let call = Call::from_request(request).await?;
        let method = call.method;
        // Passing a call on could send it round in a circle, if a --peer names the wrong process.
        if !self.0.mesh.is_local(method) {
            return Err(
                Error::unavailable(format_args!("{} is not served here", method.label)).into(),
            );
        }

        let assignment = self.0.mesh.assign(call.address, call.class()).await;
        let messages = self.0.mesh.send(call).await?;
        if !method.is_stream() {
            return frames::response_for(method, messages).await;
        }
        let messages = frames::until_shutdown(messages, self.0.closing.clone());
        // A shared stream serves others too, so its opener's greed must not slow it.
        let assignment = (!method.is_shared()).then_some(assignment);
        Ok(frames::holding(
            frames::response_for(method, messages).await?,
            assignment,
        ))
    }
}

/// hyper leaves the body out by itself only over HTTP/1.
fn without_body(response: Response<Body>) -> Response<Body> {
    let (mut head, body) = response.into_parts();
    if let Some(length) = hyper::body::Body::size_hint(&body).exact()
        && head.status != StatusCode::NOT_MODIFIED
    {
        head.headers.insert(header::CONTENT_LENGTH, length.into());
    }
    Response::from_parts(head, Body::empty())
}
