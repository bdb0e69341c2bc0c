//! The games that ladders have started.

use std::ops::Range;

use turnstone_domain::{GameId, LadderId, PlayerId, RequestId, Result, Timestamp};
use turnstone_rules_core::Color;
use turnstone_storage::{Read, Transaction, params, row};

/// The end time of a game that runs, so that one range finds those and the recent ones.
pub const NOT_ENDED: Timestamp = Timestamp(i64::MAX);
const SELECT: &str = LadderGame::SELECT;

row! {
    #[derive(Debug, Clone, Copy)]
    pub struct LadderGame from "ladder_games" {
        pub id: GameId,
        pub ladder_id: LadderId,
        pub challenger_id: PlayerId,
        pub defender_id: PlayerId,
        pub challenger_color: Color,
        /// False once the challenger has left the ladder, even if they have come back.
        pub counts: bool,
        pub ended_at: Timestamp,
        /// While it runs: where the defender would stand, if they have left.
        pub vacated_place: Option<i64>,
    }
}

impl LadderGame {
    pub fn is_running(&self) -> bool {
        self.ended_at == NOT_ENDED
    }
}

pub async fn by_id(source: &impl Read, id: GameId) -> Result<LadderGame> {
    let sql = format!("{SELECT} WHERE id = $1");
    source.one(&sql, id).await
}

pub async fn by_ids(source: &impl Read, ids: &[GameId]) -> Result<Vec<LadderGame>> {
    source
        .all(&format!("{SELECT} WHERE id = ANY($1)"), params![ids])
        .await
}

pub async fn running(
    source: &impl Read,
    ladder: LadderId,
    players: &[PlayerId],
) -> Result<Vec<LadderGame>> {
    since(
        source,
        ladder,
        players,
        NOT_ENDED - std::time::Duration::from_millis(1),
    )
    .await
}

pub async fn requested(
    tx: &Transaction,
    challenger: PlayerId,
    request_id: Option<RequestId>,
) -> Result<Option<LadderGame>> {
    let sql = format!("{SELECT} WHERE challenger_id = $1 AND request_id = $2");
    tx.first(&sql, params![challenger, request_id]).await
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
    let sql = format!("{outgoing} UNION {incoming}");
    source.all(&sql, params![ladder, players, time]).await
}

/// Those whose departed defender would stand in `places`.
pub async fn vacated(
    tx: &Transaction,
    ladder: LadderId,
    places: Range<i64>,
) -> Result<Vec<LadderGame>> {
    let sql =
        format!("{SELECT} WHERE ladder_id = $1 AND vacated_place >= $2 AND vacated_place < $3");
    tx.all(&sql, params![ladder, places.start, places.end])
        .await
}

pub async fn insert(
    tx: &Transaction,
    game: LadderGame,
    request_id: Option<RequestId>,
) -> Result<()> {
    let values = params![request_id];
    game.insert_with(tx, &["request_id"], values, "")
        .await
        .map(drop)
}

pub async fn update(tx: &Transaction, game: LadderGame) -> Result<()> {
    let sql =
        "UPDATE ladder_games SET counts = $2, ended_at = $3, vacated_place = $4 WHERE id = $1";
    let values = params![game.id, game.counts, game.ended_at, game.vacated_place];
    tx.run(sql, values).await
}
