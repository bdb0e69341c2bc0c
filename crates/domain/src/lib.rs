//! The values that every part of the server speaks of, and the rules that they keep. There is no
//! SQL and nothing async here. Internal to Turnstone.

mod actor;
mod entrants;
mod error;
mod id;
mod player_kind;
mod rating_range;
mod request_id;
mod scopes;
mod site_settings;
mod status;
pub mod text;
mod time;
mod time_control;
mod token_hash;
pub mod variant;

pub use actor::Actor;
pub use entrants::Entrants;
pub use error::{Error, OrRefuse, Refuse, Result};
pub use id::{
    ChallengeId, EntryId, GameId, Id, IdKind, IntegrationId, KeyId, LadderId, PlayerId, PuzzleId,
    ReportId, TicketId, TokenId, TournamentId, WebhookId, id_kind,
};
pub use player_kind::{BUILT_IN_BOT_PREFIX, PlayerKind};
pub use rating_range::RatingRange;
pub use request_id::RequestId;
pub use scopes::{KeyScopes, Scopes, TokenScopes};
pub use site_settings::SiteSettings;
pub use time::{Clock, Timestamp, proto_duration, read_duration, whole_seconds};
pub use time_control::{Speed, TimeBudget, TimeControl};
pub use token_hash::TokenHash;
