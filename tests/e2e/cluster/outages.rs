use std::time::Duration;

use futures_util::{StreamExt, TryStreamExt, stream::FuturesUnordered};
use tokio::{task::block_in_place, time::sleep};
use tonic::Code;
use turnstone_api::v1::{self, ErrorReason, TicketStatus, Variant};

use crate::{bots, clocks::black_remaining, harness::*};

cluster_tests!(
    sigterm_fails_readiness_finishes_calls_and_ends_streams,
    readiness_follows_a_services_own_database,
    without_redis_games_go_on_and_tickets_wait,
    without_the_ladder_games_go_on_and_ratings_catch_up,
    a_match_shows_its_game_only_once_that_exists,
    an_outage_anywhere_on_a_moves_path_stops_the_clock,
    an_outage_in_front_of_the_gateway_stops_the_clock,
    a_wrong_probe_url_stops_no_clock_while_players_get_through,
    no_clock_runs_before_a_new_site_has_first_been_reached,
    an_outage_of_the_database_is_counted_while_it_lasts,
    nobody_is_paired_while_their_games_cannot_be_counted,
    the_computer_does_not_lose_on_time_while_its_service_is_down,
    the_computer_plays_on_when_one_of_its_replicas_dies,
    a_database_that_hangs_fails_readiness,
    a_frozen_replica_is_passed_over,
    calls_beyond_what_a_service_can_take_are_refused_at_once,
);

async fn sigterm_fails_readiness_finishes_calls_and_ends_streams() {
    let mut cluster = Cluster::start(Cluster::ONE_OF_EACH).await;
    let [ada, bob] = cluster.register(["ada", "bob"]).await;
    let table = ada.meet(&bob, Variant::Breakthrough, None).await;
    for role in ["game", "gateway"] {
        let watch = v1::WatchGameRequest {
            game_id: table.game.id.clone(),
        };
        let mut stream = ada
            .retry(|| async { ada.games().watch_game(watch.clone()).await })
            .await
            .unwrap();
        next(&mut stream).await.unwrap();
        // A call that is stuck behind a frozen service for as long as the gateway takes to leave.
        cluster.replica("ladder", 0).process.signal("STOP");
        let call = tokio::spawn({
            let ada = ada.clone();
            async move {
                ada.ratings()
                    .list_ratings(v1::ListRatingsRequest::default())
                    .await
            }
        });

        cluster.replica(role, 0).process.signal("TERM");
        cluster.await_readiness(role, false).await;
        refused(
            next(&mut stream).await,
            Code::Unavailable,
            ErrorReason::ServiceUnavailable,
        );
        cluster.replica("ladder", 0).process.signal("CONT");
        call.await.unwrap().unwrap();
        assert!(
            block_in_place(|| cluster.replica(role, 0).process.0.wait())
                .unwrap()
                .success()
        );
        cluster.replica(role, 0).start_again();
    }
}

async fn readiness_follows_a_services_own_database() {
    let mut cluster = Cluster::start(Cluster::ONE_OF_EACH).await;
    cluster.postgres.crash();
    for role in ["player", "game", "ladder", "matchmaking"] {
        cluster.await_readiness(role, false).await;
        assert_eq!(
            is_serving(&cluster.urls(role)[0], "liveness").await,
            Some(true)
        );
    }
    cluster.await_readiness("gateway", true).await;

    cluster.redis.stop();
    cluster.replica("player", 0).process.kill();
    cluster.postgres.start_again();
    for role in ["game", "ladder", "matchmaking"] {
        cluster.await_readiness(role, true).await;
    }
}

async fn without_redis_games_go_on_and_tickets_wait() {
    let mut cluster =
        Cluster::start("gateway player game game ladder matchmaking matchmaking").await;
    let [ada, bob, cyd] = cluster.register(["ada", "bob", "cyd"]).await;
    let mut table = ada.meet(&bob, Variant::Breakthrough, None).await;
    let queued_before = cyd.queue(per_move(DAY)).await;
    let states = cyd.watch_game(&table.game.id);
    cluster.redis.stop();

    let queued_during = ada.queue(per_move(DAY)).await;
    table.play("a2a3 a7a6 b2b3").await;
    assert_eq!(
        states
            .try_skip_while(|game| std::future::ready(Ok(game.version < 4)))
            .next()
            .await
            .unwrap()
            .unwrap()
            .version,
        4
    );
    assert_eq!(
        ada.ticket(&queued_during.id).await.status(),
        TicketStatus::Waiting
    );

    cluster.redis.start_again();
    let matched = eventually("they are matched", async || {
        Some(ada.ticket(&queued_during.id).await.game_id).filter(|id| !id.is_empty())
    })
    .await;
    assert_eq!(cyd.ticket(&queued_before.id).await.game_id, matched);
}

async fn without_the_ladder_games_go_on_and_ratings_catch_up() {
    let mut cluster = Cluster::start(Cluster::ONE_OF_EACH).await;
    let [ada, bob] = cluster.register(["ada", "bob"]).await;
    cluster.replica("ladder", 0).process.kill();
    for _ in 0..3 {
        ada.meet(&bob, Variant::Breakthrough, None)
            .await
            .lose(&bob)
            .await;
    }
    cluster.replica("game", 0).process.kill();
    cluster.replica("game", 0).start_again();
    cluster.replica("ladder", 0).start_again();
    crate::ratings::assert_unbroken_history(&ada, 3).await;
}

async fn a_match_shows_its_game_only_once_that_exists() {
    let mut cluster = Cluster::start(Cluster::ONE_OF_EACH).await;
    let [ada, bob] = cluster.register(["ada", "bob"]).await;
    cluster
        .postgres
        .execute("CREATE FUNCTION refuse() RETURNS trigger LANGUAGE plpgsql AS 'BEGIN RAISE cannot_connect_now; END';
         CREATE TRIGGER refuses BEFORE INSERT ON games EXECUTE FUNCTION refuse()");
    let first = ada.queue(None).await;
    let second = bob.queue(None).await;
    assert_eq!(
        (second.status(), second.game_id.as_str()),
        (TicketStatus::Waiting, "")
    );
    cluster.replica("game", 0).process.kill();
    cluster.postgres.execute("DROP TRIGGER refuses ON games");
    let too_late = ada
        .matchmaking()
        .cancel_ticket(v1::CancelTicketRequest {
            ticket_id: first.id.clone(),
        })
        .await;
    refused(too_late, Code::Unavailable, ErrorReason::ServiceUnavailable);

    cluster.replica("game", 0).start_again();
    ada.get_game(&bob.await_ticket(&second.id).await.unwrap().game_id)
        .await
        .unwrap();
    assert_eq!(
        ada.cancel_ticket(&first.id).await.unwrap().status(),
        TicketStatus::Matched
    );
}

async fn an_outage_anywhere_on_a_moves_path_stops_the_clock() {
    const OUTAGE: Duration = Duration::from_secs(3);
    let mut cluster = Cluster::start(Cluster::ONE_OF_EACH).await;
    let [ada, bob] = cluster.register(["ada", "bob"]).await;
    let mut table = ada.meet(&bob, Variant::Breakthrough, fischer(600, 0)).await;
    table.play("a2a3 a7a6").await;
    let deadline = |game: &v1::Game| seconds(game.clocks.unwrap().deadline);
    for part in ["gateway", "player", "game", "postgres"] {
        let before = deadline(&table.game);
        match part {
            "postgres" => cluster.postgres.crash(),
            role => cluster.replica(role, 0).process.kill(),
        }
        sleep(OUTAGE).await;
        match part {
            "postgres" => cluster.postgres.start_again(),
            role => cluster.replica(role, 0).start_again(),
        }
        eventually("the clocks run", async || {
            (!table.reload().await.clocks.unwrap().paused).then_some(())
        })
        .await;
        let gained = deadline(&table.game) - before;
        assert!(
            gained >= OUTAGE.as_secs_f64(),
            "{part} was down, and the deadline moved by only {gained} s"
        );
    }
}

async fn an_outage_in_front_of_the_gateway_stops_the_clock() {
    let address = format!("127.0.0.1:{}", turnstone_test_stores::free_port());
    let ingress = Proxy::start(vec![address.clone()]);
    let stores = Stores::new(BackEnd::Embedded);
    let settings = [
        format!("--listen={address}"),
        format!("--public-url={}", ingress.url()),
        "--trusted-proxy=127.0.0.1".into(),
    ];
    let server = Binary::serve([stores.arguments(), settings.into()].concat());
    let [ada, bob] = Player::register_all(&server.url, ["ada", "bob"]).await;
    let mut table = ada.meet(&bob, Variant::Breakthrough, fischer(600, 0)).await;
    let mut running_deadline = async || {
        let clocks = table.reload().await.clocks.unwrap();
        (!clocks.paused).then(|| seconds(clocks.deadline))
    };
    let before = eventually("the clocks run", &mut running_deadline).await;
    ingress.lose_replies(Duration::from_secs(3)).await;
    let gained = eventually("the clocks run again", &mut running_deadline).await - before;
    assert!(gained >= 2.9, "{gained}");
}

async fn a_wrong_probe_url_stops_no_clock_while_players_get_through() {
    let nowhere = format!(
        "--probe-url=http://127.0.0.1:{}",
        turnstone_test_stores::free_port()
    );
    let metrics = format!("127.0.0.1:{}", turnstone_test_stores::free_port());
    let mut site = Site::start_with(BackEnd::Embedded, &[&nowhere, "--metrics-listen", &metrics]);
    let log = site.binary().log();
    assert!(
        log.contains("clocks wait") && log.contains("Connection refused"),
        "{log}"
    );
    let mut table = site.table(per_move(5)).await;
    table.play("a2a3 a7a6").await;
    assert_eq!(result(table.await_end().await).1, v1::EndReason::Timeout);
    assert!(site.binary().log().contains("check --probe-url"));

    site.binary().process.kill();
    site.binary().start_again();
    eventually("the outage that is under way is counted", async || {
        let seconds = plain_http::metric(&metrics, "turnstone_outage_seconds").await?;
        (seconds > 2.0).then_some(())
    })
    .await;
}

async fn no_clock_runs_before_a_new_site_has_first_been_reached() {
    let nowhere = format!(
        "--probe-url=http://127.0.0.1:{}",
        turnstone_test_stores::free_port()
    );
    // These players pass no proxy, so their calls do not count as getting through.
    let site = Site::start_with(BackEnd::Embedded, &[&nowhere, "--trusted-proxy=127.0.0.1"]);
    let mut table = site.table(per_move(5)).await;
    table.play("a2a3 a7a6").await;
    sleep(Duration::from_secs(6)).await;
    let game = table.reload().await;
    assert_eq!(game.outcome, None);
    assert!(game.clocks.unwrap().paused);
    assert_eq!(black_remaining(game), 5.0);
}

async fn an_outage_of_the_database_is_counted_while_it_lasts() {
    let metrics = format!("127.0.0.1:{}", turnstone_test_stores::free_port());
    let mut cluster = Cluster::start_with(Cluster::ONE_OF_EACH, false, |command| {
        if command.get_args().any(|word| word == "game") {
            command.args(["--metrics-listen", &metrics]);
        }
    })
    .await;
    let seconds = async || plain_http::metric(&metrics, "turnstone_outage_seconds").await;
    let before = eventually("the outages are measured", seconds).await;
    cluster.postgres.crash();
    eventually("this one is counted", async || {
        (seconds().await? > before + 3.0).then_some(())
    })
    .await;
}

async fn nobody_is_paired_while_their_games_cannot_be_counted() {
    let mut cluster = Cluster::start(Cluster::ONE_OF_EACH).await;
    let [ada, bob] = cluster.register(["ada", "bob"]).await;
    cluster.replica("game", 0).process.kill();
    let tickets = [ada.queue(per_move(60)).await, bob.queue(per_move(60)).await];
    let cancelled = ada.cancel_ticket(&tickets[0].id).await.unwrap();
    assert_eq!(cancelled.status(), TicketStatus::Cancelled);

    ada.queue(per_move(60)).await;
    cluster.replica("game", 0).start_again();
    let matched = bob.await_ticket(&tickets[1].id).await.unwrap();
    assert_eq!(matched.status(), TicketStatus::Matched);
}

async fn the_computer_does_not_lose_on_time_while_its_service_is_down() {
    let mut cluster = Cluster::start("gateway player game ladder matchmaking bot").await;
    let [ada] = cluster.register(["ada"]).await;
    let id = bots::challenge_computer(&ada, 1, Variant::Breakthrough, per_move(5)).await;
    let mut states = ada.watch_game(&id);
    let is_adas_turn =
        |game: &v1::Game| turnstone_client::player_to_move(game).unwrap().id == ada.id;
    let mut game = states.try_next().await.unwrap().unwrap();
    while !is_adas_turn(&game) {
        game = states.try_next().await.unwrap().unwrap();
    }
    cluster.replica("bot", 0).process.kill();
    let moved = ada.make_move(&game, &game.legal_moves[0]).await.unwrap();
    while game.version <= moved.version {
        game = states.try_next().await.unwrap().unwrap();
    }
    assert_eq!((&game.outcome, &game.moves), (&None, &moved.moves));
    cluster.replica("bot", 0).start_again();
    while !is_adas_turn(&game) {
        game = states.try_next().await.unwrap().unwrap();
    }
}

async fn the_computer_plays_on_when_one_of_its_replicas_dies() {
    let mut cluster = Cluster::start("gateway player game ladder matchmaking bot bot").await;
    let [ada] = cluster.register(["ada"]).await;
    let id = bots::challenge_computer(&ada, 1, Variant::HasamiModern, per_move(600)).await;
    let mut states = ada.watch_game(&id);
    let mut play_two_moves = async || {
        for _ in 0..2 {
            let game = loop {
                let game = tokio::time::timeout(TIMEOUT, states.try_next())
                    .await
                    .unwrap()
                    .unwrap()
                    .unwrap();
                if turnstone_client::player_to_move(&game).unwrap().id == ada.id {
                    break game;
                }
            };
            ada.make_move(&game, &game.legal_moves[0]).await.unwrap();
        }
    };
    play_two_moves().await;
    for replica in 0..2 {
        cluster.replica("bot", replica).process.kill();
        play_two_moves().await;
        cluster.replica("bot", replica).start_again();
    }
    assert_eq!(
        ada.list_games(v1::GameFilter::Unspecified, 50).await.len(),
        1
    );
}

async fn a_database_that_hangs_fails_readiness() {
    let cluster = Cluster::start_with("gateway player game", true, |command| {
        command.arg("--database-connections=2");
    })
    .await;
    let stays_unready = async {
        cluster.await_readiness("game", false).await;
        // Long enough for the next checks, which find every connection taken.
        for _ in 0..50 {
            assert_eq!(is_serving(&cluster.urls("game")[0], "").await, Some(false));
            sleep(Duration::from_millis(100)).await;
        }
    };
    tokio::select! {
        () = stays_unready => {}
        () = cluster.proxies[0].lose_replies(2 * TIMEOUT) => unreachable!(),
    }
    cluster.proxies[0].lose_replies(Duration::ZERO).await;
    cluster.await_readiness("game", true).await;
}

async fn a_frozen_replica_is_passed_over() {
    let mut cluster = Cluster::start("gateway player game game ladder matchmaking").await;
    let [ada, bob] = cluster.register(["ada", "bob"]).await;
    let mut tables = Vec::new();
    for _ in 0..6 {
        tables.push(ada.meet(&bob, Variant::Breakthrough, fischer(DAY, 0)).await);
    }
    cluster.replica("game", 0).process.signal("STOP");
    let as_of = seconds(Some(std::time::SystemTime::now().into()));
    let moves = tables
        .iter()
        .map(|table| table.black.try_move(&table.game, "a2a3", Some(0)));
    for (table, after) in tables
        .iter()
        .zip(futures_util::future::join_all(moves).await)
    {
        // A move that went to the frozen replica waited for its 2 s ping to fail, free of charge.
        let charged = DAY as f64 - black_remaining(&after.unwrap());
        assert!(
            charged < as_of - seconds(table.game.create_time) + 1.5,
            "{charged}"
        );
    }
    cluster.replica("game", 0).process.signal("CONT");
    for table in &mut tables {
        table.reload().await;
        assert_eq!(table.game.moves, ["a2a3"]);
    }
}

async fn calls_beyond_what_a_service_can_take_are_refused_at_once() {
    let mut cluster = Cluster::start_with("gateway game ladder", false, |command| {
        command.arg("--no-rate-limits");
    })
    .await;
    let visitor = turnstone_client::Client::new(&cluster.urls("gateway")[0]).unwrap();
    let list = async || {
        visitor
            .ratings()
            .list_leaderboard(v1::ListLeaderboardRequest {
                variant: 1,
                speed: 1,
                ..Default::default()
            })
            .await
    };
    eventually("the ladder answers", async || list().await.ok()).await;
    cluster.replica("ladder", 0).process.signal("STOP");

    let mut calls: FuturesUnordered<_> = (0..1100).map(|_| list()).collect();
    refused(
        calls.next().await.unwrap(),
        Code::Unavailable,
        ErrorReason::Overloaded,
    );
    visitor
        .rules()
        .list_variants(v1::ListVariantsRequest {})
        .await
        .expect("other services are not held up");
    drop(calls);
    cluster.replica("ladder", 0).process.signal("CONT");
    eventually("the ladder answers again", async || list().await.ok()).await;
}
