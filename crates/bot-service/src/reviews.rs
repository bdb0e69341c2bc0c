//! The engine's verdict on a finished game. A running one is refused, since that would be help.

use std::{sync::Arc, time::Duration};

use futures_util::{Stream, StreamExt, future::Either, stream};
use moka::sync::Cache;
use tokio::sync::Semaphore;
use turnstone_api::v1::{self, ErrorReason, review_game_response::Event};
use turnstone_domain::{Error, GameId, PlayerId, Refuse, Result, variant};
use turnstone_engine::{Limits, Review, Reviewer, Score, Verdict};
use turnstone_rpc::Mesh;

use crate::{waiting::Waiting, worker_pool::WorkerPool};

const TIME_FOR_A_GAME: Duration = Duration::from_secs(10);
const TIME_FOR_A_POSITION: Duration = Duration::from_millis(100);
/// Later than any move is wanted, so that games go first.
pub const WANTED_WITHIN: Duration = Duration::from_secs(6);
const CACHED_MOVES: u64 = 20_000;

#[derive(Clone)]
pub struct Reviews {
    mesh: Mesh,
    workers: Arc<WorkerPool>,
    waiting: Waiting,
    /// One at a time, in the order of asking.
    turn: Arc<Semaphore>,
    finished: Cache<GameId, v1::Review>,
}

impl Reviews {
    pub fn new(mesh: Mesh, workers: Arc<WorkerPool>) -> Self {
        let finished = Cache::builder()
            .max_capacity(CACHED_MOVES)
            .weigher(|_, review: &v1::Review| 1 + review.moves.len() as u32)
            .build();
        Self {
            mesh,
            workers,
            waiting: Waiting::default(),
            turn: Arc::new(Semaphore::new(1)),
            finished,
        }
    }

    pub async fn events(
        &self,
        player: PlayerId,
        id: GameId,
    ) -> Result<impl Stream<Item = Result<Event>> + use<>> {
        if let Some(review) = self.finished.get(&id) {
            return Ok(Either::Left(stream::iter([Event::Review(review)]).map(Ok)));
        }
        let game = turnstone_peers::get_game(&self.mesh, id).await?;
        if game.outcome.is_none() {
            return ErrorReason::GameRunning.refuse("A game can be reviewed once it has ended.");
        }
        let mut reviewer = Reviewer::new(variant::replay(&game)?);
        let place = self.waiting.enter(player, "a review")?;
        let reviews = self.clone();
        let total = reviewer.remaining();
        let time = TIME_FOR_A_POSITION.min(TIME_FOR_A_GAME / total.max(1) as u32);
        let progress = move |remaining: usize| {
            Event::Progress(v1::ReviewProgress {
                done: (total - remaining) as i32,
                total: total as i32,
            })
        };
        Ok(Either::Right(async_stream::try_stream! {
            let _place = place;
            yield progress(total);
            let (updates, mut latest) = tokio::sync::watch::channel(total);
            // A task of its own, so that a reader who stalls does not hold up the queue.
            let mut work = tokio::task::JoinSet::new();
            work.spawn(async move {
                let _turn = reviews.turn.acquire().await;
                if let Some(review) = reviews.finished.get(&id) {
                    return Ok(review);
                }
                while reviewer.remaining() > 0 {
                    reviewer = reviews.workers.run(WANTED_WITHIN, move |engine, share| {
                        reviewer.step(engine, Limits::time(time.min(share)));
                        reviewer
                    }).await?;
                    updates.send_replace(reviewer.remaining());
                }
                let review = message(reviewer.finish());
                reviews.finished.insert(id, review.clone());
                Ok::<_, Error>(review)
            });
            while latest.changed().await.is_ok() {
                let remaining = *latest.borrow_and_update();
                yield progress(remaining);
            }
            for review in work.join_all().await {
                yield Event::Review(review?);
            }
        }))
    }
}

fn message(review: Review) -> v1::Review {
    let moves = review.moves.into_iter().map(|one| v1::ReviewedMove {
        r#move: one.played.to_string(),
        best_line: one.best_line.iter().map(ToString::to_string).collect(),
        before: Some(score(one.before)),
        after: Some(score(one.after)),
        verdict: i32::from(match one.verdict {
            Verdict::Fine => v1::Verdict::Fine,
            Verdict::Inaccuracy => v1::Verdict::Inaccuracy,
            Verdict::Mistake => v1::Verdict::Mistake,
            Verdict::Blunder => v1::Verdict::Blunder,
        }),
    });
    v1::Review {
        moves: moves.collect(),
        losing_ply: review.losing_ply.map(|ply| ply as i32),
    }
}

pub fn score(score: Score) -> v1::Score {
    let (estimate, winner, plies) = match score {
        Score::Estimate(estimate) => (estimate, None, 0),
        Score::Win { winner, plies } => (0, Some(winner), plies),
    };
    v1::Score {
        estimate,
        forced_winner: variant::color_to_proto(winner),
        plies_to_win: plies.into(),
        black_chances: score.black_chances(),
    }
}
