//! Tells the protocols apart by their content types, and answers each in kind.

use std::{convert::Infallible, net::IpAddr};

use http::{HeaderValue, Method, Request, Response, StatusCode, header};
use tonic::{Status, body::Body};
use tonic_web::GrpcWebLayer;
use tower::{Layer, ServiceExt, service_fn};
use turnstone_api::v1::{ErrorReason, SignIn};
use turnstone_domain::{Error, Result};
use turnstone_rpc::{catalog, frames};

use crate::{
    Gateway,
    calls::public_method,
    compression::{Coding, GZIP},
    connect,
    framing::Framing,
    openapi, reflection,
};

const GRPC_WEB: HeaderValue = HeaderValue::from_static("application/grpc-web+proto");
const GRPC_WEB_TEXT: HeaderValue = HeaderValue::from_static("application/grpc-web-text+proto");

/// Each with its media type, if it has several.
enum Protocol {
    Grpc,
    GrpcWeb(HeaderValue),
    /// Also for an unknown type, which it refuses.
    Connect(String),
}

impl Protocol {
    fn of(request: &Request<Body>) -> Self {
        let content_type = request.headers().get(header::CONTENT_TYPE);
        if content_type == Some(&frames::CONTENT_TYPE_GRPC) {
            return Self::Grpc;
        }
        let media_type = content_type
            .and_then(|value| value.to_str().ok())
            .and_then(|text| text.split(';').next())
            .unwrap_or_default();
        let media_type = media_type.trim().to_ascii_lowercase();
        match media_type.strip_suffix("+proto").unwrap_or(&media_type) {
            "application/grpc" => Self::Grpc,
            "application/grpc-web" => Self::GrpcWeb(GRPC_WEB),
            "application/grpc-web-text" => Self::GrpcWeb(GRPC_WEB_TEXT),
            _ => Self::Connect(media_type),
        }
    }
}

impl Gateway {
    /// Each protocol's future is boxed, so that a call carries and copies only its own.
    pub(crate) async fn serve(&self, request: Request<Body>, address: IpAddr) -> Response<Body> {
        // Mail scanners follow links, so a GET changes nothing. The web client has a button there.
        if let Some(method) = catalog::find_by_get_path(request.uri().path())
            && match *request.method() {
                Method::GET | Method::HEAD => !method.has_side_effects,
                ref other => other == Method::POST,
            }
        {
            return Box::pin(self.serve_plain_url(method, request, address)).await;
        }
        if request.method() != Method::POST {
            return Box::pin(self.serve_without_post(request, address)).await;
        }
        match Protocol::of(&request) {
            Protocol::Grpc => Box::pin(self.serve_grpc(request, address)).await,
            Protocol::GrpcWeb(media_type) => {
                Box::pin(self.serve_grpc_web(media_type, request, address)).await
            }
            Protocol::Connect(media_type) => {
                Box::pin(self.serve_connect(&media_type, request, address)).await
            }
        }
    }

    async fn serve_grpc_web(
        &self,
        media_type: HeaderValue,
        mut request: Request<Body>,
        address: IpAddr,
    ) -> Response<Body> {
        // The layer knows only the plain spellings, and takes the reply's encoding from `accept` alone.
        let headers = request.headers_mut();
        if media_type == GRPC_WEB_TEXT {
            headers.insert(header::ACCEPT, GRPC_WEB_TEXT);
        }
        headers.insert(header::CONTENT_TYPE, media_type);
        let grpc = service_fn(|request| async move {
            Ok::<_, Infallible>(self.serve_grpc(request, address).await)
        });
        let Ok(response) = GrpcWebLayer::new().layer(grpc).oneshot(request).await;
        response
    }

    async fn serve_grpc(&self, request: Request<Body>, address: IpAddr) -> Response<Body> {
        self.try_grpc(request, address)
            .await
            .unwrap_or_else(frames::error_response)
    }

    async fn try_grpc(
        &self,
        request: Request<Body>,
        address: IpAddr,
    ) -> Result<Response<Body>, Status> {
        if request.uri().path().starts_with(reflection::PATH_PREFIX) {
            let slot = self.0.limits.as_ref().map(|limits| {
                limits.admit_address(address, SignIn::Unspecified)?;
                limits.open_stream(None, address)
            });
            return Ok(Box::pin(self.0.reflection.answer(request, slot.transpose()?)).await);
        }
        let method = public_method(request.uri().path())?;
        let declared = Coding::declared(request.headers(), "grpc-encoding");
        let accepted = Coding::accepted(request.headers(), "grpc-accept-encoding");
        let unpack = |body| declared.unpack_frame(body);
        let framing = Framing::protobuf(accepted);
        let messages = self
            .forward(method, request, address, framing, unpack, Ok)
            .await?;
        let mut response = match method.is_stream() {
            true => frames::stream_response(messages),
            false => frames::unary_response(accepted.frame(&frames::only_reply(messages).await?)),
        };
        if accepted == Coding::Gzip {
            response.headers_mut().insert("grpc-encoding", GZIP);
        }
        Ok(response)
    }

    async fn serve_without_post(&self, request: Request<Body>, address: IpAddr) -> Response<Body> {
        let path = request.uri().path();
        let is_read = matches!(*request.method(), Method::GET | Method::HEAD);
        let is_api = ["/turnstone.", "/grpc."]
            .iter()
            .any(|prefix| path.starts_with(prefix));
        match public_method(path) {
            _ if is_read && path == openapi::PATH => openapi::answer(request.headers()).await,
            _ if is_read && !is_api => self.serve_web(request.into_parts().0, address).await,
            Ok(method) if is_read && connect::takes_get(method) => {
                self.serve_connect_get(method, request, address).await
            }
            Ok(method) => method_not_allowed(method),
            Err(error) => connect::error_response(&error.into()),
        }
    }
}

/// Refuses a request in a form that its sender can read.
pub fn refuse(request: &Request<Body>, error: Error) -> Response<Body> {
    let error = Status::from(error);
    match Protocol::of(request) {
        Protocol::Grpc => frames::error_response(error),
        Protocol::GrpcWeb(media_type) => {
            let mut response = frames::error_response(error);
            response
                .headers_mut()
                .insert(header::CONTENT_TYPE, media_type);
            response
        }
        Protocol::Connect(_) => connect::error_response(&error),
    }
}

fn method_not_allowed(method: &catalog::Method) -> Response<Body> {
    let allowed = match connect::takes_get(method) {
        true => "GET, HEAD, POST",
        false => "POST",
    };
    let mut response = connect::error_response(
        &Error::new(ErrorReason::UnknownMethod, "Call this RPC with POST.").into(),
    );
    *response.status_mut() = StatusCode::METHOD_NOT_ALLOWED;
    response
        .headers_mut()
        .insert(header::ALLOW, HeaderValue::from_static(allowed));
    response
}
