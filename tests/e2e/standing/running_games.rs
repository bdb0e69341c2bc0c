//! The limits on running games.

use futures_util::future::join_all;
use tonic::Code;
use turnstone_api::v1::{self, ChallengeStatus, ErrorReason, GameFilter};

use super::{KB, limit_games, offer};
use crate::{bots::challenge_computer, harness::*, ladders};

on_both_back_ends!(
    a_ladder_game_and_another_kind_never_pass_a_limit_together,
    a_double_tap_for_the_last_place_gets_its_game_twice,
    a_guest_has_twenty_games_and_a_player_ten_against_each_computer,
);

async fn a_ladder_game_and_another_kind_never_pass_a_limit_together(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("ada").await;
    let players = ladders::ladder_of(&site, ["one", "two", "three", "four", "five", "six"]).await;
    for [defender, challenger] in players.as_chunks().0 {
        limit_games(&site, &admin, defender, 1).await;
        let open = offer(defender, "", None).await;
        let (on_ladder, accepted) = tokio::join!(
            ladders::challenge(challenger, defender),
            admin.accept_challenge(&open)
        );
        assert_ne!(on_ladder.is_ok(), accepted.is_ok());
        assert_eq!(defender.list_games(GameFilter::Running, 50).await.len(), 1);
    }
}

async fn a_double_tap_for_the_last_place_gets_its_game_twice(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("ada").await;
    let [bob] = site.register(["bob"]).await;
    limit_games(&site, &admin, &bob, 1).await;
    // This holds the place while it is judged, and then has no use for it.
    let mut first = admin.host(&bob, None, false).await;
    first.lose(&bob).await;
    call!(bob.challenges().create_rematch(CreateRematchRequest {
        game_id: &first.game.id
    }))
    .await
    .unwrap();

    let id = offer(&admin, &bob.id, None).await;
    let (one, other) = tokio::join!(bob.accept_challenge(&id), bob.accept_challenge(&id));
    assert_eq!(one.unwrap().game_id, other.unwrap().game_id);
}

async fn a_guest_has_twenty_games_and_a_player_ten_against_each_computer(back_end: BackEnd) {
    let site = Site::start(back_end);
    let guest = site.guest().await;
    let bots = call!(guest.bots().list_bots(ListBotsRequest {}))
        .await
        .unwrap()
        .bots;
    let challenge = async |player: &Player, level: usize| {
        let opponent_id = bots[level].player.clone().unwrap().id;
        let color = v1::Color::Black.into();
        let request = v1::CreateChallengeRequest {
            opponent_id,
            variant: KB.into(),
            color,
            ..Default::default()
        };
        player.create_challenge(request).await
    };
    let flood = async |player: &Player, level: usize| {
        for _ in 0..2 {
            let made = join_all((0..8).map(|_| challenge(player, level))).await;
            for made in made.iter().flatten() {
                let is_answered = async || {
                    (player.status_of(made).await != ChallengeStatus::Pending).then_some(())
                };
                eventually("the computer answers", is_answered).await;
            }
        }
        let running = player.list_games(GameFilter::Running, 50).await.len();
        (
            running,
            refused(
                challenge(player, level).await,
                Code::ResourceExhausted,
                ErrorReason::TooManyGames,
            ),
        )
    };
    let (running, refusal) = flood(&guest, 0).await;
    assert!(
        running == 10 && refusal.contains("10 running games against this level"),
        "{running}: {refusal}"
    );
    assert_eq!(flood(&guest, 1).await.0, 20);
    let (running, refusal) = flood(&guest, 2).await;
    assert!(
        running == 20 && refusal.contains("your account allows (20)"),
        "{running}: {refusal}"
    );

    let [ada] = site.register(["ada"]).await;
    assert_eq!(flood(&ada, 0).await.0, 10);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
#[ignore = "needs PostgreSQL and Redis: use tests/run"]
async fn a_computer_that_is_full_of_slow_games_still_plays_live_ones() {
    let site = Site::start(BackEnd::Cluster);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let id = challenge_computer(&ada, 1, KB, None).await;
    let game = eventually("the computer has nothing to do", async || {
        ada.list_games(GameFilter::MyTurn, 50).await.pop()
    })
    .await;
    site.copy_game(&id, 20_000);
    let computer = [game.black, game.white]
        .into_iter()
        .flatten()
        .find(|side| side.id != ada.id)
        .unwrap();
    let answer = async |time_control| {
        let id = offer(&bob, &computer.id, time_control).await;
        let made = v1::Challenge {
            id,
            ..Default::default()
        };
        let answered = async || {
            Some(bob.status_of(&made).await).filter(|&status| status != ChallengeStatus::Pending)
        };
        eventually("the computer answers", answered).await
    };
    assert_eq!(answer(None).await, ChallengeStatus::Declined);
    assert_eq!(answer(per_move(3600)).await, ChallengeStatus::Accepted);
}
