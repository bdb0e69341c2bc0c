use std::{
    mem,
    net::IpAddr,
    time::{Duration, Instant},
};

use bytes::Bytes;
use http::{HeaderMap, HeaderValue, Request, header};
use http_body::Frame;
use http_body_util::{BodyExt, Full, Limited};
use tokio::time::timeout;
use tonic::body::Body;
use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, Refuse, Result};

use crate::{
    Principal, Rpc,
    catalog::{self, Method},
    frames,
};

pub const LARGEST_REQUEST: usize = 1 << 20;
const CALLER_HEADER: &str = "x-turnstone-caller";
const ADDRESS_HEADER: &str = "x-turnstone-address";
const USER_AGENT_HEADER: &str = "x-turnstone-user-agent";
const DELAY_HEADER: &str = "x-turnstone-delay-ms";
pub const LONGEST_CALL: Duration = Duration::from_secs(10);
const SLOWEST_BODY: Duration = Duration::from_secs(10);
/// A body is held in blocks until it is whole. One buffer that grew would take three times its bytes.
const BODY_BLOCK: usize = 16 << 10;

/// One request, in a form that can be sent more than once.
#[derive(Clone)]
pub struct Call {
    pub method: &'static Method,
    pub message: Bytes,
    pub caller: Option<Principal>,
    pub address: Option<IpAddr>,
    /// Only for a call that logs in.
    pub user_agent: Option<Box<str>>,
    /// The headers that continue another process's trace.
    pub(super) trace: HeaderMap,
    /// The caller's own time limit.
    pub timeout: Option<Duration>,
    /// The server's.
    pub longest: Duration,
    /// When the request reached the first Turnstone process on its way.
    pub received_at: Instant,
}

impl Call {
    pub fn new(method: &'static Method, message: Bytes) -> Self {
        Self {
            method,
            message,
            caller: None,
            address: None,
            user_agent: None,
            trace: HeaderMap::new(),
            timeout: None,
            longest: LONGEST_CALL,
            received_at: Instant::now(),
        }
    }

    pub fn of<R: Rpc>(request: R) -> Self {
        Self::new(catalog::of::<R>(), request.encode_to_vec().into())
    }

    pub fn class(&self) -> turnstone_api::v1::Admission {
        self.method.class(self.caller.is_some())
    }

    /// Reads a gRPC request from inside the cluster, whose identity headers can be trusted.
    pub async fn from_request(request: Request<Body>) -> Result<Self> {
        let (head, body) = request.into_parts();
        let method = catalog::find(head.uri.path()).ok_or_else(catalog::unknown_method)?;
        // Twice the public limit, since a message can grow when it is translated from JSON.
        let (_, message) = frames::only_frame(
            read_body(body, 2 * LARGEST_REQUEST, (), |(), _| Ok(()))
                .await?
                .0,
        )?;
        let header = |name| head.headers.get(name)?.to_str().ok();
        let delay = header(DELAY_HEADER).and_then(|millis| millis.parse().ok());
        let now = Instant::now();
        Ok(Self {
            method,
            message,
            caller: header(CALLER_HEADER).and_then(Principal::parse),
            address: header(ADDRESS_HEADER).and_then(|address| address.parse().ok()),
            user_agent: header(USER_AGENT_HEADER).map(Into::into),
            trace: super::telemetry::trace_of(&head.headers),
            timeout: requested_timeout(&head.headers),
            longest: LONGEST_CALL,
            received_at: now
                .checked_sub(Duration::from_millis(delay.unwrap_or(0)))
                .unwrap_or(now),
        })
    }

    pub(super) fn to_request(&self) -> Request<Body> {
        let mut request = Request::new(Body::new(Full::new(frames::frame(0, &self.message))));
        *request.method_mut() = http::Method::POST;
        *request.version_mut() = http::Version::HTTP_2;
        *request.uri_mut() = self.method.uri.clone();
        let headers = request.headers_mut();
        headers.insert(header::CONTENT_TYPE, frames::CONTENT_TYPE_GRPC);
        headers.insert(header::TE, HeaderValue::from_static("trailers"));
        let delay = self.received_at.elapsed().as_millis() as u64;
        headers.insert(DELAY_HEADER, delay.into());
        let caller = self.caller.map(|caller| caller.to_string());
        let address = self.address.map(|address| address.to_string());
        let user_agent = self.user_agent.as_deref().map(String::from);
        for (name, value) in [
            (CALLER_HEADER, caller),
            (ADDRESS_HEADER, address),
            (USER_AGENT_HEADER, user_agent),
        ] {
            if let Some(Ok(value)) = value.map(HeaderValue::try_from) {
                headers.insert(name, value);
            }
        }
        request
    }

    pub(super) fn time_limit(&self) -> Duration {
        self.timeout.unwrap_or(self.longest).min(self.longest)
    }

    pub(super) fn timed_out(&self) -> Error {
        if self.timeout.is_some_and(|timeout| timeout <= self.longest) {
            return Error::deadline_passed();
        }
        Error::unavailable(format_args!("{} gave no answer in time", self.method.label))
    }
}

/// The time limit that a gRPC or Connect client asks for.
pub fn requested_timeout(headers: &HeaderMap) -> Option<Duration> {
    if let Some(millis) = headers.get("connect-timeout-ms") {
        return millis
            .to_str()
            .ok()?
            .parse()
            .ok()
            .map(Duration::from_millis);
    }
    let text = headers.get("grpc-timeout")?.to_str().ok()?;
    let (count, unit) = text.split_at_checked(text.len().checked_sub(1)?)?;
    let unit = match unit {
        "H" => Duration::from_hours(1),
        "M" => Duration::from_mins(1),
        "S" => Duration::from_secs(1),
        "m" => Duration::from_millis(1),
        "u" => Duration::from_micros(1),
        "n" => Duration::from_nanos(1),
        _ => return None,
    };
    unit.checked_mul(count.parse().ok()?)
}

/// Reads a whole request body, within limits of size and time. `reserve` grows `room` by each part's bytes.
pub async fn read_body<R>(
    mut body: Body,
    largest: usize,
    mut room: R,
    reserve: fn(&mut R, usize) -> Result<()>,
) -> Result<(Bytes, R)> {
    let read = async {
        let mut full = Vec::new();
        let mut last = Vec::new();
        while (full.len() * BODY_BLOCK + last.len()) as u64
            + http_body::Body::size_hint(&body).lower()
            <= largest as u64
        {
            match body.frame().await.map(|frame| frame.map(Frame::into_data)) {
                None if full.is_empty() => return Ok(last.into()),
                None => {
                    full.push(last);
                    return Ok(full.concat().into());
                }
                Some(Ok(Ok(mut part))) => {
                    reserve(&mut room, part.len())?;
                    while last.len() + part.len() > BODY_BLOCK {
                        last.extend_from_slice(&part.split_to(BODY_BLOCK - last.len()));
                        full.push(mem::replace(&mut last, Vec::with_capacity(BODY_BLOCK)));
                    }
                    last.extend_from_slice(&part);
                }
                Some(Ok(Err(_trailers))) => {}
                Some(Err(_)) => {
                    return ErrorReason::MalformedRequest
                        .refuse("The body is damaged or cut short.");
                }
            }
        }
        ErrorReason::RequestTooLarge.refuse("A request may be at most 1 MiB.")
    };
    let Ok(result) = timeout(SLOWEST_BODY, read).await else {
        return ErrorReason::DeadlinePassed.refuse("The request's body came too slowly.");
    };
    let error = match result {
        Ok(whole) => return Ok((whole, room)),
        Err(error) => error,
    };
    // What it holds would have other bodies refused while this one is thrown away.
    drop(room);
    // A client that is still sending when the connection closes would never read the refusal.
    let mut rest = Limited::new(body, 16 * largest);
    let discard = async { while let Some(Ok(_)) = rest.frame().await {} };
    let _ = timeout(Duration::from_millis(500), discard).await;
    Err(error)
}

#[cfg(test)]
mod tests {
    use futures_util::stream;

    use super::*;

    #[tokio::test]
    async fn a_body_comes_out_whole_however_it_is_cut() {
        let largest = 3 * BODY_BLOCK;
        for length in [0, 1, BODY_BLOCK, BODY_BLOCK + 1, largest, largest + 1] {
            let sent: Vec<_> = (0..length).map(|index| (index % 251) as u8).collect();
            for cut in [1000, BODY_BLOCK, 2 * BODY_BLOCK + 1] {
                let parts = sent.chunks(cut).map(Bytes::copy_from_slice);
                let parts: Vec<_> = parts.map(Frame::data).collect();
                let body = frames::body_of(stream::iter(parts));
                let read = read_body(body, largest, (), |(), _| Ok(())).await.ok();
                let expected = (length <= largest).then_some(&*sent);
                assert!(
                    read.as_ref().map(|(whole, ())| &**whole) == expected,
                    "{length} by {cut}"
                );
            }
        }
    }
}
