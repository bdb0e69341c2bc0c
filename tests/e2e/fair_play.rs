//! Finding a cheat, and undoing what they did.

use std::time::Duration;

use turnstone_api::v1::{self, compare_with_engine_response::Event};
use turnstone_engine::{Engine, Limits};
use turnstone_rules_core::{Game, Position, Variant};

use crate::harness::*;

on_both_back_ends!(
    a_cheat_is_reported_and_held_off_the_leaderboard_until_an_admin_decides,
    one_action_undoes_a_cheat_and_everything_agrees,
);

async fn win_at_once(winner: &Player, loser: &Player) -> v1::Game {
    let mut table = winner.host(loser, None, true).await;
    table.lose(loser).await;
    table.game
}

async fn is_listed(player: &Player) -> bool {
    let entry = call!(
        player
            .ratings()
            .get_leaderboard_entry(GetLeaderboardEntryRequest {
                variant: v1::Variant::Breakthrough,
                speed: v1::Speed::Slow
            })
    );
    entry.await.unwrap().entry.is_some()
}

async fn reports_about(admin: &Player, player: &Player) -> Vec<v1::Report> {
    call!(admin.admin().list_reports(ListReportsRequest {
        subject_id: &player.id
    }))
    .await
    .unwrap()
    .reports
}

async fn a_cheat_is_reported_and_held_off_the_leaderboard_until_an_admin_decides(
    back_end: BackEnd,
) {
    let site = Site::start_with(back_end, &["--no-rate-limits"]);
    let admin = site.make_admin("admin").await;
    let [ada, bob, puppet] = site.register(["ada", "bob", "puppet"]).await;
    for game in 0..16 {
        ada.host(&bob, None, true)
            .await
            .lose_in_earnest([&ada, &bob][game % 2])
            .await;
    }
    eventually("two friends are ranked", async || {
        is_listed(&ada).await.then_some(())
    })
    .await;
    assert_eq!(admin.reports().await, []);

    for _ in 0..8 {
        win_at_once(&ada, &puppet).await;
    }
    let (report, games) = eventually("all eight are cited", async || {
        let report = reports_about(&admin, &ada).await.pop()?;
        let evidence = call!(admin.admin().get_report_evidence(GetReportEvidenceRequest {
            report_id: &report.id
        }))
        .await
        .unwrap();
        let games = evidence.evidence.unwrap().games;
        (games.len() == 8 && report.text.contains(": 8 of")).then_some((report, games))
    })
    .await;
    assert_eq!(
        (report.kind(), &report.author, report.has_evidence),
        (v1::ReportKind::FairPlay, &None, true)
    );
    assert_eq!(
        report.text,
        "In slow games of Breakthrough:\nBoosting: 8 of the last 10 rated games were wins that the opponent gave up within 6 moves."
    );
    let v1::SuspectGame {
        opponent,
        won,
        plies,
        opponent_is_new,
        shares_address,
        ..
    } = games[0].clone();
    assert_eq!(
        (
            &*opponent.unwrap().name,
            won,
            plies,
            opponent_is_new,
            shares_address
        ),
        ("puppet", true, 2, true, true)
    );
    assert!(
        reports_about(&admin, &puppet).await[0]
            .text
            .contains("Sandbagging")
    );
    assert_eq!(
        (
            reports_about(&admin, &ada).await.len(),
            reports_about(&admin, &bob).await.len()
        ),
        (1, 0)
    );
    eventually("the cheat is unlisted", async || {
        (!is_listed(&ada).await).then_some(())
    })
    .await;
    assert!(is_listed(&bob).await);

    // Showing one's ratings again is no way back.
    let preferences = v1::Preferences {
        hide_ratings: Some(false),
        ..Default::default()
    };
    call!(ada.profiles().update_preferences(UpdatePreferencesRequest {
        preferences: preferences
    }))
    .await
    .unwrap();
    win_at_once(&ada, &puppet).await;
    ada.rating_after(25).await;
    assert!(!is_listed(&ada).await);

    call!(admin.admin().resolve_report(ResolveReportRequest {
        report_id: &report.id,
        status: v1::ReportStatus::Closed
    }))
    .await
    .unwrap();
    eventually("they are back", async || {
        is_listed(&ada).await.then_some(())
    })
    .await;
    for _ in 0..6 {
        assert_eq!(
            reports_about(&admin, &ada).await.len(),
            1,
            "what has been judged does not count again"
        );
        win_at_once(&ada, &puppet).await;
    }
    eventually("a new run is reported", async || {
        (reports_about(&admin, &ada).await.len() == 2).then_some(())
    })
    .await;
}

#[tokio::test]
async fn losses_in_another_game_hide_nothing_and_the_server_s_resignations_do_not_count() {
    let site = Site::start_with(BackEnd::Embedded, &["--no-rate-limits"]);
    let admin = site.make_admin("admin").await;
    let [ada, leaver, cheat, puppet] = site.register(["ada", "leaver", "cheat", "puppet"]).await;
    for _ in 0..7 {
        ada.host(&leaver, None, true).await.play("a2a3 a7a6").await;
    }
    call!(
        leaver
            .accounts()
            .close_account(CloseAccountRequest { password: PASSWORD })
    )
    .await
    .unwrap();
    ada.rating_after(7).await;
    for _ in 0..6 {
        win_at_once(&cheat, &puppet).await;
        let reversi = v1::CreateChallengeRequest {
            variant: v1::Variant::Reversi.into(),
            rated: true,
            ..Default::default()
        };
        let mut thrown = cheat.host_on(&puppet, reversi).await;
        thrown.play("f5 d6").await;
        cheat.resign(&thrown.game.id).await.unwrap();
    }
    eventually("the cheat is reported", async || {
        reports_about(&admin, &cheat).await.pop()
    })
    .await;
    assert_eq!(reports_about(&admin, &ada).await, []);
}

async fn totals(player: &Player) -> Vec<(i32, i32)> {
    let statistics = call!(player.results().get_statistics(GetStatisticsRequest {}))
        .await
        .unwrap()
        .statistics;
    statistics
        .iter()
        .map(|totals| (totals.wins, totals.losses))
        .collect()
}

async fn one_action_undoes_a_cheat_and_everything_agrees(back_end: BackEnd) {
    let site = Site::with_movable_clock_and(back_end, &["--no-rate-limits"]).await;
    let admin = site.make_admin("admin").await;
    let [cheat, puppet, victim, other] =
        site.register(["cheat", "puppet", "victim", "other"]).await;
    let earlier = win_at_once(&other, &cheat).await;
    let before = cheat.rating_after(1).await.rating;
    site.skip(60);
    let start = site.time_in(0);
    // More than one delivery annuls.
    for _ in 0..52 {
        win_at_once(&cheat, &puppet).await;
    }
    win_at_once(&cheat, &victim).await;
    let lost = 1500.0 - victim.rating_after(1).await.rating;
    cheat.host(&victim, None, false).await.lose(&victim).await;
    win_at_once(&victim, &other).await;
    let then = victim.rating_after(2).await.rating;
    cheat.rating_after(54).await;

    let annul = async |validate_only: bool| {
        let request = call!(admin.results().annul_player_games(AnnulPlayerGamesRequest {
            player_id: &cheat.id,
            start_time: start,
            reason: "Puppets",
            validate_only: validate_only
        }));
        request.await.unwrap().game_count
    };
    assert_eq!(
        [annul(true).await, annul(true).await, annul(false).await],
        [53; 3]
    );
    let rating = async |player: &Player, games| {
        eventually("the games are annulled", async || {
            player
                .list_ratings(&player.id)
                .await
                .unwrap()
                .pop()
                .filter(|rating| rating.games == games)
        })
        .await
    };
    assert!((rating(&cheat, 1).await.rating - before).abs() < 1e-6);
    let now = rating(&victim, 1).await.rating;
    assert!((now - then - lost).abs() < 1e-6);
    assert_eq!(annul(false).await, 0);
    assert!(!other.get_game(&earlier.id).await.unwrap().annulled);

    let chart: Vec<_> = victim
        .rating_changes()
        .await
        .into_iter()
        .filter(|change| !change.annulled)
        .collect();
    assert!(
        chart.len() == 1
            && (chart[0].rating_before - 1500.0).abs() < 1e-6
            && (chart[0].rating_after - now).abs() < 1e-6,
        "{chart:?}"
    );
    assert_eq!(
        [
            totals(&cheat).await,
            totals(&victim).await,
            totals(&puppet).await
        ],
        [vec![(1, 1)], vec![(1, 1)], vec![]]
    );
    let told = format!(
        "An admin annulled the Breakthrough game of cheat and victim. You have {lost:.0} rating points back."
    );
    assert_eq!(victim.notices(1).await, [told]);
    assert_eq!(
        admin.audit_log(2).await[1..],
        ["admin annulled 53 rated games of cheat. Reason: Puppets"]
    );
}

#[tokio::test]
async fn an_address_is_stored_only_as_a_hash() {
    let site = Site::start_with(BackEnd::Embedded, &["--trusted-proxy=127.0.0.0/8"]);
    let [ada] = site.register(["ada"]).await;
    let bearer = format!("Bearer {}", ada.token().unwrap());
    let from = ("x-forwarded-for", "198.51.100.77");
    let post = async |rpc, headers: &[_], body| {
        plain_http::post_json(&site.url, rpc, headers, body)
            .await
            .status
    };
    assert_eq!(
        post(
            "PlayerService/GetPlayer",
            &[from, ("authorization", &bearer)],
            serde_json::json!({})
        )
        .await,
        200
    );
    assert_eq!(
        post(
            "PlayerService/Login",
            &[from],
            serde_json::json!({"name": "ada", "password": "wrong"})
        )
        .await,
        401
    );
    assert_eq!(
        post(
            "SiteService/ContactAdmins",
            &[from],
            serde_json::json!({"text": "from a visitor"})
        )
        .await,
        200
    );
    // Addresses are written twice a second.
    tokio::time::sleep(Duration::from_secs(1)).await;
    let files = site.files();
    assert!(files.contains("from a visitor") && !files.contains(from.1));
}

#[tokio::test]
async fn a_player_who_copies_the_engine_stands_out_beside_the_others() {
    let site = Site::with_movable_clock_and(BackEnd::Embedded, &["--no-rate-limits"]).await;
    let admin = site.make_admin("admin").await;
    let [cheat, honest] = site.register(["cheat", "honest"]).await;
    let compare = async || {
        let mut stream = call!(admin.bots().compare_with_engine(CompareWithEngineRequest {
            player_id: &cheat.id
        }))
        .await
        .unwrap();
        loop {
            if let Some(Event::Comparison(comparison)) =
                next(&mut stream).await.unwrap().unwrap().event
            {
                return comparison;
            }
        }
    };
    assert_eq!(compare().await, v1::EngineComparison::default());
    let mut engine = Engine::new(1);
    for round in 0..5 {
        let mut table = cheat.host(&honest, None, true).await;
        let mut game = Game::new(Position::start(Variant::Breakthrough));
        for ply in 0..18 {
            let legal = game.legal_moves();
            let (played, seconds) = match ply % 2 {
                0 => (
                    engine.analyse(&game, Limits::nodes(30_000)).unwrap().best,
                    60,
                ),
                _ => (
                    legal[(7 * ply + 11 * round) % legal.len()],
                    1 + (ply * ply * (round + 1)) as u64 % 200,
                ),
            };
            site.skip(seconds);
            game.play(played).unwrap();
            table.play(&played.to_string()).await;
            if game.outcome().is_some() {
                break;
            }
        }
        let _ = honest.resign(&table.game.id).await;
    }
    cheat.rating_after(5).await;
    let comparison = compare().await;
    assert_eq!(
        (comparison.variant(), comparison.speed()),
        (v1::Variant::Breakthrough, v1::Speed::Slow)
    );
    let [suspect, other] = [comparison.player.as_ref().unwrap(), &comparison.others[0]];
    let share = |sample: &v1::PlaySample| {
        f64::from(sample.engine_move_count) / f64::from(sample.move_count)
    };
    assert!(share(suspect) > 0.4 && share(other) < 0.2, "{comparison:?}");
    assert!(
        suspect.time_variation() < 0.1 && other.time_variation() > 0.4,
        "{comparison:?}"
    );
    assert!(suspect.rating > 1500 && other.player.as_ref().unwrap().name == "honest");
    assert_eq!(admin.reports().await, []);
}
