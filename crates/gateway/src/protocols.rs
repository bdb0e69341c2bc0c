//! Tells the protocols apart by their content types, and answers each in kind.

use std::{convert::Infallible, net::IpAddr, path::Path};

use http::{HeaderValue, Method, Request, Response, StatusCode, header};
use http_body_util::Full;
use tonic::body::Body;
use tonic_web::GrpcWebLayer;
use tower::{Layer, ServiceExt, service_fn};
use turnstone_api::v1::{ErrorReason, SignIn};
use turnstone_service_kit::{Error, Result, catalog, frames};

use crate::{Gateway, calls::public_method, connect, reflection};

impl Gateway {
    /// Each protocol's future is boxed, so that a call carries and copies only its own.
    pub(crate) async fn serve(&self, request: Request<Body>, address: IpAddr) -> Response<Body> {
        if matches!(*request.method(), Method::GET | Method::HEAD | Method::POST)
            && let Some(method) = catalog::find_by_get_path(request.uri().path())
        {
            return Box::pin(self.serve_plain_url(method, request, address)).await;
        }
        if request.method() != Method::POST {
            return answer_without_post(&request, self.0.web_dir.as_deref());
        }
        let content_type = request
            .headers()
            .get(header::CONTENT_TYPE)
            .and_then(|value| value.to_str().ok());
        let media_type = content_type
            .and_then(|text| text.split(';').next())
            .unwrap_or_default();
        match media_type.trim().to_ascii_lowercase().as_str() {
            "application/grpc" | "application/grpc+proto" => {
                Box::pin(self.serve_grpc(request, address)).await
            }
            "application/grpc-web"
            | "application/grpc-web+proto"
            | "application/grpc-web-text"
            | "application/grpc-web-text+proto" => {
                let grpc = service_fn(|request| async move {
                    Ok::<_, Infallible>(self.serve_grpc(request, address).await)
                });
                let Ok(response) = Box::pin(GrpcWebLayer::new().layer(grpc).oneshot(request)).await;
                response
            }
            other => Box::pin(self.serve_connect(other, request, address)).await,
        }
    }

    async fn serve_grpc(&self, request: Request<Body>, address: IpAddr) -> Response<Body> {
        self.try_grpc(request, address)
            .await
            .unwrap_or_else(frames::error_response)
    }

    async fn try_grpc(&self, request: Request<Body>, address: IpAddr) -> Result<Response<Body>> {
        if request.uri().path().starts_with(reflection::PATH_PREFIX) {
            let slot = self.0.limits.as_ref().map(|limits| {
                limits.admit_address(address, SignIn::Unspecified)?;
                limits.open_stream(None, address)
            });
            return Ok(Box::pin(self.0.reflection.answer(request, slot.transpose()?)).await);
        }
        let method = public_method(request.uri().path())?;
        let messages = self
            .forward(method, request, address, frames::only_message)
            .await?;
        frames::response_for(method, messages).await
    }
}

/// Refuses a request in a form that its sender can read.
pub fn refuse(request: &Request<Body>, error: Error) -> Response<Body> {
    match request
        .headers()
        .get(header::CONTENT_TYPE)
        .map(HeaderValue::as_bytes)
    {
        Some(b"application/grpc" | b"application/grpc+proto") => frames::error_response(error),
        _ => connect::error_response(&error),
    }
}

fn answer_without_post(request: &Request<Body>, web_dir: Option<&Path>) -> Response<Body> {
    let path = request.uri().path();
    let is_api = ["/turnstone.", "/grpc."]
        .iter()
        .any(|prefix| path.starts_with(prefix));
    if !is_api && matches!(*request.method(), Method::GET | Method::HEAD) {
        return turnstone_web::answer(path, request.headers(), web_dir)
            .map(|body| Body::new(Full::new(body)));
    }
    if public_method(path).is_err() {
        return connect::error_response(&catalog::unknown_method());
    }
    let mut response = connect::error_response(&Error::new(
        ErrorReason::UnknownMethod,
        "Call an RPC with POST.",
    ));
    *response.status_mut() = StatusCode::METHOD_NOT_ALLOWED;
    response
        .headers_mut()
        .insert(header::ALLOW, HeaderValue::from_static("POST"));
    response
}
