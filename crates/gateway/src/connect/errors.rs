use base64::{Engine, prelude::BASE64_STANDARD_NO_PAD};
use http::{HeaderValue, Response, StatusCode, header};
use http_body_util::Full;
use prost::Message;
use prost_reflect::DynamicMessage;
use serde_json::{Value, json};
use tonic::{Code, Status, body::Body};
use tonic_types::StatusExt;
use turnstone_api::v1::ErrorReason;
use turnstone_rpc::{catalog::DESCRIPTORS, mesh::code_name};

pub fn to_json(status: &Status) -> Value {
    let details = tonic_types::pb::Status::decode(status.details())
        .unwrap_or_default()
        .details;
    let details = details.iter().map(|detail| {
        let name = detail.type_url.rsplit('/').next().unwrap_or_default();
        let descriptor = DESCRIPTORS.get_message_by_name(name);
        let readable = descriptor.and_then(|descriptor| DynamicMessage::decode(descriptor, &*detail.value).ok());
        json!({ "type": name, "value": BASE64_STANDARD_NO_PAD.encode(&detail.value), "debug": readable })
    });
    json!({ "code": code_name(status.code()), "message": status.message(), "details": details.collect::<Value>() })
}

pub fn error_response(status: &Status) -> Response<Body> {
    let mut response = Response::new(Body::new(Full::from(to_json(status).to_string())));
    let http_status = http_status(status);
    *response.status_mut() = http_status;
    let headers = response.headers_mut();
    if http_status == StatusCode::UNAUTHORIZED {
        let challenge = match ErrorReason::of(status) {
            Some(ErrorReason::TokenInvalid) => {
                "Bearer realm=\"turnstone\", error=\"invalid_token\""
            }
            _ => "Bearer realm=\"turnstone\"",
        };
        headers.insert(
            header::WWW_AUTHENTICATE,
            HeaderValue::from_static(challenge),
        );
    }
    headers.insert(
        header::CONTENT_TYPE,
        HeaderValue::from_static("application/json"),
    );
    headers.insert(
        header::X_CONTENT_TYPE_OPTIONS,
        HeaderValue::from_static("nosniff"),
    );
    if let Some(wait) = status
        .get_details_retry_info()
        .and_then(|info| info.retry_delay)
    {
        headers.insert(header::RETRY_AFTER, HeaderValue::from(wait.as_secs() + 1));
    }
    response
}

fn http_status(status: &Status) -> StatusCode {
    match (ErrorReason::of(status), status.code()) {
        (Some(ErrorReason::UnknownMethod), _) | (_, Code::NotFound) => StatusCode::NOT_FOUND,
        (Some(ErrorReason::UnsupportedEncoding), _) => StatusCode::UNSUPPORTED_MEDIA_TYPE,
        (_, Code::InvalidArgument | Code::FailedPrecondition | Code::OutOfRange) => {
            StatusCode::BAD_REQUEST
        }
        (_, Code::Unauthenticated) => StatusCode::UNAUTHORIZED,
        (_, Code::PermissionDenied) => StatusCode::FORBIDDEN,
        (_, Code::AlreadyExists | Code::Aborted) => StatusCode::CONFLICT,
        (_, Code::ResourceExhausted) => StatusCode::TOO_MANY_REQUESTS,
        (_, Code::Unimplemented) => StatusCode::NOT_IMPLEMENTED,
        (_, Code::Unavailable) => StatusCode::SERVICE_UNAVAILABLE,
        (_, Code::DeadlineExceeded) => StatusCode::GATEWAY_TIMEOUT,
        _ => StatusCode::INTERNAL_SERVER_ERROR,
    }
}
