//! The site's puzzles: which one to give, and what a try does to ratings and to a streak.

mod grpc;
mod mining;
pub mod store;

use std::{sync::Arc, time::Duration};

use rand::seq::IndexedRandom;
use tokio::sync::OnceCell;
use turnstone_api::v1::{ErrorReason, PuzzleResult};
use turnstone_domain::{
    Clock, Error, GameId, PlayerId, PlayerKind, PuzzleId, Result, Timestamp, TokenHash,
};
use turnstone_engine::Puzzle;
use turnstone_peers::{Context, Site};
use turnstone_rpc::Caller;
use turnstone_rules_core::{Color, Variant};
use turnstone_storage::{Database, LockKey, Lockable, Transaction};

use crate::glicko::{self, Rating};
use store::{Solver, StoredPuzzle, Streak, Try};

pub use mining::Mining;

/// docs/puzzles.md gives the commands that made it.
const SHIPPED: &str = include_str!("../puzzles.txt");
const MOST_OF_A_VARIANT: i64 = 20_000;
const DAY: Duration = Duration::from_hours(24);
/// For someone who began the daily puzzle just before midnight.
const GRACE: Duration = Duration::from_hours(1);

#[derive(Clone)]
pub struct Puzzles {
    database: Database,
    clock: Clock,
    site: Site,
    /// At the first request, which spares a site that wants no puzzles the work at every start.
    shipped_are_added: Arc<OnceCell<()>>,
}

/// A solver's standing once a try has ended.
struct Scored {
    solver: Solver,
    rating_change: f64,
    streak: Streak,
}

fn day_of(time: Timestamp) -> i64 {
    (time.since(Timestamp(0)).as_secs() / DAY.as_secs()).cast_signed()
}

fn end_of(day: i64) -> Timestamp {
    Timestamp((day + 1) * DAY.as_millis() as i64)
}

fn none_of(variant: Variant) -> Error {
    Error::new(
        ErrorReason::PuzzleNotFound,
        format!("This site has no puzzles of {variant} yet."),
    )
}

fn new_row(puzzle: &Puzzle, game_id: Option<GameId>) -> StoredPuzzle {
    let position = puzzle.position();
    let variant = position.variant();
    // A guess, which the first few tries correct: it grows with the depth and the number of choices.
    let guess = 700
        + 100 * puzzle.moves_to_win()
        + 80 * puzzle.moves_asked()
        + 5 * position.legal_moves().len().min(50);
    StoredPuzzle {
        id: PuzzleId::from_bits(
            TokenHash::of(format!("{} {position}", variant.code()).as_bytes()).key(),
        ),
        variant,
        line: puzzle.to_string(),
        game_id,
        rating: guess as f64,
        deviation: Rating::UNRATED.glicko.deviation,
        volatility: Rating::UNRATED.glicko.volatility,
        tries: 0,
        daily_on: 0,
    }
}

/// False if the site has as many of its variant as it may. One that it has already changes nothing.
pub async fn add_puzzle(database: &Database, puzzle: Puzzle, game: Option<GameId>) -> Result<bool> {
    let row = new_row(&puzzle, game);
    if store::count(database, row.variant).await? >= MOST_OF_A_VARIANT {
        return Ok(false);
    }
    let add = move |tx| async move { store::insert(&tx, vec![row]).await };
    database.transaction(&[], add).await.map(|()| true)
}

impl Puzzles {
    pub fn new(context: &Context) -> Self {
        Self {
            database: context.database.clone(),
            clock: context.clock.clone(),
            site: context.site.clone(),
            shipped_are_added: Arc::default(),
        }
    }

    async fn add_shipped(&self) -> Result<()> {
        let add = async || {
            let lines: Vec<_> = SHIPPED.lines().collect();
            // In parts, since every move waits while SQLite runs a transaction.
            for lines in lines.chunks(100) {
                let rows = lines
                    .iter()
                    .map(|line| Ok(new_row(&line.parse().map_err(Error::fault)?, None)));
                let rows = rows.collect::<Result<Vec<_>>>()?;
                let add = move |tx| async move { store::insert(&tx, rows).await };
                self.database
                    .transaction(&[LockKey::new("puzzles", "shipped")], add)
                    .await?;
            }
            Ok(())
        };
        self.shipped_are_added.get_or_try_init(add).await.copied()
    }

    async fn get(&self, id: PuzzleId) -> Result<StoredPuzzle> {
        self.add_shipped().await?;
        store::get(&self.database, id).await
    }

    /// The first request of a day takes the one that has waited longest.
    async fn daily(&self, variant: Variant) -> Result<StoredPuzzle> {
        self.add_shipped().await?;
        let today = day_of(self.clock.now());
        if let Some(chosen) = store::daily(&self.database, variant, today).await? {
            return Ok(chosen);
        }
        let choose = move |tx| async move {
            match store::daily(&tx, variant, today).await? {
                None => store::choose_daily(&tx, variant, today).await,
                chosen => Ok(chosen),
            }
        };
        let locks = [LockKey::new("daily puzzle", variant.code())];
        let chosen = self.database.transaction(&locks, choose);
        chosen.await?.ok_or_else(|| none_of(variant))
    }

    async fn next(&self, variant: Variant, player: Option<PlayerId>) -> Result<StoredPuzzle> {
        self.add_shipped().await?;
        let own = match player {
            Some(player) => store::solver(&self.database, player, variant).await?.rating,
            None => Rating::UNRATED.glicko.rating,
        };
        // A little easier than an even chance, since failing half of them puts people off.
        let wanted = own + rand::random_range(-300.0..50.0);
        let mut near = store::near(&self.database, variant, wanted, player).await?;
        if near.is_empty() {
            near = store::near(&self.database, variant, wanted, None).await?;
        }
        near.choose(&mut rand::rng())
            .cloned()
            .ok_or_else(|| none_of(variant))
    }

    /// `result` is SOLVED, FAILED or GIVEN_UP. A repeat changes nothing.
    async fn score(&self, caller: Caller, id: PuzzleId, result: PuzzleResult) -> Result<Scored> {
        let player = caller.player;
        let now = self.clock.now();
        let score = move |tx| async move {
            let puzzle = store::get(&tx, id).await?;
            let daily_on = puzzle.daily_on;
            let mut solver = store::solver(&tx, player, puzzle.variant).await?;
            let mut own = match store::try_at(&tx, player, id).await? {
                Some(earlier) => earlier,
                None => {
                    let rating_change = rate(
                        &tx,
                        &mut solver,
                        puzzle,
                        caller.kind,
                        result == PuzzleResult::Solved,
                        now,
                    )
                    .await?;
                    Try {
                        player_id: player,
                        puzzle_id: id,
                        result,
                        rating_change,
                    }
                }
            };
            own.result = match (own.result, result) {
                (PuzzleResult::Failed, PuzzleResult::Solved) => PuzzleResult::SolvedLater,
                (PuzzleResult::Failed, latest) => latest,
                (earlier, _) => earlier,
            };
            store::save_try(&tx, own).await?;
            let mut streak = store::streak(&tx, player).await?;
            let is_earned = result == PuzzleResult::Solved && own.result != PuzzleResult::GivenUp;
            if is_earned && now < end_of(daily_on) + GRACE && streak.last_day < daily_on {
                streak.days = if streak.last_day + 1 == daily_on {
                    streak.days + 1
                } else {
                    1
                };
                streak.longest_days = streak.longest_days.max(streak.days);
                streak.last_day = daily_on;
                store::save_streak(&tx, streak).await?;
            }
            Ok(Scored {
                solver,
                rating_change: own.rating_change,
                streak,
            })
        };
        self.database
            .transaction(&[player.lock_key(), id.lock_key()], score)
            .await
    }
}

/// As a game between the two. Returns the solver's gain.
async fn rate(
    tx: &Transaction,
    solver: &mut Solver,
    mut puzzle: StoredPuzzle,
    kind: PlayerKind,
    is_solved: bool,
    now: Timestamp,
) -> Result<f64> {
    let before = solver.rating;
    let winner = if is_solved {
        Color::Black
    } else {
        Color::White
    };
    let [own, puzzles] = glicko::after_game(
        [solver.to_rating(), puzzle.to_rating(now)],
        Some(winner),
        now,
    );
    solver.set_rating(own);
    solver.solved += i32::from(is_solved);
    store::save_solver(tx, *solver).await?;
    // Guests cost nothing to make, and bots solve everything.
    if kind == PlayerKind::Human {
        puzzle.set_rating(puzzles);
        store::save_rating(tx, &puzzle).await?;
    }
    Ok(solver.rating - before)
}

#[cfg(test)]
mod tests {
    use std::collections::HashSet;

    use super::*;

    #[test]
    fn a_new_site_has_300_different_puzzles_of_each_game() {
        let puzzles = SHIPPED.lines().map(|line| line.parse::<Puzzle>().unwrap());
        let positions: HashSet<_> = puzzles.map(|puzzle| puzzle.position()).collect();
        for &variant in Variant::ALL {
            let count = positions
                .iter()
                .filter(|position| position.variant() == variant)
                .count();
            assert!(
                count >= 300,
                "add `turnstone puzzles {} --count 300 --seed 0` to puzzles.txt",
                variant.code()
            );
        }
    }
}
