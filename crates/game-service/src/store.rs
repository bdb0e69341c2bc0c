use std::fmt::Write;

use prost::Message;
use turnstone_api::v1::{EndReason, Origin};
use turnstone_rules_core::{self as rules, Color};
use turnstone_service_kit::{Error, GameId, PlayerId, Result, TimeControl, Timestamp, variant};
use turnstone_storage::{Database, Read, Row, Transaction, Value, params};

use crate::{
    game::{Effect, End, Game, Offers, Plan, Terms},
    game_time::{GameTime, LONGEST_GAP, Now},
    play::Overdue,
};

const SELECT: &str = "SELECT id, variant, start_position, moves, black_id, white_id, time_control, rated, origin,
    abortable, origin_id, created_at, revision, version, black_clock, white_clock, turn_began_at, black_away_until,
    white_away_until, offers, plan, is_annulled, ended_at, end_reason, winner, ended_by, timed_out, end_request_id
    FROM games";

/// The compare-and-swap. It also misses if the game time in `$3` has fallen well behind, which
/// keeps a replica that was frozen from starting the opponent's clock in the past.
pub const SWAP: &str =
    "UPDATE games SET revision = revision + 1, version = $4, moves = $5, black_clock = $6,
        white_clock = $7, turn_began_at = $8, black_away_until = $9, white_away_until = $10,
        offers = $11, plan = $12, deadline = $13, waiting_on = $14, remind_at = $15, ended_at = $16,
        end_reason = $17, winner = $18, ended_by = $19, timed_out = $20, end_request_id = $21
    WHERE id = $1 AND revision = $2
        AND COALESCE((SELECT reachable_at - outage FROM game_time WHERE id = 1), 0) <= $3";

/// The parameters of [`SWAP`]. The game gets the revision and the version that it will be stored with.
pub fn swap_params(game: &mut Game, effect: Effect, now: Now) -> Vec<Value> {
    let mut values = params![game.id, game.revision, now.unskipped + LONGEST_GAP];
    game.revision += 1;
    game.version += i32::from(effect == Effect::Changed);
    values.extend(running_state(game));
    let end = game.end.as_ref();
    values.extend(params![
        end.map(|end| end.at),
        end.map(|end| end.reason.as_str_name()),
        end.and_then(|end| end.winner).map(Color::name),
        end.and_then(|end| end.by).map(Color::name),
        end.map(|end| end.timed_out),
        end.and_then(|end| end.request_id.clone()),
    ]);
    values
}

/// The columns from `version` to `remind_at`.
fn running_state(game: &Game) -> Vec<Value> {
    let mut moves = String::with_capacity(5 * game.play.moves().len());
    for played in game.play.moves() {
        let _ = write!(moves, "{}{played}", if moves.is_empty() { "" } else { " " });
    }
    params![
        game.version,
        moves,
        game.clocks[0],
        game.clocks[1],
        game.turn_began_at,
        game.away_until[0],
        game.away_until[1],
        game.offers.encode_to_vec(),
        game.plan.encode_to_vec(),
        game.deadline(),
        game.turn().map(|turn| game.player(turn)),
        crate::reminders::first_look(game),
    ]
}

/// False if the game exists already.
pub async fn insert(tx: &Transaction, game: &Game) -> Result<bool> {
    let sql = "INSERT INTO games (id, variant, start_position, black_id, white_id, time_control, rated,
                   origin, abortable, origin_id, created_at, revision, version, moves, black_clock, white_clock,
                   turn_began_at, black_away_until, white_away_until, offers, plan, deadline, waiting_on,
                   remind_at)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18,
                   $19, $20, $21, $22, $23, $24)
               ON CONFLICT (id) DO NOTHING";
    let (terms, start) = (&game.terms, game.play.start());
    let mut values = params![
        game.id,
        start.variant().code(),
        variant::unusual_start(start),
        terms.players[0],
        terms.players[1],
        terms.time_control,
        terms.rated,
        terms.origin.as_str_name(),
        terms.abortable,
        &*game.origin_id,
        game.created_at,
        game.revision,
    ];
    values.extend(running_state(game));
    Ok(tx.execute(sql, values).await? == 1)
}

fn read(row: &mut Row) -> Result<Game> {
    let id: GameId = row.take()?;
    let damaged = |part: &str| Error::fault(format_args!("game {id} has a damaged {part}"));
    let mut play = rules::Game::new(variant::take_start(row)?);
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
        origin_id: row.take()?,
        created_at: row.take()?,
        revision: row.take()?,
        version: row.take()?,
        clocks: [row.take()?, row.take()?],
        turn_began_at: row.take()?,
        away_until: [row.take()?, row.take()?],
        offers: Offers::decode(&*row.take::<Vec<u8>>()?).map_err(|_| damaged("offer"))?,
        plan: Plan::decode(&*row.take::<Vec<u8>>()?).map_err(|_| damaged("plan"))?,
        is_annulled: row.take()?,
        end: row
            .take::<Option<Timestamp>>()?
            .map(|at| read_end(at, row))
            .transpose()?,
    })
}

fn read_end(at: Timestamp, row: &mut Row) -> Result<End> {
    Ok(End {
        at,
        reason: EndReason::from_str_name(&row.take::<String>()?).unwrap_or_default(),
        winner: variant::take_color(row)?,
        by: variant::take_color(row)?,
        timed_out: row.take()?,
        request_id: row.take()?,
    })
}

pub async fn game(database: &Database, id: GameId) -> Result<Game> {
    let sql = format!("{SELECT} WHERE id = $1");
    let row = database.look_up(&sql, params![id]).await?;
    read(&mut row.ok_or_else(GameId::not_found)?)
}

pub async fn locked_game(tx: &Transaction, id: GameId) -> Result<Game> {
    let sql = format!("{SELECT} WHERE id = $1 FOR UPDATE");
    tx.first(&sql, params![id], read)
        .await?
        .ok_or_else(GameId::not_found)
}

/// A player's running slow games, locked in the order of their ids so that two players cannot deadlock.
pub async fn locked_slow_games(tx: &Transaction, player: PlayerId) -> Result<Vec<Game>> {
    let ids = running(tx, player).await?.into_iter().map(|game| game.id);
    let sql = format!("{SELECT} WHERE id = ANY($1) ORDER BY id FOR UPDATE");
    let mut games = tx.all(&sql, params![Value::list(ids)], read).await?;
    games.retain(|game| game.is_slow() && game.end.is_none());
    Ok(games)
}

/// The games, in the order of `ids`.
pub async fn games(database: &Database, ids: &[GameId]) -> Result<Vec<Game>> {
    let sql = format!("{SELECT} WHERE id = ANY($1)");
    let mut games = database
        .all(&sql, params![Value::list(ids.iter().copied())], read)
        .await?;
    games.sort_by_cached_key(|game| ids.iter().position(|&id| id == game.id));
    Ok(games)
}

pub async fn overdue(database: &Database, time: GameTime, limit: i64) -> Result<Vec<Overdue>> {
    let sql = "SELECT id, waiting_on, time_control FROM games WHERE deadline <= $1 ORDER BY deadline LIMIT $2";
    let read = |row: &mut Row| {
        Ok(Overdue::new(
            row.take()?,
            row.take()?,
            row.take::<TimeControl>()?.speed(),
        ))
    };
    database.all(sql, params![time, limit], read).await
}

/// Enough of a game to sort it in a list and to tell whether it has changed.
pub struct Summary {
    pub id: GameId,
    pub version: i32,
    /// The deadline of a running game, and the end of a finished one.
    pub time: Timestamp,
    pub waiting_on: Option<PlayerId>,
}

async fn summaries(source: &impl Read, sql: &str, values: Vec<Value>) -> Result<Vec<Summary>> {
    let read = |row: &mut Row| {
        Ok(Summary {
            id: row.take()?,
            version: row.take()?,
            time: row.take()?,
            waiting_on: row.take()?,
        })
    };
    source.all(sql, values, read).await
}

/// All of them, in no order. Whoever pairs players keeps their number bounded.
pub async fn running(source: &impl Read, player: PlayerId) -> Result<Vec<Summary>> {
    let sql = "SELECT id, version, deadline, waiting_on FROM games WHERE black_id = $1 AND ended_at IS NULL
               UNION ALL
               SELECT id, version, deadline, waiting_on FROM games WHERE white_id = $1 AND ended_at IS NULL";
    summaries(source, sql, params![player]).await
}

pub async fn count_running(database: &Database, player: PlayerId) -> Result<i32> {
    let sql = "SELECT (SELECT COUNT(*) FROM games WHERE black_id = $1 AND ended_at IS NULL)
                    + (SELECT COUNT(*) FROM games WHERE white_id = $1 AND ended_at IS NULL)";
    Ok(database.value(sql, params![player]).await?)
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
