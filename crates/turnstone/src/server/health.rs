//! `grpc.health.v1`. The empty name, and each service's own, is readiness: true while this process's
//! database answers. `liveness` depends on nothing.

use std::{sync::Arc, time::Duration};

use futures_util::{StreamExt, stream};
use tokio::sync::Mutex;
use tonic::{Code, Request, Response};
use tonic_health::{
    ServingStatus,
    pb::{
        self,
        health_check_response::ServingStatus::ServiceUnknown,
        health_server::{self, HealthServer},
    },
    server::{self, HealthReporter},
};
use turnstone_background::{Backlog, Tasks};
use turnstone_domain::{Error, Result};
use turnstone_rpc::{Reply, ResponseStream, Role, catalog};
use turnstone_storage::Database;

const CHECK_EVERY: Duration = Duration::from_millis(500);
const TIMEOUT: Duration = Duration::from_secs(3);

#[derive(Clone)]
pub struct Health {
    reporter: HealthReporter,
    names: Arc<[String]>,
    state: Arc<Mutex<State>>,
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
        };
        health
            .reporter
            .set_service_status("liveness", ServingStatus::Serving)
            .await;
        health.enter(State::Unready).await;
        health
    }

    pub fn service(&self) -> HealthServer<HealthService> {
        HealthServer::new(HealthService(server::HealthService::from_health_reporter(
            self.reporter.clone(),
        )))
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

/// tonic's, but for a `Watch` of an unknown name, which the protocol keeps open.
pub struct HealthService(server::HealthService);

#[tonic::async_trait]
impl health_server::Health for HealthService {
    async fn check(
        &self,
        request: Request<pb::HealthCheckRequest>,
    ) -> Reply<pb::HealthCheckResponse> {
        self.0.check(request).await
    }

    type WatchStream = ResponseStream<pb::HealthCheckResponse>;

    async fn watch(&self, request: Request<pb::HealthCheckRequest>) -> Reply<Self::WatchStream> {
        match self.0.watch(request).await {
            Err(status) if status.code() == Code::NotFound => {
                let unknown = pb::HealthCheckResponse {
                    status: ServiceUnknown.into(),
                };
                Ok(Response::new(
                    stream::iter([Ok(unknown)]).chain(stream::pending()).boxed(),
                ))
            }
            known => Ok(known?.map(StreamExt::boxed)),
        }
    }
}
