//! Redis as it is really run: with passwords, narrow rights, Sentinels and neighbours.

use tempfile::TempDir;
use turnstone_api::v1::{TicketStatus, Variant};
use turnstone_test_stores::RedisServer;

use crate::{command_line::complaint, harness::*};

cluster_tests!(
    the_documented_rights_are_enough_and_fewer_are_named,
    valkey_pairs_players_with_the_same_rights,
    a_sentinel_leads_to_the_new_primary,
    two_sites_share_a_redis
);

const OPERATIONS: &str = include_str!("../../../docs/operations.md");

fn site_on(url: &str) -> Site {
    Site::start_with(BackEnd::Embedded, &[&format!("--redis-url={url}")])
}

async fn the_documented_rights_are_enough_and_fewer_are_named() {
    pair_with_the_documented_rights(RedisServer::start()).await;
}

async fn valkey_pairs_players_with_the_same_rights() {
    let valkey = RedisServer::start_valkey();
    assert!(
        valkey
            .command(&["info", "server"])
            .contains("server_name:valkey")
    );
    pair_with_the_documented_rights(valkey).await;
}

async fn pair_with_the_documented_rights(redis: RedisServer) {
    let documented = OPERATIONS
        .lines()
        .find(|line| line.starts_with("ACL SETUSER"))
        .unwrap()
        .replace("PASSWORD", "one,two");
    let grant = |more: &str| {
        redis.command(&["acl", "deluser", "turnstone"]);
        let words: Vec<_> = documented.split(' ').chain(more.split(' ')).collect();
        assert_eq!(redis.command(&words).trim(), "OK");
    };
    let url = redis.url().replace("://", "://turnstone:one,two@") + "/2";
    for (change, expected) in [
        ("resetpass >other", "WRONGPASS"),
        ("resetchannels", "to access a channel"),
        ("-zrangebyscore", "script"),
        ("-setnx", "setnx"),
    ] {
        grant(change);
        let data = TempDir::new().unwrap();
        let said = complaint(&[
            "serve",
            "--listen=127.0.0.1:0",
            "--redis-url",
            &url,
            "--data-dir",
            data.path().to_str().unwrap(),
        ]);
        let (cause, rights) = said.split_once("The user needs: ").expect(&said);
        assert!(
            cause.contains(expected) && !said.contains("one,two"),
            "{said}"
        );
        assert!(documented.ends_with(rights.trim()), "{said}");
    }
    grant("on");
    site_on(&url).table(None).await;
}

async fn a_sentinel_leads_to_the_new_primary() {
    let [mut primary, replica, sentinel] = RedisServer::start_with_sentinel();
    let dead = format!(
        "+sentinel://127.0.0.1:{},",
        turnstone_test_stores::free_port()
    );
    let site = site_on(&(sentinel.url().replace("://", &dead) + "/site"));
    let table = site.table(None).await;
    primary.stop();
    table
        .black
        .meet(&table.white, Variant::Breakthrough, None)
        .await;
    assert!(replica.command(&["role"]).starts_with("master"));
}

async fn two_sites_share_a_redis() {
    let redis = RedisServer::start();
    let [one, other] = [(); 2].map(|()| site_on(&redis.url()));
    let [ada, bob] = one.register(["ada", "bob"]).await;
    let [cyd] = other.register(["cyd"]).await;
    ada.queue(None).await;
    assert_eq!(cyd.queue(None).await.status(), TicketStatus::Waiting);
    assert_eq!(
        redis
            .command(&["keys", "turnstone:queue:{KB*"])
            .lines()
            .count(),
        2
    );
    bob.await_ticket(&bob.queue(None).await.id).await.unwrap();
}
