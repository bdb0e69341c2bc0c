use std::time::Duration;

use turnstone_domain::{PlayerId, Result};
use turnstone_storage::{Database, Read, Row, Transaction, Value, params};

use super::{Vacation, account::Absence};
use crate::game_time::{GameTime, Now};

pub async fn vacation(
    source: &impl Read,
    player: PlayerId,
    allowance: Duration,
) -> Result<Vacation> {
    let sql = "SELECT starts_automatically, changed_at, year, used, away_until, is_automatic FROM vacations WHERE player_id = $1";
    let read = |row: &mut Row| -> Result<_> {
        Ok(Vacation {
            allowance,
            starts_automatically: row.take()?,
            changed_at: row.take()?,
            year: row.take()?,
            used: row.take()?,
            absence: Option::zip(row.take()?, row.take()?).map(|(until, is_automatic)| Absence {
                until,
                is_automatic,
            }),
        })
    };
    Ok(source
        .first(sql, params![player], read)
        .await?
        .unwrap_or(Vacation::unused(allowance)))
}

pub async fn save(tx: &Transaction, player: PlayerId, vacation: &Vacation) -> Result<()> {
    let sql = "INSERT INTO vacations (player_id, starts_automatically, changed_at, year, used, away_until,
                   is_automatic, review_at)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $6)
               ON CONFLICT (player_id) DO UPDATE SET starts_automatically = $2, changed_at = $3, year = $4,
                   used = $5, away_until = $6, is_automatic = $7, review_at = $6";
    let Vacation {
        starts_automatically,
        changed_at,
        year,
        used,
        absence,
        ..
    } = *vacation;
    let (until, is_automatic) = absence
        .map(|absence| (absence.until, absence.is_automatic))
        .unzip();
    tx.execute(
        sql,
        params![
            player,
            starts_automatically,
            changed_at,
            year,
            used,
            until,
            is_automatic
        ],
    )
    .await?;
    Ok(())
}

/// Those of `players` who are away, and until when.
pub async fn absences(
    source: &impl Read,
    players: &[PlayerId],
) -> Result<Vec<(PlayerId, GameTime)>> {
    let sql = "SELECT player_id, away_until FROM vacations WHERE player_id = ANY($1) AND away_until IS NOT NULL";
    Ok(source
        .pairs(sql, params![Value::list(players.iter().copied())])
        .await?)
}

pub async fn review_soon(tx: &Transaction, player: PlayerId) -> Result<()> {
    tx.execute(
        "UPDATE vacations SET review_at = 0 WHERE player_id = $1",
        params![player],
    )
    .await?;
    Ok(())
}

/// Those whose vacation is over, or has run into a new year.
pub async fn to_review(database: &Database, now: Now, limit: i64) -> Result<Vec<PlayerId>> {
    let sql = "SELECT player_id FROM vacations WHERE review_at <= $1 UNION ALL
               SELECT player_id FROM vacations WHERE away_until IS NOT NULL AND year <> 0 AND year < $2 LIMIT $3";
    Ok(database
        .column(sql, params![now.confirmed, now.real.year(), limit])
        .await?)
}
