use super::*;

on_both_back_ends!(
    live_sections_are_played_one_game_at_a_time,
    the_deciding_game_says_whom_a_draw_sends_through,
    sections_are_played_until_one_is_left,
    a_swiss_is_played_to_its_end,
    a_knockout_is_played_with_a_bye_and_a_decider,
    a_no_show_and_a_withdrawal_block_nobody,
);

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

    let table = call!(
        last.tournaments()
            .list_crosstable_rows(ListCrosstableRowsRequest {
                tournament_id: &cup.id,
                round: 1
            })
    )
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

async fn live_sections_are_played_one_game_at_a_time(back_end: BackEnd) {
    let site = Site::start(back_end);
    let live = v1::TournamentSettings {
        time_control: fischer(600, 0),
        ..settings(Sections, 4)
    };
    let cup = Cup::start(&site, live).await;
    assert_eq!(cup.pairings(0).await.len(), 2);
    for player in &cup.players {
        assert_eq!(
            player.list_games(v1::GameFilter::Running, 50).await.len(),
            1
        );
    }
    let leaver = &cup.players[0];
    call!(
        leaver
            .tournaments()
            .withdraw_from_tournament(WithdrawFromTournamentRequest {
                tournament_id: &cup.id
            })
    )
    .await
    .unwrap();
    let finished = cup.play(usize::max).await;
    assert_eq!(
        (
            cup.winners(&finished),
            finished.round,
            cup.pairings(0).await.len()
        ),
        (vec![1], 1, 12)
    );
    let points: Vec<_> = cup
        .standings()
        .await
        .iter()
        .map(|standing| standing.points)
        .collect();
    assert_eq!(
        points,
        [6.0, 4.0, 2.0, 0.0],
        "each gets both points against the one who left"
    );
}

async fn the_deciding_game_says_whom_a_draw_sends_through(back_end: BackEnd) {
    let site = Site::start(back_end);
    let cup = Cup::start(&site, settings(Knockout, 2)).await;
    // The two games run together. Whoever wins the first as Black needs only a draw as White.
    let games = cup.pairings(0).await;
    let players = [&cup.players[0], &cup.players[1]];
    let mut first = Table::of(&games[0].game_id, players).await;
    let mut second = Table::of(&games[1].game_id, players).await;
    assert_eq!(second.game.draw_favors(), v1::Color::Unspecified);
    first.lose(&first.white.clone()).await;
    eventually("the second game is a decider", async || {
        (second.reload().await.draw_favors() == v1::Color::White).then_some(())
    })
    .await;

    cup.play(|_, white| white).await;
    let mut favored = Vec::new();
    for pairing in cup.pairings(0).await {
        favored.push(
            site.visitor()
                .get_game(&pairing.game_id)
                .await
                .unwrap()
                .draw_favors(),
        );
    }
    assert_eq!(
        favored,
        [v1::Color::Unspecified, v1::Color::White, v1::Color::White]
    );
}
