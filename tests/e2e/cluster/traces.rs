use std::sync::{Arc, Mutex};

use http_body_util::BodyExt;
use hyper::{body::Incoming, server::conn::http2, service::service_fn};
use hyper_util::rt::{TokioExecutor, TokioIo};
use opentelemetry_proto::tonic::{
    collector::trace::v1::ExportTraceServiceRequest, trace::v1::Span,
};
use prost::Message;
use tokio::net::TcpListener;
use turnstone_rpc::frames;

use crate::harness::*;

cluster_tests!(a_trace_follows_a_call_across_services);

/// An OTLP receiver that keeps each span.
async fn collect(listener: TcpListener, spans: Arc<Mutex<Vec<Span>>>) {
    while let Ok((stream, _)) = listener.accept().await {
        let spans = spans.clone();
        let receive = service_fn(move |request: http::Request<Incoming>| {
            let spans = spans.clone();
            async move {
                let message = frames::only_frame(request.collect().await?.to_bytes())
                    .unwrap()
                    .1;
                let resources = ExportTraceServiceRequest::decode(message)
                    .unwrap()
                    .resource_spans
                    .into_iter();
                spans.lock().unwrap().extend(
                    resources
                        .flat_map(|r| r.scope_spans)
                        .flat_map(|scope| scope.spans),
                );
                Ok::<_, hyper::Error>(frames::unary_response(frames::frame(0, &[])))
            }
        });
        tokio::spawn(
            http2::Builder::new(TokioExecutor::new())
                .serve_connection(TokioIo::new(stream), receive),
        );
    }
}

async fn a_trace_follows_a_call_across_services() {
    let listener = TcpListener::bind("127.0.0.1:0").await.unwrap();
    let spans = Arc::<Mutex<Vec<Span>>>::default();
    let endpoint = format!("http://{}", listener.local_addr().unwrap());
    tokio::spawn(collect(listener, spans.clone()));
    let cluster = Cluster::start_with(Cluster::ONE_OF_EACH, false, |command| {
        command
            .env("OTEL_EXPORTER_OTLP_ENDPOINT", &endpoint)
            .env("OTEL_BSP_SCHEDULE_DELAY", "100");
    })
    .await;
    let [ada] = cluster.register(["ada"]).await;
    ada.queue(None).await;

    let ancestry = eventually("the ladder's span and its ancestors arrive", async || {
        let spans = spans.lock().unwrap();
        let mut line = vec![
            spans
                .iter()
                .find(|span| span.name.ends_with("GetRatings"))?,
        ];
        while let Some(child) = line.last().filter(|span| !span.parent_span_id.is_empty()) {
            line.push(spans.iter().find(|span| {
                span.span_id == child.parent_span_id && span.trace_id == child.trace_id
            })?);
        }
        Some(
            line.iter()
                .map(|span| span.name.clone())
                .collect::<Vec<_>>(),
        )
    })
    .await;
    assert_eq!(
        ancestry,
        [
            "RatingInternalService/GetRatings",
            "MatchmakingService/CreateTicket",
            "MatchmakingService/CreateTicket"
        ]
    );
    assert!(
        spans
            .lock()
            .unwrap()
            .iter()
            .all(|span| !span.name.ends_with("ReportReachable"))
    );
}
