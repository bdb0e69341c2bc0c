use turnstone_domain::{GameId, PlayerId, Result, Speed, Timestamp};
use turnstone_peers::{OnClosing, Part, Table};
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, Read, Transaction, Value, params, row};

use super::GameResult;
use crate::glicko::{Category, PlayerRating, Rating};

const ONE_RATING: &str = "WHERE player_id = $1 AND variant = $2 AND speed = $3";

row! {
    pub struct RatingChange from "rating_changes" {
        pub number: i64,
        pub game_id: String,
        pub variant: Variant,
        pub speed: Speed,
        pub rating_before: f64,
        pub rating_after: f64,
        pub deviation_after: f64,
        pub ended_at: Timestamp,
        pub is_annulled: bool,
    }
}

pub fn tables() -> Vec<Table> {
    let ratings = Part::new("rating", "ratings WHERE player_id = $1")
        .by_text("variant, speed")
        .columns("variant, speed, rating, deviation, games");
    let changes = Part::new("rating_change", "rating_changes WHERE player_id = $1")
        .by_number("number")
        .columns("game_id, variant, speed, rating_before, rating_after, deviation_after")
        .times("ended_at AS end_time")
        .flags("is_annulled AS annulled");
    let kept = || OnClosing::Kept("opponents' games are still rated and annulled against them");
    vec![
        Table::personal("ratings", ratings, kept()),
        Table::personal("rating_changes", changes, kept()),
    ]
}

/// Leaves `listed_rating` to the leaderboards.
pub async fn save(
    tx: &Transaction,
    player_id: PlayerId,
    category: Category,
    rating: Rating,
) -> Result<()> {
    let row = PlayerRating {
        player_id,
        variant: category.variant,
        speed: category.speed,
        rating: rating.glicko.rating,
        deviation: rating.glicko.deviation,
        volatility: rating.glicko.volatility,
        games: rating.games,
        played_at: rating.played_at,
    };
    let assignments = PlayerRating::assignments(2);
    let replace = format!(
        "ON CONFLICT (player_id, variant, speed) DO UPDATE SET settled_until = $1, {assignments}"
    );
    let values = params![rating.settled_until()];
    row.insert_with(tx, &["settled_until"], values, &replace)
        .await
        .map(drop)
}

pub async fn rating(source: &impl Read, player: PlayerId, category: Category) -> Result<Rating> {
    let sql = format!("{} {ONE_RATING}", PlayerRating::SELECT);
    let values = params![player, category.variant, category.speed];
    let stored = source.first(&sql, values).await?;
    Ok(stored.map_or(Rating::UNRATED, |row: PlayerRating| row.to_rating()))
}

pub async fn ratings(
    database: &Database,
    players: impl IntoIterator<Item = PlayerId>,
) -> Result<Vec<PlayerRating>> {
    let select = PlayerRating::SELECT;
    let sql = format!("{select} WHERE player_id = ANY($1) ORDER BY player_id, variant, speed");
    database.few(&sql, params![Value::list(players)]).await
}

pub async fn is_rated(tx: &Transaction, game: GameId) -> Result<bool> {
    let sql = "SELECT number FROM rating_changes WHERE game_id = $1";
    tx.exists(sql, params![game]).await
}

pub async fn record_change(
    tx: &Transaction,
    result: &GameResult,
    player: PlayerId,
    before: Rating,
    after: Rating,
) -> Result<()> {
    save(tx, player, result.category, after).await?;
    let sql = "INSERT INTO rating_changes (player_id, number, game_id, variant, speed, rating_before,
                   rating_after, deviation_after, ended_at)
               VALUES ($1, (SELECT COALESCE(MAX(number), 0) + 1 FROM rating_changes WHERE player_id = $1),
                   $2, $3, $4, $5, $6, $7, $8)";
    let values = params![
        player,
        result.game,
        result.category.variant,
        result.category.speed,
        before.glicko.rating,
        after.glicko.rating,
        after.glicko.deviation,
        result.ended_at
    ];
    tx.run(sql, values).await
}

/// Takes a game off the present ratings and off the later changes, once. A rating is then no surer than it was after as many
/// games as it has left. Returns what each player had gained.
pub async fn undo_changes(tx: &Transaction, result: &GameResult) -> Result<Vec<(PlayerId, f64)>> {
    let annul = "UPDATE rating_changes SET is_annulled = 1 WHERE game_id = $1 AND is_annulled = 0
                 RETURNING player_id, rating_after - rating_before";
    let nth = format!(
        "SELECT deviation_after FROM rating_changes {ONE_RATING} AND $4 > 0 ORDER BY number LIMIT 1 OFFSET $5"
    );
    let shift = format!(
        "UPDATE rating_changes SET rating_before = rating_before - $5, rating_after = rating_after - $5 {ONE_RATING}
         AND is_annulled = 0 AND number > (SELECT number FROM rating_changes WHERE game_id = $4 AND player_id = $1)"
    );
    let gains: Vec<(PlayerId, f64)> = tx.all(annul, params![result.game]).await?;
    for &(player, gain) in &gains {
        let category = result.category;
        tx.run(
            &shift,
            params![player, category.variant, category.speed, result.game, gain],
        )
        .await?;
        let mut own = rating(tx, player, category).await?;
        own.games -= 1;
        own.glicko.rating -= gain;
        let values = params![
            player,
            category.variant,
            category.speed,
            own.games,
            (own.games - 1).max(0)
        ];
        let least = tx
            .first(&nth, values)
            .await?
            .unwrap_or(Rating::UNRATED.glicko.deviation);
        own.glicko.deviation = own.glicko.deviation.max(least);
        save(tx, player, category, own).await?;
    }
    Ok(gains)
}

#[derive(Debug)]
pub struct ChangeFilter {
    pub player: PlayerId,
    pub variant: Option<Variant>,
    pub speed: Option<Speed>,
    pub game: Option<GameId>,
}

/// Newest first.
pub async fn changes(
    database: &Database,
    filter: &ChangeFilter,
    before: i64,
    limit: i64,
) -> Result<Vec<RatingChange>> {
    let game = match filter.game {
        Some(_) => "game_id = $5",
        None => "CAST($5 AS TEXT) IS NULL",
    };
    let sql = format!(
        "{} WHERE player_id = $1 AND number < $2 AND variant = COALESCE($3, variant)
             AND speed = COALESCE($4, speed) AND {game}
         ORDER BY number DESC LIMIT $6",
        RatingChange::SELECT
    );
    let values = params![
        filter.player,
        before,
        filter.variant,
        filter.speed,
        filter.game,
        limit
    ];
    database.all(&sql, values).await
}
