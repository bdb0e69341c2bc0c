//! The games that ladders have started.

use turnstone_domain::{GameId, LadderId, PlayerId, RequestId, Result, Timestamp};
use turnstone_rules_core::Color;
use turnstone_storage::{Read, Row, Transaction, Value, params};

/// The end time of a game that runs, so that one range finds those and the recent ones.
pub const NOT_ENDED: Timestamp = Timestamp(i64::MAX);
pub const MADE: &str = "SELECT id FROM ladder_games WHERE challenger_id = $1 AND ended_at > $2
    UNION ALL SELECT id FROM ladder_games WHERE defender_id = $1 AND ended_at > $2";
const SELECT: &str = "SELECT id, ladder_id, challenger_id, defender_id, challenger_color, counts, ended_at, vacated_place FROM ladder_games";

#[derive(Debug, Clone, Copy)]
pub struct LadderGame {
    pub id: GameId,
    pub ladder: LadderId,
    pub challenger: PlayerId,
    pub defender: PlayerId,
    pub challenger_color: Color,
    /// False once the challenger has left the ladder, even if they have come back.
    pub counts: bool,
    pub ended_at: Timestamp,
    /// Where the defender stood, if they have left it.
    pub vacated_place: Option<i64>,
}

impl LadderGame {
    pub fn is_running(&self) -> bool {
        self.ended_at == NOT_ENDED
    }
}

fn read(row: &mut Row) -> Result<LadderGame> {
    Ok(LadderGame {
        id: row.take()?,
        ladder: row.take()?,
        challenger: row.take()?,
        defender: row.take()?,
        challenger_color: row.take()?,
        counts: row.take()?,
        ended_at: row.take()?,
        vacated_place: row.take()?,
    })
}

pub async fn game(source: &impl Read, id: GameId) -> Result<LadderGame> {
    source
        .first(&format!("{SELECT} WHERE id = $1"), params![id], read)
        .await?
        .ok_or_else(GameId::not_found)
}

pub async fn requested(
    tx: &Transaction,
    challenger: PlayerId,
    request_id: Option<RequestId>,
) -> Result<Option<LadderGame>> {
    tx.first(
        &format!("{SELECT} WHERE challenger_id = $1 AND request_id = $2"),
        params![challenger, request_id],
        read,
    )
    .await
}

/// The games of any of `players` that run, or that ended after `time`.
pub async fn since(
    source: &impl Read,
    ladder: LadderId,
    players: &[PlayerId],
    time: Timestamp,
) -> Result<Vec<LadderGame>> {
    let [outgoing, incoming] = ["challenger_id", "defender_id"].map(|side| {
        format!("{SELECT} WHERE {side} = ANY($2) AND ladder_id = $1 AND ended_at > $3")
    });
    source
        .all(
            &format!("{outgoing} UNION {incoming}"),
            params![ladder, Value::list(players.iter().copied()), time],
            read,
        )
        .await
}

pub async fn insert(
    tx: &Transaction,
    game: LadderGame,
    request_id: Option<RequestId>,
) -> Result<()> {
    let sql = "INSERT INTO ladder_games (id, ladder_id, challenger_id, defender_id, challenger_color, counts, ended_at, request_id)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8)";
    let LadderGame {
        id,
        ladder,
        challenger,
        defender,
        challenger_color,
        counts,
        ended_at,
        ..
    } = game;
    tx.execute(
        sql,
        params![
            id,
            ladder,
            challenger,
            defender,
            challenger_color.name(),
            counts,
            ended_at,
            request_id
        ],
    )
    .await?;
    Ok(())
}

pub async fn update(tx: &Transaction, game: LadderGame) -> Result<()> {
    tx.execute(
        "UPDATE ladder_games SET counts = $2, ended_at = $3, vacated_place = $4 WHERE id = $1",
        params![game.id, game.counts, game.ended_at, game.vacated_place],
    )
    .await?;
    Ok(())
}
