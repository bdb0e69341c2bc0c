use std::time::Duration;

use http::{HeaderName, HeaderValue, Method, Uri};
use tower_http::cors::{AllowHeaders, AllowOrigin, CorsLayer};

/// Reads `*`, or an origin in the form that a browser sends.
pub fn parse_origin(text: &str) -> Result<HeaderValue, &'static str> {
    let text = text.trim().trim_end_matches('/').to_ascii_lowercase();
    let is_origin = text
        .parse::<Uri>()
        .is_ok_and(|uri| uri.scheme().is_some() && uri.path() == "/");
    let origin = text.parse().ok().filter(|_| is_origin || text == "*");
    origin.ok_or("an origin looks like https://example.org, and * allows all")
}

pub fn layer(origins: Vec<HeaderValue>) -> Option<CorsLayer> {
    if origins.is_empty() {
        return None;
    }
    let exposed = [
        "connect-content-encoding",
        "grpc-encoding",
        "grpc-status",
        "grpc-message",
        "grpc-status-details-bin",
        "retry-after",
        "www-authenticate",
    ];
    let layer = CorsLayer::new()
        .allow_origin(if origins.iter().any(|o| o == "*") {
            AllowOrigin::any()
        } else {
            origins.into()
        })
        .allow_methods([Method::GET, Method::POST])
        .allow_headers(AllowHeaders::mirror_request())
        .expose_headers(exposed.map(HeaderName::from_static))
        .max_age(Duration::from_hours(2));
    Some(layer)
}
