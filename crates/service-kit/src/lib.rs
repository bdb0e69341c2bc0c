//! What every Turnstone service needs. Internal to Turnstone.

mod batches;
mod caller;
pub mod catalog;
mod directory;
mod error;
pub mod export;
pub mod frames;
mod hints;
mod hub;
mod id;
mod inquiries;
pub mod mesh;
mod new_game;
mod outbox;
mod paging;
mod player_kind;
mod rating_range;
mod request_id;
mod role;
mod room;
mod standing;
mod stream;
mod tasks;
pub mod text;
mod time;
mod time_control;
mod token_hash;
pub mod variant;

pub use batches::{Batches, SharedTransactions};
pub use caller::Caller;
pub use directory::{Directory, EVERYONE, Names};
pub use error::{Error, OrRefuse, Result};
pub use hints::{Hint, Hints, Topic};
pub use hub::{Change, Hub, Subscription};
pub use id::{
    ChallengeId, EntryId, GameId, Id, IdKind, LadderId, PlayerId, ReportId, TicketId, TokenId,
    TournamentId, id_kind,
};
pub use inquiries::Inquiries;
pub use mesh::Mesh;
pub use new_game::{NewGame, Source};
pub use outbox::Outbox;
pub use paging::{Cursor, Page, PageRequest};
pub use player_kind::{BUILT_IN_BOT_PREFIX, PlayerKind};
pub use rating_range::RatingRange;
pub use request_id::RequestId;
pub use role::Role;
pub use room::{Pairer, Room};
pub use standing::{Bar, Standing, Way};
pub use stream::{ResponseStream, with_heartbeats};
pub use tasks::{Backlog, Tasks};
pub use time::{Clock, Timestamp, proto_duration, whole_seconds};
pub use time_control::{Speed, TimeControl};
pub use token_hash::TokenHash;
pub use turnstone_storage::lock;

/// What the handler of an RPC returns.
pub type Reply<T> = Result<tonic::Response<T>, tonic::Status>;

/// Everything that a service is given to run with.
#[derive(Clone)]
pub struct Context {
    pub database: turnstone_storage::Database,
    pub clock: Clock,
    pub mesh: Mesh,
    pub hints: Hints,
    pub tasks: Tasks,
    pub directory: Directory,
    pub inquiries: Inquiries,
}
