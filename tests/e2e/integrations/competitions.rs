use super::*;
use crate::tournaments::settings;

on_both_back_ends!(
    a_key_runs_a_tournament_for_its_players,
    a_key_runs_a_ladder_for_its_players
);

async fn a_key_runs_a_tournament_for_its_players(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("admin").await;
    let [key, rival] = ["studio", "rival"].map(|name| site.key(name, EVERY_SCOPE));
    let [ada, bob] = sign_in_all(&key, ["ada", "bob"]).await;
    let [foreigner] = sign_in_all(&rival, ["cy"]).await;
    let open = async |request_id: &str| {
        let settings = v1::TournamentSettings {
            invitation_only: true,
            ..settings(v1::TournamentFormat::Swiss, 2)
        };
        let created = call!(
            key.tournaments()
                .create_tournament(CreateTournamentRequest {
                    settings: settings,
                    request_id: request_id
                })
        );
        created.await.unwrap().tournament.unwrap().id
    };
    let id = open("cup").await;
    assert_eq!(open("cup").await, id);
    let enter = |by: &Client, id: &str, player: &Player| {
        call!(by.tournaments().join_tournament(JoinTournamentRequest {
            tournament_id: id,
            player_id: &player.id
        }))
    };
    let cancel = |by: &Client, id: &str| {
        call!(
            by.tournaments()
                .cancel_tournament(CancelTournamentRequest { tournament_id: id })
        )
    };
    refused(
        enter(&key, &id, &admin).await,
        Code::PermissionDenied,
        ErrorReason::NotYourPlayer,
    );
    refused(
        enter(&ada, &id, &bob).await,
        Code::PermissionDenied,
        ErrorReason::NotYourPlayer,
    );
    refused(
        enter(&rival, &id, &foreigner).await,
        Code::PermissionDenied,
        ErrorReason::NotInvited,
    );
    refused(
        cancel(&rival, &id).await,
        Code::PermissionDenied,
        ErrorReason::NotYourTournament,
    );

    let other = open("other").await;
    call!(
        key.tournaments()
            .invite_to_tournament(InviteToTournamentRequest {
                tournament_id: &other,
                player_ids: [ada.id.clone()]
            })
    )
    .await
    .unwrap();
    enter(&ada, &other, &ada).await.unwrap();
    let left = call!(
        key.tournaments()
            .withdraw_from_tournament(WithdrawFromTournamentRequest {
                tournament_id: &other,
                player_id: &ada.id
            })
    );
    assert_eq!(left.await.unwrap().tournament.unwrap().player_count, 0);
    cancel(&key, &other).await.unwrap();
    for action in [
        "CreateTournament",
        "InviteToTournament",
        "WithdrawFromTournament",
        "CancelTournament",
    ] {
        assert_eq!(audited(&admin, action, &other).await.key_name, "studio");
    }

    for player in [&ada, &bob] {
        enter(&key, &id, player).await.unwrap();
    }
    audited(&admin, "JoinTournament", &id).await;
    let finished = eventually("it is finished", async || {
        for game in ada.list_games(v1::GameFilter::Running, 10).await {
            let verdict = |winner: Color, abort: bool| {
                call!(key.games().adjudicate_game(AdjudicateGameRequest {
                    game_id: &game.id,
                    winner: winner,
                    abort: abort,
                    reason: "late"
                }))
            };
            refused(
                verdict(Color::Unspecified, true).await,
                Code::FailedPrecondition,
                ErrorReason::CannotAbort,
            );
            let is_black = game.black.as_ref().unwrap().id == ada.id;
            verdict(if is_black { Color::Black } else { Color::White }, false)
                .await
                .unwrap();
        }
        read_on(&key, &mut String::new(), &["tournament.finished"])
            .await
            .pop()
    })
    .await;
    let Kind::Tournament(tournament) = data(&finished) else {
        panic!("{finished:?}")
    };
    assert_eq!(
        (&finished.subject, &*tournament.winners[0].external_id),
        (&id, "ada")
    );
}

async fn a_key_runs_a_ladder_for_its_players(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("admin").await;
    let key = site.key("studio", EVERY_SCOPE);
    let [ada, bob] = sign_in_all(&key, ["ada", "bob"]).await;
    let created = call!(key.ladders().create_ladder(CreateLadderRequest {
        name: "League",
        variant: v1::Variant::Breakthrough
    }));
    let id = created.await.unwrap().ladder.unwrap().id;
    let enter = |player: &Player| {
        call!(key.ladders().join_ladder(JoinLadderRequest {
            ladder_id: &id,
            player_id: &player.id
        }))
    };
    refused(
        enter(&admin).await,
        Code::PermissionDenied,
        ErrorReason::NotYourPlayer,
    );
    assert_eq!(
        [
            enter(&ada).await.unwrap().rank,
            enter(&bob).await.unwrap().rank
        ],
        [1, 2]
    );
    let challenge = call!(key.ladders().challenge_rung(ChallengeRungRequest {
        ladder_id: &id,
        player_id: &bob.id,
        opponent_id: &ada.id
    }));
    let game = challenge.await.unwrap().game_id;
    assert_eq!(bob.get_game(&game).await.unwrap().origin_id, id);
    call!(key.ladders().leave_ladder(LeaveLadderRequest {
        ladder_id: &id,
        player_id: &ada.id
    }))
    .await
    .unwrap();
    assert_eq!(enter(&bob).await.unwrap().rank, 1);
    for (action, subject) in [
        ("CreateLadder", &id),
        ("JoinLadder", &id),
        ("LeaveLadder", &id),
        ("ChallengeRung", &game),
    ] {
        assert_eq!(audited(&admin, action, subject).await.key_name, "studio");
    }

    crate::standing::suspend(&site, &admin, &ada, 3).await;
    let refusal = eventually("she is not entered", async || enter(&ada).await.err()).await;
    assert_eq!(
        ErrorReason::of(&refusal),
        Some(ErrorReason::AccountSuspended)
    );
}
