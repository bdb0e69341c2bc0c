//! What a release stored opens whole, and plays on. `tests/releases` holds each site, with the answers
//! that its own server gave.

use std::{fs, path::PathBuf, process::Command};

use serde_json::{Value, json};
use turnstone_api::v1::{self, GameFilter};
use turnstone_domain::{Clock, Timestamp};
use turnstone_test_stores::{PostgresDatabase, RedisServer, run};

use crate::{
    bots, every_game,
    harness::{plain_http::post_json, *},
    ladders,
};

on_both_back_ends!(a_site_of_format_1_opens_whole_and_plays_on);

#[tokio::test]
#[ignore = "needs PostgreSQL: use tests/run"]
async fn competitions_are_added_only_once_the_last_release_has_stopped() {
    let postgres = PostgresDatabase::create();
    let url = postgres.url() + "?application_name=turnstone";
    let last_release = turnstone_storage::Database::open_postgres(&url, 1).unwrap();
    last_release.ping().await.unwrap();
    let site = Site::start_on(Stores::Cluster(postgres, RedisServer::start()), &[]);
    let visitor = site.visitor();
    let counts = async || {
        let ladders = call!(visitor.ladders().list_ladders(ListLaddersRequest {}));
        let tournaments = call!(
            visitor
                .tournaments()
                .list_tournaments(ListTournamentsRequest {})
        );
        [
            ladders.await.unwrap().ladders.len(),
            tournaments.await.unwrap().tournaments.len(),
        ]
    };
    assert_eq!(counts().await, [0, 0]);
    drop(last_release);
    let games = turnstone_rules_core::Variant::ALL.len();
    eventually("each game has both", async || {
        (counts().await == [games; 2]).then_some(())
    })
    .await;
}

/// They follow the time of day, or who is here.
const PASSING: [&str; 4] = ["asOf", "here", "window", "totalCount"];
/// They run on from the moment at which the site was stored.
const RUNNING: [&str; 6] = [
    "blackRemaining",
    "whiteRemaining",
    "remaining",
    "deadline",
    "blackVacationEndTime",
    "endTime",
];

struct Stored {
    site: Site,
    record: Value,
}

impl Stored {
    async fn open(format: &str, back_end: BackEnd) -> Self {
        let folder = PathBuf::from(env!("CARGO_MANIFEST_DIR"))
            .join("../../tests/releases")
            .join(format);
        let unpack = |name: &str, to: PathBuf| {
            let unpacked = Command::new("gzip")
                .arg("-dc")
                .arg(folder.join(name))
                .stdout(fs::File::create(to).unwrap())
                .status();
            assert!(unpacked.unwrap().success());
        };
        let stores = Stores::new(back_end);
        let answers = match &stores {
            Stores::Embedded(data) => {
                unpack("sqlite.db.gz", data.path().join("turnstone.db"));
                "sqlite.json"
            }
            Stores::Cluster(postgres, _) => {
                let dump = tempfile::NamedTempFile::new().unwrap();
                unpack("postgres.sql.gz", dump.path().into());
                run(Command::new("psql")
                    .args([
                        &postgres.url(),
                        "--no-psqlrc",
                        "--single-transaction",
                        "--set=ON_ERROR_STOP=1",
                        "--file",
                    ])
                    .arg(dump.path()));
                "postgres.json"
            }
        };
        let record: Value =
            serde_json::from_slice(&fs::read(folder.join(answers)).unwrap()).unwrap();
        let clock = Clock::default();
        clock.set(Timestamp(record["time_ms"].as_i64().unwrap()));
        Self {
            site: Site::in_process(
                stores,
                clock,
                &[
                    "--public-url=https://turnstone.example",
                    &SmtpServer::new().setting(),
                ],
            )
            .await,
            record,
        }
    }

    fn id(&self, label: &str) -> &str {
        self.record["ids"][label].as_str().unwrap()
    }

    fn player(&self, name: &str) -> Player {
        let field = |key: &str| self.record["players"][name][key].as_str().unwrap();
        Player {
            id: field("id").into(),
            client: self.site.visitor().with_token(field("token")),
        }
    }

    fn player_with_id(&self, id: &str) -> Player {
        let mut players = self.record["players"].as_object().unwrap().iter();
        self.player(players.find(|(_, player)| player["id"] == id).unwrap().0)
    }

    async fn table(&self, label: &str) -> Table {
        let game = self.site.visitor().get_game(self.id(label)).await.unwrap();
        let [black, white] =
            [&game.black, &game.white].map(|side| self.player_with_id(&side.as_ref().unwrap().id));
        Table { game, black, white }
    }

    async fn ask(&self, rpc: &str, name: Option<&str>, request: Value) -> Value {
        let token = name.map(|name| format!("Bearer {}", self.player(name).token().unwrap()));
        let headers: Vec<_> = token
            .iter()
            .map(|token| ("authorization", &**token))
            .collect();
        post_json(&self.site.url, rpc, &headers, request)
            .await
            .json()
    }

    /// What today's server does of its own accord to this site, as CHANGELOG.md says.
    fn is_changed_on_purpose(&self, read: &Value) -> bool {
        let rpc = read["rpc"].as_str().unwrap();
        let answer = read["response"].to_string();
        let is_of_competition = ["Ladder", "Tournament", "RatingService/ListLeaderboard"]
            .iter()
            .any(|start| rpc.starts_with(start));
        let concerned = [
            &*self.player("suspended").id,
            self.id("tournament.open"),
            self.id("ladder.main"),
            "leaver's cup",
        ];
        read["request"]["gameId"] == self.id("game.live_sections_unmoved")
            || is_of_competition
                && rpc != "LadderService/ListRankEvents"
                && concerned.iter().any(|text| answer.contains(text))
    }
}

/// A duration or a time, in seconds.
fn as_seconds(value: &Value) -> f64 {
    let text = value.as_str().unwrap();
    text.strip_suffix('s').map_or_else(
        || seconds(text.parse().ok()),
        |number| number.parse().unwrap(),
    )
}

/// Lists of games, pools, ladders and tournaments have gained the games that format 1 lacks.
fn leave_out_later_games(answer: &mut Value) {
    let is_later = |variant: &Value| {
        let variant = variant.as_str().and_then(v1::Variant::from_str_name);
        variant > Some(v1::Variant::Breakthrough)
    };
    let fields = answer.as_object_mut().unwrap().values_mut();
    for list in fields.filter_map(Value::as_array_mut) {
        list.retain(|item| !is_later(&item["variant"]) && !is_later(&item["settings"]["variant"]));
    }
}

/// Notes each part of the released answer that today's lacks or has changed. New fields are allowed.
fn compare(place: &str, released: &Value, today: &Value, differences: &mut Vec<String>) {
    match (released, today) {
        (Value::Object(fields), Value::Object(_)) => {
            for (key, value) in fields
                .iter()
                .filter(|(key, _)| !PASSING.contains(&key.as_str()))
            {
                let is_near = RUNNING.contains(&key.as_str())
                    && today[key].is_string()
                    && (as_seconds(value) - as_seconds(&today[key])).abs() < 120.0;
                if !is_near {
                    compare(&format!("{place}.{key}"), value, &today[key], differences);
                }
            }
        }
        (Value::Array(items), Value::Array(others)) if items.len() == others.len() => {
            for (index, (item, other)) in items.iter().zip(others).enumerate() {
                compare(&format!("{place}[{index}]"), item, other, differences);
            }
        }
        // A deviation grows with each idle moment.
        (Value::Number(number), Value::Number(other))
            if (number.as_f64().unwrap() - other.as_f64().unwrap()).abs() < 0.01 => {}
        _ if released == today => {}
        _ => differences.push(format!("{place}: was {released}, is {today}")),
    }
}

async fn a_site_of_format_1_opens_whole_and_plays_on(back_end: BackEnd) {
    let stored = Stored::open("format-1", back_end).await;
    it_gives_the_same_answers(&stored).await;
    every_game::has_a_ladder_and_a_tournament(&stored.site).await;
    its_bots_get_no_challenge_to_a_later_game(&stored).await;
    its_credentials_work(&stored).await;
    its_suspended_and_closed_players_get_todays_treatment(&stored).await;
    its_games_and_competitions_go_on(&stored).await;
}

async fn it_gives_the_same_answers(stored: &Stored) {
    let mut differences = Vec::new();
    let mut compared = 0;
    let reads = stored.record["reads"].as_array().unwrap();
    for read in reads
        .iter()
        .filter(|read| !stored.is_changed_on_purpose(read))
    {
        let rpc = read["rpc"].as_str().unwrap();
        let mut today = stored
            .ask(rpc, read["as"].as_str(), read["request"].clone())
            .await;
        leave_out_later_games(&mut today);
        compare(
            &format!("{rpc} {}", read["request"]),
            &read["response"],
            &today,
            &mut differences,
        );
        compared += 1;
    }
    assert!(differences.is_empty(), "{differences:#?}");
    assert!(compared > 120, "{compared}");
}

async fn its_bots_get_no_challenge_to_a_later_game(stored: &Stored) {
    let (bob, robot) = (stored.player("bob"), stored.player("robot"));
    let later = every_game::try_challenge(&bob, &robot.id, v1::Variant::Reversi).await;
    refused(
        later,
        tonic::Code::FailedPrecondition,
        v1::ErrorReason::PlayerUnavailable,
    );
    every_game::try_challenge(&bob, &robot.id, v1::Variant::Breakthrough)
        .await
        .unwrap();
    bots::challenge_computer(&bob, 1, v1::Variant::Reversi, None).await;
}

async fn its_credentials_work(stored: &Stored) {
    let visitor = stored.site.visitor();
    visitor.login("ada", PASSWORD).await.unwrap();
    // One was set in the composed form, and one decomposed.
    for name in ["creme", "brulee"] {
        for password in [
            "crème brûlée forever",
            "cre\u{300}me bru\u{302}le\u{301}e forever",
        ] {
            visitor.login(name, password).await.unwrap();
        }
    }
    let script = visitor.with_token(stored.id("api_token.ada"));
    assert_eq!(
        call!(script.players().get_player(GetPlayerRequest {}))
            .await
            .unwrap()
            .player
            .unwrap()
            .name,
        "ada"
    );
    call!(visitor.email().verify_email(VerifyEmailRequest {
        code: stored.id("code.verify_bob")
    }))
    .await
    .unwrap();
    call!(visitor.email().unsubscribe(UnsubscribeRequest {
        code: stored.id("code.unsubscribe_ada")
    }))
    .await
    .unwrap();
    call!(visitor.email().reset_password(ResetPasswordRequest {
        code: stored.id("code.reset_locked"),
        new_password: "battery staple"
    }))
    .await
    .unwrap();
}

async fn its_suspended_and_closed_players_get_todays_treatment(stored: &Stored) {
    ladders::await_order(&stored.player("ada"), "bob ada cyd dee").await;
    eventually("both are out of all lists", async || {
        let board = json!({ "variant": "VARIANT_BREAKTHROUGH", "speed": "SPEED_SLOW" });
        let board = stored
            .ask("RatingService/ListLeaderboard", None, board)
            .await
            .to_string();
        let entrants = json!({ "tournamentId": stored.id("tournament.open") });
        let entrants = stored
            .ask("TournamentService/ListStandings", None, entrants)
            .await
            .to_string();
        let titles = stored
            .ask("TournamentService/ListTournaments", None, json!({}))
            .await
            .to_string();
        assert!(
            board.contains("\"rival\"")
                && entrants.contains("\"ada\"")
                && titles.contains("slow_sections")
        );
        (!board.contains("\"suspended\"")
            && !entrants.contains("\"suspended\"")
            && !titles.contains("leaver's"))
        .then_some(())
    })
    .await;
}

async fn its_games_and_competitions_go_on(stored: &Stored) {
    stored.site.skip(60);
    stored
        .table("game.live_sections_unmoved")
        .await
        .play("a2a3")
        .await;
    let help = stored
        .ask("SiteService/GetPage", None, json!({ "slug": "clocks" }))
        .await
        .to_string();
    assert!(help.contains("a first move may be due early"), "{help}");

    let mut planned = stored.table("game.per_move").await;
    planned.play("e3e4").await;
    assert_eq!(planned.game.moves.last().unwrap(), "d6d5");

    let mut capped = stored.table("game.fischer").await;
    let game_id = &capped.game.id;
    let offer = call!(
        capped
            .black
            .games()
            .offer_takeback(OfferTakebackRequest { game_id: game_id })
    )
    .await
    .unwrap()
    .game
    .unwrap()
    .offers
    .remove(0);
    call!(capped.white.games().accept_offer(AcceptOfferRequest {
        game_id: game_id,
        offer_id: offer.id
    }))
    .await
    .unwrap();
    assert!(days(capped.reload().await.clocks.unwrap().black_remaining) > 2.9);

    let cyd = stored.player("cyd");
    let dee = stored.player("dee");
    cyd.accept_challenge(stored.id("challenge.direct"))
        .await
        .unwrap();
    let ticket = dee
        .create_ticket(v1::Variant::HasamiModern, None, true)
        .await
        .unwrap();
    // Beyond the first window.
    stored.site.skip(3601);
    assert_eq!(
        dee.await_ticket(&ticket.id).await.unwrap().status(),
        v1::TicketStatus::Matched
    );
    cyd.resign(stored.id("game.ladder_running")).await.unwrap();
    ladders::await_order(&cyd, "bob ada dee cyd").await;

    let players = [
        "ada", "bob", "cyd", "dee", "rival", "live1", "live2", "live3",
    ]
    .map(|name| stored.player(name));
    for label in ["slow_sections", "swiss", "knockout", "live_sections"] {
        let request = json!({ "tournamentId": stored.id(&format!("tournament.{label}")) });
        eventually("the tournament ends", async || {
            for player in &players {
                for game in player.list_games(GameFilter::Running, 50).await {
                    if request["tournamentId"] == game.origin_id {
                        player.resign(&game.id).await.unwrap();
                    }
                }
            }
            let answer = stored
                .ask("TournamentService/GetTournament", None, request.clone())
                .await;
            (answer["tournament"]["status"] == "TOURNAMENT_STATUS_FINISHED").then_some(())
        })
        .await;
    }
}
