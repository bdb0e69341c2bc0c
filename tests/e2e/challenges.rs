//! Challenging one player, and the game that follows.

mod endings;
mod waiting_room;

use futures_util::{TryStreamExt, future::join_all};
use tonic::Code;
use turnstone_api::v1::{
    self, ChallengeStatus::*, Color, EndReason, ErrorReason, Variant,
    watch_challenges_response::Event,
};

use crate::harness::*;

on_both_back_ends!(
    a_direct_challenge_is_private_and_starts_its_game_once,
    a_start_position_makes_the_game_unrated,
    a_game_has_one_rematch_with_colors_swapped,
);

fn open(variant: Variant) -> v1::CreateChallengeRequest {
    v1::CreateChallengeRequest {
        variant: variant.into(),
        ..Default::default()
    }
}

fn to(opponent: &Player) -> v1::CreateChallengeRequest {
    v1::CreateChallengeRequest {
        opponent_id: opponent.id.clone(),
        ..open(Variant::Breakthrough)
    }
}

async fn a_direct_challenge_is_private_and_starts_its_game_once(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob, cyd] = site.register(["ada", "bob", "cyd"]).await;
    let request = v1::CreateChallengeRequest {
        rated: true,
        color: Color::White.into(),
        request_id: "r1".into(),
        ..to(&bob)
    };
    let challenge = ada.create_challenge(request.clone()).await.unwrap();
    assert_eq!(
        (challenge.status(), challenge.challenger_rating),
        (Pending, 1500)
    );
    assert_eq!(
        ada.create_challenge(request.clone()).await.unwrap(),
        challenge
    );
    refused(
        ada.create_challenge(v1::CreateChallengeRequest {
            rated: false,
            ..request
        })
        .await,
        Code::InvalidArgument,
        ErrorReason::RequestIdReused,
    );
    refused(
        ada.create_challenge(to(&ada)).await,
        Code::InvalidArgument,
        ErrorReason::InvalidField,
    );
    let nobody = v1::CreateChallengeRequest {
        opponent_id: challenge.id.clone(),
        ..to(&bob)
    };
    refused(
        ada.create_challenge(nobody).await,
        Code::NotFound,
        ErrorReason::PlayerNotFound,
    );

    let id = &challenge.id;
    for refusal in [
        ada.accept_challenge(id).await.map(drop),
        cyd.accept_challenge(id).await.map(drop),
        call!(
            cyd.challenges()
                .get_challenge(GetChallengeRequest { challenge_id: id })
        )
        .await
        .map(drop),
        call!(
            ada.challenges()
                .decline_challenge(DeclineChallengeRequest { challenge_id: id })
        )
        .await
        .map(drop),
        call!(
            bob.challenges()
                .cancel_challenge(CancelChallengeRequest { challenge_id: id })
        )
        .await
        .map(drop),
    ] {
        refused(
            refusal,
            Code::PermissionDenied,
            ErrorReason::NotYourChallenge,
        );
    }

    let accepted = bob.accept_challenge(id).await.unwrap();
    assert_eq!(bob.accept_challenge(id).await.unwrap(), accepted);
    let game = ada.get_game(&accepted.game_id).await.unwrap();
    assert_eq!(
        (game.origin(), game.rated, game.white.unwrap().name.as_str()),
        (v1::Origin::Challenge, true, "ada")
    );

    for _ in 0..10 {
        ada.create_challenge(to(&cyd)).await.unwrap();
    }
    refused(
        ada.create_challenge(to(&cyd)).await,
        Code::ResourceExhausted,
        ErrorReason::TooManyChallenges,
    );
}

async fn a_start_position_makes_the_game_unrated(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let from = |position: &str| v1::CreateChallengeRequest {
        start_position: position.into(),
        rated: true,
        ..to(&bob)
    };
    for unfit in ["b7/8/8/8/8/8/w7/8 w", "8/8 b"] {
        refused(
            ada.create_challenge(from(unfit)).await,
            Code::InvalidArgument,
            ErrorReason::InvalidPosition,
        );
    }
    let challenge = ada
        .create_challenge(from("7w/b7/8/8/8/8/8/8 w"))
        .await
        .unwrap();
    let mut table = Table::of(
        &bob.accept_challenge(&challenge.id).await.unwrap().game_id,
        [&ada, &bob],
    )
    .await;
    assert_eq!(
        (challenge.rated, table.game.rated, table.game.turn()),
        (false, false, Color::White)
    );
    table.play("h8h7 a7a8").await;
    assert_eq!(result(&table.game), (Color::Black, EndReason::FarRow));
}

async fn a_game_has_one_rematch_with_colors_swapped(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob, cyd] = site.register(["ada", "bob", "cyd"]).await;
    let mut table = ada.host(&bob, fischer(300, 2), true).await;
    let rematch = async |player: &Player, game: &v1::Game| {
        let reply = call!(
            player
                .challenges()
                .create_rematch(CreateRematchRequest { game_id: &game.id })
        )
        .await;
        reply.map(|reply| reply.challenge.unwrap())
    };
    refused(
        rematch(&ada, &table.game).await,
        Code::FailedPrecondition,
        ErrorReason::GameRunning,
    );
    for _ in 0..4 {
        table.lose(&bob).await;
        refused(
            rematch(&cyd, &table.game).await,
            Code::PermissionDenied,
            ErrorReason::NotYourGame,
        );
        let (first, second) = tokio::join!(rematch(&ada, &table.game), rematch(&bob, &table.game));
        let settled = rematch(&ada, &table.game).await.unwrap();
        assert_eq!(
            [first.unwrap().id, second.unwrap().id],
            [settled.id.clone(), settled.id]
        );

        let earlier =
            std::mem::replace(&mut table, Table::of(&settled.game_id, [&ada, &bob]).await).game;
        assert_eq!(
            (&table.game.black, table.game.time_control, table.game.rated),
            (&earlier.white, earlier.time_control, true)
        );
    }
    assert_eq!(
        ada.list_games(v1::GameFilter::Unspecified, 50).await.len(),
        5
    );
}
