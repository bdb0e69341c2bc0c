use skillratings::glicko2::Glicko2Rating;
use turnstone_api::v1::RatingChange;
use turnstone_domain::{GameId, PlayerId, Result, Speed, Timestamp, variant};
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, Read, Row, Transaction, Value, params};

use crate::{
    rating::{Category, Rating},
    results::GameResult,
};

const SELECT: &str = "SELECT player_id, variant, speed, rating, deviation, volatility, games, played_at FROM ratings";
pub const ONE_RATING: &str = "WHERE player_id = $1 AND variant = $2 AND speed = $3";

pub struct StoredRating {
    pub player: PlayerId,
    pub category: Category,
    pub rating: Rating,
}

pub fn read(row: &mut Row) -> Result<StoredRating> {
    Ok(StoredRating {
        player: row.take()?,
        category: Category::take(row)?,
        rating: Rating {
            glicko: Glicko2Rating {
                rating: row.take()?,
                deviation: row.take()?,
                volatility: row.take()?,
            },
            games: row.take()?,
            played_at: row.take()?,
        },
    })
}

pub async fn rating(source: &impl Read, player: PlayerId, category: Category) -> Result<Rating> {
    let values = params![player, category.variant.code(), category.speed];
    let stored = source
        .first(&format!("{SELECT} {ONE_RATING}"), values, read)
        .await?;
    Ok(stored.map_or(Rating::UNRATED, |stored| stored.rating))
}

pub async fn listed_rating(
    database: &Database,
    player: PlayerId,
    category: Category,
) -> Result<Option<StoredRating>> {
    // The `+ 0` keeps the planner from the leaderboard's index, where it would search every row.
    let sql = format!("{SELECT} {ONE_RATING} AND listed_rating + 0 IS NOT NULL");
    let values = params![player, category.variant.code(), category.speed];
    database.first(&sql, values, read).await
}

pub async fn ratings(
    database: &Database,
    players: impl IntoIterator<Item = PlayerId>,
) -> Result<Vec<StoredRating>> {
    let sql = format!("{SELECT} WHERE player_id = ANY($1) ORDER BY player_id, variant, speed");
    database
        .few(&sql, params![Value::list(players)], read)
        .await
}

pub async fn is_rated(tx: &Transaction, game: GameId) -> Result<bool> {
    let sql = "SELECT number FROM rating_changes WHERE game_id = $1";
    Ok(tx.exists(sql, params![game]).await?)
}

pub async fn record_change(
    tx: &Transaction,
    result: &GameResult,
    player: PlayerId,
    before: Rating,
    after: Rating,
) -> Result<()> {
    let variant = result.category.variant.code();
    let speed = result.category.speed;
    let Glicko2Rating {
        rating,
        deviation,
        volatility,
    } = after.glicko;
    tx.execute(
        "INSERT INTO ratings (player_id, variant, speed, rating, deviation, volatility, games,
             played_at, settled_until)
         VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)
         ON CONFLICT (player_id, variant, speed) DO UPDATE SET rating = $4, deviation = $5,
             volatility = $6, games = $7, played_at = $8, settled_until = $9",
        params![
            player,
            variant,
            speed,
            rating,
            deviation,
            volatility,
            after.games,
            after.played_at,
            after.settled_until()
        ],
    )
    .await?;
    tx.execute(
        "INSERT INTO rating_changes (player_id, number, game_id, variant, speed, rating_before,
             rating_after, deviation_after, ended_at)
         VALUES ($1, (SELECT COALESCE(MAX(number), 0) + 1 FROM rating_changes WHERE player_id = $1),
             $2, $3, $4, $5, $6, $7, $8)",
        params![
            player,
            result.game,
            variant,
            speed,
            before.glicko.rating,
            rating,
            deviation,
            result.ended_at
        ],
    )
    .await?;
    Ok(())
}

/// Takes a game's recorded change off the present ratings, once.
pub async fn undo_changes(tx: &Transaction, result: &GameResult) -> Result<()> {
    let sql = "UPDATE rating_changes SET is_annulled = 1 WHERE game_id = $1 AND is_annulled = 0
               RETURNING player_id, rating_after - rating_before";
    for mut row in tx.query(sql, params![result.game]).await? {
        let values = params![
            row.take::<PlayerId>()?,
            result.category.variant.code(),
            result.category.speed,
            row.take::<f64>()?
        ];
        tx.execute(
            &format!("UPDATE ratings SET rating = rating - $4 {ONE_RATING}"),
            values,
        )
        .await?;
    }
    Ok(())
}

/// For a rating that no game has counted towards.
pub async fn set_start(
    tx: &Transaction,
    player: PlayerId,
    category: Category,
    rating: f64,
) -> Result<()> {
    let sql = "INSERT INTO ratings (player_id, variant, speed, rating, deviation, volatility, games, played_at)
               VALUES ($1, $2, $3, $4, $5, $6, 0, 0) ON CONFLICT (player_id, variant, speed) DO UPDATE SET rating = $4";
    let Glicko2Rating {
        deviation,
        volatility,
        ..
    } = Rating::UNRATED.glicko;
    tx.execute(
        sql,
        params![
            player,
            category.variant.code(),
            category.speed,
            rating,
            deviation,
            volatility
        ],
    )
    .await?;
    Ok(())
}

#[derive(Debug)]
pub struct ChangeFilter {
    pub player: PlayerId,
    pub variant: Option<Variant>,
    pub speed: Option<Speed>,
    pub game: Option<GameId>,
}

/// Newest first, each with its number.
pub async fn changes(
    database: &Database,
    filter: &ChangeFilter,
    before: i64,
    limit: i64,
) -> Result<Vec<(i64, RatingChange)>> {
    let game = if filter.game.is_some() {
        "game_id = $5"
    } else {
        "CAST($5 AS TEXT) IS NULL"
    };
    let sql = format!(
        "SELECT number, game_id, variant, speed, rating_before, rating_after, deviation_after, ended_at,
             is_annulled FROM rating_changes
         WHERE player_id = $1 AND number < $2 AND variant = COALESCE($3, variant)
             AND speed = COALESCE($4, speed) AND {game}
         ORDER BY number DESC LIMIT $6"
    );
    let values = params![
        filter.player,
        before,
        filter.variant.map(Variant::code),
        filter.speed,
        filter.game,
        limit
    ];
    let read = |row: &mut Row| {
        let number = row.take()?;
        let change = RatingChange {
            game_id: row.take()?,
            variant: variant::to_proto(row.take()?),
            speed: row.take::<Speed>()?.to_proto(),
            rating_before: row.take()?,
            rating_after: row.take()?,
            deviation_after: row.take()?,
            end_time: Some(row.take::<Timestamp>()?.into()),
            annulled: row.take()?,
        };
        Ok((number, change))
    };
    database.all(&sql, values, read).await
}
