use std::{fmt, hash::Hash, marker::PhantomData};

use turnstone_api::v1::ErrorReason;
use uuid::Uuid;

use crate::{Error, Result};

/// A UUIDv7, written as 32 hex digits. Ids sort by age, so new rows land together in an index.
#[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Id<K>(u128, PhantomData<K>);

/// What an [`Id`] names.
pub trait IdKind: Copy + Eq + Hash + Send + Sync + 'static {
    const NOUN: &str;
    const NOT_FOUND: ErrorReason;
}

macro_rules! id_kinds {
    ($($alias:ident, $kind:ident, $noun:literal, $not_found:ident;)*) => {
        /// The markers that keep ids of different things apart.
        pub mod id_kind {$(
            #[derive(Clone, Copy, PartialEq, Eq, Hash, PartialOrd, Ord)]
            pub enum $kind {}
        )*}
        $(
            impl IdKind for id_kind::$kind {
                const NOUN: &str = $noun;
                const NOT_FOUND: ErrorReason = ErrorReason::$not_found;
            }

            pub type $alias = Id<id_kind::$kind>;
        )*
    };
}
id_kinds! {
    PlayerId, Player, "player", PlayerNotFound;
    TokenId, Token, "API token", ApiTokenNotFound;
    GameId, Game, "game", GameNotFound;
    TicketId, Ticket, "ticket", TicketNotFound;
    ChallengeId, Challenge, "challenge", ChallengeNotFound;
    LadderId, Ladder, "ladder", LadderNotFound;
    TournamentId, Tournament, "tournament", TournamentNotFound;
    ReportId, Report, "report", ReportNotFound;
    PuzzleId, Puzzle, "puzzle", PuzzleNotFound;
    KeyId, Key, "service key", KeyNotFound;
    IntegrationId, Integration, "integration", Unspecified;
    WebhookId, Webhook, "webhook", WebhookNotFound;
    EntryId, Entry, "entry", Unspecified;
}

impl<K: IdKind> Id<K> {
    /// Sorts after every real id, so a list of the newest first starts here.
    pub const NEWEST: Self = Self::from_bits(u128::MAX);

    pub fn generate() -> Self {
        Self::from_bits(Uuid::now_v7().as_u128())
    }

    /// Reads a request's field. Ids are opaque to callers, so a malformed one is simply unknown.
    pub fn from_request(text: &str) -> Result<Self> {
        if text.is_empty() {
            return Err(Error::invalid_field(format!(
                "The {} id is missing.",
                K::NOUN
            )));
        }
        Self::parse(text).ok_or_else(Self::not_found)
    }

    /// `None` for an empty field.
    pub fn from_optional(text: &str) -> Result<Option<Self>> {
        (!text.is_empty())
            .then(|| Self::from_request(text))
            .transpose()
    }

    pub fn parse(text: &str) -> Option<Self> {
        let uuid = Uuid::try_parse(text).ok().filter(|_| text.len() == 32)?;
        Some(Self::from_bits(uuid.as_u128()))
    }

    pub fn not_found() -> Error {
        Error::new(K::NOT_FOUND, format!("There is no such {}.", K::NOUN))
    }

    pub const fn from_bits(bits: u128) -> Self {
        Self(bits, PhantomData)
    }

    pub const fn bits(self) -> u128 {
        self.0
    }
}

impl<K> fmt::Display for Id<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        Uuid::from_u128(self.0).simple().fmt(f)
    }
}

impl<K> fmt::Debug for Id<K> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}
