//! An embedded site's files: after a stop, damaged, and on a disk that takes no writes.

use std::{
    collections::BTreeMap,
    fs,
    path::{Path, PathBuf},
    process::Command,
};

use tempfile::TempDir;
use turnstone_test_stores::run;

use crate::{command_line::complaint, harness::*};

fn folder(site: &Site) -> PathBuf {
    let Stores::Embedded(folder) = &site.stores else {
        unreachable!()
    };
    folder.path().into()
}

fn records(folder: &Path) -> BTreeMap<&'static str, Vec<u8>> {
    let names = ["turnstone.db", "turnstone.db-wal", "turnstone.db-shm"].into_iter();
    names
        .filter_map(|name| Some((name, fs::read(folder.join(name)).ok()?)))
        .collect()
}

fn folder_with(files: &BTreeMap<&str, Vec<u8>>) -> TempDir {
    let folder = TempDir::new().unwrap();
    for (name, bytes) in files {
        fs::write(folder.path().join(name), bytes).unwrap();
    }
    folder
}

#[tokio::test]
async fn after_a_clean_stop_the_one_file_holds_everything() {
    let mut site = Site::start(BackEnd::Embedded);
    let mut table = site.table(None).await;
    table.play("a2a3 a7a6").await;
    assert!(site.binary().terminate().success());
    let mut files = records(&folder(&site));
    files.retain(|&name, _| name == "turnstone.db");
    let copy = Site::start_on(Stores::Embedded(folder_with(&files)), &[]);
    let game = table
        .black
        .through(&copy.url)
        .get_game(&table.game.id)
        .await;
    assert_eq!(game.unwrap().moves, ["a2a3", "a7a6"]);
}

#[tokio::test]
async fn damaged_files_are_refused_by_every_command_and_left_as_they_are() {
    const FILE: &str = "turnstone.db";
    const LOG: &str = "turnstone.db-wal";
    let mut site = Site::start(BackEnd::Embedded);
    let mut table = site.table(None).await;
    table.play("a2a3 a7a6").await;
    site.binary().process.kill();
    let copy = TempDir::new().unwrap();
    let copy = copy.path().join("copy.db");
    let sound = records(&folder(&site));
    let changed = |name, change: &dyn Fn(&mut Vec<u8>)| {
        let mut files = sound.clone();
        change(files.get_mut(name).unwrap());
        files
    };
    let without_index = |mut files: BTreeMap<_, _>| {
        files.remove("turnstone.db-shm");
        files
    };
    let damaged_log = |change| (without_index(changed(LOG, change)), "-wal is damaged");
    let half = sound[LOG].len() / 2;
    let only_the_log = BTreeMap::from([(LOG, sound[LOG].clone())]);
    let mut stopped = Site::start(BackEnd::Embedded);
    assert!(stopped.binary().terminate().success());
    let whole = records(&folder(&stopped)).remove(FILE).unwrap();
    let cut_to = |length: usize| {
        let files = BTreeMap::from([(FILE, whole[..length].to_vec())]);
        (files, "turnstone.db is cut short")
    };
    for (files, expected) in [
        (changed(FILE, &Vec::clear), "turnstone.db is empty"),
        (changed(FILE, &|file| file.truncate(1)), "is cut short"),
        (changed(FILE, &|file| file[..16].fill(0)), "or damaged"),
        cut_to(1),
        cut_to(100),
        cut_to(whole.len() - 1),
        (only_the_log, "turnstone.db is missing"),
        damaged_log(&|log: &mut Vec<u8>| log[..32].fill(0)),
        damaged_log(&|log: &mut Vec<u8>| log[17] ^= 1),
        damaged_log(&|log: &mut Vec<u8>| log[1000] ^= 1),
        damaged_log(&|log: &mut Vec<u8>| log[4096..12_288].fill(0)),
        (changed(LOG, &|log| log[half..].fill(0)), "-wal is damaged"),
        (changed(LOG, &|log| log.truncate(half)), "-wal is damaged"),
    ] {
        let folder = folder_with(&files);
        let data_dir = format!("--data-dir={}", folder.path().display());
        for command in [
            &["serve", "--listen=127.0.0.1:0"][..],
            &["backup", copy.to_str().unwrap()],
            &["admin", "grant", "ada"],
            &["key", "list"],
            &["outbox", "list"],
        ] {
            let said = complaint(&[command, &[&data_dir]].concat());
            assert!(said.contains(expected), "{command:?}: {said}");
            assert!(records(folder.path()) == files, "{command:?}: {said}");
        }
    }
    assert!(!copy.exists());

    // What a crash leaves in the middle of a commit or of a checkpoint is no damage.
    let torn_commit = changed(LOG, &|log| log.extend(log[32..10_000].to_vec()));
    let frames = sound[LOG][32..].chunks_exact(24 + 4096);
    let first_page = frames
        .rev()
        .find(|frame| frame[..4] == [0, 0, 0, 1])
        .unwrap();
    let torn_checkpoint = changed(FILE, &|file| {
        file[..4096].copy_from_slice(&first_page[24..])
    });
    let pages = u32::from_be_bytes(torn_checkpoint[FILE][28..32].try_into().unwrap());
    assert!(pages as usize * 4096 > sound[FILE].len());
    for files in [torn_commit, torn_checkpoint] {
        let again = Site::start_on(Stores::Embedded(folder_with(&files)), &[]);
        let game = again.visitor().get_game(&table.game.id).await;
        assert_eq!(game.unwrap().moves, ["a2a3", "a7a6"]);
    }
}

#[tokio::test]
#[cfg_attr(not(target_os = "linux"), ignore = "needs prlimit")]
async fn while_writes_fail_the_server_is_unready_and_says_why() {
    let stores = Stores::new(BackEnd::Embedded);
    let mut command = Command::new("sh");
    command
        .args(["-c", "trap '' XFSZ; exec \"$@\"", "sh"])
        .arg(turnstone().get_program());
    command
        .args(["serve", "--listen=127.0.0.1:0"])
        .args(stores.arguments());
    let server = Binary::launch(command).ready();
    let limit_files_to = async |bytes: &str, is_ready| {
        run(Command::new("prlimit").args([
            format!("--pid={}", server.process.0.id()),
            format!("--fsize={bytes}:"),
        ]));
        eventually("readiness follows", async || {
            (is_serving(&server.url, "").await == Some(is_ready)).then_some(())
        })
        .await;
    };
    // Room for the server's own log, and for no page of the database's.
    limit_files_to("4000", false).await;
    eventually("it says why", async || {
        server.log().contains("disk I/O error").then_some(())
    })
    .await;
    limit_files_to("unlimited", true).await;
    Player::register(&server.url, "ada").await;
}
