//! gzip, in both directions.

use std::io::{Read, Write};

use bytes::Bytes;
use flate2::{Compression, read::MultiGzDecoder, write::GzEncoder};
use http::{HeaderMap, HeaderValue};
use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, Refuse, Result};
use turnstone_rpc::{frames, mesh::LARGEST_REQUEST};

/// A smaller message gains little, and most replies to a move are smaller.
const SMALLEST_COMPRESSED: usize = 1024;
pub const GZIP: HeaderValue = HeaderValue::from_static("gzip");

#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Coding {
    Identity,
    Gzip,
    Unknown,
}

impl Coding {
    pub fn named(name: &[u8]) -> Self {
        match &*name.trim_ascii().to_ascii_lowercase() {
            b"" | b"identity" => Self::Identity,
            b"gzip" => Self::Gzip,
            _ => Self::Unknown,
        }
    }

    /// The one that a request's `header` declares.
    pub fn declared(headers: &HeaderMap, header: &str) -> Self {
        headers
            .get(header)
            .map_or(Self::Identity, |name| Self::named(name.as_bytes()))
    }

    /// The best of those that a request's `header` lists.
    pub fn accepted(headers: &HeaderMap, header: &str) -> Self {
        let lists = headers
            .get_all(header)
            .into_iter()
            .flat_map(HeaderValue::to_str);
        let is_gzip = |item: &str| {
            let (name, weight) = item.split_once(';').unwrap_or((item, ""));
            let is_refused = weight.trim().trim_start_matches("q=").parse() == Ok(0.0);
            name.trim().eq_ignore_ascii_case("gzip") && !is_refused
        };
        match lists.flat_map(|list| list.split(',')).any(is_gzip) {
            true => Self::Gzip,
            false => Self::Identity,
        }
    }

    /// The size limit of a request holds for what it unpacks to.
    pub fn unpack(self, body: Bytes) -> Result<Bytes> {
        match self {
            Self::Unknown => ErrorReason::UnsupportedEncoding
                .refuse("Send the request uncompressed, or with gzip."),
            Self::Gzip if !body.is_empty() => {
                let mut plain = Vec::new();
                let mut limited = MultiGzDecoder::new(&*body).take(LARGEST_REQUEST as u64 + 1);
                limited.read_to_end(&mut plain).map_err(|_| {
                    Error::new(ErrorReason::MalformedRequest, "The body is not whole gzip.")
                })?;
                if plain.len() > LARGEST_REQUEST {
                    let sentence = "A request may be at most 1 MiB, also when it is unpacked.";
                    return ErrorReason::RequestTooLarge.refuse(sentence);
                }
                Ok(plain.into())
            }
            _ => Ok(body),
        }
    }

    /// For a body of one frame, whose flag says whether it is compressed.
    pub fn unpack_frame(self, body: Bytes) -> Result<Bytes> {
        match frames::only_frame(body)? {
            (0, message) => Ok(message),
            (1, message) if self != Self::Identity => self.unpack(message),
            _ => Self::Unknown.unpack(Bytes::new()),
        }
    }

    /// `None` if it is better sent as it is.
    pub fn pack(self, message: &[u8]) -> Option<Bytes> {
        if self != Self::Gzip || message.len() < SMALLEST_COMPRESSED {
            return None;
        }
        let mut encoder = GzEncoder::new(Vec::new(), Compression::fast());
        encoder.write_all(message).ok()?;
        encoder.finish().ok().map(Bytes::from)
    }

    pub fn frame(self, message: &[u8]) -> Bytes {
        match self.pack(message) {
            Some(packed) => frames::frame(1, &packed),
            None => frames::frame(0, message),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn gzip_is_used_only_where_it_is_listed_with_a_weight() {
        let accepts = |list| {
            let headers = HeaderMap::from_iter([(
                http::header::ACCEPT_ENCODING,
                HeaderValue::from_static(list),
            )]);
            Coding::accepted(&headers, "accept-encoding") == Coding::Gzip
        };
        let lists = [
            "gzip",
            "br, GZIP;q=0.5",
            "identity,deflate,gzip",
            "gzip;q=0",
            "gzip; q=0.00",
            "br",
            "",
        ];
        assert_eq!(
            lists.map(accepts),
            [true, true, true, false, false, false, false]
        );
    }

    #[test]
    fn the_limit_holds_for_what_a_body_unpacks_to() {
        let unpacked = |length| {
            let packed = Coding::Gzip.pack(&vec![b' '; length]).unwrap();
            Coding::Gzip
                .unpack(packed)
                .map(|plain| plain.len())
                .map_err(|error| error.reason())
        };
        assert_eq!(unpacked(LARGEST_REQUEST), Ok(LARGEST_REQUEST));
        assert_eq!(
            unpacked(LARGEST_REQUEST + 1),
            Err(ErrorReason::RequestTooLarge)
        );
    }
}
