use futures_util::future::join_all;
use tonic::{Code, Status};
use turnstone_api::v1::{
    self, EntryStatus, ErrorReason, PairingResult, TournamentFormat::*, TournamentStatus::*,
    watch_tournament_response::Event,
};

use crate::harness::*;

on_both_back_ends!(
    sections_are_played_until_one_is_left,
    a_swiss_is_played_to_its_end,
    a_knockout_is_played_with_a_bye_and_a_decider,
    a_no_show_and_a_withdrawal_block_nobody,
    entry_follows_the_size_the_invitations_and_the_rating_range,
    too_few_entrants_cancel_it_and_a_series_opens_the_next,
    a_new_site_has_a_recurring_tournament_for_each_variant,
);

pub fn settings(format: v1::TournamentFormat, size: i32) -> v1::TournamentSettings {
    v1::TournamentSettings {
        name: "Cup".into(),
        format: format.into(),
        variant: v1::Variant::Breakthrough.into(),
        size,
        ..Default::default()
    }
}

async fn create(
    organiser: &Player,
    settings: v1::TournamentSettings,
) -> Result<v1::Tournament, Status> {
    Ok(call!(
        organiser
            .tournaments()
            .create_tournament(CreateTournamentRequest { settings: settings })
    )
    .await?
    .tournament
    .unwrap())
}

async fn join(player: &Player, id: &str) -> Result<v1::Tournament, Status> {
    Ok(call!(
        player
            .tournaments()
            .join_tournament(JoinTournamentRequest { tournament_id: id })
    )
    .await?
    .tournament
    .unwrap())
}

async fn open_ones(viewer: &Player) -> Vec<v1::Tournament> {
    call!(
        viewer
            .tournaments()
            .list_tournaments(ListTournamentsRequest { status: Open })
    )
    .await
    .unwrap()
    .tournaments
}

/// A tournament that has started. Its players are seeded in the order of `players`.
struct Cup {
    id: String,
    players: Vec<Player>,
}

impl Cup {
    async fn start(site: &Site, settings: v1::TournamentSettings) -> Self {
        let mut players = Vec::new();
        for number in 0..settings.size {
            players.push(Player::register(&site.url, &format!("player{number}")).await);
        }
        let id = create(&players[0], settings).await.unwrap().id;
        for reply in join_all(players.iter().map(|player| join(player, &id))).await {
            reply.unwrap();
        }
        Self { id, players }
    }

    fn seed(&self, player: &Option<v1::Player>) -> usize {
        self.players
            .iter()
            .position(|own| own.id == player.as_ref().unwrap().id)
            .unwrap()
    }

    async fn read(&self) -> v1::Tournament {
        let viewer = &self.players[0];
        call!(viewer.tournaments().get_tournament(GetTournamentRequest {
            tournament_id: &self.id
        }))
        .await
        .unwrap()
        .tournament
        .unwrap()
    }

    async fn pairings(&self, round: i32) -> Vec<v1::Pairing> {
        let viewer = &self.players[0];
        call!(viewer.tournaments().list_pairings(ListPairingsRequest {
            tournament_id: &self.id,
            round: round,
            page_size: 200
        }))
        .await
        .unwrap()
        .pairings
    }

    async fn standings(&self) -> Vec<v1::Standing> {
        let viewer = &self.players[0];
        call!(viewer.tournaments().list_standings(ListStandingsRequest {
            tournament_id: &self.id
        }))
        .await
        .unwrap()
        .standings
    }

    /// Plays every game as it appears. `loser` picks one from Black's and White's seeds.
    async fn play(&self, loser: fn(usize, usize) -> usize) -> v1::Tournament {
        let finished = eventually("it is finished", async || {
            let (tournament, pairings) = (self.read().await, self.pairings(0).await);
            let running = pairings
                .iter()
                .filter(|pairing| pairing.result() == PairingResult::Unspecified);
            join_all(running.map(async |pairing| {
                let seeds = [&pairing.black, &pairing.white].map(|side| self.seed(side));
                let mut table =
                    Table::of(&pairing.game_id, seeds.map(|seed| &self.players[seed])).await;
                assert_eq!(
                    (
                        tournament.status(),
                        &table.game.origin_id,
                        table.game.abortable
                    ),
                    (Running, &self.id, false)
                );
                if table.game.outcome.is_none() {
                    table.lose(&self.players[loser(seeds[0], seeds[1])]).await;
                }
            }))
            .await;
            (tournament.status() == Finished).then_some(tournament)
        });
        let finished = finished.await;
        for player in &self.players {
            assert!(
                player
                    .list_games(v1::GameFilter::Running, 50)
                    .await
                    .is_empty()
            );
        }
        finished
    }

    fn winners(&self, tournament: &v1::Tournament) -> Vec<usize> {
        tournament
            .winners
            .iter()
            .map(|winner| self.seed(&Some(winner.clone())))
            .collect()
    }
}

async fn sections_are_played_until_one_is_left(back_end: BackEnd) {
    let site = Site::start(back_end);
    let cup = Cup::start(&site, settings(Sections, 9)).await;
    let [first, _, _, last, ..] = &cup.players[..] else {
        unreachable!()
    };
    // Seeds 0 and 3 share a section, and tie for it.
    let finished = cup
        .play(|black, white| {
            if black + white == 3 && black * white == 0 {
                white
            } else {
                black.max(white)
            }
        })
        .await;
    assert_eq!((cup.winners(&finished), finished.round), (vec![0], 2));
    assert_eq!(
        [cup.pairings(1).await.len(), cup.pairings(2).await.len()],
        [5 * 4 + 4 * 3, 3 * 2]
    );

    let table = call!(last.tournaments().get_crosstable(GetCrosstableRequest {
        tournament_id: &cup.id,
        round: 1
    }))
    .await
    .unwrap();
    let rows = table
        .rows
        .iter()
        .map(|row| (row.standing.as_ref().unwrap(), row.pairings.len()));
    let rows: Vec<_> = rows
        .map(|(own, games)| (own.rank, cup.seed(&own.player), own.points, games))
        .collect();
    assert_eq!(
        (table.section_count, rows),
        (
            2,
            vec![
                (1, 0, 7.0, 8),
                (1, 3, 7.0, 8),
                (3, 4, 4.0, 8),
                (4, 7, 2.0, 8),
                (5, 8, 0.0, 8)
            ]
        )
    );
    for (player, wins) in [(first, 1), (last, 0)] {
        let won = call!(last.tournaments().list_tournaments(ListTournamentsRequest {
            player_id: &player.id,
            won_only: true
        }))
        .await
        .unwrap();
        assert_eq!(won.tournaments.len(), wins);
    }
}

async fn a_swiss_is_played_to_its_end(back_end: BackEnd) {
    let site = Site::start(back_end);
    let cup = Cup::start(
        &site,
        v1::TournamentSettings {
            rounds: 5,
            rated: true,
            ..settings(Swiss, 5)
        },
    )
    .await;
    let visitor = site.visitor();
    let mut stream = call!(
        visitor
            .tournaments()
            .watch_tournament(WatchTournamentRequest {
                tournament_id: &cup.id
            })
    )
    .await
    .unwrap();
    assert_eq!(cup.winners(&cup.play(usize::max).await), [0]);
    let points: Vec<_> = cup
        .standings()
        .await
        .iter()
        .map(|own| (cup.seed(&own.player), own.points, own.buchholz))
        .collect();
    assert_eq!(
        points,
        [
            (0, 5.0, 10.0),
            (1, 4.0, 11.0),
            (2, 3.0, 12.0),
            (3, 2.0, 13.0),
            (4, 1.0, 14.0)
        ]
    );
    cup.players[0].rating_after(4).await;

    let mut seen = Vec::new();
    while let Some(Event::Tournament(tournament)) = next(&mut stream)
        .await
        .unwrap()
        .and_then(|message| message.event)
    {
        seen.push(tournament);
    }
    assert!(
        seen.is_sorted_by(|a, b| a.version < b.version)
            && seen.last().unwrap().status() == Finished
    );
    refused(
        call!(visitor.tournaments().get_bracket(GetBracketRequest {
            tournament_id: &cup.id
        }))
        .await,
        Code::FailedPrecondition,
        ErrorReason::NotAKnockout,
    );
}

async fn a_knockout_is_played_with_a_bye_and_a_decider(back_end: BackEnd) {
    let site = Site::start(back_end);
    let cup = Cup::start(
        &site,
        v1::TournamentSettings {
            time_control: fischer(600, 0),
            ..settings(Knockout, 3)
        },
    )
    .await;
    // White always wins, so each match goes to its third game.
    let finished = cup.play(|black, _| black).await;
    assert_eq!((cup.winners(&finished), finished.round_count), (vec![2], 2));
    let visitor = site.visitor();
    let matches = call!(visitor.tournaments().get_bracket(GetBracketRequest {
        tournament_id: &cup.id
    }))
    .await
    .unwrap()
    .matches;
    let matches: Vec<_> = matches
        .iter()
        .map(|one| {
            (
                one.round,
                one.first_points,
                one.second_points,
                cup.seed(&one.winner),
            )
        })
        .collect();
    assert_eq!(
        matches,
        [(1, 0.0, 0.0, 0), (1, 1.0, 2.0, 2), (2, 1.0, 2.0, 2)]
    );
}

async fn a_no_show_and_a_withdrawal_block_nobody(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let cup = Cup::start(
        &site,
        v1::TournamentSettings {
            rounds: 2,
            ..settings(Swiss, 6)
        },
    )
    .await;
    let boards = eventually("it starts", async || {
        Some(cup.pairings(1).await).filter(|boards| !boards.is_empty())
    })
    .await;
    let [absent, leaver, loser] = [0, 1, 2].map(|board| cup.seed(&boards[board].black));
    let withdrawer = &cup.players[leaver];
    call!(
        withdrawer
            .tournaments()
            .withdraw_from_tournament(WithdrawFromTournamentRequest {
                tournament_id: &cup.id
            })
    )
    .await
    .unwrap();
    cup.players[loser].resign(&boards[2].game_id).await.unwrap();
    eventually("the forfeit counts", async || {
        (cup.pairings(1).await[1].result() == PairingResult::WhiteWon).then_some(())
    })
    .await;
    assert_eq!(cup.read().await.round, 1, "a game still runs");

    site.skip(3 * DAY + 1);
    let second = eventually("it goes on", async || {
        Some(cup.pairings(2).await).filter(|boards| !boards.is_empty())
    })
    .await;
    assert_eq!(second.len(), 2);
    cup.play(usize::max).await;
    let last: Vec<_> = cup.standings().await[4..]
        .iter()
        .map(|own| (cup.seed(&own.player), own.status()))
        .collect();
    assert!(
        last.contains(&(absent, EntryStatus::Absent))
            && last.contains(&(leaver, EntryStatus::Withdrawn))
    );
}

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
                .map(v1::Tournament::my_entry)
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
    assert!(
        open.iter()
            .rev()
            .map(|open| open.settings.as_ref().unwrap().variant())
            .eq(VARIANTS)
    );
    for player in &players {
        join(player, &open[0].id).await.unwrap();
    }
    assert_eq!(
        open_ones(&players[0])
            .await
            .iter()
            .map(|open| open.edition)
            .collect::<Vec<_>>(),
        [2, 1, 1]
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
