//! One suite for the queue in memory, in Redis and in a Redis Cluster.

use std::{any::Any, collections::HashSet};

use futures_util::future::join_all;
use rand::{RngExt, SeedableRng, rngs::StdRng};
use turnstone_domain::{PlayerId, Speed, TicketId};
use turnstone_test_stores::{RedisCluster, RedisServer};

use super::*;
use crate::ticket::TicketKind;

macro_rules! on_every_queue {
    ($($name:ident),+ $(,)?) => {$(
        mod $name {
            use super::*;

            #[tokio::test]
            async fn memory() {
                $name(Queue::new(None, String::new())).await;
            }

            #[tokio::test]
            #[ignore = "needs Redis: use tests/run"]
            async fn redis() {
                let server = RedisServer::start();
                on_redis(&server.url(), server, $name).await;
            }

            #[tokio::test]
            #[ignore = "needs Redis: use tests/run"]
            async fn redis_cluster() {
                let cluster = RedisCluster::start();
                on_redis(&cluster.url(), cluster, $name).await;
            }
        }
    )+};
}

on_every_queue!(
    the_nearest_rating_is_paired_and_the_older_of_equals,
    both_windows_must_hold_the_other_rating,
    a_player_never_meets_themselves_and_pools_never_mix,
    a_removed_entry_is_gone_and_a_repeated_one_is_in_once,
    a_ticket_that_only_takes_is_not_put_in,
    concurrent_offers_put_no_ticket_in_two_pairs,
    random_offers_are_answered_as_the_memory_queue_answers,
    one_caller_learns_that_the_queue_started_empty,
);

async fn on_redis(url: &str, _server: impl Any, test: impl AsyncFnOnce(Queue)) {
    test(Queue::new(Some(Redis::open(url).unwrap()), "test".into())).await;
}

fn pool(speed: Speed) -> Pool {
    Pool::presets(
        turnstone_rules_core::Variant::ALL,
        &turnstone_domain::TimeControl::USUAL,
    )
    .into_iter()
    .find(|pool| pool.speed() == speed)
    .unwrap()
}

fn entry(rating: i32, created_at: i64) -> Entry {
    Entry {
        rating,
        created_at: Timestamp(created_at),
        id: TicketId::generate(),
        player: PlayerId::generate(),
        ticket_kind: TicketKind::Human,
    }
}

async fn offer(queue: &Queue, entry: Entry, now: i64) -> Option<Entry> {
    queue
        .offer(pool(Speed::Live), entry, &[], Timestamp(now))
        .await
        .unwrap()
}

async fn the_nearest_rating_is_paired_and_the_older_of_equals(queue: Queue) {
    let player = PlayerId::generate();
    let waiting = [
        (1520, 5),
        (1480, 2),
        (1480, 1),
        (1520, 3),
        (1550, 0),
        (1440, 0),
    ];
    let waiting = waiting.map(|(rating, created_at)| Entry {
        player,
        ..entry(rating, created_at)
    });
    for entry in waiting {
        assert_eq!(offer(&queue, entry, 9).await, None);
    }
    for expected in [2, 1, 3, 0, 4, 5] {
        assert_eq!(
            offer(&queue, entry(1500, 9), 9).await,
            Some(waiting[expected])
        );
    }
}

async fn both_windows_must_hold_the_other_rating(queue: Queue) {
    let first = entry(1500, 0);
    assert_eq!(offer(&queue, first, 0).await, None);
    let too_low = entry(1424, 0);
    assert_eq!(offer(&queue, too_low, 0).await, None);
    assert_eq!(offer(&queue, entry(1575, 0), 0).await, Some(first));
    queue.remove(pool(Speed::Live), too_low).await;

    for (speed, open) in [(Speed::Live, 30_000), (Speed::Slow, 3_600_000)] {
        let offer = async |entry, now| {
            queue
                .offer(pool(speed), entry, &[], Timestamp(now))
                .await
                .unwrap()
        };
        let old = entry(5000, 0);
        let young = entry(9000, 10);
        assert_eq!(offer(old, 0).await, None);
        assert_eq!(offer(young, open + 9).await, None);
        assert_eq!(offer(old, open + 9).await, None);
        assert_eq!(offer(old, open + 10).await, Some(young));
    }
}

async fn a_player_never_meets_themselves_and_pools_never_mix(queue: Queue) {
    let first = entry(1500, 0);
    assert_eq!(offer(&queue, first, 0).await, None);
    assert_eq!(
        offer(
            &queue,
            Entry {
                player: first.player,
                ..entry(1500, 0)
            },
            99_000
        )
        .await,
        None
    );
    for other in Pool::presets(
        turnstone_rules_core::Variant::ALL,
        &turnstone_domain::TimeControl::USUAL,
    )
    .into_iter()
    .filter(|&other| other != pool(Speed::Live))
    {
        assert_eq!(
            queue
                .offer(other, entry(1500, 0), &[], Timestamp(0))
                .await
                .unwrap(),
            None
        );
    }
}

async fn a_removed_entry_is_gone_and_a_repeated_one_is_in_once(queue: Queue) {
    let removed = entry(1500, 0);
    let repeated = entry(1510, 0);
    offer(&queue, removed, 0).await;
    queue.remove(pool(Speed::Live), removed).await;
    assert_eq!(
        [
            offer(&queue, repeated, 0).await,
            offer(&queue, repeated, 1).await
        ],
        [None; 2]
    );
    assert_eq!(offer(&queue, entry(1500, 2), 2).await, Some(repeated));
    assert_eq!(offer(&queue, entry(1500, 2), 2).await, None);
}

async fn a_ticket_that_only_takes_is_not_put_in(queue: Queue) {
    let take = async || {
        queue
            .take(pool(Speed::Live), entry(1500, 0), Timestamp(0))
            .await
            .unwrap()
    };
    assert_eq!(take().await, None);
    let waiting = entry(1500, 0);
    assert_eq!(offer(&queue, waiting, 0).await, None);
    assert_eq!([take().await, take().await], [Some(waiting), None]);
}

async fn concurrent_offers_put_no_ticket_in_two_pairs(queue: Queue) {
    let entries: Vec<_> = (0..200).map(|n| entry(1500 + n % 7, 0)).collect();
    let partners = join_all(entries.iter().map(|&entry| offer(&queue, entry, 0))).await;
    let pairs = entries
        .iter()
        .zip(partners)
        .filter_map(|(entry, partner)| Some([entry.id, partner?.id]));
    let paired: Vec<_> = pairs.flatten().collect();
    assert_eq!(
        (paired.len(), paired.iter().collect::<HashSet<_>>().len()),
        (200, 200)
    );
}

async fn random_offers_are_answered_as_the_memory_queue_answers(queue: Queue) {
    let model = Queue::new(None, String::new());
    let mut random = StdRng::seed_from_u64(7);
    let players = [(); 5].map(|()| PlayerId::generate());
    let mut pairs = 0;
    for now in (40_000..).step_by(100).take(1000) {
        let fresh = entry(
            random.random_range(-20..300) * 25,
            now - random.random_range(0..20_000),
        );
        let offered = Entry {
            ticket_kind: [
                TicketKind::Bot,
                TicketKind::Human,
                TicketKind::HumanOpenToBots,
            ][random.random_range(0..3)],
            player: players[random.random_range(0..5)],
            ..fresh
        };
        let partner = offer(&queue, offered, now).await;
        assert_eq!(partner, offer(&model, offered, now).await);
        pairs += usize::from(partner.is_some());
    }
    assert!(pairs > 400, "{pairs}");
}

async fn one_caller_learns_that_the_queue_started_empty(queue: Queue) {
    assert_eq!(
        [
            queue.was_emptied().await.unwrap(),
            queue.was_emptied().await.unwrap()
        ],
        [true, false]
    );
}
