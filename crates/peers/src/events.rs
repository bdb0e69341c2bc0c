//! What one service says has happened, and how the others react.
//!
//! A service publishes an event in the transaction that caused it, and knows nothing of who listens.
//! A subscriber turns the event into a call of one of its own idempotent RPCs. Each call is an outbox
//! message of its own, so a slow subscriber delays no other.

use std::any::Any;

use turnstone_api::{
    internal::v1::GameResult,
    v1::{self, EndReason, Origin},
};
use turnstone_domain::{GameId, PlayerId, Speed, Timestamp, TournamentId, variant};
use turnstone_rules_core::{Color, Variant};

use crate::outbox::OutboxMessage;

/// Something that can be published.
pub trait Event: Any + Send + Sync {}

#[derive(Debug, Clone, Copy)]
pub struct GameEnded {
    pub id: GameId,
    pub variant: Variant,
    pub speed: Speed,
    /// Black, then White.
    pub players: [PlayerId; 2],
    pub origin: Origin,
    pub at: Timestamp,
    pub reason: EndReason,
    pub winner: Option<Color>,
    /// Whose act or lapse ended it.
    pub by: Option<Color>,
    /// Whether the loser ran out of time, also before a first move.
    pub timed_out: bool,
    /// Whether the server resigned for a player who has left a tournament or the site.
    pub is_imposed: bool,
    pub plies: i32,
    pub changes_ratings: bool,
}

/// A game has started, ended or been annulled, or else it has changed while moves are in demand.
pub struct GameChanged {
    /// Its players have only their ids.
    pub game: v1::GameSummary,
    pub version: i32,
    pub created_at: Timestamp,
    pub at: Timestamp,
    pub with_moves: bool,
    pub is_annulled: bool,
}

/// A game has started, or it has become the player's turn in a slow one. Only for those who take pushes.
#[derive(Clone)]
pub struct PlayerAwaited {
    pub player: PlayerId,
    pub opponent: PlayerId,
    pub game: GameId,
    pub variant: Variant,
    pub origin: Origin,
    pub origin_id: String,
    pub has_started: bool,
    /// When it stops being news.
    pub until: Timestamp,
}

pub struct RatingChanged(pub PlayerId, pub v1::RatingChange);

/// Not for a built-in bot.
pub struct PlayerCreated(pub PlayerId);

pub struct TournamentFinished {
    pub id: TournamentId,
    pub winners: Vec<PlayerId>,
}

/// Holds Black and White of a live game that a competition or an integration has started.
pub struct LiveGameAssigned(pub [PlayerId; 2]);

/// An admin has undone a game's change of ratings.
pub struct GameAnnulled(pub GameEnded);

/// Published again a minute later, for a game or an entry that was on its way.
pub struct AccountClosed(pub PlayerId);

/// Also published again a minute later.
pub struct PlayerSuspended(pub PlayerId);

pub struct PlayerIgnored {
    pub by: PlayerId,
    pub ignored: PlayerId,
}

pub struct StartingLevelChanged {
    pub player: PlayerId,
    pub variant: Variant,
}

impl Event for GameEnded {}
impl Event for GameChanged {}
impl Event for PlayerAwaited {}
impl Event for RatingChanged {}
impl Event for PlayerCreated {}
impl Event for TournamentFinished {}
impl Event for LiveGameAssigned {}
impl Event for GameAnnulled {}
impl Event for AccountClosed {}
impl Event for PlayerSuspended {}
impl Event for PlayerIgnored {}
impl Event for StartingLevelChanged {}

impl GameEnded {
    /// The result, if a competition of this kind started the game.
    pub fn result_for(&self, origin: Origin) -> Option<GameResult> {
        (self.origin == origin).then(|| GameResult {
            game_id: self.id.to_string(),
            winner: variant::color_to_proto(self.winner),
            timed_out: self.timed_out,
            plies: self.plies,
        })
    }
}

type Reaction = Box<dyn Fn(&dyn Any) -> Option<OutboxMessage> + Send + Sync>;

/// Every service's reactions, including those of services that run in other processes.
#[derive(Default)]
pub struct Subscriptions(Vec<Reaction>);

impl Subscriptions {
    /// `react` gives the request to send, or `None` if the event is of no concern.
    pub fn on<E: Event, R: turnstone_rpc::Rpc>(&mut self, react: fn(&E) -> Option<R>) {
        self.0.push(Box::new(move |event| {
            react(event.downcast_ref()?).map(OutboxMessage::unnamed)
        }));
    }

    pub(crate) fn messages_for(&self, event: &dyn Any) -> Vec<OutboxMessage> {
        self.0.iter().filter_map(|react| react(event)).collect()
    }
}
