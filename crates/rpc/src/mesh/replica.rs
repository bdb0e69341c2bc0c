//! The connection to one replica of another service.

use std::{
    net::SocketAddr,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering},
    },
    time::{Duration, Instant},
};

use futures_util::{StreamExt, TryStreamExt, stream};
use hyper_util::rt::TokioIo;
use tokio::net::TcpStream;
use tonic::{
    Status,
    transport::{Channel, ClientTlsConfig, Endpoint},
};
use tonic_health::pb::{
    HealthCheckRequest, health_check_response::ServingStatus, health_client::HealthClient,
};
use tower::{ServiceExt, service_fn};
use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, Result};
use turnstone_storage::lock;

use super::{Call, ClusterSecret, PeerAddress};
use crate::{BatchedWrites, frames, frames::Messages};

const CONNECT_TIMEOUT: Duration = Duration::from_secs(1);
const PROBE_TIMEOUT: Duration = Duration::from_secs(1);
/// Pings break the connection to a frozen replica, which fails its calls over to another.
const PING_EVERY: Duration = Duration::from_secs(1);
const PING_TIMEOUT: Duration = Duration::from_secs(2);
/// Two full batches: one that runs, and one that gathers. Beyond that, sharing a replica saves nothing.
const ENOUGH_CALLS: usize = 64;
/// A probe waits for no database, so a replica that takes this long over one is short of CPU.
const SLOW_PROBE: Duration = Duration::from_millis(15);

pub(super) struct Replica {
    pub(super) socket: SocketAddr,
    channel: Channel,
    is_ready: AtomicBool,
    /// A moving average.
    probe_time: Mutex<Duration>,
    /// Each call under way holds a clone.
    calls: Arc<()>,
}

pub(super) enum Failure {
    /// The replica never saw the call.
    NotSent(Status),
    /// The replica may have done the work.
    Unanswered(Status),
    /// The replica's own answer.
    Refused(Status),
}

/// The endpoint's own time limit would not fail as a `ConnectError`, which tells that nothing was sent.
async fn connect(socket: SocketAddr) -> std::io::Result<TokioIo<BatchedWrites<TcpStream>>> {
    let stream = tokio::time::timeout(CONNECT_TIMEOUT, TcpStream::connect(socket)).await??;
    stream.set_nodelay(true)?;
    Ok(TokioIo::new(BatchedWrites::new(stream)))
}

impl Replica {
    pub(super) fn new(address: &PeerAddress, socket: SocketAddr) -> Result<Self> {
        let scheme = if address.uses_tls { "https" } else { "http" };
        let mut endpoint = Endpoint::from_shared(format!("{scheme}://{socket}"))
            .map_err(Error::unavailable)?
            .http2_keep_alive_interval(PING_EVERY)
            .keep_alive_timeout(PING_TIMEOUT)
            // Streams that their clients have stopped reading must not use up the window of all.
            .initial_stream_window_size(64 << 10)
            .initial_connection_window_size(1 << 30);
        if address.uses_tls {
            let tls = ClientTlsConfig::new()
                .with_native_roots()
                .domain_name(&address.host);
            endpoint = endpoint
                .tls_config(tls.timeout(CONNECT_TIMEOUT))
                .map_err(Error::unavailable)?;
        }
        Ok(Self {
            socket,
            channel: endpoint.connect_with_connector_lazy(service_fn(move |_| connect(socket))),
            is_ready: AtomicBool::new(false),
            probe_time: Mutex::default(),
            calls: Arc::default(),
        })
    }

    pub(super) fn is_ready(&self) -> bool {
        self.is_ready.load(Ordering::Relaxed)
    }

    pub(super) fn calls_under_way(&self) -> usize {
        Arc::strong_count(&self.calls) - 1
    }

    pub(super) fn has_room(&self) -> bool {
        self.calls_under_way() < ENOUGH_CALLS && *lock(&self.probe_time) < SLOW_PROBE
    }

    /// It counts as under way until the result is dropped.
    pub(super) fn begin_call(&self) -> Arc<()> {
        self.calls.clone()
    }

    pub(super) fn note_probe(&self, took: Duration) {
        let mut average = lock(&self.probe_time);
        *average = (*average * 3 + took) / 4;
    }

    pub(super) async fn probe(&self) {
        let started = Instant::now();
        let mut health = HealthClient::new(self.channel.clone());
        let reply =
            tokio::time::timeout(PROBE_TIMEOUT, health.check(HealthCheckRequest::default())).await;
        let is_ready =
            matches!(reply, Ok(Ok(reply)) if reply.get_ref().status() == ServingStatus::Serving);
        // The first after a break also has to connect.
        if self.is_ready.swap(is_ready, Ordering::Relaxed) && is_ready {
            self.note_probe(started.elapsed());
        }
    }

    pub(super) async fn send(
        &self,
        call: &Call,
        secret: &ClusterSecret,
    ) -> Result<Messages, Failure> {
        let _under_way = self.begin_call();
        let mut request = call.to_request();
        secret.attach(request.headers_mut());
        super::telemetry::pass_trace_on(request.headers_mut());
        let response = self
            .channel
            .clone()
            .oneshot(request)
            .await
            .map_err(|error| {
                self.is_ready.store(false, Ordering::Relaxed);
                let mut causes =
                    std::iter::successors(std::error::Error::source(&error), |e| e.source());
                let failure = Error::unavailable(format_args!("{}: {error:?}", self.socket)).into();
                match causes.any(|cause| cause.is::<tonic::ConnectError>()) {
                    true => Failure::NotSent(failure),
                    false => Failure::Unanswered(failure),
                }
            })?;
        let sort = |error: Status| match ErrorReason::of(&error) {
            Some(ErrorReason::ServiceUnavailable) => Failure::Unanswered(error),
            // Passed on as it is, this would tell a player that their token had died.
            Some(ErrorReason::ClusterSecretRequired) => Failure::NotSent(
                Error::unavailable(format_args!("{} refuses our --cluster-secret", self.socket))
                    .into(),
            ),
            _ => Failure::Refused(error),
        };
        let messages = frames::read_reply(response).map_err(sort)?;
        if call.method.is_stream() {
            return Ok(messages);
        }
        // Read to the end here, so that a reply that breaks off can still be retried.
        let whole: Vec<_> = messages.try_collect().await.map_err(sort)?;
        Ok(stream::iter(whole).map(Ok).boxed())
    }
}
