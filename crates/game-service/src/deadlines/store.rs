use turnstone_domain::{GameId, PlayerId, Result, TimeControl};
use turnstone_storage::{Database, Read, Value, params, row};

use crate::game_time::GameTime;

row! {
    pub struct Due {
        pub id: GameId,
        pub waiting_on: PlayerId,
        pub time_control: TimeControl,
        pub deadline: GameTime,
    }
}

pub async fn to_judge(database: &Database, time: GameTime, limit: i64) -> Result<Vec<Due>> {
    let columns = Due::COLUMNS;
    let sql =
        format!("SELECT {columns} FROM games WHERE judge_at <= $1 ORDER BY judge_at LIMIT $2");
    database.all(&sql, params![time, limit]).await
}

pub async fn judge_at_deadline(database: &Database, games: Vec<Due>) -> Result<()> {
    let games = games.iter().map(|game| game.id);
    let sql = "UPDATE games SET judge_at = deadline
               WHERE id IN (SELECT id FROM games WHERE id = ANY($1) FOR UPDATE SKIP LOCKED)";
    database.run(sql, params![Value::list(games)]).await
}
