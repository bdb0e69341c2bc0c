//! Takes a call to the service that implements it, in this process or another.

mod call;
mod cluster_secret;
mod peer;
mod peer_address;
mod replica;
mod telemetry;

use std::{
    collections::HashMap,
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::Bytes;
use futures_util::future::BoxFuture;
use prost::Message;
use tokio::sync::{Semaphore, SetOnce};
use tonic::Status;
use tracing::Instrument;
use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, Result};

use crate::{
    Caller, Request, Role, Rpc,
    catalog::Method,
    frames::{self, Messages},
    services::{Kind, Reply, Unary},
};

pub use call::{Call, LARGEST_REQUEST, LONGEST_CALL, read_body, requested_timeout};
pub use cluster_secret::ClusterSecret;
pub use peer::Peer;
pub use peer_address::PeerAddress;
pub use telemetry::{call_span, code_name, record_call};

/// Beyond this many unanswered calls to one service, more are refused at once.
const CALLS_IN_FLIGHT: usize = 1024;

type Answer = BoxFuture<'static, Result<Messages, Status>>;
type Handler = Box<dyn Fn(Call) -> Answer + Send + Sync>;

/// The RPCs that this process implements, by their paths.
#[derive(Default)]
pub struct Routes(HashMap<&'static str, Handler>);

impl Routes {
    pub fn add_untyped(&mut self, path: &'static str, handler: Handler) {
        self.0.insert(path, handler);
    }

    pub(crate) fn add<S, R, F>(&mut self, service: Arc<S>, handle: fn(Arc<S>, Request<R>) -> F)
    where
        S: Send + Sync + 'static,
        R: Rpc,
        F: Future<Output = Reply<Request<R>>> + Send + 'static,
    {
        let handler = move |call: Call| -> Answer {
            let service = service.clone();
            Box::pin(async move {
                let decoded = frames::decode(&call.message)?;
                let reply = handle(service, Request { decoded, call }).await?;
                Ok(R::Kind::encode::<R::Response>(reply))
            })
        };
        self.add_untyped(R::PATH, Box::new(handler));
    }
}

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
        self.0.local.get()?.0.get(method.uri.path())
    }

    /// Lets a caller spare the work of preparing a call that [`Mesh::send`] would refuse.
    pub fn refuse_if_full(&self, method: &Method) -> Result<()> {
        match self.0.capacity.get(&method.role) {
            Some(free) if free.available_permits() == 0 => Err(Error::overloaded()),
            _ => Ok(()),
        }
    }

    /// Calls the RPC that takes `request`.
    pub async fn call<R: Rpc<Kind = Unary>>(&self, request: R) -> Result<R::Response> {
        self.call_as(None, None, request).await
    }

    pub async fn call_within<R: Rpc<Kind = Unary>>(
        &self,
        timeout: Duration,
        request: R,
    ) -> Result<R::Response> {
        self.call_as(None, Some(timeout), request).await
    }

    pub async fn call_as<R: Rpc<Kind = Unary>>(
        &self,
        caller: Option<Caller>,
        timeout: Option<Duration>,
        request: R,
    ) -> Result<R::Response> {
        let mut call = Call::of(request);
        call.caller = caller;
        call.timeout = timeout;
        R::Response::decode(self.unary(call).await?).map_err(Error::fault)
    }

    /// Boxed, so that no caller's future holds the mesh's.
    pub fn unary(&self, call: Call) -> BoxFuture<'_, Result<Bytes>> {
        Box::pin(async { Ok(frames::only_reply(self.send(call).await?).await?) })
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
            let span = call_span("service", call.method, &call.trace);
            let reply = handler(call.clone()).instrument(span).await;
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

#[cfg(test)]
mod tests {
    use futures_util::FutureExt;
    use turnstone_api::v1::PingRequest;

    use super::*;

    #[tokio::test]
    async fn a_call_waits_for_the_services_to_start() {
        let mesh = Mesh::new(HashMap::new());
        let mut call = Box::pin(mesh.call(PingRequest {}));
        assert!((&mut call).now_or_never().is_none());

        let mut routes = Routes::default();
        routes.add(Arc::new(()), |_, _: Request<PingRequest>| async { Ok(()) });
        mesh.serve(routes);
        call.await.unwrap();
    }
}
