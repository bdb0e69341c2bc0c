//! Each player's rank history.

use turnstone_api::v1::{RankEvent, RankEventKind};
use turnstone_domain::{GameId, LadderId, PlayerId, Result, Timestamp};
use turnstone_storage::{Database, Read, Row, params};

use super::Change;

impl Change {
    pub(super) async fn record(
        &self,
        player: PlayerId,
        kind: RankEventKind,
        rank: i32,
        game: Option<GameId>,
    ) -> Result<()> {
        let sql = "INSERT INTO ladder_events (player_id, ladder_id, number, kind, rank, game_id, created_at)
                   VALUES ($1, $2, (SELECT COALESCE(MAX(number), 0) + 1 FROM ladder_events WHERE player_id = $1 AND ladder_id = $2),
                       $3, $4, $5, $6)";
        self.tx
            .execute(
                sql,
                params![
                    player,
                    self.ladder.id,
                    kind.as_str_name(),
                    rank,
                    game,
                    self.now
                ],
            )
            .await?;
        Ok(())
    }
}

/// Newest first, each with its number.
pub async fn events(
    database: &Database,
    ladder: LadderId,
    player: PlayerId,
    before: i64,
    limit: i64,
) -> Result<Vec<(i64, RankEvent)>> {
    let sql = "SELECT number, kind, rank, game_id, created_at FROM ladder_events
               WHERE player_id = $1 AND ladder_id = $2 AND number < $3 ORDER BY number DESC LIMIT $4";
    let read = |row: &mut Row| {
        let number = row.take()?;
        let event = RankEvent {
            kind: RankEventKind::from_str_name(&row.take::<String>()?)
                .unwrap_or_default()
                .into(),
            rank: row.take()?,
            game_id: row.take::<Option<String>>()?.unwrap_or_default(),
            create_time: Some(row.take::<Timestamp>()?.into()),
        };
        Ok((number, event))
    };
    database
        .all(sql, params![player, ladder, before, limit], read)
        .await
}
