//! Queries over many games, which read only a summary of each.

use std::{collections::HashMap, time::Duration};

use turnstone_domain::{GameId, PlayerId, Result, Speed, TimeControl, Timestamp};
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, Read, Value, params, row};

use crate::game_time::GameTime;

/// Where the list of finished games starts.
pub const LATEST: (Timestamp, GameId) = (Timestamp(i64::MAX), GameId::from_bits(0));

row! {
    /// Enough of a game to sort it in a list and to tell whether it has changed.
    pub struct Summary {
        pub id: GameId,
        pub version: i32,
        /// The deadline of a running game, and the end of a finished one.
        pub time: Timestamp,
        pub waiting_on: Option<PlayerId>,
    }
}

/// All of them, in no order. Whoever pairs players keeps their number bounded.
pub async fn running(source: &impl Read, player: PlayerId) -> Result<Vec<Summary>> {
    let sql = "SELECT id, version, deadline, waiting_on FROM games WHERE black_id = $1 AND ended_at IS NULL
               UNION ALL
               SELECT id, version, deadline, waiting_on FROM games WHERE white_id = $1 AND ended_at IS NULL";
    source.all(sql, params![player]).await
}

row! {
    /// A running game, from one player's side.
    pub struct SlowGame {
        pub id: GameId,
        time_control: TimeControl,
        pub deadline: GameTime,
        pub waiting_on: PlayerId,
        pub opponent: PlayerId = "{other}_id",
        pub clock: Duration = "{own}_clock",
        pub away_until: Option<GameTime> = "{own}_away_until",
    }
}

pub async fn slow_games(database: &Database, player: PlayerId) -> Result<Vec<SlowGame>> {
    let [black, white] = [("black", "white"), ("white", "black")].map(|(own, other)| {
        let columns = SlowGame::COLUMNS
            .replace("{own}", own)
            .replace("{other}", other);
        format!("SELECT {columns} FROM games WHERE {own}_id = $1 AND ended_at IS NULL")
    });
    let sql = format!("{black} UNION ALL {white}");
    let mut games: Vec<SlowGame> = database.all(&sql, params![player]).await?;
    games.retain(|game| game.time_control.speed() == Speed::Slow);
    Ok(games)
}

/// Whether a rated game of the player's runs, or is among their last 1,000 of each colour and had two moves.
pub async fn has_rated_game(
    database: &Database,
    player: PlayerId,
    variant: Variant,
) -> Result<bool> {
    let [black, white] = ["black_id", "white_id"].map(|side| {
        let select = "SELECT variant, rated - is_annulled AS rated, moves, ended_at, end_reason FROM games";
        format!(
            "{select} WHERE {side} = $1 AND ended_at IS NULL UNION ALL
             SELECT * FROM ({select} WHERE {side} = $1 AND ended_at > 0 ORDER BY ended_at DESC LIMIT 1000) AS limited"
        )
    });
    let sql = format!(
        "SELECT rated FROM ({black} UNION ALL {white}) AS limited
         WHERE variant = $2 AND rated = 1 AND (ended_at IS NULL OR moves LIKE '% %' AND end_reason <> 'END_REASON_ABORTED') LIMIT 1"
    );
    let rows = database.query(&sql, params![player, variant]).await?;
    Ok(!rows.is_empty())
}

/// In the order of `players`.
pub async fn count_running(database: &Database, players: &[PlayerId]) -> Result<Vec<i32>> {
    // With `= ANY`, PostgreSQL reads the whole of the wrong index if the table was small when it planned.
    let sql = "SELECT value, (SELECT COUNT(*) FROM games WHERE black_id = value AND ended_at IS NULL)
                           + (SELECT COUNT(*) FROM games WHERE white_id = value AND ended_at IS NULL)
               FROM unnest(CAST($1 AS TEXT[])) AS value";
    let values = params![players];
    let counts: HashMap<PlayerId, i32> = database.all(sql, values).await?.into_iter().collect();
    let count = |player| counts.get(player).copied().unwrap_or(0);
    Ok(players.iter().map(count).collect())
}

/// The latest to end first, starting after `before`.
pub async fn finished(
    database: &Database,
    player: PlayerId,
    before: (Timestamp, GameId),
    limit: i64,
) -> Result<Vec<Summary>> {
    let [black, white] = ["black_id", "white_id"].map(|side| {
        format!(
            "SELECT * FROM (SELECT id, version, ended_at, waiting_on FROM games
                 WHERE {side} = $1 AND (ended_at, id) < ($2, $3)
                 ORDER BY ended_at DESC, id DESC LIMIT $4) AS limited"
        )
    });
    let sql = format!("{black} UNION ALL {white} ORDER BY 3 DESC, 1 DESC LIMIT $4");
    let values = params![player, before.0, before.1, limit];
    database.all(&sql, values).await
}

pub async fn versions(database: Database, ids: Vec<GameId>) -> Result<Vec<(GameId, i64)>> {
    let sql = "SELECT id, version FROM games WHERE id = ANY($1)";
    database.all(sql, params![Value::list(ids)]).await
}

/// For each player, a number that changes whenever one of their games starts, moves on or ends.
pub async fn fingerprints(
    database: Database,
    players: Vec<PlayerId>,
    ended_after: Timestamp,
) -> Result<Vec<(PlayerId, i64)>> {
    let parts = ["black_id", "white_id"].map(|side| {
        let select =
            format!("SELECT {side} AS player, version + created_at % 1000003 AS part FROM games");
        format!(
            "{select} WHERE {side} = ANY($1) AND ended_at IS NULL UNION ALL
             {select} WHERE {side} = ANY($1) AND ended_at > $2"
        )
    });
    let parts = parts.join(" UNION ALL ");
    let sql = format!(
        "SELECT player, CAST(SUM(part) AS BIGINT) FROM ({parts}) AS limited GROUP BY player"
    );
    let values = params![Value::list(players), ended_after];
    database.all(&sql, values).await
}
