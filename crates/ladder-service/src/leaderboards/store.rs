//! A leaderboard is an index on `ratings.listed_rating`, a column that only this module writes.

use turnstone_domain::{PlayerId, Result, Speed, Timestamp};
use turnstone_peers::{Export, OnClosing, Table};
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, Read, Transaction, params, row};

use super::{above_block, list_id, place};
use crate::{
    blocks,
    glicko::{Category, PlayerRating},
};

const ONE_RATING: &str = "WHERE player_id = $1 AND variant = $2 AND speed = $3";

/// Only columns of the leaderboard's index, so that a page reads nothing else.
fn listed_columns() -> String {
    PlayerRating::COLUMNS.replace(" rating,", " listed_rating,")
}

row! {
    /// How a rating is listed, and how it should be at the time `$2`.
    pub struct Comparison {
        player_id: PlayerId,
        pub variant: Variant,
        pub speed: Speed,
        pub listed_rating: Option<f64>,
        pub wanted: Option<f64> = "CASE WHEN settled_until > $2 AND NOT EXISTS (SELECT 1 FROM leaderboard_listings AS own
            WHERE own.player_id = ratings.player_id AND is_listed = 0) THEN rating END",
    }
}

pub fn tables() -> Vec<Table> {
    let export = Export::Omitted("it only follows the account, which player-service exports");
    let kept = OnClosing::Kept("it keeps the closed account off the leaderboards");
    vec![Table::personal("leaderboard_listings", export, kept)]
}

pub async fn page(
    database: &Database,
    category: Category,
    (rating, player): (f64, PlayerId),
    limit: i64,
) -> Result<Vec<PlayerRating>> {
    let sql = format!(
        "SELECT {} FROM ratings WHERE variant = $1 AND speed = $2 AND listed_rating IS NOT NULL
             AND (listed_rating, player_id) < ($3, $4) ORDER BY listed_rating DESC, player_id DESC LIMIT $5",
        listed_columns()
    );
    let values = params![category.variant, category.speed, rating, player, limit];
    database.all(&sql, values).await
}

pub async fn listed_rating(
    database: &Database,
    player: PlayerId,
    category: Category,
) -> Result<Option<PlayerRating>> {
    // The `+ 0` keeps the planner from the leaderboard's index, where it would search every row.
    let sql = format!(
        "SELECT {} FROM ratings {ONE_RATING} AND listed_rating + 0 IS NOT NULL",
        listed_columns()
    );
    let values = params![player, category.variant, category.speed];
    database.first(&sql, values).await
}

pub async fn rank(database: &Database, listed: &PlayerRating) -> Result<i32> {
    let sql = format!(
        "SELECT 1 + {} + COUNT(*) FROM ratings WHERE variant = $3 AND speed = $4
             AND (listed_rating, player_id) > ($5, $6) AND listed_rating < $7",
        blocks::store::above_block_of("CAST($2 AS BIGINT)")
    );
    let rating = listed.rating;
    let values = params![
        list_id(listed.category()),
        place(rating),
        listed.variant,
        listed.speed,
        rating,
        listed.player_id,
        above_block(place(rating))
    ];
    database.value(&sql, values).await
}

pub async fn compare(
    tx: &Transaction,
    players: &[PlayerId],
    now: Timestamp,
) -> Result<Vec<Comparison>> {
    let columns = Comparison::COLUMNS;
    let sql = format!("SELECT {columns} FROM ratings WHERE player_id = ANY($1)");
    tx.all(&sql, params![players, now]).await
}

pub async fn correct(tx: &Transaction, row: &Comparison) -> Result<()> {
    let sql = format!("UPDATE ratings SET listed_rating = $4 {ONE_RATING}");
    let values = params![row.player_id, row.variant, row.speed, row.wanted];
    tx.run(&sql, values).await
}

pub async fn set_listing(
    tx: &Transaction,
    player: PlayerId,
    version: i64,
    is_listed: bool,
) -> Result<()> {
    let sql = "INSERT INTO leaderboard_listings AS old (player_id, version, is_listed) VALUES ($1, $2, $3)
               ON CONFLICT (player_id) DO UPDATE SET version = $2, is_listed = $3 WHERE old.version < $2";
    tx.run(sql, params![player, version, is_listed]).await
}

/// The players with a listed rating that idle time has made provisional.
pub async fn lapsed(database: &Database, now: Timestamp, limit: i64) -> Result<Vec<PlayerId>> {
    let sql = "SELECT player_id FROM ratings WHERE listed_rating IS NOT NULL
               AND settled_until <= $1 ORDER BY settled_until LIMIT $2";
    database.all(sql, params![now, limit]).await
}
