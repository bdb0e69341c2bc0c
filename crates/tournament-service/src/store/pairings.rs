use std::collections::HashMap;

use turnstone_domain::{Error, GameId, PlayerId, Result, TournamentId};
use turnstone_rules_core::Color;
use turnstone_storage::{Database, Read, Row, Transaction, params};

use super::entries::Entry;
use crate::formats::{GameResult, Pairing};

const RUNNING: &str =
    "FROM tournament_pairings WHERE tournament_id = $1 AND plies IS NULL AND game_id IS NOT NULL";

/// A pairing as its row holds it.
pub struct Stored {
    pub round: usize,
    pub group: usize,
    pub black: PlayerId,
    /// `None` for a bye or a walkover.
    pub white: Option<PlayerId>,
    /// `None` for those, and against a player who had left.
    pub game: Option<GameId>,
    pub result: Option<GameResult>,
}

fn read(row: &mut Row) -> Result<Stored> {
    let round = row.take::<i32>()? as usize;
    let group = row.take::<i32>()? as usize;
    let black = row.take()?;
    let white = row.take()?;
    let game = row.take()?;
    let plies = row.take::<Option<i32>>()?;
    let winner = row.take()?;
    let timed_out = row.take()?;
    Ok(Stored {
        round,
        group,
        black,
        white,
        game,
        result: plies.map(|plies| GameResult {
            winner,
            timed_out,
            plies,
        }),
    })
}

pub async fn all(database: &Database, id: TournamentId) -> Result<Vec<Stored>> {
    let sql = "SELECT round, group_index, black_id, white_id, game_id, plies, winner, timed_out
               FROM tournament_pairings WHERE tournament_id = $1 ORDER BY number";
    database.all(sql, params![id], read).await
}

pub fn by_seed(stored: Vec<Stored>, entries: &[Entry]) -> Result<Vec<(Pairing, Option<GameId>)>> {
    let seeds: HashMap<_, _> = entries.iter().map(|entry| entry.player).zip(0..).collect();
    let seed = |player| {
        seeds
            .get(&player)
            .copied()
            .ok_or_else(|| Error::fault("a paired player has no entry"))
    };
    let pairings = stored.into_iter().map(
        |Stored {
             round,
             group,
             black,
             white,
             game,
             result,
         }| {
            Ok((
                Pairing {
                    round,
                    group,
                    black: seed(black)?,
                    white: white.map(seed).transpose()?,
                    result,
                },
                game,
            ))
        },
    );
    pairings.collect()
}

pub async fn insert(
    tx: &Transaction,
    id: TournamentId,
    number: usize,
    pairing: &Stored,
) -> Result<()> {
    let sql = "INSERT INTO tournament_pairings (tournament_id, number, round, group_index, black_id, white_id, game_id, plies, winner)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9)";
    tx.execute(
        sql,
        params![
            id,
            number as i64,
            pairing.round as i64,
            pairing.group as i64,
            pairing.black,
            pairing.white,
            pairing.game,
            pairing.result.map(|result| result.plies),
            pairing
                .result
                .and_then(|result| result.winner)
                .map(Color::name)
        ],
    )
    .await?;
    Ok(())
}

pub async fn tournament_of(database: &Database, game: GameId) -> Result<TournamentId> {
    let sql = "SELECT tournament_id FROM tournament_pairings WHERE game_id = $1";
    database
        .column(sql, params![game])
        .await?
        .pop()
        .ok_or_else(GameId::not_found)
}

/// False if it had its result already.
pub async fn set_result(tx: &Transaction, game: GameId, result: GameResult) -> Result<bool> {
    let sql = "UPDATE tournament_pairings SET plies = $2, winner = $3, timed_out = $4 WHERE game_id = $1 AND plies IS NULL";
    Ok(tx
        .execute(
            sql,
            params![
                game,
                result.plies,
                result.winner.map(Color::name),
                result.timed_out
            ],
        )
        .await?
        == 1)
}

pub async fn any_running(tx: &Transaction, id: TournamentId) -> Result<bool> {
    Ok(tx
        .exists(&format!("SELECT game_id {RUNNING} LIMIT 1"), params![id])
        .await?)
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
    Ok(tx.column(&sql, params![id, ended]).await?.pop())
}

pub async fn running_games(
    tx: &Transaction,
    id: TournamentId,
    player: PlayerId,
) -> Result<Vec<GameId>> {
    Ok(tx
        .column(
            &format!("SELECT game_id {RUNNING} AND $2 IN (black_id, white_id)"),
            params![id, player],
        )
        .await?)
}
