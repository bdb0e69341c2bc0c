use super::*;

on_both_back_ends!(
    entry_follows_the_size_the_invitations_and_the_rating_range,
    too_few_entrants_cancel_it_and_a_series_opens_the_next,
    a_new_site_has_a_recurring_tournament_for_each_variant,
    a_closed_account_loses_its_invitations,
    its_organiser_frees_a_place_and_starts_without_the_rest,
);

async fn entry_follows_the_size_the_invitations_and_the_rating_range(back_end: BackEnd) {
    let site = Site::start(back_end);
    let players = site
        .register(["ada", "bob", "cyd", "dee", "eve", "fay"])
        .await;
    let [ada, bob, cyd, ..] = &players;
    let small = create(ada, settings(Sections, 3)).await.unwrap().id;
    let replies = join_all(players.iter().map(|player| join(player, &small))).await;
    assert_eq!(replies.iter().flatten().count(), 3);
    replies
        .into_iter()
        .filter(Result::is_err)
        .for_each(|reply| {
            drop(refused(
                reply,
                Code::FailedPrecondition,
                ErrorReason::TournamentClosed,
            ))
        });
    assert_eq!(
        Cup {
            id: small,
            players: players.to_vec()
        }
        .pairings(0)
        .await
        .len(),
        6,
        "the round started once"
    );

    let strong = v1::TournamentSettings {
        rating_range: Some(v1::RatingRange { min: 1800, max: 0 }),
        ..settings(Swiss, 8)
    };
    refused(
        join(bob, &create(ada, strong).await.unwrap().id).await,
        Code::FailedPrecondition,
        ErrorReason::RatingOutOfRange,
    );
    refused(
        create(ada, settings(Swiss, 1)).await,
        Code::InvalidArgument,
        ErrorReason::InvalidField,
    );

    let id = create(
        ada,
        v1::TournamentSettings {
            invitation_only: true,
            ..settings(Swiss, 8)
        },
    )
    .await
    .unwrap()
    .id;
    let invite = |by: &Player| {
        call!(
            by.tournaments()
                .invite_to_tournament(InviteToTournamentRequest {
                    tournament_id: &id,
                    player_ids: [bob.id.clone()]
                })
        )
    };
    refused(
        invite(bob).await,
        Code::PermissionDenied,
        ErrorReason::NotYourTournament,
    );
    invite(ada).await.unwrap();
    for (viewer, expected) in [(bob, vec![EntryStatus::Invited]), (cyd, vec![])] {
        let listed = call!(
            viewer
                .tournaments()
                .list_tournaments(ListTournamentsRequest {
                    player_id: &bob.id,
                    status: Open
                })
        )
        .await
        .unwrap();
        assert_eq!(
            listed
                .tournaments
                .iter()
                .map(v1::Tournament::my_entry_status)
                .collect::<Vec<_>>(),
            expected
        );
    }
    refused(
        join(cyd, &id).await,
        Code::PermissionDenied,
        ErrorReason::NotInvited,
    );
    for _ in 0..2 {
        assert_eq!(join(bob, &id).await.unwrap().player_count, 1);
        call!(
            bob.tournaments()
                .withdraw_from_tournament(WithdrawFromTournamentRequest { tournament_id: &id })
        )
        .await
        .unwrap();
    }
    let cancelled = call!(
        ada.tournaments()
            .cancel_tournament(CancelTournamentRequest { tournament_id: &id })
    )
    .await
    .unwrap()
    .tournament
    .unwrap();
    assert_eq!((cancelled.status(), cancelled.player_count), (Cancelled, 0));
}

async fn its_organiser_frees_a_place_and_starts_without_the_rest(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob, cyd, dee] = site.register(["ada", "bob", "cyd", "dee"]).await;
    let start = async |by: &Player, id: &str| {
        let reply = call!(
            by.tournaments()
                .start_tournament(StartTournamentRequest { tournament_id: id })
        );
        reply.await.map(|reply| reply.tournament.unwrap())
    };
    let remove = async |by: &Player, id: &str, player: &Player| {
        let reply = call!(by.tournaments().withdraw_from_tournament(
            WithdrawFromTournamentRequest {
                tournament_id: id,
                player_id: &player.id
            }
        ));
        reply.await.map(|reply| reply.tournament.unwrap())
    };
    let id = create(&ada, settings(Swiss, 8)).await.unwrap().id;
    join(&bob, &id).await.unwrap();
    refused(
        start(&ada, &id).await,
        Code::FailedPrecondition,
        ErrorReason::CannotStartYet,
    );
    join(&cyd, &id).await.unwrap();
    join(&dee, &id).await.unwrap();
    refused(
        remove(&bob, &id, &dee).await,
        Code::PermissionDenied,
        ErrorReason::NotYourTournament,
    );
    for _ in 0..2 {
        assert_eq!(remove(&ada, &id, &dee).await.unwrap().player_count, 2);
    }
    for _ in 0..2 {
        let started = start(&ada, &id).await.unwrap();
        assert_eq!(
            (started.status(), started.round, started.player_count),
            (Running, 1, 2)
        );
    }
    refused(
        remove(&ada, &id, &bob).await,
        Code::FailedPrecondition,
        ErrorReason::TournamentClosed,
    );

    let tomorrow = std::time::SystemTime::now() + std::time::Duration::from_secs(DAY);
    let timed = v1::TournamentSettings {
        start_time: Some(tomorrow.into()),
        ..settings(Swiss, 8)
    };
    let id = create(&ada, timed).await.unwrap().id;
    join(&bob, &id).await.unwrap();
    join(&cyd, &id).await.unwrap();
    refused(
        start(&ada, &id).await,
        Code::FailedPrecondition,
        ErrorReason::CannotStartYet,
    );
}

async fn too_few_entrants_cancel_it_and_a_series_opens_the_next(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let tomorrow = std::time::SystemTime::now() + std::time::Duration::from_secs(DAY);
    let daily = v1::TournamentSettings {
        start_time: Some(tomorrow.into()),
        recurring: true,
        repeat_every: Some(duration(DAY)),
        ..settings(Knockout, 2)
    };
    let first = create(&ada, daily).await.unwrap();
    join(&ada, &first.id).await.unwrap();
    let edition = async |number| {
        eventually("it opens", async || {
            open_ones(&ada)
                .await
                .into_iter()
                .find(|open| open.edition == number)
        })
        .await
    };

    site.skip(DAY + 1);
    let second = edition(2).await;
    let flop = Cup {
        id: first.id,
        players: vec![ada.clone()],
    }
    .read()
    .await;
    assert_eq!(
        (flop.status(), flop.cancel_reason.as_str()),
        (Cancelled, "It needed 2 players, and 1 had joined.")
    );
    assert_eq!(
        seconds(second.start_time) - seconds(first.start_time),
        DAY as f64
    );

    join(&ada, &second.id).await.unwrap();
    assert_eq!(
        join(&bob, &second.id).await.unwrap().status(),
        Open,
        "a full one waits for its time"
    );
    site.skip(DAY);
    edition(3).await;
    assert_eq!(
        Cup {
            id: second.id,
            players: vec![ada.clone()]
        }
        .read()
        .await
        .status(),
        Running
    );
}

async fn a_new_site_has_a_recurring_tournament_for_each_variant(back_end: BackEnd) {
    let mut site = Site::start(back_end);
    site.binary().process.kill();
    site.binary().start_again();
    let players = site
        .register(["ada", "bob", "cyd", "dee", "eve", "fay"])
        .await;
    let open = open_ones(&players[0]).await;
    let variants = open.iter().rev().map(|open| {
        open.settings
            .as_ref()
            .unwrap()
            .variant()
            .to_rules()
            .unwrap()
    });
    assert_eq!(
        variants.collect::<Vec<_>>(),
        turnstone_rules_core::Variant::ALL
    );
    let mut editions = vec![1; open.len()];
    editions[0] = 2;
    for player in &players {
        join(player, &open[0].id).await.unwrap();
    }
    assert_eq!(
        open_ones(&players[0])
            .await
            .iter()
            .map(|open| open.edition)
            .collect::<Vec<_>>(),
        editions
    );
    eventually("the games start", async || {
        (players[0]
            .list_games(v1::GameFilter::Running, 50)
            .await
            .len()
            == 10)
            .then_some(())
    })
    .await;
}

async fn a_closed_account_loses_its_invitations(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = site.register(["ada", "bob"]).await;
    let by_invitation = v1::TournamentSettings {
        invitation_only: true,
        ..settings(Knockout, 4)
    };
    let cup = create(&ada, by_invitation).await.unwrap();
    call!(
        ada.tournaments()
            .invite_to_tournament(InviteToTournamentRequest {
                tournament_id: &cup.id,
                player_ids: vec![bob.id.clone()]
            })
    )
    .await
    .unwrap();
    join(&bob, &cup.id).await.unwrap();
    let count = async || {
        let listed = call!(
            ada.tournaments()
                .list_tournaments(ListTournamentsRequest { player_id: &bob.id })
        );
        listed.await.unwrap().tournaments.len()
    };
    assert_eq!(count().await, 1);
    call!(
        bob.accounts()
            .close_account(CloseAccountRequest { password: PASSWORD })
    )
    .await
    .unwrap();
    eventually("the invitation is gone", async || {
        (count().await == 0).then_some(())
    })
    .await;
}
