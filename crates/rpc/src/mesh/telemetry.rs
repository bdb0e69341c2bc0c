//! The span and the metrics of a call. `layer` is `gateway` or `service`.

use std::time::Instant;

use http::HeaderMap;
use tonic::{Code, Status};
use tracing::Span;
use turnstone_api::v1::Access;

use crate::catalog::Method;

const TRACE_HEADER: http::HeaderName = http::HeaderName::from_static("traceparent");

pub(super) fn trace_of(headers: &HeaderMap) -> HeaderMap {
    let parent = headers.get(TRACE_HEADER).cloned();
    HeaderMap::from_iter(parent.map(|parent| (TRACE_HEADER, parent)))
}

/// A span that continues the trace in `headers`, if they carry one.
pub fn call_span(layer: &'static str, method: &Method, headers: &HeaderMap) -> Span {
    // Probes and reports come several times a second, and would bury the calls of players.
    let has_parent = headers.contains_key(TRACE_HEADER) || !Span::current().is_none();
    if method.role.is_none() || method.access == Access::Unspecified && !has_parent {
        return Span::none();
    }
    let span = tracing::info_span!("call", layer, otel.name = method.label);
    #[cfg(feature = "otel")]
    otel::continue_trace(&span, headers);
    span
}

/// Makes the current span the parent of whatever handles `headers`.
#[cfg_attr(not(feature = "otel"), expect(unused_variables))]
pub(super) fn pass_trace_on(headers: &mut HeaderMap) {
    #[cfg(feature = "otel")]
    otel::pass_on(headers);
}

#[cfg(feature = "otel")]
mod otel {
    use http::HeaderMap;
    use opentelemetry::global::get_text_map_propagator;
    use opentelemetry_http::{HeaderExtractor, HeaderInjector};
    use tracing::Span;
    use tracing_opentelemetry::OpenTelemetrySpanExt;

    pub fn continue_trace(span: &Span, headers: &HeaderMap) {
        if headers.contains_key(super::TRACE_HEADER) {
            let _ = span.set_parent(get_text_map_propagator(|format| {
                format.extract(&HeaderExtractor(headers))
            }));
        }
    }

    pub fn pass_on(headers: &mut HeaderMap) {
        let context = Span::current().context();
        get_text_map_propagator(|format| {
            format.inject_context(&context, &mut HeaderInjector(headers))
        });
    }
}

pub fn record_call(
    layer: &'static str,
    method: &'static Method,
    error: Option<&Status>,
    started: Instant,
) {
    let code = code_name(error.map_or(Code::Ok, Status::code));
    let rpc = method.label.as_str();
    tracing::debug!(layer, rpc, code, "answered");
    metrics::counter!("turnstone_calls_total", "layer" => layer, "rpc" => rpc, "code" => code)
        .increment(1);
    metrics::histogram!("turnstone_call_seconds", "layer" => layer, "rpc" => rpc)
        .record(started.elapsed());
}

/// The name that the Connect protocol gives a code.
pub fn code_name(code: Code) -> &'static str {
    match code {
        Code::Ok => "ok",
        Code::Cancelled => "canceled",
        Code::Unknown => "unknown",
        Code::InvalidArgument => "invalid_argument",
        Code::DeadlineExceeded => "deadline_exceeded",
        Code::NotFound => "not_found",
        Code::AlreadyExists => "already_exists",
        Code::PermissionDenied => "permission_denied",
        Code::ResourceExhausted => "resource_exhausted",
        Code::FailedPrecondition => "failed_precondition",
        Code::Aborted => "aborted",
        Code::OutOfRange => "out_of_range",
        Code::Unimplemented => "unimplemented",
        Code::Internal => "internal",
        Code::Unavailable => "unavailable",
        Code::DataLoss => "data_loss",
        Code::Unauthenticated => "unauthenticated",
    }
}
