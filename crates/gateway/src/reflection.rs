//! Server reflection, v1 and v1alpha, over the public protos only.

use std::convert::Infallible;

use http::{HeaderMap, HeaderValue, Request, Response};
use http_body_util::BodyExt;
use prost_types::FileDescriptorSet;
use tonic::{Code, body::Body};
use tonic_reflection::server::Builder;
use tower::{ServiceExt, util::BoxCloneSyncService};
use turnstone_rpc::{catalog::DESCRIPTORS, mesh::LARGEST_REQUEST};

use crate::limits::StreamSlot;

pub const PATH_PREFIX: &str = "/grpc.reflection.";

type Handler = BoxCloneSyncService<Request<Body>, Response<Body>, Infallible>;

pub struct Reflection {
    v1: Handler,
    v1alpha: Handler,
}

impl Reflection {
    pub fn new() -> Self {
        const VALID: &str = "descriptors are checked when they are built";
        let builder = || {
            let public = DESCRIPTORS
                .file_descriptor_protos()
                .filter(|file| !file.package().contains(".internal."));
            Builder::configure().register_file_descriptor_set(FileDescriptorSet {
                file: public.cloned().collect(),
            })
        };
        Self {
            v1: Handler::new(
                builder()
                    .build_v1()
                    .expect(VALID)
                    .max_decoding_message_size(LARGEST_REQUEST),
            ),
            v1alpha: Handler::new(
                builder()
                    .build_v1alpha()
                    .expect(VALID)
                    .max_decoding_message_size(LARGEST_REQUEST),
            ),
        }
    }

    pub async fn answer(&self, request: Request<Body>, slot: Option<StreamSlot>) -> Response<Body> {
        let handler = if request.uri().path().contains(".v1alpha.") {
            &self.v1alpha
        } else {
            &self.v1
        };
        let Ok(mut response) = handler.clone().oneshot(request).await;
        blame_the_request(response.headers_mut());
        response.map(|body| {
            Body::new(body.map_frame(move |mut frame| {
                let _held_until_the_body_is_dropped = &slot;
                frame.trailers_mut().map(blame_the_request);
                frame
            }))
        })
    }
}

/// The service can only fail on a request that it cannot decode, which tonic calls INTERNAL.
fn blame_the_request(headers: &mut HeaderMap) {
    if let Some(status) = headers.get_mut("grpc-status")
        && Code::from_bytes(status.as_bytes()) == Code::Internal
    {
        *status = HeaderValue::from(Code::InvalidArgument as i32);
    }
}
