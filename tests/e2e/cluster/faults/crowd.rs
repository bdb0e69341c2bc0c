//! Players who queue and play through the `client` crate, and note what they were told.

use std::{
    sync::{
        Arc,
        atomic::{AtomicBool, AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use futures_util::{StreamExt, TryStreamExt, future::try_join_all, stream};
use rand::{RngExt, SeedableRng, rngs::StdRng, seq::IndexedRandom};
use tokio::{
    task::JoinHandle,
    time::{sleep, timeout},
};
use tonic::Status;
use turnstone_api::v1::{self, ErrorReason, TicketStatus};
use turnstone_client::player_to_move;

use crate::harness::*;

/// Each pool's variant, and whether it is rated.
const POOLS: [(v1::Variant, bool); 4] = [
    (VARIANTS[0], true),
    (VARIANTS[1], true),
    (VARIANTS[2], true),
    (VARIANTS[2], false),
];
/// The last games, and the 30 s after which any two tickets fit, with room to spare.
const TIME_TO_FINISH: Duration = Duration::from_secs(120);

/// What one player was told.
pub struct Diary {
    pub player: Player,
    pub tickets: Vec<v1::Ticket>,
    /// Each game as it was after a move or a resignation that was acknowledged.
    pub acknowledged: Vec<v1::Game>,
}

#[derive(Default)]
struct Shared {
    writes: AtomicUsize,
    is_closing: AtomicBool,
    is_closed: AtomicBool,
    /// For each pool, how many wait in it.
    waiting: [AtomicUsize; 4],
    present: AtomicUsize,
}

pub struct Crowd {
    shared: Arc<Shared>,
    players: Vec<JoinHandle<Diary>>,
}

impl Crowd {
    pub async fn start(url: &str, size: u64, seed: u64) -> Self {
        let register =
            |number| async move { Player::register(url, &format!("player{number}")).await };
        let players: Vec<_> = stream::iter(0..size)
            .map(register)
            .buffered(4)
            .collect()
            .await;
        let shared = Arc::new(Shared {
            present: players.len().into(),
            ..Shared::default()
        });
        let players = (0..).zip(players).map(|(number, player)| {
            let diary = Diary {
                player,
                tickets: Vec::new(),
                acknowledged: Vec::new(),
            };
            let visit = Visit {
                diary,
                shared: shared.clone(),
                random: StdRng::seed_from_u64(seed << 16 | number),
            };
            tokio::spawn(visit.run())
        });
        Self {
            players: players.collect(),
            shared,
        }
    }

    /// Returns once the crowd has got some more moves through.
    pub async fn await_progress(&self) {
        let target = self.shared.writes.load(Relaxed) + self.players.len() / 2;
        eventually("the crowd plays on", async || {
            assert!(
                !self.players.iter().any(JoinHandle::is_finished),
                "a player met an error"
            );
            (self.shared.writes.load(Relaxed) >= target).then_some(())
        })
        .await;
    }

    /// Lets the games end and the tickets be matched, but for the one that a pool may have left over.
    pub async fn finish(self) -> Vec<Diary> {
        let Shared {
            is_closing,
            is_closed,
            waiting,
            present,
            ..
        } = &*self.shared;
        is_closing.store(true, Relaxed);
        let only_leftovers = async {
            while waiting
                .iter()
                .map(|count| count.load(Relaxed).min(1))
                .sum::<usize>()
                < present.load(Relaxed)
            {
                sleep(Duration::from_millis(100)).await;
            }
        };
        let is_stuck = timeout(TIME_TO_FINISH, only_leftovers).await.is_err();
        assert!(
            !is_stuck,
            "{present:?} players are stuck, and these many of them wait in the pools: {waiting:?}"
        );
        is_closed.store(true, Relaxed);
        try_join_all(self.players)
            .await
            .expect("a player met an error")
    }
}

struct Visit {
    diary: Diary,
    shared: Arc<Shared>,
    random: StdRng,
}

impl Visit {
    async fn run(mut self) -> Diary {
        let mut result = Ok(());
        while result.is_ok() && !self.shared.is_closing.load(Relaxed) {
            result = self.queue_and_play().await;
        }
        self.shared.present.fetch_sub(1, Relaxed);
        result.expect("a player sees no error");
        self.diary
    }

    async fn queue_and_play(&mut self) -> Result<(), Status> {
        let player = self.diary.player.clone();
        let pool = self.random.random_range(0..POOLS.len());
        let id = player
            .create_ticket(POOLS[pool].0, fischer(600, 0), POOLS[pool].1)
            .await?
            .id;
        let is_impatient = self.random.random_bool(0.1);
        let give_up = async {
            while !is_impatient && !self.shared.is_closed.load(Relaxed) {
                sleep(Duration::from_millis(200)).await;
            }
        };
        self.shared.waiting[pool].fetch_add(1, Relaxed);
        let ticket = tokio::select! {
            ticket = player.await_ticket(&id) => ticket?,
            () = give_up => player.cancel_ticket(&id).await?,
        };
        self.shared.waiting[pool].fetch_sub(1, Relaxed);
        self.diary.tickets.push(ticket.clone());
        if ticket.status() == TicketStatus::Matched {
            self.play(&player, &ticket.game_id).await?;
        }
        Ok(())
    }

    async fn play(&mut self, player: &Player, game_id: &str) -> Result<(), Status> {
        let mut states = player.watch_game(game_id);
        let last_ply = self.random.random_range(2..12);
        while let Some(game) = states.try_next().await? {
            if player_to_move(&game).is_none_or(|mover| mover.id != player.id) {
                continue;
            }
            sleep(Duration::from_millis(self.random.random_range(0..800))).await;
            let texts: Vec<_> = game.legal_moves.sample(&mut self.random, 2).collect();
            let replies = if game.moves.len() >= last_ply {
                vec![player.resign(game_id).await]
            } else if self.random.random_bool(0.15) {
                // Two windows of one browser, each with its own idea. One must win.
                let (first, second) = tokio::join!(
                    player.make_move(&game, texts[0]),
                    player.make_move(&game, texts[1])
                );
                let lost =
                    [&first, &second].map(|reply| reply.as_ref().err().and_then(ErrorReason::of));
                match lost {
                    [Some(ErrorReason::StalePly | ErrorReason::GameOver), None] => vec![second],
                    [None, Some(ErrorReason::StalePly | ErrorReason::GameOver)] => vec![first],
                    _ => vec![first, second],
                }
            } else {
                vec![player.make_move(&game, texts[0]).await]
            };
            for reply in replies {
                self.diary.acknowledged.push(reply?);
                self.shared.writes.fetch_add(1, Relaxed);
            }
        }
        Ok(())
    }
}
