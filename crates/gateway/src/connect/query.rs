//! A GET's request, which is in its query.

use base64::{Engine, prelude::BASE64_URL_SAFE_NO_PAD};
use bytes::Bytes;
use percent_encoding::percent_decode_str;
use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, Refuse, Result};

use super::encoding::Encoding;
use crate::compression::Coding;

pub struct Query {
    pub encoding: Encoding,
    pub coding: Coding,
    pub message: Bytes,
}

pub fn read(query: &str) -> Result<Query> {
    // As bytes, since a message need not be text.
    let parameter = |name: &str| -> Vec<u8> {
        let mut pairs = query.split('&').filter_map(|pair| pair.split_once('='));
        let value = pairs.find(|pair| pair.0 == name).unwrap_or_default().1;
        percent_decode_str(&value.replace('+', " ")).collect()
    };
    let encoding = match &*parameter("encoding") {
        b"json" => Encoding::Json,
        b"proto" => Encoding::Protobuf,
        _ => {
            let sentence =
                "Use POST, or put the request in the query: ?encoding=json&message=JSON.";
            return ErrorReason::UnsupportedEncoding.refuse(sentence);
        }
    };
    let mut message = parameter("message");
    if parameter("base64") == b"1" {
        message.retain(|&byte| byte != b'=');
        message = BASE64_URL_SAFE_NO_PAD.decode(message).map_err(|_| {
            Error::new(
                ErrorReason::MalformedRequest,
                "The message is not URL-safe base64.",
            )
        })?;
    }
    Ok(Query {
        encoding,
        coding: Coding::named(&parameter("compression")),
        message: message.into(),
    })
}
