//! A `--database-url` with two hosts.

use std::time::Duration;

use turnstone_storage::{Database, Read};
use turnstone_test_stores::PostgresServer;

use crate::harness::*;

cluster_tests!(
    a_hung_host_is_left_by_a_running_server_and_by_a_new_one,
    a_primary_that_turns_read_only_is_left
);

fn address(url: &str) -> &str {
    url.split(['@', '/']).nth(3).unwrap()
}

async fn a_hung_host_is_left_by_a_running_server_and_by_a_new_one() {
    let postgres = turnstone_test_stores::PostgresDatabase::create();
    let url = postgres.url();
    let first = Proxy::start(vec![address(&url).into()]);
    let both = url.replace(
        address(&url),
        &format!("{},{}", first.address, address(&url)),
    );
    let serve = move || Binary::serve(["--listen=127.0.0.1:0", &format!("--database-url={both}")]);
    let server = serve();
    let [ada, bob] = Player::register_all(&server.url, ["ada", "bob"]).await;
    let mut table = ada.host(&bob, None, false).await;
    let play_on = async {
        table.play("a2a3 a7a6").await;
        let newcomer = tokio::task::spawn_blocking(serve).await.unwrap();
        let game = ada.through(&newcomer.url).get_game(&table.game.id).await;
        assert_eq!(game.unwrap().moves, ["a2a3", "a7a6"]);
    };
    tokio::select! {
        biased;
        () = first.lose_replies(2 * TIMEOUT) => panic!("the first host was waited for"),
        () = play_on => {}
    }
}

async fn a_primary_that_turns_read_only_is_left() {
    let first = PostgresServer::start();
    let second = PostgresServer::start_with("default_transaction_read_only = on");
    let set_read_only = |server: &PostgresServer, value: &str| {
        server.execute(&format!(
            "ALTER SYSTEM SET default_transaction_read_only = {value}"
        ));
        server.execute("SELECT pg_reload_conf()");
    };
    let [first_url, second_url] = [&first, &second].map(PostgresServer::url);
    let hosts = format!("{},{}", address(&first_url), address(&second_url));
    let database =
        Database::open_postgres(&first_url.replace(address(&first_url), &hosts), 2).unwrap();
    let is_on = async |url: &str| {
        let port: i32 = database
            .value("SELECT inet_server_port()", vec![])
            .await
            .unwrap();
        address(url).ends_with(&format!(":{port}"))
    };
    assert!(is_on(&first_url).await);

    set_read_only(&first, "on");
    eventually("it is unready", async || database.ping().await.err()).await;
    tokio::time::sleep(Duration::from_millis(100)).await;
    assert!(database.ping().await.is_err(), "neither takes writes");
    set_read_only(&second, "off");
    eventually("it is ready", async || database.ping().await.ok()).await;
    assert!(is_on(&second_url).await);
}
