use skillratings::glicko2::Glicko2Rating;
use turnstone_api::v1::PuzzleResult;
use turnstone_domain::{GameId, PlayerId, PuzzleId, Result, Timestamp};
use turnstone_peers::{OnClosing, Part, Table};
use turnstone_rules_core::Variant;
use turnstone_storage::{Database, Read, Transaction, insert_sql, params, row};

use crate::glicko::Rating;

const SELECT: &str = StoredPuzzle::SELECT;

row! {
    #[derive(Clone)]
    pub struct StoredPuzzle from "puzzles" {
        pub id: PuzzleId,
        pub variant: Variant,
        pub line: String,
        pub game_id: Option<GameId>,
        pub rating: f64,
        pub deviation: f64,
        pub volatility: f64,
        pub tries: i32,
        pub daily_on: i64,
    }
}

row! {
    #[derive(Clone, Copy)]
    pub struct Solver from "puzzle_solvers" {
        player_id: PlayerId,
        pub variant: Variant,
        pub rating: f64,
        deviation: f64,
        volatility: f64,
        pub tries: i32,
        pub solved: i32,
        tried_at: Timestamp,
    }
}

row! {
    #[derive(Clone, Copy)]
    pub struct Try from "puzzle_tries" {
        pub player_id: PlayerId,
        pub puzzle_id: PuzzleId,
        pub result: PuzzleResult,
        pub rating_change: f64,
    }
}

row! {
    #[derive(Clone, Copy)]
    pub struct Streak from "puzzle_streaks" {
        player_id: PlayerId,
        pub last_day: i64,
        pub days: i32,
        pub longest_days: i32,
    }
}

impl StoredPuzzle {
    /// A puzzle does not grow rusty, so it has always just been played.
    pub fn to_rating(&self, now: Timestamp) -> Rating {
        let Self {
            rating,
            deviation,
            volatility,
            ..
        } = *self;
        Rating {
            glicko: Glicko2Rating {
                rating,
                deviation,
                volatility,
            },
            games: self.tries,
            played_at: now,
        }
    }

    pub fn set_rating(&mut self, new: Rating) {
        Glicko2Rating {
            rating: self.rating,
            deviation: self.deviation,
            volatility: self.volatility,
        } = new.glicko;
        self.tries = new.games;
    }
}

impl Solver {
    pub fn to_rating(self) -> Rating {
        let Self {
            rating,
            deviation,
            volatility,
            ..
        } = self;
        Rating {
            glicko: Glicko2Rating {
                rating,
                deviation,
                volatility,
            },
            games: self.tries,
            played_at: self.tried_at,
        }
    }

    pub fn set_rating(&mut self, new: Rating) {
        Glicko2Rating {
            rating: self.rating,
            deviation: self.deviation,
            volatility: self.volatility,
        } = new.glicko;
        self.tries = new.games;
        self.tried_at = new.played_at;
    }
}

pub async fn insert(tx: &Transaction, puzzles: Vec<StoredPuzzle>) -> Result<()> {
    let sql = insert_sql("puzzles", StoredPuzzle::COLUMNS) + " ON CONFLICT (id) DO NOTHING";
    tx.run_each(
        &sql,
        puzzles
            .into_iter()
            .map(|row| row.into_values().into())
            .collect(),
    )
    .await
}

pub async fn count(database: &Database, variant: Variant) -> Result<i64> {
    let sql = "SELECT COUNT(*) FROM puzzles WHERE variant = $1";
    Ok(database
        .all(sql, params![variant])
        .await?
        .pop()
        .unwrap_or(0))
}

pub async fn get(source: &impl Read, id: PuzzleId) -> Result<StoredPuzzle> {
    source.one(&format!("{SELECT} WHERE id = $1"), id).await
}

pub async fn daily(source: &impl Read, variant: Variant, day: i64) -> Result<Option<StoredPuzzle>> {
    source
        .first(
            &format!("{SELECT} WHERE variant = $1 AND daily_on = $2"),
            params![variant, day],
        )
        .await
}

pub async fn choose_daily(
    tx: &Transaction,
    variant: Variant,
    day: i64,
) -> Result<Option<StoredPuzzle>> {
    let sql = format!(
        "UPDATE puzzles SET daily_on = $2 WHERE id = (SELECT id FROM puzzles WHERE variant = $1 ORDER BY daily_on, id LIMIT 1) RETURNING {}",
        StoredPuzzle::COLUMNS
    );
    tx.first(&sql, params![variant, day]).await
}

/// A few on each side of `rating` that the player has not tried.
pub async fn near(
    database: &Database,
    variant: Variant,
    rating: f64,
    player: Option<PlayerId>,
) -> Result<Vec<StoredPuzzle>> {
    let [above, below] = [(">=", "ASC"), ("<", "DESC")].map(|(side, order)| {
        format!(
            "SELECT * FROM ({SELECT} WHERE variant = $1 AND rating {side} $2
             AND NOT EXISTS (SELECT result FROM puzzle_tries WHERE player_id = $3 AND puzzle_id = id) ORDER BY rating {order} LIMIT 10) AS limited"
        )
    });
    database
        .all(
            &format!("{above} UNION ALL {below}"),
            params![variant, rating, player],
        )
        .await
}

pub async fn save_rating(tx: &Transaction, puzzle: &StoredPuzzle) -> Result<()> {
    let sql =
        "UPDATE puzzles SET rating = $2, deviation = $3, volatility = $4, tries = $5 WHERE id = $1";
    tx.run(
        sql,
        params![
            puzzle.id,
            puzzle.rating,
            puzzle.deviation,
            puzzle.volatility,
            puzzle.tries
        ],
    )
    .await
}

pub async fn solvers(source: &impl Read, player: PlayerId) -> Result<Vec<Solver>> {
    source
        .few(
            &format!("{} WHERE player_id = $1 ORDER BY variant", Solver::SELECT),
            params![player],
        )
        .await
}

pub async fn solver(source: &impl Read, player_id: PlayerId, variant: Variant) -> Result<Solver> {
    let Glicko2Rating {
        rating,
        deviation,
        volatility,
    } = Rating::UNRATED.glicko;
    let new = Solver {
        player_id,
        variant,
        rating,
        deviation,
        volatility,
        tries: 0,
        solved: 0,
        tried_at: Timestamp(0),
    };
    Ok(solvers(source, player_id)
        .await?
        .into_iter()
        .find(|own| own.variant == variant)
        .unwrap_or(new))
}

pub async fn save_solver(tx: &Transaction, solver: Solver) -> Result<()> {
    let or_update = format!(
        "ON CONFLICT (player_id, variant) DO UPDATE SET {}",
        Solver::assignments(1)
    );
    solver.insert(tx, &or_update).await.map(drop)
}

pub async fn try_at(source: &impl Read, player: PlayerId, puzzle: PuzzleId) -> Result<Option<Try>> {
    source
        .first(
            &format!("{} WHERE player_id = $1 AND puzzle_id = $2", Try::SELECT),
            params![player, puzzle],
        )
        .await
}

pub async fn save_try(tx: &Transaction, own: Try) -> Result<()> {
    own.insert(
        tx,
        "ON CONFLICT (player_id, puzzle_id) DO UPDATE SET result = excluded.result",
    )
    .await
    .map(drop)
}

pub async fn streak(source: &impl Read, player_id: PlayerId) -> Result<Streak> {
    let found = source
        .first(
            &format!("{} WHERE player_id = $1", Streak::SELECT),
            params![player_id],
        )
        .await?;
    Ok(found.unwrap_or(Streak {
        player_id,
        last_day: 0,
        days: 0,
        longest_days: 0,
    }))
}

pub async fn save_streak(tx: &Transaction, streak: Streak) -> Result<()> {
    let or_update = format!(
        "ON CONFLICT (player_id) DO UPDATE SET {}",
        Streak::assignments(1)
    );
    streak.insert(tx, &or_update).await.map(drop)
}

pub fn tables() -> Vec<Table> {
    let ratings = Part::new("puzzle_rating", "puzzle_solvers WHERE player_id = $1")
        .by_text("variant")
        .columns("variant, rating, deviation, tries AS try_count, solved AS solved_count");
    let tries = Part::new("puzzle_try", "puzzle_tries WHERE player_id = $1")
        .by_text("puzzle_id")
        .columns("puzzle_id, result, rating_change");
    let streak = Part::new("puzzle_streak", "puzzle_streaks WHERE player_id = $1")
        .by_text("player_id")
        .columns("days, longest_days");
    vec![
        Table::impersonal("puzzles"),
        Table::personal(
            "puzzle_solvers",
            ratings,
            OnClosing::Run(&["DELETE FROM puzzle_solvers WHERE player_id = $1"]),
        ),
        Table::personal(
            "puzzle_tries",
            tries,
            OnClosing::Run(&["DELETE FROM puzzle_tries WHERE player_id = $1"]),
        ),
        Table::personal(
            "puzzle_streaks",
            streak,
            OnClosing::Run(&["DELETE FROM puzzle_streaks WHERE player_id = $1"]),
        ),
    ]
}
