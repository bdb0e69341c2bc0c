//! A leaderboard is an index on its league's column of `ratings`, which only this module writes.

use turnstone_domain::{PlayerId, Result, Speed, Timestamp};
use turnstone_peers::{Export, OnClosing, Table};
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, Read, Transaction, params, row};

use super::{League, above_block, list_id, place};
use crate::{
    blocks,
    glicko::{Category, PlayerRating},
};

const ONE_RATING: &str = "WHERE player_id = $1 AND variant = $2 AND speed = $3";

fn column(league: League) -> &'static str {
    match league {
        League::Humans => "listed_rating",
        League::Bots => "listed_bot_rating",
    }
}

/// Only columns of the leaderboard's index, so that a page reads nothing else.
fn listed_columns(league: League) -> String {
    PlayerRating::COLUMNS.replace(" rating,", &format!(" {},", column(league)))
}

row! {
    /// How a rating is listed, and how it should be at the time `$2`.
    pub struct Comparison {
        player_id: PlayerId,
        pub variant: Variant,
        pub speed: Speed,
        listed_rating: Option<f64>,
        listed_bot_rating: Option<f64>,
        wanted_as_bot: Option<f64> = "CASE WHEN settled_until > $2 AND EXISTS (SELECT 1 FROM leaderboard_listings AS own
            WHERE own.player_id = ratings.player_id AND is_listed = 0 AND is_listed_bot = 1) THEN rating END",
        wanted: Option<f64> = "CASE WHEN settled_until > $2 AND NOT EXISTS (SELECT 1 FROM leaderboard_listings AS own
            WHERE own.player_id = ratings.player_id AND is_listed = 0) THEN rating END",
    }
}

impl Comparison {
    pub fn listed_and_wanted(&self, league: League) -> (Option<f64>, Option<f64>) {
        match league {
            League::Humans => (self.listed_rating, self.wanted),
            League::Bots => (self.listed_bot_rating, self.wanted_as_bot),
        }
    }
}

pub fn tables() -> Vec<Table> {
    let export = Export::Omitted("it only follows the account, which player-service exports");
    let kept = OnClosing::Kept("it keeps the closed account off the leaderboards");
    vec![Table::personal("leaderboard_listings", export, kept)]
}

pub async fn page(
    database: &Database,
    league: League,
    category: Category,
    (rating, player): (f64, PlayerId),
    limit: i64,
) -> Result<Vec<PlayerRating>> {
    let listed = column(league);
    let sql = format!(
        "SELECT {} FROM ratings WHERE variant = $1 AND speed = $2 AND {listed} IS NOT NULL
             AND ({listed}, player_id) < ($3, $4) ORDER BY {listed} DESC, player_id DESC LIMIT $5",
        listed_columns(league)
    );
    let values = params![category.variant, category.speed, rating, player, limit];
    database.all(&sql, values).await
}

/// Up to `limit` on each side of `rating`, in no order.
pub async fn around(
    database: &Database,
    league: League,
    category: Category,
    rating: f64,
    limit: i32,
) -> Result<Vec<(PlayerId, f64)>> {
    let listed = column(league);
    let [above, below] = [(">=", "ASC"), ("<", "DESC")].map(|(side, order)| {
        format!(
            "SELECT * FROM (SELECT player_id, {listed} FROM ratings WHERE variant = $1 AND speed = $2
             AND {listed} {side} $3 ORDER BY {listed} {order} LIMIT $4) AS limited"
        )
    });
    let values = params![category.variant, category.speed, rating, limit];
    database
        .all(&format!("{above} UNION ALL {below}"), values)
        .await
}

pub async fn listed_rating(
    database: &Database,
    league: League,
    player: PlayerId,
    category: Category,
) -> Result<Option<PlayerRating>> {
    // The `+ 0` keeps the planner from the leaderboard's index, where it would search every row.
    let sql = format!(
        "SELECT {} FROM ratings {ONE_RATING} AND {} + 0 IS NOT NULL",
        listed_columns(league),
        column(league)
    );
    let values = params![player, category.variant, category.speed];
    database.first(&sql, values).await
}

pub async fn rank(database: &Database, league: League, listed: &PlayerRating) -> Result<i32> {
    let column = column(league);
    let sql = format!(
        "SELECT 1 + {} + COUNT(*) FROM ratings WHERE variant = $3 AND speed = $4
             AND ({column}, player_id) > ($5, $6) AND {column} < $7",
        blocks::store::above_block_of("CAST($2 AS BIGINT)")
    );
    let rating = listed.rating;
    let values = params![
        list_id(league, listed.category()),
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

pub async fn correct(tx: &Transaction, league: League, row: &Comparison) -> Result<()> {
    let sql = format!("UPDATE ratings SET {} = $4 {ONE_RATING}", column(league));
    let (_, wanted) = row.listed_and_wanted(league);
    let values = params![row.player_id, row.variant, row.speed, wanted];
    tx.run(&sql, values).await
}

pub async fn set_listing(
    tx: &Transaction,
    player: PlayerId,
    version: i64,
    league: Option<League>,
) -> Result<()> {
    let sql = "INSERT INTO leaderboard_listings AS old (player_id, version, is_listed, is_listed_bot) VALUES ($1, $2, $3, $4)
               ON CONFLICT (player_id) DO UPDATE SET version = $2, is_listed = $3, is_listed_bot = $4 WHERE old.version < $2";
    let [as_human, as_bot] = League::ALL.map(|each| league == Some(each));
    tx.run(sql, params![player, version, as_human, as_bot])
        .await
}

/// The players with a listed rating that idle time has made provisional.
pub async fn lapsed(
    database: &Database,
    league: League,
    now: Timestamp,
    limit: i64,
) -> Result<Vec<PlayerId>> {
    let sql = format!(
        "SELECT player_id FROM ratings WHERE {} IS NOT NULL AND settled_until <= $1 ORDER BY settled_until LIMIT $2",
        column(league)
    );
    database.all(&sql, params![now, limit]).await
}
