use bytes::Bytes;
use prost::Message;
use prost_reflect::DynamicMessage;
use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, Result};
use turnstone_rpc::catalog::Method;

/// A parser's complaint can quote the input, which may be as large as a request.
const LONGEST_CAUSE: usize = 200;

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Encoding {
    Json,
    Protobuf,
}

impl Encoding {
    pub fn for_call(method: &Method, media_type: &str) -> Result<Self> {
        let encoding = [Self::Json, Self::Protobuf]
            .into_iter()
            .find(|e| e.media_type(method) == media_type);
        encoding.ok_or_else(|| {
            let mut sentence = format!("Send `content-type: {}`, or use gRPC.", Self::Json.media_type(method));
            if method.is_stream() {
                sentence += " This RPC streams, so the message goes behind a zero byte and its length in 4 bytes.";
            }
            Error::new(ErrorReason::UnsupportedEncoding, sentence)
        })
    }

    pub fn media_type(self, method: &Method) -> &'static str {
        match (self, method.is_stream()) {
            (Self::Json, false) => "application/json",
            (Self::Json, true) => "application/connect+json",
            (Self::Protobuf, false) => "application/proto",
            (Self::Protobuf, true) => "application/connect+proto",
        }
    }

    /// A request as protobuf. An unknown JSON field is refused, since it is most likely a typo.
    pub fn read(self, method: &Method, body: Bytes) -> Result<Bytes> {
        let json = body
            .strip_prefix("\u{feff}".as_bytes())
            .unwrap_or(&body)
            .trim_ascii();
        match self {
            Self::Protobuf => Ok(body),
            Self::Json if json.is_empty() => Ok(Bytes::new()),
            Self::Json => {
                let mut parser = serde_json::Deserializer::from_slice(json);
                let message = DynamicMessage::deserialize(method.descriptor.input(), &mut parser);
                let message = message
                    .and_then(|message| parser.end().map(|()| message))
                    .map_err(|cause| {
                        let cause: String = cause.to_string().chars().take(LONGEST_CAUSE).collect();
                        let sentence = format!(
                            "The JSON does not fit {}: {cause}.",
                            method.descriptor.input().name()
                        );
                        Error::new(ErrorReason::MalformedRequest, sentence)
                    })?;
                Ok(message.encode_to_vec().into())
            }
        }
    }

    pub fn write(self, method: &Method, reply: Bytes) -> Result<Bytes> {
        if self == Self::Protobuf {
            return Ok(reply);
        }
        let message =
            DynamicMessage::decode(method.descriptor.output(), reply).map_err(Error::fault)?;
        serde_json::to_vec(&message)
            .map(Bytes::from)
            .map_err(Error::fault)
    }
}
