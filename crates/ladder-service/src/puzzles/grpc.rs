use turnstone_api::v1::{self, ErrorReason, PuzzleResult, PuzzleVerdict};
use turnstone_domain::{Error, OrRefuse, PlayerId, PuzzleId, Result, Timestamp, variant};
use turnstone_engine::{Progress, Puzzle};
use turnstone_rpc::services::puzzle_service::*;
use turnstone_rules_core::Move;

use super::{
    Puzzles, day_of, end_of,
    store::{self, Solver, StoredPuzzle, Streak},
};

fn rating_message(solver: Solver, now: Timestamp) -> v1::PuzzleRating {
    v1::PuzzleRating {
        variant: variant::to_proto(solver.variant),
        rating: solver.rating,
        deviation: solver.to_rating().at(now).deviation,
        try_count: solver.tries,
        solved_count: solver.solved,
    }
}

fn streak_message(streak: Streak, now: Timestamp) -> v1::PuzzleStreak {
    v1::PuzzleStreak {
        days: if streak.last_day + 1 >= day_of(now) {
            streak.days
        } else {
            0
        },
        longest_days: streak.longest_days,
        includes_today: streak.last_day >= day_of(now),
    }
}

fn texts(moves: &[Move]) -> Vec<String> {
    moves.iter().map(ToString::to_string).collect()
}

impl Puzzles {
    async fn present(
        &self,
        stored: StoredPuzzle,
        viewer: Option<PlayerId>,
    ) -> Result<Option<v1::Puzzle>> {
        let puzzle: Puzzle = stored.line.parse().map_err(Error::fault)?;
        let position = puzzle.position();
        let own = match viewer {
            Some(viewer) => store::try_at(&self.database, viewer, stored.id).await?,
            None => None,
        };
        let mut legal_moves = texts(&position.legal_moves());
        legal_moves.sort_unstable();
        Ok(Some(v1::Puzzle {
            id: stored.id.to_string(),
            variant: variant::to_proto(stored.variant),
            position: position.to_string(),
            turn: variant::color_to_proto(Some(position.turn())),
            legal_moves,
            moves_to_win: puzzle.moves_to_win() as i32,
            rating: stored.rating.round() as i32,
            try_count: stored.tries,
            game_id: stored.game_id.map(|id| id.to_string()).unwrap_or_default(),
            my_result: own.map(|own| own.result).unwrap_or_default().into(),
        }))
    }
}

impl PuzzleService for Puzzles {
    async fn get_daily_puzzle(&self, request: GetDailyPuzzle) -> Reply<GetDailyPuzzle> {
        let variant = variant::from_request(request.variant)?;
        self.site.require_offered(variant).await?;
        let daily = self.daily(variant).await?;
        Ok(v1::GetDailyPuzzleResponse {
            end_time: Some(end_of(daily.daily_on).into()),
            puzzle: self.present(daily, request.viewer()).await?,
        })
    }

    async fn get_next_puzzle(&self, request: GetNextPuzzle) -> Reply<GetNextPuzzle> {
        let variant = variant::from_request(request.variant)?;
        self.site.require_offered(variant).await?;
        let next = self.next(variant, request.viewer()).await?;
        Ok(v1::GetNextPuzzleResponse {
            puzzle: self.present(next, request.viewer()).await?,
        })
    }

    async fn get_puzzle(&self, request: GetPuzzle) -> Reply<GetPuzzle> {
        let stored = self
            .get(PuzzleId::from_request(&request.puzzle_id)?)
            .await?;
        Ok(v1::GetPuzzleResponse {
            puzzle: self.present(stored, request.viewer()).await?,
        })
    }

    async fn try_puzzle(&self, request: TryPuzzle) -> Reply<TryPuzzle> {
        let stored = self
            .get(PuzzleId::from_request(&request.puzzle_id)?)
            .await?;
        let puzzle: Puzzle = stored.line.parse().map_err(Error::fault)?;
        let (verdict, moves, result) = if request.give_up {
            (
                PuzzleVerdict::GivenUp,
                puzzle.solution().into(),
                Some(PuzzleResult::GivenUp),
            )
        } else {
            let parse = |text: &String| stored.variant.parse_move(text).ok();
            let moves: Option<Vec<_>> = request.moves.iter().map(parse).collect();
            let moves = moves.or_refuse(
                ErrorReason::MalformedMove,
                "One of the moves is not a move of this game.",
            )?;
            let sentence =
                "Send the moves of the puzzle so far, and then a legal move of your own.";
            match puzzle
                .judge(&moves)
                .or_refuse(ErrorReason::IllegalMove, sentence)?
            {
                Progress::Unfinished(moves) => (PuzzleVerdict::GoOn, moves, None),
                Progress::Solved(moves) => {
                    (PuzzleVerdict::Solved, moves, Some(PuzzleResult::Solved))
                }
                Progress::Wrong => (PuzzleVerdict::Wrong, Vec::new(), Some(PuzzleResult::Failed)),
            }
        };
        let mut response = v1::TryPuzzleResponse {
            verdict: verdict.into(),
            moves: texts(&moves),
            ..Default::default()
        };
        if let Some((caller, result)) = request.caller().ok().zip(result) {
            let scored = self.score(caller, stored.id, result).await?;
            response.rating = Some(rating_message(scored.solver, self.clock.now()));
            response.rating_change = scored.rating_change;
            response.streak = Some(streak_message(scored.streak, self.clock.now()));
        }
        Ok(response)
    }

    async fn get_puzzle_record(&self, request: GetPuzzleRecord) -> Reply<GetPuzzleRecord> {
        let player = request.player()?;
        let now = self.clock.now();
        let solvers = store::solvers(&self.database, player).await?;
        Ok(v1::GetPuzzleRecordResponse {
            ratings: solvers
                .into_iter()
                .map(|solver| rating_message(solver, now))
                .collect(),
            streak: Some(streak_message(
                store::streak(&self.database, player).await?,
                now,
            )),
        })
    }
}
