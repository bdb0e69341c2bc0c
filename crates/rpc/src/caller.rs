use std::net::IpAddr;

use http::{HeaderMap, HeaderValue};
use tonic::Request;
use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, OrRefuse, PlayerId, PlayerKind, Result, TokenId};

const CALLER_HEADER: &str = "x-turnstone-caller";
const ADDRESS_HEADER: &str = "x-turnstone-address";

/// Who makes a call, as a gateway vouches. A gateway passes on no header of a client's, and nothing
/// else reaches a service without the cluster secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Caller {
    pub player: PlayerId,
    pub token: TokenId,
    pub kind: PlayerKind,
    /// Only with a password login.
    pub is_admin: bool,
}

impl Caller {
    /// The headers that carry a caller and an address.
    pub const HEADERS: [&str; 2] = [CALLER_HEADER, ADDRESS_HEADER];

    pub fn of<T>(request: &Request<T>) -> Result<Self> {
        Self::if_any(request).ok_or_else(Self::missing)
    }

    /// For a service that acts in a player's name.
    pub fn without_token(player: PlayerId, kind: PlayerKind) -> Self {
        Self {
            player,
            token: TokenId::from_bits(0),
            kind,
            is_admin: false,
        }
    }

    pub fn missing() -> Error {
        let sentence = "Log in first, and send the token as `authorization: Bearer TOKEN`.";
        Error::new(ErrorReason::TokenMissing, sentence)
    }

    pub fn invalid() -> Error {
        let sentence =
            "The token is not valid. Log in again, and send `authorization: Bearer TOKEN`.";
        Error::new(ErrorReason::TokenInvalid, sentence)
    }

    fn if_any<T>(request: &Request<T>) -> Option<Self> {
        let mut words = request
            .metadata()
            .get(CALLER_HEADER)?
            .to_str()
            .ok()?
            .split(' ');
        Some(Self {
            player: PlayerId::parse(words.next()?)?,
            token: TokenId::parse(words.next()?)?,
            kind: PlayerKind::parse(words.next()?)?,
            is_admin: words.any(|word| word == "admin"),
        })
    }

    pub fn player_if_any<T>(request: &Request<T>) -> Option<PlayerId> {
        Self::if_any(request).map(|caller| caller.player)
    }

    /// The player that a request's field names, where empty means the caller.
    pub fn or_named<T>(request: &Request<T>, player_id: &str) -> Result<PlayerId> {
        if !player_id.is_empty() {
            return PlayerId::from_request(player_id);
        }
        Self::player_if_any(request).or_refuse(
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
        let caller = caller.map(|caller| {
            format!(
                "{} {} {}{}",
                caller.player,
                caller.token,
                caller.kind.name(),
                if caller.is_admin { " admin" } else { "" }
            )
        });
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
