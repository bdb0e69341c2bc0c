//! Open challenges: finding one, and taking it.

use super::*;

on_both_back_ends!(
    the_waiting_room_is_filtered_and_paged,
    of_many_who_accept_one_gets_the_game,
);

async fn the_waiting_room_is_filtered_and_paged(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let visitor = site.visitor();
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
        v1::CreateChallengeRequest {
            unlisted: true,
            ..open(Variant::Breakthrough)
        },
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
