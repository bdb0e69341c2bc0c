//! Keeps players from aborting auto-matched games until they get the colour or opponent they want.

use std::time::Duration;

use turnstone_api::{internal::v1::ReportAbortRequest, v1::ErrorReason};
use turnstone_service_kit::{Error, GameId, PlayerId, Result, Timestamp};
use turnstone_storage::{Read, Transaction, params};

use crate::{Matchmaker, colors};

const COUNTED_FOR: Duration = Duration::from_hours(24);
/// Anyone can be called away, or lose their connection.
const FORGIVEN: usize = 2;
const FIRST_DELAY: Duration = Duration::from_mins(1);
const MOST_DOUBLINGS: usize = 6;

pub async fn refuse_if_delayed(tx: &Transaction, player: PlayerId, now: Timestamp) -> Result<()> {
    let sql = "SELECT ended_at FROM aborts WHERE leaver_id = $1 AND ended_at > $2 ORDER BY ended_at DESC LIMIT $3";
    let most = (FORGIVEN + 1 + MOST_DOUBLINGS) as i64;
    let aborts: Vec<Timestamp> = tx
        .column(sql, params![player, now - COUNTED_FOR, most])
        .await?;
    let (Some(&latest), Some(doublings)) = (aborts.first(), aborts.len().checked_sub(FORGIVEN + 1))
    else {
        return Ok(());
    };
    let wait = (latest + FIRST_DELAY * (1 << doublings)).since(now);
    if wait.is_zero() {
        return Ok(());
    }
    let sentence = format!(
        "You have aborted several games today. You can queue again in {} s.",
        wait.as_secs() + 1
    );
    Err(Error::with_wait(ErrorReason::QueueDelayed, sentence, wait))
}

impl Matchmaker {
    /// A repeat changes nothing.
    pub async fn note_abort(&self, report: ReportAbortRequest) -> Result<()> {
        let (black, white) = (
            PlayerId::from_request(&report.black_id)?,
            PlayerId::from_request(&report.white_id)?,
        );
        let ended_at = report
            .end_time
            .map_or_else(|| self.context.clock.now(), Timestamp::from);
        let values = params![
            GameId::from_request(&report.game_id)?,
            PlayerId::from_request(&report.leaver_id)?,
            ended_at
        ];
        let note = move |tx: Transaction| async move {
            let sql = "INSERT INTO aborts (id, leaver_id, ended_at) VALUES ($1, $2, $3) ON CONFLICT (id) DO NOTHING";
            if tx.execute(sql, values).await? == 1 {
                // Uncounts the game. Otherwise aborting with one colour would earn the other.
                colors::count(&tx, white, black).await?;
            }
            Ok::<_, Error>(())
        };
        self.context
            .database
            .transaction(&[black.lock_key(), white.lock_key()], note)
            .await
    }
}
