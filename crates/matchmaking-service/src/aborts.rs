//! Keeps players from aborting auto-matched games until they get the colour or opponent they want.

pub mod store;

use std::time::Duration;

use turnstone_api::v1::ErrorReason;
use turnstone_domain::{Clock, Error, GameId, PlayerId, Result, Timestamp};
use turnstone_storage::{Database, Lockable, Transaction};

use crate::{colors, tickets};

const COUNTED_FOR: Duration = Duration::from_hours(24);
/// Anyone can be called away, or lose their connection.
const FREE_ABORTS: usize = 2;
const FIRST_DELAY: Duration = Duration::from_mins(1);
const MOST_DOUBLINGS: usize = 6;

pub struct Aborts {
    pub database: Database,
    pub clock: Clock,
}

impl Aborts {
    /// A repeat changes nothing.
    pub async fn record(
        &self,
        game: GameId,
        [black, white]: [PlayerId; 2],
        leaver: PlayerId,
        ended_at: Option<Timestamp>,
    ) -> Result<()> {
        let now = self.clock.now();
        let abort = store::AbortRow {
            id: game,
            leaver_id: leaver,
            ended_at: ended_at.unwrap_or(now),
        };
        let record = move |tx: Transaction| async move {
            if store::insert(&tx, abort).await? {
                // Uncounts the game. Otherwise aborting with one colour would earn the other.
                colors::store::count(&tx, &[[white, black]]).await?;
                let recent = RecentAborts::of(&tx, &[leaver], now).await?;
                if let Some(end) = recent.delay_end(leaver) {
                    tickets::store::hold(&tx, leaver, end).await?;
                }
            }
            Ok(())
        };
        let locks = [black.lock_key(), white.lock_key()];
        self.database.transaction(&locks, record).await
    }
}

/// Some players' aborts that count at one time.
pub struct RecentAborts {
    now: Timestamp,
    aborts: Vec<(PlayerId, Timestamp)>,
}

impl RecentAborts {
    /// The delay that they bring bounds their number.
    pub async fn of(tx: &Transaction, players: &[PlayerId], now: Timestamp) -> Result<Self> {
        let aborts = store::since(tx, players, now - COUNTED_FOR).await?;
        Ok(Self { now, aborts })
    }

    /// When the player's delay ends, if their aborts have brought one.
    fn delay_end(&self, player: PlayerId) -> Option<Timestamp> {
        let own = self.aborts.iter().filter(|(leaver, _)| *leaver == player);
        let times = own.map(|&(_, time)| time);
        let doublings = times.clone().count().checked_sub(FREE_ABORTS + 1)?;
        Some(times.max()? + FIRST_DELAY * (1 << doublings.min(MOST_DOUBLINGS)))
    }

    pub fn refuse_if_delayed(&self, player: PlayerId) -> Result<()> {
        let wait = self.delay_end(player).unwrap_or_default().since(self.now);
        if wait.is_zero() {
            return Ok(());
        }
        let sentence = format!(
            "You have aborted several games today. You can queue again in {} s.",
            wait.as_secs() + 1
        );
        Err(Error::with_wait(ErrorReason::QueueDelayed, sentence, wait))
    }
}
