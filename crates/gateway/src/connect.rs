//! The Connect protocol: plain JSON or protobuf for a unary call, and envelopes for a stream.

mod encoding;
mod errors;

use std::net::IpAddr;

use futures_util::StreamExt;
use http::{HeaderValue, Request, Response, header};
use http_body::Frame;
use http_body_util::Full;
use serde_json::json;
use tonic::{Status, body::Body};
use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, Result};
use turnstone_rpc::{catalog::Method, frames};

use crate::{Gateway, calls::public_method};
use encoding::Encoding;
pub use errors::error_response;

const END_OF_STREAM: u8 = 0b10;

impl Gateway {
    pub(crate) async fn serve_connect(
        &self,
        media_type: &str,
        request: Request<Body>,
        address: IpAddr,
    ) -> Response<Body> {
        self.try_connect(media_type, request, address)
            .await
            .unwrap_or_else(|error| error_response(&error))
    }

    async fn try_connect(
        &self,
        media_type: &str,
        request: Request<Body>,
        address: IpAddr,
    ) -> Result<Response<Body>, Status> {
        let method = public_method(request.uri().path())?;
        let encoding = Encoding::for_call(method, media_type)?;
        if request
            .headers()
            .get(header::CONTENT_ENCODING)
            .is_some_and(|coding| coding != "identity")
        {
            return Err(Error::new(
                ErrorReason::UnsupportedEncoding,
                "Send the request uncompressed.",
            )
            .into());
        }
        let body = if method.is_stream() {
            self.stream_body(method, encoding, request, address).await
        } else {
            let messages = self
                .forward(method, request, address, |body| encoding.read(method, body))
                .await?;
            Body::new(Full::new(
                encoding.write(method, frames::only_reply(messages).await?)?,
            ))
        };
        let mut response = Response::new(body);
        let headers = response.headers_mut();
        headers.insert(
            header::CONTENT_TYPE,
            HeaderValue::from_static(encoding.media_type(method)),
        );
        headers.insert(
            header::X_CONTENT_TYPE_OPTIONS,
            HeaderValue::from_static("nosniff"),
        );
        Ok(response)
    }

    /// A stream's HTTP status is always 200. Its last envelope holds the error, if there is one.
    async fn stream_body(
        &self,
        method: &'static Method,
        encoding: Encoding,
        request: Request<Body>,
        address: IpAddr,
    ) -> Body {
        let decode = |body| encoding.read(method, frames::only_message(body)?);
        let messages = self.forward(method, request, address, decode).await;
        let mut messages =
            messages.unwrap_or_else(|error| futures_util::stream::iter([Err(error)]).boxed());
        frames::body_of(async_stream::stream! {
            let end = loop {
                match messages.next().await.map(|message| Ok(encoding.write(method, message?)?)) {
                    Some(Ok(message)) => yield Frame::data(frames::frame(0, &message)),
                    Some(Err(error)) => break json!({ "error": errors::to_json(&error) }),
                    None => break json!({}),
                }
            };
            yield Frame::data(frames::frame(END_OF_STREAM, end.to_string().as_bytes()));
        })
    }
}
