use std::fmt;

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Actor, Error, IntegrationId, KeyId, PlayerId, PlayerKind, TokenId};

/// Who makes a call, as a gateway vouches. A gateway passes on no header of a client's, and nothing
/// else reaches a service without the cluster secret.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Principal {
    Player(Caller),
    Key(Key),
}

/// A calling service key. The gateway has checked its scopes.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct Key {
    pub id: KeyId,
    pub integration: IntegrationId,
}

/// A calling player.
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
}

impl Key {
    pub const PREFIX: &str = "tsk";

    pub fn invalid() -> Error {
        let sentence = "The service key is not valid. It is revoked, incomplete or another site's.";
        Error::new(ErrorReason::TokenInvalid, sentence)
    }

    pub fn missing() -> Error {
        let sentence =
            "Only a service key can do this. An admin or `turnstone key create` makes one.";
        Error::new(ErrorReason::KeyRequired, sentence)
    }

    pub fn not_a_player() -> Error {
        let sentence = "A service key cannot do this, whatever its scopes. It needs a player's or an admin's token.";
        Error::new(ErrorReason::ScopeMissing, sentence)
    }
}

impl Principal {
    pub fn caller(self) -> Option<Caller> {
        match self {
            Self::Player(caller) => Some(caller),
            Self::Key(_) => None,
        }
    }

    pub fn key(self) -> Option<Key> {
        match self {
            Self::Player(_) => None,
            Self::Key(key) => Some(key),
        }
    }

    /// For the audit log, where a player acts as an admin.
    pub fn actor(self) -> Actor {
        match self {
            Self::Player(caller) => Actor::Admin(caller.player),
            Self::Key(key) => Actor::Key(key.id),
        }
    }

    pub(crate) fn parse(header: &str) -> Option<Self> {
        let mut words = header.split(' ');
        Some(match words.next()? {
            "key" => Self::Key(Key {
                id: KeyId::parse(words.next()?)?,
                integration: IntegrationId::parse(words.next()?)?,
            }),
            player => Self::Player(Caller {
                player: PlayerId::parse(player)?,
                token: TokenId::parse(words.next()?)?,
                kind: PlayerKind::parse(words.next()?)?,
                is_admin: words.any(|word| word == "admin"),
            }),
        })
    }
}

/// As it travels between processes.
impl fmt::Display for Principal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Key(key) => write!(f, "key {} {}", key.id, key.integration),
            Self::Player(caller) => {
                let kind = caller.kind.name();
                let admin = if caller.is_admin { " admin" } else { "" };
                write!(f, "{} {} {kind}{admin}", caller.player, caller.token)
            }
        }
    }
}
