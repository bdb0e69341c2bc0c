mod lists;

use prost::Message;
use turnstone_api::v1::{EndReason, Origin};
use turnstone_domain::{Error, GameId, PlayerId, Result, Timestamp, variant};
use turnstone_rules_core::{self as rules, Color};
use turnstone_storage::{Database, Read, Row, Transaction, Value, params};

use crate::{
    game::{Effect, End, Game, Offers, Plan, Terms},
    game_time::{LONGEST_GAP, Now},
};
pub use lists::{
    LATEST, count_running, fingerprints, finished, has_rated_game, overdue_opponents, running,
    versions,
};

const SELECT: &str = "SELECT id, variant, start_position, moves, black_id, white_id, time_control, rated, origin,
    abortable, limits_first_moves, draw_favors, origin_id, created_at, revision, version, black_clock, white_clock, turn_began_at, black_away_until,
    white_away_until, offers, plan, is_annulled, ended_at, end_reason, winner, ended_by, timed_out, end_request_id
    FROM games";

/// The compare-and-swap. It also misses if the game time in `$3` has fallen well behind, which
/// keeps a replica that was frozen from starting the opponent's clock in the past.
macro_rules! swap_sql {
    ($more:literal) => {
        concat!(
            "UPDATE games SET revision = revision + 1, version = $4, moves = $5, black_clock = $6,
                white_clock = $7, turn_began_at = $8, black_away_until = $9, white_away_until = $10,
                offers = $11, plan = $12, deadline = $13, waiting_on = $14,
                judge_at = CASE WHEN judge_at < $13 THEN judge_at ELSE $13 END,
                remind_at = CASE WHEN remind_at < $15 THEN remind_at ELSE $15 END",
            $more,
            " WHERE id = $1 AND revision = $2
                AND COALESCE((SELECT reachable_at - outage FROM game_time WHERE id = 1), 0) <= $3"
        )
    };
}

/// The statement that stores a change, and its parameters. The game gets the revision and the version
/// that it will be stored with.
pub fn swap(game: &mut Game, effect: Effect, now: Now) -> (&'static str, Vec<Value>) {
    let mut values = params![game.id, game.revision, now.unskipped + LONGEST_GAP];
    game.revision += 1;
    game.version += i32::from(effect == Effect::Changed);
    values.extend(running_state(game));
    // SQLite visits the indexes of every column that is set, changed or not.
    let Some(end) = &game.end else {
        return (swap_sql!(""), values);
    };
    values.extend(params![
        end.at,
        end.reason.as_str_name(),
        end.winner.map(Color::name),
        end.by.map(Color::name),
        end.timed_out,
        end.request_id.clone(),
    ]);
    let sql = swap_sql!(
        ", ended_at = $16, end_reason = $17, winner = $18, ended_by = $19, timed_out = $20, end_request_id = $21"
    );
    (sql, values)
}

/// The columns from `version` to `remind_at`.
fn running_state(game: &Game) -> Vec<Value> {
    let mut moves = String::with_capacity(5 * game.play.moves().len());
    for played in game.play.moves() {
        played.push_to(&mut moves);
        moves.push(' ');
    }
    moves.pop();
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
                   remind_at, judge_at, limits_first_moves, draw_favors)
               VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18,
                   $19, $20, $21, $22, $23, $24, $22, $25, $26)
               ON CONFLICT (id) DO NOTHING";
    let terms = &game.terms;
    let start = game.play.start();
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
    values.extend(params![
        terms.limits_first_moves,
        terms.draw_favors.map(Color::name)
    ]);
    Ok(tx.execute(sql, values).await? == 1)
}

fn read(row: &mut Row) -> Result<Game> {
    let id: GameId = row.take()?;
    let damaged = |part: &str| Error::fault(format_args!("game {id} has a damaged {part}"));
    let mut play = rules::Game::new(row.take_start()?);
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
            limits_first_moves: row.take()?,
            draw_favors: row.take()?,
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
        winner: row.take()?,
        by: row.take()?,
        timed_out: row.take()?,
        request_id: row.take()?,
    })
}

pub async fn game(database: &Database, id: GameId) -> Result<Game> {
    let sql = format!("{SELECT} WHERE id = $1");
    database
        .first(&sql, params![id], read)
        .await?
        .ok_or_else(GameId::not_found)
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

pub async fn mark_annulled(tx: &Transaction, id: GameId) -> Result<()> {
    let sql = "UPDATE games SET is_annulled = 1, version = version + 1, revision = revision + 1 WHERE id = $1";
    tx.execute(sql, params![id]).await?;
    Ok(())
}

pub async fn set_draw_favors(tx: &Transaction, id: GameId, side: Option<Color>) -> Result<()> {
    let sql = "UPDATE games SET draw_favors = $2, version = version + 1, revision = revision + 1 WHERE id = $1";
    tx.execute(sql, params![id, side.map(Color::name)]).await?;
    Ok(())
}
