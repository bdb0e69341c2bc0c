use std::{
    io::{BufRead, BufReader},
    panic::AssertUnwindSafe,
    process::{Command, Stdio},
};

use futures_util::{FutureExt, TryStreamExt};
use serde_json::json;
use tonic::Code;
use turnstone_api::v1::{self, ErrorReason, Variant};
use turnstone_client::Client;
use turnstone_test_stores::{PostgresDatabase, PostgresServer, Process, RedisCluster, free_port};

use crate::{
    harness::{plain_http::*, *},
    main_story::play_every_variant,
};

cluster_tests!(
    the_main_story_runs_on_separate_services,
    a_move_through_one_replica_reaches_a_watcher_on_another,
    a_replica_never_trusts_its_memory_of_a_game,
    the_queue_and_the_hints_work_on_redis_cluster,
    a_service_answers_only_to_the_cluster_secret,
    the_secret_is_rotated_without_a_failed_call,
    revocations_and_wrong_passwords_hold_across_gateways,
    a_service_waits_for_a_database_that_starts_later,
    one_command_starts_a_local_cluster,
);

async fn the_main_story_runs_on_separate_services() {
    let cluster = Cluster::start(
        "gateway gateway player player game game ladder ladder matchmaking matchmaking",
    )
    .await;
    play_every_variant(&cluster.load_balancer().url()).await;
}

/// Two whole servers on shared stores, so each call stays in the process that it reached.
fn two_replicas(postgres: &PostgresDatabase, redis_url: Option<String>) -> [Binary; 2] {
    let stores = [
        Some(format!("--database-url={}", postgres.url())),
        redis_url.map(|url| format!("--redis-url={url}")),
    ];
    [(); 2].map(|()| {
        Binary::serve(
            stores
                .iter()
                .flatten()
                .map(String::as_str)
                .chain(["--listen=127.0.0.1:0"]),
        )
    })
}

async fn play_across(here: &Binary, there: &Binary) {
    let ada = Player::register(&here.url, "ada").await;
    let bob = Player::register(&there.url, "bob").await;
    for variant in VARIANTS {
        let mut table = ada.meet(&bob, variant, None).await;
        let mut states = table.white.watch_game(&table.game.id);
        let mut mine = table
            .white
            .watch_my_games()
            .try_filter(|game| std::future::ready(game.variant() == variant));
        for stream in [states.try_next().await, mine.try_next().await] {
            assert_eq!(stream.unwrap().unwrap().version, 1);
        }
        table.play("a2a3").await;
        for stream in [states.try_next().await, mine.try_next().await] {
            assert_eq!(stream.unwrap().unwrap().moves, ["a2a3"]);
        }
    }
}

async fn a_move_through_one_replica_reaches_a_watcher_on_another() {
    let Stores::Cluster(postgres, redis) = &Stores::new(BackEnd::Cluster) else {
        unreachable!()
    };
    let [here, there] = two_replicas(postgres, Some(redis.url()));
    play_across(&here, &there).await;

    // Without Redis, only the polling can tell.
    let postgres = PostgresDatabase::create();
    let [here, there] = two_replicas(&postgres, None);
    play_across(&here, &there).await;
}

async fn a_replica_never_trusts_its_memory_of_a_game() {
    let Stores::Cluster(postgres, redis) = &Stores::new(BackEnd::Cluster) else {
        unreachable!()
    };
    let [here, there] = two_replicas(postgres, Some(redis.url()));
    let [ada, bob] = Player::register_all(&here.url, ["ada", "bob"]).await;
    let ada_there = ada.through(&there.url);
    let bob_there = bob.through(&there.url);
    let game = ada.host(&bob, None, false).await.game;
    let mut states = bob.watch_game(&game.id);
    states.try_next().await.unwrap();
    let play = async |player: &Player, text| player.try_move(&game, text, None).await;

    // Here it is remembered as Black's turn.
    play(&ada_there, "a2a3").await.unwrap();
    assert_eq!(states.try_next().await.unwrap().unwrap().moves, ["a2a3"]);
    refused(
        play(&ada, "b2b3").await,
        Code::FailedPrecondition,
        ErrorReason::NotYourTurn,
    );
    play(&bob, "a7a6").await.unwrap();
    // Two moves on, the turn fits again, and the board does not.
    play(&ada_there, "b2b3").await.unwrap();
    play(&bob_there, "b7b6").await.unwrap();
    refused(
        play(&ada, "b2b3").await,
        Code::InvalidArgument,
        ErrorReason::IllegalMove,
    );
    let moves = play(&ada, "c2c3").await.unwrap().moves;
    assert_eq!(moves, ["a2a3", "a7a6", "b2b3", "b7b6", "c2c3"]);
    ada_there.resign(&game.id).await.unwrap();
    refused(
        play(&bob, "c7c6").await,
        Code::FailedPrecondition,
        ErrorReason::GameOver,
    );
    let last = states.try_collect::<Vec<_>>().await.unwrap().pop().unwrap();
    assert_eq!((last.outcome.is_some(), last.moves), (true, moves));
}

async fn the_queue_and_the_hints_work_on_redis_cluster() {
    let postgres = PostgresDatabase::create();
    let redis = RedisCluster::start();
    let dead_node_first = format!("redis://127.0.0.1:{},{}", free_port(), redis.url());
    let [here, there] = two_replicas(&postgres, Some(dead_node_first));
    play_across(&here, &there).await;

    let [cyd] = Player::register_all(&here.url, ["cyd"]).await;
    for days in 1..=20 {
        cyd.queue(per_move(days * DAY)).await;
    }
    for node in &redis.nodes {
        assert!(
            node.command(&["keys", "turnstone:queue:{*"])
                .contains("KB:"),
            "the pools spread over the nodes"
        );
    }
    let listeners = |node: &turnstone_test_stores::RedisServer| {
        node.command(&["pubsub", "shardnumsub", "turnstone:hints:game"])
    };
    assert!(
        redis
            .nodes
            .iter()
            .any(|node| listeners(node).ends_with("\n2\n"))
    );
}

async fn a_service_answers_only_to_the_cluster_secret() {
    let cluster = Cluster::start("gateway,player game").await;
    let [whole, game] = ["gateway,player", "game"].map(|role| cluster.urls(role).remove(0));
    let direct = Client::new(&game)
        .unwrap()
        .rules()
        .list_variants(v1::ListVariantsRequest {})
        .await;
    refused(
        direct,
        Code::Unauthenticated,
        ErrorReason::ClusterSecretRequired,
    );

    let path = "/turnstone.internal.v1.PlayerInternalService/GetPlayers";
    let offer = async |secret| {
        let headers = [
            ("content-type", "application/grpc"),
            ("x-turnstone-cluster-secret", secret),
        ];
        send(&whole, "POST", path, &headers, framed(b""))
            .await
            .headers
            .get("grpc-status")
            .cloned()
    };
    assert_eq!(
        (offer("a guess").await.unwrap(), offer(SECRET).await),
        (16.into(), None)
    );

    assert_eq!(
        post_json(&whole, "RulesService/ListVariants", &[], json!({}))
            .await
            .status,
        200
    );
    assert_eq!(
        post_json(&whole, "MatchmakingService/ListPools", &[], json!({}))
            .await
            .json()["code"],
        "unavailable"
    );
}

async fn the_secret_is_rotated_without_a_failed_call() {
    let mut cluster = Cluster::start("gateway gateway game game").await;
    for secrets in [
        format!("{SECRET},the-secret-to-come"),
        format!("the-secret-to-come,{SECRET}"),
        "the-secret-to-come".to_owned(),
    ] {
        for index in 0..cluster.replicas.len() {
            let replica = &mut cluster.replicas[index].1;
            replica.set("TURNSTONE_CLUSTER_SECRET", &secrets);
            tokio::task::block_in_place(|| assert!(replica.terminate().success()));
            replica.start_again();
            for url in cluster.urls("gateway").iter().cycle().take(8) {
                assert_eq!(
                    post_json(url, "RulesService/ListVariants", &[], json!({}))
                        .await
                        .status,
                    200
                );
            }
        }
    }
    let stale = cluster.replica("gateway", 0);
    stale.set("TURNSTONE_CLUSTER_SECRET", SECRET);
    stale.process.kill();
    stale.start_again();
    assert_eq!(
        post_json(&stale.url, "RulesService/ListVariants", &[], json!({}))
            .await
            .reason(),
        "SERVICE_UNAVAILABLE"
    );
}

async fn revocations_and_wrong_passwords_hold_across_gateways() {
    let mut cluster = Cluster::start("gateway gateway player player game").await;
    let [ada] = cluster.register(["ada"]).await;
    let elsewhere = ada.through(&cluster.urls("gateway")[1]);
    let mut stream = elsewhere
        .games()
        .watch_my_games(v1::WatchMyGamesRequest {})
        .await
        .unwrap()
        .into_inner();
    next(&mut stream).await.unwrap();
    // No hint can tell the second gateway.
    cluster.redis.stop();
    ada.players().logout(v1::LogoutRequest {}).await.unwrap();
    refused(
        next(&mut stream).await,
        Code::Unauthenticated,
        ErrorReason::TokenInvalid,
    );
    refused(
        elsewhere
            .create_ticket(Variant::Breakthrough, None, true)
            .await,
        Code::Unauthenticated,
        ErrorReason::TokenInvalid,
    );

    let mut statuses = Vec::new();
    for url in cluster.urls("gateway").iter().cycle().take(12) {
        let guess = json!({ "name": "ada", "password": "a guess" });
        statuses.push(
            post_json(url, "PlayerService/Login", &[], guess)
                .await
                .status
                .as_u16(),
        );
    }
    assert_eq!(statuses, [vec![401; 10], vec![429; 2]].concat());
}

async fn a_service_waits_for_a_database_that_starts_later() {
    let mut postgres = PostgresServer::start();
    let address = format!("127.0.0.1:{}", free_port());
    postgres.crash();
    let mut command = turnstone();
    command.args(["--listen", &address, "--database-url", &postgres.url()]);
    let binary = Binary::launch(command);
    let url = format!("http://{address}");
    assert!(eventually("it is alive", async || is_serving(&url, "liveness").await).await);
    assert_eq!(is_serving(&url, "").await, Some(false));
    assert_eq!(
        post_json(&url, "RulesService/ListVariants", &[], json!({}))
            .await
            .status,
        503
    );
    let grpc_web = [("content-type", "application/grpc-web+proto")];
    let answer = plain_http::send(
        &url,
        "POST",
        "/turnstone.v1.RulesService/Ping",
        &grpc_web,
        plain_http::framed(&[]),
    )
    .await;
    assert_eq!(answer.headers["content-type"], "application/grpc-web+proto");
    assert_eq!(answer.headers["grpc-status"], "14");
    postgres.start_again();
    Player::register(&binary.ready().url, "ada").await;
}

async fn one_command_starts_a_local_cluster() {
    let mut script = Process::spawn(
        Command::new(concat!(
            env!("CARGO_MANIFEST_DIR"),
            "/../../scripts/local-cluster"
        ))
        .arg(turnstone_test_stores::free_ports(11).to_string())
        .env("TURNSTONE", turnstone().get_program())
        .stdout(Stdio::piped())
        .stderr(Stdio::null()),
    );
    let mut lines = BufReader::new(script.0.stdout.take().unwrap())
        .lines()
        .map(Result::unwrap);
    let url = lines
        .find_map(|line| Some(line.strip_prefix("listening on ")?.to_owned()))
        .unwrap();
    // The script must get to clean up, also after a failure.
    let played = AssertUnwindSafe(play_every_variant(&url))
        .catch_unwind()
        .await;
    script.signal("TERM");
    script.0.wait().unwrap();
    played.unwrap();
    assert_eq!(is_serving(&url, "liveness").await, None);
}
