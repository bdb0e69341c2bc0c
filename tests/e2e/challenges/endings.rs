//! How a challenge stops being pending.

use super::*;

on_both_back_ends!(
    an_accept_and_a_cancel_have_one_winner,
    every_challenge_reaches_a_final_status_in_the_stream_and_the_list,
    a_live_game_withdraws_other_live_offers_to_play,
);

async fn an_accept_and_a_cancel_have_one_winner(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let mut games = 0;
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
    let mut statuses = Vec::new();
    let mut token = String::new();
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
    let first = ada.create_challenge(live.clone()).await.unwrap();
    let ticket = bob.queue(per_move(77)).await;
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
