//! gRPC bodies as whole, undecoded messages, for the code that routes calls.

use std::convert::Infallible;

use bytes::{Buf, BufMut, Bytes, BytesMut};
use futures_util::{Stream, StreamExt, TryStreamExt, stream::BoxStream};
use http::{HeaderMap, HeaderValue, Response, header::CONTENT_TYPE};
use http_body::Frame;
use http_body_util::{BodyExt, Full, StreamBody};
use tokio_util::sync::CancellationToken;
use tonic::{Code, Status, body::Body};
use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, Refuse, Result};

use crate::catalog::Method;

/// A flag byte and a length.
const PREFIX_LENGTH: usize = 5;
pub const CONTENT_TYPE_GRPC: HeaderValue = HeaderValue::from_static("application/grpc");

/// The messages of a reply. An error is the last item.
pub type Messages = BoxStream<'static, Result<Bytes, Status>>;

pub fn frame(flags: u8, message: &[u8]) -> Bytes {
    let mut framed = BytesMut::with_capacity(PREFIX_LENGTH + message.len());
    framed.put_u8(flags);
    framed.put_u32(message.len() as u32);
    framed.put_slice(message);
    framed.freeze()
}

/// The length of the first frame, if `buffer` holds all of it.
fn whole_frame_length(buffer: &[u8]) -> Option<usize> {
    let length = PREFIX_LENGTH + buffer.get(1..PREFIX_LENGTH)?.get_u32() as usize;
    (length <= buffer.len()).then_some(length)
}

/// The flags and the message of a request body that must hold exactly one.
pub fn only_frame(body: Bytes) -> Result<(u8, Bytes)> {
    if whole_frame_length(&body) != Some(body.len()) {
        let sentence =
            "The body must be one message, behind a zero byte and its length in 4 bytes.";
        return ErrorReason::MalformedRequest.refuse(sentence);
    }
    Ok((body[0], body.slice(PREFIX_LENGTH..)))
}

pub fn decode<M: prost::Message + Default>(message: &[u8]) -> Result<M> {
    M::decode(message).map_err(|error| {
        let sentence = format!("The message is malformed: {error}.");
        Error::new(ErrorReason::MalformedRequest, sentence)
    })
}

/// `None` if the headers hold no status. Metadata is dropped, since it describes another hop.
fn verdict(headers: &HeaderMap) -> Option<Result<(), Status>> {
    if headers.get("grpc-status")? == "0" {
        return Some(Ok(()));
    }
    let status = Status::from_header_map(headers)?;
    let details = Bytes::copy_from_slice(status.details());
    Some(Err(Status::with_details(
        status.code(),
        status.message(),
        details,
    )))
}

/// Splits a reply into its messages. A connection that breaks shows as UNAVAILABLE.
pub(crate) fn read_reply(response: Response<Body>) -> Result<Messages, Status> {
    if let Some(verdict) = verdict(response.headers()) {
        return verdict.map(|()| futures_util::stream::empty().boxed());
    }
    let mut body = response.into_body();
    Ok(Box::pin(async_stream::try_stream! {
        let mut pending = Bytes::new();
        loop {
            let next = body.frame().await.ok_or_else(|| Error::unavailable("a reply was cut short"))?;
            match next.map_err(Error::unavailable)?.into_data() {
                Ok(data) if pending.is_empty() => pending = data,
                Ok(data) => pending = [pending, data].concat().into(),
                Err(trailers) => {
                    let verdict = trailers.trailers_ref().and_then(verdict);
                    verdict.ok_or_else(|| Error::unavailable("a reply had no status"))??;
                    break;
                }
            }
            while let Some(length) = whole_frame_length(&pending) {
                yield pending.split_to(length).slice(PREFIX_LENGTH..);
            }
        }
    }))
}

fn trailers(status: &Status) -> HeaderMap {
    let mut trailers = HeaderMap::new();
    if status.add_header(&mut trailers).is_err() {
        trailers.insert("grpc-status", HeaderValue::from(status.code() as i32));
    }
    trailers
}

fn response(body: Body) -> Response<Body> {
    let mut response = Response::new(body);
    response
        .headers_mut()
        .insert(CONTENT_TYPE, CONTENT_TYPE_GRPC);
    response
}

pub fn error_response(status: Status) -> Response<Body> {
    let is_about_encoding = ErrorReason::of(&status) == Some(ErrorReason::UnsupportedEncoding);
    let mut response = status.into_http();
    if is_about_encoding {
        response
            .headers_mut()
            .insert("grpc-accept-encoding", HeaderValue::from_static("gzip"));
    }
    response
}

pub fn unary_response(frame: Bytes) -> Response<Body> {
    let ok = HeaderMap::from_iter([(Status::GRPC_STATUS, HeaderValue::from_static("0"))]);
    let ok = std::future::ready(Some(Ok(ok)));
    // `map_frame` hides the length, which leaves out the trailers that gRPC-Web puts in the body.
    response(Body::new(
        Full::new(frame).with_trailers(ok).map_frame(|frame| frame),
    ))
}

/// The one message of a unary reply.
pub async fn only_reply(mut messages: Messages) -> Result<Bytes, Status> {
    messages
        .next()
        .await
        .unwrap_or_else(|| Err(Error::unavailable("a reply was empty").into()))
}

pub async fn response_for(method: &Method, messages: Messages) -> Result<Response<Body>, Status> {
    match method.is_stream() {
        true => Ok(stream_response(
            messages.map_ok(|message| frame(0, &message)).boxed(),
        )),
        false => Ok(unary_response(frame(0, &only_reply(messages).await?))),
    }
}

/// For messages that have been framed.
pub fn stream_response(mut frames: Messages) -> Response<Body> {
    response(body_of(async_stream::stream! {
        let status = loop {
            match frames.next().await {
                Some(Ok(frame)) => yield Frame::data(frame),
                Some(Err(status)) => break status,
                None => break Status::new(Code::Ok, ""),
            }
        };
        yield Frame::trailers(trailers(&status));
    }))
}

/// Keeps `guard` for as long as the response's body lives.
pub fn holding(response: Response<Body>, guard: impl Send + 'static) -> Response<Body> {
    response.map(|body| {
        Body::new(body.map_err(move |error| {
            let _ = &guard;
            error
        }))
    })
}

pub fn body_of(frames: impl Stream<Item = Frame<Bytes>> + Send + 'static) -> Body {
    Body::new(StreamBody::new(frames.map(Ok::<_, Infallible>)))
}

/// Counts a stream as open for as long as it lives, and ends it when the process shuts down.
pub fn until_shutdown(messages: Messages, closing: CancellationToken) -> Messages {
    struct Open(metrics::Gauge);
    impl Drop for Open {
        fn drop(&mut self) {
            self.0.decrement(1);
        }
    }
    let open = Open(metrics::gauge!("turnstone_open_streams"));
    open.0.increment(1);
    until(messages, async move {
        let _open = open;
        closing.cancelled().await;
        Error::new(
            ErrorReason::ServiceUnavailable,
            "The server is restarting. Call again.",
        )
    })
}

/// Ends `messages` with the error that `interruption` gives, if that comes first.
pub fn until(
    mut messages: Messages,
    interruption: impl Future<Output = Error> + Send + 'static,
) -> Messages {
    let mut interruption = Box::pin(interruption);
    Box::pin(async_stream::try_stream! {
        loop {
            let next = tokio::select! {
                biased;
                error = &mut interruption => Some(Err(error.into())),
                next = messages.next() => next,
            };
            let Some(message) = next else { break };
            yield message?;
        }
    })
}
