use turnstone_domain::{Result, TimeControl};
use turnstone_storage::{Database, Read, params};

use crate::game_time::GameTime;

pub async fn running(database: &Database) -> Result<i32> {
    let sql = "SELECT COUNT(*) FROM games WHERE judge_at > 0";
    // Not `value`, which may hold up the thread.
    Ok(database.all(sql, params![]).await?.pop().unwrap_or(0))
}

/// How many running games of each time control may have their deadline by `time`.
pub async fn due_by(database: &Database, time: GameTime) -> Result<Vec<(TimeControl, i32)>> {
    let sql = "SELECT time_control, COUNT(*) FROM games WHERE judge_at <= $1 GROUP BY time_control";
    database.all(sql, params![time]).await
}
