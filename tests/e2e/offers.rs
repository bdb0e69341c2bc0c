//! Draws, takebacks and aborts.

use tonic::{Code, Status};
use turnstone_api::v1::{self, Color, EndReason, ErrorReason, OfferKind};

use crate::harness::*;

on_both_back_ends!(
    a_takeback_removes_only_what_the_move_added_to_a_capped_clock,
    a_draw_is_offered_declined_lapses_and_is_accepted,
    two_draw_offers_at_once_are_an_agreement,
    a_draw_and_a_timeout_have_one_winner,
    a_late_retry_never_replays_a_move_that_was_taken_back,
    a_takeback_needs_an_unrated_game_and_the_offer_that_was_meant,
    a_game_is_aborted_only_until_both_have_moved,
);

pub async fn offer(
    player: &Player,
    game: &v1::Game,
    kind: OfferKind,
    request_id: &str,
) -> Result<v1::Game, Status> {
    let game = match kind {
        OfferKind::Draw => {
            call!(player.games().offer_draw(OfferDrawRequest {
                game_id: &game.id,
                request_id: request_id
            }))
            .await?
            .game
        }
        _ => {
            call!(player.games().offer_takeback(OfferTakebackRequest {
                game_id: &game.id,
                request_id: request_id
            }))
            .await?
            .game
        }
    };
    Ok(game.unwrap())
}

/// Accepts the first offer that `seen` shows.
async fn accept(player: &Player, seen: &v1::Game) -> Result<v1::Game, Status> {
    Ok(call!(player.games().accept_offer(AcceptOfferRequest {
        game_id: &seen.id,
        offer_id: &seen.offers[0].id
    }))
    .await?
    .game
    .unwrap())
}

pub async fn take_back(asker: &Player, other: &Player, game: &v1::Game) -> v1::Game {
    accept(
        other,
        &offer(asker, game, OfferKind::Takeback, "").await.unwrap(),
    )
    .await
    .unwrap()
}

async fn a_draw_is_offered_declined_lapses_and_is_accepted(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob, cyd] = site.register(["ada", "bob", "cyd"]).await;
    let mut table = ada.host(&bob, None, true).await;
    table.play("a2a3 a7a6").await;
    refused(
        offer(&cyd, &table.game, OfferKind::Draw, "").await,
        Code::PermissionDenied,
        ErrorReason::NotYourGame,
    );

    let first = offer(&ada, &table.game, OfferKind::Draw, "first")
        .await
        .unwrap();
    assert_eq!(
        (
            first.offers[0].kind(),
            first.offers[0].offered_by(),
            first.version
        ),
        (OfferKind::Draw, Color::Black, 4)
    );
    refused(
        accept(&ada, &first).await,
        Code::FailedPrecondition,
        ErrorReason::OwnOffer,
    );
    call!(bob.games().decline_offer(DeclineOfferRequest {
        game_id: &first.id,
        offer_id: &first.offers[0].id
    }))
    .await
    .unwrap();
    assert!(
        offer(&ada, &first, OfferKind::Draw, "first")
            .await
            .unwrap()
            .offers
            .is_empty(),
        "a late retry offers nothing"
    );

    let second = offer(&ada, &first, OfferKind::Draw, "second")
        .await
        .unwrap();
    refused(
        accept(&bob, &first).await,
        Code::FailedPrecondition,
        ErrorReason::OfferClosed,
    );
    table.play("b2b3").await;
    assert_eq!(
        table.game.offers, second.offers,
        "it outlives its maker's move"
    );
    table.play("b7b6").await;
    refused(
        accept(&bob, &second).await,
        Code::FailedPrecondition,
        ErrorReason::OfferClosed,
    );

    let third = offer(&bob, &first, OfferKind::Draw, "first").await.unwrap();
    let drawn = accept(&ada, &third).await.unwrap();
    assert_eq!(result(&drawn), (Color::Unspecified, EndReason::Agreement));
    assert_eq!(accept(&ada, &third).await.unwrap().version, drawn.version);
    assert_eq!(ada.rating_after(1).await.rating, 1500.0);
}

async fn two_draw_offers_at_once_are_an_agreement(back_end: BackEnd) {
    let site = Site::start(back_end);
    let Table { game, black, white } = site.table(None).await;
    for _ in 0..25 {
        let own = offer(&black, &game, OfferKind::Draw, "").await.unwrap();
        call!(black.games().decline_offer(DeclineOfferRequest {
            game_id: &game.id,
            offer_id: &own.offers[0].id
        }))
        .await
        .unwrap();
    }
    refused(
        offer(&black, &game, OfferKind::Draw, "").await,
        Code::ResourceExhausted,
        ErrorReason::TooManyOffers,
    );

    let mut table = black.host(&white, None, true).await;
    let (first, second) = tokio::join!(
        offer(&black, &table.game, OfferKind::Draw, "r"),
        offer(&white, &table.game, OfferKind::Draw, "r")
    );
    assert!(first.is_ok() && second.is_ok());
    assert_eq!(result(table.reload().await).1, EndReason::Agreement);
    for player in [&black, &white] {
        offer(player, &table.game, OfferKind::Draw, "r")
            .await
            .expect("a retry succeeds");
    }

    let mut played = black.host(&white, None, true).await;
    played.lose(&white).await;
    assert_eq!(
        black.rating_after(1).await.games,
        1,
        "a draw without moves is not rated"
    );
}

async fn a_draw_and_a_timeout_have_one_winner(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let mut endings = Vec::new();
    for head_start in 0..12 {
        let mut table = ada.host(&bob, per_move(600), true).await;
        table.play("a2a3 a7a6").await;
        let offered = offer(&bob, &table.game, OfferKind::Draw, "").await.unwrap();
        let expire = async {
            if head_start > 0 {
                tokio::time::sleep(std::time::Duration::from_micros(150 << head_start)).await;
            }
            site.skip(601);
        };
        // In the first round the timeout is sure to win, and in the last the draw.
        let accepted = match head_start {
            11 => accept(&ada, &offered).await,
            _ => tokio::join!(biased; expire, accept(&ada, &offered)).1,
        };
        let (winner, reason) = result(table.await_end().await);
        match reason {
            EndReason::Agreement => assert_eq!(accepted.unwrap().version, table.game.version),
            _ => drop(refused(
                accepted,
                Code::FailedPrecondition,
                ErrorReason::GameOver,
            )),
        }
        assert_eq!(table.game.version, offered.version + 1);
        endings.push((winner, reason));
    }
    assert_eq!(
        [endings[0], endings[11]],
        [
            (Color::White, EndReason::Timeout),
            (Color::Unspecified, EndReason::Agreement)
        ]
    );
    crate::ratings::assert_unbroken_history(&ada, 12).await;
}

async fn a_late_retry_never_replays_a_move_that_was_taken_back(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let mut table = ada.host(&bob, None, false).await;
    table.play("a2a3 a7a6").await;
    let before = table.game.clone();
    table.play("b2b3 b7b6").await;
    table.game = take_back(&ada, &bob, &before).await;
    assert_eq!(
        (
            &table.game.position,
            table.game.moves.len(),
            table.game.takeback_count
        ),
        (&before.position, 2, 1)
    );

    refused(
        ada.make_move(&before, "b2b3").await,
        Code::Aborted,
        ErrorReason::StalePly,
    );
    refused(
        ada.try_move(&before, "b2b3", Some(2)).await,
        Code::Aborted,
        ErrorReason::StalePly,
    );
    table.game = ada.try_move(&before, "c2c3", Some(2)).await.unwrap();
    refused(
        bob.try_move(&before, "b7b6", Some(3)).await,
        Code::Aborted,
        ErrorReason::StalePly,
    );
    // Played again on purpose, by a client that has seen the takeback.
    table.play("b7b6").await;
    assert_eq!(
        take_back(&bob, &ada, &before).await.moves,
        ["a2a3", "a7a6", "c2c3"]
    );
}

async fn a_takeback_needs_an_unrated_game_and_the_offer_that_was_meant(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let mut rated = ada.host(&bob, None, true).await;
    let mut table = ada.host(&bob, None, false).await;
    rated.play("a2a3").await;
    table.play("a2a3").await;
    for (asker, game) in [(&ada, &rated.game), (&bob, &table.game)] {
        refused(
            offer(asker, game, OfferKind::Takeback, "").await,
            Code::FailedPrecondition,
            ErrorReason::CannotTakeBack,
        );
    }
    let first = offer(&ada, &table.game, OfferKind::Takeback, "")
        .await
        .unwrap();
    table.play("a7a6").await;
    let second = offer(&ada, &table.game, OfferKind::Takeback, "")
        .await
        .unwrap();
    assert_eq!([first.offers[0].plies, second.offers[0].plies], [1, 2]);
    refused(
        accept(&bob, &first).await,
        Code::FailedPrecondition,
        ErrorReason::OfferClosed,
    );

    table.game = accept(&bob, &second).await.unwrap();
    table.play("h2h3 h7h6").await;
    assert_eq!(
        accept(&bob, &second).await.unwrap().moves,
        ["h2h3", "h7h6"],
        "a late retry takes back nothing more"
    );
}

async fn a_game_is_aborted_only_until_both_have_moved(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let mut early = ada.host(&bob, None, true).await;
    let mut late = ada.host(&bob, None, true).await;
    early.play("a2a3").await;
    late.play("a2a3 a7a6").await;
    let abort = |game: &v1::Game| {
        call!(ada.games().abort_game(AbortGameRequest {
            game_id: &game.id,
            request_id: "r"
        }))
    };
    for _ in 0..2 {
        assert_eq!(
            result(&abort(&early.game).await.unwrap().game.unwrap()),
            (Color::Unspecified, EndReason::Aborted)
        );
    }
    refused(
        abort(&late.game).await,
        Code::FailedPrecondition,
        ErrorReason::CannotAbort,
    );
    assert_eq!(late.reload().await.outcome, None);
}

async fn a_takeback_removes_only_what_the_move_added_to_a_capped_clock(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let capped = v1::Fischer {
        initial: Some(duration(3 * DAY)),
        increment: Some(duration(DAY)),
        cap: Some(duration(3 * DAY)),
    };
    let capped = v1::TimeControl {
        kind: Some(v1::time_control::Kind::Fischer(capped)),
        ..Default::default()
    };
    // The days that Black thinks, and those on the clock before the move's increment.
    for (thought, left) in [(0, 3.0), (DAY / 2, 2.5), (2 * DAY - 60, 1.0)] {
        let mut table = ada.host(&bob, Some(capped), false).await;
        table.play("a2a3 a7a6").await;
        site.skip(thought);
        table.play("b2b3").await;
        let clocks = take_back(&ada, &bob, &table.game).await.clocks.unwrap();
        assert!(
            (days(clocks.black_remaining) - left).abs() < 0.01,
            "{clocks:?}"
        );
    }
}
