//! The span and the metrics of a call.

use std::time::Instant;

use http::HeaderMap;
use tonic::{Code, Status};
use tracing::{
    Span,
    field::{DisplayValue, display},
    level_filters::LevelFilter,
};
use turnstone_api::v1::Access;
use turnstone_domain::{GameId, PlayerId};

use super::Call;
use crate::{Layer, catalog::Method};

const TRACE_HEADER: http::HeaderName = http::HeaderName::from_static("traceparent");

pub(super) fn trace_of(headers: &HeaderMap) -> HeaderMap {
    let parent = headers.get(TRACE_HEADER).cloned();
    HeaderMap::from_iter(parent.map(|parent| (TRACE_HEADER, parent)))
}

/// A span that continues the trace in `headers`, if they carry one. It names the game and the player of
/// `call`, or else waits for [`name_subjects`].
pub fn call_span(layer: Layer, method: &Method, headers: &HeaderMap, call: Option<&Call>) -> Span {
    // For the log, the outer call's span says enough, and each span costs a few hundredths of a move.
    let is_nested = !Span::current().is_none();
    if LevelFilter::current() < LevelFilter::INFO || is_nested && !is_tracing() {
        return Span::none();
    }
    let has_parent = is_nested || headers.contains_key(TRACE_HEADER);
    let (game, player) = call.map(subjects).unwrap_or_default();
    // Probes and reports come several times a second, and would bury the calls of players.
    if method.role.is_none()
        || method.access == Access::Unspecified && !has_parent && game.is_none()
    {
        return Span::none();
    }
    let span = tracing::info_span!(
        "call",
        layer = layer.name(),
        otel.name = method.label,
        game,
        player
    );
    #[cfg(feature = "otel")]
    otel::continue_trace(&span, headers);
    span
}

/// Whether spans are sent to a collector.
fn is_tracing() -> bool {
    #[cfg(feature = "otel")]
    return opentelemetry::global::get_text_map_propagator(|format| {
        format.fields().next().is_some()
    });
    #[cfg(not(feature = "otel"))]
    false
}

/// Has the current span, and so each line that is logged in it, name the call's game and player.
pub fn name_subjects(call: &Call) {
    let span = Span::current();
    if !span.is_none() {
        let (game, player) = subjects(call);
        tracing::record_all!(span, game = game, player = player);
    }
}

/// Only a well-formed id is logged, never a caller's own text.
fn subjects(call: &Call) -> (Option<DisplayValue<GameId>>, Option<DisplayValue<PlayerId>>) {
    let game = call.method.game_in(&call.message);
    let game = game.and_then(|id| GameId::parse(str::from_utf8(id).ok()?));
    let player = call
        .caller
        .and_then(|principal| Some(principal.caller()?.player));
    (game.map(display), player.map(display))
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
    layer: Layer,
    method: &'static Method,
    error: Option<&Status>,
    started: Instant,
) {
    let code = error.map_or(Code::Ok, Status::code);
    let rpc = method.label.as_str();
    tracing::debug!(
        layer = layer.name(),
        rpc,
        code = code_name(code),
        "answered"
    );
    method.metrics.record(layer, rpc, code, started.elapsed());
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
