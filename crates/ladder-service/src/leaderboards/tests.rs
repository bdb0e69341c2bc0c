//! Seeded results, annulments, hiding and idle time, each checked against a sorted list.

use std::{collections::HashSet, time::Duration};

use futures_util::future::try_join_all;
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::SliceRandom};
use turnstone_domain::{GameId, Speed};
use turnstone_rules_core::{Color, Variant};
use turnstone_storage::{Read, params};
use turnstone_test_stores::{BackEnd, TestDatabase, on_both_back_ends};

use super::*;
use crate::ratings::{GameResult, Ratings, store::rating};

on_both_back_ends!(
    ranks_follow_results_hiding_and_idle_time,
    ties_and_the_edges_of_blocks_are_ranked_in_order,
);

const DAY: Duration = Duration::from_hours(24);
const CATEGORIES: [Category; 2] = [
    Category {
        variant: Variant::Breakthrough,
        speed: Speed::Live,
    },
    Category {
        variant: Variant::Breakthrough,
        speed: Speed::Slow,
    },
];

/// Compares the page, each rank and the count with the stored ratings. Returns how many are listed.
async fn compare(
    leaderboards: &Leaderboards,
    everyone: &[PlayerId],
    hidden: &HashSet<PlayerId>,
    now: Timestamp,
) -> usize {
    let database = &leaderboards.database;
    let mut listed = 0;
    for category in CATEGORIES {
        let mut settled = Vec::new();
        for &player in everyone.iter().filter(|player| !hidden.contains(player)) {
            let rating = rating(database, player, category).await.unwrap();
            if !rating.is_provisional(now) {
                settled.push((rating.glicko.rating, player));
            }
        }
        settled.sort_by(|one, other| other.partial_cmp(one).unwrap());

        let top = (f64::MAX, PlayerId::from_bits(0));
        let paged = store::page(database, League::Humans, category, top, 1000)
            .await
            .unwrap();
        let paged: Vec<_> = paged
            .iter()
            .map(|row| (row.rating, row.player_id))
            .collect();
        assert_eq!(paged, settled);
        for &player in everyone {
            let entry = leaderboards
                .entry(League::Humans, category, player)
                .await
                .unwrap();
            let rank = entry.map(|(rank, _)| rank as usize);
            let above = settled.iter().position(|&(_, other)| other == player);
            assert_eq!(rank, above.map(|above| above + 1));
        }
        let count = leaderboards
            .player_count(League::Humans, category)
            .await
            .unwrap();
        assert_eq!(count as usize, settled.len());
        listed += settled.len();
    }
    listed
}

async fn ranks_follow_results_hiding_and_idle_time(back_end: BackEnd) {
    let database = TestDatabase::new(back_end, crate::SCHEMA).await;
    let leaderboards = Leaderboards::new(&database);
    let ratings = Ratings {
        database: database.clone(),
        outbox: None,
    };
    let mut random = StdRng::seed_from_u64(9);
    let mut players: Vec<_> = (1..=12).map(PlayerId::from_bits).collect();
    let mut now = Timestamp(0) + DAY;
    let mut hidden = HashSet::new();
    let mut sizes = Vec::new();
    for round in 1..=12 {
        // At once, so that on PostgreSQL they meet at the same blocks.
        let games: Vec<_> = (0..48)
            .map(|_| {
                players.shuffle(&mut random);
                GameResult {
                    game: GameId::generate(),
                    category: CATEGORIES[random.random_range(0..2)],
                    players: [players[0], players[1]],
                    winner: [Some(Color::Black), Some(Color::White), None]
                        [random.random_range(0..3)],
                    ended_at: now,
                }
            })
            .collect();
        for games in games.chunks(8) {
            try_join_all(games.iter().map(|&game| ratings.rate(game, now)))
                .await
                .unwrap();
        }
        ratings.annul(games[0], now).await.unwrap();

        let player = hidden
            .iter()
            .copied()
            .min()
            .filter(|_| round % 3 == 0)
            .unwrap_or(players[2]);
        let is_listed = !hidden.insert(player) && hidden.remove(&player);
        let set = |version, is_listed: bool| {
            leaderboards.set_listing(player, version, is_listed.then_some(League::Humans), now)
        };
        set(round, is_listed).await.unwrap();
        // An older setting that arrives late changes nothing.
        set(round - 1, !is_listed).await.unwrap();
        sizes.push(compare(&leaderboards, &players, &hidden, now).await);
    }
    for _ in 0..12 {
        now = now + 40 * DAY;
        leaderboards.unlist_lapsed(now).await.unwrap();
        sizes.push(compare(&leaderboards, &players, &hidden, now).await);
    }
    assert!(
        sizes[0] == 0 && sizes[11] > 10 && sizes[23] == 0,
        "{sizes:?}"
    );
    let blocks = "SELECT COUNT(*) FROM rank_blocks WHERE list_id > ''";
    assert_eq!(database.value::<i64>(blocks, params![]).await.unwrap(), 0);
}

async fn ties_and_the_edges_of_blocks_are_ranked_in_order(back_end: BackEnd) {
    let database = TestDatabase::new(back_end, crate::SCHEMA).await;
    let leaderboards = Leaderboards::new(&database);
    let step = 1.0 / PLACES_PER_POINT;
    // 1504 and 0 lie at the edges of large blocks, and 1500.125 at that of a small one.
    let ratings: Vec<_> = [1504.0, 1500.125, 0.0, -20.0]
        .into_iter()
        .flat_map(|edge: f64| [edge - step, edge, edge + step])
        .flat_map(|rating| [rating.next_down(), rating, rating, rating.next_up()])
        .collect();
    let players: Vec<_> = (1..=ratings.len() as u128)
        .map(PlayerId::from_bits)
        .collect();
    let sql = "INSERT INTO ratings (player_id, variant, speed, rating, deviation, volatility, games, played_at, settled_until)
               VALUES ($1, 'KB', 'live', $2, 60, 0.06, 30, 0, 1000)";
    for (&player, &rating) in players.iter().zip(&ratings) {
        database.write(sql, params![player, rating]).await.unwrap();
        let listed = leaderboards.set_listing(player, 1, Some(League::Humans), Timestamp(0));
        listed.await.unwrap();
    }
    let listed = compare(&leaderboards, &players, &HashSet::new(), Timestamp(0)).await;
    assert_eq!(listed, ratings.len());
}
