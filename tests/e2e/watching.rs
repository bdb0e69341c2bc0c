use tonic::{Code, Streaming};
use turnstone_api::v1::{
    self, ErrorReason, Variant, watch_game_response, watch_my_games_response::Event,
};

use crate::{games::tables, harness::*};

on_both_back_ends!(
    a_spectator_gets_rising_versions_until_the_end,
    my_games_are_the_open_and_recent_ones_then_synced_then_each_change,
    a_slow_watcher_of_many_games_misses_no_final_state,
);

async fn a_spectator_gets_rising_versions_until_the_end(back_end: BackEnd) {
    let site = Site::start(back_end);
    let mut table = site.table(None).await;
    let watch = async |game_id: &str| {
        site.visitor()
            .games()
            .watch_game(v1::WatchGameRequest {
                game_id: game_id.into(),
            })
            .await
    };
    refused(
        watch(&table.black.id).await,
        Code::NotFound,
        ErrorReason::GameNotFound,
    );

    let mut stream = watch(&table.game.id).await.unwrap().into_inner();
    let mut next_version = async || match next(&mut stream).await.unwrap()?.event.unwrap() {
        watch_game_response::Event::Game(game) => Some(game.version),
        watch_game_response::Event::Heartbeat(_) => panic!("a change went unnoticed"),
    };
    assert_eq!(next_version().await, Some(1));
    for (version, text) in [(2, "a2a3"), (3, "a7a6")] {
        table.play(text).await;
        assert_eq!(next_version().await, Some(version));
    }
    table.white.resign(&table.game.id).await.unwrap();
    assert_eq!(
        [next_version().await, next_version().await],
        [Some(4), None]
    );
}

async fn watch_mine(player: &Player) -> Streaming<v1::WatchMyGamesResponse> {
    player
        .games()
        .watch_my_games(v1::WatchMyGamesRequest {})
        .await
        .unwrap()
        .into_inner()
}

/// A game's id and version, or `None` for `synced`.
async fn next_event(stream: &mut Streaming<v1::WatchMyGamesResponse>) -> Option<(String, i32)> {
    match next(stream).await.unwrap().unwrap().event.unwrap() {
        Event::Game(game) => Some((game.id, game.version)),
        Event::Synced(_) => None,
        Event::Heartbeat(_) => panic!("a change went unnoticed"),
    }
}

async fn my_games_are_the_open_and_recent_ones_then_synced_then_each_change(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [ada, bob, eve] = site.register(["ada", "bob", "eve"]).await;
    let mut tables = tables(&ada, &bob, 3).await;
    ada.resign(&tables[0].game.id).await.unwrap();
    site.skip(11 * 60);
    ada.resign(&tables[1].game.id).await.unwrap();

    let mut stream = watch_mine(&ada).await;
    for expected in [
        Some((tables[2].game.id.clone(), 1)),
        Some((tables[1].game.id.clone(), 2)),
        None,
    ] {
        assert_eq!(next_event(&mut stream).await, expected);
    }
    bob.meet(&eve, Variant::Breakthrough, None).await;
    let new = ada.meet(&eve, Variant::HasamiClassic, None).await;
    assert_eq!(next_event(&mut stream).await, Some((new.game.id, 1)));
    tables[2].play("a2a3").await;
    assert_eq!(
        next_event(&mut stream).await,
        Some((tables[2].game.id.clone(), 2))
    );
}

async fn a_slow_watcher_of_many_games_misses_no_final_state(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let mut stream = watch_mine(&ada.through(&site.url)).await;
    let mut tables = tables(&ada, &bob, 30).await;
    futures_util::future::join_all(tables.iter_mut().map(|table| table.lose(&bob))).await;

    let mut versions = std::collections::HashMap::new();
    while versions.values().filter(|&&version| version == 4).count() < tables.len() {
        if let Some((id, version)) = next_event(&mut stream).await {
            assert!(versions.insert(id, version) < Some(version));
        }
    }
}
