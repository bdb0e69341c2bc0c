//! Two players register, are matched, play a refereed game to its end, and are rated.

use futures_util::TryStreamExt;
use rand::{SeedableRng, rngs::StdRng, seq::IndexedRandom};
use turnstone_api::v1::{Color, EndReason, Speed, TicketStatus, Variant};

use crate::harness::*;

on_both_back_ends!(
    every_variant_is_played_to_its_end_and_rated,
    every_acknowledged_move_survives_sigkill
);

async fn every_variant_is_played_to_its_end_and_rated(back_end: BackEnd) {
    play_every_variant(&Site::start(back_end).url).await;
}

pub async fn play_every_variant(url: &str) {
    for (variant, moves, reason, line) in [
        (
            Variant::HasamiClassic,
            "a2a3 a8a7 b2b3 b8b7 c2c3 c8c7 d2d3 d8d7 e2e3",
            EndReason::FiveInARow,
            "a3 b3 c3 d3 e3",
        ),
        (
            Variant::HasamiModern,
            "a2a3 i8i7 b2b3 i7i6 c2c3 i6i5 d2d3 i5i4 e2e3 i4i3 b3b4 h8h7 c3c5 h7h6 d3d6 h6h5 e3e7",
            EndReason::FiveInARow,
            "a3 b4 c5 d6 e7",
        ),
        (
            Variant::Breakthrough,
            "a2a3 h7h6 a3a4 h6h5 a4a5 h5h4 a5a6 h4h3 a6b7 h3g2 b7a8",
            EndReason::FarRow,
            "a8",
        ),
    ] {
        let names = ["ada", "bob"].map(|name| format!("{name}-{}", variant as i32));
        let [ada, bob] = Player::register_all(url, [&names[0], &names[1]]).await;
        let first = ada
            .create_ticket(variant, fischer(300, 5), true)
            .await
            .unwrap();
        let second = bob
            .create_ticket(variant, fischer(300, 5), true)
            .await
            .unwrap();
        assert_eq!(
            (first.status(), second.status()),
            (TicketStatus::Waiting, TicketStatus::Matched)
        );
        assert_eq!(
            ada.await_ticket(&first.id).await.unwrap().game_id,
            second.game_id
        );

        let mut table = Table::of(&second.game_id, [&ada, &bob]).await;
        let watched = tokio::spawn(ada.watch_game(&table.game.id).try_collect::<Vec<_>>());
        table.play(moves).await;
        assert_eq!(result(&table.game), (Color::Black, reason));
        assert_eq!(
            table.game.outcome.as_ref().unwrap().winning_line.join(" "),
            line
        );
        assert!(names.contains(&table.game.black.as_ref().unwrap().name));
        assert_eq!(
            watched
                .await
                .unwrap()
                .unwrap()
                .last()
                .unwrap()
                .moves
                .join(" "),
            moves
        );

        for (player, expected) in [(&table.black, 1662.3), (&table.white, 1337.7)] {
            let rating = player.rating_after(1).await;
            assert_eq!(
                (rating.variant(), rating.speed(), rating.games),
                (variant, Speed::Live, 1)
            );
            assert!(
                (rating.rating - expected).abs() < 0.05 && rating.provisional,
                "{rating:?}"
            );
        }
    }
}

async fn every_acknowledged_move_survives_sigkill(back_end: BackEnd) {
    let mut site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let (acknowledge, mut acknowledged) = tokio::sync::mpsc::unbounded_channel();
    let mut tables = Vec::new();
    for variant in VARIANTS.repeat(3) {
        tables.push(ada.meet(&bob, variant, None).await);
    }
    for (seed, mut table) in (0..).zip(tables) {
        let mut random = StdRng::seed_from_u64(seed);
        let acknowledge = acknowledge.clone();
        tokio::spawn(async move {
            // No retries, so each game stops at the kill with a move in flight.
            while let Some(text) = table.game.legal_moves.choose(&mut random)
                && let Ok(game) = table.mover().try_move(&table.game, text, None).await
            {
                acknowledge.send(game.clone()).unwrap();
                table.game = game;
            }
        });
    }
    drop(acknowledge);

    let mut latest = std::collections::HashMap::new();
    let mut is_alive = true;
    while let Some(game) = acknowledged.recv().await {
        latest.insert(game.id.clone(), game);
        if is_alive && latest.values().filter(|game| game.moves.len() >= 6).count() == 9 {
            site.binary().process.kill();
            is_alive = false;
        }
    }
    site.binary().start_again();

    assert!(
        latest.values().any(|game| game.outcome.is_none()),
        "the kill came in mid-game"
    );
    for game in latest.values() {
        let mut table = Table::of(&game.id, [&ada, &bob]).await;
        assert!(
            table.game.moves.starts_with(&game.moves)
                && table.game.moves.len() <= game.moves.len() + 1
        );
        if let Some(next) = table.game.legal_moves.first().cloned() {
            table.play(&next).await;
        }
    }
}
