use turnstone_domain::{ChallengeId, PlayerId, PlayerKind, Result, Speed};
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, Read, Value, params};

use super::{COLUMNS, Challenge};

#[derive(Debug, Clone, Copy)]
pub struct Filter {
    pub variant: Option<Variant>,
    pub speed: Option<Speed>,
    pub rated: Option<bool>,
    pub acceptable_by: Option<(PlayerId, PlayerKind)>,
}

/// Those in which a player has a rating.
pub fn categories() -> impl Iterator<Item = (Variant, Speed)> {
    let speeds = |&variant| [(variant, Speed::Live), (variant, Speed::Slow)];
    Variant::ALL.iter().flat_map(speeds)
}

/// `ratings` are those of `filter.acceptable_by`, in the order of [`categories`].
pub async fn open(
    database: &Database,
    filter: Filter,
    ratings: Vec<i32>,
    before: ChallengeId,
    limit: i64,
) -> Result<Vec<Challenge>> {
    let mut sql = format!(
        "SELECT {COLUMNS} FROM challenges WHERE status = 'pending' AND is_open = 1 AND id <> '' AND id < $1 AND is_unlisted = 0
             AND variant = COALESCE($3, variant) AND speed = COALESCE($4, speed) AND rated = COALESCE($5, rated)"
    );
    let mut values = params![before, limit, filter.variant, filter.speed, filter.rated];
    if let Some((player, kind)) = filter.acceptable_by {
        sql += match kind {
            PlayerKind::Human => "",
            PlayerKind::Bot => " AND allows_bots = 1",
            PlayerKind::Guest => " AND rated = 0",
        };
        values.push(player.into());
        let mut rating = "CASE variant || speed".to_owned();
        for ((variant, speed), own) in categories().zip(ratings) {
            values.push(Value::from(own));
            rating += &format!(
                " WHEN '{}{}' THEN CAST(${} AS BIGINT)",
                variant.code(),
                speed.name(),
                values.len()
            );
        }
        sql += &format!(
            " AND challenger_id <> $6 AND (min_rating = 0 OR min_rating <= {rating} END) AND (max_rating = 0 OR max_rating >= {rating} END)"
        );
    }
    sql += " ORDER BY id DESC LIMIT $2";
    database.all(&sql, values).await
}
