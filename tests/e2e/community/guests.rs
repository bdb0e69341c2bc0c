use tonic::Code;
use turnstone_api::v1::{self, ErrorReason};

use super::*;

on_both_back_ends!(
    a_guest_is_closed_only_when_long_unused_and_in_no_game,
    a_guest_who_registers_through_an_invitation_keeps_their_games,
);

async fn a_guest_is_closed_only_when_long_unused_and_in_no_game(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [ada] = site.register(["ada"]).await;
    let visitor = site.visitor();
    let [playing, returning, gone] = [site.guest().await, site.guest().await, site.guest().await];
    let is_closed = async |guest: &Player| {
        let key = v1::get_player_request::Key::PlayerId(guest.id.clone());
        call!(visitor.players().get_player(GetPlayerRequest { key: key }))
            .await
            .unwrap()
            .player
            .unwrap()
            .closed
    };
    let mut table = playing.host(&ada, fischer(30 * DAY, 30 * DAY), false).await;
    table.play("a2a3 a7a6 b2b3 b7b6 c2c3 c7c6").await;
    site.skip(50 * DAY);
    returning.list_games(v1::GameFilter::Running, 1).await;
    site.skip(41 * DAY);
    eventually("the one who never came is closed", async || {
        is_closed(&gone).await.then_some(())
    })
    .await;
    assert!(!is_closed(&playing).await && !is_closed(&returning).await);
    assert_eq!(
        visitor.get_game(&table.game.id).await.unwrap().outcome,
        None
    );

    site.skip(50 * DAY);
    eventually("the game has ended, and both are closed", async || {
        site.skip(3600);
        (is_closed(&playing).await && is_closed(&returning).await).then_some(())
    })
    .await;
}

async fn a_guest_who_registers_through_an_invitation_keeps_their_games(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada] = site.register(["ada"]).await;
    let guest = site.guest().await;
    let game = guest.host(&ada, None, false).await.game;
    refused(
        say(&ada, &game).await,
        Code::FailedPrecondition,
        ErrorReason::PlayerUnavailable,
    );

    let code = call!(
        ada.relations()
            .create_invitation(CreateInvitationRequest {})
    )
    .await
    .unwrap()
    .invitation
    .unwrap()
    .code;
    let keep = |code: &str| {
        call!(guest.players().keep_guest_account(KeepGuestAccountRequest {
            name: "bob",
            password: PASSWORD,
            invitation_code: code
        }))
    };
    refused(
        keep("mistyped").await,
        Code::NotFound,
        ErrorReason::InvitationNotFound,
    );
    for _ in 0..2 {
        keep(&code).await.unwrap();
    }
    assert_eq!(
        guest.list_games(v1::GameFilter::Running, 50).await[0].id,
        game.id
    );
    eventually("her challenge arrives", async || {
        let listed = call!(guest.challenges().list_challenges(ListChallengesRequest {}))
            .await
            .unwrap();
        listed
            .challenges
            .into_iter()
            .find(|challenge| challenge.status() == v1::ChallengeStatus::Pending)
    })
    .await;
    say(&ada, &game).await.unwrap();
}
