mod lists;
mod rows;

use std::sync::LazyLock;

use turnstone_domain::{GameId, Result, TimeControl};
use turnstone_peers::{Export, OnClosing, Part, Table};
use turnstone_rules_core::Color;
use turnstone_storage::{Database, Read, Transaction, Value, insert_sql, params};

use crate::{
    game::{Effect, Game, MoveTimes, Plan, Progress, Unreplayed},
    game_time::{LONGEST_GAP, Now},
};
use rows::{Clocks, Ending, Setup, State};

pub use lists::*;

static SELECT: LazyLock<String> = LazyLock::new(|| {
    let columns = [
        Setup::COLUMNS,
        Clocks::COLUMNS,
        State::COLUMNS,
        Ending::COLUMNS,
    ];
    format!("SELECT {} FROM games", columns.join(", "))
});
static INSERT: LazyLock<String> = LazyLock::new(|| {
    let schedule = "judge_at, deadline, waiting_on, remind_at";
    let columns = [schedule, Setup::COLUMNS, Clocks::COLUMNS, State::COLUMNS].join(", ");
    insert_sql("games", &columns) + " ON CONFLICT (id) DO NOTHING RETURNING id"
});
static SWAP_OF_CLOCKS: LazyLock<String> =
    LazyLock::new(|| swap_sql(&[Clocks::COLUMNS], Sweeps::Advance));
static SWAP: LazyLock<String> =
    LazyLock::new(|| swap_sql(&[Clocks::COLUMNS, State::COLUMNS], Sweeps::Advance));
static SWAP_WITH_ENDING: LazyLock<String> = LazyLock::new(|| {
    let groups = [Clocks::COLUMNS, State::COLUMNS, Ending::COLUMNS];
    swap_sql(&groups, Sweeps::Advance)
});
/// For the many moves that leave a game running, and need neither sweep to come sooner.
pub static NARROW_SWAP: LazyLock<String> =
    LazyLock::new(|| swap_sql(&[Clocks::COLUMNS, State::COLUMNS], Sweeps::MustStay));

/// Room for a swap with an ending, so that no move's parameters are copied as they grow.
const MOST_SWAP_VALUES: usize = 32;

/// What a swap does if the game's deadline or reminder now comes before the sweep that is planned for it.
enum Sweeps {
    Advance,
    /// The swap misses. In return, it touches no index.
    MustStay,
}

/// The compare-and-swap. It also misses if the game time in `$3` has fallen well behind, which
/// keeps a replica that was frozen from starting the opponent's clock in the past.
fn swap_sql(groups: &[&str], sweeps: Sweeps) -> String {
    let (also_set, also_if) = match sweeps {
        Sweeps::Advance => (
            "judge_at = CASE WHEN judge_at < $4 THEN judge_at ELSE $4 END,
             remind_at = CASE WHEN remind_at < $6 THEN remind_at ELSE $6 END,",
            "",
        ),
        Sweeps::MustStay => (
            "",
            "AND judge_at <= $4 AND (remind_at <= $6 OR remind_at IS NULL AND $6 IS NULL)",
        ),
    };
    let columns = groups.iter().flat_map(|group| group.split(", "));
    let assignments: Vec<_> = (7..)
        .zip(columns)
        .map(|(number, name)| format!("{name} = ${number}"))
        .collect();
    let assignments = assignments.join(", ");
    format!(
        "UPDATE games SET revision = revision + 1, deadline = $4, waiting_on = $5, {also_set} {assignments}
         WHERE id = $1 AND revision = $2 {also_if}
             AND COALESCE((SELECT reachable_at - outage FROM game_time WHERE id = 1), 0) <= $3"
    )
}

/// The parameters that every swap starts with. The game gets the revision and the version that it will be
/// stored with.
fn swap_values<P: Progress>(game: &mut Game<P>, effect: Effect, now: Now) -> Vec<Value> {
    let mut values = Vec::with_capacity(MOST_SWAP_VALUES);
    values.extend([
        game.id.into(),
        game.revision.into(),
        (now.unskipped + LONGEST_GAP).into(),
        game.deadline().into(),
        game.waiting_on().into(),
        game.first_reminder_check().into(),
    ]);
    game.revision += 1;
    game.version += i32::from(effect == Effect::Changed);
    values.extend(Clocks::of(game).into_values());
    values
}

/// For a running game in which nothing else has changed. False if the swap missed.
pub async fn swap_clocks(tx: &Transaction, game: &mut Game<Unreplayed>, now: Now) -> Result<bool> {
    Ok(tx
        .execute(&SWAP_OF_CLOCKS, swap_values(game, Effect::Changed, now))
        .await?
        == 1)
}

/// The statement that stores a change, and its parameters.
pub fn swap(game: &mut Game, effect: Effect, now: Now) -> (&'static str, Vec<Value>) {
    let mut values = swap_values(game, effect, now);
    values.extend(State::of(game).into_values());
    // SQLite visits the indexes of every column that is set, changed or not.
    let Some(end) = &game.end else {
        return (&SWAP, values);
    };
    values.extend(Ending::of(end).into_values());
    (&SWAP_WITH_ENDING, values)
}

/// Returns the ids of those that did not exist yet.
pub async fn insert(tx: &Transaction, games: &[Game]) -> Result<Vec<GameId>> {
    let row = |game: &Game| {
        let deadline = game.deadline();
        let remind_at = game.first_reminder_check();
        let mut values = params![deadline, deadline, game.waiting_on(), remind_at];
        values.extend(Setup::of(game).into_values());
        values.extend(Clocks::of(game).into_values());
        values.extend(State::of(game).into_values());
        values
    };
    tx.each(&INSERT, games.iter().map(row).collect()).await
}

/// Whether `new` is yet to be stored, and one of its players is in a quick game with a person.
pub async fn must_wait(tx: &Transaction, new: &Game) -> Result<bool> {
    let [black, white] = ["black_id", "white_id"].map(|side| {
        format!(
            "SELECT time_control FROM games WHERE {side} IN ($1, $2) AND ended_at IS NULL AND limits_first_moves = 1
            AND NOT EXISTS (SELECT id FROM games WHERE id = $3)"
        )
    });
    let sql = format!("{black} UNION ALL {white}");
    let values = params![new.terms.players[0], new.terms.players[1], new.id];
    let running: Vec<TimeControl> = tx.all(&sql, values).await?;
    Ok(running.into_iter().any(TimeControl::is_quick))
}

pub async fn game(database: &Database, id: GameId) -> Result<Game> {
    let sql = format!("{} WHERE id = $1", *SELECT);
    database.one(&sql, id).await
}

pub async fn locked_game(tx: &Transaction, id: GameId) -> Result<Game> {
    let sql = format!("{} WHERE id = $1 FOR UPDATE", *SELECT);
    tx.one(&sql, id).await
}

/// Locked in the order of their ids, so that two players cannot deadlock.
pub async fn locked_games(tx: &Transaction, ids: &[GameId]) -> Result<Vec<Game<Unreplayed>>> {
    let sql = format!("{} WHERE id = ANY($1) ORDER BY id FOR UPDATE", *SELECT);
    tx.all(&sql, params![ids]).await
}

/// The games, in the order of `ids`.
pub async fn games(database: &Database, ids: &[GameId]) -> Result<Vec<Game<Unreplayed>>> {
    let sql = format!("{} WHERE id = ANY($1)", *SELECT);
    let mut games: Vec<Game<Unreplayed>> = database.all(&sql, params![ids]).await?;
    games.sort_by_cached_key(|game| ids.iter().position(|&id| id == game.id));
    Ok(games)
}

pub async fn set_draw_favors(tx: &Transaction, id: GameId, side: Option<Color>) -> Result<()> {
    let sql = "UPDATE games SET draw_favors = $2, version = version + 1, revision = revision + 1 WHERE id = $1";
    tx.run(sql, params![id, side]).await
}

pub fn tables() -> Vec<Table> {
    let mut parts = Vec::new();
    for side in ["black_id", "white_id"] {
        let rows = format!("games WHERE {side} = $1");
        let games = Part::new("game", &rows)
            .by_text("id")
            .columns("id, variant, black_id, white_id, time_control, origin, origin_id")
            .columns("start_position, moves, winner, end_reason AS reason")
            .encoded("move_times", MoveTimes::export)
            .flags("rated, is_annulled AS annulled")
            .times("created_at AS create_time, ended_at AS end_time");
        parts.extend(games.split_by_end("ended_at"));
        // A stored plan is that of the side that is not to move.
        let rows = format!("{rows} AND ended_at IS NULL AND waiting_on <> $1 AND LENGTH(plan) > 0");
        let plans = Part::new("conditional_moves", rows)
            .by_text("id")
            .columns("id AS game_id")
            .encoded("plan AS conditional_moves", Plan::export);
        parts.push(plans);
    }
    // Running games are resigned. The rows stay, since they are the opponents' games too.
    let on_closing = OnClosing::Custom("Play::forfeit_all");
    vec![Table::personal("games", Export::Parts(parts), on_closing)]
}
