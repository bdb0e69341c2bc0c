use futures_util::{TryStreamExt, future::join_all};
use tonic::Code;
use turnstone_api::v1::{
    self, ChallengeStatus::*, Color, EndReason, ErrorReason, Variant,
    watch_challenges_response::Event,
};

use crate::harness::*;

on_both_back_ends!(
    a_direct_challenge_is_private_and_starts_its_game_once,
    the_waiting_room_is_filtered_and_paged,
    of_many_who_accept_one_gets_the_game,
    an_accept_and_a_cancel_have_one_winner,
    every_challenge_reaches_a_final_status_in_the_stream_and_the_list,
    a_start_position_makes_the_game_unrated,
    a_game_has_one_rematch_with_colors_swapped,
    a_live_game_withdraws_other_live_offers_to_play,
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

async fn the_waiting_room_is_filtered_and_paged(back_end: BackEnd) {
    let site = Site::start(back_end);
    let ([ada, bob], visitor) = (site.register(["ada", "bob"]).await, site.visitor());
    let range = |min, max| Some(v1::RatingRange { min, max });
    let mut ids = Vec::new();
    for request in [
        v1::CreateChallengeRequest {
            rating_range: range(1400, 1500),
            ..open(Variant::HasamiClassic)
        },
        v1::CreateChallengeRequest {
            rating_range: range(1600, 0),
            rated: true,
            ..open(Variant::Breakthrough)
        },
        v1::CreateChallengeRequest {
            time_control: per_move(60),
            ..open(Variant::Breakthrough)
        },
        to(&bob),
    ] {
        ids.push(ada.create_challenge(request).await.unwrap().id);
    }
    let listed = async |client: &turnstone_client::Client,
                        mut request: v1::ListOpenChallengesRequest| {
        let mut places = Vec::new();
        loop {
            request.page_size = 1;
            let page = client
                .challenges()
                .list_open_challenges(request.clone())
                .await
                .unwrap()
                .into_inner();
            places.extend(
                page.challenges
                    .iter()
                    .map(|found| ids.iter().position(|id| *id == found.id).unwrap()),
            );
            request.page_token = page.next_page_token;
            if request.page_token.is_empty() {
                return places;
            }
        }
    };
    let all = v1::ListOpenChallengesRequest::default;
    assert_eq!(listed(&visitor, all()).await, [2, 1, 0]);
    assert_eq!(
        listed(
            &visitor,
            v1::ListOpenChallengesRequest {
                variant: 3,
                ..all()
            }
        )
        .await,
        [2, 1]
    );
    assert_eq!(
        listed(
            &visitor,
            v1::ListOpenChallengesRequest {
                speed: 2,
                rated: Some(false),
                ..all()
            }
        )
        .await,
        [0]
    );
    assert_eq!(
        listed(
            &bob,
            v1::ListOpenChallengesRequest {
                acceptable_only: true,
                ..all()
            }
        )
        .await,
        [2, 0]
    );
    assert!(
        listed(
            &ada,
            v1::ListOpenChallengesRequest {
                acceptable_only: true,
                ..all()
            }
        )
        .await
        .is_empty()
    );

    let page_for = async |client: &turnstone_client::Client, page_token: &str| {
        let page = call!(
            client
                .challenges()
                .list_open_challenges(ListOpenChallengesRequest {
                    acceptable_only: true,
                    page_size: 1,
                    page_token: page_token
                })
        );
        page.await.unwrap()
    };
    let token = page_for(&bob, "").await.next_page_token;
    let (bob_again, _) = site.visitor().login("bob", PASSWORD).await.unwrap();
    let second = page_for(&bob_again, &token).await;
    assert_eq!(
        second.challenges[0].id, ids[0],
        "a page token outlasts a login"
    );

    let sentence = refused(
        bob.accept_challenge(&ids[1]).await,
        Code::FailedPrecondition,
        ErrorReason::RatingOutOfRange,
    );
    assert!(sentence.contains("at least 1600"));
    bob.accept_challenge(&ids[0]).await.unwrap();
    assert_eq!(listed(&visitor, all()).await, [2, 1]);
}

async fn of_many_who_accept_one_gets_the_game(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, rest @ ..] = site
        .register(["ada", "bob", "cyd", "dee", "eve", "fay", "gus"])
        .await;
    for round in 1..=5 {
        let challenge = ada
            .create_challenge(open(Variant::HasamiModern))
            .await
            .unwrap();
        let replies = join_all(
            rest.iter()
                .map(|player| player.accept_challenge(&challenge.id)),
        )
        .await;
        let (won, lost): (Vec<_>, Vec<_>) = replies.into_iter().partition(Result::is_ok);
        assert_eq!(won.len(), 1);
        for reply in lost {
            assert!(
                refused(
                    reply,
                    Code::FailedPrecondition,
                    ErrorReason::ChallengeClosed
                )
                .contains("Someone else")
            );
        }
        assert_eq!(
            ada.list_games(v1::GameFilter::Running, 50).await.len(),
            round
        );
    }
}

async fn an_accept_and_a_cancel_have_one_winner(back_end: BackEnd) {
    let site = Site::start(back_end);
    let ([ada, bob], mut games) = (site.register(["ada", "bob"]).await, 0);
    for head_start in 0..30 {
        let challenge = ada.create_challenge(to(&bob)).await.unwrap();
        let cancel = async {
            tokio::time::sleep(std::time::Duration::from_micros(400 * head_start)).await;
            call!(ada.challenges().cancel_challenge(CancelChallengeRequest {
                challenge_id: &challenge.id
            }))
            .await
        };
        let (accepted, cancelled) = tokio::join!(bob.accept_challenge(&challenge.id), cancel);
        let cancelled = cancelled.unwrap().challenge.unwrap();
        if cancelled.status() == Accepted {
            assert_eq!(accepted.unwrap().game_id, cancelled.game_id);
            games += 1;
        } else {
            assert_eq!(cancelled.status(), Cancelled);
            refused(
                accepted,
                Code::FailedPrecondition,
                ErrorReason::ChallengeClosed,
            );
        }
    }
    assert_eq!(
        ada.list_games(v1::GameFilter::Running, 50).await.len(),
        games
    );
}

async fn every_challenge_reaches_a_final_status_in_the_stream_and_the_list(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let forgotten = ada
        .create_challenge(v1::CreateChallengeRequest {
            lifetime: Some(duration(3600)),
            ..to(&bob)
        })
        .await
        .unwrap();
    let mut stream = call!(bob.challenges().watch_challenges(WatchChallengesRequest {}))
        .await
        .unwrap();
    let mut event = async || match next(&mut stream).await.unwrap().unwrap().event.unwrap() {
        Event::Challenge(challenge) => Some((challenge.status(), challenge.id)),
        _ => None,
    };
    assert_eq!(
        [event().await, event().await],
        [Some((Pending, forgotten.id.clone())), None]
    );

    for wanted in [Declined, Cancelled, Accepted] {
        let id = ada.create_challenge(to(&bob)).await.unwrap().id;
        assert_eq!(event().await, Some((Pending, id.clone())));
        match wanted {
            Declined => drop(
                call!(
                    bob.challenges()
                        .decline_challenge(DeclineChallengeRequest { challenge_id: &id })
                )
                .await,
            ),
            Cancelled => drop(
                call!(
                    ada.challenges()
                        .cancel_challenge(CancelChallengeRequest { challenge_id: &id })
                )
                .await,
            ),
            _ => drop(bob.accept_challenge(&id).await),
        }
        assert_eq!(event().await, Some((wanted, id)));
    }
    site.skip(3601);
    refused(
        bob.accept_challenge(&forgotten.id).await,
        Code::FailedPrecondition,
        ErrorReason::ChallengeClosed,
    );
    assert_eq!(event().await, Some((Expired, forgotten.id)));

    for _ in 0..3 {
        bob.create_challenge(to(&ada)).await.unwrap();
    }
    let (mut statuses, mut token) = (Vec::new(), String::new());
    for _ in 0..4 {
        let page = call!(ada.challenges().list_challenges(ListChallengesRequest {
            page_size: 2,
            page_token: token
        }))
        .await
        .unwrap();
        statuses.extend(page.challenges.iter().map(v1::Challenge::status));
        token = page.next_page_token;
    }
    assert_eq!(
        (statuses, token),
        (
            vec![
                Pending, Pending, Pending, Expired, Accepted, Cancelled, Declined
            ],
            String::new()
        )
    );
    assert_eq!(
        ada.watch_challenges()
            .try_next()
            .await
            .unwrap()
            .unwrap()
            .status(),
        Pending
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

async fn a_live_game_withdraws_other_live_offers_to_play(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob, cyd] = site.register(["ada", "bob", "cyd"]).await;
    let direct = ada
        .create_challenge(v1::CreateChallengeRequest {
            time_control: per_move(60),
            ..to(&cyd)
        })
        .await
        .unwrap();
    let live = v1::CreateChallengeRequest {
        time_control: per_move(60),
        ..open(Variant::HasamiClassic)
    };
    let slow = ada
        .create_challenge(open(Variant::HasamiClassic))
        .await
        .unwrap();
    let (first, ticket) = (
        ada.create_challenge(live.clone()).await.unwrap(),
        bob.queue(per_move(77)).await,
    );
    ada.host(&bob, per_move(60), false).await;
    assert_eq!(
        (
            ada.status_of(&first).await,
            bob.ticket(&ticket.id).await.status()
        ),
        (Cancelled, v1::TicketStatus::Cancelled)
    );

    assert_eq!(ada.status_of(&direct).await, Cancelled);

    let second = ada.create_challenge(live).await.unwrap();
    ada.meet(&bob, Variant::Breakthrough, per_move(60)).await;
    assert_eq!(
        [ada.status_of(&second).await, ada.status_of(&slow).await],
        [Cancelled, Pending]
    );
}
