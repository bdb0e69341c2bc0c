//! What a gateway has replicas share: one stream for a game's watchers, and one batch for its tickets.

use futures_util::future::join_all;
use tonic::{Code, Streaming};
use turnstone_api::v1::{self, watch_game_response::Event};
use turnstone_test_stores::free_port;

use crate::harness::{plain_http::*, *};

cluster_tests!(
    a_gateway_watches_a_game_once_for_all_its_watchers,
    tickets_go_to_one_replica_until_it_fails
);

/// With the address of each replica's metrics.
async fn start(roles: &'static str) -> (Cluster, Vec<String>) {
    let mut addresses = Vec::new();
    let cluster = Cluster::start_with(roles, false, |command| {
        let address = format!("127.0.0.1:{}", free_port());
        command.args(["--metrics-listen", &address]);
        addresses.push(address);
    });
    (cluster.await, addresses)
}

async fn next_game(stream: &mut Streaming<v1::WatchGameResponse>) -> Option<v1::Game> {
    loop {
        if let Event::Game(game) = next(stream).await.unwrap()?.event.unwrap() {
            return Some(game);
        }
    }
}

async fn a_gateway_watches_a_game_once_for_all_its_watchers() {
    let (mut cluster, metrics) = start(Cluster::ONE_OF_EACH).await;
    let await_streams = async |replica: usize, count: f64| {
        let open = async || {
            metric(&metrics[replica], "turnstone_open_streams")
                .await
                .filter(|&open| open == count)
        };
        eventually("the streams are counted", open).await
    };
    let [gateway, game_service] = [0, 2];
    let [ada, bob] = cluster.register(["ada", "bob"]).await;
    let mut table = ada.host(&bob, per_move(DAY), false).await;
    let id = table.game.id.clone();
    let watch = async || {
        let mut stream = call!(ada.games().watch_game(WatchGameRequest { game_id: &id }))
            .await
            .unwrap();
        (next_game(&mut stream).await.unwrap(), stream)
    };

    let (first_state, first) = watch().await;
    table.play("a2a3").await;
    let moved_at = seconds(table.game.clocks.unwrap().as_of);
    let mut crowd = Vec::new();
    for (state, stream) in join_all((0..10).map(|_| watch())).await {
        assert_eq!(state.version, first_state.version + 1);
        assert!(
            seconds(state.clocks.unwrap().as_of) > moved_at,
            "a newcomer's clocks are fresh"
        );
        crowd.push(stream);
    }
    drop(first);
    await_streams(gateway, 10.0).await;
    await_streams(game_service, 1.0).await;
    table.play("a7a6").await;
    for stream in &mut crowd {
        assert_eq!(next_game(stream).await.unwrap().moves, ["a2a3", "a7a6"]);
    }

    cluster.replica("game", 0).process.kill();
    for stream in &mut crowd {
        assert_eq!(next(stream).await.unwrap_err().code(), Code::Unavailable);
    }
    tokio::task::block_in_place(|| cluster.replica("game", 0).start_again());
    ada.get_game(&id).await.unwrap();
    let alone = watch().await;
    await_streams(game_service, 1.0).await;
    drop(alone);
    await_streams(game_service, 0.0).await;

    // Each protocol gets the shared state in its own form.
    let (_, mut over_grpc) = watch().await;
    let url = cluster.urls("gateway").remove(0);
    let request = framed(format!(r#"{{"gameId":"{id}"}}"#).as_bytes());
    let json = [("content-type", "application/connect+json")];
    let over_json = send(
        &url,
        "POST",
        "/turnstone.v1.GameService/WatchGame",
        &json,
        request,
    );
    let resign = async {
        await_streams(gateway, 2.0).await;
        bob.resign(&id).await.unwrap()
    };
    let (answer, ended) = tokio::join!(over_json, resign);
    assert_eq!(
        next_game(&mut over_grpc).await.unwrap().version,
        ended.version
    );
    assert!(next_game(&mut over_grpc).await.is_none());
    let [.., (0, last), (2, end)] = &answer.frames()[..] else {
        panic!("{:?}", answer.body)
    };
    let last: serde_json::Value = serde_json::from_slice(last).unwrap();
    assert_eq!(last["game"]["outcome"]["reason"], "END_REASON_RESIGNATION");
    assert_eq!(end, "{}");
}

async fn tickets_go_to_one_replica_until_it_fails() {
    let (mut cluster, metrics) = start("matchmaking matchmaking gateway player game ladder").await;
    let [ada, bob] = cluster.register(["ada", "bob"]).await;
    let pairings = async |replica: usize| {
        let series = r#"turnstone_pairings_total{result="paired"}"#;
        metric(&metrics[replica], series).await.unwrap_or(0.0)
    };
    let tickets =
        r#"turnstone_calls_total{layer="service",rpc="MatchmakingService/CreateTicket",code="ok"}"#;
    let taken = async || join_all([0, 1].map(|replica| metric(&metrics[replica], tickets))).await;
    // A busy machine can make a replica look short of CPU for a while.
    let home = eventually("one replica takes a run of tickets", async || {
        let before = taken().await;
        for _ in 0..2 {
            ada.meet(&bob, v1::Variant::Breakthrough, None).await;
        }
        let after = taken().await;
        (0..2).find(|&replica| after[1 - replica] == before[1 - replica])
    })
    .await;
    let before = pairings(1 - home).await;
    cluster.replica("matchmaking", home).process.kill();
    ada.meet(&bob, v1::Variant::Breakthrough, None).await;
    assert_eq!(pairings(1 - home).await, before + 1.0);
}
