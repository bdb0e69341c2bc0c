use std::{
    fs,
    process::{Command, Stdio},
    time::Duration,
};

use futures_util::TryStreamExt;
use tempfile::TempDir;
use turnstone_api::v1::{
    self, ChallengeStatus, EndReason, Entrants, GameFilter, TournamentFormat, TournamentStatus,
    Variant, watch_tournament_response::Event,
};
use turnstone_rules_core::record;
use turnstone_test_stores::Process;

use super::{ours, scripted};
use crate::{
    bot_competitions::with_a_tenth,
    bots::{play_badly, register_bot},
    every_game::try_challenge,
    harness::*,
    tournaments::{create, settings},
};

fn connect(site: &Site, engine: &str) -> Command {
    let mut command = turnstone();
    command
        .args(["connect", "--server", &site.url, "--engine", engine])
        .stdout(Stdio::null());
    command
}

async fn answer(player: &Player, challenge: v1::Challenge) -> v1::Challenge {
    let is_answered = |seen: &v1::Challenge| {
        let is_over = seen.status() == ChallengeStatus::Declined || !seen.game_id.is_empty();
        std::future::ready(seen.id == challenge.id && is_over)
    };
    let mut answers = player.watch_challenges().try_filter(is_answered);
    tokio::time::timeout(TIMEOUT, answers.try_next())
        .await
        .unwrap()
        .unwrap()
        .unwrap()
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_bot_plays_several_games_across_a_restart_of_the_server() {
    let mut site = Site::start(BackEnd::Embedded);
    let [ada] = site.register(["ada"]).await;
    let robot = register_bot(&site, "robot").await;
    let mut command = connect(&site, &ours("--variant RV --level 2"));
    let _bot = Process::spawn(command.env("TURNSTONE_TOKEN", robot.token().unwrap()));
    let other_game = try_challenge(&ada, &robot.id, Variant::Checkers)
        .await
        .unwrap();
    assert_eq!(
        answer(&ada, other_game).await.status(),
        ChallengeStatus::Declined
    );
    let mut games = Vec::new();
    for _ in 0..3 {
        let challenge = try_challenge(&ada, &robot.id, Variant::Reversi)
            .await
            .unwrap();
        games.push(answer(&ada, challenge).await.game_id);
    }
    futures_util::future::join_all(games.iter().map(|id| play_badly(&ada, id, 6))).await;
    site.binary().process.kill();
    site.binary().start_again();
    for ended in
        futures_util::future::join_all(games.iter().map(|id| play_badly(&ada, id, usize::MAX)))
            .await
    {
        assert_eq!(result(&ended).1, EndReason::PieceCount);
    }
}

#[tokio::test]
async fn an_engine_that_fails_is_asked_again_and_never_sees_the_token() {
    let site = Site::start(BackEnd::Embedded);
    let [ada] = site.register(["ada"]).await;
    let robot = register_bot(&site, "robot").await;
    let folder = TempDir::new().unwrap();
    // Its first two moves show that it plays Breakthrough. In the game it crashes, cheats, hangs, and wins.
    let action = "case $* in
        startpos) echo bestmove a2a3 ;;
        startpos*) echo bestmove h7h6 ;;
        *) echo \"token=$TURNSTONE_TOKEN\" >>tries
           case $(grep -c . tries) in 1) exit 1 ;; 2) echo bestmove a7a1 ;; 3) ;; *) echo bestmove a7a8 ;; esac ;;
        esac";
    let mut command = connect(&site, &scripted(folder.path(), "flaky", action));
    let _bot = Process::spawn(
        command
            .arg("--millis=10")
            .env("TURNSTONE_TOKEN", robot.token().unwrap()),
    );
    let request = v1::CreateChallengeRequest {
        opponent_id: robot.id.clone(),
        variant: Variant::Breakthrough.into(),
        start_position: "7w/b7/8/8/8/8/8/8 b".into(),
        color: v1::Color::White.into(),
        time_control: per_move(20),
        ..Default::default()
    };
    let challenge = ada.create_challenge(request).await.unwrap();
    let mut table = Table::of(&answer(&ada, challenge).await.game_id, [&ada, &robot]).await;
    assert_eq!(
        result(table.await_end().await),
        (v1::Color::Black, EndReason::FarRow)
    );
    assert_eq!(
        fs::read_to_string(folder.path().join("tries")).unwrap(),
        "token=\n".repeat(4)
    );
}

#[tokio::test]
async fn it_refuses_a_persons_account_and_says_what_is_missing() {
    let site = Site::start(BackEnd::Embedded);
    let [ada] = site.register(["ada"]).await;
    let robot = register_bot(&site, "robot").await;
    for (token, options, cause) in [
        (ada.token().unwrap(), &[][..], "ada is not a bot's account"),
        ("", &[], "set TURNSTONE_TOKEN"),
        ("nonsense", &[], "cannot log in"),
        (
            robot.token().unwrap(),
            &["--tournament", "nonsense"],
            "cannot enter tournament \"nonsense\"",
        ),
    ] {
        let output = connect(&site, &ours(""))
            .args(options)
            .env("TURNSTONE_TOKEN", token)
            .output()
            .unwrap();
        let said = String::from_utf8(output.stderr).unwrap();
        assert!(!output.status.success() && said.contains(cause), "{said}");
    }
}

#[test]
fn an_address_without_its_scheme_is_refused_at_once() {
    let output = turnstone()
        .args(["connect", "--server", "127.0.0.1:1", "--engine", &ours("")])
        .env("TURNSTONE_TOKEN", "any")
        .output()
        .unwrap();
    let said = String::from_utf8(output.stderr).unwrap();
    assert!(
        !output.status.success() && said.contains("http://HOST:PORT"),
        "{said}"
    );
}

#[tokio::test]
async fn it_says_when_its_tournament_is_over() {
    let site = Site::start(BackEnd::Embedded);
    let [teacher] = site.register(["teacher"]).await;
    let robot = register_bot(&site, "robot").await;
    let terms = v1::TournamentSettings {
        entrants: Entrants::Bots.into(),
        ..settings(TournamentFormat::RoundRobin, 8)
    };
    let id = create(&teacher, terms).await.unwrap().id;
    let said = tempfile::NamedTempFile::new().unwrap();
    let mut command = connect(&site, &ours("--level 1"));
    command
        .args(["--tournament", &id])
        .env("TURNSTONE_TOKEN", robot.token().unwrap());
    let _bot = Process::spawn(command.stdout(said.reopen().unwrap()));
    let says = async |words| {
        eventually(words, async || {
            fs::read_to_string(&said)
                .unwrap()
                .contains(words)
                .then_some(())
        })
        .await
    };
    says("Entered ").await;
    call!(
        teacher
            .tournaments()
            .cancel_tournament(CancelTournamentRequest { tournament_id: &id })
    )
    .await
    .unwrap();
    says(" is cancelled. Its organiser called it off.").await;
}

#[tokio::test]
async fn a_bot_takes_up_an_invitation_and_climbs_a_ladder() {
    let site = Site::start(BackEnd::Embedded);
    let admin = site.make_admin("admin").await;
    let robot = register_bot(&site, "robot").await;
    let ladder = call!(admin.ladders().create_ladder(CreateLadderRequest {
        name: "Open",
        variant: Variant::Breakthrough,
        entrants: Entrants::HumansAndBots
    }));
    let ladder = ladder.await.unwrap().ladder.unwrap().id;
    call!(
        admin
            .ladders()
            .join_ladder(JoinLadderRequest { ladder_id: &ladder })
    )
    .await
    .unwrap();
    let terms = v1::TournamentSettings {
        entrants: Entrants::Bots.into(),
        ..settings(TournamentFormat::Swiss, 8)
    };
    let cup = create(&admin, terms).await.unwrap().id;
    call!(
        admin
            .tournaments()
            .invite_to_tournament(InviteToTournamentRequest {
                tournament_id: &cup,
                player_ids: [robot.id.clone()]
            })
    )
    .await
    .unwrap();
    let mut command = connect(&site, &ours("--level 1"));
    let _bot = Process::spawn(
        command
            .args(["--ladder", &ladder])
            .env("TURNSTONE_TOKEN", robot.token().unwrap()),
    );
    let game = eventually("it challenges", async || {
        admin.list_games(GameFilter::Running, 5).await.pop()
    })
    .await;
    assert_eq!(game.origin_id, ladder);
    let entered = call!(admin.tournaments().get_tournament(GetTournamentRequest {
        tournament_id: &cup
    }));
    assert_eq!(entered.await.unwrap().tournament.unwrap().player_count, 1);
}

#[tokio::test(flavor = "multi_thread", worker_threads = 2)]
async fn a_class_of_thirty_bots_plays_a_round_robin_with_no_forfeit() {
    const CLASS: usize = 30;
    let site = Site::start(BackEnd::Embedded);
    let [teacher] = site.register(["teacher"]).await;
    let terms = v1::TournamentSettings {
        entrants: Entrants::Bots.into(),
        // Good play makes its games the shortest.
        variant: Variant::HasamiClassic.into(),
        time_control: with_a_tenth(60),
        rated: true,
        ..settings(TournamentFormat::RoundRobin, CLASS as i32)
    };
    let id = create(&teacher, terms).await.unwrap().id;
    let start = |number| {
        let mut command = connect(&site, &ours("--variant HS --level 4"));
        command.args(["--tournament", &format!("{}/tournaments/{id}", site.url)]);
        Process::spawn(
            command
                .env("TURNSTONE_NAME", format!("student{number}"))
                .env("TURNSTONE_PASSWORD", PASSWORD),
        )
    };
    let _class: Vec<_> = (0..CLASS).map(start).collect();
    let watch = call!(
        teacher
            .tournaments()
            .watch_tournament(WatchTournamentRequest { tournament_id: &id })
    );
    let mut states = watch.await.unwrap();
    let mut last = v1::Tournament::default();
    let to_the_end = async {
        while let Some(message) = states.message().await.unwrap() {
            if let Some(Event::Tournament(state)) = message.event {
                last = state;
            }
        }
    };
    let ended = tokio::time::timeout(Duration::from_mins(8), to_the_end).await;
    assert!(
        ended.is_ok() && last.status() == TournamentStatus::Finished,
        "{last:?}"
    );

    let export = call!(
        teacher
            .tournaments()
            .export_tournament(ExportTournamentRequest { tournament_id: &id })
    );
    let export = export.await.unwrap();
    assert_eq!(export.table.matches(",bot,joined,").count(), CLASS);
    let games: Vec<_> = record::read(&export.records, None)
        .map(|record| record.unwrap().game)
        .collect();
    assert_eq!(games.len(), CLASS * (CLASS - 1) / 2);
    assert!(
        games.iter().all(|game| game.outcome().is_some()),
        "all end on the board"
    );
}
