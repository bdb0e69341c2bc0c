//! The rules of docs/architecture.md that a compiler does not check.

use std::{
    collections::{BTreeMap, BTreeSet},
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use serde_json::Value;
use turnstone_test_stores::run;

/// From the bottom. A crate uses only those in the layers below its own.
const LAYERS: [&[&str]; 10] = [
    &["rules-core"],
    &["engine", "api"],
    &["domain", "client", "scheduler"],
    &["storage"],
    &["background", "http-client"],
    &["rpc"],
    &["peers", "web"],
    &SERVICES,
    &["gateway", "terminal", "bench", "ugi"],
    &["turnstone"],
];
const SERVICES: [&str; 7] = [
    "event-service",
    "player-service",
    "game-service",
    "ladder-service",
    "matchmaking-service",
    "tournament-service",
    "bot-service",
];

fn crates() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("..")
}

/// Each file's path from `src`, and its code without its tests and comments.
fn sources(name: &str) -> BTreeMap<String, String> {
    let root = crates().join(name).join("src");
    let mut found = BTreeMap::new();
    let mut paths = vec![root.clone()];
    while let Some(path) = paths.pop() {
        if path.is_dir() {
            paths.extend(path.read_dir().unwrap().map(|entry| entry.unwrap().path()));
        } else if path.extension().is_some_and(|ending| ending == "rs")
            && !path.ends_with("tests.rs")
        {
            let text = fs::read_to_string(&path).unwrap();
            let code = text
                .split("#[cfg(test)]\nmod tests {")
                .next()
                .unwrap()
                .lines();
            let code: Vec<_> = code
                .filter(|line| !line.trim_start().starts_with("//"))
                .collect();
            found.insert(
                path.strip_prefix(&root).unwrap().display().to_string(),
                code.join("\n"),
            );
        }
    }
    assert!(found.contains_key("lib.rs"), "{name}");
    found
}

#[test]
fn a_crate_uses_only_those_below_it() {
    let arguments = ["metadata", "--no-deps", "--offline", "--format-version=1"];
    let metadata: Value =
        serde_json::from_str(&run(Command::new(env!("CARGO")).args(arguments))).unwrap();
    let name = |package: &Value| {
        package["name"]
            .as_str()
            .unwrap()
            .trim_start_matches("turnstone-")
            .to_owned()
    };
    let layer = |name: &str| {
        LAYERS
            .iter()
            .position(|layer| layer.contains(&name))
            .unwrap_or_else(|| panic!("{name} has no layer"))
    };
    let mut checked = 0;
    for package in metadata["packages"].as_array().unwrap() {
        let user = name(package);
        if !crates().join(&user).exists() {
            continue;
        }
        for dependency in package["dependencies"].as_array().unwrap() {
            if dependency["path"].is_string() && dependency["kind"] != "dev" {
                let used = name(dependency);
                assert!(layer(&used) < layer(&user), "{user} uses {used}");
                assert!(
                    user == "turnstone" || !SERVICES.contains(&&*used),
                    "{user} uses {used}"
                );
            }
        }
        checked += 1;
    }
    assert_eq!(checked, LAYERS.concat().len());
}

#[test]
fn no_modules_of_a_service_import_each_other() {
    let mut circles = Vec::new();
    for service in SERVICES {
        let mut imports = BTreeMap::<String, BTreeSet<String>>::new();
        for (path, code) in sources(service) {
            let module = path.split(['/', '.']).next().unwrap();
            let used = code.split("crate::").skip(1).flat_map(first_segments);
            // What is named through the crate's root, such as a type, comes from `lib`.
            let used = used.map(|name| {
                if name.starts_with(char::is_uppercase) {
                    "lib".into()
                } else {
                    name
                }
            });
            imports
                .entry(module.into())
                .or_default()
                .extend(used.filter(|used| used != module));
        }
        let modules = imports
            .keys()
            .filter(|&module| module != "lib")
            .cloned()
            .collect();
        imports.insert("lib".into(), modules);
        // Whatever imports nothing that is left goes, until only circles and their users remain.
        while let Some(leaf) = imports.keys().find(|&module| {
            !imports[module]
                .iter()
                .any(|used| imports.contains_key(used))
        }) {
            imports.remove(&leaf.clone());
        }
        if !imports.is_empty() {
            circles.push((service, imports));
        }
    }
    assert!(circles.is_empty(), "{circles:#?}");
}

/// `a` of `a::b`, or `a` and `c` of `{a::{b, d}, c}`.
fn first_segments(path: &str) -> Vec<String> {
    let word = |text: &str| {
        text.trim_start()
            .chars()
            .take_while(|each| each.is_alphanumeric() || *each == '_')
            .collect::<String>()
    };
    let mut found = vec![word(path)];
    let mut depth = 0;
    for (index, each) in path.char_indices() {
        depth += i32::from(each == '{') - i32::from(each == '}');
        match (depth, each) {
            (0, _) => break,
            (1, '{' | ',') => found.push(word(&path[index + 1..])),
            _ => {}
        }
    }
    found.retain(|name| !name.is_empty());
    found
}

#[test]
fn sql_is_only_in_stores_and_no_column_is_read_by_position() {
    let mut faults = Vec::new();
    for service in SERVICES {
        for (path, code) in sources(service) {
            let is_store = path.split(['/', '.']).any(|part| part == "store");
            let has = |phrases: &[&str]| phrases.iter().any(|phrase| code.contains(phrase));
            if !is_store
                && has(&[
                    "SELECT ", "INSERT ", "UPDATE ", "DELETE ", " WHERE ", "params![", "DueRows",
                ])
            {
                faults.push(format!("{service}/src/{path} has SQL"));
            }
            if has(&["row.take", "Row::take"]) {
                faults.push(format!("{service}/src/{path} reads by position"));
            }
        }
    }
    assert!(faults.is_empty(), "{faults:#?}");
}

#[test]
fn every_table_says_what_export_and_closing_do_with_it() {
    for (schema, tables) in [
        (
            turnstone_player_service::SCHEMA,
            turnstone_player_service::tables(),
        ),
        (
            turnstone_game_service::SCHEMA,
            turnstone_game_service::tables(),
        ),
        (
            turnstone_ladder_service::SCHEMA,
            turnstone_ladder_service::tables(),
        ),
        (
            turnstone_matchmaking_service::SCHEMA,
            turnstone_matchmaking_service::tables(),
        ),
        (
            turnstone_tournament_service::SCHEMA,
            turnstone_tournament_service::tables(),
        ),
        (
            turnstone_event_service::SCHEMA,
            turnstone_event_service::tables(),
        ),
    ] {
        let columns = schema.columns().unwrap();
        let stored: BTreeSet<_> = columns.iter().map(|column| &*column.table).collect();
        let mut declared: Vec<_> = tables.iter().map(|table| table.name).collect();
        declared.sort_unstable();
        assert_eq!(declared, Vec::from_iter(stored), "{}", schema.service);
        for column in columns.iter().filter(|column| column.name == "player_id") {
            let is_personal = tables
                .iter()
                .any(|table| table.name == column.table && table.is_personal());
            assert!(is_personal, "{} names a player", column.table);
        }
    }
}
