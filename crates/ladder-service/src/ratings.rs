//! Ratings and what changes them: a game's result, exactly once, its annulment, and a starting level.

mod starting_levels;
pub mod store;

use turnstone_api::{internal::v1::NotifyRequest, v1};
use turnstone_domain::{GameId, PlayerId, Result, Timestamp, variant};
use turnstone_peers::{Outbox, events::RatingChanged};
use turnstone_rpc::{Cursor, Page, PageRequest};
use turnstone_rules_core::Color;
use turnstone_storage::{Database, Lockable, Transaction};

use crate::{
    glicko::{self, Category, PlayerRating, Rating},
    leaderboards,
};

pub use starting_levels::StartingLevels;
pub use store::{ChangeFilter, RatingChange};

#[derive(Debug, Clone, Copy)]
pub struct GameResult {
    pub game: GameId,
    pub category: Category,
    pub players: [PlayerId; 2],
    pub winner: Option<Color>,
    pub ended_at: Timestamp,
}

#[derive(Clone)]
pub struct Ratings {
    pub database: Database,
    /// Without one, as in a test of the ratings alone, nothing is published.
    pub outbox: Option<Outbox>,
}

impl GameResult {
    fn notice_of_annulment(&self, player: PlayerId, points: f64) -> NotifyRequest {
        NotifyRequest {
            cause: self.game.to_string(),
            player_ids: vec![player.to_string()],
            kind: v1::NoticeKind::GameAnnulled.into(),
            subject: self.game.to_string(),
            detail: (points.round() as i32).to_string(),
            reason: String::new(),
        }
    }

    fn change(&self, before: f64, after: Rating, annulled: bool) -> v1::RatingChange {
        v1::RatingChange {
            game_id: self.game.to_string(),
            variant: variant::to_proto(self.category.variant),
            speed: self.category.speed.to_proto(),
            rating_before: before,
            rating_after: after.glicko.rating,
            deviation_after: after.glicko.deviation,
            end_time: Some(self.ended_at.into()),
            annulled,
        }
    }
}

impl Ratings {
    pub async fn of(&self, player: PlayerId) -> Result<Vec<PlayerRating>> {
        store::ratings(&self.database, [player]).await
    }

    /// In the order of `keys`.
    pub async fn points(&self, keys: &[(PlayerId, Category)]) -> Result<Vec<f64>> {
        let stored = store::ratings(&self.database, keys.iter().map(|key| key.0)).await?;
        let points = keys.iter().map(|&key| {
            let found = stored
                .iter()
                .find(|one| (one.player_id, one.category()) == key);
            found.map_or(Rating::UNRATED.glicko.rating, |found| found.rating)
        });
        Ok(points.collect())
    }

    pub async fn changes(
        &self,
        filter: &ChangeFilter,
        page: PageRequest,
    ) -> Result<Page<RatingChange>> {
        let changes =
            store::changes(&self.database, filter, page.before_key(), page.limit()).await?;
        Ok(page.finish(changes, |last| Cursor::new(0, last.number, filter.player)))
    }

    async fn publish(&self, tx: &Transaction, event: RatingChanged) -> Result<()> {
        match &self.outbox {
            Some(outbox) => outbox.publish(tx, event).await,
            None => Ok(()),
        }
    }

    pub async fn rate(&self, result: GameResult, now: Timestamp) -> Result<()> {
        let this = self.clone();
        let rate = move |tx| async move {
            if store::is_rated(&tx, result.game).await? {
                return Ok(());
            }
            let [black, white] = result
                .players
                .map(|player| store::rating(&tx, player, result.category));
            let before = [black.await?, white.await?];
            let after = glicko::after_game(before, result.winner, result.ended_at);
            for side in Color::ALL.map(Color::index) {
                let player = result.players[side];
                store::record_change(&tx, &result, player, before[side], after[side]).await?;
                let change = result.change(before[side].glicko.rating, after[side], false);
                this.publish(&tx, RatingChanged(player, change)).await?;
            }
            leaderboards::refresh(&tx, &result.players, now).await
        };
        let locks = result.players.map(PlayerId::lock_key);
        self.database.transaction(&locks, rate).await
    }

    /// Fails while the rating itself is still on its way, so that the outbox tries again.
    pub async fn annul(&self, result: GameResult, now: Timestamp) -> Result<()> {
        let this = self.clone();
        let annul = move |tx| async move {
            if !store::is_rated(&tx, result.game).await? {
                return Err(GameId::not_found());
            }
            for (player, gain) in store::undo_changes(&tx, &result).await? {
                let after = store::rating(&tx, player, result.category).await?;
                let change = result.change(after.glicko.rating + gain, after, true);
                if let Some(outbox) = &this.outbox {
                    outbox
                        .post_unnamed(&tx, result.notice_of_annulment(player, -gain))
                        .await?;
                }
                this.publish(&tx, RatingChanged(player, change)).await?;
            }
            leaderboards::refresh(&tx, &result.players, now).await
        };
        let locks = result.players.map(PlayerId::lock_key);
        self.database.transaction(&locks, annul).await
    }
}
