use tonic::Code;
use turnstone_api::v1::{self, ErrorReason};

use super::*;

on_both_back_ends!(
    an_admin_suspends_mutes_and_resets_a_password,
    annulling_a_game_takes_it_off_the_ratings,
    a_tier_is_asked_for_granted_sets_limits_and_ends
);

async fn an_admin_suspends_mutes_and_resets_a_password(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let admin = site.make_admin("ada").await;
    let [bob, cyd] = site.register(["bob", "cyd"]).await;
    let visitor = site.visitor();
    let mut table = bob.host(&cyd, None, false).await;
    call!(admin.admin().mute_player(MutePlayerRequest {
        player_id: &bob.id,
        end_time: site.time_in(3600),
        reason: "rude"
    }))
    .await
    .unwrap();
    for refusal in [
        say(&bob, &table.game).await,
        write_to(&bob, &cyd, "hello").await.map(drop),
    ] {
        refused(refusal, Code::PermissionDenied, ErrorReason::Muted);
    }
    table.play("a2a3").await;
    site.skip(3601);
    say(&bob, &table.game).await.unwrap();

    let suspend = |player: &Player, end_time: Option<prost_types::Timestamp>| {
        call!(admin.admin().suspend_player(SuspendPlayerRequest {
            player_id: &player.id,
            end_time: end_time,
            reason: "cheating"
        }))
    };
    refused(
        suspend(&admin, Some(site.time_in(DAY))).await,
        Code::InvalidArgument,
        ErrorReason::InvalidField,
    );
    let open = challenge(&bob, "").await.unwrap();
    suspend(&bob, Some(site.time_in(DAY))).await.unwrap();
    await_status(&cyd, &open, v1::ChallengeStatus::Cancelled).await;
    refused(
        say(&bob, &table.game).await,
        Code::Unauthenticated,
        ErrorReason::TokenInvalid,
    );
    refused(
        visitor.login("bob", PASSWORD).await.map(drop),
        Code::PermissionDenied,
        ErrorReason::AccountSuspended,
    );
    refused(
        challenge(&cyd, &bob.id).await,
        Code::FailedPrecondition,
        ErrorReason::PlayerUnavailable,
    );
    suspend(&bob, None).await.unwrap();
    say(&bob, &table.game).await.unwrap();

    let code = call!(
        admin
            .admin()
            .reset_player_password(ResetPlayerPasswordRequest {
                player_id: &bob.id,
                reason: "asked"
            })
    )
    .await
    .unwrap()
    .code;
    refused(
        visitor.login("bob", PASSWORD).await.map(drop),
        Code::Unauthenticated,
        ErrorReason::WrongCredentials,
    );
    call!(visitor.email().reset_password(ResetPasswordRequest {
        code: code,
        new_password: "battery staple"
    }))
    .await
    .unwrap();
    visitor.login("bob", "battery staple").await.unwrap();
    assert_eq!(
        audit_log(&admin).await,
        [
            "admin grant",
            "MutePlayer",
            "SuspendPlayer",
            "SuspendPlayer",
            "ResetPlayerPassword"
        ]
    );
}

async fn annulling_a_game_takes_it_off_the_ratings(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("ada").await;
    let [bob, cyd] = site.register(["bob", "cyd"]).await;
    let annul = |game: &v1::Game| {
        call!(admin.results().annul_game(AnnulGameRequest {
            game_id: &game.id,
            reason: "cheating"
        }))
    };
    let mut first = bob.host(&cyd, None, true).await;
    refused(
        annul(&first.game).await,
        Code::FailedPrecondition,
        ErrorReason::NotRated,
    );
    first.lose(&cyd).await;
    let after_one = bob.rating_after(1).await;
    let gain = after_one.rating - 1500.0;
    let mut second = bob.host(&cyd, None, true).await;
    second.lose(&bob).await;
    let before = [bob.rating_after(2).await, cyd.rating_after(2).await];

    for _ in 0..2 {
        let game = annul(&first.game).await.unwrap().game.unwrap();
        assert_eq!((game.annulled, &game.outcome), (true, &first.game.outcome));
    }
    eventually("it is undone", async || {
        bob.rating_changes().await[1].annulled.then_some(())
    })
    .await;
    for (player, before, change) in [(&bob, before[0], -gain), (&cyd, before[1], gain)] {
        let after = player.rating_after(1).await;
        assert_eq!(after.games, 1);
        assert!(
            (after.rating - before.rating - change).abs() < 1e-6
                && (after.deviation - after_one.deviation).abs() < 0.01
        );
    }
    eventually("it is logged", async || {
        (audit_log(&admin).await == ["admin grant", "AnnulGame"]).then_some(())
    })
    .await;

    annul(&second.game).await.unwrap();
    let fresh = eventually("no game is left", async || {
        Some(bob.rating_after(0).await).filter(|rating| rating.games == 0)
    })
    .await;
    assert_eq!((fresh.rating.round(), fresh.deviation), (1500.0, 350.0));
    call!(bob.ratings().set_starting_level(SetStartingLevelRequest {
        variant: v1::Variant::Breakthrough,
        level: v1::StartingLevel::Strong
    }))
    .await
    .unwrap();
}

async fn a_tier_is_asked_for_granted_sets_limits_and_ends(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let admin = site.make_admin("ada").await;
    let [bob, cyd] = site.register(["bob", "cyd"]).await;
    let small = v1::Tier {
        id: "small".into(),
        name: "Small".into(),
        max_running_games: 1,
        max_tournaments: 1,
        vacation_days: Some(5),
        ..Default::default()
    };
    call!(admin.admin().set_tier(SetTierRequest {
        tier: small.clone()
    }))
    .await
    .unwrap();
    let asked = call!(
        bob.accounts()
            .request_membership(RequestMembershipRequest { tier_id: "small" })
    )
    .await
    .unwrap()
    .membership
    .unwrap();
    assert_eq!(
        [asked.requested_tier_id, asked.tier.unwrap().id],
        ["small", "standard"]
    );
    assert_eq!(
        call!(admin.admin().list_reports(ListReportsRequest {}))
            .await
            .unwrap()
            .reports[0]
            .detail,
        "small"
    );

    let endless = call!(admin.admin().grant_membership(GrantMembershipRequest {
        player_id: &bob.id,
        tier_id: "small",
        end_time: site.time_in(9000 * 366 * DAY)
    }));
    refused(
        endless.await,
        Code::InvalidArgument,
        ErrorReason::InvalidField,
    );
    let granted = call!(admin.admin().grant_membership(GrantMembershipRequest {
        player_id: &bob.id,
        tier_id: "small",
        end_time: site.time_in(DAY)
    }))
    .await
    .unwrap()
    .membership
    .unwrap();
    assert_eq!(
        (granted.tier, granted.requested_tier_id.as_str()),
        (Some(small), "")
    );
    let cups = call!(
        bob.tournaments()
            .list_tournaments(ListTournamentsRequest {})
    )
    .await
    .unwrap()
    .tournaments;
    let join = |index: usize| {
        call!(bob.tournaments().join_tournament(JoinTournamentRequest {
            tournament_id: &cups[index].id
        }))
    };
    let allowance = async || {
        days(
            call!(bob.vacations().get_vacation(GetVacationRequest {}))
                .await
                .unwrap()
                .vacation
                .unwrap()
                .allowance,
        )
    };
    join(0).await.unwrap();
    refused(
        join(1).await,
        Code::ResourceExhausted,
        ErrorReason::TooManyTournaments,
    );
    bob.host(&cyd, None, false).await;
    refused(
        challenge(&bob, "").await,
        Code::ResourceExhausted,
        ErrorReason::TooManyGames,
    );
    assert_eq!(allowance().await, 5.0);

    site.skip(DAY + 1);
    assert!(
        challenge(&bob, "").await.is_ok() && join(1).await.is_ok() && allowance().await == 30.0
    );
}
