use turnstone_domain::{GameId, PlayerId, Result, TournamentId};
use turnstone_peers::{OnClosing, Part, Table};
use turnstone_rules_core::Color;
use turnstone_storage::{Database, Read, Transaction, params, row};

use crate::formats::GameResult;

const RUNNING: &str =
    "FROM tournament_pairings WHERE tournament_id = $1 AND plies IS NULL AND game_id IS NOT NULL";

row! {
    #[derive(Clone, Copy)]
    pub struct PairingRow from "tournament_pairings" {
        pub round: i32,
        pub group_index: i32,
        pub black_id: PlayerId,
        /// `None` for a bye or a walkover.
        pub white_id: Option<PlayerId>,
        /// `None` for those, and against a player who had left.
        pub game_id: Option<GameId>,
        /// `None` until there is a result.
        pub plies: Option<i32>,
        pub winner: Option<Color>,
        pub timed_out: bool,
    }
}

pub async fn all(database: &Database, id: TournamentId) -> Result<Vec<PairingRow>> {
    let select = PairingRow::SELECT;
    let sql = format!("{select} WHERE tournament_id = $1 ORDER BY number");
    database.all(&sql, params![id]).await
}

pub async fn insert(
    tx: &Transaction,
    id: TournamentId,
    number: usize,
    pairing: PairingRow,
) -> Result<()> {
    let values = params![id, number as i64];
    pairing
        .insert_with(tx, &["tournament_id", "number"], values, "")
        .await
        .map(drop)
}

pub async fn tournament_of(database: &Database, game: GameId) -> Result<TournamentId> {
    let sql = "SELECT tournament_id FROM tournament_pairings WHERE game_id = $1";
    database.one(sql, game).await
}

/// False if it had its result already.
pub async fn set_result(tx: &Transaction, game: GameId, result: GameResult) -> Result<bool> {
    let sql = "UPDATE tournament_pairings SET plies = $2, winner = $3, timed_out = $4 WHERE game_id = $1 AND plies IS NULL";
    let values = params![game, result.plies, result.winner, result.timed_out];
    Ok(tx.execute(sql, values).await? == 1)
}

pub async fn any_running(tx: &Transaction, id: TournamentId) -> Result<bool> {
    let sql = format!("SELECT game_id {RUNNING} LIMIT 1");
    tx.exists(&sql, params![id]).await
}

/// The game that still runs in the same round and group as `ended`.
pub async fn running_beside(
    tx: &Transaction,
    id: TournamentId,
    ended: GameId,
) -> Result<Option<GameId>> {
    let sql = format!(
        "SELECT game_id {RUNNING}
         AND (round, group_index) = (SELECT round, group_index FROM tournament_pairings WHERE game_id = $2)"
    );
    Ok(tx.all(&sql, params![id, ended]).await?.pop())
}

pub async fn running_games(
    tx: &Transaction,
    id: TournamentId,
    player: PlayerId,
) -> Result<Vec<GameId>> {
    let sql = format!("SELECT game_id {RUNNING} AND $2 IN (black_id, white_id)");
    tx.all(&sql, params![id, player]).await
}

pub fn tables() -> Vec<Table> {
    let rows = "tournament_entries JOIN tournament_pairings USING (tournament_id)
        WHERE player_id = $1 AND $1 IN (black_id, white_id)";
    let export = Part::new("tournament_pairing", rows)
        .by_text("tournament_id")
        .by_number("number")
        .columns("tournament_id, round, black_id, white_id, game_id, winner");
    let kept = OnClosing::Kept("opponents keep their results, in which the player is (closed)");
    vec![Table::personal("tournament_pairings", export, kept)]
}
