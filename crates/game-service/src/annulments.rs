//! Takes rated games off the ratings and the statistics: one, or all of a player's in a period.

mod store;

use std::sync::Arc;

use turnstone_api::{internal::v1::AnnulGamesRequest, v1::ErrorReason};
use turnstone_domain::{Actor, Clock, Error, GameId, OrRefuse, PlayerId, Result, Timestamp};
use turnstone_peers::{Directory, events::GameAnnulled};
use turnstone_storage::Database;

use crate::{
    games::{self, Games},
    statistics,
};

/// Each is a commit, and a delivery has 10 seconds.
const GAMES_PER_DELIVERY: i64 = 50;

#[derive(Clone)]
pub struct Annulments {
    pub database: Database,
    pub clock: Clock,
    pub directory: Directory,
    pub games: Arc<Games>,
}

/// A player's games that ended from `start` on, and come before `before` in the order of their ends.
#[derive(Clone, Copy)]
pub struct Period {
    player: PlayerId,
    start: Timestamp,
    before: (Timestamp, GameId),
}

impl Period {
    fn to_request(self) -> AnnulGamesRequest {
        AnnulGamesRequest {
            player_id: self.player.to_string(),
            start_time: Some(self.start.into()),
            end_time: Some(self.before.0.into()),
            before_game_id: self.before.1.to_string(),
        }
    }

    pub fn from_request(request: &AnnulGamesRequest) -> Result<Self> {
        Ok(Self {
            player: PlayerId::from_request(&request.player_id)?,
            start: request.start_time.unwrap_or_default().into(),
            before: (
                request.end_time.unwrap_or_default().into(),
                GameId::from_request(&request.before_game_id)?,
            ),
        })
    }
}

impl Annulments {
    /// `record` is who did it and why, unless the audit log has that already.
    pub async fn annul(&self, id: GameId, record: Option<(Actor, String)>) -> Result<()> {
        let games = self.games.clone();
        let annul = move |tx| async move {
            let mut game = games::store::locked_game(&tx, id).await?;
            let rated = games::ended(&game)
                .filter(|ended| ended.changes_ratings)
                .or_refuse(ErrorReason::NotRated, "This game has changed no rating.")?;
            if !store::mark(&tx, id).await? {
                return Ok(());
            }
            statistics::store::count(&tx, &game, -1).await?;
            tx.after_commit(games.announcement(&game));
            if !std::mem::replace(&mut game.is_annulled, true) {
                games.report(&tx, &game, rated.at).await?;
                games.outbox.publish(&tx, GameAnnulled(rated)).await?;
            }
            match record {
                Some((actor, reason)) => {
                    games
                        .outbox
                        .audit(&tx, actor, "AnnulGame", id, &reason)
                        .await
                }
                None => Ok(()),
            }
        };
        self.database.transaction(&[], annul).await
    }

    /// It ends now at the latest, so that a game which ends later is not caught by a slow delivery.
    pub async fn period(
        &self,
        player: PlayerId,
        start: Option<Timestamp>,
        end: Option<Timestamp>,
    ) -> Result<Period> {
        self.directory.refuse_unknown(player).await?;
        let start = start.unwrap_or_default();
        if end.is_some_and(|end| end <= start) {
            return Err(Error::invalid_field("The period must end after it starts."));
        }
        let latest = (self.clock.now(), GameId::NEWEST);
        let before = end.map_or(latest, |end| latest.min((end, GameId::from_bits(0))));
        Ok(Period {
            player,
            start,
            before,
        })
    }

    pub async fn count(&self, period: Period) -> Result<i32> {
        store::count(&self.database, period).await
    }

    /// Returns how many games will be annulled.
    pub async fn start(&self, period: Period, actor: Actor, reason: String) -> Result<i32> {
        let count = self.count(period).await?;
        if count == 0 {
            return Ok(0);
        }
        let outbox = self.games.outbox.clone();
        let start = move |tx| async move {
            let detail = format!("{count}: {reason}");
            outbox
                .audit(&tx, actor, "AnnulPlayerGames", period.player, &detail)
                .await?;
            outbox.post_unnamed(&tx, period.to_request()).await
        };
        self.database.transaction(&[], start).await.map(|()| count)
    }

    /// The latest go first, which leaves the fewest later changes of rating to correct.
    pub async fn annul_some(&self, period: Period) -> Result<()> {
        let found = store::latest(&self.database, period, GAMES_PER_DELIVERY).await?;
        for &(_, id) in &found {
            self.annul(id, None).await?;
        }
        let Some(&before) = found.get(GAMES_PER_DELIVERY as usize - 1) else {
            return Ok(());
        };
        let outbox = self.games.outbox.clone();
        let rest = Period { before, ..period }.to_request();
        let go_on = move |tx| async move { outbox.post_unnamed(&tx, rest).await };
        self.database.transaction(&[], go_on).await
    }
}
