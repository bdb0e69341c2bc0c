//! Credit for lag, and claims against a player who has left.

use tonic::{Code, Status};
use turnstone_api::v1::{self, Color, EndReason, ErrorReason};

use crate::harness::*;

on_both_back_ends!(a_claim_wins_only_against_a_player_who_stays_away);

async fn attend(player: &Player, game: &v1::Game) {
    call!(
        player
            .games()
            .attend_game(AttendGameRequest { game_id: &game.id })
    )
    .await
    .unwrap();
}

async fn claim(player: &Player, game: &v1::Game) -> Result<v1::Game, Status> {
    Ok(call!(
        player
            .games()
            .claim_game(ClaimGameRequest { game_id: &game.id })
    )
    .await?
    .game
    .unwrap())
}

async fn cannot_claim(player: &Player, game: &v1::Game) -> String {
    refused(
        claim(player, game).await,
        Code::FailedPrecondition,
        ErrorReason::CannotClaim,
    )
}

async fn a_claim_wins_only_against_a_player_who_stays_away(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let mut table = ada.host(&bob, fischer(600, 0), true).await;
    table.play("a2a3 a7a6 b2b3").await;
    site.skip(15);
    // A client that never says that it is there may not know of claims either.
    assert!(cannot_claim(&ada, &table.game).await.contains("left"));
    attend(&bob, &table.game).await;
    cannot_claim(&ada, &table.game).await;
    site.skip(15);

    let claimed = claim(&ada, &table.game).await.unwrap();
    let clocks = claimed.clocks.unwrap();
    assert_eq!(claimed.claim_time, clocks.deadline);
    assert_eq!(
        (seconds(claimed.claim_time) - seconds(clocks.as_of)).round(),
        60.0
    );
    assert_eq!(
        claim(&ada, &table.game).await.unwrap().version,
        claimed.version
    );
    assert!(cannot_claim(&bob, &table.game).await.contains("your turn"));
    let contest = call!(bob.games().contest_claim(ContestClaimRequest {
        game_id: &claimed.id
    }));
    assert_eq!(contest.await.unwrap().game.unwrap().claim_time, None);
    cannot_claim(&ada, &table.game).await;

    site.skip(70);
    claim(&ada, &table.game).await.unwrap();
    site.skip_as_outage(3600);
    eventually("the outage is booked", async || {
        let clocks = table.reload().await.clocks.unwrap();
        (seconds(clocks.as_of) > seconds(claimed.claim_time) + 3000.0 && !clocks.paused)
            .then_some(())
    })
    .await;
    table.play("b7b6").await;
    assert_eq!(table.game.claim_time, None);

    table.play("c2c3").await;
    attend(&bob, &table.game).await;
    site.skip(15);
    claim(&ada, &table.game).await.unwrap();
    site.skip(61);
    assert_eq!(
        result(table.await_end().await),
        (Color::Black, EndReason::Abandonment)
    );
    assert!(ada.rating_after(1).await.rating > bob.rating_after(1).await.rating);

    let mut slow = ada.host(&bob, None, false).await;
    slow.play("a2a3 a7a6 b2b3").await;
    attend(&bob, &slow.game).await;
    site.skip(15);
    assert!(cannot_claim(&ada, &slow.game).await.contains("live"));
}

#[tokio::test]
async fn a_move_with_its_think_time_gets_its_lag_back() {
    let site = Site::start(BackEnd::Embedded);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let id = ada.host(&bob, fischer(600, 0), false).await.game.id;
    let play = |seconds| {
        call!(ada.games().make_move(MakeMoveRequest {
            game_id: &id,
            r#move: "a2a3",
            think_time: prost_types::Duration { seconds, nanos: 0 }
        }))
    };
    refused(
        play(i64::MIN).await,
        Code::InvalidArgument,
        ErrorReason::InvalidField,
    );
    tokio::time::sleep(std::time::Duration::from_millis(600)).await;
    let game = play(0).await.unwrap().game.unwrap();
    let charged = days(game.move_times.first().copied()) * DAY as f64;
    let passed = seconds(game.clocks.unwrap().as_of) - seconds(game.create_time);
    assert!(
        charged > 0.0 && charged < passed - 0.45,
        "{charged} of {passed}"
    );
}
