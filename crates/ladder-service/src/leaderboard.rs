//! The settled ratings of the players who do not hide them, in order.

use turnstone_background::Backlog;
use turnstone_domain::{PlayerId, Result, Timestamp};
use turnstone_storage::{Database, Lockable, Read, Transaction, Value, params};

use crate::{
    blocks::{self, SMALL},
    rating::Category,
    store::{self, ONE_RATING, StoredRating},
};

#[cfg(test)]
mod tests;

/// Only columns of the leaderboard's index, so that a page reads nothing else.
const SELECT: &str =
    "SELECT player_id, variant, speed, listed_rating, deviation, volatility, games, played_at
                      FROM ratings WHERE variant = $1 AND speed = $2 AND listed_rating IS NOT NULL";
/// A power of two, so that no rounding comes between a rating and its place. A small block is then an
/// eighth of a point, which holds a few hundred of a million players at most.
const PLACES_PER_POINT: f64 = 1024.0;
/// Leaves room above it for any rating.
const PLACE_OF_ZERO: i64 = 1 << 40;
const SWEEP_BATCH: i64 = 64;

fn list_id(category: Category) -> String {
    format!("{} {}", category.variant.code(), category.speed.name())
}

fn place(rating: f64) -> i64 {
    PLACE_OF_ZERO - i64::from((rating * PLACES_PER_POINT).floor() as i32)
}

/// The lowest rating that stands above the small block of `place`.
fn above_block(place: i64) -> f64 {
    (PLACE_OF_ZERO - place / SMALL * SMALL + 1) as f64 / PLACES_PER_POINT
}

pub async fn page(
    database: &Database,
    category: Category,
    (rating, player): (f64, PlayerId),
    limit: i64,
) -> Result<Vec<StoredRating>> {
    let sql = format!(
        "{SELECT} AND (listed_rating, player_id) < ($3, $4) ORDER BY listed_rating DESC, player_id DESC LIMIT $5"
    );
    let values = params![
        category.variant.code(),
        category.speed,
        rating,
        player,
        limit
    ];
    database.all(&sql, values, store::read).await
}

/// A player's rank and rating, if they are listed.
pub async fn entry(
    database: &Database,
    category: Category,
    player: PlayerId,
) -> Result<Option<(i32, StoredRating)>> {
    let Some(stored) = store::listed_rating(database, player, category).await? else {
        return Ok(None);
    };
    let sql = format!(
        "SELECT 1 + {} + COUNT(*) FROM ratings WHERE variant = $3 AND speed = $4
             AND (listed_rating, player_id) > ($5, $6) AND listed_rating < $7",
        blocks::above_block_of("CAST($2 AS BIGINT)")
    );
    let rating = stored.rating.glicko.rating;
    let values = params![
        list_id(category),
        place(rating),
        category.variant.code(),
        category.speed,
        rating,
        player,
        above_block(place(rating))
    ];
    Ok(Some((database.value(&sql, values).await?, stored)))
}

pub async fn player_count(database: &Database, category: Category) -> Result<i32> {
    blocks::player_count(database, list_id(category)).await
}

/// Brings the leaderboards into line with these players' ratings. The transaction holds their locks.
pub async fn refresh(tx: &Transaction, players: &[PlayerId], now: Timestamp) -> Result<()> {
    let compare = "SELECT player_id, variant, speed, listed_rating,
                       CASE WHEN settled_until > $2 AND NOT EXISTS (SELECT 1 FROM leaderboard_listings AS own
                           WHERE own.player_id = ratings.player_id AND is_listed = 0) THEN rating END
                   FROM ratings WHERE player_id = ANY($1)";
    let correct = format!("UPDATE ratings SET listed_rating = $4 {ONE_RATING}");
    let mut changes = blocks::Changes::default();
    let players = Value::list(players.iter().copied());
    for mut row in tx.query(compare, params![players, now]).await? {
        let player: PlayerId = row.take()?;
        let category = Category::take(&mut row)?;
        let [listed, wanted]: [Option<f64>; 2] = [row.take()?, row.take()?];
        if listed == wanted {
            continue;
        }
        let values = params![player, category.variant.code(), category.speed, wanted];
        tx.execute(&correct, values).await?;
        for (rating, players) in [(listed, -1), (wanted, 1)] {
            if let Some(rating) = rating {
                changes.add(list_id(category), place(rating), players);
            }
        }
    }
    changes.store(tx).await
}

/// Of several settings, the one with the highest `version` holds.
pub async fn set_listing(
    database: &Database,
    player: PlayerId,
    version: i64,
    is_listed: bool,
    now: Timestamp,
) -> Result<()> {
    let sql = "INSERT INTO leaderboard_listings AS old (player_id, version, is_listed) VALUES ($1, $2, $3)
               ON CONFLICT (player_id) DO UPDATE SET version = $2, is_listed = $3 WHERE old.version < $2";
    let set = move |tx: Transaction| async move {
        tx.execute(sql, params![player, version, is_listed]).await?;
        refresh(&tx, &[player], now).await
    };
    database.transaction(&[player.lock_key()], set).await
}

/// Takes off the ratings that idle time has made provisional.
pub async fn unlist_lapsed(database: &Database, now: Timestamp) -> Result<Backlog> {
    let sql =
        "SELECT player_id FROM ratings WHERE listed_rating IS NOT NULL AND settled_until <= $1
               ORDER BY settled_until LIMIT $2";
    let players: Vec<PlayerId> = database.column(sql, params![now, SWEEP_BATCH]).await?;
    let backlog = Backlog::after(players.len(), SWEEP_BATCH);
    if !players.is_empty() {
        let locks: Vec<_> = players.iter().map(|player| player.lock_key()).collect();
        let unlist = move |tx| async move { refresh(&tx, &players, now).await };
        database.transaction(&locks, unlist).await?;
    }
    Ok(backlog)
}
