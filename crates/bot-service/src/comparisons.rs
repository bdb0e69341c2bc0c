//! How like the engine a player moves, beside others of their rating. It only informs an admin.

use std::{sync::Arc, time::Duration};

use futures_util::Stream;
use tokio::{
    sync::{Semaphore, watch},
    task::JoinSet,
};
use turnstone_api::{
    internal::v1::{GetRatingsRequest, ListNearestRatedRequest, RatingKey},
    v1::{self, GameFilter, compare_with_engine_response::Event},
};
use turnstone_domain::{Error, Result, proto_duration, variant};
use turnstone_engine::{Limits, Score};
use turnstone_rpc::Mesh;
use turnstone_rules_core::Color;

use crate::worker_pool::WorkerPool;

const MOST_OTHERS: usize = 8;
const MOST_MOVES: i32 = 150;
const MOST_GAMES: usize = 15;
/// Of a player's games, looked through for those of one kind.
const MOST_PAGES: usize = 3;
/// Everyone knows these by heart.
const OPENING_PLIES: usize = 4;
/// A count rather than a time, so that everyone is held to the same engine however busy it is.
const NODES: u64 = 20_000;
const FEWEST_TIMES: usize = 10;
/// Later than any move or review is wanted.
const WANTED_WITHIN: Duration = Duration::from_secs(10);

#[derive(Clone)]
pub struct Comparisons {
    mesh: Mesh,
    workers: Arc<WorkerPool>,
    turn: Arc<Semaphore>,
}

impl Comparisons {
    pub fn new(mesh: Mesh, workers: Arc<WorkerPool>) -> Self {
        Self {
            mesh,
            workers,
            turn: Arc::new(Semaphore::new(1)),
        }
    }

    /// An unspecified variant or speed in `key` is that of the latest rated game.
    pub async fn events(
        &self,
        mut key: RatingKey,
    ) -> Result<impl Stream<Item = Result<Event>> + use<>> {
        let games = self.rated_games(&mut key).await?;
        let this = self.clone();
        Ok(async_stream::try_stream! {
            let (updates, mut latest) = watch::channel(v1::ReviewProgress::default());
            yield Event::Progress(v1::ReviewProgress::default());
            // A task of its own, so that a reader who stalls does not hold up the next.
            let mut work = JoinSet::new();
            work.spawn(async move { this.compare(key, games, updates).await });
            while latest.changed().await.is_ok() {
                let progress = *latest.borrow_and_update();
                yield Event::Progress(progress);
            }
            for comparison in work.join_all().await {
                yield Event::Comparison(comparison?);
            }
        })
    }

    async fn compare(
        &self,
        key: RatingKey,
        games: Vec<v1::Game>,
        updates: watch::Sender<v1::ReviewProgress>,
    ) -> Result<v1::EngineComparison> {
        if games.is_empty() {
            return Ok(v1::EngineComparison::default());
        }
        let _turn = self.turn.acquire().await;
        let others = self.others(&key, &games).await?;
        let total = 1 + others.len() as i32;
        updates.send_replace(v1::ReviewProgress { done: 0, total });
        let mut comparison = v1::EngineComparison {
            variant: key.variant,
            speed: key.speed,
            player: Some(self.sample(key.clone(), &games).await?),
            others: Vec::new(),
        };
        for (done, player_id) in (1..).zip(others) {
            updates.send_replace(v1::ReviewProgress { done, total });
            let mut other = RatingKey {
                player_id,
                ..key.clone()
            };
            let games = self.rated_games(&mut other).await?;
            comparison.others.push(self.sample(other, &games).await?);
        }
        comparison.others.retain(|sample| sample.move_count > 0);
        Ok(comparison)
    }

    /// The latest first. It fills in what `key` leaves unspecified.
    async fn rated_games(&self, key: &mut RatingKey) -> Result<Vec<v1::Game>> {
        let mut request = v1::ListGamesRequest {
            player_id: key.player_id.clone(),
            filter: GameFilter::Finished.into(),
            ..Default::default()
        };
        let mut games = Vec::new();
        for _ in 0..MOST_PAGES {
            let page = self.mesh.call(request.clone()).await?;
            for game in page.games {
                let fits = [0, game.variant].contains(&key.variant)
                    && [0, game.speed].contains(&key.speed);
                if fits && game.rated && game.moves.len() > OPENING_PLIES {
                    key.variant = game.variant;
                    key.speed = game.speed;
                    games.push(game);
                }
            }
            request.page_token = page.next_page_token;
            if request.page_token.is_empty() || games.len() >= MOST_GAMES {
                break;
            }
        }
        games.truncate(MOST_GAMES);
        Ok(games)
    }

    async fn others(&self, key: &RatingKey, games: &[v1::Game]) -> Result<Vec<String>> {
        let players: Vec<_> = games
            .iter()
            .flat_map(|game| [&game.black, &game.white])
            .flatten()
            .collect();
        let request = ListNearestRatedRequest {
            key: Some(key.clone()),
            bots: players
                .iter()
                .any(|player| player.kind() == v1::PlayerKind::Bot),
            count: MOST_OTHERS as i32,
        };
        let mut others = self.mesh.call(request).await?.player_ids;
        for player in players {
            if others.len() < MOST_OTHERS
                && player.id != key.player_id
                && !others.contains(&player.id)
            {
                others.push(player.id.clone());
            }
        }
        Ok(others)
    }

    async fn sample(&self, key: RatingKey, games: &[v1::Game]) -> Result<v1::PlaySample> {
        let mut sample = v1::PlaySample::default();
        let mut times = Vec::new();
        for game in games {
            if sample.move_count >= MOST_MOVES {
                break;
            }
            let (color, player) = match &game.black {
                Some(black) if black.id == key.player_id => (Color::Black, &game.black),
                _ => (Color::White, &game.white),
            };
            sample.player.clone_from(player);
            sample.game_count += 1;
            let play = variant::replay(game)?;
            for (ply, &played) in play.moves().iter().enumerate().skip(OPENING_PLIES) {
                if play.mover_at(ply) != color || sample.move_count >= MOST_MOVES {
                    continue;
                }
                let before = play.up_to(ply);
                if before.legal_moves().len() < 2 {
                    continue;
                }
                let analysis = self.workers.run(WANTED_WITHIN, move |engine, _| {
                    engine.analyse(&before, Limits::nodes(NODES))
                });
                let analysis = analysis
                    .await?
                    .ok_or_else(|| Error::fault("a position with moves has no best one"))?;
                if matches!(analysis.score, Score::Estimate(_)) {
                    sample.move_count += 1;
                    sample.engine_move_count += i32::from(analysis.best == played);
                    times.extend(
                        game.move_times
                            .get(ply)
                            .and_then(|&time| Duration::try_from(time).ok()),
                    );
                }
            }
        }
        let ratings = self
            .mesh
            .call(GetRatingsRequest { keys: vec![key] })
            .await?
            .ratings;
        sample.rating = ratings.first().map_or(0, |rating| rating.round() as i32);
        if let Some((median, variation)) = evenness(times) {
            sample.median_move_time = Some(proto_duration(median));
            sample.time_variation = Some(variation);
        }
        Ok(sample)
    }
}

/// The median, and the standard deviation divided by the mean. Conditional moves take no time, and are left out.
fn evenness(mut times: Vec<Duration>) -> Option<(Duration, f64)> {
    times.retain(|time| !time.is_zero());
    if times.len() < FEWEST_TIMES {
        return None;
    }
    times.sort_unstable();
    let seconds = times.iter().map(Duration::as_secs_f64);
    let count = times.len() as f64;
    let mean = seconds.clone().sum::<f64>() / count;
    let variance = seconds.map(|time| (time - mean).powi(2)).sum::<f64>() / count;
    Some((times[times.len() / 2], variance.sqrt() / mean))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn even_times_vary_by_nothing_and_a_few_say_nothing() {
        let of = |seconds: &[u64]| {
            evenness(
                seconds
                    .iter()
                    .map(|&time| Duration::from_secs(time))
                    .collect(),
            )
        };
        assert_eq!(of(&[4; 10]), Some((Duration::from_secs(4), 0.0)));
        assert_eq!(
            of(&[[1, 3]; 5].concat()),
            Some((Duration::from_secs(3), 0.5))
        );
        assert_eq!(of(&[[0, 3]; 9].concat()), None);
    }
}
