use turnstone_domain::{GameId, PlayerId, Result, TimeControl};
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, Read, params, row};

use crate::game_time::GameTime;

row! {
    #[derive(Clone, Copy)]
    pub struct Running from "games" {
        pub id: GameId,
        pub variant: Variant,
        pub time_control: TimeControl,
        black_id: PlayerId,
        white_id: PlayerId,
    }
}

impl Running {
    pub fn players(&self) -> [PlayerId; 2] {
        [self.black_id, self.white_id]
    }
}

/// The soonest to be judged first.
pub async fn due_by(database: &Database, time: GameTime, limit: i64) -> Result<Vec<Running>> {
    let sql = format!(
        "{} WHERE judge_at <= $1 ORDER BY judge_at LIMIT $2",
        Running::SELECT
    );
    database.all(&sql, params![time, limit]).await
}
