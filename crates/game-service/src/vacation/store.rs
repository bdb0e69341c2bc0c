use std::time::Duration;

use turnstone_domain::{PlayerId, Result};
use turnstone_peers::{OnClosing, Part, Table};
use turnstone_storage::{Database, Read, Transaction, params, row};

use super::{Vacation, account::Absence};
use crate::game_time::{GameTime, Now};

row! {
    struct VacationRow from "vacations" {
        player_id: PlayerId,
        starts_automatically: bool,
        changed_at: GameTime,
        year: i32,
        used: Duration,
        away_until: Option<GameTime>,
        is_automatic: Option<bool>,
        review_at: Option<GameTime>,
    }
}

pub async fn vacation(
    source: &impl Read,
    player: PlayerId,
    allowance: Duration,
) -> Result<Vacation> {
    let sql = format!("{} WHERE player_id = $1", VacationRow::SELECT);
    let stored = source.first::<VacationRow>(&sql, params![player]);
    let Some(row) = stored.await? else {
        return Ok(Vacation::unused(allowance));
    };
    let absence = row.away_until.zip(row.is_automatic);
    Ok(Vacation {
        allowance,
        starts_automatically: row.starts_automatically,
        changed_at: row.changed_at,
        year: row.year,
        used: row.used,
        absence: absence.map(|(until, is_automatic)| Absence {
            until,
            is_automatic,
        }),
    })
}

pub async fn save(tx: &Transaction, player: PlayerId, vacation: &Vacation) -> Result<()> {
    let row = VacationRow {
        player_id: player,
        starts_automatically: vacation.starts_automatically,
        changed_at: vacation.changed_at,
        year: vacation.year,
        used: vacation.used,
        away_until: vacation.until(),
        is_automatic: vacation.absence.map(|absence| absence.is_automatic),
        review_at: vacation.until(),
    };
    let assignments = VacationRow::assignments(1);
    let on_conflict = format!("ON CONFLICT (player_id) DO UPDATE SET {assignments}");
    row.insert(tx, &on_conflict).await?;
    Ok(())
}

/// Those of `players` who are away, and until when.
pub async fn absences(
    source: &impl Read,
    players: &[PlayerId],
) -> Result<Vec<(PlayerId, GameTime)>> {
    let sql = "SELECT player_id, away_until FROM vacations WHERE player_id = ANY($1) AND away_until IS NOT NULL";
    source.all(sql, params![players]).await
}

pub async fn review_soon(tx: &Transaction, player: PlayerId) -> Result<()> {
    let sql = "UPDATE vacations SET review_at = 0 WHERE player_id = $1";
    tx.run(sql, params![player]).await
}

/// Those whose vacation is over, has just changed, or has run into a new year.
pub async fn to_review(database: &Database, now: Now, limit: i64) -> Result<Vec<PlayerId>> {
    let sql = "SELECT player_id FROM vacations WHERE review_at <= $1 UNION ALL
               SELECT player_id FROM vacations WHERE away_until IS NOT NULL AND year <> 0 AND year < $2 LIMIT $3";
    let values = params![now.confirmed, now.real.year(), limit];
    database.all(sql, values).await
}

pub fn tables() -> Vec<Table> {
    let export = Part::new("vacation", "vacations WHERE player_id = $1")
        .by_text("player_id")
        .columns("year, used / 1000 AS used_seconds")
        .flags("starts_automatically AS start_automatically")
        .flags("CASE WHEN away_until IS NULL THEN 0 ELSE 1 END AS active");
    let kept = OnClosing::Kept("only times and a setting, which nobody else is shown");
    vec![Table::personal("vacations", export, kept)]
}
