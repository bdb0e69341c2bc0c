//! The Connect protocol: plain JSON or protobuf for a unary call, and envelopes for a stream.

mod encoding;
mod errors;
mod query;

use std::net::IpAddr;

use bytes::Bytes;
use futures_util::StreamExt;
use http::{HeaderValue, Request, Response, header};
use http_body::Frame;
use http_body_util::Full;
use serde_json::json;
use tonic::{Status, body::Body};
use turnstone_domain::Result;
use turnstone_rpc::{catalog::Method, frames};

use crate::{
    Gateway,
    calls::public_method,
    compression::{Coding, GZIP},
    framing::Framing,
};
pub use encoding::Encoding;
pub use errors::error_response;

const END_OF_STREAM: u8 = 0b10;

pub fn takes_get(method: &Method) -> bool {
    !method.has_side_effects && !method.is_stream()
}

/// A whole body, compressed if that is accepted and worth it.
pub fn whole_response(body: Bytes, media_type: &'static str, accepted: Coding) -> Response<Body> {
    let packed = accepted.pack(&body);
    let is_packed = packed.is_some();
    let mut response = response(Body::new(Full::new(packed.unwrap_or(body))), media_type);
    let headers = response.headers_mut();
    headers.insert(header::VARY, HeaderValue::from_static("accept-encoding"));
    if is_packed {
        headers.insert(header::CONTENT_ENCODING, GZIP);
    }
    response
}

fn response(body: Body, media_type: &'static str) -> Response<Body> {
    let mut response = Response::new(body);
    let headers = response.headers_mut();
    headers.insert(header::CONTENT_TYPE, HeaderValue::from_static(media_type));
    headers.insert(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    response
}

impl Gateway {
    pub(crate) async fn serve_connect(
        &self,
        media_type: &str,
        request: Request<Body>,
        address: IpAddr,
    ) -> Response<Body> {
        let answer = async {
            let method = public_method(request.uri().path())?;
            let encoding = Encoding::for_call(method, media_type)?;
            if method.is_stream() {
                return Ok(self.stream(method, encoding, request, address).await);
            }
            let declared = Coding::declared(request.headers(), "content-encoding");
            let unpack = |body| declared.unpack(body);
            self.unary(method, encoding, unpack, request, address).await
        };
        answer.await.unwrap_or_else(|error| error_response(&error))
    }

    pub(crate) async fn serve_connect_get(
        &self,
        method: &'static Method,
        request: Request<Body>,
        address: IpAddr,
    ) -> Response<Body> {
        let answer = async {
            let query = query::read(request.uri().query().unwrap_or_default())?;
            let unpack = |_| query.coding.unpack(query.message);
            self.unary(method, query.encoding, unpack, request, address)
                .await
        };
        let mut response = answer.await.unwrap_or_else(|error| error_response(&error));
        // A reply may be private, and a cached game would be stale.
        let no_store = HeaderValue::from_static("no-store");
        response
            .headers_mut()
            .insert(header::CACHE_CONTROL, no_store);
        response
    }

    async fn unary(
        &self,
        method: &'static Method,
        encoding: Encoding,
        unpack: impl FnOnce(Bytes) -> Result<Bytes>,
        request: Request<Body>,
        address: IpAddr,
    ) -> Result<Response<Body>, Status> {
        let accepted = Coding::accepted(request.headers(), "accept-encoding");
        let decode = |message| encoding.read(method, message);
        let framing = Framing {
            encoding,
            coding: accepted,
        };
        let messages = self
            .forward(method, request, address, framing, unpack, decode)
            .await?;
        let reply = encoding.write(method, frames::only_reply(messages).await?)?;
        Ok(whole_response(reply, encoding.media_type(method), accepted))
    }

    /// A stream's HTTP status is always 200. Its last envelope holds the error, if there is one.
    async fn stream(
        &self,
        method: &'static Method,
        encoding: Encoding,
        request: Request<Body>,
        address: IpAddr,
    ) -> Response<Body> {
        let declared = Coding::declared(request.headers(), "connect-content-encoding");
        let accepted = Coding::accepted(request.headers(), "connect-accept-encoding");
        let unpack = |body| declared.unpack_frame(body);
        let decode = |message| encoding.read(method, message);
        let framing = Framing {
            encoding,
            coding: accepted,
        };
        let messages = self
            .forward(method, request, address, framing, unpack, decode)
            .await;
        let mut messages =
            messages.unwrap_or_else(|error| futures_util::stream::iter([Err(error)]).boxed());
        let body = frames::body_of(async_stream::stream! {
            let end = loop {
                match messages.next().await {
                    Some(Ok(frame)) => yield Frame::data(frame),
                    Some(Err(error)) => break json!({ "error": errors::to_json(&error) }),
                    None => break json!({}),
                }
            };
            yield Frame::data(frames::frame(END_OF_STREAM, end.to_string().as_bytes()));
        });
        let mut response = response(body, encoding.media_type(method));
        if accepted == Coding::Gzip {
            response
                .headers_mut()
                .insert("connect-content-encoding", GZIP);
        }
        response
    }
}
