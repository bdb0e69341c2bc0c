use std::net::IpAddr;

use http::{HeaderMap, HeaderValue};
use tonic::Request;
use turnstone_api::v1::ErrorReason;

use crate::{Error, OrRefuse, PlayerId, Result, TokenId};

const CALLER_HEADER: &str = "x-turnstone-caller";
const ADDRESS_HEADER: &str = "x-turnstone-address";

/// Who makes a call, as a gateway vouches. A gateway passes on no header of a client's, and nothing
/// else reaches a service without the cluster secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Caller {
    pub player: PlayerId,
    pub token: TokenId,
}

impl Caller {
    /// The headers that carry a caller and an address.
    pub const HEADERS: [&str; 2] = [CALLER_HEADER, ADDRESS_HEADER];

    pub fn of<T>(request: &Request<T>) -> Result<Self> {
        Self::if_any(request).ok_or_else(Self::missing)
    }

    pub fn missing() -> Error {
        let sentence = "Log in first, and send the token as `authorization: Bearer TOKEN`.";
        Error::new(ErrorReason::TokenMissing, sentence)
    }

    pub fn if_any<T>(request: &Request<T>) -> Option<Self> {
        let (player, token) = request
            .metadata()
            .get(CALLER_HEADER)?
            .to_str()
            .ok()?
            .split_once(' ')?;
        Some(Self {
            player: PlayerId::parse(player)?,
            token: TokenId::parse(token)?,
        })
    }

    /// The player that a request's field names, where empty means the caller.
    pub fn or_named<T>(request: &Request<T>, player_id: &str) -> Result<PlayerId> {
        if !player_id.is_empty() {
            return PlayerId::from_request(player_id);
        }
        let caller = Self::if_any(request).map(|caller| caller.player);
        caller.or_refuse(
            ErrorReason::InvalidField,
            "Name a player, or log in to mean yourself.",
        )
    }

    /// The address to count wrong passwords against. A gateway without rate limits gives none.
    pub fn address_of<T>(request: &Request<T>) -> Option<IpAddr> {
        request
            .metadata()
            .get(ADDRESS_HEADER)?
            .to_str()
            .ok()?
            .parse()
            .ok()
    }

    pub fn headers(caller: Option<Self>, address: Option<IpAddr>) -> HeaderMap {
        let caller = caller.map(|caller| format!("{} {}", caller.player, caller.token));
        let values = [caller, address.map(|address| address.to_string())];
        let mut headers = HeaderMap::with_capacity(8);
        for (name, value) in Self::HEADERS.into_iter().zip(values) {
            if let Some(Ok(value)) = value.map(HeaderValue::try_from) {
                headers.insert(name, value);
            }
        }
        headers
    }
}
