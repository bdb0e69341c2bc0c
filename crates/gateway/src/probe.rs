//! Finds out whether players get through what stands in front of the gateway, such as an Ingress.

use std::{
    error::Error as _,
    iter::successors,
    sync::{
        Arc, Mutex,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    time::{Duration, Instant},
};

use http::{Request, header};
use http_body_util::Full;
use tonic::{
    body::Body,
    transport::{Channel, ClientTlsConfig, Endpoint},
};
use tower::ServiceExt;
use turnstone_domain::{Error, Result};
use turnstone_storage::lock;

const TIMEOUT: Duration = Duration::from_secs(1);
/// The web client calls more often than this during a live game.
const CALL_VOUCHES_FOR: Duration = Duration::from_secs(5);

/// Reads the site's address as players use it.
pub fn parse_probe_url(text: &str) -> Result<Endpoint, String> {
    let malformed = || "the URL must look like https://turnstone.example.org".to_owned();
    let endpoint = Endpoint::from_shared(text.trim().to_owned())
        .map_err(|_| malformed())?
        .connect_timeout(TIMEOUT)
        .timeout(TIMEOUT)
        .http2_keep_alive_interval(TIMEOUT)
        .keep_alive_timeout(2 * TIMEOUT);
    match endpoint.uri().scheme_str() {
        Some("http") => Ok(endpoint),
        Some("https") => endpoint
            .tls_config(ClientTlsConfig::new().with_native_roots().timeout(TIMEOUT))
            .map_err(|error| error.to_string()),
        _ => Err(malformed()),
    }
}

pub struct Probe {
    channel: Channel,
    has_been_called: AtomicBool,
    history: Mutex<History>,
}

#[derive(Default)]
struct History {
    has_answered: bool,
    is_failing: bool,
    /// When a player's call last arrived although the probe was failing.
    disproved_at: Option<Instant>,
}

impl Probe {
    pub fn new(endpoint: Endpoint) -> Arc<Self> {
        Arc::new(Self {
            channel: endpoint.connect_lazy(),
            has_been_called: AtomicBool::new(false),
            history: Mutex::default(),
        })
    }

    /// For each call that a player makes from outside.
    pub fn note_call(&self) {
        if !self.has_been_called.load(Relaxed) {
            self.has_been_called.store(true, Relaxed);
        }
    }

    /// Fails if the site's address gives no answer, and no player's call shows that it works.
    pub async fn check(&self) -> Result<()> {
        let answer = self.ask().await;
        metrics::gauge!("turnstone_probe_up").set(u8::from(answer.is_ok()));
        let mut history = lock(&self.history);
        let was_called = self.has_been_called.swap(false, Relaxed);
        let Err(error) = answer else {
            *history = History {
                has_answered: true,
                ..History::default()
            };
            return Ok(());
        };
        // A call from before the first failure shows nothing.
        if history.is_failing
            && was_called
            && history.disproved_at.replace(Instant::now()).is_none()
        {
            tracing::warn!(%error, "players get through, so clocks run; check --probe-url");
        }
        if !history.is_failing && !history.has_answered {
            tracing::warn!(%error, "clocks wait for an answer there, or for a player's call");
        }
        history.is_failing = true;
        match history.disproved_at {
            // An address that has never answered is simply wrong.
            Some(time) if !history.has_answered || time.elapsed() < CALL_VOUCHES_FOR => Ok(()),
            _ => Err(error),
        }
    }

    /// In JSON, since not every proxy carries gRPC.
    async fn ask(&self) -> Result<()> {
        let request = Request::post("/grpc.health.v1.Health/Check")
            .header(header::CONTENT_TYPE, "application/json")
            .body(Body::new(Full::from(r#"{"service":"liveness"}"#)));
        let answer = self.channel.clone().oneshot(request.map_err(Error::fault)?);
        let cause = match answer.await {
            Ok(response) if response.status().is_success() => return Ok(()),
            Ok(response) => response.status().to_string(),
            Err(error) => successors(error.source(), |&cause| cause.source())
                .last()
                .map_or_else(|| error.to_string(), ToString::to_string),
        };
        Err(Error::unavailable(format_args!(
            "the site's address: {cause}"
        )))
    }
}
