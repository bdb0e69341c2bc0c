//! RPCs with a `get_path`: the query holds the request's fields, and the reply's document is the body.

use std::net::IpAddr;

use bytes::Bytes;
use http::{HeaderValue, Request, Response, header};
use http_body_util::Full;
use prost::Message;
use prost_reflect::{DynamicMessage, FieldDescriptor, Kind, MessageDescriptor, Value};
use tonic::{Status, body::Body};
use turnstone_api::v1::Document;
use turnstone_domain::{Error, Result, variant};
use turnstone_rpc::{catalog::Method, frames};

use crate::{Gateway, compression::Coding, connect, framing::Framing};

/// Nothing in a document may run or load, whatever it holds.
const POLICY: HeaderValue = HeaderValue::from_static("default-src 'none'; sandbox");
/// An SVG file may colour itself with styles of its own.
const PICTURE_POLICY: HeaderValue =
    HeaderValue::from_static("default-src 'none'; style-src 'unsafe-inline'; sandbox");
const PLAIN_TEXT: HeaderValue = HeaderValue::from_static("text/plain; charset=utf-8");

impl Gateway {
    pub(crate) async fn serve_plain_url(
        &self,
        method: &'static Method,
        request: Request<Body>,
        address: IpAddr,
    ) -> Response<Body> {
        let accepted = request.headers().get(header::ACCEPT);
        let is_browser = accepted.is_some_and(|types| types.as_bytes().starts_with(b"text/html"));
        let document = self.fetch_document(method, request, address).await;
        document.unwrap_or_else(|error| {
            let mut response = connect::error_response(&error);
            // A person who followed a link, such as a stale one from a mail, needs only the sentence.
            if is_browser {
                *response.body_mut() = Body::new(Full::from(error.message().to_owned()));
                response
                    .headers_mut()
                    .insert(header::CONTENT_TYPE, PLAIN_TEXT);
            }
            response
        })
    }

    async fn fetch_document(
        &self,
        method: &'static Method,
        request: Request<Body>,
        address: IpAddr,
    ) -> Result<Response<Body>, Status> {
        let message = read_query(
            method.descriptor.input(),
            request.uri().query().unwrap_or_default(),
        );
        let reply = frames::only_reply(
            self.forward(
                method,
                request,
                address,
                Framing::protobuf(Coding::Identity),
                Ok,
                |_| message,
            )
            .await?,
        )
        .await?;
        let reply =
            DynamicMessage::decode(method.descriptor.output(), reply).map_err(Error::fault)?;
        let document = reply
            .get_field_by_name("document")
            .and_then(|field| field.as_message()?.transcode_to::<Document>().ok());
        let document =
            document.ok_or_else(|| Error::fault("an RPC with a get_path gave no document"))?;
        let (policy, body) = match document.data.is_empty() {
            true => (POLICY, document.text.into_bytes()),
            false => (PICTURE_POLICY, document.data),
        };
        let mut response = Response::builder()
            .header(header::CONTENT_TYPE, document.content_type)
            .header(header::X_CONTENT_TYPE_OPTIONS, "nosniff")
            .header(header::REFERRER_POLICY, "no-referrer")
            .header(header::CONTENT_SECURITY_POLICY, policy);
        if document.immutable {
            response = response.header(header::CACHE_CONTROL, "max-age=31536000, immutable");
        }
        response
            .body(Body::new(Full::from(body)))
            .map_err(|error| Error::fault(error).into())
    }
}

/// Unknown parameters are passed over, since sites add their own to a link that is shared.
fn read_query(descriptor: MessageDescriptor, query: &str) -> Result<Bytes> {
    let mut message = DynamicMessage::new(descriptor.clone());
    for (name, text) in form_urlencoded::parse(query.as_bytes()) {
        let Some(field) = descriptor
            .get_field_by_name(&name)
            .or_else(|| descriptor.get_field_by_json_name(&name))
        else {
            continue;
        };
        let read = |text| {
            read_value(&field, text).ok_or_else(|| {
                Error::invalid_field(format!("The value of {name} is not one that it can have."))
            })
        };
        match message.get_field_mut(&field) {
            Value::List(items) => {
                for item in text.split([',', ' ']).filter(|item| !item.is_empty()) {
                    items.push(read(item)?);
                }
            }
            single => *single = read(&text)?,
        }
    }
    Ok(message.encode_to_vec().into())
}

fn read_value(field: &FieldDescriptor, text: &str) -> Option<Value> {
    let Kind::Enum(names) = field.kind() else {
        return (field.kind() == Kind::String).then(|| Value::String(text.to_owned()));
    };
    if names.name() == "Variant"
        && let Ok(known) = text.parse::<turnstone_rules_core::Variant>()
    {
        return Some(Value::EnumNumber(variant::to_proto(known)));
    }
    // `COLOR_WHITE`, or just `white`.
    let value = [text.to_owned(), format!("{}_{text}", names.name())]
        .into_iter()
        .find_map(|name| names.get_value_by_name(&name.to_ascii_uppercase()));
    value.map(|value| Value::EnumNumber(value.number()))
}
