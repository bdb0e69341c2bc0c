//! `grpc.health.v1`. The empty name, and each service's own, is readiness: true while this process's
//! database answers. `liveness` depends on nothing. `/readyz` and `/healthz` say the same over plain HTTP.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::Duration,
};

use bytes::Bytes;
use futures_util::{FutureExt, StreamExt, TryStreamExt, stream};
use http::{HeaderValue, Method, Response, StatusCode, header};
use http_body_util::Full;
use prost::Message;
use tokio::sync::Mutex;
use tonic::{Code, Request, Status};
use tonic_health::{
    ServingStatus,
    pb::{
        HealthCheckResponse, health_check_response::ServingStatus::ServiceUnknown,
        health_server::Health as _,
    },
    server::{HealthReporter, HealthService},
};
use turnstone_background::{Backlog, Tasks};
use turnstone_domain::{Error, Result};
use turnstone_rpc::{
    Role, catalog,
    frames::{self, Messages},
    mesh::{Call, Routes},
};
use turnstone_storage::Database;

pub const PATHS: [&str; 2] = [
    "/grpc.health.v1.Health/Check",
    "/grpc.health.v1.Health/Watch",
];
const CHECK_EVERY: Duration = Duration::from_millis(500);
const TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Health {
    reporter: HealthReporter,
    names: Arc<[String]>,
    state: Arc<Mutex<State>>,
    is_ready: Arc<AtomicBool>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum State {
    Unready,
    Ready,
    /// Final.
    Leaving,
}

impl Health {
    pub async fn new(roles: &[Role]) -> Self {
        let names = catalog::services_of(roles).chain([String::new()]).collect();
        let health = Self {
            reporter: HealthReporter::new(),
            names,
            state: Arc::new(Mutex::new(State::Ready)),
            is_ready: Arc::default(),
        };
        health
            .reporter
            .set_service_status("liveness", ServingStatus::Serving)
            .await;
        health.enter(State::Unready).await;
        health
    }

    /// For the gateway, which offers the check in every protocol.
    pub fn serve(&self, routes: &mut Routes) {
        for path in PATHS {
            let health = self.clone();
            routes.add_untyped(
                path,
                Box::new(move |call| health.clone().answer(call).boxed()),
            );
        }
    }

    pub async fn answer(self, call: Call) -> Result<Messages, Status> {
        let service = HealthService::from_health_reporter(self.reporter);
        let request = Request::new(frames::decode(&call.message)?);
        let replies = match call.method.is_stream() {
            false => stream::iter([Ok(service.check(request).await?.into_inner())]).boxed(),
            true => match service.watch(request).await {
                // tonic ends the stream, which the protocol keeps open.
                Err(status) if status.code() == Code::NotFound => {
                    let status = ServiceUnknown.into();
                    stream::iter([Ok(HealthCheckResponse { status })])
                        .chain(stream::pending())
                        .boxed()
                }
                known => known?.into_inner().boxed(),
            },
        };
        Ok(replies.map_ok(|reply| reply.encode_to_vec().into()).boxed())
    }

    /// `None` for a request that is no probe.
    pub fn answer_http<B>(&self, request: &http::Request<B>) -> Option<Response<Full<Bytes>>> {
        let is_well = match (request.method(), request.uri().path()) {
            (&Method::GET | &Method::HEAD, "/healthz") => true,
            (&Method::GET | &Method::HEAD, "/readyz") => self.is_ready.load(Relaxed),
            _ => return None,
        };
        let (status, text) = match is_well {
            true => (StatusCode::OK, "ok\n"),
            false => (StatusCode::SERVICE_UNAVAILABLE, "not ready\n"),
        };
        let mut response = Response::new(Full::from(text));
        *response.status_mut() = status;
        let headers = response.headers_mut();
        headers.insert(header::CONTENT_TYPE, HeaderValue::from_static("text/plain"));
        headers.insert(header::CACHE_CONTROL, HeaderValue::from_static("no-store"));
        Some(response)
    }

    /// Becomes ready, and from now on follows `database`.
    pub async fn follow(&self, database: Option<Database>, tasks: &Tasks) {
        self.enter(State::Ready).await;
        if let Some(database) = database {
            tasks.sweep(
                "reach the database",
                CHECK_EVERY,
                &(self.clone(), database),
                Self::check,
            );
        }
    }

    async fn check((health, database): (Self, Database)) -> Result<Backlog> {
        let result = match tokio::time::timeout(TIMEOUT, database.ping()).await {
            Ok(Ok(())) => Ok(Backlog::Cleared),
            Ok(Err(error)) => Err(Error::unavailable(error)),
            Err(_) => Err(Error::unavailable("the database does not answer")),
        };
        health
            .enter(if result.is_ok() {
                State::Ready
            } else {
                State::Unready
            })
            .await;
        result
    }

    pub async fn leave(&self) {
        self.enter(State::Leaving).await;
    }

    async fn enter(&self, next: State) {
        let mut state = self.state.lock().await;
        if *state == State::Leaving || *state == next {
            return;
        }
        *state = next;
        self.is_ready.store(next == State::Ready, Relaxed);
        metrics::gauge!("turnstone_ready").set(u8::from(next == State::Ready));
        let status = if next == State::Ready {
            ServingStatus::Serving
        } else {
            ServingStatus::NotServing
        };
        for name in self.names.iter() {
            self.reporter.set_service_status(name, status).await;
        }
    }
}
