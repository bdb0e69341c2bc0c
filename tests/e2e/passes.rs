//! The server plays a forced pass at once, so one side can have several turns in a row.

use tonic::Code;
use turnstone_api::v1::{
    self, Color, EndReason, ErrorReason, GameFilter, OfferKind, Variant::Reversi,
};

use crate::{
    conditional_moves::{branch, plan, planned},
    harness::*,
    offers::{offer, take_back},
};

on_both_back_ends!(a_pass_is_played_at_once_even_as_the_first_move);

/// White has no move after any of Black's three.
const THREE_TO_TAKE: &str = "bw6/8/8/bw6/8/8/8/bw6 b";

async fn a_pass_is_played_at_once_even_as_the_first_move(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let mut table = ada
        .host_from(&bob, Reversi, &THREE_TO_TAKE.replace(" b", " w"))
        .await;
    assert_eq!(
        (table.game.moves.join(" "), table.game.turn()),
        ("pass".into(), Color::Black)
    );
    table.play("c1").await;
    assert_eq!(table.game.moves, ["pass", "c1", "pass"]);
    for (player, waiting) in [(&ada, 1), (&bob, 0)] {
        assert_eq!(
            player.list_games(GameFilter::MyTurn, 10).await.len(),
            waiting
        );
    }
    // A retry, and a client that sends its own pass, change nothing.
    for (player, text, ply) in [(&ada, "c1", 1), (&bob, "pass", 2)] {
        let again = player.try_move(&table.game, text, Some(ply)).await.unwrap();
        assert_eq!(again.version, table.game.version);
    }
    let unforced = ada.try_move(&table.game, "pass", None).await;
    refused(unforced, Code::InvalidArgument, ErrorReason::IllegalMove);
    table.play("c5 c8").await;
    assert_eq!(result(&table.game), (Color::Black, EndReason::PieceCount));
}

#[tokio::test]
async fn a_takeback_skips_passes_and_an_offer_outlasts_one() {
    let site = Site::start(BackEnd::Embedded);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let mut table = ada.host_from(&bob, Reversi, THREE_TO_TAKE).await;
    table.play("c1").await;
    let only_passed = offer(&bob, &table.game, OfferKind::Takeback, "").await;
    refused(
        only_passed,
        Code::FailedPrecondition,
        ErrorReason::CannotTakeBack,
    );
    offer(&ada, &table.game, OfferKind::Draw, "").await.unwrap();
    table.play("c5").await;
    let kinds: Vec<_> = table.game.offers.iter().map(v1::Offer::kind).collect();
    assert_eq!(kinds, [OfferKind::Draw]);
    call!(bob.games().decline_offer(DeclineOfferRequest {
        game_id: &table.game.id,
        offer_id: &table.game.offers[0].id
    }))
    .await
    .unwrap();
    assert_eq!(
        take_back(&ada, &bob, &table.game).await.moves,
        ["c1", "pass"]
    );
}

#[tokio::test]
async fn a_plan_goes_on_through_a_pass_of_either_side() {
    let site = Site::start(BackEnd::Embedded);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let mut table = ada.host_from(&bob, Reversi, THREE_TO_TAKE).await;
    let rest = [branch("c5", "pass", &[])];
    plan(&bob, &table.game, &[branch("c1", "pass", &rest)])
        .await
        .unwrap();
    table.play("c1").await;
    assert_eq!(planned(&bob, &table.game).await, rest);
    table.play("c8").await;
    assert_eq!(planned(&bob, &table.game).await, []);

    // Black has one move, and then White has three.
    let mut table = ada
        .host_from(&bob, Reversi, "wb6/8/wb6/8/wb6/8/8/bw6 b")
        .await;
    let tree = [branch("c1", "c4", &[branch("pass", "c6", &[])])];
    plan(&bob, &table.game, &tree).await.unwrap();
    table.play("c1").await;
    assert_eq!(table.game.moves, ["c1", "c4", "pass", "c6", "pass"]);
    assert_eq!(table.game.turn(), Color::White);
}
