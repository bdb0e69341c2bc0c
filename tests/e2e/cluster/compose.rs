use std::process::Command;

use serde_json::Value;
use turnstone_test_stores::run;

use super::deployed::{Replica, play_through};

cluster_tests!(the_compose_files_services_play_a_game_as_local_processes);

async fn the_compose_files_services_play_a_game_as_local_processes() {
    let file = concat!(env!("CARGO_MANIFEST_DIR"), "/../../deploy/compose.yaml");
    let mut compose = Command::new("docker-compose");
    compose
        .args(["-f", file, "config", "--format=json"])
        .env("TURNSTONE_CLUSTER_SECRET", crate::harness::SECRET)
        .env("POSTGRES_PASSWORD", "p");
    let project: Value = serde_json::from_str(&run(&mut compose)).unwrap();

    let text = |value: &Value| value.as_str().unwrap().to_owned();
    let services = project["services"].as_object().unwrap().iter();
    let replicas = services
        .filter(|(_, service)| text(&service["image"]).starts_with("turnstone"))
        .map(|(name, service)| {
            let variables = service["environment"]
                .as_object()
                .unwrap()
                .iter()
                .map(|(name, value)| (name.clone(), text(value)));
            Replica {
                host: name.clone(),
                arguments: service["command"]
                    .as_array()
                    .unwrap()
                    .iter()
                    .map(text)
                    .collect(),
                // The image sets this one.
                variables: variables
                    .chain([("TURNSTONE_LISTEN".into(), "0.0.0.0:8080".into())])
                    .collect(),
            }
        });
    play_through(replicas.collect()).await;
}
