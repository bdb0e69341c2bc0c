//! Takes a call to the service that implements it, in this process or another.

mod admission;
mod call;
mod cluster_secret;
mod peer;
mod peer_address;
mod placement;
mod replica;
mod telemetry;

use std::{
    collections::HashMap,
    net::IpAddr,
    sync::Arc,
    time::{Duration, Instant},
};

use bytes::Bytes;
use futures_util::future::BoxFuture;
use moka::sync::Cache;
use prost::Message;
use tokio::sync::SetOnce;
use tonic::Status;
use tracing::Instrument;
use turnstone_api::v1::{Admission, ErrorReason};
use turnstone_domain::{Error, Result};
use turnstone_scheduler::{Assignment, Usage};

use crate::{
    Caller, Layer, Principal, Request, Role, Rpc,
    catalog::Method,
    frames::{self, Messages},
    services::{Kind, Reply, Unary},
};

use admission::Load;
pub use call::{Call, LARGEST_REQUEST, LONGEST_CALL, read_body, requested_timeout};
pub use cluster_secret::ClusterSecret;
pub use peer::Peer;
pub use peer_address::PeerAddress;
pub use telemetry::{call_span, code_name, name_subjects, record_call};

const REMEMBERED_ADDRESSES: u64 = 100_000;
/// Longer than any debt lasts.
const USAGE_KEPT_FOR: Duration = Duration::from_mins(3);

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
    loads: HashMap<Option<Role>, Load>,
    /// An address's play is counted apart, so that a neighbour's other calls do not slow a game.
    usages: Cache<(IpAddr, bool), Arc<Usage>>,
}

impl Mesh {
    pub fn new(peers: HashMap<Role, Peer>) -> Self {
        let roles = Role::ALL.into_iter().map(Some).chain([None]);
        Self(Arc::new(Inner {
            local: SetOnce::new(),
            peers,
            loads: roles.map(|role| (role, Load::new())).collect(),
            usages: Cache::builder()
                .max_capacity(REMEMBERED_ADDRESSES)
                .time_to_idle(USAGE_KEPT_FOR)
                .build(),
        }))
    }

    /// Puts this process's services in reach. Only the first call counts.
    pub fn serve(&self, routes: Routes) {
        let _ = self.0.local.set(routes);
    }

    pub fn is_local(&self, method: &Method) -> bool {
        self.handler(method).is_some()
    }

    pub fn has_peer(&self, role: Role) -> bool {
        self.0.peers.contains_key(&role)
    }

    fn handler(&self, method: &Method) -> Option<&Handler> {
        self.0.local.get()?.0.get(method.uri.path())
    }

    /// Refuses a call before the work of preparing it, unless there is room for it and for `spare` more.
    pub fn refuse_if_full(&self, method: &Method, class: Admission, spare: usize) -> Result<()> {
        self.0.loads[&method.role].check(class, spare)
    }

    pub fn usage(&self, address: IpAddr, class: Admission) -> Arc<Usage> {
        self.0
            .usages
            .get_with((address, class == Admission::Play), Arc::default)
    }

    /// Gives the current task the priority of a request, until the result is dropped.
    pub async fn assign(&self, address: Option<IpAddr>, class: Admission) -> Assignment {
        let usage = address.map(|address| self.usage(address, class));
        turnstone_scheduler::assign(usage, class == Admission::Heavy).await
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
        call.caller = caller.map(Principal::Player);
        call.timeout = timeout;
        R::Response::decode(self.unary(call).await?).map_err(Error::fault)
    }

    /// Boxed, so that no caller's future holds the mesh's.
    pub fn unary(&self, call: Call) -> BoxFuture<'_, Result<Bytes>> {
        Box::pin(async { Ok(frames::only_reply(self.send(call).await?).await?) })
    }

    /// The call's time limit covers a unary reply, and the start of a stream.
    pub async fn send(&self, call: Call) -> Result<Messages, Status> {
        let load = &self.0.loads[&call.method.role];
        let _in_flight = load.enter(call.class())?;
        let reply = tokio::time::timeout(call.time_limit(), self.route(&call, load)).await;
        reply.map_err(|_| call.timed_out())?
    }

    async fn route(&self, call: &Call, load: &Load) -> Result<Messages, Status> {
        // A service's sweeps begin while the others are still starting.
        self.0.local.wait().await;
        if let Some(handler) = self.handler(call.method) {
            let _turn = load.turn(call.class()).await;
            refuse_after_large_changes(call)?;
            let started = Instant::now();
            let span = call_span(Layer::Service, call.method, &call.trace, Some(call));
            let reply = handler(call.clone()).instrument(span.clone()).await;
            span.in_scope(|| {
                record_call(Layer::Service, call.method, reply.as_ref().err(), started)
            });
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

/// Every move waits while SQLite runs a transaction, so an address gets only so many large ones.
fn refuse_after_large_changes(call: &Call) -> Result<()> {
    let applies =
        call.address.is_some() && call.method.has_side_effects && call.class() != Admission::Play;
    let usage = applies.then(turnstone_scheduler::current_usage).flatten();
    match usage.and_then(|usage| usage.wait_for_rows()) {
        Some(wait) => Err(Error::rate_limited(
            "500 rows a second in large changes from one address",
            wait,
        )),
        None => Ok(()),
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
