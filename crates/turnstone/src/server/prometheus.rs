use std::{convert::Infallible, sync::Arc, time::Duration};

use bytes::Bytes;
use http::{HeaderValue, Response, StatusCode, header::CONTENT_TYPE};
use http_body_util::Full;
use hyper::{server::conn::http1, service::service_fn};
use hyper_util::rt::TokioIo;
use metrics_exporter_prometheus::{Matcher, PrometheusBuilder, PrometheusHandle};
use tokio::sync::Semaphore;
use turnstone_background::{Backlog, Tasks};

use super::{health::Health, listener, metric_help};

/// Enough that stalled scrapes leave room for a probe.
const SCRAPES_AT_ONCE: usize = 256;
const LONGEST_SCRAPE: Duration = Duration::from_secs(10);
const CALL_SECONDS: [f64; 12] = [
    0.0005, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1.0, 2.5, 10.0,
];
const WAIT_SECONDS: [f64; 10] = [
    0.1, 1.0, 3.0, 10.0, 30.0, 60.0, 300.0, 3600.0, 21_600.0, 86_400.0,
];
const BATCH_SIZES: [f64; 9] = [1.0, 2.0, 4.0, 8.0, 16.0, 32.0, 64.0, 128.0, 256.0];

/// Starts recording metrics, and serves them at `/metrics`, beside the probes.
pub async fn serve(address: &str, health: Health, tasks: &Tasks) -> anyhow::Result<()> {
    let socket = listener::bind(address, "--metrics-listen").await?;
    let recorder = PrometheusBuilder::new()
        .set_buckets(&CALL_SECONDS)?
        .set_buckets_for_metric(Matcher::Suffix("wait_seconds".into()), &WAIT_SECONDS)?
        .set_buckets_for_metric(Matcher::Suffix("batch_size".into()), &BATCH_SIZES)?
        .install_recorder()?;
    metric_help::describe_all();
    // An alert on the rate of a counter needs to have seen it at zero.
    metrics::counter!("turnstone_shed_total").increment(0);
    metrics::gauge!("turnstone_ready").set(0);
    metrics::gauge!("turnstone_open_streams").set(0);
    tracing::info!("metrics on http://{}/metrics", socket.local_addr()?);
    // Samples pile up until they are folded into their buckets.
    tasks.sweep(
        "fold metrics",
        Duration::from_secs(5),
        &recorder,
        |recorder| async move {
            recorder.run_upkeep();
            Ok(Backlog::Cleared)
        },
    );

    let permits = Arc::new(Semaphore::new(SCRAPES_AT_ONCE));
    tasks.spawn(async move {
        while let Ok(permit) = permits.clone().acquire_owned().await {
            let (stream, _) = listener::accept(&socket).await;
            let recorder = recorder.clone();
            let health = health.clone();
            let service = service_fn(move |request| {
                let probed = health.answer_http(&request);
                let response = probed.unwrap_or_else(|| answer(&recorder, request.uri().path()));
                std::future::ready(Ok::<_, Infallible>(response))
            });
            let connection = http1::Builder::new()
                .keep_alive(false)
                .serve_connection(TokioIo::new(stream), service);
            tokio::spawn(async move {
                let _ = tokio::time::timeout(LONGEST_SCRAPE, connection).await;
                drop(permit);
            });
        }
    });
    Ok(())
}

fn answer(recorder: &PrometheusHandle, path: &str) -> Response<Full<Bytes>> {
    let (status, text) = match path {
        "/metrics" => (StatusCode::OK, recorder.render()),
        _ => (
            StatusCode::NOT_FOUND,
            "The metrics are at /metrics.\n".to_owned(),
        ),
    };
    let mut response = Response::new(Full::from(text));
    *response.status_mut() = status;
    response.headers_mut().insert(
        CONTENT_TYPE,
        HeaderValue::from_static("text/plain; version=0.0.4"),
    );
    response
}
