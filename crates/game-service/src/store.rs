use std::fmt::Write;

use turnstone_api::v1::{EndReason, Origin};
use turnstone_rules_core::{self as rules, Color, Position};
use turnstone_service_kit::{Error, GameId, PlayerId, Result, Timestamp, variant};
use turnstone_storage::{Database, Row, Transaction, Value, params};

use crate::{
    game::{End, Game, Terms},
    game_time::{GameTime, LONGEST_GAP, Now},
};

const COLUMNS: &str =
    "id, variant, start_position, moves, black_id, white_id, time_control, rated, origin,
    abortable, created_at, version, black_clock, white_clock, turn_began_at, ended_at, end_reason,
    winner, end_request_id";

/// The compare-and-swap. It also misses if the game time in `$13` has fallen well behind, which
/// keeps a replica that was frozen from starting the opponent's clock in the past.
pub const SWAP: &str = "UPDATE games SET version = version + 1, moves = $3, black_clock = $4,
        white_clock = $5, turn_began_at = $6, deadline = $7, waiting_on = $8, ended_at = $9,
        end_reason = $10, winner = $11, end_request_id = $12
    WHERE id = $1 AND version = $2
        AND COALESCE((SELECT reachable_at - outage FROM game_time WHERE id = 1), 0) <= $13";

/// The parameters of [`SWAP`], for a game that still has the version it was read with.
pub fn swap_params(game: &Game, now: Now) -> Vec<Value> {
    let mut moves = String::with_capacity(5 * game.play.moves().len());
    for played in game.play.moves() {
        let _ = write!(moves, "{}{played}", if moves.is_empty() { "" } else { " " });
    }
    let end = game.end.as_ref();
    params![
        game.id,
        game.version,
        moves,
        game.clocks[0],
        game.clocks[1],
        game.turn_began_at.0,
        game.deadline().map(|deadline| deadline.0),
        game.turn().map(|turn| game.player(turn)),
        end.map(|end| end.at),
        end.map(|end| end.reason.as_str_name()),
        end.and_then(|end| end.winner).map(Color::name),
        end.and_then(|end| end.request_id.clone()),
        now.unskipped + LONGEST_GAP,
    ]
}

/// False if the game exists already.
pub async fn insert(tx: &Transaction, game: &Game) -> Result<bool> {
    let sql =
        "INSERT INTO games (id, variant, start_position, black_id, white_id, time_control, rated,
                   origin, abortable, created_at, version, moves, black_clock, white_clock,
                   turn_began_at, deadline, waiting_on)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, '', $12, $13, $14, $15, $16)
               ON CONFLICT (id) DO NOTHING";
    let (terms, start) = (&game.terms, game.play.start());
    let values = params![
        game.id,
        start.variant().code(),
        (*start != Position::start(start.variant())).then(|| start.to_string()),
        terms.players[0],
        terms.players[1],
        terms.time_control,
        terms.rated,
        terms.origin.as_str_name(),
        terms.abortable,
        game.created_at,
        game.version,
        game.clocks[0],
        game.clocks[1],
        game.turn_began_at.0,
        game.deadline().map(|deadline| deadline.0),
        game.turn().map(|turn| game.player(turn)),
    ];
    Ok(tx.execute(sql, values).await? == 1)
}

fn read(mut row: Row) -> Result<Game> {
    let id: GameId = row.take()?;
    let damaged = |part: &str| Error::fault(format_args!("game {id} has a damaged {part}"));
    let variant = variant::take(&mut row)?;
    let mut play = rules::Game::new(match row.take::<Option<String>>()? {
        Some(text) => Position::parse(variant, &text).map_err(|_| damaged("start"))?,
        None => Position::start(variant),
    });
    for text in row.take::<String>()?.split_ascii_whitespace() {
        text.parse()
            .ok()
            .and_then(|played| play.play(played).ok())
            .ok_or_else(|| damaged("move"))?;
    }
    Ok(Game {
        id,
        play,
        terms: Terms {
            players: [row.take()?, row.take()?],
            time_control: row.take()?,
            rated: row.take()?,
            // Values from a newer release, running alongside, read as unspecified.
            origin: Origin::from_str_name(&row.take::<String>()?).unwrap_or_default(),
            abortable: row.take()?,
        },
        created_at: row.take()?,
        version: row.take()?,
        clocks: [row.take()?, row.take()?],
        turn_began_at: GameTime(row.take()?),
        end: row
            .take::<Option<Timestamp>>()?
            .map(|at| read_end(at, &mut row))
            .transpose()?,
    })
}

fn read_end(at: Timestamp, row: &mut Row) -> Result<End> {
    let reason = EndReason::from_str_name(&row.take::<String>()?).unwrap_or_default();
    let winner: Option<String> = row.take()?;
    let winner = Color::ALL
        .into_iter()
        .find(|color| Some(color.name()) == winner.as_deref());
    Ok(End {
        at,
        reason,
        winner,
        request_id: row.take()?,
    })
}

pub async fn game(database: &Database, id: GameId) -> Result<Game> {
    let row = database
        .query_row(
            &format!("SELECT {COLUMNS} FROM games WHERE id = $1"),
            params![id],
        )
        .await?;
    read(row.ok_or_else(GameId::not_found)?)
}

/// The games, in the order of `ids`.
pub async fn games(database: &Database, ids: &[GameId]) -> Result<Vec<Game>> {
    let sql = format!("SELECT {COLUMNS} FROM games WHERE id = ANY($1)");
    let rows = database
        .query(&sql, params![Value::list(ids.iter().copied())])
        .await?;
    let mut games = rows.into_iter().map(read).collect::<Result<Vec<_>>>()?;
    games.sort_by_cached_key(|game| ids.iter().position(|&id| id == game.id));
    Ok(games)
}

pub async fn overdue(database: &Database, time: GameTime, limit: i64) -> Result<Vec<GameId>> {
    let sql = "SELECT id FROM games WHERE deadline <= $1 ORDER BY deadline LIMIT $2";
    let rows = database.query(sql, params![time.0, limit]).await?;
    rows.into_iter().map(|mut row| Ok(row.take()?)).collect()
}

/// Enough of a game to sort it in a list and to tell whether it has changed.
pub struct Summary {
    pub id: GameId,
    pub version: i32,
    /// The deadline of a running game, and the end of a finished one.
    pub time: Timestamp,
    pub waiting_on: Option<PlayerId>,
}

async fn summaries(database: &Database, sql: &str, values: Vec<Value>) -> Result<Vec<Summary>> {
    let read = |mut row: Row| {
        Ok(Summary {
            id: row.take()?,
            version: row.take()?,
            time: row.take()?,
            waiting_on: row.take()?,
        })
    };
    database
        .query(sql, values)
        .await?
        .into_iter()
        .map(read)
        .collect()
}

/// All of them, in no order. Whoever pairs players keeps their number bounded.
pub async fn running(database: &Database, player: PlayerId) -> Result<Vec<Summary>> {
    let sql = "SELECT id, version, deadline, waiting_on FROM games WHERE black_id = $1 AND ended_at IS NULL
               UNION ALL
               SELECT id, version, deadline, waiting_on FROM games WHERE white_id = $1 AND ended_at IS NULL";
    summaries(database, sql, params![player]).await
}

pub async fn count_running(database: &Database, player: PlayerId) -> Result<i32> {
    let sql = "SELECT (SELECT COUNT(*) FROM games WHERE black_id = $1 AND ended_at IS NULL)
                    + (SELECT COUNT(*) FROM games WHERE white_id = $1 AND ended_at IS NULL)";
    database
        .query_row(sql, params![player])
        .await?
        .map_or(Ok(0), |mut row| Ok(row.take()?))
}

/// The latest to end first, starting after `before`.
pub async fn finished(
    database: &Database,
    player: PlayerId,
    before: (Timestamp, GameId),
    limit: i64,
) -> Result<Vec<Summary>> {
    let [black, white] = ["black_id", "white_id"].map(|side| {
        format!(
            "SELECT * FROM (SELECT id, version, ended_at, waiting_on FROM games
                 WHERE {side} = $1 AND (ended_at, id) < ($2, $3)
                 ORDER BY ended_at DESC, id DESC LIMIT $4) AS limited"
        )
    });
    let sql = format!("{black} UNION ALL {white} ORDER BY 3 DESC, 1 DESC LIMIT $4");
    summaries(database, &sql, params![player, before.0, before.1, limit]).await
}

pub async fn versions(database: Database, ids: Vec<GameId>) -> Result<Vec<(GameId, i64)>> {
    let rows = database
        .query(
            "SELECT id, version FROM games WHERE id = ANY($1)",
            params![Value::list(ids)],
        )
        .await?;
    rows.into_iter()
        .map(|mut row| Ok((row.take()?, row.take()?)))
        .collect()
}

/// For each player, a number that changes whenever one of their games starts, moves on or ends.
pub async fn fingerprints(
    database: Database,
    players: Vec<PlayerId>,
    ended_after: Timestamp,
) -> Result<Vec<(PlayerId, i64)>> {
    let parts = ["black_id", "white_id"].map(|side| {
        let select =
            format!("SELECT {side} AS player, version + created_at % 1000003 AS part FROM games");
        format!(
            "{select} WHERE {side} = ANY($1) AND ended_at IS NULL UNION ALL
             {select} WHERE {side} = ANY($1) AND ended_at > $2"
        )
    });
    let parts = parts.join(" UNION ALL ");
    let sql = format!(
        "SELECT player, CAST(SUM(part) AS BIGINT) FROM ({parts}) AS limited GROUP BY player"
    );
    let rows = database
        .query(&sql, params![Value::list(players), ended_after])
        .await?;
    rows.into_iter()
        .map(|mut row| Ok((row.take()?, row.take()?)))
        .collect()
}
