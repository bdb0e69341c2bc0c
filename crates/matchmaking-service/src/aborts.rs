//! Keeps players from aborting auto-matched games until they get the colour or opponent they want.

use std::time::Duration;

use turnstone_api::{internal::v1::ReportAbortRequest, v1::ErrorReason};
use turnstone_domain::{Error, GameId, PlayerId, Result, Timestamp};
use turnstone_storage::{Lockable, Read, Transaction, Value, params};

use crate::{Matchmaker, colors, store};

const COUNTED_FOR: Duration = Duration::from_hours(24);
/// Anyone can be called away, or lose their connection.
const FORGIVEN: usize = 2;
const FIRST_DELAY: Duration = Duration::from_mins(1);
const MOST_DOUBLINGS: usize = 6;

/// Some players' aborts that count at one time.
pub struct RecentAborts {
    now: Timestamp,
    aborts: Vec<(PlayerId, Timestamp)>,
}

impl RecentAborts {
    /// The delay that they bring bounds their number.
    pub async fn of(tx: &Transaction, players: &[PlayerId], now: Timestamp) -> Result<Self> {
        let sql =
            "SELECT leaver_id, ended_at FROM aborts WHERE leaver_id = ANY($1) AND ended_at > $2";
        let values = params![Value::list(players.iter().copied()), now - COUNTED_FOR];
        let aborts = tx.pairs(sql, values).await?;
        Ok(Self { now, aborts })
    }

    /// When the player's delay ends, if their aborts have brought one.
    fn delay_end(&self, player: PlayerId) -> Option<Timestamp> {
        let own = self.aborts.iter().filter(|(leaver, _)| *leaver == player);
        let times = own.map(|&(_, time)| time);
        let doublings = times.clone().count().checked_sub(FORGIVEN + 1)?;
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

impl Matchmaker {
    /// A repeat changes nothing.
    pub async fn note_abort(&self, report: ReportAbortRequest) -> Result<()> {
        let black = PlayerId::from_request(&report.black_id)?;
        let white = PlayerId::from_request(&report.white_id)?;
        let leaver = PlayerId::from_request(&report.leaver_id)?;
        let now = self.context.clock.now();
        let ended_at = report.end_time.map_or(now, Timestamp::from);
        let values = params![GameId::from_request(&report.game_id)?, leaver, ended_at];
        let note = move |tx: Transaction| async move {
            let sql = "INSERT INTO aborts (id, leaver_id, ended_at) VALUES ($1, $2, $3) ON CONFLICT (id) DO NOTHING";
            if tx.execute(sql, values).await? == 1 {
                // Uncounts the game. Otherwise aborting with one colour would earn the other.
                colors::count(&tx, white, black).await?;
                if let Some(end) = RecentAborts::of(&tx, &[leaver], now)
                    .await?
                    .delay_end(leaver)
                {
                    store::hold(&tx, leaver, end).await?;
                }
            }
            Ok::<_, Error>(())
        };
        self.context
            .database
            .transaction(&[black.lock_key(), white.lock_key()], note)
            .await
    }
}
