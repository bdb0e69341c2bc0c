use std::fmt;

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Error, PlayerId, PlayerKind, TokenId};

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

    pub(crate) fn parse(header: &str) -> Option<Self> {
        let mut words = header.split(' ');
        Some(Self {
            player: PlayerId::parse(words.next()?)?,
            token: TokenId::parse(words.next()?)?,
            kind: PlayerKind::parse(words.next()?)?,
            is_admin: words.any(|word| word == "admin"),
        })
    }
}

/// As it travels between processes.
impl fmt::Display for Caller {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let kind = self.kind.name();
        let admin = if self.is_admin { " admin" } else { "" };
        write!(f, "{} {} {kind}{admin}", self.player, self.token)
    }
}
