use futures_util::future::join_all;
use tonic::{Code, Status};
use turnstone_api::v1::{self, EndReason, ErrorReason, Obstacle, RankEventKind as Kind, Variant};

use crate::harness::*;

on_both_back_ends!(
    every_challenger_who_beats_a_departed_player_climbs,
    nobody_idles_out_who_has_nobody_to_challenge,
    a_player_climbs_from_the_bottom_to_the_top,
    the_list_says_why_a_rung_cannot_be_challenged,
    simultaneous_joins_and_challenges_keep_ranks_and_limits,
    every_way_of_ending_a_game_reaches_the_ladder,
    leaving_forfeits_nothing_and_idle_players_drop_off,
    an_admin_adds_a_ladder_with_its_own_rules,
);

const KB: Variant = Variant::Breakthrough;

pub async fn join(player: &Player) -> i32 {
    call!(
        player
            .ladders()
            .join_ladder(JoinLadderRequest { variant: KB })
    )
    .await
    .unwrap()
    .rank
}

async fn leave(player: &Player) {
    call!(
        player
            .ladders()
            .leave_ladder(LeaveLadderRequest { variant: KB })
    )
    .await
    .unwrap();
}

pub async fn ladder_of<const N: usize>(site: &Site, names: [&str; N]) -> [Player; N] {
    let players = site.register(names).await;
    for (rank, player) in (1..).zip(&players) {
        assert_eq!(join(player).await, rank);
    }
    players
}

pub async fn challenge(player: &Player, opponent: &Player) -> Result<Table, Status> {
    let started = call!(player.ladders().challenge_rung(ChallengeRungRequest {
        variant: KB,
        opponent_id: &opponent.id
    }))
    .await?;
    Ok(Table::of(&started.game_id, [player, opponent]).await)
}

async fn rungs(viewer: &Player) -> Vec<v1::Rung> {
    let mut rungs = Vec::new();
    let mut token = String::new();
    loop {
        let page = call!(viewer.ladders().list_rungs(ListRungsRequest {
            variant: KB,
            page_size: 3,
            page_token: token
        }))
        .await
        .unwrap();
        rungs.extend(page.rungs);
        token = page.next_page_token;
        if token.is_empty() {
            return rungs;
        }
    }
}

pub async fn await_order(viewer: &Player, expected: &str) {
    let rungs = eventually(expected, async || {
        let rungs = rungs(viewer).await;
        rungs
            .iter()
            .map(|rung| rung.player.as_ref().unwrap().name.as_str())
            .eq(expected.split_whitespace())
            .then_some(rungs)
    });
    assert!((1..).zip(rungs.await).all(|(rank, rung)| rung.rank == rank));
}

/// Oldest first.
async fn history(player: &Player, length: usize) -> Vec<(Kind, i32)> {
    eventually("the history is that long", async || {
        let events = call!(
            player
                .ladders()
                .list_rank_events(ListRankEventsRequest { variant: KB })
        )
        .await
        .unwrap()
        .events;
        (events.len() >= length).then(|| {
            events
                .iter()
                .rev()
                .map(|event| (event.kind(), event.rank))
                .collect()
        })
    })
    .await
}

async fn a_player_climbs_from_the_bottom_to_the_top(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob, cyd, dee] = ladder_of(&site, ["ada", "bob", "cyd", "dee"]).await;
    let ask = |opponent: &Player| {
        call!(dee.ladders().challenge_rung(ChallengeRungRequest {
            variant: KB,
            opponent_id: &opponent.id,
            request_id: "r"
        }))
    };
    let mut first = Table::of(&ask(&bob).await.unwrap().game_id, [&dee, &bob]).await;
    assert_eq!(ask(&bob).await.unwrap().game_id, first.game.id);
    refused(
        ask(&ada).await,
        Code::InvalidArgument,
        ErrorReason::RequestIdReused,
    );
    let game = &first.game;
    assert_eq!(
        (game.origin(), game.rated, game.abortable, game.time_control),
        (v1::Origin::Ladder, true, false, per_move(2 * DAY))
    );
    refused(
        call!(
            bob.games()
                .abort_game(AbortGameRequest { game_id: &game.id })
        )
        .await,
        Code::FailedPrecondition,
        ErrorReason::CannotAbort,
    );

    let mut overtaken = challenge(&dee, &cyd).await.unwrap();
    first.lose(&bob).await;
    await_order(&ada, "ada dee bob cyd").await;
    overtaken.lose(&cyd).await;
    history(&dee, 3).await;
    challenge(&dee, &ada).await.unwrap().lose(&ada).await;
    await_order(&ada, "dee ada bob cyd").await;
    assert_eq!(
        history(&dee, 4).await,
        [
            (Kind::Joined, 4),
            (Kind::Climbed, 2),
            (Kind::Held, 2),
            (Kind::Climbed, 1)
        ]
    );
    assert_eq!(
        history(&cyd, 3).await,
        [(Kind::Joined, 3), (Kind::Overtaken, 4), (Kind::Held, 4)]
    );
    assert!(dee.rating_after(3).await.rating > 1700.0);
}

async fn the_list_says_why_a_rung_cannot_be_challenged(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let names: [String; 24] = std::array::from_fn(|index| format!("player{index}"));
    let players = ladder_of(&site, names.each_ref().map(String::as_str)).await;
    let [outsider] = site.register(["ada"]).await;
    let last = &players[23];
    let expect = async |index: usize, obstacle: Obstacle| {
        let rung = rungs(last).await.remove(index);
        assert_eq!((rung.obstacle(), rung.can_challenge), (obstacle, false));
        assert_eq!(
            refused(
                challenge(last, &players[index]).await.map(drop),
                Code::FailedPrecondition,
                ErrorReason::CannotChallenge
            ),
            rung.obstacle_text
        );
    };
    assert_eq!(
        rungs(last)
            .await
            .iter()
            .filter(|rung| rung.can_challenge)
            .count(),
        20
    );
    let near = call!(last.ladders().list_rungs(ListRungsRequest {
        variant: KB,
        near_player_id: &last.id
    }))
    .await
    .unwrap();
    assert_eq!(
        (near.rungs[0].rank, rungs(&outsider).await[0].obstacle()),
        (4, Obstacle::NotOnLadder)
    );
    expect(2, Obstacle::OutOfReach).await;
    expect(23, Obstacle::NotAbove).await;
    crate::vacations::go_away(&players[4]).await.unwrap();
    expect(4, Obstacle::OnVacation).await;

    let mut table = challenge(last, &players[3]).await.unwrap();
    expect(3, Obstacle::AlreadyPlaying).await;
    table.lose(last).await;
    history(last, 2).await;
    site.skip(7 * DAY - 600);
    expect(3, Obstacle::PlayedRecently).await;
    site.skip(601);
    for challenger in &players[6..9] {
        challenge(challenger, &players[5]).await.unwrap();
    }
    expect(5, Obstacle::TooManyIncoming).await;
    for index in [3, 10] {
        challenge(last, &players[index]).await.unwrap();
    }
    expect(11, Obstacle::TooManyOutgoing).await;
}

async fn simultaneous_joins_and_challenges_keep_ranks_and_limits(back_end: BackEnd) {
    let site = Site::start(back_end);
    let [ada, bob] = ladder_of(&site, ["ada", "bob"]).await;
    let rest = site
        .register(["cyd", "dee", "eve", "fay", "gus", "hal"])
        .await;
    let mut ranks = join_all(rest.iter().chain(&rest).map(join)).await;
    ranks.sort_unstable();
    assert_eq!(ranks, [3, 3, 4, 4, 5, 5, 6, 6, 7, 7, 8, 8]);

    assert_eq!(
        join_all((0..6).map(|_| challenge(&bob, &ada)))
            .await
            .iter()
            .flatten()
            .count(),
        1,
        "one game for a pair"
    );
    let tables = join_all(rest.iter().map(|player| challenge(player, &bob))).await;
    assert_eq!(tables.iter().flatten().count(), 3);
    let losses = join_all(
        tables
            .into_iter()
            .flatten()
            .map(async |mut table| table.lose(&bob).await),
    );
    tokio::join!(losses, leave(&ada));
    eventually("all three have passed him", async || {
        (rungs(&bob).await[3].player.as_ref().unwrap().id == bob.id).then_some(())
    })
    .await;
    assert!(rungs(&bob).await.iter().map(|rung| rung.rank).eq(1..=7));
}

async fn every_way_of_ending_a_game_reaches_the_ladder(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [ada, bob] = site.register(["ada", "bob"]).await;
    for player in [&ada, &bob] {
        call!(player.vacations().update_vacation(UpdateVacationRequest {
            start_automatically: false
        }))
        .await
        .unwrap();
    }
    let mut entries = 0;
    for ending in [
        "board",
        "conditional",
        "resign",
        "forfeit",
        "draw",
        "time",
        "no show",
    ] {
        for player in [&ada, &bob] {
            leave(player).await;
            join(player).await;
        }
        let mut table = challenge(&bob, &ada).await.unwrap();
        entries = history(&bob, entries).await.len() + 1;
        let black = table.black.clone();
        let white = table.white.clone();
        let id = table.game.id.clone();
        let all_but_the_last_two = "a2a3 h7h6 a3a4 h6h5 a4a5 h5h4 a5a6 h4h3 a6b7";
        match ending {
            "board" => {
                table
                    .play(&format!("{all_but_the_last_two} h3g2 b7a8"))
                    .await
            }
            "conditional" => {
                table.play(all_but_the_last_two).await;
                let win = v1::ConditionalMove {
                    if_move: "h3g2".into(),
                    then_move: "b7a8".into(),
                    next: Vec::new(),
                };
                call!(
                    black
                        .notebooks()
                        .set_conditional_moves(SetConditionalMovesRequest {
                            game_id: &id,
                            conditional_moves: [win]
                        })
                )
                .await
                .unwrap();
                table.play("h3g2").await;
            }
            "resign" => table.lose(&white).await,
            "forfeit" => assert_eq!(
                result(&white.resign(&id).await.unwrap()).1,
                EndReason::Forfeit
            ),
            "draw" => {
                for player in [&black, &white] {
                    call!(player.games().offer_draw(OfferDrawRequest { game_id: &id }))
                        .await
                        .unwrap();
                }
            }
            _ => {
                table
                    .play(if ending == "time" {
                        "a2a3 a7a6 b2b3"
                    } else {
                        "a2a3"
                    })
                    .await;
                site.skip(2 * DAY + 1);
            }
        }
        history(&bob, entries).await;
        let winner = &table.game.black.as_ref().unwrap().name;
        let expected = match ending {
            "time" | "no show" => winner,
            _ if ending == "draw" || winner == "ada" => "ada bob",
            _ => "bob ada",
        };
        await_order(&ada, expected).await;
        site.skip(8 * DAY);
    }
}

async fn leaving_forfeits_nothing_and_idle_players_drop_off(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [ada, bob, cyd, dee] = ladder_of(&site, ["ada", "bob", "cyd", "dee"]).await;
    let mut table = challenge(&bob, &ada).await.unwrap();
    leave(&bob).await;
    assert_eq!(
        (join(&bob).await, &table.reload().await.outcome),
        (4, &None)
    );
    table.lose(&ada).await;
    eventually("the result has arrived", async || {
        (rungs(&bob).await[0].obstacle() == Obstacle::PlayedRecently).then_some(())
    })
    .await;
    await_order(&ada, "ada cyd dee bob").await;

    site.skip(89 * DAY);
    let ada = ada.log_in_again("ada").await;
    let cyd = cyd.log_in_again("cyd").await;
    challenge(&dee, &ada).await.unwrap();
    join(&bob).await;
    site.skip(DAY + 1);
    await_order(&ada, "ada dee bob").await;
    assert_eq!(
        history(&cyd, 2).await,
        [(Kind::Joined, 3), (Kind::IdledOut, 2)]
    );
}

async fn an_admin_adds_a_ladder_with_its_own_rules(back_end: BackEnd) {
    let site = Site::start(back_end);
    let admin = site.make_admin("ada").await;
    let [bob, cyd] = site.register(["bob", "cyd"]).await;
    let create = |player: &Player| {
        let rules = v1::LadderRules {
            reach: 1,
            ..Default::default()
        };
        call!(player.ladders().create_ladder(CreateLadderRequest {
            name: "Steep",
            variant: KB,
            time_control: per_move(DAY),
            rules: rules,
            request_id: "r"
        }))
    };
    refused(
        create(&bob).await,
        Code::PermissionDenied,
        ErrorReason::AdminRequired,
    );
    let id = create(&admin).await.unwrap().ladder.unwrap().id;
    assert_eq!(create(&admin).await.unwrap().ladder.unwrap().id, id);
    for player in [&admin, &bob, &cyd] {
        call!(
            player
                .ladders()
                .join_ladder(JoinLadderRequest { ladder_id: &id })
        )
        .await
        .unwrap();
    }
    let ladders = call!(cyd.ladders().list_ladders(ListLaddersRequest {}))
        .await
        .unwrap()
        .ladders;
    let summary: Vec<_> = ladders
        .iter()
        .map(|ladder| (ladder.main, ladder.player_count, ladder.my_rank))
        .collect();
    let mut expected = vec![(true, 0, 0); turnstone_rules_core::Variant::ALL.len()];
    expected.push((false, 3, 3));
    assert_eq!(summary, expected);

    let ask = |opponent: &Player| {
        call!(cyd.ladders().challenge_rung(ChallengeRungRequest {
            ladder_id: &id,
            opponent_id: &opponent.id
        }))
    };
    refused(
        ask(&admin).await,
        Code::FailedPrecondition,
        ErrorReason::CannotChallenge,
    );
    let game = cyd
        .get_game(&ask(&bob).await.unwrap().game_id)
        .await
        .unwrap();
    assert_eq!((game.time_control, game.origin_id), (per_move(DAY), id));
}

async fn every_challenger_who_beats_a_departed_player_climbs(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [ada, bob, cyd, dee] = ladder_of(&site, ["ada", "bob", "cyd", "dee"]).await;
    for challenger in [&cyd, &dee] {
        let mut table = challenge(challenger, &ada).await.unwrap();
        if table.mover().id != ada.id {
            table.play("a2a3").await;
        }
        site.skip(3600);
    }
    site.skip(2 * DAY - 5400);
    await_order(&bob, "cyd bob dee").await;
    site.skip(3600);
    await_order(&bob, "cyd dee bob").await;

    // Nor does leaving rob the winner.
    let eve = Player::register(&site.url, "eve").await;
    join(&eve).await;
    let mut first = challenge(&bob, &cyd).await.unwrap();
    let mut second = challenge(&eve, &cyd).await.unwrap();
    leave(&cyd).await;
    join(&cyd).await;
    first.lose(&cyd).await;
    await_order(&bob, "bob dee eve cyd").await;
    second.lose(&cyd).await;
    await_order(&bob, "bob eve dee cyd").await;
}

async fn nobody_idles_out_who_has_nobody_to_challenge(back_end: BackEnd) {
    let site = Site::with_movable_clock(back_end).await;
    let [_, bob, _] = ladder_of(&site, ["ada", "bob", "cyd"]).await;
    site.skip(89 * DAY);
    let bob = bob.log_in_again("bob").await;
    crate::vacations::go_away(&bob).await.unwrap();
    site.skip(2 * DAY);
    // The sweep goes by the order of joining, so it has seen the other two.
    await_order(&bob, "ada bob").await;
}
