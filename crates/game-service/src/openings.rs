//! The opening explorer. It is worked out from the latest games when someone asks, and kept in memory, so
//! the end of a game pays nothing for it, and an annulled game drops out by itself.

mod store;

use std::{
    cmp::Reverse,
    collections::HashMap,
    hash::{BuildHasher, BuildHasherDefault, DefaultHasher},
    sync::Arc,
    time::{Duration, Instant},
};

use tokio::sync::{Mutex, OnceCell};
use turnstone_api::v1::{self, EndReason};
use turnstone_domain::{Clock, Error, GameId, PlayerKind, Result, Timestamp};
use turnstone_peers::{Context, Directory};
use turnstone_rules_core::{Color, Move, Position, Variant};
use turnstone_storage::Database;

/// docs/engine.md gives the command that made it.
const SELF_PLAY: &str = include_str!("../openings.txt");
const PLIES: usize = 16;
const SHORTEST_GAME: usize = 10;
const PAGES: usize = 40;
const GAMES_PER_PAGE: i64 = 500;
const KEPT_AT_LEAST: Duration = Duration::from_secs(5);
/// A book is kept this many times as long as it took to make.
const KEPT_PER_WORK: u32 = 100;

/// The results of each move, by a hash of it and its position.
#[derive(Default)]
struct Book(HashMap<u64, v1::OpeningResults>);

impl Book {
    fn key(position: &Position, played: Move) -> u64 {
        BuildHasherDefault::<DefaultHasher>::new().hash_one((position, played))
    }

    /// `None` if a move is not legal.
    fn add(&mut self, variant: Variant, winner: Option<Color>, moves: &str) -> Option<()> {
        let mut position = Position::start(variant);
        let mut keys = Vec::new();
        for text in moves.split(' ').take(PLIES) {
            let played = text.parse().ok()?;
            keys.push(Self::key(&position, played));
            position.play(played).ok()?;
        }
        // A game that repeats a position counts once.
        keys.sort_unstable();
        keys.dedup();
        for key in keys {
            let results = self.0.entry(key).or_default();
            match winner {
                Some(Color::Black) => results.black_wins += 1,
                Some(Color::White) => results.white_wins += 1,
                None => results.draws += 1,
            }
        }
        Some(())
    }

    /// Each line has a variant's code, `b`, `w` or `=`, and the moves.
    fn of_self_play() -> Option<Self> {
        let mut book = Self::default();
        for line in SELF_PLAY.lines() {
            let mut parts = line.splitn(3, ' ');
            let variant = parts.next()?.parse().ok()?;
            let winner = match parts.next()? {
                "b" => Some(Color::Black),
                "w" => Some(Color::White),
                _ => None,
            };
            book.add(variant, winner, parts.next()?)?;
        }
        Some(book)
    }

    fn results(&self, position: &Position, played: Move) -> v1::OpeningResults {
        self.0
            .get(&Self::key(position, played))
            .copied()
            .unwrap_or_default()
    }
}

/// And until when it is good.
type Latest = Option<(Arc<Book>, Timestamp)>;

#[derive(Clone)]
pub struct Openings {
    database: Database,
    clock: Clock,
    directory: Directory,
    self_play: Arc<OnceCell<Book>>,
    site: Arc<Mutex<Latest>>,
}

fn game_count(results: Option<v1::OpeningResults>) -> i32 {
    results.map_or(0, |results| {
        results.black_wins + results.white_wins + results.draws
    })
}

impl Openings {
    pub fn new(context: &Context) -> Self {
        Self {
            database: context.database.clone(),
            clock: context.clock.clone(),
            directory: context.directory.clone(),
            self_play: Arc::default(),
            site: Arc::default(),
        }
    }

    pub async fn moves_from(&self, position: &Position) -> Result<Vec<v1::OpeningMove>> {
        let read =
            async || Book::of_self_play().ok_or_else(|| Error::fault("openings.txt is damaged"));
        let self_play = self.self_play.get_or_try_init(read).await?;
        let site = self.site_book().await?;
        let legal = position.legal_moves();
        let moves = legal.iter().map(|&legal| v1::OpeningMove {
            r#move: legal.into(),
            site: Some(site.results(position, legal)),
            self_play: Some(self_play.results(position, legal)),
        });
        let counts = |each: &v1::OpeningMove| [each.site, each.self_play].map(game_count);
        let mut moves: Vec<_> = moves.filter(|each| counts(each) != [0, 0]).collect();
        moves.sort_by_cached_key(|each| (Reverse(counts(each)), each.r#move.clone()));
        Ok(moves)
    }

    async fn site_book(&self) -> Result<Arc<Book>> {
        let mut latest = self.site.clone().lock_owned().await;
        if let Some((book, _)) = latest
            .as_ref()
            .filter(|(_, until)| self.clock.now() < *until)
        {
            return Ok(book.clone());
        }
        // A task of its own, so that callers who hang up cannot have it started again and again.
        let openings = self.clone();
        let make = tokio::spawn(async move {
            let started = Instant::now();
            let book = Arc::new(openings.read_site_games().await?);
            let kept_for = KEPT_AT_LEAST.max(started.elapsed() * KEPT_PER_WORK);
            *latest = Some((book.clone(), openings.clock.now() + kept_for));
            Ok(book)
        });
        make.await.map_err(Error::fault)?
    }

    async fn read_site_games(&self) -> Result<Book> {
        let mut book = Book::default();
        let mut before = GameId::NEWEST;
        for _ in 0..PAGES {
            let mut games = store::before(&self.database, before, GAMES_PER_PAGE).await?;
            let Some(last) = games.last() else { break };
            before = last.id;
            games.retain(|game| {
                game.end_reason
                    .is_some_and(|reason| reason != EndReason::Aborted)
                    && game.start_position.is_none()
                    && !game.is_annulled
                    && game.first_moves.split(' ').count() >= SHORTEST_GAME
            });
            let players = games.iter().flat_map(|game| [game.black_id, game.white_id]);
            let names = self.directory.all_known(players.collect()).await?;
            let is_person = |player| {
                names
                    .kind(player)
                    .is_some_and(|kind| kind != PlayerKind::Bot)
            };
            games.retain(|game| is_person(game.black_id) && is_person(game.white_id));
            let add = turnstone_scheduler::spawn_blocking(move || {
                for game in games {
                    book.add(game.variant, game.winner, &game.first_moves);
                }
                book
            });
            book = add.await.map_err(Error::fault)?;
        }
        Ok(book)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_variant_comes_with_games_that_open_in_several_ways() {
        let book = Book::of_self_play().unwrap();
        for &variant in Variant::ALL {
            let start = Position::start(variant);
            let moves = start.legal_moves();
            let counts: Vec<_> = moves
                .iter()
                .map(|&first| game_count(Some(book.results(&start, first))))
                .collect();
            assert!(counts.iter().sum::<i32>() >= 400, "{variant}");
            assert!(
                counts.iter().filter(|&&count| count > 0).count() >= 3,
                "{variant}"
            );
        }
    }
}
