//! Breaks, late entries and join links.

use super::*;

on_both_back_ends!(
    a_latecomer_joins_a_swiss_until_its_last_round_is_paired,
    a_manual_round_waits_for_the_organiser_but_not_for_ever,
    a_join_code_admits_players_until_it_is_turned_off
);

fn swiss(size: i32, rounds: i32) -> v1::TournamentSettings {
    v1::TournamentSettings {
        rounds,
        time_control: fischer(600, 0),
        ..settings(Swiss, size)
    }
}

impl Cup {
    async fn games_of(&self, round: i32) -> Vec<Table> {
        let pairings = eventually("the round's games exist", async || {
            let mut pairings = self.pairings(round).await;
            pairings.retain(|pairing| pairing.white.is_some());
            (!pairings.is_empty() && pairings.iter().all(|pairing| !pairing.game_id.is_empty()))
                .then_some(pairings)
        });
        let mut tables = Vec::new();
        for pairing in pairings.await {
            let players =
                [&pairing.black, &pairing.white].map(|side| &self.players[self.seed(side)]);
            tables.push(Table::of(&pairing.game_id, players).await);
        }
        tables
    }

    async fn play_round(&self, round: i32) {
        for mut table in self.games_of(round).await {
            table.lose(&table.white.clone()).await;
        }
    }

    async fn in_its_break(&self) -> v1::Tournament {
        eventually("the break begins", async || {
            Some(self.read().await).filter(|read| read.next_round_time.is_some())
        })
        .await
    }

    async fn start_round(&self, by: usize, round: i32) -> Result<v1::Tournament, Status> {
        let by = &self.players[by];
        Ok(call!(by.tournaments().start_round(StartRoundRequest {
            tournament_id: &self.id,
            round: round
        }))
        .await?
        .tournament
        .unwrap())
    }
}

async fn a_latecomer_joins_a_swiss_until_its_last_round_is_paired(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let players = site.register(["ada", "bob", "cai", "dan", "eve"]).await;
    let [ada, bob, cai, dan, eve] = &players;
    let late = v1::TournamentSettings {
        late_entry: true,
        round_break: Some(duration(300)),
        ..swiss(8, 3)
    };
    for wrong in [
        v1::TournamentSettings {
            rounds: 0,
            ..late.clone()
        },
        v1::TournamentSettings {
            manual_rounds: true,
            ..late.clone()
        },
        v1::TournamentSettings {
            round_break: Some(duration(8 * DAY)),
            ..late.clone()
        },
    ] {
        refused(
            create(ada, wrong).await,
            Code::InvalidArgument,
            ErrorReason::InvalidField,
        );
    }
    let cup = Cup {
        id: create(ada, late).await.unwrap().id,
        players: players.to_vec(),
    };
    for player in [ada, bob] {
        join(player, &cup.id).await.unwrap();
    }
    call!(ada.tournaments().start_tournament(StartTournamentRequest {
        tournament_id: &cup.id
    }))
    .await
    .unwrap();
    let absent = cup.games_of(1).await.remove(0).black;
    assert_eq!(join(cai, &cup.id).await.unwrap().player_count, 3);
    site.skip(31);

    let waiting = cup.in_its_break().await;
    assert!(
        (270.0..=300.0)
            .contains(&(seconds(waiting.next_round_time) - seconds(Some(site.time_in(1)))))
    );
    assert_eq!(
        cup.standings().await.last().unwrap().status(),
        EntryStatus::Absent
    );
    refused(
        cup.start_round(0, 2).await,
        Code::FailedPrecondition,
        ErrorReason::CannotStartYet,
    );
    join(&absent, &cup.id).await.unwrap();
    let joined = join(dan, &cup.id).await.unwrap();
    assert_eq!(
        (joined.round, joined.player_count, joined.next_round_time),
        (1, 4, waiting.next_round_time)
    );
    site.skip(300);
    assert_eq!(cup.games_of(2).await.len(), 2);
    cup.play_round(2).await;
    cup.in_its_break().await;
    site.skip(300);
    cup.games_of(3).await;
    refused(
        join(eve, &cup.id).await,
        Code::FailedPrecondition,
        ErrorReason::TournamentClosed,
    );
    cup.play_round(3).await;
    eventually("it ends without a break", async || {
        (cup.read().await.status() == Finished).then_some(())
    })
    .await;
    assert_eq!(
        cup.standings()
            .await
            .iter()
            .map(|standing| standing.points)
            .sum::<f64>(),
        5.0
    );
}

async fn a_manual_round_waits_for_the_organiser_but_not_for_ever(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let cup = Cup::start(
        &site,
        v1::TournamentSettings {
            manual_rounds: true,
            ..swiss(4, 3)
        },
    )
    .await;
    cup.games_of(1).await;
    refused(
        cup.start_round(0, 2).await,
        Code::FailedPrecondition,
        ErrorReason::CannotStartYet,
    );
    cup.play_round(1).await;
    assert_eq!(cup.in_its_break().await.round, 1);
    refused(
        cup.start_round(1, 2).await,
        Code::PermissionDenied,
        ErrorReason::NotYourTournament,
    );
    let started = cup.start_round(0, 2).await.unwrap();
    assert_eq!((started.round, started.next_round_time), (2, None));
    cup.play_round(2).await;
    let waiting = cup.in_its_break().await;
    assert_eq!(
        cup.start_round(0, 2).await.unwrap().next_round_time,
        waiting.next_round_time
    );
    site.skip(DAY);
    assert_eq!(cup.games_of(3).await.len(), 2);
}

async fn a_join_code_admits_players_until_it_is_turned_off(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob, cai, dan] = site.register(["ada", "bob", "cai", "dan"]).await;
    let settings = v1::TournamentSettings {
        invitation_only: true,
        late_entry: true,
        ..swiss(8, 3)
    };
    let id = create(&ada, settings).await.unwrap().id;
    let set = async |enabled: bool| {
        call!(ada.tournaments().set_join_code(SetJoinCodeRequest {
            tournament_id: &id,
            enabled: enabled
        }))
        .await
        .unwrap()
        .join_code
    };
    let join_with = |player: &Player, code: &str| {
        call!(player.tournaments().join_tournament(JoinTournamentRequest {
            tournament_id: &id,
            join_code: code
        }))
    };
    let invitations =
        async || {
            let (mut found, mut token) = (Vec::new(), String::new());
            loop {
                let page = call!(ada.tournaments().list_tournament_invitations(
                    ListTournamentInvitationsRequest {
                        tournament_id: &id,
                        page_size: 1,
                        page_token: token
                    }
                ))
                .await
                .unwrap();
                found.extend(page.invitations.iter().map(|each| {
                    format!("{} {:?}", each.player.as_ref().unwrap().name, each.status())
                }));
                token = page.next_page_token;
                if token.is_empty() {
                    found.sort();
                    return found.join(", ");
                }
            }
        };
    let first = set(true).await;
    assert_eq!(set(true).await, first);
    join_with(&bob, &first).await.unwrap();
    let renew = || {
        call!(ada.tournaments().set_join_code(SetJoinCodeRequest {
            tournament_id: &id,
            enabled: true,
            replaced_code: &first
        }))
    };
    let renewed = renew().await.unwrap().join_code;
    assert!(renewed != first && renew().await.unwrap().join_code == renewed);
    let is_valid = async |code: &str| {
        call!(cai.tournaments().get_tournament(GetTournamentRequest {
            tournament_id: &id,
            join_code: code
        }))
        .await
        .unwrap()
        .join_code_valid
    };
    assert!(is_valid(&renewed).await && !is_valid(&first).await);
    assert_eq!(set(false).await, "");
    assert!(!is_valid(&renewed).await && !is_valid("").await && !is_valid(" ").await);
    refused(
        join_with(&cai, "").await,
        Code::PermissionDenied,
        ErrorReason::NotInvited,
    );
    assert_ne!(set(true).await, first);
    refused(
        join_with(&cai, &first).await,
        Code::PermissionDenied,
        ErrorReason::NotInvited,
    );

    call!(
        ada.tournaments()
            .invite_to_tournament(InviteToTournamentRequest {
                tournament_id: &id,
                player_ids: [cai.id.clone(), dan.id.clone()]
            })
    )
    .await
    .unwrap();
    join(&ada, &id).await.unwrap();
    call!(
        ada.tournaments()
            .start_tournament(StartTournamentRequest { tournament_id: &id })
    )
    .await
    .unwrap();
    assert_eq!(invitations().await, "bob Joined, cai Invited, dan Invited");
    let revoke = |player: &Player| {
        call!(
            ada.tournaments()
                .withdraw_from_tournament(WithdrawFromTournamentRequest {
                    tournament_id: &id,
                    player_id: &player.id
                })
        )
    };
    refused(
        revoke(&bob).await,
        Code::FailedPrecondition,
        ErrorReason::TournamentClosed,
    );
    revoke(&cai).await.unwrap();
    revoke(&cai).await.unwrap();
    refused(
        join(&cai, &id).await,
        Code::PermissionDenied,
        ErrorReason::NotInvited,
    );
    join(&dan, &id).await.unwrap();
    call!(
        dan.tournaments()
            .withdraw_from_tournament(WithdrawFromTournamentRequest { tournament_id: &id })
    )
    .await
    .unwrap();
    refused(
        join(&dan, &id).await,
        Code::FailedPrecondition,
        ErrorReason::TournamentClosed,
    );
    assert_eq!(invitations().await, "bob Joined, dan Withdrawn");
}
