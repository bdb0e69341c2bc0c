//! Keeps concurrent pairings within a player's limit of games. game-service counts a game only once
//! it has been delivered, so those that are made after its count are added under the player's lock.

use std::time::Duration;

use turnstone_service_kit::{Bar, GameId, PlayerId, Result, Standing, Timestamp, Way};
use turnstone_storage::{Read, Transaction, params};

use crate::Matchmaker;

/// More than a player's tickets and challenges together. With this much room, no race matters.
const AMPLE: i32 = 300;
/// Far longer than a pairing takes to commit, or than two machines' clocks differ.
const RECENT: Duration = Duration::from_mins(5);
const MOST_COUNTS: usize = 4;

/// A player's standing, as of just before a pairing.
#[derive(Clone)]
pub struct Room {
    pub standing: Standing,
    /// For a player near their limit: this service's games since a time, that the standing includes.
    counted: Option<(Timestamp, Vec<GameId>)>,
}

async fn games_made(source: &impl Read, player: PlayerId, since: Timestamp) -> Result<Vec<GameId>> {
    let made = [
        "tickets WHERE player_id",
        "challenges WHERE challenger_id",
        "challenges WHERE opponent_id",
    ]
    .map(|rows| {
        format!("SELECT game_id FROM {rows} = $1 AND closed_at > $2 AND game_id IS NOT NULL")
    });
    Ok(source
        .column(&made.join(" UNION ALL "), params![player, since])
        .await?)
}

impl Matchmaker {
    /// Of two players who are about to be paired.
    pub async fn rooms(&self, [first, second]: [PlayerId; 2]) -> Result<[Room; 2]> {
        // Ignoring holds both ways, so it is asked once.
        let (first, second) =
            tokio::try_join!(self.room(first, None), self.room(second, Some(first)))?;
        Ok([first, second])
    }

    async fn room(&self, player: PlayerId, opponent: Option<PlayerId>) -> Result<Room> {
        let ask = || self.context.standing(Way::Matchmaking, player, opponent);
        let mut room = Room {
            standing: ask().await?,
            counted: None,
        };
        if room.standing.bar.is_some() || room.standing.room.is_none_or(|room| room >= AMPLE) {
            return Ok(room);
        }
        let (database, since) = (&self.context.database, self.context.clock.now() - RECENT);
        let mut made = games_made(database, player, since).await?;
        for _ in 0..MOST_COUNTS {
            self.outbox.ensure_all_started(&made).await?;
            room.standing = ask().await?;
            // A game that was made meanwhile may or may not be in the count.
            let counted = std::mem::replace(&mut made, games_made(database, player, since).await?);
            let is_settled = counted.len() == made.len();
            room.counted = Some((since, counted));
            if is_settled {
                break;
            }
        }
        Ok(room)
    }
}

impl Room {
    /// The standing now. The transaction holds the player's lock.
    pub async fn confirm(&self, tx: &Transaction) -> Result<Standing> {
        let mut standing = self.standing;
        if let (Some((since, counted)), Some(room)) = (&self.counted, standing.room) {
            let made = games_made(tx, standing.player, *since).await?;
            if made.len().saturating_sub(counted.len()) as i32 >= room {
                standing.bar = standing.bar.or(Some(Bar::AtLimit));
            }
        }
        Ok(standing)
    }
}
