//! Keeps a service's concurrent pairings within a player's limit of games. game-service counts a game
//! only once it has been delivered, so those that are made after its count are added under the
//! player's lock.

use std::time::Duration;

use turnstone_domain::{Error, GameId, PlayerId, Result, Timestamp};
use turnstone_storage::{Database, Read, Transaction, params};

use crate::{Outbox, Restriction, Standing, StandingCheck, Way};

/// More than a player's tickets and challenges together. With this much room, no race matters.
const ENOUGH_FREE_GAMES: i32 = 300;
/// Far longer than a pairing takes to commit, or than two machines' clocks differ.
const RECENT: Duration = Duration::from_mins(5);
const MOST_COUNTS: usize = 4;

/// How a service pairs players.
#[derive(Clone)]
pub struct Pairer {
    pub database: Database,
    pub standing: StandingCheck,
    /// The one that starts the service's games.
    pub outbox: Outbox,
    pub way: Way,
    /// Selects the ids of the games that it has made for the player `$1`, at least those since `$2`.
    pub games_made: &'static str,
}

/// A player's standing, as of just before a pairing.
#[derive(Clone)]
pub struct Capacity {
    pub standing: Standing,
    games_made: &'static str,
    /// For a player near their limit: how many of the games made since a time the standing includes.
    counted: Option<(Timestamp, usize)>,
}

impl Pairer {
    /// Of two players who are about to be paired.
    pub async fn capacities(&self, [first, second]: [PlayerId; 2]) -> Result<[Capacity; 2]> {
        // Ignoring holds both ways, so it is asked once.
        let capacities = tokio::try_join!(
            self.capacity(first, None),
            self.capacity(second, Some(first))
        )?;
        Ok(capacities.into())
    }

    async fn capacity(&self, player: PlayerId, opponent: Option<PlayerId>) -> Result<Capacity> {
        let ask = async || match self.standing.of(self.way, player, opponent).await? {
            Standing {
                restriction: None,
                free_games: None,
                ..
            } => Err(Error::unavailable("a player's games cannot be counted")),
            known => Ok(known),
        };
        let mut capacity = Capacity {
            standing: ask().await?,
            games_made: self.games_made,
            counted: None,
        };
        if capacity.standing.restriction.is_some()
            || capacity
                .standing
                .free_games
                .is_none_or(|free| free >= ENOUGH_FREE_GAMES)
        {
            return Ok(capacity);
        }
        let since = self.standing.clock.now() - RECENT;
        let games_made = || {
            self.database
                .all::<GameId>(self.games_made, params![player, since])
        };
        let mut made = games_made().await?;
        for _ in 0..MOST_COUNTS {
            self.outbox.ensure_started(&made).await?;
            let counted = made.len();
            (capacity.standing, capacity.counted) = (ask().await?, Some((since, counted)));
            // A game that was made meanwhile may or may not be in the count.
            made = games_made().await?;
            if made.len() == counted {
                break;
            }
        }
        Ok(capacity)
    }
}

impl Capacity {
    /// The standing now. The transaction holds the player's lock.
    pub async fn confirm(&self, tx: &Transaction) -> Result<Standing> {
        let mut standing = self.standing;
        if let (Some((since, counted)), Some(free)) = (self.counted, standing.free_games) {
            let made: Vec<GameId> = tx
                .all(self.games_made, params![standing.player, since])
                .await?;
            if made.len().saturating_sub(counted) as i32 >= free {
                standing.restriction = standing.restriction.or(Some(Restriction::AtLimit));
            }
        }
        Ok(standing)
    }
}
