//! Runs what a deployment describes as local processes, with each address moved to loopback.

use turnstone_test_stores::{PostgresServer, RedisServer, free_port};

use crate::{harness::*, main_story::play_every_variant};

pub struct Replica {
    /// The name under which the others reach it, on port 8080.
    pub host: String,
    pub arguments: Vec<String>,
    pub variables: Vec<(String, String)>,
}

pub async fn play_through(replicas: Vec<Replica>) {
    let postgres = PostgresServer::start();
    let redis = RedisServer::start();
    let addresses: Vec<_> = replicas
        .iter()
        .map(|replica| (&replica.host, format!("127.0.0.1:{}", free_port())))
        .collect();
    let mut running = Vec::new();
    for (replica, (_, own_address)) in replicas.iter().zip(&addresses) {
        let localise = |text: &String| match text.split_once("://") {
            Some(("postgres", _)) => postgres.url(),
            Some(("redis", _)) => redis.url(),
            _ => {
                let text = text.replace("0.0.0.0:8080", own_address);
                let text = addresses.iter().fold(text, |text, (host, address)| {
                    text.replace(&format!("{host}:8080"), address)
                });
                assert!(
                    !text.contains(":8080"),
                    "{text} names a host that is not deployed"
                );
                text
            }
        };
        let mut command = turnstone();
        command.args(replica.arguments.iter().map(localise));
        command.envs(
            replica
                .variables
                .iter()
                .map(|(name, value)| (name, localise(value))),
        );
        running.push((&replica.host, Binary::launch(command).ready()));
    }
    for (_, binary) in &running {
        assert_eq!(
            [
                is_serving(&binary.url, "").await,
                is_serving(&binary.url, "liveness").await
            ],
            [Some(true); 2]
        );
    }
    play_every_variant(
        &running
            .iter()
            .find(|(host, _)| *host == "gateway")
            .unwrap()
            .1
            .url,
    )
    .await;
}
