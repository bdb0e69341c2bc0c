//! Keeps a service's concurrent pairings within a player's limit of games. game-service counts a game
//! only once it has been delivered, so those that are made after its count are added under the
//! player's lock.

use std::time::Duration;

use turnstone_domain::{GameId, PlayerId, Result, Timestamp};
use turnstone_storage::{Read, Transaction, params};

use crate::{Context, Outbox, Restriction, Standing, Way};

/// More than a player's tickets and challenges together. With this much room, no race matters.
const AMPLE: i32 = 300;
/// Far longer than a pairing takes to commit, or than two machines' clocks differ.
const RECENT: Duration = Duration::from_mins(5);
const MOST_COUNTS: usize = 4;

/// How a service pairs players.
#[derive(Clone, Copy)]
pub struct Pairer {
    pub way: Way,
    /// Selects the ids of the games that it has made for the player `$1`, at least those since `$2`.
    pub games_made: &'static str,
}

/// A player's standing, as of just before a pairing.
#[derive(Clone)]
pub struct Capacity {
    pub standing: Standing,
    pairer: Pairer,
    /// For a player near their limit: how many of the games made since a time the standing includes.
    counted: Option<(Timestamp, usize)>,
}

impl Pairer {
    /// Of two players who are about to be paired. `outbox` is the one that starts the service's games.
    pub async fn capacities(
        self,
        context: &Context,
        outbox: &Outbox,
        [first, second]: [PlayerId; 2],
    ) -> Result<[Capacity; 2]> {
        // Ignoring holds both ways, so it is asked once.
        let capacities = tokio::try_join!(
            self.capacity(context, outbox, first, None),
            self.capacity(context, outbox, second, Some(first))
        )?;
        Ok(capacities.into())
    }

    async fn capacity(
        self,
        context: &Context,
        outbox: &Outbox,
        player: PlayerId,
        opponent: Option<PlayerId>,
    ) -> Result<Capacity> {
        let ask = || context.standing(self.way, player, opponent);
        let mut capacity = Capacity {
            standing: ask().await?,
            pairer: self,
            counted: None,
        };
        if capacity.standing.restriction.is_some()
            || capacity
                .standing
                .free_games
                .is_none_or(|free| free >= AMPLE)
        {
            return Ok(capacity);
        }
        let since = context.clock.now() - RECENT;
        let mut made = self.games_made(&context.database, player, since).await?;
        for _ in 0..MOST_COUNTS {
            outbox.ensure_all_started(&made).await?;
            let counted = made.len();
            (capacity.standing, capacity.counted) = (ask().await?, Some((since, counted)));
            // A game that was made meanwhile may or may not be in the count.
            made = self.games_made(&context.database, player, since).await?;
            if made.len() == counted {
                break;
            }
        }
        Ok(capacity)
    }

    async fn games_made(
        self,
        source: &impl Read,
        player: PlayerId,
        since: Timestamp,
    ) -> Result<Vec<GameId>> {
        Ok(source
            .column(self.games_made, params![player, since])
            .await?)
    }
}

impl Capacity {
    /// The standing now. The transaction holds the player's lock.
    pub async fn confirm(&self, tx: &Transaction) -> Result<Standing> {
        let mut standing = self.standing;
        if let (Some((since, counted)), Some(free)) = (self.counted, standing.free_games) {
            let made = self.pairer.games_made(tx, standing.player, since).await?;
            if made.len().saturating_sub(counted) as i32 >= free {
                standing.restriction = standing.restriction.or(Some(Restriction::AtLimit));
            }
        }
        Ok(standing)
    }
}
