//! Takes a call to the service that implements it, in this process or another.

mod call;
mod cluster_secret;
mod peer;
mod peer_address;
mod replica;
mod telemetry;

use std::{
    collections::HashMap,
    convert::Infallible,
    sync::Arc,
    task::{self, Poll},
    time::Instant,
};

use bytes::Bytes;
use futures_util::future::BoxFuture;
use http::{Request, Response};
use tokio::sync::{Semaphore, SetOnce};
use tonic::{Status, body::Body, server::NamedService};
use tower::{Service, ServiceExt, util::BoxCloneSyncService};
use tracing::Instrument;
use turnstone_api::v1::ErrorReason;

pub use call::{Call, LARGEST_REQUEST, delay_of, read_body, requested_timeout, within};
pub use cluster_secret::ClusterSecret;
pub use peer::Peer;
pub use peer_address::PeerAddress;
pub use telemetry::{call_span, code_name, record_call};

use crate::{Role, catalog::Method, frames, frames::Messages};
use turnstone_domain::{Error, Result};

/// Beyond this many unanswered calls to one service, more are refused at once.
const CALLS_IN_FLIGHT: usize = 1024;

type Handler = BoxCloneSyncService<Request<Body>, Response<Body>, Infallible>;

/// The gRPC services of this process, by name.
#[derive(Default)]
pub struct Routes(HashMap<&'static str, Handler>);

impl Routes {
    pub fn add<S>(&mut self, service: S)
    where
        S: Service<Request<Body>, Response = Response<Body>, Error = Infallible> + NamedService,
        S: Clone + Send + Sync + 'static,
        S::Future: Send,
    {
        self.0.insert(S::NAME, Handler::new(service));
    }
}

/// Also the transport of generated clients: `GameServiceClient::new(mesh)`.
#[derive(Clone)]
pub struct Mesh(Arc<Inner>);

struct Inner {
    /// Set late, because the services need the mesh to be built.
    local: SetOnce<Routes>,
    peers: HashMap<Role, Peer>,
    capacity: HashMap<Option<Role>, Semaphore>,
}

impl Mesh {
    pub fn new(peers: HashMap<Role, Peer>) -> Self {
        let roles = Role::ALL.into_iter().map(Some).chain([None]);
        let capacity = roles
            .map(|role| (role, Semaphore::new(CALLS_IN_FLIGHT)))
            .collect();
        Self(Arc::new(Inner {
            local: SetOnce::new(),
            peers,
            capacity,
        }))
    }

    /// Puts this process's services in reach. Only the first call counts.
    pub fn serve(&self, routes: Routes) {
        let _ = self.0.local.set(routes);
    }

    pub fn is_local(&self, method: &Method) -> bool {
        self.handler(method).is_some()
    }

    fn handler(&self, method: &Method) -> Option<&Handler> {
        self.0
            .local
            .get()?
            .0
            .get(method.descriptor.parent_service().full_name())
    }

    /// Lets a caller spare the work of preparing a call that [`Mesh::send`] would refuse.
    pub fn refuse_if_full(&self, method: &Method) -> Result<()> {
        match self.0.capacity.get(&method.role) {
            Some(free) if free.available_permits() == 0 => Err(Error::overloaded()),
            _ => Ok(()),
        }
    }

    pub async fn unary(&self, call: Call) -> Result<Bytes, Status> {
        frames::only_reply(self.send(call).await?).await
    }

    /// The call's time limit covers a unary reply, and the start of a stream.
    pub async fn send(&self, call: Call) -> Result<Messages, Status> {
        let capacity = self.0.capacity.get(&call.method.role);
        let _permit = capacity
            .and_then(|free| free.try_acquire().ok())
            .ok_or_else(Error::overloaded)?;
        let reply = tokio::time::timeout(call.time_limit(), self.route(&call)).await;
        reply.map_err(|_| call.timed_out())?
    }

    async fn route(&self, call: &Call) -> Result<Messages, Status> {
        // A service's sweeps begin while the others are still starting.
        self.0.local.wait().await;
        if let Some(handler) = self.handler(call.method) {
            let started = Instant::now();
            let handled = handler.clone().oneshot(call.to_request());
            let Ok(response) = handled
                .instrument(call_span("service", call.method, &call.headers))
                .await;
            let reply = frames::read_reply(response);
            record_call("service", call.method, reply.as_ref().err(), started);
            return reply;
        }
        match call.method.role.and_then(|role| self.0.peers.get(&role)) {
            Some(peer) => Box::pin(peer.call(call)).await,
            None => {
                let role = call.method.role.map_or("health", Role::name);
                let sentence = format!("The {role} service is not running.");
                Err(Error::new(ErrorReason::ServiceUnavailable, sentence).into())
            }
        }
    }
}

/// Services make only unary calls to each other.
impl Service<Request<Body>> for Mesh {
    type Response = Response<Body>;
    type Error = Status;
    type Future = BoxFuture<'static, Result<Response<Body>, Status>>;

    fn poll_ready(&mut self, _: &mut task::Context<'_>) -> Poll<Result<(), Self::Error>> {
        Poll::Ready(Ok(()))
    }

    fn call(&mut self, request: Request<Body>) -> Self::Future {
        let mesh = self.clone();
        Box::pin(async move {
            let reply = mesh.unary(Call::from_request(request).await?).await?;
            Ok(frames::unary_response(&reply))
        })
    }
}

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use tonic_health::pb::{HealthCheckRequest, health_client::HealthClient};

    use super::*;

    #[tokio::test]
    async fn a_call_waits_for_the_services_to_start() {
        let mesh = Mesh::new(HashMap::new());
        let mut routes = Routes::default();
        let mut client = HealthClient::new(mesh.clone());
        let mut call = Box::pin(client.check(HealthCheckRequest::default()));
        assert!((&mut call).now_or_never().is_none());

        routes.add(tonic_health::server::health_reporter().1);
        mesh.serve(routes);
        call.await.unwrap();
    }
}
