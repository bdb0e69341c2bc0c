//! Seeded operations on a stored ladder, each checked against a plain list.

use std::{
    collections::HashMap,
    time::{Duration, Instant},
};

use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use turnstone_api::v1::RankEventKind;
use turnstone_domain::{GameId, PlayerId, Result, Timestamp};
use turnstone_storage::{Database, params};
use turnstone_test_stores::{BackEnd, TestDatabase, on_both_back_ends};

use super::{
    Change, Ladder, add_main_ladders,
    rules::UnavailablePlayers,
    store::{games::LadderGame, ladders, rungs},
};
use crate::blocks;

on_both_back_ends!(random_operations_keep_the_order_of_a_plain_list);

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "a benchmark: use tests/run --benchmarks"]
async fn benchmark_a_ladder_of_100_000_against_one_of_10_000() {
    compare_sizes(BackEnd::Embedded).await;
    compare_sizes(BackEnd::Cluster).await;
}

const DAY: Duration = Duration::from_hours(24);

struct Model {
    random: StdRng,
    now: Timestamp,
    order: Vec<PlayerId>,
    outside: Vec<PlayerId>,
    /// Running, or ended within the last week.
    games: Vec<LadderGame>,
    climbs: usize,
    /// `order`, with a stand-in wherever a defender has left.
    with_stand_ins: Vec<PlayerId>,
    stand_ins: HashMap<GameId, PlayerId>,
}

impl Model {
    fn index(&self, player: PlayerId) -> usize {
        self.with_stand_ins
            .iter()
            .position(|&other| other == player)
            .unwrap()
    }

    fn take_off(&mut self, player: PlayerId) {
        let index = self.index(player);
        self.with_stand_ins[index] = PlayerId::generate();
        self.order.retain(|&other| other != player);
        self.outside.push(player);
        for game in self.games.iter_mut().filter(|game| game.is_running()) {
            game.counts &= game.challenger_id != player;
            if game.defender_id == player {
                self.stand_ins
                    .entry(game.id)
                    .or_insert(self.with_stand_ins[index]);
            }
        }
    }

    async fn step(&mut self, change: &mut Change) {
        self.now = self.now + Duration::from_mins(20);
        change.now = self.now;
        self.games.retain(|game| game.ended_at > self.now - 7 * DAY);
        match self.random.random_range(0..100) {
            _ if self.order.len() < 30 => self.join(change).await,
            0..12 => self.join(change).await,
            12..18 => {
                let player = *self.order.choose(&mut self.random).unwrap();
                change
                    .remove(player, RankEventKind::Left, None)
                    .await
                    .unwrap();
                self.take_off(player);
            }
            18..72 => self.challenge(change).await,
            _ => self.finish(change).await,
        }
    }

    async fn join(&mut self, change: &Change) {
        let Some(player) = self.outside.pop() else {
            return;
        };
        self.order.push(player);
        self.with_stand_ins.push(player);
        assert_eq!(
            change.join(player).await.unwrap() as usize,
            self.order.len()
        );
    }

    async fn challenge(&mut self, change: &Change) {
        // Half come from the top, where the limits are met.
        let among = if self.random.random() {
            25
        } else {
            self.order.len()
        };
        let own = self.random.random_range(0..among);
        let other = (own + 2)
            .saturating_sub(self.random.random_range(0..26))
            .min(self.order.len() - 1);
        let challenger = self.order[own];
        let defender = self.order[other];
        let running = || self.games.iter().filter(|game| game.is_running());
        let outgoing = running().filter(|game| game.challenger_id == challenger);
        let incoming = running().filter(|game| game.defender_id == defender);
        let is_allowed = (1..=20).contains(&(own as i64 - other as i64))
            && outgoing.count() < 2
            && incoming.count() < 3
            && self.games.iter().all(|game| {
                ![(challenger, defender), (defender, challenger)]
                    .contains(&(game.challenger_id, game.defender_id))
            });
        let started = change
            .challenge(
                turnstone_domain::GameId::generate(),
                challenger,
                defender,
                &UnavailablePlayers::default(),
                None,
            )
            .await;
        assert_eq!(started.is_ok(), is_allowed, "{started:?}");
        self.games.extend(started);
    }

    async fn finish(&mut self, change: &Change) {
        let running: Vec<_> = (0..self.games.len())
            .filter(|&index| self.games[index].is_running())
            .collect();
        let Some(&index) = running
            .choose(&mut self.random)
            .filter(|_| running.len() > 40)
        else {
            return;
        };
        self.games[index].ended_at = self.now;
        let game = self.games[index];
        let winner = *[
            Some(game.challenger_color),
            Some(!game.challenger_color),
            None,
        ]
        .choose(&mut self.random)
        .unwrap();
        let timed_out = winner.is_some() && self.random.random_bool(0.1);
        for _ in 0..self.random.random_range(1..=2) {
            change
                .count_result(game.id, winner, timed_out)
                .await
                .unwrap();
        }
        let vacated = self.stand_ins.remove(&game.id);
        if !game.counts {
            return;
        }
        let own = self.index(game.challenger_id);
        let other = self.index(vacated.unwrap_or(game.defender_id));
        let has_won = winner == Some(game.challenger_color);
        if has_won && own > other {
            let below = self.with_stand_ins[other..own]
                .iter()
                .filter(|player| self.order.contains(player))
                .count();
            let own_rank = self
                .order
                .iter()
                .position(|&player| player == game.challenger_id)
                .unwrap();
            self.order[own_rank - below..=own_rank].rotate_right(1);
            self.with_stand_ins[other..=own].rotate_right(1);
            self.climbs += 1;
        }
        if timed_out && !(has_won && vacated.is_some()) {
            self.take_off(if has_won {
                game.defender_id
            } else {
                game.challenger_id
            });
        }
    }

    async fn compare(&mut self, change: &Change) {
        let mut stored = Vec::new();
        while let page @ [_, ..] = &*rungs::starting_at(
            &change.tx,
            change.ladder.id,
            stored.last().map_or(0, |rung: &rungs::Rung| rung.place + 1),
            70,
        )
        .await
        .unwrap()
        {
            stored.extend(page);
        }
        assert!(
            stored
                .iter()
                .map(|rung| rung.player)
                .eq(self.order.iter().copied())
        );
        assert!(
            stored
                .iter()
                .map(|rung| rung.rank)
                .eq(1..=self.order.len() as i32),
            "ranks are exactly 1 to N"
        );
    }
}

async fn open(back_end: BackEnd) -> (TestDatabase, Vec<Ladder>) {
    let database = TestDatabase::new(back_end, crate::SCHEMA).await;
    for _ in 0..2 {
        add_main_ladders(database.clone()).await.unwrap();
    }
    let ladders = ladders::all(&*database).await.unwrap();
    assert_eq!(ladders.len(), turnstone_rules_core::Variant::ALL.len());
    (database, ladders)
}

async fn in_one_change<T: Send + 'static, F: Future<Output = T> + Send + 'static>(
    database: &Database,
    ladder: &Ladder,
    body: impl FnOnce(Change) -> F + Send + 'static,
) -> T {
    let ladder = ladder.clone();
    let done: Result<T> = database
        .transaction(&[], |tx| async {
            Ok(body(Change {
                tx,
                ladder,
                now: Timestamp(0),
            })
            .await)
        })
        .await;
    done.unwrap()
}

async fn random_operations_keep_the_order_of_a_plain_list(back_end: BackEnd) {
    let operations =
        std::env::var("LADDER_OPERATIONS").map_or(10_000, |count| count.parse().unwrap());
    let (database, ladders) = open(back_end).await;
    let outside = (0..300).map(|_| PlayerId::generate()).collect();
    let mut model = Model {
        random: StdRng::seed_from_u64(5),
        now: Timestamp(0) + 7 * DAY,
        order: Vec::new(),
        outside,
        games: Vec::new(),
        climbs: 0,
        with_stand_ins: Vec::new(),
        stand_ins: HashMap::new(),
    };
    // As if many had come and gone, so that the places straddle two large blocks.
    model = in_one_change(&database, &ladders[0], |change| async move {
        let ghost = "INSERT INTO ladder_rungs (ladder_id, place, player_id, idle_at) VALUES ($1, 16255, '', 0)";
        change.tx.execute(ghost, params![change.ladder.id]).await.unwrap();
        model.join(&change).await;
        change.tx.execute("DELETE FROM ladder_rungs WHERE player_id = ''", params![]).await.unwrap();
        model
    })
    .await;
    for _ in 0..operations / 100 {
        model = in_one_change(&database, &ladders[0], |mut change| async move {
            for _ in 0..100 {
                model.step(&mut change).await;
            }
            model.compare(&change).await;
            model
        })
        .await;
    }
    assert!(model.climbs > operations / 50, "{}", model.climbs);
}

async fn compare_sizes(back_end: BackEnd) {
    const REPEATS: usize = 200;
    let (database, ladders) = open(back_end).await;
    let mut rows = Vec::new();
    for (ladder, size) in ladders.iter().zip([10_000, 100_000]) {
        let players: Vec<_> = (0..size + REPEATS).map(|_| PlayerId::generate()).collect();
        // Not by `append`, which takes PostgreSQL four round trips for each.
        for (first, batch) in (1..)
            .step_by(5000)
            .zip(players[..size].chunks(5000).map(Vec::from))
        {
            in_one_change(&database, ladder, move |change| async move {
                let sql = "INSERT INTO ladder_rungs (ladder_id, place, player_id, idle_at) VALUES ($1, $2, $3, 0)";
                let mut blocks = blocks::Changes::default();
                for (place, player) in (first..).zip(batch) {
                    let values = params![change.ladder.id, place, player];
                    change.tx.execute(sql, values).await.unwrap();
                    blocks.add(change.ladder.id, place, 1);
                }
                blocks.store(&change.tx).await.unwrap();
            })
            .await;
        }
        if back_end == BackEnd::Cluster {
            database.write("ANALYZE", Vec::new()).await.unwrap();
        }
        let mut times = [Duration::ZERO; 4];
        for turn in 0..REPEATS {
            let [newcomer, challenger, defender, leaver] = [
                size + turn,
                size - 1 - 21 * turn,
                size - 21 - 21 * turn,
                turn,
            ]
            .map(|index| players[index]);
            let game = in_one_change(&database, ladder, move |change| async move {
                change
                    .challenge(
                        turnstone_domain::GameId::generate(),
                        challenger,
                        defender,
                        &UnavailablePlayers::default(),
                        None,
                    )
                    .await
                    .unwrap()
            })
            .await;
            let mut started = Instant::now();
            let mut lap = |index: usize| {
                times[index] +=
                    std::mem::replace(&mut started, Instant::now()).elapsed() / REPEATS as u32
            };
            in_one_change(&database, ladder, move |change| async move {
                change.join(newcomer).await.unwrap()
            })
            .await;
            lap(0);
            assert_eq!(
                rungs::starting_at(&*database, ladder.id, (size - 100 - 21 * turn) as i64, 50)
                    .await
                    .unwrap()
                    .len(),
                50
            );
            lap(1);
            in_one_change(&database, ladder, move |change| async move {
                change
                    .count_result(game.id, Some(game.challenger_color), false)
                    .await
                    .unwrap()
            })
            .await;
            lap(2);
            in_one_change(&database, ladder, move |change| async move {
                change
                    .remove(leaver, RankEventKind::Left, None)
                    .await
                    .unwrap()
            })
            .await;
            lap(3);
        }
        rows.push(times);
    }
    for (index, work) in [
        "join",
        "page near the bottom",
        "climb of 20",
        "departure from the top",
    ]
    .iter()
    .enumerate()
    {
        let small = rows[0][index];
        let large = rows[1][index];
        println!(
            "{back_end:?} {work}: {small:.2?} and {large:.2?}, ratio {:.2}",
            large.div_duration_f64(small)
        );
    }
}
