//! A leaderboard is an index on `ratings.listed_rating`, a column that only this module writes.

use skillratings::glicko2::Glicko2Rating;
use turnstone_domain::{PlayerId, Result, Speed, Timestamp};
use turnstone_peers::{Export, OnClosing, Table};
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, Read, Row, Transaction, Value, params, row};

use super::{above_block, list_id, place};
use crate::{
    blocks,
    glicko::{Category, PlayerRating, Rating},
};

const ONE_RATING: &str = "WHERE player_id = $1 AND variant = $2 AND speed = $3";

row! {
    /// Only columns of the leaderboard's index, so that a page reads nothing else.
    struct ListedRow {
        player_id: PlayerId,
        variant: Variant,
        speed: Speed,
        listed_rating: f64,
        deviation: f64,
        volatility: f64,
        games: i32,
        played_at: Timestamp,
    }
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

fn read(row: &mut Row) -> Result<PlayerRating> {
    let row = ListedRow::read(row)?;
    Ok(PlayerRating {
        player: row.player_id,
        category: Category {
            variant: row.variant,
            speed: row.speed,
        },
        rating: Rating {
            glicko: Glicko2Rating {
                rating: row.listed_rating,
                deviation: row.deviation,
                volatility: row.volatility,
            },
            games: row.games,
            played_at: row.played_at,
        },
    })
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
        ListedRow::COLUMNS
    );
    let values = params![category.variant, category.speed, rating, player, limit];
    database.all(&sql, values, read).await
}

pub async fn listed_rating(
    database: &Database,
    player: PlayerId,
    category: Category,
) -> Result<Option<PlayerRating>> {
    // The `+ 0` keeps the planner from the leaderboard's index, where it would search every row.
    let sql = format!(
        "SELECT {} FROM ratings {ONE_RATING} AND listed_rating + 0 IS NOT NULL",
        ListedRow::COLUMNS
    );
    let values = params![player, category.variant, category.speed];
    database.first(&sql, values, read).await
}

pub async fn rank(database: &Database, listed: &PlayerRating) -> Result<i32> {
    let sql = format!(
        "SELECT 1 + {} + COUNT(*) FROM ratings WHERE variant = $3 AND speed = $4
             AND (listed_rating, player_id) > ($5, $6) AND listed_rating < $7",
        blocks::store::above_block_of("CAST($2 AS BIGINT)")
    );
    let rating = listed.rating.glicko.rating;
    let values = params![
        list_id(listed.category),
        place(rating),
        listed.category.variant,
        listed.category.speed,
        rating,
        listed.player,
        above_block(place(rating))
    ];
    Ok(database.value(&sql, values).await?)
}

pub async fn compare(
    tx: &Transaction,
    players: &[PlayerId],
    now: Timestamp,
) -> Result<Vec<Comparison>> {
    let columns = Comparison::COLUMNS;
    let sql = format!("SELECT {columns} FROM ratings WHERE player_id = ANY($1)");
    let values = params![Value::list(players.iter().copied()), now];
    Ok(tx.all(&sql, values, Comparison::read).await?)
}

pub async fn correct(tx: &Transaction, row: &Comparison) -> Result<()> {
    let sql = format!("UPDATE ratings SET listed_rating = $4 {ONE_RATING}");
    let values = params![row.player_id, row.variant, row.speed, row.wanted];
    tx.execute(&sql, values).await?;
    Ok(())
}

pub async fn set_listing(
    tx: &Transaction,
    player: PlayerId,
    version: i64,
    is_listed: bool,
) -> Result<()> {
    let sql = "INSERT INTO leaderboard_listings AS old (player_id, version, is_listed) VALUES ($1, $2, $3)
               ON CONFLICT (player_id) DO UPDATE SET version = $2, is_listed = $3 WHERE old.version < $2";
    tx.execute(sql, params![player, version, is_listed]).await?;
    Ok(())
}

/// The players with a listed rating that idle time has made provisional.
pub async fn lapsed(database: &Database, now: Timestamp, limit: i64) -> Result<Vec<PlayerId>> {
    let sql = "SELECT player_id FROM ratings WHERE listed_rating IS NOT NULL
               AND settled_until <= $1 ORDER BY settled_until LIMIT $2";
    Ok(database.column(sql, params![now, limit]).await?)
}
