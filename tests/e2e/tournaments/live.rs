//! Nobody is given a quick game while they play another.

use std::time::Duration;

use super::*;

on_both_back_ends!(
    a_game_waits_for_its_players_and_holds_up_no_other,
    a_game_waits_no_longer_than_half_an_hour,
    two_tournaments_that_start_together_give_one_game_at_a_time,
);

fn quick(size: i32) -> v1::TournamentSettings {
    v1::TournamentSettings {
        time_control: fischer(3600, 0),
        ..settings(v1::TournamentFormat::Swiss, size)
    }
}

async fn running(player: &Player) -> Vec<v1::Game> {
    player.list_games(v1::GameFilter::Running, 50).await
}

async fn await_games(player: &Player, count: usize) -> Vec<v1::Game> {
    eventually("they have that many games", async || {
        Some(running(player).await).filter(|games| games.len() == count)
    })
    .await
}

/// The first of `players` is in a quick game, which this returns, as their tournament starts.
async fn start_while_busy(site: &Site, players: Vec<Player>) -> (Cup, Table) {
    let [rival] = site.register(["rival"]).await;
    let mut table = players[0].host(&rival, fischer(3600, 0), false).await;
    table.play("a2a3 a7a6").await;
    let id = create(&rival, quick(players.len() as i32))
        .await
        .unwrap()
        .id;
    for player in &players {
        join(player, &id).await.unwrap();
    }
    (Cup { id, players }, table)
}

async fn a_game_waits_for_its_players_and_holds_up_no_other(back_end: BackEnd) {
    let site = Site::start(back_end);
    let players = site.register(["ada", "bob", "cyd", "dee"]).await;
    let (cup, table) = start_while_busy(&site, players.into()).await;
    // Long enough for the outbox to have tried again.
    tokio::time::sleep(Duration::from_millis(1500)).await;
    let pairings = cup.pairings(1).await;
    let (waiting, started): (Vec<_>, Vec<_>) = pairings
        .iter()
        .partition(|pairing| pairing.game_id.is_empty());
    assert_eq!((waiting.len(), started.len()), (1, 1));
    let ada = &cup.players[0];
    assert_eq!(running(ada).await.len(), 1);

    let seeds = [&waiting[0].black, &waiting[0].white].map(|side| cup.seed(side));
    let opponent = &cup.players[seeds[0] + seeds[1]];
    let ticket = opponent.queue(fischer(180, 2)).await;
    ada.resign(&table.game.id).await.unwrap();
    assert_eq!(await_games(opponent, 1).await[0].origin_id, cup.id);
    eventually("the ticket is cancelled", async || {
        (opponent.ticket(&ticket.id).await.status() == v1::TicketStatus::Cancelled).then_some(())
    })
    .await;
}

async fn a_game_waits_no_longer_than_half_an_hour(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let (cup, _table) = start_while_busy(&site, site.register(["ada", "bob"]).await.into()).await;
    site.skip(29 * 60);
    assert_eq!(cup.pairings(1).await[0].game_id, "");
    site.skip(61);
    await_games(&cup.players[0], 2).await;
}

async fn two_tournaments_that_start_together_give_one_game_at_a_time(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob, cyd] = site.register(["ada", "bob", "cyd"]).await;
    let mut ids = Vec::new();
    for _ in 0..2 {
        ids.push(create(&ada, quick(2)).await.unwrap().id);
        join(&ada, ids.last().unwrap()).await.unwrap();
    }
    tokio::try_join!(join(&bob, &ids[0]), join(&cyd, &ids[1])).unwrap();
    await_games(&ada, 1).await;
    tokio::time::sleep(Duration::from_millis(1500)).await;
    let [first] = &*running(&ada).await else {
        panic!("she has two games")
    };
    ada.resign(&first.id).await.unwrap();
    assert_ne!(await_games(&ada, 1).await[0].origin_id, first.origin_id);
}
