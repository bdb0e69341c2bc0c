use turnstone_domain::{GameId, Result, Timestamp};
use turnstone_storage::{Database, Read, Transaction, Value, params};

use super::Period;

/// False if that has been done.
pub async fn mark(tx: &Transaction, id: GameId) -> Result<bool> {
    let sql = "UPDATE games SET is_annulled = 1, is_off_statistics = 1, version = version + 1, revision = revision + 1
               WHERE id = $1 AND is_off_statistics = 0";
    Ok(tx.execute(sql, params![id]).await? > 0)
}

/// For each colour: the games that have changed ratings and still count.
fn counting() -> [String; 2] {
    ["black_id", "white_id"].map(|side| {
        format!(
            "FROM games WHERE {side} = $1 AND ended_at >= $2 AND (ended_at, id) < ($3, $4)
             AND rated = 1 AND is_off_statistics = 0 AND moves LIKE '% %' AND end_reason <> 'END_REASON_ABORTED'"
        )
    })
}

fn values(period: Period) -> Vec<Value> {
    params![
        period.player,
        period.start,
        period.before.0,
        period.before.1
    ]
}

pub async fn count(database: &Database, period: Period) -> Result<i32> {
    let [black, white] = counting();
    let sql = format!("SELECT (SELECT COUNT(*) {black}) + (SELECT COUNT(*) {white})");
    Ok(database.all(&sql, values(period)).await?.pop().unwrap_or(0))
}

pub async fn latest(
    database: &Database,
    period: Period,
    limit: i64,
) -> Result<Vec<(Timestamp, GameId)>> {
    let [black, white] = counting().map(|games| {
        format!("SELECT * FROM (SELECT ended_at, id {games} ORDER BY ended_at DESC, id DESC LIMIT $5) AS limited")
    });
    let sql = format!("{black} UNION ALL {white} ORDER BY 1 DESC, 2 DESC LIMIT $5");
    database
        .all(&sql, [values(period), params![limit]].concat())
        .await
}
