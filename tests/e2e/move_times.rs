//! How long each move took.

use std::time::Duration;

use turnstone_api::v1;

use crate::harness::*;

on_both_back_ends!(each_move_has_the_time_that_its_clock_ran);

/// To the nearest 10 seconds, which leaves out how long the test's own calls take.
fn times(game: &v1::Game) -> Vec<u64> {
    let rounded = |&time| (Duration::try_from(time).unwrap().as_secs() + 5) / 10 * 10;
    game.move_times.iter().map(rounded).collect()
}

async fn each_move_has_the_time_that_its_clock_ran(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let mut table = ada.host(&bob, fischer(DAY, 3600), false).await;
    let id = table.game.id.clone();
    for (seconds, played) in [(100, "a2a3"), (20, "a7a6"), (70, "b2b3")] {
        site.skip(seconds);
        table.play(played).await;
    }
    assert_eq!(times(&table.game), [100, 20, 70]);

    let offered = call!(
        ada.games()
            .offer_takeback(OfferTakebackRequest { game_id: &id })
    )
    .await
    .unwrap();
    let offer_id = &offered.game.unwrap().offers[0].id;
    site.skip(500);
    call!(bob.games().accept_offer(AcceptOfferRequest {
        game_id: &id,
        offer_id: offer_id
    }))
    .await
    .unwrap();
    assert_eq!(times(table.reload().await), [100, 20]);

    // The time before a vacation and after it adds up, and a conditional move takes none.
    site.skip(30);
    call!(ada.vacations().start_vacation(StartVacationRequest {}))
        .await
        .unwrap();
    site.skip(2 * DAY);
    call!(ada.vacations().stop_vacation(StopVacationRequest {}))
        .await
        .unwrap();
    site.skip(50);
    let reply = v1::ConditionalMove {
        if_move: "c2c3".into(),
        then_move: "c7c6".into(),
        next: Vec::new(),
    };
    call!(
        bob.notebooks()
            .set_conditional_moves(SetConditionalMovesRequest {
                game_id: &id,
                conditional_moves: [reply]
            })
    )
    .await
    .unwrap();
    table.reload().await;
    table.play("c2c3").await;
    site.skip(900);
    ada.resign(&id).await.unwrap();
    assert_eq!(times(table.reload().await), [100, 20, 80, 0]);

    let text = call!(
        ada.records()
            .export_game(ExportGameRequest { game_id: &id })
    )
    .await
    .unwrap()
    .document
    .unwrap()
    .text;
    let record = turnstone_rules_core::record::read(&text, None)
        .next()
        .unwrap()
        .unwrap();
    let (_, tag) = record
        .tags
        .iter()
        .find(|(name, _)| name == "MoveTimes")
        .unwrap();
    let written = tag
        .split(' ')
        .map(|seconds| (seconds.parse::<f64>().unwrap() * 1000.0).round() as u128);
    assert!(
        written.eq(table
            .game
            .move_times
            .iter()
            .map(|&time| Duration::try_from(time).unwrap().as_millis())),
        "{tag}"
    );
}

#[tokio::test]
#[ignore = "needs PostgreSQL and Redis: use tests/run"]
async fn a_game_with_a_move_from_before_times_were_kept_has_none() {
    let site = Site::start(BackEnd::Cluster);
    let mut table = site.table(None).await;
    table.play("a2a3").await;
    site.postgres().execute(
        "UPDATE games SET moves = moves || ' a7a6', revision = revision + 1, version = version + 1",
    );
    table.reload().await;
    table.play("b2b3 b7b6").await;
    assert_eq!(
        (table.game.moves.len(), table.game.move_times.len()),
        (4, 0)
    );
}
